"""The vector and matrix functions as Python callers see them, and what they refuse."""

import pickle

import numpy as np
import pandas as pd
import pytest

import rlike
from rlike import RlikeError, RlikeWarning, c, r, seq
from rlike.numerics.ranking import stable_order
from rlike.syntax import deparse


@pytest.mark.parametrize(
    ("vector", "printed", "code"),
    [
        (c(7, 16), "[1]  7 16", "c(7, 16)"),
        (-c(7, 16), "[1]  -7 -16", "-c(7, 16)"),
        (c(-7, -16), "[1]  -7 -16", "c(-7, -16)"),
        (-c(1, 2, 3), "[1] -1 -2 -3", "-c(1, 2, 3)"),
        (-c(7), "[1] -7", "-7"),
        (seq(1, 4), "[1] 1 2 3 4", "1:4"),
        (-seq(2, 4), "[1] -2 -3 -4", "-(2:4)"),
        (seq(0, 1, by=0.5), "[1] 0.0 0.5 1.0", "c(0, 0.5, 1)"),
        (c(1.5, None, seq(2)), "[1] 1.5  NA 1.0 2.0", "c(1.5, NA, 1, 2)"),
        (c("a", "b"), '[1] "a" "b"', 'c("a", "b")'),
        (c(1, 2) > 1, "[1] FALSE  TRUE", "c(FALSE, TRUE)"),
        (rlike.rep(c(1, 2), each=2), "[1] 1 1 2 2", "c(1, 1, 2, 2)"),
    ],
)
def test_a_vector_prints_and_deparses_as_in_r(vector, printed, code):
    assert repr(vector) == printed
    assert deparse(vector.code) == code


def test_a_vector_is_ordinary_data():
    frame = pd.DataFrame({"x": c(1, 2, 4), "g": c("a", "b", "a")}, index=[5, 6, 7])
    frame["y"] = 2 * c(1.5, 2, 3)
    assert frame.groupby("g")["y"].sum().to_dict() == {"a": 9, "b": 4}
    assert repr(frame["x"].to_numpy()) == "array([1., 2., 4.])"
    assert isinstance(c(1.0, 2.0).mean(), float)
    assert pickle.loads(pickle.dumps(-c(7, 16))).tolist() == [-7, -16]


def test_keywords_name_the_entries():
    assert c(a=1, b=c(2, 3)).to_dict() == {"a": 1, "b1": 2, "b2": 3}


def test_a_negated_vector_leaves_rows_out_of_a_fit():
    fit = rlike.lm("dist ~ speed", rlike.data("cars"), subset=-c(7, 16))
    assert fit.nobs() == 48
    assert not {7, 16} & set(fit.residuals().index)
    assert "subset = -c(7, 16)" in str(fit)


def test_summaries_follow_r_and_not_numpy():
    x = [1, 2, 4, 8, 16, 32]
    assert rlike.quantile(x)[["25%", "75%"]].tolist() == [2.5, 14]
    assert rlike.fivenum(x).tolist() == [1, 2, 6, 16, 32]
    assert rlike.iqr(x) == 11.5
    assert rlike.mad(x[:4]) == pytest.approx(2.2239)
    assert rlike.var([1, 3]) == 2
    assert np.isnan(rlike.sd(pd.Series([1, None, 3])))
    assert rlike.sd(pd.Series([1, None, 3, 5]), na_rm=True) == 2
    assert rlike.weighted_mean([1, 3], [3, 1]) == 1.5


def test_tables_keep_the_callers_labels():
    frame = pd.DataFrame({"u": [1.0, 2, 3], "v": [2.0, 8, 2]}, index=[30, 10, 20])
    for table in (frame, frame.reset_index(drop=True), frame.set_axis([1, 2, 3])):
        assert rlike.scale(table)["u"].to_dict() == dict(zip(table.index, [-1, 0, 1], strict=True))
        distances = rlike.mahalanobis(table, table.mean(), rlike.cov(table))
        assert table.assign(d=distances)["d"].tolist() == pytest.approx([4 / 3] * 3)
    assert frame.assign(z=rlike.scale(frame["u"]))["z"].tolist() == [-1, 0, 1]
    assert rlike.cov(frame).loc["v", "v"] == 12


def test_choices_are_checked_for_python_callers():
    with pytest.raises(RlikeError, match="'use' must be one of"):
        rlike.cov([1, 2], [1, 3], use="some")


@pytest.mark.parametrize("distinct", [3, 70_000, None])
def test_long_orders_are_stable(distinct):
    rng = np.random.default_rng(1)
    key = rng.normal(size=9000) if distinct is None else rng.integers(0, distinct, 9000) * 1.0
    key[::50] = np.nan
    np.testing.assert_array_equal(stable_order(key), key.argsort(kind="stable"))


def test_order_tells_apart_numbers_that_differ_only_in_their_last_bits():
    rng = np.random.default_rng(1)
    key = rng.choice([-1e9, 1e9], 5000) + rng.random(5000) * 1e-4
    key[::50] = rng.choice([0.0, -0.0, 5e-324, -np.inf, np.inf], 100)
    np.testing.assert_array_equal(stable_order(key), key.argsort(kind="stable"))


def test_long_sums_agree_with_exact_ones():
    assert r("x <- 1:100000 / 8; c(sum(x), mean(x), var(x), max(cumsum(x)))") == pytest.approx(
        [625006250, 6250.0625, 100000 * 100001 / 12 / 64, 625006250], rel=1e-13
    )


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("numeric(1e12)", "beyond the limit"),
        ("seq(1, 1e12, 1)", "beyond the limit"),
        ("rep(1:2, 1e12)", "beyond the limit"),
        ("diag(1e6)", "beyond the limit"),
        ("outer(1:1e5, 1:1e5)", "beyond the limit"),
        ("combn(100, 50)", "beyond the limit"),
        ("seq(1, 5, by = -1)", "wrong sign in 'by'"),
        ("rep(1:3, times = 1:2)", "2 counts for 3 entries"),
        ("sqrt('4')", r"sqrt\(\) needs numbers"),
        ("log(data.frame(a = 1, g = 'x'))", "non-numeric variable.* g"),
        ("max(factor(1:2))", "not meaningful for factors"),
        ("quantile(c(1, NA))", "'na.rm' is FALSE"),
        ("matrix(1:6, 2) %*% matrix(1:6, 2)", "non-conformable arguments: 2 x 3 and 2 x 3"),
        ("1:3 %*% 1:2", "non-conformable"),
        ("data.frame(a = 1) %*% 1", r"as.matrix\(\)"),
        ("cbind(diag(2), diag(3))", "number of rows of matrices must match"),
        ("solve(matrix(1, 2, 2))", "exactly singular"),
        ("solve(diag(c(1, 1e-20)))", "computationally singular"),
        ("chol(diag(c(1, -1)))", "leading minor of order 2"),
        ("eigen(matrix(c(0, 1, -1, 0), 2))", "complex eigenvalues"),
        ("apply(1:3, 1, sum)", "drop = FALSE"),
        ("m <- diag(2); colnames(m) <- 'a'", "1 names for 2"),
        ("d <- data.frame(a = 1:2); rownames(d) <- c('a', 'a')", "duplicate"),
        ("uniroot(exp, c(0, 1))", "opposite sign"),
        ("integrate(function(x) 1 / x, 0, 1)", "subdivisions|divergent"),
    ],
)
def test_mistakes_are_named(code, message):
    with pytest.raises(RlikeError, match=message):
        r(code)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("log(-1)", "NaNs produced"),
        ("mean('a')", "not numeric or logical"),
        ("max(numeric(0))", "returning -Inf"),
        ("matrix(1:5, 2)", "not a sub-multiple"),
        ("cbind(1:3, 1:2)", "not a multiple of vector length"),
        ("cumsum(c(2000000000L, 2000000000L))", "integer overflow"),
    ],
)
def test_doubtful_results_warn(code, message):
    with pytest.warns(RlikeWarning, match=message):
        r(code)
