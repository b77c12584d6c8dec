"""From a model frame and a family to the parts of a generalised fit."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.formulas.frame import ModelFrame
from rlike.language import r_function
from rlike.models.generalized.families import Family
from rlike.models.generalized.responses import Response, misfit, read_response, starting_means
from rlike.models.linear import check_weights
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import format_numbers
from rlike.numerics.design import Design
from rlike.numerics.links import EPSILON
from rlike.numerics.reweighting import Control, NonFiniteDesignError, Problem, Scoring, score
from rlike.session import current_session
from rlike.values import Data, to_floats, to_python, to_vector

_NEXT_TO_NOTHING = 10 * EPSILON


class Start(NamedTuple):
    """Where to begin, if the caller knows: linear predictors win, and then coefficients."""

    coefficients: Floats | None = None
    eta: Floats | None = None
    mu: Floats | None = None

    @classmethod
    def of(cls, coefficients: Data, frame: ModelFrame) -> Start:
        columns = ("(etastart)", "(mustart)")
        eta, mu = (frame.numbers(name) if name in frame.named else None for name in columns)
        return cls(None if coefficients is None else to_floats(coefficients), eta, mu)


@r_function("glm.control", package="stats")
def glm_control(epsilon: float = 1e-8, maxit: float = 25, trace: bool = False) -> dict[str, Any]:
    """When `glm` stops: at a relative change in deviance of `epsilon`, or after `maxit` steps."""
    if not epsilon > 0:
        raise RlikeError("value of 'epsilon' must be > 0")
    if not maxit >= 1:
        raise RlikeError("maximum number of iterations must be > 0")
    return {"epsilon": float(epsilon), "maxit": float(maxit), "trace": bool(trace)}


def as_control(given: Data, **settings: Any) -> Control:
    """The settings of `given`, a list such as `glm_control` makes, or else those passed by name."""
    if given is not None:
        settings = to_python(to_vector(given)) or {}
        if unknown := sorted(set(settings) - {"epsilon", "maxit", "trace"}):
            raise UnsupportedError(f"'control' takes epsilon, maxit and trace, not {unknown[0]}")
    epsilon, maxit, trace = glm_control(**settings).values()
    return Control(epsilon, int(maxit), _report_step if trace else None)


def _report_step(iteration: int, deviance: float) -> None:
    current_session().write(
        f"Deviance = {format_numbers([deviance])[0]} Iterations - {iteration}\n"
    )


def fit_generalized(
    frame: ModelFrame, design: Design, family: Family, control: Control, start: Start | None = None
) -> dict[str, Any]:
    """The fields of a `GeneralizedFit` that depend on its frame and design."""
    check_weights(frame)
    observed, start = read_response(frame, family), start or Start()
    problem = Problem(family.link, family.varfun, observed.y, observed.weights, frame.offset)
    if start.coefficients is not None and len(start.coefficients) != design.n_columns:
        raise RlikeError(
            f"'start' has {len(start.coefficients)} values, "
            f"but the model has {design.n_columns} coefficients"
        )
    eta = start.eta
    if eta is None and start.coefficients is not None:
        eta = problem.linear_predictor(design, start.coefficients)
    if eta is None:
        eta = starting_predictor(observed, family, start.mu)
    try:
        scoring = checked_score(problem, design, family, eta, control, start.coefficients)
    except NonFiniteDesignError:
        frame.refuse_non_finite()
        raise
    return {
        "triangle": scoring.triangle,
        "solution": scoring.solution,
        "observed": observed,
        "problem": problem,
        "scoring": scoring,
        "misfit": float(misfit(observed, family, scoring.reached.mu, scoring.reached.deviance)),
    }


def starting_predictor(observed: Response, family: Family, mu: Floats | None = None) -> Floats:
    with np.errstate(all="ignore"):
        eta = family.linkfun(starting_means(observed, family) if mu is None else mu)
    if not np.isfinite(eta).all():
        raise RlikeError("cannot find valid starting values: please specify some")
    return eta


def checked_score(
    problem: Problem,
    design: Design,
    family: Family,
    eta: Floats,
    control: Control,
    start: Floats | None = None,
) -> Scoring:
    """Fisher scoring, with R's warnings about where it ended."""
    scoring = score(problem, design, eta, control, start)
    mu = scoring.reached.mu
    if not scoring.converged:
        warn("glm.fit: algorithm did not converge")
    if scoring.boundary:
        warn("glm.fit: algorithm stopped at boundary value")
    if family.family == "binomial" and min(mu.min(), 1 - mu.max()) < _NEXT_TO_NOTHING:
        warn("glm.fit: fitted probabilities numerically 0 or 1 occurred")
    if family.family == "poisson" and mu.min() < _NEXT_TO_NOTHING:
        warn("glm.fit: fitted rates numerically 0 occurred")
    return scoring
