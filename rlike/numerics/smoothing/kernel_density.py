"""Kernel density estimates on a grid, and rules for their bandwidth."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from rlike.errors import RlikeError
from rlike.numerics.arrays import Floats
from rlike.numerics.roots import find_root

_MOST_WIDENINGS = 99
_ROOT_TWO_PI = math.sqrt(2 * math.pi)

# Each kernel on (-1, 1), with the number of its standard deviations that 1 stands for.
_BOUNDED_KERNELS: dict[str, tuple[float, Callable[[Floats], Floats]]] = {
    "rectangular": (math.sqrt(3), lambda u: np.full_like(u, 0.5)),
    "triangular": (math.sqrt(6), lambda u: 1 - u),
    "epanechnikov": (math.sqrt(5), lambda u: 0.75 * (1 - u**2)),
    "biweight": (math.sqrt(7), lambda u: 15 / 16 * (1 - u**2) ** 2),
    "cosine": ((1 / 3 - 2 / math.pi**2) ** -0.5, lambda u: (1 + np.cos(np.pi * u)) / 2),
    "optcosine": ((1 - 8 / math.pi**2) ** -0.5, lambda u: np.pi / 4 * np.cos(np.pi * u / 2)),
}


def _kernel(name: str, distances: Floats, bandwidth: float) -> Floats:
    if name == "gaussian":
        return np.exp(-0.5 * (distances / bandwidth) ** 2) / (bandwidth * _ROOT_TWO_PI)
    deviations, shape = _BOUNDED_KERNELS[name]
    reach = deviations * bandwidth
    return np.where(distances < reach, shape(distances / reach) / reach, 0.0)


def _binned(ordered: Floats, weights: Floats | None, grid: Floats, step: float) -> Floats:
    """Share each weight between the two grid points around its value, the nearer taking more."""
    edges = np.concatenate([[grid[0] - step], grid, [grid[-1] + step]])
    starts = ordered.searchsorted(edges)
    filled = np.flatnonzero(np.diff(starts))

    def cell_sums(values: Floats) -> Floats:
        sums = np.zeros(len(edges) - 1)
        sums[filled] = np.add.reduceat(values[: starts[-1]], starts[filled])
        return sums

    # Measured from the grid's start, so that a far origin costs no digits.
    offsets = ordered - edges[0]
    totals = np.diff(starts) if weights is None else cell_sums(weights)
    moments = cell_sums(offsets if weights is None else offsets * weights)
    upper = moments / step - np.arange(len(totals)) * totals
    return upper[:-1] + (totals - upper)[1:]


def kernel_density(
    ordered: Floats, weights: Floats | None, bandwidth: float, at: Floats, kernel: str = "gaussian"
) -> Floats:
    """The weighted sum of kernels on sorted values, at the evenly spaced points `at`.

    This is R's approximation: the weights are binned on a grid that reaches four bandwidths
    beyond `at`, the grid is convolved with the kernel, and the result interpolated.
    """
    size = max(512, 1 << (len(at) - 1).bit_length())
    grid, step = np.linspace(at[0] - 4 * bandwidth, at[-1] + 4 * bandwidth, size, retstep=True)
    mass = _binned(ordered, weights, grid, float(step))
    lags = np.arange(2 * size)
    spread = _kernel(kernel, step * np.minimum(lags, 2 * size - lags), bandwidth)
    smoothed = np.fft.irfft(np.fft.rfft(mass, 2 * size) * np.fft.rfft(spread))
    return np.interp(at, grid, np.maximum(smoothed[:size], 0))


def _spread(ordered: Floats, quartile_gap: float = 1.34) -> float:
    """The standard deviation, or its estimate from the quartiles if that is smaller."""
    if len(ordered) < 2:
        raise RlikeError("need at least 2 points to select a bandwidth automatically")
    shares, below = np.modf(np.array([0.25, 0.75]) * (len(ordered) - 1))
    low, high = ordered[below.astype(np.intp) + np.array([[0], [1]])]
    lower, upper = low + shares * (high - low)
    return min(float(ordered.std(ddof=1)), (upper - lower) / quartile_gap)


def silverman_bandwidth(ordered: Floats) -> float:
    """Silverman's rule of thumb for sorted values: R's `bw.nrd0`."""
    spread = _spread(ordered) or float(ordered.std(ddof=1)) or abs(ordered[0]) or 1.0
    return 0.9 * spread * len(ordered) ** -0.2


def scott_bandwidth(ordered: Floats) -> float:
    """Scott's variation on it: R's `bw.nrd`."""
    return 1.06 * _spread(ordered) * len(ordered) ** -0.2


def sheather_jones_bandwidth(x: Floats, nb: int = 1000) -> float:
    """The solve-the-equation rule of Sheather and Jones (1991), R's `bw.SJ`, on binned data."""
    count, scale = len(x), _spread(np.sort(x), 1.349)
    if not scale > 0:
        raise RlikeError("the values have too little spread for the bandwidth rule 'SJ'")
    step = 1.01 * np.ptp(x) / nb
    places = np.trunc(x / step).astype(np.intp)
    counts = np.bincount(places - places.min())
    pairs = np.correlate(counts, counts, "full")
    gaps = step * np.arange(1 - len(counts), len(counts))

    def roughness(order: int, pilot: float) -> float:
        """The integral of the square of the density's derivative of this order."""
        hermite = np.polynomial.HermiteE.basis(2 * order)(gaps / pilot)
        total = pairs @ (hermite * _kernel("gaussian", gaps, pilot))
        return (-1) ** order * total / (count * (count - 1) * pilot ** (2 * order))

    ratio = roughness(2, 1.24 * scale / count ** (1 / 7))
    ratio /= roughness(3, 1.23 * scale / count ** (1 / 9))

    def excess(width: float) -> float:
        curvature = roughness(2, 1.357 * (ratio * width**5) ** (1 / 7))
        return (2 * math.sqrt(math.pi) * count * curvature) ** -0.2 - width

    upper = 1.144 * scale * count**-0.2
    lower = upper / 10
    tolerance = lower / 10
    for attempt in range(_MOST_WIDENINGS):
        if excess(lower) * excess(upper) <= 0:
            return find_root(excess, lower, upper, tolerance)[0]
        lower, upper = (lower / 1.2, upper) if attempt % 2 else (lower, upper * 1.2)
    raise RlikeError("the bandwidth rule 'SJ' has no solution for these values")
