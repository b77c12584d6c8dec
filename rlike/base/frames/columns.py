"""The few operations on rows and columns that the data-frame functions are built from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlike.errors import RlikeError, did_you_mean
from rlike.language import Dots
from rlike.numerics.arrays import Bools
from rlike.syntax import Node, Symbol, deparse
from rlike.values import Value, Vector, as_strings, as_vector, labels_along, name_list


class Part(NamedTuple):
    """One of the arguments in `...`: its name or "", its value, and the code that gave it."""

    name: str
    value: Value
    node: Node | None = None

    @property
    def code(self) -> str:
        if isinstance(self.node, Symbol):
            return self.node.name
        return "" if self.node is None else deparse(self.node)


def parts_of(dots: Dots) -> list[Part]:
    triples = zip(dots.names, dots.values, dots.promises, strict=True)
    return [Part(name or "", value, promise.node) for name, value, promise in triples]


def written_names(dots: Dots) -> list[str]:
    """Arguments that name things, with or without quotation marks."""
    return [
        each.node.name if isinstance(each.node, Symbol) else as_strings(each.force())[0]
        for each in dots.promises
    ]


def entries_of(x: Vector) -> list[Part]:
    """The columns of a data frame, or the entries of a list."""
    return [Part(name, value) for name, value in zip(name_list(x), x.data, strict=True)]


def column_position(frame: Vector, name: str) -> int:
    position = frame.position(name)
    if position is None:
        raise RlikeError(f"there is no column '{name}'{did_you_mean(name, name_list(frame))}")
    return position


def column_positions(frame: Vector, chosen: Value) -> list[int]:
    """Where the columns are that names, numbers or a logical vector choose."""
    choice = as_vector(chosen)
    if not choice.is_numeric:
        return [column_position(frame, name) for name in as_strings(choice)]
    if choice.kind == "logical":
        return (
            np.flatnonzero(np.resize(choice.data == 1, len(frame))).tolist() if len(choice) else []
        )
    if not ((choice.data >= 1) & (choice.data <= len(frame))).all():
        raise RlikeError(f"column numbers must be from 1 to {len(frame)}")
    return (choice.data.astype(int) - 1).tolist()


def plain_column(x: Vector) -> Vector:
    """A one-dimensional array as a named vector. Any other vector is left as it is."""
    if x.n_axes != 1:
        return x
    names = labels_along(x, 0)
    return x.with_only({"names": names} if names else {})


def incomplete_rows(x: Vector) -> Bools:
    """Which rows of a data frame or a matrix, or entries of a vector, hold an NA."""
    if x.is_frame:
        incomplete = np.zeros(x.n_rows, dtype=bool)
        for column in x.data:
            incomplete |= incomplete_rows(column)
        return incomplete
    missing = x.is_na()
    return np.logical_or.reduce(missing.reshape(-1, x.n_rows)) if x.dim and len(x) else missing


def shared_row_count(columns: Sequence[Vector], names: Sequence[str]) -> int:
    """The number of rows that the variables of a formula must all have."""
    count = columns[0].n_rows
    for column, name in zip(columns, names, strict=True):
        if column.n_rows != count:
            sizes = f"it has {column.n_rows} values and '{names[0]}' has {count}"
            raise RlikeError(f"variable lengths differ (found for '{name}'): {sizes}")
    return count
