"""What each family makes of a response: its checks, its starting means and its likelihood."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
import scipy

from rlike.errors import RlikeError, warn
from rlike.formulas.frame import ModelFrame
from rlike.models.generalized.families import Family
from rlike.models.linear import refuse_non_finite
from rlike.numerics.arrays import NA, Floats

_WHOLE_ENOUGH = 1e-3


class Response(NamedTuple):
    """For a binomial, `y` is a proportion, and `trials` are the totals of a two-column response."""

    y: Floats
    weights: Floats
    trials: Floats | None = None


def read_response(frame: ModelFrame, family: Family) -> Response:
    weights = np.ones(frame.n_rows) if frame.weights is None else frame.weights
    is_binomial, label = family.family.endswith("binomial"), frame.terms.variable_labels[0]
    if is_binomial and frame.response is not None and frame.response.is_factor:
        return Response((frame.response.codes > 0).astype(float), weights)
    y = frame.numeric_response()
    if not np.isfinite(y).all():
        refuse_non_finite(frame)
    if is_binomial:
        return _proportions(y, weights, label, family.family == "binomial")
    if y.ndim > 1:
        raise RlikeError(
            f"the {family.family} family needs one column, but {label} has {y.shape[1]}"
        )
    if family.is_for_counts and y.min() < 0:
        raise RlikeError(
            f"negative values not allowed for the '{family.family}' family, in {label}"
        )
    if family.family in ("Gamma", "inverse.gaussian") and y.min() <= 0:
        raise RlikeError(
            f"non-positive values not allowed for the '{family.family}' family, in {label}"
        )
    return Response(y, weights)


def _proportions(y: Floats, weights: Floats, label: str, needs_counts: bool) -> Response:
    if y.ndim == 1:
        y = np.where(weights == 0, 0, y)
        if y.min() < 0 or y.max() > 1:
            raise RlikeError(
                f"y values must be 0 <= y <= 1, but {label} runs from {y.min():g} to {y.max():g}; "
                "give counts as cbind(successes, failures)"
            )
        if needs_counts and not _are_whole(weights * y):
            warn("non-integer #successes in a binomial glm!")
        return Response(y, weights)
    if y.shape[1] != 2 or y.min() < 0:
        raise RlikeError(f"{label} must be two columns of counts: successes and failures")
    if needs_counts and not _are_whole(y):
        warn("non-integer counts in a binomial glm!")
    trials = y.sum(axis=1)
    return Response(y[:, 0] / np.where(trials == 0, 1, trials), weights * trials, trials)


def _are_whole(values: Floats, tolerance: float = _WHOLE_ENOUGH) -> bool:
    return bool(np.abs(values - np.rint(values)).max() <= tolerance)


def starting_means(response: Response, family: Family) -> Floats:
    """The response, moved a little way inside the range of the mean."""
    y = response.y
    if family.family.endswith("binomial"):
        trials = response.weights if response.trials is None else response.trials
        return (trials * y + 0.5) / (trials + 1)
    if family.family.endswith("poisson"):
        return y + 0.1
    if family.is_for_counts:
        return y + (y == 0) / 6
    if family.varfun == "mu(1-mu)":
        return np.clip(y, 0.001, 0.999)
    return y if family.varfun == "constant" else y + 0.1 * (y == 0)


def misfit(response: Response, family: Family, mu: Floats, deviance: float) -> float:
    """The AIC, apart from the penalty for the coefficients. A quasi family has none."""
    y, weights, _ = response
    total = weights.sum()
    with np.errstate(all="ignore"):
        if not isinstance(family.varfun, str):
            return -2 * negative_binomial_likelihood(y, mu, weights, family.varfun)
        match family.family:
            case "binomial":
                return _binomial_misfit(response, mu)
            case "poisson":
                return _poisson_misfit(response, mu)
            case "gaussian":
                return (
                    len(y) * (np.log(math.tau * deviance / len(y)) + 1) + 2 - np.log(weights).sum()
                )
            case "Gamma":
                shape = total / np.float64(deviance)
                logs = shape * (np.log(shape * y / mu) - y / mu) - np.log(y)
                return 2 - 2 * (weights @ logs - total * scipy.special.gammaln(shape))
            case "inverse.gaussian":
                return (
                    total * (np.log(math.tau * deviance / total) + 1) + 3 * weights @ np.log(y) + 2
                )
    return NA


def _binomial_misfit(response: Response, mu: Floats) -> float:
    y, weights, given = response
    sizes = given if given is not None and given.max() > 1 else weights
    successes = np.rint(sizes * y)
    failures = np.rint(sizes) - successes
    logs = successes * np.log(mu) + failures * np.log(1 - mu)
    mixed = np.flatnonzero(successes * failures > 0)
    ways = scipy.special.betaln(successes[mixed] + 1, failures[mixed] + 1)
    logs[mixed] -= ways + np.log(successes[mixed] + failures[mixed] + 1)
    return -2 * np.where(sizes > 0, weights / sizes, 0) @ logs


def _poisson_misfit(response: Response, mu: Floats) -> float:
    y, weights, _ = response
    if not _are_whole(y, 1e-7):
        warn("non-integer counts in a poisson glm, so its AIC is infinite")
        return math.inf
    return -2 * weights @ (y * np.log(mu) - mu - scipy.special.gammaln(y + 1))


def negative_binomial_likelihood(y: Floats, mu: Floats, weights: Floats, theta: float) -> float:
    """The logarithm of the likelihood."""
    log_gamma = scipy.special.gammaln
    ways = log_gamma(theta + y) - log_gamma(theta) - log_gamma(y + 1)
    logs = theta * math.log(theta) + y * np.log(mu + (y == 0)) - (theta + y) * np.log(theta + mu)
    return float(weights @ (ways + logs))
