"""The psi functions of M-estimation. Each gives psi(u)/u, or with `deriv` the slope of psi."""

from __future__ import annotations

import numpy as np

from rlike.language import r_function
from rlike.numerics.arrays import Bools, Floats


@r_function("psi.huber", package="MASS")
def psi_huber(u: Floats, k: float = 1.345, deriv: int = 0) -> Floats | Bools:
    """Huber's: linear up to `k`, and level beyond."""
    sizes = np.abs(u)
    return sizes <= k if deriv else k / np.maximum(sizes, k)


@r_function("psi.hampel", package="MASS")
def psi_hampel(u: Floats, a: float = 2, b: float = 4, c: float = 8, deriv: int = 0) -> Floats:
    """Hampel's: linear up to `a`, level up to `b`, and falling to zero at `c`."""
    sizes = np.abs(u)
    if deriv:
        return np.select([sizes <= a, sizes <= b, sizes <= c], [1.0, 0.0, -a / (c - b)])
    return a / np.maximum(sizes, a) * np.clip((c - sizes) / (c - b), 0, 1)


@r_function("psi.bisquare", package="MASS")
def psi_bisquare(u: Floats, c: float = 4.685, deriv: int = 0) -> Floats:
    """Tukey's: falling smoothly to zero at `c`."""
    squares = np.minimum(np.square(u) / c**2, 1)
    return (1 - squares) * (1 - 5 * squares) if deriv else np.square(1 - squares)
