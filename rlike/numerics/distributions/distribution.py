"""What every distribution shares: both tails, the log scale, and discrete quantiles.

Parameters are arrays that broadcast against the argument. Callers silence NumPy's warnings and
discard the results where `is_valid` is false.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from rlike.numerics.arrays import Bools, Floats

_SMALLEST_ACCURATE = 1e-300
_FEW = 30
_WHOLE_TOLERANCE = 1e-7
_QUANTILE_FUZZ = 8 * 2.0**-52


class Tails(ABC):
    """The probabilities and quantiles of a family of distributions, at given parameters."""

    @abstractmethod
    def is_valid(self) -> Bools: ...

    @abstractmethod
    def tail(self, x: Floats, lower: bool) -> Floats:
        """P(X <= x), or else P(X > x)."""

    @abstractmethod
    def quantile(self, p: Floats, lower: bool) -> Floats: ...

    def log_tail(self, x: Floats, lower: bool) -> Floats:
        tail = self.tail(x, lower)
        logs = np.where(tail > 0.5, np.log1p(-self.tail(x, not lower)), np.log(tail))
        if (underflows := tail < _SMALLEST_ACCURATE).any():
            far = self.log_far_tail(x, lower)
            return np.where(underflows & ~np.isnan(far), far, logs)
        return logs

    def log_far_tail(self, x: Floats, lower: bool) -> Floats:
        """The log of a tail that is too small for a float."""
        return np.log(self.tail(x, lower))

    def quantile_of_log(self, log_p: Floats, lower: bool) -> Floats:
        from_other_end = self.quantile(-np.expm1(log_p), not lower)
        return np.where(log_p > -1, from_other_end, self.quantile(np.exp(log_p), lower))


class Distribution(Tails):
    """A family that also has a density."""

    @abstractmethod
    def log_density(self, x: Floats) -> Floats: ...

    def density(self, x: Floats) -> Floats:
        return np.exp(self.log_density(x))


def is_whole(x: Floats) -> Bools:
    """Which numbers are integers, to R's tolerance."""
    return np.abs(x - np.rint(x)) <= _WHOLE_TOLERANCE * np.maximum(1, np.abs(x))


class Counts(Distribution):
    """A distribution on the integers in `support`."""

    @abstractmethod
    def support(self) -> tuple[Floats | float, Floats | float]: ...

    @abstractmethod
    def log_mass(self, k: Floats) -> Floats: ...

    @abstractmethod
    def inner_tail(self, k: Floats, lower: bool) -> Floats:
        """The tail at an integer that has mass on both sides."""

    def mass(self, k: Floats) -> Floats:
        return np.exp(self.log_mass(k))

    def density(self, x: Floats) -> Floats:
        return self._tabulated(lambda x: np.where(self._can_be(x), self.mass(np.rint(x)), 0.0), x)

    def log_density(self, x: Floats) -> Floats:
        return np.where(self._can_be(x), self.log_mass(np.rint(x)), -np.inf)

    def _tabulated(self, function: Callable[[Floats], Floats], x: Floats) -> Floats:
        """Many counts have few distinct values, so work out each just once."""
        is_narrow = np.size(x) > _FEW and x.min() >= 0 and x.max() < x.size / 2
        if is_narrow and np.size(self.is_valid()) == 1 and ((k := x.astype(np.intp)) == x).all():
            return function(np.arange(x.max() + 1))[k]
        return function(x)

    def _can_be(self, x: Floats) -> Bools:
        least, most = self.support()
        return is_whole(x) & (np.rint(x) >= least) & (np.rint(x) <= most)

    def tail(self, x: Floats, lower: bool) -> Floats:
        return self._tabulated(lambda x: self._tail(x, lower), x)

    def _tail(self, x: Floats, lower: bool) -> Floats:
        least, most = self.support()
        k = np.floor(x + _WHOLE_TOLERANCE)
        inner = np.where(k >= most, lower, self.inner_tail(k, lower))
        return np.where(k < least, not lower, inner)

    def quantile(self, p: Floats, lower: bool) -> Floats:
        """The least k whose tail reaches p, found by doubling and then halving a step."""
        least, most = self.support()

        def falls_short(k: Floats) -> Bools:
            tail = self.tail(k, lower)
            return searched & (
                tail < p * (1 - _QUANTILE_FUZZ) if lower else tail > p * (1 + _QUANTILE_FUZZ)
            )

        searched = (p > 0) & (p < 1) & self.is_valid()
        below = np.zeros(searched.shape) + least - 1
        step = 1.0
        while step < np.inf and falls_short(below + step).any():
            step *= 2
        while 1 <= (step := step / 2) < np.inf:
            below = np.where(falls_short(below + step), below + step, below)
        return np.where(p == lower, most, below + 1)


class FromScipy(Distribution):
    """A seldom used distribution, which can afford the time that `scipy.stats` takes to load."""

    def __init__(self, name: str, *parameters: Floats) -> None:
        self.family: Any = getattr(scipy.stats, name)
        self.parameters = parameters

    def is_valid(self) -> Bools:
        return ~np.isnan(self.family.support(*self.parameters)[0])

    def log_density(self, x: Floats) -> Floats:
        return self.family.logpdf(x, *self.parameters)

    def tail(self, x: Floats, lower: bool) -> Floats:
        return (self.family.cdf if lower else self.family.sf)(x, *self.parameters)

    def quantile(self, p: Floats, lower: bool) -> Floats:
        return (self.family.ppf if lower else self.family.isf)(p, *self.parameters)
