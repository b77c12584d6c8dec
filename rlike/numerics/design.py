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

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np

from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.threads import Result, map_in_threads, one_blas_thread, split_rows

Rows: TypeAlias = slice | Ints
Product: TypeAlias = tuple[int, ...]

WIDE = 256
_FEW_ENTRIES = 2**14
_BLOCK_ENTRIES = 2**18
_FEWEST_BLOCK_ROWS = 4096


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
            out = np.empty((self._count(rows), self.n_columns), order="F")
        columns, variables = out.T, self.variables
        for j, product in enumerate(self.products):
            columns[j] = variables[product[0]][rows] if product else 1.0
            for variable in product[1:]:
                columns[j] *= variables[variable][rows]
        for coding in self.codings:
            columns[coding.columns] *= coding.matrix.T.take(coding.cells[rows], axis=1)
        return out

    def dense(self) -> Floats:
        """The whole matrix."""
        if self.codings and self.n_rows * self.n_columns > _BLOCK_ENTRIES:
            return self.map_rows(lambda block: block, [self.n_columns])
        return self.block(slice(None))

    def blocks(self, part: slice | None = None) -> Iterator[tuple[slice, Floats]]:
        """Runs of rows that fit the processor's cache. Each block overwrites the one before."""
        first, last = (0, self.n_rows) if part is None else (part.start, part.stop)
        size = max(_BLOCK_ENTRIES // (self.n_columns or 1), _FEWEST_BLOCK_ROWS)
        buffer = None
        for start in range(first, last, size):
            rows = slice(start, min(start + size, last))
            buffer = self.block(rows, buffer if rows.stop - start == size else None)
            yield rows, buffer

    def parts(self) -> list[slice]:
        """Runs of rows that are each worth a thread."""
        return split_rows(self.n_rows, self.n_columns)

    def map_parts(self, work: Callable[[slice], Result]) -> list[Result]:
        """Do `work` on each of the `parts`."""
        parts = self.parts()
        is_middling = self.n_rows * self.n_columns > _FEW_ENTRIES and self.n_columns < WIDE
        if len(parts) > 1 or not is_middling:
            return map_in_threads(work, parts)
        # BLAS's own threads would gain little here, and on a busy machine lose tenfold.
        with one_blas_thread():
            return [work(parts[0])]

    def map_rows(self, function: Callable[[Floats], Floats], shape: Sequence[int] = ()) -> Floats:
        """Apply `function` to each block. It gives one result of `shape` for each row."""
        result = np.empty((self.n_rows, *shape), order="F")

        def fill(part: slice) -> None:
            for rows, block in self.blocks(part):
                result[rows] = function(block)

        self.map_parts(fill)
        return result

    def take(self, rows: Rows) -> Design:
        """The design of some of the rows."""
        variables = tuple(variable[rows] for variable in self.variables)
        codings = tuple(coding._replace(cells=coding.cells[rows]) for coding in self.codings)
        return Design(self._count(rows), variables, self.products, codings)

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

    def numbers(self) -> tuple[Design, Ints]:
        """The design of the distinct products alone, ones first, and each column's place in it."""
        places = {product: j for j, product in enumerate(dict.fromkeys(((), *self.products)))}
        sources = np.array([places[product] for product in self.products], np.intp)
        return Design(self.n_rows, self.variables, tuple(places)), sources

    def means(self) -> Floats:
        """The mean of each column."""
        return np.sum([block.sum(axis=0) for _, block in self.blocks()], axis=0) / self.n_rows

    def times(self, coefficients: Floats) -> Floats:
        """The matrix times a vector, or times a matrix."""
        if self.n_rows * self.n_columns <= _FEW_ENTRIES:
            return self.dense() @ coefficients
        if self.codings and coefficients.ndim == 1:
            return self._times_by_cell(coefficients)
        return self.map_rows(lambda block: block @ coefficients, coefficients.shape[1:])

    def _times_by_cell(self, coefficients: Floats) -> Floats:
        """Sum the coded coefficients into one slope a cell, so that no dummy is ever made."""
        numbers, sources = self.numbers()
        uncoded, slopes = coefficients.copy(), []
        for _, matrix, columns in self.codings:
            uncoded[columns] = 0
            shares = {source: sources[columns] == source for source in np.unique(sources[columns])}
            slopes.append(
                {at: matrix[:, own] @ coefficients[columns[own]] for at, own in shares.items()}
            )
        common = np.bincount(sources, uncoded, numbers.n_columns)
        result = np.empty(self.n_rows)

        def fill(part: slice) -> None:
            for rows, block in numbers.blocks(part):
                total = np.matmul(block, common, out=result[rows])
                for coding, own_slopes in zip(self.codings, slopes, strict=True):
                    cells = coding.cells[rows].astype(np.intp, copy=False)
                    for source, slope in own_slopes.items():
                        term = slope.take(cells, mode="wrap")
                        total += np.multiply(term, block[:, source], out=term) if source else term

        numbers.map_parts(fill)
        return result

    def _count(self, rows: Rows) -> int:
        return len(range(self.n_rows)[rows]) if isinstance(rows, slice) else len(rows)
