"""The first or last parts of anything."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlike.errors import RlikeError
from rlike.language import ALL, extract, r_function
from rlike.numerics.arrays import Floats, Ints
from rlike.values import Value, Vector, as_floats, as_vector, character, double, integer, r_list

_SIX = double(6)


@r_function("head", package="utils")
def _head(x: Value, n: Value = _SIX) -> Value:
    return x and _part(as_vector(x), as_floats(n), lambda length, kept: np.arange(kept))


@r_function("tail", package="utils")
def _tail(x: Value, n: Value = _SIX, keepnums: bool = True) -> Value:
    if x is None:
        return None
    whole = as_vector(x)
    part = _part(whole, as_floats(n), lambda length, kept: np.arange(length - kept, length))
    return _numbered_as_in(whole, part) if keepnums and len(part.dim or ()) == 2 else part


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
        x = extract(x, indices, drop=False)
    return x


def _numbered_as_in(whole: Vector, part: Vector) -> Vector:
    """Label the unlabelled rows and columns of a matrix's tail by their places in the whole."""
    given = part.attrs.get("dimnames") or r_list([None, None])
    labels = given.data.copy()
    for axis, template in enumerate(["[{},]", "[,{}]"]):
        length, kept = whole.array.shape[axis], part.array.shape[axis]
        if labels[axis] is None and kept and (kept < length or axis == 0):
            width = len(template.format(length))
            places = range(length - kept + 1, length + 1)
            labels[axis] = character(template.format(place).rjust(width) for place in places)
    return part.with_attrs(dimnames=Vector("list", labels, given.attrs))
