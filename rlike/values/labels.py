"""Reads the attributes that place and label a vector's entries."""

from __future__ import annotations

from typing import Any

from rlike.values.vector import Value, Vector


def entry_names(x: Vector) -> Vector | None:
    """What `names` gives, which for a one-way table is its dimnames."""
    attrs = x.attrs
    if "dimnames" in attrs and len(attrs["dimnames"]) == 1:
        return attrs["dimnames"].data[0]
    return attrs.get("names")


def row_labels(x: Vector) -> Vector | None:
    """The names of a data frame's or an array's rows, or of a vector's entries."""
    if "dimnames" in x.attrs:
        return labels_along(x, 0)
    return x.attrs.get("row.names") or x.attrs.get("names")


def name_list(x: Vector) -> list[str]:
    """The names of the entries, "" for each if there are none."""
    return [""] * len(x) if x.names is None else x.names.tolist()


def labels_along(x: Vector, axis: int) -> Vector | None:
    """The dimnames of one axis, counted from 0."""
    dimnames = x.attrs.get("dimnames")
    return dimnames.data[axis] if dimnames and axis < len(dimnames) else None


def axis_names(x: Vector) -> list[str]:
    """The names of an array's dimensions, "" for each that has none."""
    return name_list(x.attrs["dimnames"]) if "dimnames" in x.attrs else [""] * x.n_axes


def attrs_named(x: Vector, *names: str) -> dict[str, Any]:
    """Those of the attributes that have one of these names."""
    return {name: value for name, value in x.attrs.items() if name in names}


def shape_attrs(x: Value) -> dict[str, Any]:
    """The attributes that place the entries, without those that give them meaning."""
    return attrs_named(x, "names", "dim", "dimnames") if isinstance(x, Vector) and x.attrs else {}
