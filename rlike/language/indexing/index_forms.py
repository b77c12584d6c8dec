"""The brackets and `$` as functions: they evaluate their subscripts and dispatch on class."""

from __future__ import annotations

from typing import Any

import numpy as np

from rlike.errors import RlikeError
from rlike.language.binder import apply_method, is_object, methods_for
from rlike.language.control import name_in
from rlike.language.environment import ABSENT, Arguments, Environment, Promise, passes_on_nothing
from rlike.language.evaluator import arguments_of, value_of
from rlike.language.forms import operands, special_form
from rlike.language.indexing.extraction import component, extract, extract_one
from rlike.language.indexing.replacement import replace, replace_component, replace_one
from rlike.language.indexing.subscripts import ALL, axis_positions, grid_positions
from rlike.numerics.arrays import Ints, least
from rlike.syntax import Call, Constant, Symbol
from rlike.values import Vector, as_kind, as_vector


class Draft(Promise):
    """A variable's vector just after a replacement, while nothing else can refer to it.

    Vectors never change, so `x[i] <- v` in a loop would copy `x` every time round. A draft is
    changed in place instead, until the variable is first read as a whole.
    """

    __slots__ = ("_room", "is_private")

    def __init__(self, vector: Vector, env: Environment) -> None:
        self._room = vector.data.copy()
        super().__init__(None, env, Vector(vector.kind, self._room, vector.attrs))
        self.is_private = True

    def write(self, cells: int | Ints, entries: Vector) -> None:
        """Replace some cells, or add one at the end. Doubling the room makes that cheap."""
        length = len(self.value.data)
        if type(cells) is int and cells == length:
            if length == len(self._room):
                self._room = np.resize(self._room, 2 * length + 1)
            self.value = Vector(self.value.kind, self._room[: length + 1])
        self._room[cells] = entries.data[0] if type(cells) is int else entries.data

    def force(self) -> Any:
        self.is_private = False
        return self.value


def single_cell(vector: Vector, indices: list[Any]) -> int | None:
    """The position that plain single numbers pick in a plain vector or matrix, as loops do."""
    if vector.attrs and (len(vector.attrs) > 1 or "dim" not in vector.attrs):
        return None
    if len(indices) == 1:
        return _single_position(indices[0], len(vector.data))
    if len(indices) != 2 or len(shape := vector.dim or ()) != 2:
        return None
    row, column = map(_single_position, indices, shape)
    return None if row is None or column is None else row + column * shape[0]


def cells_to_write(vector: Vector, indices: list[Any], count: int) -> int | Ints | None:
    """Where `count` entries go, if it is a single cell or else a block of a matrix."""
    if count == 1 and len(indices) == 1:
        return _single_position(indices[0], len(vector.data) + (not vector.attrs))
    if count == 1 and (cell := single_cell(vector, indices)) is not None:
        return cell
    if len(indices) != 2 or not vector.is_matrix:
        return None
    cells = grid_positions(axis_positions(vector, indices), vector.dim or ())
    return cells if len(cells) and count in (1, len(cells)) and least(cells) >= 0 else None


def _single_position(index: Any, extent: int) -> int | None:
    if type(index) is Vector and index.kind in ("integer", "double") and len(index.data) == 1:
        number = index.data.item(0)
        return int(number) - 1 if 1 <= number <= extent else None
    return None


def _subscript(promise: Promise | None) -> Any:
    return ALL if promise is None or passes_on_nothing(promise) else promise.force()


def subscripts(arguments: Arguments) -> tuple[list[Any], dict[str, bool]]:
    """The subscripts' values, and the options `drop` and `exact` that stand among them."""
    indices, options = [], {}
    for name, promise in arguments:
        if name in ("drop", "exact") and promise:
            options[name] = bool(as_kind(as_vector(promise.force()), "logical").data.any())
        else:
            indices.append(_subscript(promise))
    return indices, options


def _target_and_rest(call: Call, env: Environment) -> tuple[Promise, Arguments]:
    arguments = arguments_of(call, env)
    if not arguments or arguments[0][1] is None:
        raise RlikeError(f"`{call.name}` needs an object to work on")
    return arguments[0][1], arguments[1:]


def _method_result(call: Call, target: Promise, rest: Arguments, env: Environment) -> list[Any]:
    """The result of the target's own method, in a list that is empty if it has none."""
    if is_object(target.force()):
        for method in methods_for(call.name or "", target.value, env):
            return [apply_method(method, [(None, target), *rest], call, env)]
    return []


@special_form("[", "[[")
def _select(call: Call, env: Environment) -> Any:
    target, rest = _target_and_rest(call, env)
    held = target.env.binding(target.code.name) if type(target.code) is Symbol else None
    vector = held.value if type(held) is Draft and target.value is ABSENT else target.force()
    if is_object(vector) and (found := _method_result(call, target, rest, env)):
        return found[0]
    indices, options = subscripts(rest)
    cell = single_cell(vector, indices) if type(vector) is Vector and not options else None
    if cell is not None:
        if vector.kind == "list" and call.name == "[[":
            return vector.data[cell]
        return Vector(vector.kind, vector.data[cell : cell + 1].copy())
    if call.name == "[":
        part = extract(vector, indices, options.get("drop"))
        if target.value is ABSENT and np.may_share_memory(part.data, vector.data):
            target.force()
        return part
    return extract_one(target.force(), indices, options.get("exact", True))


@special_form("[<-", "[[<-")
def _replace(call: Call, env: Environment) -> Any:
    target, rest = _target_and_rest(call, env)
    if found := _method_result(call, target, rest, env):
        return found[0]
    if not rest or rest[-1][1] is None:
        raise RlikeError(f"`{call.name}` needs a value")
    replacer = replace if call.name == "[<-" else replace_one
    return replacer(target.value, subscripts(rest[:-1])[0], rest[-1][1].force())


@special_form("$", "$<-")
def _dollar(call: Call, env: Environment) -> Any:
    holder, member, *value = operands(call, 2 if call.name == "$" else 3)
    target, name = Promise(holder, env), name_in(member)
    rest: Arguments = [(None, Promise(Constant(name, "character"), env))]
    rest += [("value", Promise(node, env)) for node in value]
    if found := _method_result(call, target, rest, env):
        return found[0]
    if value:
        return replace_component(target.value, name, value_of(value[0], env))
    return component(target.value, name)
