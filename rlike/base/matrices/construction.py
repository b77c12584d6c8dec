"""Making matrices and arrays, and rearranging their entries."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlike.base.vectors.combine import concatenate
from rlike.base.vectors.operands import count_operand, vector_operand
from rlike.display import FormatStyle, format_values
from rlike.errors import RlikeError, warn
from rlike.language import call_function, r_function
from rlike.numerics.arrays import NA, Floats
from rlike.values import (
    Kind,
    Value,
    Vector,
    as_strings,
    character,
    check_length,
    entry_names,
    integer,
    labels_along,
    logical,
    make_matrix,
    object_array,
    r_list,
)
from rlike.values.recycling import recycled

_NA = logical(NA)


def axes_of(*picks: tuple[Vector, int] | None) -> Vector | None:
    """Dimnames made of some axes of some arrays, with their titles. None leaves an axis bare."""
    if not any(pick and "dimnames" in pick[0].attrs for pick in picks):
        return None
    labels, titles = [], []
    for pick in picks:
        dimnames = pick and pick[0].attrs.get("dimnames")
        labels.append(pick and labels_along(*pick))
        titles.append(dimnames.names[pick[1]] if pick and dimnames and dimnames.attrs else None)
    if all(title is None for title in titles):
        return r_list(labels) if any(labels) else None
    return r_list(labels, [title or "" for title in titles])


def make_array(
    array: NDArray[Any], dimnames: Vector | None = None, kind: Kind = "double"
) -> Vector:
    attrs = {"dim": integer(array.shape)} | ({"dimnames": dimnames} if dimnames else {})
    return Vector(kind, array.ravel("F"), attrs)


def with_dimnames(x: Vector, dimnames: Value) -> Vector:
    """The array with these dimnames, checked against its extents and turned into text."""
    if dimnames is None or (isinstance(dimnames, Vector) and not len(dimnames)):
        return x.with_attrs(dimnames=None)
    if x.dim is None:
        raise RlikeError("'dimnames' applied to non-array")
    if not isinstance(dimnames, Vector) or dimnames.kind != "list":
        raise RlikeError("'dimnames' must be a list")
    if len(dimnames) > len(x.dim):
        raise RlikeError(
            f"length of 'dimnames' [{len(dimnames)}] must match that of 'dims' [{len(x.dim)}]"
        )
    spare = len(x.dim) - len(dimnames)
    given = [*dimnames.data, *[None] * spare]
    labels = list(map(_axis_labels, given, x.dim, range(1, len(given) + 1)))
    titles = None if dimnames.names is None else [*dimnames.names, *[""] * spare]
    is_bare = titles is None and not any(labels)
    return x.with_attrs(dimnames=None if is_bare else r_list(labels, titles))


def _axis_labels(given: Value, extent: int, axis: int) -> Vector | None:
    is_text = isinstance(given, Vector) and given.kind == "character"
    labels = given if is_text else character(as_strings(given))
    assert isinstance(labels, Vector)
    if len(labels) not in (0, extent):
        raise RlikeError(
            f"length of 'dimnames' [{axis}] not equal to array extent: "
            f"{len(labels)} names for {extent}"
        )
    return labels if len(labels) else None


def plain_entries(data: Value, function: str) -> Vector:
    """What goes into an array: a factor's labels, and otherwise the data as they are."""
    if data is None:
        raise RlikeError(f"the data of {function}() must be of a vector type, not NULL")
    vector = vector_operand(data, function)
    return character(as_strings(vector)) if vector.is_factor else vector


@r_function("matrix")
def _matrix(
    data: Value = _NA,
    nrow: float | None = None,
    ncol: float | None = None,
    byrow: bool = False,
    dimnames: Value = None,
) -> Vector:
    entries = plain_entries(data, "matrix")
    rows, columns = _matrix_shape(len(entries), nrow, ncol)
    filled = recycled(entries.data, check_length(rows * columns))
    if len(entries) > 1 and len(entries) != len(filled):
        _warn_of_misfit(len(entries), rows, columns)
    array = filled.reshape((rows, columns), order="C" if byrow else "F")
    matrix = make_array(array, kind=entries.kind)
    return matrix if dimnames is None else with_dimnames(matrix, dimnames)


def _matrix_shape(count: int, nrow: float | None, ncol: float | None) -> tuple[int, int]:
    columns = 1 if ncol is None else count_operand(ncol, "ncol")
    rows = -(-count // max(columns, 1)) if nrow is None else count_operand(nrow, "nrow")
    if ncol is None and nrow is not None:
        columns = -(-count // max(rows, 1))
    return rows, columns


def _warn_of_misfit(count: int, rows: int, columns: int) -> None:
    if rows * columns and rows * columns % count == 0:
        return
    for extent, name in ((rows, "rows"), (columns, "columns")):
        if extent and count % extent and extent % count:
            fault = "is not a sub-multiple or multiple of the number of"
            warn(f"data length [{count}] {fault} {name} [{extent}]")
            return
    warn(f"data length differs from size of matrix: [{count} != {rows} x {columns}]")


@r_function("array")
def _array(data: Value = _NA, dim: Floats | None = None, dimnames: Value = None) -> Vector:
    entries = plain_entries(data, "array")
    shape = [len(entries)] if dim is None else [count_operand(extent, "dim") for extent in dim]
    if not shape:
        raise RlikeError("'dim' cannot be of length 0")
    filled = recycled(entries.data, check_length(math.prod(shape)))
    return with_dimnames(Vector(entries.kind, filled, {"dim": integer(shape)}), dimnames)


@r_function("as.array")
def as_array(x: Vector) -> Vector:
    """An array as it is, and a vector as an array of one dimension."""
    if "dim" in x.attrs:
        return x
    names = x.attrs.get("names")
    return x.with_attrs(names=None, dim=integer(len(x)), dimnames=names and r_list([names]))


@r_function("as.matrix")
def as_matrix(x: Value, rownames_force: bool | None = None) -> Vector:
    """A matrix as it is, a data frame as a matrix, and anything else as one column."""
    if isinstance(x, Vector) and x.is_matrix:
        return x
    if isinstance(x, Vector) and x.is_frame:
        return _frame_as_matrix(x, rownames_force)
    entries = plain_entries(x, "as.matrix")
    names = entry_names(vector_operand(x, "as.matrix"))
    return make_matrix(entries.data[:, None], names, None, entries.kind)


def _frame_as_matrix(frame: Vector, name_rows: bool | None) -> Vector:
    if name_rows is None:
        name_rows = not frame.row_names.automatic
    rows = frame.row_names if name_rows and frame.n_rows else None
    columns = [as_matrix(column) if column.is_frame else column for column in frame.data]
    if not columns:
        return make_matrix(np.empty((frame.n_rows, 0)), rows, kind="logical")
    names = [
        label
        for name, column in zip(frame.attrs["names"].data, columns, strict=True)
        for label in _column_labels(name, column)
    ]
    if not all(column.is_numeric and "Date" not in column.classes for column in columns):
        has_lists = any(column.kind == "list" for column in columns)
        columns = columns if has_lists else list(map(_column_as_text, columns))
    joined = concatenate([column.with_only() for column in columns])
    array = joined.data.reshape((frame.n_rows, len(names)), order="F")
    return make_matrix(array, rows, names, joined.kind)


def _column_labels(name: str, column: Vector) -> Sequence[str]:
    shape, labels = column.dim or (), labels_along(column, 1)
    if len(shape) != 2 or shape[1] == 1:
        return [name]
    return [f"{name}.{label}" for label in (labels.data if labels else range(1, shape[1] + 1))]


def _column_as_text(column: Vector) -> Vector:
    if column.kind not in ("integer", "double") or column.is_factor:
        return character(as_strings(column))
    texts = object_array(format_values(column, FormatStyle()))
    texts[column.is_na()] = None
    return character(texts)


@r_function("t")
def transpose(x: Value) -> Vector:
    """The matrix with its rows as columns. A vector becomes one row."""
    vector = vector_operand(x, "t")
    if x is None or vector.n_axes > 2:
        raise RlikeError("argument is not a matrix")
    if vector.is_matrix or vector.is_frame:
        vector = as_matrix(vector)
        flipped = make_array(vector.array.T, axes_of((vector, 1), (vector, 0)), vector.kind)
    else:
        vector = as_array(vector)
        flipped = make_array(vector.data[None], axes_of(None, (vector, 0)), vector.kind)
    others = {name: attr for name, attr in vector.attrs.items() if name not in _PLACING}
    return flipped.with_attrs(others) if others else flipped


_PLACING = ("names", "dim", "dimnames")


def axis_numbers(x: Vector, axes: Vector, argument: str) -> list[int]:
    """Axes given by number, by exclusion or by title, counted from 0."""
    count = x.n_axes
    if axes.kind == "character":
        dimnames = x.attrs.get("dimnames")
        numbers = [dimnames and dimnames.position(title) for title in axes.data]
    elif (axes.data < 0).all():
        numbers = [axis for axis in range(count) if -axis - 1 not in axes.data]
    else:
        numbers = [int(axis) - 1 if 1 <= axis <= count else None for axis in axes.data]
    known = [number for number in numbers if number is not None]
    if len(set(known)) < len(numbers):
        raise RlikeError(f"'{argument}' does not match the {count} dimensions of the array")
    return known


@r_function("aperm")
def _aperm(a: Vector, perm: Vector | None = None) -> Vector:
    if a.dim is None:
        raise RlikeError("invalid first argument, must be an array")
    axes = list(range(len(a.dim)))[::-1] if perm is None else axis_numbers(a, perm, "perm")
    if len(axes) != len(a.dim):
        raise RlikeError(f"'perm' is of wrong length {len(axes)} (!= {len(a.dim)})")
    turned = make_array(a.array.transpose(axes), axes_of(*((a, axis) for axis in axes)), a.kind)
    return turned.with_attrs({"class": a.attrs["class"]}) if "table" in a.classes else turned


@r_function("drop")
def drop(x: Value) -> Value:
    """The array without its dimensions of extent one."""
    if not isinstance(x, Vector) or x.dim is None or 1 not in x.dim:
        return x
    axes = [axis for axis, extent in enumerate(x.dim) if extent != 1]
    if len(axes) > 1:
        dimnames = axes_of(*((x, axis) for axis in axes))
        return x.with_attrs(dim=integer([x.dim[axis] for axis in axes]), dimnames=dimnames)
    labelled = [names for axis in axes or range(len(x.dim)) if (names := labels_along(x, axis))]
    return x.with_attrs(dim=None, dimnames=None, names=labelled[0] if len(labelled) == 1 else None)


@r_function("mat.or.vec")
def _zeros(nr: int, nc: int) -> Value:
    return call_function("numeric", nr) if nc == 1 else call_function("matrix", 0.0, nr, nc)
