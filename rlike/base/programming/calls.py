"""Making calls, what a function can learn of its own call, and S3 dispatch."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from rlike.base.programming.attributes import identical
from rlike.errors import RlikeError
from rlike.language import (
    Builtin,
    Dots,
    Environment,
    Function,
    Invisible,
    Promise,
    calling_environment,
    evaluate,
    r_function,
    written,
)
from rlike.language.binder import apply_method, methods_for, named_call
from rlike.language.closures import Closure, Return
from rlike.language.control import name_in
from rlike.language.environment import ABSENT, Arguments, Unsupplied
from rlike.language.evaluator import Frame, as_function, call_with, frame_of, run, visible_function
from rlike.language.forms import operands, special_form
from rlike.language.library import BASE
from rlike.syntax import Argument, Call, Node, Symbol
from rlike.values import (
    Value,
    Vector,
    as_strings,
    as_vector,
    character,
    class_of,
    dispatch_classes,
)


def _own_frame(name: str) -> tuple[Frame, Closure]:
    frame = frame_of(calling_environment())
    if frame is None or not isinstance(frame.function, Closure):
        raise RlikeError(f"{name}() can only be used inside a function")
    return frame, frame.function


@r_function("invisible")
def _invisible(x: Value = None) -> Invisible:
    return Invisible(x)


@r_function("identity", "force")
def _identity(x: Value) -> Value:
    return x


@r_function("do.call")
def _do_call(what: Value, args: Vector, *, envir: Environment | None = None) -> Any:
    if args.kind != "list":
        raise RlikeError("second argument must be a list")
    env = envir or calling_environment()
    names = [None] * len(args) if args.names is None else args.names
    arguments: Arguments = [
        (
            name or None,
            Promise(value, env) if isinstance(value, Node) else Promise(None, env, value),
        )
        for name, value in zip(names, args.data, strict=True)
    ]
    head = Symbol(what.data[0]) if isinstance(what, Vector) else written("what", what)
    return as_function(what, env).invoke(arguments, call_with(head, arguments), env)


@r_function("match.fun")
def _match_fun(FUN: Function) -> Function:
    return FUN


@r_function("Recall")
def _recall(dots: Dots) -> Any:
    frame, function = _own_frame("Recall")
    return function.invoke(dots.arguments, frame.call, frame.caller)


@special_form("%>%")
def _magrittr_pipe(call: Call, env: Environment) -> Any:
    source, step = operands(call, 2)
    if not isinstance(step, Call) or step.name in ("::", "("):
        step = Call(step, (), step.span)
    has_place = any(isinstance(each, Symbol) and each.name == "." for each in step.operands)
    if step.name != "{" and not has_place:
        step = Call(step.function, (Argument(None, Symbol(".")), *step.args), step.span)
    return run(step, Environment(env, {".": Promise(source, env)}))


@r_function("missing")
def _missing(x: Promise) -> bool:
    name, env = name_in(x.node), x.env
    found = env.variables.get(name, ABSENT)
    if found is ABSENT:
        raise RlikeError("'missing' can only be used for arguments")
    if isinstance(found, Dots):
        return not len(found)
    if type(found) is Promise and isinstance(found.code, Symbol):
        found = found.env.variables.get(found.code.name)
        return isinstance(found, Unsupplied) and not found.has_default
    return isinstance(found, Unsupplied)


@r_function("nargs")
def _nargs() -> int:
    return len(_own_frame("nargs")[0].arguments)


@r_function("...length")
def _dots_length() -> int:
    return len(calling_environment().lookup("..."))


@r_function("sys.call")
def _sys_call() -> Call:
    return _own_frame("sys.call")[0].call


@r_function("match.call")
def _match_call() -> Call:
    frame, function = _own_frame("match.call")
    return named_call(frame, function.parameters, function.targets(frame.arguments))


@r_function("on.exit", invisible=True)
def _on_exit(expr: Promise | None = None, add: bool = False, after: bool = True) -> None:
    if frame := frame_of(calling_environment()):
        old, new = frame.exits if add else (), (expr.node,) if expr else ()
        frame.exits = old + new if after else new + old


@r_function("match.arg")
def _match_arg(arg: Promise, choices: Value = ABSENT, several_ok: bool = False) -> Vector:
    if choices is ABSENT:
        default = dict(_own_frame("match.arg")[1].code.parameters).get(name_in(arg.node))
        choices = default and evaluate(default, arg.env)
    given, options = arg.force(), as_strings(choices).tolist()
    if given is None or (identical(given, choices) and not several_ok):
        return character(options[:1])
    if len(as_vector(given)) != 1 and not several_ok:
        raise RlikeError("'arg' must be of length 1")
    matches = [
        [text] if text in options else [each for each in options if text and each.startswith(text)]
        for text in as_strings(given)
    ]
    if not any(len(each) == 1 for each in matches):
        raise RlikeError(f"'arg' should be one of {', '.join(f'‘{each}’' for each in options)}")
    return character(each[0] for each in matches if len(each) == 1)


def _first_value(frame: Frame, function: Closure) -> Value:
    targets = function.targets(frame.arguments)
    if not function.parameters or function.parameters[0] not in targets:
        return None
    promise = frame.arguments[targets.index(function.parameters[0])][1]
    return promise.force() if promise else None


def _all_methods(generic: str, subject: Value, env: Environment) -> Iterable[Function]:
    """A value's methods, down to the default and rlike's own function of the name."""
    named = (f"{generic}.{name}" for name in (*dispatch_classes(subject), "default"))
    own = [method for name in named if isinstance(method := visible_function(name, env), Closure)]
    builtins = (each for each in methods_for(generic, subject, None) if isinstance(each, Builtin))
    return [*own, *builtins, *filter(None, [visible_function(generic, BASE)])]


@r_function("UseMethod")
def _use_method(generic: str, object: Value = ABSENT) -> None:
    frame, function = _own_frame("UseMethod")
    subject = _first_value(frame, function) if object is ABSENT else object
    assert frame.env
    for method in _all_methods(generic, subject, frame.env):
        raise Return(apply_method(method, frame.arguments, frame.call, frame.caller), frame.env)
    raise RlikeError(
        f"no applicable method for '{generic}' applied to an object of class"
        f' "{class_of(subject)[0]}"'
    )


@r_function("NextMethod")
def _next_method(generic: str | None = None, object: Value = None, dots: Dots | None = None) -> Any:
    frame, function = _own_frame("NextMethod")
    subject, env = _first_value(frame, function), calling_environment()
    generic = generic or _generic_of(function, subject, env)
    methods = list(_all_methods(generic, subject, env))
    later = methods[methods.index(function) + 1 :] if function in methods else methods
    if not later:
        raise RlikeError(f"no more methods for '{generic}'")
    arguments = [*frame.arguments, *(dots.arguments if dots else ())]
    if not isinstance(later[0], Closure | Builtin):
        # An operator would find this same method again, so it gets the value without its class.
        bare = Promise(None, env, as_vector(subject).with_attrs({"class": None}))
        arguments = [(None, bare), *arguments[1:]]
    return apply_method(later[0], arguments, frame.call, frame.caller)


def _generic_of(method: Closure, subject: Value, env: Environment) -> str:
    """The generic that a method belongs to, going by the name it was defined under."""
    bindings = (binding for scope in env.chain() for binding in scope.variables.items())
    for name in (name for name, value in bindings if value is method):
        for suffix in (f".{each}" for each in dispatch_classes(subject)):
            if name.endswith(suffix):
                return name.removesuffix(suffix)
    raise RlikeError("NextMethod() was called outside a method")
