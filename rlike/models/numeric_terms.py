"""One numeric variable of a fit, to set against its response."""

from __future__ import annotations

from rlike.errors import RlikeError, did_you_mean
from rlike.formulas.frame import ModelFrame
from rlike.models.fit import Fit
from rlike.syntax import Symbol, deparse, parse_expression
from rlike.values import Data


def numeric_term(frame: ModelFrame, term: str | None) -> str:
    """The frame's name for the numeric predictor that `term` spells, or for its only one."""
    names = [
        name
        for name, column in frame.predictors.items()
        if column.is_numeric and len(column) == frame.n_rows and not name.startswith("offset(")
    ]
    choices = f"the fit's numeric terms are {', '.join(names)}" if names else "the fit has none"
    if term is None:
        if len(names) != 1:
            raise RlikeError(f"name one numeric term: {choices}")
        return names[0]
    if term not in frame.predictors:
        node = parse_expression(term)
        term = node.name if isinstance(node, Symbol) else deparse(node)
    if term not in names:
        raise RlikeError(f"'{term}' is not a numeric term: {choices}{did_you_mean(term, names)}")
    return term


def term_or_y(x: Data, y: Data, term: str | None) -> Data:
    """The second argument of a function of two variables, which after a fit is called `term`."""
    if term is not None and (y is not None or not isinstance(x, Fit)):
        raise RlikeError("'term' goes with a fitted model, in the place of 'y'")
    return y if term is None else term
