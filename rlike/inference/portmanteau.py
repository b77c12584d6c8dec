"""Tests that a series, such as a model's residuals, has no autocorrelation."""

from __future__ import annotations

from typing import Literal, TypeAlias

import numpy as np

from rlike.errors import RlikeError
from rlike.inference.htest import HTest, chi_squared_test
from rlike.inference.samples import data_label, numbers_in
from rlike.language import r_function
from rlike.values import Data

Kind: TypeAlias = Literal["Box-Pierce", "Ljung-Box"]


@r_function("Box.test", package="stats")
def box_test(x: Data, lag: int = 1, type: Kind = "Box-Pierce", fitdf: int = 0) -> HTest:
    """The test of the first `lag` autocorrelations together; `fitdf` parameters were fitted."""
    values, is_plain = numbers_in(x, "x"), type == "Box-Pierce"
    count, lags = len(values), np.arange(1, lag + 1)
    if not fitdf < lag < count or not np.isfinite(values).all():
        raise RlikeError("'x' must be finite and longer than 'lag', and 'lag' more than 'fitdf'")
    centred = values - values.mean()
    correlations = np.array([centred[k:] @ centred[:-k] for k in lags]) / (centred @ centred)
    weights = 1 if is_plain else (count + 2) / (count - lags)
    statistic = count * (weights * correlations**2).sum()
    method = "Box-Pierce test" if is_plain else "Box-Ljung test"
    return chi_squared_test(method, data_label(x=x), "X-squared", statistic, lag - fitdf)
