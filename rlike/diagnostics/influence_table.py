"""`influence.measures`: the deletion diagnostics side by side, with the large ones marked."""

from __future__ import annotations

import math
from typing import ClassVar

import numpy as np
import scipy

from rlike.base.frames.column_names import checked_names
from rlike.base.text.abbreviation import abbreviate
from rlike.diagnostics.deletions import per_observation
from rlike.diagnostics.row_measures import Influence, deletions_of
from rlike.display import Matrix, call_text, render
from rlike.errors import RlikeError
from rlike.language import Invisible, r_function, r_method
from rlike.numerics.arrays import NA, Bools, Floats
from rlike.numerics.decimals import format_numbers, round_decimals
from rlike.session import current_session
from rlike.syntax import Call
from rlike.values import (
    Data,
    Record,
    Vector,
    character,
    double,
    make_frame,
    make_matrix,
    record,
    to_r,
)

_OTHER_MEASURES = ("dffit", "cov.r", "cook.d", "hat")


@record
class InfluenceMeasures(Record):
    """`infmat` holds the measures, and `is_inf` says which are large by the usual rules."""

    infmat: Matrix
    is_inf: Matrix
    call: Call

    r_class: ClassVar[tuple[str, ...]] = ("infl",)

    def summary(self, digits: int | None = None) -> InfluentialRows:
        """The rows that some measure marks."""
        values, flags = to_r(self.infmat), to_r(self.is_inf).array == 1
        rows = np.flatnonzero(flags.any(axis=1))
        row_names, names = values.attrs["dimnames"].data
        marked = Matrix.of(values.array[rows], row_names.take(rows), names)
        digits = max(2, current_session().options.digits - 5) if digits is None else digits
        return InfluentialRows(marked, self.call, flags[rows], digits)

    def printed(self, digits: int | None = None) -> str:
        values = to_r(self.infmat)
        row_names, names = values.attrs["dimnames"].data
        stars = character(np.where((to_r(self.is_inf).array == 1).any(axis=1), "*", " ").tolist())
        labels = checked_names([*names.data, "inf"])
        table = make_frame([*map(double, values.array.T), stars], labels, row_names)
        digits = max(3, current_session().options.digits - 4) if digits is None else digits
        return f"Influence measures of\n\t {_one_line(self.call)} :\n\n" + render(
            table, digits=digits
        )

    def __str__(self) -> str:
        return self.printed()


@record
class InfluentialRows(Record):
    """The rows of `infmat` that are potentially influential."""

    infmat: Matrix
    call: Call
    _flags: Bools
    _digits: int

    def __str__(self) -> str:
        heading = f"Potentially influential observations of\n\t {_one_line(self.call)} :\n"
        if not self._flags.size:
            return heading + "NONE\n"
        values = to_r(self.infmat)
        texts = np.array(format_numbers(round_decimals(values.data, self._digits)), object)
        texts[self._flags.ravel("F")] += "_*"
        return heading + "\n" + render(Vector("character", texts, values.attrs), quote=False)


def _one_line(call: Call) -> str:
    return call_text(call).replace("\n", " ")


@r_function("influence.measures", package="stats")
def influence_measures(model: Data, infl: Influence | None = None) -> InfluenceMeasures:
    """DFBETAS, DFFITS, covariance ratios, Cook's distances and leverages, in one table."""
    rows = deletions_of(model, infl, "influence.measures")
    fit, rank = rows.fit, rows.fit.solution.rank
    count = int(np.count_nonzero(rows.hat))
    if count <= rank:
        raise RlikeError(f"too few cases: {count} have leverage, for {rank} coefficients")
    labels = ["1_" if name == "(Intercept)" else name for name in fit.kept_names]
    names = [*(f"dfb.{label}" for label in abbreviate(character(labels)).data), *_OTHER_MEASURES]
    measures = np.column_stack(
        [rows.dfbeta(scaled=True), rows.dffits, rows.covratio, rows.cooks_distances(), rows.hat]
    )
    excluded_row = np.array([*[0] * rank, NA, 1, NA, 0])
    infmat = to_r(per_observation(fit, measures, names, excluded_row))
    flags = make_matrix(_are_large(infmat.array, count, rank), kind="logical")
    is_inf = flags.with_attrs(dimnames=infmat.attrs["dimnames"])
    return InfluenceMeasures(Matrix.from_r(infmat), Matrix.from_r(is_inf), fit.call)


def _are_large(measures: Floats, count: int, rank: int) -> Floats:
    """Belsley, Kuh and Welsch's size-adjusted cut-offs, and the median of F for Cook's."""
    df = count - rank
    centres = np.array([*[0] * rank, 0, 1, 0, 0])
    median = scipy.special.fdtri(rank, df, 0.5)
    limits = [*[1] * rank, 3 * math.sqrt(rank / df), 3 * rank / df, median, 3 * rank / count]
    return np.where(np.isnan(measures), NA, np.abs(measures - centres) > limits)


@r_method("summary", on=InfluenceMeasures)
def _summary(object: InfluenceMeasures, digits: int | None = None) -> Invisible | Vector:
    marked = object.summary(digits)
    current_session().write(str(marked))
    return Invisible(to_r(marked.infmat)) if to_r(marked.infmat).n_rows else double([])
