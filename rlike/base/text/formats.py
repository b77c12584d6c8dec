"""`format` and its relatives, which turn values into strings fit to print."""

from __future__ import annotations

from rlike.base.text.entries import spelt_strings
from rlike.display.classed import format_columns
from rlike.display.coefficients import EPSILON, format_pvalues
from rlike.display.formatting import (
    FormatStyle,
    Marks,
    Widths,
    add_marks_to_all,
    format_values,
)
from rlike.display.layout import Justify
from rlike.errors import RlikeError
from rlike.language import r_function
from rlike.numerics.arrays import Floats
from rlike.syntax import Symbol, deparse_lines
from rlike.values import (
    Value,
    Vector,
    as_vector,
    character,
    is_record,
    make_frame,
    shape_attrs,
    spell,
)

_MOST_DIGITS = 22
_MOST_DECIMALS = 20
_DECISIVE_PENALTY = 310


def check_digits(digits: int | None) -> None:
    if digits is not None and not 0 <= digits <= _MOST_DIGITS:
        raise RlikeError(f"invalid 'digits' argument {digits}: it must be from 0 to {_MOST_DIGITS}")


def _penalty(scientific: Vector | None) -> int | None:
    """The `scipen` that `scientific` stands for."""
    if scientific is None or (len(scientific) == 1 and scientific.is_na()[0]):
        return None
    if len(scientific) != 1 or not scientific.is_numeric:
        raise RlikeError("'scientific' must be TRUE, FALSE or one number")
    if scientific.kind == "logical":
        return -_DECISIVE_PENALTY if scientific.data[0] else _DECISIVE_PENALTY
    return int(scientific.data[0])


@r_function("format")
@r_function("format.default")
def format_(
    x: Value,
    trim: bool = False,
    digits: int | None = None,
    nsmall: int = 0,
    justify: Justify = "left",
    width: int | None = None,
    na_encode: bool = True,
    scientific: Vector | None = None,
    big_mark: str = "",
    *,
    decimal_mark: str = ".",
    zero_print: str | None = None,
    drop0trailing: bool = False,
) -> Vector:
    """The entries as strings of a common style and width."""
    check_digits(digits)
    if digits == 0:
        raise RlikeError("invalid 'digits' argument 0; for whole numbers use round()")
    if not 0 <= nsmall <= _MOST_DECIMALS:
        raise RlikeError(f"invalid 'nsmall' argument: it must be from 0 to {_MOST_DECIMALS}")
    if isinstance(x, Symbol):
        return character(x.name)
    if not isinstance(x, Vector) and not is_record(x):
        return character(deparse_lines(spell(x)))
    vector = as_vector(x)
    marks = Marks(big_mark, decimal_mark, drop0trailing, zero_print)
    style = FormatStyle(
        digits, nsmall, trim, justify, width or 0, na_encode, _penalty(scientific), marks
    )
    if vector.is_frame:
        return _format_frame(vector, style)
    return character(format_values(vector, style)).with_only(shape_attrs(vector))


def _format_frame(frame: Vector, style: FormatStyle) -> Vector:
    as_is = {"class": character("AsIs")}
    labelled = list(format_columns(frame, style, frame.n_rows))
    columns = (character(texts).with_only(as_is) for _, texts in labelled)
    return make_frame(columns, (label for label, _ in labelled), frame.row_names.data)


@r_function("prettyNum")
def pretty_num(
    x: Vector,
    big_mark: str = "",
    *,
    decimal_mark: str = ".",
    preserve_width: Widths = "common",
    zero_print: str | None = None,
    drop0trailing: bool = False,
    digits: int | None = None,
    nsmall: int = 0,
    scientific: Vector | None = None,
) -> Vector:
    """Each number in its own style, with marks between thousands."""
    check_digits(digits)
    marks = Marks(big_mark, decimal_mark, drop0trailing, zero_print)
    if x.kind == "character":
        texts = spelt_strings(x)
    else:
        style = FormatStyle(digits, nsmall, scipen=_penalty(scientific))
        texts = [format_values(Vector(x.kind, entry), style)[0] for entry in x.data[:, None]]
    widths = preserve_width if x.kind == "character" else "none"
    return character(add_marks_to_all(texts, marks, widths)).with_only(shape_attrs(x))


@r_function("format.pval")
def format_pval(
    pv: Floats,
    digits: int | None = None,
    eps: float = EPSILON,
    na_form: str = "NA",
    *,
    nsmall: int = 0,
    scientific: Vector | None = None,
) -> Vector:
    """P-values as strings, with a bound for those below `eps`."""
    check_digits(digits)
    return character(format_pvalues(pv, digits, eps, na_form, nsmall, _penalty(scientific)))


@r_function("noquote")
def noquote(obj: Vector, right: bool = False) -> Vector:
    """The same strings, marked to print without quotation marks."""
    if "noquote" in obj.classes:
        return obj
    names = [*[""] * len(obj.classes), "right"] if right else None
    return obj.with_attrs({"class": character([*obj.classes, "noquote"], names)})
