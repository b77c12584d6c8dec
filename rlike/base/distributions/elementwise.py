"""How R's d, p and q functions treat their arguments: recycling, NA, attributes and warnings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from rlike.base.vectors.operands import numeric_operand
from rlike.display import UnnamedInR, as_result
from rlike.errors import warn
from rlike.numerics.arrays import Floats, has_na
from rlike.numerics.distributions.distribution import Counts, Distribution, Tails, is_whole
from rlike.numerics.threads import entry_by_entry
from rlike.values import Data, RowNames, Vector
from rlike.values.recycling import recycled

Family = TypeVar("Family", bound=Tails)


def density(family: Callable[..., Distribution], arguments: Sequence[Data], log: bool) -> Any:
    """The density at the first argument, of the family whose parameters are the others."""

    fractions: list[float] = []

    def compute(distribution: Distribution, x: Floats) -> Floats:
        if isinstance(distribution, Counts) and np.count_nonzero(x != np.rint(x)):
            fractions.extend(x[~is_whole(x) & np.isfinite(x)][:1])
        return distribution.log_density(x) if log else distribution.density(x)

    result = _evaluate(compute, family, arguments)
    if fractions:
        warn(f"non-integer x = {fractions[0]:f}")
    return result


def probability(
    family: Callable[..., Tails], arguments: Sequence[Data], lower_tail: bool, log_p: bool
) -> Any:
    def compute(distribution: Tails, q: Floats) -> Floats:
        return (distribution.log_tail if log_p else distribution.tail)(q, lower_tail)

    return _evaluate(compute, family, arguments)


def quantile(
    family: Callable[..., Tails], arguments: Sequence[Data], lower_tail: bool, log_p: bool
) -> Any:
    def compute(distribution: Tails, p: Floats) -> Floats:
        if log_p:
            return np.where(p <= 0, distribution.quantile_of_log(p, lower_tail), np.nan)
        return np.where((p >= 0) & (p <= 1), distribution.quantile(p, lower_tail), np.nan)

    return _evaluate(compute, family, arguments)


def numeric_argument(argument: Data, function: str) -> Vector:
    """As `numeric_operand`, but quicker for the plain numbers that most parameters are."""
    if type(argument) in (int, float):
        return Vector("double", np.array([argument], float))
    return numeric_operand(argument, function)


def _evaluate(
    compute: Callable[[Family, Floats], Floats],
    family: Callable[..., Family],
    arguments: Sequence[Data],
) -> Any:
    vectors = [numeric_argument(argument, "a distribution function") for argument in arguments]
    if not all(map(len, vectors)):
        return np.empty(0)
    longest = max(vectors, key=len)
    arrays = [v.data if len(v) == 1 else recycled(v.data, len(longest)) for v in vectors]

    def where_valid(x: Floats, *parameters: Floats) -> Floats:
        distribution = family(*parameters)
        values, valid = compute(distribution, x), distribution.is_valid()
        return np.where(valid, values, np.nan) if np.count_nonzero(valid) < len(valid) else values

    with np.errstate(all="ignore"):
        values = entry_by_entry(where_valid, *arrays)
    if has_na(values) or has_na(arrays[0]):
        values = _with_missing(values, arrays)
    return entry_for_entry(Vector("double", values, longest.attrs), arguments[0])


def _with_missing(values: Floats, arguments: list[Floats]) -> Floats:
    """Pass on the arguments' NA and NaN, and warn of any others."""
    made_here = np.isnan(values)
    for argument in arguments:
        missing = np.isnan(argument)
        made_here &= ~missing
        values = np.where(missing, argument, values)
    if made_here.any():
        warn("NaNs produced")
    return values


def for_caller(result: Vector, argument: Data) -> Any:
    """The result as an R value if the argument was one, and otherwise as Python's."""
    return result if isinstance(argument, Vector) else as_result(result)


def entry_for_entry(result: Vector, argument: Data) -> Any:
    """As `for_caller`, but the result for each entry of a Series is on that Series' index."""
    if isinstance(argument, pd.Series) and len(argument) == len(result) and not result.attrs:
        return UnnamedInR.of(result.data, RowNames(argument.index))
    return for_caller(result, argument)
