"""Tests of means: Student's and Welch's t, and the one-way F."""

from __future__ import annotations

import math
from typing import ClassVar, NamedTuple

import numpy as np
import scipy

from rlike.errors import RlikeError
from rlike.formulas.frame import build_frame
from rlike.inference.htest import HTest, Interval, named
from rlike.inference.samples import (
    FormulaOptions,
    Samples,
    Subset,
    complete_pairs,
    grouped,
    one_or_two_samples,
)
from rlike.inference.tails import Alternative, t_p_value, tail_areas
from rlike.language import as_formula, disregards, r_function
from rlike.numerics.arrays import Floats, without_na
from rlike.numerics.sums import mean_of, variance_of
from rlike.syntax import deparse
from rlike.values import Data, record

_CONSTANT = 10 * 2.0**-52


@record
class TTest(HTest):
    """A t test, with the standard error of the mean or of the difference."""

    stderr: float = math.nan

    r_components: ClassVar[tuple[str, ...]] = (
        *("statistic", "parameter", "p.value", "conf.int", "estimate", "null.value", "stderr"),
        *("alternative", "method", "data.name"),
    )


class Contrast(NamedTuple):
    """A mean, or a difference of two, with its precision."""

    means: tuple[float, ...]
    stderr: float
    df: float

    @property
    def estimate(self) -> float:
        return self.means[0] - sum(self.means[1:])


@r_function("t.test", package="stats")
@disregards("alpha na.rm equal.var")
def t_test(
    x: Data = None,
    y: Data = None,
    alternative: Alternative = "two.sided",
    mu: float = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    formula: Data = None,
    data: Data = None,
    subset: Subset = None,
    na_action: Data = None,
) -> TTest:
    """The t test of one sample, of pairs, or of two samples, which may be `"y ~ group"`."""
    samples = one_or_two_samples(x, y, FormulaOptions(formula, data, subset, na_action), paired)
    contrast = mean_contrast(samples, var_equal)
    t = (contrast.estimate - mu) / contrast.stderr
    below, above = (
        -scipy.special.stdtrit(contrast.df, area) * contrast.stderr if area else math.inf
        for area in tail_areas(alternative, conf_level)
    )
    method, hypothesis, estimates = _wording(samples, var_equal)
    return TTest(
        method,
        samples.label,
        t_p_value(t, contrast.df, alternative),
        statistic=named({"t": t}),
        parameter=named({"df": contrast.df}),
        conf_int=Interval((contrast.estimate - below, contrast.estimate + above), conf_level),
        estimate=named(dict(zip(estimates, contrast.means, strict=True))),
        null_value=named({hypothesis: mu}),
        alternative=alternative,
        stderr=contrast.stderr,
    )


def mean_contrast(samples: Samples, var_equal: bool) -> Contrast:
    """The mean, the mean difference of pairs, or the difference of two means."""
    with np.errstate(invalid="ignore"):
        if samples.y is None:
            contrast = _one_mean(without_na(samples.x))
        elif samples.paired:
            contrast = _one_mean(np.subtract(*complete_pairs(samples.x, samples.y)))
        else:
            contrast = _two_means(without_na(samples.x), without_na(samples.y), var_equal)
    if math.isnan(contrast.stderr):
        raise RlikeError("the data have infinite values")
    if contrast.stderr <= _CONSTANT * max(map(abs, contrast.means)):
        raise RlikeError("data are essentially constant")
    return contrast


def _one_mean(x: Floats) -> Contrast:
    if len(x) < 2:
        raise RlikeError("not enough 'x' observations")
    return Contrast((mean_of(x),), math.sqrt(variance_of(x) / len(x)), len(x) - 1)


def _two_means(x: Floats, y: Floats, var_equal: bool) -> Contrast:
    m, n = len(x), len(y)
    fewest = 1 if var_equal and m + n > 2 else 2
    if min(m, n) < fewest:
        raise RlikeError(f"not enough '{'x' if m < fewest else 'y'}' observations")
    means = mean_of(x), mean_of(y)
    if var_equal:
        squares = sum((len(each) - 1) * variance_of(each) for each in (x, y) if len(each) > 1)
        return Contrast(means, math.sqrt(squares / (m + n - 2) * (1 / m + 1 / n)), m + n - 2)
    a, b = variance_of(x) / m, variance_of(y) / n
    share = a / (a + b) if a else 0
    return Contrast(means, math.sqrt(a + b), 1 / (share**2 / (m - 1) + (1 - share) ** 2 / (n - 1)))


def _wording(samples: Samples, var_equal: bool) -> tuple[str, str, list[str]]:
    """The names of the method, of what is tested, and of the estimates."""
    if samples.y is None:
        return "One Sample t-test", "mean", ["mean of x"]
    if samples.paired:
        return "Paired t-test", "mean difference", ["mean difference"]
    method = f"{'' if var_equal else 'Welch'} Two Sample t-test"
    if not samples.levels:
        return method, "difference in means", ["mean of x", "mean of y"]
    groups = [f"group {level}" for level in samples.levels]
    hypothesis = f"difference in means between {' and '.join(groups)}"
    return method, hypothesis, [f"mean in {group}" for group in groups]


@r_function("oneway.test", package="stats")
def oneway_test(
    formula: Data,
    data: Data = None,
    subset: Subset = None,
    na_action: Data = None,
    var_equal: bool = False,
) -> HTest:
    """Whether groups have equal means: Welch's test, or the usual F if `var_equal`."""
    frame = build_frame(as_formula(formula), data, subset, na_action=na_action)
    cells = frame.columns[1] if len(frame.names) == 2 else frame.groups()
    label = " and ".join(map(deparse, frame.terms.call.operands))
    groups = grouped(frame.numeric_response(), cells, label)
    sizes, means, squares = groups.moments()
    if sizes.min() < 2:
        raise RlikeError("not enough observations: each group needs two")
    with np.errstate(divide="ignore", invalid="ignore"):
        f, df = (_pooled_f if var_equal else _welch_f)(sizes, means, squares)
    return HTest(
        "One-way analysis of means" + ("" if var_equal else " (not assuming equal variances)"),
        groups.label,
        float(scipy.special.fdtrc(len(sizes) - 1, df, f)),
        statistic=named({"F": f}),
        parameter=named({"num df": len(sizes) - 1, "denom df": df}),
    )


def _between(weights: Floats, means: Floats) -> float:
    return weights @ (means - weights @ means / weights.sum()) ** 2 / (len(means) - 1)


def _pooled_f(sizes: Floats, means: Floats, squares: Floats) -> tuple[float, float]:
    df = (sizes - 1).sum()
    return _between(sizes, means) / (squares.sum() / df), df


def _welch_f(sizes: Floats, means: Floats, squares: Floats) -> tuple[float, float]:
    k = len(sizes)
    weights = sizes * (sizes - 1) / squares
    imbalance = ((1 - weights / weights.sum()) ** 2 / (sizes - 1)).sum() / (k * k - 1)
    return _between(weights, means) / (1 + 2 * (k - 2) * imbalance), 1 / (3 * imbalance)
