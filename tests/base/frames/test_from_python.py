import numpy as np
import pandas as pd
import pytest

from rlike import RlikeError, cut, data_frame, factor, ordered, relevel


def test_a_series_keeps_its_index():
    given = pd.Series([10, 2, None], index=[7, 3, 5], name="co")
    expected = pd.Series(pd.Categorical(["10", "2", None], ["2", "10"]), [7, 3, 5], name="co")
    pd.testing.assert_series_equal(factor(given), expected)


def test_levels_sort_as_in_an_english_locale():
    assert factor(["b", "B", "a", "_z", "10", "9"]).categories.tolist() == [
        *["_z", "10", "9", "a", "b", "B"]
    ]


def test_factors_can_be_ordered_relevelled_and_cut():
    dose = ordered(["mid", "low"], levels=["low", "mid", "high"])
    assert dose.ordered
    assert dose.codes.tolist() == [1, 0]
    assert relevel(factor(["a", "b", "c"]), "c").categories.tolist() == ["c", "a", "b"]
    assert cut(np.arange(1, 11), 3).categories.tolist() == ["(0.991,4]", "(4,7]", "(7,10]"]


def test_data_frame_matches_by_position_and_counts_from_one():
    frame = data_frame({"my x": [1.5, 2]}, y=pd.Series([3, 4], index=[9, 8]), g="a")
    expected = pd.DataFrame({"my.x": [1.5, 2], "y": [3, 4], "g": "a"}, index=[1, 2])
    pd.testing.assert_frame_equal(frame, expected)
    assert data_frame(pd.DataFrame({"x": [1, 2]}), y=0).index.tolist() == [1, 2]


def test_recycling_a_short_vector_is_reported(capsys):
    data_frame(y=[1, 2, 3, 4], one=0)
    assert not capsys.readouterr().err
    assert data_frame(y=[1, 2, 3, 4], co=[1, 2])["co"].tolist() == [1, 2, 1, 2]
    assert "'co'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: data_frame(x=[1, 2, 3], y=[1, 2]), r"3, 2 \('y' has 2\)"),
        (lambda: data_frame(x=[1, 2], row_names=["a", "a"]), "'a' comes twice"),
        (lambda: factor([1, 2], labels=["a", "b", "c"]), "length 3 should be 1 or 2"),
        (lambda: factor([1], levels=[1, 1]), "duplicated"),
        (lambda: factor(pd.DataFrame({"x": [1]})), "one column"),
        (lambda: relevel(factor(["low", "high"]), "Low"), "did you mean 'low'"),
        (lambda: relevel(["a"], "a"), r"factor\(\)"),
        (lambda: cut(["a"], 2), "must be numeric"),
        (lambda: cut([1.0], [0, 0, 1]), "not unique"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(RlikeError, match=message):
        mistake()
