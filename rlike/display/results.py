"""Results as pandas objects that print as R does.

A result starts as nothing but its R value. Its pandas side is built the first time that anything
asks for it, so a script, which only ever converts the result back, never pays for pandas. From
then on the pandas data is the truth, and may be changed like any other.

A result has two sets of row labels: the caller's index, for pandas, and R's row names, for
printing. What pandas derives from a result remembers both, so `h[h > 0.2]` prints the same row
names as `h`. It does not keep R's other attributes, such as the heading of an analysis of variance.
"""

from __future__ import annotations

import copy
import html
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rlike.display.printing import render
from rlike.errors import RlikeError
from rlike.numerics.arrays import Ints
from rlike.values import (
    Data,
    Record,
    RowNames,
    Value,
    Vector,
    character,
    make_frame,
    make_matrix,
    object_array,
    to_column,
    to_python,
    to_r,
)
from rlike.values.builders import Texts
from rlike.values.labels import row_labels
from rlike.values.to_python import to_frame

_MOST_ENTRIES_IN_A_REPR = 2_000
_SHAPE = frozenset({"names", "dim", "dimnames", "row.names", "levels"})


class _Result:
    _metadata: ClassVar[list[str]] = ["_name", "_r_rows"]
    _r_rows: RowNames | None = None
    _r_origin: Vector | None = None
    index: pd.Index
    axes: list[pd.Index]

    @classmethod
    def from_r(cls, value: Vector) -> Self:
        """The result that holds this R value."""
        result = object.__new__(cls)
        result.__dict__["_r_pending"] = value
        return result

    def __r_value__(self) -> Vector:
        if (pending := self.__dict__.get("_r_pending")) is not None:
            return pending
        value, origin = self._from_pandas(), self._r_origin
        if origin is None or value.dim != origin.dim:
            return value
        kept = {name: attr for name, attr in origin.attrs.items() if name not in _SHAPE}
        return value.with_attrs(kept)

    def _build(self) -> None:
        if (value := self.__dict__.pop("_r_pending", None)) is not None:
            rows = _row_names(value)
            self._start_pandas(value, rows)
            self.__dict__.update(_r_rows=rows, _r_origin=value)

    def _start_pandas(self, value: Vector, rows: RowNames | None) -> None:
        raise NotImplementedError

    def _from_pandas(self) -> Vector:
        raise NotImplementedError

    def _names_for(self, index: pd.Index) -> RowNames:
        """R's names for the labels of one axis."""
        rows = self._r_rows
        if rows is not None and rows.index.equals(index):
            return rows
        if rows is not None and rows.index.is_unique and index.nlevels == rows.index.nlevels:
            positions: Ints = rows.index.get_indexer(index)
            if (positions >= 0).all():
                return rows.take(positions)
        return RowNames(index, distinct=False)

    def __getattr__(self, name: str) -> Any:
        if "_r_pending" not in self.__dict__:
            return super().__getattr__(name)  # type: ignore[misc]
        self._build()
        return getattr(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._build()
        super().__setattr__(name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        if "_r_pending" in self.__dict__:
            return self.from_r, (self.__r_value__(),)
        state = self.__getstate__() | {"_r_origin": self._r_origin}  # type: ignore[operator]
        return object.__new__, (type(self),), state

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        """Unlike pandas' `copy`, which its operations start from, this keeps R's attributes."""
        twin = object.__new__(type(self))
        twin.__setstate__(self.copy().__getstate__() | {"_r_origin": self._r_origin})
        return twin

    def __repr__(self) -> str:
        return self._text(_MOST_ENTRIES_IN_A_REPR)

    def __str__(self) -> str:
        return self._text(None)

    def _text(self, most_entries: int | None) -> str:
        """R's text, or else pandas' for what R cannot hold, such as `dtypes` or a MultiIndex."""
        if "_r_pending" in self.__dict__ or all(axis.nlevels == 1 for axis in self.axes):
            with suppress(RlikeError):
                return render(self, max=most_entries).removesuffix("\n")
        return super().__repr__()

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


class NamedVector(_Result, pd.Series):  # type: ignore[misc]
    """A Series that prints as R's named vector."""

    @classmethod
    def of(cls, values: ArrayLike, names: Texts) -> Self:
        labels = names if isinstance(names, Vector) else character(names)
        return cls.from_r(_as_vector(values).with_attrs(names=labels))

    @property
    def _constructor(self) -> type[NamedVector]:
        return NamedVector

    @property
    def _constructor_expanddim(self) -> type[Table]:
        return Table

    def _start_pandas(self, value: Vector, rows: RowNames | None) -> None:
        column = to_column(value.with_only(value.element_attrs()))
        pd.Series.__init__(self, column, None if rows is None else rows.index, copy=False)

    def _from_pandas(self) -> Vector:
        vector, origin = _column(self), self._r_origin
        if origin is not None and origin.dim == (len(vector),):
            labels = _dimnames([self._names_for(self.index)], origin)
            return vector.with_attrs(dim=origin.attrs["dim"], dimnames=labels)
        return vector.with_attrs(names=self._names_for(self.index))


class UnnamedInR(NamedVector):
    """A Series for Python, where R has a vector without names."""

    def __r_value__(self) -> Vector:
        return super().__r_value__().with_only()


class Matrix(_Result, pd.DataFrame):  # type: ignore[misc]
    """A DataFrame that prints as R's matrix."""

    _metadata: ClassVar[list[str]] = ["_r_rows"]

    @classmethod
    def of(
        cls,
        array: NDArray[Any],
        row_names: Texts | None = None,
        column_names: Texts | None = None,
        attrs: Mapping[str, Data] | None = None,
    ) -> Self:
        return cls.from_r(_with_attrs(make_matrix(array, row_names, column_names), attrs))

    @property
    def _constructor(self) -> type[Matrix]:
        return Matrix

    @property
    def _constructor_sliced(self) -> type[NamedVector]:
        return NamedVector

    def _start_pandas(self, value: Vector, rows: RowNames | None) -> None:
        array = to_python(value.with_only({"dim": value.attrs["dim"]}))
        columns = value.dimnames[1] if value.dimnames else None
        index = None if rows is None else rows.index
        pd.DataFrame.__init__(self, array, index, columns, copy=False)

    def _from_pandas(self) -> Vector:
        if len({dtype.kind in "biuf" for dtype in self.dtypes}) > 1:
            return Table._from_pandas(self)
        matrix = to_r(self.to_numpy(copy=True))
        rows, columns = (
            None if self._is_unnamed(axis) else self._names_for(axis) for axis in self.axes
        )
        if rows is None and columns is None:
            return matrix
        return matrix.with_attrs(dimnames=_dimnames([rows, columns], self._r_origin))

    def _is_unnamed(self, axis: pd.Index) -> bool:
        """Whether an axis just counts positions, and is not the caller's rows."""
        rows = self._r_rows
        may_be_rows = axis is self.index or (rows is not None and rows.index.is_(axis))
        return isinstance(axis, pd.RangeIndex) and (rows is None or not may_be_rows)


class Table(_Result, pd.DataFrame):  # type: ignore[misc]
    """A DataFrame that prints as R's data frame."""

    _metadata: ClassVar[list[str]] = ["_r_rows"]

    @classmethod
    def of(
        cls,
        columns: Mapping[str, Data],
        row_names: Texts | None = None,
        attrs: Mapping[str, Data] | None = None,
    ) -> Self:
        frame = make_frame(map(_as_vector, columns.values()), columns, row_names)
        return cls.from_r(_with_attrs(frame, attrs))

    @property
    def _constructor(self) -> type[Table]:
        return Table

    @property
    def _constructor_sliced(self) -> type[NamedVector]:
        return NamedVector

    def _start_pandas(self, value: Vector, rows: RowNames | None) -> None:
        pd.DataFrame.__init__(self, to_frame(value))

    def _from_pandas(self) -> Vector:
        columns = [_column(series) for _, series in self.items()]
        return make_frame(columns, map(str, self.columns), self._names_for(self.index))


class AnovaTable(Table):
    """An analysis of variance: a DataFrame that prints with R's heading, p-values and stars."""

    @classmethod
    def of(  # type: ignore[override]
        cls, columns: Mapping[str, Data], row_names: Texts | None, heading: Iterable[str] = ()
    ) -> Self:
        attrs = {"heading": character(heading) if heading else None}
        return super().of(columns, row_names, attrs | {"class": character(["anova", "data.frame"])})

    @property
    def heading(self) -> list[str]:
        heading = self.__r_value__().attrs.get("heading")
        return [] if heading is None else heading.data.tolist()


class CoefficientTable(Matrix):
    """Estimates and their tests: a DataFrame that prints as lmtest's `coeftest`."""

    @classmethod
    def of(  # type: ignore[override]
        cls,
        array: NDArray[Any],
        row_names: Texts,
        column_names: Texts,
        method: str = "t test of coefficients",
        attrs: Mapping[str, Data] | None = None,
    ) -> Self:
        attrs = {"class": "coeftest", "method": method, **(attrs or {})}
        return super().of(array, row_names, column_names, attrs)


def per_row(values: NDArray[Any], row_names: RowNames, column_names: Texts | None = None) -> Any:
    """A `NamedVector`, or a `Matrix` for two dimensions, with one entry or row per row of data."""
    if values.ndim == 1:
        return NamedVector.of(values, row_names)
    return Matrix.of(values, row_names, column_names)


def as_result(value: Value) -> Any:
    """An R value for a Python caller: as `to_python`, but labelled data still prints as in R."""
    if not isinstance(value, Vector) or (value.kind == "list" and not value.is_frame):
        return to_python(value)
    if value.is_frame:
        return (AnovaTable if "anova" in value.classes else Table).from_r(value)
    rank = value.n_axes
    if rank == 2 and "dimnames" in value.attrs:
        return Matrix.from_r(value)
    if rank < 2 and ("names" in value.attrs or "dimnames" in value.attrs):
        return NamedVector.from_r(value)
    return to_python(value)


def _component_for_python(value: Data) -> Any:
    if isinstance(value, np.ndarray):
        return value.copy()
    is_r_data = isinstance(value, Vector) or hasattr(type(value), "__r_value__")
    return as_result(to_r(value)) if is_r_data and not isinstance(value, _Result) else value


Record.for_python = _component_for_python


def _as_vector(values: Data) -> Vector:
    if isinstance(values, list | tuple) and all(isinstance(value, float) for value in values):
        values = np.array(values)  # An array keeps NaN and NA apart.
    if isinstance(values, np.ndarray) and values.dtype == np.float64 and values.ndim == 1:
        return Vector("double", values)
    return to_r(values)


def _with_attrs(vector: Vector, attrs: Mapping[str, Data] | None) -> Vector:
    return (
        vector.with_attrs({name: to_r(attr) for name, attr in attrs.items()}) if attrs else vector
    )


def _column(series: pd.Series) -> Vector:
    if series.dtype == np.float64:
        return Vector("double", series.to_numpy(copy=True))
    return to_r(series.array)


def _row_names(value: Vector) -> RowNames | None:
    labels = row_labels(value)
    if labels is None or isinstance(labels, RowNames):
        return labels
    return RowNames(labels.data, distinct=False)


def _dimnames(labels: Sequence[Vector | None], origin: Vector | None) -> Vector:
    titles = origin.attrs["dimnames"].attrs if origin and "dimnames" in origin.attrs else {}
    return Vector("list", object_array(labels), titles)
