"""Kernel density estimates on a grid, and rules for their bandwidth."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from rlike.errors import RlikeError
from rlike.numerics.arrays import Floats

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


def kernel_density(
    x: Floats, weights: Floats, bandwidth: float, at: Floats, kernel: str = "gaussian"
) -> Floats:
    """The density at the evenly spaced points `at`, by R's approximation.

    Each weight is shared between its two neighbours on a grid that reaches four bandwidths
    beyond `at`. The grid is convolved with the kernel, and the result interpolated.
    """
    size = max(512, 1 << (len(at) - 1).bit_length())
    grid, step = np.linspace(at[0] - 4 * bandwidth, at[-1] + 4 * bandwidth, size, retstep=True)
    place = np.clip((x - grid[0]) / step + 1, 0, size + 1)
    below = place.astype(np.intp)
    share = weights * (place - below)
    mass = np.bincount(below, weights - share, size + 3) + np.bincount(below + 1, share, size + 3)
    lags = np.arange(2 * size)
    spread = _kernel(kernel, step * np.minimum(lags, 2 * size - lags), bandwidth)
    smoothed = np.fft.irfft(np.fft.rfft(mass[1 : size + 1], 2 * size) * np.fft.rfft(spread))
    return np.interp(at, grid, np.maximum(smoothed[:size], 0))


def _spread(x: Floats) -> float:
    if len(x) < 2:
        raise RlikeError("need at least 2 points to select a bandwidth automatically")
    return min(float(x.std(ddof=1)), float(np.ptp(np.quantile(x, [0.25, 0.75]))) / 1.34)


def silverman_bandwidth(x: Floats) -> float:
    """Silverman's rule of thumb, R's `bw.nrd0`."""
    return 0.9 * (_spread(x) or float(x.std(ddof=1)) or abs(x[0]) or 1.0) * len(x) ** -0.2


def scott_bandwidth(x: Floats) -> float:
    """Scott's variation on it, R's `bw.nrd`."""
    return 1.06 * _spread(x) * len(x) ** -0.2
