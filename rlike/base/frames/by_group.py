"""Applying a function to each group."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeGuard

import numpy as np

from rlike.base.frames.columns import Part, parts_of, plain_column
from rlike.base.frames.construction import frame_of
from rlike.base.frames.factors import as_factor, code_as_factor, with_level_order
from rlike.base.frames.grouping import Grouping
from rlike.display import PrintStyle, printer
from rlike.display.printing import render_value
from rlike.errors import RlikeError
from rlike.language import (
    Dots,
    Function,
    Promise,
    call_function,
    r_function,
    replace,
    subset_rows,
    written,
)
from rlike.language.library import BASE
from rlike.numerics.arrays import NA, Ints
from rlike.session import current_session
from rlike.syntax import parse_expression
from rlike.values import (
    Value,
    Vector,
    as_floats,
    as_kind,
    as_strings,
    as_vector,
    character,
    end_to_end,
    integer,
    make_frame,
    make_matrix,
    name_list,
    r_list,
)

_ENTRY = "X[[i]]"


def apply_to_rows(
    x: Vector, groups: list[Ints], function: Function, dots: Dots, code: str = _ENTRY
) -> list[Value]:
    """The function's result for each group. `code` is what it sees written, for a `data:` line."""
    node = parse_expression(code)
    parts = (Promise(node, BASE, subset_rows(x, rows)) for rows in groups)
    return [call_function(function, part, dots) for part in parts]


def are_scalars(results: Sequence[Value]) -> TypeGuard[Sequence[Vector]]:
    return all(isinstance(r, Vector) and len(r) == 1 and r.kind != "list" for r in results)


def _by_cell(
    x: Vector,
    grouping: Grouping,
    function: Function,
    dots: Dots,
    simplify: bool,
    default: Value,
    code: str = _ENTRY,
) -> Vector:
    """The function's result for each cell: a vector if each is one value, and else a list."""
    grouping.require_rows(x)
    cells, groups = grouping.occupied()
    results = apply_to_rows(x, groups, function, dots, code)
    sources = np.full(grouping.size, -1)
    sources[cells] = np.arange(len(cells))
    if not (simplify and are_scalars(results)):
        return r_list(results).pick(sources, {})
    if default is not None:
        sources[sources < 0] = len(results)
    return end_to_end([*results, as_vector(default)] if default else results).pick(sources, {})


@r_function("tapply")
def _tapply(
    X: Vector,
    INDEX: Value,
    FUN: Function | None = None,
    *,
    dots: Dots,
    default: Value = None,
    simplify: bool = True,
) -> Vector:
    grouping = Grouping.by(INDEX, X)
    if FUN is None:
        return integer(np.where(grouping.cells < 0, NA, grouping.cells + 1))
    values = X.with_only() if X.n_axes > 1 else plain_column(X)
    return grouping.as_array(_by_cell(values, grouping, FUN, dots, simplify, default))


@r_function("by")
def _by(data: Vector, INDICES: Value, FUN: Function, dots: Dots, simplify: bool = True) -> Vector:
    rows = frame_of(data) if data.is_matrix else data
    if isinstance(INDICES, Vector) and INDICES.kind != "list":
        name = Part("", INDICES, written("INDICES", INDICES)).code
        INDICES = r_list([INDICES], [name])
    grouping = Grouping.by(INDICES, rows)
    code = "data[x, , drop = FALSE]" if rows.is_frame else "dd[x, ]"
    return grouping.as_array(_by_cell(rows, grouping, FUN, dots, simplify, None, code), "by")


@printer("by")
def _render_by(x: Vector, style: PrintStyle) -> str:
    dimnames = x.attrs["dimnames"]
    entries = as_kind(x.with_only(), "list").data
    sections = []
    for cell, entry in enumerate(entries):
        places = np.unravel_index(cell, x.array.shape, order="F")
        axes = zip(name_list(dimnames), dimnames.data, places, strict=True)
        heading = "".join(f"{name}: {levels.data[at]}\n" for name, levels, at in axes)
        sections.append(heading + render_value(entry, style))
    return f"{'-' * int(0.75 * current_session().options.width)} \n".join(sections)


@r_function("ave", package="stats")
def _ave(x: Vector, dots: Dots, FUN: Function | None = None) -> Vector:
    groups: list[Ints] = [np.arange(len(x))]
    if len(dots):
        parts = parts_of(dots)
        grouping = Grouping.by(parts[0].value) if len(parts) == 1 else Grouping.of(parts)
        grouping.require_rows(x)
        groups = grouping.occupied()[1]
    results = map(as_vector, apply_to_rows(x, groups, FUN or BASE.lookup("mean"), Dots()))
    filled = [
        Vector(result.kind, np.resize(result.data, len(rows)))
        for result, rows in zip(results, groups, strict=True)
    ]
    return replace(x, [integer(np.concatenate(groups) + 1)], end_to_end(filled)) if groups else x


@r_function("reorder", package="stats")
def _reorder(
    x: Vector,
    X: Vector,
    FUN: Function | None = None,
    *,
    dots: Dots,
    order: bool | None = None,
    decreasing: bool = False,
) -> Vector:
    groups = as_factor(x)
    grouping = Grouping([groups], [""])
    scores = _by_cell(X, grouping, FUN or BASE.lookup("mean"), dots, True, None)
    keys = as_floats(scores)
    result = with_level_order(groups, np.argsort(-keys if decreasing else keys, kind="stable"))
    classes = result.classes if order is None else ["ordered"] * order + ["factor"]
    return result.with_attrs({"class": character(classes), "scores": grouping.as_array(scores)})


@r_function("rowsum")
def _rowsum(x: Vector, group: Vector, reorder: bool = True, na_rm: bool = False) -> Vector:
    columns = list(frame_of(x).data) if x.is_frame or x.dim else [x]
    if not all(column.is_numeric for column in columns):
        raise RlikeError("'x' must be numeric")
    if len(group) != x.n_rows:
        raise RlikeError("incorrect length for 'group'")
    met = None if reorder else character(dict.fromkeys(as_strings(group)))
    groups = code_as_factor(group, met, exclude=None)
    names = groups.attrs["levels"]
    values = [np.where(each.is_na() & na_rm, 0, each.data) for each in columns]
    totals = [np.bincount(groups.codes, each, len(names)) for each in values]
    if x.is_frame:
        sums = [Vector(each.kind, total) for each, total in zip(columns, totals, strict=True)]
        return make_frame(sums, x.attrs["names"], names)
    return make_matrix(np.column_stack(totals), names, (x.dimnames or [None])[-1], x.kind)
