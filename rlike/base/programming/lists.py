"""Finding and changing the entries of a list."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rlike.language import (
    call_function,
    extract_one,
    r_function,
    replace_one,
)
from rlike.numerics.arrays import NA
from rlike.values import Value, Vector, as_floats, as_kind, as_vector, character, integer, type_of


@r_function("modifyList", package="utils")
def modify_list(x: Vector, val: Vector) -> Vector:
    """A list with another's named entries in place of its own, at any depth. NULL removes one."""
    for name, value in zip(() if val.names is None else val.names, val.data, strict=False):
        old = x.get(name)
        is_nested = isinstance(value, Vector) and type_of(old) == value.kind == "list"
        x = replace_one(x, [character(name)], modify_list(old, value) if is_nested else value)
    return x


@r_function("getElement")
def _get_element(object: Value, name: str) -> Value:
    return extract_one(object, [character(name)])


@r_function("hasName", package="utils")
def _has_name(x: Value, name: Vector) -> Value:
    return call_function("%in%", name, call_function("names", x))


def _first_passing(f: Callable[..., Any], entries: Vector, right: bool) -> int | None:
    positions = range(len(entries))[:: -1 if right else 1]
    return next((at for at in positions if as_floats(f(entries.data[at]))[0] == 1), None)


@r_function("Position")
def _position(f: Callable[..., Any], x: Value, right: bool = False) -> Vector:
    found = _first_passing(f, as_kind(as_vector(x), "list"), right)
    return integer(NA if found is None else found + 1)


@r_function("Find")
def _find(f: Callable[..., Any], x: Value, right: bool = False) -> Value:
    entries = as_kind(as_vector(x), "list")
    found = _first_passing(f, entries, right)
    return None if found is None else entries.data[found]
