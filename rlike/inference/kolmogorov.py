"""The Kolmogorov-Smirnov tests of one sample against a distribution, and of two samples."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, ClassVar, TypeAlias

import numpy as np
import scipy

from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.inference.htest import HTest, named
from rlike.inference.samples import (
    FormulaOptions,
    Subset,
    data_label,
    numbers_in,
    one_or_two_samples,
)
from rlike.inference.tails import Alternative
from rlike.language import Formula, Function, calling_environment, find_function, r_function
from rlike.numerics.arrays import Bools, Floats, Ints, without_na
from rlike.values import Data, Vector, double, record, to_r

_EXACT_SAMPLE = 100
_EXACT_PRODUCT = 10_000
_STATISTIC_NAMES = {"two.sided": "D", "greater": "D^+", "less": "D^-"}

# The statistic, its p-value, and whether that is exact.
_Outcome: TypeAlias = tuple[float, float, bool]


@record
class KsTest(HTest):
    """A Kolmogorov-Smirnov test, and whether its p-value is exact."""

    exact: bool = False

    r_components: ClassVar[tuple[str, ...]] = (*HTest.r_components, "exact")


@r_function("ks.test", package="stats")
def ks_test(
    x: Data = None,
    y: Data = None,
    *parameters: Data,
    alternative: Alternative = "two.sided",
    exact: bool | None = None,
    formula: Data = None,
    data: Data = None,
    subset: Subset = None,
    na_action: Data = None,
    **named_parameters: Data,
) -> KsTest:
    """Whether `x` comes from the distribution of sample `y`, or from distribution function `y`.

    A function, or a name such as `"pnorm"`, is given the remaining arguments as its parameters.
    """
    if not isinstance(x, Formula | str) and (function := _distribution_function(y)):
        values = np.sort(_observed(numbers_in(x, "x"), "x"))
        argument = double(values) if isinstance(function, Function) else values
        expected = numbers_in(function(argument, *parameters, **named_parameters), "y(x)")
        outcome = _one_sample(values, expected, alternative, exact)
        return _result("one", data_label(x=x), ("x", "the null hypothesis"), alternative, *outcome)
    if parameters or named_parameters:
        culprit = f"'{next(iter(named_parameters))}'" if named_parameters else "parameters"
        raise UnsupportedError(f"the test of two samples does not support {culprit}")
    samples = one_or_two_samples(x, y, FormulaOptions(formula, data, subset, na_action))
    if samples.y is None:
        raise RlikeError("'y' must be numbers, a distribution function, or the name of one")
    first, second = _observed(samples.x, "x"), _observed(samples.y, "y")
    outcome = _two_samples(first, second, alternative, exact)
    names = samples.levels or ("x", "y")
    return _result("two", samples.label, (names[0], f"that of {names[1]}"), alternative, *outcome)


def _distribution_function(y: Data) -> Callable[..., Any] | None:
    if callable(y):
        return y
    if isinstance(y, str | Vector) and (name := to_r(y)).kind == "character":
        return find_function(name.data[0], calling_environment())
    return None


def _observed(sample: Floats, name: str) -> Floats:
    if not len(values := without_na(sample)):
        raise RlikeError(f"not enough '{name}' data")
    return values


def _largest_gap(above: Floats | Ints, below: Floats | Ints, alternative: Alternative) -> Any:
    gaps = {"greater": above.max(), "less": below.max()}
    return gaps.get(alternative, max(gaps.values()))


def _one_sample(
    values: Floats, expected: Floats, alternative: Alternative, exact: bool | None
) -> _Outcome:
    n = len(values)
    if len(expected) != n or np.isnan(expected).any():
        raise RlikeError("the distribution function must give a probability for each value of 'x'")
    if has_ties := (values[1:] == values[:-1]).any():
        warn("ties should not be present for the one-sample Kolmogorov-Smirnov test")
    exact = bool(n < _EXACT_SAMPLE and not has_ties) if exact is None else exact
    shortfalls = expected - np.arange(n) / n
    d = _largest_gap(1 / n - shortfalls, shortfalls, alternative)
    if not exact:
        p_value = _limiting_tail(math.sqrt(n) * d, alternative)
    elif alternative == "two.sided":
        p_value = scipy.stats.kstwo.sf(d, n)
    else:
        p_value = scipy.special.smirnov(n, d)
    return d, p_value, exact


def _two_samples(x: Floats, y: Floats, alternative: Alternative, exact: bool | None) -> _Outcome:
    m, n = len(x), len(y)
    exact = m * n < _EXACT_PRODUCT if exact is None else exact
    pooled = np.concatenate([np.sort(x), np.sort(y)])
    order = pooled.argsort(kind="stable")
    pooled = pooled[order]
    is_step = np.append(pooled[1:] != pooled[:-1], True)
    gaps = np.where(order < m, n, -m).cumsum()[is_step]
    gap = int(_largest_gap(gaps, -gaps, alternative))
    if exact:
        p_value = _exact_tail(gap, m, n, is_step, alternative)
    else:
        if not is_step.all():
            warn("p-value will be approximate in the presence of ties")
        p_value = _limiting_tail(gap / math.sqrt(m * n * (m + n)), alternative)
    return gap / (m * n), p_value, exact


def _exact_tail(gap: int, m: int, n: int, is_step: Bools, alternative: Alternative) -> float:
    """The chance that a random order of the pooled values opens a gap this wide, times m n.

    `chances[i]` is that of having met i values of x so far without doing so. Only the last of a
    run of ties counts (Schröer and Trenkler, 1995).
    """
    met = np.arange(m + 1)
    chances = (met == 0).astype(float)
    tail = 0.0
    for seen, counts in enumerate(is_step.tolist()):
        moving = chances * ((m - met) / (m + n - seen))
        chances -= moving
        chances[1:] += moving[:-1]
        if counts:
            level = (seen + 1) * m
            too_few = 0 if alternative == "greater" else max(0, (level - gap) // (m + n) + 1)
            too_many = m + 1 if alternative == "less" else -(-(level + gap) // (m + n))
            for beyond in (chances[:too_few], chances[too_many:]):
                tail += beyond.sum()
                beyond[:] = 0
    return tail


def _limiting_tail(z: float, alternative: Alternative) -> float:
    if alternative != "two.sided":
        return math.exp(-2 * z * z)
    if 0 < z < 1:
        # R stops this series at its first term, which can move the fifth decimal.
        return 1 - math.sqrt(math.tau) / z * math.exp(-(math.pi**2) / (8 * z * z))
    return scipy.special.kolmogorov(z)


def _result(
    samples: str,
    label: str,
    compared: tuple[str, str],
    alternative: Alternative,
    d: float,
    p_value: float,
    exact: bool,
) -> KsTest:
    side = "above" if alternative == "greater" else "below"
    one_sided = f"the CDF of {compared[0]} lies {side} {compared[1]}"
    return KsTest(
        f"{'Exact' if exact else 'Asymptotic'} {samples}-sample Kolmogorov-Smirnov test",
        label,
        min(float(p_value), 1.0),
        statistic=named({_STATISTIC_NAMES[alternative]: d}),
        alternative="two-sided" if alternative == "two.sided" else one_sided,
        exact=exact,
    )
