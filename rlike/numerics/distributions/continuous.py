"""The continuous families."""

from __future__ import annotations

import math

import numpy as np
import scipy

from rlike.numerics.arrays import Bools, Floats
from rlike.numerics.distributions.distribution import Distribution

_LOG_ROOT_TAU = math.log(math.tau) / 2
# Degrees of freedom that are infinite to within rounding.
_UNLIMITED = 1e17


class _Symmetric(Distribution):
    """A standard shape, moved and stretched. A scale of zero is a point mass."""

    def __init__(self, location: Floats, scale: Floats) -> None:
        self.location, self.scale = location, scale

    def is_valid(self) -> Bools:
        return self.scale > 0

    def standardized(self, x: Floats, lower: bool = True) -> Floats:
        z = (x - self.location) / self.scale
        if not self.scale.all():
            z = np.where((self.scale == 0) & (x == self.location), np.inf, z)
        return z if lower else -z

    def restored(self, z: Floats, lower: bool) -> Floats:
        return self.location + self.scale * (z if lower else -z)


class Normal(_Symmetric):
    def is_valid(self) -> Bools:
        return self.scale >= 0

    def log_density(self, x: Floats) -> Floats:
        logs = -0.5 * self.standardized(x) ** 2 - (_LOG_ROOT_TAU + np.log(self.scale))
        if self.scale.all():
            return logs
        return np.where(self.scale == 0, np.where(x == self.location, np.inf, -np.inf), logs)

    def tail(self, x: Floats, lower: bool) -> Floats:
        return scipy.special.ndtr(self.standardized(x, lower))

    def log_tail(self, x: Floats, lower: bool) -> Floats:
        return scipy.special.log_ndtr(self.standardized(x, lower))

    def quantile(self, p: Floats, lower: bool) -> Floats:
        return self.restored(scipy.special.ndtri(p), lower)

    def quantile_of_log(self, log_p: Floats, lower: bool) -> Floats:
        return self.restored(scipy.special.ndtri_exp(log_p), lower)


class Logistic(_Symmetric):
    def log_density(self, x: Floats) -> Floats:
        distance = np.abs(self.standardized(x))
        return -distance - 2 * np.log1p(np.exp(-distance)) - np.log(self.scale)

    def tail(self, x: Floats, lower: bool) -> Floats:
        return scipy.special.expit(self.standardized(x, lower))

    def log_tail(self, x: Floats, lower: bool) -> Floats:
        return scipy.special.log_expit(self.standardized(x, lower))

    def quantile(self, p: Floats, lower: bool) -> Floats:
        return self.restored(scipy.special.logit(p), lower)

    def quantile_of_log(self, log_p: Floats, lower: bool) -> Floats:
        return self.restored(log_p - np.log(-np.expm1(log_p)), lower)


class Cauchy(_Symmetric):
    def log_density(self, x: Floats) -> Floats:
        return -np.log(np.pi * self.scale * (1 + self.standardized(x) ** 2))

    def tail(self, x: Floats, lower: bool) -> Floats:
        return np.arctan2(1, -self.standardized(x, lower)) / np.pi

    def quantile(self, p: Floats, lower: bool) -> Floats:
        return self.restored(np.sign(p - 0.5) / np.tan(np.pi * np.minimum(p, 1 - p)), lower)


class LogNormal(Normal):
    def standardized(self, x: Floats, lower: bool = True) -> Floats:
        return super().standardized(np.log(np.maximum(x, 0)), lower)

    def restored(self, z: Floats, lower: bool) -> Floats:
        return np.exp(super().restored(z, lower))

    def log_density(self, x: Floats) -> Floats:
        return np.where(x > 0, super().log_density(x) - np.log(x), -np.inf)


class Uniform(Distribution):
    def __init__(self, low: Floats, high: Floats) -> None:
        self.low, self.high = low, high

    def is_valid(self) -> Bools:
        return self.low <= self.high

    def density(self, x: Floats) -> Floats:
        return ((x >= self.low) & (x <= self.high)) / (self.high - self.low)

    def log_density(self, x: Floats) -> Floats:
        return np.log(self.density(x))

    def tail(self, x: Floats, lower: bool) -> Floats:
        share = np.clip((x - self.low if lower else self.high - x) / (self.high - self.low), 0, 1)
        return np.where(x >= self.high, lower, share)

    def quantile(self, p: Floats, lower: bool) -> Floats:
        return self.low + (p if lower else 1 - p) * (self.high - self.low)


class Weibull(Distribution):
    """With shape 1, the exponential."""

    def __init__(self, shape: Floats, scale: Floats) -> None:
        self.shape, self.scale = shape, scale

    def is_valid(self) -> Bools:
        return (self.shape > 0) & (self.scale > 0)

    def _hazard(self, x: Floats) -> Floats:
        return (np.maximum(x, 0) / self.scale) ** self.shape

    def log_density(self, x: Floats) -> Floats:
        rate = np.log(self.shape / self.scale) + scipy.special.xlogy(self.shape - 1, x / self.scale)
        return np.where((x < 0) | (x == np.inf), -np.inf, rate - self._hazard(x))

    def tail(self, x: Floats, lower: bool) -> Floats:
        return -np.expm1(-self._hazard(x)) if lower else np.exp(-self._hazard(x))

    def log_far_tail(self, x: Floats, lower: bool) -> Floats:
        return np.log(self._hazard(x)) if lower else -self._hazard(x)

    def quantile(self, p: Floats, lower: bool) -> Floats:
        return self.scale * np.abs(np.log1p(-p) if lower else np.log(p)) ** (1 / self.shape)


class Gamma(Distribution):
    """With scale 2 and half the degrees of freedom as its shape, the chi-squared."""

    def __init__(self, shape: Floats, scale: Floats | float) -> None:
        self.shape, self.scale = shape, scale

    def is_valid(self) -> Bools:
        return (self.shape >= 0) & (self.scale > 0)

    def log_density(self, x: Floats) -> Floats:
        z = x / self.scale
        logs = scipy.special.xlogy(self.shape - 1, z) - z - scipy.special.gammaln(self.shape)
        return np.where((x < 0) | (x == np.inf), -np.inf, logs - np.log(self.scale))

    def tail(self, x: Floats, lower: bool) -> Floats:
        integral = scipy.special.gammainc if lower else scipy.special.gammaincc
        return np.where(x <= 0, not lower, integral(self.shape, x / self.scale))

    def log_far_tail(self, x: Floats, lower: bool) -> Floats:
        a, z = self.shape, x / self.scale
        series = (
            scipy.special.hyp1f1(1, a + 1, z) / a if lower else scipy.special.hyperu(1, a + 1, z)
        )
        return self.log_density(x) + np.log(x * series)

    def quantile(self, p: Floats, lower: bool) -> Floats:
        inverse = scipy.special.gammaincinv if lower else scipy.special.gammainccinv
        return np.where(self.shape == 0, 0, self.scale * inverse(self.shape, p))


class Beta(Distribution):
    def __init__(self, a: Floats | float, b: Floats | float) -> None:
        self.a, self.b = a, b

    def is_valid(self) -> Bools:
        return np.minimum(self.a, self.b) > 0

    def log_density(self, x: Floats) -> Floats:
        powers = scipy.special.xlogy(self.a - 1, x) + scipy.special.xlog1py(self.b - 1, -x)
        return np.where((x < 0) | (x > 1), -np.inf, powers - scipy.special.betaln(self.a, self.b))

    def tail(self, x: Floats, lower: bool) -> Floats:
        integral = scipy.special.betainc if lower else scipy.special.betaincc
        return integral(self.a, self.b, np.clip(x, 0, 1))

    def log_far_tail(self, x: Floats, lower: bool) -> Floats:
        a, b, z = (self.a, self.b, x) if lower else (self.b, self.a, 1 - x)
        series = scipy.special.hyp2f1(1 - b, 1, a + 1, z / (z - 1))
        return self.log_density(x) + np.log(z * series / a)

    def quantile(self, p: Floats, lower: bool) -> Floats:
        inverse = scipy.special.betaincinv if lower else scipy.special.betainccinv
        return inverse(self.a, self.b, p)


class StudentT(Distribution):
    def __init__(self, df: Floats) -> None:
        self.df = np.minimum(df, _UNLIMITED)

    def is_valid(self) -> Bools:
        return self.df > 0

    def log_density(self, x: Floats) -> Floats:
        peak = scipy.special.poch(self.df / 2, 0.5) / np.sqrt(np.pi * self.df)
        return np.log(peak) - (self.df + 1) / 2 * np.log1p(x * x / self.df)

    def tail(self, x: Floats, lower: bool) -> Floats:
        return scipy.special.stdtr(self.df, x if lower else -x)

    def log_far_tail(self, x: Floats, lower: bool) -> Floats:
        return FisherF(np.ones(1), self.df).log_far_tail(x * x, False) - math.log(2)

    def quantile(self, p: Floats, lower: bool) -> Floats:
        distance = np.abs(scipy.special.stdtrit(self.df, np.minimum(p, 1 - p)))
        return np.sign(p - 0.5 if lower else 0.5 - p) * np.where(p % 1 == 0, np.inf, distance)


class FisherF(Distribution):
    """The odds of a beta variable. Its two shares are found apart, so that neither is rounded."""

    def __init__(self, df1: Floats, df2: Floats) -> None:
        a, b = np.minimum(df1, _UNLIMITED) / 2, np.minimum(df2, _UNLIMITED) / 2
        self.share, self.rest, self.ratio = Beta(a, b), Beta(b, a), a / b

    def is_valid(self) -> Bools:
        return self.share.is_valid()

    def log_density(self, x: Floats) -> Floats:
        a, b, odds = self.share.a, self.share.b, x * self.ratio
        logs = scipy.special.xlogy(a - 1, odds) - (a + b) * np.log1p(odds) + np.log(self.ratio)
        return np.where((x < 0) | (x == np.inf), -np.inf, logs - scipy.special.betaln(a, b))

    def tail(self, x: Floats, lower: bool) -> Floats:
        odds = np.maximum(x, 0) * self.ratio
        is_high = odds > 1
        a, b = self.share.a, self.share.b
        a, b, smaller = np.where(is_high, b, a), np.where(is_high, a, b), np.where(is_high, 1, odds)
        smaller /= 1 + odds
        near = scipy.special.betainc(a, b, smaller)
        tail = np.where(is_high == lower, 1 - near, near)
        # SciPy's complement is twenty times as slow, so it is kept for where digits would cancel.
        if (cancels := (is_high == lower) & (near > 0.9)).any():
            tail[cancels] = scipy.special.betaincc(a[cancels], b[cancels], smaller[cancels])
        return tail

    def log_far_tail(self, x: Floats, lower: bool) -> Floats:
        odds = x * self.ratio
        if lower:
            return self.share.log_far_tail(odds / (1 + odds), True)
        return self.rest.log_far_tail(1 / (1 + odds), True)

    def quantile(self, p: Floats, lower: bool) -> Floats:
        share = self.share.quantile(p, lower)
        rest = 1 - share
        if (cancels := share > 0.99).any():
            a, b, p = (each[cancels] for each in np.broadcast_arrays(self.rest.a, self.rest.b, p))
            rest[cancels] = Beta(a, b).quantile(p, not lower)
        return share / rest / self.ratio
