import copy
import pickle

import numpy as np
import pandas as pd
import pytest

from rlike import AnovaTable, Matrix, NamedVector, Table, show
from rlike.display import per_row, render
from rlike.numerics.arrays import NA
from rlike.values import RowNames, to_r


def leverages(index=None):
    """One value for each of four rows but the second."""
    rows = RowNames(pd.RangeIndex(4) if index is None else index).take(np.array([0, 2, 3]))
    return per_row(np.array([0.1, 0.5, 0.3]), rows)


def covariances():
    return Matrix.of(np.array([[1.5, 2.0], [2.0, 40.0]]), ["a", "b"], ["a", "b"])


def groups():
    return Table.of({"n": [3, 10], "kind": ["x", "yy"]}, ["first", "second"])


def analysis():
    columns = {"Df": [1, 3], "Sum Sq": [1.5, 2.0], "F value": [3.0, NA], "Pr(>F)": [0.2, NA]}
    return AnovaTable.of(columns, ["x", "Residuals"], ["Response: y"])


EVERY_KIND = pytest.mark.parametrize("make", [leverages, covariances, groups, analysis])


def test_rows_print_with_rs_names_and_index_with_the_callers():
    assert repr(leverages()) == "  1   3   4 \n0.1 0.5 0.3 "
    assert leverages().index.tolist() == [0, 2, 3]


def test_assigning_a_result_as_a_column_aligns_it():
    frame = pd.DataFrame({"x": range(4)}, index=list("abcd"))
    frame["h"] = leverages(frame.index)
    assert frame["h"].fillna(0).tolist() == [0.1, 0, 0.5, 0.3]


def test_a_selection_prints_the_same_row_names():
    h = leverages()
    assert repr(h[h > 0.2].sort_values()) == "  4   3 \n0.3 0.5 "
    assert repr(h.to_frame("h").tail(1)) == "    h\n4 0.3"


def test_a_column_or_row_of_a_per_row_matrix_prints_its_names():
    rows = RowNames(pd.RangeIndex(2))
    bounds = per_row(np.array([[1.0, 2.0], [3.0, 4.0]]), rows, ["lwr", "upr"])
    assert repr(bounds["upr"]) == "1 2 \n2 4 "
    assert repr(bounds.loc[1]) == "lwr upr \n  3   4 "
    assert repr(bounds.T) == "    1 2\nlwr 1 3\nupr 2 4"
    assert repr(bounds.T.T) == repr(bounds)


def test_repeated_labels_survive():
    h = leverages(pd.Index(["a", "a", "b", "b"]))
    assert h.index.tolist() == ["a", "b", "b"]
    assert to_r(h * 2).names.tolist() == ["a", "b", "b.1"]


@EVERY_KIND
def test_using_pandas_does_not_change_the_text(make):
    used = make()
    assert len(used.index) == len(used)
    assert repr(used) == repr(make())


@EVERY_KIND
@pytest.mark.parametrize("is_used", [False, True])
@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_is_the_same_kind_with_the_same_text(make, is_used, duplicate):
    result = make()
    if is_used:
        result.to_numpy()
    twin = duplicate(result)
    assert type(twin) is type(result)
    assert repr(twin) == repr(make())
    assert twin.equals(make())


@EVERY_KIND
def test_pandas_takes_a_fresh_result_as_an_argument(make):
    assert len(pd.concat([make(), make()])) == 2 * len(make())
    assert np.asarray(make()).shape == make().shape
    assert pd.DataFrame(make()).index.equals(make().index)
    assert make().to_csv().count("\n") == len(make()) + 1


def test_writing_to_a_result_leaves_its_source_alone():
    source = np.array([1.0, 2.0])
    vector, matrix = NamedVector.of(source, ["a", "b"]), Matrix.of(source[:, None], None, ["x"])
    table = Table.of({"x": source})
    vector["a"] = matrix.iloc[0, 0] = table.iloc[0, 0] = 9
    assert source.tolist() == [1, 2]
    assert to_r(vector).data.tolist() == to_r(matrix).data.tolist() == [9, 2]
    assert repr(table) == "  x\n1 9\n2 2"


def test_a_name_set_before_any_other_use_is_kept():
    h = leverages()
    h.name = "hat"
    assert (h.name, (h * 2).name) == ("hat", "hat")


def test_part_of_an_anova_table_has_no_heading():
    assert analysis().heading == ["Response: y"]
    assert repr(analysis()[["Df"]]) == "          Df\nx          1\nResiduals  3"


def test_a_column_added_to_a_matrix_may_be_text():
    matrix = covariances()
    matrix["note"] = ["u", "v"]
    assert repr(matrix) == "    a  b note\na 1.5  2    u\nb 2.0 40    v"


def test_na_and_nan_stay_distinct():
    vector = NamedVector.of([NA, np.nan], ["a", "b"])
    assert vector.isna().all()
    assert repr(vector) == "  a   b \n NA NaN "


def test_a_million_rows_are_shown_in_part_without_spelling_their_names():
    rows = RowNames(pd.RangeIndex(1_000_000))
    assert repr(per_row(np.zeros(1_000_000), rows)).endswith("omitted 998000 entries ]")
    assert "data" not in vars(rows)


def test_notebooks_get_the_text_escaped():
    html = NamedVector.of([1.0], ["<b>"])._repr_html_()
    assert html == "<pre>&lt;b&gt; \n  1 </pre>"


def test_show_prints_plain_pandas_as_r_would(capsys):
    show(pd.DataFrame({"x": [1.23456, None], "s": ["a", None]}), digits=3)
    assert capsys.readouterr().out == "     x    s\n1 1.23    a\n2   NA <NA>\n"


def test_render_passes_arguments_to_a_class_printer():
    assert "Signif" not in render(analysis(), signif_stars=False)
    assert render(covariances(), print_gap=2) == "     a   b\na  1.5   2\nb  2.0  40\n"
