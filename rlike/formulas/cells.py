"""Dummy coding and interactions of factors, built by formulaic with one row for each cell.

A cell is a combination of levels. formulaic never sees the data, only the cells, so what it
returns is small and can be kept for the next fit.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rlike.numerics.arrays import NA, Floats, Ints
from rlike.values import Vector


class CodedBy(NamedTuple):
    """One of the factors, by position, with its contrast matrix; None means a dummy a level."""

    factor: int
    contrasts: Vector | None


Crossing: TypeAlias = tuple[CodedBy, ...]


def standard_contrasts(kind: str, n_levels: int, **options: Any) -> Floats:
    """One of formulaic's contrast matrices, such as that of "Sum"."""
    from formulaic.transforms import contrasts

    coder = getattr(contrasts, f"{kind}Contrasts")(**options)
    return coder.get_coding_matrix(list(range(n_levels))).to_numpy(float) + 0.0


def width_of(crossing: Crossing, sizes: Sequence[int]) -> int:
    """How many columns code a crossing of factors with these numbers of levels."""
    return math.prod(
        part.contrasts.array.shape[1] if part.contrasts else sizes[part.factor] for part in crossing
    )


@lru_cache(maxsize=32)
def code_all_cells(sizes: tuple[int, ...], crossings: tuple[Crossing, ...]) -> Floats:
    """`code_cells` for every combination of levels, the first factor varying fastest."""
    return code_cells(np.unravel_index(np.arange(math.prod(sizes)), sizes, "F"), sizes, crossings)


def code_cells(
    levels: Sequence[Ints], sizes: Sequence[int], crossings: Sequence[Crossing]
) -> Floats:
    """The columns of each crossing side by side, for the cells that have these `levels`.

    A missing level (-1) makes NA of the columns that involve its factor.
    """
    from formulaic import SimpleFormula
    from formulaic.parser.types import Factor, Term

    parts = dict.fromkeys(part for crossing in crossings for part in crossing)
    keys = {part: f"f{at}" for at, part in enumerate(parts)}
    terms = [
        Term([Factor(keys[part], eval_method="lookup") for part in each]) for each in crossings
    ]
    coded = SimpleFormula(terms, _ordering="none").get_model_matrix(
        pd.DataFrame(index=pd.RangeIndex(len(levels[0]))),
        context={
            key: _rows(part, sizes[part.factor], levels[part.factor]) for part, key in keys.items()
        },
        ensure_full_rank=False,
        na_action="ignore",
        output="numpy",
    )
    return np.asfortranarray(coded.__wrapped__) + 0.0


def _rows(part: CodedBy, n_levels: int, levels: Ints) -> Floats:
    matrix = np.eye(n_levels) if part.contrasts is None else part.contrasts.array
    return np.where(levels[:, None] < 0, NA, matrix[levels])


def number_cells(codes: Sequence[Ints], sizes: Sequence[int]) -> Ints:
    """The row of `code_all_cells` for each row of the data, in which no level is missing."""
    if len(codes) == 1:
        return codes[0]
    cells: Any = codes[-1].astype(np.int16 if math.prod(sizes) < 2**15 else np.intp)
    for levels, size in zip(codes[-2::-1], sizes[-2::-1], strict=True):
        cells *= size
        cells += levels
    return cells


def occupied_cells(codes: Sequence[Ints], sizes: Sequence[int]) -> tuple[Ints, list[Ints]]:
    """The cell of each row among those that occur, and each factor's level in those cells."""
    cells = np.zeros(len(codes[0]), np.intp)
    for levels, size in zip(codes, sizes, strict=True):
        cells, found = pd.factorize(cells * (size + 1) + levels)
    example = np.empty(len(found), np.intp)
    example[cells] = np.arange(len(cells))
    return cells, [levels[example] for levels in codes]
