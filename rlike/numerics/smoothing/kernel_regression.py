"""Local linear regression with Epanechnikov weights (Fan 1993), with Wilcox's bandwidths."""

from __future__ import annotations

import math

import numpy as np

from rlike.numerics.arrays import NA, Floats
from rlike.numerics.least_squares import DEFAULT_TOL
from rlike.numerics.order_statistics import ideal_fourths

_BLOCK_ENTRIES = 2**16
_WORTH_RUNNING_SUMS = 300
_LEAST_SHARE = 1e-5


def kernel_radii(x: Floats) -> Floats:
    """How far the weights reach along each column; 0 if its quartiles are equal."""
    n, d = x.shape
    lower, upper = ideal_fourths(np.sort(x.T))
    scales = np.minimum(x.std(axis=0, ddof=1), (upper - lower) / 1.34)
    if d == 1:
        return scales
    ball = math.pi ** (d / 2) / math.gamma(d / 2 + 1)
    wide = 8 * d * (d + 2) * (d + 4) * (2 * math.sqrt(math.pi)) ** d / ((2 * d + 1) * ball)
    return scales * {2: 1.77, 3: 2.78}.get(d, wide) * n ** (-1 / (d + 4))


def kernel_estimates(x: Floats, y: Floats, radii: Floats, targets: Floats) -> Floats:
    """The local plane's height at each target; NA where too few points have weight."""
    order = x[:, 0].argsort()
    columns, y = x[order].T.copy(), y[order]
    estimates = np.full(len(targets), NA)
    finite = np.flatnonzero(np.isfinite(targets).all(axis=1))
    finite = finite[targets[finite, 0].argsort()]
    if x.shape[1] == 1 and min(len(x), len(finite)) >= _WORTH_RUNNING_SUMS:
        stretches = np.floor(targets[finite, 0] / radii[0])
        for rows in np.split(finite, np.flatnonzero(np.diff(stretches)) + 1):
            estimates[rows] = _by_running_sums(columns[0], y, radii[0], targets[rows, 0])
        finite = finite[np.isnan(estimates[finite])]
    size = max(1, _BLOCK_ENTRIES // x.size)
    for start in range(0, len(finite), size):
        rows = finite[start : start + size]
        reach = targets[rows[[0, -1]], 0] + radii[0] * np.array([-1.001, 1.001])
        near = slice(*columns[0].searchsorted(reach))
        offsets = (columns[:, None, near] - targets[rows].T[:, :, None]) / radii[:, None, None]
        estimates[rows] = _local_planes(offsets, y[near], (targets[rows] / radii).T)
    return estimates


def _by_running_sums(x: Floats, y: Floats, radius: float, targets: Floats) -> Floats:
    """Local lines at sorted targets within a radius of each other, in linear time.

    The weights are a quadratic in x, so each weighted sum combines differences of running sums of
    powers. An estimate is NaN where those differences would cancel too much.
    """
    starts, stops = x.searchsorted(targets - radius), x.searchsorted(targets + radius)
    near = slice(starts[0], stops[-1])
    u, t = (x[near] - targets[0]) / radius, (targets - targets[0]) / radius
    level = y[near].mean() if len(u) else 0.0
    powers = np.vander(u, 5, increasing=True).T
    running = np.zeros((2, 5, len(u) + 1))
    np.cumsum([powers, powers * (y[near] - level)], axis=2, out=running[:, :, 1:])
    sums = running[:, :, stops - near.start] - running[:, :, starts - near.start]
    weighted = (1 - t * t) * sums[:, :3] + 2 * t * sums[:, 1:4] - sums[:, 2:]
    (w, wu, wuu), (wy, wuy, _) = weighted
    with np.errstate(all="ignore"):
        spread = wuu - wu * wu / w
        lines = level + wy / w + (wuy - wu * wy / w) / spread * (t - wu / w)
    return np.where(np.minimum(w, spread) > _LEAST_SHARE * len(u), lines, np.nan)


def _local_planes(offsets: Floats, y: Floats, origins: Floats) -> Floats:
    """Gram-Schmidt for all targets at once, passing over a column that adds nothing at one."""
    weights = np.maximum(1 - np.einsum("dtn,dtn->tn", offsets, offsets), 0)
    has_enough = np.count_nonzero(weights, axis=1) > len(offsets)
    weights /= np.where(has_enough, weights.sum(axis=1), 1.0)[:, None]
    means = np.vecdot(offsets, weights)
    offsets -= means[:, :, None]
    squared_norms = np.vecdot(offsets * weights, offsets) + (means + origins) ** 2
    estimates, at_target = weights @ y, -means
    centred = y - estimates[:, None]
    for j, column in enumerate(offsets):
        weighted = column * weights
        left = np.vecdot(weighted, column)
        left[left <= DEFAULT_TOL**2 * squared_norms[j]] = np.inf
        estimates += at_target[j] * np.vecdot(weighted, centred) / left
        shares = np.vecdot(offsets[j + 1 :], weighted) / left
        offsets[j + 1 :] -= shares[:, :, None] * column
        at_target[j + 1 :] -= shares * at_target[j]
    return np.where(has_enough, estimates, NA)
