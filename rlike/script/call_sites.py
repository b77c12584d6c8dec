"""Calls R functions from Python, with the code of each argument as R would have seen it.

R functions read their arguments' code: `table(sex)` is headed "sex", and `t.test(log(x))` prints
"data: log(x)". So when one asks, the Python call is found in its source file and each argument is
spelt as R. The source is only parsed, and the result serves only as a label.
"""

from __future__ import annotations

import ast
import itertools
import linecache
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from types import CodeType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rlike.errors import users_frame
from rlike.language import Builtin, Environment, Function, Invisible, Promise, global_environment
from rlike.language.caller import PythonFunction, PythonVariables, python_scopes, spellings
from rlike.language.closures import Closure
from rlike.language.environment import ABSENT, Arguments
from rlike.language.evaluator import current_frame
from rlike.language.library import EVERY_FUNCTION
from rlike.script.ported_values import PortedFunction, RFunction, from_r, into_r
from rlike.script.spelling import identifier, r_name_of
from rlike.syntax import Argument, Call, Constant, Node, Symbol, call, parse_expression
from rlike.values import Value, as_node, python_name, r_name

_OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "^",
    ast.Mod: "%%",
    ast.FloorDiv: "%/%",
    ast.MatMult: "%*%",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.USub: "-",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Invert: "!",
    ast.Not: "!",
    ast.UAdd: "+",
}


class Code(NamedTuple):
    """R code for a function that evaluates it in a place of its own."""

    node: Node


class Labelled(NamedTuple):
    """A value, with the code that R is to show for it."""

    value: Any
    node: Node


class Named(NamedTuple):
    """An argument with a name that Python's keywords cannot give, or cannot put in this place."""

    name: str
    value: Any


class LiveVariables(PythonVariables):
    """Python's variables, for R code that may outlast the call from Python that began it."""

    _keeps = True

    def stop_keeping(self) -> None:
        """Python is about to run again and may change them, so convert them anew at each use."""
        self._keeps = False
        self.clear()

    def get(self, name: str, default: Any = None) -> Any:
        value = self[name] if name in self else self.fetch(name)
        if value is not ABSENT and self._keeps:
            super().__setitem__(name, value)
        if value is ABSENT and not global_environment().has(name):
            value = EVERY_FUNCTION.binding(name)  # Python callers attach no packages.
        return default if value is ABSENT else value

    def __setitem__(self, name: str, value: Value) -> None:
        """`<<-` assigns in the workspace, since Python's variables are never changed."""
        global_environment().assign(name, value)
        if self._keeps:
            super().__setitem__(name, value)

    def _converted(self, name: str, value: Any) -> Any:
        if isinstance(value, RFunction | np.integer | dict | pd.DataFrame):
            return into_r(value)
        converted = super()._converted(name, value)
        return PortedFunction(value) if isinstance(converted, PythonFunction) else converted


class _CallSite:
    """The Python call in progress, whose source is read only if someone asks."""

    def __init__(self, count: int) -> None:
        frame = users_frame()[0]
        self._place = frame.f_code, frame.f_lasti
        self._count = count

    @cached_property
    def arguments(self) -> list[ast.expr]:
        found = _call_at(*self._place)
        given = [*found.args, *(each.value for each in found.keywords)] if found else []
        is_spread = any(isinstance(each, ast.Starred) for each in given)
        return given if len(given) == self._count and not is_spread else []


class _Given(Promise):
    """An argument that Python has evaluated."""

    __slots__ = ("position", "site")
    position: int
    site: _CallSite

    @property
    def node(self) -> Node:
        arguments = self.site.arguments
        return (arguments and as_r_code(arguments[self.position])) or as_node(self.value)


@lru_cache(maxsize=1024)
def _call_at(code: CodeType, instruction: int) -> ast.Call | None:
    _, last, _, end = next(itertools.islice(code.co_positions(), instruction // 2, None))
    calls = _calls_in("".join(linecache.getlines(code.co_filename)))
    return calls.get((last, end))


@lru_cache(maxsize=16)
def _calls_in(source: str) -> dict[tuple[int | None, int | None], ast.Call]:
    """The calls of a file, by where they end."""
    try:
        nodes = ast.walk(ast.parse(source))
    except SyntaxError:
        return {}
    return {(n.end_lineno, n.end_col_offset): n for n in nodes if isinstance(n, ast.Call)}


def call_from_python(
    function: Function, name: str, values: Sequence[Any], named: Mapping[str, Any]
) -> Any:
    python = LiveVariables(*python_scopes())
    env = Environment(Environment(global_environment(), python))
    site = _CallSite(len(values) + len(named))
    given = [*((None, each) for each in values), *named.items()]
    arguments: Arguments = []
    for position, (keyword, value) in enumerate(given):
        keyword = keyword and _argument_name(function, keyword)
        if isinstance(value, Named):
            keyword, value = value
        if isinstance(value, Code):
            promise = Promise(value.node, env)
        elif isinstance(value, Labelled):
            promise = Promise(value.node, env, into_r(value.value))
        else:
            promise = _Given(None, env, into_r(value))
            promise.site, promise.position = site, position
        arguments.append((keyword, promise))
    token = current_frame.set(None)
    try:
        with np.errstate(all="ignore"):
            result = function.invoke(arguments, Call(Symbol(name), ()), env)
    finally:
        current_frame.reset(token)
        python.stop_keeping()
    return from_r(result.value if isinstance(result, Invisible) else result)


def _argument_name(function: Function, keyword: str) -> str:
    if isinstance(function, Closure):
        return next((each for each in function.parameters if identifier(each) == keyword), keyword)
    if isinstance(function, Builtin) and python_name(keyword) in function.signature.parameters:
        return r_name(keyword)
    return keyword


def as_r_code(expression: ast.expr, names: Mapping[str, str] | None = None) -> Node | None:
    """The R code that a Python expression is the port of, if that can be told."""
    try:
        return _Reader(spellings() if names is None else names).read(expression)
    except LookupError:
        return None


class _Reader:
    def __init__(self, names: Mapping[str, str]) -> None:
        self.names = names

    def read(self, node: ast.expr) -> Node:
        match node:
            case ast.Name(name):
                return Symbol(self.names.get(name, name))
            case ast.Constant(None):
                return Constant(None, "NULL")
            case ast.Constant(str(text)):
                return Constant(text, "character")
            case ast.Constant(int(number) | float(number)):
                return Constant(float(number), "logical" if isinstance(number, bool) else "double")
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
                return call(_OPERATORS[type(operator)], self.read(left), self.read(right))
            case ast.UnaryOp(sign, operand):
                return call(_OPERATORS[type(sign)], self.read(operand))
            case ast.List(items):
                return call("c", *map(self.read, items))
            case ast.Attribute(ast.Name("R" | "np" | "rlike"), name):
                return Symbol(r_name_of(name) or name)
            case ast.Attribute(holder, "T"):
                return call("t", self.read(holder))
            case ast.Attribute(holder, name):
                return call("$", self.read(holder), Symbol(r_name(name)))
            case ast.Subscript(ast.Call(ast.Name("R"), [holder]), index):
                subscripts = index.elts if isinstance(index, ast.Tuple) else [index]
                return call("[", self.read(holder), *map(self._subscript, subscripts))
            case ast.Subscript(holder, ast.List() as columns):
                return call("[", self.read(holder), None, self.read(columns))
            case ast.Subscript(holder, ast.Constant(str(name))):
                return call("$", self.read(holder), Symbol(name))
            case ast.Call():
                return self._call(node)
        raise LookupError

    def _subscript(self, node: ast.expr) -> Node | None:
        if not isinstance(node, ast.Slice):
            return self.read(node)
        ends = [self.read(end) for end in (node.lower, node.upper) if end]
        return call(":", *ends) if ends else None

    def _call(self, node: ast.Call) -> Node:
        match node.func, node.args:
            case ((ast.Name("R") | ast.Attribute(ast.Name("R"), "values")), [inner]):
                return self.read(inner)
            case ast.Attribute(inner, "to_numpy" | "item"), []:
                return self.read(inner)
            case ast.Attribute(ast.Name("R"), "named"), [_, inner]:
                return self.read(inner)
            case ast.Attribute(ast.Name("R"), "colon"), ends:
                return call(":", *map(self.read, ends))
            case ast.Attribute(ast.Name("np"), "arange"), [start, ast.Constant(int(stop))]:
                return call(":", self.read(start), Constant(stop - 1.0, "double"))
            case ast.Name("formula"), [ast.Constant(str(text))] if "~" in text:
                return parse_expression(text)
            case ast.Name(name), _:
                function: Node = Symbol(self.names.get(name) or r_name_of(name) or name)
            case _:
                function = self.read(node.func)
        arguments = [Argument(None, self.read(each)) for each in node.args]
        arguments += [Argument(r_name(k.arg or ""), self.read(k.value)) for k in node.keywords]
        return Call(function, arguments)
