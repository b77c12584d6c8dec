import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from rlike import (
    RlikeError,
    RlikeWarning,
    UnsupportedError,
    c,
    contr_sum,
    lm,
    model_frame,
    model_matrix,
)
from rlike.formulas.frame import build_frame
from rlike.language import as_formula


@pytest.fixture
def d():
    columns = {"y": [1.0, 3, 2, 5, 4, 8], "x": [0.0, 1, 2, 3, 5, 6], "g": list("pqpqrr")}
    return pd.DataFrame(columns, index=[10, 20, 30, 40, 50, 60])


@pytest.mark.parametrize(
    "subset",
    [
        "x > 0 & x != 3",
        "-c(1, 4)",
        "c(2:3, 5:6)",
        c(2, 3, 5, 6),
        -c(1, 4),
        [-1, -4],
        [False, True, True, False, True, True],
        pd.Series([False, True, True, None, True, True], dtype="boolean"),
        pd.Index([20, 30, 50, 60]),
    ],
    ids=repr,
)
def test_every_spelling_of_subset(d, subset):
    assert list(model_frame("y ~ x", d, subset).index) == [20, 30, 50, 60]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"subset": [1, 2]}, r"write c\(1, 2\) for R's positions.*data.index\[\[1, 2\]\]"),
        ({"subset": -c(2, 7)}, "row 7, out of range: the rows are 1 to 6"),
        ({"subset": "1:9"}, "row 7, out of range"),
        ({"subset": pd.Index([1])}, "label 1, which is not in the data's index"),
        ({"subset": [True, False]}, "has 2 values, but the data have 6 rows"),
        ({"subset": "x > 9"}, "'subset' leaves no rows"),
        ({"weights": [1, 2]}, r"found for '\(weights\)'"),
        ({"weights": np.ones((6, 2))}, "one number a row"),
        ({"na_action": "na.drop"}, "must be one of na.omit"),
    ],
)
def test_mistakes_in_arguments(d, arguments, message):
    with pytest.raises(RlikeError, match=message):
        lm("y ~ x", d, **arguments)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ typd", "object 'typd' not found; did you mean 'typed'"),
        ("y ~ log(x)", r"'log\(x\)': row 10 is -Inf, as the log of 0 is"),
        ("y ~ one", "'one' has only 'a'"),
        ("y ~ c(1, 2)", r"found for 'c\(1, 2\)'\): it has 2 values and 'y' has 6"),
        ("y ~ gone", "'gone' is NA in 6 of 6"),
        ("y ~ typed", "'typed' looks like numbers, but row 30 holds \"n/a\""),
        ("g ~ x", "'g' must be numeric, but it is text"),
        ("y ~ mean", r"invalid type \(closure\) for variable 'mean'"),
        ("y ~ 'x'", "without quotes"),
        ("y ~ x + 2", r"put arithmetic inside I\(\)"),
        ("y ~ (x + g)^1", "invalid power"),
        ("y ~ poly(gone, 2)", "missing values are not allowed in 'poly'"),
        ("y ~ poly(x, 6)", "less than number of unique points, which is 6"),
        ("~ x", "needs a response"),
    ],
)
def test_mistakes_in_formulas(d, formula, message):
    data = d.assign(one="a", gone=np.nan, typed=["1.5", "2", "n/a", "4", "7", "9"])
    with pytest.raises(RlikeError, match=message):
        lm(formula, data)


def test_mixed_models_are_refused(d):
    with pytest.raises(UnsupportedError, match="mixed models"):
        lm("y ~ x + (1 + x | g)", d)


def test_na_fail_names_the_cell(d):
    with pytest.raises(RlikeError, match="'x' is NA in row 40"):
        lm("y ~ x", d.replace({"x": {3: np.nan}}), na_action="na.fail")


@pytest.mark.parametrize(
    ("column", "names"),
    [
        (pd.array(["u", None, "t", "u"], "string"), ["vu"]),
        (pd.array(["u", None, "t", "u"], pd.ArrowDtype(pa.string())), ["vu"]),
        (
            pd.arrays.ArrowExtensionArray(pa.array(["t", None, "u", "t"]).dictionary_encode()),
            ["vu"],
        ),
        (pd.Categorical(["u", None, "t", "u"], ["u", "unused", "t"], ordered=True), ["v.L"]),
        (np.array([1.5, None, 2.5, 4.0], object), ["v"]),
        (np.array([True, None, False, True], object), ["vTRUE"]),
        (pd.array([True, None, False, True], "boolean"), ["vTRUE"]),
        (pd.arrays.ArrowExtensionArray(pa.array([1.0, np.nan, 3.0, 2.0])), ["v"]),
        (pd.to_datetime(["2020-01-01", None, "2020-01-05", "2020-02-01"]), ["v"]),
    ],
)
def test_column_types(column, names):
    fit = lm("y ~ v", pd.DataFrame({"y": [1.0, 2, 4, 3], "v": column}, index=[7, 7, 8, 8]))
    assert list(fit.coef().index[1:]) == names
    assert list(fit.fitted().index) == [7, 8, 8]


def test_small_integers_do_not_overflow():
    data = pd.DataFrame({"a": [100], "b": [100]}, dtype="int8")
    assert model_matrix("~ 0 + a:b", data).iloc[0, 0] == 10_000


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table, lambda d: d.to_dict("list")])
def test_other_kinds_of_table(d, convert):
    np.testing.assert_array_equal(
        model_matrix("y ~ x * g", convert(d)), model_matrix("y ~ x * g", d)
    )


def test_the_callers_variables_and_functions(d):
    y, shift = d["y"], 2

    def twice(values):
        return 2 * values

    frame = model_frame("y ~ twice(y + shift)")
    assert frame.iloc[:, 1].equals(twice(y + shift))


def test_unused_columns_are_not_read_and_long_ones_not_copied():
    data = pd.DataFrame({"x": np.arange(20_000.0), "odd": 1j})
    frame = build_frame(as_formula("~ x"), data)
    assert np.shares_memory(frame.numbers("x"), data["x"].to_numpy())


@pytest.mark.parametrize("contrast", ["contr.sum", contr_sum, np.array([[1, 0], [0, 1], [-1, -1]])])
def test_contrasts_from_python(d, contrast):
    matrix = model_matrix("~ g", d, {"g": contrast})
    assert matrix[["g1", "g2"]].to_numpy()[[0, 1, 4]].tolist() == [[1, 0], [0, 1], [-1, -1]]


def test_dropping_a_level_drops_the_contrasts(d):
    with pytest.warns(RlikeWarning, match="contrasts dropped from factor"):
        fit = lm("y ~ C(factor(g), sum)", d, subset="g != 'r'")
    assert fit.coef().index[1] == "C(factor(g), sum)q"


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ({"x": [1], "g": ["s"]}, "factor g has new level s; its levels are p, q, r"),
        ({"x": [1], "g": [2]}, 'fitted with type "character" but type "numeric"'),
        ({"x": ["1"], "g": ["p"]}, 'fitted with type "numeric" but type "character"'),
        ({"X": [1], "g": ["p"]}, "lacks the predictor 'x'; is 'X' a misspelling"),
    ],
)
def test_mistakes_in_new_data(d, new, message):
    with pytest.raises(RlikeError, match=message):
        lm("y ~ x + g", d).predict(new)


def test_new_data_keep_missing_rows_and_warn_beyond_a_spline(d):
    fit = lm("y ~ bs(x, degree = 2) + g", d)
    with pytest.warns(RlikeWarning, match="beyond boundary knots"):
        predicted = fit.predict({"x": [9, 1, None, 1], "g": ["p", None, "q", "q"]})
    assert predicted.isna().tolist() == [False, True, True, False]
    assert predicted.iloc[3] == pytest.approx(fit.fitted().iloc[1])
