"""R's rules for turning one kind of vector into another."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from rlike.errors import RlikeError, warn
from rlike.numerics.arrays import NA, Floats, Objects, is_plain_nan
from rlike.numerics.decimals import number_text
from rlike.syntax import Call, Node, Symbol, deparse
from rlike.values.builders import object_array, r_list
from rlike.values.classes import class_of, code_of, is_record
from rlike.values.from_python import Data, to_r
from rlike.values.labels import attrs_named
from rlike.values.opaque import Opaque
from rlike.values.spelling import from_node, spell
from rlike.values.vector import Kind, Value, Vector

MAX_INTEGER = 2**31 - 1
_KINDS: tuple[Kind, ...] = ("logical", "integer", "double", "character", "list")
_TRUTH = dict.fromkeys(["T", "TRUE", "true", "True"], 1.0)
_TRUTH |= dict.fromkeys(["F", "FALSE", "false", "False"], 0.0)


def common_kind(kinds: Iterable[Kind]) -> Kind:
    """The first kind that can hold all of these."""
    return max(kinds, key=_KINDS.index, default="logical")


def as_vector(value: Value) -> Vector:
    """Any value as a vector: NULL is empty, and a record or a call is the list of its parts."""
    if isinstance(value, Vector):
        return value
    if value is None:
        return Vector("logical", np.empty(0))
    if isinstance(value, Opaque) and value.r_type in ("list", "environment"):
        names = value.component_names()
        return r_list((to_r(value.component(name)) for name in names), names)
    call = code_of(value)
    if not isinstance(call, Call):
        return r_list([value])
    parts = [call.function, *(from_node(part or Symbol("")) for _, part in call.args)]
    labels = ["", *(name or "" for name, _ in call.args)]
    return r_list(parts, labels if any(labels) else None)


def as_entries(value: Value) -> Vector:
    """What a value adds to a list: the entries of a vector or a record, or else itself."""
    return as_vector(value) if isinstance(value, Vector) or is_record(value) else r_list([value])


def to_vector(data: Data) -> Vector:
    """`as_vector`, for data from Python or from R."""
    return as_vector(to_r(data))


def to_floats(data: Data) -> Floats:
    """`as_floats`, for data from Python or from R."""
    return as_floats(to_r(data))


def end_to_end(vectors: Sequence[Vector]) -> Vector:
    """The entries of some vectors in their common kind, without attributes."""
    kind = common_kind({vector.kind for vector in vectors})
    arrays = [as_kind(vector, kind).data for vector in vectors]
    return Vector(kind, np.concatenate(arrays or [np.empty(0)]))


def as_kind(vector: Vector, kind: Kind) -> Vector:
    """The data converted and the attributes kept. A factor is converted as its codes."""
    if vector.kind == kind:
        return vector
    if kind == "list":
        data = vector.data
        entries = (Vector(vector.kind, data[i : i + 1]) for i in range(len(data)))
        return Vector(kind, object_array(entries), vector.attrs)
    if kind == "character":
        return Vector(kind, _texts(vector), vector.attrs)
    if kind == "logical" and vector.kind == "character":
        return Vector(kind, np.array([_TRUTH.get(t, NA) for t in vector.data]), vector.attrs)
    numbers = as_floats(vector)
    if kind == "logical":
        numbers = np.where(np.isnan(numbers), NA, numbers != 0)
    elif kind == "integer" and vector.kind != "logical":
        if (np.abs(numbers) >= MAX_INTEGER + 1).any():
            warn("NAs introduced by coercion to integer range")
        numbers = np.where(np.abs(numbers) < MAX_INTEGER + 1, np.trunc(numbers) + 0.0, NA)
    return Vector(kind, numbers, vector.attrs)


def as_floats(value: Value) -> Floats:
    """As R's `as.numeric`."""
    if isinstance(value, Node) or (isinstance(value, Opaque) and value.r_type != "list"):
        raise RlikeError(f"cannot use a {class_of(value)[0]} as numbers")
    vector = as_vector(value)
    if vector.kind == "character":
        return _parse_numbers(vector.data)
    if vector.kind != "list":
        return vector.data
    if not all(isinstance(item, Vector) and len(item) == 1 for item in vector.data):
        raise RlikeError("'list' object cannot be coerced to type 'double'")
    return np.array([as_floats(item)[0] for item in vector.data], dtype=float)


def as_strings(value: Value) -> Objects:
    """As R's `as.character`: a factor gives its labels, and NA is None."""
    vector = as_vector(value)
    if "class" not in vector.attrs:
        return _texts(vector)
    if vector.is_factor:
        return object_array([*vector.attrs["levels"].data, None])[vector.codes]
    if "Date" in vector.classes:
        days = np.floor(np.nan_to_num(vector.data)).astype(np.int64).astype("datetime64[D]")
        texts = days.astype(str).astype(object)
        texts[vector.is_na()] = None
        return texts
    return _texts(vector)


def _texts(vector: Vector) -> Objects:
    if vector.kind == "character":
        return vector.data
    if vector.kind == "list":
        return object_array(map(_entry_text, vector.data))
    numbers = vector.data
    # Spell each distinct number once.
    codes, distinct = pd.factorize(numbers) if len(numbers) > 200 else (None, numbers)
    text = _SPELLINGS[vector.kind]
    texts = object_array([None if math.isnan(x) else text(x + 0) for x in [*distinct.tolist(), NA]])
    texts = texts[:-1] if codes is None else texts[codes]
    if vector.kind == "double":
        texts[is_plain_nan(numbers)] = "NaN"
    return texts


def _truth_text(number: float) -> str:
    return "TRUE" if number else "FALSE"


_SPELLINGS: dict[str, Callable[[float], str]] = {
    "logical": _truth_text,
    "integer": "{:.0f}".format,
    "double": number_text,
}


def _entry_text(entry: Value) -> str | None:
    if isinstance(entry, Symbol):
        return entry.name
    if isinstance(entry, Vector) and len(entry) == 1 and entry.kind != "list":
        return entry.data[0] if entry.kind == "character" else _texts(entry)[0] or "NA"
    if isinstance(entry, Vector) and entry.kind != "list":
        entry = entry.with_only(attrs_named(entry, "names"))
    return deparse(spell(entry), integer_marks=False)


def _parse_numbers(texts: Objects) -> Floats:
    codes, distinct = pd.factorize(texts)
    numbers = [_parse_number(text.strip()) for text in distinct]
    if None in numbers:
        warn("NAs introduced by coercion")
    return np.array([*(NA if number is None else number for number in numbers), NA])[codes]


def _parse_number(text: str) -> float | None:
    if text in ("NA", ""):
        return NA
    if "_" in text or not text.isascii():
        return None
    try:
        return float.fromhex(text) if "0x" in text.lower() else float(text)
    except (ValueError, OverflowError):
        return None
