"""The terms of a fit that a set of panels is about, and the variables behind them."""

from __future__ import annotations

import numpy as np

from rlike.diagnostics.auxiliary import data_of
from rlike.errors import RlikeError, UnsupportedError, did_you_mean
from rlike.formulas.frame import build_frame
from rlike.formulas.terms import terms_of
from rlike.formulas.update import update_formula
from rlike.graphics.coordinates import Variable
from rlike.language import Formula, as_formula
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit
from rlike.syntax import Call, Node, call, deparse, parse_expression
from rlike.values import Data, as_strings, double, to_r


def position_of(name: str, names: tuple[str, ...], noun: str) -> int:
    """Where a term or coefficient is, however its name was spaced."""
    wanted, *spelt = (each.replace(" ", "").replace("`", "") for each in (name, *names))
    if wanted not in spelt:
        raise RlikeError(f"'{name}' is not a {noun} of the model{did_you_mean(name, names)}")
    return spelt.index(wanted)


def chosen_terms(fit: LinearFit, wanted: Data) -> list[int]:
    """The positions of the terms in a formula such as `~ . - x`, or of those named; None is all."""
    terms = fit.frame.terms
    if wanted is None:
        return list(range(len(terms.labels)))
    if isinstance(wanted, Formula) or (isinstance(wanted, str) and "~" in wanted):
        right = as_formula(wanted).right
        if isinstance(right, Call) and right.name == "|":
            raise UnsupportedError("plots by groups, with | in 'terms', are not supported")
        labels = terms_of(
            update_formula(terms.formula, Formula(call("~", right), terms.env))
        ).labels
    else:
        labels = tuple(as_strings(to_r(wanted)))
    return [position_of(label, terms.labels, "term") for label in labels]


def term_variable(fit: LinearFit, term: int) -> Variable | None:
    """The column of the model frame that a term consists of; None for an interaction."""
    terms = fit.frame.terms
    if len(terms.terms[term]) > 1:
        return None
    return Variable(terms.labels[term], fit.frame.columns[terms.terms[term][0]])


def is_categorical(variable: Variable) -> bool:
    return not variable.values.is_numeric or variable.values.kind == "logical"


def is_matrix(variable: Variable) -> bool:
    return len(variable.values) > variable.values.n_rows


def on_fitted_rows(fit: LinearFit, code: Node | str) -> Variable:
    """The value of some code in the fit's data, such as the `x` behind a term `log(x)`."""
    node = parse_expression(code) if isinstance(code, str) else code
    name, frame = deparse(node), fit.frame
    if name in frame.named:
        return Variable(name, frame.named[name])
    formula = Formula(call("~", call("I", node)), frame.terms.env)
    values = build_frame(formula, data_of(fit), na_action="na.pass").columns[0]
    rows = np.arange(frame.n_rows) if frame.source_rows is None else frame.source_rows
    if len(values) <= rows.max():
        raise RlikeError(f"'{name}' does not have a value for each row that was fitted")
    return Variable(name, values.take(rows))


def fitted_variable(fit: LinearFit) -> Variable:
    name = "Linear Predictor" if isinstance(fit, GeneralizedFit) else "Fitted values"
    return Variable(name, double(fit.raw_predictors))
