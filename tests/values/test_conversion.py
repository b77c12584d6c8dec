import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from rlike import RlikeError
from rlike.syntax import deparse
from rlike.values import collation_key, row_names_of, spell, to_python, to_r


def as_r_code(value):
    return deparse(spell(to_r(value)))


@pytest.mark.parametrize(
    ("column", "code"),
    [
        (pd.Series([1.5, np.nan]), "c(1.5, NA)"),
        (np.array([1.5, np.nan]), "c(1.5, NaN)"),
        (pd.Series([3, None], dtype="Int8"), "c(3L, NA)"),
        (pd.Series([1, 2**40]), "c(1, 1099511627776)"),
        (pd.Series([True, None]), "c(TRUE, NA)"),
        (pd.Series([0.5, None], dtype=object), "c(0.5, NA)"),
        (pd.Series(["a", None], dtype="string[python]"), 'c("a", NA)'),
        (pd.Series(["a", None], dtype=pd.ArrowDtype(pa.string())), 'c("a", NA)'),
        (pd.Series([1.5, None], dtype=pd.ArrowDtype(pa.float64())), "c(1.5, NA)"),
        (pd.Series({"a": 1.0}), "c(a = 1)"),
        (pd.Series(pd.to_datetime(["1970-01-11"])), 'structure(10, class = "Date")'),
        (pd.Categorical([1e5, 2]), 'structure(2:1, levels = c("2", "1e+05"), class = "factor")'),
        (pl.Series([1.5, None]), "c(1.5, NA)"),
        (pa.array([True, None]), "c(TRUE, NA)"),
    ],
)
def test_columns_of_every_library(column, code):
    assert as_r_code(column) == code


def test_a_frame_comes_back_as_it_went():
    frame = pd.DataFrame(
        {
            "n": [1, 2],
            "gap": pd.array([1, None], "Int64"),
            "text": ["x", None],
            "level": pd.Categorical(["b", "a"], ["b", "a"], ordered=True),
            "flag": [True, False],
        },
        index=[7, 3],
    )
    pd.testing.assert_frame_equal(to_python(to_r(frame)), frame)


@pytest.mark.parametrize("rows", [5, 50_000])
def test_later_changes_do_not_reach_the_r_value(rows):
    frame, array = pd.DataFrame({"x": np.ones(rows), "y": np.ones(rows)}), np.ones(rows)
    whole, column, vector = to_r(frame), to_r(frame).get("y"), to_r(array)
    frame.iloc[0] = array[0] = 9
    assert (whole.get("x").data[0], column.data[0], vector.data[0]) == (1, 1, 1)


def test_a_default_index_prints_from_1_and_stays_the_callers():
    rows = row_names_of(pd.Series([5, 6, 7])).take(np.array([2, 0, 2]))
    assert rows.data.tolist() == ["3", "1", "3.1"]
    assert rows.index.tolist() == [2, 0, 2]


def test_text_sorts_as_under_en_us():
    in_rs_order = ["_z", "10", "9", "a", "a b", "ab", "b", "B", "é"]
    assert sorted(sorted(in_rs_order), key=collation_key) == in_rs_order


def test_what_r_has_no_type_for_is_refused():
    with pytest.raises(RlikeError, match="complex128 has no R equivalent"):
        to_r(np.array([1j]))
