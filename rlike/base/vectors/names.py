"""A vector's length and the names of its entries."""

from __future__ import annotations

import numpy as np

from rlike.base.vectors.operands import count_operand
from rlike.errors import RlikeError
from rlike.language import r_function
from rlike.syntax import Call
from rlike.values import (
    Opaque,
    Value,
    Vector,
    as_strings,
    as_vector,
    character,
    class_of,
    entry_names,
    length_of,
    r_list,
    shape_attrs,
)


@r_function("length")
def _length(x: Value) -> Vector:
    return Vector("integer", np.array([length_of(x)], dtype=float))


@r_function("lengths")
def _lengths(x: Value, use_names: bool = True) -> Value:
    vector = as_vector(x)
    counts = list(map(length_of, vector.data)) if vector.kind == "list" else np.ones(len(vector))
    result = Vector("integer", np.array(counts, dtype=float), shape_attrs(vector))
    return result if use_names else _unname(result)


@r_function("length<-")
def _set_length(x: Value, value: float) -> Vector:
    vector = as_vector(x) if x is not None else r_list([])
    positions = np.arange(count_operand(value, "length"))
    positions[len(vector) :] = -1
    resized = vector.take(positions)
    if resized.names is None:
        return resized
    return resized.with_attrs(names=character(np.where(positions < 0, "", resized.names)))


@r_function("names")
def _names(x: Value) -> Value:
    if isinstance(x, Opaque) and x.r_type != "language":
        return character(x.component_names()) if x.component_names() else None
    names = entry_names(as_vector(x))
    return names and Vector("character", names.data)


@r_function("names<-")
def _set_names(x: Value, value: Value) -> Value:
    if x is None and value is None:
        return None
    if isinstance(x, Call):
        tags = [None] * len(x.args) if value is None else _padded(value, length_of(x)).data[1:]
        pairs = zip(x.args, tags, strict=True)
        return Call(x.function, [argument._replace(name=tag or None) for argument, tag in pairs])
    if not isinstance(x, Vector):
        raise RlikeError(f"cannot set names on an object of class '{class_of(x)[0]}'")
    names = None if value is None else _padded(value, len(x))
    if x.n_axes != 1:
        return x.with_attrs(names=names)
    title = x.attrs["dimnames"].names if "dimnames" in x.attrs else None
    return x.with_attrs(dimnames=names and r_list([names], title))


def _padded(value: Value, length: int) -> Vector:
    names = as_strings(value)
    if len(names) > length:
        raise RlikeError(
            f"'names' attribute [{len(names)}] must be the same length as the vector [{length}]"
        )
    return character(np.concatenate([names, np.full(length - len(names), None)]))


@r_function("setNames", package="stats")
def _with_names(object: Value = None, nm: Value = None) -> Value:
    return _set_names(nm if object is None else object, nm)


@r_function("unname")
def _unname(obj: Value) -> Value:
    return obj.with_attrs(names=None, dimnames=None) if isinstance(obj, Vector) else obj
