"""The d, p and q functions of the other continuous distributions."""

from __future__ import annotations

from typing import Any

import numpy as np

from rlike.base.distributions.elementwise import density, probability, quantile
from rlike.base.vectors.operands import numeric_operand
from rlike.errors import RlikeError, UnsupportedError
from rlike.language import r_function
from rlike.numerics.arrays import Floats
from rlike.numerics.distributions.continuous import (
    Beta,
    Cauchy,
    Gamma,
    Logistic,
    LogNormal,
    Uniform,
    Weibull,
)
from rlike.numerics.distributions.distribution import Distribution
from rlike.values import Data


@r_function("dunif", package="stats")
def dunif(x: Data, min: Data = 0, max: Data = 1, log: bool = False) -> Any:
    """The density of the uniform distribution."""
    return density(Uniform, (x, min, max), log)


@r_function("punif", package="stats")
def punif(
    q: Data, min: Data = 0, max: Data = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The distribution function of the uniform distribution."""
    return probability(Uniform, (q, min, max), lower_tail, log_p)


@r_function("qunif", package="stats")
def qunif(
    p: Data, min: Data = 0, max: Data = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The quantiles of the uniform distribution."""
    return quantile(Uniform, (p, min, max), lower_tail, log_p)


def _exponential(rate: Floats) -> Distribution:
    return Weibull(np.ones(1), 1 / rate)


@r_function("dexp", package="stats")
def dexp(x: Data, rate: Data = 1, log: bool = False) -> Any:
    """The density of the exponential distribution."""
    return density(_exponential, (x, rate), log)


@r_function("pexp", package="stats")
def pexp(q: Data, rate: Data = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The distribution function of the exponential distribution."""
    return probability(_exponential, (q, rate), lower_tail, log_p)


@r_function("qexp", package="stats")
def qexp(p: Data, rate: Data = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The quantiles of the exponential distribution."""
    return quantile(_exponential, (p, rate), lower_tail, log_p)


def gamma_scale(rate: Data, scale: Data) -> Data:
    """The scale of a gamma distribution, from whichever of the two was given."""
    if rate is None:
        return 1 if scale is None else scale
    if scale is not None:
        raise RlikeError("specify 'rate' or 'scale' but not both")
    with np.errstate(divide="ignore"):
        return 1 / numeric_operand(rate, "gamma").data


@r_function("dgamma", package="stats")
def dgamma(x: Data, shape: Data, rate: Data = None, scale: Data = None, log: bool = False) -> Any:
    """The density of the gamma distribution."""
    return density(Gamma, (x, shape, gamma_scale(rate, scale)), log)


@r_function("pgamma", package="stats")
def pgamma(
    q: Data,
    shape: Data,
    rate: Data = None,
    scale: Data = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Any:
    """The distribution function of the gamma distribution."""
    return probability(Gamma, (q, shape, gamma_scale(rate, scale)), lower_tail, log_p)


@r_function("qgamma", package="stats")
def qgamma(
    p: Data,
    shape: Data,
    rate: Data = None,
    scale: Data = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Any:
    """The quantiles of the gamma distribution."""
    return quantile(Gamma, (p, shape, gamma_scale(rate, scale)), lower_tail, log_p)


def _beta(shape1: Floats, shape2: Floats, ncp: Floats) -> Distribution:
    if ncp.any():
        raise UnsupportedError("'ncp' is not supported for the beta distribution")
    return Beta(shape1 + ncp, shape2)


@r_function("dbeta", package="stats")
def dbeta(x: Data, shape1: Data, shape2: Data, ncp: Data = 0, log: bool = False) -> Any:
    """The density of the beta distribution."""
    return density(_beta, (x, shape1, shape2, ncp), log)


@r_function("pbeta", package="stats")
def pbeta(
    q: Data, shape1: Data, shape2: Data, ncp: Data = 0, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The distribution function of the beta distribution."""
    return probability(_beta, (q, shape1, shape2, ncp), lower_tail, log_p)


@r_function("qbeta", package="stats")
def qbeta(
    p: Data, shape1: Data, shape2: Data, ncp: Data = 0, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The quantiles of the beta distribution."""
    return quantile(_beta, (p, shape1, shape2, ncp), lower_tail, log_p)


@r_function("dlnorm", package="stats")
def dlnorm(x: Data, meanlog: Data = 0, sdlog: Data = 1, log: bool = False) -> Any:
    """The density of the log-normal distribution."""
    return density(LogNormal, (x, meanlog, sdlog), log)


@r_function("plnorm", package="stats")
def plnorm(
    q: Data, meanlog: Data = 0, sdlog: Data = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The distribution function of the log-normal distribution."""
    return probability(LogNormal, (q, meanlog, sdlog), lower_tail, log_p)


@r_function("qlnorm", package="stats")
def qlnorm(
    p: Data, meanlog: Data = 0, sdlog: Data = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The quantiles of the log-normal distribution."""
    return quantile(LogNormal, (p, meanlog, sdlog), lower_tail, log_p)


@r_function("dlogis", package="stats")
def dlogis(x: Data, location: Data = 0, scale: Data = 1, log: bool = False) -> Any:
    """The density of the logistic distribution."""
    return density(Logistic, (x, location, scale), log)


@r_function("plogis", package="stats")
def plogis(
    q: Data, location: Data = 0, scale: Data = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The distribution function of the logistic distribution."""
    return probability(Logistic, (q, location, scale), lower_tail, log_p)


@r_function("qlogis", package="stats")
def qlogis(
    p: Data, location: Data = 0, scale: Data = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The quantiles of the logistic distribution."""
    return quantile(Logistic, (p, location, scale), lower_tail, log_p)


@r_function("dweibull", package="stats")
def dweibull(x: Data, shape: Data, scale: Data = 1, log: bool = False) -> Any:
    """The density of the Weibull distribution."""
    return density(Weibull, (x, shape, scale), log)


@r_function("pweibull", package="stats")
def pweibull(
    q: Data, shape: Data, scale: Data = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The distribution function of the Weibull distribution."""
    return probability(Weibull, (q, shape, scale), lower_tail, log_p)


@r_function("qweibull", package="stats")
def qweibull(
    p: Data, shape: Data, scale: Data = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The quantiles of the Weibull distribution."""
    return quantile(Weibull, (p, shape, scale), lower_tail, log_p)


@r_function("dcauchy", package="stats")
def dcauchy(x: Data, location: Data = 0, scale: Data = 1, log: bool = False) -> Any:
    """The density of the Cauchy distribution."""
    return density(Cauchy, (x, location, scale), log)


@r_function("pcauchy", package="stats")
def pcauchy(
    q: Data, location: Data = 0, scale: Data = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The distribution function of the Cauchy distribution."""
    return probability(Cauchy, (q, location, scale), lower_tail, log_p)


@r_function("qcauchy", package="stats")
def qcauchy(
    p: Data, location: Data = 0, scale: Data = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The quantiles of the Cauchy distribution."""
    return quantile(Cauchy, (p, location, scale), lower_tail, log_p)
