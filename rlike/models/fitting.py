"""From a model frame to a least-squares fit of one response or several."""

from __future__ import annotations

from typing import TypeVar, cast

from rlike.formulas.design import build_design
from rlike.formulas.frame import ModelFrame
from rlike.models.calls import ModelCall
from rlike.models.linear import LinearFit, reduce_frame, refuse_aliased
from rlike.models.multiple import MultipleFit
from rlike.numerics.least_squares import DEFAULT_TOL
from rlike.numerics.reflections import with_ties_as_in_r
from rlike.values import Data

Single = TypeVar("Single", bound=LinearFit)


def fit_least_squares(
    single: type[Single],
    multiple: type[MultipleFit],
    origin: ModelCall,
    frame: ModelFrame,
    contrasts: Data,
    left_out: frozenset[str],
    tol: float = DEFAULT_TOL,
    singular_ok: bool = True,
) -> Single:
    """A record of the class `single`; of `multiple` in the rare case of a matrix of responses."""
    design, recipe = build_design(frame, contrasts)
    response = frame.numeric_response()
    triangle = reduce_frame(frame, design, response)
    solution = triangle.solve(tol)
    if not singular_ok:
        refuse_aliased(solution, recipe)
    shared = origin, frame, design, recipe, left_out, triangle
    if len(triangle.matrix) > design.n_columns + 1:
        return cast(Single, multiple(*shared, tol))
    if frame.weights is None and frame.offset is None:
        solution = with_ties_as_in_r(solution, design, response)
    return single(*shared, solution, tol)
