"""Work on several cores, within the caller's own limit on BLAS threads."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from rlike.numerics.arrays import Floats

Part = TypeVar("Part")
Result = TypeVar("Result")

_ENTRIES_WORTH_A_THREAD = 2**19
_COSTLY_ENTRIES_WORTH_A_THREAD = 2**15
_CACHED_ENTRIES = 2**16
_MOST_PARTS = 8
_in_use = threading.Lock()


def split_rows(n_rows: int, n_columns: int) -> list[slice]:
    """Equal runs of rows. They depend on the size alone, so no result depends on the machine."""
    worthwhile = min(n_rows * n_columns // _ENTRIES_WORTH_A_THREAD, n_rows // (8 * n_columns + 1))
    if worthwhile < 2:
        return [slice(0, n_rows)]
    return _equal_runs(n_rows, min(worthwhile - worthwhile % 2, _MOST_PARTS))


def _equal_runs(n_rows: int, count: int) -> list[slice]:
    return [slice(*ends) for ends in pairwise(n_rows * i // count for i in range(count + 1))]


def map_in_threads(work: Callable[[Part], Result], parts: Sequence[Part]) -> list[Result]:
    """Do `work` on each part, in as many threads as BLAS was allowed."""
    if len(parts) < 2:
        return [work(part) for part in parts]
    from concurrent.futures import ThreadPoolExecutor

    with one_blas_thread() as allowed:
        if allowed == 1:
            return [work(part) for part in parts]
        with ThreadPoolExecutor(min(allowed, len(parts))) as pool:
            futures = [pool.submit(copy_context().run, work, part) for part in parts]
            return [future.result() for future in futures]


def entry_by_entry(function: Callable[..., Floats], *arrays: Floats) -> Floats:
    """A costly function of each entry, with long arrays shared among threads.

    The arrays are of one length, or else hold one number for all entries.
    """
    count = max(map(len, arrays))
    if count < _COSTLY_ENTRIES_WORTH_A_THREAD:
        return function(*arrays)
    result = np.empty(count)

    def fill(part: slice) -> None:
        result[part] = function(*(each if len(each) == 1 else each[part] for each in arrays))

    map_in_threads(fill, _equal_runs(count, 2 + count // _CACHED_ENTRIES // 2 * 2))
    return result


@contextmanager
def one_blas_thread() -> Iterator[int]:
    """Hold BLAS to one thread for a while, and give the number that it had.

    Only one caller at a time changes the limit, or a second could put back the first one's.
    """
    if not _in_use.acquire(blocking=False):
        yield 1
        return
    try:
        blas = _blas_libraries()
        allowed = min((library.num_threads for library in blas.lib_controllers), default=1)
        with blas.limit(limits=1):
            yield allowed
    finally:
        _in_use.release()


@cache
def _blas_libraries() -> Any:
    import scipy.linalg  # noqa: F401  (SciPy's own BLAS must be loaded to be found.)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
