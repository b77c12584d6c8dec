"""Cleveland's (1979) robust locally weighted line, with the conventions of R's `lowess`.

Lines are fitted only at anchors about `delta` apart. The tricube weights of an anchor are the same
in every pass, so a pass is one product of those weights with five columns of moments.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.order_statistics import median
from rlike.numerics.ranking import stable_order

_BLOCK_ENTRIES = 2**16
_MOST_KEPT_WEIGHTS = 2**24
_NEAR, _FAR = 0.001, 0.999


class _Block(NamedTuple):
    """The weights that consecutive anchors give to a run of the sorted points."""

    points: slice
    weights: Floats


def lowess_curve(
    x: Floats, y: Floats, f: float = 2 / 3, iterations: int = 3, delta: float | None = None
) -> tuple[Floats, Floats]:
    """The sorted `x` and the smooth at each. The data must be finite."""
    order = stable_order(x)
    x, y = x[order], y[order]
    if len(x) < 2:
        return x, y
    extent = x[-1] - x[0]
    anchors = _anchors(x, 0.01 * extent if delta is None else delta)
    size = max(2, min(len(x), int(f * len(x) + 1e-7)))
    fits_in_memory = len(anchors) * size <= _MOST_KEPT_WEIGHTS
    kept = list(_weight_blocks(x, anchors, size)) if fits_in_memory else None
    unit = (x - x[len(x) // 2]) / (extent or 1.0)
    moments = np.array([np.ones(len(x)), unit, unit * unit, y, unit * y])
    weighted = moments
    for _ in range(iterations + 1):
        sums = _weighted_sums(kept or _weight_blocks(x, anchors, size), weighted)
        smooth = np.interp(x, x[anchors], _local_lines(sums, unit[anchors], y[anchors]))
        sizes = np.abs(y - smooth)
        limit = 6 * median(sizes)
        if limit <= 1e-7 * sizes.sum() / len(x):
            break
        weighted = moments * robustness_weights(sizes / limit)
    return x, smooth


def robustness_weights(ratios: Floats) -> Floats:
    """The bisquare of each residual's size over its limit, rounded off at both ends."""
    weights = np.square(1 - ratios * ratios)
    weights[ratios <= _NEAR] = 1.0
    weights[ratios > _FAR] = 0.0
    return weights


def tricube(ratios: Floats) -> Floats:
    """(1 - r³)³ for distances over the bandwidth, and 0 beyond 1."""
    inner = ratios * ratios
    inner *= ratios
    np.subtract(1.0, inner, out=inner)
    np.maximum(inner, 0.0, out=inner)
    weights = inner * inner
    weights *= inner
    return weights


def _anchors(x: Floats, delta: float) -> Ints:
    """From each anchor, the last point within `delta`, or else the next larger one."""
    lasts = x.searchsorted(x + delta, "right") - 1
    following, anchors = lasts + (x[lasts] <= x), [0]
    while (anchor := following.item(anchors[-1])) < len(x):
        anchors.append(anchor)
    return np.array(anchors)


def _weight_blocks(x: Floats, anchors: Ints, size: int) -> Iterator[_Block]:
    centres = x[anchors]
    firsts = np.searchsorted(x[: len(x) - size] + x[size:], 2 * centres)
    radii = np.maximum(centres - x[firsts], x[firsts + size - 1] - centres)
    stops = np.maximum(firsts + size, x.searchsorted(centres, "right"))
    # A radius of zero leaves the tied points their full weight and the others none.
    radii = np.maximum(radii, np.finfo(float).tiny)
    count = max(1, min(_BLOCK_ENTRIES // size, 256))
    for start in range(0, len(anchors), count):
        rows = slice(start, start + count)
        points = slice(firsts[start], stops[rows].max())
        ratios = x[points] - centres[rows, None]
        np.abs(ratios, out=ratios)
        with np.errstate(over="ignore"):
            ratios /= radii[rows, None]
            weights = tricube(ratios)
        weights[ratios <= _NEAR] = 1.0
        weights[ratios > _FAR] = 0.0
        yield _Block(points, weights)


def _weighted_sums(blocks: Iterable[_Block], moments: Floats) -> Floats:
    return np.concatenate([moments[:, points] @ weights.T for points, weights in blocks], axis=1)


def _local_lines(sums: Floats, at: Floats, own_y: Floats) -> Floats:
    """Each weighted line at its anchor: level if x hardly varies, `own_y` if nothing has weight."""
    has_weight = sums[0] > 0
    mean_x, mean_xx, mean_y, mean_xy = sums[1:] / np.where(has_weight, sums[0], 1.0)
    variance = mean_xx - mean_x * mean_x
    slopes = (mean_xy - mean_x * mean_y) / np.where(variance > _NEAR**2, variance, np.inf)
    return np.where(has_weight, mean_y + slopes * (at - mean_x), own_y)
