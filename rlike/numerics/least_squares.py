"""Least squares from the triangle of [X y], with R's rule for which columns are aliased.

The triangle stands in for the data: it has a row for each column, and the same cross-products.
So any model on some of those columns is fitted from it without a pass over the data, and the
triangles of separate sets of rows merge into the triangle of them all.

R keeps columns from left to right, and sets one aside when what is left of it, after the kept
columns before it, is under `tol` of its own length. In an unpivoted triangle what is left is the
diagonal entry. The row of such a column points nowhere in particular, so it is folded into the
rows below before the next column is judged. Pivoting by size would choose other columns.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from rlike.errors import RlikeError
from rlike.numerics.arrays import NA, Bools, Floats, Ints
from rlike.numerics.design import Design
from rlike.numerics.reduction import (
    fold_rows,
    invert_triangle,
    joint_cells,
    reduce_rows,
    triangle_of,
    triangles_of,
)

DEFAULT_TOL = 1e-7
_MANY_COLUMNS = 40


@dataclass(frozen=True)
class Triangle:
    """The upper triangle of the weighted [X Y], where X has `n_columns` columns.

    `n_rows` counts the rows that have weight. It bounds the rank, whatever rounding leaves over.
    """

    matrix: Floats
    n_columns: int
    n_rows: int = sys.maxsize

    @classmethod
    def of(cls, design: Design, response: Floats, weights: Floats | None = None) -> Triangle:
        """One pass over the data. `response` is a vector, or a matrix of several."""
        responses = (response,) if response.ndim == 1 else tuple(response.T)
        n_rows = design.n_rows if weights is None else int(np.count_nonzero(weights))
        return cls(reduce_rows(design.beside(*responses), weights), design.n_columns, n_rows)

    @property
    def is_finite(self) -> bool:
        """Whether the data were."""
        return bool(np.isfinite(self.matrix).all())

    def merge(self, other: Triangle) -> Triangle:
        """The triangle of the rows of both."""
        merged = fold_rows(self.matrix.copy("F"), other.matrix.copy("F"))
        return Triangle(merged, self.n_columns, self.n_rows + other.n_rows)

    def select(self, columns: Sequence[int] | Ints, response: int | None = None) -> Triangle:
        """The triangle for regressing the column at `response`, by default y, on `columns`."""
        chosen = [*columns, self.n_columns if response is None else response]
        return Triangle(triangle_of(self.matrix[:, chosen]), len(columns), self.n_rows)

    def solve(self, tol: float = DEFAULT_TOL) -> Solution:
        """Regress the first response on X."""
        if not tol >= 0:
            raise RlikeError(f"'tol' must not be negative, but is {tol:g}")
        count, matrix = self.n_columns, self.matrix
        limits = tol * np.hypot.reduce(matrix[:count, :count], axis=0)
        if count <= self.n_rows and (np.abs(matrix.diagonal()[:count]) > limits).all():
            return Solution(matrix, np.arange(count), count)
        matrix = _without_aliased(matrix, limits, self.n_rows)
        return Solution(matrix, np.flatnonzero(matrix.diagonal()[:count]), count)


def _without_aliased(matrix: Floats, limits: Floats, most: int) -> Floats:
    """The triangle with a row of zeros for each aliased column, and with `most` kept at most."""
    count, result = len(limits), np.zeros_like(matrix)
    limits = np.append(limits, np.full(len(matrix) - count, -1))
    columns, rest = np.arange(len(matrix)), matrix
    while True:
        is_spare = np.abs(rest.diagonal()) <= limits[columns]
        is_spare[most:] = columns[most:] < count
        first = int(is_spare.argmax()) if is_spare.any() else len(columns)
        result[np.ix_(columns[:first], columns)] = rest[:first]
        if first == len(columns):
            return result
        columns, rest, most = columns[first:], rest[first:, first:], most - first
        # What is left of a column only shrinks, so all that are short already can go at once.
        stay = np.abs(rest).sum(axis=0) > limits[columns] if most else columns >= count
        stay[0] = False
        columns, rest = columns[stay], rest[:, stay]
        rest = fold_rows(rest[stay], rest[~stay])


class Solution:
    """A least-squares fit, as far as it can be known without another pass over the data.

    `kept` are the positions of the columns that are not aliased, and `factor` is their triangle.
    `effects` has one entry for each: its square is what that column, after those before it, takes
    from the residual sum of squares `rss`. `coefficients` has NA for each aliased column.
    """

    def __init__(self, matrix: Floats, kept: Ints, n_columns: int) -> None:
        self.kept = kept
        self.rank = len(kept)
        is_full = self.rank == n_columns
        self._rows = matrix[:n_columns] if is_full else matrix[kept]
        self.factor: Floats = self._rows[:, :n_columns] if is_full else self._rows[:, kept]
        self.effects: Floats = self._rows[:, n_columns]
        remainder = float(matrix[n_columns, n_columns])
        self.rss = remainder * remainder
        self.coefficients: Floats = self._back_substitute(self.effects)
        if not is_full:
            solved, self.coefficients = self.coefficients, np.full(n_columns, NA)
            self.coefficients[kept] = solved

    @cached_property
    def aliased(self) -> Bools:
        flags = np.ones(len(self.coefficients), bool)
        flags[self.kept] = False
        return flags

    @cached_property
    def inverse_factor(self) -> Floats:
        return invert_triangle(self.factor)

    @cached_property
    def unscaled_covariance(self) -> Floats:
        """The inverse of X'WX, for the kept columns."""
        return self.inverse_factor @ self.inverse_factor.T

    @property
    def unscaled_errors(self) -> Floats:
        """The square roots of the diagonal of `unscaled_covariance`."""
        return np.hypot.reduce(self.inverse_factor, axis=1)

    @property
    def dependencies(self) -> Floats:
        """The aliased columns as combinations of the kept: one column of this for each."""
        return self._back_substitute(self._rows[:, np.flatnonzero(self.aliased)])

    def predict(self, design: Design) -> Floats:
        """X times the coefficients, counting the aliased as zero."""
        if self.rank == len(self.coefficients):
            return design.times(self.coefficients)
        return design.times(np.where(self.aliased, 0.0, self.coefficients))

    def variances(self, design: Design) -> Floats:
        """x'(X'WX)^-1 x for each row x of a design. Times the weights, these are the leverages."""
        if self.rank < design.n_columns:
            design = design.select(self.kept)
        return squared_lengths(design, self.inverse_factor)

    def _back_substitute(self, right: Floats) -> Floats:
        return scipy.linalg.lapack.dtrtrs(self.factor, right)[0] if right.size else right.copy()


def squared_lengths(design: Design, matrix: Floats) -> Floats:
    """The squared length of each row of a design times a matrix."""
    numbers, sources = design.numbers()
    is_mostly_coded = design.n_columns > max(_MANY_COLUMNS, 5 * numbers.n_columns)
    joint = joint_cells(design) if design.codings and is_mostly_coded else None
    if joint is None:
        return design.map_rows(lambda block: _row_squares((matrix.T @ block.T).T))
    # In one cell the map from a row's numbers to its image is linear, so a triangle stands for it.
    cells, levels = joint
    uses = [np.flatnonzero(sources == source) for source in range(numbers.n_columns)]
    images = np.stack([levels.select(used).times(matrix[used]) for used in uses], axis=2)
    triangles = triangles_of(images)
    lengths = np.empty(design.n_rows)
    for rows, block in numbers.blocks():
        lengths[rows] = _row_squares(np.einsum("ijk,ik->ij", triangles[cells[rows]], block))
    return lengths


def _row_squares(block: Floats) -> Floats:
    return np.einsum("ij,ij->i", block, block)
