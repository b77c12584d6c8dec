"""Replacing cells, rows and columns of a data frame."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlike.errors import RlikeError, warn
from rlike.language.indexing.extraction import frame_cells, subset_rows
from rlike.language.indexing.subscripts import ALL, cell_positions, growing_positions, positions_of
from rlike.language.indexing.vector_replacement import filled, grown, replace_in_vector, without
from rlike.numerics.arrays import NA, Ints
from rlike.session import current_session
from rlike.values import (
    RowNames,
    Value,
    Vector,
    as_strings,
    as_vector,
    character,
    integer,
    logical,
    make_unique,
    object_array,
)


def as_column(value: Value, rows: int, name: str) -> Vector:
    """A value as a column of so many rows. R recycles a short one silently; we say so."""
    column = as_vector(value)
    if not column.is_matrix and not column.is_frame:
        column = column.with_attrs(names=None)
    given = column.n_rows
    if given == rows:
        return column
    if not given or given > rows or rows % given:
        raise RlikeError(f"replacement has {given} row{'s' * (given != 1)}, data has {rows}")
    if given > 1:
        note = f"Note: column '{name}' was filled by repeating {given} values down {rows} rows.\n"
        current_session().note(note)
    return subset_rows(column, np.tile(np.arange(given), rows // given))


def with_columns(frame: Vector, index: Value, values: Sequence[Value]) -> Vector:
    """The frame with whole columns replaced, added, or for NULL removed. Values are recycled."""
    positions, frame = _make_room(frame, index)
    if all(value is None for value in values):
        return without(frame, positions)
    columns, names = frame.data.copy(), frame.attrs["names"].data
    for at, position in enumerate(positions):
        columns[position] = as_column(values[at % len(values)], frame.n_rows, names[position])
    return Vector("list", columns, frame.attrs)


def _make_room(frame: Vector, index: Value) -> tuple[Ints, Vector]:
    labels = frame.attrs["names"]
    positions, width, added = growing_positions(index, len(frame), labels)
    if len(positions) and positions.min() < 0:
        raise RlikeError("missing values are not allowed in subscripted assignments of data frames")
    if width - len(frame) > len(np.unique(positions[positions >= len(frame)])):
        raise RlikeError("new columns would leave holes after existing columns")
    added = added or [f"V{number + 1}" for number in range(len(frame), width)]
    return positions, grown(frame, width, added, labels)


def replace_in_frame(frame: Vector, indices: Sequence[Value], value: Value) -> Vector:
    """`frame[indices] <- value`."""
    if len(indices) > 2:
        raise RlikeError(f"incorrect number of subscripts: {len(indices)} for a data frame")
    if len(indices) == 1 and isinstance(indices[0], Vector) and indices[0].is_matrix:
        return _with_cells(frame, indices[0], as_vector(value))
    rows, columns = indices if len(indices) == 2 else (ALL, indices[0])
    if rows is not ALL:
        return _with_rows(frame, rows, columns, value)
    if value is None:
        return with_columns(frame, columns, [None])
    count = len(positions_of(columns, len(frame), frame.attrs["names"]))
    parts = _split(as_vector(value), frame.n_rows, count)
    if not count:
        return frame
    result = with_columns(frame, columns, parts)
    return (
        _named_after(value, result, len(frame))
        if columns is not ALL and as_vector(columns).is_numeric
        else result
    )


def _named_after(value: Value, frame: Vector, old_width: int) -> Vector:
    """Columns that were added by number take the names of the last ones given."""
    added = len(frame) - old_width
    if not added or not isinstance(value, Vector) or value.kind != "list" or value.names is None:
        return frame
    names = [*frame.attrs["names"].data[:old_width], *value.names[-added:]]
    return frame.with_attrs(names=character(make_unique(names))) if len(value) >= added else frame


def _split(value: Vector, rows: int, columns: int) -> list[Vector]:
    """A replacement as one part for each column."""
    if value.kind == "list":
        if len(value) > columns:
            warn(f"provided {len(value)} variables to replace {columns} variables")
        return [as_vector(value.item(at % len(value))) for at in range(columns * bool(len(value)))]
    if columns == 1 and (value.dim or (0, 0))[1:] == (1,):
        value = value.with_attrs(dim=None, dimnames=None)
    if columns == 1 or len(value) == 1 or not rows * columns:
        return [value] * columns
    if not len(value) or (rows * columns) % len(value):
        raise RlikeError(f"replacement has {len(value)} items, need {rows * columns}")
    plain = character(as_strings(value)) if value.is_factor else value
    return [Vector(plain.kind, part) for part in np.resize(plain.data, (columns, rows))]


def _with_rows(frame: Vector, rows: Value, columns: Value, value: Value) -> Vector:
    positions, height, added = growing_positions(rows, frame.n_rows, frame.row_names)
    entries = as_vector(value)
    if len(positions) and positions.min() < 0:
        raise RlikeError("missing values are not allowed in subscripted assignments of data frames")
    if isinstance(rows, Vector) and rows.kind == "logical" and height > frame.n_rows:
        raise RlikeError(f"the logical subscript is longer than the {frame.n_rows} rows")
    places, frame = _make_room(_taller(frame, height, added), columns)
    result = frame.data.copy()
    for place, part in zip(places, _split(entries, len(positions), len(places)), strict=False):
        if len(positions) and (not part.n_rows or len(positions) % part.n_rows):
            raise RlikeError(f"replacement has {part.n_rows} rows, data has {len(positions)}")
        blank = part.pick(np.full(height, -1), part.element_attrs()) if len(part) else logical(NA)
        column = result[place] or blank
        if part.is_factor and column.kind == "character":
            part = character(as_strings(part))
        indices: list[Value] = [integer(positions + 1), *[ALL] * (column.is_matrix)]
        result[place] = replace_in_vector(column, indices, part)
    return Vector("list", result, frame.attrs)


def _taller(frame: Vector, height: int, added: list[str] | None) -> Vector:
    count, rows = frame.n_rows, frame.row_names
    if height == count:
        return frame
    if added or not rows.automatic:
        new = added or map(str, range(count + 1, height + 1))
        rows = RowNames(object_array(make_unique([*rows.data, *new])))
    else:
        rows = RowNames(range(1, height + 1))
    padded = np.append(np.arange(count), np.full(height - count, -1))
    columns = object_array(subset_rows(column, padded) for column in frame.data)
    return Vector("list", columns, frame.attrs | {"row.names": rows})


def _with_cells(frame: Vector, index: Vector, entries: Vector) -> Vector:
    """Assignment through a matrix, as in `frame[is.na(frame)] <- 0`."""
    rows = frame.n_rows
    if index.kind == "logical" and index.dim == (rows, len(frame)):
        cells: Ints = np.flatnonzero(index.data == 1)
    elif (found := cell_positions(frame_cells(frame), index)) is not None:
        cells = found
    else:
        raise RlikeError("unsupported matrix index in replacement")
    if len(cells) and (not len(entries) or len(cells) % len(entries)):
        raise RlikeError("'value' is the wrong length")
    columns = frame.data.copy()
    for place in np.unique(cells // rows):
        mine = np.flatnonzero(cells // rows == place)
        columns[place] = filled(
            columns[place], cells[mine] % rows, entries.take(mine % len(entries))
        )
    return Vector("list", columns, frame.attrs)
