"""R's syntax: text to nodes, and nodes back to text."""

from rlike.syntax.deparse import deparse, deparse_lines
from rlike.syntax.names import is_syntactic, quote_name, quote_text
from rlike.syntax.nodes import (
    Argument,
    Call,
    Constant,
    FunctionDef,
    Inline,
    Node,
    Symbol,
    all_names,
    all_vars,
    call,
    is_dot,
    substitute,
    walk,
)
from rlike.syntax.parser import parse, parse_expression

__all__ = [
    "Argument",
    "Call",
    "Constant",
    "FunctionDef",
    "Inline",
    "Node",
    "Symbol",
    "all_names",
    "all_vars",
    "call",
    "deparse",
    "deparse_lines",
    "is_dot",
    "is_syntactic",
    "parse",
    "parse_expression",
    "quote_name",
    "quote_text",
    "substitute",
    "walk",
]
