"""The first or last parts of anything."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlike.display import align
from rlike.errors import RlikeError, UnsupportedError
from rlike.language import ALL, extract, r_function
from rlike.numerics.arrays import Floats, Ints
from rlike.values import (
    Value,
    Vector,
    as_floats,
    as_vector,
    character,
    class_of,
    double,
    inherits,
    integer,
    r_list,
    type_of,
)

_SIX = double(6)


@r_function("head", package="utils")
def _head(x: Value, n: Value = _SIX) -> Value:
    return x and _part(_divisible(x), as_floats(n), lambda length, kept: np.arange(kept))


@r_function("tail", package="utils")
def _tail(x: Value, n: Value = _SIX, keepnums: bool = True) -> Value:
    if x is None:
        return None
    whole = _divisible(x)
    part = _part(whole, as_floats(n), lambda length, kept: np.arange(length - kept, length))
    return (
        _numbered_as_in(whole, part)
        if keepnums and "tsp" not in part.attrs and part.n_axes > 1
        else part
    )


def _divisible(x: Value) -> Vector:
    if type_of(x) in ("closure", "builtin") or inherits(x, "ftable"):
        raise UnsupportedError(f"head() and tail() of a {class_of(x)[0]} are not supported")
    return as_vector(x)


def _part(x: Vector, counts: Floats, positions: Callable[[int, int], Ints]) -> Vector:
    shape = (x.n_rows, len(x)) if x.is_frame else x.dim or (len(x),)
    if not 0 < len(counts) <= len(shape) or np.isnan(counts).all():
        raise RlikeError("invalid 'n': give one number, or at most one for each dimension")
    for axis, (length, count) in enumerate(zip(shape, counts, strict=False)):
        if np.isnan(count):
            continue
        at = positions(length, int(min(count, length) if count >= 0 else max(length + count, 0)))
        indices: list[Value] = [ALL] * len(shape)
        indices[axis] = integer(at + 1)
        part = extract(x, indices, drop=False)
        x = _as_series(part, x, at if axis == 0 else np.arange(x.n_rows))
    return x


def _as_series(part: Vector, whole: Vector, rows: Ints) -> Vector:
    """Part of a time series is the series over a shorter time."""
    if "tsp" not in whole.attrs or not len(rows):
        return part
    start, _, frequency = whole.attrs["tsp"].data
    times = double([*(start + rows[[0, -1]] / frequency), frequency])
    return part.with_attrs({"tsp": times, "class": whole.attrs.get("class")})


def _numbered_as_in(whole: Vector, part: Vector) -> Vector:
    """Label the unlabelled dimensions of an array's tail by their places in the whole."""
    shape = whole.array.shape
    given = part.attrs.get("dimnames") or r_list([None] * len(shape))
    labels = given.data.copy()
    for axis, (length, kept) in enumerate(zip(shape, part.array.shape, strict=True)):
        if labels[axis] is None and kept and (kept < length or axis == 0):
            template = {0: "[{},]", 1: "[,{}]"}.get(axis, "{}")
            texts = [template.format(place) for place in range(length - kept + 1, length + 1)]
            labels[axis] = character(align(texts, "right" if axis < 2 else "none"))
    return part.with_attrs(dimnames=Vector("list", labels, given.attrs))
