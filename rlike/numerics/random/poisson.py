"""Poisson draws by algorithm PD of Ahrens and Dieter (1982), whose constants these are."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from rlike.numerics.arrays import Floats
from rlike.numerics.random.exponential import exponential
from rlike.numerics.random.gamma import normal
from rlike.numerics.random.inversion import LOOP_LIMIT, MOST_STEPS, inverted, inverted_once
from rlike.numerics.random.stream import RandomStream, in_turn

_INVERSION_MEAN = 10
_LOWEST_LAPLACE = -0.6744
_NORMAL_PEAK = 1 / math.sqrt(2 * math.pi)


def poisson(stream: RandomStream, mean: float) -> float:
    """One draw."""
    if mean >= _INVERSION_MEAN:
        return _near_normal(stream, mean)
    return inverted_once(stream.uniform(), _cumulative(mean, math.exp(-mean))) if mean else 0


def poissons(stream: RandomStream, count: int, mean: Floats) -> Floats:
    """`count` draws, for positive means given once or once per draw."""
    if count < LOOP_LIMIT or mean.max() >= _INVERSION_MEAN:
        return in_turn(poisson)(stream, count, mean)
    return inverted(stream.uniforms(count), _cumulative(mean, np.exp(-mean)))


def _cumulative(mean: Any, first: Any) -> Iterator[Any]:
    mass = total = first
    for events in range(1, MOST_STEPS):
        yield total
        mass = mass * (mean / events)
        total = total + mass


def _near_normal(stream: RandomStream, mean: float) -> float:
    """Truncate a normal draw; where that is too likely, make up the rest under a Laplace hat."""
    sd = math.sqrt(mean)
    k = math.floor(mean + sd * normal(stream))
    if k >= math.floor(mean - 1.1484):
        return k
    if k >= 0:
        u = stream.uniform()
        if 6 * mean * mean * u >= (mean - k) ** 3:
            return k
        if (1 - u) * _normal_mass(k, mean) <= _mass(k, mean):
            return k
    while True:
        e, u = exponential(stream), 2 * stream.uniform() - 1
        t = 1.8 + math.copysign(e, u)
        if t > _LOWEST_LAPLACE:
            k = math.floor(mean + sd * t)
            if 0.1069 / mean * abs(u) <= (_mass(k, mean) - _normal_mass(k, mean)) * math.exp(e):
                return k


def _mass(k: int, mean: float) -> float:
    if k < _INVERSION_MEAN:
        return math.exp(-mean) * mean**k / math.factorial(k)
    stirling = 1 / (12 * k) - 4.8 / (12 * k) ** 3
    exponent = k * math.log1p((mean - k) / k) - (mean - k) - stirling
    return _NORMAL_PEAK / math.sqrt(k) * math.exp(exponent)


def _normal_mass(k: int, mean: float) -> float:
    """The chance that the normal draw falls in k to k + 1, by a series about the midpoint."""
    b1 = 1 / (24 * mean)
    b2 = 0.3 * b1 * b1
    b3 = b1 * b2 / 7
    square = (k + 0.5 - mean) ** 2 / mean
    series = ((b3 * square + b2 - 15 * b3) * square + b1 - 6 * b2 + 45 * b3) * square + (
        1 - b1 + 3 * b2 - 15 * b3
    )
    return _NORMAL_PEAK / math.sqrt(mean) * series * math.exp(-0.5 * square)
