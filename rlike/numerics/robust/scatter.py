"""Robust centres and scatters: the bivariate boxplot's, and the median ball's."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
import scipy

from rlike.errors import RlikeError, warn
from rlike.numerics.arrays import Bools, Floats
from rlike.numerics.order_statistics import MAD_CONSTANT, median

_BIWEIGHT_REACH = 9 * 0.6744897501960817 * MAD_CONSTANT
_MOST_UPDATES = 500
_FENCE = 7
_CONCENTRATION_STEPS = 5
_SINGULAR = 1e-14
# Wilcox's ellipses take a turn to be twice this, and their points are compared with his.
_HALF_TURN = 3.141593


def biweight(values: Floats) -> tuple[float, float]:
    """The biweight location and midvariance (Lax 1985); NaN if the MAD is 0.

    The location's denominator is squared, as Wilcox has it: relplot's numbers depend on that.
    """
    centre = median(values)
    deviations = values - centre
    reach = _BIWEIGHT_REACH * median(np.abs(deviations))
    if reach == 0:
        return math.nan, math.nan
    squares = np.minimum((deviations / reach) ** 2, 1)
    weights = (1 - squares) ** 2
    pulls = deviations * weights
    variance = len(values) * (pulls @ pulls) / ((1 - squares) @ (1 - 5 * squares)) ** 2
    return float(centre + pulls.sum() / weights.sum() ** 2), float(variance)


class BivariateBox(NamedTuple):
    """Goldberg and Iglewicz's (1992) boxplot. `distances` are each point's, squared."""

    centre: Floats
    variances: Floats
    correlation: float
    distances: Floats

    @property
    def radii(self) -> tuple[float, float]:
        """Of the hinge, which holds half the points, and the fence, which leaves out outliers."""
        hinge = float(median(np.sqrt(self.distances)))
        return hinge, math.sqrt(self.distances[~self._beyond(hinge)].max())

    @property
    def outliers(self) -> Bools:
        return self._beyond(self.radii[0])

    def _beyond(self, hinge: float) -> Bools:
        return self.distances >= _FENCE * hinge**2

    def ellipse(self, radius: float) -> Floats:
        """180 points, a row for each."""
        angles = 2 * _HALF_TURN * np.arange(180) / 180
        along = radius * math.sqrt((1 + self.correlation) / 2) * np.cos(angles)
        across = radius * math.sqrt((1 - self.correlation) / 2) * np.sin(angles)
        return self.centre + np.column_stack([along + across, along - across]) * self.variances**0.5


def bivariate_box(x: Floats, y: Floats, cutoff: float = 36, epsilon: float = 1e-4) -> BivariateBox:
    """Reweight until the weights settle. As in Wilcox's test, far points count in that the most."""
    u, v = _biweight_scores(x), _biweight_scores(y)
    distances = _biweight_scores(u + v) ** 2 + _biweight_scores(u - v) ** 2
    points, weights = np.array([x, y]), (1 - distances / cutoff) ** 2
    for update in range(_MOST_UPDATES):
        box = _weighted_box(points, weights * (distances < cutoff))
        distances, old = box.distances, weights
        weights = (1 - distances / cutoff) ** 2
        if update >= 2 and np.sum((weights - old) ** 2) <= epsilon * weights.mean() ** 2:
            return box
    warn(f"relplot did not converge in {_MOST_UPDATES} updates")
    return box


def _biweight_scores(values: Floats) -> Floats:
    centre, variance = biweight(values)
    return (values - centre) / math.sqrt(variance)


def _weighted_box(points: Floats, weights: Floats) -> BivariateBox:
    with np.errstate(all="ignore"):
        shares = weights / weights.sum()
        centre = points @ shares
        deviations = points - centre[:, None]
        variances = deviations**2 @ shares
        u, v = deviations / np.sqrt(variances)[:, None]
    r = float(u * v @ shares)
    if not 1 - abs(r) > _SINGULAR:
        raise RlikeError("no ellipse fits: the points that carry weight lie on one line")
    distances = (u + v) ** 2 / (2 * (1 + r)) + (u - v) ** 2 / (2 * (1 - r))
    return BivariateBox(centre, variances, r, distances)


class Scatter(NamedTuple):
    """A centre and covariance, and every row's squared Mahalanobis distance."""

    centre: Floats
    covariance: Floats
    distances: Floats


def chi_square_quantile(probability: float, df: int) -> float:
    return float(2 * scipy.special.gammaincinv(df / 2, probability))


def median_ball(x: Floats) -> Scatter:
    """Olive's (2004) reweighted median ball estimate."""
    from_medians = ((x - median(x.T)) ** 2).sum(axis=1)
    candidates = [_scatter(x, x), _scatter(x, x[from_medians <= median(from_medians)])]
    for _ in range(_CONCENTRATION_STEPS):
        candidates = [_scatter(x, x[c.distances <= median(c.distances)]) for c in candidates]
    best = _rescaled(min(candidates, key=lambda c: np.linalg.slogdet(c.covariance)[1]))
    for _ in range(2):
        best = _rescaled(_scatter(x, x[best.distances <= chi_square_quantile(0.975, x.shape[1])]))
    return best


def _scatter(x: Floats, core: Floats) -> Scatter:
    centre = core.mean(axis=0)
    covariance = (core - centre).T @ (core - centre) / max(len(core) - 1, 1)
    scales = np.sqrt(covariance.diagonal())
    if np.ptp(core, axis=0).all():
        values, vectors = np.linalg.eigh(covariance / scales / scales[:, None])
        if values[0] > _SINGULAR * values[-1]:
            # Unlike a BLAS product, this gives equal rows equal distances.
            turned = np.einsum("ij,jk->ik", (x - centre) / scales, vectors / np.sqrt(values))
            return Scatter(centre, covariance, np.einsum("ij,ij->i", turned, turned))
    raise RlikeError(
        "the central half of the rows has a singular covariance: there are too few rows, "
        "heavy ties, or variables that depend on each other"
    )


def _rescaled(scatter: Scatter) -> Scatter:
    factor = median(scatter.distances) / chi_square_quantile(0.5, len(scatter.centre))
    return Scatter(scatter.centre, scatter.covariance * factor, scatter.distances / factor)
