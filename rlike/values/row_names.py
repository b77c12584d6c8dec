"""Row names, which serve two readers: R's labels for printing, the caller's index for pandas."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from rlike.numerics.arrays import Ints, Objects, least
from rlike.values.vector import Vector

Labels: TypeAlias = range | Ints | Objects


def make_unique(names: Iterable[str], separator: str = ".") -> list[str]:
    """Number the repeats of each name: `a a a` becomes `a a.1 a.2`."""
    names = list(names)
    taken = set(names)
    counts: dict[str, int] = {}
    for position, name in enumerate(names):
        if name not in counts:
            counts[name] = 0
            continue
        while names[position] in taken:
            counts[name] += 1
            names[position] = f"{name}{separator}{counts[name]}"
        taken.add(names[position])
    return names


class RowNames(Vector):
    """A character vector of row names, spelt out only if someone reads `data`.

    `RowNames(range(1, n + 1))` is R's automatic row names. An integer or string array gives
    explicit ones, and a pandas Index gives the caller's.
    """

    def __init__(
        self,
        origin: Labels | pd.Index,
        positions: Ints | None = None,
        callers_index: pd.Index | None = None,
        distinct: bool = True,
    ) -> None:
        self.kind = "character"
        self.attrs = {}
        self._origin = origin
        self._positions = positions
        self._callers_index = origin if isinstance(origin, pd.Index) else callers_index
        self._distinct = distinct

    def __len__(self) -> int:
        return len(self._origin if self._positions is None else self._positions)

    @cached_property
    def labels(self) -> Labels:
        """R's row names: a range if automatic, else integers or strings."""
        origin = self._origin
        labels = _index_labels(origin) if isinstance(origin, pd.Index) else origin
        if self._positions is not None and isinstance(labels, range):
            labels = labels.start + self._positions * labels.step
        elif self._positions is not None:
            labels = labels[self._positions]
        if self._distinct and not isinstance(labels, range) and _has_repeats(labels):
            return np.array(make_unique(map(str, labels.tolist())), dtype=object)
        return labels

    @cached_property
    def data(self) -> Objects:  # type: ignore[override]
        labels = self.labels
        if isinstance(labels, np.ndarray) and labels.dtype == object:
            return labels.astype(object, copy=False)
        numbers = labels if isinstance(labels, range) else labels.tolist()
        return np.fromiter(map(str, numbers), dtype=object, count=len(labels))

    @cached_property
    def index(self) -> pd.Index:
        """The caller's own index for these rows, or else R's labels as an index."""
        if self._callers_index is None:
            return pd.Index(self.labels)
        if self._positions is None:
            return self._callers_index
        return self._callers_index.take(self._positions)

    @property
    def automatic(self) -> bool:
        """Whether the rows are just numbered 1 to n, as when they were never named or picked."""
        return self._positions is None and isinstance(self.labels, range)

    @property
    def are_numbers(self) -> bool:
        return isinstance(self.labels, range) or self.labels.dtype != object

    def take(self, positions: Ints) -> RowNames:
        """The names of some rows. As in a data frame, repeats become `1.1` and -1 becomes `NA`."""
        if len(positions) and least(positions) < 0:
            return RowNames(np.append(self.data, "NA")[positions])
        return self._picked(positions, distinct=True)

    def pick(self, positions: Ints, attrs: dict[str, Any]) -> Vector:
        if attrs or (len(positions) and least(positions) < 0):
            return super().pick(positions, attrs)
        return self._picked(positions, distinct=False)

    def _picked(self, positions: Ints, distinct: bool) -> RowNames:
        index = None if self._callers_index is None else self.index
        origin = self._origin if self._positions is None else self.labels
        return RowNames(origin, positions, index, distinct)


def _index_labels(index: pd.Index) -> Labels:
    numbered = range(1, len(index) + 1)
    if isinstance(index, pd.RangeIndex) and index.step == 1 and index.start in (0, 1):
        return numbered
    if not (isinstance(index.dtype, np.dtype) and index.dtype.kind in "iu"):
        return np.fromiter(map(str, index.tolist()), dtype=object, count=len(index))
    numbers = index.to_numpy()
    if not len(numbers) or (numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()):
        return numbered
    return numbers


def _has_repeats(labels: Ints | Objects) -> bool:
    if labels.dtype != object and (labels[1:] > labels[:-1]).all():
        return False
    return len(pd.unique(labels)) < len(labels)
