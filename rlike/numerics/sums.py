"""Sums as R forms them: left to right, in extended precision.

That is why `sum(c(0.1, 0.2, 0.3)) == 0.6` in R. Extended precision is slow, so long arrays are
added in double precision by NumPy's own order, which moves only the last digits.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlike.numerics.arrays import Floats

_LONG = 30_000


def widened(values: Floats) -> NDArray[Any]:
    """The values in the precision in which R would go on to combine them."""
    return values.astype(np.longdouble) if values.size <= _LONG else values


def wide_sum(values: NDArray[Any], axis: int = 0) -> Any:
    """The sums along an axis, not yet rounded to double precision."""
    if 0 < values.size <= _LONG:
        running = np.add.accumulate(values, axis, np.longdouble)
        return running[-1] if axis == 0 else running[:, -1]
    return np.add.reduce(values, axis)


def dot(x: NDArray[Any], y: NDArray[Any]) -> Any:
    """The sum of products. BLAS would wake its threads for long arrays, at more than they save."""
    return x.dot(y) if len(x) <= _LONG else np.einsum("i,i", x, y)


def mean_of(values: Floats) -> float:
    """The mean, refined by the mean of what is left over. NaN if there are no values."""
    count = len(values)
    if not count:
        return np.nan
    mean = wide_sum(values) / count
    if count <= _LONG and abs(mean) < np.inf:
        mean += wide_sum(values - mean) / count
    return float(mean)


def variance_of(values: Floats) -> float:
    """The variance of two or more values, with n - 1 as its divisor."""
    deviations = widened(values) - mean_of(values)
    return float(dot(deviations, deviations) / (len(values) - 1))
