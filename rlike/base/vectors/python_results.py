"""How base functions hand their results to Python callers.

Scripts call the registered function itself, and so skip these conversions and pandas.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, ParamSpec

import pandas as pd

from rlike.base.vectors.r_vector import as_array_result
from rlike.language import checked
from rlike.values import Data, Value, Vector, to_column, to_python

Parameters = ParamSpec("Parameters")


def returning_arrays(function: Callable[Parameters, Value]) -> Callable[Parameters, Any]:
    """The function with NumPy and pandas results that print as in R."""
    return _converting(function, lambda result, x: as_array_result(result))


def returning_rows(function: Callable[Parameters, Value]) -> Callable[Parameters, Any]:
    """As `returning_arrays`, where the result has a row for each of `x` and takes its index."""
    return _converting(function, _on_rows_of)


def returning_pandas(function: Callable[Parameters, Value]) -> Callable[Parameters, Any]:
    """The function with plain pandas results, which keep the index and name of a Series `x`."""
    return _converting(function, _as_pandas)


def _converting(
    function: Callable[Parameters, Value], convert: Callable[[Value, Data], Any]
) -> Callable[Parameters, Any]:
    @functools.wraps(function)
    def converting(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Any:
        return convert(function(*args, **kwargs), args[0] if args else kwargs.get("x"))

    return checked(converting)


def _on_rows_of(value: Value, x: Data) -> Any:
    result = as_array_result(value)
    is_indexed = all(isinstance(each, pd.Series | pd.DataFrame) for each in (x, result))
    if is_indexed and len(result) == len(x):
        result.index = x.index
    return result


def _as_pandas(value: Value, x: Data) -> Any:
    if isinstance(x, pd.Series) and isinstance(value, Vector):
        return pd.Series(to_column(value), index=x.index, name=x.name)
    return to_python(value)
