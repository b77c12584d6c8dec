"""The record of a generalised linear model."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property
from typing import ClassVar, Literal, Self, TypeAlias

import numpy as np

from rlike.base.matrices.qr import qr_r
from rlike.display import NamedVector, call_text
from rlike.display.coefficients import summary_digits
from rlike.formulas.frame import ModelFrame
from rlike.formulas.recipe import Recipe
from rlike.language import r_function, r_method
from rlike.models.accessors import ResidualType, residuals_lm
from rlike.models.fit import Components, refuse_object
from rlike.models.generalized.families import Family, gaussian
from rlike.models.generalized.fitting import (
    checked_score,
    fit_generalized,
    glm_control,
    starting_predictor,
)
from rlike.models.generalized.responses import Response
from rlike.models.likelihood import LogLikelihood
from rlike.models.linear import LinearFit, in_order
from rlike.models.summary_text import rounded_text
from rlike.numerics.arrays import Floats
from rlike.numerics.design import Design
from rlike.numerics.reweighting import Control, Problem, Scoring
from rlike.values import Data, Value, Vector, make_matrix, record

WeightType: TypeAlias = Literal["prior", "working"]


@record
class GeneralizedFit(LinearFit):
    """A generalised linear model. As a linear fit, it is the last weighted regression of `scoring`.

    `misfit` is the AIC less the penalty for the coefficients.
    """

    model_family: Family
    observed: Response
    problem: Problem
    control: Control
    scoring: Scoring
    misfit: float
    source: Value

    r_class: ClassVar[tuple[str, ...]] = ("glm", "lm")
    components: ClassVar[Components] = in_order(
        "coefficients residuals fitted.values effects R rank qr family linear.predictors deviance "
        "aic null.deviance iter weights prior.weights df.residual df.null y converged boundary "
        "model na.action x call formula terms data offset control method contrasts xlevels",
        {
            **LinearFit.components,
            "R": lambda fit: _labelled_both_ways(qr_r(fit.decomposition.qr)),
            "family": lambda fit: fit.model_family,
            "linear.predictors": lambda fit: fit.per_row(fit.raw_predictors),
            "deviance": lambda fit: fit.residual_deviance,
            "aic": lambda fit: fit.criterion,
            "null.deviance": lambda fit: fit.null_deviance,
            "iter": lambda fit: fit.scoring.iterations,
            "weights": lambda fit: fit.per_row(fit.working_weights),
            "prior.weights": lambda fit: fit.per_row(fit.problem.weights),
            "df.null": lambda fit: fit.null_df,
            "converged": lambda fit: fit.scoring.converged,
            "boundary": lambda fit: fit.scoring.boundary,
            "formula": lambda fit: fit.frame.terms.formula,
            "data": lambda fit: fit.source or fit.frame.terms.formula.env,
            "control": lambda fit: glm_control(
                fit.control.epsilon, fit.control.maxit, bool(fit.control.report)
            ),
            "method": lambda _: "glm.fit",
        },
    )

    def absent_components(self) -> set[str]:
        return super().absent_components() - {"weights", "offset", "contrasts", "xlevels"}

    def refit(self, frame: ModelFrame, design: Design, recipe: Recipe) -> Self:
        fitted = fit_generalized(frame, design, self.model_family, self.control)
        return replace(self, frame=frame, design=design, recipe=recipe, **fitted)

    def score_columns(self, design: Design) -> Scoring:
        """Fit the same response to another design of the same rows."""
        eta = starting_predictor(self.observed, self.model_family)
        return checked_score(self.problem, design, self.model_family, eta, self.control)

    @property
    def own_estimates(self) -> Floats:
        return self.scoring.coefficients

    @property
    def response(self) -> Floats:
        return self.problem.y

    @property
    def working_response(self) -> Floats:
        return self.scoring.before.working_response

    @property
    def working_weights(self) -> Floats:
        return self.scoring.before.working_weights

    @cached_property
    def n_observations(self) -> int:
        return int(np.count_nonzero(self.problem.weights))

    @property
    def residual_deviance(self) -> float:
        return self.scoring.reached.deviance

    @cached_property
    def dispersion(self) -> float:
        """One if the family fixes it, and otherwise Pearson's chi-square over its df."""
        if self.model_family.has_fixed_dispersion:
            return 1.0
        if not self.residual_df:
            return math.nan
        return float(self.working_weights @ np.square(self.raw_residuals)) / self.residual_df

    @property
    def test_df(self) -> float:
        return math.inf if self.model_family.has_fixed_dispersion else self.residual_df

    @cached_property
    def raw_residuals(self) -> Floats:
        """The working residuals, which are on the scale of the linear predictor."""
        return self.problem.working_residuals(self.scoring.reached)

    @property
    def pearson_residuals(self) -> Floats:
        mu = self.raw_fitted
        return (self.response - mu) * np.sqrt(self.problem.weights / self.model_family.variance(mu))

    @property
    def deviance_residuals(self) -> Floats:
        if not self.residual_df:
            return np.zeros(self.frame.n_rows)
        sizes = np.sqrt(np.maximum(self.problem.deviances(self.raw_fitted), 0))
        return np.where(self.response > self.raw_fitted, sizes, -sizes)

    @cached_property
    def raw_fitted(self) -> Floats:
        return self.scoring.reached.mu

    @property
    def raw_predictors(self) -> Floats:
        return self.scoring.reached.eta

    @property
    def criterion(self) -> float:
        """The AIC."""
        return self.misfit + 2 * self.solution.rank

    @property
    def null_df(self) -> int:
        return self.n_observations - self.frame.terms.intercept

    @cached_property
    def null_deviance(self) -> float:
        """The deviance with nothing but the intercept, if there is one, and the offset."""
        problem, family = self.problem, self.model_family
        if not self.frame.terms.intercept:
            return problem.at(
                problem.linear_predictor(self.design.select([]), np.empty(0))
            ).deviance
        if problem.offset is None:
            mean = problem.weights @ problem.y / problem.weights.sum()
            return float(problem.deviances(np.array([mean])).sum())
        ones = self.design.select([0])
        return checked_score(
            problem, ones, family, self.raw_predictors, self.control
        ).reached.deviance

    def printed(self, digits: int | None = None) -> str:
        digits = summary_digits(digits)
        body = self._coefficients_text(digits) if self.recipe.names else "No coefficients\n\n"
        null, residual, aic = (
            rounded_text(value, digits)
            for value in (self.null_deviance, self.residual_deviance, self.criterion)
        )
        return (
            f"\nCall:  {call_text(self.call)}\n\n{body}\n"
            f"Degrees of Freedom: {self.null_df} Total (i.e. Null);  {self.residual_df} Residual\n"
            f"{self.omission_note}Null Deviance:\t    {null} \n"
            f"Residual Deviance: {residual} \tAIC: {aic}\n"
        )


def _labelled_both_ways(matrix: Vector) -> Vector:
    names = matrix.attrs["dimnames"].data[1]
    return make_matrix(matrix.array, names, names)


@r_function("family", package="stats", generic=True)
def family(object: Data) -> Family:
    """The family of a model."""
    if not isinstance(object, LinearFit):
        refuse_object("family", object)
    return object.model_family if isinstance(object, GeneralizedFit) else gaussian()


@r_method("residuals", on=GeneralizedFit)
@r_function("residuals.glm", package="stats")
def residuals_glm(object: GeneralizedFit, type: ResidualType = "deviance") -> NamedVector:
    """The residuals. "working" and "partial" ones are on the scale of the linear predictor."""
    return residuals_lm(object, type)


@r_method("weights", on=GeneralizedFit)
def weights_glm(object: GeneralizedFit, type: WeightType = "prior") -> NamedVector:
    """The weights that were given, times any numbers of trials, or those of the last step."""
    is_prior = type == "prior"
    return object.padded(object.problem.weights if is_prior else object.working_weights)


@r_method("logLik", on=GeneralizedFit)
def _log_lik(object: GeneralizedFit) -> LogLikelihood:
    family = object.model_family
    df = object.solution.rank + (isinstance(family.varfun, str) and not family.has_fixed_dispersion)
    return LogLikelihood.of(df - object.criterion / 2, df, object.frame.n_rows)


@r_method("extractAIC", on=GeneralizedFit)
def _extract_aic(fit: GeneralizedFit, scale: float = 0, k: float = 2) -> Floats:
    """R takes a `scale` here, and makes no use of it."""
    used = fit.frame.n_rows - fit.residual_df
    return np.array([used, fit.criterion + (k - 2) * used])
