"""Attributes, classes and types, and telling values apart."""

from __future__ import annotations

from typing import get_args

import numpy as np

from rlike.errors import RlikeError, UnsupportedError
from rlike.language import Dots, Environment, Function, call_function, r_function
from rlike.language.formula import Formula
from rlike.numerics.arrays import is_plain_nan
from rlike.syntax import deparse
from rlike.values import (
    Kind,
    Opaque,
    RowNames,
    Value,
    Vector,
    as_kind,
    as_strings,
    as_vector,
    character,
    class_of,
    code_of,
    integer,
    is_record,
    make_frame,
    named_list,
    spell,
    to_r,
    type_of,
)

_MODES = {"integer": "numeric", "double": "numeric", "symbol": "name", "language": "call"}
_MODES |= dict.fromkeys(["closure", "special"], "function")
_KINDS: dict[str, Kind] = {"numeric": "double", **{kind: kind for kind in get_args(Kind)}}


def _attrs(x: Value) -> dict[str, Value]:
    if isinstance(x, Vector):
        rows = x.attrs.get("row.names")
        if isinstance(rows, RowNames) and rows.are_numbers:
            return x.attrs | {"row.names": integer(rows.labels)}
        return x.attrs
    if not isinstance(x, Opaque) or isinstance(x, Function | Environment):
        return {}
    names = {"names": character(x.component_names())} if x.component_names() else {}
    others = {name: to_r(value) for name, value in x.attributes().items()}
    return names | ({"class": character(x.r_class)} if x.r_class else {}) | others


@r_function("attributes")
def _attributes(x: Value) -> Value:
    attrs = _attrs(x)
    return (
        named_list({"names": attrs["names"]} | attrs if "names" in attrs else attrs)
        if attrs
        else None
    )


@r_function("attr")
def _attr(x: Value, which: str, exact: bool = False) -> Value:
    attrs = _attrs(x)
    begun = [] if exact else [name for name in attrs if name.startswith(which)]
    return attrs.get(begun[0] if len(begun) == 1 else which)


@r_function("attr<-")
def _set_attr(x: Value, which: str, value: Value) -> Value:
    if not isinstance(x, Vector):
        raise UnsupportedError(f"rlike cannot set an attribute of a {class_of(x)[0]}")
    if which in ("names", "dim", "dimnames") and not x.is_frame:
        return call_function(f"{which}<-", x, value=value)
    if which == "row.names" and value is not None:
        value = _row_names(as_vector(value))
    if which == "class" and value is not None:
        value = character(as_strings(value)) if len(as_vector(value)) else None
    return x.with_attrs({which: value})


def _row_names(labels: Vector) -> RowNames:
    if labels.is_numeric and len(labels) == 2 and labels.is_na()[0]:
        return RowNames(range(1, int(abs(labels.data[1])) + 1))
    if labels.is_numeric and (labels.data == np.arange(1, len(labels) + 1)).all():
        return RowNames(range(1, len(labels) + 1))
    return make_frame([], [], labels).row_names


@r_function("attributes<-")
def _set_attributes(x: Vector, value: dict[str, Value] | None) -> Value:
    return _with_attributes(x.with_only(), value or {})


def _with_attributes(x: Value, attrs: dict[str, Value]) -> Value:
    old_spellings = {".Dim": "dim", ".Dimnames": "dimnames", ".Names": "names", ".Label": "levels"}
    attrs = {old_spellings.get(name, name): value for name, value in attrs.items()}
    for name in sorted(attrs, key=lambda name: name != "dim"):
        x = _set_attr(x, name, attrs[name])
    return as_kind(x, "integer") if isinstance(x, Vector) and x.is_factor else x


@r_function("structure")
def _structure(_data: Value, dots: Dots) -> Value:
    if None in dots.names:
        raise RlikeError("attributes must be named")
    return _with_attributes(_data, dict(zip(map(str, dots.names), dots.values, strict=True)))


@r_function("class")
def _class(x: Value) -> Vector:
    return character(class_of(x))


@r_function("oldClass")
def _old_class(x: Value) -> Value:
    return _attrs(x).get("class")


@r_function("class<-", "oldClass<-")
def _set_class(x: Value, value: list[str]) -> Value:
    if isinstance(x, Vector) and len(value) == 1 and value[0] in (*_KINDS, "matrix", "array"):
        keeps_kind = value[0] not in _KINDS or (value[0] == "numeric" and x.kind == "integer")
        return _unclass(x if keeps_kind else _set_mode(x, value[0]))
    return _set_attr(x, "class", character(value))


@r_function("unclass")
def _unclass(x: Value) -> Value:
    if is_record(x):
        x = as_vector(x).with_attrs({k: v for k, v in _attrs(x).items() if k != "class"})
    if isinstance(x, Vector):
        return x.with_only({name: v for name, v in _attrs(x).items() if name != "class"})
    return x.call if isinstance(x, Formula) else x


@r_function("inherits")
def _inherits(x: Value, what: list[str], which: bool = False) -> bool | Vector:
    classes = class_of(x)
    if which:
        return integer([classes.index(name) + 1 if name in classes else 0 for name in what])
    return any(name in classes for name in what)


@r_function("is", package="methods")
def _is(object: Value, class2: str) -> bool:
    return class2 in class_of(object) or (class2 == "numeric" and class_of(object) == ("integer",))


@r_function("typeof", "storage.mode")
def _typeof(x: Value) -> str:
    return type_of(x)


@r_function("mode")
def _mode(x: Value) -> str:
    return _MODES.get(type_of(x), type_of(x))


@r_function("mode<-", "storage.mode<-")
def _set_mode(x: Vector, value: str) -> Vector:
    if value not in _KINDS:
        raise UnsupportedError(f"the mode '{value}' is not supported")
    return as_kind(x, _KINDS[value])


@r_function("is.null")
def _is_null(x: Value) -> bool:
    return x is None


@r_function("is.function")
def _is_function(x: Value) -> bool:
    return isinstance(x, Function)


@r_function("is.environment")
def _is_environment(x: Value) -> bool:
    return isinstance(x, Environment)


@r_function("is.object")
def _is_object(x: Value) -> bool:
    return "class" in _attrs(x)


@r_function("isTRUE")
def is_true(x: Value) -> bool:
    return isinstance(x, Vector) and x.kind == "logical" and x.data.tolist() == [1]


@r_function("isFALSE")
def _is_false(x: Value) -> bool:
    return isinstance(x, Vector) and x.kind == "logical" and x.data.tolist() == [0]


@r_function("%||%")
def _or_else(x: Value, y: Value) -> Value:
    return y if x is None else x


@r_function("identical")
def identical(x: Value, y: Value) -> bool:
    if x is y or class_of(x) != class_of(y) or type_of(x) != type_of(y):
        return x is y
    if code_of(x):
        return deparse(spell(x)) == deparse(spell(y))
    if isinstance(x, Environment):
        return False
    ours, theirs = _attrs(x), _attrs(y)
    if ours.keys() != theirs.keys() or not all(identical(ours[k], theirs[k]) for k in ours):
        return False
    first, second = as_vector(x), as_vector(y)
    if len(first) != len(second) or first.kind == "list":
        return len(first) == len(second) and all(map(identical, first.data, second.data))
    if first.kind == "character":
        return bool((first.data == second.data).all())
    same_gaps = (
        first.kind != "double" or (is_plain_nan(first.data) == is_plain_nan(second.data)).all()
    )
    return bool(same_gaps) and np.array_equal(first.data, second.data, equal_nan=True)
