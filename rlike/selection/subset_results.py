"""The results of a search for best subsets, with their statistics and their printed forms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from rlike import graphics
from rlike.display import Matrix, NamedVector, call_text, render
from rlike.errors import RlikeError
from rlike.language import r_function, r_method
from rlike.numerics.arrays import Bools, Floats, Ints
from rlike.numerics.least_squares import Solution, Triangle
from rlike.syntax import Call
from rlike.values import Record, Vector, as_vector, double, make_matrix, record, to_r


class Predictors(NamedTuple):
    """The triangle of the intercept, if there is one, the named columns and y."""

    triangle: Triangle
    names: tuple[str, ...]
    intercept: bool
    n_rows: int

    def on(self, columns: Sequence[int]) -> Triangle:
        """The triangle for the intercept and some of the columns."""
        return self.triangle.select([0] * self.intercept + [j + self.intercept for j in columns])


@record
class BestSubsets(Record):
    """`found` maps subsets of the columns to their sums of squares, by size and then by merit.

    `shown` is the order of the columns in tables, from the forced in to the forced out, and
    `entered` is the order in which a forward or backward search prefers them.
    """

    predictors: Predictors
    found: dict[tuple[int, ...], float]
    shown: tuple[int, ...]
    entered: tuple[int, ...]
    n_forced_in: int
    n_forced_out: int
    nbest: int
    largest: int
    method: str
    call: Call | None

    r_class: ClassVar[tuple[str, ...]] = ("regsubsets",)
    r_components: ClassVar[tuple[str, ...]] = (
        *("np", "vorder", "rss", "nvmax", "nbest", "xnames", "method"),
        *("force.in", "force.out", "sserr", "intercept", "nullrss", "nn", "call"),
    )

    plot = graphics.plot

    def component(self, name: str) -> Any:
        count, intercept = len(self.shown), self.predictors.intercept
        counts = {
            "np": count + intercept,
            "nvmax": self.largest + intercept,
            "nn": self.predictors.n_rows,
        }
        return (
            (counts | {"intercept": intercept})[name]
            if name in (*counts, "intercept")
            else super().component(name)
        )

    @property
    def xnames(self) -> list[str]:
        return self._names(self.shown)

    @property
    def vorder(self) -> Ints:
        places = [self.shown.index(j) + self.predictors.intercept for j in self.entered]
        return np.array([0] * self.predictors.intercept + places) + 1

    @property
    def rss(self) -> Floats:
        """The sum of squares as each column of `vorder` enters."""
        return np.square(self.predictors.on(self.entered).matrix[:0:-1, -1]).cumsum()[::-1]

    @property
    def force_in(self) -> NamedVector:
        flags = np.arange(len(self.xnames)) < self.predictors.intercept + self.n_forced_in
        return NamedVector.of(flags, self.xnames)

    @property
    def force_out(self) -> NamedVector:
        return NamedVector.of(np.arange(len(self.xnames))[::-1] < self.n_forced_out, self.xnames)

    @property
    def sserr(self) -> float:
        return self.predictors.triangle.solve().rss

    @property
    def nullrss(self) -> float:
        return self.predictors.on([]).solve().rss

    @property
    def sizes(self) -> Ints:
        return np.array([len(subset) for subset in self.found], dtype=int)

    def which(self) -> Bools:
        """A row for each subset and a column for each of `xnames`."""
        lead = [True] * self.predictors.intercept
        return np.array(
            [lead + [j in subset for j in self.shown] for subset in self.found], dtype=bool
        ).reshape(len(self.found), len(self.xnames))

    def statistics(self, df: float | None = None) -> dict[str, Floats]:
        intercept = self.predictors.intercept
        count = self.predictors.n_rows if df is None else df
        rss, used = np.array(list(self.found.values())), self.sizes + intercept
        spare = count - len(self.xnames) + self.n_forced_out
        with np.errstate(all="ignore"):
            left = rss / self.nullrss
            return {
                "rsq": 1 - left,
                "rss": rss,
                "adjr2": 1 - left * (count - intercept) / (count - used),
                "cp": rss * spare / self.sserr - (count - 2 * used),
                "bic": count * np.log(left) + used * np.log(count),
            }

    def summary(
        self,
        all_best: bool = True,
        matrix: bool = True,
        matrix_logical: bool = False,
        df: float | None = None,
    ) -> SubsetsSummary:
        """Which columns each subset has, with its R-squared, Cp and BIC."""
        sizes = self.sizes
        ranks = np.arange(len(sizes)) - np.searchsorted(sizes, sizes) + 1
        rows = np.flatnonzero((ranks == 1) | all_best)
        which, first = self.which()[rows], int(self.predictors.intercept)
        labels = [f"{sizes[at]}  ( {ranks[at]} )" for at in rows]
        marks = which[:, first:] if matrix_logical else np.where(which[:, first:], "*", " ")
        return SubsetsSummary(
            which=Matrix.of(which, map(str, sizes[rows]), self.xnames),
            **{name: values[rows] for name, values in self.statistics(df).items()},
            outmat=Matrix.of(marks, labels, self.xnames[first:]) if matrix else None,
            obj=self,
        )

    def coef(self, id: Sequence[int] | int, vcov: bool = False) -> Any:
        """The coefficients of the subset in row `id` of the summary, counting from 1; or a list."""
        results = []
        for number in np.ravel(id).tolist():
            solution, names = self._solved(number)
            estimates = to_r(NamedVector.of(solution.coefficients, names))
            results.append(
                NamedVector.from_r(
                    estimates.with_attrs(vcov=to_r(self.vcov(number)) if vcov else None)
                )
            )
        return results[0] if len(results) == 1 else results

    def vcov(self, id: int) -> Matrix:
        """The covariances of the coefficients of the subset in row `id` of the summary."""
        solution, names = self._solved(id)
        variance = solution.rss / (self.predictors.n_rows - solution.rank)
        return Matrix.of(variance * solution.unscaled_covariance, names, names)

    def _solved(self, number: int) -> tuple[Solution, list[str]]:
        if not 1 <= number <= len(self.found):
            raise RlikeError(
                f"'id' is {number}, but the subsets are numbered 1 to {len(self.found)}"
            )
        subset = list(self.found)[number - 1]
        return self.predictors.on(subset).solve(), self._names(subset)

    def _names(self, columns: Sequence[int]) -> list[str]:
        return ["(Intercept)"] * self.predictors.intercept + [
            self.predictors.names[j] for j in columns
        ]

    def __str__(self) -> str:
        first = int(self.predictors.intercept)
        flags = np.column_stack([to_r(self.force_in).data, to_r(self.force_out).data])[first:]
        return (
            "Subset selection object\n"
            + (f"Call: {call_text(self.call)}\n" if self.call else "")
            + f"{len(self.shown)} Variables {' (and intercept)' * first}\n"
            + render(make_matrix(flags > 0, self.xnames[first:], ["Forced in", "Forced out"]))
            + f"{self.nbest} subsets of each size up to {self.largest}\n"
            + f"Selection Algorithm: {self.method}\n"
        )


@record
class SubsetsSummary(Record):
    """A row of `which`, and an entry of each statistic, for each subset."""

    which: Matrix
    rsq: Floats
    rss: Floats
    adjr2: Floats
    cp: Floats
    bic: Floats
    outmat: Matrix | None
    obj: BestSubsets

    r_class: ClassVar[tuple[str, ...]] = ("summary.regsubsets",)

    def __str__(self) -> str:
        return str(self.obj) + render(self.outmat)


r_method("summary", on=BestSubsets)(BestSubsets.summary)
r_method("coef", on=BestSubsets)(BestSubsets.coef)
r_method("vcov", on=BestSubsets)(BestSubsets.vcov)


@record
class LeapsResult(Record):
    """`values` holds the statistic, which scripts know by its name in `method`."""

    which: Matrix
    label: list[str]
    size: Floats
    method: str
    values: Floats

    def component_names(self) -> tuple[str, ...]:
        return "which", "label", "size", self.method

    def component(self, name: str) -> Any:
        return self.values if name == self.method else super().component(name)

    def __str__(self) -> str:
        return render(as_vector(self))


@r_function("maxadjr", package="faraway")
def _best_adjusted(l: LeapsResult, best: int = 3) -> Vector:  # noqa: E741
    if l.method != "adjr2":
        raise RlikeError(f"maxadjr() needs leaps(method = 'adjr2'), not '{l.method}'")
    rows = np.argsort(l.values, kind="stable")[::-1][:best]
    names = (",".join(map(str, np.flatnonzero(row) + 1)) for row in to_r(l.which).array[rows])
    return double(l.values[rows].round(3), names)
