"""Selecting with `[`, `[[` and `$`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rlike.errors import RlikeError, did_you_mean
from rlike.language.environment import Environment
from rlike.language.formula import Formula
from rlike.language.indexing.subscripts import (
    ALL,
    axis_positions,
    cell_positions,
    grid_positions,
    positions_of,
    within,
)
from rlike.numerics.arrays import Ints
from rlike.syntax import Argument, Call, Symbol
from rlike.values import (
    Value,
    Vector,
    as_kind,
    as_node,
    as_strings,
    as_vector,
    character,
    class_of,
    common_kind,
    encode,
    entry_names,
    integer,
    is_record,
    is_string,
    labels_along,
    make_factor,
    make_matrix,
    make_unique,
    object_array,
    r_list,
    to_r,
)
from rlike.values.timing import Timing

_FRAME_ATTRS = ("names", "class", "row.names")


def extract(target: Value, indices: Sequence[Value], drop: bool | None = None) -> Any:
    """`target[indices]`. An empty subscript is `ALL`."""
    if target is None or not indices or (len(indices) == 1 and indices[0] is ALL and not drop):
        return target
    if isinstance(target, Call | Formula):
        return as_code_like(target, extract(as_vector(target), indices))
    vector = subsettable(target)
    if vector.is_frame:
        return _from_frame(vector, indices, drop)
    if len(indices) > 1:
        return _from_array(vector, list(indices), drop is not False)
    result = _from_vector(vector, indices[0], drop is not False)
    if drop and result.is_factor:
        codes, used = encode(integer(result.data))
        levels = result.attrs["levels"].data[used.data.astype(np.intp) - 1]
        return make_factor(codes, levels, "ordered" in result.classes)
    return result


def subsettable(target: Value) -> Vector:
    is_list = is_record(target)
    if not (is_list or target is None or isinstance(target, Vector | Call | Formula)):
        raise RlikeError(f"object of type '{class_of(target)[0]}' is not subsettable")
    return as_vector(target)


def as_code_like(original: Any, parts: Vector) -> Value:
    """A call, or a formula, put together again from the list of its parts."""
    if not len(parts):
        return None
    names = [None] * len(parts) if parts.names is None else parts.names
    nodes = [as_node(part) for part in parts.data]
    kept = [None if isinstance(node, Symbol) and not node.name else node for node in nodes[1:]]
    call = Call(nodes[0], map(Argument, [name or None for name in names[1:]], kept))
    return Formula(call, original.env) if isinstance(original, Formula) else call


def _from_vector(vector: Vector, index: Value, drop: bool) -> Vector:
    if vector.n_axes == 1:
        labels = labels_along(vector, 0)
        positions = within(positions_of(index, len(vector), labels), len(vector))
        return _array_part(vector, [positions], drop and len(positions) <= 1)
    cells = cell_positions(vector, index)
    if cells is None:
        cells = within(positions_of(index, len(vector), vector.attrs.get("names")), len(vector))
    result = vector.take(cells)
    if vector.classes == ("expression",):
        return result.with_attrs({"class": vector.attrs["class"]})
    return result


def _from_array(array: Vector, indices: list[Value], drop: bool) -> Vector:
    part = _array_part(array, axis_positions(array, indices), drop)
    return Timing.of(array).stamp(part) if "ts" in array.classes and indices[0] is ALL else part


def _array_part(array: Vector, axes: list[Ints], drop: bool) -> Vector:
    cells = grid_positions(axes, array.dim or ())
    dimnames = array.attrs.get("dimnames")
    labels = [None] * len(axes) if dimnames is None else dimnames.data
    labels = [
        each.pick(axis, {}) if each and len(axis) else None
        for each, axis in zip(labels, axes, strict=True)
    ]
    kept = [at for at, axis in enumerate(axes) if len(axis) != 1 or not drop]
    attrs = array.element_attrs()
    is_table = "table" in array.classes
    if drop and len(kept) <= 1 and not (is_table and len(axes) == 1 and len(cells) > 1):
        named = [labels[at] for at in kept or range(len(axes)) if labels[at]]
        return array.pick(cells, {"names": named[0], **attrs} if len(named) == 1 else attrs)
    shape = {"dim": integer([len(axes[at]) for at in kept])}
    if dimnames and any(labels[at] for at in kept):
        titles = None if dimnames.names is None else dimnames.names[kept]
        shape["dimnames"] = r_list([labels[at] for at in kept], titles)
    if is_table:
        attrs["class"] = character("table")
    return array.pick(cells, shape | attrs)


def subset_rows(value: Vector, positions: Ints) -> Vector:
    """Some rows of a data frame, a matrix or a vector, by positions from 0. -1 gives NA."""
    if value.is_frame:
        columns = object_array(subset_rows(column, positions) for column in value.data)
        rows = value.row_names.take(positions)
        others = {name: v for name, v in value.attrs.items() if name not in ("row.names", "class")}
        return Vector("list", columns, others | {"row.names": rows, "class": value.attrs["class"]})
    if len(shape := value.dim or ()) == 2:
        return _array_part(value, [positions, np.arange(shape[1])], drop=False)
    return value.take(positions)


def frame_cells(frame: Vector) -> Vector:
    """A data frame as a matrix, for subscripts that pick cells."""
    columns = [character(as_strings(each)) if each.is_factor else each for each in frame.data]
    kind = common_kind(column.kind for column in columns)
    cells = np.array([as_kind(column, kind).data for column in columns]).T
    return make_matrix(cells, frame.row_names, frame.attrs["names"], kind)


def _from_frame(frame: Vector, indices: Sequence[Value], drop: bool | None) -> Value:
    if len(indices) == 1:
        if isinstance(indices[0], Vector) and indices[0].is_matrix:
            return extract(frame_cells(frame), indices)
        return _columns(frame, indices[0])
    if len(indices) > 2:
        raise RlikeError(f"incorrect number of dimensions: {len(indices)} for a data frame")
    rows, columns = indices
    part = frame if columns is ALL else _columns(frame, columns)
    if drop is not False and len(part) == 1:
        return (
            part.item(0) if rows is ALL else subset_rows(part.item(0), row_positions(frame, rows))
        )
    if rows is not ALL:
        part = subset_rows(part, row_positions(frame, rows))
    return r_list(part.data, part.names) if drop and part.n_rows == 1 else part


def row_positions(frame: Vector, index: Value) -> Ints:
    positions = within(positions_of(index, frame.n_rows, frame.row_names), frame.n_rows)
    if isinstance(index, Vector) and index.kind == "character":
        for at in np.flatnonzero(positions < 0):
            partial = _only_one_begun(index.data[at] or "", frame.row_names.data)
            positions[at] = -1 if partial is None else partial
    return positions


def _columns(frame: Vector, index: Any) -> Vector:
    labels = frame.attrs["names"]
    positions = within(positions_of(index, len(frame), labels), len(frame))
    if len(positions) and positions.min() < 0:
        detail = f"it has {len(frame)} columns"
        if index.kind == "character":
            name = str(index.data[positions.argmin()])
            detail = f"there is no '{name}'{did_you_mean(name, labels.data)}"
        raise RlikeError(f"undefined columns selected: {detail}")
    attrs = {name: frame.attrs[name] for name in _FRAME_ATTRS}
    attrs["names"] = character(make_unique(labels.data[positions]))
    return Vector("list", object_array(map(frame.item, positions.tolist())), attrs)


def one_position(index: Value, length: int, names: Vector | None) -> int:
    """The position that a `[[` subscript names: -1 for NA or an unknown name."""
    if isinstance(index, Vector) and index.kind == "logical":
        index = as_kind(index, "integer")
    positions = positions_of(index, length, names)
    if len(positions) != 1:
        amount = "less" if len(positions) == 0 else "more"
        raise RlikeError(f"attempt to select {amount} than one element with [[")
    return int(positions[0])


def extract_one(target: Value, indices: Sequence[Value], exact: bool = True) -> Any:
    """`target[[indices]]`."""
    if target is None:
        return None
    if len(indices) != 1:
        return _one_cell(subsettable(target), indices)
    index = indices[0]
    if isinstance(index, Vector) and len(index) > 1 and subsettable(target).kind == "list":
        for step in as_kind(index, "list").data:
            target = extract_one(target, [step])
        return target
    if is_string(index) and (not isinstance(target, Vector) or target.kind == "list"):
        return component(target, index.data[0], exact)
    if is_record(target):
        names = character(target.component_names())
        return component(target, extract_one(names, indices).data[0])
    vector = subsettable(target)
    labels = entry_names(vector)
    position = one_position(index, len(vector), labels)
    if position >= len(vector) or (position < 0 and is_string(index)):
        raise RlikeError("subscript out of bounds")
    return _entry(vector, position)


def _entry(vector: Vector, position: int) -> Any:
    if vector.kind == "list":
        return vector.item(position) if position >= 0 else None
    return vector.pick(np.array([position]), vector.element_attrs())


def _one_cell(vector: Vector, indices: Sequence[Value]) -> Any:
    if vector.is_frame and len(indices) == 2:
        row = one_position(indices[0], vector.n_rows, vector.row_names)
        return extract_one(extract_one(vector, indices[1:]), [integer(row + 1)])
    cells = grid_positions(axis_positions(vector, list(indices)), vector.dim or ())
    return _entry(vector, one_position(integer(cells + 1), len(vector), None))


def component(target: Value, name: str, exact: bool = False) -> Any:
    """`target$name`. Unless `exact`, a name that begins just one component finds it."""
    if isinstance(target, Environment):
        return target.component(name)
    if is_record(target):
        names = target.component_names()
        found = (
            names.index(name) if name in names else None if exact else _only_one_begun(name, names)
        )
        return None if found is None else to_r(target.component(names[found]))
    vector = subsettable(target)
    if vector.kind != "list" and target is not None:
        raise RlikeError("$ operator is invalid for atomic vectors")
    found = vector.position(name)
    if found is None and not exact and vector.names is not None:
        found = _only_one_begun(name, vector.names)
    return None if found is None else vector.item(found)


def _only_one_begun(start: str, names: Any) -> int | None:
    begun = [at for at, name in enumerate(names) if name and name.startswith(start)]
    return begun[0] if len(begun) == 1 else None
