"""Functions that are part of the language, and so get their call unevaluated."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from rlike.errors import RlikeError
from rlike.language.environment import ABSENT, Arguments, Environment, Promise
from rlike.language.evaluator import Function
from rlike.language.library import PACKAGES, register
from rlike.syntax import Argument, Call, Inline, Node, Symbol
from rlike.values import spell

Form = TypeVar("Form", bound=Callable[[Call, Environment], Any])


class SpecialForm(Function):
    r_type = "special"

    def __init__(self, name: str, form: Callable[[Call, Environment], Any]) -> None:
        self.name = name
        self.evaluate = form  # type: ignore[method-assign, assignment]

    def __str__(self) -> str:
        return f'.Primitive("{self.name}")\n'

    def __reduce__(self) -> tuple[Any, ...]:
        return registered, ("base", self.name)

    def invoke(self, arguments: Arguments, call: Call, env: Environment) -> Any:
        parts = [
            Argument(name, _as_code(promise, env) if promise else None)
            for name, promise in arguments
        ]
        return self.evaluate(Call(Symbol(self.name), parts, call.span), env)


def registered(package: str, name: str) -> Any:
    return PACKAGES[package][name]


def _as_code(promise: Promise, env: Environment) -> Node:
    if promise.value is ABSENT and promise.env is env:
        return promise.node
    return Inline(promise.force(), spell)


def special_form(*names: str) -> Callable[[Form], Form]:
    def define(form: Form) -> Form:
        for name in names:
            register(name, SpecialForm(name, form), "base")
        return form

    return define


def operands(call: Call, *counts: int) -> list[Node]:
    """A form's arguments, which must be one of so many."""
    found = call.operands
    if len(found) not in counts:
        raise RlikeError(f"`{call.name}` takes {counts[-1]} arguments, not {len(found)}")
    return found
