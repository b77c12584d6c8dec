"""R's round numbers: evenly spaced multiples of 1, 2 or 5 times a power of ten."""

from __future__ import annotations

import math
import sys

import numpy as np

from rlike.numerics.arrays import Floats

_SLACK = 1e-10


def round_numbers(
    low: float, high: float, n: int = 5, min_n: int | None = None, bias: float = 1.5
) -> Floats:
    """About `n` round intervals, and at least `min_n`, that cover `low` to `high`.

    A larger `bias` favours the larger of two neighbouring units.
    """
    min_n = n // 3 if min_n is None else min_n
    unit = _unit(_cell(low, high, n, min_n), bias)
    first, last = math.floor(low / unit + 1e-7), math.ceil(high / unit - 1e-7)
    while first * unit > low + _SLACK * unit:
        first -= 1
    while last * unit < high - _SLACK * unit:
        last += 1
    if (lacking := min_n - (last - first)) > 0:
        # An odd one is added on the side of zero.
        below = lacking // 2 + (lacking % 2 if first >= 0 else 0)
        first, last = first - below, last + lacking - below
    numbers = np.linspace(min(first * unit, low), max(last * unit, high), last - first + 1)
    return np.where(np.abs(numbers) < 1e-14 * unit, 0.0, numbers)


def _cell(low: float, high: float, n: int, min_n: int) -> float:
    """The interval that would be ideal if it did not have to be round."""
    size = max(abs(low), abs(high))
    if size == 0:
        return 0.75 / max(1, min_n)
    if high - low >= size * 4.2 * max(1, n) * sys.float_info.epsilon:
        return max((high - low) / max(1, n), sys.float_info.min)
    return 0.75 * (9 + size / 10 if size > 10 else size) / max(1, min_n)


def _unit(cell: float, bias: float) -> float:
    base = unit = 10.0 ** math.floor(math.log10(cell))
    for multiple, favour in ((2, bias), (5, 0.5 + 1.5 * bias), (10, bias)):
        if multiple * base - cell >= favour * (cell - unit):
            break
        unit = multiple * base
    return unit
