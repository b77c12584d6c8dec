"""From an alternative hypothesis to p-values and the ends of confidence intervals."""

from __future__ import annotations

from typing import Literal, TypeAlias

import scipy

from rlike.errors import RlikeError
from rlike.numerics.arrays import Floats

Alternative: TypeAlias = Literal["two.sided", "less", "greater"]


def choose_tail(alternative: Alternative, lower: float, upper: float) -> float:
    """The p-value, from the chances of a statistic this low and this high."""
    if alternative == "two.sided":
        return float(min(2 * min(lower, upper), 1.0))
    return float(lower if alternative == "less" else upper)


def normal_p_value(z: float, alternative: Alternative) -> float:
    return choose_tail(alternative, scipy.special.ndtr(z), scipy.special.ndtr(-z))


def t_p_value(t: float, df: float, alternative: Alternative) -> float:
    return choose_tail(alternative, scipy.special.stdtr(df, t), scipy.special.stdtr(df, -t))


def symmetric_p_value(count: float, cumulative: Floats, alternative: Alternative) -> float:
    """The exact p-value of a count from 0, given its symmetric distribution function."""
    return choose_tail(alternative, cumulative[round(count)], cumulative[-1 - round(count)])


def tail_areas(alternative: Alternative, conf_level: float) -> tuple[float, float]:
    """The chances that the truth lies below a confidence interval, and above it."""
    if not 0 <= conf_level <= 1:
        raise RlikeError(f"'conf.level' must be a single number between 0 and 1, not {conf_level}")
    alpha = 1 - conf_level
    if alternative == "two.sided":
        return alpha / 2, alpha / 2
    return (0.0, alpha) if alternative == "less" else (alpha, 0.0)
