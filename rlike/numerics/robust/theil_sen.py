"""Theil-Sen regression: median slopes, refined one predictor at a time, and a median intercept."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import scipy

from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.design import Design, Product
from rlike.numerics.order_statistics import harrell_davis_median, median
from rlike.numerics.robust.slopes import median_slope


def theil_sen(
    x: Floats,
    y: Floats,
    sweeps: int = 5,
    harrell_davis: bool = False,
    through_medians: bool = False,
) -> tuple[Floats, Floats]:
    """The coefficients, intercept first, and the residuals. No column may be constant."""
    centre = harrell_davis_median if harrell_davis else median
    if x.shape[1] == 1:
        column = x[:, 0]
        slope = median_slope(column, y, harrell_davis=harrell_davis)
        levelled = y - slope * column
        intercept = centre(y) - slope * centre(column) if through_medians else centre(levelled)
        return np.array([intercept, slope]), levelled - intercept
    slopes = np.array([median_slope(column, y) for column in x.T])
    for _ in range(sweeps):
        for j, column in enumerate(x.T):
            slopes[j] = median_slope(column, y - x @ slopes + slopes[j] * column)
    levelled = y - x @ slopes
    intercept = centre(levelled)
    return np.append(intercept, slopes), levelled - intercept


class _Block(NamedTuple):
    """The columns that share one product of numbers, and the classes of rows they code alike."""

    columns: Ints
    numbers: Floats | None
    classes: list[Ints]
    coding: Floats


def grouped_theil_sen(design: Design, y: Floats, sweeps: int = 5) -> Floats:
    """The coefficients of a design of full rank that has factors; NaN where no pair has a slope.

    Slopes come from pairs in the same cell, whose group effects cancel (Sen 1968). Each class of
    rows to which the model gives its own slope, or its own level, gets its own median.
    """
    cells = _cells([coding.cells for coding in design.codings], design.n_rows)
    blocks = [_block(design, product, cells) for product in dict.fromkeys(design.products)]
    sloping = [block for block in blocks if block.numbers is not None]
    coefficients = np.zeros(design.n_columns)
    for block in sloping:
        coefficients[block.columns] = _estimate(block, y, cells)
    refined = sloping * sweeps if len(sloping) > 1 else []
    for block in refined + [block for block in blocks if block.numbers is None]:
        if np.isnan(coefficients).any():
            break
        coefficients[block.columns] = 0.0
        coefficients[block.columns] = _estimate(block, y - design.times(coefficients), cells)
    return coefficients


def _cells(codes: list[Ints], n: int) -> Ints:
    cells: Ints = np.zeros(n, np.intp)
    for code in codes:
        cells = np.unique(cells * (int(code.max()) + 1) + code, return_inverse=True)[1]
    return cells


def _block(design: Design, product: Product, cells: Ints) -> _Block:
    columns = np.flatnonzero([other == product for other in design.products])
    samples = design.select(columns).take(np.unique(cells, return_index=True)[1])
    levels = Design(samples.n_rows, (), ((),) * len(columns), samples.codings).dense()
    coding, class_of_cell = np.unique(levels, axis=0, return_inverse=True)
    labels = class_of_cell[cells]
    classes: list[Ints] = np.split(labels.argsort(kind="stable"), np.bincount(labels).cumsum()[:-1])
    numbers = np.prod([design.variables[j] for j in product], axis=0) if product else None
    return _Block(columns, numbers, classes, coding)


def _estimate(block: _Block, y: Floats, cells: Ints) -> Floats:
    x = block.numbers
    medians = np.array(
        [
            median(y[rows]) if x is None else median_slope(x[rows], y[rows], cells[rows])
            for rows in block.classes
        ]
    )
    known = ~np.isnan(medians) & block.coding.any(axis=1)
    coding, sizes = block.coding[known], np.array([len(rows) for rows in block.classes])[known]
    if len(coding) < coding.shape[1] or np.linalg.matrix_rank(coding) < coding.shape[1]:
        return np.full(len(block.columns), np.nan)
    if len(coding) == coding.shape[1]:
        return np.linalg.solve(coding, medians[known])
    return _least_absolute_deviations(coding, medians[known], sizes)


def _least_absolute_deviations(x: Floats, y: Floats, weights: Ints) -> Floats:
    """The coefficients are the multipliers of the dual programme, which is the smaller."""
    scale = np.abs(y).max() or 1.0
    bounds = np.column_stack([-weights, weights])
    dual = scipy.optimize.linprog(-y / scale, A_eq=x.T, b_eq=np.zeros(x.shape[1]), bounds=bounds)
    return -dual.eqlin.marginals * scale
