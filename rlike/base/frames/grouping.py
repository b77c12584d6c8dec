"""The cells that several factors divide rows into, and splitting data by them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, cycle, pairwise
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlike.base.frames.binding import join_columns, stack_rows
from rlike.base.frames.columns import Part, entries_of, parts_of
from rlike.base.frames.factors import as_factor, count_levels, level_list
from rlike.base.frames.formula_variables import formula_variables
from rlike.errors import RlikeError, warn
from rlike.language import ALL, Dots, Formula, r_function, replace, subset_rows
from rlike.numerics.arrays import Floats, Ints
from rlike.values import (
    RowNames,
    Value,
    Vector,
    as_kind,
    as_vector,
    character,
    check_length,
    integer,
    make_factor,
    make_unique,
    r_list,
)


@dataclass(frozen=True)
class Grouping:
    """Equally long factors. Cells count through their levels, the first varying fastest."""

    factors: list[Vector]
    names: list[str]

    @classmethod
    def of(cls, parts: Sequence[Part]) -> Grouping:
        factors = [as_factor(part.value) for part in parts]
        if not factors:
            raise RlikeError("there is nothing to group by")
        if len(lengths := dict.fromkeys(map(len, factors))) > 1:
            counts = " and ".join(map(str, lengths))
            raise RlikeError(f"all arguments must have the same length, not {counts}")
        return cls(factors, [part.name for part in parts])

    @classmethod
    def by(cls, index: Value, data: Value = None) -> Grouping:
        """From one vector, a list of them, or a formula whose variables are in `data`."""
        if isinstance(index, Formula):
            return cls.of(formula_variables(index, data).right)
        vector = as_vector(index)
        return cls.of(entries_of(vector) if vector.kind == "list" else [Part("", vector)])

    def __len__(self) -> int:
        return len(self.factors[0])

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(count_levels, self.factors))

    @property
    def size(self) -> int:
        return check_length(math.prod(self.shape))

    @cached_property
    def cells(self) -> Ints:
        """Each row's cell, or -1 where a factor is NA."""
        cells = self.factors[0].codes.astype(np.int64)
        if len(self.factors) == 1:
            return cells
        missing = cells < 0
        if math.prod(self.shape) >= 2**63:
            raise RlikeError("the grouping variables have too many combinations")
        for factor, stride in zip(self.factors[1:], accumulate(self.shape, mul), strict=False):
            cells += factor.codes * np.int64(stride)
            missing |= factor.codes < 0
        cells[missing] = -1
        return cells

    def totals(self, weights: Floats | None = None) -> NDArray[Any]:
        """The number of rows in each cell, or the sum of their weights."""
        return np.bincount(self.cells + 1, weights, self.size + 1)[1:]

    def occupied(self) -> tuple[Ints, list[Ints]]:
        """The cells that have rows, in order, and the rows of each."""
        # NumPy's stable sort is a radix sort on narrow integers, several times as quick.
        keys = self.cells.astype(np.min_scalar_type(-math.prod(self.shape) - 1))
        order = np.argsort(keys, kind="stable")
        ordered = keys[order]
        changes = np.concatenate([ordered[:1] >= 0, ordered[1:] != ordered[:-1]])
        starts = changes.nonzero()[0]
        bounds = pairwise([*starts.tolist(), len(order)])
        return ordered[starts].astype(np.intp), [order[start:end] for start, end in bounds]

    def labels(self, cells: Ints, separator: str) -> list[str]:
        """Each cell's levels, joined."""
        places = np.unravel_index(cells, self.shape, order="F") if len(cells) else []
        columns = [
            np.array(level_list(factor), dtype=object)[at]
            for factor, at in zip(self.factors, places, strict=False)
        ]
        return [
            separator.join("NA" if level is None else level for level in levels)
            for levels in zip(*columns, strict=True)
        ]

    def as_array(self, values: Vector, *classes: str) -> Vector:
        """One value for each cell as an array labelled by the levels."""
        labels = [each.attrs["levels"] if count_levels(each) else None for each in self.factors]
        named = any(self.names) or "table" in classes
        attrs = {
            "dim": integer(self.shape),
            "dimnames": r_list(labels, self.names if named else None),
        }
        return values.with_only(attrs | ({"class": character(classes)} if classes else {}))

    def require_rows(self, x: Vector) -> None:
        count = x.n_rows if x.is_frame else len(x)
        if count != len(self):
            raise RlikeError(
                f"arguments must have same length: {count} values and {len(self)} group labels"
            )


def _crossed(grouping: Grouping, drop: bool, sep: str, lex_order: bool) -> Vector:
    """One factor with a level for each cell. Cells that are spelt alike stay apart."""
    numbering = Grouping(grouping.factors[::-1], []) if lex_order else grouping
    codes = numbering.cells
    cells = np.unique(codes[codes >= 0]) if drop else np.arange(numbering.size)
    if drop:
        codes = np.where(codes < 0, -1, np.searchsorted(cells, codes))
    if lex_order:
        places = np.unravel_index(cells, grouping.shape)
        cells = np.ravel_multi_index(places, grouping.shape, order="F")
    return make_factor(codes, make_unique(grouping.labels(cells, sep)))


@r_function("interaction")
def _interaction(dots: Dots, drop: bool = False, sep: str = ".", lex_order: bool = False) -> Vector:
    parts = parts_of(dots)
    grouping = Grouping.by(parts[0].value) if len(parts) == 1 else Grouping.of(parts)
    return _crossed(grouping, drop, sep, lex_order)


def _rows_by_level(groups: Vector, count: int) -> list[Ints]:
    """The rows of each level, the factor being recycled to `count` rows."""
    if len(groups) != count:
        if not len(groups):
            raise RlikeError("group length is 0 but data length > 0")
        if count % len(groups):
            warn("data length is not a multiple of split variable")
        groups = groups.take(np.arange(count) % len(groups))
    found = dict(zip(*Grouping([groups], [""]).occupied(), strict=True))
    return [found.get(code, np.arange(0)) for code in range(count_levels(groups))]


@r_function("split")
def split(
    x: Vector, f: Value, drop: bool = False, sep: str = ".", lex_order: bool = False
) -> Vector:
    groups = _crossed(Grouping.by(f, x), drop, sep, lex_order)
    if x.n_axes > 1:
        x = x.with_only()
    pieces = [subset_rows(x, rows) for rows in _rows_by_level(groups, x.n_rows)]
    return r_list(pieces, groups.attrs["levels"])


@r_function("split<-")
def _set_groups(x: Vector, f: Value, drop: bool = False, *, value: Vector) -> Value:
    groups = _crossed(Grouping.by(f, x), drop, ".", False)
    pieces = cycle(as_kind(value, "list").data)
    for rows, piece in zip(_rows_by_level(groups, x.n_rows), pieces, strict=False):
        x = replace(x, [integer(rows + 1), *[ALL] * x.is_frame], piece)
    return x


@r_function("unsplit")
def _unsplit(value: Vector, f: Value, drop: bool = False) -> Vector:
    groups = _crossed(Grouping.by(f), drop, ".", False)
    rows = _rows_by_level(groups, len(groups))
    pieces = [as_vector(piece) for piece in value.data] if value.kind == "list" else []
    if not pieces or [piece.n_rows for piece in pieces] != list(map(len, rows)):
        raise RlikeError("the pieces do not have the sizes of the groups in 'f'")
    sources = np.full(len(groups), -1)
    sources[np.concatenate(rows)] = np.arange(sum(map(len, rows)))
    if not pieces[0].is_frame:
        pieces = [piece.with_only(piece.element_attrs()) for piece in pieces]
        return subset_rows(join_columns(pieces, pieces[0]), sources)
    labels = np.concatenate([np.asarray(piece.row_names.labels) for piece in pieces])
    names = RowNames(labels if labels.dtype != object else labels.astype(str).astype(object))
    stacked = stack_rows([Part("", piece) for piece in pieces], keep_row_names=False)
    return subset_rows(stacked, sources).with_attrs({"row.names": names.take(sources)})
