"""The variance functions of generalised linear models, each with the deviance it implies."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rlike.numerics.arrays import Floats
from rlike.numerics.links import Curve, all_positive


class Variance(NamedTuple):
    """`deviances(y, mu)` is each row's share of the deviance, at a weight of one."""

    of_mean: Curve
    deviances: Callable[[Floats, Floats], Floats]
    allows: Callable[[Floats], bool]


def _y_log_ratio(y: Floats, mu: Floats) -> Floats:
    """y log(y / mu), which is zero where y is. It is several times as quick as SciPy's xlogy."""
    return y * np.log(y / mu + (y == 0))


VARIANCES = {
    "constant": Variance(np.ones_like, lambda y, mu: np.square(y - mu), lambda _: True),
    "mu(1-mu)": Variance(
        lambda mu: mu * (1 - mu),
        lambda y, mu: 2 * (_y_log_ratio(y, mu) + _y_log_ratio(1 - y, 1 - mu)),
        lambda mu: bool(mu.min() > 0 and mu.max() < 1),
    ),
    "mu": Variance(lambda mu: mu, lambda y, mu: 2 * (_y_log_ratio(y, mu) - (y - mu)), all_positive),
    "mu^2": Variance(
        np.square,
        lambda y, mu: np.maximum(2 * ((y - mu) / mu - np.log((y + (y == 0)) / mu)), 0),
        all_positive,
    ),
    "mu^3": Variance(lambda mu: mu**3, lambda y, mu: np.square((y - mu) / mu) / y, all_positive),
}


def variance_function(kind: str | float) -> Variance:
    """One by its name, or the negative binomial's by its shape theta."""
    if isinstance(kind, str):
        return VARIANCES[kind]
    return Variance(
        lambda mu: mu + mu * mu / kind,
        lambda y, mu: (
            2 * (y * np.log(np.maximum(y, 1) / mu) - (y + kind) * np.log((y + kind) / (mu + kind)))
        ),
        all_positive,
    )
