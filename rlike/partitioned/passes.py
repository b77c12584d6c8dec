"""Running a function on each partition of a Dask frame. The only module that imports Dask."""

from __future__ import annotations

import sys
import uuid
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from rlike.errors import RlikeError, handling_warnings, warn

DaskFrame: TypeAlias = Any
Result = TypeVar("Result")

_BRANCHES = 8


def is_dask_frame(data: object) -> bool:
    """Whoever has a Dask frame has imported Dask, so this need not."""
    module = sys.modules.get("dask.dataframe")
    return module is not None and isinstance(data, module.DataFrame)


def with_columns(data: DaskFrame, names: Collection[str]) -> DaskFrame:
    """The columns that are named, so that no others are read."""
    return data[[column for column in data.columns if str(column) in names]]


def no_rows(data: DaskFrame) -> pd.DataFrame:
    """A pandas frame with the same columns and types, for which nothing is read."""
    return data._meta


def one_pass(
    data: DaskFrame,
    work: Callable[[pd.DataFrame], Result | None],
    merge: Callable[[Sequence[Result]], Result],
) -> Result | None:
    """Do `work` on each partition that has rows, and merge the results in a tree, in order.

    The shape of the tree is fixed, so the result does not depend on which worker is quickest.
    Each distinct warning is given once, here. The result is None if no partition has one.
    """
    from dask.delayed import delayed

    leaf = delayed(partial(_leaf, work), name=f"rlike-partition-{uuid.uuid4().hex}")
    branch = delayed(partial(_branch, merge), name=f"rlike-merge-{uuid.uuid4().hex}")
    level = [leaf(rows, number) for number, rows in enumerate(data.to_delayed())]
    while len(level) > 1:
        level = [branch(*level[at : at + _BRANCHES]) for at in range(0, len(level), _BRANCHES)]
    result, messages = level[0].compute()
    if isinstance(result, RlikeError):
        raise result
    for message in messages:
        warn(message)
    return result


def _leaf(work: Callable[[Any], Any], rows: pd.DataFrame, number: int) -> tuple[Any, list[str]]:
    """Bad data is a result, so that the first partition's error is always the one reported."""
    messages: list[str] = []
    try:
        with handling_warnings(messages.append), np.errstate(all="ignore"):
            return work(rows) if len(rows) else None, messages
    except RlikeError as error:
        return type(error)(f"{error.message} (in partition {number})", error.span), []


def _branch(merge: Callable[[Any], Any], *below: tuple[Any, list[str]]) -> tuple[Any, list[str]]:
    results = [result for result, _ in below if result is not None]
    messages = [message for _, own in below for message in own]
    for result in results:
        if isinstance(result, RlikeError):
            return result, []
    with handling_warnings(messages.append):
        merged = merge(results) if results else None
    return merged, list(dict.fromkeys(messages))


def lazily(
    data: DaskFrame, work: Callable[[pd.DataFrame], Any], columns: Sequence[str] | None = None
) -> Any:
    """A lazy Series of numbers, or a frame of `columns`. `work` gives a partition's share."""
    index = no_rows(data).index
    empty = (
        pd.Series([], index, float) if columns is None else pd.DataFrame([], index, columns, float)
    )
    return data.map_partitions(_Piece(work, empty), meta=empty, enforce_metadata=False)


class _Piece:
    def __init__(self, work: Callable[[pd.DataFrame], Any], empty: Any) -> None:
        self.work = work
        self.empty = empty
        self.token = uuid.uuid4().hex

    def __dask_tokenize__(self) -> str:
        return self.token

    def __call__(self, rows: pd.DataFrame) -> Any:
        if not len(rows):
            return self.empty
        with np.errstate(all="ignore"):
            result = self.work(rows)
        if result.ndim == 1:
            return pd.Series(result.to_numpy(), result.index)
        return pd.DataFrame(result.to_numpy(), result.index, self.empty.columns)
