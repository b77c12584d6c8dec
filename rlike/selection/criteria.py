"""Akaike's criterion with its correction for small samples."""

from __future__ import annotations

from typing import Any, overload

import numpy as np

from rlike.display import Table
from rlike.language import r_function
from rlike.models.likelihood import information_criterion
from rlike.numerics.arrays import Floats
from rlike.values import Data


def small_sample_penalty(parameters: Floats | float, n_observations: float) -> Floats:
    """What AICc adds to AIC. It is infinite unless there are two observations to spare."""
    spare = np.maximum(n_observations - np.asarray(parameters) - 1, 0)
    with np.errstate(divide="ignore"):
        return 2 * parameters * (parameters + 1) / spare


@overload
def aicc(object: Data) -> float: ...
@overload
def aicc(object: Data, other: Data, /, *others: Data) -> Table: ...
@r_function("AICc", "aicc", package="rlike")
def aicc(object: Data, *others: Data) -> Any:
    """AIC + 2k(k + 1)/(n - k - 1), where k counts the variance too. Several models give a table."""
    return information_criterion(
        "AICc", (object, *others), lambda df, n: 2 * df + small_sample_penalty(df, n)
    )
