import numpy as np
import pytest

import rlike
from rlike import RlikeError, RlikeWarning
from rlike.numerics.ranking import concordance

ACCIDENTS = [1, 4, 5, 4, 3, 4, 2, 1, 4, 2]
VEHICLES = [4, 10, 15, 12, 8, 16, 5, 7, 9, 10]


@pytest.fixture
def cars():
    return rlike.data("mtcars")


def test_vectors_formula_and_fit_give_one_test(cars):
    fit = rlike.lm("mpg ~ log(wt) + hp", data=cars)
    by_fit = fit.cor_test("log( wt )")
    assert str(by_fit) == str(rlike.cor_test("~ mpg + log(wt)", data=cars))
    assert by_fit.p_value == pytest.approx(rlike.cor_test(cars.mpg, np.log(cars.wt)).p_value)
    assert by_fit.data_name == "mpg and log(wt)"


def test_a_fit_is_tested_on_its_own_rows(cars):
    test = rlike.lm("mpg ~ wt", data=cars, subset="am == 1").cor_test()
    assert (test.parameter, test.estimate) == (11, pytest.approx(-0.9089148))
    assert test.conf_int == pytest.approx((-0.9727488, -0.7170043))


def test_a_table_of_correlations_is_a_data_frame(cars):
    assert rlike.cor(cars, method="kendall").loc["mpg", "wt"] == pytest.approx(-0.7278321)


def test_a_long_constant_column_has_no_correlation():
    with pytest.warns(RlikeWarning, match="standard deviation is zero"):
        assert np.isnan(rlike.cor(np.full(50_000, 0.1), np.arange(50_000)))


@pytest.mark.parametrize("n", [101, 128, 129, 777])
@pytest.mark.parametrize("decimals", [0, 9])
def test_kendalls_score_counts_every_pair(n, decimals):
    x, y = np.random.default_rng(n).normal(size=(2, n)).round(decimals)
    assert concordance(x, y).score == (np.sign(x[:, None] - x) * np.sign(y[:, None] - y)).sum() / 2


def test_the_line_through_the_accidents():
    line = rlike.describe_line(ACCIDENTS, VEHICLES)
    assert (line.slope, line.intercept) == pytest.approx((2.2222, 2.9333), abs=1e-4)
    assert (line.variance_y, line.variance_of_estimate) == pytest.approx((13.84, 4.95), abs=5e-3)
    assert line.standard_error_of_estimate == pytest.approx(2.23, abs=5e-3)
    assert (rlike.z_scores(ACCIDENTS) * rlike.z_scores(VEHICLES)).mean() == pytest.approx(line.r)
    assert "y' = 2.222 x + 2.933" in str(line)


def test_z_scores_keep_the_callers_index():
    ozone = rlike.data("airquality")["Ozone"].iloc[3:9]
    scores = rlike.z_scores(ozone)
    assert scores.index.equals(ozone.index)
    assert scores.isna().tolist() == ozone.isna().tolist()


def test_fishers_interval_is_that_of_cor_test():
    assert rlike.fisher_z(0.567) == pytest.approx(0.643, abs=5e-4)
    interval = rlike.fisher_z_test(0.7808709, 7).conf_int
    assert interval == pytest.approx((0.06751358, 0.96592522), abs=1e-6)


def test_studies_are_pooled_by_their_precision():
    pooled = rlike.fisher_z_test(np.tanh([0.2, 0.6]), [33, 13])
    assert (pooled.z, pooled.stderr) == pytest.approx((0.3, 40**-0.5))
    assert pooled.estimate == pytest.approx(np.tanh(0.3))
    assert pooled.homogeneity.statistic == pytest.approx(0.4**2 / (1 / 30 + 1 / 10))


def test_a_partial_correlation_has_the_test_of_the_slope():
    air = rlike.data("airquality")
    held = air[["Wind", "Solar.R"]].assign(again=2 * air["Wind"])
    test = rlike.partial_cor_test(air["Temp"], air["Ozone"], held)
    row = rlike.lm("Ozone ~ Temp + Wind + Solar.R", air).summary().coefficients.loc["Temp"]
    assert (test.statistic, test.p_value) == pytest.approx((row["t value"], row["Pr(>|t|)"]))
    assert test.parameter == 107


def test_the_bounds_are_where_the_partial_correlation_is_one(cars):
    assert rlike.cor_bounds(0.8, 0.8).tolist() == pytest.approx([0.28, 1])
    lower, upper = rlike.cor_bounds(rlike.cor(cars.mpg, cars.wt), rlike.cor(cars.hp, cars.wt))
    place = (2 * rlike.cor(cars.mpg, cars.hp) - lower - upper) / (upper - lower)
    assert rlike.partial_cor(cars.mpg, cars.hp, cars.wt) == pytest.approx(place)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rlike.cor_test([1, 2, 3], [1, 2]), "same length, not 3 and 2"),
        (lambda: rlike.cor_test([1, 2, None], [1, 2, 3]), "2 complete pairs"),
        (lambda: rlike.cor_test(["a", "b", "c"], [1, 2, 3]), "'x' must be a numeric"),
        (lambda: rlike.cor_test(ACCIDENTS, VEHICLES, method="Spearman"), "'method' must be one"),
        (lambda: rlike.cor_test(ACCIDENTS, VEHICLES, conf_level=95), "between 0 and 1"),
        (lambda: rlike.cor_test(ACCIDENTS, VEHICLES, subset="1:5"), "only to a formula"),
        (lambda: rlike.cor_test("ACCIDENTS ~ VEHICLES"), r"of the form ~ x \+ y"),
        (lambda: rlike.cor(rlike.data("iris")), "Species"),
        (lambda: rlike.fisher_z(1.2), "between -1 and 1"),
        (lambda: rlike.fisher_z_test(0.5, 3), "more than 3"),
        (lambda: rlike.partial_cor(ACCIDENTS, VEHICLES, VEHICLES), "'y' does not vary"),
        (lambda: rlike.describe_line([1, 1, 1], [1, 2, 3]), "'x' must have two different"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(RlikeError, match=message):
        call()
