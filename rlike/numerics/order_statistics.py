"""Medians, fourths and their relatives. Each works along the last axis, on complete data."""

from __future__ import annotations

import math

import numpy as np
import scipy

from rlike.numerics.arrays import Floats

MAD_CONSTANT = 1.4826
# Harrell and Davis's weights are below rounding error beyond this many standard deviations.
_HARRELL_DAVIS_REACH = 9


def median(values: Floats) -> Floats:
    """The median, several times quicker than NumPy's, which also looks for NaN."""
    half = values.shape[-1] // 2
    split = np.partition(values, half)
    if values.shape[-1] % 2:
        return split[..., half]
    return (split[..., :half].max(axis=-1) + split[..., half]) / 2


def sorted_median(ordered: Floats) -> Floats:
    n = ordered.shape[-1]
    return (ordered[..., (n - 1) // 2] + ordered[..., n // 2]) / 2


def mad(values: Floats) -> Floats:
    """The median absolute deviation, scaled to estimate a normal standard deviation."""
    return MAD_CONSTANT * median(np.abs(values - median(values)[..., None]))


def ideal_fourths(ordered: Floats) -> tuple[Floats, Floats]:
    """The quartiles of Frigge, Hoaglin and Iglewicz (1989), of three or more sorted values."""
    n = ordered.shape[-1]
    j = math.floor(n / 4 + 5 / 12)
    g = n / 4 - j + 5 / 12
    lower = (1 - g) * ordered[..., j - 1] + g * ordered[..., j]
    upper = (1 - g) * ordered[..., n - j] + g * ordered[..., n - j - 1]
    return lower, upper


def median_weights(n: int, harrell_davis: bool = False) -> tuple[range, Floats]:
    """The ranks, from 0, on which a median of `n` values rests, and the weight of each."""
    if not harrell_davis:
        ranks = range((n - 1) // 2, n // 2 + 1)
        return ranks, np.full(len(ranks), 1 / len(ranks))
    reach = math.ceil(_HARRELL_DAVIS_REACH * math.sqrt(n) / 2)
    ranks = range(max(0, n // 2 - reach), min(n, n // 2 + reach + 1))
    edges = np.arange(ranks.start, ranks.stop + 1) / n
    return ranks, np.diff(scipy.special.betainc((n + 1) / 2, (n + 1) / 2, edges))


def harrell_davis_median(values: Floats) -> Floats:
    """Harrell and Davis's (1982) median: a mean of the sorted values with beta weights."""
    ranks, weights = median_weights(values.shape[-1], harrell_davis=True)
    return np.sort(values)[..., ranks.start : ranks.stop] @ weights
