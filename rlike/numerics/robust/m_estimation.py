"""M-estimates of regression by iteratively reweighted least squares (Huber 1981)."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from rlike.errors import RlikeError
from rlike.numerics.arrays import Floats
from rlike.numerics.design import Design
from rlike.numerics.least_squares import Solution, Triangle
from rlike.numerics.order_statistics import MAD_CONSTANT, median

NORMAL_QUARTILE = 0.6745


class Problem(NamedTuple):
    """A regression. `precisions` are inverse variances, and `counts` say how often a row occurs."""

    design: Design
    y: Floats
    precisions: Floats | None = None
    counts: Floats | None = None

    def solve(self, weights: Floats | None) -> Solution:
        for prior in (self.precisions, self.counts):
            if prior is not None:
                weights = prior if weights is None else weights * prior
        return Triangle.of(self.design, self.y, weights).solve()

    def residuals(self, coefficients: Floats) -> Floats:
        """The residuals, scaled to have equal variances."""
        raw = self.y - self.design.times(np.where(np.isnan(coefficients), 0.0, coefficients))
        return raw if self.precisions is None else raw * np.sqrt(self.precisions)

    def total(self, values: Floats) -> float:
        return float(values.sum() if self.counts is None else values @ self.counts)

    @property
    def n(self) -> float:
        return len(self.y) if self.counts is None else float(self.counts.sum())


class Iteration(NamedTuple):
    """How to iterate. `scale` is a rule for renewing the scale, or a value to hold it at."""

    weigh: Callable[[Floats], Floats]
    scale: Literal["MAD", "Huber"] | float = "MAD"
    k2: float = 1.345
    most_steps: int = 20
    accuracy: float = 1e-4
    watched: Literal["resid", "coef", "w"] = "resid"


class MEstimate(NamedTuple):
    """The last step's fit and weights, and the relative change that each step made."""

    solution: Solution
    coefficients: Floats
    residuals: Floats
    weights: Floats
    scale: float
    changes: Floats
    converged: bool


def m_estimate(problem: Problem, first: Solution, start: Floats, plan: Iteration) -> MEstimate:
    """Iterate from the coefficients `start`. `first` is the least-squares fit."""
    state = {"coef": start, "resid": problem.residuals(start), "w": np.ones(len(problem.y))}
    scale = _first_scale(problem, state["resid"]) if isinstance(plan.scale, str) else plan.scale
    solution, converged = first, False
    changes: list[float] = []
    while not converged and len(changes) < plan.most_steps:
        if plan.scale == "MAD":
            scale = _median_size(state["resid"], problem.counts) / NORMAL_QUARTILE
        elif plan.scale == "Huber":
            scale = _proposal_2(problem, state["resid"], scale, plan.k2)
        if scale == 0:
            converged = True
            break
        old, weights = state[plan.watched], plan.weigh(state["resid"] / scale)
        if not (weights >= 0).all():
            raise RlikeError("'psi' gave a missing or negative weight")
        solution = problem.solve(weights)
        coefficients = solution.coefficients
        state = {"coef": coefficients, "resid": problem.residuals(coefficients), "w": weights}
        step = state[plan.watched] - old
        changes.append(math.sqrt(step @ step / max(1e-20, old @ old)))
        converged = changes[-1] <= plan.accuracy
    coefficients, residuals, weights = state.values()
    return MEstimate(
        solution, coefficients, residuals, weights, scale, np.array(changes), converged
    )


def _first_scale(problem: Problem, residuals: Floats) -> float:
    if problem.counts is None:
        return float(MAD_CONSTANT * median(np.abs(residuals)))
    return _median_size(residuals, problem.counts) / NORMAL_QUARTILE


def _median_size(residuals: Floats, counts: Floats | None) -> float:
    sizes = np.abs(residuals)
    if counts is None:
        return float(median(sizes))
    order = sizes.argsort()
    shares = counts[order].cumsum() / counts.sum()
    middle = int(shares.searchsorted(0.5))
    return float(sizes[order[middle : middle + (1 if shares[middle] > 0.5 else 2)]].mean())


def _proposal_2(problem: Problem, residuals: Floats, scale: float, k: float) -> float:
    inside = math.erf(k / math.sqrt(2))
    expected = inside + k * k * (1 - inside) - k * math.sqrt(2 / math.pi) * math.exp(-k * k / 2)
    clipped = problem.total(np.minimum(residuals**2, (k * scale) ** 2))
    return math.sqrt(clipped / ((problem.n - problem.design.n_columns) * expected))


def coefficient_scale(problem: Problem, pulls: Floats, slopes: Floats) -> float:
    """What stands for sigma in standard errors, from psi (in units of y) and its derivative."""
    n, p = problem.n, problem.design.n_columns
    mean_slope = problem.total(slopes) / n
    if n <= p or mean_slope == 0:
        return math.nan
    variance = problem.total((slopes - mean_slope) ** 2) / (n - 1)
    correction = 1 + p * variance / (n * mean_slope**2)
    return math.sqrt(problem.total(pulls**2) / (n - p)) * correction / mean_slope
