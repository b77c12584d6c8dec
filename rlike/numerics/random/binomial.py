"""Binomial draws by algorithm BTPE of Kachitvichyanukul and Schmeiser (1988)."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import scipy

from rlike.numerics.arrays import Bools, Floats
from rlike.numerics.random import inversion
from rlike.numerics.random.stream import RandomStream

_INVERSION_MEAN = 30
_EXPLICIT_REACH = 20


def binomial(stream: RandomStream, size: float, prob: float) -> float:
    """One draw."""
    p = min(prob, 1 - prob)
    if size * p >= _INVERSION_MEAN:
        drawn = stream.accepted(1, 2, _Envelope(size, p).attempt).item()
    elif size * p:
        drawn = inversion.inverted_once(stream.uniform(), _cumulative(size, p, size))
    else:
        drawn = 0
    return size - drawn if prob > 0.5 else drawn


def binomials(stream: RandomStream, count: int, size: Floats, prob: Floats) -> Floats:
    """`count` draws, for size >= 1 and 0 < prob < 1, each given once or once per draw."""
    if count == 1:
        return np.array([binomial(stream, size.item(), prob.item())], float)
    p = np.minimum(prob, 1 - prob)
    inverted = size * p < _INVERSION_MEAN
    if inverted.all():
        drawn = _invert(stream.uniforms(count), size, p)
    elif len(inverted) == 1:
        drawn = stream.accepted(count, 2, _Envelope(size[0], p[0]).attempt)
    else:
        drawn = _draw_in_runs(stream, *np.broadcast_arrays(size, p, inverted))
    return np.where(prob > 0.5, size - drawn, drawn)


def _draw_in_runs(stream: RandomStream, size: Floats, p: Floats, inverted: Bools) -> Floats:
    changed = (np.diff(size) != 0) | (np.diff(p) != 0)
    breaks = np.flatnonzero(changed & ~(inverted[1:] & inverted[:-1])) + 1
    drawn = np.empty(len(size))
    for start, end in pairwise([0, *breaks.tolist(), len(size)]):
        if inverted[start]:
            drawn[start:end] = stream.uniforms(end - start)
        else:
            drawn[start:end] = stream.accepted(
                end - start, 2, _Envelope(size[start], p[start]).attempt
            )
    drawn[inverted] = _invert(drawn[inverted], size[inverted], p[inverted])
    return drawn


def _cumulative(size: Any, p: Any, most: float) -> Iterator[Any]:
    odds = p / (1 - p)
    mass = total = (1 - p) ** size
    for successes in range(1, int(min(most, inversion.MOST_STEPS)) + 1):
        yield total
        mass = mass * odds * ((size + 1) / successes - 1)
        total = total + mass


def _invert(uniforms: Floats, size: Floats, p: Floats) -> Floats:
    most = size.max(initial=0)
    if len(p) == len(size) == 1:
        return inversion.inverted(uniforms, _cumulative(size.item(), p.item(), most))
    return inversion.inverted(uniforms, _cumulative(size, p, most))


class _Envelope:
    """A triangle, two parallelograms and two exponential tails over the binomial's histogram."""

    def __init__(self, n: float, p: float) -> None:
        self.n, self.p = n, p
        peak = n * p + p
        self.mode = math.floor(peak)
        self.variance = n * p * (1 - p)
        self.radius = math.floor(2.195 * math.sqrt(self.variance) - 4.6 * (1 - p)) + 0.5
        self.middle = self.mode + 0.5
        self.left, self.right = self.middle - self.radius, self.middle + self.radius
        self.height = 0.134 + 20.5 / (15.3 + self.mode)
        left_slope = (peak - self.left) / (peak - self.left * p)
        right_slope = (self.right - peak) / (self.right * (1 - p))
        self.left_rate = left_slope * (1 + 0.5 * left_slope)
        self.right_rate = right_slope * (1 + 0.5 * right_slope)
        self.body_area = self.radius * (1 + 2 * self.height)
        self.area_with_left = self.body_area + self.height / self.left_rate
        self.area = self.area_with_left + self.height / self.right_rate

    def attempt(self, uniforms: Floats) -> tuple[Floats, Bools]:
        u, v = uniforms[:, 0] * self.area, uniforms[:, 1]
        candidates = np.floor(self.middle - self.radius * v + u)
        verdicts = u <= self.radius
        outer = np.flatnonzero(~verdicts)
        x, ordinate = self._outer_point(u[outer], v[outer])
        candidates[outer] = x
        possible = (ordinate > 0) & (ordinate <= 1) & (x >= 0) & (x <= self.n)
        verdicts[outer[possible]] = np.log(ordinate[possible]) <= self._log_height(x[possible])
        return candidates, verdicts

    def _outer_point(self, u: Floats, v: Floats) -> tuple[Floats, Floats]:
        body, left = u <= self.body_area, u <= self.area_with_left
        body_x = self.left + (u - self.radius) / self.height
        body_y = v * self.height + 1 - np.abs(self.middle - body_x) / self.radius
        log_v = np.log(v)
        tail_x = np.where(
            left, np.trunc(self.left + log_v / self.left_rate), self.right - log_v / self.right_rate
        )
        tail_y = v * np.where(
            left, (u - self.body_area) * self.left_rate, (u - self.area_with_left) * self.right_rate
        )
        return np.floor(np.where(body, body_x, tail_x)), np.where(body, body_y, tail_y)

    def _log_height(self, x: Floats) -> Floats:
        """The log of the mass at x over that at the mode, as the published algorithm finds it."""
        n, mode, log_gamma = self.n, self.mode, scipy.special.gammaln
        exact = (
            (math.lgamma(mode + 1) - log_gamma(x + 1))
            + (math.lgamma(n - mode + 1) - log_gamma(n - x + 1))
            + (x - mode) * math.log(self.p / (1 - self.p))
        )
        k = np.abs(x - mode)
        far = (k > _EXPLICIT_REACH) & (k < self.variance / 2 - 1)
        if not far.any():
            return exact
        # Far from the mode the paper uses Stirling's series, adding two corrections that should be
        # subtracted, inside a squeeze. R's draws depend on both.
        stirling = exact + 2 * (1 / (x + 1) + 1 / (n - x + 1)) / 12
        centre = -k * k / (2 * self.variance)
        margin = k / self.variance * ((k * (k / 3 + 0.625) + 1 / 6) / self.variance + 0.5)
        return np.where(far, np.clip(stirling, centre - margin, centre + margin), exact)
