"""Draws of small counts: a draw is how many of the cumulative probabilities a uniform passes."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from rlike.numerics.arrays import Floats

# Below this many draws a plain loop beats NumPy's overhead.
LOOP_LIMIT = 20
MOST_STEPS = 255


def inverted_once(uniform: float, cumulative: Iterable[float]) -> int:
    drawn = 0
    for total in cumulative:
        if uniform < total:
            break
        drawn += 1
    return drawn


def inverted(uniforms: Floats, cumulative: Iterable[Floats | float]) -> Floats:
    drawn = np.zeros(len(uniforms), np.uint8)
    for total in cumulative:
        passed = uniforms >= total
        if not np.count_nonzero(passed):
            break
        drawn += passed
    return drawn.astype(float)
