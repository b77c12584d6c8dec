"""Methods that take any correlation function: the bootstrap, and skipping outliers."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import Any, ClassVar, TypeAlias

import numpy as np

from rlike.errors import RlikeError, handling_warnings, warn
from rlike.inference.correlation_tests import correlation_t
from rlike.language import r_function
from rlike.numerics.arrays import NA, Bools, Floats
from rlike.numerics.random.sampling import sample_positions
from rlike.numerics.random.stream import current_stream, private_stream
from rlike.numerics.robust.correlations import (
    bend_correlation,
    pearson,
    spearman,
    winsorized_correlation,
)
from rlike.robust.arguments import as_r_function, require_range
from rlike.robust.correlation import pbcor, pcor, read_pairs, spear, wincor
from rlike.robust.results import Flagging, ListResult
from rlike.robust.sample import Sample
from rlike.values import Data, as_vector, double, record, to_r

CorrelationFunction: TypeAlias = Callable[..., Any] | str
Statistic: TypeAlias = Callable[[Floats, Floats], Floats]
"""A correlation for each row of two matrices."""

_WILCOX_SEED = 2
_BLOCK_ENTRIES = 2**16


@record
class BootstrapCorrelation(ListResult):
    cor_ci: Floats
    p_value: float
    cor_est: float


@record
class SkippedCorrelation(Flagging):
    """Independence is rejected at the 5% level if `test_stat` reaches `crit_05`."""

    cor: float
    test_stat: float
    crit_05: float

    r_components: ClassVar[tuple[str, ...]] = ("cor", "test.stat", "crit.05")


class SkippedMgvCorrelation(SkippedCorrelation):
    r_components: ClassVar[tuple[str, ...]] = (*SkippedCorrelation.r_components, "out.id")


@r_function("corb", package="wrs")
def corb(
    x: Data,
    y: Data = None,
    corfun: CorrelationFunction = pbcor,
    nboot: int = 599,
    alpha: float = 0.05,
    seed: bool = True,
    *,
    data: Data = None,
    **options: Data,
) -> BootstrapCorrelation:
    """A percentile bootstrap interval and p-value for any correlation.

    `corfun(x, y, **options)` returns a number or something with a `cor`. With `seed` the
    resamples are Wilcox's, and the caller's random stream is left as it was.
    """
    require_range("nboot", nboot, 2)
    require_range("alpha", alpha, 0, 1)
    sample = read_pairs("corb", x, y, data)
    estimate, statistic = _estimate(corfun, sample, options), _statistic(corfun, options)
    with private_stream(_WILCOX_SEED) if seed else nullcontext(current_stream()) as stream:
        draws = sample_positions(stream, sample.n, sample.n * int(nboot), replace=True)
    resamples = draws.reshape(sample.n, -1).T
    blocks = np.array_split(resamples, min(len(resamples), 1 + draws.size // _BLOCK_ENTRIES))
    first, second = sample.pair
    estimates = np.concatenate([statistic(first.take(rows), second.take(rows)) for rows in blocks])
    return BootstrapCorrelation(*_percentiles(estimates, alpha), estimate)


def _percentiles(estimates: Floats, alpha: float) -> tuple[Floats, float]:
    defined = np.sort(estimates[~np.isnan(estimates)])
    if undefined := len(estimates) - len(defined):
        warn(f"{undefined} of {len(estimates)} resamples were left out: ties leave no correlation")
    if not len(defined):
        return np.full(2, NA), NA
    ranks = [math.floor(share * len(defined) + 0.5) for share in (alpha / 2, 1 - alpha / 2)]
    below = np.count_nonzero(defined < 0) / len(defined)
    return defined[np.maximum(ranks, 1) - 1], float(2 * min(below, 1 - below))


def skipped(
    kind: type[SkippedCorrelation], sample: Sample, flagged: Bools, corfun: CorrelationFunction
) -> SkippedCorrelation:
    """The correlation of the rows that are not flagged. Its test counts all the rows."""
    r = _estimate(corfun, sample.where(~flagged).require("a skipped correlation", 3), {})
    test = abs(correlation_t(r, sample.n - 2))
    return kind(sample, flagged, r, test, 6.947 / sample.n + 2.3197)


def _estimate(corfun: CorrelationFunction, sample: Sample, options: Mapping[str, Data]) -> float:
    columns = (double(column) for column in sample.values.T)
    return _coefficient(as_r_function(corfun)(*columns, **options))


def _statistic(corfun: CorrelationFunction, options: Mapping[str, Data]) -> Statistic:
    """Our own correlations take all the resamples at once; any other is called on each."""
    function = as_r_function(corfun)
    own = getattr(function, "function", None)
    at_once: dict[Any, Callable[..., Floats]] = {
        pbcor: bend_correlation,
        wincor: winsorized_correlation,
        pcor: pearson,
        spear: spearman,
    }
    if own in at_once and set(options) <= {"beta", "tr"}:
        settings = [to_r(value).data.item() for value in options.values()]
        return lambda x, y: at_once[own](x, y, *settings)

    def each(x: Floats, y: Floats) -> Floats:
        with handling_warnings(lambda message: None):
            pairs = zip(map(double, x), map(double, y), strict=True)
            return np.array([_coefficient(function(*pair, **options)) for pair in pairs])

    return each


def _coefficient(result: Data) -> float:
    value = as_vector(result)
    if value.kind == "list":
        value = value.get("cor") or value.get("estimate") or value
    if not (value.is_numeric and len(value) == 1):
        raise RlikeError("'corfun' must return one number, or a list that has one as 'cor'")
    return float(value.data[0])
