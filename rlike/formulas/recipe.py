"""The recipe for a design: which columns it has, their names, and how to make them from a frame.

A recipe depends on the terms and on the shape of each variable (its levels and contrasts, or its
columns), but not on the rows. So it is worked out once for repeated fits, and new data cannot be
coded differently from the old.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from rlike.errors import RlikeError
from rlike.formulas.algebra import Expansion
from rlike.formulas.cells import (
    CodedBy,
    Crossing,
    code_all_cells,
    code_cells,
    number_cells,
    occupied_cells,
    width_of,
)
from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.design import Coding, Design, Product
from rlike.values import Vector

Key: TypeAlias = frozenset[tuple[str, bool, int]]
"""For each variable of a column: its label, whether it has contrasts, and which of its columns."""

MAX_COLUMNS = 10_000
_MOST_SHARED_CELLS = 2**13
_MOST_CELL_ENTRIES = 2**23


class NumericInput(NamedTuple):
    """A numeric variable, with what each of its columns adds to its label."""

    name: str
    suffixes: tuple[str, ...]


class FactorInput(NamedTuple):
    """A variable coded as a factor. `stated` is what R reports as its contrasts."""

    name: str
    levels: tuple[str, ...]
    contrasts: Vector
    stated: Vector
    is_logical: bool


class _Column(NamedTuple):
    name: str
    term: int
    product: Product
    crossing: Crossing
    place: int
    """Which column of the crossing's coding this one takes."""
    key: Key


@dataclass(frozen=True, eq=False)
class _Block:
    """Design columns that are coded together, over the cells of some of the factors."""

    factors: tuple[int, ...]
    sizes: tuple[int, ...]
    crossings: tuple[Crossing, ...]
    places: Ints
    columns: Ints

    @cached_property
    def all_cells(self) -> Floats:
        return code_all_cells(self.sizes, self.crossings)[:, self.places]

    def coding(self, all_codes: Sequence[Ints], is_complete: bool) -> Coding:
        codes = [all_codes[factor] for factor in self.factors]
        count = math.prod(self.sizes)
        if is_complete and (
            count <= len(codes[0]) or count * len(self.columns) <= _MOST_CELL_ENTRIES
        ):
            return Coding(number_cells(codes, self.sizes), self.all_cells, self.columns)
        cells, levels = occupied_cells(codes, self.sizes)
        return Coding(
            cells, code_cells(levels, self.sizes, self.crossings)[:, self.places], self.columns
        )


@dataclass(frozen=True, eq=False)
class Recipe:
    """`assign` gives each column's term, counting from 1, with 0 for the intercept.

    Names can repeat; `keys` tell which columns of two designs on one frame are the same.
    """

    names: tuple[str, ...]
    assign: Ints
    keys: tuple[Key, ...]
    numerics: tuple[NumericInput, ...]
    factors: tuple[FactorInput, ...]
    products: tuple[Product, ...]
    blocks: tuple[_Block, ...]

    @property
    def xlevels(self) -> dict[str, tuple[str, ...]]:
        return {factor.name: factor.levels for factor in self.factors if not factor.is_logical}

    @property
    def contrasts(self) -> dict[str, Vector]:
        return {factor.name: factor.stated for factor in self.factors}

    def design(self, columns: Mapping[str, Vector], n_rows: int) -> Design:
        """The design of some columns, whose factors have this recipe's levels."""
        variables: list[Floats] = []
        for name, suffixes in self.numerics:
            values = columns[name].raw
            variables += (
                [values] if len(suffixes) == 1 else list(values.reshape(len(suffixes), n_rows))
            )
        codes = [columns[factor.name].codes for factor in self.factors]
        is_complete = all(each.min(initial=0) >= 0 for each in codes)
        codings = tuple(block.coding(codes, is_complete) for block in self.blocks)
        return Design(n_rows, tuple(variables), self.products, codings)


@lru_cache(maxsize=64)
def recipe_for(
    expansion: Expansion, inputs: tuple[NumericInput | FactorInput | None, ...]
) -> Recipe:
    """The recipe for some terms. `inputs` describes each variable; None if no term uses it."""
    layout = _Layout(expansion, inputs)
    columns = list(layout.columns())
    assign = np.array([column.term for column in columns], dtype=np.intp)
    assign.flags.writeable = False
    return Recipe(
        tuple(column.name for column in columns),
        assign,
        tuple(column.key for column in columns),
        tuple(each for each in inputs if isinstance(each, NumericInput)),
        layout.factors,
        tuple(column.product for column in columns),
        tuple(_blocks(columns, [len(factor.levels) for factor in layout.factors])),
    )


class _Layout:
    def __init__(
        self, expansion: Expansion, inputs: Sequence[NumericInput | FactorInput | None]
    ) -> None:
        self.expansion = expansion
        self.inputs = inputs
        self.factors = tuple(each for each in inputs if isinstance(each, FactorInput))
        # Each variable's place among the factors, or its first among the numeric columns.
        self.places: list[int] = []
        n_factors = n_numeric = 0
        for each in inputs:
            self.places.append(n_factors if isinstance(each, FactorInput) else n_numeric)
            n_factors += isinstance(each, FactorInput)
            n_numeric += len(each.suffixes) if isinstance(each, NumericInput) else 0

    def columns(self) -> Iterator[_Column]:
        expansion = self.expansion
        count = int(expansion.intercept)
        if expansion.intercept:
            yield _Column("(Intercept)", 0, (), (), 0, frozenset())
        for number, (term, flags) in enumerate(
            zip(expansion.terms, self._contrasted(), strict=True), 1
        ):
            if expansion.has_response and term == (0,):
                continue
            suffixes = [self._suffixes(at, flag) for at, flag in zip(term, flags, strict=True)]
            count += math.prod(map(len, suffixes))
            if count > MAX_COLUMNS:
                raise too_many_columns(expansion.labels[number - 1])
            yield from self._term_columns(number, term, flags, suffixes)

    def _contrasted(self) -> Iterator[Sequence[bool]]:
        """Without an intercept, the first factor met takes its place by keeping all its dummies."""
        needs_mean = not self.expansion.intercept
        for term, flags in zip(self.expansion.terms, self.expansion.contrasted, strict=True):
            is_factor = [isinstance(self.inputs[at], FactorInput) for at in term]
            if needs_mean and any(is_factor):
                needs_mean, first = False, is_factor.index(True)
                yield [flag and place != first for place, flag in enumerate(flags)]
            else:
                yield flags

    def _suffixes(self, variable: int, contrasted: bool) -> Sequence[str]:
        given = self.inputs[variable]
        if isinstance(given, NumericInput):
            return given.suffixes
        assert given is not None
        return (
            column_suffixes(given.contrasts)
            if contrasted
            else ["NA" if level is None else level for level in given.levels]
        )

    def _term_columns(
        self,
        number: int,
        term: Sequence[int],
        flags: Sequence[bool],
        suffixes: Sequence[Sequence[str]],
    ) -> Iterator[_Column]:
        labels = [self.expansion.variable_labels[at] for at in term]
        crossing = tuple(
            CodedBy(self.places[at], given.contrasts if flag else None)
            for at, flag in zip(term, flags, strict=True)
            if isinstance(given := self.inputs[at], FactorInput)
        )
        is_contrasted = [
            flag and isinstance(self.inputs[at], FactorInput)
            for at, flag in zip(term, flags, strict=True)
        ]
        # The first variable of a term varies fastest.
        for backwards in itertools.product(*(range(len(each)) for each in reversed(suffixes))):
            parts, product, place, stride = [], [], 0, 1
            for at, label, choices, choice in zip(
                term, labels, suffixes, backwards[::-1], strict=True
            ):
                parts.append(label + choices[choice])
                if isinstance(self.inputs[at], FactorInput):
                    place, stride = place + choice * stride, stride * len(choices)
                else:
                    product.append(self.places[at] + choice)
            key = frozenset(zip(labels, is_contrasted, backwards[::-1], strict=True))
            yield _Column(":".join(parts), number, tuple(product), crossing, place, key)


def column_suffixes(matrix: Vector) -> tuple[str, ...]:
    """A matrix's column names, or else their numbers."""
    names = (matrix.dimnames or [None])[-1]
    if names is None:
        return tuple(map(str, range(1, matrix.array.shape[1] + 1)))
    return tuple("NA" if name is None else name for name in names)


def too_many_columns(term: str) -> RlikeError:
    return RlikeError(
        f"with '{term}' the design is beyond the limit of {MAX_COLUMNS:,} columns; "
        "is a number or an identifier being taken as a factor?"
    )


def _blocks(columns: Sequence[_Column], sizes: Sequence[int]) -> Iterator[_Block]:
    """One block for all factors if they make few cells, or else one for each crossed set."""
    coded = {at: column for at, column in enumerate(columns) if column.crossing}
    sets = {
        column.crossing: frozenset(part.factor for part in column.crossing)
        for column in coded.values()
    }
    count = math.prod(sizes)
    if count <= _MOST_SHARED_CELLS and count * len(coded) <= _MOST_CELL_ENTRIES:
        candidates = [frozenset(range(len(sizes)))]
    else:
        candidates = sorted(dict.fromkeys(sets.values()), key=len, reverse=True)
    homes = {
        crossing: next(each for each in candidates if own <= each) for crossing, own in sets.items()
    }
    members: dict[frozenset[int], dict[int, _Column]] = {}
    for at, column in coded.items():
        members.setdefault(homes[column.crossing], {})[at] = column
    for factors, own_columns in members.items():
        yield _block(sorted(factors), own_columns, sizes)


def _block(factors: Sequence[int], columns: Mapping[int, _Column], sizes: Sequence[int]) -> _Block:
    crossings = list(dict.fromkeys(column.crossing for column in columns.values()))
    starts = dict(
        zip(
            crossings,
            itertools.accumulate((width_of(each, sizes) for each in crossings), initial=0),
            strict=False,
        )
    )
    return _Block(
        tuple(factors),
        tuple(sizes[factor] for factor in factors),
        tuple(
            tuple(part._replace(factor=factors.index(part.factor)) for part in each)
            for each in crossings
        ),
        np.array([starts[column.crossing] + column.place for column in columns.values()]),
        np.array(list(columns)),
    )
