"""The one way out: R values as plain Python, NumPy and pandas objects that own their data."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd

from rlike.values.encoding import ColumnOfText
from rlike.values.labels import name_list
from rlike.values.row_names import RowNames
from rlike.values.vector import Value, Vector


def to_python(value: Value) -> Any:
    """A data frame or a labelled matrix is a DataFrame, a named vector a Series, a factor a
    Categorical, a list a dict or a list, one entry a scalar, and the rest a NumPy array."""
    if not isinstance(value, Vector):
        return value
    if value.is_frame:
        return to_frame(value)
    if value.kind == "list":
        entries = [to_python(entry) for entry in value.data]
        names = name_list(value)
        is_mapping = "names" in value.attrs and all(names) and len(set(names)) == len(names)
        return dict(zip(names, entries, strict=True)) if is_mapping else entries
    if "dim" in value.attrs:
        return _from_array(value)
    if "names" in value.attrs:
        return pd.Series(to_column(value), index=_index(value.attrs["names"]))
    if "class" in value.attrs:
        return to_column(value)
    return _scalar(value) if len(value) == 1 else _plain_array(value)


def to_column(vector: Vector) -> Any:
    """A vector as the array behind a Series, in a dtype that converts back to the same kind."""
    if vector.is_factor:
        return pd.Categorical.from_codes(
            vector.codes.copy(), vector.levels, "ordered" in vector.classes
        )
    if vector.kind == "character":
        return pd.array(vector.column if isinstance(vector, ColumnOfText) else vector.data, "str")
    if vector.kind == "list":
        return np.fromiter(map(to_python, vector.data), dtype=object)
    if {"Date", "POSIXct"} & set(vector.classes):
        return pd.to_datetime(vector.data, unit="D" if "Date" in vector.classes else "s").array
    if vector.kind != "double" and vector.is_na().any():
        return pd.array(vector.data, "Int64" if vector.kind == "integer" else "boolean")
    return _plain_array(vector)


def to_frame(frame: Vector) -> pd.DataFrame:
    """A matrix column becomes one column for each of its own, named as R prints them."""
    names, columns = [], []
    for name, column in zip(frame.attrs["names"].data, frame.data, strict=True):
        if column.is_frame or column.is_matrix:
            inner = pd.DataFrame(to_python(column))
            labels = inner.columns + 1 if inner.columns.dtype.kind == "i" else inner.columns
            names += [f"{name}.{label}" if len(labels) > 1 else name for label in labels]
            columns += [series.array for _, series in inner.items()]
        else:
            names.append(name)
            columns.append(to_column(column))
    result = pd.DataFrame(dict(enumerate(columns)), index=frame.row_names.index, copy=False)
    result.columns = names
    return result


def _index(labels: Vector | None) -> pd.Index | None:
    return labels and (labels.index if isinstance(labels, RowNames) else pd.Index(labels.data))


def _scalar(vector: Vector) -> Any:
    entry = vector.data[0]
    if vector.kind == "character":
        return entry
    if vector.kind == "double" or math.isnan(entry):
        return float(entry)
    return int(entry) if vector.kind == "integer" else bool(entry)


def _plain_array(vector: Vector) -> Any:
    if vector.kind in ("integer", "logical") and not vector.is_na().any():
        return vector.data.astype(np.int64 if vector.kind == "integer" else bool)
    return vector.data.copy()


def _from_array(vector: Vector) -> Any:
    array = _plain_array(vector).reshape(vector.dim, order="F")
    if "dimnames" not in vector.attrs or array.ndim > 2:
        return array
    labels = [_index(each) for each in vector.attrs["dimnames"].data]
    return pd.DataFrame(array, *labels) if array.ndim == 2 else pd.Series(array, *labels)
