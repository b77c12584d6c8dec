"""The link functions of generalised linear models.

As in R, an inverse link stays a rounding error inside the range of the mean, and its slope stays
above zero, so that a fit that is running off to infinity still has finite weights.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
import scipy

from rlike.numerics.arrays import Floats

Curve: TypeAlias = Callable[[Floats], Floats]

EPSILON = sys.float_info.epsilon
_LARGEST_LOGIT = 30
_LARGEST_EXPONENT = 700


class Link(NamedTuple):
    """`forward` takes a mean to a linear predictor, and `slope` is the derivative of `inverse`."""

    forward: Curve
    inverse: Curve
    slope: Curve
    allows: Callable[[Floats], bool] = lambda _: True


def _odds(eta: Floats) -> Floats:
    odds = np.exp(eta)
    if len(eta) and not max(eta.max(), -eta.min()) <= _LARGEST_LOGIT:
        odds[eta < -_LARGEST_LOGIT], odds[eta > _LARGEST_LOGIT] = EPSILON, 1 / EPSILON
    return odds


def _logistic(eta: Floats) -> Floats:
    odds = _odds(eta)
    return odds / (1 + odds)


def _logistic_slope(eta: Floats) -> Floats:
    odds = _odds(eta)
    return np.maximum(odds / np.square(1 + odds), EPSILON)


def _inside_unit(means: Floats) -> Floats:
    return np.clip(means, EPSILON, 1 - EPSILON)


def _exp(eta: Floats) -> Floats:
    return np.maximum(np.exp(eta), EPSILON)


def _gumbel_density(eta: Floats) -> Floats:
    rate = np.exp(np.minimum(eta, _LARGEST_EXPONENT))
    return np.maximum(rate * np.exp(-rate), EPSILON)


def all_positive(values: Floats) -> bool:
    return bool(values.min() > 0 and values.max() < np.inf)


LINKS = {
    "identity": Link(lambda mu: mu, lambda eta: eta, np.ones_like),
    "log": Link(np.log, _exp, _exp),
    "logit": Link(lambda mu: np.log(mu / (1 - mu)), _logistic, _logistic_slope),
    "probit": Link(
        lambda mu: scipy.special.ndtri(mu),
        lambda eta: _inside_unit(scipy.special.ndtr(eta)),
        lambda eta: np.maximum(np.exp(-0.5 * eta * eta) / np.sqrt(2 * np.pi), EPSILON),
    ),
    "cauchit": Link(
        lambda mu: np.tan(np.pi * (mu - 0.5)),
        lambda eta: _inside_unit(np.arctan2(1, -eta) / np.pi),
        lambda eta: np.maximum(1 / (np.pi * (1 + eta * eta)), EPSILON),
    ),
    "cloglog": Link(
        lambda mu: np.log(-np.log1p(-mu)),
        lambda eta: _inside_unit(-np.expm1(-np.exp(eta))),
        _gumbel_density,
    ),
    "sqrt": Link(np.sqrt, np.square, lambda eta: 2 * eta, all_positive),
    "inverse": Link(
        np.reciprocal, np.reciprocal, lambda eta: -1 / (eta * eta), lambda e: all_positive(abs(e))
    ),
    "1/mu^2": Link(
        lambda mu: 1 / (mu * mu),
        lambda eta: 1 / np.sqrt(eta),
        lambda eta: -0.5 / eta**1.5,
        all_positive,
    ),
}
