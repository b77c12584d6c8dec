"""A linear model seen as an analysis of variance: what `aov` returns, and its summary."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from rlike.display import (
    AnovaTable,
    Matrix,
    PrintStyle,
    call_text,
    printer,
    render,
    render_anova,
    render_table,
)
from rlike.display.coefficients import summary_digits
from rlike.errors import UnsupportedError
from rlike.inference.experiments.term_parts import Parts, term_parts
from rlike.language import Formula, disregards, r_function, r_method
from rlike.models.accessors import stored_coefficients
from rlike.models.analysis_of_variance import term_sums
from rlike.models.distributions import f_tail
from rlike.models.linear import LinearFit
from rlike.models.multiple import MultipleFit
from rlike.models.uncertainty import covariance_matrix, intervals, standard_errors
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.decimals import format_numbers, zap_small
from rlike.session import current_session
from rlike.syntax import Call, Node
from rlike.values import Data, RowNames, Vector, object_array, r_list, to_r

_INTERCEPT = "(Intercept)"
_BALANCE_TOLERANCE = 2.0**-26


class AovFit(LinearFit):
    """A linear fit that prints, and is summarised by, its sequential sums of squares."""

    r_class: ClassVar[tuple[str, ...]] = ("aov", "lm")

    def printed(self, digits: int | None = None, intercept: bool = False) -> str:
        return _fit_text(self, {"Sum of Squares": self}, intercept)


class MultipleAovFit(MultipleFit):
    """An `AovFit` for each column of the response."""

    r_class: ClassVar[tuple[str, ...]] = ("maov", "aov", "mlm", "lm")

    def printed(self, digits: int | None = None, intercept: bool = False) -> str:
        return _fit_text(self, _by_response(self), intercept)


def refuse_strata(formula: Formula) -> None:
    """Raise an error if the formula has an `Error()` term."""
    pending: list[Node] = [formula.right]
    while pending:
        if isinstance(node := pending.pop(), Call):
            if node.name == "Error":
                raise UnsupportedError("Error() strata are not supported", node.span)
            pending += node.operands


def _by_response(model: MultipleFit) -> dict[str, LinearFit]:
    return dict(zip(model.titles, model.fits, strict=True))


def _sources(
    fit: LinearFit, intercept: bool, parts: Parts | None = None
) -> tuple[list[str], Floats, Floats]:
    """The names, degrees of freedom and sums of squares of the terms and the residuals."""
    rows = []
    for label, df, square in zip(
        [_INTERCEPT, *fit.frame.terms.labels], *term_sums(fit), strict=True
    ):
        if df and (intercept or label != _INTERCEPT):
            rows.append((label, df, square))
            for name, columns in (parts or {}).get(label, {}).items():
                effects = fit.solution.effects[np.isin(fit.solution.kept, columns)]
                rows.append((f"  {label}: {name}", len(effects), effects @ effects))
    if fit.residual_df:
        rows.append(("Residuals", fit.residual_df, fit.residual_deviance))
    dfs, squares = np.array([row[1:] for row in rows], float).reshape(-1, 2).T
    return [row[0] for row in rows], dfs, squares


def _fit_text(model: LinearFit | MultipleFit, fits: dict[str, LinearFit], intercept: bool) -> str:
    first, digits = next(iter(fits.values())), current_session().options.digits
    names, dfs, _ = _sources(first, intercept)
    squares = np.array([_sources(fit, intercept)[2] for fit in fits.values()])
    zapped = zap_small(squares.ravel(), digits).reshape(squares.shape)
    texts = np.array([format_numbers(row) for row in zapped])
    columns = [[*column, f"{df:.0f}"] for column, df in zip(texts.T.tolist(), dfs, strict=True)]
    table = render_table(columns, [*fits, "Deg. of Freedom"], names)
    lines = [f"Call:\n   {call_text(model.call)}\n\nTerms:\n{table}"]
    if first.residual_df:
        errors = (format_numbers([math.sqrt(fit.dispersion)])[0] for fit in fits.values())
        lines.append(f"Residual standard error{'s' * (len(fits) > 1)}: {' '.join(errors)}")
    if names != ["Residuals"]:
        lines += _estimability(first)
    return "\n".join(lines) + "\n" + _omission_note(first)


def _estimability(fit: LinearFit) -> list[str]:
    count, rank = len(fit.estimates), fit.solution.rank
    sizes = np.abs(np.triu(fit.solution.factor))
    is_balanced = sizes.sum() / sizes.trace() - 1 <= _BALANCE_TOLERANCE
    balance = f"Estimated effects {'are balanced' if is_balanced else 'may be unbalanced'}"
    return [f"{count - rank} out of {count} effects not estimable"] * (rank < count) + [balance]


def _omission_note(fit: LinearFit) -> str:
    return fit.omission_note and fit.omission_note.strip(" ()\n") + "\n"


@dataclass(frozen=True, repr=False)
class AovSummary:
    """The analysis of variance `table`; with several responses, the `tables` by name."""

    tables: dict[str, AnovaTable]
    omitted: Any
    has_intercept: bool

    @property
    def table(self) -> AnovaTable:
        return next(iter(self.tables.values()))

    def __r_value__(self) -> Vector:
        titles = [f" Response {name}" for name in self.tables] if len(self.tables) > 1 else None
        tables = (
            _with_padded_names(to_r(table), self.has_intercept) for table in self.tables.values()
        )
        listing = r_list(tables, titles, ["summary.aov", "listof"])
        return listing.with_attrs({"na.action": to_r(self.omitted)})

    def __str__(self) -> str:
        return render(self)

    def __repr__(self) -> str:
        return str(self).rstrip("\n")


def _with_padded_names(table: Vector, has_intercept: bool) -> Vector:
    """R's row names here all have the same width, and scripts that index by them rely on it."""
    names = table.row_names.data.tolist()
    width = max(len(_INTERCEPT) * has_intercept, *map(len, names))
    return table.with_attrs(
        {"row.names": RowNames(object_array(name.ljust(width) for name in names))}
    )


@r_function("summary.aov", package="stats")
@disregards("data type test digits")
def summary_aov(
    object: LinearFit | MultipleFit,
    intercept: bool = False,
    split: Data = None,
    expand_split: bool = True,
) -> AovSummary:
    """The sequential analysis of variance, with a row for the intercept if asked.

    `split` gives rows to parts of terms, as in `{"dose": {"linear": 1, "rest": [2, 3]}}`, where
    the numbers count a term's contrasts from 1. `expand_split` carries them into interactions.
    """
    parts = (
        {} if split is None else term_parts(object.frame.terms, object.recipe, split, expand_split)
    )
    fits = {"": object} if isinstance(object, LinearFit) else _by_response(object)
    tables = {name: _table(fit, intercept, parts) for name, fit in fits.items()}
    return AovSummary(tables, object.frame.omitted, object.frame.terms.intercept)


r_method("summary", on=(AovFit, MultipleAovFit))(summary_aov)


def _table(fit: LinearFit, intercept: bool, parts: Parts) -> AnovaTable:
    names, dfs, squares = _sources(fit, intercept, parts)
    columns = {"Df": dfs, "Sum Sq": squares, "Mean Sq": squares / np.where(dfs, dfs, NA)}
    if fit.residual_df:
        with np.errstate(divide="ignore", invalid="ignore"):
            ratios = columns["Mean Sq"][:-1] / fit.dispersion
        columns["F value"] = np.append(ratios, NA)
        columns["Pr(>F)"] = np.append(f_tail(ratios, dfs[:-1], fit.residual_df), NA)
    return AnovaTable.of(columns, names)


@printer("summary.aov")
def _render_summary(listing: Vector, style: PrintStyle) -> str:
    digits = summary_digits(style.digits) if len(listing) == 1 else style.digits
    texts = [render_anova(table, digits, style.signif_stars) for table in listing.data]
    if listing.names is not None:
        texts = [f"{name} :\n{text}\n" for name, text in zip(listing.names, texts, strict=True)]
    if count := len(listing.attrs.get("na.action", ())):
        texts.append(f"{count} observation{'s' * (count > 1)} deleted due to missingness\n")
    return "".join(texts)


@r_method("coef", on=AovFit)
def coef_aov(object: AovFit, complete: bool = False) -> Any:
    """The coefficients. Unlike those of `lm`, the aliased are left out unless `complete`."""
    return stored_coefficients(object, complete)


@r_method("vcov", on=AovFit)
def vcov_aov(object: AovFit, complete: bool = False) -> Matrix:
    """The covariances of the coefficients, without the aliased unless `complete`."""
    return covariance_matrix(object, object.dispersion, complete)


@r_method("confint", on=AovFit)
def confint_aov(object: AovFit, parm: Data = None, level: float = 0.95) -> Matrix:
    """Confidence intervals for the coefficients that are not aliased."""
    kept = object.solution.kept
    estimates, errors = object.estimates[kept], standard_errors(object)[kept]
    return intervals(estimates, errors, object.kept_names, parm, level, object.residual_df)
