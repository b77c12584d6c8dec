"""The stand-in for an array with an entry for each row, when the rows are not in this process.

A partitioned fit is a `LinearFit` whose frame and design hold these. So a verb that needs only the
triangle runs as it is, and one that reaches for a row is refused, with no list of either to keep.
"""

from __future__ import annotations

import inspect
from typing import Any, NoReturn

from numpy.lib.mixins import NDArrayOperatorsMixin

from rlike.errors import UnsupportedError
from rlike.language.evaluator import current_frame
from rlike.syntax import deparse


class AbsentRows(NDArrayOperatorsMixin):
    """It has a length. Any other use is an error."""

    def __init__(self, count: int) -> None:
        self._count = count

    def __len__(self) -> int:
        return self._count

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        refuse_rows()

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        refuse_rows()

    __array__ = __array_ufunc__ = __array_function__ = __getitem__ = __iter__ = _refuse
    __r_value__ = _refuse


def refuse_rows(verb: str | None = None) -> NoReturn:
    raise UnsupportedError(
        f"{verb or _verb()}() needs the rows in memory, and this model was fitted to a Dask frame; "
        "fit it to data.compute(), or to a sample"
    )


def _verb() -> str:
    """The outermost of rlike's public functions that is running: the one that the user called."""
    if in_script := current_frame.get():
        return deparse(in_script.call.function)
    frame, name = inspect.currentframe(), ""
    while frame:
        own_name, module = frame.f_code.co_qualname, frame.f_globals.get("__name__", "")
        is_ours = module.startswith("rlike.") and not module.startswith("rlike.language.")
        if is_ours and own_name.isidentifier() and not own_name.startswith("_"):
            name = own_name
        frame = frame.f_back
    return name
