"""A piece of Python, with what is known of its value."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass, replace
from enum import IntEnum

from rlike.port.shapes import UNKNOWN, Shape
from rlike.script.ported_values import Form
from rlike.syntax import Constant, Node, deparse

# From here on R prints a round double as 1e+05, and an integer in full.
_LEAST_IN_SCIENTIFIC_NOTATION = 100_000


class Unportable(Exception):
    """Raised with the reason why a statement has to stay R."""


class Level(IntEnum):
    """How far a wording trusts NumPy, pandas and rlike's Python interface."""

    IDIOMS = 0
    R_FUNCTIONS = 1
    R_OPERATORS = 2
    R_CODE = 3


class Binding(IntEnum):
    """Python's precedences, from the loosest."""

    CONDITIONAL = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    BIT_OR = 5
    BIT_AND = 6
    SUM = 7
    PRODUCT = 8
    SIGN = 9
    POWER = 10
    ATOM = 11


@dataclass(frozen=True)
class Code:
    """`frame` is set for a Series that has that frame's index, where R has a bare vector.

    `shares` are the variables whose memory the value may share. `bare` is a better way than
    `.item()` to get the value without its name.
    """

    text: str
    shape: Shape = UNKNOWN
    binding: int = Binding.ATOM
    frame: str | None = None
    shares: frozenset[str] = frozenset()
    bare: str | None = None

    def __str__(self) -> str:
        return self.text

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    @property
    def atom(self) -> str:
        is_number = self.text[0].isdigit() and self.binding == Binding.ATOM
        return f"({self.text})" if is_number else self.within(Binding.ATOM)

    @property
    def in_r(self) -> Code:
        """The same value with R's indexing and operators."""
        return Code(f"R({self})")

    @property
    def unlabelled(self) -> Code:
        """The same numbers, with no labels for pandas to align by."""
        if self.frame:
            return Code(f"R.values({self})", self.shape)
        if self.shape.form not in (Form.NAMED, Form.LABELLED_MATRIX):
            return self
        if self.shape.is_single:
            return Code(self.bare or f"{self.atom}.item()", self.shape._replace(form=Form.SCALAR))
        form = Form.ARRAY if self.shape.form is Form.NAMED else Form.MATRIX
        return Code(f"{self.atom}.to_numpy()", self.shape._replace(form=form), shares=self.shares)

    @property
    def standalone(self) -> Code:
        """As a variable holds it: a column is parted from its frame's index."""
        return self.unlabelled if self.frame else self

    def shaped(self, shape: Shape) -> Code:
        return self if shape.form is None else replace(self, shape=shape)


def binary(left: Code, operator: str, right: Code, binding: int) -> Code:
    if binding == Binding.POWER:
        gap = (
            ""
            if all(each.text.replace(".", "").replace("_", "").isalnum() for each in (left, right))
            else " "
        )
        text = f"{left.within(binding + 1)}{gap}**{gap}{right.within(Binding.SIGN)}"
    else:
        is_chain = binding == Binding.COMPARISON  # In Python `a < b < c` means something else.
        text = f"{left.within(binding + is_chain)} {operator} {right.within(binding + 1)}"
    return Code(text, binding=binding, frame=left.frame or right.frame)


def string(text: str) -> str:
    if '"' in text and "'" not in text:
        return repr(text)
    if text.isprintable():
        return json.dumps(text, ensure_ascii=False)
    return '"' + "".join(r"\"" if each == '"' else repr(each)[1:-1] for each in text) + '"'


def list_of(words: list[str]) -> str:
    return f"[{', '.join(map(string, words))}]"


def r_text(node: Node) -> str:
    """A string literal of R code, spaced as its author wrote it if that took one line."""
    written = node.span.text if node.span else "\n"
    return string(deparse(node) if "\n" in written else written)


def literal(constant: Constant) -> Code:
    value, kind = constant.value, constant.kind
    shape = Shape(Form.SCALAR, kind, (1,))
    if kind == "NULL":
        return Code("None", Shape(Form.NULL))
    if deparse(constant).startswith("NA"):
        casts = {"double": "numeric", "integer": "integer", "character": "character"}
        return Code("R.NA" if kind == "logical" else f"R.as_{casts[kind]}(R.NA)")
    if kind == "character":
        return Code(string(value), shape)
    if kind == "logical":
        return Code(str(bool(value)), shape)
    if not math.isfinite(value):
        return Code("np.inf" if value > 0 else "np.nan", shape)
    if kind == "integer":
        return Code(f"np.int64({int(value)})", shape)
    written = constant.span.text.lower() if constant.span else ""
    if value.is_integer() and "." not in written and value < _LEAST_IN_SCIENTIFIC_NOTATION:
        return Code(str(int(value)), shape)
    return Code(
        written.replace("+", "") if "e" in written and "x" not in written else repr(value), shape
    )
