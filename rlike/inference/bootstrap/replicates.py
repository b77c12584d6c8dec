"""`boot`: a statistic on many resamples of the data."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias

import numpy as np

from rlike.base.distributions.saved_seeds import SavedSeed
from rlike.display import as_result, call_text, render
from rlike.errors import RlikeError, UnsupportedError
from rlike.inference.bootstrap.resampling import Simulation, resamples
from rlike.inference.samples import numbers_in
from rlike.language import Function, one_of, r_function
from rlike.models.calls import ModelCall
from rlike.numerics.arrays import NA, Floats, Ints, without_na
from rlike.numerics.random.stream import current_stream
from rlike.syntax import Call, Symbol
from rlike.values import (
    Data,
    Record,
    Vector,
    check_length,
    encode,
    integer,
    make_matrix,
    r_name,
    record,
    to_r,
    to_vector,
)

StatisticType: TypeAlias = Literal["i", "f", "w"]

_TITLES = {
    "ordinary": ("ORDINARY NONPARAMETRIC BOOTSTRAP", "STRATIFIED BOOTSTRAP"),
    "balanced": ("BALANCED BOOTSTRAP", "STRATIFIED BALANCED BOOTSTRAP"),
    "permutation": ("DATA PERMUTATION", "STRATIFIED DATA PERMUTATION"),
    "parametric": ("PARAMETRIC BOOTSTRAP", "PARAMETRIC BOOTSTRAP"),
}


class Statistic(NamedTuple):
    """The caller's function, with its data and its further arguments."""

    function: Callable[..., Any]
    data: Data
    stype: StatisticType
    strata: Ints
    arguments: dict[str, Any]

    @property
    def stratum_sizes(self) -> Ints:
        """The size of each row's stratum."""
        return np.bincount(self.strata)[self.strata]

    def of(self, *inputs: Any) -> Vector:
        value = to_r(self.function(*inputs, **self.arguments))
        return Vector("double", numbers_in(value, "statistic"), value.attrs)

    def of_rows(self, positions: Ints) -> Vector:
        """The statistic of a resample. Positions count from 1 for R code, from 0 for Python's."""
        if self.stype == "i":
            is_r = isinstance(self.function, Function)
            return self.of(
                self.data, integer(positions + 1.0) if is_r else positions.astype(np.intp)
            )
        counts = np.bincount(positions, minlength=len(positions))
        return self.of(self.data, counts if self.stype == "f" else counts / self.stratum_sizes)


@record
class Bootstrap(Record):
    """`t0` is the statistic of the data, and each row of `t` that of a resample."""

    t0: Any
    t: Floats
    sim: Simulation
    call: Call
    estimator: Statistic
    positions: Ints | None
    seed: SavedSeed

    r_class: ClassVar[tuple[str, ...]] = ("boot",)

    @property
    def r(self) -> float:
        """The number of resamples."""
        return float(len(self.t))

    @property
    def bias(self) -> Floats:
        """The mean of each statistic's replicates less its value for the data."""
        return self._each(np.mean, 1) - to_r(self.t0).data

    @property
    def std_error(self) -> Floats:
        """The standard deviation of each statistic's replicates."""
        return self._each(lambda values: values.std(ddof=1), 2)

    def _each(self, summary: Callable[[Floats], Any], fewest: int) -> Floats:
        columns = map(without_na, self.t.T)
        with np.errstate(invalid="ignore"):
            return np.array([summary(known) if len(known) >= fewest else NA for known in columns])

    def component_names(self) -> tuple[str, ...]:
        names = ("t0", "t", "R", "data", "seed", "statistic", "sim", "call")
        return names if self.sim == "parametric" else (*names, "stype", "strata", "weights")

    def component(self, name: str) -> Any:
        estimator = self.estimator
        parts = {"data": estimator.data, "statistic": estimator.function, "stype": estimator.stype}
        parts |= {"strata": estimator.strata + 1.0, "weights": 1 / estimator.stratum_sizes}
        return parts[name] if name in parts else super().component(name)

    def printed(self, digits: int | None = None) -> str:
        """R's text: the call, and the bias and standard error of each statistic."""
        is_lost = np.count_nonzero(np.isnan(self.t), axis=0) == len(self.t)
        labels = np.array([f"t{number}*" for number in range(1, len(is_lost) + 1)], object)
        figures = np.column_stack([to_r(self.t0).data, self.bias, self.std_error])[~is_lost]
        table = make_matrix(figures, labels[~is_lost], ["original", " bias  ", " std. error"])
        title = _TITLES[self.sim][bool(self.estimator.strata.any())]
        return (
            f"\n{title}\n\n\nCall:\n{call_text(self.call)}\n\n\nBootstrap Statistics :\n"
            + (render(table, digits=digits) if len(figures) else "")
            + "".join(f"WARNING: All values of {label} are NA\n" for label in labels[is_lost])
        )

    def __str__(self) -> str:
        return self.printed()


@r_function("boot", package="boot")
def boot(
    data: Data,
    statistic: Callable[..., Any],
    R: int,
    sim: Simulation = "ordinary",
    stype: StatisticType = "i",
    strata: Data = None,
    L: Data = None,
    m: int = 0,
    weights: Data = None,
    ran_gen: Callable[..., Any] | None = None,
    mle: Data = None,
    simple: bool = False,
    *,
    parallel: str = "no",
    ncpus: int = 1,
    **arguments: Any,
) -> Bootstrap:
    """`statistic(data, rows, **arguments)` for `R` resamples, which are R's for the same seed.

    A Python function gets the caller's own `data`, and positions from 0, as for `data.iloc`. With
    `stype` "f" or "w" it gets the frequency or the weight of each row instead. A parametric
    bootstrap applies `statistic` to `ran_gen(data, mle)`.
    """
    call = shown_call(boot, locals())
    sim, stype = one_of("sim", sim, Simulation), one_of("stype", stype, StatisticType)
    unsupported = {"L": L is not None, "m": m, "weights": weights is not None, "simple": simple}
    for name, is_given in (unsupported | {"parallel": parallel != "no" and ncpus > 1}).items():
        if is_given:
            raise UnsupportedError(f"rlike's boot() does not support the argument '{name}'")
    if R < 1:
        raise RlikeError(f"'R' must be a positive number of resamples, not {R}")
    estimator = Statistic(statistic, data, stype, _strata(data, strata), arguments)
    seed = SavedSeed()
    if sim == "parametric":
        positions, original = None, estimator.of(data)
        values = (estimator.of(ran_gen(data, mle) if ran_gen else data) for _ in range(R))
    else:
        check_length(R * len(estimator.strata))
        positions = resamples(current_stream(), estimator.strata, R, sim)
        original = estimator.of_rows(np.arange(len(estimator.strata)))
        values = (estimator.of_rows(row) for row in positions)
    return Bootstrap(
        as_result(original), _stacked(values, original), sim, call, estimator, positions, seed
    )


def shown_call(function: Callable[..., Any], given: dict[str, Any]) -> Call:
    """The current call of `function`. Python's is put as R's, without the statistic's arguments."""
    origin = ModelCall.of(function, given)
    if origin.values is None:
        return origin.node
    own = [argument for argument in origin.node.args if argument.name != "arguments"]
    return Call(Symbol(r_name(function.__name__)), own)


def _strata(data: Data, strata: Data) -> Ints:
    n = to_vector(data).n_rows
    if not n:
        raise RlikeError("no data in call to 'boot'")
    codes = np.zeros(n, np.intp) if strata is None else encode(to_vector(strata))[0]
    if len(codes) != n or codes.min() < 0:
        raise RlikeError(f"'strata' must give a stratum for each of the {n} rows")
    return np.unique(codes, return_inverse=True)[1] if codes.any() else codes


def _stacked(values: Iterator[Vector], original: Vector) -> Floats:
    rows: list[Floats] = []
    for value in values:
        if len(value) != len(original):
            raise RlikeError(
                f"'statistic' gave {len(original)} values for the data, "
                f"but {len(value)} for resample {len(rows) + 1}"
            )
        rows.append(value.data)
    return np.array(rows)
