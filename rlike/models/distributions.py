"""The tail areas and quantiles that the tables of a model need."""

from __future__ import annotations

import math

import numpy as np
import scipy

from rlike.errors import RlikeError
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import format_numbers


def two_sided_p(statistics: Floats, df: float) -> Floats:
    """From Student's t; from the normal if `df` is infinite."""
    below = -np.abs(statistics)
    return 2 * (scipy.special.ndtr(below) if math.isinf(df) else scipy.special.stdtr(df, below))


def f_tail(statistics: Floats | float, df: Floats | float, scale_df: float) -> Floats:
    if math.isinf(scale_df):
        return scipy.special.chdtrc(df, statistics * df)
    return scipy.special.fdtrc(df, scale_df, statistics)


def half_width(level: float, df: float) -> float:
    """The standard errors on each side of an estimate that give a confidence of `level`."""
    if not 0 <= level <= 1:
        raise RlikeError(f"'level' must be between 0 and 1, such as 0.95, but is {level:g}")
    tail = (1 - level) / 2
    return -float(scipy.special.ndtri(tail) if math.isinf(df) else scipy.special.stdtrit(df, tail))


def limit_labels(level: float) -> list[str]:
    """Such as `2.5 %` and `97.5 %`."""
    tail = (1 - level) / 2
    percents = format_numbers([100 * tail, 100 * (1 - tail)], 3, scipen=100, pad=False)
    return [f"{percent} %" for percent in percents]
