"""Turns an R argument into what a Python parameter's annotation asks for.

Each member of a union is first offered the value as it is (a logical for `bool`), and only if
none takes it, as R would coerce it (a number for `bool`). A converter gives ABSENT to decline.
"""

from __future__ import annotations

import math
import os
import types
from collections import abc
from collections.abc import Callable
from typing import Any, Literal, TypeAlias, Union, get_args, get_origin

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rlike.errors import RlikeError
from rlike.language.caller import calling_environment
from rlike.language.environment import ABSENT
from rlike.language.evaluator import Function, as_function
from rlike.language.formula import Formula, as_formula
from rlike.syntax import Call, Symbol, deparse
from rlike.values import (
    Value,
    Vector,
    as_kind,
    as_strings,
    as_vector,
    class_of,
    is_record,
    length_of,
    r_name,
    spell,
    to_python,
)

Converter: TypeAlias = Callable[[Value, bool], Any]
_SEQUENCES = (list, tuple, abc.Sequence, abc.Iterable, abc.Collection)
_WANTED = {
    bool: "TRUE or FALSE",
    int: "a whole number",
    float: "one number",
    str: "one string",
    np.ndarray: "numbers",
    abc.Callable: "a function",
    types.NoneType: "NULL",
    os.PathLike: "a path",
}


def members_of(annotation: Any) -> tuple[Any, ...]:
    is_union = get_origin(annotation) in (Union, types.UnionType)
    return get_args(annotation) if is_union else (annotation,)


def origin_of(annotation: Any) -> Any:
    """A type without its parameters. NumPy's newer `NDArray` is an alias that hides its own."""
    origin = get_origin(annotation) or annotation
    return np.ndarray if origin is NDArray else origin


def converter_for(
    annotation: Any, parameter: str, spelling: Callable[[str], str] = r_name
) -> Callable[[Value], Any]:
    members = members_of(annotation)
    if members[0] in (Any, object):
        return lambda value: value
    convert = _any_of(members)
    takes_vectors = members[0] is Vector

    def convert_or_refuse(value: Value) -> Any:
        if takes_vectors and isinstance(value, Vector):
            return value
        result = convert(value, False)
        if result is ABSENT and (result := convert(value, True)) is ABSENT:
            wanted = " or ".join(dict.fromkeys(map(_describe, members)))
            name = spelling(parameter)
            raise RlikeError(f"'{name}' must be {wanted}, not {describe_value(value)}")
        return result

    return convert_or_refuse


def _any_of(members: tuple[Any, ...]) -> Converter:
    converters = [_converter(member) for member in members]

    def convert(value: Value, coerce: bool) -> Any:
        for each in converters:
            if (result := each(value, coerce)) is not ABSENT:
                return result
        return ABSENT

    return converters[0] if len(converters) == 1 else convert


def _converter(annotation: Any) -> Converter:
    origin, args = origin_of(annotation), get_args(annotation)
    if origin in _SIMPLE:
        return _SIMPLE[origin]
    if origin is Literal:
        return lambda value, coerce: _choice(value, args)
    if origin is np.ndarray:
        return lambda value, coerce: _array(value, coerce, str(args[-1:]))
    if origin in _SEQUENCES:
        return _sequence(tuple if origin is tuple else list, args[0] if args else Any)
    if origin in (dict, abc.Mapping):
        return _mapping(args[1] if args else Any)
    if not isinstance(origin, type) or getattr(origin, "_is_protocol", False):
        return _SIMPLE[Any]
    if issubclass(origin, pd.Series | pd.DataFrame):
        return lambda value, coerce: _pandas(value, origin)
    return lambda value, coerce: value if isinstance(value, origin) else ABSENT


def _single(value: Value) -> Any:
    """The one entry of an atomic vector."""
    if not isinstance(value, Vector) or value.kind == "list" or len(value.data) != 1:
        return None
    return as_strings(value)[0] if value.is_factor else value.data.item(0)


def _flag(value: Any, coerce: bool) -> Any:
    if _single(value) is None or not (coerce or value.kind == "logical"):
        return ABSENT
    truth = (value if value.kind == "logical" else as_kind(value, "logical")).data.item(0)
    return ABSENT if math.isnan(truth) else bool(truth)


def _number(value: Any, coerce: bool) -> Any:
    number = _single(value)
    return number if type(number) is float and (coerce or value.kind != "logical") else ABSENT


def _whole_number(value: Value, coerce: bool) -> Any:
    number = _number(value, coerce)
    if number is ABSENT or not math.isfinite(number) or not (coerce or number.is_integer()):
        return ABSENT
    return int(number)


def _text(value: Value, coerce: bool) -> Any:
    text = _single(value)
    if coerce and type(text) is float:
        text = as_strings(value)[0]
    return text if isinstance(text, str) else ABSENT


def _choice(value: Value, choices: tuple[Any, ...]) -> Any:
    given = _single(value)
    if isinstance(value, Vector) and len(value) > 1 and value.data.tolist() == list(choices):
        return choices[0]
    if given in choices and value is not None:
        return choices[choices.index(given)]
    begun = [each for each in choices if isinstance(given, str) and str(each).startswith(given)]
    return begun[0] if len(begun) == 1 else ABSENT


def _array(value: Value, coerce: bool, dtype: str) -> Any:
    vector = as_vector(value) if coerce and value is None else value
    if not isinstance(vector, Vector):
        return ABSENT
    if "object" in dtype:
        return as_strings(vector)
    if not vector.is_numeric or ("float" not in dtype and vector.is_na().any()):
        return ABSENT
    if "bool" in dtype or "integer" in dtype:
        return vector.array.astype(bool if "bool" in dtype else np.intp)
    return vector.array


def _entries(value: Value, annotation: Any, coerce: bool) -> Any:
    if not isinstance(value, Vector):
        return [] if value is None and coerce else ABSENT
    convert = _any_of(members_of(annotation))
    source = Vector("character", as_strings(value)) if value.is_factor else value
    entries = [convert(entry, coerce) for entry in as_kind(source, "list").data]
    return ABSENT if any(entry is ABSENT for entry in entries) else entries


def _sequence(container: type, annotation: Any) -> Converter:
    def convert(value: Value, coerce: bool) -> Any:
        entries = _entries(value, annotation, coerce)
        return ABSENT if entries is ABSENT else container(entries)

    return convert


def _mapping(annotation: Any) -> Converter:
    def convert(value: Value, coerce: bool) -> Any:
        if not isinstance(value, Vector) or (value.names is None and len(value)):
            return ABSENT
        entries = _entries(value, annotation, coerce)
        names = () if value.names is None else value.names
        return ABSENT if entries is ABSENT else dict(zip(names, entries, strict=True))

    return convert


def _pandas(value: Value, wanted: type) -> Any:
    if not isinstance(value, Vector):
        return ABSENT
    is_table = value.is_frame or value.is_matrix
    if is_table != issubclass(wanted, pd.DataFrame):
        return ABSENT
    return (pd.DataFrame if is_table else pd.Series)(to_python(value))


def _function(value: Value, coerce: bool) -> Any:
    if coerce and (isinstance(value, Symbol) or isinstance(_single(value), str)):
        return as_function(value, calling_environment())
    return value if isinstance(value, Function) else ABSENT


def _formula(value: Value, coerce: bool) -> Any:
    is_spelt_out = isinstance(value, Call) or isinstance(_single(value), str)
    return as_formula(value) if isinstance(value, Formula) or (coerce and is_spelt_out) else ABSENT


def _vector(value: Value, coerce: bool) -> Any:
    if coerce and (value is None or (is_record(value))):
        return as_vector(value)
    return value if isinstance(value, Vector) else ABSENT


_SIMPLE: dict[Any, Converter] = {
    Any: lambda value, coerce: value,
    object: lambda value, coerce: value,
    types.NoneType: lambda value, coerce: None if value is None else ABSENT,
    bool: _flag,
    int: _whole_number,
    float: _number,
    str: _text,
    abc.Callable: _function,
    Function: _function,
    Formula: _formula,
    Vector: _vector,
}


def _describe(annotation: Any) -> str:
    origin, args = origin_of(annotation), get_args(annotation)
    if origin is Literal:
        return "one of " + ", ".join(
            f'"{each}"' if type(each) is str else str(each) for each in args
        )
    if origin in _SEQUENCES:
        return "strings" if args[:1] == (str,) else "a vector"
    r_class = getattr(origin, "r_class", None)
    if isinstance(r_class, tuple) and r_class and origin not in (Function, Formula):
        return f'an object of class "{r_class[0]}"'
    return _WANTED.get(origin) or _with_article(origin.__name__.lower())


def describe_value(value: Value) -> str:
    if value is None or (_single(value) is not None and isinstance(value, Vector)):
        return deparse(spell(value and value.with_only()))
    length = f" of length {length_of(value)}" if isinstance(value, Vector) else ""
    return _with_article(class_of(value)[0] + length)


def _with_article(noun: str) -> str:
    return f"{'an' if noun.startswith(('a', 'e', 'i', 'o', 'lm')) else 'a'} {noun}"
