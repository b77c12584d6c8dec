"""The extents of matrices and data frames, and the names of their rows and columns."""

from __future__ import annotations

import math

import numpy as np

from rlike.base.matrices.construction import with_dimnames
from rlike.errors import RlikeError
from rlike.language import call_function, r_function
from rlike.numerics.arrays import NA
from rlike.values import (
    RowNames,
    Value,
    Vector,
    as_floats,
    as_strings,
    character,
    integer,
    labels_along,
    length_of,
    r_list,
)


def extents(x: Value) -> tuple[int, ...]:
    """What `dim` gives, or () for a value without dimensions."""
    if not isinstance(x, Vector):
        return ()
    return (x.n_rows, len(x)) if x.is_frame else x.dim or ()


@r_function("dim")
def _dim(x: Value) -> Vector | None:
    shape = extents(x)
    return integer(shape) if shape else None


@r_function("dim<-")
def _set_dim(x: Vector, value: Value) -> Vector:
    if value is None:
        return x.with_attrs(dim=None, dimnames=None)
    shape = np.trunc(as_floats(value))
    if not len(shape) or not (shape >= 0).all():
        raise RlikeError("the dims must be one or more numbers, none negative or missing")
    if (size := math.prod(shape.tolist())) != len(x):
        raise RlikeError(f"dims [product {size:.0f}] do not match the length of object [{len(x)}]")
    return x.with_attrs(names=None, dimnames=None, dim=integer(shape))


@r_function("nrow")
def _nrow(x: Value) -> Vector | None:
    shape = extents(x)
    return integer(shape[0]) if shape else None


@r_function("ncol")
def _ncol(x: Value) -> Vector | None:
    return integer((*shape, NA)[1]) if (shape := extents(x)) else None


@r_function("NROW")
def _rows_or_length(x: Value) -> Vector:
    return _nrow(x) or integer(length_of(x))


@r_function("NCOL")
def _columns_or_one(x: Value) -> Vector:
    shape = extents(x)
    return integer(shape[1] if len(shape) > 1 else x is not None)


@r_function("is.matrix")
def _is_matrix(x: Value) -> bool:
    return isinstance(x, Vector) and x.is_matrix


@r_function("is.array")
def _is_array(x: Value) -> bool:
    return isinstance(x, Vector) and "dim" in x.attrs


def _labels(x: Value, axis: int) -> Vector | None:
    if not isinstance(x, Vector):
        return None
    labels = x.attrs.get(("row.names", "names")[axis]) if x.is_frame else labels_along(x, axis)
    return labels and Vector("character", labels.data, labels.attrs)


@r_function("dimnames")
def _dimnames(x: Value) -> Value:
    if not isinstance(x, Vector):
        return None
    return r_list([_labels(x, 0), _labels(x, 1)]) if x.is_frame else x.attrs.get("dimnames")


@r_function("dimnames<-")
def _set_dimnames(x: Vector, value: Value) -> Value:
    if not x.is_frame:
        return with_dimnames(x, value)
    if not isinstance(value, Vector) or tuple(map(length_of, value.data)) != extents(x):
        raise RlikeError("invalid 'dimnames' given for data frame")
    return _set_colnames(_set_rownames(x, value.data[0]), value.data[1])


def _labels_or_numbers(x: Value, axis: int, may_be_null: bool, prefix: str) -> Value:
    labels = _labels(x, axis)
    if labels or may_be_null:
        return labels
    count = int((_rows_or_length, _columns_or_one)[axis](x).data[0])
    return character(f"{prefix}{number}" for number in range(1, count + 1))


@r_function("rownames", "row.names")
def _rownames(x: Value, do_null: bool = True, prefix: str = "row") -> Value:
    return _labels_or_numbers(x, 0, do_null, prefix)


@r_function("colnames")
def _colnames(x: Value, do_null: bool = True, prefix: str = "col") -> Value:
    return _labels_or_numbers(x, 1, do_null, prefix)


def _with_labels(x: Vector, axis: int, value: Value) -> Vector:
    count = x.n_axes
    if count <= axis:
        if value is None:
            return x
        raise RlikeError(
            "attempt to set 'colnames' on an object with less than two dimensions"
            if axis
            else "attempt to set 'rownames' on an object with no dimensions"
        )
    dimnames = x.attrs.get("dimnames") or r_list([None] * count)
    labels = dimnames.data.copy()
    labels[axis] = value
    return with_dimnames(x, Vector("list", labels, dimnames.attrs))


@r_function("rownames<-", "row.names<-")
def _set_rownames(x: Vector, value: Value) -> Vector:
    if not x.is_frame:
        return _with_labels(x, 0, value)
    if value is None:
        return x.with_attrs({"row.names": RowNames(range(1, x.n_rows + 1))})
    texts = as_strings(value)
    if len(x) and len(texts) != x.n_rows:
        raise RlikeError(f"invalid 'row.names' length: {len(texts)} names for {x.n_rows} rows")
    distinct = set(texts.tolist())
    if None in distinct:
        raise RlikeError("missing values in 'row.names' are not allowed")
    if len(distinct) < len(texts):
        raise RlikeError("duplicate 'row.names' are not allowed")
    are_numbers = isinstance(value, Vector) and value.kind == "integer" and not value.is_factor
    labels = as_floats(value).astype(np.int64) if are_numbers else texts
    return x.with_attrs({"row.names": RowNames(labels)})


@r_function("colnames<-")
def _set_colnames(x: Vector, value: Value) -> Value:
    return call_function("names<-", x, value) if x.is_frame else _with_labels(x, 1, value)
