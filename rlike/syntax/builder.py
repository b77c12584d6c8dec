"""Builds a node for each rule of the grammar, as the parser reduces it."""

from __future__ import annotations

import math
from contextvars import ContextVar
from typing import Any

from lark import Token, Transformer

from rlike.errors import ParseError, Source, Span, UnsupportedError
from rlike.numerics.arrays import NA
from rlike.syntax.names import unquote
from rlike.syntax.nodes import Argument, Call, Constant, FunctionDef, LiteralKind, Node, Symbol

# The parser is shared between threads; the text being parsed is not.
current_source: ContextVar[Source] = ContextVar("source")

_LITERALS: dict[str, tuple[Any, LiteralKind]] = {
    "TRUE": (1.0, "logical"),
    "FALSE": (0.0, "logical"),
    "NA": (NA, "logical"),
    "NA_integer_": (NA, "integer"),
    "NA_real_": (NA, "double"),
    "NA_character_": (None, "character"),
    "Inf": (math.inf, "double"),
    "NaN": (math.nan, "double"),
    "NULL": (None, "NULL"),
}
_OTHER_SPELLINGS = {"**": "^", "->": "<-", "->>": "<<-", "??": "?"}


def _span(first: Any, last: Any) -> Span:
    start = first.start_pos if isinstance(first, Token) else first.span.start
    end = last.end_pos if isinstance(last, Token) else last.span.end
    return Span(current_source.get(), start or 0, end or 0)


def _operation(operator: Token, operands: list[Any], parts: list[Any]) -> Call:
    function = Symbol(_OTHER_SPELLINGS.get(operator, operator.value), _span(operator, operator))
    return Call(function, [Argument(None, each) for each in operands], _span(parts[0], parts[-1]))


def _text(token: Token) -> str:
    if token.type in ("NAME", "PLACEHOLDER"):
        return token.value
    if token.type == "RAW_STRING":
        return token.value[2:-1].strip("-")[1:-1]
    try:
        return unquote(token.value)
    except ValueError as problem:
        raise ParseError(str(problem), _span(token, token)) from None


def _is_placeholder(node: Node | None) -> bool:
    return isinstance(node, Symbol) and node.name == "_"


class NodeBuilder(Transformer[Token, Any]):
    def start(self, statements: list[Node]) -> list[Node]:
        return statements

    def symbol(self, parts: list[Token]) -> Node:
        token, span = parts[0], _span(parts[0], parts[0])
        if token.value in _LITERALS:
            return Constant(*_LITERALS[token.value], span)
        symbol = Symbol(_text(token), span)
        return Call(symbol, (), span) if token.value in ("break", "next") else symbol

    def string(self, parts: list[Token]) -> Node:
        return Constant(_text(parts[0]), "character", _span(parts[0], parts[0]))

    def number(self, parts: list[Token]) -> Node:
        text, span = parts[0].value, _span(parts[0], parts[0])
        if text.endswith("i"):
            raise UnsupportedError("complex numbers are not supported", span)
        digits = text.removesuffix("L")
        value = float.fromhex(digits[:250]) if digits[1:2] in ("x", "X") else float(digits)
        is_integer = digits != text and value.is_integer() and value < 2**31
        return Constant(value, "integer" if is_integer else "double", span)

    def binary(self, parts: list[Any]) -> Node:
        return _operation(parts[1], [parts[0], parts[2]], parts)

    def rightward(self, parts: list[Any]) -> Node:
        return _operation(parts[1], [parts[2], parts[0]], parts)

    def control(self, parts: list[Any]) -> Node:
        return _operation(parts[0], [part for part in parts if isinstance(part, Node)], parts)

    prefix = parentheses = block = control

    def pipe(self, parts: list[Any]) -> Node:
        piped, _, target = parts
        if not isinstance(target, Call) or target.name in ("(", "{"):
            raise ParseError("the right side of |> must be a function call", target.span)
        args = [Argument(name, piped if _is_placeholder(v) else v) for name, v in target.args]
        if not any(map(_is_placeholder, target.operands)):
            args.insert(0, Argument(None, piped))
        return Call(target.function, args, _span(piped, target))

    def function(self, parts: list[Any]) -> Node:
        keyword, _, parameters, _, body = parts
        if len({name for name, _ in parameters}) < len(parameters):
            raise ParseError("repeated formal argument", _span(keyword, parts[3]))
        return FunctionDef(parameters, body, _span(keyword, body))

    def call(self, parts: list[Any]) -> Node:
        function, _, arguments, closer = parts
        if isinstance(function, Constant) and isinstance(function.value, str):
            function = Symbol(function.value, function.span)
        is_empty = arguments == [Argument(None, None)]
        return Call(function, () if is_empty else arguments, _span(function, closer))

    def index(self, parts: list[Any]) -> Node:
        target, opener, arguments = parts[:3]
        function = Symbol(opener.value, _span(opener, opener))
        return Call(function, [Argument(None, target), *arguments], _span(target, parts[-1]))

    def arguments(self, parts: list[Argument]) -> list[Argument]:
        return parts

    def argument(self, parts: list[Node]) -> Argument:
        return Argument(None, parts[0] if parts else None)

    def named_argument(self, parts: list[Any]) -> Argument:
        return Argument(_text(parts[0]), parts[2] if len(parts) == 3 else None)

    parameters = arguments
    parameter = named_argument
