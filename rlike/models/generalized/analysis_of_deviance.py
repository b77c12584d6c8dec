"""`anova` for generalised linear models."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from rlike.display import AnovaTable
from rlike.errors import warn
from rlike.language import one_of, r_function, r_method
from rlike.models.analysis_of_variance import (
    Scale,
    comparable,
    comparison_tests,
    falls,
    model_lines,
)
from rlike.models.generalized.fit import GeneralizedFit
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.design import Design
from rlike.numerics.least_squares import Triangle
from rlike.numerics.reweighting import Problem, Scoring
from rlike.values import Data, integer

Test: TypeAlias = Literal["Rao", "LRT", "Chisq", "F", "Cp"]

_TITLE = "Analysis of Deviance Table\n"


class _Stage(NamedTuple):
    """One of the models in a table."""

    problem: Problem
    design: Design
    scoring: Scoring

    @classmethod
    def of(cls, fit: GeneralizedFit, n_columns: int | None = None) -> _Stage:
        """The fit itself, or the model of its first columns."""
        if n_columns is None or n_columns == fit.design.n_columns:
            return cls(fit.problem, fit.design, fit.scoring)
        design = fit.design.select(range(n_columns))
        return cls(fit.problem, design, fit.score_columns(design))


@r_method("anova", on=GeneralizedFit)
@r_function("anova.glm", package="stats")
def anova_glm(
    object: GeneralizedFit,
    *others: Data,
    dispersion: float | None = None,
    test: Test | bool | None = None,
) -> AnovaTable:
    """The sequential analysis of deviance of one model, or a comparison of several.

    The test is by default chi-square if the dispersion is known and F if not. False gives none.
    """
    fits = comparable([object, *others], GeneralizedFit)
    largest = min(fits, key=lambda fit: fit.residual_df)
    scale = (
        Scale(dispersion, math.inf) if dispersion else Scale(largest.dispersion, largest.test_df)
    )
    chosen = _chosen_test(test, largest, scale)
    if len(fits) == 1:
        return _sequential_table(object, chosen, scale)
    dfs = np.array([fit.residual_df for fit in fits], float)
    deviances = np.array([fit.residual_deviance for fit in fits])
    columns = {"Resid. Df": dfs, "Resid. Dev": deviances}
    columns |= {"Df": falls(dfs), "Deviance": falls(deviances)}
    columns |= _tests(chosen, object, list(map(_Stage.of, fits)), dfs, deviances, scale)
    return AnovaTable.of(columns, None, [_TITLE, model_lines(fits)])


def _chosen_test(test: Test | bool | None, fit: GeneralizedFit, scale: Scale) -> Test | None:
    if test is False:
        return None
    if test is None or test is True:
        return "Chisq" if math.isinf(scale.df) else "F"
    chosen = one_of("test", test, Test)
    if chosen == "F" and fit.model_family.has_fixed_dispersion:
        warn(f"using F test with a '{fit.model_family.family}' family is inappropriate")
    elif chosen == "F" and math.isinf(scale.df):
        warn("using F test with a fixed dispersion is inappropriate")
    return chosen


def _sequential_table(fit: GeneralizedFit, test: Test | None, scale: Scale) -> AnovaTable:
    labels, family = fit.frame.terms.labels, fit.model_family
    ends = fit.recipe.assign.searchsorted(np.arange(len(labels) + 1), "right")
    stages = [_Stage.of(fit, end) for end in ends[test != "Rao" :]]
    with_terms = [stage.scoring for stage in stages[test == "Rao" :]]
    dfs = np.array(
        [fit.null_df, *(fit.n_observations - each.solution.rank for each in with_terms)], float
    )
    deviances = np.array([fit.null_deviance, *(each.reached.deviance for each in with_terms)])
    columns = {
        "Df": integer(falls(dfs)),
        "Deviance": np.maximum(falls(deviances), 0),
        "Resid. Df": integer(dfs),
        "Resid. Dev": deviances,
        **_tests(test, fit, stages, dfs, np.minimum.accumulate(deviances), scale),
    }
    heading = (
        f"{_TITLE}\nModel: {family.family}, link: {family.link}\n\nResponse: {fit.response_label}"
        "\n\nTerms added sequentially (first to last)\n\n"
    )
    return AnovaTable.of(columns, ["NULL", *labels], [heading])


def _tests(
    test: Test | None,
    fit: GeneralizedFit,
    stages: list[_Stage],
    dfs: Floats,
    deviances: Floats,
    scale: Scale,
) -> dict[str, Floats]:
    if test != "Rao":
        return comparison_tests(test, dfs, deviances, scale, fit.frame.n_rows) if test else {}
    scores = [NA]
    for (first, second), step in zip(pairwise(stages), falls(dfs)[1:], strict=True):
        smaller, larger = (first, second) if step > 0 else (second, first)
        statistic = rao_score(
            smaller.problem, smaller.scoring, larger.design, fit.frame.terms.intercept
        )
        scores.append(-statistic if step < 0 else statistic)
    column = np.array(scores)
    return {
        "Rao": column,
        **comparison_tests(test, dfs, deviances, scale, fit.frame.n_rows, column),
    }


def rao_score(problem: Problem, smaller: Scoring, larger: Design, intercept: bool) -> float:
    """The score statistic: how much of a model's working residuals a larger design explains."""
    residuals = problem.working_residuals(smaller.reached)
    effects = Triangle.of(larger, residuals, smaller.before.working_weights).solve().effects
    return float(np.square(effects[intercept:]).sum())
