"""Confidence intervals from the profile likelihood.

One coefficient is held at a series of values on each side of its estimate while the others are
refitted. The signed root of the rise in deviance is nearly linear in that value, and the limits
are where it crosses the normal quantiles. R does not solve for the crossings but interpolates
(Venables and Ripley, Modern Applied Statistics with S, section 8.4), and the grid shows in the
fourth digit, so the grid and the interpolation here are the same.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal, TypeAlias

import numpy as np

from rlike.display import Matrix, NamedVector
from rlike.errors import RlikeError
from rlike.language import matched_call, one_of, r_method
from rlike.models.choosing import chosen_positions
from rlike.models.distributions import half_width, limit_labels
from rlike.models.generalized.analysis_of_deviance import rao_score
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.generalized.fitting import checked_score
from rlike.models.uncertainty import standard_errors
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.smoothing.cubic_splines import fmm_spline
from rlike.session import current_session
from rlike.values import Data

Test: TypeAlias = Literal["LRT", "Rao"]

_MOST_STEPS = 9
_STEPS_TO_THE_EDGE = 5
_ROUNDING = 1e-3


@r_method("confint", on=GeneralizedFit)
def confint_glm(
    object: GeneralizedFit, parm: Data = None, level: float = 0.95, *, test: Test = "LRT"
) -> Any:
    """Profile-likelihood intervals for the coefficients in `parm`; one alone gives a vector."""
    names, test = object.recipe.names, one_of("test", test, Test)
    chosen, reach = chosen_positions(parm, names, "coefficient"), half_width(level, math.inf)
    if not object.dispersion > 0:
        raise RlikeError("the likelihood of a perfect fit cannot be profiled")
    # For the grid, R counts aliased coefficients and rows of zero weight.
    is_known = object.model_family.family in ("binomial", "poisson")
    df = math.inf if is_known else object.frame.n_rows - len(names)
    edge = half_width(1 - (1 - level) / 4, df)
    if matched_call(confint_glm):
        current_session().note("Waiting for profiling to be done...\n")
    limits = np.full((len(chosen), 2), NA)
    for row, column in enumerate(chosen):
        if not object.solution.aliased[column]:
            below, above = (list(_profile(object, column, side * edge, test)) for side in (-1, 1))
            values, roots = np.array([*reversed(below), (object.estimates[column], 0), *above]).T
            limits[row] = _crossings(values, roots, np.array([-reach, reach]))
    if len(chosen) == 1:
        return NamedVector.of(limits[0], limit_labels(level))
    return Matrix.of(limits, [names[column] for column in chosen], limit_labels(level))


def _profile(
    fit: GeneralizedFit, column: int, edge: float, test: Test
) -> Iterator[tuple[float, float]]:
    """Values of a coefficient, each with its signed root, until that passes `edge`."""
    kept, eta = fit.solution.kept, fit.raw_predictors
    held, free = fit.design.select([column]), fit.design.select(kept[kept != column])
    stride = standard_errors(fit)[column] * edge / _STEPS_TO_THE_EDGE
    for step in range(1, _MOST_STEPS + 1):
        value = fit.estimates[column] + step * stride
        problem = replace(fit.problem, offset=fit.problem.linear_predictor(held, np.array([value])))
        scoring = checked_score(problem, free, fit.model_family, eta, fit.control)
        eta, rise = scoring.reached.eta, scoring.reached.deviance - fit.residual_deviance
        if rise / fit.dispersion <= -_ROUNDING:
            raise RlikeError(
                "profiling has found a better solution, so original fit had not converged"
            )
        if test == "Rao":
            rise = rao_score(problem, scoring, fit.design, intercept=False)
        root = math.sqrt(max(rise / fit.dispersion, 0))
        yield value, math.copysign(root, edge)
        if root >= abs(edge):
            return


def _crossings(values: Floats, roots: Floats, targets: Floats) -> Floats:
    """Sample a spline through the profile, and read the targets off it by straight lines."""
    grid = np.linspace(values[0], values[-1], 3 * len(values))
    heights, groups = np.unique(fmm_spline(values, roots)(grid), return_inverse=True)
    places = np.bincount(groups, grid) / np.bincount(groups)
    return np.interp(targets, heights, places, left=NA, right=NA)
