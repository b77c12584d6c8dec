"""Making, testing and converting vectors of each kind."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlike.base.vectors.operands import count_operand
from rlike.errors import RlikeError, UnsupportedError
from rlike.language import r_function
from rlike.syntax import Symbol
from rlike.values import (
    Kind,
    Value,
    Vector,
    as_floats,
    as_kind,
    as_strings,
    as_vector,
    attrs_named,
    character,
    class_of,
    entry_names,
    r_list,
    type_of,
)

_MODES: dict[str, Kind] = {
    "logical": "logical",
    "integer": "integer",
    "numeric": "double",
    "double": "double",
    "character": "character",
    "list": "list",
}
_NOT_QUANTITIES = frozenset({"factor", "Date", "POSIXct", "difftime"})


def _kind_of_mode(mode: str) -> Kind:
    if mode not in _MODES:
        raise UnsupportedError(f"vectors of mode '{mode}' are not supported")
    return _MODES[mode]


@r_function("vector")
def _vector(mode: str = "logical", length: float = 0) -> Vector:
    kind, count = _kind_of_mode(mode), count_operand(length, "length")
    if kind in ("character", "list"):
        return Vector(kind, np.full(count, "" if kind == "character" else None, dtype=object))
    return Vector(kind, np.zeros(count))


def _converted(x: Value, kind: Kind) -> Vector:
    """The entries in an atomic kind, with no attributes."""
    if type_of(x) in ("closure", "builtin", "environment"):
        raise RlikeError(f"cannot coerce a {class_of(x)[0]} to a vector of type '{kind}'")
    if kind == "character":
        return Vector(kind, as_strings(x))
    if kind == "double":
        return Vector(kind, as_floats(x))
    vector = as_vector(x)
    if kind == "logical" and vector.is_factor:
        vector = character(as_strings(vector))
    return Vector(kind, as_kind(vector, kind).data)


@r_function("as.list")
def as_list(x: Value) -> Vector:
    """The entries, columns or components as a list."""
    vector = as_vector(x)
    if vector.kind == "list":
        is_bare = vector.is_frame or vector.classes == ("expression",)
        return vector.with_only(attrs_named(vector, "names")) if is_bare else vector
    meaning = vector.element_attrs()
    entries = as_kind(vector, "list").data
    return r_list(
        (entry.with_only(meaning) for entry in entries) if meaning else entries, entry_names(vector)
    )


@r_function("as.vector")
def _as_vector(x: Value, mode: str = "any") -> Value:
    if mode == "list" or (mode == "any" and isinstance(x, Vector) and x.is_frame):
        return as_list(x)
    if mode != "any":
        return _converted(x, _kind_of_mode(mode))
    if not isinstance(x, Vector) or x.kind == "list":
        return x
    return character(as_strings(x)) if x.is_factor else Vector(x.kind, x.data)


@r_function("is.numeric")
def _is_numeric(x: Value) -> bool:
    return type_of(x) in ("integer", "double") and _NOT_QUANTITIES.isdisjoint(class_of(x))


@r_function("is.atomic")
def _is_atomic(x: Value) -> bool:
    return isinstance(x, Vector) and x.kind != "list"


@r_function("is.recursive")
def _is_recursive(x: Value) -> bool:
    return not (x is None or isinstance(x, Symbol) or _is_atomic(x))


@r_function("is.vector")
def _is_vector(x: Value, mode: str = "any") -> bool:
    if not isinstance(x, Vector) or x.attrs.keys() - {"names"}:
        return False
    return mode in ("any", x.kind) or (mode == "numeric" and _is_numeric(x))


def _maker(mode: str) -> Callable[[float], Vector]:
    def make(length: float = 0) -> Vector:
        return _vector(mode, length)

    return make


def _converter(kind: Kind) -> Callable[[Value], Vector]:
    def convert(x: Value = None) -> Vector:
        return _converted(x, kind)

    return convert


def _tester(type_name: str) -> Callable[[Value], bool]:
    def test(x: Value) -> bool:
        return type_of(x) == type_name and not (isinstance(x, Vector) and x.is_factor)

    return test


for _mode in ("logical", "integer", "numeric", "double", "character"):
    r_function(_mode)(_maker(_mode))
    r_function(f"as.{_mode}")(_converter(_MODES[_mode]))
for _type in ("logical", "integer", "double", "complex", "character", "list"):
    r_function(f"is.{_type}")(_tester(_type))
