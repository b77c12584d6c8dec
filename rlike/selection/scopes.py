"""Which terms may leave or join a model, given its scope and the rule that margins stay."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias

from rlike.errors import RlikeError, did_you_mean
from rlike.formulas.algebra import joined
from rlike.formulas.terms import Terms, terms_of
from rlike.formulas.terms_functions import formula
from rlike.formulas.update import update_formula
from rlike.language import Formula, r_function
from rlike.syntax import Call, Symbol, call, parse_expression
from rlike.values import Vector, as_strings, character, to_r

TermSet: TypeAlias = frozenset[str]
Candidates: TypeAlias = dict[str, TermSet]
"""Terms by their labels."""

_DOT = Symbol(".")


def labelled(terms: Terms) -> Candidates:
    return dict(zip(terms.labels, terms.expansion.label_sets, strict=True))


def scope_terms(model: Terms, scope: Any) -> Terms:
    """A scope, which is a formula or a model, with `.` standing for the present model."""
    return terms_of(update_formula(model, formula(scope)))


def changed(model: Terms, sign: str, labels: Iterable[str]) -> Terms:
    """The model with some terms added ("+") or taken away ("-")."""
    right = joined(sign, [_DOT, *map(parse_expression, labels)])
    return terms_of(update_formula(model, Formula(call("~", right), model.env)))


def may_leave(model: Terms, lower: Terms | None = None) -> Candidates:
    """The terms beyond the lower scope that lie inside no other such term."""
    free = labelled(model) if lower is None else _beyond(model, lower, "lower")
    interactions = [term for term in free.values() if len(term) > 1]
    return {
        label: term
        for label, term in free.items()
        if not any(term < other for other in interactions)
    }


def may_join(model: Terms, upper: Terms) -> Candidates:
    """The terms of the upper scope that the model lacks, and that contain no other such term."""
    absent = _beyond(upper, model, "upper")
    found: Candidates = {}
    for label, term in absent.items():  # Terms come in order of degree, so margins come first.
        if len(term) == 1 or not any(other < term for other in found.values()):
            found[label] = term
    return found


def _beyond(outer: Terms, inner: Terms, scope: str) -> Candidates:
    outer_sets, inner_sets = set(outer.expansion.label_sets), set(inner.expansion.label_sets)
    if strays := [
        f"‘{label}’" for label, term in labelled(inner).items() if term not in outer_sets
    ]:
        listed = f"term{'s' * (len(strays) > 1)} {', '.join(strays)}"
        if scope == "lower":
            raise RlikeError(f"lower scope has {listed} not included in model")
        raise RlikeError(
            f"the model has {listed} not included in the upper scope; start the scope with ~ . +"
        )
    return {label: term for label, term in labelled(outer).items() if term not in inner_sets}


def to_drop(model: Terms, scope: Any) -> Candidates:
    """The terms that `drop1` tries: those that `scope` names, or else all that may leave."""
    if scope is None:
        return may_leave(model)
    named = _named(scope, model)
    wanted = labelled(scope_terms(model, scope)) if named is None else named
    for label, term in wanted.items():
        if term not in model.expansion.label_sets:
            hint = did_you_mean(label, model.labels)
            raise RlikeError(
                f"scope is not a subset of term labels: the model has no '{label}'{hint}"
            )
    return wanted


def to_add(model: Terms, scope: Any) -> Candidates:
    """The terms that `add1` tries: those that `scope` names, or a formula's that may join."""
    wanted = {} if scope is None else _named(scope, model)
    if wanted is None:
        wanted = may_join(model, scope_terms(model, scope))
    if not wanted:
        raise RlikeError("no terms in scope for adding to object; give a scope such as ~ . + x")
    return wanted


def _named(scope: Any, model: Terms) -> Candidates | None:
    """The terms of a scope that is a vector of labels; None if it is a formula or a model."""
    value = to_r(scope)
    if not isinstance(value, Vector) or value.kind != "character":
        return None
    nodes = {label: parse_expression(label) for label in as_strings(value)}
    if any(isinstance(node, Call) and node.name == "~" for node in nodes.values()):
        return None
    named = {}
    for label, node in nodes.items():
        sets = terms_of(Formula(call("~", node), model.env)).expansion.label_sets
        if len(sets) != 1:
            raise RlikeError(
                f"'{label}' is not one term; give the scope as a formula, ~ . + {label}"
            )
        named[label] = sets[0]
    return named


@r_function("drop.scope", package="stats")
def _drop_scope(terms1: Any, terms2: Any = None) -> Vector:
    lower = None if terms2 is None else terms_of(formula(terms2))
    return character(may_leave(terms_of(formula(terms1)), lower))


@r_function("add.scope", package="stats")
def _add_scope(terms1: Any, terms2: Any) -> Vector:
    return character(may_join(terms_of(formula(terms1)), terms_of(formula(terms2))))
