"""R has none of these functions. The expected values are their definitions worked out in R."""

import numpy as np
import pytest

import rlike
from rlike import RlikeError, glm, lm


@pytest.fixture
def mtcars():
    return rlike.data("mtcars")


def test_relative_weights(mtcars):
    weights = lm("mpg ~ wt + hp + drat", mtcars).relweights()["Weights"]
    np.testing.assert_allclose(weights, [42.0148368505, 35.5045644292, 22.4805987202])


def test_lmg_with_weights_a_factor_and_an_interaction(mtcars):
    shares = lm("mpg ~ wt + factor(cyl) + hp + wt:hp", mtcars, weights="qsec").lmg()
    np.testing.assert_allclose(
        shares, [0.3777554284917, 0.2150591555244, 0.2545290068286, 0.0383144682499]
    )


@pytest.mark.parametrize("share", [rlike.relweights, rlike.lmg])
def test_shares_do_not_depend_on_contrasts(mtcars, share):
    fits = (
        lm("mpg ~ wt + factor(cyl)", mtcars, contrasts={"factor(cyl)": name})
        for name in ("contr.treatment", "contr.helmert")
    )
    np.testing.assert_allclose(*map(share, fits))


@pytest.mark.parametrize("share", [rlike.relweights, rlike.lmg])
def test_shares_need_a_least_squares_fit_of_full_rank(mtcars, share):
    with pytest.raises(RlikeError, match=r"drop 'I\(2 \* wt\)'"):
        share(lm("mpg ~ wt + I(2 * wt)", mtcars))
    with pytest.raises(RlikeError, match="not a glm"):
        share(glm("am ~ wt", "binomial", mtcars))


def test_five_folds(mtcars):
    rlike.set_seed(1)
    result = lm("mpg ~ wt + factor(cyl) + offset(drat)", mtcars).cross_validate(5)
    assert (result.r_squared, result.cv_r_squared, result.mse) == pytest.approx(
        (0.833068716624, 0.806470193325, 6.84316551691)
    )
    assert result.cv_fit.index.equals(mtcars.index)


def test_leaving_out_one(mtcars):
    assert lm("mpg ~ wt + hp + drat", mtcars).cross_validate(32).cv_r_squared == pytest.approx(
        0.78369610926
    )


@pytest.mark.parametrize("k", [4, 32])
def test_a_level_that_only_one_fold_has(mtcars, k):
    rlike.set_seed(1)
    with pytest.raises(RlikeError, match="cannot be predicted"):
        lm("mpg ~ factor(carb)", mtcars).cross_validate(k)
