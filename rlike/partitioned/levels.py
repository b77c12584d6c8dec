"""The levels of factors, of which each partition may have only some.

Levels are not merged by rules of their own. Instead one row is fetched for each, and the code for
data in memory finds the same levels in those few rows as it would in all, in the same order.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np
import pandas as pd

from rlike.errors import UnsupportedError
from rlike.formulas.recipe import MAX_COLUMNS, too_many_columns
from rlike.numerics.arrays import Ints
from rlike.partitioned.passes import DaskFrame, no_rows, one_pass
from rlike.values import Vector, encode, to_r

Labelling: TypeAlias = Callable[[pd.DataFrame], tuple[Mapping[str, Vector], Ints | None]]
"""Gives a partition's variables whose levels matter, and the rows they are on if not on all."""


def rows_of_each_level(data: DaskFrame, labelling: Labelling) -> pd.DataFrame:
    """A few rows, among which each variable takes every value that it takes in the data."""
    found = one_pass(data, partial(_first_rows, labelling), partial(_merged, labelling))
    if found is None:
        return no_rows(data)
    _check_few(labelling(found)[0])
    return found


def _first_rows(labelling: Labelling, rows: pd.DataFrame) -> pd.DataFrame | None:
    variables, sources = labelling(rows)
    if sources is not None and not len(sources):
        return None
    firsts = [
        np.flatnonzero(~pd.Index(encode(each)[0]).duplicated()) for each in variables.values()
    ]
    # One level past the limit is enough to be refused by, and an identifier would bring every row.
    chosen = np.unique(np.concatenate([[0], *(each[: MAX_COLUMNS + 1] for each in firsts)]))
    return rows.take(chosen if sources is None else sources[chosen])


def _merged(labelling: Labelling, parts: Sequence[pd.DataFrame]) -> pd.DataFrame | None:
    return _first_rows(labelling, pd.concat(parts))


def _check_few(variables: Mapping[str, Vector]) -> None:
    for name, variable in variables.items():
        if len(np.unique(encode(variable)[0])) > MAX_COLUMNS:
            raise too_many_columns(name)


def with_one_meaning(data: DaskFrame) -> DaskFrame:
    """The frame, with each column standing for the same thing in every partition.

    Categories that Dask does not know yet are joined in the order that `compute` would give.
    Times are read as days where all are at midnight and else as seconds, so must be all one way.
    """
    types = no_rows(data).dtypes
    unknown = [name for name in types.index[types == "category"] if not data[name].cat.known]
    times = [name for name, dtype in types.items() if dtype.kind == "M"]
    if not unknown and not times:
        return data
    found = one_pass(data[unknown + times], _meanings, _joined) or {}
    for name in found.keys() & times:
        if len(found[name]) > 1:
            raise UnsupportedError(
                f"'{name}' has times of day in some partitions and only dates in others; "
                "make it a column of numbers first"
            )
    return data.astype(
        {name: pd.CategoricalDtype(found.get(name, []), types[name].ordered) for name in unknown}
    )


def _meanings(rows: pd.DataFrame) -> dict[str, pd.Index]:
    """Each column's categories, or R's class for its times."""
    return {
        name: column.cat.categories
        if column.dtype == "category"
        else pd.Index(to_r(column).classes[: int(column.notna().any())])
        for name, column in rows.items()
    }


def _joined(parts: Sequence[dict[str, pd.Index]]) -> dict[str, pd.Index]:
    first, *others = parts
    return {
        name: own.append([each[name] for each in others]).unique() for name, own in first.items()
    }
