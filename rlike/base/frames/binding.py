"""`cbind` and `rbind` where a data frame is among the arguments."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlike.base.frames.columns import Part, parts_of
from rlike.base.frames.construction import FROM_THE_COLUMNS, build_frame, matrix_as_frame
from rlike.base.frames.factors import code_as_factor, level_list
from rlike.errors import RlikeError, warn
from rlike.language import Dots, r_function
from rlike.values import (
    RowNames,
    Value,
    Vector,
    as_kind,
    as_strings,
    as_vector,
    character,
    common_kind,
    make_factor,
    make_frame,
    make_matrix,
    make_unique,
    name_list,
)


def _without_option(parts: list[Part], name: str) -> tuple[list[Part], Part | None]:
    option = next((part for part in parts if part.name == name), None)
    return [part for part in parts if part is not option], option


def _flag(option: Part | None, default: bool) -> bool:
    return default if option is None else as_vector(option.value).data[0] == 1


@r_function("cbind.data.frame", lacks="deparse.level")
def cbind_frames(dots: Dots) -> Vector:
    parts, as_factors = _without_option(parts_of(dots), "stringsAsFactors")
    parts, rows = _without_option(parts, "row.names")
    row_names = FROM_THE_COLUMNS if rows is None else rows.value
    return build_frame(parts, row_names, False, _flag(as_factors, False))


@r_function("rbind.data.frame", lacks="deparse.level factor.exclude")
def rbind_frames(dots: Dots) -> Vector:
    parts, as_factors = _without_option(parts_of(dots), "stringsAsFactors")
    parts, named_rows = _without_option(parts, "make.row.names")
    return stack_rows(parts, _flag(named_rows, True), _flag(as_factors, False))


def stack_rows(
    parts: Sequence[Part], keep_row_names: bool = True, strings_as_factors: bool = False
) -> Vector:
    """The rows of frames and matrices, and a row for each vector or list, matched by name."""
    pieces = [(part.name, _as_rows(part.value)) for part in parts if len(as_vector(part.value))]
    filled = [(name, piece) for name, piece in pieces if piece.n_rows]
    if not filled:
        return pieces[0][1] if pieces else make_frame([], [])
    model = next((piece for _, piece in filled if piece.is_frame), None)
    if model is None:
        first = filled[0][1]
        entries = zip(name_list(first), as_kind(first, "list").data, strict=True)
        model = build_frame([Part(*entry) for entry in entries], None, True, strings_as_factors)
    frames = [_in_columns_of(model, piece) for _, piece in filled]
    columns = [
        join_columns([frame[at] for frame in frames], column)
        for at, column in enumerate(model.data)
    ]
    counts = [frame[0].n_rows for frame in frames]
    rows = _stacked_row_names(filled, counts) if keep_row_names else sum(counts)
    result, own = make_frame(columns, model.attrs["names"], rows), ("names", "row.names")
    return result.with_attrs({name: each for name, each in model.attrs.items() if name not in own})


def _as_rows(value: Value) -> Vector:
    x = as_vector(value)
    return matrix_as_frame(x) if x.is_matrix else x


def _in_columns_of(model: Vector, piece: Vector) -> list[Vector]:
    """What one argument adds to each of the model's columns."""
    if piece.kind != "list":
        if len(model) % len(piece):
            warn(f"a row of {len(piece)} values does not fit {len(model)} columns")
        cells = Vector("character", as_strings(piece)) if piece.is_factor else piece.with_only()
        piece = as_kind(cells.take(np.arange(len(model)) % len(piece)), "list")
    if len(piece) != len(model):
        raise RlikeError(
            f"numbers of columns of arguments do not match: {len(model)} and {len(piece)}"
        )
    wanted, names = name_list(model), name_list(piece)
    if names == wanted or not any(names):
        columns = [as_vector(column) for column in piece.data]
    elif strangers := [name for name in names + wanted if name not in wanted or name not in names]:
        raise RlikeError(f"names do not match previous names: see '{strangers[0]}'")
    else:
        columns = [as_vector(piece.get(name)) for name in wanted]
    if piece.is_frame:
        return columns
    if len({column.n_rows for column in columns}) > 1:
        raise RlikeError("invalid list argument: all variables should have the same length")
    return list(map(_on_levels_of, model.data, columns))


def _on_levels_of(column: Vector, cells: Vector) -> Vector:
    """Only another data frame can add levels to a factor; a new label in a bare row is lost."""
    if not column.is_factor:
        return cells
    coded = code_as_factor(cells, column.attrs["levels"], ordered="ordered" in column.classes)
    if coded.is_na().sum() > cells.is_na().sum():
        warn("invalid factor level, NA generated")
    return coded


def join_columns(pieces: Sequence[Vector], model: Vector) -> Vector:
    """The pieces end to end, as the same sort of column as `model`."""
    if model.is_factor:
        return _join_factors(pieces, model)
    if model.is_frame:
        return stack_rows([Part("", piece) for piece in pieces])
    if model.element_attrs() and model.is_numeric and any(p.kind == "character" for p in pieces):
        raise RlikeError(f"cannot add text to a column of class {model.classes[0]}")
    pieces = [character(as_strings(piece)) if piece.is_factor else piece for piece in pieces]
    kind = common_kind(piece.kind for piece in pieces)
    if model.is_matrix:
        blocks = [as_kind(piece, kind).data.reshape(-1, piece.n_rows).T for piece in pieces]
        return make_matrix(np.vstack(blocks), None, (model.dimnames or [None, None])[1], kind)
    data = np.concatenate([as_kind(piece, kind).data for piece in pieces])
    return Vector(kind, data, model.element_attrs())


def _join_factors(pieces: Sequence[Vector], model: Vector) -> Vector:
    """Other factors and text add their levels; a number that is no level becomes NA."""
    levels = dict.fromkeys(level_list(model))
    for piece in pieces:
        if piece.is_factor:
            levels |= dict.fromkeys(level_list(piece))
        elif piece.kind == "character":
            levels |= dict.fromkeys(piece.data[~piece.is_na()])
    labels = character(levels)
    codes = np.concatenate([code_as_factor(piece, labels, exclude=None).codes for piece in pieces])
    if (codes < 0).sum() > sum(piece.is_na().sum() for piece in pieces):
        warn("invalid factor level, NA generated")
    ordered = all("ordered" in piece.classes for piece in pieces if piece.is_factor)
    return make_factor(codes, labels, ordered and "ordered" in model.classes)


def _stacked_row_names(pieces: list[tuple[str, Vector]], counts: list[int]) -> RowNames | int:
    """Rows are numbered straight through until an argument has other names for them."""
    labels: list[np.ndarray] = []
    done, counting = 0, True
    for (name, piece), count in zip(pieces, counts, strict=True):
        numbers = np.arange(1, count + 1)
        has_own = piece.is_frame and not piece.row_names.automatic
        own = np.asarray(piece.row_names.labels) if has_own else numbers
        is_numbered = not piece.is_frame or (counting and np.array_equal(own, numbers))
        if name:
            own = np.array([f"{name}.{label}" for label in own] if count > 1 else [name], object)
        elif is_numbered:
            own = numbers + done
        # The name of a bare vector shows only if something else ends the numbering.
        counting &= piece.kind != "list" or (is_numbered and not name)
        labels.append(own)
        done += count
    if counting:
        return done
    joined = np.concatenate(labels)
    if joined.dtype != object and len(np.unique(joined)) == done:
        return RowNames(joined)
    return RowNames(np.array(make_unique(map(str, joined.tolist()), ""), dtype=object))
