"""Sorting, ordering and ranking."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import numpy as np

from rlike.base.vectors.operands import vector_operand
from rlike.errors import RlikeError
from rlike.language import Dots, call_function, extract, r_function
from rlike.numerics.arrays import NA, Floats, Ints, has_na, without_na
from rlike.numerics.ranking import ranking, stable_order
from rlike.values import Value, Vector, as_floats, character, encode, entry_names, integer, logical
from rlike.values.recycling import recycled

SortMethod = Literal["auto", "shell", "quick", "radix"]


def sort_key(vector: Vector, by_code_point: bool = False) -> Floats:
    """Numbers that sort as the entries do, with NaN for NA."""
    if vector.is_frame and len(vector) == 1:
        return sort_key(vector.item(0))
    if vector.kind == "list":
        raise RlikeError("cannot sort a list or a data frame; give its columns, as in order(d$x)")
    if vector.kind != "character":
        return vector.data
    codes, distinct = encode(vector)
    places = distinct.data.argsort().argsort() if by_code_point else np.arange(len(distinct))
    return np.append(places, NA)[codes]


def ordering(
    vectors: Sequence[Vector],
    decreasing: bool | Sequence[bool] = False,
    na_last: bool | None = True,
    by_code_point: bool = False,
) -> Ints:
    """The positions, from 0, that sort by each vector in turn. `na_last=None` drops NA."""
    keys = [sort_key(vector, by_code_point) for vector in vectors]
    if len(set(map(len, keys))) > 1:
        raise RlikeError(f"argument lengths differ: {', '.join(str(len(key)) for key in keys)}")
    order = None
    for key, falls in zip(keys[::-1], recycled(np.ravel(decreasing), len(keys))[::-1], strict=True):
        key = key if order is None else key[order]
        step = stable_order(-key if falls else key)
        if not na_last and (missing := np.count_nonzero(np.isnan(key))):
            step = np.roll(step, missing)
        order = step if order is None else order[step]
    if order is None:
        return np.arange(0)
    return order[~np.isnan(keys)[:, order].any(axis=0)] if na_last is None else order


def _na_place(na_last: Value) -> bool | None:
    flags = as_floats(na_last)
    return None if not len(flags) or np.isnan(flags[0]) else bool(flags[0])


_TRUE, _FALSE = logical(True), logical(False)


@r_function("order", "sort.list")
def _order(
    dots: Dots, na_last: Value = _TRUE, decreasing: Value = _FALSE, method: SortMethod = "auto"
) -> Vector:
    keys = [vector_operand(value, "order") for value in dots.values]
    falls = (as_floats(decreasing) == 1).tolist()
    return integer(ordering(keys, falls, _na_place(na_last), method == "radix") + 1.0)


@r_function("sort", "sort.int")
def _sort(
    x: Value,
    decreasing: bool = False,
    na_last: Value = None,
    method: SortMethod = "auto",
    index_return: bool = False,
) -> Value | dict[str, Value]:
    if x is None:
        return None
    vector, na_place = vector_operand(x, "sort"), _na_place(na_last)
    if vector.is_numeric and not vector.attrs and na_place is None and not index_return:
        values = np.sort(without_na(vector.data))
        return Vector(vector.kind, values[::-1].copy() if decreasing else values)
    order = ordering([vector], decreasing, na_place, method == "radix")
    result = _rearranged(vector, order)
    return {"x": result, "ix": integer(order + 1.0)} if index_return else result


def _rearranged(vector: Vector, order: Ints) -> Value:
    if vector.is_frame or vector.n_axes == 1:
        return extract(vector, [integer(order + 1.0)])
    return vector.take(order)


@r_function("rev")
def _rev(x: Value) -> Value:
    if x is None:
        return None
    vector = vector_operand(x, "rev")
    if not vector.attrs:
        return Vector(vector.kind, vector.data[::-1].copy())
    return _rearranged(vector, np.arange(len(vector))[::-1])


@r_function("is.unsorted")
def _is_unsorted(x: Value, na_rm: bool = False, strictly: bool = False) -> Vector:
    key = sort_key(vector_operand(x, "is.unsorted"))
    if len(key) > 1 and not na_rm and has_na(key):
        return logical(NA)
    key = without_na(key)
    return logical((key[1:] <= key[:-1] if strictly else key[1:] < key[:-1]).any())


@r_function("xtfrm")
def _xtfrm(x: Vector) -> Vector:
    if x.kind == "character":
        return _rank(x, character("keep"), "min")
    return x.with_attrs({"class": None, "levels": None})


TiesMethod = Literal["average", "first", "last", "random", "max", "min"]


def _ranks_of(values: Floats, ties_method: TiesMethod = "average") -> Floats:
    """The ranks, from 1, of values that hold no NaN."""
    if ties_method == "average":
        return ranking(values).ranks
    ranks = np.empty(len(values))
    order = _order_breaking_ties(values, ties_method)
    if ties_method in ("min", "max"):
        in_order, lowest = values[order], ties_method == "min"
        ranks[order] = in_order.searchsorted(in_order, "left" if lowest else "right") + lowest
    else:
        ranks[order] = np.arange(1, len(values) + 1)
    return ranks


def _order_breaking_ties(values: Floats, ties_method: TiesMethod) -> Ints:
    if ties_method == "random":
        return np.lexsort([as_floats(call_function("runif", integer(len(values)))), values])
    if ties_method == "last":
        return len(values) - 1 - stable_order(values[::-1])
    return stable_order(values)


@r_function("rank")
def _rank(x: Value, na_last: Value = _TRUE, ties_method: TiesMethod = "average") -> Vector:
    vector = vector_operand(x, "rank")
    key = sort_key(vector)
    missing = np.isnan(key)
    ranks = _ranks_of(without_na(key), ties_method)
    kind: Literal["double", "integer"] = "double" if ties_method == "average" else "integer"
    names = entry_names(vector)
    keep = isinstance(na_last, Vector) and na_last.data.tolist() == ["keep"]
    if len(ranks) < len(key) and not keep and _na_place(na_last) is None:
        names = names and names.pick((~missing).nonzero()[0], {})
    elif len(ranks) < len(key):
        count, first = len(key) - len(ranks), not keep and not _na_place(na_last)
        present, ranks = ranks, np.full(len(key), NA)
        ranks[~missing] = present + count if first else present
        if not keep:
            ranks[missing] = np.arange(1, count + 1) + (0 if first else len(present))
    return Vector(kind, ranks).with_attrs(names=names)
