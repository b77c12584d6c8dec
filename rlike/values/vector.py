"""R's vector. With attributes it is also R's factor, matrix, table and data frame."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rlike.errors import RlikeError
from rlike.numerics.arrays import NA, Bools, Ints, Objects, addresses, least
from rlike.syntax.nodes import Node
from rlike.values.opaque import Opaque

if TYPE_CHECKING:
    from rlike.values.row_names import RowNames

Kind: TypeAlias = Literal["logical", "integer", "double", "character", "list"]

MAX_LENGTH = 500_000_000
_KEPT_BY_SELECTION = ("levels", "contrasts", "class", "tzone", "units")
_ELEMENTWISE_CLASSES = frozenset({"factor", "Date", "POSIXct", "difftime", "AsIs", "noquote"})


def check_length(length: float) -> int:
    """Refuse a vector that is too long, before any memory is taken for it."""
    if not length <= MAX_LENGTH:
        raise RlikeError(f"a vector of length {length:.4g} is beyond the limit of {MAX_LENGTH:,}")
    return int(length)


class Vector:
    """A one-dimensional array with attributes. Neither is changed once the vector is made.

    Logical, integer and double data are all float64 with NA as a NaN, so that arithmetic needs
    no masks or casts. Character data are Python strings with NA as None, and a list's are values.
    A matrix is stored by columns.
    """

    def __init__(self, kind: Kind, data: NDArray[Any], attrs: dict[str, Any] | None = None) -> None:
        self.kind = kind
        self.data = data
        self.attrs = attrs or {}

    def __len__(self) -> int:
        return len(self.data)

    def __bool__(self) -> bool:
        """True even when empty, so that `if value:` asks only whether it is NULL."""
        return True

    def __repr__(self) -> str:
        return f"Vector({self.kind!r}, {self.data!r}, {self.attrs!r})"

    @property
    def names(self) -> Objects | None:
        return self.attrs["names"].data if "names" in self.attrs else None

    @property
    def levels(self) -> Objects | None:
        return self.attrs["levels"].data if "levels" in self.attrs else None

    @property
    def classes(self) -> tuple[str, ...]:
        """The class attribute; see `class_of` for the class that R reports."""
        return tuple(self.attrs["class"].data.tolist()) if "class" in self.attrs else ()

    @property
    def dim(self) -> tuple[int, ...] | None:
        """The dim attribute, which a data frame does not have."""
        return tuple(map(int, self.attrs["dim"].data.tolist())) if "dim" in self.attrs else None

    @property
    def n_axes(self) -> int:
        """The length of `dim`: 2 for a matrix, and 0 for a plain vector or a data frame."""
        return len(self.attrs["dim"].data) if "dim" in self.attrs else 0

    @property
    def is_matrix(self) -> bool:
        return self.n_axes == 2

    @property
    def dimnames(self) -> list[Objects | None] | None:
        if "dimnames" not in self.attrs:
            return None
        return [labels and labels.data for labels in self.attrs["dimnames"].data]

    @property
    def row_names(self) -> RowNames:
        """A data frame's row names."""
        return self.attrs["row.names"]

    @property
    def n_rows(self) -> int:
        """The rows of a data frame or a matrix, or else the length."""
        if "row.names" in self.attrs:
            return len(self.attrs["row.names"])
        return int(self.attrs["dim"].data[0]) if "dim" in self.attrs else len(self)

    @property
    def array(self) -> NDArray[Any]:
        """The data in the shape of `dim`."""
        return self.data.reshape(self.dim, order="F") if "dim" in self.attrs else self.data

    @property
    def raw(self) -> NDArray[Any]:
        """The data, for a reader that treats NA and NaN alike. It may be quicker to get."""
        return self.data

    @property
    def is_factor(self) -> bool:
        return "levels" in self.attrs and "factor" in self.classes

    @property
    def is_frame(self) -> bool:
        return "row.names" in self.attrs and "data.frame" in self.classes

    @property
    def is_numeric(self) -> bool:
        """Whether arithmetic applies: logical, integer or double, and not a factor."""
        return self.kind not in ("character", "list") and not self.is_factor

    @property
    def codes(self) -> Ints:
        """A factor's level numbers, counting from 0, with -1 for NA."""
        return np.fmax(self.data, 0).astype(np.intp) - 1

    def is_na(self) -> Bools:
        """Which entries are NA or NaN."""
        if self.kind == "character":
            return addresses(self.data) == id(None)
        if self.kind == "list":
            flags = [isinstance(x, Vector) and len(x) == 1 and x.is_na()[0] for x in self.data]
            return np.array(flags, dtype=bool)
        return np.isnan(self.raw)

    def position(self, name: str) -> int | None:
        """Where the first entry of exactly this name is."""
        try:
            return self.attrs["names"].data.tolist().index(name)
        except (KeyError, ValueError):
            return None

    def item(self, position: int) -> Any:
        """One entry of a list or one column of a data frame, without converting the others."""
        return self.data[position]

    def get(self, name: str) -> Any:
        """The entry or column of exactly this name, or None."""
        position = self.position(name)
        return None if position is None else self.item(position)

    def take(self, positions: Ints) -> Vector:
        """The entries at positions from 0, with their names and levels. -1 gives NA."""
        attrs = self.element_attrs()
        if "names" in self.attrs:
            attrs = {"names": self.attrs["names"].pick(positions, {}), **attrs}
        return self.pick(positions, attrs)

    def pick(self, positions: Ints, attrs: dict[str, Any]) -> Vector:
        """The entries at positions from 0, with the given attributes. -1 gives NA."""
        data = self.data
        if len(positions) and least(positions) < 0:
            data = np.append(data, np.array([None if data.dtype == object else NA]))
        return Vector(self.kind, data[positions], attrs)

    def element_attrs(self) -> dict[str, Any]:
        """The attributes that say what each entry means, and so survive selection."""
        if "class" not in self.attrs or _ELEMENTWISE_CLASSES.isdisjoint(self.classes):
            return {}
        return {name: self.attrs[name] for name in _KEPT_BY_SELECTION if name in self.attrs}

    def with_attrs(self, changes: dict[str, Any] | None = None, /, **more: Any) -> Vector:
        """A copy with some attributes set; None removes one."""
        merged = {**self.attrs, **changes, **more} if changes else {**self.attrs, **more}
        return self.with_only({name: value for name, value in merged.items() if value is not None})

    def with_only(self, attrs: dict[str, Any] | None = None) -> Vector:
        """A copy with these attributes and no others."""
        if type(self) is Vector:
            return Vector(self.kind, self.data, attrs)
        twin = copy.copy(self)  # A lazy vector stays lazy.
        twin.attrs = attrs or {}
        return twin


Value: TypeAlias = Vector | Node | Opaque | None
