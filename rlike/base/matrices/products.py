"""Matrix, cross, outer and Kronecker products."""

from __future__ import annotations

import itertools

import numpy as np

from rlike.base.matrices.construction import as_array, axes_of, make_array
from rlike.base.vectors.operands import vector_operand
from rlike.base.vectors.sequences import rep
from rlike.errors import RlikeError
from rlike.language import Dots, Function, r_function
from rlike.language.forms import SpecialForm
from rlike.numerics.arrays import Floats
from rlike.values import (
    Value,
    Vector,
    as_vector,
    character,
    check_length,
    double,
    integer,
    labels_along,
    r_list,
)


def _factor(x: Value) -> Vector:
    if isinstance(x, Vector) and x.is_numeric:
        return x
    advice = "; convert the data frame with as.matrix()" if as_vector(x).is_frame else ""
    raise RlikeError(f"requires numeric/complex matrix/vector arguments{advice}")


def _as_array(x: Vector) -> Floats:
    array = x.array
    return array if array.ndim == 2 else x.data


def _axis(x: Vector, array: Floats, axis: int) -> tuple[Vector, int] | None:
    return (x, axis) if array.ndim == 2 else None


def _product(a: Floats, b: Floats, dimnames: Vector | None) -> Vector:
    if a.shape[1] != b.shape[0]:
        shapes = " and ".join("{} x {}".format(*array.shape) for array in (a, b))
        raise RlikeError(f"non-conformable arguments: {shapes}")
    check_length(a.shape[0] * b.shape[1])
    return make_array((b.T @ a.T).T, dimnames)


def _conformed(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """Each vector as a row or a column, whichever fits the other factor."""
    if a.ndim == 1:
        fits_as_row = len(a) == len(b) or (b.ndim == 1 and len(b) != 1)
        a = a[None] if fits_as_row else a[:, None]
    if b.ndim == 1:
        b = b[:, None] if len(b) == a.shape[1] or a.shape[1] != 1 else b[None]
    return a, b


@r_function("%*%")
def _matrix_product(x: Value, y: Value) -> Vector:
    left, right = _factor(x), _factor(y)
    a, b = _as_array(left), _as_array(right)
    return _product(*_conformed(a, b), axes_of(_axis(left, a, 0), _axis(right, b, 1)))


@r_function("crossprod")
def _crossprod(x: Value, y: Value = None) -> Vector:
    left, right = _factor(x), _factor(x if y is None else y)
    a, b = _as_array(left), _as_array(right)
    return _product(*_conformed(a.T, b), axes_of(_axis(left, a, 1), _axis(right, b, 1)))


@r_function("tcrossprod")
def _tcrossprod(x: Value, y: Value = None) -> Vector:
    left, right = _factor(x), _factor(x if y is None else y)
    a, b = _as_array(left), _as_array(right)
    factors = (a[:, None], b[None]) if a.ndim == b.ndim == 1 else _conformed(a, b.T)
    return _product(*factors, axes_of(_axis(left, a, 0), _axis(right, b, 0)))


@r_function("outer", "%o%")
def _outer(X: Value, Y: Value, FUN: Function | None = None, *, dots: Dots) -> Vector:
    left, right = (as_array(vector_operand(value, "outer")) for value in (X, Y))
    size = check_length(len(left) * len(right))
    if FUN is None or (isinstance(FUN, SpecialForm) and FUN.name == "*"):
        values = double(np.multiply.outer(_factor(right).data, _factor(left).data).ravel())
    else:
        pairs = rep(X, len(right)), rep(Y, each=len(left))
        values = as_vector(FUN(*pairs, dots))
    if len(values) != size:
        raise RlikeError(
            f"dims [product {size}] do not match the length of object [{len(values)}]; "
            "FUN must be vectorised"
        )
    axes = [(array, axis) for array in (left, right) for axis in range(array.array.ndim)]
    shape = integer([*left.array.shape, *right.array.shape])
    return values.with_attrs(names=None, dim=shape, dimnames=axes_of(*axes))


@r_function("kronecker", "%x%")
def _kronecker(
    x: Vector, y: Vector, fun: Function | None = None, make_dimnames: bool = False
) -> Vector:
    left, right = as_array(x), as_array(y)
    rank = max(left.array.ndim, right.array.ndim)
    a, b = ((*each.array.shape, *[1] * rank)[:rank] for each in (left, right))
    pairs = _outer(x, y, fun, dots=Dots())
    interleaved = [axis for k in range(rank) for axis in (rank + k, k)]
    array = pairs.data.reshape(a + b, order="F").transpose(interleaved)
    dimnames = None
    if make_dimnames and ("dimnames" in left.attrs or "dimnames" in right.attrs):
        dimnames = r_list(_paired_labels(left, right, k, (a[k], b[k])) for k in range(rank))
    return make_array(array.reshape(np.multiply(a, b), order="F"), dimnames, pairs.kind)


def _paired_labels(x: Vector, y: Vector, axis: int, extents: tuple[int, int]) -> Vector:
    own = (labels_along(x, axis), labels_along(y, axis))
    texts = [labels.data if labels else [""] * n for labels, n in zip(own, extents, strict=True)]
    return character(map(":".join, itertools.product(*texts)))
