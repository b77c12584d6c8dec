"""Functions written in R."""

from __future__ import annotations

from typing import Any

from rlike.errors import RlikeError
from rlike.language.environment import Arguments, Dots, Environment, Unsupplied
from rlike.language.evaluator import Frame, Function, Jump, current_frame, run
from rlike.language.matching import DOTS, match_arguments
from rlike.syntax import Call, FunctionDef, deparse_lines

MAX_CALL_DEPTH = 1_600


class Return(Jump):
    """Carries `return()`'s value out to the closure whose environment is `env`."""

    def __init__(self, value: Any, env: Environment) -> None:
        self.value = value
        self.env = env


class Closure(Function):
    def __init__(self, code: FunctionDef, env: Environment) -> None:
        self.code = code
        self.env = env
        self.parameters = tuple(name or "" for name, _ in code.parameters)

    def __str__(self) -> str:
        where = "" if self.env.name == "R_GlobalEnv" else str(self.env)
        return "\n".join(deparse_lines(self.code, as_closure=True)) + "\n" + where

    def as_code(self) -> FunctionDef:
        return self.code

    def targets(self, arguments: Arguments) -> tuple[str, ...]:
        return match_arguments(self.parameters, tuple([name for name, _ in arguments]))

    def invoke(self, arguments: Arguments, call: Call, env: Environment) -> Any:
        own = self._bind(arguments)
        frame = Frame(self, arguments, call, env, own)
        if frame.depth > MAX_CALL_DEPTH:
            raise RlikeError(
                f"calls are nested beyond the limit of {MAX_CALL_DEPTH:,}: infinite recursion?"
            )
        token = current_frame.set(frame)
        try:
            return run(self.code.body, own)
        except Return as signal:
            if signal.env is not own:
                raise
            return signal.value
        finally:
            try:
                for code in frame.exits:
                    run(code, own)
            finally:
                current_frame.reset(token)

    def _bind(self, arguments: Arguments) -> Environment:
        variables: dict[str, Any] = {DOTS: Dots()} if DOTS in self.parameters else {}
        for target, argument in zip(self.targets(arguments), arguments, strict=True):
            if target == DOTS:
                variables[DOTS].arguments.append(argument)
            elif argument[1] is not None:
                variables[target] = argument[1]
        own = Environment(self.env, variables)
        for name, default in self.code.parameters:
            if name and name not in variables:
                variables[name] = Unsupplied(name, default, own)
        return own
