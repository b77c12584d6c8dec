"""What a Python caller is promised, beyond what the transcripts show."""

import copy
import inspect
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx

import rlike
from rlike import LinearModel, binomial, c, coef, glm, lm, poisson, summary, update


@pytest.fixture
def plots():
    rng = np.random.default_rng(1)
    columns = {"x": rng.uniform(1, 9, 12), "soil": ["clay", "loam", "sand"] * 4}
    columns |= {"y": rng.normal(5, size=12), "count": rng.poisson(4, 12)}
    return pd.DataFrame(columns, index=pd.Index(range(100, 112)))


def test_each_method_is_a_function_of_the_same_name(plots):
    fit = lm("y ~ x + soil", plots)
    for name in ("coef", "summary", "anova", "predict", "residuals", "confint", "log_lik"):
        assert repr(getattr(fit, name)()) == repr(getattr(rlike, name)(fit))
    assert "interval" in inspect.signature(LinearModel.predict).parameters


def test_results_are_pandas_objects_and_plain_numbers(plots):
    fit = lm("y ~ x + soil", plots)
    assert isinstance(coef(fit), pd.Series)
    assert summary(fit).coefficients.loc["x", "Estimate"] == coef(fit)["x"]
    assert type(summary(fit).r_squared) is float
    assert fit.log_lik().df == 5
    assert fit.predict(plots, se_fit=True).se_fit.index.equals(plots.index)


def test_per_row_results_carry_the_callers_index(plots):
    plots.loc[103, "x"] = np.nan
    fit = lm("y ~ x", plots, subset=-c(1, 2))
    assert fit.residuals().index.tolist() == [102, *range(104, 112)]
    assert fit.predict(se_fit=True).se_fit.index.equals(fit.fitted().index)
    assert "subset = -c(1, 2))" in str(fit)


@pytest.mark.parametrize("copies", [1, 1000])
def test_later_changes_to_the_inputs_do_not_reach_a_fit(plots, copies):
    table = pd.concat([plots] * copies, ignore_index=True)
    weights, mask = np.ones(len(table)), np.ones(len(table), bool)
    expected = summary(lm("y ~ x", table.copy(), mask, weights)).residuals
    fit = lm("y ~ x", table, mask, weights)
    table.loc[0, ["x", "y"]], weights[1], mask[2] = 99, 0, False
    assert summary(fit).residuals.equals(expected)
    assert summary(fit.update()).residuals.equals(expected)


def test_changing_a_result_does_not_change_the_fit(plots):
    fit = lm("y ~ x", plots, weights="x")
    before = str(fit.summary())
    for result in (fit.coef(), fit.residuals(), fit.fitted(), fit.weights(), fit.vcov()):
        result[:] = 0
    assert str(fit.summary()) == before


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda fit: pickle.loads(pickle.dumps(fit))]
)
@pytest.mark.parametrize(
    "build",
    [
        lambda d: lm("y ~ poly(x, 2) + soil", d, subset="x > 1.2", weights="1 / x"),
        lambda d: glm("count ~ poly(x, 2) + soil", poisson("sqrt"), d),
        lambda d: lm("cbind(y, count) ~ x + soil", d),
    ],
)
def test_a_fit_can_be_pickled_and_copied(plots, build, duplicate):
    fit = build(plots)
    twin = duplicate(fit)
    assert str(twin.summary()) == str(fit.summary())
    assert twin.predict(plots).equals(fit.predict(plots))
    assert str(twin.update(". ~ . - soil")) == str(fit.update(". ~ . - soil"))


def test_update_changes_adds_and_removes_arguments(plots):
    fit = lm("y ~ x", plots, weights="x")
    first_half = plots[:6]
    changed = update(fit, ". ~ . + soil", data=first_half, weights=None, subset=-c(2))
    assert str(changed) == str(lm("y ~ x + soil", first_half, -c(2)))
    assert "data = first_half" in str(changed.update(". ~ x"))


def test_update_sees_the_callers_variables_as_they_are_now(plots):
    fit, counts = lm("y ~ x", plots), []
    for least in (0, 3, 6):
        counts.append(fit.update(subset="x > least").nobs())
        assert counts[-1] == (plots["x"] > least).sum()


def test_update_keeps_the_variables_that_the_model_used():
    def fit_elsewhere():
        x, y = np.arange(6.0), np.array([1, 3, 2, 5, 4, 8.0])  # noqa: F841
        return lm("y ~ x")

    fit = fit_elsewhere()
    x = z = np.array([3, 1, 4, 1, 5, 9.0])  # noqa: F841
    larger = fit.update(". ~ . + z")
    assert larger.model_frame()["x"].tolist() == list(range(6))
    assert larger.update(". ~ . - z").coef().equals(fit.coef())


def test_other_kinds_of_table_give_the_same_fit(plots):
    expected = lm("y ~ x * soil", plots).coef().tolist()
    polars = pl.from_pandas(plots)
    for table in (polars, polars.to_arrow(), plots.to_dict("list"), plots.convert_dtypes()):
        assert lm("y ~ x * soil", table).update().coef().tolist() == approx(expected)


@pytest.mark.parametrize(
    ("family", "shown"),
    [
        (binomial, "binomial"),
        ("binomial", "binomial"),
        (binomial("logit"), "family"),
        ("binomial(link = logit)", "binomial(link = logit)"),
    ],
)
def test_ways_to_name_a_family(family, shown):
    fit = glm("am ~ wt", family, rlike.data("mtcars"))
    assert fit.coef().tolist() == approx([12.040370, -4.023970])
    assert f"family = {shown}," in str(fit)
    probit = fit.update(family=binomial("probit"))
    assert 'family = binomial(link = "probit"),' in str(probit)


def test_a_large_glm_solves_its_score_equations():
    rng = np.random.default_rng(2)
    d = pd.DataFrame(
        {"x": rng.normal(size=140_000), "g": pd.Categorical(rng.integers(9, size=140_000))}
    )
    d["y"] = rng.poisson(np.exp(0.3 * d["x"]))
    fit = glm("y ~ x * g", poisson, d)
    assert np.abs(fit.residuals("response").to_numpy() @ fit.model_matrix().to_numpy()).max() < 1e-4


def test_a_fit_never_holds_its_design_matrix():
    rng = np.random.default_rng(3)
    d = pd.DataFrame(rng.normal(size=(21, 300_000)).T).add_prefix("x")
    str(lm("x0 ~ .", d[:50]).summary())
    tracemalloc.start()
    str(lm("x0 ~ .", d).summary())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < d.memory_usage().sum() / 3
