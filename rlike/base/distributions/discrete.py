"""The d, p and q functions of the distributions of counts."""

from __future__ import annotations

from typing import Any

import numpy as np

from rlike.base.distributions.elementwise import density, probability, quantile
from rlike.base.vectors.operands import numeric_operand
from rlike.errors import RlikeError
from rlike.language import r_function
from rlike.numerics.distributions.discrete import (
    Binomial,
    Hypergeometric,
    NegativeBinomial,
    Poisson,
)
from rlike.values import Data
from rlike.values.recycling import recycled


@r_function("dbinom", package="stats")
def dbinom(x: Data, size: Data, prob: Data, log: bool = False) -> Any:
    """The density of the binomial distribution."""
    return density(Binomial, (x, size, prob), log)


@r_function("pbinom", package="stats")
def pbinom(q: Data, size: Data, prob: Data, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The distribution function of the binomial distribution."""
    return probability(Binomial, (q, size, prob), lower_tail, log_p)


@r_function("qbinom", package="stats")
def qbinom(p: Data, size: Data, prob: Data, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The quantiles of the binomial distribution."""
    return quantile(Binomial, (p, size, prob), lower_tail, log_p)


@r_function("dpois", package="stats")
def dpois(x: Data, lambda_: Data, log: bool = False) -> Any:
    """The density of the Poisson distribution."""
    return density(Poisson, (x, lambda_), log)


@r_function("ppois", package="stats")
def ppois(q: Data, lambda_: Data, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The distribution function of the Poisson distribution."""
    return probability(Poisson, (q, lambda_), lower_tail, log_p)


@r_function("qpois", package="stats")
def qpois(p: Data, lambda_: Data, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The quantiles of the Poisson distribution."""
    return quantile(Poisson, (p, lambda_), lower_tail, log_p)


@r_function("dgeom", package="stats")
def dgeom(x: Data, prob: Data, log: bool = False) -> Any:
    """The density of the geometric distribution."""
    return density(NegativeBinomial, (x, 1, prob), log)


@r_function("pgeom", package="stats")
def pgeom(q: Data, prob: Data, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The distribution function of the geometric distribution."""
    return probability(NegativeBinomial, (q, 1, prob), lower_tail, log_p)


@r_function("qgeom", package="stats")
def qgeom(p: Data, prob: Data, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The quantiles of the geometric distribution."""
    return quantile(NegativeBinomial, (p, 1, prob), lower_tail, log_p)


def success_chance(size: Data, prob: Data, mu: Data) -> Data:
    """The `prob` of a negative binomial distribution, which may be given by its mean."""
    if (prob is None) == (mu is None):
        raise RlikeError("specify exactly one of 'prob' and 'mu'")
    if mu is None:
        return prob
    sizes, means = (numeric_operand(given, "nbinom").data for given in (size, mu))
    length = max(len(sizes), len(means))
    with np.errstate(all="ignore"):
        return 1 / (1 + recycled(means, length) / recycled(sizes, length))


@r_function("dnbinom", package="stats")
def dnbinom(x: Data, size: Data, prob: Data = None, mu: Data = None, log: bool = False) -> Any:
    """The density of the negative binomial distribution."""
    return density(NegativeBinomial, (x, size, success_chance(size, prob, mu)), log)


@r_function("pnbinom", package="stats")
def pnbinom(
    q: Data,
    size: Data,
    prob: Data = None,
    mu: Data = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Any:
    """The distribution function of the negative binomial distribution."""
    return probability(
        NegativeBinomial, (q, size, success_chance(size, prob, mu)), lower_tail, log_p
    )


@r_function("qnbinom", package="stats")
def qnbinom(
    p: Data,
    size: Data,
    prob: Data = None,
    mu: Data = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Any:
    """The quantiles of the negative binomial distribution."""
    return quantile(NegativeBinomial, (p, size, success_chance(size, prob, mu)), lower_tail, log_p)


@r_function("dhyper", package="stats")
def dhyper(x: Data, m: Data, n: Data, k: Data, log: bool = False) -> Any:
    """The density of the hypergeometric distribution."""
    return density(Hypergeometric, (x, m, n, k), log)


@r_function("phyper", package="stats")
def phyper(q: Data, m: Data, n: Data, k: Data, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The distribution function of the hypergeometric distribution."""
    return probability(Hypergeometric, (q, m, n, k), lower_tail, log_p)


@r_function("qhyper", package="stats")
def qhyper(p: Data, m: Data, n: Data, k: Data, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The quantiles of the hypergeometric distribution."""
    return quantile(Hypergeometric, (p, m, n, k), lower_tail, log_p)
