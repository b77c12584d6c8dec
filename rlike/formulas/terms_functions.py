"""R's functions that make and take apart formulas and terms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rlike.errors import ParseError, RlikeError
from rlike.formulas.algebra import joined
from rlike.formulas.terms import Terms, terms_of
from rlike.formulas.update import simplified, update_formula
from rlike.formulas.variables import as_table, column_names
from rlike.language import (
    Environment,
    Formula,
    as_formula,
    calling_environment,
    positions_of,
    r_function,
    r_method,
)
from rlike.syntax import Constant, Node, Symbol, call, parse_expression
from rlike.values import Data, Opaque, Value, Vector, as_strings, character, r_list, to_r


@r_function("formula", package="stats", generic=True)
def formula(x: Any, env: Environment | None = None) -> Formula:
    """The formula of a model, with `.` written out; or the one that some text spells."""
    if isinstance(x, Terms):
        return x.formula
    if isinstance(x, Formula | str | Node):
        return as_formula(x, env)
    value = to_r(x)
    if (held := _held_terms(value)) is not None:
        return formula(held)
    if isinstance(value, Vector) and value.is_frame and len(value):
        first, *others = map(Symbol, value.attrs["names"].data)
        return as_formula(
            call("~", first, joined("+", others)) if others else call("~", first), env
        )
    return as_formula(value, env)


@r_function("as.formula", package="stats")
def to_formula(object: Data, env: Environment | None = None) -> Formula:
    """R's `as.formula`: a formula from its text, or that of a model."""
    if isinstance(object, Formula):
        return object
    return formula(object) if isinstance(object, Opaque) else formula(object, env)


@r_function("terms", "terms.formula", package="stats", generic=True)
def terms(
    x: Any,
    specials: Sequence[str] = (),
    data: Data = None,
    keep_order: bool = False,
    simplify: bool = False,
) -> Terms:
    """The terms of a formula or a model: `labels`, `order`, `intercept` and the rest."""
    source = _held_terms(x) or as_formula(x)
    if isinstance(source, Terms):
        return source
    columns = column_names(as_table(data))
    found = terms_of(source, columns, keep_order)
    expansion = (
        replace(found.expansion, call=simplified(found).call) if simplify else found.expansion
    )
    return Terms(expansion, found.env, specials=specials)


def _held_terms(value: Any) -> Formula | None:
    """The terms that a model frame, a summary or a list carries."""
    held = None
    if isinstance(value, Vector):
        held = value.attrs.get("terms") or (value.get("terms") if value.kind == "list" else None)
    elif isinstance(value, Opaque) and "terms" in value.component_names():
        held = value.component("terms")
    return held if isinstance(held, Formula) else None


@r_function("update.formula", package="stats")
@r_method("update", on=(Formula, str, "character"))
def _update(old: Formula | str, new: Formula | str) -> Formula:
    return update_formula(as_formula(old), as_formula(new))


@r_function("reformulate", package="stats")
def reformulate(
    termlabels: Data, response: Data = None, intercept: bool = True, env: Environment | None = None
) -> Formula:
    """The formula that sums these terms, each of which is R code."""
    labels = to_r(termlabels)
    if not isinstance(labels, Vector) or (labels.kind != "character" and len(labels)):
        raise RlikeError("'termlabels' must be a character vector")
    right = parse_expression("+".join(map(str, labels.data)) or "1")
    if not intercept:
        right = call("-", right, Constant(1.0, "double"))
    left = [] if response is None else [_response_code(to_r(response))]
    return Formula(call("~", *left, right), env or calling_environment())


def _response_code(response: Value) -> Node:
    if isinstance(response, Node):
        return response
    texts = as_strings(response)
    if len(texts) != 1:
        raise RlikeError(f"'response' must be one string, not {len(texts)}")
    try:
        return parse_expression(texts[0])
    except ParseError:
        return Symbol(texts[0])


@r_function("delete.response", package="stats")
def _delete_response(termobj: Terms) -> Terms:
    return termobj.without_response()


@r_function("drop.terms", package="stats")
def _drop_terms(termobj: Terms, dropx: Vector | None = None, keep_response: bool = False) -> Terms:
    count = len(termobj.terms)
    kept = np.setdiff1d(np.arange(count), positions_of(dropx, count))
    result = _some_terms(termobj, kept.tolist())
    return result if keep_response else result.without_response()


@r_method("[", on=Terms)
def _index_terms(termobj: Terms, i: Value) -> Terms:
    kept = positions_of(i, len(termobj.terms), character(termobj.labels)).tolist()
    if not all(0 <= at < len(termobj.terms) for at in kept):
        raise RlikeError(f"subscript out of bounds: there are {len(termobj.terms)} terms")
    return _some_terms(termobj, kept)


def _some_terms(whole: Terms, kept: list[int]) -> Terms:
    part = terms_of(simplified(whole, kept))
    if whole.predvars is None or whole.data_classes is None:
        return Terms(part.expansion, whole.env, specials=whole.specials)
    known = dict(zip(whole.variable_labels, whole.predvars, strict=True))
    predvars = tuple(known[label] for label in part.variable_labels)
    classes = {name: whole.data_classes[name] for name in part.expansion.variable_names}
    return Terms(part.expansion, whole.env, predvars, classes, whole.specials)


@r_function("labels")
def _default_labels(object: Vector) -> Value:
    if object.is_frame:
        return r_list([object.row_names, object.attrs["names"]])
    numbers = character(map(str, range(1, len(object) + 1)))
    return object.attrs.get("dimnames") or object.attrs.get("names") or numbers


@r_method("labels", on=Terms)
def _labels(object: Terms) -> Vector:
    return character(object.labels)


@r_function("I")
def _as_is(x: Value) -> Value:
    if not isinstance(x, Vector) or "AsIs" in x.classes:
        return x
    return x.with_attrs({"class": character(["AsIs", *x.classes])})


@r_function("offset", package="stats")
def _offset(object: Value) -> Value:
    return object
