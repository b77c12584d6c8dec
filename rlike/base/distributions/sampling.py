"""Random samples, permutations and noise."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from rlike.base.distributions.draws import runif
from rlike.base.distributions.elementwise import entry_for_entry, for_caller
from rlike.base.vectors.operands import count_operand, numeric_operand, vector_operand
from rlike.errors import RlikeError
from rlike.language import r_function
from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.decimals import round_decimals
from rlike.numerics.random.sampling import sample_positions
from rlike.numerics.random.stream import current_stream
from rlike.values import Data, Vector, to_r

_LARGEST_POPULATION = 4.5e15


@r_function("sample")
def sample(x: Data, size: float | None = None, replace: bool = False, prob: Data = None) -> Any:
    """A random sample of the entries of `x`, or of 1 to `x` if that is a single number."""
    population = vector_operand(to_r(x), "sample")
    is_number = population.is_numeric and population.kind != "logical" and len(population) == 1
    if is_number and 1 <= population.data[0] < np.inf:
        return sample_int(population.data[0], size, replace, prob)
    drawn = population.take(_positions(len(population), size, replace, prob))
    return for_caller(
        drawn.with_only(population.attrs | drawn.attrs) if population.is_frame else drawn, x
    )


@r_function("sample.int")
def sample_int(
    n: float, size: float | None = None, replace: bool = False, prob: Data = None
) -> Ints:
    """A random sample of the numbers 1 to `n`."""
    return _positions(n, size, replace, prob) + 1


def _positions(n: float, size: float | None, replace: bool, prob: Data) -> Ints:
    count = count_operand(n if size is None else size, "size")
    if not 0 <= n <= _LARGEST_POPULATION or (count and n < 1):
        raise RlikeError(f"cannot take a sample from a population of {n:g}")
    if count > n and not replace:
        raise RlikeError(
            f"cannot take a sample of {count} from a population of {n:g} when 'replace = FALSE'"
        )
    weights = None if prob is None else checked_weights(prob, int(n), 1 if replace else count)
    return sample_positions(current_stream(), int(n), count, replace, weights)


def checked_weights(prob: Data, length: int | None, needed: int) -> Floats:
    """The weights in `prob`, of which at least `needed` must be positive."""
    weights = numeric_operand(prob, "sample").data
    if length is not None and len(weights) != length:
        raise RlikeError(f"incorrect number of probabilities: {len(weights)} for {length} entries")
    if not ((weights >= 0) & (weights < np.inf)).all():
        raise RlikeError("'prob' has a negative, infinite or missing value")
    if np.count_nonzero(weights) < needed:
        raise RlikeError("too few positive probabilities")
    return weights


@r_function("jitter")
def jitter(x: Data, factor: float = 1, amount: float | None = None) -> Any:
    """The numbers with uniform noise added, by default up to a fifth of their smallest gap."""
    vector = numeric_operand(x, "jitter")
    finite = vector.data[np.isfinite(vector.data)]
    if not len(finite):
        return x
    extent = float(np.ptp(finite)) or abs(finite[0]) or 1.0
    if amount is None:
        distinct = np.unique(round_decimals(finite, 3 - math.floor(math.log10(extent))))
        gap = np.diff(distinct).min() if len(distinct) > 1 else (distinct[0] or extent) / 10
        amount = factor / 5 * abs(gap)
    reach = amount or factor * (extent / 50)
    noisy = vector.data + runif(len(vector), -reach, reach)
    return entry_for_entry(Vector("double", noisy, vector.attrs), x)
