"""Wilcoxon's two statistics as functions of a shift, and the intervals that invert them."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
import scipy

from rlike.errors import RlikeError, warn
from rlike.inference.htest import Interval, NamedNumber
from rlike.inference.tails import Alternative, tail_areas
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import signif
from rlike.numerics.distributions.ranks import rank_sum_cumulative, signed_rank_cumulative
from rlike.numerics.ranking import Ranking, ranking
from rlike.numerics.roots import find_root

_UNACHIEVABLE = "requested conf.level not achievable"


class Observed(NamedTuple):
    """A rank statistic, with its mean and variance under the null hypothesis."""

    value: float
    mean: float
    variance: float
    has_ties: bool

    def z(self, alternative: Alternative, correct: bool) -> float:
        distance = self.value - self.mean
        side = {"greater": 1, "less": -1}.get(alternative) or float(np.sign(distance))
        corrected = distance - 0.5 * side * correct
        return corrected / math.sqrt(self.variance) if self.variance > 0 else math.nan


class RankStatistic(ABC):
    """The statistic counts how many of its `differences` exceed the shift."""

    name: str
    title: str
    estimate_name: str
    x: Floats
    digits: float
    largest_sample: int
    has_zeros = False

    @abstractmethod
    def at(self, shift: float) -> Observed: ...

    @abstractmethod
    def cumulative(self) -> Floats:
        """The exact null distribution, which is symmetric."""

    @abstractmethod
    def differences(self) -> Floats: ...

    @abstractmethod
    def extremes(self) -> tuple[float, float]:
        """The least and the greatest of the differences."""

    def ranked(self, values: Floats) -> Ranking:
        return ranking(values if self.digits == math.inf else signif(values, self.digits))

    def exact_interval(
        self, alternative: Alternative, conf_level: float
    ) -> tuple[Interval, NamedNumber]:
        """Bauer's interval, and the estimate of Hodges and Lehmann."""
        differences, cumulative = np.sort(self.differences()), self.cumulative()
        below, above = tail_areas(alternative, conf_level)
        depth = max(1, int(np.searchsorted(cumulative, max(below, above) - 1e-14)))
        achieved = cumulative[depth - 1] * (2 if alternative == "two.sided" else 1)
        if achieved > 1.5 * (1 - conf_level):
            warn(_UNACHIEVABLE)
            conf_level = self._achieved_level(achieved)
        limits = (
            differences[depth - 1] if below else -np.inf,
            differences[-depth] if above else np.inf,
        )
        return Interval(limits, conf_level), NamedNumber(np.median(differences), self.estimate_name)

    def _achieved_level(self, alpha: float) -> float:
        return 1 - alpha

    def normal_interval(
        self, alternative: Alternative, conf_level: float, correct: bool, tolerance: float
    ) -> tuple[Interval, NamedNumber]:
        """The shifts at which the normal approximation starts to reject, and where it is zero."""
        least, most = self.extremes()
        if not math.isfinite(most - least):
            raise RlikeError("cannot compute a confidence interval with infinite values")
        below, above = tail_areas(alternative, conf_level)
        if least == most:
            warn("cannot compute confidence interval when all observations are zero or tied")
            limits = math.nan if below else -np.inf, math.nan if above else np.inf
            return Interval(limits, 0), NamedNumber(least, "midrange")

        def shift_for(z: float, correct: bool) -> float:
            def excess(shift: float) -> float:
                return self.at(shift).z(alternative, correct) - z

            if excess(least) <= 0 or excess(most) >= 0:
                return least if excess(least) <= 0 else most
            return find_root(excess, least, most, tolerance).x

        def limit(area: float, side: int) -> float:
            if not conf_level:
                return float(np.median(self.x))
            return shift_for(side * scipy.special.ndtri(area), correct)

        conf_level = self._reachable_level(alternative, conf_level, correct)
        below, above = tail_areas(alternative, conf_level)
        limits = limit(below, -1) if below else -np.inf, limit(above, 1) if above else np.inf
        return Interval(limits, conf_level), NamedNumber(shift_for(0, False), self.estimate_name)

    def _reachable_level(self, alternative: Alternative, conf_level: float, correct: bool) -> float:
        return conf_level


class SignedRank(RankStatistic):
    """Values equal to the hypothesised centre are left out."""

    name, title, estimate_name = "V", "Wilcoxon signed rank", "(pseudo)median"

    def __init__(self, x: Floats, centre: float, digits: float) -> None:
        self.x, self.digits = x[x != centre], digits
        self.largest_sample = len(self.x)
        self.has_zeros = len(self.x) < len(x)

    def at(self, shift: float) -> Observed:
        values = self.x[self.x != shift] - shift
        n, ranks = len(values), self.ranked(np.abs(values))
        variance = n * (n + 1) * (2 * n + 1) / 24 - ranks.tied_cubes / 48
        return Observed(ranks.ranks @ (values > 0), n * (n + 1) / 4, variance, ranks.has_ties)

    def cumulative(self) -> Floats:
        return signed_rank_cumulative(len(self.x))

    def differences(self) -> Floats:
        return np.add.outer(self.x, self.x)[np.triu_indices(len(self.x))] / 2

    def extremes(self) -> tuple[float, float]:
        return (self.x.min(), self.x.max()) if len(self.x) else (0, 0)

    def _achieved_level(self, alpha: float) -> float:
        return 1 - signif(np.array([alpha]), 2)[0]

    def _reachable_level(self, alternative: Alternative, conf_level: float, correct: bool) -> float:
        """Few values cannot reject at any shift; R then doubles the error rate until they can."""
        highest, lowest = (self.at(end).z(alternative, correct) for end in self.extremes())
        alpha = 1 - conf_level
        while 0 < alpha < 1:
            critical = -scipy.special.ndtri(alpha if alternative == "greater" else alpha / 2)
            reaches_below = alternative == "less" or highest >= critical
            if reaches_below and (alternative == "greater" or lowest <= -critical):
                break
            alpha *= 2
        if alpha > 1 - conf_level:
            warn(_UNACHIEVABLE)
            conf_level = max(0, 1 - alpha)
        return conf_level


class RankSum(RankStatistic):
    name, title, estimate_name = "W", "Wilcoxon rank sum", "difference in location"

    def __init__(self, x: Floats, y: Floats, digits: float) -> None:
        self.x, self.y, self.digits = x, y, digits
        self.largest_sample = max(len(x), len(y))

    def at(self, shift: float) -> Observed:
        m, n = len(self.x), len(self.y)
        ranks = self.ranked(np.concatenate([self.x - shift, self.y]))
        variance = m * n / 12 * (m + n + 1 - ranks.tied_cubes / ((m + n) * (m + n - 1)))
        return Observed(
            ranks.ranks[:m].sum() - m * (m + 1) / 2, m * n / 2, variance, ranks.has_ties
        )

    def cumulative(self) -> Floats:
        return rank_sum_cumulative(len(self.x), len(self.y))

    def differences(self) -> Floats:
        return np.subtract.outer(self.x, self.y).ravel()

    def extremes(self) -> tuple[float, float]:
        return self.x.min() - self.y.max(), self.x.max() - self.y.min()
