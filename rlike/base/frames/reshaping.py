"""`reshape`: between a row for each subject and a row for each subject at each time."""

from __future__ import annotations

import re
from typing import Literal

import numpy as np

from rlike.base.frames.columns import column_positions
from rlike.base.frames.construction import frame_of, with_row_names
from rlike.errors import RlikeError, warn
from rlike.language import call_function, r_function, subset_rows
from rlike.values import (
    Value,
    Vector,
    as_strings,
    character,
    end_to_end,
    integer,
    make_frame,
    name_list,
)


@r_function("reshape", package="stats")
def _reshape(
    data: Vector,
    varying: Vector | None = None,
    v_names: list[str] | None = None,
    timevar: str = "time",
    idvar: list[str] | None = None,
    ids: Vector | None = None,
    times: Vector | None = None,
    drop: Vector | None = None,
    direction: Literal["wide", "long"] | None = None,
    new_row_names: Vector | None = None,
    sep: str = ".",
) -> Vector:
    frame, keys = frame_of(data), idvar or ["id"]
    dropped = _names_in(frame, drop) if drop else []
    kept = {name: frame.get(name) for name in name_list(frame) if name not in dropped}
    if direction == "wide" and varying is None:
        result = _widened(kept, frame, v_names, timevar, keys, sep)
    elif direction == "long" and varying is not None:
        groups, guessed = _repeated_columns(frame, varying, v_names, sep)
        if keys[0] not in kept:
            ids = ids or integer(np.arange(1, frame.n_rows + 1))
        result = _lengthened(kept, groups, timevar, times or guessed, keys, ids)
    else:
        raise RlikeError("give direction = 'long' with 'varying', or 'wide' without it")
    return with_row_names(result, new_row_names) if new_row_names else result


def _names_in(frame: Vector, chosen: Value) -> list[str]:
    return [name_list(frame)[position] for position in column_positions(frame, chosen)]


def _labels(columns: dict[str, Vector], names: list[str]) -> list[str]:
    for name in names:
        if name not in columns:
            raise RlikeError(f"reshape() finds no column '{name}'")
    texts = (as_strings(columns[name]) for name in names)
    return [".".join(map(str, row)) for row in zip(*texts, strict=True)]


def _repeated_columns(
    frame: Vector, varying: Vector, v_names: list[str] | None, sep: str
) -> tuple[dict[str, list[str]], Vector]:
    """The wide columns that make each long one, and the times that they stand for."""
    if varying.kind == "list":
        groups = [_names_in(frame, each) for each in varying.data]
    elif v_names:
        groups = [_names_in(frame, varying)[at :: len(v_names)] for at in range(len(v_names))]
    else:
        return _guessed_columns(_names_in(frame, varying), sep)
    names = v_names or [group[0] for group in groups]
    if len(names) != len(groups):
        raise RlikeError("length of 'varying' must be the product of length of 'v.names' and times")
    return dict(zip(names, groups, strict=True)), integer(np.arange(1, len(groups[0]) + 1))


def _guessed_columns(names: list[str], sep: str) -> tuple[dict[str, list[str]], Vector]:
    groups: dict[str, list[str]] = {}
    times: dict[str, None] = {}
    for name in names:
        pieces = name.split(sep) if sep else re.split(r"(?<=[A-Za-z])(?=\d)", name, maxsplit=1)
        if len(pieces) != 2:
            raise RlikeError(f"failed to guess a variable and a time from '{name}'; give 'v.names'")
        groups.setdefault(pieces[0], []).append(name)
        times[pieces[1]] = None
    return groups, call_function("type.convert", character(times), **{"as.is": True})


def _lengthened(
    wide: dict[str, Vector],
    groups: dict[str, list[str]],
    timevar: str,
    times: Vector,
    keys: list[str],
    ids: Vector | None,
) -> Vector:
    if any(len(group) != len(times) for group in groups.values()):
        raise RlikeError(f"each variable in 'varying' needs a column for all {len(times)} times")
    count = next(iter(wide.values())).n_rows
    subjects, moments = np.tile(np.arange(count), len(times)), np.arange(len(times)).repeat(count)
    repeated = {name for group in groups.values() for name in group}
    long = {name: each.take(subjects) for name, each in wide.items() if name not in repeated}
    long[timevar] = times.take(moments)
    long |= {name: end_to_end([wide[each] for each in group]) for name, group in groups.items()}
    if ids:
        long[keys[0]] = ids.take(subjects)
    labels = character(_labels(long, [*keys, timevar]))
    return with_row_names(make_frame(long.values(), long), labels)


def _widened(
    long: dict[str, Vector],
    frame: Vector,
    v_names: list[str] | None,
    timevar: str,
    keys: list[str],
    sep: str,
) -> Vector:
    subjects, times = _labels(long, keys), _labels(long, [timevar])
    varying = v_names or [name for name in long if name not in (*keys, timevar)]
    _labels(long, varying)
    first_rows: dict[str, int] = {}
    cells: dict[tuple[str, str], int] = {}
    for row, cell in enumerate(zip(subjects, times, strict=True)):
        first_rows.setdefault(cell[0], row)
        if cells.setdefault(cell, row) != row:
            warn(f"multiple rows match for {timevar}={cell[1]}: first taken")
    firsts = subset_rows(frame, np.array(list(first_rows.values()), np.intp))
    wide = {name: firsts.get(name) for name in long if name not in (*varying, timevar)}
    for time in dict.fromkeys(times):
        rows = np.array([cells.get((subject, time), -1) for subject in first_rows])
        wide |= {f"{name}{sep}{time}": long[name].take(rows) for name in varying}
    return make_frame(wide.values(), wide, firsts.row_names)
