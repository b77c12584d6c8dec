"""Finding and dropping the rows that have missing values."""

from __future__ import annotations

import numpy as np

from rlike.base.frames.columns import incomplete_rows
from rlike.errors import RlikeError
from rlike.language import r_function, subset_rows
from rlike.values import Value, Vector, character, integer, logical, row_labels


@r_function("complete.cases", package="stats")
def _complete_cases(*parts: Vector) -> Vector:
    if not parts:
        raise RlikeError("no input has determined the number of cases")
    listed = [x.data if x.kind == "list" and not x.is_frame else [x] for x in parts]
    columns = [each for entries in listed for each in entries]
    if not all(isinstance(each, Vector) for each in columns):
        raise RlikeError("complete.cases() takes vectors, matrices and data frames")
    incomplete = [incomplete_rows(each) for each in columns]
    if len(set(map(len, incomplete))) > 1:
        raise RlikeError("not all arguments have the same length")
    return logical(~np.logical_or.reduce(incomplete))


def _without_incomplete_rows(x: Value, action: str) -> Value:
    if not isinstance(x, Vector) or (x.kind == "list" and not x.is_frame):
        return x
    incomplete = incomplete_rows(x)
    if not incomplete.any():
        return x
    dropped = np.flatnonzero(incomplete)
    names = row_labels(x)
    record = integer(dropped + 1, names and names.pick(dropped, {}))
    kept = subset_rows(x, np.flatnonzero(~incomplete))
    return kept.with_attrs({"na.action": record.with_attrs({"class": character(action)})})


@r_function("na.omit", package="stats")
def _na_omit(object: Value) -> Value:
    return _without_incomplete_rows(object, "omit")


@r_function("na.exclude", package="stats")
def _na_exclude(object: Value) -> Value:
    return _without_incomplete_rows(object, "exclude")


@r_function("na.fail", package="stats")
def _na_fail(object: Vector) -> Vector:
    if (incomplete := incomplete_rows(object)).any():
        raise RlikeError(f"missing values in object, the first in row {incomplete.argmax() + 1}")
    return object


@r_function("na.pass", package="stats")
def _na_pass(object: Value) -> Value:
    return object
