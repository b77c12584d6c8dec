import copy
import pickle

import numpy as np
import pandas as pd
import pytest
import scipy

import rlike
from rlike import RlikeError, RlikeWarning


@pytest.fixture
def teeth():
    return rlike.data("ToothGrowth")


def test_a_result_holds_plain_values(teeth):
    test = rlike.t_test("len ~ supp", data=teeth)
    assert isinstance(test.statistic, float)
    assert (test.statistic, test.p_value) == pytest.approx((1.9153, 0.06063), abs=1e-4)
    assert test.conf_int == pytest.approx((-0.1710156, 7.5710156))
    assert test.estimate["mean in group OJ"] == pytest.approx(20.66333)


def test_a_result_survives_pickling_and_copying(teeth):
    test = rlike.var_test("len ~ supp", teeth, conf_level=0.9)
    assert str(pickle.loads(pickle.dumps(test))) == str(copy.deepcopy(test)) == str(test)


def test_the_data_line_has_the_callers_names():
    before, after = np.array([1.0, 4, 6, 9]), [2, 6, 7, 13]
    assert rlike.t_test(before, after, paired=True).data_name == "before and after"


def test_groups_can_be_given_four_ways(teeth):
    parts = {dose: part["len"] for dose, part in teeth.groupby("dose")}
    tests = [
        rlike.kruskal_test("len ~ dose", teeth),
        rlike.kruskal_test(teeth["len"], teeth["dose"]),
        rlike.kruskal_test(list(parts.values())),
        rlike.kruskal_test({str(dose): part for dose, part in parts.items()}),
    ]
    assert [test.statistic for test in tests] == pytest.approx([40.669] * 4, abs=1e-3)


def test_ks_test_takes_a_python_function_or_a_name(teeth):
    x = np.random.default_rng(1).normal(3, size=20)
    by_name = rlike.ks_test(x, "pnorm", mean=3)
    assert rlike.ks_test(x, scipy.stats.norm.cdf, 3).p_value == pytest.approx(by_name.p_value)


def test_a_crosstab_is_a_table_of_counts():
    cars = rlike.data("mtcars")
    test = rlike.chisq_test(pd.crosstab(cars["am"], cars["vs"]))
    assert test.p_value == pytest.approx(0.5555115)
    assert test.expected.iloc[0, 0] == 10.6875


def test_doubtful_p_values_warn(teeth):
    with pytest.warns(RlikeWarning, match="exact p-value with ties"):
        rlike.wilcox_test("len ~ supp", teeth)
    with pytest.warns(RlikeWarning, match="approximation may be incorrect"):
        rlike.chisq_test([1, 2, 3])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: rlike.t_test("len ~ dose", d), "exactly 2 levels, not 3"),
        (lambda d: rlike.t_test("len ~ sup", d), "did you mean 'supp'"),
        (lambda d: rlike.t_test("len ~ supp", d, paired=True), "Pair"),
        (lambda d: rlike.t_test(d["len"], alternative="two-sided"), '"two.sided"'),
        (lambda d: rlike.t_test(d["len"], d["supp"]), "'y' must be a numeric vector, not factor"),
        (lambda d: rlike.t_test([2, 2, 2]), "essentially constant"),
        (lambda d: rlike.t_test([1, np.inf, 3]), "infinite"),
        (lambda d: rlike.t_test([1]), "not enough 'x'"),
        (lambda d: rlike.shapiro_test(np.arange(5001)), "between 3 and 5000, not 5001"),
        (lambda d: rlike.bartlett_test(d["len"], d["dose"] > 5), "same group"),
        (lambda d: rlike.bartlett_test("len ~ supp + dose", d), "response ~ group"),
        (lambda d: rlike.ks_test(d["len"], d["dose"], simulate_p_value=True), "simulate_p_value"),
        (lambda d: rlike.chisq_test([5, -1]), "nonnegative"),
        (lambda d: rlike.chisq_test([5, 6], p=[1, 2]), "sum to 1"),
        (lambda d: rlike.fisher_test(np.full((6, 6), 200)), "simulate.p.value"),
        (lambda d: rlike.binom_test(11, 10), "from 0 to 'n'"),
        (lambda d: rlike.p_adjust([0.1, 0.2], n=1), "at least the number"),
        (lambda d: rlike.wilcox_test(np.arange(1, 9000), exact=True), "too large for an exact"),
    ],
)
def test_mistakes_are_named(teeth, call, message):
    with pytest.raises(RlikeError, match=message):
        call(teeth)
