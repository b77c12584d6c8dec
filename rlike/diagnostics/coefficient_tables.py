"""Tables of coefficients: with any covariance matrix, in brief, or for several models at once."""

from __future__ import annotations

import math
import re
from typing import Any, Literal

import numpy as np

from rlike.diagnostics.deletions import linear
from rlike.diagnostics.estimates import Estimates
from rlike.display import (
    CoefficientTable,
    Matrix,
    format_pvalues,
    render_coefficients,
    render_table,
)
from rlike.display.coefficients import shared_decimals
from rlike.errors import RlikeError
from rlike.language import r_function, r_method, written
from rlike.models.accessors import df_residual, get_call, nobs
from rlike.models.choosing import chosen_positions
from rlike.models.distributions import limit_labels, two_sided_p
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.generalized.profiles import confint_glm
from rlike.models.generalized.summaries import GeneralizedSummary, summary_glm
from rlike.models.likelihood import log_lik
from rlike.models.linear import LinearFit
from rlike.models.summaries import CoefficientSummary, LinearSummary, summary_lm
from rlike.models.uncertainty import intervals, standard_errors
from rlike.numerics.arrays import NA, Floats, Objects
from rlike.numerics.decimals import format_numbers, round_decimals
from rlike.session import current_session
from rlike.syntax import deparse
from rlike.values import Data, Vector, as_floats, double, to_r

_ROW_LABELS = ("SE", "z", "Pr(>|z|)", "")


def _with_errors(model: Data, vcov: Any, **given: Data) -> tuple[Floats, Floats, list[str]]:
    """Aliased coefficients have a row of NA only with the model's own covariances, as in R."""
    options = {name: value for name, value in given.items() if value is not None}
    if options and not callable(vcov):
        raise RlikeError(f"'{next(iter(options))}' is for a function given as 'vcov.'")
    estimates = Estimates.of(model, vcov(model, **options) if options else vcov)
    if vcov is None and isinstance(model, LinearFit) and "aov" not in model.r_class:
        return model.estimates, standard_errors(model), estimates.all_names
    return estimates.values, estimates.errors, estimates.names


def _degrees(model: Data, df: float | None) -> float:
    if df is None:
        df = None if isinstance(model, GeneralizedFit) else df_residual(model)
    return df if df is not None and df > 0 else math.inf


@r_function("coeftest", package="lmtest", generic=True)
def coeftest(
    x: Data,
    vcov: Data = None,
    df: float | None = None,
    *,
    type: str | None = None,
    cluster: Data = None,
    lag: int | None = None,
    prewhite: bool | None = None,
    adjust: bool | None = None,
) -> CoefficientTable:
    """Test each coefficient, with any covariance matrix or function such as `vcov_hc`.

    df: those of Student's t; infinite for the normal, which is the default for a glm.
    type, cluster, lag, prewhite, adjust: arguments for the function `vcov`.
    """
    values, errors, names = _with_errors(
        x, vcov, type=type, cluster=cluster, lag=lag, prewhite=prewhite, adjust=adjust
    )
    df = _degrees(x, df)
    with np.errstate(all="ignore"):
        ratios = values / errors
    table = np.column_stack([values, errors, ratios, two_sided_p(ratios, df)])
    table[np.isnan(values)] = NA
    letter = "z" if math.isinf(df) else "t"
    columns = ["Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"]
    attrs = (
        {"df": df, "nobs": nobs(x), "logLik": log_lik(x)}
        if isinstance(x, LinearFit)
        else {"df": df}
    )
    return CoefficientTable.of(table, names, columns, f"{letter} test of coefficients", attrs)


@r_function("coefci", package="lmtest", generic=True)
def coefci(
    x: Data,
    parm: Data = None,
    level: float = 0.95,
    vcov: Data = None,
    df: float | None = None,
    *,
    type: str | None = None,
    cluster: Data = None,
    lag: int | None = None,
    prewhite: bool | None = None,
    adjust: bool | None = None,
) -> Matrix:
    """The confidence intervals that go with `coeftest`."""
    estimates = _with_errors(
        x, vcov, type=type, cluster=cluster, lag=lag, prewhite=prewhite, adjust=adjust
    )
    return intervals(*estimates, parm, level, _degrees(x, df))


@r_method("confint", on="coeftest")
def _confint(object: Vector, parm: Data = None, level: float = 0.95) -> Matrix:
    values, errors = object.array.T[:2]
    df = as_floats(object.attrs["df"])[0]
    return intervals(
        values, errors, object.attrs["dimnames"].data[0].data.tolist(), parm, level, df
    )


@r_method("coef", on="coeftest")
def _coef(object: Vector) -> Vector:
    return double(object.array[:, 0], object.attrs["dimnames"].data[0])


@r_function("Confint", package="car", generic=True)
def _estimates_with_limits(
    object: LinearFit,
    estimate: bool = True,
    parm: Data = None,
    level: float = 0.95,
    vcov: Data = None,
    *,
    exponentiate: bool = False,
    type: Literal["LR", "Wald"] = "LR",
) -> Matrix:
    if vcov is not None:
        current_session().write(f"Standard errors computed by {deparse(written('vcov', vcov))} \n")
    if isinstance(object, GeneralizedFit) and type == "LR" and vcov is None:
        limits = to_r(confint_glm(object, None, level))
    else:
        limits = to_r(coefci(object, None, level, vcov))
    table = limits.array.reshape(-1, 2)
    names = list(object.recipe.names) if len(table) == len(object.estimates) else object.kept_names
    columns = limit_labels(level)
    if estimate:
        values = (
            object.estimates
            if len(table) == len(object.estimates)
            else object.estimates[object.solution.kept]
        )
        table, columns = np.column_stack([values, table]), ["Estimate", *columns]
    if exponentiate:
        current_session().write("\nExponentiated Coefficients and Confidence Bounds\n")
    rows = chosen_positions(parm, names, "coefficient")
    return Matrix.of(
        (np.exp(table) if exponentiate else table)[rows], [names[at] for at in rows], columns
    )


@r_function("sumary", package="faraway", invisible=True)
def sumary(object: Data) -> CoefficientSummary:
    """Print Faraway's short summary of a model, and return the full one."""
    fit = linear(object, "sumary")
    rank, aliased = fit.solution.rank, len(fit.estimates) - fit.solution.rank
    places = max(0, current_session().options.digits - 2)

    def figure(value: float) -> str:
        return format_numbers(round_decimals(np.array([value]), places), nsmall=places)[0]

    summary: LinearSummary | GeneralizedSummary
    if isinstance(fit, GeneralizedFit):
        summary, aliased = summary_glm(fit), 0  # faraway mentions them only for an lm.
        null, residual = fit.null_deviance, fit.residual_deviance
        footer = (
            f"Dispersion parameter = {figure(fit.dispersion)}\n"
            * (fit.dispersion != 1)
            + f"n = {fit.n_observations} p = {rank}\nDeviance = {figure(residual)} "
            f"Null Deviance = {figure(null)} (Difference = {figure(null - residual)}) \n"
        )
    else:
        summary = summary_lm(fit)
        footer = (
            f"n = {fit.n_observations}, p = {rank}, Residual SE = {figure(summary.sigma)}, "
            f"R-Squared = {summary.r_squared:.2f}\n"
        )
    table = to_r(summary.coefficients)
    rows, columns = (each.tolist() for each in table.dimnames)
    note = f"\nCoefficients: ({aliased} not defined because of singularities)\n" * bool(aliased)
    body = render_coefficients(table.array, rows, columns, signif_stars=False)
    current_session().write(f"{note}{body}\n{footer}")
    return summary


@r_function("compareCoefs", package="car", invisible=True)
def compare_coefs(
    *models: Data,
    se: bool = True,
    zvals: bool = False,
    pvals: bool = False,
    vcov: Data = None,
    print: bool = True,
    digits: int = 3,
) -> Matrix:
    """Print the coefficients of several models side by side, and return the table.

    vcov: a covariance matrix or function for all the models, or a list with one for each.
    """
    if not models:
        raise RlikeError("there are no models to compare")
    is_list = isinstance(vcov, Vector) and vcov.kind == "list"
    covariances = vcov.data if is_list else vcov if isinstance(vcov, list) else [vcov] * len(models)
    if len(covariances) != len(models):
        raise RlikeError(f"'vcov.' has {len(covariances)} entries for {len(models)} models")
    estimates = list(map(Estimates.of, models, covariances))
    names, table = _side_by_side(estimates)
    if vcov is not None:
        current_session().write(f"Standard errors computed by {deparse(written('vcov', vcov))}")
    shown, numbers = np.flatnonzero([True, se, zvals, pvals]), range(1, len(models) + 1)
    if not print:
        columns = [
            f"{('Model', *_ROW_LABELS)[row]} {number}" for number in numbers for row in shown
        ]
        return Matrix.of(table[:, shown].transpose(0, 2, 1).reshape(len(names), -1), names, columns)
    shown = np.append(shown, 4) if len(shown) > 1 else shown
    labels = [(name, *_ROW_LABELS)[row] for name in names for row in shown]
    columns = [f"Model {number}" for number in numbers]
    texts = _comparison_texts(table, se, digits)
    for column, model in enumerate(estimates):
        texts[[names.index(name) for name in {*model.all_names} - {*model.names}], 0, column] = (
            "aliased"
        )
    cells = texts[:, shown].reshape(len(labels), -1).T.tolist()
    current_session().write(_calls(models) + render_table(cells, labels, columns))
    return Matrix.of(table[:, shown].reshape(len(labels), -1), labels, columns)


def _side_by_side(models: list[Estimates]) -> tuple[list[str], Floats]:
    """For each coefficient: rows of estimates, errors, z, p and NA, with a column a model."""
    names = list(dict.fromkeys(name for model in models for name in model.all_names))
    table = np.full((len(names), 5, len(models)), NA)
    for column, model in enumerate(models):
        ratios = model.values / model.errors
        rows = [model.values, model.errors, ratios, two_sided_p(ratios, math.inf)]
        table[[names.index(name) for name in model.names], :4, column] = np.transpose(rows)
    return names, table


def _comparison_texts(table: Floats, with_errors: bool, digits: int) -> Objects:
    texts = np.full(table.shape, "", object)
    for block, numbers in zip(texts, table, strict=True):
        sizes = numbers[: 1 + with_errors]
        block[: len(sizes)].flat[:] = format_numbers(
            round_decimals(sizes.ravel(), shared_decimals(sizes, digits)), digits
        )
    texts[:, 2].flat[:] = format_numbers(round_decimals(table[:, 2].ravel(), 2))
    texts[:, 3].flat[:] = format_pvalues(table[:, 3].ravel(), max(1, digits - 1))
    texts[np.isnan(table)] = ""
    return texts


def _folded(code: str, width: int) -> list[str]:
    """Lines of code as car breaks them: after a space, a comma or an equals sign."""
    return re.findall(rf".{{0,{width - 1}}}(?:[ ,=]|.$)|[^ ,=]+.?", code)


def _calls(models: tuple[Data, ...]) -> str:
    texts = []
    for number, model in enumerate(models, 1):
        text = f"{number}: " * (len(models) > 1) + deparse(get_call(model))
        width = current_session().options.width - 4
        texts.append("\n  ".join(_folded(text, width)))
    return "\n".join(["Calls:", *texts, "", ""])


@r_method("logLik", on="coeftest")
def _log_lik(object: Vector) -> Any:
    return object.attrs.get("logLik")


@r_method("nobs", on="coeftest")
def _nobs(object: Vector) -> Any:
    return object.attrs.get("nobs")


@r_method("df.residual", on="coeftest")
def _df_residual(object: Vector) -> Any:
    df = object.attrs["df"]
    return df if np.isfinite(df.data[0]) else None
