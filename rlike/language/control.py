"""Control flow, and the other forms that decide for themselves what to evaluate."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

from rlike.errors import RlikeError, UnsupportedError
from rlike.language.closures import Closure, Return
from rlike.language.environment import ABSENT, Environment
from rlike.language.evaluator import Invisible, Jump, arguments_of, run, value_of
from rlike.language.forms import operands, special_form
from rlike.language.library import BASE, DEFAULT_PACKAGES, PackageVariables
from rlike.numerics.arrays import NA
from rlike.syntax import Call, Constant, FunctionDef, Node, Symbol
from rlike.values import (
    Value,
    Vector,
    as_kind,
    as_strings,
    as_vector,
    character,
    is_string,
    logical,
)


class LoopJump(Jump):
    """`break` or `next`, on its way out to the loop."""

    def __init__(self, ends_loop: bool) -> None:
        self.ends_loop = ends_loop


def name_in(node: Node) -> str:
    """The name that a symbol or a string spells, as in `x$name` and `library(name)`."""
    if isinstance(node, Symbol):
        return node.name
    value = None if isinstance(node, Call | FunctionDef) else value_of(node, BASE)
    if is_string(value):
        return value.data[0]
    raise RlikeError("expected a name", node.span)


def _truth(value: Value, role: str) -> float:
    """1, 0 or NaN."""
    if not isinstance(value, Vector) or value.kind == "list" or len(value.data) != 1:
        count = len(as_vector(value))
        problem = "is not interpretable as logical" if count == 1 else "has length > 1"
        raise RlikeError(f"the {role} {problem}" if count else "argument is of length zero")
    return (value if value.kind == "logical" else as_kind(value, "logical")).data.item(0)


def _holds(condition: Node, env: Environment) -> bool:
    truth = _truth(value_of(condition, env), "condition")
    if truth != truth:
        raise RlikeError("missing value where TRUE/FALSE needed", condition.span)
    return bool(truth)


@special_form("(")
def _parentheses(call: Call, env: Environment) -> Any:
    return value_of(operands(call, 1)[0], env)


@special_form("{")
def _block(call: Call, env: Environment) -> Any:
    result = None
    for statement in call.operands:
        result = run(statement, env)
    return result


@special_form("if")
def _if(call: Call, env: Environment) -> Any:
    parts = operands(call, 2, 3)
    if _holds(parts[0], env):
        return run(parts[1], env)
    return run(parts[2], env) if len(parts) == 3 else Invisible()


@special_form("&&", "||")
def _short_circuit(call: Call, env: Environment) -> Any:
    decisive = float(call.name == "||")
    result = 1 - decisive
    for operand in operands(call, 2):
        truth = _truth(value_of(operand, env), f"operand of {call.name}")
        if truth == decisive:
            return logical(decisive)
        if truth != truth:
            result = NA
    return logical(result)


def _loop(turns: Iterator[Any], body: Node, env: Environment) -> Invisible:
    for _ in turns:
        try:
            run(body, env)
        except LoopJump as jump:
            if jump.ends_loop:
                break
    return Invisible()


@special_form("for")
def _for(call: Call, env: Environment) -> Any:
    variable, sequence, body = operands(call, 3)
    name, items = name_in(variable), as_vector(value_of(sequence, env))
    if items.is_factor:
        items = character(as_strings(items))
    kind, data = items.kind, items.data
    entries = data if kind == "list" else (Vector(kind, data[i : i + 1]) for i in range(len(data)))
    return _loop(map(functools.partial(env.assign, name), entries), body, env)


@special_form("while")
def _while(call: Call, env: Environment) -> Any:
    condition, body = operands(call, 2)
    return _loop(iter(lambda: _holds(condition, env), False), body, env)


@special_form("repeat")
def _repeat(call: Call, env: Environment) -> Any:
    return _loop(iter(lambda: True, False), operands(call, 1)[0], env)


@special_form("break", "next")
def _jump(call: Call, env: Environment) -> Any:
    raise LoopJump(ends_loop=call.name == "break")


@special_form("function")
def _function(call: Call, env: Environment) -> Any:
    if not isinstance(call.function, FunctionDef):
        raise UnsupportedError("`function` cannot be called by name")
    return Closure(call.function, env)


@special_form("return")
def _return(call: Call, env: Environment) -> Any:
    given = operands(call, 0, 1)
    raise Return(run(given[0], env) if given else None, env)


@special_form("switch")
def _switch(call: Call, env: Environment) -> Any:
    (_, first), *cases = arguments_of(call, env) or [(None, None)]
    key = first and first.force()
    if not isinstance(key, Vector) or len(key) != 1 or key.kind == "list":
        raise RlikeError("EXPR must be a length 1 vector")
    if key.kind == "character":
        names = [name for name, _ in cases]
        label = key.data[0] if key.data[0] in names else None
        start = names.index(label) if label in names else len(cases)
    else:
        start = int(key.data[0]) - 1 if 1 <= key.data[0] <= len(cases) else len(cases)
    # An empty case falls through to the next.
    chosen = next((promise for _, promise in cases[start:] if promise), None)
    return run(chosen.node, chosen.env) if chosen else Invisible()


@special_form("quote")
def _quote(call: Call, env: Environment) -> Any:
    code = operands(call, 1)[0]
    return value_of(code, env) if isinstance(code, Constant) else code


@special_form("::", ":::")
def _from_package(call: Call, env: Environment) -> Any:
    package, name = map(name_in, operands(call, 2))
    found = PackageVariables(package).fetch(name)
    if found is ABSENT and package in DEFAULT_PACKAGES:
        found = BASE.binding(name)
    if found is ABSENT:
        raise UnsupportedError(f"rlike does not support {package}::{name}")
    return found


@special_form("@", ":=")
def _unsupported(call: Call, env: Environment) -> Any:
    raise UnsupportedError(f"rlike does not support the operator {call.name}")
