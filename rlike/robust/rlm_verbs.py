"""The summary, standard errors and predictions of an M-estimate."""

from __future__ import annotations

from typing import Any, ClassVar, Literal

import numpy as np

from rlike.base.vectors.quantiles import quantiles_of
from rlike.display import Matrix, NamedVector, call_text, render_named, render_table
from rlike.display.coefficients import summary_digits
from rlike.errors import RlikeError
from rlike.language import r_method
from rlike.models.accessors import residuals_lm
from rlike.models.likelihood import log_lik
from rlike.models.linear import LinearFit
from rlike.models.prediction import Interval, Kind, predict_lm
from rlike.models.summary_text import rounded_text
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.decimals import format_numbers, number_text, round_decimals
from rlike.numerics.least_squares import DEFAULT_TOL, Triangle
from rlike.numerics.robust.m_estimation import coefficient_scale
from rlike.robust.rlm_fit import RobustFit
from rlike.values import Data, Record, logical, record

_COLUMNS = ("Value", "Std. Error", "t value")
_MOST_DF_LISTED = 5
_QUARTILE_NAMES = ("Min", "1Q", "Median", "3Q", "Max")


@record
class RobustSummary(Record):
    """`sigma` is the robust scale, and `stddev` the scale on which standard errors rest."""

    _fit: RobustFit
    _unscaled: Floats
    _with_correlation: bool
    stddev: float

    r_class: ClassVar[tuple[str, ...]] = ("summary.rlm",)

    def component_names(self) -> tuple[str, ...]:
        names = ("call", "residuals", "coefficients", "sigma", "stddev", "df", "r.squared")
        return (*names, "cov.unscaled", *["correlation"] * self._with_correlation, "terms")

    def component(self, name: str) -> Any:
        if name in ("call", "terms"):
            return self._fit.component(name)
        return logical(NA) if name == "r.squared" else super().component(name)

    @property
    def residuals(self) -> NamedVector:
        return self._fit.per_row(self._fit.result.residuals.copy())

    @property
    def coefficients(self) -> Matrix:
        """Estimates, standard errors and their ratios."""
        return Matrix.of(self._table, self._fit.recipe.names, _COLUMNS)

    @property
    def sigma(self) -> float:
        return self._fit.s

    @property
    def df(self) -> Floats:
        p = len(self._fit.estimates)
        return np.array([p, self._fit.problem.n - p, p], float)

    @property
    def cov_unscaled(self) -> Matrix:
        return self._square(self._unscaled.copy())

    @property
    def correlation(self) -> Matrix:
        return self._square(self._correlations)

    @property
    def _correlations(self) -> Floats:
        errors = np.sqrt(self._unscaled.diagonal())
        return self._unscaled / np.outer(errors, errors)

    @property
    def _table(self) -> Floats:
        errors = np.sqrt(self._unscaled.diagonal()) * self.stddev
        with np.errstate(all="ignore"):
            return np.column_stack([self._fit.estimates, errors, self._fit.estimates / errors])

    def _square(self, values: Floats) -> Matrix:
        return Matrix.of(values, self._fit.recipe.names, self._fit.recipe.names)

    def printed(self, digits: int | None = None) -> str:
        fit, digits, df = self._fit, summary_digits(digits), number_text(self.df[1], 7)
        table = render_table(
            _rounded_columns(self._table, digits), fit.recipe.names, _COLUMNS, False
        )
        return (
            f"\nCall: {call_text(fit.call)}\nResiduals:\n{self._residuals_text(digits)}\n"
            f"Coefficients:\n{table}\n"
            f"Residual standard error: {rounded_text(fit.s, digits)} on {df} degrees of freedom\n"
            f"{fit.omission_note}{self._correlation_text(digits)}"
        )

    def _residuals_text(self, digits: int) -> str:
        residuals, rows = self._fit.result.residuals, self._fit.frame.row_names
        if self.df[1] <= _MOST_DF_LISTED:
            return render_named(format_numbers(residuals, digits), rows.data.tolist())
        quartiles = quantiles_of(residuals, np.linspace(0, 1, 5))
        return render_named(format_numbers(quartiles, digits), _QUARTILE_NAMES)

    def _correlation_text(self, digits: int) -> str:
        names = self._fit.recipe.names
        if not self._with_correlation or len(names) < 2:
            return ""
        below = np.tril(self._correlations, -1)
        columns = _rounded_columns(below, digits)[:-1]
        cells = [[""] * j + column[j + 1 :] for j, column in enumerate(columns)]
        return (
            f"\nCorrelation of Coefficients:\n{render_table(cells, names[1:], names[:-1], False)}"
        )

    def __str__(self) -> str:
        return self.printed()


def _rounded_columns(table: Floats, digits: int) -> list[list[str]]:
    """The columns of a table, rounded to `digits` decimals and written in one style."""
    texts = format_numbers(round_decimals(table.ravel("F"), digits))
    return [texts[start : start + len(table)] for start in range(0, table.size, len(table))]


@r_method("summary", on=RobustFit)
def summary_rlm(
    object: RobustFit, method: Literal["XtX", "XtWX"] = "XtX", correlation: bool = False
) -> RobustSummary:
    """Huber's (1981) standard errors. "XtWX" weights the cross-products by the robust weights."""
    problem, residuals, solution = object.problem, object.result.residuals, object.least_squares
    if object.s == 0:
        raise RlikeError("no standard errors: the scale is 0, as half the rows are fitted exactly")
    weights = object.psi.weights(residuals / object.s)
    stddev = coefficient_scale(
        problem, residuals * weights, object.psi.slopes(residuals / object.s)
    )
    if method == "XtWX":
        solution = problem.solve(weights / np.average(weights, weights=object.prior_weights))
    return RobustSummary(object, solution.unscaled_covariance, correlation, stddev)


@r_method("vcov", on=RobustFit)
def _vcov(object: RobustFit) -> Matrix:
    found, names = summary_rlm(object), object.recipe.names
    return Matrix.of(object.least_squares.unscaled_covariance * found.stddev**2, names, names)


def as_linear(fit: RobustFit) -> LinearFit:
    """A linear fit with the robust coefficients, for the verbs that R's rlm inherits from lm."""
    triangle = Triangle.of(fit.design, fit.problem.y, fit.frame.weights)
    solution = triangle.solve()
    solution.coefficients, solution.rss = fit.estimates, _deviance(fit)
    coded = fit.design, fit.recipe, fit.left_out
    return LinearFit(fit.origin, fit.frame, *coded, triangle, solution, DEFAULT_TOL)


def for_diagnosis(fit: RobustFit) -> LinearFit:
    """A linear fit with the robust residuals and scale, and the last step's leverages."""
    linear = as_linear(fit)
    linear.solution.rss = fit.s**2 * linear.residual_df
    linear.__dict__["leverages"] = fit.leverages
    return linear


@r_method("predict", on=RobustFit)
def _predict(
    object: RobustFit,
    newdata: Data = None,
    scale: float | None = None,
    se_fit: bool = False,
    interval: Interval = "none",
    level: float = 0.95,
    type: Kind = "response",
    na_action: Data = "na.pass",
) -> Any:
    return predict_lm(
        as_linear(object),
        newdata,
        se_fit,
        object.s if scale is None else scale,
        interval=interval,
        level=level,
        type=type,
        na_action=na_action,
    )


@r_method("residuals", on=RobustFit)
def _residuals(
    object: RobustFit,
    type: Literal["working", "response", "deviance", "pearson", "partial"] = "working",
) -> NamedVector:
    return residuals_lm(as_linear(object), type)


@r_method("deviance", on=RobustFit)
def _deviance(object: RobustFit) -> float:
    return float(object.raw_residuals**2 @ object.prior_weights)


@r_method("logLik", on=RobustFit)
def _log_lik(object: RobustFit) -> Any:
    return log_lik(as_linear(object))


@r_method("hatvalues", on=RobustFit)
def _hatvalues(model: RobustFit) -> NamedVector:
    return model.padded(model.leverages, fill=0.0)
