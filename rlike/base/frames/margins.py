"""Totals and proportions along the dimensions of a table."""

from __future__ import annotations

import numpy as np

from rlike.base.frames.columns import Part, entries_of
from rlike.errors import RlikeError, did_you_mean
from rlike.language import Promise, call_function, r_function
from rlike.session import current_session
from rlike.syntax import Call, Symbol
from rlike.values import (
    Kind,
    Value,
    Vector,
    as_floats,
    as_strings,
    as_vector,
    axis_names,
    character,
    double,
    integer,
    r_list,
)


def chosen_axes(x: Vector, margin: Value) -> list[int]:
    """The dimensions, from 0, that numbers or names choose."""
    names, chosen = axis_names(x), as_vector(margin)
    if chosen.kind == "character":
        for name in chosen.data:
            if name not in names:
                raise RlikeError(f"the table has no dimension '{name}'{did_you_mean(name, names)}")
        return [names.index(name) for name in chosen.data]
    numbers = as_floats(chosen)
    if not ((np.abs(numbers) >= 1) & (np.abs(numbers) <= len(names))).all():
        raise RlikeError(f"'margin' must be among the table's {len(names)} dimensions")
    if (numbers < 0).any():
        return [axis for axis in range(len(names)) if -axis - 1 not in numbers]
    return [int(number) - 1 for number in numbers]


def _totals(x: Vector, axes: list[int]) -> np.ndarray:
    if not x.is_numeric:
        raise RlikeError("totals and proportions need a numeric table or vector; see table()")
    return x.array.sum(tuple(set(range(x.array.ndim)) - set(axes)), keepdims=True)


@r_function("prop.table", "proportions")
def _proportions(x: Vector, margin: Value = None) -> Vector:
    totals = _totals(x, chosen_axes(x, margin))
    with np.errstate(all="ignore"):
        return Vector("double", (x.array / totals).ravel("F"), x.attrs)


@r_function("margin.table", "marginSums")
def _margin_sums(x: Vector, margin: Value = None) -> Vector:
    axes = chosen_axes(x, margin)
    totals = np.moveaxis(_totals(x, axes), axes, range(len(axes))).ravel("F")
    kind: Kind = "double" if x.kind == "double" else "integer"
    if not axes:
        return Vector(kind, totals)
    labels = x.attrs["dimnames"].take(np.array(axes)) if "dimnames" in x.attrs else None
    shape = integer([x.array.shape[axis] for axis in axes])
    return Vector(kind, totals).with_attrs(
        {"dim": shape, "dimnames": labels, "class": x.attrs.get("class")}
    )


@r_function("addmargins", package="stats")
def _add_margins(
    a: Vector, margin: Value = None, fun: Promise | None = None, quiet: bool = False
) -> Vector:
    if not a.dim:
        raise RlikeError("'A' must be an array or table")
    axes = list(range(len(a.dim))) if margin is None else chosen_axes(a, margin)
    summaries = [[Part("Sum", None)]] * len(axes) if fun is None else _summaries(fun, len(axes))
    if fun is not None and not quiet and len(axes) > 1:
        order = "".join(f"{n}: {axis_names(a)[axis]}\n" for n, axis in enumerate(axes, start=1))
        current_session().write(
            f"Margins computed over dimensions\nin the following order:\n{order}"
        )
    given = a.attrs.get("dimnames") or r_list([None] * len(a.dim))
    values, labels = a.array, given.data.copy()
    for axis, functions in zip(axes, summaries, strict=True):
        old = as_strings(labels[axis]) if labels[axis] else [""] * values.shape[axis]
        labels[axis] = character([*old, *(part.name for part in functions)])
        margins = [_summarised(values, axis, part.value) for part in functions]
        values = np.concatenate([values, *margins], axis)
    attrs = {"dim": integer(values.shape), "dimnames": Vector("list", labels, given.attrs)}
    classes = ["table", *["matrix"] * (len(a.dim) == 2), "array"]
    if "table" in a.classes:
        attrs["class"] = character(classes)
    return Vector("double", values.ravel("F"), attrs)


def _summaries(fun: Promise, count: int) -> list[list[Part]]:
    """The named functions for each margin: one for all, or a list with an entry for each."""
    given = Part("", fun.force(), fun.node)
    if not isinstance(given.value, Vector):
        return [_named_functions(given)] * count
    each = [_named_functions(entry) for entry in _with_code(given)]
    if len(each) not in (1, count):
        raise RlikeError(f"length of FUN, {len(each)}, does not match the {count} margins")
    return each * (count // len(each))


def _with_code(listed: Part) -> list[Part]:
    entries = entries_of(as_vector(listed.value))
    if not (isinstance(listed.node, Call) and listed.node.name in ("list", "c")):
        return entries
    return [
        each._replace(node=node) for each, node in zip(entries, listed.node.operands, strict=False)
    ]


def _named_functions(part: Part) -> list[Part]:
    if isinstance(part.value, Vector):
        return [named for entry in _with_code(part) for named in _named_functions(entry)]
    return [part._replace(name=part.name or (part.code if isinstance(part.node, Symbol) else ""))]


def _summarised(values: np.ndarray, axis: int, function: Value) -> np.ndarray:
    if function is None:
        return values.sum(axis, keepdims=True)
    return np.apply_along_axis(
        lambda line: as_floats(call_function(function, double(line)))[:1], axis, values
    )
