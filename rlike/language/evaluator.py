"""Evaluates nodes. Whatever can be called is a `Function`, so adding one never touches this."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextvars import ContextVar
from itertools import repeat
from typing import Any, ClassVar

import numpy as np

from rlike.errors import RlikeError, Span
from rlike.language.environment import ABSENT, Arguments, Dots, Environment, Promise
from rlike.language.library import DATA_SETS, EVERY_FUNCTION, missing_function
from rlike.syntax import Argument, Call, Constant, FunctionDef, Inline, Node, Symbol
from rlike.values import Opaque, Vector, class_of, from_node, is_string, to_r

_NUMBERED_DOT = re.compile(r"\.\.[1-9]\d*")
_ANONYMOUS = Call(Symbol("FUN"), ())


class Invisible:
    """A result that is not printed at top level."""

    __slots__ = ("value",)

    def __init__(self, value: Any = None) -> None:
        self.value = value


class Jump(BaseException):
    """A transfer of control, such as `break` or `return`, that no error handler may stop."""


class Function(Opaque):
    r_type = "closure"
    r_class: ClassVar[tuple[str, ...]] = ("function",)

    def invoke(self, arguments: Arguments, call: Call, env: Environment) -> Any:
        """The result, perhaps `Invisible`, of `call` made in `env` with these arguments."""
        raise NotImplementedError

    def evaluate(self, call: Call, env: Environment) -> Any:
        return self.invoke(arguments_of(call, env), call, env)

    def __call__(self, /, *values: Any, **named: Any) -> Any:
        return call_function(self, *values, **named)


class Frame:
    """A call in progress. `env` is a closure's own environment, and None for a builtin."""

    __slots__ = ("arguments", "call", "caller", "depth", "env", "exits", "function", "outer")

    def __init__(
        self,
        function: Function,
        arguments: Arguments,
        call: Call,
        caller: Environment,
        env: Environment | None = None,
    ) -> None:
        self.function = function
        self.arguments = arguments
        self.call = call
        self.caller = caller
        self.env = env
        self.outer = outer = current_frame.get()
        self.depth: int = (outer.depth if outer else 0) + (env is not None)
        self.exits: tuple[Node, ...] = ()


current_frame: ContextVar[Frame | None] = ContextVar("frame", default=None)


def frame_of(env: Environment) -> Frame | None:
    """The call of a closure whose environment this is."""
    frame = current_frame.get()
    while frame and frame.env is not env:
        frame = frame.outer
    return frame


def evaluate(node: Node, env: Environment) -> Any:
    """The value of some code."""
    result = evaluate_visibly(node, env)
    return result.value if type(result) is Invisible else result


def evaluate_visibly(node: Node, env: Environment) -> Any:
    """The value of some code, wrapped in `Invisible` if R would not print it."""
    try:
        if not isinstance(node, Call):
            return run(node, env)
        with np.errstate(all="ignore"):
            return run(node, env)
    except RecursionError:
        raise RlikeError("evaluation is nested beyond the limit of recursion", node.span) from None
    except Jump:
        if current_frame.get():
            raise
        raise RlikeError("there is no loop or function to jump out of", node.span) from None


def run(node: Node, env: Environment) -> Any:
    """`evaluate_visibly`, for code that already runs under it."""
    if not isinstance(node, Call):
        return value_of(node, env)
    try:
        if node.name is not None:
            named = visible_function(node.name, env) or find_function(node.name, env, node)
            return node.watcher(named, node, env) if node.watcher else named.evaluate(node, env)
        function = value_of(node.function, env)
        if not isinstance(function, Function):
            raise RlikeError("attempt to apply non-function; is an operator such as * missing?")
        return node.watcher(function, node, env) if node.watcher else function.evaluate(node, env)
    except RlikeError as error:
        error.span = error.span or node.span
        raise
    except Exception as problem:
        raise as_r_error(problem, f"`{node.name}`", node.span)  # noqa: B904


def as_r_error(
    problem: Exception, culprit: str, span: Span | None = None, given: Callable[[], str] = str
) -> Exception:
    """Whatever a library raised at arguments that no check foresaw, as an error of the script.

    Python's words for a value of the wrong kind mean nothing to R's users, so `given`, which says
    what the arguments were, takes their place.
    """
    if isinstance(problem, RlikeError | RecursionError | BrokenPipeError):
        return problem
    if isinstance(problem, MemoryError | OSError):
        cause = getattr(problem, "strerror", None) or str(problem) or "out of memory"
        error = RlikeError(f"{culprit} failed: {cause}", span)
    else:
        is_wrong_kind = isinstance(problem, AttributeError | LookupError | TypeError)
        cause = (is_wrong_kind and given()) or str(problem) or type(problem).__name__
        error = RlikeError(f"{culprit} cannot use these arguments: {cause}", span)
    error.__cause__ = problem
    return error


def value_of(node: Node, env: Environment) -> Any:
    """`evaluate`, for code that already runs under it."""
    if type(node) is Symbol:
        found = env.binding(node.name)
        if type(found) is Vector:
            return found
        if type(found) is Promise and found.value is not ABSENT:
            return found.value
        return _symbol_value(node, env)
    if type(node) is Constant:
        if node.evaluated is None:
            node.evaluated = from_node(node)
        return node.evaluated
    if isinstance(node, Call):
        result = run(node, env)
        return result.value if type(result) is Invisible else result
    if isinstance(node, Inline):
        return node.value
    assert isinstance(node, FunctionDef)
    return find_function("function", env).evaluate(Call(node, ()), env)


Promise.evaluator = value_of


def _symbol_value(symbol: Symbol, env: Environment) -> Any:
    try:
        if symbol.name.startswith("..") and _NUMBERED_DOT.fullmatch(symbol.name):
            promises, number = env.lookup("...").promises, int(symbol.name[2:])
            if number > len(promises):
                raise RlikeError(f"the ... list contains fewer than {number} elements")
            return promises[number - 1].force()
        return env.lookup(symbol.name)
    except RlikeError as error:
        error.span = error.span or symbol.span
        raise


def visible_function(name: str, env: Environment | None) -> Function | None:
    """The nearest function of this name. Other values of the name are passed over, as in R."""
    while env is not None and env is not DATA_SETS:
        found = env.variables.get(name)
        if found is not None:
            if isinstance(found, Function):
                return found
            if isinstance(found, Promise) and isinstance(found.force(), Function):
                return found.value
        env = env.parent
    return None


def find_function(name: str, env: Environment, call: Call | None = None) -> Function:
    function = visible_function(name, env)
    if function is None:
        error = missing_function(name, env)
        error.span = call.function.span if call else None
        raise error
    return function


def arguments_of(call: Call, env: Environment) -> Arguments:
    """A call's arguments as promises, with `...` spread out."""
    arguments: Arguments = []
    for name, node in call.args:
        if type(node) is Symbol and node.name == "...":
            dots = env.binding("...")
            if not isinstance(dots, Dots):
                raise RlikeError("'...' used in an incorrect context", node.span)
            arguments += dots.arguments
        else:
            arguments.append((name, Promise(node, env) if node else None))
    return arguments


def call_with(function: Node, arguments: Arguments) -> Call:
    """The call that these arguments spell."""
    return Call(
        function, (Argument(name, promise.node if promise else None) for name, promise in arguments)
    )


def as_function(value: Any, env: Environment) -> Function:
    """A function, or the one that a string or a symbol names."""
    if is_string(value):
        value = value.data[0]
    if isinstance(value, str | Symbol):
        return find_function(value if isinstance(value, str) else value.name, env)
    if not isinstance(value, Function):
        raise RlikeError(f"expected a function or its name, not a {class_of(value)[0]}")
    return value


def call_function(function: Any, /, *values: Any, **named: Any) -> Any:
    """Call an R function, or the one of that name, on values. A `Dots` among them is spread."""
    frame = current_frame.get()
    env = frame.caller if frame else EVERY_FUNCTION
    arguments: Arguments = []
    for name, value in (*zip(repeat(None), values), *named.items()):
        if isinstance(value, Dots):
            arguments += value.arguments
        else:
            promise = value if isinstance(value, Promise) else Promise(None, env, to_r(value))
            arguments.append((name, promise))
    call = Call(Symbol(function), ()) if isinstance(function, str) else _ANONYMOUS
    if frame:
        result = as_function(function, env).invoke(arguments, call, env)
    else:
        with np.errstate(all="ignore"):
            result = as_function(function, env).invoke(arguments, call, env)
    return result.value if type(result) is Invisible else result
