"""Pearson's, Spearman's and Kendall's correlations."""

from __future__ import annotations

import math
from typing import Any, Literal, TypeAlias

import numpy as np

from rlike.base.matrices.covariance import Use, between_columns, cross_covariance
from rlike.display import Matrix
from rlike.errors import warn
from rlike.language import one_of, r_function
from rlike.numerics.arrays import NA, Bools, Floats
from rlike.numerics.ranking import column_ranks, concordance
from rlike.numerics.sums import dot, mean_of, widened
from rlike.values import Data, Vector, to_r

Method: TypeAlias = Literal["pearson", "kendall", "spearman"]

ZERO_DEVIATION = "the standard deviation is zero"


@r_function("cor", package="stats")
def cor(x: Data, y: Data = None, use: Use = "everything", method: Method = "pearson") -> Any:
    """The correlation of two vectors, or the correlations among the columns of tables.

    A column with NA gives NA, unless `use` is "complete.obs" or "pairwise.complete.obs".
    """
    use, method = one_of("use", use, Use), one_of("method", method, Method)
    met_constant = False

    def statistic(a: Floats, b: Floats) -> Floats:
        nonlocal met_constant
        values = correlations(a, b, method)
        if (undefined := constant_columns(a)[:, None] | constant_columns(b)).any():
            met_constant, values = True, np.where(undefined, NA, values)
        return values

    table = to_r(x)
    result = between_columns(table, y, use, statistic, "cor")
    if met_constant:
        warn(ZERO_DEVIATION)
    if "dim" not in result.attrs:
        return float(result.data[0])
    has_rows = table.n_rows > 1 if use == "everything" else met_constant
    if y is None and use != "pairwise.complete.obs" and has_rows:
        diagonal = np.eye(result.n_rows, dtype=bool).ravel()
        result = Vector("double", np.where(diagonal, 1.0, result.data), result.attrs)
    return Matrix.from_r(result)


def constant_columns(columns: Floats) -> Bools:
    constant = columns[0] == columns[-1]
    for j in constant.nonzero()[0]:
        constant[j] = (columns[:, j] == columns[0, j]).all()
    return constant


def correlations(a: Floats, b: Floats, method: Method) -> Floats:
    """The correlation of each column of `a` with each of `b`, which may be the same array."""
    if method == "kendall":
        return _kendall(a, b)
    if method == "spearman":
        ranks = column_ranks(a)
        a, b = ranks, ranks if b is a else column_ranks(b)
    if a.shape[1] == b.shape[1] == 1:
        return np.array([[pearson(a[:, 0], b[:, 0])]])
    covariances = cross_covariance(a, b)
    if b is not a:
        return np.clip(covariances / np.outer(*(x.std(axis=0, ddof=1) for x in (a, b))), -1, 1)
    deviations = np.sqrt(covariances.diagonal())
    values = np.clip(covariances / np.outer(deviations, deviations), -1, 1)
    np.fill_diagonal(values, 1)
    return values


def pearson(x: Floats, y: Floats) -> float:
    """The correlation of two vectors, rounded at the same steps as R's; NaN if there is none."""
    x, y, df = widened(x) - mean_of(x), widened(y) - mean_of(y), len(x) - 1
    scale = float(np.sqrt(dot(x, x) / df)) * float(np.sqrt(dot(y, y) / df))
    return min(1.0, max(-1.0, float(dot(x, y) / df) / scale)) if 0 < scale < math.inf else math.nan


def _kendall(a: Floats, b: Floats) -> Floats:
    values = np.ones((a.shape[1], b.shape[1]))
    for i, j in np.ndindex(values.shape):
        if b is not a or i < j:
            values[i, j] = concordance(a[:, i], b[:, j]).tau
        elif i > j:
            values[i, j] = values[j, i]
    return values
