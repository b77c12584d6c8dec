"""Linear systems, Cholesky factors and determinants, by the LAPACK routines that R calls."""

from __future__ import annotations

import sys

import numpy as np
import scipy

from rlike.base.matrices.construction import as_matrix, make_array, transpose
from rlike.base.matrices.shape import extents
from rlike.base.vectors.operands import numeric_operand
from rlike.errors import RlikeError, warn
from rlike.language import r_function
from rlike.numerics.arrays import Floats
from rlike.numerics.sums import wide_sum
from rlike.values import (
    Data,
    Value,
    Vector,
    double,
    integer,
    labels_along,
    logical,
    make_matrix,
    named_list,
    rows_to_r,
    to_r,
)


def numeric_matrix(x: Value, function: str) -> Vector:
    """The argument as a matrix of numbers; a vector is one column."""
    return numeric_operand(as_matrix(x), function)


def square_matrix(x: Value, function: str) -> Vector:
    matrix = numeric_matrix(x, function)
    rows, columns = matrix.array.shape
    if rows != columns or not rows:
        raise RlikeError(f"{function}() needs a square matrix, not one of {rows} x {columns}")
    return matrix


def like_right_side(solution: Vector, right_side: Value) -> Vector:
    """A one-column solution as a vector, if the right side was given as one."""
    if isinstance(right_side, Vector) and right_side.n_axes < 2 and not right_side.is_frame:
        return double(solution.data, labels_along(solution, 0))
    return solution


@r_function("solve")
def solve(a: Value, b: Value = None, tol: float = sys.float_info.epsilon) -> Vector:
    """The solution of `a %*% x = b`, or without `b` the inverse of `a`."""
    matrix = square_matrix(a, "solve")
    size = matrix.n_rows
    if b is None:
        right, labels = np.eye(size), labels_along(matrix, 0)
    else:
        given = numeric_matrix(b, "solve")
        right, labels = given.array, labels_along(given, 1)
    if len(right) != size:
        shape = "{} x {}".format(*right.shape)
        raise RlikeError(f"'b' ({shape}) must be compatible with 'a' ({size} x {size})")
    solution = _solved(matrix.array, right, tol)
    return like_right_side(make_matrix(solution, labels_along(matrix, 1), labels), b)


def _solved(a: Floats, b: Floats, tol: float) -> Floats:
    lapack = scipy.linalg.lapack
    factors, _, solution, zero = lapack.dgesv(a, b)
    if zero:
        raise RlikeError(f"Lapack routine dgesv: system is exactly singular: U[{zero},{zero}] = 0")
    norm = lapack.dlange("1", a)
    if tol > 0 and norm < np.inf and (closeness := lapack.dgecon(factors, norm)[0]) < tol:
        raise RlikeError(
            f"system is computationally singular: reciprocal condition number = {closeness:g}"
        )
    return solution


@r_function("chol")
def _chol(x: Value, pivot: bool = False, *, tol: float = -1) -> Vector:
    matrix = square_matrix(x, "chol")
    if pivot:
        return _pivoted_chol(matrix, tol)
    factor, failed = scipy.linalg.lapack.dpotrf(matrix.array)
    if failed:
        raise RlikeError(f"the leading minor of order {failed} is not positive")
    return Vector("double", factor.ravel("F"), matrix.attrs)


def _pivoted_chol(matrix: Vector, tol: float) -> Vector:
    factor, order, rank, failed = scipy.linalg.lapack.dpstrf(np.triu(matrix.array), tol)
    if failed:
        warn("the matrix is either rank-deficient or not positive definite")
    labels = labels_along(matrix, 1)
    result = make_matrix(factor, labels_along(matrix, 0), labels and labels.take(order - 1))
    return result.with_attrs(pivot=integer(order), rank=integer(rank))


def _leading_triangle(matrix: Vector, size: int | None, argument: str) -> Floats:
    rows, columns = matrix.array.shape
    size = columns if size is None else size
    if not 0 < size <= min(rows, columns):
        raise RlikeError(f"invalid '{argument}' argument: {size} for a {rows} x {columns} matrix")
    triangle = matrix.array[:size, :size]
    if not triangle.diagonal().all():
        place = np.argmin(triangle.diagonal() != 0) + 1
        raise RlikeError(f"singular matrix: the first zero in the diagonal is at [{place}]")
    return triangle


@r_function("chol2inv")
def _chol2inv(x: Value, size: int | None = None) -> Vector:
    factor = _leading_triangle(numeric_matrix(x, "chol2inv"), size, "size")
    upper = np.triu(scipy.linalg.lapack.dpotri(factor)[0])
    return make_array(upper + np.triu(upper, 1).T)


@r_function("backsolve")
def _backsolve(
    r: Value, x: Value, k: int | None = None, upper_tri: bool = True, transpose: bool = False
) -> Vector:
    triangle = _leading_triangle(numeric_matrix(r, "backsolve"), k, "k")
    right = numeric_matrix(x, "backsolve").array[: len(triangle)]
    if len(right) < len(triangle):
        raise RlikeError(f"invalid 'k' argument: 'x' has only {len(right)} rows")
    solution = scipy.linalg.blas.dtrsm(1.0, triangle, right, lower=not upper_tri, trans_a=transpose)
    return like_right_side(make_array(solution), x)


@r_function("forwardsolve")
def _forwardsolve(
    l: Value,  # noqa: E741
    x: Value,
    k: int | None = None,
    upper_tri: bool = False,
    transpose: bool = False,
) -> Vector:
    return _backsolve(l, x, k, upper_tri, transpose)


def _sign_and_log_size(x: Value) -> tuple[float, float]:
    factors, swaps, _ = scipy.linalg.lapack.dgetrf(square_matrix(x, "det").array)
    diagonal = factors.diagonal()
    if not diagonal.all():
        return 1, -np.inf
    flips = np.count_nonzero(swaps != np.arange(len(swaps))) + np.count_nonzero(diagonal < 0)
    return (-1) ** int(flips), np.log(np.abs(diagonal)).cumsum()[-1]


@r_function("determinant")
def _determinant(x: Value, logarithm: bool = True) -> Vector:
    sign, size = _sign_and_log_size(x)
    modulus = double(size if logarithm else np.exp(size)).with_attrs(logarithm=logical(logarithm))
    return named_list({"modulus": modulus, "sign": integer(sign)}, ["det"])


@r_function("det")
def _det(x: Value) -> float:
    sign, size = _sign_and_log_size(x)
    return float(sign * np.exp(size))


@r_function("mahalanobis", package="stats")
def mahalanobis(
    x: Data, center: Data, cov: Data, inverted: bool = False, tol: float = sys.float_info.epsilon
) -> Vector:
    """The squared distance of each row of `x` from `center`, in the metric of `cov`."""
    given, middle = to_r(x), numeric_operand(center, "mahalanobis")
    points = numeric_matrix(given if extents(given) else transpose(given), "mahalanobis")
    cov = rows_to_r(cov)
    metric = square_matrix(cov, "mahalanobis") if inverted else solve(cov, tol=tol)
    width = points.array.shape[1]
    if metric.n_rows != width or len(middle) not in (1, width):
        raise RlikeError(f"'center' and 'cov' must match the {width} columns of 'x'")
    offsets = points.array - middle.data
    squares = wide_sum((metric.array.T @ offsets.T).T * offsets, axis=1)
    return double(squares.astype(float), labels_along(points, 0))
