"""Which rows enter a model: `subset`, then the rule for missing values."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rlike.base.frames.columns import incomplete_rows
from rlike.base.vectors.r_vector import RVector
from rlike.errors import RlikeError, UnsupportedError
from rlike.formulas.variables import evaluate_argument
from rlike.language import Environment, Promise, positions_of, subset_rows
from rlike.numerics.arrays import Bools, Ints
from rlike.session import current_session
from rlike.syntax import Node
from rlike.values import RowNames, Vector, as_strings, character, class_of, integer

_NA_ACTIONS = ("omit", "exclude", "fail", "pass")
_SHAPE = ("names", "dim", "dimnames")


class Omitted(NamedTuple):
    """The rows dropped for missing values, by position among those that `subset` chose."""

    positions: Ints
    all_row_names: RowNames
    exclude: bool

    def __r_value__(self) -> Vector:
        dropped = integer(self.positions + 1, self.all_row_names.take(self.positions))
        return dropped.with_attrs({"class": character("exclude" if self.exclude else "omit")})


def chosen_rows(subset: Any, scope: Environment, rows: RowNames) -> Ints | None:
    """The positions that `subset` picks, with -1 for NA; None if it is NULL.

    A script gets R's rules, under which a row that does not exist is a missing one. A Python
    caller is stopped wherever counting from 0 or from 1 could matter.
    """
    if isinstance(subset, pd.Index) and subset.dtype != bool:
        return _labelled(subset, rows.index)
    index = evaluate_argument(subset, scope)
    if index is None:
        return None
    if not isinstance(index, Vector) or index.kind == "list":
        raise RlikeError(
            f"'subset' must be logical, row numbers or row names, not a {class_of(index)[0]}"
        )
    if not isinstance(subset, Promise | Vector):
        _check_from_python(index, rows, speaks_r=isinstance(subset, str | Node | RVector))
    positions = positions_of(index, len(rows), rows)
    return np.where(positions < len(rows), positions, -1)


def _labelled(labels: pd.Index, index: pd.Index) -> Ints:
    unknown = labels[~labels.isin(index)]
    if len(unknown):
        raise RlikeError(
            f"'subset' has the label {unknown.tolist()[0]!r}, which is not in the data's index"
        )
    return index.get_indexer_for(labels if index.is_unique else labels.unique())


def _check_from_python(index: Vector, rows: RowNames, speaks_r: bool) -> None:
    count = len(rows)
    if index.kind == "logical":
        if len(index) > count or (len(index) < count and not speaks_r):
            raise RlikeError(f"'subset' has {len(index)} values, but the data have {count} rows")
    elif index.kind == "character":
        for name in as_strings(index)[positions_of(index, count, rows) < 0][:1]:
            raise RlikeError(f"'subset' names the row '{name}', which the data do not have")
    elif not speaks_r and not (index.data < 0).all():
        shown = ", ".join(as_strings(index.take(np.arange(min(len(index), 3))))) + ", ..." * (
            len(index) > 3
        )
        raise RlikeError(
            f"'subset' could count rows from 0 or from 1; write c({shown}) for R's positions, "
            f"which count from 1, or data.index[[{shown}]] for Python's"
        )
    else:
        for number in index.data[np.abs(index.data) > count][:1]:
            raise RlikeError(
                f"'subset' has row {abs(number):.0f}, out of range: the rows are 1 to {count}"
            )


def na_rule(na_action: Any) -> str:
    """ "omit", "exclude", "fail" or "pass", from R's function or its name, or else the option."""
    if isinstance(na_action, Promise):
        na_action = na_action.force()
    given = current_session().options.na_action if na_action is None else na_action
    if isinstance(given, Vector) and len(given) == 1:
        given = given.data[0]
    name = (
        given if isinstance(given, str) else getattr(given, "name", getattr(given, "__name__", ""))
    )
    rule = name.removeprefix("na.").removeprefix("na_")
    if rule not in _NA_ACTIONS:
        known = ", ".join(f"na.{each}" for each in _NA_ACTIONS)
        raise UnsupportedError(
            f"'na.action' must be one of {known}, not {name or 'another function'}"
        )
    return rule


def missing_rows(columns: Mapping[str, Vector]) -> dict[str, Bools]:
    """For each column that has missing values, the rows where it does."""
    found = {}
    for name, column in columns.items():
        # The least is NaN only if an entry is, and takes one quick pass with no memory.
        if column.kind == "double" and not math.isnan(column.raw.min(initial=0)):
            continue
        missing = incomplete_rows(column)
        if np.count_nonzero(missing):
            found[name] = missing
    return found


def unusable_rows(missing: Mapping[str, Bools], chosen: Ints | None, count: int) -> Bools:
    """Which of the chosen rows, or of all `count`, lack a value."""
    incomplete = np.zeros(count + 1, dtype=bool)
    incomplete[count] = True  # Where -1, an NA in the subset, points.
    for flags in missing.values():
        incomplete[:count] |= flags
    return incomplete[:count] if chosen is None else incomplete[chosen]


def missing_value_error(missing: Mapping[str, Bools], row: int, rows: RowNames) -> RlikeError:
    if row < 0:
        return RlikeError("missing values in object: 'subset' is NA or out of range for some rows")
    name = next(name for name, flags in missing.items() if flags[row])
    where = f"'{name}' is NA in row {rows.take(np.array([row])).data[0]}"
    return RlikeError(
        f"missing values in object: {where}; na.action = na.omit would drop such rows"
    )


def take_complete(column: Vector, positions: Ints, keep_attributes: bool) -> Vector:
    """Rows that exist and hold no NA. R keeps a basis's attributes if only NA rows were dropped."""
    if column.kind == "double" and not column.attrs:
        return Vector("double", column.raw.take(positions))
    taken = subset_rows(column, positions)
    if not keep_attributes or "tsp" in column.attrs:
        return taken
    return taken.with_attrs(
        {name: attr for name, attr in column.attrs.items() if name not in _SHAPE}
    )
