"""Applying a function over the entries of vectors and lists."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rlike.errors import RlikeError, warn
from rlike.language import (
    Dots,
    Environment,
    Function,
    Invisible,
    Promise,
    call_function,
    calling_environment,
    r_function,
)
from rlike.language.closures import Closure
from rlike.language.environment import ABSENT, Arguments
from rlike.language.operators import operate_on_one
from rlike.syntax import Call, FunctionDef, Symbol, call
from rlike.values import (
    Value,
    Vector,
    as_kind,
    as_vector,
    check_length,
    common_kind,
    end_to_end,
    integer,
    length_of,
    r_list,
)

_ENTRY = call("[[", Symbol("X"), Symbol("i"))
_APPLICATION = call("FUN", _ENTRY, Symbol("..."))


def _entries(vector: Vector) -> Sequence[Value]:
    attrs = vector.element_attrs()
    if vector.kind == "list" or not attrs:
        return as_kind(vector, "list").data.tolist()
    return [vector.pick(np.array([at]), attrs) for at in range(len(vector))]


def _names(vector: Vector, from_text: bool = False) -> Vector | None:
    if vector.n_axes == 1 and "dimnames" in vector.attrs:
        return vector.attrs["dimnames"].data[0]
    own = vector.with_only() if from_text and vector.kind == "character" else None
    return vector.attrs.get("names", own)


def _apply(function: Function, arguments: Arguments, env: Environment) -> Any:
    result = function.invoke(arguments, _APPLICATION, env)
    return result.value if type(result) is Invisible else result


def _map(vector: Vector, function: Function, dots: Dots) -> list[Value]:
    env = calling_environment()
    return [
        _apply(function, [(None, Promise(_ENTRY, env, entry)), *dots.arguments], env)
        for entry in _entries(vector)
    ]


def simplified(results: Vector, higher: bool = False) -> Value:
    """A list as a vector or a matrix, if its entries are equally long."""
    lengths = set(map(length_of, results.data))
    if len(lengths) != 1 or lengths == {0}:
        return results
    if not all(isinstance(each, Vector) or length_of(each) > 1 for each in results.data):
        return results
    parts = [as_vector(each) for each in results.data]
    if lengths == {1} and any(part.attrs for part in parts):
        return call_function("unlist", results, recursive=False)
    if lengths != {1} and any(part.is_factor for part in parts):
        parts = [call_function("as.character", part) for part in parts]
    if lengths == {1}:
        return end_to_end(parts).with_only(results.attrs)
    return end_to_end(parts).with_attrs(_stacked_shape(parts, results.attrs.get("names"), higher))


def _stacked_shape(parts: list[Vector], names: Vector | None, higher: bool) -> dict[str, Value]:
    """The `dim` and `dimnames` of parts side by side. If `higher`, arrays keep their shape."""
    first = parts[0]
    is_stack = higher and first.dim and all(part.dim == first.dim for part in parts)
    shape = first.dim if is_stack and first.dim else (len(first),)
    inner = first.attrs.get("dimnames") if is_stack else r_list([_names(first)])
    labels = [*(inner.data if inner else [None] * len(shape)), names]
    return {
        "dim": integer([*shape, len(parts)]),
        "dimnames": r_list(labels) if any(labels) else None,
    }


def _simplified_if(results: Vector, simplify: bool | str) -> Value:
    return simplified(results, higher=simplify == "array") if simplify else results


@r_function("lapply")
def _lapply(X: Value, FUN: Function, dots: Dots) -> Vector:
    vector = as_vector(X)
    return r_list(_map(vector, FUN, dots), _names(vector))


@r_function("sapply")
def _sapply(
    X: Value, FUN: Function, dots: Dots, simplify: bool | str = True, use_names: bool = True
) -> Value:
    vector = as_vector(X)
    return _simplified_if(r_list(_map(vector, FUN, dots), _names(vector, use_names)), simplify)


@r_function("vapply")
def _vapply(
    X: Value, FUN: Function, fun_value: Vector, dots: Dots, use_names: bool = True
) -> Value:
    vector, kind = as_vector(X), fun_value.kind
    results = [as_vector(each) for each in _map(vector, FUN, dots)]
    for result in results:
        if len(result) != len(fun_value):
            raise RlikeError(f"values must be length {len(fun_value)}, not {len(result)}")
        if result.kind != kind and (
            common_kind([kind, result.kind]) != kind or kind == "character"
        ):
            raise RlikeError(f"values must be type '{kind}', not '{result.kind}'")
    if not results:
        return Vector(kind, fun_value.data[:0])
    attrs = fun_value.attrs or {"names": _names(results[0])} if len(fun_value) > 1 else {}
    parts = [as_kind(result, kind).with_only().with_attrs(attrs) for result in results]
    return simplified(r_list(parts, _names(vector, True) if use_names else None), higher=True)


@r_function("mapply")
def _mapply(
    FUN: Function,
    dots: Dots,
    more_args: Vector | None = None,
    SIMPLIFY: bool | str = True,
    use_names: bool = True,
) -> Value:
    env, vectors = calling_environment(), [as_vector(each) for each in dots.values]
    columns = [_entries(vector) for vector in vectors]
    count = max(map(len, columns), default=0) if all(map(len, columns)) else 0
    if count and any(count % len(column) for column in columns):
        warn("longer argument not a multiple of length of shorter")
    more = more_args or r_list([])
    names = [*dots.names, *([None] * len(more) if more.names is None else more.names)]
    results = []
    for at in range(count):
        values = [*(column[at % len(column)] for column in columns), *more.data]
        promises = (Promise(None, env, value) for value in values)
        results.append(_apply(FUN, list(zip(names, promises, strict=True)), env))
    labels = _names(vectors[0], True) if use_names and count and len(vectors[0]) == count else None
    return _simplified_if(r_list(results, labels), SIMPLIFY)


@r_function("Map")
def _map_to_list(f: Function, dots: Dots) -> Value:
    return _mapply(f, dots, SIMPLIFY=False)


@r_function("replicate")
def _replicate(n: int, expr: Promise, simplify: bool | str = "array") -> Value:
    body = Closure(FunctionDef((), expr.node), expr.env)
    results = r_list(_apply(body, [], expr.env) for _ in range(check_length(n)))
    return _simplified_if(results, simplify)


@r_function("simplify2array")
def _simplify2array(x: Vector, higher: bool = True) -> Value:
    return simplified(x, higher)


@r_function("Reduce")
def _reduce(
    f: Function, x: Value, init: Value = ABSENT, right: bool = False, accumulate: bool = False
) -> Value:
    order = -1 if right else 1
    entries = [*([] if init is ABSENT else [init]), *_entries(as_vector(x))[::order]]
    steps = entries[:1]
    for entry in entries[1:]:
        result = f(entry, steps[-1]) if right else f(steps[-1], entry)
        steps[len(steps) if accumulate else 0 :] = [result]
    if not accumulate:
        return steps[0] if steps else None
    results = r_list(steps[::order])
    return simplified(results) if all(length_of(step) == 1 for step in steps) else results


@r_function("Filter")
def _filter(f: Function, x: Value) -> Value:
    verdicts = call_function("unlist", r_list(_map(as_vector(x), f, Dots())))
    return call_function(
        "[", x, integer(np.flatnonzero(as_kind(as_vector(verdicts), "logical").data == 1) + 1)
    )


class _Negated(Function):
    def __init__(self, function: Function) -> None:
        self.function = function

    def invoke(self, arguments: Arguments, call: Call, env: Environment) -> Any:
        return operate_on_one("!", _apply(self.function, arguments, env))


@r_function("Negate")
def _negate(f: Function) -> Function:
    return _Negated(f)


class _Vectorized(Function):
    def __init__(self, function: Closure, over: list[str] | None, simplify: bool) -> None:
        self.function, self.over, self.simplify = function, over, simplify

    def invoke(self, arguments: Arguments, call: Call, env: Environment) -> Any:
        promises = (promise for _, promise in arguments)
        named = list(zip(self.function.targets(arguments), promises, strict=True))
        varying = Dots(pair for pair in named if self.over is None or pair[0] in self.over)
        fixed = Dots(pair for pair in named if pair not in varying.arguments)
        more = r_list(fixed.values, fixed.names)
        return call_function(
            "mapply", self.function, varying, MoreArgs=more, SIMPLIFY=self.simplify
        )


@r_function("Vectorize")
def _vectorize(
    FUN: Function, vectorize_args: list[str] | None = None, SIMPLIFY: bool = True
) -> Function:
    return _Vectorized(FUN, vectorize_args, SIMPLIFY) if isinstance(FUN, Closure) else FUN
