"""The median slope of all pairs of points, without forming the pairs.

Sort the points by y - t x. As t grows, two points change places when t passes their slope. So the
slopes below t are the inversions between the order at t and the order at minus infinity, and the
slopes between two values are the inversions between their orders. Inversions can be counted,
sampled or listed in n log n time. A sample shows where the wanted ranks lie, counts confirm it,
and after two or three rounds few enough slopes are left to list (Dillencourt, Mount and Netanyahu
1992). The random numbers affect only the time that this takes.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.order_statistics import median_weights
from rlike.numerics.ranking import stable_order

_FEW_POINTS = 300
_FEW_SLOPES = 2**14
# Slopes that differ by less than this share are one tied value.
_RESOLUTION = 2.0**-50


class _Cut(NamedTuple):
    """A trial slope, the order of the points there, and how many slopes are less."""

    slope: float
    order: Ints
    below: int


def median_slope(
    x: Floats, y: Floats, groups: Ints | None = None, harrell_davis: bool = False
) -> float:
    """The median over pairs that differ in `x` and share a group; NaN if there are none."""
    if len(x) <= _FEW_POINTS:
        apart = x[:, None] < x
        if groups is not None:
            apart &= groups[:, None] == groups
        slopes = np.sort((y - y[:, None])[apart] / (x - x[:, None])[apart])
        if not len(slopes):
            return math.nan
        ranks, weights = median_weights(len(slopes), harrell_davis)
        return float(slopes[ranks.start : ranks.stop] @ weights)
    search = _Search(x, y, groups)
    lowest, highest = _Cut(-math.inf, np.arange(len(x)), 0), search.cut(math.inf)
    if not highest.below:
        return math.nan
    ranks, weights = median_weights(highest.below, harrell_davis)
    return float(search.select(ranks, lowest, highest) @ weights)


class _Search:
    def __init__(self, x: Floats, y: Floats, groups: Ints | None) -> None:
        order = _lexical_order(y, x, groups)
        self.x, self.y = x[order], y[order]
        self.groups = None if groups is None else groups[order]
        self.random = np.random.default_rng(0)

    def cut(self, slope: float) -> _Cut:
        if slope == math.inf:
            order = _lexical_order(np.arange(len(self.x), dtype=float), -self.x, self.groups)
        else:
            head, tail = _exact_residuals(self.x, self.y, slope)
            order = _lexical_order(tail, head, self.groups)
        return _Cut(slope, order, sum(int(counts.sum()) for *_, counts in _inversion_runs(order)))

    def select(self, ranks: range, low: _Cut, high: _Cut) -> Floats:
        """The slopes of those `ranks` that lie between two cuts, in order."""
        start, stop = (
            max(ranks.start, low.below) - low.below,
            min(ranks.stop, high.below) - low.below,
        )
        count = high.below - low.below
        if start >= stop:
            return np.empty(0)
        if count <= _FEW_SLOPES + 6 * len(self.x):
            return self._slopes(low, high, np.arange(count))[start:stop]
        size = _FEW_SLOPES // 4 + 2 * len(self.x)
        sample = self._slopes(low, high, np.sort(self.random.integers(count, size=size)))
        trials = [
            t for t in _trial_slopes(sample, start, stop, count) if low.slope < t < high.slope
        ]
        if not trials:
            return np.full(stop - start, sample[size // 2])
        cuts = [low, *map(self.cut, trials), high]
        return np.concatenate([self.select(ranks, *pair) for pair in itertools.pairwise(cuts)])

    def _slopes(self, low: _Cut, high: _Cut, picks: Ints) -> Floats:
        """Sorted slopes between two cuts. `picks` are inversions, by their increasing numbers."""
        places = np.empty_like(low.order)
        places[low.order] = np.arange(len(places))
        parts, passed = [], 0
        for values, lesser, first, counts in _inversion_runs(places[high.order]):
            ends = passed + counts.cumsum()
            chosen = picks[picks.searchsorted(passed) : picks.searchsorted(ends[-1])]
            run = ends.searchsorted(chosen, "right")
            i = low.order[lesser[run]]
            j = low.order[values[first[run] + chosen - ends[run] + counts[run]]]
            parts.append((self.y[j] - self.y[i]) / (self.x[j] - self.x[i]))
            passed = int(ends[-1])
        return np.sort(np.concatenate(parts))


def _trial_slopes(sample: Floats, start: int, stop: int, count: int) -> list[float]:
    """Values that very likely enclose the ranks. Heavily tied ends are fenced off on both sides."""
    size, margin = len(sample), 1.5 * math.sqrt(len(sample))
    least = float(sample[max(0, int(start / count * size - margin))])
    most = float(sample[min(size - 1, int(stop / count * size + margin))])
    (under, over_least), (under_most, over) = _fences(least), _fences(most)
    if sample.searchsorted(over) - sample.searchsorted(under) < size / 4:
        return [under, over]
    return sorted({under, over_least, under_most, over})


def _fences(slope: float) -> tuple[float, float]:
    gap = max(abs(slope) * _RESOLUTION, 1e-200)
    return slope - gap, slope + gap


def _lexical_order(minor: Floats, major: Floats, groups: Ints | None) -> Ints:
    order = stable_order(major)
    if not np.diff(major[order]).all():
        order = stable_order(minor)
        order = order[stable_order(major[order])]
    return order if groups is None else order[stable_order(groups[order])]


def _exact_residuals(x: Floats, y: Floats, slope: float) -> tuple[Floats, Floats]:
    """y - slope * x in twice the precision (Dekker 1971), so that rounding misplaces no pair."""
    (x_high, x_low), (t_high, t_low) = _halves(x), _halves(np.array(-slope))
    product = -slope * x
    lost = (t_high * x_high - product) + t_high * x_low + t_low * x_high + t_low * x_low
    head, tail = _two_sum(y, product)
    return _two_sum(head, tail + lost)


def _halves(values: Floats) -> tuple[Floats, Floats]:
    spread = values * (2**27 + 1)
    high = spread - (spread - values)
    return high, values - high


def _two_sum(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    total = a + b
    share = total - a
    return total, (a - (total - share)) + (b - share)


def _inversion_runs(permutation: Ints) -> Iterator[tuple[Ints, Ints, Ints, Ints]]:
    """Every inversion: `lesser[i]` came after the `counts[i]` values from `values[first[i]]` on.

    A radix sort from the top bit splits each block of values into its lesser and greater halves,
    keeping their order. A lesser value moves left by one place for each greater one before it, and
    those are the first of the greater half.
    """
    values = permutation.astype(np.int32)
    n = len(values)
    positions = np.arange(n)
    for bit in reversed(range((n - 1).bit_length())):
        is_greater, half = values & (1 << bit) != 0, 1 << bit
        before = np.flatnonzero(~is_greater)
        lower_half = positions & half == 0
        after = np.flatnonzero(lower_half)
        lesser, split = values[before], np.empty_like(values)
        split[after] = lesser
        split[~lower_half] = values.compress(is_greater)
        values = split
        yield values, lesser, (after | (half - 1)) + 1, before - after
