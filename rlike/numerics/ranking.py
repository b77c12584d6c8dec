"""The order of numbers, and the ranks, ties and concordance of those that have no NaN."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlike.numerics.arrays import Floats, Ints, has_na

# Up to this length, comparing every pair is quicker than sorting.
_ALL_PAIRS_LIMIT = 100
_FIRST_BLOCK = 16
_SHORT = 2000


def stable_order(key: Floats | Ints) -> Ints:
    """The positions that sort the key, with ties in their first order and NaN last."""
    if len(key) < _SHORT:
        return key.argsort(kind="stable")
    if has_na(key):
        missing = np.isnan(key)
        present = (~missing).nonzero()[0]
        return np.concatenate([present[stable_order(key[present])], missing.nonzero()[0]])
    if max(-key.min(), key.max()) < 2**15 and ((small := key.astype(np.int16)) == key).all():
        return small.argsort(kind="stable")
    return _order_by_leading_bits(key)


def _order_by_leading_bits(key: Floats | Ints) -> Ints:
    """NumPy sorts integers five times as fast as it finds an order, so sort the positions along.

    Each position takes the place of its number's last bits. Numbers that differ only in those
    come out side by side, and are then put right.
    """
    last_bits = (1 << len(key).bit_length()) - 1
    packed = np.add(key, 0.0, dtype=float).view(np.int64)
    packed ^= (packed >> 63) & (2**63 - 1)  # Now the integers rise as the numbers do.
    packed &= ~last_bits
    packed |= np.arange(len(key))
    packed.sort()
    order = packed & last_bits
    packed |= last_bits
    is_tied = np.zeros(len(key) + 1, bool)
    np.equal(packed[1:], packed[:-1], out=is_tied[1:-1])
    places = (is_tied[1:] | is_tied[:-1]).nonzero()[0]
    tied = order[places]
    order[places] = tied[key[tied].argsort(kind="stable")]
    return order


class Ranking(NamedTuple):
    """Average ranks from 1, and how many times each distinct value occurs."""

    ranks: Floats
    tie_sizes: Floats

    @property
    def has_ties(self) -> bool:
        return len(self.tie_sizes) < len(self.ranks)

    @property
    def tied_cubes(self) -> float:
        """The sum of t³ - t over the ties, by which they shrink the variance of the ranks."""
        return float(self.tie_sizes @ (self.tie_sizes * self.tie_sizes - 1))


def ranking(values: Floats) -> Ranking:
    order, bounds = _sorted_runs(values)
    sizes, ranks = np.subtract(bounds[1:], bounds[:-1], dtype=float), np.empty(len(values))
    middles = bounds[1:] - (sizes - 1) / 2
    ranks[order] = _spread(middles, bounds)
    return Ranking(ranks, sizes)


def column_ranks(columns: Floats) -> Floats:
    """The ranks within each column, ties sharing their mean."""
    return np.array([ranking(column).ranks for column in columns.T]).T


def _sorted_runs(values: Floats) -> tuple[Ints, Ints]:
    order = stable_order(values)
    return order, _run_bounds(values[order])


def _spread(labels: NDArray[Any], bounds: Ints) -> NDArray[Any]:
    """Each run's label, once for each of its entries."""
    return labels if len(labels) == bounds[-1] else labels.repeat(bounds[1:] - bounds[:-1])


def _run_bounds(ordered: Floats | Ints) -> Ints:
    """Where each run of equal values starts, and then where the last one ends."""
    changes = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:-1])
    return changes.nonzero()[0]


class Concordance(NamedTuple):
    """Kendall's score, concordant less discordant pairs, and the ties in each variable."""

    score: float
    x_ties: Floats
    y_ties: Floats

    @property
    def tau(self) -> float:
        """Kendall's tau-b; NaN if a variable is constant."""
        n = self.x_ties.sum()
        untied = (n * n - self.x_ties @ self.x_ties) * (n * n - self.y_ties @ self.y_ties) / 4
        return float(self.score / untied**0.5) if untied else np.nan


def concordance(x: Floats, y: Floats) -> Concordance:
    """Knight's method: sort by x and then y, and count the inversions left in y."""
    n = len(x)
    (x_codes, x_ties), (y_codes, y_ties) = _dense_codes(x), _dense_codes(y)
    if n <= _ALL_PAIRS_LIMIT:
        agreements = np.sign(x_codes[:, None] - x_codes) * np.sign(y_codes[:, None] - y_codes)
        return Concordance(float(agreements.sum() / 2), x_ties, y_ties)
    if len(x_ties) < len(y_ties):
        x_codes, y_codes = y_codes, x_codes
    pairs = np.sort(x_codes.astype(np.int64) << 32 | y_codes)
    joint_ties = np.diff(_run_bounds(pairs)).astype(float)
    untied = (n * n - x_ties @ x_ties - y_ties @ y_ties + joint_ties @ joint_ties) / 2
    return Concordance(float(untied - 2 * _inversions(pairs.astype(np.int32))), x_ties, y_ties)


def _dense_codes(values: Floats) -> tuple[Ints, Floats]:
    order, bounds = _sorted_runs(values)
    codes = np.empty(len(values), np.int32)
    codes[order] = _spread(np.arange(len(bounds) - 1, dtype=np.int32), bounds)
    return codes, np.subtract(bounds[1:], bounds[:-1], dtype=float)


def _inversions(codes: Ints) -> int:
    """The pairs of codes, each below 2**30, in which the earlier is the greater.

    This is a merge sort that leaves the merging to NumPy. Within each block the entries of the
    right half are marked in their lowest bit. Sorting moves each of them left by one place for
    every greater entry of the left half, so the marks' places tell the count.
    """
    keys = np.append(codes << 1, np.full(-len(codes) % _FIRST_BLOCK, 2**31 - 2, np.int32))
    columns = keys.reshape(-1, _FIRST_BLOCK).T.copy()
    gaps = range(1, _FIRST_BLOCK)
    total = int(sum(np.count_nonzero(columns[:-gap] > columns[gap:]) for gap in gaps))
    half = _FIRST_BLOCK
    while half < len(keys):
        whole = len(keys) - len(keys) % (2 * half)
        for blocks in (keys[:whole].reshape(-1, 2 * half), keys[None, whole:]):
            if blocks.size and blocks.shape[1] > half:
                total += _merge(blocks, half)
        half *= 2
    return int(total)


def _merge(blocks: Ints, half: int) -> int:
    count, width = blocks.shape
    blocks[:, half:] |= 1
    blocks.sort(axis=1)
    marks = blocks & 1
    blocks ^= marks
    places_before = count * (width - half) * (width + half - 1) // 2
    return places_before - int(marks.sum(axis=0, dtype=np.int32) @ np.arange(width))
