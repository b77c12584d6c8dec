"""Values as code that would make them, for `deparse` and `dput` and for values inside calls."""

from __future__ import annotations

from typing import Any

import numpy as np

from rlike.numerics.arrays import NA, Floats, is_plain_nan
from rlike.syntax import Argument, Constant, Inline, Node, Symbol, call
from rlike.syntax.nodes import Spelling
from rlike.values.builders import character, integer
from rlike.values.row_names import RowNames
from rlike.values.vector import Value, Vector

_EMPTY = {"logical": "logical", "integer": "integer", "double": "numeric", "character": "character"}


def as_node(value: Value) -> Node:
    """A value as part of a call, without spelling it out yet."""
    if isinstance(value, Node):
        return value
    if value is None or (
        isinstance(value, Vector) and len(value) == 1 and value.kind != "list" and not value.attrs
    ):
        return spell(value)
    return Inline(value, spell)


def from_node(node: Node) -> Value:
    """A part of a call as a value: a literal is a vector, and other code stays code."""
    if isinstance(node, Inline):
        return node.value
    if not isinstance(node, Constant):
        return node
    if node.kind == "character":
        return character([node.value])
    return None if node.kind == "NULL" else Vector(node.kind, np.array([node.value]))


def spell(value: Value) -> Node:
    if value is None:
        return Constant(None, "NULL")
    if isinstance(value, Node):
        return value
    if not isinstance(value, Vector):
        return value.as_code() or Symbol(f"<{value.r_type}>")
    is_expression = value.classes == ("expression",)
    attrs = [
        Argument(name, spell(_row_numbers(attr) if name == "row.names" else attr))
        for name, attr in value.attrs.items()
        if name != "names" and not is_expression
    ]
    body = _entries(value, "expression" if is_expression else "list")
    return Spelling(Symbol("structure"), [Argument(None, body), *attrs]) if attrs else body


def _row_numbers(rows: Any) -> Value:
    if not isinstance(rows, RowNames) or not rows.are_numbers:
        return rows
    return integer([NA, -len(rows)] if rows.automatic and len(rows) else rows.labels)


def _is_run(numbers: Floats) -> bool:
    steps = np.diff(numbers)
    return bool((steps == 1).all() or (steps == -1).all())


def _entries(vector: Vector, list_maker: str) -> Node:
    kind, data, names = vector.kind, vector.data, vector.names
    if vector.n_axes == 1 and vector.dimnames:
        names = vector.dimnames[0]
    labels = [None] * len(data) if names is None else names.tolist()
    if kind == "list":
        return Spelling(Symbol(list_maker), map(Argument, labels, map(spell, data)))
    if not len(data):
        return call(_EMPTY[kind], Constant(0.0, "double"))
    if kind == "integer" and names is None and len(data) > 1 and _is_run(data):
        return call(":", Constant(data[0], "double"), Constant(data[-1], "double"))
    missing = vector.is_na() & ~is_plain_nan(data) if kind == "double" else vector.is_na()
    plain_na = missing if not missing.all() else ~missing
    entries = [
        Constant(NA, "logical") if is_na else Constant(entry, kind)
        for entry, is_na in zip(data.tolist(), plain_na, strict=True)
    ]
    if len(entries) == 1 and names is None:
        return entries[0]
    return Spelling(Symbol("c"), map(Argument, labels, entries))
