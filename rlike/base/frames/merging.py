"""Joining two data frames, with the rows in the order that R gives them."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rlike.base.frames.binding import join_columns
from rlike.base.frames.columns import Part, column_positions, entries_of
from rlike.base.frames.construction import frame_of
from rlike.errors import RlikeError
from rlike.language import r_function, subset_rows
from rlike.numerics.arrays import Ints
from rlike.values import (
    Value,
    Vector,
    as_strings,
    as_vector,
    character,
    check_length,
    encode,
    make_frame,
    name_list,
    r_list,
)

_SHARED_NAMES: Any = r_list([])


@r_function("merge")
def _merge(
    x: Value,
    y: Value,
    by: Value = _SHARED_NAMES,
    by_x: Value = None,
    by_y: Value = None,
    all: bool = False,
    all_x: bool | None = None,
    all_y: bool | None = None,
    sort: bool = True,
    suffixes: list[str] | None = None,
) -> Vector:
    left, right = frame_of(x), frame_of(y)
    if by is _SHARED_NAMES:
        by = character(name for name in name_list(left) if name in name_list(right))
    (left_keys, left_rest), (right_keys, right_rest) = (
        _keyed(left, by_x or by),
        _keyed(right, by_y or by),
    )
    if len(left_keys) != len(right_keys):
        raise RlikeError("'by.x' and 'by.y' specify different numbers of columns")
    keys = [_joined_key(a.value, b.value) for a, b in zip(left_keys, right_keys, strict=True)]
    keep = (all if all_x is None else all_x, all if all_y is None else all_y)
    from_left, from_right = _joined_rows(keys, left.n_rows, right.n_rows, keep, sort)
    from_either = np.where(from_left < 0, left.n_rows + from_right, from_left)
    sources = keys if (from_left < 0).any() else [as_vector(part.value) for part in left_keys]
    columns = [subset_rows(key, from_either) for key in sources]
    columns += [subset_rows(as_vector(part.value), from_left) for part in left_rest]
    columns += [subset_rows(as_vector(part.value), from_right) for part in right_rest]
    names = _merged_names(left_keys, left_rest, right_rest, suffixes or [".x", ".y"])
    return make_frame(columns, names, len(from_left))


def _keyed(frame: Vector, by: Value) -> tuple[list[Part], list[Part]]:
    """The key columns and the others. "row.names" or 0 makes the row names a key."""
    columns = entries_of(frame)
    if as_strings(by).tolist() in (["row.names"], ["0"]):
        names = character(frame.row_names.data).with_attrs({"class": character("AsIs")})
        return [Part("Row.names", names)], columns
    chosen = list(dict.fromkeys(column_positions(frame, by)))
    others = [column for position, column in enumerate(columns) if position not in chosen]
    return [columns[position] for position in chosen], others


def _joined_key(left: Value, right: Value) -> Vector:
    first, second = as_vector(left), as_vector(right)
    if first.is_factor and not second.is_factor:
        second = character(as_strings(second))
    return join_columns([first, second], first)


def _merged_names(
    keys: list[Part], left: list[Part], right: list[Part], suffixes: list[str]
) -> list[str]:
    if len(suffixes) != 2:
        raise RlikeError("'suffixes' must be two strings")
    key_names, left_names, right_names = (
        [part.name for part in side] for side in (keys, left, right)
    )
    return [
        *key_names,
        *(name + suffixes[0] * (name in right_names) for name in left_names),
        *(name + suffixes[1] * (name in key_names + left_names) for name in right_names),
    ]


def _joined_rows(
    keys: list[Vector], n_left: int, n_right: int, keep: tuple[bool, bool], sort: bool
) -> tuple[Ints, Ints]:
    """The row of each frame behind each row of the result, -1 where it has none."""
    if not keys:
        return np.tile(np.arange(n_left), n_right), np.repeat(np.arange(n_right), n_left)
    identities = _ranks(keys, as_text=False)
    left, right, lone_left, lone_right = _matches(identities[:n_left], identities[n_left:])
    lone_left, lone_right = (
        lone_left[: None if keep[0] else 0],
        lone_right[: None if keep[1] else 0],
    )
    left = np.concatenate([left, lone_left, np.full(len(lone_right), -1)])
    right = np.concatenate([right, np.full(len(lone_left), -1), lone_right])
    if not sort:
        return left, right
    # Unless it keeps unmatched rows, R sorts a factor or several keys by their text.
    as_text = not any(keep) and (len(keys) > 1 or keys[0].is_factor)
    ranks = _ranks(keys, as_text=True) if as_text else identities
    order = np.argsort(ranks[np.where(left < 0, n_left + right, left)], kind="stable")
    return left[order], right[order]


def _ranks(keys: list[Vector], as_text: bool) -> Ints:
    """Each row's place among the sorted distinct rows. NA equals NA, and comes last."""
    ranks = np.zeros(len(keys[0]), dtype=np.int64)
    for key in keys:
        codes, distinct = encode(key)
        places: Ints = np.arange(len(distinct) + 1)
        if as_text:
            places = encode(character([*as_strings(distinct), "NA"]))[0]
        ranks = pd.factorize(ranks * len(places) + places[codes], sort=True)[0]
    return ranks


def _matches(left: Ints, right: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Each side's rows in the pairs with equal keys, then each side's rows that have no partner.

    Keys come in the order that `left` first has them.
    """
    shared = pd.Index(pd.unique(left[np.isin(left, right)]))
    left_groups, right_groups = (shared.get_indexer(side) + 1 for side in (left, right))
    lone_left, paired = np.split(_shell_order(left_groups), [(left_groups == 0).sum()])
    right_order = _shell_order(right_groups)
    sizes = np.bincount(right_groups, minlength=len(shared) + 1)
    partners = sizes[left_groups[paired]]
    first_partner = (np.cumsum(sizes) - sizes)[left_groups[paired]]
    first_pair = np.cumsum(partners) - partners
    pairs = np.arange(check_length(partners.sum()))
    places = pairs + np.repeat(first_partner - first_pair, partners)
    return np.repeat(paired, partners), right_order[places], lone_left, right_order[: sizes[0]]


def _shell_order(keys: Ints) -> Ints:
    """Sort as Shell's method does with gaps 1, 4, 13..., which leaves ties in the order R has them.

    Each pass is a stable sort of the columns of the keys laid out `gap` to a row.
    """
    count, gap = len(keys), 1
    while gap <= count // 9:
        gap = 3 * gap + 1
    padding = keys.max(initial=0) + 1
    padded = np.append(keys, np.full(gap, padding)).astype(np.min_scalar_type(padding))
    order = np.arange(len(padded))
    while gap:
        length = -(-count // gap) * gap
        chains = order[:length].reshape(-1, gap)
        chains[:] = np.take_along_axis(
            chains, padded[chains].argsort(axis=0, kind="stable"), axis=0
        )
        gap //= 3
    return order[:count]
