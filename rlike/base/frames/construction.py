"""Making a data frame from vectors, matrices, lists, tables and other frames."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rlike.base.frames.column_names import checked_names
from rlike.base.frames.columns import Part, column_positions, entries_of, parts_of, plain_column
from rlike.base.frames.factors import as_factor
from rlike.base.frames.grids import table_as_frame
from rlike.errors import RlikeError, warn
from rlike.language import Dots, checked, r_function, written
from rlike.language.indexing.frame_replacement import as_column
from rlike.syntax import Call
from rlike.values import (
    Data,
    Kind,
    RowNames,
    Value,
    Vector,
    as_strings,
    as_vector,
    class_of,
    is_record,
    make_frame,
    make_matrix,
    name_list,
    r_list,
    to_python,
    to_r,
)

FROM_THE_COLUMNS: Any = r_list([])
"""The default for row names, which differs from NULL: take them from a part that has some."""


class _Block(NamedTuple):
    """The columns that one argument gives. `names` is None if they have none of their own."""

    columns: list[Vector]
    names: list[str] | None
    n_rows: int
    row_names: Vector | None


@checked
def data_frame(
    *parts: Data,
    row_names: Data = FROM_THE_COLUMNS,
    check_names: bool = True,
    strings_as_factors: bool = False,
    **columns: Data,
) -> pd.DataFrame:
    """R's `data.frame`: the columns of any frames, matrices or dicts, then the named columns.

    Columns are matched by position, never by index, and single values are repeated.
    """
    given = [Part("", to_r(part)) for part in parts]
    given += [Part(name, to_r(column)) for name, column in columns.items()]
    frame = build_frame(given, to_r(row_names), check_names, strings_as_factors)
    return to_python(frame)


@r_function("data.frame", lacks="check.rows fix.empty.names")
def _data_frame(
    dots: Dots,
    row_names: Value = FROM_THE_COLUMNS,
    check_names: bool = True,
    strings_as_factors: bool = False,
) -> Vector:
    return build_frame(parts_of(dots), row_names, check_names, strings_as_factors)


def build_frame(
    parts: Sequence[Part],
    row_names: Value = FROM_THE_COLUMNS,
    check_names: bool = True,
    strings_as_factors: bool = False,
) -> Vector:
    blocks = [_block(part.value, strings_as_factors) for part in parts]
    n_rows = max((block.n_rows for block in blocks), default=0)
    names: list[str] = []
    columns: list[Vector] = []
    for part, block in zip(parts, blocks, strict=True):
        labels = _column_labels(part, block)
        if block.n_rows < n_rows and (not block.n_rows or n_rows % block.n_rows):
            state = "is NULL" if part.value is None else f"has {block.n_rows}"
            raise RlikeError(
                f"arguments imply differing number of rows: {n_rows}, {block.n_rows} "
                f"('{part.name or part.code}' {state})"
            )
        names += labels
        columns += map(as_column, block.columns, repeat(n_rows), labels)
    inherited = _inherited_row_names(blocks, n_rows) if row_names is FROM_THE_COLUMNS else None
    frame = make_frame(columns, checked_names(names) if check_names else names, inherited or n_rows)
    return frame if row_names in (None, FROM_THE_COLUMNS) else with_row_names(frame, row_names)


def _tabular(value: Value) -> Vector:
    is_plain_list = is_record(value) and not value.r_class
    if not (value is None or isinstance(value, Vector) or is_plain_list):
        raise RlikeError(f"cannot coerce class '{class_of(value)[0]}' to a data.frame")
    return as_vector(value)


def _block(value: Value, strings_as_factors: bool) -> _Block:
    if value is None:
        return _Block([], None, 0, None)
    x = _tabular(value)
    if "AsIs" in x.classes:
        return _Block([x], None, x.n_rows, None)
    if "table" in x.classes and x.dim:
        x = table_as_frame(x)
    elif x.kind == "list" and not x.is_frame and not x.dim:
        x = build_frame(entries_of(x), FROM_THE_COLUMNS, False, strings_as_factors)
    if x.is_frame:
        rows = None if _just_counts(x.row_names) else x.row_names
        return _Block(list(x.data), name_list(x), x.n_rows, rows)
    block = _matrix_block(x) if x.n_axes > 1 else _vector_block(plain_column(x))
    if strings_as_factors and x.kind == "character":
        return block._replace(columns=[as_factor(column) for column in block.columns])
    return block


def _vector_block(x: Vector) -> _Block:
    names = x.attrs.get("names")
    if names is None:
        return _Block([x], None, len(x), None)
    if not (isinstance(names, RowNames) and names.are_numbers):
        names = names if len(set(names.data.tolist())) == len(names) else None
    return _Block([x.with_attrs(names=None)], None, len(x), names)


def _matrix_block(x: Vector) -> _Block:
    n_rows, *widths = x.array.shape
    grid = x.data.reshape((n_rows, math.prod(widths)), order="F")
    columns = [Vector(x.kind, column) for column in grid.T]
    rows, *labels = x.attrs["dimnames"].data if "dimnames" in x.attrs else [None]
    if not any(labels):
        return _Block(columns, None, n_rows, rows)
    axes = [
        as_strings(each) if each else range(1, n + 1)
        for each, n in zip(labels, widths, strict=True)
    ]
    names = list(map(str, axes[0]))
    for axis in axes[1:]:
        names = [f"{name}.{label}" for label in axis for name in names]
    return _Block(columns, [name or f"V{at + 1}" for at, name in enumerate(names)], n_rows, rows)


def _column_labels(part: Part, block: _Block) -> list[str]:
    count = len(block.columns)
    if count != 1:
        inner = block.names or [str(number + 1) for number in range(count)]
        return [f"{part.name}.{name}" for name in inner] if part.name else inner
    if block.names or part.name:
        return block.names or [part.name]
    if isinstance(part.node, Call) and part.node.name == "I":
        return [part._replace(node=part.node.operands[0]).code]
    return [part.code if part.node else as_strings(r_list([part.value]))[0]]


def _inherited_row_names(blocks: list[_Block], n_rows: int) -> RowNames | None:
    """The row names of the first part that has any."""
    for block in blocks:
        names = block.row_names
        if names is None:
            continue
        if block.n_rows < n_rows:
            warn("row names were found from a short variable and have been discarded")
            return None
        if (isinstance(names, RowNames) and names.are_numbers) or any(names.data):
            return _as_row_names(names)
    return None


def _just_counts(names: RowNames) -> bool:
    if not names.are_numbers:
        return False
    return names.automatic or np.array_equal(names.labels, np.arange(1, len(names) + 1))


def _as_row_names(names: Vector) -> RowNames:
    if isinstance(names, RowNames) and names.are_numbers:
        # Picking them all makes them explicit, as names are, and repeats distinct.
        return names.take(np.arange(len(names)))
    texts = names.data.tolist()
    if None in texts or len(set(texts)) < len(texts):
        return RowNames(np.array(checked_names(texts), dtype=object))
    return names if isinstance(names, RowNames) else RowNames(names.data)


def with_row_names(frame: Vector, row_names: Value) -> Vector:
    """Name the rows by a vector, or by the column that one name or number chooses."""
    labels, parts = as_vector(row_names), entries_of(frame)
    if len(labels) == 1 and (frame.n_rows != 1 or labels.data[0] in (1, *name_list(frame))):
        labels = as_vector(parts.pop(column_positions(frame, labels)[0]).value)
    if parts and len(labels) != frame.n_rows:
        raise RlikeError(f"there are {len(labels)} row names for {frame.n_rows} rows")
    if labels.is_na().any():
        row = labels.is_na().argmax() + 1
        raise RlikeError(f"missing values in 'row.names' are not allowed: see row {row}")
    if labels.kind != "integer" or labels.is_factor:
        labels = Vector("character", as_strings(labels))
    repeated = pd.Index(labels.data, dtype=labels.data.dtype).duplicated()
    if repeated.any():
        first = as_strings(labels)[repeated.argmax()]
        raise RlikeError(f"duplicate 'row.names' are not allowed: '{first}' comes twice")
    return make_frame([part.value for part in parts], [part.name for part in parts], labels)


@r_function("as.data.frame")
def as_data_frame(
    x: Value,
    row_names: Value = None,
    col_names: list[str] | None = None,
    response_name: str = "Freq",
    check_names: bool = True,
    strings_as_factors: bool | None = None,
) -> Vector:
    vector = _tabular(x)
    as_factors = bool(strings_as_factors)
    if vector.is_frame:
        frame = vector.with_attrs({"class": make_frame([], []).attrs["class"]})
    elif "table" in vector.classes and vector.dim:
        frame = table_as_frame(
            vector, response_name=response_name, strings_as_factors=strings_as_factors is not False
        )
    elif vector.n_axes > 1:
        frame = matrix_as_frame(vector, strings_as_factors=as_factors)
    elif vector.kind == "list" or x is None:
        entries = entries_of(vector)
        if col_names:
            entries = [
                Part(name, part.value) for name, part in zip(col_names, entries, strict=False)
            ]
        frame = build_frame(entries, FROM_THE_COLUMNS, check_names, as_factors)
    else:
        name = "x" if "ts" in vector.classes else ""
        frame = build_frame([Part(name, x, written("x", x))], FROM_THE_COLUMNS, False, as_factors)
    return frame if row_names is None else with_row_names(frame, row_names)


@r_function("as.data.frame.matrix")
def matrix_as_frame(x: Vector, *, strings_as_factors: bool = False) -> Vector:
    block = _block(x.with_attrs({"class": None}), strings_as_factors)
    names = block.names or [f"V{number + 1}" for number in range(len(block.columns))]
    rows = block.row_names and _as_row_names(block.row_names)
    return make_frame(block.columns, names, rows or block.n_rows)


def frame_of(x: Value) -> Vector:
    """A data frame as it is, and anything else as `as.data.frame` makes it."""
    vector = as_vector(x)
    if vector.is_frame:
        return vector
    if vector.n_axes > 1 and "table" not in vector.classes:
        return matrix_as_frame(vector)
    return build_frame([Part("" if vector.kind == "list" or vector.dim else "x", vector)])


@r_function("is.data.frame")
def _is_data_frame(x: Value) -> bool:
    return isinstance(x, Vector) and x.is_frame


@r_function("data.matrix")
def _data_matrix(frame: Vector) -> Vector:
    if not frame.is_frame:
        return frame
    columns = [as_factor(each) if each.kind == "character" else each for each in frame.data]
    if any(len(column) != frame.n_rows or column.kind == "list" for column in columns):
        raise RlikeError("data.matrix() needs columns that are plain vectors; use as.matrix()")
    rows = None if frame.row_names.automatic else frame.row_names
    values = np.array([column.data for column in columns]).reshape(len(columns), frame.n_rows)
    kind: Kind = "double" if any(column.kind == "double" for column in columns) else "integer"
    return make_matrix(values.T, rows, frame.attrs["names"], kind)
