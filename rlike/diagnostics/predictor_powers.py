"""Box and Tidwell's powers of the predictors.

To first order, x^p is x + (p - 1) x log(x). So the coefficient of x log(x) over that of x says how
far the power is from 1, and its t statistic tests that it is 1. Each step repeats this on x^p.
"""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from rlike.display import Matrix, format_pvalues, render_coefficients
from rlike.errors import RlikeError, warn
from rlike.formulas.design import build_design
from rlike.formulas.frame import build_frame
from rlike.formulas.terms import terms_of
from rlike.language import Formula, Promise, as_formula, r_function
from rlike.models.distributions import f_tail, two_sided_p
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import number_text
from rlike.numerics.design import Design
from rlike.numerics.least_squares import Solution, Triangle
from rlike.session import current_session
from rlike.syntax import call
from rlike.values import Data, Record, record, to_r

_COLUMNS = ("MLE of lambda", "Score Statistic (t)", "Pr(>|t|)")


@record
class PredictorPowers(Record):
    """`result` has a row for each predictor: its power, and the test that this is 1."""

    result: Matrix
    iterations: int
    _f_test: tuple[float, int, int]

    r_class: ClassVar[tuple[str, ...]] = ("boxTidwell",)

    def __str__(self) -> str:
        table, (ratio, count, df) = to_r(self.result), self._f_test
        names = table.dimnames[0].tolist() if count > 1 else [""]
        text = render_coefficients(table.array, names, _COLUMNS, has_pvalue=True)
        text += f"\niterations =  {self.iterations} \n"
        if count == 1:
            return text
        p_value = format_pvalues([float(f_tail(ratio, count, df))], 4)[0]
        return (
            f"{text}\nScore test for null hypothesis that all lambdas = 1:\n"
            f"F = {number_text(ratio, 5)}, df = {count} and {df}, Pr(>F) = {p_value}\n\n"
        )


def _step(y: Floats, x: Floats, others: Design) -> tuple[Floats, Solution]:
    """What to multiply the powers by, and the fit that has each x log(x) as a last column."""
    count = x.shape[1]
    triangle = Triangle.of(others.beside(*x.T, *(x * np.log(x)).T), y)
    if triangle.is_finite:
        wide, narrow = triangle.solve(), triangle.select(range(triangle.n_columns - count)).solve()
        factors = 1 + wide.coefficients[-count:] / narrow.coefficients[-count:]
        if np.isfinite(factors).all():
            return factors, wide
    raise RlikeError("the powers cannot be estimated: the iterations diverged or lost rank")


@r_function("boxTidwell", package="car")
def box_tidwell(
    formula: Data,
    other_x: Data = None,
    data: Data = None,
    subset: Promise | Data = None,
    na_action: Data = None,
    verbose: bool = False,
    tol: float = 0.001,
    max_iter: int = 25,
) -> PredictorPowers:
    """Estimate a power for each predictor of `formula`. Those of `other_x`, a formula such as
    "~ z", are in the model as they are."""
    y, x, others, names = _variables(as_formula(formula), other_x, data, subset, na_action)
    powers, first = _step(y, x, others)
    count, df = len(names), len(y) - first.rank
    if df < 1:
        raise RlikeError("there are too few rows to estimate the powers")
    variance = first.rss / df
    scores = first.coefficients[-count:] / (first.unscaled_errors[-count:] * np.sqrt(variance))
    iteration = 0
    for iteration in range(1, max_iter + 1):
        with np.errstate(all="ignore"):
            last, powers = powers, powers * _step(y, x**powers, others)[0]
        if verbose:
            texts = " ".join(number_text(power, 7) for power in powers)
            current_session().write(f" iter = {iteration}     powers = {texts} \n")
        if (np.abs(last - powers) <= tol * (np.abs(powers) + tol)).all():
            break
    else:
        warn("maximum iterations exceeded")
    table = np.column_stack([powers, scores, two_sided_p(scores, df)])
    ratio = float(np.square(first.effects[-count:]).mean() / variance)
    return PredictorPowers(Matrix.of(table, names, _COLUMNS), iteration, (ratio, count, df))


def _variables(
    formula: Formula, other_x: Data, data: Data, subset: Data, na_action: Data
) -> tuple[Floats, Floats, Design, list[str]]:
    """The response, the predictors to be raised, the other columns, and the predictors' names."""
    if formula.response is None:
        raise RlikeError("the formula needs a response")
    rest = as_formula("~1" if other_x is None else other_x)
    both = Formula(call("~", formula.response, call("+", formula.right, rest.right)), formula.env)
    frame = build_frame(both, data, subset, na_action=na_action)
    raised, recipe = build_design(frame.with_terms(terms_of(formula, frame.data_names)))
    columns = np.flatnonzero(recipe.assign)
    x = raised.select(columns).dense()
    if not x.size or x.min() <= 0:
        raise RlikeError("the variables to be transformed must have only positive values")
    others = Formula(call("~", formula.response, rest.right), formula.env)
    design = build_design(frame.with_terms(terms_of(others)))[0]
    return frame.numeric_response(), x, design, [recipe.names[j] for j in columns]
