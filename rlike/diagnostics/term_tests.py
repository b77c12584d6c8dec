"""car's `Anova`: each term tested after the others.

Type III tests a term after all the rest. Type II first removes the term's relatives, those that
contain it, so that a main effect is not tested inside its own interaction. In a linear model of
full rank the change in the sum of squares equals a Wald statistic, so nothing is refitted.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import scipy

from rlike.diagnostics.deletions import linear
from rlike.diagnostics.estimates import Estimates, whiten
from rlike.diagnostics.sandwiches import hccm
from rlike.display import AnovaTable
from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.language import Dots, one_of, r_function, r_method, written
from rlike.models.distributions import f_tail
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit, refuse_aliased
from rlike.models.multiple import MultipleFit
from rlike.models.multivariate_tests import Test as MultivariateTest
from rlike.models.multivariate_tests import multivariate_test
from rlike.numerics.arrays import NA, Floats, Ints
from rlike.session import current_session
from rlike.syntax import deparse
from rlike.values import Data, character, to_r

Statistic: TypeAlias = Literal["LR", "Wald", "F"]
ErrorEstimate: TypeAlias = Literal["pearson", "dispersion", "deviance"]

_ERROR_SOURCES = {
    "pearson": "Pearson residuals",
    "dispersion": "estimated dispersion",
    "deviance": "deviance",
}
_NEGLIGIBLE = 1e-28


class _Changes(NamedTuple):
    """What each term adds: a sum of squares, a deviance or a chi-square, and its df."""

    labels: list[str]
    sizes: Floats
    dfs: Floats


@r_function("Anova", package="car", generic=True)
def car_anova(
    mod: Data,
    error: LinearFit | None = None,
    type: str | float = "II",
    white_adjust: bool | str = False,
    vcov: Data = None,
    singular_ok: bool | None = None,
    *,
    test_statistic: Statistic | None = None,
    error_estimate: ErrorEstimate = "pearson",
) -> AnovaTable:
    """car's `Anova`: type II or III tests of the terms of a linear or generalised linear model.

    error: another fit, whose residual variance is used.
    white_adjust, vcov: make Wald tests with `hccm`, or with any covariance matrix or function.
    singular_ok: whether aliased coefficients are allowed. By default only type II allows them.
    test_statistic, error_estimate: for a generalised linear model, "LR", "Wald" or "F", and
        where the last gets its variance.
    """
    fit = linear(mod, "Anova")
    kind = _type_of(fit, type)
    is_aliased = fit.solution.rank < fit.design.n_columns
    is_refitted = isinstance(fit, GeneralizedFit) and test_statistic != "Wald"
    if is_aliased and not (is_refitted or (kind == "II" if singular_ok is None else singular_ok)):
        raise RlikeError("there are aliased coefficients in the model")
    if isinstance(fit, GeneralizedFit):
        statistic = one_of("test.statistic", test_statistic or "LR", Statistic)
        if white_adjust or (vcov is not None and statistic != "Wald"):
            raise RlikeError("for a glm, give 'vcov.' together with test.statistic = \"Wald\"")
        if statistic == "Wald":
            return _wald_table(fit, kind, _supplied(fit, False, vcov), math.inf)
        return _deviance_table(fit, kind, statistic, error or fit, error_estimate)
    if test_statistic not in (None, "F"):
        raise RlikeError("the terms of a linear model are tested by F; leave 'test.statistic' out")
    if not fit.residual_df:
        raise RlikeError("residual df = 0")
    if is_aliased and fit.frame.offset is not None:
        warn("with aliased coefficients car forgets the offset, so this table differs from R's")
    if fit.solution.rss <= _NEGLIGIBLE * np.square(fit.solution.effects).sum():
        raise RlikeError("residual sum of squares is 0 (within rounding error)")
    if white_adjust or vcov is not None:
        return _wald_table(fit, kind, _supplied(fit, white_adjust, vcov), fit.residual_df)
    return _variance_table(fit, kind, error or fit)


@r_method("Anova", on=MultipleFit)
@r_function("Manova", package="car")
def _multivariate_table(
    mod: MultipleFit, type: str | float = "II", *, test_statistic: MultivariateTest = "Pillai"
) -> AnovaTable:
    first = mod.fits[0]
    kind, rows = _type_of(first, type), {}
    refuse_aliased(first.solution, first.recipe)
    for label, own, relatives in _hypotheses(first, kind, mod.recipe.assign, True):
        chosen = np.concatenate([relatives, own])
        covariance = first.solution.unscaled_covariance[np.ix_(chosen, chosen)]
        scores = whiten(mod.estimates[chosen], covariance)[len(relatives) :]
        test = multivariate_test(
            test_statistic, scores.T @ scores, len(own), mod.residual_products, first.residual_df
        )
        rows[label] = (len(own), *test)
    names = ("Df", "test stat", "approx F", "num Df", "den Df", "Pr(>F)")
    columns = dict(zip(names, np.array(list(rows.values())).T, strict=True))
    heading = f"\nType {kind} MANOVA Tests: {test_statistic} test statistic"
    table = to_r(AnovaTable.of(columns, list(rows), [heading]))
    return AnovaTable.from_r(table.with_attrs({"class": character(["Anova.mlm", *table.classes])}))


@r_method("summary", on="Anova.mlm")
def _refuse_summary(object: Data, dots: Dots) -> None:
    raise UnsupportedError("summary() of a multivariate Anova() is not supported; print it")


def _type_of(fit: LinearFit, given: str | float) -> str:
    kind = {"2": "II", "3": "III", 2: "II", 3: "III"}.get(given, given)
    if kind not in ("II", "III"):
        raise RlikeError(f'\'type\' must be 2, 3, "II" or "III", not {given}; type I is anova()')
    if kind == "II" and not fit.frame.terms.labels:
        warn("the model contains only an intercept: Type III test substituted")
        return "III"
    return str(kind)


def white_covariance(fit: Data, white_adjust: bool | str) -> Any:
    """The matrix that car's `white.adjust` argument asks for."""
    return hccm(fit, "hc3" if white_adjust is True else white_adjust)  # type: ignore[arg-type]


def _supplied(fit: LinearFit, white_adjust: bool | str, vcov: Data) -> Estimates:
    if white_adjust or vcov is not None:
        source = "hccm()" if white_adjust else deparse(written("vcov", vcov))
        current_session().note(f"Coefficient covariances computed by {source}\n")
    return Estimates.of(fit, white_covariance(fit, white_adjust) if white_adjust else vcov)


def _hypotheses(
    fit: LinearFit, kind: str, assign: Ints, with_intercept: bool
) -> Iterator[tuple[str, Ints, Ints]]:
    """Each term's label, its columns, and the columns that are left out while it is tested."""
    terms, nothing = fit.frame.terms, np.empty(0, np.intp)
    if with_intercept and kind == "III" and terms.intercept:
        yield "(Intercept)", np.flatnonzero(assign == 0), nothing
    sets = terms.expansion.label_sets
    for number, (label, own) in enumerate(zip(terms.labels, sets, strict=True), 1):
        is_relative = np.array([False, *(kind == "II" and own < other for other in sets)])
        yield label, np.flatnonzero(assign == number), np.flatnonzero(is_relative[assign])


def _collect(rows: Sequence[tuple[str, float, float]]) -> _Changes:
    numbers = np.array([row[1:] for row in rows], float).reshape(-1, 2)
    return _Changes([row[0] for row in rows], numbers[:, 0].copy(), numbers[:, 1].copy())


def _by_wald(fit: LinearFit, kind: str, estimates: Estimates) -> _Changes:
    hypotheses = _hypotheses(fit, kind, fit.recipe.assign[fit.solution.kept], True)
    return _collect(
        [
            (label, estimates.wald(own, relatives) if len(own) else NA, len(own))
            for label, own, relatives in hypotheses
        ]
    )


def _by_comparison(fit: LinearFit, kind: str) -> _Changes:
    @cache
    def without(*dropped: int) -> tuple[int, float]:
        if not dropped:
            return fit.solution.rank, fit.residual_deviance
        columns = np.delete(np.arange(fit.design.n_columns), dropped)
        if isinstance(fit, GeneralizedFit):
            scoring = fit.score_columns(fit.design.select(columns))
            return scoring.solution.rank, scoring.reached.deviance
        solution = fit.triangle.select(columns).solve(fit.tol)
        return solution.rank, solution.rss

    rows, void = [], NA if kind == "II" else 0.0
    for label, own, relatives in _hypotheses(fit, kind, fit.recipe.assign, False):
        rank, deviance = without(*relatives.tolist())
        lower_rank, higher_deviance = without(*np.union1d(own, relatives).tolist())
        df = rank - lower_rank
        rows.append((label, higher_deviance - deviance if df else void, df))
    return _collect(rows)


def _heading(fit: LinearFit, kind: str, title: str = "Analysis of Deviance Table") -> list[str]:
    return [f"{title} (Type {kind} tests)\n", f"Response: {fit.response_label}"]


def _f_table(
    changes: _Changes, squares: float, df: float, name: str, heading: list[str]
) -> AnovaTable:
    with np.errstate(all="ignore"):
        ratios = np.where(
            changes.dfs > 0, changes.sizes / changes.dfs / (squares / np.float64(df)), NA
        )
    columns = {
        "Sum Sq": np.append(changes.sizes, squares),
        "Df": np.append(changes.dfs, df),
        name: np.append(ratios, NA),
        "Pr(>F)": np.append(np.where(changes.dfs > 0, f_tail(ratios, changes.dfs, df), NA), NA),
    }
    return AnovaTable.of(columns, [*changes.labels, "Residuals"], heading)


def _variance_table(fit: LinearFit, kind: str, error: LinearFit) -> AnovaTable:
    solution, name = fit.solution, "F value"
    if solution.rank == fit.design.n_columns:
        names = fit.kept_names
        unscaled = Estimates(fit.estimates, solution.unscaled_covariance, names, names)
        changes = _by_wald(fit, kind, unscaled)
    else:
        current_session().note(
            "Note: model has aliased coefficients\n"
            "      sums of squares computed by model comparison\n"
        )
        changes, name = _by_comparison(fit, kind), name + "s" * (kind == "III")
    heading = _heading(fit, kind, "Anova Table")
    return _f_table(changes, error.residual_deviance, error.residual_df, name, heading)


def _chi_square_tail(statistics: Floats, dfs: Floats) -> Floats:
    return np.where(dfs > 0, scipy.special.chdtrc(dfs, np.maximum(statistics, 0)), NA)


def _wald_table(fit: LinearFit, kind: str, estimates: Estimates, df: float) -> AnovaTable:
    labels, statistics, dfs = _by_wald(fit, kind, estimates)
    if math.isinf(df):
        columns = {"Df": dfs, "Chisq": statistics, "Pr(>Chisq)": _chi_square_tail(statistics, dfs)}
        return AnovaTable.of(columns, labels, _heading(fit, kind))
    ratios = statistics / np.maximum(dfs, 1)
    p_values = np.where(dfs > 0, f_tail(ratios, dfs, df), NA)
    columns = {
        "Df": np.append(dfs, df),
        "F": np.append(ratios, NA),
        "Pr(>F)": np.append(p_values, NA),
    }
    return AnovaTable.of(columns, [*labels, "Residuals"], _heading(fit, kind))


def _deviance_table(
    fit: GeneralizedFit, kind: str, statistic: str, error: LinearFit, estimate: ErrorEstimate
) -> AnovaTable:
    changes, heading = _by_comparison(fit, kind), _heading(fit, kind)
    if statistic == "LR":
        statistics, dfs = changes.sizes / fit.dispersion, changes.dfs
        columns = {
            "LR Chisq": statistics,
            "Df": dfs,
            "Pr(>Chisq)": _chi_square_tail(statistics, dfs),
        }
        return AnovaTable.of(columns, changes.labels, heading)
    estimate = one_of("error.estimate", estimate, ErrorEstimate)
    if estimate == "dispersion" and fit.model_family.has_fixed_dispersion:
        warn("dispersion parameter estimated from the Pearson residuals, not taken as 1")
        estimate = "pearson"
    squares = {
        "pearson": float(np.square(error.pearson_residuals).sum()),
        "dispersion": error.residual_df * error.dispersion,
        "deviance": error.residual_deviance,
    }[estimate]
    heading.append(f"Error estimate based on {_ERROR_SOURCES[estimate]} \n")
    name = "F value" + "s" * (kind == "III")
    return _f_table(changes, squares, error.residual_df, name, heading)
