"""Variances and covariances, and R's five ways of treating missing values in them."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from rlike.base.matrices.construction import as_matrix
from rlike.base.vectors.operands import numeric_operand
from rlike.display import Matrix
from rlike.errors import RlikeError, warn
from rlike.language import one_of, r_function
from rlike.numerics.arrays import NA, Floats, has_na, without_na
from rlike.numerics.ranking import column_ranks, concordance
from rlike.numerics.sums import variance_of, wide_sum
from rlike.values import Data, Vector, as_floats, double, labels_along, make_matrix, to_r

Use = Literal["everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs"]
Method = Literal["pearson", "kendall", "spearman"]
Statistic = Callable[[Floats, Floats], Floats]

# Centring this many rows at a time keeps them in the cache until they are multiplied.
_ROWS_AT_ONCE = 4096


@np.errstate(all="ignore")
def between_columns(x: Data, y: Data, use: Use, statistic: Statistic, function: str) -> Vector:
    """A statistic of each column of `x` with each of `y`, or of `x` itself if `y` is None.

    `statistic` takes two complete arrays of two or more rows, the same one twice if there is no
    `y`, and gives a row for each column of the first.
    """
    use = one_of("use", use, Use)
    first = _numeric_table(x, function)
    second = first if y is None else _numeric_table(y, function)
    if y is None and not first.is_matrix:
        raise RlikeError("supply both 'x' and 'y' or a matrix-like 'x'")
    a = _columns(first)
    b = a if y is None else _columns(second)
    if len(a) != len(b):
        raise RlikeError(f"incompatible dimensions: 'x' has {len(a)} rows and 'y' has {len(b)}")
    if has_na(a) or (b is not a and has_na(b)):
        values = _around_missing(a, b, use, statistic)
    else:
        values = _if_enough_rows(a, b, statistic)
    if not first.is_matrix and not second.is_matrix:
        return double(values[0])
    return make_matrix(values, labels_along(first, 1), labels_along(second, 1))


def _numeric_table(x: Data, function: str) -> Vector:
    value = to_r(x)
    if value is None:
        raise RlikeError(f"{function}() was given NULL; is a column name misspelt?")
    if isinstance(value, Vector) and value.is_frame:
        columns = zip(value.attrs["names"].data, value.data, strict=True)
        if others := [name for name, column in columns if not column.is_numeric]:
            raise RlikeError(f"'x' must be numeric: {function}() cannot use {', '.join(others)}")
        value = as_matrix(value)
    return numeric_operand(value, function)


def _columns(vector: Vector) -> Floats:
    return vector.array if vector.is_matrix else vector.data[:, None]


def _if_enough_rows(a: Floats, b: Floats, statistic: Statistic) -> Floats:
    return statistic(a, b) if len(a) > 1 else np.full((a.shape[1], b.shape[1]), NA)


def _around_missing(a: Floats, b: Floats, use: Use, statistic: Statistic) -> Floats:
    if use == "all.obs":
        raise RlikeError("missing observations in cov/cor")
    in_a, in_b = ~np.isnan(a), ~np.isnan(b)
    if use in ("complete.obs", "na.or.complete"):
        rows = in_a.all(axis=1) & in_b.all(axis=1)
        if use == "complete.obs" and not rows.any():
            raise RlikeError("no complete element pairs")
        kept = a[rows]
        return _if_enough_rows(kept, kept if b is a else b[rows], statistic)
    values = np.full((a.shape[1], b.shape[1]), NA)
    whole_a, whole_b = in_a.all(axis=0), in_b.all(axis=0)
    whole = np.outer(whole_a, whole_b)
    if whole.any():
        kept = a[:, whole_a]
        values[whole] = _if_enough_rows(kept, kept if b is a else b[:, whole_b], statistic).ravel()
    if use == "pairwise.complete.obs":
        for i, j in np.argwhere(~whole):
            rows = in_a[:, i] & in_b[:, j]
            values[i, j] = _if_enough_rows(a[rows, i, None], b[rows, j, None], statistic)[0, 0]
    return values


def cross_covariance(a: Floats, b: Floats) -> Floats:
    """The covariance of each column of `a` with each column of `b`."""
    a_means = _means(a)
    b_means = a_means if b is a else _means(b)
    products = np.zeros((a.shape[1], b.shape[1]))
    for start in range(0, len(a), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        centred = a[rows] - a_means
        products += centred.T @ (centred if b is a else b[rows] - b_means)
    return products / (len(a) - 1)


def _means(columns: Floats) -> Floats:
    return (wide_sum(columns) / len(columns)).astype(float)


def _rank_covariance(a: Floats, b: Floats) -> Floats:
    return cross_covariance(column_ranks(a), column_ranks(b))


def _sign_covariance(a: Floats, b: Floats) -> Floats:
    return np.array([[2.0 * concordance(x, y).score for y in b.T] for x in a.T])


@r_function("cov", package="stats")
def cov(
    x: Data,
    y: Data = None,
    use: Use = "everything",
    method: Method = "pearson",
) -> Any:
    """The covariance of two vectors, or the covariances among the columns of a table."""
    statistics = {
        "pearson": cross_covariance,
        "spearman": _rank_covariance,
        "kendall": _sign_covariance,
    }
    return _as_number_or_matrix(between_columns(x, y, use, statistics[method], "cov"))


@r_function("var", package="stats")
def var(x: Data, y: Data = None, na_rm: bool = False, use: Use | None = None) -> Any:
    """The variance with n - 1 as its divisor; of a table, or with `y`, the covariances."""
    vector = _numeric_table(x, "var")
    is_alone = y is None and not vector.is_matrix
    if is_alone and use is None:
        return _variance(vector.data, na_rm)
    use = use or ("na.or.complete" if na_rm else "everything")
    other = vector if is_alone else y
    return _as_number_or_matrix(between_columns(vector, other, use, cross_covariance, "var"))


def _as_number_or_matrix(result: Vector) -> float | Matrix:
    return Matrix.from_r(result) if "dim" in result.attrs else float(result.data[0])


@np.errstate(all="ignore")
def _variance(values: Floats, na_rm: bool) -> float:
    values = without_na(values) if na_rm else values
    variance = variance_of(values) if len(values) > 1 else NA
    return NA if math.isnan(variance) and has_na(values) else variance


@r_function("sd", package="stats")
def sd(x: Data, na_rm: bool = False) -> float:
    """The standard deviation, with n - 1 as its divisor."""
    vector = to_r(x)
    is_text = isinstance(vector, Vector) and vector.kind == "character"
    variance = _variance(
        as_floats(vector) if is_text else numeric_operand(vector, "sd").data, na_rm
    )
    return variance if math.isnan(variance) else math.sqrt(variance)


@r_function("cov2cor", package="stats")
@np.errstate(all="ignore")
def _cov2cor(v: Data) -> Vector:
    matrix = numeric_operand(v, "cov2cor")
    covariances = matrix.array
    if covariances.ndim != 2 or len(covariances) != covariances.shape[1]:
        raise RlikeError("'V' is not a square numeric matrix")
    scales = np.sqrt(1 / covariances.diagonal())
    if not np.isfinite(scales).all():
        warn("diag(V) had non-positive or NA entries; the non-finite result may be dubious")
    correlations = scales[:, None] * covariances * scales
    np.fill_diagonal(correlations, 1)
    return Vector("double", correlations.ravel("F"), matrix.attrs)
