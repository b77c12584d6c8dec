"""The families of counts."""

from __future__ import annotations

import numpy as np
import scipy

from rlike.numerics.arrays import Bools, Floats
from rlike.numerics.distributions.distribution import Counts, is_whole


def log_choose(n: Floats | float, k: Floats | float) -> Floats:
    return -np.log1p(n) - scipy.special.betaln(n - k + 1, k + 1)


class Binomial(Counts):
    def __init__(self, size: Floats | float, prob: Floats | float) -> None:
        self.size, self.prob = np.asarray(size), np.asarray(prob)

    def is_valid(self) -> Bools:
        return is_whole(self.size) & (self.size >= 0) & (self.prob >= 0) & (self.prob <= 1)

    def support(self) -> tuple[float, Floats]:
        return 0, self.size * (self.prob > 0)

    def mass(self, k: Floats) -> Floats:
        # The plain product is exact for the small cases of textbooks, until a factor overflows.
        chance = self.prob**k * (1 - self.prob) ** (self.size - k)
        plain = (chance > 1e-290) & (self.size <= 1000)
        return np.where(plain, scipy.special.binom(self.size, k) * chance, super().mass(k))

    def log_mass(self, k: Floats) -> Floats:
        powers = scipy.special.xlogy(k, self.prob) + scipy.special.xlog1py(
            self.size - k, -self.prob
        )
        return log_choose(self.size, k) + powers

    def inner_tail(self, k: Floats, lower: bool) -> Floats:
        integral = scipy.special.betaincc if lower else scipy.special.betainc
        return integral(k + 1, self.size - k, self.prob)


class Poisson(Counts):
    def __init__(self, mean: Floats) -> None:
        self.mean = mean

    def is_valid(self) -> Bools:
        return self.mean >= 0

    def support(self) -> tuple[float, Floats]:
        return 0, np.where(self.mean > 0, np.inf, 0)

    def log_mass(self, k: Floats) -> Floats:
        return scipy.special.xlogy(k, self.mean) - self.mean - scipy.special.gammaln(k + 1)

    def inner_tail(self, k: Floats, lower: bool) -> Floats:
        return (scipy.special.pdtr if lower else scipy.special.pdtrc)(k, self.mean)


class NegativeBinomial(Counts):
    """With size 1, the geometric."""

    def __init__(self, size: Floats, prob: Floats) -> None:
        self.size, self.prob = size, prob

    def is_valid(self) -> Bools:
        return (self.size > 0) & (self.prob > 0) & (self.prob <= 1)

    def support(self) -> tuple[float, Floats]:
        return 0, np.where(self.prob < 1, np.inf, 0)

    def log_mass(self, k: Floats) -> Floats:
        powers = self.size * np.log(self.prob) + scipy.special.xlog1py(k, -self.prob)
        return powers - np.log(self.size + k) - scipy.special.betaln(self.size, k + 1)

    def inner_tail(self, k: Floats, lower: bool) -> Floats:
        integral = scipy.special.betainc if lower else scipy.special.betaincc
        return integral(self.size, k + 1, self.prob)


class Hypergeometric(Counts):
    """The white balls among those drawn from an urn of white and black."""

    def __init__(self, white: Floats, black: Floats, drawn: Floats) -> None:
        self.white, self.black, self.drawn = np.rint(white), np.rint(black), np.rint(drawn)

    def is_valid(self) -> Bools:
        least, most = self.support()
        return least <= most

    def support(self) -> tuple[Floats, Floats]:
        return np.maximum(0, self.drawn - self.black), np.minimum(self.drawn, self.white)

    def log_mass(self, k: Floats) -> Floats:
        ways = log_choose(self.white, k) + log_choose(self.black, self.drawn - k)
        return ways - log_choose(self.white + self.black, self.drawn)

    def inner_tail(self, k: Floats, lower: bool) -> Floats:
        family = scipy.stats.hypergeom
        return (family.cdf if lower else family.sf)(
            k, self.white + self.black, self.white, self.drawn
        )
