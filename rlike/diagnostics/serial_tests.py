"""Tests for what is left in the residuals: serial correlation, or a missed curve."""

from __future__ import annotations

import math
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np
import scipy

from rlike.diagnostics.auxiliary import (
    LmTest,
    bare_regression,
    ordering,
    orthonormal_basis,
    regress,
)
from rlike.diagnostics.deletions import kept_design
from rlike.display import render
from rlike.errors import RlikeError, warn
from rlike.inference.htest import named
from rlike.inference.samples import data_label, numbers_in
from rlike.inference.tails import choose_tail
from rlike.language import one_of, r_function
from rlike.models.distributions import f_tail
from rlike.models.linear import LinearFit, refuse_aliased
from rlike.numerics.arrays import Floats
from rlike.numerics.design import Design
from rlike.numerics.least_squares import Solution
from rlike.numerics.quadratic_forms import sign_chances
from rlike.numerics.random.sampling import sample_positions
from rlike.numerics.random.stream import current_stream
from rlike.values import Data, Record, double, make_frame, record, to_floats

Direction: TypeAlias = Literal["greater", "two.sided", "less"]
Sign: TypeAlias = Literal["two.sided", "positive", "negative"]
Simulation: TypeAlias = Literal["resample", "normal"]
Statistic: TypeAlias = Literal["Chisq", "F"]
Powered: TypeAlias = Literal["fitted", "regressor"]

_RELATIONS = {"greater": "greater than", "two.sided": "not", "less": "less than"}
_SIGNS = {"two.sided": " != ", "positive": " > ", "negative": " < ", None: ""}
_FEWEST_APPROXIMATED = 100
_MOST_EXACT = 1_000
_DRAWS_AT_ONCE, _ROWS_AT_ONCE = 2**17, 2048


def _durbin_watson(residuals: Floats, max_lag: int = 1) -> Floats:
    """The statistic at each lag, of a series or of each row of a matrix."""
    changes = (residuals[..., lag:] - residuals[..., :-lag] for lag in range(1, max_lag + 1))
    sums = np.array([np.einsum("...i,...i", change, change) for change in changes])
    return sums / np.einsum("...i,...i", residuals, residuals)


def _full_rank_regression(formula: Data, data: Data) -> LinearFit:
    """lmtest counts aliased columns as parameters in these tests, and so gets them wrong."""
    fit = bare_regression(formula, data)
    refuse_aliased(fit.solution, fit.recipe)
    return fit


def _residuals(fit: LinearFit) -> Floats:
    if not fit.residual_df or not fit.raw_residuals.any():
        raise RlikeError("every residual is zero, so there is nothing to test")
    return fit.deviance_residuals if "glm" in fit.r_class else fit.raw_residuals


@r_function("dwtest", package="lmtest")
def dwtest(
    formula: Data,
    order_by: Data = None,
    alternative: Direction = "greater",
    iterations: int = 15,
    exact: bool | None = None,
    *,
    data: Data = None,
) -> LmTest:
    """The Durbin-Watson test of a fit or a formula.

    exact, iterations: whether to use Pan's method, as by default below 100 rows, and its points.
    """
    weights = formula.frame.weights if isinstance(formula, LinearFit) else None
    if weights is not None and (weights != 1).any():
        raise RlikeError("weighted regressions are not supported by 'dwtest'")
    fit, alternative = (
        _full_rank_regression(formula, data),
        one_of("alternative", alternative, Direction),
    )
    residuals, design = _residuals(fit), kept_design(fit)
    if fit.residual_df < 2:
        raise RlikeError("the test needs at least 2 residual degrees of freedom")
    if order_by is not None:
        rows = ordering(fit, order_by, data)
        residuals, design = residuals[rows], design.take(rows)
    statistic = float(_durbin_watson(residuals)[0])
    is_exact = len(residuals) < _FEWEST_APPROXIMATED if exact is None else exact
    tails = _exact_tails(statistic, design, iterations) if is_exact else None
    below, above = tails or _normal_tails(statistic, design, fit.solution.inverse_factor)
    return LmTest(
        "Durbin-Watson test",
        data_label(formula=formula),
        choose_tail(alternative, above, below),
        named({"DW": statistic}),
        alternative=f"true autocorrelation is {_RELATIONS[alternative]} 0",
    )


def _exact_tails(statistic: float, design: Design, n_points: int) -> tuple[float, float] | None:
    count, rank = design.n_rows, design.n_columns
    if count > _MOST_EXACT or n_points < 1:
        raise RlikeError(f"the exact test takes at most {_MOST_EXACT:,} rows, and 'iterations' > 0")
    changes = np.diff(np.linalg.qr(design.dense(), "complete").Q[:, rank:], axis=0)
    tails = sign_chances(np.linalg.eigvalsh(changes.T @ changes) - statistic, n_points)
    if min(tails) >= 0:
        return tails
    warn("exact p value cannot be computed (not in [0,1]), approximate p value will be used")
    return None


def _change_products(design: Design) -> tuple[Floats, Floats]:
    """X'AX and X'AAX, where e'Ae is the sum of the squared changes in e."""
    count = design.n_rows
    ends = design.block(np.array([1, count - 1])) - design.block(np.array([0, count - 2]))
    once, twice = np.outer(ends[1], ends[1]), ends.T @ ends
    for start in range(0, count - 2, _ROWS_AT_ONCE):
        changes = np.diff(design.block(slice(start, start + _ROWS_AT_ONCE + 2)), axis=0)
        bends = np.diff(changes, axis=0)
        once += changes[:-1].T @ changes[:-1]
        twice += bends.T @ bends
    return once, twice


def _normal_tails(statistic: float, design: Design, inverse: Floats) -> tuple[float, float]:
    """From Durbin and Watson's exact mean and variance, which need only traces."""
    count, df = design.n_rows, design.n_rows - design.n_columns
    once, twice = (inverse.T @ products @ inverse for products in _change_products(design))
    first = 2 * (count - 1) - np.trace(once)
    second = 2 * (3 * count - 4) - 2 * np.trace(twice) + np.square(once).sum()
    z = (statistic - first / df) / math.sqrt(2 * (second - first**2 / df) / (df * (df + 2)))
    return float(scipy.special.ndtr(z)), float(scipy.special.ndtr(-z))


@record
class DurbinWatsonTest(Record):
    """For each lag: the autocorrelation `r`, the statistic `dw` and any simulated p-value."""

    r: Floats
    dw: Floats
    p: Floats | None = None
    alternative: str | None = None

    r_class: ClassVar[tuple[str, ...]] = ("durbinWatsonTest",)

    def component_names(self) -> tuple[str, ...]:
        return ("r", "dw") if self.p is None else ("r", "dw", "p", "alternative")

    def __str__(self) -> str:
        numbers = [np.arange(1.0, len(self.r) + 1), self.r, self.dw]
        numbers += [] if self.p is None else [self.p]
        names = ["lag", "Autocorrelation", "D-W Statistic", "p-value"][: len(numbers)]
        table = render(make_frame(map(double, numbers), names), row_names=False)
        rho = "rho[lag]" if len(self.r) > 1 else "rho"
        return f"{table} Alternative hypothesis: {rho}{_SIGNS[self.alternative]}0\n"


@r_function("durbinWatsonTest", "dwt", package="car", generic=True)
def durbin_watson_test(
    model: Data,
    max_lag: int = 1,
    simulate: bool = True,
    reps: int = 1000,
    method: Simulation = "resample",
    alternative: Sign = "two.sided",
) -> Any:
    """Durbin-Watson statistics up to a lag, with bootstrap p-values from R's random stream.

    Given residuals in place of a fit, it returns the statistics alone.
    """
    is_fit = isinstance(model, LinearFit)
    residuals = _residuals(model) if is_fit else numbers_in(model, "model")
    if np.isnan(residuals).any() or (
        is_fit and model.frame.omitted and model.frame.omitted.exclude
    ):
        raise RlikeError("residuals include missing values")
    if not 0 < max_lag < len(residuals) or reps < 1:
        raise RlikeError(f"'max.lag' must be from 1 to {len(residuals) - 1}, and 'reps' positive")
    statistics = _durbin_watson(residuals, max_lag)
    if not is_fit:
        return statistics
    products = [residuals[lag:] @ residuals[:-lag] for lag in range(1, max_lag + 1)]
    correlations = np.array(products) / (residuals @ residuals)
    if not simulate:
        return DurbinWatsonTest(correlations, statistics)
    simulated = _simulate(model, max_lag, reps, method)
    above = (simulated > statistics[:, None]).mean(axis=1)
    p = {"two.sided": 2 * np.minimum(above, 1 - above), "positive": 1 - above, "negative": above}
    return DurbinWatsonTest(correlations, statistics, p[alternative], alternative)


def _simulate(fit: LinearFit, max_lag: int, reps: int, method: str) -> Floats:
    residuals, stream = _residuals(fit), current_stream()
    basis, count = orthonormal_basis(bare_regression(fit, None)), len(residuals)
    batch, statistics = max(1, _DRAWS_AT_ONCE // count), []
    for done in range(0, reps, batch):
        size = count * min(batch, reps - done)
        if method == "normal":
            errors = stream.normals(size) * math.sqrt(fit.dispersion)
        else:
            errors = residuals[sample_positions(stream, count, size, replace=True)]
        responses = errors.reshape(-1, count) + fit.raw_fitted
        responses -= responses @ basis @ basis.T
        statistics.append(_durbin_watson(responses, max_lag))
    return np.concatenate(statistics, axis=1)


def _added_columns_test(solution: Solution, fit: LinearFit) -> tuple[float, dict[str, float]]:
    """The F ratio for the columns that follow the fit's own, and its degrees of freedom."""
    added = solution.effects[fit.solution.rank :]
    df = fit.frame.n_rows - solution.rank
    if not len(added) or df < 1:
        raise RlikeError("the test's extra columns add nothing, or leave no degrees of freedom")
    return float(added @ added) / len(added) / (solution.rss / df), {"df1": len(added), "df2": df}


@r_function("bgtest", package="lmtest")
def bgtest(
    formula: Data,
    order: int = 1,
    order_by: Data = None,
    type: Statistic = "Chisq",
    data: Data = None,
) -> LmTest:
    """The Breusch-Godfrey test for serial correlation up to `order`, of a fit or a formula."""
    fit = _full_rank_regression(formula, data)
    if not 0 < order < fit.residual_df:
        raise RlikeError(f"'order' must be from 1 to {fit.residual_df - 1}, not {order}")
    residuals, design = _residuals(fit), kept_design(fit)
    if order_by is not None:
        rows = ordering(fit, order_by, data)
        residuals, design = residuals[rows], design.take(rows)
    padded = np.concatenate([np.zeros(order), residuals])
    lags = (padded[order - lag : -lag] for lag in range(1, order + 1))
    solution = regress(design.beside(*lags), residuals)
    if type == "F":
        statistic, dfs = _added_columns_test(solution, fit)
        p_value = f_tail(statistic, *dfs.values())
    else:
        share = np.square(solution.effects).sum() / (residuals @ residuals)
        statistic, dfs = len(residuals) * share, {"df": order}
        p_value = scipy.special.chdtrc(order, statistic)
    method = f"Breusch-Godfrey test for serial correlation of order up to {order}"
    label = data_label(formula=formula)
    return LmTest(method, label, float(p_value), named({"LM test": statistic}), named(dfs))


@r_function("resettest", "reset", package="lmtest")
def resettest(
    formula: Data, power: Data = (2, 3), type: Powered = "fitted", data: Data = None
) -> LmTest:
    """Ramsey's test that powers of the fitted values, or of the regressors, add nothing."""
    fit = _full_rank_regression(formula, data)
    bases = [fit.raw_fitted] if type == "fitted" else list(fit.design.variables)
    powers = [base**exponent for exponent in to_floats(power).tolist() for base in bases]
    statistic, dfs = _added_columns_test(
        regress(kept_design(fit).beside(*powers), fit.response), fit
    )
    p_value = float(f_tail(statistic, *dfs.values()))
    return LmTest(
        "RESET test", data_label(formula=formula), p_value, named({"RESET": statistic}), named(dfs)
    )


@r_function("raintest", package="lmtest")
def raintest(
    formula: Data,
    fraction: float = 0.5,
    order_by: Data = None,
    center: float = 0.5,
    data: Data = None,
) -> LmTest:
    """Utts's rainbow test: whether the middle `fraction` of the rows fits better than them all."""
    fit = _full_rank_regression(formula, data)
    count, rank = fit.frame.n_rows, fit.solution.rank
    first, size = math.ceil((count - 1) * (center - fraction / 2)), int(fraction * count)
    if first < 0 or first + size > count or not rank < size < count:
        raise RlikeError("'fraction' and 'center' must pick some of the rows, and enough to fit")
    rows = ordering(fit, order_by, data)[first : first + size]
    inner = regress(kept_design(fit).take(rows), fit.response[rows]).rss
    dfs = {"df1": count - size, "df2": size - rank}
    statistic = (fit.solution.rss - inner) / dfs["df1"] / (inner / dfs["df2"])
    p_value, label = float(f_tail(statistic, *dfs.values())), data_label(formula=formula)
    return LmTest("Rainbow test", label, p_value, named({"Rain": statistic}), named(dfs))
