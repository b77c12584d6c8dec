"""Where the obvious answer is not R's. The figures are R's."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from rlike import RlikeError, RlikeWarning, data, lm


@pytest.fixture
def cars():
    return data("cars")


@pytest.fixture
def mtcars():
    return data("mtcars")


@pytest.fixture
def weighted():
    return lm("y ~ x", {"x": range(1, 7), "y": [1, 3, 2, 5, 4, 8]}, weights=[1, 2, 0, 1, 2, 1])


def test_the_later_of_two_dependent_columns_is_aliased(mtcars):
    estimates = lm("mpg ~ wt + I(2*wt) + hp", mtcars).coef()
    assert estimates.tolist() == approx([37.227, -3.878, np.nan, -0.0318], abs=5e-4, nan_ok=True)


@pytest.mark.parametrize(
    ("term", "is_aliased"), [("I(wt*1e-12)", False), ("I(wt + 1e6)", False), ("I(wt + 1e8)", True)]
)
def test_a_column_is_judged_against_its_own_length(mtcars, term, is_aliased):
    assert lm(f"mpg ~ {term}", mtcars).coef().isna().tolist() == [False, is_aliased]


def test_the_cube_of_a_year_is_aliased():
    fit = lm("Employed ~ Year + I(Year^2) + I(Year^3)", data("longley"))
    assert fit.coef().isna().tolist() == [False, False, False, True]


def test_which_results_keep_an_aliased_coefficient(mtcars):
    fit = lm("mpg ~ wt + I(2*wt) + hp", mtcars)
    assert fit.vcov().loc["I(2 * wt)"].isna().all()
    assert fit.confint().loc["I(2 * wt)"].isna().all()
    assert fit.summary().coefficients.index.tolist() == ["(Intercept)", "wt", "hp"]
    assert fit.anova().index.tolist() == ["wt", "hp", "Residuals"]


def test_a_prediction_that_breaks_the_dependency_is_marked():
    fit = lm("y ~ x + z", {"x": [1, 2, 3, 4], "z": [2, 4, 6, 8], "y": [1, 3, 2, 5]})
    with pytest.warns(RlikeWarning, match="rank-deficient"):
        predicted = fit.predict({"x": [1, 2], "z": [2, 5]})
    assert predicted.tolist() == approx([1.1, 2.2])
    assert str(predicted).endswith('attr(,"non-estim")\n2 \n2 ')


def test_rows_of_zero_weight_are_not_observations(weighted):
    summary = weighted.summary()
    assert (weighted.nobs(), weighted.df_residual()) == (5, 3)
    assert (summary.sigma, summary.r_squared, weighted.aic()) == approx(
        (1.6011, 0.7253, 20.956), 1e-4
    )


def test_rows_of_zero_weight_have_residuals_and_count_for_step(weighted):
    assert len(weighted.residuals()) == 6
    assert weighted.extract_aic().tolist() == approx([3, 7.4896], 1e-4)


def test_only_the_summary_weights_the_residuals(weighted):
    plain = weighted.residuals()
    assert (plain + weighted.fitted()).tolist() == approx([1, 3, 2, 5, 4, 8])
    assert weighted.summary().residuals.tolist() == approx(
        (plain * weighted.weights() ** 0.5).tolist()
    )
    assert "Weighted Residuals:" in str(weighted.summary())


def test_a_missing_weight_drops_its_row(cars):
    assert lm("dist ~ speed", cars, weights="c(NA, rep(1, 49))").nobs() == 49


def test_a_new_response_is_taken_to_have_weight_one(weighted):
    with pytest.warns(RlikeWarning, match="constant prediction variance"):
        assumed = weighted.predict({"x": [2]}, interval="prediction")
    assert assumed.equals(weighted.predict({"x": [2]}, interval="prediction", weights=1))


def test_an_offset_is_in_the_fitted_values_but_not_in_r_squared(mtcars):
    fit = lm("mpg ~ wt + offset(hp/10)", mtcars)
    assert fit.summary().r_squared == approx(0.6440, abs=5e-5)
    assert (fit.fitted() + fit.residuals()).tolist() == approx(mtcars["mpg"].tolist())
    assert fit.predict(mtcars).tolist() == approx(fit.fitted().tolist())


def test_variables_are_evaluated_before_the_subset(cars):
    estimates = lm("dist ~ poly(speed, 2)", cars, subset="speed > 10").coef()
    assert estimates.tolist() == approx([44.23, 129.67, 39.07], abs=5e-3)


def test_na_exclude_puts_the_rows_back():
    air = data("airquality")
    fit = lm("Ozone ~ Wind", air, na_action="na.exclude")
    for result in (fit.residuals(), fit.fitted(), fit.predict()):
        assert result.isna().tolist() == air["Ozone"].isna().tolist()


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("scale(speed)", [21.74, 61.07]),
        ("I(scale(speed))", [28.28, 57.68]),
        ("I(speed - mean(speed))", [23.32, 62.64]),
    ],
)
def test_only_an_outermost_transform_remembers_its_data(cars, term, expected):
    assert lm(f"dist ~ {term}", cars).predict({"speed": [10, 20]}).tolist() == approx(
        expected, abs=5e-3
    )


def test_missing_new_data_keep_their_place(cars):
    predicted = lm("dist ~ speed", cars).predict({"speed": [10, None, 20]}, interval="confidence")
    assert predicted["lwr"].isna().tolist() == [False, True, False]
    from_pandas = lm("dist ~ speed", cars).predict(pd.DataFrame({"speed": [np.nan]}))
    assert str(from_pandas).split() == ["1", "NA"]


@pytest.mark.parametrize(
    ("formula", "r_squared", "f_df"),
    [("weight ~ 0 + group", 0.9867, 3), ("weight ~ group", 0.2641, 2)],
)
def test_r_squared_is_uncentred_without_an_intercept(formula, r_squared, f_df):
    summary = lm(formula, data("PlantGrowth")).summary()
    assert summary.r_squared == approx(r_squared, abs=5e-5)
    assert summary.fstatistic.tolist()[1:] == [f_df, 27]


def test_an_intercept_alone_has_no_f_statistic(cars):
    assert lm("dist ~ 1", cars).summary().fstatistic is None


def test_the_criteria_count_the_variance_as_a_parameter(cars):
    fit = lm("dist ~ speed", cars)
    assert (fit.aic(), fit.bic(), fit.extract_aic()[1]) == approx(
        (419.157, 424.893, 275.263), abs=5e-4
    )


def test_models_are_compared_by_the_variance_of_the_largest(mtcars):
    first, *others = (lm(f"mpg ~ {right}", mtcars) for right in ("1", "wt", "wt + hp"))
    assert first.anova(*others)["F"].tolist()[1:] == approx([126.04, 12.38], abs=5e-3)
    with pytest.raises(RlikeError, match="same size of dataset: they have 32, 31 rows"):
        first.anova(others[0].update(subset=[-1]))


def test_update_expands_and_reorders(mtcars):
    fit = lm("mpg ~ offset(qsec/9) + wt + hp", mtcars).update("log(.) ~ . * am - 1")
    assert repr(fit.formula()) == "log(mpg) ~ wt + hp + am + wt:am + hp:am + offset(qsec/9) - 1"


def test_the_call_keeps_a_dot_that_the_formula_expands(cars):
    fit = lm("dist ~ .", cars, "speed > 5")
    assert "lm(formula = dist ~ ., data = cars, subset = speed > 5)" in str(fit)
    assert repr(fit.formula()) == "dist ~ speed"


def test_several_responses_give_a_matrix(mtcars):
    estimates = lm("cbind(mpg, hp) ~ wt", mtcars).coef()
    assert estimates["hp"].tolist() == approx(lm("hp ~ wt", mtcars).coef().tolist())
