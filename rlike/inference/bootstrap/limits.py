"""The five bootstrap confidence intervals of Davison and Hinkley (1997, chapter 5)."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import scipy

from rlike.errors import RlikeError, warn
from rlike.inference.bootstrap.replicates import Bootstrap
from rlike.numerics.arrays import Bools, Floats
from rlike.numerics.decimals import round_decimals
from rlike.numerics.design import Design
from rlike.numerics.least_squares import Triangle

_NUDGE = 0.001


class Limits(NamedTuple):
    """A lower and an upper limit for each level, and the order statistics that they come from."""

    values: Floats
    ranks: Floats | None = None


def _tails(levels: Floats) -> Floats:
    return (1 + np.column_stack([-levels, levels])) / 2


def _quantiles(replicates: Floats, chances: Floats) -> Limits:
    """The order statistics at (R + 1) p, interpolated on the scale of normal quantiles."""
    ordered = np.sort(replicates[np.isfinite(replicates)])
    count = len(ordered)
    ranks = (count + 1) * chances
    if not ((ranks > 1) & (ranks < count)).all():
        warn("extreme order statistics used as endpoints")
    scores = scipy.special.ndtri(np.arange(1, count + 1) / (count + 1))
    return Limits(
        np.interp(scipy.special.ndtri(chances), scores, ordered),
        round_decimals(ranks.ravel(), 2).reshape(-1, 2),
    )


def normal_limits(t0: float, t: Floats, levels: Floats, variance: float | None) -> Limits:
    deviation = t.std(ddof=1) if variance is None else np.sqrt(variance)
    return Limits(2 * t0 - t.mean() + deviation * scipy.special.ndtri(_tails(levels)))


def percentile_limits(t: Floats, levels: Floats) -> Limits:
    return _quantiles(t, _tails(levels))


def basic_limits(t0: float, t: Floats, levels: Floats) -> Limits:
    values, ranks = _quantiles(t, _tails(-levels))
    return Limits(2 * t0 - values, ranks)


def studentized_limits(
    t0: float, t: Floats, levels: Floats, variance: float, variances: Floats
) -> Limits:
    with np.errstate(divide="ignore", invalid="ignore"):
        pivots = (t - t0) / np.sqrt(variances)
        if not np.isfinite(pivots).any():
            raise RlikeError(
                "a studentized interval needs positive variances as the second statistic; "
                "give 'index' one value, or leave \"stud\" out of 'type'"
            )
        values, ranks = _quantiles(pivots, _tails(-levels))
        return Limits(t0 - np.sqrt(variance) * values, ranks)


def accelerated_limits(t0: float, t: Floats, levels: Floats, influence: Floats) -> Limits:
    """The BCa interval: percentiles moved to allow for bias and for skewness."""
    bias = scipy.special.ndtri((t < t0).mean())
    if not np.isfinite(bias):
        raise RlikeError("estimated adjustment 'w' is infinite: the replicates lie all on one side")
    acceleration = (influence**3).sum() / (6 * (influence @ influence) ** 1.5)
    shifted = bias + scipy.special.ndtri(_tails(levels))
    return _quantiles(t, scipy.special.ndtr(bias + shifted / (1 - acceleration * shifted)))


def regression_influence(result: Bootstrap, t: Floats, usable: Bools) -> Floats:
    """Each row's influence, from regressing the replicates on how often it was drawn."""
    if result.positions is None:
        raise RlikeError("influence values cannot be found from a parametric bootstrap")
    strata, sizes = result.estimator.strata, result.estimator.stratum_sizes
    # Within a stratum the frequencies have a fixed sum, so its first row is left out.
    free = np.setdiff1d(range(len(strata)), np.unique(strata, return_index=True)[1])
    too_few = RlikeError(
        f"estimated adjustment 'a' is NA: a BCa interval needs more resamples than the "
        f"{len(strata)} rows of data, and has {len(t)}"
    )
    if len(t) <= len(free):
        raise too_few
    counts = np.array([np.bincount(row, minlength=len(strata)) for row in result.positions[usable]])
    solution = Triangle.of(Design.from_matrix((counts / sizes)[:, free], intercept=True), t).solve()
    if solution.aliased.any():
        raise too_few
    slopes = np.zeros(len(strata))
    slopes[free] = solution.coefficients[1:]
    return slopes - np.bincount(strata, slopes)[strata] / sizes


def weight_influence(result: Bootstrap, column: int) -> Floats:
    """Each row's influence, from the change in the statistic when its weight is nudged up."""
    estimator = result.estimator
    weights = 1 / estimator.stratum_sizes
    nudge = _NUDGE / len(weights)

    def nudged(row: int) -> float:
        changed = np.where(estimator.strata == estimator.strata[row], 1 - nudge, 1) * weights
        changed[row] += nudge
        return estimator.of(estimator.data, changed).data[column]

    observed = estimator.of(estimator.data, weights).data[column]
    return (np.array([nudged(row) for row in range(len(weights))]) - observed) / nudge
