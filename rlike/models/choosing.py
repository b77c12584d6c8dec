"""The terms or coefficients that a user picks, by name or by number."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlike.errors import RlikeError, did_you_mean
from rlike.formulas.frame import ModelFrame
from rlike.models.fit import Fit
from rlike.syntax import Symbol, deparse, parse_expression
from rlike.values import Data, to_vector


def chosen_positions(chosen: Data, names: Sequence[str], noun: str) -> list[int]:
    """Where some terms or coefficients are, given by name or by R's numbers. None is all."""
    if chosen is None:
        return list(range(len(names)))
    vector = to_vector(chosen)
    if vector.kind == "character":
        for name in vector.data:
            if name not in names:
                raise RlikeError(f"the model has no {noun} '{name}'{did_you_mean(name, names)}")
        return [names.index(name) for name in vector.data]
    if vector.kind == "logical":
        return np.flatnonzero(np.resize(vector.data, len(names))).tolist()
    numbers = vector.data.tolist()
    if vector.is_numeric and all(-len(names) <= number < 0 for number in numbers) and numbers:
        return [position for position in range(len(names)) if -position - 1 not in numbers]
    if not vector.is_numeric or not all(1 <= number <= len(names) for number in numbers):
        raise RlikeError(f"a {noun} is chosen by its name, or its number from 1 to {len(names)}")
    return [int(number) - 1 for number in numbers]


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
