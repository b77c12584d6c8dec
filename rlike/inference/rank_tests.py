"""Tests of location on ranks: Wilcoxon's, and that of Kruskal and Wallis."""

from __future__ import annotations

import math
from typing import ClassVar

import numpy as np

from rlike.errors import RlikeError, warn
from rlike.inference.htest import HTest, chi_squared_test, named
from rlike.inference.rank_statistics import Observed, RankStatistic, RankSum, SignedRank
from rlike.inference.samples import (
    FormulaOptions,
    Samples,
    Subset,
    complete_pairs,
    one_or_two_samples,
    several_groups,
)
from rlike.inference.tails import Alternative, normal_p_value, symmetric_p_value
from rlike.language import r_function
from rlike.numerics.arrays import without_na
from rlike.numerics.ranking import ranking
from rlike.values import Data, record

_EXACT_SAMPLE = 50


@record
class WilcoxTest(HTest):
    """A signed rank or rank sum test."""

    r_components: ClassVar[tuple[str, ...]] = (
        *("statistic", "parameter", "p.value", "null.value", "alternative", "method", "data.name"),
        *("conf.int", "estimate"),
    )
    r_nullable: ClassVar[tuple[str, ...]] = ("parameter",)


@r_function("wilcox.test", package="stats")
def wilcox_test(
    x: Data = None,
    y: Data = None,
    alternative: Alternative = "two.sided",
    mu: float = 0,
    paired: bool = False,
    exact: bool | None = None,
    correct: bool = True,
    conf_int: bool = False,
    conf_level: float = 0.95,
    tol_root: float = 1e-4,
    digits_rank: float = math.inf,
    *,
    formula: Data = None,
    data: Data = None,
    subset: Subset = None,
    na_action: Data = None,
) -> WilcoxTest:
    """The signed rank test of one sample or of pairs, or the rank sum test of two samples.

    The p-value is exact for samples of fewer than 50 values without ties.
    """
    if not math.isfinite(mu):
        raise RlikeError(f"'mu' must be a finite number, not {mu}")
    samples = one_or_two_samples(x, y, FormulaOptions(formula, data, subset, na_action), paired)
    statistic = _statistic(samples, mu, digits_rank)
    observed = statistic.at(mu)
    if exact := _can_be_exact(statistic, observed, exact, conf_int):
        kind = "exact test"
        p_value = symmetric_p_value(observed.value, statistic.cumulative(), alternative)
    else:
        kind = "test with continuity correction" if correct else "test"
        p_value = normal_p_value(observed.z(alternative, correct), alternative)
    interval = estimate = None
    if conf_int and exact:
        interval, estimate = statistic.exact_interval(alternative, conf_level)
    elif conf_int:
        interval, estimate = statistic.normal_interval(alternative, conf_level, correct, tol_root)
    return WilcoxTest(
        f"{statistic.title} {kind}",
        samples.label,
        p_value,
        statistic=named({statistic.name: observed.value}),
        conf_int=interval,
        estimate=estimate,
        null_value=named({"location" if samples.y is None else "location shift": mu}),
        alternative=alternative,
    )


def _statistic(samples: Samples, mu: float, digits: float) -> RankStatistic:
    x, y = samples.x, samples.y
    if samples.paired and y is not None:
        with np.errstate(invalid="ignore"):
            x, y = np.subtract(*complete_pairs(x, y)), None
    if not len(x := without_na(x)):
        raise RlikeError("not enough (non-missing) 'x' observations")
    if y is None:
        return SignedRank(x, mu, digits)
    if not len(y := without_na(y)):
        raise RlikeError("not enough 'y' observations")
    return RankSum(x, y, digits)


def _can_be_exact(
    statistic: RankStatistic, observed: Observed, exact: bool | None, conf_int: bool
) -> bool:
    if not (statistic.largest_sample < _EXACT_SAMPLE if exact is None else exact):
        return False
    obstacles = ["ties"] * observed.has_ties + ["zeroes"] * statistic.has_zeros
    for obstacle in obstacles:
        warn(f"cannot compute exact p-value with {obstacle}")
        if conf_int:
            warn(f"cannot compute exact confidence interval with {obstacle}")
    return not obstacles


@r_function("kruskal.test", package="stats")
def kruskal_test(
    x: Data = None,
    g: Data = None,
    *,
    formula: Data = None,
    data: Data = None,
    subset: Subset = None,
    na_action: Data = None,
) -> HTest:
    """The Kruskal-Wallis test that groups have the same location."""
    groups = several_groups(x, g, FormulaOptions(formula, data, subset, na_action))
    return chi_squared_test(
        "Kruskal-Wallis rank sum test",
        groups.label,
        "Kruskal-Wallis chi-squared",
        groups.score_statistic(ranking(groups.values).ranks),
        len(groups.levels) - 1,
    )
