"""The log-likelihood, and the information criteria that are made from it."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, overload

import numpy as np

from rlike.display import PrintStyle, Table, printer, render
from rlike.errors import warn
from rlike.language import r_function, r_method, written
from rlike.models.fit import refuse_object
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import format_numbers
from rlike.session import current_session
from rlike.syntax import deparse
from rlike.values import Data, Vector, character, double, integer, make_unique, to_r


class LogLikelihood(float):
    """A float that prints as R's `logLik`, and knows its parameters and observations."""

    df: float
    nobs: int
    nall: int | None

    @classmethod
    def of(cls, value: float, df: float, nobs: int, nall: int | None = None) -> LogLikelihood:
        result = cls(value)
        result.df, result.nobs, result.nall = df, nobs, nall
        return result

    def __r_value__(self) -> Vector:
        counts = {"nall": to_r(self.nall), "nobs": integer(self.nobs), "df": to_r(self.df)}
        return double(float(self)).with_attrs(counts | {"class": character("logLik")})

    def __repr__(self) -> str:
        return render(self).rstrip("\n")


@printer("logLik")
def _render_log_likelihood(value: Vector, style: PrintStyle) -> str:
    numbers = ", ".join(format_numbers(value.data, style.digits))
    return f"'log Lik.' {numbers} (df={format_numbers(value.attrs['df'].data)[0]})\n"


@r_function("logLik", package="stats", generic=True)
def log_lik(object: Data, reml: bool = False) -> LogLikelihood:
    """The maximised log-likelihood; the restricted one if `reml`."""
    if not isinstance(object, LinearFit):
        value = to_r(object)
        is_ready = isinstance(value, Vector) and "logLik" in value.classes
        return object if is_ready else refuse_object("logLik", object)
    solution, total = object.solution, object.n_observations
    count = object.residual_df if reml else total
    value = -0.5 * count * (math.log(math.tau) + 1 + _log_mean(object.residual_deviance, count))
    value += 0.5 * object.log_weights
    if reml:
        value -= np.log(np.abs(solution.factor.diagonal())).sum()
    return LogLikelihood.of(value, solution.rank + 1.0, count, total)


def _log_mean(total: float, count: int) -> float:
    return math.log(total / count) if total else -math.inf


@r_function("extractAIC", package="stats", generic=True)
def extract_aic(fit: Data, scale: float = 0, k: float = 2) -> Floats:
    """The number of coefficients, and the criterion that `step` uses: AIC less a constant, or
    Mallows' Cp if the variance is given as `scale`."""
    if not isinstance(fit, LinearFit):
        refuse_object("extractAIC", fit)
    # Unlike `nobs`, R counts the rows of zero weight here.
    count, rss = fit.frame.n_rows, fit.residual_deviance
    used = count - fit.residual_df
    misfit = rss / scale - count if scale > 0 else count * _log_mean(rss, count)
    return np.array([used, misfit + k * used])


@overload
def aic(object: Data, *, k: float = 2) -> float: ...
@overload
def aic(object: Data, other: Data, /, *others: Data, k: float = 2) -> Table: ...
@r_function("AIC", package="stats", generic=True)
def aic(object: Data, *others: Data, k: float = 2) -> Any:
    """Akaike's criterion, with a penalty of `k` a parameter. Several models give a table."""
    return information_criterion("AIC", (object, *others), lambda df, _: k * df)


@overload
def bic(object: Data) -> float: ...
@overload
def bic(object: Data, other: Data, /, *others: Data) -> Table: ...
@r_function("BIC", package="stats", generic=True)
def bic(object: Data, *others: Data) -> Any:
    """Schwarz's Bayesian criterion. Several models give a table."""
    return information_criterion("BIC", (object, *others), lambda df, n: math.log(n) * df)


def information_criterion(
    name: str, models: tuple[Data, ...], penalty: Callable[[float, float], Any]
) -> Any:
    """Minus twice the log-likelihood, plus a `penalty` on the parameters and observations."""
    values = [to_r(log_lik(model)) for model in models]
    counts = [each.attrs["nobs"].data[0] if "nobs" in each.attrs else math.nan for each in values]
    dfs = [float(each.attrs["df"].data[0]) for each in values]
    scores = [
        float(-2 * each.data[0] + penalty(df, count))
        for each, count, df in zip(values, counts, dfs, strict=True)
    ]
    if len(models) == 1:
        return scores[0]
    if len(set(counts)) > 1:
        warn("models are not all fitted to the same number of observations")
    labels = make_unique(deparse(written("model", model)) for model in models)
    return Table.of({"df": dfs, name: scores}, labels)


@r_method("str", on="logLik", invisible=True)
def _structure(object: Vector) -> None:
    numbers = ", ".join(format_numbers(object.data, max(2, current_session().options.digits - 3)))
    df = format_numbers(object.attrs["df"].data)[0]
    current_session().write(f"Class 'logLik' : {numbers} (df={df})\n")
