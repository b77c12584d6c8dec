"""`boot.ci`: confidence intervals from a bootstrap."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from rlike.display import Matrix, as_result, show
from rlike.errors import RlikeError, warn
from rlike.inference.bootstrap import limits
from rlike.inference.bootstrap.interval_tables import WORDINGS, BootstrapIntervals
from rlike.inference.bootstrap.replicates import Bootstrap, shown_call
from rlike.inference.samples import numbers_in
from rlike.language import one_of, r_function
from rlike.numerics.arrays import Bools, Floats
from rlike.numerics.decimals import number_text
from rlike.values import Data, double, to_r

IntervalType: TypeAlias = Literal["norm", "basic", "stud", "perc", "bca", "all"]
Transform: TypeAlias = Callable[..., Any] | None

_SAME_VALUE = 1e-12


class _Estimates(NamedTuple):
    """A statistic, its finite replicates, and the variances of both if they are known."""

    t0: float
    t: Floats
    variance: float | None
    variances: Floats | None
    usable: Bools

    def transformed(self, h: Transform, hdot: Transform) -> _Estimates:
        t0, variance, variances = np.array([self.t0]), self.variance, self.variances
        if hdot and variance is not None:
            variance *= _applied(hdot, t0)[0] ** 2
        if hdot and variances is not None:
            variances = variances * _applied(hdot, self.t) ** 2
        return _Estimates(_applied(h, t0)[0], _applied(h, self.t), variance, variances, self.usable)


def _wanted_kinds(given: list[IntervalType] | IntervalType, has_influence: bool) -> list[str]:
    """The intervals asked for, in R's order. "all" leaves out BCa if it cannot be had."""
    types = {
        one_of("type", each, IntervalType)
        for each in ([given] if isinstance(given, str) else given)
    }
    if "all" in types:
        return [each for each in WORDINGS if each != "bca" or has_influence]
    return [each for each in WORDINGS if each in types]


def _applied(function: Transform, values: Floats) -> Floats:
    return values if function is None else numbers_in(function(values), "the transformation")


@r_function("boot.ci", package="boot")
def boot_ci(
    boot_out: Bootstrap,
    conf: Data = 0.95,
    type: list[IntervalType] | IntervalType = "all",
    index: Data = None,
    var_t0: float | None = None,
    var_t: Data = None,
    t0: float | None = None,
    t: Data = None,
    L: Data = None,
    h: Transform = None,
    hdot: Transform = None,
    hinv: Transform = None,
) -> BootstrapIntervals | None:
    """Normal, basic, studentized, percentile and BCa intervals for one statistic of a bootstrap.

    `index` is R's: the number of the statistic counting from 1, and then that of its variance. By
    default these are the first two. Intervals are found on the scale `h`, whose derivative is
    `hdot`, and brought back by `hinv`.
    """
    call = shown_call(boot_ci, locals())
    if not isinstance(boot_out, Bootstrap):
        raise RlikeError("'boot.out' must be a result of boot()")
    wanted = _wanted_kinds(type, has_influence=boot_out.sim != "parametric" or L is not None)
    levels, columns = numbers_in(conf, "conf"), chosen_columns(index, boot_out.t.shape[1])
    if not len(levels) or not ((levels > 0) & (levels < 1)).all():
        raise RlikeError("'conf' must lie between 0 and 1")
    plain = _estimates(boot_out, columns, t0, t, var_t0, var_t)
    if np.ptp(plain.t) <= _SAME_VALUE * abs(mean := plain.t.mean()):
        problem = f"All values of t are equal to  {number_text(mean)}"
        show(f"{problem} \n Cannot calculate confidence intervals")
        return None

    def influence() -> Floats:
        if L is not None:
            return numbers_in(L, "L")
        if t is None and boot_out.estimator.stype == "w":
            return limits.weight_influence(boot_out, columns[0])
        return limits.regression_influence(boot_out, plain.t, plain.usable)

    estimates = plain.transformed(h, hdot)
    stated = None if var_t0 is None else estimates.variance
    found = {kind: _limits(kind, estimates, levels, stated, influence) for kind in wanted}
    tables = {
        WORDINGS[kind].component: _table(levels, each, hinv) for kind, each in found.items() if each
    }
    if not tables:
        raise RlikeError("bootstrap variances needed for studentized intervals; see 'index'")
    names = to_r(boot_out.t0).attrs.get("names") if t0 is None else None
    value = double(
        _applied(hinv, np.array([estimates.t0])), names and names.take(np.array(columns[:1]))
    )
    return BootstrapIntervals(len(plain.t), as_result(value), call, _scales(h, hinv), **tables)


def chosen_columns(index: Data, count: int) -> list[int]:
    """The positions of a statistic and of its variance, from R's numbers for them."""
    numbers = np.arange(1, min(2, count) + 1) if index is None else numbers_in(index, "index")
    if not len(numbers) or not np.isin(numbers, range(1, count + 1)).all():
        raise RlikeError(f"'index' counts the statistics as R does, from 1 to {count}")
    return [int(number) - 1 for number in numbers[:2]]


def _estimates(
    result: Bootstrap,
    columns: list[int],
    t0: float | None,
    t: Data,
    variance: float | None,
    var_t: Data,
) -> _Estimates:
    if (t0 is None) != (t is None):
        raise RlikeError("'t' and 't0' must be supplied together")
    variances = None if var_t is None else numbers_in(var_t, "var.t")
    if t0 is None:
        observed = to_r(result.t0).data
        t0, t = observed[columns[0]], result.t[:, columns[0]]
        if len(columns) == 2:
            variance = observed[columns[1]] if variance is None else variance
            variances = result.t[:, columns[1]] if variances is None else variances
        else:
            variances = None  # As in R, `var.t` then counts only together with `t`.
    replicates = numbers_in(t, "t")
    if len(replicates) != len(result.t) or (
        variances is not None and len(variances) != len(replicates)
    ):
        raise RlikeError(f"'t' and 'var.t' must be of length {len(result.t)}")
    usable = np.isfinite(replicates) & (variances is None or np.isfinite(variances))
    if not usable.any():
        raise RlikeError("the statistic has no finite replicates")
    return _Estimates(
        t0, replicates[usable], variance, None if variances is None else variances[usable], usable
    )


def _limits(
    kind: str,
    estimates: _Estimates,
    levels: Floats,
    stated: float | None,
    influence: Callable[[], Floats],
) -> limits.Limits | None:
    """The normal interval uses the replicates' variance unless one was `stated`."""
    t0, t, variance, variances, _ = estimates
    match kind:
        case "norm":
            return limits.normal_limits(t0, t, levels, stated)
        case "basic":
            return limits.basic_limits(t0, t, levels)
        case "perc":
            return limits.percentile_limits(t, levels)
        case "bca":
            return limits.accelerated_limits(t0, t, levels, influence())
    if variance is None or variances is None:
        warn("bootstrap variances needed for studentized intervals")
        return None
    return limits.studentized_limits(t0, t, levels, variance, variances)


def _table(levels: Floats, found: limits.Limits, hinv: Transform) -> Matrix:
    ends = _applied(hinv, found.values.ravel()).reshape(-1, 2)
    table = np.column_stack([levels, ends] if found.ranks is None else [levels, found.ranks, ends])
    return Matrix.of(table, None, ["conf"] + [""] * (table.shape[1] - 1))


def _scales(h: Transform, hinv: Transform) -> str:
    if hinv is not None:
        return "on Transformed Scale;  Intervals on Original Scale"
    return f"and Intervals on {'Original' if h is None else ' Transformed'} Scale"
