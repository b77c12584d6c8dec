"""The Shapiro-Wilk test, by Royston's approximations (1992 and 1995).

SciPy's version takes its normal scores from a coarser formula than R's, and is slow to call.
"""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
import scipy

from rlike.errors import RlikeError
from rlike.inference.htest import HTest, named
from rlike.inference.samples import data_label, numbers_in
from rlike.language import r_function
from rlike.numerics.arrays import Floats, without_na
from rlike.values import Data

_LARGEST_SAMPLE = 5000
_LARGEST_SMALL_SAMPLE = 11
# Polynomials in 1 / sqrt(n) that correct the two outermost weights.
_END_CORRECTIONS = (
    (0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)


@r_function("shapiro.test", package="stats")
def shapiro_test(x: Data) -> HTest:
    """The Shapiro-Wilk test of normality, for 3 to 5000 values."""
    values = np.sort(without_na(numbers_in(x, "x")))
    n = len(values)
    if not 3 <= n <= _LARGEST_SAMPLE:
        raise RlikeError(f"sample size must be between 3 and {_LARGEST_SAMPLE}, not {n}")
    if values[0] == values[-1]:
        raise RlikeError("all 'x' values are identical")
    if not np.isfinite(extent := values[-1] - values[0]):
        raise RlikeError("'x' has infinite values")
    centred = (values - values.sum() / n) / extent
    w = min(1.0, (_weights(n) @ centred) ** 2 / (centred @ centred))
    return HTest("Shapiro-Wilk normality test", data_label(x=x), _p_value(w, n), named({"W": w}))


def _polynomial(x: float, *coefficients: float) -> float:
    return sum(coefficient * x**power for power, coefficient in enumerate(coefficients))


@lru_cache(maxsize=16)
def _weights(n: int) -> Floats:
    """The weights of the order statistics, whose squares sum to one."""
    scores = -scipy.special.ndtri((np.arange(1, n // 2 + 1) - 0.375) / (n + 0.25))
    half = scores / math.sqrt(2 * scores @ scores)
    ends = 0 if n == 3 else 1 if n <= 5 else 2
    half[:ends] += [_polynomial(n**-0.5, *terms) for terms in _END_CORRECTIONS[:ends]]
    half[ends:] *= math.sqrt((0.5 - half[:ends] @ half[:ends]) / (half[ends:] @ half[ends:]))
    return np.concatenate([-half, np.zeros(n % 2), half[::-1]])


def _p_value(w: float, n: int) -> float:
    if w == 1:
        return 1.0
    if n == 3:
        return max(0.0, 6 / math.pi * (math.asin(math.sqrt(w)) - math.pi / 3))
    y = math.log(1 - w)
    if n <= _LARGEST_SMALL_SAMPLE:
        y = -math.log(_polynomial(n, -2.273, 0.459) - y)
        mean = _polynomial(n, 0.544, -0.39978, 0.025054, -6.714e-4)
        log_sd = _polynomial(n, 1.3822, -0.77857, 0.062767, -0.0020322)
    else:
        mean = _polynomial(math.log(n), -1.5861, -0.31082, -0.083751, 0.0038915)
        log_sd = _polynomial(math.log(n), -0.4803, -0.082676, 0.0030302)
    return float(scipy.special.ndtr((mean - y) / math.exp(log_sd)))
