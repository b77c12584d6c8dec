"""R's r functions. As in R, a draw whose value is certain or undefined uses no random numbers."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlike.base.distributions.continuous import gamma_scale
from rlike.base.distributions.discrete import success_chance
from rlike.base.distributions.elementwise import numeric_argument
from rlike.base.vectors.operands import count_operand
from rlike.errors import warn
from rlike.language import r_function
from rlike.numerics.arrays import NA, Bools, Floats, greatest, has_na
from rlike.numerics.random.binomial import binomials
from rlike.numerics.random.exponential import exponential, exponentials
from rlike.numerics.random.gamma import betas, gamma, normal
from rlike.numerics.random.poisson import poisson, poissons
from rlike.numerics.random.stream import RandomStream, current_stream, in_turn
from rlike.values import Data
from rlike.values.recycling import recycled


class _Request:
    """A number of draws and their parameters, each given once or else once for every draw."""

    def __init__(self, function: str, n: Data, *parameters: Data) -> None:
        counts = numeric_argument(n, function).data
        self.count = count_operand(counts[0], "n") if len(counts) == 1 else len(counts)
        given = [numeric_argument(parameter, function).data for parameter in parameters]
        self.parameters = [each if len(each) == 1 else recycled(each, self.count) for each in given]

    def draw(
        self, sampler: Callable[..., Floats], random: Bools, otherwise: Floats | float = np.nan
    ) -> Floats:
        """Call `sampler(stream, count, *parameters)` for the draws that are `random`."""
        if np.count_nonzero(random) == len(random):
            return sampler(current_stream(), self.count, *self.parameters)
        random = np.broadcast_to(random, self.count)
        drawn = np.full(self.count, otherwise)
        chosen = [np.broadcast_to(each, self.count)[random] for each in self.parameters]
        drawn[random] = sampler(current_stream(), len(chosen[0]), *chosen)
        if has_na(drawn):
            warn("NAs produced")
        return drawn

    def draw_scaled(self, standard: Callable[[RandomStream, int], Floats]) -> Floats:
        """Draws whose two parameters are a location and a scale."""
        location, scale = self.parameters

        def sampler(stream: RandomStream, count: int, location: Floats, scale: Floats) -> Floats:
            return standard(stream, count) * scale + location

        if (
            len(location) == len(scale) == 1
            and math.isfinite(location[0] + scale[0])
            and scale[0] > 0
        ):
            return sampler(current_stream(), self.count, location[0], scale[0])
        random = _is_positive(scale) & np.isfinite(location)
        return self.draw(
            sampler, random, np.where((scale >= 0) & (scale < np.inf), location, np.nan)
        )


def _is_positive(values: Floats) -> Bools:
    return (values > 0) & (values < np.inf)


def _as_counts(drawn: Floats) -> NDArray[Any]:
    if has_na(drawn):
        return np.where(np.isnan(drawn), NA, drawn)
    return drawn.astype(np.int64) if not len(drawn) or greatest(drawn) < 2**31 else drawn


@r_function("runif", package="stats")
def runif(n: Data, min: Data = 0, max: Data = 1) -> Floats:
    """Uniform draws."""
    request = _Request("runif", n, min, max)
    low, high = request.parameters
    request.parameters = [low, high - low]
    return request.draw_scaled(RandomStream.uniforms)


@r_function("rnorm", package="stats")
def rnorm(n: Data, mean: Data = 0, sd: Data = 1) -> Floats:
    """Normal draws."""
    return _Request("rnorm", n, mean, sd).draw_scaled(RandomStream.normals)


@r_function("rlnorm", package="stats")
def rlnorm(n: Data, meanlog: Data = 0, sdlog: Data = 1) -> Floats:
    """Log-normal draws."""
    return np.exp(_Request("rlnorm", n, meanlog, sdlog).draw_scaled(RandomStream.normals))


@r_function("rlogis", package="stats")
def rlogis(n: Data, location: Data = 0, scale: Data = 1) -> Floats:
    """Logistic draws."""

    def standard(stream: RandomStream, count: int) -> Floats:
        uniforms = stream.uniforms(count)
        return np.log(uniforms / (1 - uniforms))

    return _Request("rlogis", n, location, scale).draw_scaled(standard)


@r_function("rcauchy", package="stats")
def rcauchy(n: Data, location: Data = 0, scale: Data = 1) -> Floats:
    """Cauchy draws."""
    request = _Request("rcauchy", n, location, scale)
    return request.draw_scaled(lambda stream, count: np.tan(np.pi * stream.uniforms(count)))


@r_function("rexp", package="stats")
def rexp(n: Data, rate: Data = 1) -> Floats:
    """Exponential draws."""
    return _Request("rexp", n, 0, gamma_scale(rate, None)).draw_scaled(exponentials)


@r_function("rweibull", package="stats")
def rweibull(n: Data, shape: Data, scale: Data = 1) -> Floats:
    """Weibull draws."""

    def sampler(stream: RandomStream, count: int, shape: Floats, scale: Floats) -> Floats:
        return scale * (-np.log(stream.uniforms(count))) ** (1 / shape)

    request = _Request("rweibull", n, shape, scale)
    shapes, scales = request.parameters
    random = _is_positive(shapes) & _is_positive(scales)
    return request.draw(sampler, random, np.where(scales == 0, 0, np.nan))


@r_function("rgamma", package="stats")
def rgamma(n: Data, shape: Data, rate: Data = None, scale: Data = None) -> Floats:
    """Gamma draws."""
    request = _Request("rgamma", n, shape, gamma_scale(rate, scale))
    shapes, scales = request.parameters
    sampler = in_turn(lambda stream, shape, scale: scale * gamma(stream, shape))
    return request.draw(sampler, (shapes >= 0) & (scales > 0), np.where(scales == 0, 0, np.nan))


@r_function("rbeta", package="stats")
def rbeta(n: Data, shape1: Data, shape2: Data) -> Floats:
    """Beta draws."""
    request = _Request("rbeta", n, shape1, shape2)
    a, b = request.parameters
    return request.draw(betas, _is_positive(a) & _is_positive(b))


def _chi_squared(stream: RandomStream, df: float, ncp: float) -> float:
    shift = gamma(stream, poisson(stream, ncp / 2)) if ncp else 0.0
    return 2 * (shift + gamma(stream, df / 2))


def _mean_square(stream: RandomStream, df: float) -> float:
    return 2 * gamma(stream, df / 2) / df if df < math.inf else 1.0


def _student(stream: RandomStream, df: float) -> float:
    z, root = normal(stream), math.sqrt(_mean_square(stream, df))
    return z / root if root else z * math.inf


@r_function("rchisq", package="stats")
def rchisq(n: Data, df: Data, ncp: Data = 0) -> Floats:
    """Chi-squared draws."""
    request = _Request("rchisq", n, df, ncp)
    dfs, shifts = request.parameters
    valid = (np.minimum(dfs, shifts) >= 0) & (dfs + shifts < np.inf)
    return request.draw(in_turn(_chi_squared), valid)


@r_function("rt", package="stats")
def rt(n: Data, df: Data, ncp: Data = None) -> Floats:
    """Draws from Student's t."""
    request = _Request("rt", n, df)
    valid = request.parameters[0] > 0
    if ncp is not None:
        return rnorm(n, ncp) / np.sqrt(request.draw(in_turn(_mean_square), valid))
    return request.draw(in_turn(_student), valid)


@r_function("rf", package="stats")
def rf(n: Data, df1: Data, df2: Data, ncp: Data = None) -> Floats:
    """Draws from the F distribution."""
    request = _Request("rf", n, df1, df2)
    above, below = request.parameters
    if ncp is not None:
        return (rchisq(n, df1, ncp) / above) / (rchisq(n, df2) / below)
    sampler = in_turn(lambda stream, a, b: _mean_square(stream, a) / _mean_square(stream, b))
    return request.draw(sampler, np.minimum(above, below) > 0)


@r_function("rbinom", package="stats")
def rbinom(n: Data, size: Data, prob: Data) -> NDArray[Any]:
    """Binomial draws."""
    request = _Request("rbinom", n, size, prob)
    sizes, chances = request.parameters
    valid = (sizes >= 0) & (sizes < 2**31 - 1) & (sizes == np.rint(sizes))
    valid = valid & (chances >= 0) & (chances <= 1)
    random = valid & (sizes > 0) & (chances > 0) & (chances < 1)
    return _as_counts(request.draw(binomials, random, np.where(valid, sizes * chances, np.nan)))


@r_function("rpois", package="stats")
def rpois(n: Data, lambda_: Data) -> NDArray[Any]:
    """Poisson draws."""
    request = _Request("rpois", n, lambda_)
    (means,) = request.parameters
    return _as_counts(request.draw(poissons, _is_positive(means), np.where(means == 0, 0, np.nan)))


@r_function("rgeom", package="stats")
def rgeom(n: Data, prob: Data) -> NDArray[Any]:
    """Geometric draws."""
    request = _Request("rgeom", n, prob)
    (chances,) = request.parameters
    sampler = in_turn(lambda stream, p: poisson(stream, exponential(stream) * ((1 - p) / p)))
    return _as_counts(request.draw(sampler, (chances > 0) & (chances <= 1)))


@r_function("rnbinom", package="stats")
def rnbinom(n: Data, size: Data, prob: Data = None, mu: Data = None) -> NDArray[Any]:
    """Negative binomial draws."""
    request = _Request("rnbinom", n, size, success_chance(size, prob, mu))
    sizes, chances = request.parameters
    sampler = in_turn(lambda stream, size, p: poisson(stream, gamma(stream, size) * (1 - p) / p))
    random = _is_positive(sizes) & (chances > 0) & (chances < 1)
    drawn = request.draw(sampler, random, np.where(chances == 1, 0, np.nan))
    return _as_counts(drawn) if mu is None else drawn
