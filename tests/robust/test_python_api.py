"""The robust methods as Python callers meet them."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import rlike
from rlike import RlikeError, RlikeWarning
from rlike.language import call_function

FITTERS = [rlike.tsreg, rlike.rlm, rlike.loess, rlike.kerreg]
TIED = [1, 1, 1, 1, 1, 1, 1, 1, 2, 9]
SPREAD = [3, 1, 4, 1.5, 5, 9, 2, 6, 5.5, 3.5]


@pytest.fixture
def d():
    """A line, with labelled rows, a missing value in one and a gross outlier in a later one."""
    rng = np.random.default_rng(4)
    x = rng.uniform(0, 10, 40)
    table = pd.DataFrame({"x": x, "y": 2 * x + rng.uniform(-2, 2, 40)}, index=range(500, 100, -10))
    table.loc[480, "y"], table.loc[300, "y"] = np.nan, 200
    return table


@pytest.mark.parametrize(
    "find",
    [
        lambda d: rlike.outbox(d.y),
        lambda d: rlike.outpro(d),
        lambda d: rlike.outmgv(d.x, d.y),
        lambda d: rlike.outmgv("y ~ x", d),
        lambda d: rlike.relplot("~ x + y", data=d),
        lambda d: rlike.scor(d.x, d.y),
        lambda d: rlike.scor_mgv(d),
        lambda d: rlike.lm("y ~ x", d).relplot(),
    ],
)
def test_outliers_carry_the_callers_index(d, find):
    found = find(d)
    assert 300 in found.out_id
    assert d.dropna().drop(found.out_id).index.equals(found.keep)


def test_outliers_of_a_plain_array_count_from_zero():
    values = np.array([np.nan, 2, 3, 3, 4, 5, 40])
    found = rlike.outbox(values)
    assert values[found.out_id].tolist() == [40]
    assert "$out.id\n[1] 7\n" in str(found)


def test_relplot_of_a_fit_uses_the_term_on_the_fitted_rows(d):
    fit = rlike.lm("y ~ log(x) + I(x^2)", d, subset="x > 1")
    rows = d[d.x > 1]
    assert fit.relplot("log( x )").mrho == rlike.relplot(np.log(rows.x), rows.y).mrho
    with pytest.raises(RlikeError, match=r"name one numeric term.*log\(x\)"):
        fit.relplot()


@pytest.mark.parametrize("fitter", FITTERS)
def test_fits_answer_the_verbs(d, fitter):
    fit = fitter("y ~ x", d)
    assert (fit.fitted() + fit.residuals()).to_dict() == pytest.approx(d.y.dropna().to_dict())
    assert fit.predict(d.dropna()).to_dict() == pytest.approx(fit.fitted().to_dict())
    assert rlike.predict(fit).index.equals(d.dropna().index)
    assert fit.update(subset="x > 5").nobs() == (d.dropna().x > 5).sum()
    assert fit.update(na_action="na.exclude").fitted().index.equals(d.index)
    assert str(fit.update(". ~ sqrt(x)")) == str(fitter("y ~ sqrt(x)", d))
    for twin in (pickle.loads(pickle.dumps(fit)), copy.deepcopy(fit)):
        assert twin.predict({"x": [4.0]}).tolist() == fit.predict({"x": [4.0]}).tolist()


@pytest.mark.parametrize("fitter", FITTERS)
def test_changing_the_data_or_a_result_leaves_the_fit_alone(d, fitter):
    fit = fitter("y ~ x", d)
    before, handed_out = fit.fitted().tolist(), fit.fitted()
    handed_out.iloc[:] = 0
    d.iloc[:] = 0
    assert fit.fitted().tolist() == before


def test_formula_and_vectors_give_the_same_estimates():
    cars = rlike.data("mtcars")
    x, y = cars[["wt", "hp"]], cars.mpg
    for options in ({}, {"xout": True, "hd": True, "iter": 2}):
        by_formula = rlike.tsreg("mpg ~ wt + hp", cars, **options).coef()
        assert by_formula.to_dict() == pytest.approx(rlike.tsreg(x, y, **options).coef.to_dict())
    smooth = rlike.kerreg("mpg ~ wt + hp", cars).fitted()
    assert smooth.equals(rlike.kerreg(x, y, pyhat=True))


def test_values_by_row_stay_with_their_rows(d):
    by_row = rlike.kerreg(d.x, d.y, pyhat=True, np=0).to_dict()
    assert by_row == pytest.approx(rlike.kerreg("y ~ x", d).fitted().to_dict())
    smooth = rlike.lplot(d.x, d.y, pyhat=True).yhat_values
    assert (smooth - 2 * d.x).abs().max() < 2


@pytest.mark.parametrize(
    ("formula", "own_slopes"), [("y ~ g + x", 0), ("y ~ g * x", 1), ("y ~ h + g + x + z", 0)]
)
@pytest.mark.parametrize(
    "fitter", [rlike.tsreg, lambda formula, d: rlike.rlm(formula, d, psi=rlike.psi_bisquare)]
)
def test_group_effects_are_recovered_under_contamination(fitter, formula, own_slopes):
    rng, n = np.random.default_rng(8), 900
    g, h = rng.integers(3, size=n), rng.integers(2, size=n)
    d = pd.DataFrame({"g": np.array(list("abc"))[g], "h": h == 1, "z": rng.normal(size=n)})
    d["x"] = rng.normal(size=n) + 2 * g
    d["y"] = 1 + np.array([0, 5, -3])[g] + (2 + own_slopes * (g == 2)) * d.x
    d["y"] += ("h" in formula) * (4 * h - d.z)
    truth = rlike.lm(formula, d).coef()
    d["y"] += rng.normal(0, 0.3, n) + 50 * ((g == 1) & (rng.random(n) < 0.2))
    assert (fitter(formula, d).coef() - truth).abs().max() < 0.3
    assert (rlike.lm(formula, d).coef() - truth).abs().max() > 5


def test_theil_sen_with_an_interaction_is_each_groups_own_line_under_any_coding():
    iris = rlike.data("iris").rename(columns={"Sepal.Length": "y", "Petal.Length": "x"})
    own = pd.concat(rlike.tsreg(part.x, part.y).residuals for _, part in iris.groupby("Species"))
    for contrasts in ("contr.treatment", "contr.sum"):
        fit = rlike.tsreg("y ~ Species * x", iris, contrasts={"Species": contrasts})
        assert fit.residuals().tolist() == pytest.approx(own.tolist(), abs=1e-12)


def test_theil_sen_aliases_what_lm_does(d):
    fit = rlike.tsreg("y ~ x + I(2 * x)", d)
    assert fit.coef().isna().tolist() == [False, False, True]
    assert fit.fitted().equals(rlike.tsreg("y ~ x", d).fitted())


def test_corb_takes_any_correlation_and_its_options(d):
    def own(x, y, tr):
        return rlike.wincor(x, y, tr)

    quick = rlike.corb(d.x, d.y, rlike.wincor, 50, tr=0.1)
    assert rlike.corb(d.x, d.y, own, 50, tr=0.1).cor_ci == pytest.approx(quick.cor_ci)
    plain = rlike.corb(d.x, d.y, lambda x, y: np.corrcoef(x, y)[0, 1], 50)
    assert rlike.corb(d.x, d.y, "pcor", 50).cor_ci == pytest.approx(plain.cor_ci)


def test_corb_leaves_the_callers_stream_alone(d):
    call_function("set.seed", 1)
    rlike.corb(d.x, d.y)
    assert call_function("runif", 1).data[0] == pytest.approx(0.2655087)


def test_corb_ignores_undefined_resamples():
    estimates = []

    def watched(x, y):
        estimates.append(rlike.pbcor(x, y).cor)
        return estimates[-1]

    with pytest.warns(RlikeWarning, match="of 200 resamples were left out"):
        found = rlike.corb([1, 1, 1, 1, 1, 1, 2, 3, 4, 9], SPREAD, watched, 200)
    defined = np.sort([r for r in estimates[1:] if r == r])
    ranks = (np.array([0.025, 0.975]) * len(defined) + 0.5).astype(int)
    assert found.cor_ci.tolist() == defined[ranks - 1].tolist()
    assert found.p_value == pytest.approx(2 * min(np.mean(defined < 0), np.mean(defined >= 0)))


@pytest.mark.parametrize("correlation", [rlike.wincor, rlike.pbcor])
def test_an_undefined_correlation_is_na_with_its_cause(correlation):
    with pytest.warns(RlikeWarning, match="of 'TIED' is 0, as so many of its values are tied"):
        assert np.isnan(correlation(TIED, SPREAD).cor)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: rlike.relplot(TIED, SPREAD), "the MAD of 'TIED' is 0"),
        (lambda: rlike.relplot(SPREAD, SPREAD), "lie on one line"),
        (lambda: rlike.scor(SPREAD, TIED), "the MAD of 'TIED' is 0"),
        (lambda: rlike.scor(SPREAD, SPREAD, cop=2), "cop = 2 is not supported"),
        (lambda: rlike.outmgv(SPREAD, SPREAD), "singular covariance"),
        (lambda: rlike.outmgv(SPREAD), "takes at least 2 variables, not 1"),
        (lambda: rlike.outmgv(SPREAD, TIED, outfun=len), "'outfun'"),
        (lambda: rlike.outbox([1, 2, np.nan]), "at least 3 complete rows, and has 2"),
        (lambda: rlike.outbox([1, 2, 3, np.inf]), "infinite in row 4"),
        (lambda: rlike.outpro(rlike.data("iris")), "'Species' must be numeric"),
        (lambda: rlike.wincor(SPREAD, SPREAD[1:]), "differ in length"),
        (lambda: rlike.wincor(SPREAD, TIED, tr=0.5), "'tr' must be"),
        (lambda: rlike.tsreg([2] * 10, SPREAD), "is constant"),
        (lambda: rlike.tsreg("SPREAD ~ 0 + TIED"), "needs an intercept"),
        (lambda: rlike.tsreg(SPREAD, TIED, plot=True), "'plot' is not supported"),
        (lambda: rlike.kerreg([1] * 9 + [2], SPREAD), "interquartile range"),
        (lambda: rlike.lplot(SPREAD, TIED, xout=True, eout=True), "only one of"),
        (lambda: rlike.lowess(SPREAD, TIED, f=0), "'f' must be a positive number"),
        (lambda: rlike.loess("SPREAD ~ factor(TIED)"), "must be numeric"),
        (lambda: rlike.loess("SPREAD ~ TIED", span=0.01), "span 0.01 is too small"),
        (lambda: rlike.loess("mpg ~ .", rlike.data("mtcars")), "1 to 4 predictors, not 10"),
        (lambda: rlike.rlm("SPREAD ~ TIED + I(2 * TIED)"), r"'I\(2 \* TIED\)' is"),
        (lambda: rlike.corb(SPREAD, SPREAD, lambda x, y: x), "must return one number"),
    ],
)
def test_mistakes_name_their_cause(mistake, message):
    with pytest.raises(RlikeError, match=message):
        mistake()


def test_loess_says_when_ties_leave_a_neighbourhood_no_width():
    with pytest.warns(RlikeWarning, match="too many tied"):
        assert rlike.loess("SPREAD ~ TIED").fitted().isna().sum() == 9


def test_the_lectures_ten_projects(outside):
    projects = pd.read_csv(outside / "iclbt.csv").head(10)
    size, effort = projects["loc"], projects["effort"]
    winsorized, skipped = rlike.wincor(size, effort), rlike.scor_mgv(size, effort)
    assert round(rlike.relplot(size, effort).mrho, 2) == 0.90
    assert (round(winsorized.cor, 3), round(winsorized.p_value, 3)) == (0.407, 0.276)
    assert (round(skipped.cor, 2), round(skipped.test_stat, 2)) == (0.91, 6.29)
    assert skipped.crit_05 == pytest.approx(3.0144)
    with pytest.warns(RlikeWarning, match="Rounding"):
        call_function("RNGkind", **{"sample.kind": "Rounding"})
    bootstrap = rlike.corb(size, effort)
    assert (round(bootstrap.cor_est, 3), *bootstrap.cor_ci.round(2)) == (0.441, -0.44, 0.97)
