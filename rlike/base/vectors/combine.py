"""Joining values end to end: `c`, `list`, `unlist` and `append`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlike.language import Dots, r_function
from rlike.numerics.arrays import Objects
from rlike.values import (
    Value,
    Vector,
    as_entries,
    as_kind,
    as_vector,
    character,
    check_length,
    common_kind,
    entry_names,
    is_record,
    make_factor,
    name_list,
    object_array,
    r_list,
    type_of,
)

_CLASSES_KEPT = frozenset({"Date", "POSIXct", "difftime", "noquote"})


@r_function("c")
def _c(dots: Dots, recursive: bool = False, use_names: bool = True) -> Value:
    return combine(dots.values, dots.names, recursive, use_names)


@r_function("list")
def _list(dots: Dots) -> Vector:
    names = dots.names
    return r_list(dots.values, [name or "" for name in names] if any(names) else None)


@r_function("unlist")
def unlist(x: Value, recursive: bool = True, use_names: bool = True) -> Value:
    """A list's entries joined into one vector."""
    if is_record(x):
        x = as_vector(x)
    if not isinstance(x, Vector) or type_of(x) != "list":
        return x
    names = entry_names(x)
    tags = [None] * len(x) if names is None else names.data.tolist()
    joined = combine(x.data.tolist(), tags, recursive, use_names)
    return joined if joined is None or joined.is_factor else joined.with_attrs({"class": None})


@r_function("append")
def _append(x: Value, values: Value, after: int | None = None) -> Value:
    if after is None or x is None:
        return combine([x, values], [None] * 2)
    whole = as_entries(x)
    before, rest = np.split(np.arange(len(whole)), [after])
    return combine([whole.take(before), values, whole.take(rest)], [None] * 3)


def combine(
    values: Sequence[Value],
    tags: Sequence[str | None],
    recursive: bool = False,
    use_names: bool = True,
) -> Vector | None:
    """R's `c`: the values joined, each entry named after its value's tag and its own name."""
    given = [(tag, value) for tag, value in zip(tags, values, strict=True) if value is not None]
    flat = [unlist(value, True, use_names) if recursive else value for _, value in given]
    parts = [as_entries(value) for value in flat if value is not None]
    if not parts:
        return None
    joined = concatenate(parts)
    if not use_names or not (any(tags) or any(part.attrs and entry_names(part) for part in parts)):
        return joined
    names = [
        _tagged_names(tag, as_entries(part), _count_untagged(value) if recursive else None)
        for (tag, value), part in zip(given, flat, strict=True)
        if part is not None
    ]
    return joined.with_attrs(names=character(np.concatenate(names))) if len(joined) else joined


def concatenate(parts: Sequence[Vector]) -> Vector:
    """One or more vectors end to end in their common kind, without names."""
    first = parts[0]
    attrs = {}
    if "class" in first.attrs:
        if all(part.is_factor for part in parts):
            return _concatenate_factors(parts)
        if first.classes == ("expression",):
            attrs = {"class": first.attrs["class"]}
        elif not _CLASSES_KEPT.isdisjoint(first.classes):
            attrs = first.element_attrs()
    kinds = {part.kind for part in parts}
    kind = first.kind if len(kinds) == 1 else common_kind(kinds)
    if kind in ("character", "list"):
        parts = [as_kind(part, kind) for part in parts]
    arrays = [part.data for part in parts]
    check_length(sum(map(len, arrays)))
    return Vector(kind, np.concatenate(arrays), attrs)


def _concatenate_factors(factors: Sequence[Vector]) -> Vector:
    each_levels = [factor.attrs["levels"].data.tolist() for factor in factors]
    places: dict[str, int] = {}
    codes = [
        np.array([*(places.setdefault(level, len(places)) for level in levels), -1])[factor.codes]
        for factor, levels in zip(factors, each_levels, strict=True)
    ]
    ordered = all("ordered" in factor.classes for factor in factors)
    alike = all(levels == each_levels[0] for levels in each_levels)
    return make_factor(np.concatenate(codes), places, ordered and alike)


def _count_untagged(value: Value) -> int:
    """How many entries unlisting gives, apart from those beneath a name in a list."""
    entries = as_vector(value) if value is None else as_entries(value)
    if entries.kind != "list" or not (entries is value or is_record(value)):
        return len(entries)
    names = name_list(entries)
    return sum(
        _count_untagged(entry)
        for name, entry in zip(names, entries.data, strict=True)
        if name == ""
    )


def _tagged_names(tag: str | None, part: Vector, count: int | None) -> Objects:
    """Under the tag `a`, an entry named `b` is `a.b`, the second is `a2` and a lone one is `a`."""
    own = entry_names(part)
    names = np.full(len(part), "", dtype=object) if own is None else own.data
    if not tag:
        return names
    is_lone = (len(part) if count is None else count) == 1
    return object_array(
        f"{tag}.{name or 'NA'}" if name != "" else tag if is_lone else f"{tag}{place}"
        for place, name in enumerate(names.tolist(), start=1)
    )
