"""Tests of equal variances."""

from __future__ import annotations

import numpy as np
import scipy

from rlike.base.distributions import qf
from rlike.display import NamedVector
from rlike.errors import RlikeError
from rlike.inference.htest import HTest, Interval, chi_squared_test, named
from rlike.inference.samples import (
    FormulaOptions,
    Subset,
    data_label,
    one_or_two_samples,
    several_groups,
)
from rlike.inference.tails import Alternative, choose_tail, tail_areas
from rlike.language import component, r_function
from rlike.numerics.arrays import Floats
from rlike.numerics.ranking import ranking
from rlike.numerics.sums import variance_of
from rlike.values import Data, Opaque, as_floats, integer


@r_function("var.test", package="stats")
def var_test(
    x: Data = None,
    y: Data = None,
    ratio: float = 1,
    alternative: Alternative = "two.sided",
    conf_level: float = 0.95,
    *,
    formula: Data = None,
    data: Data = None,
    subset: Subset = None,
    na_action: Data = None,
) -> HTest:
    """The F test of the ratio of two variances: of samples, of `"y ~ group"`, or of two fits."""
    if not 0 < ratio < np.inf:
        raise RlikeError(f"'ratio' must be a single positive number, not {ratio}")
    if _is_fit(x) and _is_fit(y):
        label, (first, m), (second, n) = data_label(x=x, y=y), *map(_residual_variance, (x, y))
    else:
        samples = one_or_two_samples(x, y, FormulaOptions(formula, data, subset, na_action))
        label = samples.label
        (first, m), (second, n) = _variance(samples.x, "x"), _variance(samples.y, "y")
    with np.errstate(divide="ignore", invalid="ignore"):
        estimate = np.divide(first, second)
        below, above = tail_areas(alternative, conf_level)
        limits = estimate * qf(below, n, m), estimate / qf(above, m, n)
    f = estimate / ratio
    upper = scipy.special.fdtrc(m, n, f)
    lower = 1 - upper if upper < 0.5 else scipy.special.fdtr(m, n, f)
    return HTest(
        "F test to compare two variances",
        label,
        choose_tail(alternative, lower, 1 - lower),  # R subtracts, so tiny p-values are coarse.
        statistic=named({"F": f}),
        parameter=NamedVector.from_r(integer([m, n], ["num df", "denom df"])),
        conf_int=Interval(limits, conf_level),
        estimate=named({"ratio of variances": estimate}),
        null_value=named({"ratio of variances": ratio}),
        alternative=alternative,
    )


def _is_fit(value: Data) -> bool:
    return isinstance(value, Opaque) and "lm" in value.r_class


def _residual_variance(fit: Opaque) -> tuple[float, float]:
    residuals, df = (as_floats(component(fit, name)) for name in ("residuals", "df.residual"))
    return residuals @ residuals / df[0], df[0]


def _variance(sample: Floats | None, name: str) -> tuple[float, float]:
    if sample is None or len(finite := sample[np.isfinite(sample)]) < 2:
        raise RlikeError(f"not enough '{name}' observations")
    return variance_of(finite), len(finite) - 1


@r_function("bartlett.test", package="stats")
def bartlett_test(
    x: Data = None,
    g: Data = None,
    *,
    formula: Data = None,
    data: Data = None,
    subset: Subset = None,
    na_action: Data = None,
) -> HTest:
    """Bartlett's test that normal groups have equal variances."""
    groups = several_groups(x, g, FormulaOptions(formula, data, subset, na_action))
    sizes, _, squares = groups.moments()
    if sizes.min() < 2:
        raise RlikeError("there must be at least 2 observations in each group")
    dfs, df = sizes - 1, len(sizes) - 1
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = dfs.sum() * np.log(squares.sum() / dfs.sum()) - dfs @ np.log(squares / dfs)
    statistic = spread / (1 + ((1 / dfs).sum() - 1 / dfs.sum()) / (3 * df))
    method = "Bartlett test of homogeneity of variances"
    return chi_squared_test(method, groups.label, "Bartlett's K-squared", statistic, df)


@r_function("fligner.test", package="stats")
def fligner_test(
    x: Data = None,
    g: Data = None,
    *,
    formula: Data = None,
    data: Data = None,
    subset: Subset = None,
    na_action: Data = None,
) -> HTest:
    """The Fligner-Killeen test of equal variances, on ranked distances from the medians."""
    groups = several_groups(x, g, FormulaOptions(formula, data, subset, na_action))
    medians = np.array([np.median(sample) for sample in groups.split()])
    ranks = ranking(np.abs(groups.values - medians[groups.codes])).ranks
    scores = scipy.special.ndtri((1 + ranks / (len(ranks) + 1)) / 2)
    return chi_squared_test(
        "Fligner-Killeen test of homogeneity of variances",
        groups.label,
        "Fligner-Killeen:med chi-squared",
        groups.score_statistic(scores),
        len(medians) - 1,
    )
