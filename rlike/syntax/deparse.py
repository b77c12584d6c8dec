"""Writes nodes as R's `deparse` does: its spacing, its line breaks and the brackets it adds."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable

import numpy as np

from rlike.numerics.arrays import is_plain_nan
from rlike.numerics.decimals import number_text
from rlike.syntax.names import quote_name, quote_text
from rlike.syntax.nodes import Argument, Call, Constant, FunctionDef, Inline, Node, Spelling, Symbol

_LEVELS = "= ; if ; <- <<- ; ~ ; | || ; & && ; ! ; == != < <= > >= ; + - ; * / ; % ; : ; sign ; ^"
_PRECEDENCE = {
    operator: level for level, row in enumerate(_LEVELS.split(";")) for operator in row.split()
}
_TIGHTEST = len(_PRECEDENCE)
_PRECEDENCE |= dict.fromkeys(["$", "@", "::", ":::"], _TIGHTEST)
_NOT_INFIX = frozenset({"if", "!", "sign", "%"})
_RIGHT_TO_LEFT = frozenset({"=", "<-", "<<-", "^"})
_UNSPACED = frozenset({"/", "^", ":", "$", "@", "::", ":::", "%%", "%/%"})
_ASSIGNMENTS = frozenset({"=", "<-", "<<-"})
_CONTROL_ARITY = {"if": (2, 3), "for": (3,), "while": (2,), "repeat": (1,)}
_TYPED_NA = {"logical": "NA", "integer": "NA_integer_", "double": "NA_real_"}


def deparse(node: Node, integer_marks: bool = True) -> str:
    """A node as text, on one line unless it holds a block. Term labels drop the L of `1L`."""
    if isinstance(node, Symbol):
        return quote_name(node.name)
    return "\n".join(deparse_lines(node, sys.maxsize, integer_marks))


def deparse_lines(
    node: Node, width: int = 60, integer_marks: bool = True, as_closure: bool = False
) -> list[str]:
    """A node as lines, each broken at the first chance after it has passed `width`.

    R lays out a function a little differently from the code that defines it: see `as_closure`.
    """
    writer = _Writer(width, integer_marks)
    if as_closure and isinstance(node, FunctionDef):
        writer.function(node, "function (")
        writer.end_line()
        node = node.body
    writer.node(node)
    return [*writer.lines, "".join(writer.line)]


def _infix_level(node: Node | None) -> int | None:
    if not (isinstance(node, Call) and node.name and len(node.args) == 2 == len(node.operands)):
        return None
    if len(node.name) > 1 and node.name[0] == "%" == node.name[-1]:
        return _PRECEDENCE["%"]
    return None if node.name in _NOT_INFIX else _PRECEDENCE.get(node.name)


def _prefix_level(node: Node) -> int | None:
    if isinstance(node, FunctionDef) or _is_control(node):
        return _PRECEDENCE["if"]
    if isinstance(node, Call) and node.name in ("+", "-", "!", "~") and len(node.args) == 1:
        return _PRECEDENCE["sign" if node.name in "+-" else node.name]
    return None


def _is_control(node: Node) -> bool:
    return isinstance(node, Call) and len(node.operands) in _CONTROL_ARITY.get(node.name or "", ())


def _is_block(node: Node) -> bool:
    return isinstance(node, Call) and node.name == "{"


def _needs_brackets(operand: Node, level: int, on_left: bool, binds_away: bool = False) -> bool:
    """`binds_away`: whether an operator of the same level would group the other way."""
    inner = _infix_level(operand)
    if inner is not None:
        return inner < level or (inner == level and binds_away)
    inner = _prefix_level(operand)
    return on_left and inner is not None and inner < level


def _spelt(node: Node) -> Node:
    return node.spell(node.value) if isinstance(node, Inline) else node


class _Writer:
    def __init__(self, width: int, integer_marks: bool) -> None:
        self.width = width
        self.integer_marks = integer_marks
        self.lines: list[str] = []
        self.line: list[str] = []
        self.length = self.indent = self.open_blocks = 0

    def write(self, text: str) -> None:
        if not self.line:
            text = "    " * min(self.indent, 4) + "  " * max(self.indent - 4, 0) + text
        self.line.append(text)
        self.length += len(text) if text.isascii() else len(text.encode(errors="replace"))

    def end_line(self) -> None:
        self.lines.append("".join(self.line))
        self.line, self.length = [], 0

    def node(self, node: Node | None) -> None:
        if isinstance(node, Symbol):
            self.write(quote_name(node.name))
        elif isinstance(node, Constant):
            self.write(self.constant(node))
        elif isinstance(node, Call):
            self.call(node)
        elif isinstance(node, Inline):
            self.node(_spelt(node))
        elif isinstance(node, FunctionDef):
            self.function(node, "function(")
            self.node(node.body)

    def function(self, node: FunctionDef, opening: str) -> None:
        self.write(opening)
        self.arguments(node.parameters, are_parameters=True)
        self.write(") ")

    def constant(self, node: Constant) -> str:
        if node.kind == "NULL":
            return "NULL"
        if node.kind == "character":
            return "NA_character_" if node.value is None else quote_text(node.value)
        if math.isnan(node.value):
            return "NaN" if is_plain_nan(np.array([node.value]))[0] else _TYPED_NA[node.kind]
        if node.kind == "logical":
            return "TRUE" if node.value else "FALSE"
        if node.kind == "integer":
            return f"{node.value:.0f}" + "L" * self.integer_marks
        return number_text(node.value)

    def call(self, node: Call) -> None:
        name, operands = node.name, node.operands
        if _infix_level(node) is not None:
            self.infix(node)
        elif _is_control(node):
            self.control(name or "", operands)
        elif name and operands and (level := _prefix_level(node)) is not None:
            self.write(name)
            self.operand(operands[0], level, on_left=False)
        elif name == "(" and len(operands) == 1:
            self.bracketed(operands[0])
        elif name == "{":
            self.block(operands)
        elif name in ("[", "[[") and operands:
            self.operand(operands[0], _TIGHTEST, on_left=True)
            self.write(name)
            self.arguments(node.args[1:])
            self.write("]" * len(name))
        elif isinstance(node, Spelling) and name in ("c", "structure"):
            self.spelling(node)
        elif name in ("break", "next"):
            self.write(name)
        else:
            self.operand(node.function, _TIGHTEST, on_left=True)
            self.write("(")
            self.arguments(node.args, is_spelt_list=isinstance(node, Spelling))
            self.write(")")

    def bracketed(self, node: Node) -> None:
        self.write("(")
        self.node(node)
        self.write(")")

    def operand(self, node: Node, level: int, on_left: bool, binds_away: bool = False) -> None:
        node = _spelt(node)
        if _needs_brackets(node, level, on_left, binds_away):
            self.bracketed(node)
        else:
            self.node(node)

    def infix(self, node: Call) -> None:
        # A long sum leans left, so go down that side in a loop.
        chain = [(node, _infix_level(node) or 0)]
        while True:
            outer, level = chain[-1]
            left, binds_away = _spelt(outer.operands[0]), outer.name in _RIGHT_TO_LEFT
            inner = _infix_level(left)
            if inner is None or _needs_brackets(left, level, True, binds_away):
                break
            assert isinstance(left, Call)
            chain.append((left, inner))
        self.operand(left, level, True, binds_away)
        for outer, level in reversed(chain):
            self.right_side(outer.name or "", outer.operands[1], level)

    def right_side(self, operator: str, operand: Node, level: int) -> None:
        self.write(operator if operator in _UNSPACED else f" {operator} ")
        indent = self.indent
        if self.length > self.width and operator not in _UNSPACED | _ASSIGNMENTS:
            self.indent += 1
            self.end_line()
        self.operand(operand, level, False, operator not in _RIGHT_TO_LEFT)
        self.indent = indent

    def arguments(
        self,
        arguments: Iterable[Argument],
        are_parameters: bool = False,
        is_spelt_list: bool = False,
    ) -> None:
        indent = self.indent
        for position, (name, value) in enumerate(arguments):
            if position:
                self.write(", ")
            if self.length > self.width and (position or is_spelt_list):
                self.indent = indent + 1
                self.end_line()
                self.write("")  # The line is indented even if the argument is empty.
            if name:
                self.write(quote_name(name) + ("" if are_parameters and not value else " = "))
            self.node(value)
        self.indent = indent

    def spelling(self, node: Spelling) -> None:
        """A line may break after any entry of a vector, even the last, and never indents."""
        self.write(f"{node.name}(")
        for position, (name, value) in enumerate(node.args, start=1):
            self.write(f"{quote_name(name)} = " if name else "")
            self.node(value)
            self.write(", " * (position < len(node.args)))
            if node.name == "c" and len(node.args) > 1 and self.length > self.width:
                self.end_line()
        self.write(")")

    def block(self, statements: list[Node]) -> None:
        self.write("{")
        self.open_blocks += 1
        self.indent += 1
        self.end_line()
        for statement in statements:
            self.node(statement)
            self.end_line()
        self.indent -= 1
        self.open_blocks -= 1
        self.write("}")

    def control(self, keyword: str, operands: list[Node]) -> None:
        if keyword == "repeat":
            self.write("repeat ")
        else:
            self.write(f"{keyword} (")
            self.node(operands[0])
            if keyword == "for":
                self.write(" in ")
                self.node(operands[1])
            self.write(") ")
        if keyword == "if":
            self.branches(operands[1:])
        else:
            self.node(operands[-1])

    def branches(self, branches: list[Node]) -> None:
        on_own_line = self.open_blocks > 0 and not _is_block(branches[0])
        if on_own_line:
            self.end_line()
        self.indent += on_own_line
        self.node(branches[0])
        self.indent -= on_own_line
        if len(branches) == 2:
            if self.open_blocks:
                self.end_line()
            self.write("else " if self.open_blocks else " else ")
            self.node(branches[1])
