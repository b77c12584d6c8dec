"""Formulas with groups, as car's figures take them: `y ~ x | g`."""

from __future__ import annotations

from rlike.graphics.coordinates import Variable, formula_variables
from rlike.graphics.style import Style
from rlike.language import Formula, Promise, as_formula
from rlike.syntax import Call, call
from rlike.values import Data, RowNames


def conditioned_variables(
    given: Data, data: Data, subset: Promise | Data, by: list[Variable]
) -> tuple[list[Variable], list[Variable], RowNames]:
    """The variables, response first; those after any `|`, or else `by`; and the rows' names."""
    formula = as_formula(given)
    *left, right = formula.call.operands
    if isinstance(right, Call) and right.name == "|":
        right, condition = right.operands
        by = formula_variables(
            Formula(call("~", condition), formula.env), data, subset, Style({})
        ).predictors
    plain = Formula(call("~", *left, right), formula.env)
    response, predictors, _, names = formula_variables(plain, data, subset, Style({}))
    return [response, *predictors] if response else predictors, by, names
