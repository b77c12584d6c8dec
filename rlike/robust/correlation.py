"""Wilcox's correlation coefficients, with their tests."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable

import numpy as np

from rlike.display import Matrix
from rlike.errors import warn
from rlike.inference.correlation_tests import correlation_t
from rlike.language import r_function
from rlike.models.distributions import two_sided_p
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.robust.correlations import (
    bend_correlation,
    bend_scores,
    pearson,
    spearman,
    winsorize,
)
from rlike.robust.arguments import require_range
from rlike.robust.results import ListResult
from rlike.robust.sample import Sample, read_sample
from rlike.values import Data, record


@record
class Correlation(ListResult):
    cor: float
    p_value: float


@record
class WinsorizedCorrelation(ListResult):
    """With three or more variables, each field but `n` is a matrix."""

    n: int
    cor: float | Matrix
    cov: float | Matrix
    p_value: float | Matrix


@record
class BendCorrelation(ListResult):
    cor: float
    test: float
    p_value: float
    n: int


@r_function("wincor", package="wrs")
def wincor(x: Data, y: Data = None, tr: float = 0.2, *, data: Data = None) -> WinsorizedCorrelation:
    """The correlation after moving the share `tr` at each end of each variable in to the rest.

    >>> round(wincor([1, 2, 3, 4, 5, 60], [2, 1, 4, 3, 6, 5]).cor, 4)
    0.8947
    """
    require_range("tr", tr, 0, 0.5)
    sample = read_sample(x, y, data).require("wincor", 3, 2)
    n, count = sample.values.shape
    clipped = winsorize(sample.values.T, tr)
    _warn_if_undefined(sample, np.ptp(clipped, axis=1), "Winsorized variance")
    r, p_values = np.eye(count), np.full((count, count), NA)
    for j, k in itertools.combinations(range(count), 2):
        r[j, k] = r[k, j] = _or_na(pearson(clipped[j], clipped[k]))
        if (sample.values[:, j] != sample.values[:, k]).any():
            df = n - 2 * math.floor(tr * n) - 2
            p_values[j, k] = p_values[k, j] = _two_sided(correlation_t(r[j, k], n - 2), df)
    centred = clipped - clipped.mean(axis=1, keepdims=True)
    tables = r, centred @ centred.T / (n - 1), p_values
    if count == 2:
        return WinsorizedCorrelation(n, *(float(table[0, 1]) for table in tables))
    return WinsorizedCorrelation(n, *(Matrix.of(t, sample.names, sample.names) for t in tables))


@r_function("pbcor", package="wrs")
def pbcor(x: Data, y: Data = None, beta: float = 0.2, *, data: Data = None) -> BendCorrelation:
    """The percentage bend correlation, which limits the share `beta` of the largest deviations."""
    require_range("beta", beta, 0, 1)
    sample = read_pairs("pbcor", x, y, data)
    r = _or_na(bend_correlation(*sample.pair, beta))
    if math.isnan(r):
        spreads = np.ptp(bend_scores(sample.values.T, beta), axis=1)
        _warn_if_undefined(sample, spreads, "percentage bend scale")
    test = correlation_t(r, sample.n - 2)
    return BendCorrelation(r, test, _two_sided(test, sample.n - 2), sample.n)


@r_function("pcor", package="wrs")
def pcor(x: Data, y: Data = None, *, data: Data = None) -> Correlation:
    """Pearson's correlation and its t test, in the form that `corfun` takes."""
    return _tested(read_pairs("pcor", x, y, data), pearson)


@r_function("spear", package="wrs")
def spear(x: Data, y: Data = None, *, data: Data = None) -> Correlation:
    """Spearman's correlation and its t test, in the form that `corfun` takes."""
    return _tested(read_pairs("spear", x, y, data), spearman)


def read_pairs(method: str, x: Data, y: Data, data: Data) -> Sample:
    return read_sample(x, y, data).require(method, 3, 2, 2)


def _tested(sample: Sample, statistic: Callable[[Floats, Floats], Floats]) -> Correlation:
    _warn_if_undefined(sample, np.ptp(sample.values, axis=0), "range")
    r = _or_na(statistic(*sample.pair))
    return Correlation(r, _two_sided(correlation_t(r, sample.n - 2), sample.n - 2))


def _warn_if_undefined(sample: Sample, spreads: Floats, measure: str) -> None:
    if cause := sample.lack_of_spread(spreads, measure):
        warn(f"the correlation is NA: {cause}")


def _or_na(r: Floats) -> float:
    return NA if math.isnan(r) else float(r)


def _two_sided(t: float, df: int) -> float:
    return NA if math.isnan(t) or df < 1 else float(two_sided_p(np.array(t), df))
