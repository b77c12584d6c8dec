"""A design matrix that is never whole in memory.

Every entry of a design is a coding of the row's factor levels times a product of its numbers. For
`y ~ a * x`, where `a` has the levels p and q:

    column        (Intercept)  aq   x    aq:x
    product       ()           ()   (x)  (x)
    coding of p   1            0    1    0
    coding of q   1            1    1    1

So a design is held as its numeric variables, the cell (combination of levels) of each row and one
small matrix with a row per cell. When many-levelled factors would make too many cells, each term
can have a coding of its own.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np

from rlike.numerics.arrays import Floats, Ints

Rows: TypeAlias = slice | Ints
Product: TypeAlias = tuple[int, ...]

_BLOCK_ENTRIES = 2**16
_FEWEST_BLOCK_ROWS = 1024


class Coding(NamedTuple):
    """Row `i` of the design has `matrix[cells[i]]` as the coding of its `columns`."""

    cells: Ints
    matrix: Floats
    columns: Ints


@dataclass(frozen=True)
class Design:
    """Column `j` is the product of the `variables` at `products[j]`, times its coding if any.

    Variables are float64 and may be strided views. No column belongs to two codings.
    """

    n_rows: int
    variables: tuple[Floats, ...]
    products: tuple[Product, ...]
    codings: tuple[Coding, ...] = ()

    @classmethod
    def from_matrix(cls, matrix: Floats, intercept: bool = False) -> Design:
        """The columns of `matrix`, after a column of ones if `intercept`."""
        products = tuple((j,) for j in range(matrix.shape[1]))
        return cls(len(matrix), tuple(matrix.T), ((), *products) if intercept else products)

    @property
    def n_columns(self) -> int:
        return len(self.products)

    def block(self, rows: Rows, out: Floats | None = None) -> Floats:
        """Some rows of the matrix, in column-major order."""
        if out is None:
            count = len(range(self.n_rows)[rows]) if isinstance(rows, slice) else len(rows)
            out = np.empty((count, self.n_columns), order="F")
        for column, product in zip(out.T, self.products, strict=True):
            column[...] = self.variables[product[0]][rows] if product else 1.0
            for variable in product[1:]:
                column *= self.variables[variable][rows]
        for coding in self.codings:
            out.T[coding.columns] *= coding.matrix.T.take(coding.cells[rows], axis=1)
        return out

    def dense(self) -> Floats:
        """The whole matrix."""
        return self.block(slice(None))

    def row_blocks(self) -> Iterator[slice]:
        """Consecutive runs of rows, each small enough to stay in the processor's cache."""
        size = max(_BLOCK_ENTRIES // (self.n_columns or 1), _FEWEST_BLOCK_ROWS)
        for start in range(0, self.n_rows, size):
            yield slice(start, min(start + size, self.n_rows))

    def take(self, rows: Rows) -> Design:
        """The design of some of the rows."""
        count = len(range(self.n_rows)[rows]) if isinstance(rows, slice) else len(rows)
        variables = tuple(variable[rows] for variable in self.variables)
        codings = tuple(coding._replace(cells=coding.cells[rows]) for coding in self.codings)
        return Design(count, variables, self.products, codings)

    def select(self, columns: Sequence[int] | Ints) -> Design:
        """The design of some distinct columns, in the order given."""
        places = np.full(self.n_columns, -1)
        places[np.asarray(columns, np.intp)] = np.arange(len(columns))
        codings = tuple(
            Coding(coding.cells, coding.matrix[:, kept], places[coding.columns][kept])
            for coding in self.codings
            if (kept := places[coding.columns] >= 0).any()
        )
        return replace(self, products=tuple(self.products[j] for j in columns), codings=codings)

    def beside(self, *variables: Floats) -> Design:
        """This design with more numeric columns on its right."""
        first = len(self.variables)
        products = self.products + tuple((first + j,) for j in range(len(variables)))
        return Design(self.n_rows, self.variables + variables, products, self.codings)

    def times(self, coefficients: Floats) -> Floats:
        """The matrix times a vector, or times a matrix."""
        result = np.empty((self.n_rows, *coefficients.shape[1:]), order="F")
        for rows in self.row_blocks():
            result[rows] = self.block(rows) @ coefficients
        return result
