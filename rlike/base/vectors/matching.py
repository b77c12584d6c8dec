"""Equal entries: matching, repeats and sets."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rlike.base.vectors.combine import concatenate
from rlike.base.vectors.operands import vector_operand
from rlike.errors import RlikeError
from rlike.language import ALL, extract, r_function
from rlike.numerics.arrays import NA, Bools, Ints, has_na, is_plain_nan
from rlike.syntax import deparse
from rlike.values import (
    Value,
    Vector,
    as_strings,
    character,
    integer,
    length_of,
    logical,
    object_array,
    spell,
)
from rlike.values.coercion import MAX_INTEGER
from rlike.values.encoding import factorize_text

# Below this many entries a dict is quicker than a call to pandas.
_FEW = 200
_MANY = 2000


def _keys(vector: Vector, whole: bool = True) -> NDArray[Any]:
    """Hashable entries that are equal where R's are: NA equals NA, but not NaN.

    The keys of integers are comparable with those of doubles only if `whole` is false.
    """
    if vector.kind == "character":
        return vector.data
    if vector.kind == "list":
        return object_array(deparse(spell(entry)) for entry in vector.data)
    values = vector.data
    if whole and vector.kind != "double":
        return (np.fmax(values, -MAX_INTEGER - 1) if has_na(values) else values).astype(np.int32)
    if has_na(values):
        values = np.where(is_plain_nan(values), np.nan, np.where(np.isnan(values), NA, values))
    # Whole numbers differ only in their high bits, which a hash table would crowd together.
    return (values + 0.0).view(np.int64).byteswap(inplace=True)


def _are_repeats(keys: NDArray[Any]) -> Bools:
    if len(keys) > _FEW:
        return pd.Series(keys, dtype=keys.dtype, copy=False).duplicated().to_numpy()
    seen: dict[Any, int] = {}
    return np.array([seen.setdefault(key, k) != k for k, key in enumerate(keys.tolist())], bool)


def _row_keys(columns: Sequence[Vector]) -> NDArray[Any]:
    """A key for each row of one or more columns."""
    keys = _keys(columns[0])
    for column in columns[1:]:
        before, own = (pd.factorize(k, use_na_sentinel=False)[0] for k in (keys, _keys(column)))
        keys = before * len(keys) + own
    return keys


def match_positions(x: Vector, table: Vector) -> Ints:
    """Where each entry first appears in the table, from 0, or else -1."""
    if x.is_factor:
        return match_positions(character([*x.attrs["levels"].data, None]), table)[x.codes]
    if x.kind == "character" and len(x) > max(_MANY, 10 * len(table)):
        codes, distinct = factorize_text(x)
        return _places_by_dict(np.append(distinct, [None]), as_strings(table))[codes]
    if table.is_factor or not {x.kind, table.kind}.isdisjoint(("character", "list")):
        wanted, known = as_strings(x), as_strings(table)
    else:
        whole = "double" not in (x.kind, table.kind)
        wanted, known = _keys(x, whole), _keys(table, whole)
    if len(wanted) + len(known) <= _FEW or known.dtype == object:
        return _places_by_dict(wanted, known)
    firsts = (~_are_repeats(known)).nonzero()[0]
    return np.append(firsts, -1)[pd.Index(known[firsts]).get_indexer(wanted)]


def _places_by_dict(wanted: NDArray[Any], known: NDArray[Any]) -> Ints:
    places = dict(zip(known[::-1].tolist(), range(len(known) - 1, -1, -1), strict=True))
    return np.fromiter(map(places.get, wanted.tolist(), itertools.repeat(-1)), np.intp, len(wanted))


@r_function("match")
def _match(x: Value, table: Value, nomatch: float = NA) -> Vector:
    found = match_positions(vector_operand(x, "match"), vector_operand(table, "match"))
    return integer(np.append(np.arange(1.0, length_of(table) + 1), nomatch)[found])


@r_function("%in%")
def _is_in(x: Value, table: Value) -> Vector:
    return logical(match_positions(vector_operand(x, "%in%"), vector_operand(table, "%in%")) >= 0)


@r_function("is.element")
def _is_element(el: Value, set: Value) -> Vector:
    return _is_in(el, set)


def _comparable_columns(x: Vector, margin: int = 1) -> list[Vector]:
    """The columns whose rows are to be compared; a vector is its own one column."""
    if x.is_frame:
        return [inner for column in x.data for inner in _comparable_columns(column)]
    if x.n_axes < 2:
        return [x]
    if not 1 <= margin <= x.array.ndim:
        raise RlikeError(f"MARGIN = {margin} is invalid for dim = {x.dim}")
    slices = np.moveaxis(x.array, margin - 1, -1)
    return [Vector(x.kind, slices[place]) for place in np.ndindex(slices.shape[:-1])]


def _repeats(x: Vector, from_last: bool = False, margin: int = 1) -> Bools:
    columns = _comparable_columns(x, margin)
    if not columns:
        return np.zeros(0, dtype=bool)
    keys = _row_keys(columns)
    return _are_repeats(keys[::-1])[::-1] if from_last else _are_repeats(keys)


@r_function("duplicated")
def _duplicated(x: Value, *, margin: int = 1, from_last: bool = False) -> Vector:
    vector = vector_operand(x, "duplicated")
    names = vector.dimnames[margin - 1] if vector.dimnames and vector.array.ndim > 1 else None
    return logical(_repeats(vector, from_last, margin), names)


@r_function("anyDuplicated")
def _any_duplicated(x: Value, *, margin: int = 1, from_last: bool = False) -> int:
    found = _repeats(vector_operand(x, "anyDuplicated"), from_last, margin).nonzero()[0]
    return int(found[-1 if from_last else 0]) + 1 if len(found) else 0


@r_function("unique")
def _unique(x: Value, *, margin: int = 1, from_last: bool = False) -> Value:
    if x is None:
        return None
    vector = vector_operand(x, "unique")
    kept = ~_repeats(vector, from_last, margin)
    axes = 2 if vector.is_frame else vector.n_axes
    if not axes:
        return vector.pick(kept.nonzero()[0], vector.element_attrs())
    indices = [logical(kept) if axis == margin - 1 else ALL for axis in range(axes)]
    return extract(vector, indices, drop=False)


def _as_sets(x: Value, y: Value) -> tuple[Vector, Vector]:
    """Two plain vectors, or two factors, or two vectors of the same class such as dates."""
    first, second = vector_operand(x, "a set operation"), vector_operand(y, "a set operation")
    alike = first.classes == second.classes

    def plain(vector: Vector) -> Vector:
        if vector.is_factor and not alike:
            return character(as_strings(vector))
        return vector.with_only(vector.element_attrs() if alike else None)

    return plain(first), plain(second)


@r_function("union")
def _union(x: Value, y: Value) -> Value:
    return None if x is None and y is None else _unique(concatenate(_as_sets(x, y)))


@r_function("intersect")
def _intersect(x: Value, y: Value) -> Value:
    if x is None or y is None:
        return None
    first, second = _as_sets(x, y)
    shared = first.take((match_positions(first, second) >= 0).nonzero()[0])
    return _unique(concatenate([shared, second.take(np.arange(0))]))


@r_function("setdiff")
def _setdiff(x: Value, y: Value) -> Value:
    first, second = _as_sets(x, y)
    return x and _unique(first.take((match_positions(first, second) < 0).nonzero()[0]))


@r_function("setequal")
def _setequal(x: Value, y: Value) -> bool:
    return bool(_is_in(x, y).data.all() and _is_in(y, x).data.all())
