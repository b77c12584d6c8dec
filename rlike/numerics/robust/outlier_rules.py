"""Rules that flag outliers: the boxplot's, projections and minimum generalized variance."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from rlike.numerics.arrays import Bools, Floats
from rlike.numerics.order_statistics import ideal_fourths, mad, median, sorted_median
from rlike.numerics.robust.scatter import chi_square_quantile, median_ball

_BLOCK_ENTRIES = 2**16
_TIED = 1e-12


def box_fences(values: Floats, about_median: bool, k: float | None = None) -> tuple[float, float]:
    """Tukey's fences on the ideal fourths, or Carling's (2000) about the median."""
    ordered, n = np.sort(values), len(values)
    lower, upper = ideal_fourths(ordered)
    spread = upper - lower
    if about_median:
        lower = upper = sorted_median(ordered)
    if k is None:
        k = (17.63 * n - 23.64) / (7.74 * n - 3.71) if about_median else 1.5
    return float(lower - k * spread), float(upper + k * spread)


def _usual_cutoff(p: int) -> float:
    return math.sqrt(chi_square_quantile(0.975, p))


def projection_outliers(
    x: Floats,
    k: float | None = None,
    centre: Floats | None = None,
    by_mad: bool = False,
    standardize: bool = True,
) -> Bools:
    """The rows that stand out along the line from the centre through any row.

    As in Wilcox's outpro, standardizing divides by the root of the MAD, and `centre` applies after.
    """
    if x.shape[1] == 1:
        return np.abs(x[:, 0] - median(x[:, 0])) > _usual_cutoff(1) * mad(x[:, 0])
    if standardize:
        x = (x - median(x.T)) / np.sqrt(mad(x.T))
    x = x - (median(x.T) if centre is None else centre)
    k = _usual_cutoff(x.shape[1]) if k is None else k
    flagged = np.zeros(len(x), bool)
    # The rule ignores a direction's length, and along a zero vector nothing stands out.
    for directions in _row_blocks(x):
        distances = np.abs(directions @ x.T)
        ordered = np.sort(distances)
        lower, upper = ideal_fourths(ordered)
        limits = sorted_median(ordered) + k * (mad(ordered) if by_mad else upper - lower)
        flagged |= (distances > limits[:, None]).any(axis=0)
    return flagged


def _row_blocks(x: Floats) -> Iterator[Floats]:
    size = max(1, _BLOCK_ENTRIES // len(x))
    return (x[start : start + size] for start in range(0, len(x), size))


def mgv_outliers(x: Floats, by_median_ball: bool = True, standardize: bool = True) -> Bools:
    """The rows whose joining the core, from the centre outwards, leaves it unusually spread."""
    scores, p = np.nan_to_num(mgv_scores(x, by_median_ball, standardize)), x.shape[1]
    lower, upper = box_fences(scores, p > 2, _usual_cutoff(p) if p > 2 else None)
    return (scores < lower) | (scores > upper)


def mgv_scores(x: Floats, by_median_ball: bool = True, standardize: bool = True) -> Floats:
    """The generalized variance of the core once each row has joined; NaN for its first rows.

    A row at d from the mean of k rows adds k/(k + 1) d d' to their cross-products S, and so
    k/(k + 1) d' adj(S) d to the determinant. The adjugate, unlike the inverse, always exists.
    """
    centrality = median_ball(x).distances if by_median_ball else _total_distances(x, standardize)
    in_core = centrality <= np.unique(centrality)[:2].max()
    spreads = mad(x.T)
    scales = np.where(spreads > 0, spreads, x.std(axis=0))
    z = (x - median(x.T)) / scales
    count, mean = int(in_core.sum()), z[in_core].mean(axis=0)
    products = (z[in_core] - mean).T @ (z[in_core] - mean)
    outside = np.flatnonzero(~in_core)
    waiting, scores = z[outside].T.copy(), np.full(len(x), np.nan)
    for left in range(len(outside), 0, -1):
        determinant, root = _determinant_and_adjugate_root(products)
        turned = root @ (waiting[:, :left] - mean[:, None])
        gains = np.einsum("ij,ij->j", turned, turned)
        tied = np.flatnonzero(gains <= gains.min() + _TIED * (gains.min() + np.vdot(root, root)))
        best, share = tied[outside[tied].argmin()], count / (count + 1)
        scores[outside[best]] = (determinant + share * gains[best]) / float(count) ** len(mean)
        step, count = waiting[:, best] - mean, count + 1
        products += share * step * step[:, None]
        mean += step / count
        waiting[:, best], outside[best] = waiting[:, left - 1], outside[left - 1]
    return scores * np.prod(scales**2)


def _determinant_and_adjugate_root(products: Floats) -> tuple[float, Floats]:
    values, vectors = np.linalg.eigh(products)
    sizes = [
        value if value > 1e-15 * len(values) * values[-1] else 0.0 for value in values.tolist()
    ]
    others = [math.sqrt(math.prod(sizes[:j] + sizes[j + 1 :])) for j in range(len(sizes))]
    return math.prod(sizes), (vectors * others).T


def _total_distances(x: Floats, standardize: bool) -> Floats:
    if standardize:
        x = (x - median(x.T)) / mad(x.T)
    columns = x.T.copy()
    squares = (((columns - block[:, :, None]) ** 2).sum(axis=1) for block in _row_blocks(x))
    return np.concatenate([np.sqrt(block).sum(axis=1) for block in squares])
