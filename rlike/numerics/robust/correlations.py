"""Correlations that resist outliers. Each works along the last axis, so on many resamples at once.

A correlation that is undefined, as when a variable has no spread, is NaN.
"""

from __future__ import annotations

import math

import numpy as np

from rlike.numerics.arrays import Floats
from rlike.numerics.order_statistics import median, sorted_median
from rlike.numerics.ranking import ranking


def pearson(x: Floats, y: Floats) -> Floats:
    return _cosine(_centred(x), _centred(y))


def spearman(x: Floats, y: Floats) -> Floats:
    return pearson(*(np.apply_along_axis(lambda row: ranking(row).ranks, -1, v) for v in (x, y)))


def _centred(values: Floats) -> Floats:
    shifted = values - values[..., :1]  # This makes a constant exactly zero.
    return shifted - shifted.mean(axis=-1, keepdims=True)


def _cosine(a: Floats, b: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        cosine = np.vecdot(a, b) / np.sqrt(np.vecdot(a, a) * np.vecdot(b, b))
    return np.minimum(np.maximum(cosine, -1.0), 1.0)


def winsorize(values: Floats, trim: float) -> Floats:
    """The values, with the share `trim` at each end moved in to the nearest of the rest."""
    ordered, g = np.sort(values), math.floor(trim * values.shape[-1])
    return np.minimum(np.maximum(values, ordered[..., g, None]), ordered[..., -1 - g, None])


def winsorized_correlation(x: Floats, y: Floats, trim: float = 0.2) -> Floats:
    return pearson(winsorize(x, trim), winsorize(y, trim))


def bend_correlation(x: Floats, y: Floats, beta: float = 0.2) -> Floats:
    """Wilcox's (1994) percentage bend correlation."""
    return _cosine(bend_scores(x, beta), bend_scores(y, beta))


def bend_scores(values: Floats, beta: float) -> Floats:
    """Deviations from the percentage bend location over the bend, limited to -1 and 1."""
    n = values.shape[-1]
    deviations = values - sorted_median(np.sort(values))[..., None]
    bend = _bend(deviations, math.floor((1 - beta) * n))
    with np.errstate(invalid="ignore", divide="ignore"):
        scores = deviations / np.where(bend > 0, bend, np.nan)
        inside = np.count_nonzero(np.abs(scores) <= 1, axis=-1, keepdims=True)
        scores -= scores.clip(-1, 1).sum(axis=-1, keepdims=True) / inside
    return scores.clip(-1, 1, out=scores)


def _bend(deviations: Floats, rank: int) -> Floats:
    return np.partition(np.abs(deviations), rank - 1)[..., rank - 1, None]


def bend_midvariance(values: Floats, beta: float = 0.2) -> float:
    """The percentage bend midvariance (Shoemaker and Hettmansperger 1982) of one sample."""
    deviations = values - median(values)
    bend = _bend(deviations, math.floor((1 - beta) * len(values) + 0.5)).item()
    if bend == 0:
        return 0.0
    sizes = np.minimum(np.abs(deviations / bend), 1)
    inside = np.count_nonzero(sizes < 1)
    return float(len(values) * bend**2 * (sizes @ sizes) / inside**2) if inside else math.inf


def explanatory_power(fitted: Floats, y: Floats, by_correlation: bool = False) -> float:
    """Wilcox's robust R²: a ratio of midvariances, or a squared correlation if that reaches 1."""
    total = bend_midvariance(y)
    if total == 0:
        return math.nan
    ratio = bend_midvariance(fitted) / total
    return ratio if ratio < 1 and not by_correlation else float(bend_correlation(fitted, y)) ** 2
