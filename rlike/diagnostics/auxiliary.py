"""The side regressions that tests of a fit are made of, and the data that they need."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from rlike.diagnostics.deletions import kept_design
from rlike.errors import RlikeError
from rlike.formulas.design import build_design
from rlike.formulas.frame import ModelFrame, build_frame
from rlike.formulas.terms import terms_of
from rlike.inference.htest import HTest
from rlike.language import Formula, as_formula, evaluate
from rlike.models.calls import ModelCall
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit, reduce_frame
from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.design import Design
from rlike.numerics.least_squares import DEFAULT_TOL, Solution, Triangle
from rlike.syntax import Constant, call
from rlike.values import Data, double, to_floats


def regress(design: Design, response: Floats, weights: Floats | None = None) -> Solution:
    triangle = Triangle.of(design, response, weights)
    if not triangle.is_finite:
        raise RlikeError("the test's own regression meets missing or infinite values")
    return triangle.solve()


def orthonormal_basis(fit: LinearFit) -> Floats:
    """Orthonormal columns that span the weighted design."""
    basis = kept_design(fit).times(fit.solution.inverse_factor)
    if fit.working_weights is not None:
        basis *= np.sqrt(fit.working_weights)[:, None]
    return basis


def bare_regression(model: Data, data: Data, keep_weights: bool = False) -> LinearFit:
    """The regression that lmtest's tests look at, for a fit or a formula.

    It takes only the design and the response, whatever family or offset the model has.
    """
    if not isinstance(model, LinearFit):
        frame, like = build_frame(as_formula(model), data), None
    else:
        frame, like = model.frame, model
    is_plain = frame.offset is None and (keep_weights or frame.weights is None)
    if like is not None and is_plain and not isinstance(like, GeneralizedFit):
        return like
    design, recipe = build_design(frame) if like is None else (like.design, like.recipe)
    named = {frame.names[0]: double(frame.numeric_response() if like is None else like.response)}
    if keep_weights and frame.weights is not None:
        named["(weights)"] = double(frame.weights)
    response_only = terms_of(
        as_formula(call("~", frame.terms.variables[0], Constant(1.0, "double")))
    )
    bare = replace(frame, terms=response_only, named=named)
    triangle = reduce_frame(bare, design, bare.numeric_response())
    origin = ModelCall(bare_regression, frame.terms.call, {})
    return LinearFit(
        origin, bare, design, recipe, frozenset(), triangle, triangle.solve(), DEFAULT_TOL
    )


def frame_beside(fit: LinearFit, formula: Formula, data: Data) -> ModelFrame:
    """The variables of another formula on the rows that were fitted."""
    frame = build_frame(formula, data, na_action="na.pass")
    rows = fit.frame.source_rows
    if rows is not None and frame.n_rows > rows.max():
        frame = frame.take(rows)
    if frame.n_rows != fit.frame.n_rows:
        raise RlikeError(
            f"'{formula}' has {frame.n_rows} rows, but the model has {fit.frame.n_rows}"
        )
    return frame


def design_beside(fit: LinearFit, formula: Formula, data: Data) -> Design:
    """The design of another formula on the rows that were fitted."""
    frame = frame_beside(fit, formula, data)
    if not frame.names:
        raise RlikeError("the formula has no variables")
    frame.refuse_non_finite()
    return build_design(frame)[0]


def data_of(fit: LinearFit) -> Any:
    """The `data` argument that the model was fitted with."""
    if fit.origin.values is not None:
        return fit.origin.values.get("data")
    code = next((node for name, node in fit.call.args if name == "data"), None)
    return None if code is None else evaluate(code, fit.frame.terms.env)


def ordering(fit: LinearFit, order_by: Data, data: Data) -> Ints:
    """The rows in the order of a variable, or of a formula's last column; else as they are."""
    if order_by is None:
        return np.arange(fit.frame.n_rows)
    if isinstance(order_by, Formula | str):
        keys = design_beside(fit, as_formula(order_by), data).dense()[:, -1]
    else:
        keys = to_floats(order_by)
    if len(keys) != fit.frame.n_rows:
        raise RlikeError(f"'order.by' has {len(keys)} values for {fit.frame.n_rows} fitted rows")
    return np.argsort(keys, kind="stable")


class LmTest(HTest):
    """A hypothesis test with its components in lmtest's order."""

    r_components = ("statistic", "parameter", "method", "alternative", "p.value", "data.name")
