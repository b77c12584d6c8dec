"""Formulas made from other formulas."""

from __future__ import annotations

from collections.abc import Iterable

from rlike.formulas.algebra import joined
from rlike.formulas.terms import Terms, terms_of
from rlike.language import Formula
from rlike.syntax import Call, Constant, Node, call, is_dot, substitute

_ONE = Constant(1.0, "double")


def update_formula(old: Formula, new: Formula) -> Formula:
    """`new`, with each `.` standing for the same side of `old`, written as a plain sum of terms."""
    left = old.response
    if new.response is not None:
        left = _filled(new.response, left) if left else new.response
    right = _filled(new.right, old.right)
    return simplified(
        terms_of(Formula(call("~", left, right) if left else call("~", right), old.env))
    )


def simplified(terms: Terms, kept: Iterable[int] | None = None) -> Formula:
    """The formula that lists the terms (or those at the positions `kept`) and then the offsets."""
    chosen = terms.terms if kept is None else [terms.terms[at] for at in kept]
    summands = [joined(":", (_guarded(terms.variables[at]) for at in term)) for term in chosen]
    summands += [terms.variables[at] for at in terms.offsets]
    right = joined("+", summands or [_ONE])
    if not terms.intercept:
        right = call("-", right, _ONE)
    return Formula(call("~", *terms.variables[: terms.has_response], right), terms.env)


def _filled(side: Node, old_side: Node) -> Node:
    return substitute(side, lambda node: old_side if is_dot(node) else None)


def _guarded(variable: Node) -> Node:
    return call("(", variable) if isinstance(variable, Call) and variable.name == "|" else variable
