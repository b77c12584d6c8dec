"""Vectors held as codes into their distinct values, which is how models and tables want them."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rlike.numerics.arrays import NA, Bools, Floats, Ints, Objects, addresses, least
from rlike.values.collation import collation_key
from rlike.values.vector import Vector

_FEW = 500


class CodedFactor(Vector):
    """A factor that keeps the integer codes it was made from."""

    def __init__(self, codes: Ints, attrs: dict[str, Any]) -> None:
        self.kind = "integer"
        self.attrs = attrs
        self._codes = codes

    def __len__(self) -> int:
        return len(self._codes)

    @property
    def codes(self) -> Ints:
        return self._codes

    @cached_property
    def data(self) -> Floats:  # type: ignore[override]
        return np.where(self._codes < 0, NA, self._codes + 1.0)

    def is_na(self) -> Bools:
        return self._codes < 0

    def pick(self, positions: Ints, attrs: dict[str, Any]) -> Vector:
        has_gaps = len(positions) and least(positions) < 0
        return CodedFactor(
            (np.append(self._codes, -1) if has_gaps else self._codes)[positions], attrs
        )


class ColumnOfText(Vector):
    """Text left in its pandas array, since a million Python strings are slow to make."""

    def __init__(self, column: Any, attrs: dict[str, Any] | None = None) -> None:
        self.kind = "character"
        self.attrs = attrs or {}
        self.column = column

    def __len__(self) -> int:
        return len(self.column)

    @cached_property
    def data(self) -> Objects:  # type: ignore[override]
        return self.column.to_numpy(dtype=object, na_value=None)

    def is_na(self) -> Bools:
        return np.asarray(self.column.isna())

    def pick(self, positions: Ints, attrs: dict[str, Any]) -> Vector:
        if "data" in self.__dict__:
            return super().pick(positions, attrs)
        return ColumnOfText(self.column.take(positions, allow_fill=True), attrs)


def encode(vector: Vector) -> tuple[Ints, Vector]:
    """Each entry's place among the sorted distinct values (-1 for NA), and those values.

    A factor gives its codes, which may be of any integer width, and all its levels.
    """
    if vector.is_factor:
        return vector.codes, vector.attrs["levels"]
    if vector.kind != "character":
        codes, numbers = _encode_numbers(vector.data, whole=vector.kind != "double")
        return codes, Vector(vector.kind, numbers, vector.element_attrs())
    codes, texts = factorize_text(vector)
    keys = [collation_key(text) for text in texts]
    order = np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=np.intp)
    return np.append(order.argsort(), -1)[codes], Vector("character", texts[order])


def factorize_text(vector: Vector) -> tuple[Ints, Objects]:
    """Each entry's place among the distinct strings (-1 for NA), and those in order of arrival."""
    if isinstance(vector, ColumnOfText):
        codes, found = pd.factorize(vector.column)
        return codes, np.asarray(found, dtype=object)
    texts = vector.data
    if len(texts) < _FEW or len(pd.unique(addresses(texts[:_FEW]))) > _FEW // 2:
        return pd.factorize(texts)
    # Repeats are usually the very same object, and an address is far quicker to hash than text.
    objects, found = pd.factorize(addresses(texts))
    examples = np.empty(len(found), np.intp)
    examples[objects] = np.arange(len(texts))
    codes, distinct = pd.factorize(texts[examples])
    return codes[objects], distinct


def _encode_numbers(numbers: Floats, whole: bool) -> tuple[Ints, Floats]:
    """Hashing suits any numbers, but sorting a few and counting a narrow range are quicker."""
    if len(numbers) < _FEW:
        missing = np.isnan(numbers)
        distinct = np.array(sorted(set(numbers[~missing].tolist())), dtype=float)
        return np.where(missing, -1, distinct.searchsorted(numbers)), distinct
    if whole and numbers.min() >= 0 and numbers.max() < len(numbers):
        places = numbers.astype(np.intp)
        present = np.flatnonzero(np.bincount(places))
        codes = np.zeros(present[-1] + 1, dtype=np.intp)
        codes[present] = np.arange(len(present))
        return codes[places], present.astype(float)
    return pd.factorize(numbers, sort=True)
