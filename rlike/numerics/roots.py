"""Brent's root finder (1973), taking the steps that R's `uniroot` takes.

R stops at a tolerance near 1e-4 and prints seven digits of the root, so the path shows in the
output. SciPy's `brentq` judges an interpolated step by the step before last, not by the last one,
and ends elsewhere.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

_EPSILON = 2.0**-52
DEFAULT_TOLERANCE = _EPSILON**0.25


class Root(NamedTuple):
    """`precision` is the width of the last bracket. It is NaN if the steps ran out."""

    x: float
    steps: int
    precision: float


def find_root(
    function: Callable[[float], float],
    lower: float,
    upper: float,
    tolerance: float = DEFAULT_TOLERANCE,
    most_steps: int = 1000,
) -> Root:
    """A root of a function that changes sign between `lower` and `upper`."""
    last, best = (lower, function(lower)), (upper, function(upper))
    for x, value in (last, best):
        if value == 0:
            return Root(x, 0, 0.0)
    across = last
    for steps in range(most_steps + 1):
        last_step = best[0] - last[0]
        if abs(across[1]) < abs(best[1]):
            last, best, across = best, across, best
        least = 2 * _EPSILON * abs(best[0]) + tolerance / 2
        step = (across[0] - best[0]) / 2
        if abs(step) <= least or best[1] == 0:
            return Root(best[0], steps, abs(2 * step))
        if abs(last_step) >= least and abs(last[1]) > abs(best[1]):
            guess = _interpolated_step(last, best, across)
            is_inside = guess * math.copysign(1, step) < 1.5 * abs(step) - least / 2
            step = guess if is_inside and abs(guess) < abs(last_step) / 2 else step
        x = best[0] + math.copysign(max(abs(step), least), step)
        last, best = best, (x, function(x))
        if (best[1] > 0 and across[1] > 0) or (best[1] < 0 and across[1] < 0):
            across = last
    return Root(best[0], most_steps, math.nan)


def _interpolated_step(*points: tuple[float, float]) -> float:
    """From the best point, by the secant or else by a parabola in the function's values."""
    (a, fa), (b, fb), (c, fc) = points
    s = fb / fa
    if a == c:
        above, below = (c - b) * s, 1 - s
    else:
        q, r = fa / fc, fb / fc
        above, below = s * ((c - b) * q * (q - r) - (b - a) * (r - 1)), (q - 1) * (r - 1) * (s - 1)
    return -above / below if below else math.inf
