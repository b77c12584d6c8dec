"""Gamma and beta draws.

Gamma draws follow algorithms GD (1982) and GS (1974) of Ahrens and Dieter, and beta draws Cheng's
BB and BC (1978). The constants are the papers'.
"""

from __future__ import annotations

import math
from functools import lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np

from rlike.numerics.arrays import Floats
from rlike.numerics.random.exponential import exponential
from rlike.numerics.random.stream import NORMAL_RESOLUTION, RandomStream, in_turn

_normal_quantile = NormalDist().inv_cdf
_QUOTIENT_SERIES = (0.04166669, 0.02083148, 0.00801191, 0.00144121, -7.388e-5, 2.4511e-4, 2.424e-4)
_LOWEST_LAPLACE = -0.71874483771719
_LOG_4 = 1.3862944
_LOOP_LIMIT = 5


def normal(stream: RandomStream) -> float:
    """One standard normal draw."""
    joined = int(stream.uniform() * NORMAL_RESOLUTION) + stream.uniform()
    return _normal_quantile(joined / NORMAL_RESOLUTION)


def gamma(stream: RandomStream, shape: float) -> float:
    """One draw of scale 1."""
    if 1 <= shape < math.inf:
        return _squared_normal(shape).draw(stream)
    return _small_gamma(stream, shape) if 0 < shape < 1 else shape


def _small_gamma(stream: RandomStream, shape: float) -> float:
    area = 1 + shape / math.e
    while True:
        place = area * stream.uniform()
        if place >= 1:
            x = -math.log((area - place) / shape)
            needed = (1 - shape) * math.log(x)
        else:
            needed = x = math.exp(math.log(place) / shape)
        if exponential(stream) >= needed:
            return x


class _SquaredNormal:
    """The root of a gamma variable is nearly normal; a Laplace hat covers the difference."""

    def __init__(self, shape: float) -> None:
        self.square = shape - 0.5
        self.root = root = math.sqrt(self.square)
        self.squeeze = 5.656854 - 12 * root
        self.offset = sum(term / shape**power for power, term in enumerate(_QUOTIENT_SERIES, 1))
        if shape <= 3.686:
            self.hat = (
                0.463 + root + 0.178 * self.square,
                1.235,
                0.195 / root - 0.079 + 0.16 * root,
            )
        elif shape <= 13.022:
            self.hat = (1.654 + 0.0076 * self.square, 1.68 / root + 0.275, 0.062 / root + 0.024)
        else:
            self.hat = (1.77, 0.75, 0.1515 / root)

    def draw(self, stream: RandomStream) -> float:
        t = normal(stream)
        if t < 0 and not self._accepts(t, stream.uniform()):
            t = self._from_hat(stream)
        x = self.root + 0.5 * t
        return x * x

    def _accepts(self, t: float, u: float) -> bool:
        if self.squeeze * u <= t * t * t:
            return True
        return self.root + 0.5 * t > 0 and math.log(1 - u) <= self._log_quotient(t)

    def _from_hat(self, stream: RandomStream) -> float:
        centre, spread, height = self.hat
        while True:
            e, u = exponential(stream), 2 * stream.uniform() - 1
            t = centre + math.copysign(spread * e, u)
            if t >= _LOWEST_LAPLACE:
                excess = math.expm1(self._log_quotient(t))
                if height * abs(u) <= excess * math.exp(e - 0.5 * t * t):
                    return t

    def _log_quotient(self, t: float) -> float:
        logarithm = math.log1p(t / (2 * self.root))
        return self.offset - self.root * t + 0.25 * t * t + 2 * self.square * logarithm


_squared_normal = lru_cache(maxsize=8)(_SquaredNormal)


def betas(stream: RandomStream, count: int, shape1: Floats, shape2: Floats) -> Floats:
    """`count` draws, for positive finite shapes given once or once per draw."""
    if count < _LOOP_LIMIT or max(len(shape1), len(shape2)) > 1:
        return in_turn(_beta)(stream, count, shape1, shape2)
    shapes = shape1.item(), shape2.item()
    return stream.accepted(count, 2, lambda pairs: _try_beta(*shapes, pairs[:, 0], pairs[:, 1]))


def _beta(stream: RandomStream, shape1: float, shape2: float) -> float:
    while True:
        candidate, is_accepted = _try_beta(shape1, shape2, stream.uniform(), stream.uniform())
        if is_accepted:
            return candidate


def _try_beta(shape1: float, shape2: float, u: Any, v: Any) -> tuple[Any, Any]:
    """A candidate and the verdict on it, for two uniforms or for two arrays of them."""
    low, high = sorted((shape1, shape2))
    # The candidate is a log-logistic ratio, built on the shape that gives the tighter fit.
    if low > 1:
        own, other, first = low, high, shape1 == low
        spread = math.sqrt((low + high - 2) / (2 * low * high - low - high))
    else:
        own, other, first = high, low, shape1 != low
        spread = 1 / low
    logit = np.log(u / (1 - u))
    w = np.minimum(own * np.exp(spread * logit), 1e308)
    log_ratio = (own + other) * np.log((own + other) / (other + w))
    is_accepted = log_ratio + (own * spread + 1) * logit - _LOG_4 >= np.log(u * u * v)
    return (w if first else other) / (other + w), is_accepted
