"""Generalised linear models by iteratively reweighted least squares (Fisher scoring).

R reports the weights and the triangle of the last step taken, not those at the point it reached,
and its standard errors depend on that from about the fifth digit. So the steps here, and the rule
for stopping, are R's.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rlike.errors import RlikeError, warn
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.design import Design
from rlike.numerics.least_squares import DEFAULT_TOL, Solution, Triangle
from rlike.numerics.links import LINKS
from rlike.numerics.threads import map_in_threads, split_rows
from rlike.numerics.variances import variance_function

_ROWS_IN_CACHE = 2**14
_PASSES_A_ROW = 8


class Control(NamedTuple):
    """Stop when the deviance changes by less than `epsilon` of itself, or after `maxit` steps."""

    epsilon: float = 1e-8
    maxit: int = 25
    report: Callable[[int, float], None] | None = None

    @property
    def tol(self) -> float:
        """The tolerance for aliased columns."""
        return min(DEFAULT_TOL, self.epsilon / 1000)


class Point(NamedTuple):
    """A linear predictor, with the weighted regression that gives the next step from it."""

    eta: Floats
    mu: Floats
    deviance: float
    is_valid: bool
    working_response: Floats
    working_weights: Floats


class Scoring(NamedTuple):
    """Where the steps ended. The last was the regression `solution`, made at the point `before`."""

    coefficients: Floats
    reached: Point
    before: Point
    triangle: Triangle
    solution: Solution
    iterations: int
    converged: bool
    boundary: bool


@dataclass(frozen=True)
class Problem:
    """All of a generalised linear model but its design. `link` is a name."""

    link: str
    variance: str | float
    y: Floats
    weights: Floats
    offset: Floats | None

    def at(self, eta: Floats) -> Point:
        """Evaluate everything in one pass, a cache's worth of rows at a time."""
        link, variance = LINKS[self.link], variance_function(self.variance)
        mu, response, weights = (np.empty(len(eta)) for _ in range(3))

        def evaluate(rows: slice) -> tuple[float, bool]:
            y, predictor, prior = self.y[rows], eta[rows], self.weights[rows]
            mean = mu[rows] = link.inverse(predictor)
            slope = link.slope(predictor)
            linear = predictor if self.offset is None else predictor - self.offset[rows]
            np.add(linear, (y - mean) / slope, out=response[rows])
            np.divide(prior * slope * slope, variance.of_mean(mean), out=weights[rows])
            response[rows][weights[rows] == 0] = 0
            is_valid = link.allows(predictor) and variance.allows(mean)
            return float(prior @ variance.deviances(y, mean)), is_valid

        def evaluate_part(part: slice) -> list[tuple[float, bool]]:
            starts = range(part.start, part.stop, _ROWS_IN_CACHE)
            return [evaluate(slice(at, min(at + _ROWS_IN_CACHE, part.stop))) for at in starts]

        with np.errstate(all="ignore"):
            parts = map_in_threads(evaluate_part, split_rows(len(eta), _PASSES_A_ROW))
        deviances, validities = zip(*(each for part in parts for each in part), strict=True)
        return Point(eta, mu, sum(deviances), all(validities), response, weights)

    def deviances(self, mu: Floats) -> Floats:
        """Each row's share of the deviance."""
        with np.errstate(all="ignore"):
            return self.weights * variance_function(self.variance).deviances(self.y, mu)

    def working_residuals(self, point: Point) -> Floats:
        return (self.y - point.mu) / LINKS[self.link].slope(point.eta)

    def linear_predictor(self, design: Design, coefficients: Floats) -> Floats:
        eta = design.times(coefficients)
        return eta if self.offset is None else np.add(eta, self.offset, out=eta)


class NonFiniteDesignError(RlikeError):
    """The weighted regression of a step held a number that is not finite."""


def score(
    problem: Problem, design: Design, eta: Floats, control: Control, start: Floats | None = None
) -> Scoring:
    """Step from the linear predictor `eta`. `start` is a safe place to retreat towards."""
    if not design.n_columns:
        eta = problem.linear_predictor(design, np.empty(0))
    point, boundary, converged = problem.at(eta), False, False
    if not point.is_valid:
        raise RlikeError("cannot find valid starting values: please specify some")
    for iteration in range(1, control.maxit + 1):
        before = point
        triangle = Triangle.of(design, before.working_response, before.working_weights)
        if not triangle.is_finite:
            raise NonFiniteDesignError(f"the fit is not finite at iteration {iteration}")
        solution = triangle.solve(control.tol)
        target = np.where(solution.aliased, 0.0, solution.coefficients)
        start, point = _step(problem, design, start, target, control, iteration)
        boundary |= start is not target
        if abs(point.deviance - before.deviance) < control.epsilon * (abs(point.deviance) + 0.1):
            converged = True
            break
    assert start is not None
    coefficients = np.where(solution.aliased, NA, start)
    steps = iteration if design.n_columns else 0
    return Scoring(coefficients, point, before, triangle, solution, steps, converged, boundary)


def _step(
    problem: Problem,
    design: Design,
    origin: Floats | None,
    target: Floats,
    control: Control,
    iteration: int,
) -> tuple[Floats, Point]:
    """Go to `target`, or as many times half way back as it takes to be within bounds."""
    point = problem.at(problem.linear_predictor(design, target))
    if control.report:
        control.report(iteration, point.deviance)
    faults: dict[str, Callable[[Point], bool]] = {
        "step size truncated due to divergence": lambda at: not np.isfinite(at.deviance),
        "step size truncated: out of bounds": lambda at: not at.is_valid,
    }
    for message, has_fault in faults.items():
        if not has_fault(point):
            continue
        if origin is None:
            raise RlikeError(
                "no valid set of coefficients has been found: please supply starting values"
            )
        warn(message)
        for _ in range(control.maxit):
            target = (target + origin) / 2
            if not has_fault(point := problem.at(problem.linear_predictor(design, target))):
                break
        else:
            raise RlikeError("cannot correct the step size; try other starting values")
    return target, point
