"""Data frames with a row for every combination of some values."""

from __future__ import annotations

import math
from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np

from rlike.base.frames.column_names import checked_names
from rlike.base.frames.columns import entries_of, parts_of, plain_column
from rlike.base.frames.factors import code_as_factor
from rlike.language import Dots, r_function
from rlike.numerics.decimals import format_numbers
from rlike.values import (
    Vector,
    as_strings,
    as_vector,
    axis_names,
    character,
    check_length,
    integer,
    make_frame,
    make_unique,
    named_list,
    r_list,
)


def grid_columns(axes: Sequence[Vector], strings_as_factors: bool) -> list[Vector]:
    """Every combination of the axes' entries, the first varying fastest."""
    shape = [len(axis) for axis in axes]
    count = check_length(math.prod(shape))
    positions = np.indices(shape[::-1]).reshape(len(shape), count)[::-1]
    if strings_as_factors:
        axes = [_in_order_met(axis) if axis.kind == "character" else axis for axis in axes]
    return [axis.take(at) for axis, at in zip(axes, positions, strict=True)]


def _in_order_met(texts: Vector) -> Vector:
    return code_as_factor(texts, character(dict.fromkeys(texts.data)))


@r_function("expand.grid")
def _expand_grid(
    dots: Dots, keep_out_attrs: bool = True, strings_as_factors: bool = True
) -> Vector:
    parts = parts_of(dots)
    if len(parts) == 1 and as_vector(parts[0].value).kind == "list":
        parts = entries_of(as_vector(parts[0].value))
    names = [part.name or f"Var{number}" for number, part in enumerate(parts, start=1)]
    axes = [plain_column(as_vector(part.value)) for part in parts]
    frame = make_frame(grid_columns(axes, strings_as_factors), names)
    if not keep_out_attrs or not parts:
        return frame
    shape = integer(list(map(len, axes)), names if any(part.name for part in parts) else None)
    labels = r_list(map(_axis_labels, names, axes), names)
    return frame.with_attrs({"out.attrs": named_list({"dim": shape, "dimnames": labels})})


def _axis_labels(name: str, axis: Vector) -> Vector:
    is_number = axis.is_numeric and axis.kind != "logical"
    texts = format_numbers(axis.data) if is_number else as_strings(axis)
    return character(f"{name}={text}" for text in texts)


def axis_labels(x: Vector) -> list[Vector]:
    """The labels along each dimension of an array, with letters where it has none."""
    shape = x.array.shape
    given = x.attrs["dimnames"].data if "dimnames" in x.attrs else [None] * len(shape)
    return [
        labels or character(make_unique(np.resize(list(ascii_uppercase), n).tolist(), ""))
        for labels, n in zip(given, shape, strict=True)
    ]


@r_function("as.data.frame.table")
def table_as_frame(
    x: Vector, *, response_name: str = "Freq", strings_as_factors: bool = True
) -> Vector:
    names = [name or f"Var{number}" for number, name in enumerate(axis_names(x), start=1)]
    columns = grid_columns([labels.with_only() for labels in axis_labels(x)], strings_as_factors)
    return make_frame([*columns, x.with_only()], [*checked_names(names), response_name])
