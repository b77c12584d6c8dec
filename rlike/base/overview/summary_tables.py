"""Summaries of data frames, matrices and contingency tables."""

from __future__ import annotations

import functools
from typing import ClassVar

import numpy as np
import scipy

from rlike.base.overview.summaries import OUTLINE, format_summary, summarise, summarise_factor
from rlike.display import Matrix, align, call_text, format_pvalues, format_values, text_width
from rlike.display.coefficients import summary_digits
from rlike.errors import RlikeError
from rlike.language import r_function, r_method
from rlike.numerics.decimals import format_numbers, number_text, round_decimals
from rlike.session import current_session
from rlike.syntax import Node
from rlike.values import Data, Record, Vector, character, make_matrix, record, to_r

_Column = tuple[str, list[str | None]]

_TABLE = {"class": character("table")}
_DIGITS_BEFORE_FORMATTING = 12
_LEAST_EXPECTED_COUNT = 5


@r_function("summary.data.frame", "summary.matrix")
@r_method("summary", on=("data.frame", "matrix"))
def summarise_columns(
    object: Data,
    maxsum: int = 7,
    digits: int | None = None,
    *,
    quantile_type: int = 7,
    na_rm: bool = True,
) -> Matrix:
    """The summary of each column, side by side. As in R, its cells are text."""
    columns = _summary_columns(to_r(object), maxsum, summary_digits(digits), quantile_type)
    height = max((len(cells) for _, cells in columns), default=0)
    table = np.full((height, len(columns)), None, "O")
    for position, (_, cells) in enumerate(columns):
        table[: len(cells), position] = cells
    matrix = make_matrix(table, [""] * height, [header for header, _ in columns])
    return Matrix.from_r(matrix.with_attrs(_TABLE))


def _summary_columns(table: Vector, maxsum: int, digits: int, quantile_type: int) -> list[_Column]:
    columns = []
    for name, column in _named_columns(table):
        if column.is_frame or column.is_matrix:
            inner = _summary_columns(column, maxsum, _DIGITS_BEFORE_FORMATTING, quantile_type)
            columns.append(_merged(name, inner))
        elif column.kind == "list" and len(column):
            outlines = zip(OUTLINE, summarise(column).array.T.tolist(), strict=True)
            columns.append(_merged(name, list(outlines)))
        else:
            columns.append(_labelled(name, _entries(column, maxsum, digits, quantile_type)))
    return columns


def _named_columns(table: Vector) -> list[tuple[str, Vector]]:
    if table.is_frame:
        return list(zip(table.attrs["names"].data, table.data, strict=True))
    names = table.dimnames[1] if table.dimnames else None
    return [
        ((names is not None and names[j]) or f"V{j + 1}", Vector(table.kind, column))
        for j, column in enumerate(table.array.T)
    ]


def _entries(column: Vector, maxsum: int, digits: int, quantile_type: int) -> Vector:
    if column.is_factor:
        counts = to_r(summarise_factor(column, maxsum))
        return character(format_values(counts), counts.names)
    result = summarise(column, _DIGITS_BEFORE_FORMATTING, quantile_type)
    return format_summary(result, digits)


def _labelled(name: str, entries: Vector) -> _Column:
    """A column of `label:value` cells, with its name centred on the colons."""
    labels = align(["NA" if label is None else label for label in entries.attrs["names"].data])
    indent = int((text_width(labels[0]) if labels else 0) - text_width(name) / 2)
    cells = [f"{label}:{text or 'NA'}  " for label, text in zip(labels, entries.data, strict=True)]
    return " " * indent + name, list(cells or ["NULL:  "])


def _merged(name: str, columns: list[_Column]) -> _Column:
    """The columns of a matrix within a data frame, as one."""
    height = max(len(cells) for _, cells in columns)
    blocks = [
        [cell or "NA" for cell in cells] + ["NA"] * (height - len(cells)) for _, cells in columns
    ]
    width = max(text_width(cell) for block in blocks for cell in block)
    headers = [align([f"{name}.{header.lstrip()}"], "centre", width)[0] for header, _ in columns]
    rows = zip(*(align(block, width=width) for block in blocks), strict=True)
    return "  ".join(headers), ["  ".join(row) for row in rows]


@record
class TableSummary(Record):
    """A table's size, and the chi-squared test that its factors are independent."""

    r_class: ClassVar[tuple[str, ...]] = ("summary.table",)
    n_vars: int
    n_cases: float
    statistic: float | None = None
    parameter: float | None = None
    approx_ok: bool | None = None
    p_value: float | None = None
    call: Node | None = None

    def printed(self, digits: int | None = None) -> str:
        digits = summary_digits(digits)
        cases = number_text(self.n_cases, current_session().options.digits)
        text = f"Call: {call_text(self.call)}\n" if self.call else ""
        text += f"Number of cases in table: {cases} \nNumber of factors: {self.n_vars} \n"
        if self.statistic is None or self.p_value is None:
            return text
        places = max(0, digits - np.log10(self.statistic)) if self.statistic > 0 else 0
        statistic = format_numbers(round_decimals(np.array([self.statistic]), places))[0]
        p_value = format_pvalues([self.p_value], digits, eps=0)[0]
        text += "Test for independence of all factors:\n"
        text += f"\tChisq = {statistic}, df = {self.parameter:.0f}, p-value = {p_value}\n"
        return text + "\tChi-squared approximation may be incorrect\n" * (not self.approx_ok)

    def __str__(self) -> str:
        return self.printed()


@r_method("summary", on="table")
def summarise_counts(object: Data) -> TableSummary:
    """The number of cases in a contingency table, and a test of independence."""
    table = to_r(object)
    if not table.is_numeric:
        raise RlikeError("summary() of a table needs counts, not text")
    counts, total = table.array, float(table.data.sum())
    if counts.ndim < 2:
        return TableSummary(1, total, call=table.attrs.get("call"))
    axes = set(range(counts.ndim))
    with np.errstate(invalid="ignore", divide="ignore"):
        shares = [counts.sum(tuple(axes - {axis})) / total for axis in sorted(axes)]
        expected = total * functools.reduce(np.multiply.outer, shares)
        statistic = float(((counts - expected) ** 2 / expected).sum())
    df = float(counts.size - 1 - sum(length - 1 for length in counts.shape))
    is_large = bool((expected >= _LEAST_EXPECTED_COUNT).all())
    p_value = float(scipy.special.chdtrc(df, statistic))
    return TableSummary(
        counts.ndim, total, statistic, df, is_large, p_value, table.attrs.get("call")
    )
