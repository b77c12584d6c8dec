"""What an R subscript means: positions, exclusions, a mask or names."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd

from rlike.errors import RlikeError, did_you_mean
from rlike.numerics.arrays import Floats, Ints, Objects, greatest, has_na, least
from rlike.values import Opaque, Value, Vector, check_length, class_of
from rlike.values.recycling import recycled

_FEW_NAMES = 8


class _All(Opaque):
    """The empty subscript, as in `x[, 1]`."""


ALL = _All()


def positions_of(index: Value, length: int, names: Vector | None = None) -> Ints:
    """The positions from 0 that a subscript selects.

    NA and an unknown name give -1. A position may lie beyond `length`.
    """
    if index is ALL:
        return np.arange(length)
    if index is None:
        return np.arange(0)
    if not isinstance(index, Vector) or index.kind == "list":
        raise RlikeError(f"invalid subscript type '{class_of(index)[0]}'")
    if index.kind == "character":
        return _named(index.data, None if names is None else names.data)
    return _masked(index.data, length) if index.kind == "logical" else _numbered(index.data, length)


def _named(wanted: Objects, names: Objects | None) -> Ints:
    if names is None:
        return np.full(len(wanted), -1)
    if len(wanted) <= _FEW_NAMES:
        known = names.tolist()
        found = [known.index(name) if name and name in known else -1 for name in wanted]
        return np.array(found, dtype=np.intp)
    first = dict(zip(names[::-1].tolist(), range(len(names) - 1, -1, -1), strict=True))
    first |= {"": -1, None: -1}
    return np.array([first.get(name, -1) for name in wanted.tolist()], dtype=np.intp)


def _masked(mask: Floats, length: int) -> Ints:
    if 0 < len(mask) < length:
        mask = recycled(mask, length)
    positions = (mask != 0).nonzero()[0]
    if has_na(mask):
        positions[np.isnan(mask[positions])] = -1
    return positions


def _numbered(numbers: Floats, length: int) -> Ints:
    if not len(numbers) or (least(numbers) >= 1 and greatest(numbers) < 2**53):
        return numbers.astype(np.intp) - 1
    numbers = np.trunc(numbers)
    numbers = numbers[numbers != 0]
    if not (numbers < 0).any():
        return np.where(numbers < 2**53, numbers, 0).astype(np.intp) - 1
    if not (numbers < 0).all():
        raise RlikeError("can't mix positive or NA and negative subscripts")
    kept = np.ones(length, dtype=bool)
    kept[-numbers[numbers >= -length].astype(np.intp) - 1] = False
    return np.flatnonzero(kept)


def within(positions: Ints, length: int) -> Ints:
    """Positions beyond the end as -1, since selecting there gives NA."""
    is_beyond = len(positions) and greatest(positions) >= length
    return np.where(positions < length, positions, -1) if is_beyond else positions


def growing_positions(
    index: Value, length: int, names: Vector | None
) -> tuple[Ints, int, list[str] | None]:
    """Positions to assign to, the length that they need, and any names that are new."""
    positions = positions_of(index, length, names)
    added = None
    if isinstance(index, Vector) and index.kind == "character" and (unknown := positions < 0).any():
        codes, distinct = pd.factorize(index.data[unknown], use_na_sentinel=False)
        positions[unknown], added = length + codes, list(distinct)
    needed = max(length, int(greatest(positions)) + 1 if len(positions) else 0)
    if isinstance(index, Vector) and index.kind == "logical":
        needed = max(needed, len(index))
    return positions, check_length(needed), added


def axis_positions(array: Vector, indices: list[Any]) -> list[Ints]:
    """The positions along each dimension of an array, all of which must exist."""
    shape = array.dim or ()
    if len(indices) != len(shape):
        raise RlikeError(f"incorrect number of dimensions: {len(indices)} for {len(shape) or 1}")
    labels = array.attrs["dimnames"].data if "dimnames" in array.attrs else [None] * len(shape)
    return list(map(_axis, indices, shape, labels))


def _axis(index: Any, extent: int, labels: Vector | None) -> Ints:
    positions = positions_of(index, extent, labels)
    if index is ALL or not len(positions):
        return positions
    if index.kind == "character" and least(positions) < 0:
        name = str(index.data[positions.argmin()])
        hint = did_you_mean(name, [] if labels is None else filter(None, labels.data))
        raise RlikeError(f"subscript out of bounds: there is no '{name}'{hint}")
    if greatest(positions) >= extent or (index.kind == "logical" and len(index) > extent):
        raise RlikeError(f"subscript out of bounds: beyond the extent of {extent}")
    return positions


def cell_positions(array: Vector, index: Value) -> Ints | None:
    """The cells that a matrix with one column for each dimension picks, if `index` is one."""
    if "dim" not in array.attrs or not isinstance(index, Vector) or index.kind == "logical":
        return None
    shape, index_shape = array.dim or (), index.dim or ()
    if len(index_shape) != 2 or index_shape[1] != len(shape):
        return None
    axes = axis_positions(array, [Vector(index.kind, column) for column in index.array.T])
    if any(len(axis) != index_shape[0] for axis in axes):
        raise RlikeError("a matrix subscript must hold positive positions")
    cells = np.ravel_multi_index(axes, shape, mode="clip", order="F")
    return np.where(np.min(axes, axis=0) < 0, -1, cells)


def grid_positions(axes: list[Ints], shape: tuple[int, ...]) -> Ints:
    """The positions in an array's data of every combination of positions along its axes."""
    check_length(math.prod(map(len, axes)))
    cells, stride = axes[0], 1
    for axis, extent in zip(axes[1:], shape, strict=False):
        stride *= extent
        grid = np.add.outer(axis * stride, cells)
        if grid.size and min(least(axis), least(cells)) < 0:
            grid[np.logical_or.outer(axis < 0, cells < 0)] = -1
        cells = grid.ravel()
    return cells
