"""Replacing parts of vectors, lists and arrays. The result is a new value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rlike.errors import RlikeError, warn
from rlike.language.indexing.subscripts import (
    axis_positions,
    cell_positions,
    grid_positions,
    growing_positions,
)
from rlike.numerics.arrays import NA, Ints, least
from rlike.values import (
    Value,
    Vector,
    as_entries,
    as_kind,
    as_strings,
    as_vector,
    character,
    common_kind,
    entry_names,
    integer,
)


def replace_in_vector(vector: Vector, indices: Sequence[Value], value: Value) -> Vector:
    """`vector[indices] <- value`."""
    entries = as_vector(None) if value is None else as_entries(value)
    if len(indices) > 1:
        cells = grid_positions(axis_positions(vector, list(indices)), vector.dim or ())
        if len(entries) and len(cells) % len(entries):
            raise RlikeError("number of items to replace is not a multiple of replacement length")
        return filled(vector, cells, entries)
    positions = cell_positions(vector, indices[0])
    if positions is None:
        labels = entry_names(vector)
        positions, length, added = growing_positions(indices[0], len(vector), labels)
        vector = grown(vector, length, added, labels)
    if value is None and vector.kind == "list":
        return without(vector, positions)
    return filled(vector, positions, entries)


def grown(
    vector: Vector, length: int, added: list[str] | None = None, labels: Vector | None = None
) -> Vector:
    """A vector padded with NA, or a list with NULL, with names for the new entries."""
    extra = length - len(vector)
    if not extra:
        return vector
    padding = np.full(extra, None if vector.data.dtype == object else NA)
    attrs = {name: v for name, v in vector.attrs.items() if name not in ("dim", "dimnames")}
    if labels or added:
        old = labels.data if labels else [""] * len(vector)
        attrs["names"] = character([*old, *(added or [""] * extra)])
    if "table" in vector.classes:
        del attrs["class"]
    return Vector(vector.kind, np.concatenate([vector.data, padding]), attrs)


def without(vector: Vector, positions: Ints) -> Vector:
    kept = np.setdiff1d(np.arange(len(vector)), positions)
    attrs = {name: v for name, v in vector.attrs.items() if name not in ("dim", "dimnames")}
    return vector.pick(kept, attrs | vector.take(kept).attrs)


def filled(vector: Vector, positions: Ints, entries: Vector) -> Vector:
    """A copy with the entries, recycled, at positions that all exist."""
    if not len(entries):
        if len(positions):
            raise RlikeError("replacement has length zero")
        return vector
    if len(positions) and least(positions) < 0:
        if len(entries) > 1:
            raise RlikeError("NAs are not allowed in subscripted assignments")
        positions = positions[positions >= 0]
    if len(positions) % len(entries):
        warn("number of items to replace is not a multiple of replacement length")
    if vector.is_factor:
        entries = _as_codes(entries, vector)
    kind = common_kind([vector.kind, entries.kind])
    new: Any = as_kind(entries, kind).data
    data = as_kind(vector, kind).data.copy()
    data[positions] = new if len(new) in (1, len(positions)) else np.resize(new, len(positions))
    return Vector(kind, data, vector.attrs)


def _as_codes(entries: Vector, factor: Vector) -> Vector:
    codes = {level: code for code, level in enumerate(factor.attrs["levels"].data, start=1)}
    labels = as_strings(entries).tolist()
    if set(labels) - {None} - set(codes):
        warn("invalid factor level, NA generated")
    return integer([codes.get(label, NA) for label in labels])
