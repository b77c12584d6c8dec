"""`print` and the other functions that show a value on the console.

A result record that can be printed in more than one way has a method `printed`, whose parameters
are those of its print method in R. `print(x, ...)` passes its further arguments to that method.
"""

from __future__ import annotations

from collections.abc import Callable
from types import EllipsisType
from typing import Any

import numpy as np

from rlike.base.text.formats import check_digits
from rlike.base.text.output import Connection, capturing, write_to
from rlike.display.arrays import row_and_column_labels
from rlike.display.coefficients import EPSILON, render_coefficients
from rlike.display.printing import render_default, render_value
from rlike.display.style import PrintStyle
from rlike.errors import RlikeError, UnsupportedError
from rlike.language import Dots, call_function, calling_environment, r_function
from rlike.language.binder import is_object, methods_for
from rlike.language.signature import Signature
from rlike.session import current_session
from rlike.syntax import deparse_lines
from rlike.values import Record, Value, Vector, as_floats, class_of, make_matrix, spell


def _style(
    digits: int | None = None,
    quote: bool | None = None,
    na_print: str | None = None,
    print_gap: int | None = None,
    right: bool | None = None,
    max: int | None = None,
    width: int | None = None,
    *,
    zero_print: str | None = None,
    row_names: bool = True,
    max_levels: int | None = None,
    signif_stars: bool | None = None,
) -> PrintStyle:
    check_digits(digits)
    for name, count in (("print.gap", print_gap), ("max", max), ("width", width)):
        if count is not None and count < 0:
            raise RlikeError(f"invalid '{name}' argument: it is negative")
    gap = 1 if print_gap is None else print_gap
    extras = zero_print, row_names, max_levels, signif_stars, _text_by_own_method
    return PrintStyle(digits, quote, na_print, gap, right, max, width, *extras)


def _call_with(function: Callable[..., Any], dots: Dots) -> Any:
    positional, named = Signature(function).bind(dots.arguments) if dots.arguments else ([], {})
    return function(*positional, **named)


def _text_by_own_method(value: Value) -> str | None:
    method = is_object(value) and next(
        iter(methods_for("print", value, calling_environment())), None
    )
    if not method:
        return None
    with capturing() as output:
        call_function(method, value)
    return output.getvalue()


@r_function("print", invisible=True)
@r_function("show", package="methods", invisible=True, lacks="object")
@r_function("print.data.frame", "print.table", "print.factor", invisible=True)
def print_(x: Value, dots: Dots) -> Value:
    """Show a value."""
    if dots and isinstance(x, Record):
        if not hasattr(x, "printed"):
            raise UnsupportedError(f"print() of a '{class_of(x)[0]}' takes no further arguments")
        text = _call_with(x.printed, dots)
    else:
        text = render_value(x, _call_with(_style, dots))
    current_session().write(text)
    return x


@r_function("print.default", invisible=True)
def print_default(x: Value, dots: Dots) -> Value:
    """Show a value's data and attributes, whatever its class."""
    style = _call_with(_style, dots)
    text = render_default(x, style) if isinstance(x, Vector) else render_value(x, style)
    current_session().write(text)
    return x


@r_function("printCoefmat", package="stats", invisible=True)
def print_coefmat(
    x: Vector,
    digits: int | None = None,
    signif_stars: bool | None = None,
    signif_legend: bool = True,
    dig_tst: int | None = None,
    cs_ind: list[int] | EllipsisType | None = ...,
    tst_ind: list[int] | EllipsisType | None = ...,
    zap_ind: list[int] | None = None,
    p_values: bool | None = None,
    has_pvalue: bool | None = None,
    eps_pvalue: float = EPSILON,
    na_print: str = "NA",
) -> Vector:
    """Show a table of estimates, standard errors, test statistics and p-values."""
    check_digits(digits)
    table = x
    if x.is_frame:
        numbers = np.column_stack([as_floats(column) for column in x.data])
        table = make_matrix(numbers, x.row_names, x.names)
    if not table.is_matrix or not table.is_numeric:
        raise RlikeError("'x' must be a numeric matrix or data frame of coefficients")
    text = render_coefficients(
        table.array,
        *row_and_column_labels(table, *table.array.shape),
        digits,
        signif_stars,
        signif_legend=signif_legend,
        dig_tst=dig_tst,
        cs_ind=_from_zero(cs_ind),
        tst_ind=_from_zero(tst_ind),
        zap_ind=_from_zero(zap_ind or []) or (),
        has_pvalue=has_pvalue,
        p_values=p_values,
        eps_pvalue=eps_pvalue,
        na_print=na_print,
    )
    current_session().write(text)
    return x


def _from_zero(columns: list[int] | EllipsisType | None) -> list[int] | None:
    """Column numbers from 0, or None to leave them to the default. NULL means no columns."""
    return None if columns is ... else [column - 1 for column in columns or ()]


@r_function("dput", invisible=True)
def dput(x: Value, file: str | Connection = "") -> Value:
    """Write the code that would make a value."""
    write_to(file, "".join(f"{line}\n" for line in deparse_lines(spell(x))))
    return x
