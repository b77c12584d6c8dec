"""R's operators on whole values: attributes, factors, dates and data frames."""

from __future__ import annotations

from typing import Any

import numpy as np

from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.language.arithmetic import ARITHMETIC, COMPARISON, LOGIC, compute
from rlike.language.binder import apply_method, is_object, methods_for
from rlike.language.environment import Arguments, Environment, Promise
from rlike.language.evaluator import Invisible, find_function, value_of
from rlike.language.forms import SpecialForm, operands, special_form
from rlike.numerics.arrays import NA
from rlike.syntax import Call, Node, deparse
from rlike.values import (
    Value,
    Vector,
    as_floats,
    as_strings,
    character,
    check_length,
    class_of,
    code_of,
    double,
    integer,
    logical,
    make_factor,
    make_matrix,
    object_array,
)
from rlike.values.timing import Timing

_BINARY = (*ARITHMETIC, *COMPARISON, *LOGIC)
_SHAPE = ("names", "dim", "dimnames")
_LONG_CHAIN = 40


def operate(operator: str, left: Value, right: Value) -> Vector:
    """`left operator right`, for any of R's arithmetic, comparison and logic, and for `:`."""
    first, second = _operand(left, operator), _operand(right, operator)
    if operator == ":":
        return _sequence(first, second)
    if not first.attrs and not second.attrs:
        return Vector(*compute(operator, first, second))
    if first.is_frame or second.is_frame:
        return _on_frames(operator, first, second)
    if first.is_factor or second.is_factor:
        return _on_factors(operator, first, second)
    if "Date" in (*first.classes, *second.classes):
        return _on_dates(operator, first, second)
    if "ts" in first.classes and "ts" in second.classes:
        timing = Timing.common([first, second])
        first, second = timing.cut(first), timing.cut(second)
    kind, data = compute(operator, first, second)
    return Vector(kind, data, _result_attrs(first, second, len(data), kind != "logical"))


def _operand(value: Value, operator: str) -> Vector:
    if isinstance(value, Vector):
        return value
    if operator in ("==", "!=") and (code := code_of(value)):
        return character(deparse(code).strip("`"))
    if value is not None:
        raise RlikeError(f"non-numeric argument to {operator}: it is a {class_of(value)[0]}")
    return integer([])


def _result_attrs(first: Vector, second: Vector, length: int, keep_all: bool) -> dict[str, Any]:
    shaped = [each for each in (first, second) if "dim" in each.attrs]
    if len(shaped) == 2 and first.dim != second.dim:
        shapes = " and ".join(" x ".join(map(str, each.dim or ())) for each in shaped)
        raise RlikeError(f"non-conformable arrays: {shapes}")
    if len(shaped) == 1 and 1 < len(shaped[0]) < length:
        raise RlikeError(f"dims [product {len(shaped[0])}] do not match the length {length}")
    attrs: dict[str, Any] = {}
    for each in (second, first):
        if len(each) == length:
            attrs |= {name: v for name, v in each.attrs.items() if keep_all or name in _SHAPE}
    if "dim" in attrs:
        attrs.pop("names", None)
    return attrs


def _on_frames(operator: str, first: Vector, second: Vector) -> Vector:
    frame = first if first.is_frame else second
    rows = frame.n_rows

    def columns(side: Vector) -> Any:
        if side.kind == "list":
            if len(side) != len(frame) or (side.is_frame and side.n_rows != rows):
                raise RlikeError(f"‘{operator}’ only defined for equally-sized data frames")
            return side.data
        if len(side) == 1:
            return [side.pick(np.arange(1), side.element_attrs())] * len(frame)
        cells = np.resize(side.data, (len(frame), rows))
        return [Vector(side.kind, column) for column in cells]

    results = [
        operate(operator, *pair) for pair in zip(columns(first), columns(second), strict=True)
    ]
    if operator in ARITHMETIC:
        return Vector("list", object_array(results), frame.attrs)
    return _logical_matrix(results, frame)


def _logical_matrix(columns: list[Vector], frame: Vector) -> Vector:
    cells = np.array([column.data for column in columns]).reshape(len(frame), frame.n_rows).T
    rows = None if frame.row_names.automatic else frame.row_names
    return make_matrix(cells, rows, frame.attrs["names"], "logical")


def _on_factors(operator: str, first: Vector, second: Vector) -> Vector:
    factor = first if first.is_factor else second
    levels = factor.attrs["levels"].data.tolist()
    is_equality = operator in ("==", "!=")
    if not is_equality and not (operator in COMPARISON and "ordered" in factor.classes):
        warn(f"‘{operator}’ not meaningful for factors")
        return logical(np.full(max(len(first), len(second)), NA))
    if first.is_factor and second.is_factor and set(levels) != set(second.attrs["levels"].data):
        raise RlikeError("level sets of factors are different")
    ranks = {None: NA} | {level: float(rank) for rank, level in enumerate(levels, start=1)}

    def ranked(side: Vector) -> Vector:
        if side is factor:
            return double(side.data)
        return double([ranks.get(label, 0 if is_equality else NA) for label in as_strings(side)])

    return Vector(*compute(operator, ranked(first), ranked(second)))


def _on_dates(operator: str, first: Vector, second: Vector) -> Vector:
    def days(side: Vector) -> Vector:
        if side.kind != "character":
            return side
        try:
            return double(side.data.astype("datetime64[D]").astype(float))
        except ValueError:
            raise RlikeError("a date must be written as year-month-day") from None

    kind, data = compute(operator, days(first), days(second))
    if kind == "logical":
        return logical(data)
    both = "Date" in first.classes and "Date" in second.classes
    if operator not in ("-", "+") or (both and operator == "+"):
        raise RlikeError(f'{operator} not defined for "Date" objects')
    if both:
        return double(data).with_attrs({"class": character("difftime")}, units=character("days"))
    return double(data).with_attrs({"class": character("Date")})


def operate_on_one(operator: str, operand: Value) -> Vector:
    vector = _operand(operand, operator)
    if vector.is_frame:
        results = [operate_on_one(operator, column) for column in vector.data]
        if operator == "!":
            return _logical_matrix(results, vector)
        return Vector("list", object_array(results), vector.attrs)
    if vector.is_factor:
        return _on_factors(operator, vector, vector)
    if not vector.is_numeric or operator not in ("+", "-", "!"):
        raise RlikeError(f"invalid argument to unary operator {operator}")
    if operator == "!":
        data = (
            1.0 - vector.data if vector.kind == "logical" else np.abs(np.sign(vector.data)) * -1 + 1
        )
        return Vector("logical", data, _result_attrs(vector, vector, len(data), keep_all=False))
    kind = "integer" if vector.kind == "logical" else vector.kind
    if operator == "+":
        return Vector(kind, vector.data, vector.attrs)
    return Vector(kind, -vector.data if kind == "double" else 0.0 - vector.data, vector.attrs)


@special_form(*_BINARY, "!")
def _operator(call: Call, env: Environment) -> Any:
    nodes = operands(call, 1) if call.name == "!" else operands(call, 1, 2)
    if len(nodes) == 1:
        return _apply(call, [value_of(nodes[0], env)], env)
    span = call.span
    is_long = type(nodes[0]) is Call and (span is None or span.end - span.start > _LONG_CHAIN)
    left = _left_chain(nodes[0], env) if is_long else value_of(nodes[0], env)
    right = value_of(nodes[1], env)
    if type(left) is Vector and type(right) is Vector and not left.attrs and not right.attrs:
        return Vector(*compute(call.name or "", left, right))
    return _apply(call, [left, right], env)


def _left_chain(node: Node, env: Environment) -> Any:
    """The value of `a + b + c + ...` by a loop, since recursion would limit its length."""
    chain = []
    while isinstance(node, Call) and node.name in _BINARY and len(node.operands) == 2:
        if not isinstance(find_function(node.name, env), SpecialForm):
            break
        chain.append(node)
        node = node.operands[0]
    result = value_of(node, env)
    for link in reversed(chain):
        result = _apply(link, [result, value_of(link.operands[1], env)], env)
        result = result.value if type(result) is Invisible else result
    return result


def _apply(call: Call, values: list[Any], env: Environment) -> Any:
    operator = call.name or ""
    for value in filter(is_object, values):
        for method in methods_for(operator, value, env):
            pairs = zip(call.operands, values, strict=True)
            arguments: Arguments = [(None, Promise(node, env, each)) for node, each in pairs]
            return apply_method(method, arguments, call, env)
        if methods_for("Ops", value, env):
            raise UnsupportedError(
                "methods for the group Ops are not supported; define each operator"
            )
    return operate(operator, *values) if len(values) == 2 else operate_on_one(operator, values[0])


@special_form(":")
def _colon(call: Call, env: Environment) -> Vector:
    first, last = operands(call, 2)
    return operate(":", value_of(first, env), value_of(last, env))


def _sequence(first: Vector, last: Vector) -> Vector:
    if first.is_factor and last.is_factor:
        return _crossed(first, last)
    start, end = _endpoint(first), _endpoint(last)
    count = check_length(abs(end - start) + 1 + 1e-10)
    step = 1.0 if start <= end else -1.0
    if start.is_integer() and max(abs(start), abs(end)) < 2**31:
        return Vector("integer", np.arange(start + 0.0, start + step * count, step))
    return double(start + step * np.arange(count))


def _endpoint(vector: Vector) -> float:
    if not len(vector):
        raise RlikeError("argument of length 0")
    if len(vector) > 1:
        warn(f"numerical expression has {len(vector)} elements: only the first used")
    number = float(as_floats(vector)[0])
    if number != number:
        raise RlikeError("NA/NaN argument")
    return number


def _crossed(first: Vector, second: Vector) -> Vector:
    if len(first) != len(second):
        raise RlikeError("unequal factor lengths")
    outer, inner = first.attrs["levels"].data, second.attrs["levels"].data
    codes = first.codes.astype(np.intp) * len(inner) + second.codes
    levels = [f"{a}:{b}" for a in outer for b in inner]
    return make_factor(np.where(first.is_na() | second.is_na(), -1, codes), levels)
