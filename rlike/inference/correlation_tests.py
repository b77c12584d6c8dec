"""Tests of whether two variables are correlated."""

from __future__ import annotations

import math
from dataclasses import field
from typing import ClassVar

import numpy as np
import scipy

from rlike.errors import RlikeError, warn
from rlike.formulas.frame import ModelFrame
from rlike.inference.correlation import ZERO_DEVIATION, Method, constant_columns, pearson
from rlike.inference.htest import HTest, Interval, NamedCount, NamedNumber, named
from rlike.inference.samples import FormulaOptions, Subset, complete_pairs, data_label, numbers_in
from rlike.inference.tails import (
    Alternative,
    choose_tail,
    normal_p_value,
    symmetric_p_value,
    t_p_value,
    tail_areas,
)
from rlike.language import r_function
from rlike.models.choosing import numeric_term, term_or_y
from rlike.models.fit import Fit
from rlike.numerics.arrays import NA, Floats
from rlike.numerics.distributions.ranks import (
    kendall_cumulative,
    spearman_lower_tail,
    spearman_upper_tail,
)
from rlike.numerics.ranking import Concordance, concordance, ranking
from rlike.values import Data, as_strings, record, to_r

_EXACT_KENDALL = 50
_LARGEST_EXACT_SPEARMAN = 1290
_TIES = "Cannot compute exact p-value with ties"


@record
class CorTest(HTest):
    """A test of a correlation."""

    statistic: NamedNumber = field(kw_only=True)
    estimate: NamedNumber = field(kw_only=True)

    r_components: ClassVar[tuple[str, ...]] = (
        *("statistic", "parameter", "p.value", "estimate", "null.value", "alternative"),
        *("method", "data.name", "conf.int"),
    )
    r_nullable: ClassVar[tuple[str, ...]] = ("parameter",)


@r_function("cor.test", package="stats")
def cor_test(
    x: Data = None,
    y: Data = None,
    alternative: Alternative = "two.sided",
    method: Method = "pearson",
    exact: bool | None = None,
    conf_level: float = 0.95,
    continuity: bool = False,
    *,
    term: str | None = None,
    formula: Data = None,
    data: Data = None,
    subset: Subset = None,
    na_action: Data = None,
) -> CorTest:
    """Test the correlation of two vectors, of `"~ x + y"`, or of a fit's response with a `term`.

    Pairs with NA are left out. The rank methods give exact p-values where R's are.
    """
    y = term_or_y(x, y, term)
    first, second, label = _variables(x, y, FormulaOptions(formula, data, subset, na_action))
    first, second = complete_pairs(first, second)
    if len(first) < (3 if method == "pearson" else 2):
        raise RlikeError(f"not enough finite observations: there are {len(first)} complete pairs")
    if is_constant := any(constant_columns(each[:, None])[0] for each in (first, second)):
        warn(ZERO_DEVIATION)
    if method == "pearson":
        with np.errstate(invalid="ignore"):
            r = NA if is_constant else pearson(first, second)
        return pearson_test(r, len(first), alternative, conf_level, label)
    if is_constant:
        return _rank_test(
            method, label, NA, {"T" if method == "kendall" else "S": NA}, NA, alternative
        )
    test = _kendall_test if method == "kendall" else _spearman_test
    return _rank_test(
        method, label, *test(first, second, alternative, exact, continuity), alternative
    )


def _variables(x: Data, y: Data, options: FormulaOptions) -> tuple[Floats, Floats, str]:
    if isinstance(x, Fit):
        if any(option is not None for option in options):
            raise RlikeError("a fit is tested on its own rows, with no 'data' or 'subset'")
        term = numeric_term(x.frame, None if y is None else as_strings(to_r(y))[0])
        return _in_frame(x.frame, (x.frame.names[0], term))
    frame = options.frame(x, y)
    if frame is None:
        return numbers_in(x, "x"), numbers_in(y, "y"), data_label(x=x, y=y)
    if frame.terms.has_response or len(frame.names) != 2:
        raise RlikeError("the formula must be of the form ~ x + y", frame.terms.call.span)
    return _in_frame(frame, frame.names)


def _in_frame(frame: ModelFrame, names: tuple[str, ...]) -> tuple[Floats, Floats, str]:
    first, second = map(frame.numbers, names)
    if first.ndim + second.ndim > 2:
        raise RlikeError(f"'{names[first.ndim == 1]}' has several columns; a correlation needs one")
    return first, second, " and ".join(names)


def pearson_test(
    r: float, n: int, alternative: Alternative, conf_level: float, label: str
) -> CorTest:
    """The t test of a correlation of `n` pairs, with Fisher's interval if there are four."""
    t = correlation_t(r, n - 2)
    return CorTest(
        "Pearson's product-moment correlation",
        label,
        t_p_value(t, n - 2, alternative),
        statistic=named({"t": t}),
        parameter=NamedCount(n - 2, "df"),
        conf_int=fisher_interval(r, n - 3, alternative, conf_level) if n > 3 else None,
        estimate=named({"cor": r}),
        null_value=named({"correlation": 0}),
        alternative=alternative,
    )


def correlation_t(r: float, df: float) -> float:
    """The t statistic for the hypothesis that a correlation is zero."""
    return r * math.inf if abs(r) >= 1 else math.sqrt(df) * r / math.sqrt(1 - r * r)


def fisher_interval(
    r: float, precision: float, alternative: Alternative, conf_level: float
) -> Interval:
    """The interval for a correlation whose Fisher's z has variance 1 / `precision`."""
    z = r * math.inf if abs(r) == 1 else math.atanh(r)
    below, above = tail_areas(alternative, conf_level)
    lower = math.tanh(z + scipy.special.ndtri(below) / math.sqrt(precision)) if below else -1
    upper = math.tanh(z - scipy.special.ndtri(above) / math.sqrt(precision)) if above else 1
    return Interval((lower, upper), conf_level)


def _rank_test(
    method: Method,
    label: str,
    estimate: float,
    statistic: dict[str, float],
    p_value: float,
    alternative: Alternative,
) -> CorTest:
    symbol = "tau" if method == "kendall" else "rho"
    return CorTest(
        f"{method.title()}'s rank correlation {symbol}",
        label,
        p_value,
        statistic=named(statistic),
        estimate=named({symbol: estimate}),
        null_value=named({symbol: 0}),
        alternative=alternative,
    )


def _kendall_test(
    x: Floats, y: Floats, alternative: Alternative, exact: bool | None, continuity: bool
) -> tuple[float, dict[str, float], float]:
    n, counts = len(x), concordance(x, y)
    if n < _EXACT_KENDALL if exact is None else exact:
        if len(counts.x_ties) == len(counts.y_ties) == n:
            concordant = (counts.score + n * (n - 1) / 2) / 2
            p_value = symmetric_p_value(concordant, kendall_cumulative(n), alternative)
            return counts.tau, {"T": concordant}, p_value
        warn(_TIES)
    z = (counts.score - continuity * np.sign(counts.score)) / math.sqrt(_score_variance(counts, n))
    return counts.tau, {"z": z}, normal_p_value(z, alternative)


def _score_variance(counts: Concordance, n: int) -> float:
    """The variance of Kendall's score when there is no association, given the ties."""
    ties = np.array([n], float), counts.x_ties, counts.y_ties
    pairs = [t @ (t - 1) for t in ties]
    triples = [(t * (t - 1)) @ (t - 2) for t in ties]
    spreads = [2 * three + 9 * two for two, three in zip(pairs, triples, strict=True)]
    variance = (spreads[0] - spreads[1] - spreads[2]) / 18 + pairs[1] * pairs[2] / (2 * pairs[0])
    return variance + (triples[1] * triples[2] / (9 * triples[0]) if n > 2 else 0)


def _spearman_test(
    x: Floats, y: Floats, alternative: Alternative, exact: bool | None, continuity: bool
) -> tuple[float, dict[str, float], float]:
    n, x_ranks, y_ranks = len(x), ranking(x), ranking(y)
    rho = pearson(x_ranks.ranks, y_ranks.ranks)
    s = (n**3 - n) * (1 - rho) / 6
    has_ties = x_ranks.has_ties or y_ranks.has_ties
    if exact is not False and has_ties:
        warn(_TIES)
    if exact is False or has_ties or n > _LARGEST_EXACT_SPEARMAN:
        r = 1 - s / ((n**3 - n) / 6 + continuity)
        return rho, {"S": s}, t_p_value(correlation_t(r, n - 2), n - 2, alternative)
    # S falls as rho rises, so its tails change places.
    tails = spearman_upper_tail(round(s), n), spearman_lower_tail(round(s), n)
    return rho, {"S": s}, choose_tail(alternative, *tails)
