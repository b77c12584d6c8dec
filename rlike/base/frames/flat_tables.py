"""`ftable`: a table of many dimensions laid flat, some down the side and the rest along the top."""

from __future__ import annotations

import math

import numpy as np

from rlike.base.frames.columns import Part, entries_of
from rlike.base.frames.formula_variables import formula_variables
from rlike.base.frames.grids import axis_labels
from rlike.base.frames.margins import chosen_axes
from rlike.base.frames.tables import classifying_parts, count_table
from rlike.display import FormatStyle, PrintStyle, align, format_values, printer
from rlike.errors import RlikeError
from rlike.language import Dots, Formula, r_function
from rlike.syntax import all_vars
from rlike.values import (
    Value,
    Vector,
    as_strings,
    as_vector,
    axis_names,
    character,
    make_matrix,
    r_list,
)


@r_function("ftable", package="stats", lacks="exclude")
def _ftable(
    dots: Dots,
    data: Value = None,
    row_vars: Value = None,
    col_vars: Value = None,
    dnn: list[str] | None = None,
) -> Vector:
    first, *others = map(_unflattened, dots.values or [None])
    if isinstance(first, Formula):
        return _from_formula(first, as_vector(_unflattened(data) or next(iter(others), None)))
    is_table = isinstance(first, Vector) and first.dim and not others
    table = as_vector(first) if is_table else count_table(classifying_parts(dots, dnn))
    return _flattened(table, row_vars, col_vars)


def _unflattened(x: Value) -> Value:
    if not (isinstance(x, Vector) and "ftable" in x.classes):
        return x
    variables = entries_of(x.attrs["row.vars"]) + entries_of(x.attrs["col.vars"])
    labels = r_list([part.value for part in variables], [part.name for part in variables])
    table = make_matrix(x.array.reshape(list(map(len, labels.data))), kind=x.kind)
    return table.with_attrs(dimnames=labels)


def _from_formula(formula: Formula, data: Vector) -> Vector:
    if formula.response is None:
        raise RlikeError("'formula' must have both left and right hand sides")
    if data.dim:
        sides = [all_vars(side) for side in (formula.right, formula.response)]
        return _flattened(data, *(None if "." in side else character(side) for side in sides))
    across, down = formula_variables(formula, data)
    return _flattened(count_table(down + across), character(part.name for part in down), None)


def _flattened(table: Vector, row_vars: Value, col_vars: Value) -> Vector:
    every = range(table.array.ndim)
    down, across = chosen_axes(table, row_vars), chosen_axes(table, col_vars)
    if row_vars is None and col_vars is None:
        across = [every[-1]]
    if row_vars is None:
        down = [axis for axis in every if axis not in across]
    elif col_vars is None:
        across = [axis for axis in every if axis not in down]
    cells = table.array.transpose(*down, *across, *(set(every) - {*down, *across}))
    height, width = (math.prod(table.array.shape[at] for at in side) for side in (down, across))
    flat = make_matrix(cells.reshape(height, width, -1).sum(axis=2), kind=table.kind)
    labels = r_list(axis_labels(table), axis_names(table))
    sides = {"row.vars": down, "col.vars": across}
    attrs = {name: labels.take(np.array(side, dtype=np.intp)) for name, side in sides.items()}
    return flat.with_attrs(attrs | {"class": character("ftable")})


def _nested_labels(variables: list[Part]) -> list[list[str]]:
    """For each variable, its level wherever that changes along the flat table and else a blank."""
    levels = [list(map(str, as_strings(part.value))) for part in variables]
    total = run = math.prod(map(len, levels))
    lines = []
    for labels in levels:
        run //= len(labels)
        lines.append(["" if at % run else labels[at // run % len(labels)] for at in range(total)])
    return lines


@printer("ftable")
def _render_ftable(x: Vector, style: PrintStyle) -> str:
    down, across = entries_of(x.attrs["row.vars"]), entries_of(x.attrs["col.vars"])
    texts = format_values(x.with_only(), FormatStyle(digits=style.digits))
    cells = np.array(texts, dtype=object).reshape(x.array.shape, order="F")
    top = [""] * len(across)
    side = [
        [*top, part.name, *labels] for part, labels in zip(down, _nested_labels(down), strict=True)
    ]
    side.append([*(part.name for part in across), "", *[""] * len(cells)])
    headings = _nested_labels(across)
    body = [[*(line[at] for line in headings), "", *column] for at, column in enumerate(cells.T)]
    columns = [align(each) for each in side] + [align(each, "right") for each in body]
    return "".join(" ".join(line) + "\n" for line in zip(*columns, strict=True))
