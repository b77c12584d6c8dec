"""`subset`, `transform` and `within`, whose arguments see a data frame's columns as variables."""

from __future__ import annotations

from rlike.base.frames.columns import Part, entries_of
from rlike.base.frames.construction import build_frame, frame_of
from rlike.errors import RlikeError, UnsupportedError
from rlike.language import (
    ALL,
    Dots,
    Environment,
    Promise,
    data_environment,
    evaluate,
    extract,
    r_function,
    replace_one,
)
from rlike.values import Value, Vector, as_vector, character, integer, logical, name_list, r_list


def evaluate_in(data: Vector, argument: Promise) -> Value:
    if argument.code is None:
        return argument.force()
    return evaluate(argument.node, data_environment(data, argument.env))


@r_function("subset")
def _subset(
    x: Vector,
    subset: Promise | None = None,
    select: Promise | None = None,
    drop: bool = False,
    *,
    dots: Dots,
) -> Value:
    if len(dots):
        stray = next(filter(None, dots.names), None)
        fix = f"write {stray} == ... to test for equality" if stray else "join conditions with &"
        raise UnsupportedError(f"subset() has an argument that R would ignore; {fix}")
    rows: Value = ALL
    if subset is not None:
        condition = as_vector(evaluate_in(x, subset) if x.is_frame else subset.force())
        if condition.kind != "logical":
            raise RlikeError("'subset' must be logical")
        rows = logical(condition.data == 1)
    if not x.is_frame and not x.is_matrix:
        return extract(x, [rows])
    return extract(x, [rows, ALL if select is None else selected_columns(x, select)], drop)


def selected_columns(x: Vector, select: Promise) -> Value:
    """In `select`, a column's name stands for its number, so `-a` and `a:c` work."""
    names = x.names if x.is_frame else (x.dimnames or [None, None])[1]
    numbers = [] if names is None else [integer(at) for at in range(1, len(names) + 1)]
    return evaluate_in(r_list(numbers, [] if names is None else names), select)


@r_function("transform")
def _transform(_data: Value, dots: Dots) -> Vector:
    frame = frame_of(_data)
    if not all(dots.names):
        raise RlikeError("each argument of transform() needs a name, as in z = x + y")
    added = []
    results = [evaluate_in(frame, promise) for promise in dots.promises]
    for name, value in zip(map(str, dots.names), results, strict=True):
        if name in name_list(frame):
            frame = replace_one(frame, [character(name)], value)
        elif value is not None:
            added.append(Part(name, value))
    return build_frame([Part("", frame), *added], check_names=False) if added else frame


@r_function("within")
def _within(data: Vector, expr: Promise) -> Vector:
    """New columns are added last first, as in R."""
    before = {part.name: part.value for part in entries_of(data)}
    scope = Environment(expr.env, dict(before))
    evaluate(expr.node, scope)
    for name in [*before, *(name for name in reversed(scope.variables) if name not in before)]:
        if (value := scope.component(name)) is not before.get(name):
            data = replace_one(data, [character(name)], value)
    return data
