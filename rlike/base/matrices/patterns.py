"""Diagonals, triangles, and the row and column number of each entry."""

from __future__ import annotations

import sys

import numpy as np

from rlike.base.matrices.construction import make_array, transpose
from rlike.base.matrices.shape import extents
from rlike.base.vectors.combine import concatenate
from rlike.base.vectors.comparison import all_equal
from rlike.base.vectors.operands import count_operand
from rlike.errors import RlikeError
from rlike.language import r_function
from rlike.numerics.arrays import Bools, Ints
from rlike.values import (
    Value,
    Vector,
    as_floats,
    as_vector,
    check_length,
    labels_along,
    make_matrix,
)
from rlike.values.recycling import recycled


@r_function("diag")
def _diag(
    x: Vector | None = None,
    nrow: float | None = None,
    ncol: float | None = None,
    names: bool = True,
) -> Vector:
    if x is not None and x.is_matrix:
        if nrow is not None or ncol is not None:
            raise RlikeError("'nrow' or 'ncol' cannot be specified when 'x' is a matrix")
        return _diagonal_of(x, names)
    if x is not None and x.n_axes > 2:
        raise RlikeError("'x' is an array, but not one-dimensional.")
    if x is not None and len(x) == 1 and nrow is None and ncol is None:
        x, nrow = None, as_floats(x)[0]
    values = np.ones(1) if x is None else as_floats(x)
    rows = len(values) if nrow is None else count_operand(nrow, "nrow")
    columns = rows if ncol is None else count_operand(ncol, "ncol")
    check_length(rows * columns)
    array = np.zeros((rows, columns), order="F")
    np.fill_diagonal(array, values)
    return make_array(array, kind=x.kind if x and x.is_numeric else "double")


def _diagonal_places(x: Vector) -> Ints:
    return np.arange(min(x.array.shape)) * (x.n_rows + 1)


def _diagonal_of(x: Vector, names: bool) -> Vector:
    places = _diagonal_places(x)
    rows, columns, count = labels_along(x, 0), labels_along(x, 1), len(places)
    if names and rows and columns and (rows.data[:count] == columns.data[:count]).all():
        return x.pick(places, {"names": rows.pick(np.arange(count), {})})
    return x.pick(places, {})


@r_function("diag<-")
def _set_diag(x: Vector, value: Value) -> Vector:
    if not x.is_matrix:
        raise RlikeError("only matrix diagonals can be replaced")
    places, entries = _diagonal_places(x), as_vector(value)
    if len(entries) not in (1, len(places)):
        raise RlikeError(f"replacement diagonal has wrong length: {len(entries)} for {len(places)}")
    both = concatenate([x.with_only(), entries])
    both.data[places] = recycled(both.data[len(x) :], len(places))
    return Vector(both.kind, both.data[: len(x)], x.attrs)


def _places(x: Value, function: str) -> Ints:
    """The row number and the column number of each entry."""
    shape = extents(x)
    if len(shape) != 2:
        raise RlikeError(f"a matrix-like object is required as argument to '{function}'")
    return np.indices(shape) + 1


@r_function("row")
def _row(x: Value) -> Vector:
    return make_matrix(_places(x, "row")[0])


@r_function("col")
def _col(x: Value) -> Vector:
    return make_matrix(_places(x, "col")[1])


def _lower_triangle(x: Vector, offset: int) -> Bools:
    shape = extents(x)
    rows, columns = shape if len(shape) == 2 else (len(x), 1)
    return np.tri(rows, columns, offset, dtype=bool)


@r_function("lower.tri")
def _lower_tri(x: Vector, diag: bool = False) -> Vector:
    return make_matrix(_lower_triangle(x, 0 if diag else -1))


@r_function("upper.tri")
def _upper_tri(x: Vector, diag: bool = False) -> Vector:
    return make_matrix(~_lower_triangle(x, -1 if diag else 0))


@r_function("toeplitz", package="stats")
def _toeplitz(x: Vector) -> Vector:
    check_length(len(x) ** 2)
    places = np.arange(len(x))
    return make_array(x.data[np.abs(places[:, None] - places)], kind=x.kind)


@r_function("isSymmetric")
def is_symmetric(
    object: Vector, tol: float = 100 * sys.float_info.epsilon, check_attributes: bool = True
) -> bool:
    """Whether a matrix equals its transpose, dimnames included, to a mean relative tolerance."""
    shape = object.dim or ()
    if len(shape) != 2 or shape[0] != shape[1]:
        return False
    verdict = all_equal(object, transpose(object), tol, check_attributes=check_attributes)
    return verdict.kind == "logical"
