"""Random two-way tables with given margins, by Patefield's algorithm AS 159 (1981)."""

from __future__ import annotations

import math

import numpy as np

from rlike.numerics.arrays import Floats
from rlike.numerics.random.stream import RandomStream


def random_tables(stream: RandomStream, rows: list[int], columns: list[int], count: int) -> Floats:
    """`count` tables with these row and column totals, stacked along the first axis."""
    return np.array([_table(stream, rows, columns) for _ in range(count)], float)


def _table(stream: RandomStream, rows: list[int], columns: list[int]) -> list[list[int]]:
    """Fill each cell in turn from its hypergeometric distribution, given those before it."""
    table = []
    for row_left in rows[:-1]:
        cells, total_left = [], sum(columns)
        for column_left in columns[:-1]:
            cells.append(_cell(stream, row_left, column_left, total_left) if total_left else 0)
            row_left -= cells[-1]
            total_left -= column_left
        table.append([*cells, row_left])
        columns = [left - cell for left, cell in zip(columns, table[-1], strict=True)]
    return [*table, columns]


def _cell(stream: RandomStream, row: int, column: int, total: int) -> int:
    """Invert the distribution, stepping up and down in turn from near its mean."""
    rest = total - row - column
    high = low = int(row * (column / total) + 0.5)
    margins = (row, column, total - row, total - column)
    cells = (total, low, row - low, column - low, rest + low)
    log_mass = sum(math.lgamma(k + 1) for k in margins) - sum(math.lgamma(k + 1) for k in cells)
    high_mass = low_mass = math.exp(log_mass)
    left = stream.uniform() - low_mass
    while left > 0 and (high < min(row, column) or low > max(0, -rest)):
        if high < min(row, column):
            high_mass *= (row - high) * (column - high) / ((high + 1) * (rest + high + 1))
            high += 1
            if (left := left - high_mass) <= 0:
                return high
        if low > max(0, -rest):
            low_mass *= low * (rest + low) / ((row - low + 1) * (column - low + 1))
            low -= 1
            left -= low_mass
    return low
