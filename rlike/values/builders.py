"""Short ways to make each kind of R value. Arrays are taken as they are, not copied."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlike.numerics.arrays import Ints, Objects
from rlike.values.encoding import CodedFactor
from rlike.values.row_names import RowNames
from rlike.values.vector import Kind, Value, Vector

Texts: TypeAlias = Iterable[str | None] | Vector


def object_array(items: Iterable[Any]) -> Objects:
    """A one-dimensional array of the items, whatever they are."""
    if isinstance(items, np.ndarray):
        return items.astype(object, copy=False)
    return np.fromiter(items, dtype=object)


def _labels(texts: Texts) -> Vector:
    return texts if isinstance(texts, Vector) else Vector("character", object_array(texts))


def _named(kind: Kind, data: NDArray[Any], names: Texts | None) -> Vector:
    return Vector(kind, data, None if names is None else {"names": _labels(names)})


def double(values: ArrayLike, names: Texts | None = None) -> Vector:
    return _named("double", np.array(values, np.float64, copy=None, ndmin=1), names)


def integer(values: ArrayLike, names: Texts | None = None) -> Vector:
    return _named("integer", np.array(values, np.float64, copy=None, ndmin=1), names)


def logical(values: ArrayLike, names: Texts | None = None) -> Vector:
    return _named("logical", np.array(values, np.float64, copy=None, ndmin=1), names)


def character(texts: str | Iterable[str | None], names: Texts | None = None) -> Vector:
    return _named("character", object_array([texts] if isinstance(texts, str) else texts), names)


def r_list(
    items: Iterable[Value], names: Texts | None = None, classes: Sequence[str] = ()
) -> Vector:
    result = _named("list", object_array(items), names)
    return result.with_attrs({"class": character(classes)}) if classes else result


def named_list(items: Mapping[str, Value], classes: Sequence[str] = ()) -> Vector:
    return r_list(items.values(), items, classes)


_FACTOR = character("factor")
_ORDERED = character(["ordered", "factor"])
_DATA_FRAME = character("data.frame")


def make_factor(codes: Ints, levels: Texts, ordered: bool = False) -> Vector:
    """A factor from level numbers that count from 0, with -1 for NA."""
    return CodedFactor(
        codes, {"levels": _labels(levels), "class": _ORDERED if ordered else _FACTOR}
    )


def make_matrix(
    array: NDArray[Any],
    row_names: Texts | None = None,
    column_names: Texts | None = None,
    kind: Kind | None = None,
) -> Vector:
    """A matrix or array of the array's shape. The kind follows its dtype unless given."""
    kinds: dict[str, Kind] = {"b": "logical", "i": "integer", "u": "integer", "f": "double"}
    kind = kind or kinds.get(array.dtype.kind, "character")
    data = array.ravel("F").astype(object if kind in ("character", "list") else float, copy=False)
    attrs = {"dim": integer(array.shape)}
    if row_names is not None or column_names is not None:
        labels = (None if names is None else _labels(names) for names in (row_names, column_names))
        attrs["dimnames"] = r_list(labels)
    return Vector(kind, data, attrs)


def make_frame(
    columns: Iterable[Value], names: Texts, row_names: Texts | int | None = None
) -> Vector:
    """A data frame of equally long columns. Rows are numbered unless `row_names` names them."""
    data = object_array(columns)
    if row_names is None:
        row_names = data[0].n_rows if len(data) else 0
    if isinstance(row_names, int):
        row_names = RowNames(range(1, row_names + 1))
    elif not isinstance(row_names, RowNames):
        labels = _labels(row_names)
        row_names = RowNames(labels.data.astype(np.int64) if labels.is_numeric else labels.data)
    return Vector("list", data, frame_attrs(names, row_names))


def frame_attrs(names: Texts, row_names: RowNames) -> dict[str, Any]:
    return {"names": _labels(names), "class": _DATA_FRAME, "row.names": row_names}
