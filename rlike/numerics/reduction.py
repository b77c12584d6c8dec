"""Reduce the rows of a design to one triangle R with the same cross-products: R'R = X'WX.

There are three routes, and the shape of the problem chooses among them.

Reflections. Each block of rows is folded into the triangle by Householder reflections. This is
as accurate as least squares can be, and every other route falls back on it.

Cross-products. Summing X'X and taking its Cholesky factor is two to three times as quick, but
rounding errors grow with the square of the condition number. So the columns are first moved to
near their means, and the result is kept only if its own inverse shows that the growth was small.

Cells. Rows that share their factor levels differ only in their numbers. With 50 companies,
`y ~ company * (a + b)` has 150 columns, but each company's rows are combinations of just four:
1, a, b and y. So each cell's rows are reduced to a triangle of four, and only those are coded.
"""

from __future__ import annotations

from contextlib import nullcontext
from functools import reduce

import numpy as np
import pandas as pd
import scipy

from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.design import WIDE, Coding, Design
from rlike.numerics.threads import map_in_threads, one_blas_thread

_FEW_ENTRIES = 2**16
_NARROW = 32
_TALL = 4000
_SAMPLE_ROWS = 128
# Rounding errors grow by at most the sum of the inflation factors: this leaves 11 digits or more.
_MOST_INFLATION = 3e4
_SMALLEST_SAFE_SQUARE = 1e-250
_SORTED_ENTRIES = 2**18
_ROWS_WORTH_A_CALL = 128


def reduce_rows(design: Design, weights: Floats | None = None) -> Floats:
    """The triangle of a design. It is finite if and only if the design is."""
    with np.errstate(all="ignore"):
        if design.n_rows * design.n_columns <= _FEW_ENTRIES:
            return _at_once(design.dense(), weights)
        if design.codings and (cells := joint_cells(design)) is not None:
            return _by_cells(design, weights, *cells)
        triangle = _by_cross_products(design, weights)
        return _by_reflections(design, weights) if triangle is None else triangle


def fold_rows(triangle: Floats, rows: Floats) -> Floats:
    """The triangle of a triangle with rows beneath it. Both arguments may be overwritten."""
    if not rows.size:
        return triangle
    width = len(triangle)
    if width < _NARROW and len(rows) > _TALL:
        # No quicker in itself, but of the two routines only this one lets other threads run.
        rows = np.triu(scipy.linalg.lapack.dgeqrf(rows, overwrite_a=True)[0][:width])
    panel = min(width, 4 if width < _NARROW else 16 if width < WIDE else 32)
    return scipy.linalg.lapack.dtpqrt(0, panel, triangle, rows, True, True)[0]


def triangle_of(rows: Floats) -> Floats:
    """The triangle of a matrix that is in memory."""
    return fold_rows(_empty_triangle(rows.shape[1]), np.array(rows, order="F"))


def triangles_of(stack: Floats) -> Floats:
    """The triangle of a small matrix, or of each in a stack."""
    return np.asarray(np.linalg.qr(stack, "r"))


def invert_triangle(triangle: Floats) -> Floats:
    return scipy.linalg.lapack.dtrtri(triangle)[0] if triangle.size else triangle


def _empty_triangle(width: int) -> Floats:
    return np.zeros((width, width), order="F")


def _weighted(block: Floats, weights: Floats | None, rows: slice | Ints) -> Floats:
    if weights is not None:
        block *= np.sqrt(weights[rows])[:, None]
    return block


def _at_once(block: Floats, weights: Floats | None) -> Floats:
    """Reflect one block, about its means if it has an intercept: that can save several digits."""
    triangle = _empty_triangle(block.shape[1])
    total = len(block) if weights is None else weights.sum()
    if not total or np.count_nonzero(block[:, 0] != 1):
        return fold_rows(triangle, _weighted(block, weights, slice(None)))
    means = (np.add.reduce(block) if weights is None else weights @ block) / total
    means[0] = 0
    block -= means
    triangle = fold_rows(triangle, _weighted(block, weights, slice(None)))
    triangle[0] += triangle[0, 0] * means
    return triangle


def _by_reflections(design: Design, weights: Floats | None) -> Floats:
    def fold_part(part: slice) -> Floats:
        triangle = _empty_triangle(design.n_columns)
        for rows, block in design.blocks(part):
            triangle = fold_rows(triangle, _weighted(block, weights, rows))
        return triangle

    # A wide design is better left to the threads of BLAS itself.
    if design.n_columns >= _NARROW:
        return fold_part(slice(0, design.n_rows))
    return reduce(fold_rows, design.map_parts(fold_part))


def _by_cross_products(design: Design, weights: Floats | None) -> Floats | None:
    """The triangle, or None if this route would lose accuracy."""
    shifts = _rough_means(design)
    shifted = np.flatnonzero(shifts)

    def sum_part(part: slice) -> Floats:
        total = np.zeros((design.n_columns, design.n_columns))
        for rows, block in design.blocks(part):
            for j in shifted:
                block[:, j] -= shifts[j]
            _weighted(block, weights, rows)
            total += np.dot(block.T, block)  # With a small result, `@` would hold the GIL.
        return total

    products = np.sum(design.map_parts(sum_part), axis=0)
    squares = products.diagonal()
    if not (np.isfinite(products).all() and squares.min() > _SMALLEST_SAFE_SQUARE):
        return None
    triangle, failed = scipy.linalg.lapack.dpotrf(products)
    if failed or not squares @ np.square(invert_triangle(triangle)).sum(axis=1) < _MOST_INFLATION:
        return None
    triangle[0] += triangle[0, 0] * shifts
    return triangle


def _rough_means(design: Design) -> Floats:
    """What to take from each column that is far from zero, if an intercept can give it back."""
    if design.products[0] or any((c.matrix[:, c.columns == 0] != 1).any() for c in design.codings):
        return np.zeros(design.n_columns)
    sample = design.block(slice(0, None, design.n_rows // _SAMPLE_ROWS + 1))
    means = sample.mean(axis=0)
    means[0] = 0
    return np.where(np.abs(means) > sample.std(axis=0), means, 0)


def joint_cells(design: Design) -> tuple[Ints, Design] | None:
    """Each row's combination of all the levels, and the design of one row of ones for each.

    None if there are so many that working cell by cell would be the slower way.
    """
    first, *others = design.codings
    cells, own_cells = first.cells, [np.arange(len(first.matrix))]
    for coding in others:
        size = len(coding.matrix)
        cells, pairs = pd.factorize(cells.astype(np.int64) * size + coding.cells)
        own_cells = [*(own[pairs // size] for own in own_cells), pairs % size]
        if not _cells_pay(design, len(pairs)):
            return None
    count = len(own_cells[0])
    if not _cells_pay(design, count):
        return None
    codings = (c._replace(cells=own) for c, own in zip(design.codings, own_cells, strict=True))
    return cells, Design(count, (), ((),) * design.n_columns, tuple(codings))


def _cells_pay(design: Design, n_cells: int) -> bool:
    """Compare the two routes' rough costs, in nanoseconds."""
    rows, width, numbers = design.n_rows, design.n_columns, len({(), *design.products})
    whole = rows * (1.5 * width + 0.03 * width**2)
    by_cell = rows * (4 + 2 * numbers + 0.08 * numbers**2) + n_cells * (5000 + 0.08 * width**2)
    return by_cell < whole and n_cells * numbers < rows


def _by_cells(design: Design, weights: Floats | None, cells: Ints, levels: Design) -> Floats:
    numbers, sources = design.numbers()
    triangles = _cell_triangles(numbers, weights, cells, levels.n_rows)
    # Once woken, BLAS's threads spin for longer than this takes, and slow down the next pass.
    with one_blas_thread() if design.n_columns < WIDE else nullcontext():
        return _code_triangles(triangles, levels, sources)


def _code_triangles(triangles: Floats, levels: Design, sources: Ints) -> Floats:
    def coded(rows: Floats) -> Design:
        """The design of `rows[cell, row]`, whose entries are mixtures of the numbers."""
        variables = tuple(rows.reshape(-1, rows.shape[2]).T)
        codings = (Coding(c.cells.repeat(rows.shape[1]), *c[1:]) for c in levels.codings)
        return Design(len(variables[0]), variables, tuple(zip(sources)), tuple(codings))

    # Below its first row, a cell's triangle is zero in every column that has only factors.
    triangle, varying = _empty_triangle(levels.n_columns), np.flatnonzero(sources)
    triangle[np.ix_(varying, varying)] = _by_reflections(
        coded(triangles[:, 1:]).select(varying), None
    )
    for _, block in coded(triangles[:, :1]).blocks():
        triangle = fold_rows(triangle, block)
    return triangle


def _cell_triangles(numbers: Design, weights: Floats | None, cells: Ints, count: int) -> Floats:
    width = numbers.n_columns
    stretch = max(_SORTED_ENTRIES // width, _ROWS_WORTH_A_CALL * count)
    narrowest = np.min_scalar_type(count)  # NumPy sorts one- and two-byte integers by radix.

    def fold_part(part: slice) -> Floats:
        triangles = np.zeros((count, width, width)).transpose(0, 2, 1)
        for start in range(part.start, part.stop, stretch):
            rows = slice(start, min(start + stretch, part.stop))
            codes = cells[rows].astype(narrowest, copy=False)
            order = codes.argsort(kind="stable")
            ends = codes.searchsorted(np.arange(count, dtype=narrowest), "right", order)
            block = _weighted(numbers.block(rows), weights, rows).T.take(order, 1, mode="clip").T
            for triangle, first, last in zip(triangles, [0, *ends], ends, strict=False):
                triangle[...] = fold_rows(triangle, block[first:last])
        return triangles

    is_crowded = numbers.n_rows > 4 * _ROWS_WORTH_A_CALL * count
    parts = numbers.parts() if is_crowded else [slice(0, numbers.n_rows)]
    first, *others = map_in_threads(fold_part, parts)
    return triangles_of(np.concatenate([first, *others], axis=1)) if others else first
