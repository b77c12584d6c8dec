"""Reading and writing variables by name, and evaluating code in a chosen place."""

from __future__ import annotations

import re
from typing import Any

from rlike.errors import RlikeError, warn
from rlike.language import (
    Dots,
    Environment,
    Formula,
    Function,
    Invisible,
    Promise,
    calling_environment,
    data_environment,
    global_environment,
    r_function,
)
from rlike.language.closures import Closure, Return
from rlike.language.control import name_in
from rlike.language.conversion import converter_for
from rlike.language.environment import ABSENT
from rlike.language.evaluator import frame_of, run, visible_function
from rlike.language.library import BASE
from rlike.syntax import Node
from rlike.values import (
    Value,
    Vector,
    as_strings,
    as_vector,
    character,
    collation_key,
    named_list,
    type_of,
)


def _place(envir: Environment | int | None, pos: Environment | int = -1) -> Environment:
    chosen = pos if envir is None else envir
    if isinstance(chosen, Environment):
        return chosen
    return calling_environment() if chosen == -1 else list(global_environment().chain())[chosen - 1]


def as_environment(data: Value, enclosure: Environment) -> Environment:
    """Where code is evaluated "in" a data frame, a list or an environment."""
    if isinstance(data, Environment):
        return data
    if data is not None and type_of(data) != "list":
        raise RlikeError(f"expected a data frame, a list or an environment, not {type_of(data)}")
    return data_environment(as_vector(data), enclosure)


@r_function("with")
def _with(data: Value, expr: Promise) -> Any:
    return _evaluate_in(expr.node, as_environment(data, expr.env))


@r_function("local")
def _local(expr: Promise, envir: Environment | None = None) -> Any:
    return _evaluate_in(expr.node, envir or Environment(expr.env))


@r_function("eval")
def _eval(expr: Value, envir: Value = ABSENT, enclos: Environment | None = None) -> Any:
    caller = calling_environment()
    env = caller if envir is ABSENT else as_environment(envir, enclos or caller)
    result: Any = Invisible()
    for code in as_vector(expr).data if type_of(expr) == "expression" else [expr]:
        result = _evaluate_in(code, env) if isinstance(code, Node) else code
    return result


@r_function("evalq")
def _evalq(expr: Promise, envir: Value = ABSENT, enclos: Environment | None = None) -> Any:
    return _eval(expr.node, envir, enclos)


def _evaluate_in(code: Node, env: Environment) -> Any:
    try:
        return run(code, env)
    except Return as signal:
        if signal.env is not env:
            raise
        return signal.value


@r_function("ls", "objects")
def _ls(
    name: Value = None,
    *,
    envir: Environment | None = None,
    all_names: bool = False,
    pattern: str = "",
) -> Vector:
    if type_of(name) == "list":
        names = tuple(as_strings(as_vector(name).attrs.get("names")))
    else:
        place = converter_for(Environment | int | None, "name")(name)
        names = _place(place or envir).component_names()
    shown = (each for each in names if (all_names or each[:1] != ".") and re.search(pattern, each))
    return character(sorted(shown, key=collation_key))


@r_function("rm", "remove", invisible=True, lacks="pos inherits")
def _remove(dots: Dots, list: tuple[str, ...] = (), envir: Environment | None = None) -> None:
    env = _place(envir)
    for name in [*(name_in(promise.node) for promise in dots.promises), *list]:
        if env.name == BASE.name or env.variables.pop(name, ABSENT) is ABSENT:
            warn(f"object '{name}' not found")


@r_function("exists")
def _exists(
    x: str,
    where: Value = None,
    envir: Environment | None = None,
    *,
    mode: str = "any",
    inherits: bool = True,
) -> bool:
    env = _place(envir) if where is None else as_environment(where, calling_environment())
    if mode == "function":
        return visible_function(x, env) is not None
    return env.has(x) if inherits else x in env.component_names()


@r_function("get")
def _get(
    x: str, pos: Value = None, envir: Environment | None = None, *, inherits: bool = True
) -> Value:
    env = _place(envir) if pos is None else as_environment(pos, calling_environment())
    if not inherits and x not in env.component_names():
        raise RlikeError(f"object '{x}' not found")
    return env.lookup(x)


@r_function("mget")
def _mget(x: list[str], envir: Environment | None = None) -> Vector:
    return named_list({name: _place(envir).lookup(name) for name in x})


@r_function("assign", invisible=True)
def _assign(
    x: str, value: Value, pos: Environment | int = -1, envir: Environment | None = None
) -> Value:
    _place(envir, pos).assign(x, value)
    return value


@r_function("new.env")
def _new_env(hash: bool = True, parent: Environment | None = None) -> Environment:
    return Environment(_place(parent))


@r_function("list2env")
def _list2env(x: dict[str, Value], envir: Environment | None = None) -> Environment:
    env = envir or _new_env()
    for name, value in x.items():
        env.assign(name, value)
    return env


@r_function("environment")
def _environment(fun: Value = None) -> Environment | None:
    if fun is None:
        return calling_environment()
    if isinstance(fun, Closure | Formula):
        return fun.env
    return BASE if isinstance(fun, Function) else None


@r_function("environment<-")
def _set_environment(fun: Formula | Closure, value: Environment) -> Value:
    return Formula(fun.call, value) if isinstance(fun, Formula) else Closure(fun.code, value)


@r_function("globalenv")
def _globalenv() -> Environment:
    return global_environment()


@r_function("emptyenv")
def _emptyenv() -> Environment:
    return Environment(name="R_EmptyEnv")


@r_function("baseenv")
def _baseenv() -> Environment:
    return BASE


@r_function("parent.frame")
def _parent_frame(n: int = 1) -> Environment:
    env = calling_environment()
    for _ in range(n):
        frame = frame_of(env)
        if frame is None:
            return global_environment()
        env = frame.caller
    return env
