"""Fisher's exact test of independence in a table of counts."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
import scipy

from rlike.errors import RlikeError, warn
from rlike.inference.contingency import (
    count_table,
    no_likelier_mass,
    simulated_tables,
    simulation_note,
)
from rlike.inference.htest import HTest, Interval, named
from rlike.inference.tails import Alternative, choose_tail, tail_areas
from rlike.language import one_of, r_function
from rlike.numerics.arrays import Floats
from rlike.numerics.distributions.discrete import log_choose
from rlike.numerics.roots import find_root
from rlike.values import Data

_METHOD = "Fisher's Exact Test for Count Data"
_LEAST_ODDS = 2.0**-52
_MOST_COLUMNS_TRIED = 300_000
_MOST_PARTIAL_TABLES = 30_000_000
_LOG_TOLERANCE = 1e-7

Totals: TypeAlias = tuple[int, ...]


@r_function("fisher.test", package="stats")
def fisher_test(
    x: Data,
    y: Data = None,
    *,
    or_: float = 1,
    alternative: Alternative = "two.sided",
    conf_int: bool = True,
    conf_level: float = 0.95,
    simulate_p_value: bool = False,
    b: int = 2000,
) -> HTest:
    """Fisher's exact test of a table or of two factors; for 2 x 2, with the odds ratio."""
    alternative = one_of("alternative", alternative, Alternative)
    table, label = count_table(x, y)
    counts = np.rint(table.array)
    if counts.ndim != 2:
        raise RlikeError("'x' must be a table with at least 2 rows and columns, or 'y' be given")
    if not np.allclose(counts, table.array):
        warn("'x' has been rounded to integer")
    if counts.shape != (2, 2):
        counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
        method = _METHOD + (simulation_note(b) if simulate_p_value else "")
        p_value = _simulated_p_value(counts, b) if simulate_p_value else _exact_p_value(counts)
        return HTest(method, label, p_value, alternative=alternative)
    if not or_ >= 0:
        raise RlikeError(f"'or' must be a single number between 0 and Inf, not {or_}")
    corner = _Corner(counts)
    return HTest(
        _METHOD,
        label,
        corner.p_value(or_, alternative),
        conf_int=corner.interval(alternative, conf_level) if conf_int else None,
        estimate=named({"odds ratio": corner.estimate()}),
        null_value=named({"odds ratio": or_}),
        alternative=alternative,
    )


class _Corner:
    """The first cell of a 2 x 2 table, whose distribution depends on the odds ratio alone."""

    def __init__(self, counts: Floats) -> None:
        (first, second), row = counts.sum(axis=0), counts[0].sum()
        self.values = np.arange(max(0, row - second), min(row, first) + 1)
        self.log_ways = log_choose(first, self.values) + log_choose(second, row - self.values)
        self.place = int(counts[0, 0] - self.values[0])
        self.is_least, self.is_most = self.place == 0, self.place == len(self.values) - 1

    def masses(self, odds: float) -> Floats:
        if odds in (0, math.inf):
            return (self.values == self.values[-1 if odds else 0]).astype(float)
        logs = self.log_ways + math.log(odds) * self.values
        weights = np.exp(logs - logs.max())
        return weights / weights.sum()

    def tails(self, odds: float) -> tuple[float, float]:
        masses = self.masses(odds)
        return masses[: self.place + 1].sum(), masses[self.place :].sum()

    def p_value(self, odds: float, alternative: Alternative) -> float:
        if alternative != "two.sided":
            return choose_tail(alternative, *self.tails(odds))
        masses = self.masses(odds)
        return no_likelier_mass(masses, masses[self.place])

    def estimate(self) -> float:
        """The conditional maximum likelihood estimate."""
        if self.is_least or self.is_most:
            return 0 if self.is_least else math.inf
        return _odds_where(lambda odds: self.masses(odds) @ self.values - self.values[self.place])

    def interval(self, alternative: Alternative, conf_level: float) -> Interval:
        below, above = tail_areas(alternative, conf_level)
        lower, upper = 0.0, math.inf
        if below and not self.is_least:
            lower = _odds_where(lambda odds: self.tails(odds)[1] - below)
        if above and not self.is_most:
            upper = _odds_where(lambda odds: above - self.tails(odds)[0])
        return Interval((lower, upper), conf_level)


def _odds_where(rising: Callable[[float], float]) -> float:
    """The root of a rising function, sought as itself if below 1 and as its inverse if above."""
    if rising(1) >= 0:
        return find_root(rising, 0, 1).x
    return 1 / find_root(lambda inverse: rising(1 / inverse), _LEAST_ODDS, 1).x


def _log_factorials(counts: Floats) -> Floats:
    return scipy.special.gammaln(counts + 1)


def _simulated_p_value(counts: Floats, replicates: int) -> float:
    rarities = _log_factorials(simulated_tables(counts, replicates)).sum(axis=(1, 2))
    as_rare = rarities >= _log_factorials(counts).sum() - _LOG_TOLERANCE
    return (1 + int(as_rare.sum())) / (replicates + 1)


def _exact_p_value(counts: Floats) -> float:
    """Sum the chances of all tables as rare as this one, adding a column at a time.

    A table's chance is a constant over the product of its cells' factorials; call the log of that
    product its rarity. What may follow some columns depends only on the row totals still to be
    used, in any order, so partial tables are pooled by those totals and then by their rarity.
    """
    counts = counts.T if len(counts) > counts.shape[1] else counts
    rows, columns = counts.sum(axis=1), np.sort(counts.sum(axis=0))
    partial = {tuple(sorted(map(int, rows))): (np.zeros(1), np.ones(1))}
    budget = _Budget()
    for total in columns[:-1]:
        partial = _with_column(partial, int(total), budget)
    threshold = _log_factorials(counts).sum() - _LOG_TOLERANCE
    constant = _log_factorials(np.append(rows, columns)).sum() - math.lgamma(rows.sum() + 1)
    p_value = 0.0
    for last_column, (rarities, ways) in partial.items():
        rarities = rarities + sum(math.lgamma(cell + 1) for cell in last_column)
        p_value += (ways * np.exp(constant - rarities))[rarities >= threshold].sum()
    return min(1.0, float(p_value))


class _Budget:
    def __init__(self) -> None:
        self.columns = self.tables = 0

    def spend(self, tables: int) -> None:
        self.columns += 1
        self.tables += tables
        if self.columns > _MOST_COLUMNS_TRIED or self.tables > _MOST_PARTIAL_TABLES:
            raise RlikeError(
                "the table is too large for an exact test; use simulate.p.value = TRUE"
            )


def _with_column(
    partial: dict[Totals, tuple[Floats, Floats]], total: int, budget: _Budget
) -> dict[Totals, tuple[Floats, Floats]]:
    arrivals = defaultdict(list)
    for totals, (rarities, ways) in partial.items():
        for cells in _columns_within(totals, total):
            budget.spend(len(ways))
            left = tuple(sorted(room - cell for room, cell in zip(totals, cells, strict=True)))
            arrivals[left].append((rarities + sum(math.lgamma(cell + 1) for cell in cells), ways))
    pooled = {}
    for left, parts in arrivals.items():
        rarities, ways = map(np.concatenate, zip(*parts, strict=True))
        _, first, same = np.unique(rarities.round(9), return_index=True, return_inverse=True)
        pooled[left] = rarities[first], np.bincount(same, ways)
    return pooled


def _columns_within(totals: Totals, total: int) -> Iterator[Totals]:
    if len(totals) == 1:
        yield (total,)
        return
    for cell in range(max(0, total - sum(totals[1:])), min(total, totals[0]) + 1):
        for others in _columns_within(totals[1:], total - cell):
            yield (cell, *others)
