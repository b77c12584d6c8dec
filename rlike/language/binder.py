"""The one way from R code to a Python function.

A function is written once, typed, as Python users call it. `r_function` enters it in the table
under R's name, and a script's call is then matched and converted by its signature alone.
"""

from __future__ import annotations

import functools
import inspect
from collections import defaultdict
from collections.abc import Callable
from operator import itemgetter
from types import FunctionType
from typing import Any

from rlike.errors import UnsupportedError
from rlike.language.closures import Closure
from rlike.language.conversion import describe_value
from rlike.language.environment import ABSENT, Arguments, Environment, Promise
from rlike.language.evaluator import (
    Frame,
    Function,
    Invisible,
    as_r_error,
    call_with,
    current_frame,
    visible_function,
)
from rlike.language.forms import registered
from rlike.language.library import register
from rlike.language.matching import DOTS, UnusedArgumentError
from rlike.language.python_calls import checked, dispatching
from rlike.language.signature import DISREGARDED, Defined, Signature
from rlike.syntax import Call, Symbol, deparse
from rlike.values import Opaque, Value, Vector, dispatch_classes, python_name, r_name, to_r

_name_of = itemgetter(0)
METHODS: dict[str, dict[type | str, Builtin]] = defaultdict(dict)


class Builtin(Function):
    def __init__(
        self,
        name: str,
        function: Callable[..., Any],
        package: str,
        invisible: bool = False,
        lacks: str = "",
    ) -> None:
        self.name = name
        self.function = function
        self.package = package
        self.invisible = invisible
        self.lacks = lacks
        self.exported: Callable[..., Any] = function

    def as_code(self) -> Symbol:
        return Symbol(self.name)

    def __str__(self) -> str:
        return f"function ({', '.join(self.signature.usage)}) \n<built into rlike>\n"

    def __reduce__(self) -> tuple[Any, ...]:
        return registered, (self.package, self.name)

    @functools.cached_property
    def signature(self) -> Signature:
        return Signature(self.function, self.lacks.split())

    @functools.cached_property
    def _dispatches(self) -> bool:
        first = self.signature.parameters[:1]
        if not first or first[0] == DOTS:
            return self.name in METHODS
        return self.name in METHODS or not self.signature.is_lazy(first[0])

    def invoke(self, arguments: Arguments, call: Call, env: Environment) -> Any:
        if arguments and self._dispatches and (subject := self.subject(arguments)):
            value = subject.force()
            may_have_method = self.name in METHODS or is_object(value)
            if may_have_method and (methods := methods_for(self.name, value, env)):
                return apply_method(methods[0], arguments, call, env)
        return self.invoke_default(arguments, call, env)

    def invoke_default(self, arguments: Arguments, call: Call, env: Environment) -> Any:
        token = current_frame.set(Frame(self, arguments, call, env))
        try:
            positional, named = self.signature.bind(arguments)
            result = self.function(*positional, **named)
            if type(result) is Invisible:
                return Invisible(to_r(result.value))
            result = result if type(result) is Vector else to_r(result)
            return Invisible(result) if self.invisible else result
        except UnusedArgumentError as error:
            if error.span:  # It comes from another call, inside an argument.
                raise
            message = f"rlike's {self.name}() does not support the {error.culprit}"
            raise UnsupportedError(message) from None
        except Exception as problem:
            given = functools.partial(_describe_arguments, arguments)
            raise as_r_error(problem, f"{self.name}()", given=given)  # noqa: B904
        finally:
            current_frame.reset(token)

    def subject(self, arguments: Arguments) -> Promise | None:
        """The argument whose class chooses the method."""
        if len(arguments) == 1 or not any(map(_name_of, arguments)):
            return arguments[0][1]
        by_name = dict(reversed(arguments))
        first = self.signature.parameters[0] if self.signature.parameters else None
        return by_name.get(first) or by_name.get(None) or arguments[0][1]

    def promise_for(self, parameter: str, value: Any, frame: Frame) -> Promise | None:
        """The argument that has this very value, or else the one given to this parameter."""
        targets = self.signature.targets(frame.arguments)
        pairs = zip(targets, frame.arguments, strict=True)
        given = next((promise for target, (_, promise) in pairs if target == parameter), None)
        if isinstance(value, Promise):
            return value
        if given and (given.value is value or not isinstance(value, Vector | Opaque)):
            return given
        same = (promise for _, promise in frame.arguments if promise and promise.value is value)
        return next(same, given)


def _describe_arguments(arguments: Arguments) -> str:
    """What each evaluated argument turned out to be, as in "d$wieght is NULL"."""
    promises = (each for _, each in arguments if each and each.value is not ABSENT)
    return "; ".join(
        f"{deparse(each.node)} is {describe_value(each.value)}"
        for each in promises
        if isinstance(each.node, Symbol | Call)
    )


def matched_call(function: Callable[..., Any]) -> Call | None:
    """R's `match.call()` inside `function`, or None if Python code called it."""
    frame = current_frame.get()
    builtin = frame and frame.function
    if frame and isinstance(builtin, Builtin) and function in (builtin.function, builtin.exported):
        signature = builtin.signature
        return named_call(frame, signature.parameters, signature.targets(frame.arguments), r_name)
    return None


def named_call(
    frame: Frame,
    parameters: tuple[str, ...],
    targets: tuple[str, ...],
    spelling: Callable[[str], str] = str,
) -> Call:
    """A frame's call with its arguments named in full, in the order of the parameters."""
    order = (*parameters, DISREGARDED)
    pairs = sorted(zip(targets, frame.arguments, strict=True), key=lambda p: order.index(p[0]))
    arguments: Arguments = [
        (
            name if target in (DOTS, DISREGARDED, name and python_name(name)) else spelling(target),
            promise,
        )
        for target, (name, promise) in pairs
        if promise
    ]
    return call_with(frame.call.function, arguments)


def is_object(value: Value) -> bool:
    return "class" in value.attrs if isinstance(value, Vector) else isinstance(value, Opaque)


def methods_for(generic: str, value: Value, env: Environment | None) -> list[Function]:
    """The methods that apply to a value, best first: the script's own, then rlike's."""
    classes = dispatch_classes(value)
    methods: list[Function] = []
    if is_object(value):
        for name in classes:
            if isinstance(method := visible_function(f"{generic}.{name}", env), Closure):
                methods.append(method)
    if table := METHODS.get(generic):
        methods += [table[key] for key in (*type(value).__mro__, *classes) if key in table]
    return methods


def apply_method(method: Function, arguments: Arguments, call: Call, env: Environment) -> Any:
    """Call a method, without dispatching again."""
    if isinstance(method, Builtin):
        return method.invoke_default(arguments, call, env)
    return method.invoke(arguments, call, env)


def r_function(
    *names: str,
    package: str = "base",
    invisible: bool = False,
    generic: bool = False,
    lacks: str = "",
) -> Callable[[Defined], Defined]:
    """Give scripts a function under these names.

    The methods of the first name serve them all. `invisible` results are not printed at top
    level, and a `generic` function dispatches when called from Python too. `lacks` lists those of
    R's arguments that must be refused, lest `...` or a longer name take them for something else.
    """

    def define(function: Defined) -> Defined:
        builtin = Builtin(names[0], function, package, invisible, lacks)
        for name in names:
            register(name, builtin, package)
        if generic:
            METHODS.setdefault(names[0], {})
            choose = functools.partial(_method_for, names[0], function)
            builtin.exported = dispatching(choose, function)
        else:
            builtin.exported = _exported(function)
        return builtin.exported

    return define


def r_method(
    *generics: str, on: type | str | tuple[type | str, ...], invisible: bool = False
) -> Callable[[Defined], Defined]:
    """Make a function the method of a generic for a Python class or for an R class name."""

    def define(function: Defined) -> Defined:
        exported = _exported(function)
        for generic in generics:
            method = Builtin(generic, function, "", invisible)
            method.exported = exported
            for each in on if isinstance(on, tuple) else (on,):
                assert each not in METHODS[generic], f"{generic} of {each} is defined twice"
                METHODS[generic][each] = method
        return exported

    return define


def _exported(function: Defined) -> Defined:
    is_public = isinstance(function, FunctionType) and function.__name__[0].isalpha()
    return checked(function) if is_public else function


def _method_for(
    name: str, default: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[Callable[..., Any], tuple[Any, ...]]:
    """The method of a generic that a Python call is for, and its positional arguments."""
    table = METHODS[name]
    first = next(iter(inspect.signature(default).parameters), "") if not args else ""
    subject = args[0] if args else kwargs.get(first, next(iter(kwargs.values()), None))
    for key in type(subject).__mro__:
        if key in table:
            return table[key].function, args
    if args and any(isinstance(key, str) for key in table) and not callable(subject):
        value = to_r(subject)
        for method in methods_for(name, value, None):
            assert isinstance(method, Builtin)
            return method.function, (value, *args[1:])
    return default, args
