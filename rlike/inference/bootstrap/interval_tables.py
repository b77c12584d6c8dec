"""The record of a bootstrap's confidence intervals, and its printed text."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple

import numpy as np

from rlike.display import Matrix, call_text
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import number_text
from rlike.syntax import Call
from rlike.values import Record, record, to_r

_FEW_BEYOND = 10


class _Wording(NamedTuple):
    component: str
    heading: str
    name: str


WORDINGS = {
    "norm": _Wording("normal", "      Normal        ", "normal"),
    "basic": _Wording("basic", "      Basic         ", "basic"),
    "stud": _Wording("student", "    Studentized     ", "studentized"),
    "perc": _Wording("percent", "     Percentile     ", "percentile"),
    "bca": _Wording("bca", "       BCa          ", "BCa"),
}


@record
class BootstrapIntervals(Record):
    """A table for each type that was asked for, with a row for each level.

    Its columns are the level, the two order statistics used (but for `normal`), and the limits.
    """

    r: int
    t0: Any
    call: Call
    _scales: str
    normal: Matrix | None = None
    basic: Matrix | None = None
    student: Matrix | None = None
    percent: Matrix | None = None
    bca: Matrix | None = None

    r_class: ClassVar[tuple[str, ...]] = ("bootci",)

    def component_names(self) -> tuple[str, ...]:
        return ("R", "t0", "call", *(wording.component for wording in self._tables()))

    def _tables(self) -> dict[_Wording, Floats]:
        tables = {wording: getattr(self, wording.component) for wording in WORDINGS.values()}
        return {
            wording: to_r(table).array for wording, table in tables.items() if table is not None
        }

    def __str__(self) -> str:
        return (
            "BOOTSTRAP CONFIDENCE INTERVAL CALCULATIONS\n"
            f"Based on {self.r} bootstrap replicates\n\nCALL : \n{call_text(self.call)}\n\n"
            f"Intervals : {''.join(_blocks(self._tables(), to_r(self.t0).data[0]))}"
            f"Calculations {self._scales}\n{''.join(_cautions(self._tables(), self.r))}"
        )


def _blocks(tables: dict[_Wording, Floats], t0: float) -> Iterator[str]:
    """The intervals side by side, in two blocks if there are more than three."""
    ends = np.array([table[:, -2:] for table in tables.values()])
    decimals = 4 - math.ceil(math.log10(min(max(1, abs(t0)), 1e4)))
    width = max(len(f"{end:.{decimals}f}") for end in (-1, *ends.ravel()))
    texts = np.reshape([_end_text(end, decimals).rjust(width) for end in ends.ravel()], ends.shape)
    headings, levels = [each.heading for each in tables], next(iter(tables.values()))[:, 0]
    for block in np.array_split(range(len(tables)), 1 if len(tables) <= 3 else 2):
        rows = (
            f"\n{number_text(100 * level)}%   "
            + " ".join(f"({lower}, {upper} )  " for lower, upper in texts[block, row])
            for row, level in enumerate(levels)
        )
        yield f"\nLevel{''.join(headings[column] for column in block)}{' '.join(rows)}\n"


def _end_text(end: float, decimals: int) -> str:
    return f"{round(end, decimals) + 0:.{decimals}f}" if math.isfinite(end) else number_text(end)


def _cautions(tables: dict[_Wording, Floats], count: int) -> Iterator[str]:
    for wording, table in tables.items():
        if wording.component == "normal":
            continue
        beyond = min(table[:, 1:3].min(), count + 1 - table[:, 1:3].max())
        if beyond <= 1:
            title = wording.name[0].upper() + wording.name[1:]
            yield f"Warning : {title} Intervals used Extreme Quantiles\n"
        if beyond <= _FEW_BEYOND:
            yield f"Some {wording.name} intervals may be unstable\n"
