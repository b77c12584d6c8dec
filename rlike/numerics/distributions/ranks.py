"""The null distributions of rank statistics, for samples without ties."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
import scipy

from rlike.errors import RlikeError
from rlike.numerics.arrays import Floats

_LARGEST_ENUMERATED_SPEARMAN = 9
_MOST_EXACT_WORK = 2e9


def _check_work(steps: float) -> None:
    if steps > _MOST_EXACT_WORK:
        raise RlikeError("the samples are too large for an exact p-value; pass exact = FALSE")


@lru_cache(maxsize=32)
def kendall_cumulative(n: int) -> Floats:
    """P(T <= k) for each k, where T counts the concordant pairs of n observations."""
    _check_work(n**3 / 2)
    mass = np.ones(1)
    for size in range(2, n + 1):
        sums = np.cumsum(np.append(mass, np.zeros(size - 1)))
        sums[size:] -= sums[:-size].copy()
        # Differences of sums near 1 would swamp the upper tail, which mirrors the lower.
        half = len(sums) // 2
        sums[-half:] = sums[:half][::-1]
        mass = sums / size
    return np.cumsum(mass)


@lru_cache(maxsize=32)
def signed_rank_cumulative(n: int) -> Floats:
    """P(V <= k) for each k, where V sums a random subset of 1 to n."""
    _check_work(n**3 / 2)
    mass = np.zeros(n * (n + 1) // 2 + 1)
    mass[0] = 1
    for rank in range(1, n + 1):
        mass[rank:] += mass[:-rank].copy()
        mass /= 2
    return np.cumsum(mass)


@lru_cache(maxsize=32)
def rank_sum_cumulative(m: int, n: int) -> Floats:
    """P(W <= k) for each k, where W counts the pairs in which one of m exceeds one of n.

    The counts are the coefficients of the product of (1 - q^(n + i)) / (1 - q^i) for i up to m.
    Its subtractions cancel ruinously in floats, so they are done on Python's integers.
    """
    m, n = sorted((m, n))
    _check_work(50 * m * m * n)
    half = m * n // 2 + 1
    counts = np.zeros(half + m, object)
    counts[0] = 1
    for i in range(1, m + 1):
        counts[n + i :] = counts[n + i :] - counts[: -(n + i)]
        columns = counts[: len(counts) // i * i].reshape(-1, i)
        columns[:] = columns.cumsum(axis=0)
    mass = (counts[:half] / math.comb(m + n, m)).astype(float)
    return np.cumsum(np.append(mass, mass[: m * n + 1 - half][::-1]))


def spearman_lower_tail(s: int, n: int) -> float:
    """P(S <= s), where S sums the squared differences of two rankings, by algorithm AS 89."""
    if n <= _LARGEST_ENUMERATED_SPEARMAN:
        return float(_spearman_mass(n)[: s + 1].sum())
    return 1.0 if s + 2 > (n**3 - n) / 3 else _spearman_series(1 - 6 * (s + 1) / (n**3 - n), n)


def spearman_upper_tail(s: int, n: int) -> float:
    """P(S >= s)."""
    if n <= _LARGEST_ENUMERATED_SPEARMAN:
        return float(_spearman_mass(n)[s:].sum())
    return 1.0 if s <= 0 else _spearman_series(6 * (s - 1) / (n**3 - n) - 1, n)


@lru_cache
def _spearman_mass(n: int) -> Floats:
    """Assign ranks to places in turn; row `used` counts the ways to use that set of ranks."""
    longest = (n**3 - n) // 3 + 1
    ways = np.zeros((1 << n, longest + n * n))
    ways[0, 0] = 1
    sets = np.arange(1 << n)
    sizes = np.bitwise_count(sets)
    for place in range(n):
        for rank in range(n):
            used = sets[(sizes == place) & (sets >> rank & 1 == 0)]
            square = (rank - place) ** 2
            ways[used | 1 << rank, square : square + longest] += ways[used, :longest]
    return ways[-1, :longest] / math.factorial(n)


def _spearman_series(rho: float, n: int) -> float:
    """The Edgeworth series of Best and Roberts (1975) for the chance of exceeding rho."""
    b, x = 1 / n, rho * math.sqrt(n - 1)
    y = x * x
    high = 0.0879 + 0.0151 * b - y * (0.0072 - 0.0831 * b + y * b * (0.0131 - 4.6e-4 * y))
    middle = -0.0758 + b * (0.1033 + 0.3932 * b) - y * b * high
    correction = x * b * (0.2274 + b * (0.2531 + 0.1745 * b) + y * middle)
    return min(1.0, max(0.0, correction * math.exp(-y / 2) + float(scipy.special.ndtr(-x))))
