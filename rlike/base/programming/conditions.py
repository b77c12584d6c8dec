"""Errors and warnings: raising, catching and silencing them."""

from __future__ import annotations

import io
from typing import Any

from rlike.display import printer
from rlike.errors import RlikeError, UnsupportedError, handling_warnings, warn
from rlike.language import Dots, Function, Invisible, Promise, r_function
from rlike.language.evaluator import Jump, run
from rlike.session import current_session
from rlike.syntax import Call, call, deparse
from rlike.values import Value, Vector, as_strings, character, inherits, named_list


class _Raised(RlikeError):
    """An error that carries the script's own condition object."""

    def __init__(self, condition: Vector) -> None:
        super().__init__(_condition_message(condition))
        self.condition = condition


class _Caught(Jump):
    """Carries a warning out to the `tryCatch` that asked for it."""

    def __init__(self, message: str, catcher: object) -> None:
        self.message = message
        self.catcher = catcher


class _Muffled(Jump):
    pass


def _condition(message: str, kind: str, call: Value = None) -> Vector:
    classes = [f"simple{kind.title()}", kind, "condition"]
    return named_list({"message": character(message), "call": call}, classes)


def _condition_of(error: RlikeError) -> Vector:
    return error.condition if isinstance(error, _Raised) else _condition(error.message, "error")


def _joined(dots: Dots) -> str:
    values = dots.values
    if len(values) == 1 and inherits(values[0], "condition"):
        return _condition_message(values[0])
    return "".join(text or "NA" * (text is None) for value in values for text in as_strings(value))


def _visibly(code: Promise) -> Any:
    return run(code.node, code.env)


@r_function("stop", lacks="domain")
def _stop(dots: Dots, call: bool = True) -> None:
    if len(dots) == 1 and inherits(dots.values[0], "condition"):
        raise _Raised(dots.values[0])
    raise RlikeError(_joined(dots))


@r_function("warning", invisible=True, lacks="noBreaks. domain")
def _warning(dots: Dots, call: bool = True, immediate: bool = False) -> str:
    warn(message := _joined(dots))
    return message


@r_function("stopifnot", invisible=True, lacks="exprObject local")
def _stopifnot(dots: Dots, *, exprs: Promise | None = None) -> None:
    claims = list(zip(dots.names, dots.promises, strict=True))
    if exprs is not None:
        code = exprs.node
        lines = code.operands if isinstance(code, Call) and code.name == "{" else [code]
        claims += [(None, Promise(line, exprs.env)) for line in lines]
    for name, promise in claims:
        value = promise.force()
        if not (isinstance(value, Vector) and value.kind == "logical" and (value.data == 1).all()):
            is_many = isinstance(value, Vector) and value.kind == "logical" and len(value) > 1
            verdict = "are not all TRUE" if is_many else "is not TRUE"
            raise RlikeError(name or f"{deparse(promise.node)} {verdict}", promise.node.span)


@r_function("simpleError")
def _simple_error(message: str, call: Value = None) -> Vector:
    return _condition(message, "error", call)


@r_function("simpleWarning")
def _simple_warning(message: str, call: Value = None) -> Vector:
    return _condition(message, "warning", call)


@r_function("conditionMessage")
def _condition_message(c: Vector) -> str:
    return as_strings(c.get("message"))[0]


@printer("condition")
def _render_condition(condition: Vector, style: Any) -> str:
    origin = condition.get("call")
    place = f" in {deparse(origin)}" if origin else ""
    return f"<{condition.classes[0]}{place}: {_condition_message(condition)}>\n"


@r_function("try")
def _try(expr: Promise, silent: bool = False) -> Any:
    try:
        return _visibly(expr)
    except RlikeError as error:
        # A script must not mistake a gap in rlike for a failure that R would have too.
        if not silent or isinstance(error, UnsupportedError):
            current_session().note(f"Error: {error}\n")
        attrs = {"class": character("try-error"), "condition": _condition_of(error)}
        return Invisible(character(f"Error : {error.message}\n").with_attrs(attrs))


@r_function("tryCatch")
def _try_catch(expr: Promise, dots: Dots, finally_: Promise | None = None) -> Any:
    handlers = dict(zip(dots.names, dots.values, strict=True))
    if "message" in handlers:
        raise UnsupportedError("tryCatch(message =) is not supported")

    def on_warning(message: str) -> None:
        if handlers.keys() & {"warning", "simpleWarning", "condition"}:
            raise _Caught(message, handlers)
        warn(message)

    def handle(condition: Vector) -> Any:
        name = next(name for name in handlers if name in condition.classes)
        argument = Promise(None, expr.env, condition)
        return handlers[name].invoke([(None, argument)], call("handler"), expr.env)

    try:
        with handling_warnings(on_warning):
            return _visibly(expr)
    except _Caught as caught:
        if caught.catcher is not handlers:
            raise
        return handle(_condition(caught.message, "warning"))
    except RlikeError as error:
        if handlers.keys().isdisjoint(_condition_of(error).classes):
            raise
        if isinstance(error, UnsupportedError):
            current_session().note(f"Error, caught by the script: {error}\n")
        return handle(_condition_of(error))
    finally:
        if finally_:
            finally_.force()


@r_function("withCallingHandlers")
def _with_calling_handlers(expr: Promise, *, warning: Function) -> Any:
    def on_warning(message: str) -> None:
        try:
            warning(_condition(message, "warning"))
        except _Muffled:
            return
        warn(message)

    with handling_warnings(on_warning):
        return _visibly(expr)


@r_function("invokeRestart")
def _invoke_restart(r: str) -> None:
    if r != "muffleWarning":
        raise UnsupportedError(f"the restart '{r}' is not supported")
    raise _Muffled


@r_function("suppressWarnings")
def _suppress_warnings(expr: Promise) -> Any:
    with handling_warnings(lambda message: None):
        return _visibly(expr)


@r_function("suppressMessages", "suppressPackageStartupMessages")
def _suppress_messages(expr: Promise) -> Any:
    session = current_session()
    err, session.err = session.err, io.StringIO()
    try:
        return _visibly(expr)
    finally:
        session.err = err


@r_function("warnings", invisible=True)
def _warnings() -> None:
    """Warnings are all shown as they happen, so none is held back."""
