"""Where R's answer is wrong or is rounding noise, rlike says so."""

import numpy as np
import pytest

import rlike
from rlike import RlikeError, data, lm


@pytest.mark.parametrize("test", ["dwtest", "bgtest", "resettest", "raintest"])
def test_lmtest_refuses_aliased_columns(test):
    with pytest.raises(RlikeError, match=r"I\(2 \* wt\)"):
        getattr(rlike, test)(lm("mpg ~ wt + I(2 * wt)", data("mtcars")))


def test_a_robust_loess_needs_residuals():
    with pytest.raises(RlikeError, match="too small"):
        rlike.loess("weight ~ height", data("women"), span=0.3, family="symmetric")


def test_rows_of_zero_weight_leave_a_sandwich_alone():
    cars = data("cars")
    weighted = lm("dist ~ speed", cars, weights="as.numeric(speed > 9)")
    without = lm("dist ~ speed", cars, subset="speed > 9")
    with pytest.warns(rlike.RlikeWarning, match="zero weight"):
        assert np.allclose(rlike.vcov_hc(weighted, "HC1"), rlike.vcov_hc(without, "HC1"))
