"""The chance that a weighted sum of squared standard normals is negative, by Pan's method.

Sort the negative weights from the farthest. The chance is an alternating sum of integrals of
|y|^(m/2 - 1) / sqrt(prod |y - weight|) / pi: between the first and second weights, the third and
fourth, and so on, the last ending at zero if one is left over. Each is infinite at both ends in
just the way that Chebyshev's rule absorbs.
"""

from __future__ import annotations

import numpy as np

from rlike.numerics.arrays import Floats


def sign_chances(weights: Floats, n_points: int) -> tuple[float, float]:
    """The chances that the sum is below zero and above it, from `n_points` in each integral."""
    if np.count_nonzero(weights < 0) > np.count_nonzero(weights > 0):
        above, below = sign_chances(-weights, n_points)
        return below, above
    weights = np.sort(weights[weights != 0])
    ends = np.append(weights[weights < 0], 0.0)
    starts, stops = ends[:-1:2, None], ends[1::2, None]
    nodes = np.cos((np.arange(n_points) + 0.5) * np.pi / n_points)
    y = (starts + stops) / 2 + (stops - starts) / 2 * nodes
    with np.errstate(all="ignore"):
        logs = np.log(np.abs(y[..., None] / (y[..., None] - weights))).sum(axis=2) / 2
        heights = np.exp(logs) * np.sqrt((y - starts) * (stops - y)) / -y
    areas = heights.mean(axis=1)
    below = float(areas[::2].sum() - areas[1::2].sum())
    return below, 1 - below
