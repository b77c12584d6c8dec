"""The diagnostics as Python sees them: indexes, types, definitions and mistakes."""

import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from pytest import approx

import rlike
from rlike import RlikeError, glm, lm
from rlike.numerics.quadratic_forms import sign_chances


@pytest.fixture
def rows():
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.uniform(1, 3, (24, 4)), range(100, 124), ["x", "z", "w", "y"])
    table["group"] = list("abc") * 8
    table.loc[103, "x"], table.loc[110, "y"] = np.nan, 12
    return table


@pytest.mark.parametrize("formula", ["y ~ x * group", "y ~ 0 + x + I(2 * x) + offset(z)"])
def test_deletion_measures_equal_those_of_refitting(rows, formula):
    fit, errors = lm(formula, rows, weights="w"), []
    for label in rows.dropna().index:
        without = lm(formula, rows.drop(label), weights="w")
        change = (fit.coef() - without.coef()).dropna()
        predicted = without.predict(rows.loc[[label]]).iloc[0]
        errors.append(rows.w[label] * (rows.y[label] - predicted) ** 2)
        assert fit.dfbeta().loc[label].tolist() == approx(change.tolist(), abs=1e-11)
        assert fit.lm_influence().sigma[label] == approx(without.sigma())
        assert fit.loo_fitted()[label] == approx(predicted)
    assert fit.press() == approx(sum(errors))


def test_results_carry_the_callers_index(rows):
    fit, complete = lm("y ~ x + z", rows), rows.index.drop(103)
    measures = fit.influence_measures()
    for result in (fit.hatvalues(), fit.dfbetas(), measures.infmat, measures.is_inf, fit.augment()):
        assert result.index.equals(complete)
    assert list(fit.outlier_test().out_id) == [110]
    assert 110 in measures.summary().infmat.index
    assert rlike.bc_power(rows.y, 0).equals(np.log(rows.y))


def test_changing_a_result_does_not_change_the_fit(rows):
    fit = lm("y ~ z", rows)
    leverages = fit.hatvalues()
    leverages.iloc[0] = 5
    assert fit.hatvalues().sum() == approx(2)


def test_tidy_tables_are_plain_frames(rows):
    fit = glm("y ~ x", "Gamma", rows)
    tables = [fit.tidy(), fit.glance(), fit.augment(), rlike.tidy(fit.car_anova())]
    assert {type(table) for table in tables} == {pd.DataFrame}
    assert tables[0].set_index("term")["estimate"].to_dict() == fit.coef().to_dict()


def test_covariances_are_matched_by_name_and_may_be_functions(rows):
    fit = lm("y ~ x + z", rows)
    expected = fit.coeftest(fit.vcov_hc("HC1")).to_numpy()
    assert fit.coeftest(rlike.vcov_hc, type="HC1").to_numpy() == approx(expected)
    assert fit.coeftest(fit.vcov_hc("HC1").iloc[::-1, ::-1]).to_numpy() == approx(expected)


def test_rows_of_zero_weight_do_not_count_in_a_sandwich(rows):
    weighted = lm("y ~ z", rows, weights="as.numeric(group != 'a')")
    fewer = lm("y ~ z", rows, subset="group != 'a'")
    for kind in ("const", "HC1", "HC3", "HC4"):
        assert weighted.vcov_hc(kind).to_numpy() == approx(fewer.vcov_hc(kind).to_numpy())


def test_other_variables_are_taken_on_the_fitted_rows(rows):
    fit = lm("y ~ x", rows, subset="z > 1.3")
    alike = lm("y ~ x", rows[rows.z > 1.3].dropna())
    assert fit.ncv_test("~ w").chi_square == approx(alike.ncv_test("~ w").chi_square)
    assert fit.vcov_cl("~ group").to_numpy() == approx(alike.vcov_cl("~ group").to_numpy())


def test_equations_and_matrices_state_the_same_hypothesis(rows):
    fit = lm("y ~ I(x - 1) + z", rows)
    written = fit.linear_hypothesis(["2 I(x-1) = z + 1e-1", "(Intercept)"])
    assert (
        written["F"].iloc[1]
        == fit.linear_hypothesis([[0, 2, -1], [1, 0, 0]], [0.1, 0])["F"].iloc[1]
    )


def test_records_survive_pickling(rows):
    fit = lm("y ~ x + z", rows)
    for result in (
        fit.outlier_test(),
        fit.influence(),
        fit.ncv_test(),
        fit.power_transform(),
        fit.dwtest(),
    ):
        assert str(pickle.loads(pickle.dumps(result))) == str(result)


def test_pans_method_gives_the_f_distribution():
    below, above = sign_chances(np.array([1, 1, 1, -2.0]), 200)
    assert (below, above) == approx((scipy.stats.f.cdf(2 / 3, 3, 1), scipy.stats.f.sf(2 / 3, 3, 1)))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda fit: rlike.hatvalues([1, 2]), "no applicable method"),
        (lambda fit: fit.linear_hypothesis("xx = 1"), "bad coefficient name at 'xx"),
        (lambda fit: fit.linear_hypothesis(["x", "2 x = 1"]), "redundant"),
        (lambda fit: fit.linear_hypothesis([1, 0]), "needs 3 columns"),
        (lambda fit: fit.car_anova(type=1), "type I is anova"),
        (lambda fit: fit.coeftest(np.eye(2)), "2 rows, but there are 3"),
        (lambda fit: fit.waldtest(fit.update(". ~ z")), "size of dataset"),
        (lambda fit: fit.waldtest(". ~ x + w"), "not nested"),
        (lambda fit: fit.update(weights="w").dwtest(), "weighted"),
        (lambda fit: fit.update(". ~ x").vif(), "fewer than 2 terms"),
        (lambda fit: fit.update("-. ~ .").power_transform(), "strictly positive"),
        (lambda fit: fit.update(subset="1:5").outlier_test(), "degrees of freedom"),
        (lambda fit: fit.levene_test(), "quantitative"),
        (lambda fit: fit.gqtest(point=2), "too few rows"),
    ],
)
def test_mistakes_are_named(rows, mistake, message):
    with pytest.raises(RlikeError, match=message):
        mistake(lm("y ~ x + z", rows))
