"""Assignment. `names(x)[2] <- v` selects from the inside out, then replaces from the outside in."""

from __future__ import annotations

from typing import Any

from rlike.errors import RlikeError
from rlike.language.control import name_in
from rlike.language.environment import ABSENT, Environment
from rlike.language.evaluator import Invisible, arguments_of, value_of
from rlike.language.forms import operands, special_form
from rlike.language.indexing.index_forms import Draft, cells_to_write, subscripts
from rlike.language.indexing.replacement import replace, replace_one
from rlike.language.library import BASE, global_environment
from rlike.syntax import Argument, Call, Constant, Inline, Node, Symbol
from rlike.values import Value, Vector, r_list, spell

_HELD_AS_THEY_ARE = {
    "logical": ("logical",),
    "integer": ("integer", "logical"),
    "double": ("double", "integer", "logical"),
    "character": ("character",),
    "list": ("list",),
}


@special_form("<-", "=", "<<-")
def _assignment(call: Call, env: Environment) -> Invisible:
    target, source = operands(call, 2)
    value = value_of(source, env)
    if type(target) is Symbol and call.name != "<<-":
        env.assign(target.name, value)
        return Invisible(value)
    root = target
    while isinstance(root, Call) and root.args and root.args[0].value:
        root = root.args[0].value
    if not isinstance(root, Symbol) and not (
        isinstance(root, Constant) and root.kind == "character"
    ):
        raise RlikeError("invalid left-hand side to assignment", target.span)
    name = name_in(root)
    home = _enclosing_home(name, env) if call.name == "<<-" else env
    if not isinstance(target, Call):
        home.assign(name, value)
    elif not _assign_cell(target, name, value, env, home):
        home.assign(name, _replaced(target, home.lookup(name), value, env))
    return Invisible(value)


def _enclosing_home(name: str, env: Environment) -> Environment:
    for outer in list(env.chain())[1:]:
        if outer.name == BASE.name or outer.name.startswith("package:"):
            break
        if outer.variables.get(name, ABSENT) is not ABSENT:
            return outer
    return global_environment()


def _replaced(target: Call, whole: Value, value: Value, env: Environment) -> Any:
    """The variable's new value, given its old one."""
    layers: list[Call] = []
    node: Node | None = target
    while isinstance(node, Call):
        layers.append(node)
        node = node.args[0].value
    parts = [whole]
    for layer in layers[:0:-1]:
        parts.append(value_of(_on(layer, layer.function, parts[-1]), env))
    for layer, part in zip(layers, reversed(parts), strict=True):
        new = Argument("value", Inline(value, spell))
        value = value_of(_on(layer, _replacer(layer.function), part, new), env)
    return value


def _on(layer: Call, function: Node, part: Value, *more: Argument) -> Call:
    first = Argument(layer.args[0].name, Inline(part, spell))
    return Call(function, (first, *layer.args[1:], *more), layer.span)


def _replacer(function: Node) -> Node:
    if isinstance(function, Symbol):
        return Symbol(function.name + "<-", function.span)
    if isinstance(function, Call) and function.name in ("::", ":::"):
        package, name = function.args
        return Call(function.function, (package, Argument(None, _replacer(name.value or function))))
    raise RlikeError("invalid function in complex assignment", function.span)


def _assign_cell(target: Call, name: str, value: Any, env: Environment, home: Environment) -> bool:
    """Do `x[i] <- value` on a vector with no class, in place if it can be. False if not such."""
    if target.name not in ("[", "[[") or type(target.args[0].value) is not Symbol:
        return False
    held = home.variables.get(name)
    vector = held.value if type(held) is Draft else held
    if type(vector) is not Vector or "class" in vector.attrs:
        return False
    indices = subscripts(arguments_of(target, env)[1:])[0]
    is_entry = target.name == "[[" and vector.kind == "list" and value is not None
    entry = r_list([value]) if is_entry else value
    fits = type(entry) is Vector and entry.kind in _HELD_AS_THEY_ARE[vector.kind]
    is_simple = fits and (target.name == "[" or len(indices) == len(entry.data) == 1)
    cells = cells_to_write(vector, indices, len(entry.data)) if is_simple else None
    if cells is None:
        replacer = replace if target.name == "[" else replace_one
        home.assign(name, replacer(home.lookup(name), indices, value))
        return True
    if not (type(held) is Draft and held.is_private):
        held = home.variables[name] = Draft(vector, home)
    held.write(cells, entry)
    return True
