import numpy as np
import pytest

import rlike
from rlike import RlikeError, UnsupportedError


def mean_of_rows(values, rows):
    return values[rows].mean()


def test_a_python_statistic_gets_the_resamples_of_r_counted_from_zero():
    cars = rlike.data("cars")

    def slope(data, rows, formula):
        return rlike.lm(formula, data.iloc[rows]).coef()["speed"]

    rlike.set_seed(1)
    in_python = rlike.boot(cars, slope, R=60, formula="dist ~ speed")
    in_r = rlike.r(
        "set.seed(1); boot::boot(cars, function(d, i) coef(lm(dist ~ speed, d[i, ]))[2], 60)"
    )
    assert in_python.t0 == pytest.approx(3.932409)
    assert in_python.t == pytest.approx(in_r.t)
    assert "boot(data = cars, statistic = slope, R = 60)" in str(in_python)
    limits = [rlike.boot_ci(each, 0.8, "bca").bca.to_numpy() for each in (in_python, in_r)]
    assert limits[0] == pytest.approx(limits[1])


def test_weights_sum_to_one_in_strata_of_unequal_size():
    strata = np.array([1, 1, 2, 2, 2, 2, 3])
    result = rlike.boot(strata, lambda d, w: np.bincount(d, w)[1:], 9, stype="w", strata=strata)
    assert result.t == pytest.approx(np.ones((9, 3)))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: rlike.boot(x, mean_of_rows, 0), RlikeError, "'R' must be a positive"),
        (lambda x: rlike.boot(x, mean_of_rows, 9, weights=x), UnsupportedError, "'weights'"),
        (lambda x: rlike.boot(x, mean_of_rows, 9, strata=[1, 2]), RlikeError, "each of the 40"),
        (lambda x: rlike.boot(x, lambda x, i: np.unique(i), 9), RlikeError, "40 values for the"),
        (lambda x: rlike.boot_ci(rlike.boot(x, mean_of_rows, 9), index=0), RlikeError, "from 1"),
        (
            lambda x: rlike.boot_ci(rlike.boot(x, mean_of_rows, 9), type="bca"),
            RlikeError,
            "more resamples",
        ),
    ],
)
def test_mistakes_are_named(call, error, message):
    rlike.set_seed(1)
    with pytest.raises(error, match=message):
        call(np.arange(40.0))


def test_the_figure_has_a_histogram_and_a_quantile_plot():
    rlike.set_seed(1)
    page = rlike.plot(rlike.boot(np.arange(40.0), mean_of_rows, 50))
    assert len(page.panels) == 2
