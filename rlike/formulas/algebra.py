"""R's formula algebra: from the syntax of a formula to its variables and terms.

While a formula is being expanded a term is a set of variables, held as the bits of an integer,
and an expression stands for an ordered set of terms, held as the keys of a dict.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import and_, or_
from typing import TypeAlias

from rlike.errors import RlikeError, UnsupportedError
from rlike.syntax import (
    Call,
    Constant,
    Inline,
    Node,
    Symbol,
    all_names,
    call,
    deparse,
    is_dot,
    substitute,
)

MAX_TERMS = 20_000
_MAX_PAIRS = 200 * MAX_TERMS
_BINARY = frozenset({"+", "-", "*", ":", "/", "%in%", "^"})

_TermSet: TypeAlias = dict[int, None]


@dataclass(frozen=True, eq=False)
class Expansion:
    """What a formula says, before any data are seen.

    `call` is the formula with `.` written out. Each term lists positions in `variables`, which
    start with the response and include those that were subtracted.
    """

    call: Call
    variables: tuple[Node, ...]
    variable_labels: tuple[str, ...]
    terms: tuple[tuple[int, ...], ...]
    intercept: bool
    has_response: bool
    offsets: tuple[int, ...]

    @cached_property
    def variable_names(self) -> tuple[str, ...]:
        """The names of the model frame's columns: the labels, less a plain name's backticks."""
        pairs = zip(self.variables, self.variable_labels, strict=True)
        return tuple(node.name if isinstance(node, Symbol) else label for node, label in pairs)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(":".join(self.variable_labels[at] for at in term) for term in self.terms)

    @cached_property
    def label_sets(self) -> tuple[frozenset[str], ...]:
        """The terms in a form that compares across formulas, where `a:b` may be `b:a`."""
        return tuple(frozenset(self.variable_labels[at] for at in term) for term in self.terms)

    @cached_property
    def contrasted(self) -> tuple[tuple[bool, ...], ...]:
        """For each variable of each term, whether a factor there needs only its contrasts.

        In `a + a:b`, the dummies of `b` within each level of `a` sum to a column that the term
        `a` already spans, so `b` can do with one column fewer. The dummies of `a` sum to those
        of `b`, which no earlier term spans, so `a` keeps them all. R's rule is that a factor
        gets contrasts when the rest of its term is empty or lies inside an earlier term.
        """
        holders = [0] * len(self.variables)  # The earlier terms that hold each variable, as bits.
        flags = []
        for position, term in enumerate(self.terms):
            rests = ([holders[other] for other in term if other != at] for at in term)
            flags.append(tuple(reduce(and_, rest, -1) != 0 for rest in rests))
            for at in term:
                holders[at] |= 1 << position
        return tuple(flags)


def joined(operator: str, nodes: Iterable[Node]) -> Node:
    """The nodes with an operator between each two."""
    return reduce(lambda left, right: call(operator, left, right), nodes)


def expand(
    formula: Call, columns: tuple[str, ...] | None = None, keep_order: bool = False
) -> Expansion:
    """Expand a formula. `.` stands for those of `columns` that the response does not use."""
    *left, right = formula.operands
    response = left[0] if left and not _is_null(left[0]) else None
    expander = _Expander(columns, response)
    masks = expander.terms(right)
    offsets = tuple(at for at, node in enumerate(expander.variables) if _is_offset(node))
    offset_mask = sum(1 << at for at in offsets)
    terms = [tuple(_members(mask)) for mask in masks if not mask & offset_mask]
    if expander.dot_names:
        formula = call("~", *left, _with_dot_written_out(right, expander.dot_names))
    return Expansion(
        formula,
        tuple(expander.variables),
        tuple(expander.positions),
        tuple(terms if keep_order else sorted(terms, key=len)),
        expander.intercept,
        response is not None,
        offsets,
    )


class _Expander:
    def __init__(self, columns: tuple[str, ...] | None, response: Node | None) -> None:
        self.columns = columns
        self.response = response
        self.variables: list[Node] = []
        self.positions: dict[str, int] = {}
        self.dot_names: list[str] = []
        self.intercept = True
        self.subtracting = False
        if isinstance(response, Constant) and response.kind == "character":
            raise _quoted_name(response)
        if response is not None:
            self.variable(response)

    def variable(self, node: Node) -> int:
        at = self.positions.setdefault(deparse(node, integer_marks=False), len(self.variables))
        if at == len(self.variables):
            self.variables.append(node)
        return 1 << at

    def terms(self, node: Node) -> _TermSet:
        # A long sum leans left, so go down that side in a loop.
        spine = []
        while isinstance(node, Call) and node.name in _BINARY and len(node.operands) == 2:
            spine.append(node)
            node = node.operands[0]
        result = self.operand(node)
        for operation in reversed(spine):
            result = self.apply(operation, result)
            _check_count(len(result), operation)
        return result

    def apply(self, operation: Call, left: _TermSet) -> _TermSet:
        operator, operand = operation.name, operation.operands[1]
        if operator == "^":
            return _power(left, operation)
        if operator == "-":
            return self.subtract(left, operand)
        right = self.terms(operand)
        if operator == "+":
            left.update(right)
            return left
        if operator == ":":
            return _interact(left, right, operation)
        if operator == "%in%":
            return _within(left, right)
        if not left:
            return left
        nested = _within(right, left) if operator == "/" else right
        return left | nested | (_interact(left, right, operation) if operator == "*" else {})

    def subtract(self, terms: _TermSet, operand: Node) -> _TermSet:
        self.subtracting = not self.subtracting
        for term in self.terms(operand):
            terms.pop(term, None)
        self.subtracting = not self.subtracting
        return terms

    def operand(self, node: Node) -> _TermSet:
        if is_dot(node):
            return self.dot(node)
        if isinstance(node, Constant):
            self.mark_intercept(node)
            return {}
        if isinstance(node, Call) and len(node.operands) == 1 and node.name in ("(", "+", "-"):
            inner = node.operands[0]
            return self.subtract({}, inner) if node.name == "-" else self.terms(inner)
        if isinstance(node, Call) and node.name == "~":
            raise RlikeError("invalid model formula: it has a second '~'", node.span)
        if isinstance(node, Call) and node.name == "|" and _starts_with_number(node):
            raise UnsupportedError(
                "mixed models, with terms such as (1 | g), are not supported", node.span
            )
        if isinstance(node, Inline) and not isinstance(spelt := node.spell(node.value), Call):
            return self.operand(spelt)
        return {self.variable(node): None}

    def mark_intercept(self, node: Constant) -> None:
        if node.kind == "character":
            raise _quoted_name(node)
        if node.value in (0, 1):
            self.intercept = bool(node.value) != self.subtracting
        elif node.kind != "NULL":
            message = "invalid model formula: the only numbers that are terms are 0 and 1"
            raise RlikeError(f"{message}; put arithmetic inside I()", node.span)

    def dot(self, node: Node) -> _TermSet:
        if self.columns is None:
            raise RlikeError("'.' in formula and no 'data' argument", node.span)
        used = set(all_names(self.response)) if self.response else set()
        self.dot_names = [name for name in self.columns if name not in used]
        for name, count in Counter(self.dot_names).most_common(1):
            if count > 1:
                raise RlikeError(f"duplicated name '{name}' in data frame using '.'", node.span)
        _check_count(len(self.dot_names), node)
        return {self.variable(Symbol(name)): None for name in self.dot_names}


def _interact(left: _TermSet, right: _TermSet, place: Node) -> _TermSet:
    if len(left) * len(right) > _MAX_PAIRS:
        raise _too_many_terms(place)
    result: _TermSet = {}
    for term in left:
        result.update((term | other, None) for other in right)
        _check_count(len(result), place)
    return result


def _within(terms: _TermSet, outer: _TermSet) -> _TermSet:
    all_outer = reduce(or_, outer, 0)
    return {term | all_outer: None for term in terms}


def _power(base: _TermSet, operation: Call) -> _TermSet:
    exponent = operation.operands[1]
    if isinstance(exponent, Inline):
        exponent = exponent.spell(exponent.value)
    is_number = isinstance(exponent, Constant) and exponent.kind in ("double", "integer")
    if not (isinstance(exponent, Constant) and is_number and 2 <= exponent.value < 2**31):
        message = "invalid power in formula: '^' takes an order of interaction, 2 or more"
        raise RlikeError(f"{message}; for arithmetic write I({deparse(operation)})", exponent.span)
    result = base
    for _ in range(int(exponent.value) - 1):
        previous, result = result, _interact(base, result, operation)
        if list(previous) == list(result):
            break
    return result


def _check_count(count: int, place: Node) -> None:
    if count > MAX_TERMS:
        raise _too_many_terms(place)


def _too_many_terms(place: Node) -> RlikeError:
    return RlikeError(f"the formula expands beyond the limit of {MAX_TERMS:,} terms", place.span)


def _quoted_name(node: Constant) -> RlikeError:
    fix = f"write the variable without quotes, as {deparse(Symbol(node.value or 'x'))}"
    return RlikeError(f"invalid term in model formula; {fix}", node.span)


def _members(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def _starts_with_number(node: Node) -> bool:
    while isinstance(node, Call) and node.name in ("|", "+") and node.operands:
        node = node.operands[0]
    return isinstance(node, Constant) and node.kind == "double"


def _is_null(node: Node) -> bool:
    return isinstance(node, Constant) and node.kind == "NULL"


def _is_offset(node: Node) -> bool:
    return isinstance(node, Call) and node.name == "offset"


def _with_dot_written_out(side: Node, names: list[str]) -> Node:
    total = joined("+", map(Symbol, names))
    bracketed = call("(", total) if len(names) > 1 else total

    def replacement(node: Node) -> Node | None:
        # Deparsing adds the brackets that precedence needs; R also writes `(a + b) - a`.
        if isinstance(node, Call) and node.name == "-" and is_dot(node.operands[0]):
            rest = (substitute(operand, replacement) for operand in node.operands[1:])
            return call("-", bracketed, *rest)
        return total if is_dot(node) else None

    return substitute(side, replacement)
