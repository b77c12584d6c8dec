"""What becomes of a value that nothing uses: R's top level prints it, unless it is invisible."""

from __future__ import annotations

from rlike.language.library import EVERY_FUNCTION
from rlike.port.code import Code, Level
from rlike.port.expressions import Writer
from rlike.port.variables import (
    ASSIGNMENTS,
)
from rlike.script.ported_values import Form
from rlike.script.spelling import identifier
from rlike.syntax import Call, Constant, Node, Symbol

CONTROL = ("{", "if", "for", "while", "repeat", "return", *ASSIGNMENTS)


def discard(writer: Writer, node: Node) -> list[str]:
    if isinstance(node, Symbol | Constant):
        return []
    if (
        isinstance(node, Call)
        and writer.builtin_called(node) == "print"
        and (line := _print(writer, node))
    ):
        return [line]
    return [writer.write(node).text]


def show(writer: Writer, node: Node) -> list[str]:
    if not is_visible(writer, node):
        return discard(writer, node)
    return [_shown(writer, writer.write(node), [])]


def is_visible(writer: Writer, node: Node) -> bool:
    if not isinstance(node, Call):
        return True
    if writer.seen.sightings.get(node) and node in writer.seen.callees:
        return writer.seen.callees[node].is_visible
    name = writer.builtin_called(node) or ""
    function = EVERY_FUNCTION.binding(name)
    is_drawing = getattr(function, "package", "") == "graphics"
    return not (
        getattr(function, "invisible", False) or is_drawing or name in ("invisible", *CONTROL)
    )


def _shown(writer: Writer, code: Code, options: list[str]) -> str:
    if writer.level >= Level.R_FUNCTIONS and code.shape.form in (Form.OTHER, None):
        return f"R.print({', '.join([code.text, *options])})"
    code = writer.unnamed(code)
    return f"{writer.public('show')}({', '.join([code.text, *options])})"


def _print(writer: Writer, node: Call) -> str | None:
    options = node.args[1:]
    if not node.operands or node.args[0].name or not all(name and each for name, each in options):
        return None
    if options and writer.level > Level.IDIOMS:
        return None
    given = [f"{identifier(name)}={writer.write(each)}" for name, each in options if name and each]
    return _shown(writer, writer.write(node.operands[0]), given)
