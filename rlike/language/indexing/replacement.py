"""Replacing with `[<-`, `[[<-` and `$<-`, whatever the target."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rlike.errors import RlikeError, warn
from rlike.language.environment import Environment
from rlike.language.formula import Formula
from rlike.language.indexing.extraction import as_code_like, extract_one, one_position, subsettable
from rlike.language.indexing.frame_replacement import replace_in_frame, with_columns
from rlike.language.indexing.subscripts import ALL
from rlike.language.indexing.vector_replacement import replace_in_vector
from rlike.syntax import Call
from rlike.values import (
    Opaque,
    Value,
    Vector,
    as_kind,
    as_strings,
    as_vector,
    character,
    length_of,
    r_list,
)


def replace(target: Value, indices: Sequence[Value], value: Value) -> Any:
    """`target[indices] <- value`."""
    if isinstance(target, Call | Formula):
        return as_code_like(target, replace(as_vector(target), indices, value))
    vector = subsettable(target)
    if target is None and not length_of(value):
        return None
    if vector.is_frame:
        return replace_in_frame(vector, indices or [ALL], value)
    return replace_in_vector(vector, indices or [ALL], value)


def replace_one(target: Value, indices: Sequence[Value], value: Value) -> Any:
    """`target[[indices]] <- value`."""
    if not indices or any(index is ALL for index in indices):
        raise RlikeError("[[ ]] with missing subscript")
    if isinstance(target, Environment):
        target.assign(as_strings(indices[0])[0], value)
        return target
    if isinstance(target, Call | Formula):
        return as_code_like(target, replace_one(as_vector(target), indices, value))
    if isinstance(target, Opaque) and len(indices) == 1:
        name = as_vector(indices[0])
        if name.kind == "character":
            return target.with_component(name.data[0], value)
    vector = r_list([]) if target is None else subsettable(target)
    if len(indices) == 1 and length_of(indices[0]) > 1 and vector.kind == "list":
        return _replace_down_path(vector, as_vector(indices[0]), value)
    return _replace_entry(vector, indices, value)


def _replace_down_path(outer: Vector, path: Vector, value: Value) -> Any:
    """`x[[c(1, 2)]] <- value` means `x[[1]][[2]] <- value`."""
    first = as_kind(path, "list").data[0]
    inner = replace_one(extract_one(outer, [first]), [Vector(first.kind, path.data[1:])], value)
    return replace_one(outer, [first], inner)


def _replace_entry(vector: Vector, indices: Sequence[Value], value: Value) -> Vector:
    if len(indices) == 1:
        one_position(indices[0], len(vector), None)
        if vector.is_frame:
            return with_columns(vector, indices[0], [value])
    if vector.is_frame:
        return replace_in_frame(vector, indices, value)
    if vector.kind == "list" or not isinstance(value, Vector | None) or _is_list(value):
        return replace_in_vector(vector, indices, None if value is None else r_list([value]))
    if length_of(value) > 1:
        raise RlikeError("more elements supplied than there are to replace")
    return replace_in_vector(vector, indices, value)


def _is_list(value: Value) -> bool:
    return isinstance(value, Vector) and value.kind == "list"


def replace_component(target: Value, name: str, value: Value) -> Any:
    """`target$name <- value`."""
    if isinstance(target, Vector) and target.kind != "list":
        if len(target):
            warn("Coercing LHS to a list")
        target = as_kind(target, "list")
    return replace_one(target, [character(name)], value)
