"""Counting and listing combinations."""

from __future__ import annotations

import itertools
import math

import numpy as np
import scipy

from rlike.base.vectors.combine import concatenate
from rlike.base.vectors.maths import entrywise
from rlike.base.vectors.operands import vector_operand
from rlike.errors import RlikeError
from rlike.language import Dots, Function, r_function
from rlike.numerics.arrays import Floats
from rlike.numerics.distributions.discrete import log_choose
from rlike.values import Value, Vector, as_vector, check_length, integer, r_list

# Up to this many factors the product is more exact than the gamma functions.
_FEW_FACTORS = 30


def _binomial(n: Floats, k: Floats) -> Floats:
    k = np.rint(k)
    is_whole = n == np.rint(n)
    top = np.where(n < 0, k - n - 1, n)
    factors = np.where(is_whole, np.minimum(k, top - k), k)
    product = np.ones(len(top))
    for j in range(1, int(factors[factors < _FEW_FACTORS].max(initial=0)) + 1):
        product = np.where(j <= factors, product * ((top - j + 1) / j), product)
    size = np.where(factors < _FEW_FACTORS, product, scipy.special.binom(top, factors))
    size = np.where(factors < 0, 0, np.where(is_whole, np.rint(size), size))
    return np.where((n < 0) & (k % 2 == 1), 0 - size, size)


def _log_binomial(n: Floats, k: Floats) -> Floats:
    size, k = np.abs(_binomial(n, k)), np.rint(k)
    return np.where(np.isinf(size), log_choose(n, k), np.log(size))


@r_function("choose")
def _choose(n: Vector, k: Vector) -> Vector:
    return entrywise("choose", _binomial, n, k)


@r_function("lchoose")
def _lchoose(n: Vector, k: Vector) -> Vector:
    return entrywise("lchoose", _log_binomial, n, k)


@r_function("combn", package="utils")
def _combn(
    x: Value,
    m: int,
    FUN: Function | None = None,
    simplify: bool = True,
    *,
    dots: Dots,
) -> Vector:
    items = vector_operand(x, "combn")
    if items.is_numeric and len(items) == 1 and items.data[0] > 0 and items.data[0] % 1 == 0:
        items = integer(np.arange(check_length(items.data[0])) + 1)
    if not 0 <= m <= len(items):
        raise RlikeError(f"cannot choose m = {m} of {len(items)} items")
    check_length(float(scipy.special.comb(len(items), m)) * m)
    count = math.comb(len(items), m)
    flat = itertools.chain.from_iterable(itertools.combinations(range(len(items)), m))
    positions = np.fromiter(flat, np.intp, count * m)
    if FUN is None and simplify:
        return items.pick(positions, items.element_attrs()).with_attrs(dim=integer([m, count]))
    subsets = map(items.take, positions.reshape(count, m))
    results = [subset if FUN is None else FUN(subset, dots) for subset in subsets]
    if not simplify:
        return r_list(results)
    parts = list(map(as_vector, results))
    if len(set(map(len, parts))) > 1:
        raise RlikeError("FUN gave results of different lengths; use simplify = FALSE")
    shape = parts[0].dim or ((len(parts[0]),) if len(parts[0]) > 1 else ())
    return concatenate(parts).with_attrs(dim=integer([*shape, count]))
