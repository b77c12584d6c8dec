"""The one way in: Python, NumPy, pandas, Polars and Arrow data as R values."""

from __future__ import annotations

import datetime
import numbers
from collections.abc import Callable, KeysView, Mapping, ValuesView
from functools import cached_property, partial
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype

from rlike.errors import RlikeError, UnsupportedError
from rlike.numerics.arrays import NA, Floats, Objects
from rlike.syntax import Node
from rlike.values.builders import (
    character,
    double,
    frame_attrs,
    integer,
    logical,
    make_factor,
    make_matrix,
    named_list,
    object_array,
    r_list,
)
from rlike.values.collation import collation_key
from rlike.values.encoding import ColumnOfText
from rlike.values.labels import row_labels
from rlike.values.opaque import Opaque
from rlike.values.row_names import RowNames
from rlike.values.vector import Value, Vector

Data: TypeAlias = Any
"""A vector, matrix or table, from Python or from R. `to_r` takes either."""

_R_VALUES = (Vector, Node, Opaque)
_WORTH_BORROWING = 10_000
_SECONDS_A_DAY = 86_400


def to_r(value: Any) -> Any:
    """Any value as an R value, which later changes to the original do not reach.

    A float NaN in a pandas object is NA, as pandas means it. In an array or a scalar it is
    kept as it is, so that a computed NaN still prints as one.
    """
    if value is None or isinstance(value, _R_VALUES):
        return value
    if hasattr(type(value), "__r_value__"):
        return value.__r_value__()
    if isinstance(value, float):
        return Vector("double", np.array([value]))
    if isinstance(value, bool):
        return logical(value)
    if isinstance(value, int):
        return integer(value) if abs(value) < 2**31 else double(value)
    if isinstance(value, str):
        return character(value)
    if isinstance(value, pd.DataFrame):
        return _from_pandas_frame(value)
    if isinstance(value, pd.Series):
        return _from_series(value)
    if isinstance(value, np.ndarray) and value.dtype.names:
        return _from_pandas_frame(pd.DataFrame(value))
    if isinstance(value, np.ndarray | np.generic | range):
        return _from_array(np.ma.filled(value.astype(float), NA) if np.ma.isMA(value) else value)
    return _from_container(value)


def rows_to_r(value: Data) -> Any:
    """As `to_r`, where a matrix is wanted: Python's lists of equal length are then its rows."""
    is_nested = isinstance(value, list | tuple) and all(
        isinstance(row, list | tuple) for row in value
    )
    is_matrix = is_nested and len(set(map(len, value))) == 1
    return to_r(np.array(value) if is_matrix else value)


def row_names_of(data: Data) -> RowNames:
    """The names of the rows or entries of any data: its own, or else 1 to n."""
    if isinstance(data, pd.Series | pd.DataFrame) and not hasattr(data, "__r_value__"):
        return RowNames(data.index)
    vector = to_r(data)
    labels = row_labels(vector)
    if isinstance(labels, RowNames):
        return labels
    if labels is not None:
        return RowNames(labels.data)
    # Python's sequences count from 0; R prints their rows from 1 all the same.
    count = vector.n_rows
    return RowNames(range(1, count + 1) if vector is data else pd.RangeIndex(count))


class LazyFrame(Vector):
    """A data frame whose columns are converted one at a time, as they are asked for."""

    def __init__(self, convert: Callable[[int], Vector], attrs: dict[str, Any]) -> None:
        self.kind = "list"
        self.attrs = attrs
        self._convert = convert
        self._columns: list[Vector | None] = [None] * len(attrs["names"])

    def __len__(self) -> int:
        return len(self._columns)

    def item(self, position: int) -> Vector:
        column = self._columns[position] = self._columns[position] or self._convert(position)
        return column

    @cached_property
    def data(self) -> Objects:  # type: ignore[override]
        return object_array(map(self.item, range(len(self))))

    def __reduce__(self) -> tuple[Any, ...]:
        """Unconverted still, since a column that no model uses may have no R equivalent."""
        return LazyFrame, (self._convert, self.attrs)

    def __copy__(self) -> LazyFrame:
        twin = object.__new__(LazyFrame)
        twin.__dict__.update(self.__dict__)
        return twin


def _from_pandas_frame(frame: pd.DataFrame) -> Vector:
    # Under copy-on-write a shallow copy is a snapshot: the caller's next write makes its own copy.
    snapshot = frame.copy(deep=False)
    names = [str(name) for name in _listed(frame.columns)]
    return LazyFrame(
        partial(_pandas_column, snapshot), frame_attrs(names, RowNames(snapshot.index))
    )


def _listed(index: pd.Index) -> list[Any]:
    if isinstance(index.array, pd.arrays.ArrowStringArray) and not index.hasnans:
        return index.array.__arrow_array__().to_pylist()  # Seven times as quick as `tolist`.
    return index.tolist()


def _pandas_column(frame: pd.DataFrame, position: int) -> Vector:
    try:
        # A tenth of the cost of the public `iloc`, which would be most of a small fit.
        return _from_column(frame._get_column_array(position), frame)
    except RlikeError as error:
        raise RlikeError(f"in the column '{frame.columns[position]}', {error.message}") from None


def _from_series(series: pd.Series) -> Vector:
    snapshot = series.copy(deep=False)
    is_plain = isinstance(series.dtype, np.dtype)
    vector = _from_column(snapshot.to_numpy() if is_plain else snapshot.array, snapshot)
    if series.index.inferred_type == "string":
        return vector.with_attrs(names=RowNames(series.index, distinct=False))
    return vector


class _Loan:
    """Keeps a pandas snapshot alive for as long as any view of its array is."""

    def __init__(self, array: NDArray[Any], owner: object) -> None:
        self.__array_interface__ = array.__array_interface__
        self.held = array, owner


def _kept(array: NDArray[Any], owner: object) -> NDArray[Any]:
    if owner is None or len(array) < _WORTH_BORROWING:
        return array.copy()
    return np.asarray(_Loan(array, owner))


def _from_column(column: Any, owner: object = None) -> Vector:
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind == "f":
        return PandasFloats(_kept(column, owner) if dtype == np.float64 else column.astype(float))
    if isinstance(dtype, pd.CategoricalDtype):
        levels = _level_labels(dtype.categories)
        return make_factor(_kept(column.codes, owner), levels, bool(dtype.ordered))
    if dtype.kind == "M":
        return _from_times(pd.DatetimeIndex(column))
    if isinstance(dtype, np.dtype):
        return _from_array(np.asarray(column))
    if dtype.kind in "biuf":
        return _numbers(column.to_numpy(dtype=float, na_value=NA, copy=True), dtype.kind)
    if dtype.type is str:
        return ColumnOfText(column.copy())
    if str(dtype).startswith("dictionary"):
        return _from_column(column.__arrow_array__().to_pandas().array)
    return _from_objects(column.tolist())


def _level_labels(categories: pd.Index) -> Objects:
    from rlike.values.coercion import as_strings  # It converts records with `to_r`.

    labels = _listed(categories)
    if all(isinstance(label, str) for label in labels):
        return object_array(labels)
    are_integers = all(type(label) is int and abs(label) < 2**31 for label in labels)
    if are_integers or isinstance(categories, pd.IntervalIndex):
        return object_array(map(str, labels))
    return as_strings(_from_objects(labels))


class PandasFloats(Vector):
    """A float column, in which NaN stands for NA. `raw` spares the pass that marks them so."""

    def __init__(self, values: Floats) -> None:
        self.kind = "double"
        self.attrs = {}
        self._values = values

    def __len__(self) -> int:
        return len(self._values)

    @property
    def raw(self) -> Floats:
        return self._values

    @cached_property
    def data(self) -> Floats:  # type: ignore[override]
        missing = np.isnan(self._values)
        return np.where(missing, NA, self._values) if missing.any() else self._values


def _numbers(values: Floats, dtype_kind: str) -> Vector:
    if dtype_kind == "b":
        return logical(values)
    fits = dtype_kind in "iu" and not (np.abs(values) >= 2**31).any()
    return integer(values) if fits else double(values)


def _from_array(values: Any) -> Vector:
    array = np.array(values, copy=None, ndmin=1)
    flat = array.ravel("F")
    if array.dtype.kind in "biuf":
        vector = _numbers(flat.astype(float), array.dtype.kind)
    elif array.dtype.kind == "M":
        vector = _from_times(pd.DatetimeIndex(flat))
    elif array.dtype == object and flat.size and infer_dtype(flat, skipna=False) == "string":
        vector = character(flat.copy())
    elif array.dtype.kind in "OUT":
        vector = _from_objects(flat.tolist())
    else:
        raise RlikeError(f"data of type {array.dtype} has no R equivalent; convert it to numbers")
    if array.ndim == 1:
        return vector
    return make_matrix(vector.data.reshape(array.shape, order="F"), kind=vector.kind)


def _from_times(times: pd.DatetimeIndex) -> Vector:
    """Dates as days since 1970; times of day make it seconds, as in R."""
    elapsed = times - pd.Timestamp(0, tz=times.tz and "UTC")
    seconds = np.where(times.isna(), NA, elapsed.total_seconds())
    if (seconds % _SECONDS_A_DAY > 0).any():
        return double(seconds).with_attrs({"class": character(["POSIXct", "POSIXt"])})
    return double(seconds / _SECONDS_A_DAY).with_attrs({"class": character("Date")})


def _is_missing(item: Any) -> bool:
    return (
        item is None
        or item is pd.NA
        or item is pd.NaT
        or (isinstance(item, float) and item != item)
    )


def _from_objects(items: list[Any]) -> Vector:
    entries = [item if type(item) is str or not _is_missing(item) else None for item in items]
    types = set(map(type, entries)) - {type(None)}

    def all_are(*kinds: Any) -> bool:
        return all(issubclass(each, kinds) for each in types)

    if types and all_are(str):
        return character(entries)
    if types and all_are(datetime.date):
        return _from_times(pd.DatetimeIndex(entries))
    if not all_are(numbers.Number, np.bool_) or complex in types:
        return r_list(map(to_r, items))
    values = np.array([NA if entry is None else entry for entry in entries], dtype=float)
    if all_are(bool, np.bool_):
        return logical(values)
    return _numbers(values, "i" if all_are(numbers.Integral) else "f")


def _from_container(value: Any) -> Value:
    library = type(value).__module__.partition(".")[0]
    if library in ("polars", "pyarrow"):
        convert = _from_polars_column if library == "polars" else _from_arrow_column
        return _from_arrow_like(value, convert)
    if library == "dask":
        raise UnsupportedError("only lm() and its predict() take Dask data; compute() them first")
    if isinstance(value, list | tuple | KeysView | ValuesView):
        return _from_objects(list(value))
    if isinstance(value, Mapping):
        return named_list({str(name): to_r(item) for name, item in value.items()})
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return _from_series(pd.Series(value))
    if isinstance(value, numbers.Number | datetime.date) or _is_missing(value):
        return _from_objects([value]) if not isinstance(value, complex) else _from_array(value)
    raise RlikeError(f"a Python {type(value).__name__} has no R equivalent")


def _from_arrow_like(value: Any, convert: Callable[[Any], Vector]) -> Vector:
    """A Polars or Arrow table or column. Their buffers are immutable, so views are safe to keep."""
    if hasattr(value, "collect"):
        raise RlikeError("a lazy Polars frame has no rows yet; collect() it first")
    if not hasattr(value, "schema"):
        return convert(value)
    names = list(getattr(value, "column_names", None) or value.columns)
    columns = [value[name] for name in names]
    rows = RowNames(pd.RangeIndex(len(value)))
    return LazyFrame(partial(_converted_column, convert, columns), frame_attrs(names, rows))


def _converted_column(convert: Callable[[Any], Vector], columns: list[Any], at: int) -> Vector:
    return convert(columns[at])


def _from_arrow_column(column: Any) -> Vector:
    if str(column.type) == "double":
        return PandasFloats(np.asarray(column))
    return _from_series(column.to_pandas())


def _from_polars_column(column: Any) -> Vector:
    """Not by `to_pandas`, which needs Arrow and would give an Enum polynomial contrasts."""
    import polars as pl

    dtype = column.dtype
    if dtype.is_float() or dtype.is_decimal():
        return PandasFloats(column.cast(pl.Float64).to_numpy())
    if dtype.is_integer() or dtype == pl.Boolean:
        values = PandasFloats(column.cast(pl.Float64).to_numpy()).data
        return _numbers(values, "i" if dtype.is_integer() else "b")
    if dtype not in (pl.String, pl.Categorical, pl.Enum):
        return _from_array(column.to_numpy())
    if dtype != pl.Enum:
        texts = column.unique().drop_nulls().cast(pl.String).to_list()
        column = column.cast(pl.Enum(sorted(texts, key=collation_key)))
    codes = column.to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
    labels = column.dtype.categories.to_list()
    if dtype == pl.String:
        return ColumnOfText(pd.Categorical.from_codes(codes, labels))
    return make_factor(codes, object_array(labels))
