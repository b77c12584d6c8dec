"""R's `symnum`: numbers as one symbol each, to show the pattern in a matrix at a glance."""

from __future__ import annotations

import numpy as np

from rlike.base.text.abbreviation import abbreviations
from rlike.display.coefficients import symbols_key
from rlike.errors import RlikeError
from rlike.language import r_function
from rlike.numerics.arrays import Floats, Objects
from rlike.numerics.decimals import number_text
from rlike.values import Vector, character, object_array, r_list, shape_attrs

_CORRELATION_CUTS = (0.3, 0.6, 0.8, 0.9, 0.95)
_CORRELATION_SYMBOLS = (" ", ".", ",", "+", "*", "B")
_NO_QUOTES = {"class": character("noquote")}


@r_function("symnum", package="stats")
def symnum(
    x: Vector,
    cutpoints: Floats | None = None,
    symbols: list[str] | None = None,
    legend: bool | None = None,
    na: bool | str = "?",
    eps: float = 1e-5,
    *,
    corr: bool | None = None,
    show_max: bool | str | None = None,
    show_min: bool | str | None = None,
    abbr_colnames: bool = True,
    lower_triangular: bool | None = None,
    diag_lower_tri: bool = True,
) -> Vector:
    """A symbol for the interval that each number is in. By default the numbers are correlations."""
    if not x.is_numeric:
        raise RlikeError("symnum() needs numbers or logicals")
    is_logical = x.kind == "logical"
    corr = (cutpoints is None and not is_logical) if corr is None else corr
    symbols = symbols or ([".", "|"] if is_logical else list(_CORRELATION_SYMBOLS))
    cuts = np.sort(_CORRELATION_CUTS if cutpoints is None else cutpoints)
    cuts = np.array([0, 0.5, 1]) if is_logical else np.union1d(cuts, [0, 1]) if corr else cuts
    numbers = np.abs(x.data) if corr else x.data
    marks = _marks(numbers, cuts, symbols, eps)
    for mark, end in ((corr if show_max is None else show_max, cuts[-1]), (show_min, cuts[0])):
        if mark:
            marks[np.abs(numbers - end) <= eps] = number_text(end) if mark is True else mark
    na_mark = na if isinstance(na, str) else "?" * na
    marks[x.is_na()] = na_mark
    result = Vector("character", marks, shape_attrs(x))
    if x.is_matrix:
        if corr if lower_triangular is None else lower_triangular:
            result.array[np.triu(np.ones(result.array.shape, bool), int(diag_lower_tri))] = ""
        result = _with_short_labels(result) if abbr_colnames else result
    if len(symbols) >= 3 if legend is None else legend:
        note = f" \t    ## NA: ‘{na_mark}’" if na_mark and x.is_na().any() else ""
        result = result.with_attrs(legend=character(symbols_key(cuts.tolist(), symbols) + note))
    return result.with_attrs(_NO_QUOTES)


def _marks(numbers: Floats, cuts: Floats, symbols: list[str], eps: float) -> Objects:
    if len(symbols) != len(cuts) - 1:
        raise RlikeError(f"{len(cuts) - 1} intervals need as many symbols, not {len(symbols)}")
    if ((numbers < cuts[0] - eps) | (numbers > cuts[-1] + eps)).any():
        raise RlikeError(f"'x' must be between {cuts[0]:g} and {cuts[-1]:g}")
    return object_array(symbols)[np.searchsorted(cuts[1:-1], numbers)]


def _with_short_labels(matrix: Vector) -> Vector:
    rows, columns = matrix.attrs["dimnames"].data if matrix.dimnames else (None, None)
    if columns is not None:
        short = abbreviations(columns.data, 1)
        columns = character(short[name] for name in columns.data)
    blank = character([""] * matrix.array.shape[1])
    return matrix.with_attrs(dimnames=r_list([rows, columns or blank]))
