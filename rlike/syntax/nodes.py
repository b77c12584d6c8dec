"""The nodes of R's syntax tree. As in R, operators, brackets and control flow are all calls.

Nodes are never changed once made, and compare by identity: compare their deparsed text instead.
A sum of thousands of terms is thousands of nodes deep, so the walks here do not recurse.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, NamedTuple, TypeAlias

from rlike.errors import Span


class Node:
    __slots__ = ("span",)
    span: Span | None

    def __repr__(self) -> str:
        from rlike.syntax.deparse import deparse  # It imports the nodes.

        return deparse(self)


class Symbol(Node):
    __slots__ = ("name",)

    def __init__(self, name: str, span: Span | None = None) -> None:
        self.name = name
        self.span = span


LiteralKind: TypeAlias = Literal["logical", "integer", "double", "character", "NULL"]


class Constant(Node):
    """A literal. The value of a logical or an integer is a float, as that of a double is."""

    __slots__ = ("evaluated", "kind", "value")

    def __init__(self, value: Any, kind: LiteralKind, span: Span | None = None) -> None:
        self.value = value
        self.kind = kind
        self.span = span
        self.evaluated: Any = None  # The evaluator keeps the literal's vector here.


class Argument(NamedTuple):
    """An argument or a parameter. The value is None where it is left empty, as in `x[, 1]`."""

    name: str | None
    value: Node | None


class Call(Node):
    """`name` is the function's, if it has one; `operands` are the arguments that are not empty."""

    __slots__ = ("args", "function", "name", "operands", "watcher")

    def __init__(self, function: Node, args: Iterable[Argument], span: Span | None = None) -> None:
        self.function = function
        self.args = tuple(args)
        self.operands = [value for _, value in self.args if value is not None]
        self.name = function.name if isinstance(function, Symbol) else None
        self.span = span
        self.watcher: Any = None  # If set, it makes the call in the evaluator's place.

    def __reduce__(self) -> tuple[Any, ...]:
        spine = []
        first: Node | None = self
        while isinstance(first, Call) and first.args:
            spine.append((first.function, first.args[0].name, first.args[1:], first.span))
            first = first.args[0].value
        return (_from_spine, (first, spine)) if spine else (Call, (self.function, (), self.span))


def _from_spine(node: Node | None, spine: list[Any]) -> Node | None:
    for function, name, rest, span in reversed(spine):
        node = Call(function, (Argument(name, node), *rest), span)
    return node


class Spelling(Call):
    """A call such as `c(...)` that spells out a value, which R wraps in its own way."""

    __slots__ = ()


class FunctionDef(Node):
    __slots__ = ("body", "parameters")

    def __init__(self, parameters: Iterable[Argument], body: Node, span: Span | None = None):
        self.parameters = tuple(parameters)
        self.body = body
        self.span = span


class Inline(Node):
    """A value that stands inside a call, as `do.call` makes. `spell` gives code for it."""

    __slots__ = ("spell", "value")

    def __init__(self, value: Any, spell: Callable[[Any], Node]) -> None:
        self.value = value
        self.spell = spell
        self.span = None


def call(function: str, /, *args: Node | None, **named: Node) -> Call:
    arguments = [Argument(None, value) for value in args]
    return Call(Symbol(function), arguments + [Argument(*pair) for pair in named.items()])


def is_dot(node: Node | None) -> bool:
    """Whether a node is the `.` that stands for other terms in a formula."""
    return isinstance(node, Symbol) and node.name == "."


def walk(node: Node, functions: bool = True) -> Iterator[Node]:
    """A node and all below it, left to right; the functions that are called only if asked."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, Call):
            pending += reversed(node.operands)
            if functions:
                pending.append(node.function)
        elif isinstance(node, FunctionDef):
            pending.append(node.body)
            pending += [default for _, default in node.parameters if default]


def all_names(node: Node) -> list[str]:
    """Each name in an expression once, functions included."""
    return list(dict.fromkeys(part.name for part in walk(node) if isinstance(part, Symbol)))


def all_vars(node: Node) -> list[str]:
    """Each name in an expression once, functions left out."""
    parts = walk(node, functions=False)
    return list(dict.fromkeys(part.name for part in parts if isinstance(part, Symbol)))


def substitute(node: Node, replacement: Callable[[Node], Node | None]) -> Node:
    """A copy in which each outermost node that has a replacement is replaced."""

    def inner(part: Node | None) -> Node | None:
        return part and substitute(part, replacement)

    spine: list[Call] = []
    while (result := replacement(node)) is None:
        if not (isinstance(node, Call) and node.args and node.args[0].value):
            break
        spine.append(node)
        node = node.args[0].value
    if result is None:
        result = node
        if isinstance(node, Call):
            arguments = [Argument(name, inner(value)) for name, value in node.args]
            result = Call(substitute(node.function, replacement), arguments, node.span)
        elif isinstance(node, FunctionDef):
            result = FunctionDef(node.parameters, substitute(node.body, replacement), node.span)
    for outer in reversed(spine):
        rest = [Argument(name, inner(value)) for name, value in outer.args[1:]]
        first = Argument(outer.args[0].name, result)
        result = Call(substitute(outer.function, replacement), [first, *rest], outer.span)
    return result
