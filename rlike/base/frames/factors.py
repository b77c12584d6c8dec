"""Making factors, and changing their levels."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from rlike.base.vectors.python_results import returning_pandas
from rlike.errors import RlikeError, did_you_mean
from rlike.language import r_function
from rlike.numerics.arrays import NA, Bools, Ints, is_plain_nan
from rlike.values import (
    Data,
    Value,
    Vector,
    as_strings,
    as_vector,
    character,
    check_length,
    encode,
    entry_names,
    make_factor,
    to_r,
    to_vector,
)

Labels = list[str | None]


@returning_pandas
@r_function("factor")
def factor(
    x: Data = None,
    levels: Data = None,
    labels: Data = None,
    exclude: Data = NA,
    ordered: bool | None = None,
) -> Vector:
    """Code `x` as a factor. Its levels are the sorted distinct values unless `levels` gives them.

    A Series gives a categorical Series with the same index, and other data a Categorical.
    """
    return code_as_factor(_categorical(x), to_r(levels), to_r(labels), to_r(exclude), ordered)


@returning_pandas
@r_function("ordered")
def ordered(x: Data = None, levels: Data = None, labels: Data = None, exclude: Data = NA) -> Vector:
    """Code `x` as an ordered factor, which models give polynomial contrasts."""
    return code_as_factor(_categorical(x), to_r(levels), to_r(labels), to_r(exclude), True)


def _categorical(x: Data) -> Vector:
    vector = to_vector(x)
    if vector.is_frame:
        raise RlikeError("a factor is made from one column, not a data frame; pick one, as in d$x")
    return vector


_ONLY_NA = character([None])


def code_as_factor(
    x: Vector,
    levels: Value = None,
    labels: Value = None,
    exclude: Value = _ONLY_NA,
    ordered: bool | None = None,
) -> Vector:
    codes, found = _distinct_labels(x)
    if levels is not None:
        wanted = as_strings(levels).tolist()
    elif x.is_factor:
        wanted = list(dict.fromkeys(compress(found, _in_use(codes, len(found)))))
    else:
        wanted = list(dict.fromkeys(found if codes.min(initial=0) < 0 else found[:-1]))
    excluded = set(as_strings(exclude))
    wanted = [level for level in wanted if level not in excluded]
    shown = _distinct_levels(wanted) if labels is None else _labels_for(wanted, labels)
    renamed = dict(zip(reversed(wanted), reversed(shown), strict=True))
    new_levels = list(dict.fromkeys(shown))
    place = {label: code for code, label in enumerate(new_levels)}
    recoding = [place[renamed[old]] if old in renamed else -1 for old in found]
    if recoding != [*range(len(found) - 1), -1]:
        codes = np.array(recoding)[codes]
    result = make_factor(codes, new_levels, "ordered" in x.classes if ordered is None else ordered)
    return with_names_of(x, result)


def with_names_of(x: Vector, result: Vector) -> Vector:
    names = entry_names(x)
    return result.with_only({"names": names, **result.attrs}) if names else result


def _distinct_labels(x: Vector) -> tuple[Ints, Labels]:
    """Codes into the sorted distinct values as text. Code -1 means the last label."""
    if x.kind == "list":
        x = character(as_strings(x))
    codes, distinct = encode(x)
    labels = as_strings(distinct).tolist()
    if x.kind == "double" and (codes < 0).any() and (nan := is_plain_nan(x.data)).any():
        if (codes[: nan.argmax()] < 0).any():  # NA and NaN come in the order they are met.
            return np.where((codes < 0) & ~nan, len(labels), codes), [*labels, None, "NaN"]
        return np.where(nan, len(labels), codes), [*labels, "NaN", None]
    return codes, [*labels, None]


def _in_use(codes: Ints, count: int) -> Bools:
    used = np.zeros(count, dtype=bool)
    used[codes] = True
    return used


def _distinct_levels(levels: Labels) -> Labels:
    seen = set()
    for position, level in enumerate(levels, start=1):
        if level in seen:
            raise RlikeError(f"factor level [{position}] is duplicated: '{level}'")
        seen.add(level)
    return levels


def _labels_for(levels: Labels, labels: Value) -> Labels:
    texts = as_strings(labels).tolist()
    if len(texts) == len(levels):
        return texts
    if len(texts) == 1:
        return [f"{texts[0]}{number}" for number in range(1, len(levels) + 1)]
    raise RlikeError(f"invalid 'labels'; length {len(texts)} should be 1 or {len(levels)}")


@r_function("as.factor")
def as_factor(x: Value) -> Vector:
    vector = _categorical(x)
    return vector if vector.is_factor else code_as_factor(vector)


@r_function("as.ordered")
def _as_ordered(x: Vector) -> Vector:
    return x if "ordered" in x.classes else code_as_factor(x, ordered=True)


@r_function("is.factor")
def _is_factor(x: Value) -> bool:
    return isinstance(x, Vector) and x.is_factor


@r_function("is.ordered")
def _is_ordered(x: Value) -> bool:
    return isinstance(x, Vector) and "ordered" in x.classes


@r_function("levels")
def _levels(x: Value) -> Value:
    return x.attrs.get("levels") if isinstance(x, Vector) else None


@r_function("nlevels")
def count_levels(x: Value) -> int:
    return len(as_vector(_levels(x)))


def level_list(x: Vector) -> Labels:
    return x.attrs["levels"].data.tolist()


@r_function("levels<-")
def _set_levels(x: Vector, value: Value) -> Vector:
    """Rename levels. Those given the same name merge, and those given NA become missing."""
    if not x.is_factor:
        return x.with_attrs(levels=value)
    old, given = level_list(x), as_vector(value)
    if given.kind == "list" and given.names is not None:
        new = given.names.tolist()
        groups = zip(new, given.data, strict=True)
        renamed = {member: name for name, members in groups for member in as_strings(members)}
        targets = [renamed.get(level) for level in old]
    else:
        new = targets = as_strings(given).tolist()
        if len(new) < len(old):
            raise RlikeError(f"number of levels differs: {len(new)} names for {len(old)} levels")
    levels = [level for level in dict.fromkeys(new) if level is not None]
    result = _with_levels(x, targets, levels)
    return result.with_only(x.attrs | {"levels": result.attrs["levels"]})


def _with_levels(x: Vector, targets: Labels, levels: Labels) -> Vector:
    """A factor on new levels, where `targets` has the new label of each old level."""
    place = {level: code for code, level in enumerate(levels)}
    recoding = np.array([*(place.get(target, -1) for target in targets), -1])
    return with_names_of(x, make_factor(recoding[x.codes], levels, "ordered" in x.classes))


def with_level_order(x: Vector, order: Sequence[int] | Ints) -> Vector:
    old = level_list(x)
    return _with_levels(x, old, [old[position] for position in order])


@returning_pandas
@r_function("relevel", package="stats")
def relevel(x: Data, ref: Data) -> Vector:
    """Make `ref` the first level, the one that a model compares the others with.

    As in R, text names a level and a number gives its position, counting from 1. A Python
    integer that could mean either is refused.
    """
    vector = to_vector(x)
    if not vector.is_factor:
        raise RlikeError("'relevel' only for (unordered) factors; make one with factor() first")
    if "ordered" in vector.classes:
        raise RlikeError("'relevel' only for unordered factors")
    levels = level_list(vector)
    if (
        isinstance(ref, int | np.integer)
        and str(ref) in levels
        and levels.index(str(ref)) != ref - 1
    ):
        raise RlikeError(
            f'ref={ref} could be a level or a position; write "{ref}" for the level of that name'
        )
    first = _level_position(levels, to_vector(ref))
    others = [position for position in range(count_levels(vector)) if position != first]
    return with_level_order(vector, [first, *others])


def _level_position(levels: list[Any], ref: Vector) -> int:
    if len(ref) != 1:
        raise RlikeError("'ref' must be of length one")
    label = as_strings(ref)[0]
    if ref.is_numeric:
        if not 1 <= ref.data[0] <= len(levels):
            raise RlikeError(f"ref = {label} must be in 1L:{len(levels)}L")
        return int(ref.data[0]) - 1
    if label not in levels:
        hint = did_you_mean(str(label), filter(None, levels))
        raise RlikeError(f"'{label}' must be an existing level{hint}")
    return levels.index(label)


@r_function("droplevels")
def drop_levels(x: Vector, exclude: Value = None) -> Vector:
    if x.is_frame:
        columns = [drop_levels(each, exclude) if each.is_factor else each for each in x.data]
        return Vector("list", np.fromiter(columns, dtype=object), x.attrs)
    if not x.is_factor:
        raise RlikeError("droplevels() needs a factor or a data frame")
    return code_as_factor(x, exclude=exclude or (None if None in level_list(x) else _ONLY_NA))


@r_function("addNA")
def add_na(x: Vector, ifany: bool = False) -> Vector:
    x = as_factor(x)
    levels = level_list(x)
    if ifany and not x.is_na().any():
        return x
    return code_as_factor(x, character(dict.fromkeys([*levels, None])), exclude=None)


@r_function("gl")
def _generate_levels(
    n: int, k: int, length: int | None = None, labels: Value = None, ordered: bool = False
) -> Vector:
    if n < 1 or k < 1:
        raise RlikeError("gl() needs at least one level and one replicate")
    codes = np.arange(check_length(n * k if length is None else length)) // k % n
    levels = map(str, range(1, n + 1)) if labels is None else as_strings(labels)
    return make_factor(codes, levels, ordered)
