"""The summary of a linear model, and the part of it that a generalised one shares."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import field, replace
from typing import Any, ClassVar, Self

import numpy as np

from rlike.display import Matrix, NamedVector, as_result, call_text, format_c, format_pvalues
from rlike.display.coefficients import summary_digits
from rlike.errors import UnsupportedError, warn
from rlike.formulas.terms import Terms
from rlike.language import disregards, r_function, r_method
from rlike.models.distributions import f_tail, two_sided_p
from rlike.models.linear import LinearFit
from rlike.models.summary_text import (
    coefficients_text,
    correlation_text,
    residuals_heading,
    residuals_text,
    rounded_text,
)
from rlike.models.uncertainty import covariance_matrix
from rlike.numerics.arrays import Floats, Ints
from rlike.syntax import Call
from rlike.values import Record, Value, Vector, as_floats, length_of, python_name, record, to_r

_PERFECT_FIT = 1e-30


@record
class CoefficientSummary(Record):
    """The tests of a model's coefficients, one at a time."""

    _fit: LinearFit
    _table: Floats
    _statistic: str
    _with_correlation: bool
    symbolic_cor: bool
    _added: Mapping[str, Value] = field(default_factory=dict, kw_only=True)

    def component_names(self) -> tuple[str, ...]:
        absent = self._absent_components()
        return (*(name for name in self.r_components if name not in absent), *self._added)

    def component(self, name: str) -> Any:
        return self._added[name] if name in self._added else super().component(name)

    def _absent_components(self) -> set[str]:
        absent = self._fit.absent_components() & {"weights", "na.action"}
        return absent if self._with_correlation else absent | {"correlation", "symbolic.cor"}

    def with_component(self, name: str, value: Value) -> Self:
        """A script may put other figures in the table, as for robust standard errors.

        It may also change the call or a single figure, and add components of its own.
        """
        if name not in self.r_components and value is not None:
            return replace(self, _added={**self._added, name: value})
        if name == "call":
            return replace(self, _fit=self._fit.with_component(name, value))
        if name in ("sigma", "r.squared", "adj.r.squared") and length_of(value) == 1:
            figure: dict[str, Any] = {python_name(name): float(as_floats(value)[0])}
            return replace(self, **figure)
        if name == "coefficients" and isinstance(value, Vector) and value.is_numeric:
            labels = [each is not None and each.tolist() for each in value.dimnames or ()]
            if labels == [self._fit.kept_names, self._column_names]:
                return replace(self, _table=value.array)
        return super().with_component(name, value)

    @property
    def call(self) -> Call:
        return self._fit.call

    @property
    def terms(self) -> Terms:
        return self._fit.frame.terms

    @property
    def na_action(self) -> Any:
        return as_result(to_r(self._fit.frame.omitted))

    @property
    def coefficients(self) -> Matrix:
        """Estimates, standard errors, statistics and p-values. Aliased coefficients have no row."""
        return Matrix.of(self._table.copy(), self._fit.kept_names, self._column_names)

    @property
    def _column_names(self) -> list[str]:
        return ["Estimate", "Std. Error", f"{self._statistic} value", f"Pr(>|{self._statistic}|)"]

    @property
    def aliased(self) -> NamedVector:
        return NamedVector.of(self._fit.solution.aliased, self._fit.recipe.names)

    @property
    def df(self) -> Ints:
        """The rank, the residual degrees of freedom, and the number of coefficients."""
        return np.array([self._fit.solution.rank, self._fit.residual_df, len(self._fit.estimates)])

    @property
    def cov_unscaled(self) -> Matrix:
        return covariance_matrix(self._fit, 1.0, complete=False)

    @property
    def correlation(self) -> Matrix:
        """The correlations of the coefficients."""
        return Matrix.of(self._correlations, self._fit.kept_names, self._fit.kept_names)

    @property
    def _correlations(self) -> Floats:
        errors = self._fit.solution.unscaled_errors
        return self._fit.solution.unscaled_covariance / np.outer(errors, errors)

    def _coefficients_text(self, digits: int, signif_stars: bool | None) -> str:
        names, kept = self._fit.recipe.names, self._fit.solution.kept
        return coefficients_text(self._table, kept, names, self._column_names, digits, signif_stars)

    def _correlation_text(self, digits: int, symbolic: bool | None) -> str:
        if not self._with_correlation:
            return ""
        is_symbolic = self.symbolic_cor if symbolic is None else symbolic
        return correlation_text(self._correlations, self._fit.kept_names, digits, is_symbolic)


def coefficient_tests(fit: LinearFit, dispersion: float, df: float) -> Floats:
    """A row for each kept coefficient: estimate, standard error, their ratio and its p-value."""
    table = np.empty((4, fit.solution.rank))
    table[0] = fit.estimates[fit.solution.kept]
    table[1] = fit.solution.unscaled_errors * math.sqrt(dispersion)
    with np.errstate(all="ignore"):
        table[2] = table[0] / table[1]
    table[3] = two_sided_p(table[2], df)
    return table.T


@record
class LinearSummary(CoefficientSummary):
    """What `summary` says of a linear model."""

    sigma: float
    r_squared: float
    adj_r_squared: float
    _f_test: tuple[float, int, int] | None

    r_class: ClassVar[tuple[str, ...]] = ("summary.lm",)
    r_components: ClassVar[tuple[str, ...]] = (
        *("call", "terms", "weights", "residuals", "coefficients", "aliased", "sigma", "df"),
        *("r.squared", "adj.r.squared", "fstatistic", "cov.unscaled", "correlation"),
        *("symbolic.cor", "na.action"),
    )

    def component_names(self) -> tuple[str, ...]:
        swaps = {} if self._f_test else {"r.squared": "adj.r.squared", "adj.r.squared": "r.squared"}
        return tuple(swaps.get(name, name) for name in super().component_names())

    def _absent_components(self) -> set[str]:
        return super()._absent_components() | (set() if self._f_test else {"fstatistic"})

    @property
    def weights(self) -> Floats | None:
        return None if self._fit.frame.weights is None else self._fit.frame.weights.copy()

    @property
    def residuals(self) -> NamedVector:
        """The residuals, times the roots of any weights."""
        return self._fit.per_row(self._fit.pearson_residuals)

    @property
    def fstatistic(self) -> NamedVector | None:
        """F and its degrees of freedom, or None for a model with nothing but an intercept."""
        if self._f_test is None:
            return None
        return NamedVector.of(np.array(self._f_test), ["value", "numdf", "dendf"])

    def printed(
        self,
        digits: int | None = None,
        symbolic_cor: bool | None = None,
        signif_stars: bool | None = None,
    ) -> str:
        fit, digits = self._fit, summary_digits(digits)
        return (
            f"\nCall:\n{call_text(fit.call)}\n\n{self._residuals_text(digits)}"
            f"{self._coefficients_text(digits, signif_stars)}"
            f"\nResidual standard error: {rounded_text(self.sigma, digits)} "
            f"on {fit.residual_df} degrees of freedom\n{fit.omission_note}"
            f"{self._goodness_text(digits)}{self._correlation_text(digits, symbolic_cor)}\n"
        )

    def _residuals_text(self, digits: int) -> str:
        weights = self._fit.frame.weights
        is_weighted = weights is not None and weights.min() < weights.max()
        return residuals_heading(is_weighted) + residuals_text(self._fit, digits)

    def _goodness_text(self, digits: int) -> str:
        if self._f_test is None:
            return ""
        statistic, df, residual_df = self._f_test
        p_value = format_pvalues([float(f_tail(statistic, df, residual_df))], digits)[0]
        return (
            f"Multiple R-squared:  {format_c(self.r_squared, digits)},\t"
            f"Adjusted R-squared:  {format_c(self.adj_r_squared, digits)} \n"
            f"F-statistic: {format_c(statistic, digits)} on {df} and {residual_df} DF,  "
            f"p-value: {p_value}\n"
        )

    def __str__(self) -> str:
        return self.printed()


@r_method("summary", on=LinearFit)
@r_function("summary.lm", package="stats")
@disregards("data digits signif.stars")
def summary_lm(
    object: LinearFit, correlation: bool = False, symbolic_cor: bool = False
) -> LinearSummary:
    """Tests of the coefficients, R-squared and the overall F test.

    Without an intercept, R-squared is measured from zero and not from the mean.
    """
    if "glm" in object.r_class:
        raise UnsupportedError("summary.lm() does not support a glm; use summary()")
    solution, count, df = object.solution, object.n_observations, object.residual_df
    rss, squares = solution.rss if df else 0.0, np.square(solution.effects).tolist()
    variance = rss / df if df else math.nan
    if solution.rank and variance < _PERFECT_FIT * sum(squares) / count:
        warn("essentially perfect fit: summary may be unreliable")
    first = int(object.frame.terms.intercept)
    r_squared, adjusted, f_test = 0.0, 0.0, None
    if model_df := solution.rank - first:
        explained = sum(squares[first:])
        r_squared = _ratio(explained, explained + rss)
        adjusted = 1 - _ratio((1 - r_squared) * (count - first), df)
        f_test = _ratio(explained / model_df, variance), model_df, df
    table = coefficient_tests(object, variance, df)
    return LinearSummary(
        object,
        table,
        "t",
        correlation,
        symbolic_cor,
        math.sqrt(variance),
        r_squared,
        adjusted,
        f_test,
    )


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else top * math.inf


@r_method("vcov", on=LinearSummary)
def _vcov(object: LinearSummary, complete: bool = True) -> Matrix:
    return covariance_matrix(object._fit, object.sigma**2, complete)
