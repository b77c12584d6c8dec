"""`anova`: the terms of one model in turn, or several models side by side."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np
import scipy

from rlike.display import AnovaTable, call_text
from rlike.errors import RlikeError, warn
from rlike.language import disregards, one_of, r_function
from rlike.models.distributions import f_tail
from rlike.models.fit import Fit, refuse_object
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import NA, Floats
from rlike.values import Data, integer

Test: TypeAlias = Literal["F", "Chisq", "LRT", "Cp"]
SomeFit = TypeVar("SomeFit", bound=Fit)

TITLE = "Analysis of Variance Table\n"
_PERFECT_FIT = 1e-10


class Scale(NamedTuple):
    """The variance that changes in deviance are judged against, and its degrees of freedom."""

    value: float
    df: float


@r_function("anova", package="stats", generic=True)
def anova(
    object: Data,
    *others: Data,
    scale: float = 0,
    test: Test | None = "F",
) -> AnovaTable:
    """The sequential analysis of variance of one model, or a comparison of several.

    Several are judged against the variance of the largest, unless it is given as `scale`.
    """
    if not isinstance(object, LinearFit):
        refuse_object("anova", object)
    return anova_lm(object, *others, scale=scale, test=test)


@r_function("anova.lm", package="stats")
@disregards("data type")
def anova_lm(
    object: LinearFit,
    *others: Data,
    scale: float = 0,
    test: Test | None = "F",
) -> AnovaTable:
    """`anova` of linear models."""
    fits = comparable([object, *others], LinearFit)
    if len(fits) == 1:
        return _sequential_table(object)
    dfs = np.array([fit.residual_df for fit in fits], float)
    rss = np.array([fit.residual_deviance for fit in fits])
    columns = {"Res.Df": dfs, "RSS": rss, "Df": falls(dfs), "Sum of Sq": falls(rss)}
    if test is not None:
        df = dfs.min()
        variance = scale if scale > 0 else rss[dfs.argmin()] / df if df else math.nan
        test = one_of("test", test, Test)
        columns |= comparison_tests(test, dfs, rss, Scale(variance, df), object.frame.n_rows)
    return AnovaTable.of(columns, None, [TITLE, model_lines(fits)])


def term_sums(fit: LinearFit) -> tuple[Floats, Floats]:
    """The degrees of freedom and the sequential sum of squares of the intercept and each term."""
    assign, size = fit.recipe.assign[fit.solution.kept], len(fit.frame.terms.labels) + 1
    squares = np.zeros(size, np.longdouble)
    np.add.at(squares, assign, np.square(fit.solution.effects))
    return np.bincount(assign, minlength=size).astype(float), squares.astype(float)


def _sequential_table(fit: LinearFit) -> AnovaTable:
    dfs, squares = term_sums(fit)
    rss = fit.solution.rss if fit.residual_df else 0.0
    if rss < _PERFECT_FIT * squares.sum():
        warn("ANOVA F-tests on an essentially perfect fit are unreliable")
    shown = np.flatnonzero(dfs[1:])
    dfs, squares = np.append(dfs[shown + 1], fit.residual_df), np.append(squares[shown + 1], rss)
    with np.errstate(all="ignore"):
        means = squares / dfs
        ratios = means / means[-1]
    p_values = f_tail(ratios, dfs, fit.residual_df)
    ratios[-1] = p_values[-1] = NA
    return AnovaTable.of(
        {
            "Df": integer(dfs),
            "Sum Sq": squares,
            "Mean Sq": means,
            "F value": ratios,
            "Pr(>F)": p_values,
        },
        [*(fit.frame.terms.labels[term] for term in shown), "Residuals"],
        [TITLE, f"Response: {fit.response_label}"],
    )


def comparable(models: Sequence[Data], kind: type[SomeFit]) -> list[SomeFit]:
    """The models that share the first one's response. They must have the same number of rows."""
    for model in models:
        if not isinstance(model, kind):
            raise RlikeError("'anova' compares models of one kind; give its options by name")
    response = models[0].response_label
    if others := [fit.response_label for fit in models if fit.response_label != response]:
        names = ", ".join(f'‘"{label}"’' for label in others)
        warn(f"models with response {names} removed because response differs from model 1")
    fits = [fit for fit in models if fit.response_label == response]
    if len({fit.frame.n_rows for fit in fits}) > 1:
        sizes = ", ".join(str(fit.frame.n_rows) for fit in fits)
        raise RlikeError(
            f"models were not all fitted to the same size of dataset: they have {sizes} rows; "
            "drop the rows with missing values first"
        )
    return fits


def model_lines(fits: Sequence[Fit]) -> str:
    width = len(str(len(fits)))
    return "\n".join(
        f"Model {number:{width}}: {call_text(fit.frame.terms.formula.call)}"
        for number, fit in enumerate(fits, 1)
    )


def falls(values: Floats) -> Floats:
    """How much less each value is than the one before it."""
    return np.concatenate([[NA], values[:-1] - values[1:]])


def comparison_tests(
    test: str,
    dfs: Floats,
    deviances: Floats,
    scale: Scale,
    n_rows: int,
    scores: Floats | None = None,
) -> dict[str, Floats]:
    """The tests of each model against the one before, by its fall in deviance or its `scores`."""
    if test == "Cp":
        return {"Cp": deviances + 2 * scale.value * (n_rows - dfs)}
    steps = falls(dfs)
    with np.errstate(all="ignore"):
        chi_squares = (
            (falls(deviances) if scores is None else scores) * np.sign(steps) / scale.value
        )
        ratios = chi_squares / np.abs(steps)
    is_void = ~(np.abs(steps) > 0) | (chi_squares < 0)
    if test == "F":
        p_values = f_tail(ratios, np.abs(steps), scale.df)
        return {"F": np.where(is_void, NA, ratios), "Pr(>F)": np.where(is_void, NA, p_values)}
    return {"Pr(>Chi)": np.where(is_void, NA, scipy.special.chdtrc(np.abs(steps), chi_squares))}
