"""The exact distribution of two-way tables with given margins.

A table's chance is a constant over the product of its cells' factorials; call the log of that
product its rarity. Tables are built a column at a time. What may follow some columns depends only
on the row totals still to be used, in any order, so partial tables are pooled by those totals and
then by their rarity. The last two columns, which have the most fillings, are never joined to the
others: their rarities are sorted, and each partial table looks up how many are rare enough.
"""

from __future__ import annotations

from collections import defaultdict
from typing import Any, TypeAlias

import numpy as np
import scipy

from rlike.errors import RlikeError
from rlike.numerics.arrays import Floats, Ints

SAME_RARITY = 1e-7
# Work is counted in array entries, of which a turn of a Python loop costs about this many.
_LOOP_COST = 100
_MOST_WORK = 100_000_000
_MOST_FILLINGS = 3_000_000
_TOO_LARGE = "the table is too large for an exact test; use simulate.p.value = TRUE"

# For each set of row totals left: the distinct rarities, and the number of ways to reach each.
Pools: TypeAlias = dict[tuple[int, ...], tuple[Floats, Floats]]


def rarity(cells: Floats | Ints) -> Any:
    """The sum of the log factorials along the last axis."""
    return scipy.special.gammaln(cells + 1.0).sum(axis=-1)


class _Budget:
    def __init__(self) -> None:
        self.left = _MOST_WORK

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise RlikeError(_TOO_LARGE)


def chance_of_as_rare(counts: Floats) -> float:
    """The chance of a table with these margins, none of them zero, that is no likelier."""
    if min(counts.shape) < 2:
        return 1.0
    counts = counts.T if len(counts) > counts.shape[1] else counts
    rows, columns = counts.sum(axis=1), np.sort(counts.sum(axis=0))
    pools: Pools = {tuple(sorted(map(int, rows))): (np.zeros(1), np.ones(1))}
    budget = _Budget()
    for total in columns[:-2]:
        pools = _with_column(pools, int(total), budget)
    threshold = rarity(counts.ravel()) - SAME_RARITY
    constant = rarity(rows) + rarity(columns) - rarity(rows.sum(keepdims=True))
    log_factorials = scipy.special.gammaln(np.arange(rows.max() + 1) + 1)
    chance = 0.0
    for totals, (rarities, ways) in pools.items():
        cells = _fillings(totals, int(columns[-2]))
        budget.spend(cells.size + _LOOP_COST)
        endings = np.sort((log_factorials[cells] + log_factorials[totals - cells]).sum(axis=1))
        rarer = np.append(np.exp(endings[0] - endings)[::-1].cumsum()[::-1], 0)
        shares = rarer[np.searchsorted(endings, threshold - rarities)]
        chance += (ways * np.exp(constant - rarities - endings[0])) @ shares
    return min(1.0, float(chance))


def _with_column(pools: Pools, total: int, budget: _Budget) -> Pools:
    arrivals = defaultdict(list)
    for totals, (rarities, ways) in pools.items():
        cells = _fillings(totals, total)
        budget.spend(len(cells) * (5 * len(ways) + _LOOP_COST))
        for left, added in zip(np.sort(totals - cells).tolist(), rarity(cells), strict=True):
            arrivals[tuple(left)].append((rarities + added, ways))
    pooled: Pools = {}
    for left, parts in arrivals.items():
        rarities, ways = map(np.concatenate, zip(*parts, strict=True))
        _, first, same = np.unique(rarities.round(9), return_index=True, return_inverse=True)
        pooled[left] = rarities[first], np.bincount(same, ways).astype(float)
    return pooled


def _fillings(totals: tuple[int, ...], total: int) -> Ints:
    """Every column with this total that fits within the row totals, one in each row."""
    cells: list[Ints] = []
    left = np.array([total])
    for row, room in enumerate(totals[:-1]):
        least = np.maximum(0, left - sum(totals[row + 1 :]))
        choices = np.minimum(left, room) - least + 1
        if choices.sum() > _MOST_FILLINGS:
            raise RlikeError(_TOO_LARGE)
        cell = np.arange(choices.sum()) + (least - choices.cumsum() + choices).repeat(choices)
        cells = [*(earlier.repeat(choices) for earlier in cells), cell]
        left = left.repeat(choices) - cell
    return np.array([*cells, left]).T
