"""Fisher's exact test of independence in a table of counts."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from rlike.errors import RlikeError, warn
from rlike.inference.contingency import (
    count_table,
    no_likelier_mass,
    simulated_tables,
    simulation_note,
)
from rlike.inference.htest import HTest, Interval, named
from rlike.inference.tails import Alternative, choose_tail, tail_areas
from rlike.language import r_function
from rlike.numerics.arrays import Floats, greatest
from rlike.numerics.distributions.discrete import log_choose
from rlike.numerics.distributions.tables import SAME_RARITY, chance_of_as_rare, rarity
from rlike.numerics.roots import find_root
from rlike.values import Data

_METHOD = "Fisher's Exact Test for Count Data"
_LEAST_ODDS = 2.0**-52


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
    table, label = count_table(x, y)
    counts = np.rint(table.array)
    if counts.ndim != 2:
        raise RlikeError("'x' must be a table with at least 2 rows and columns, or 'y' be given")
    if not np.allclose(counts, table.array):
        warn("'x' has been rounded to integer")
    if counts.shape != (2, 2):
        counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
        method = _METHOD + (simulation_note(b) if simulate_p_value else "")
        p_value = _simulated_p_value(counts, b) if simulate_p_value else chance_of_as_rare(counts)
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
        weights = np.exp(logs - greatest(logs))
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


def _simulated_p_value(counts: Floats, replicates: int) -> float:
    rarities = rarity(simulated_tables(counts, replicates).reshape(replicates, -1))
    as_rare = rarities >= rarity(counts.ravel()) - SAME_RARITY
    return (1 + int(as_rare.sum())) / (replicates + 1)
