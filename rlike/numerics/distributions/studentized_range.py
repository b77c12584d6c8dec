"""The studentized range, by the quadrature and the search of Copenhaver and Holland (1988).

SciPy's version is more accurate but takes milliseconds a value, and its quantiles differ from R's
in the seventh digit, which `TukeyHSD` prints. The rules and tolerances here are the paper's.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
import scipy

from rlike.numerics.arrays import Bools, Floats
from rlike.numerics.distributions.distribution import Tails

_NORMAL_REACH = 8.0
_KNOWN_VARIANCE_DF = 25_000
_MOST_PANELS = 50
_NEGLIGIBLE_LOG = -30
_QUANTILE_TOLERANCE = 1e-4
_MOST_SECANT_STEPS = 50


class StudentizedRange(Tails):
    """The largest of `ranges` ranges of `means` normals, over an estimate of their deviation."""

    def __init__(self, means: Floats, df: Floats, ranges: Floats) -> None:
        self.means, self.df, self.ranges = means, df, ranges

    def is_valid(self) -> Bools:
        return (self.means >= 2) & (self.df >= 2) & (self.ranges >= 1)

    def tail(self, x: Floats, lower: bool) -> Floats:
        below = self._each(_probability, x)
        return below if lower else 1 - below

    def quantile(self, p: Floats, lower: bool) -> Floats:
        return self._each(_quantile, p if lower else 1 - p)

    def _each(self, function: Callable[[float, float, float, float], float], x: Floats) -> Floats:
        cases = np.broadcast(self.is_valid() & ~np.isnan(x), x, self.means, self.df, self.ranges)
        return np.array([function(*case) if valid else np.nan for valid, *case in cases])


@cache
def _panels(points: int, count: int) -> tuple[Floats, Floats]:
    """Gauss-Legendre nodes and weights on each of `count` unit intervals from zero, as rows."""
    nodes, weights = np.polynomial.legendre.leggauss(points)
    return np.arange(count)[:, None] + (nodes + 1) / 2, np.tile(weights / 2, (count, 1))


def _range_probability(width: Floats, means: float) -> Floats:
    """The chance that `means` standard normals lie within each width of one another."""
    chances = np.ones(len(width))
    for count, chosen in ((3, width <= 3), (2, (width > 3) & (width < 2 * _NORMAL_REACH))):
        nodes, weights = _panels(12, count)
        half = width[chosen, None] / 2
        panel = (_NORMAL_REACH - half) / count
        top = half + panel * nodes.ravel()
        inside = scipy.special.ndtr(top) - scipy.special.ndtr(top - 2 * half)
        integral = (panel * np.exp(-top * top / 2) * inside ** (means - 1)) @ weights.ravel()
        centred = scipy.special.erf(half[:, 0] / math.sqrt(2)) ** means
        chances[chosen] = centred + 2 * means / math.sqrt(math.tau) * integral
    return np.minimum(chances, 1)


@lru_cache(maxsize=16)
def _variance_rule(df: float) -> tuple[Floats, Floats]:
    """Nodes for the estimated deviation, and their weights."""
    nodes, weights = _panels(16, _MOST_PANELS)
    panel = 1 if df <= 100 else 0.5 if df <= 800 else 0.25 if df <= 5000 else 0.125
    variance, half = nodes * panel, df / 2
    constant = half * math.log(half) - math.lgamma(half) + math.log(panel)
    logs = constant + ((half - 1) * np.log(variance) - half * variance)
    kept = logs - math.log(2) >= _NEGLIGIBLE_LOG
    return np.sqrt(variance[kept]), (weights * np.exp(logs))[kept]


def _probability(q: float, means: float, df: float, ranges: float) -> float:
    if q <= 0 or q == math.inf:
        return float(q > 0)
    if df > _KNOWN_VARIANCE_DF:
        return _range_probability(np.array([q]), means)[0] ** ranges
    deviations, weights = _variance_rule(df)
    return min(1.0, float(weights @ _range_probability(q * deviations, means) ** ranges))


def _quantile(p: float, means: float, df: float, ranges: float) -> float:
    if not 0 < p < 1:
        return 0 if p == 0 else math.inf
    earlier = _rough_quantile(p, means, df)
    earlier_miss = _probability(earlier, means, df, ranges) - p
    latest = earlier - 1 if earlier_miss > 0 and earlier > 1 else earlier + 1
    for _ in range(_MOST_SECANT_STEPS):
        miss = _probability(latest, means, df, ranges) - p
        step = np.divide(miss * (latest - earlier), miss - earlier_miss)
        earlier, earlier_miss, latest = latest, miss, max(latest - step, 0)
        if not abs(latest - earlier) >= _QUANTILE_TOLERANCE:
            return latest
    return math.nan


def _rough_quantile(p: float, means: float, df: float) -> float:
    """The start of algorithm AS 190, on which the last digits of the result depend."""
    y = math.sqrt(-2 * math.log(0.5 - 0.5 * p))
    above = np.polyval(
        [-0.453642210148e-4, -0.204231210125, -0.342242088547, -1, 0.322232421088], y
    )
    below = np.polyval(
        [0.38560700634e-2, 0.103537752850, 0.531103462366, 0.588581570495, 0.099348462606], y
    )
    t = float(y + above / below)
    per_df = 1 / df if df < 120 else 0
    t += (t + t**3) * per_df / 4
    slope = 0.8832 - 0.2368 * t + (1.208 * t - 1.214) * per_df
    return t * (slope * math.log(means - 1) + 1.4142)
