"""The d, p and q functions of the normal distribution and of the statistics of normal samples."""

from __future__ import annotations

from typing import Any

from rlike.base.distributions.elementwise import density, probability, quantile
from rlike.language import r_function
from rlike.numerics.arrays import Floats
from rlike.numerics.distributions.continuous import FisherF, Gamma, Normal, StudentT
from rlike.numerics.distributions.distribution import Distribution, FromScipy
from rlike.numerics.distributions.studentized_range import StudentizedRange
from rlike.values import Data


@r_function("dnorm", package="stats")
def dnorm(x: Data, mean: Data = 0, sd: Data = 1, log: bool = False) -> Any:
    """The density of the normal distribution."""
    return density(Normal, (x, mean, sd), log)


@r_function("pnorm", package="stats")
def pnorm(
    q: Data, mean: Data = 0, sd: Data = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The distribution function of the normal distribution."""
    return probability(Normal, (q, mean, sd), lower_tail, log_p)


@r_function("qnorm", package="stats")
def qnorm(
    p: Data, mean: Data = 0, sd: Data = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The quantiles of the normal distribution."""
    return quantile(Normal, (p, mean, sd), lower_tail, log_p)


def _t(df: Floats, ncp: Floats) -> Distribution:
    return FromScipy("nct", df, ncp) if ncp.any() else StudentT(df + ncp)


@r_function("dt", package="stats")
def dt(x: Data, df: Data, ncp: Data = 0, log: bool = False) -> Any:
    """The density of Student's t."""
    return density(_t, (x, df, ncp), log)


@r_function("pt", package="stats")
def pt(q: Data, df: Data, ncp: Data = 0, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The distribution function of Student's t."""
    return probability(_t, (q, df, ncp), lower_tail, log_p)


@r_function("qt", package="stats")
def qt(p: Data, df: Data, ncp: Data = 0, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The quantiles of Student's t."""
    return quantile(_t, (p, df, ncp), lower_tail, log_p)


def _chisq(df: Floats, ncp: Floats) -> Distribution:
    return FromScipy("ncx2", df, ncp) if ncp.any() else Gamma(df / 2 + ncp, 2)


@r_function("dchisq", package="stats")
def dchisq(x: Data, df: Data, ncp: Data = 0, log: bool = False) -> Any:
    """The density of the chi-squared distribution."""
    return density(_chisq, (x, df, ncp), log)


@r_function("pchisq", package="stats")
def pchisq(q: Data, df: Data, ncp: Data = 0, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The distribution function of the chi-squared distribution."""
    return probability(_chisq, (q, df, ncp), lower_tail, log_p)


@r_function("qchisq", package="stats")
def qchisq(p: Data, df: Data, ncp: Data = 0, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The quantiles of the chi-squared distribution."""
    return quantile(_chisq, (p, df, ncp), lower_tail, log_p)


def _f(df1: Floats, df2: Floats, ncp: Floats) -> Distribution:
    return FromScipy("ncf", df1, df2, ncp) if ncp.any() else FisherF(df1 + ncp, df2)


@r_function("df", package="stats")
def df(x: Data, df1: Data, df2: Data, ncp: Data = 0, log: bool = False) -> Any:
    """The density of the F distribution."""
    return density(_f, (x, df1, df2, ncp), log)


@r_function("pf", package="stats")
def pf(
    q: Data, df1: Data, df2: Data, ncp: Data = 0, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The distribution function of the F distribution."""
    return probability(_f, (q, df1, df2, ncp), lower_tail, log_p)


@r_function("qf", package="stats")
def qf(
    p: Data, df1: Data, df2: Data, ncp: Data = 0, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The quantiles of the F distribution."""
    return quantile(_f, (p, df1, df2, ncp), lower_tail, log_p)


@r_function("ptukey", package="stats")
def ptukey(
    q: Data, nmeans: Data, df: Data, nranges: Data = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The distribution function of the studentized range."""
    return probability(StudentizedRange, (q, nmeans, df, nranges), lower_tail, log_p)


@r_function("qtukey", package="stats")
def qtukey(
    p: Data, nmeans: Data, df: Data, nranges: Data = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The quantiles of the studentized range."""
    return quantile(StudentizedRange, (p, nmeans, df, nranges), lower_tail, log_p)
