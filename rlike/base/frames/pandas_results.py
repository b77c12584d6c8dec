"""How the functions that make data hand it to Python callers."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, ParamSpec

import pandas as pd

from rlike.language import checked
from rlike.values import Value, Vector, to_column, to_python

Parameters = ParamSpec("Parameters")


def returning_pandas(function: Callable[Parameters, Value]) -> Callable[Parameters, Any]:
    """Convert the result for Python. Scripts call the registered function and skip pandas.

    A result with one entry for each entry of a Series `x` keeps the index and name of `x`.
    """

    @functools.wraps(function)
    def converting(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Any:
        result = function(*args, **kwargs)
        x = args[0] if args else kwargs.get("x")
        if isinstance(x, pd.Series) and isinstance(result, Vector):
            return pd.Series(to_column(result), index=x.index, name=x.name)
        return to_python(result)

    return checked(converting)
