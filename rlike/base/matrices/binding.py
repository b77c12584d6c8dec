"""`cbind` and `rbind` of vectors and matrices."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlike.base.frames.binding import cbind_frames, rbind_frames
from rlike.base.series.lags import side_by_side
from rlike.base.vectors.operands import vector_operand
from rlike.errors import RlikeError, warn
from rlike.language import Dots, r_function
from rlike.numerics.arrays import Objects
from rlike.syntax import Node, Symbol, deparse
from rlike.values import (
    Kind,
    Value,
    Vector,
    as_kind,
    check_length,
    common_kind,
    entry_names,
    inherits,
    labels_along,
    make_matrix,
    object_array,
)
from rlike.values.recycling import recycled

_FUNCTIONS = ("rbind", "cbind")
_EXTENTS = ("rows", "columns")


@r_function("cbind")
def _cbind(dots: Dots, deparse_level: int = 1) -> Value:
    if any(isinstance(value, Vector) and value.is_frame for value in dots.values):
        return cbind_frames(dots)
    if len(dots) > 1 and any(inherits(value, "ts") for value in dots.values):
        return side_by_side(dots, union=True)
    return _bind(dots, 1, deparse_level)


@r_function("rbind")
def _rbind(dots: Dots, deparse_level: int = 1) -> Value:
    if any(isinstance(value, Vector) and value.is_frame for value in dots.values):
        return rbind_frames(dots)
    return _bind(dots, 0, deparse_level)


def _bind(dots: Dots, axis: int, deparse_level: int) -> Vector | None:
    """The arguments joined along an axis: 0 adds rows and 1 adds columns."""
    if all(value is None for value in dots.values):
        return None
    parts = [vector_operand(value, _FUNCTIONS[axis]) for value in dots.values]
    tags = [
        name or _tag(promise.node, deparse_level)
        for name, promise in zip(dots.names, dots.promises, strict=True)
    ]
    length = _shared_extent(parts, 1 - axis)
    kind = common_kind(part.kind for part in parts)
    kept = [k for k, part in enumerate(parts) if len(part) or part.is_matrix or not length]
    check_length(length * len(kept))
    blocks = [_block(parts[k], kind, length, axis, k + 1) for k in kept]
    # Joined as transposes in C order, the result is in R's order without another copy.
    joined = np.concatenate([block.T for block in blocks], 1 - axis).T
    added = _added_labels([parts[k] for k in kept], [tags[k] for k in kept], axis)
    shared = _shared_labels(parts, length, 1 - axis)
    rows, columns = (shared, added) if axis else (added, shared)
    return make_matrix(joined, rows, columns, kind)


def _tag(node: Node, deparse_level: int) -> str:
    if deparse_level == 2:
        return deparse(node)
    return node.name if deparse_level == 1 and isinstance(node, Symbol) else ""


def _shared_extent(parts: list[Vector], axis: int) -> int:
    matrices = [(k, part.array.shape[axis]) for k, part in enumerate(parts, 1) if part.is_matrix]
    if not matrices:
        return max(map(len, parts))
    for number, extent in matrices:
        if extent != matrices[0][1]:
            raise RlikeError(
                f"number of {_EXTENTS[axis]} of matrices must match (see arg {number}): "
                f"{extent} against {matrices[0][1]}"
            )
    return matrices[0][1]


def _block(part: Vector, kind: Kind, length: int, axis: int, number: int) -> NDArray[Any]:
    if kind in ("character", "list"):
        part = as_kind(part, kind)
    if part.is_matrix:
        return part.array
    if len(part) and (len(part) > length or length % len(part)):
        extent = _EXTENTS[1 - axis]
        warn(f"number of {extent} of result is not a multiple of vector length (arg {number})")
    data = recycled(part.data, length)
    return data[:, None] if axis else data[None]


def _added_labels(parts: list[Vector], tags: list[str], axis: int) -> Objects | None:
    own = [labels_along(part, axis) if part.is_matrix else None for part in parts]
    vector_tags = [tag for part, tag in zip(parts, tags, strict=True) if not part.is_matrix]
    if not any(own) and not any(vector_tags):
        return None
    pieces = [
        labels.data if labels else [""] * part.array.shape[axis] if part.is_matrix else [tag]
        for part, labels, tag in zip(parts, own, tags, strict=True)
    ]
    return np.concatenate(list(map(object_array, pieces)))


def _shared_labels(parts: list[Vector], length: int, axis: int) -> Vector | None:
    """The first matrix's labels, or else the names of the first vector that is long enough."""
    labels = [labels_along(part, axis) for part in parts if part.is_matrix]
    labels += [entry_names(part) for part in parts if not part.is_matrix and len(part) == length]
    return next(filter(None, labels), None)
