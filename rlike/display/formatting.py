"""R's `format` and `formatC`: vectors as strings, for code to use further."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from rlike.display.cells import spell_logicals
from rlike.display.dates import format_dates
from rlike.display.layout import Justify, align
from rlike.numerics.decimals import format_integers, format_numbers, number_text
from rlike.syntax import deparse
from rlike.values import (
    Value,
    Vector,
    as_strings,
    as_vector,
    character,
    end_to_end,
    spell,
)

Widths: TypeAlias = Literal["common", "individual", "none"]

_AS_IS_WIDTH = 12
_NUMBER = re.compile(r"( *[-+]?)(\d+)(\.\d*)?(e[-+]\d+)?(.*)", re.DOTALL)


class Marks(NamedTuple):
    """The decoration that R's `prettyNum` adds to numbers already written."""

    big_mark: str = ""
    decimal_mark: str = "."
    drop0trailing: bool = False
    zero_print: str | None = None


class FormatStyle(NamedTuple):
    """The arguments of R's `format`."""

    digits: int | None = None
    nsmall: int = 0
    trim: bool = False
    justify: Justify = "left"
    width: int = 0
    na_encode: bool = True
    scipen: int | None = None
    marks: Marks = Marks()


_UNMARKED = Marks()
_DEFAULT = FormatStyle()


def format_values(vector: Vector, style: FormatStyle = _DEFAULT) -> list[str]:
    """The entries in a common style and width. A missing date stays None, as in R."""
    classes = vector.classes
    if "Date" in classes or "POSIXct" in classes:
        return format_dates(vector).tolist()
    if vector.kind == "list":
        return _format_list(vector, style)
    if vector.kind == "character" or vector.is_factor:
        return _format_texts(as_strings(vector).tolist(), style)
    if classes == ("AsIs",) and "dim" not in vector.attrs:
        texts = [shorten(text or "NA", _AS_IS_WIDTH) for text in as_strings(vector)]
        return align(texts, "right")
    texts = _format_numeric(vector, style)
    if "difftime" in classes:
        return [f"{text} {vector.attrs['units'].data[0]}" for text in texts]
    return texts


def format_c(value: float, digits: int) -> str:
    """R's `formatC(value, digits =)`: that many significant digits, in at least `digits + 1`."""
    text = f"{value:.{digits}g}" if math.isfinite(value) else number_text(value)
    return text.rjust(digits + 1)


def _add_marks(text: str, marks: Marks) -> str:
    """One written number with its marks. Leading spaces are kept, so it may grow."""
    if not (match := _NUMBER.fullmatch(text)):
        return text
    sign, whole, fraction, exponent, rest = match.groups("")
    if marks.zero_print is not None and not (whole + fraction).strip("0."):
        before = max(len(sign + whole), min(len(marks.zero_print), len(text)))
        return marks.zero_print.rjust(before).ljust(len(text))
    if marks.drop0trailing and not exponent:
        fraction = fraction.rstrip("0").rstrip(".")
    elif marks.drop0trailing and fraction and exponent == "e+00":
        exponent = ""
    if marks.big_mark:
        whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", lambda _: marks.big_mark, whole)
    return sign + whole + fraction.replace(".", marks.decimal_mark) + exponent + rest


def add_marks_to_all(texts: Sequence[str], marks: Marks, widths: Widths) -> list[str]:
    """Numbers with their marks. If that makes some longer, `widths` says what is to be kept."""
    if marks == _UNMARKED:
        return list(texts)
    marked = [_add_marks(text, marks) for text in texts]
    pairs = list(zip(texts, marked, strict=True))
    if widths == "none" or all(len(new) <= len(old) for old, new in pairs):
        return marked
    if widths == "common":
        return align(marked, "right")
    return [new.lstrip(" ").rjust(min(len(old), len(new))) for old, new in pairs]


def _format_numeric(vector: Vector, style: FormatStyle) -> list[str]:
    if vector.kind == "logical":
        texts = align(spell_logicals(vector.data), "none" if style.trim else "right")
    elif vector.kind == "integer":
        texts = format_integers(vector.data, pad=not style.trim)
    else:
        texts = format_numbers(
            vector.data, style.digits, nsmall=style.nsmall, scipen=style.scipen, pad=not style.trim
        )
    if style.width:
        texts = [text.rjust(style.width) for text in texts]
    return add_marks_to_all(texts, style.marks, "individual" if style.trim else "common")


def _format_texts(texts: list[str], style: FormatStyle) -> list[str]:
    if style.na_encode:
        return align(["NA" if text is None else text for text in texts], style.justify, style.width)
    padded = iter(align([text for text in texts if text is not None], style.justify, style.width))
    return [text if text is None else next(padded) for text in texts]


def _format_list(vector: Vector, style: FormatStyle) -> list[str]:
    style = style._replace(trim=True)
    if "AsIs" not in vector.classes:
        return [_list_entry(entry, style) for entry in vector.data]
    texts = ["" if entry is None else _list_entry(entry, style) for entry in vector.data]
    return [shorten(text, style.width or _AS_IS_WIDTH) for text in texts]


def shorten(text: str, width: int) -> str:
    """A text cut to a width with four dots, as R's `toString` does."""
    width = max(width, 6)
    return text if len(text) <= width else text[: width - 4] + "...."


def _list_entry(entry: Value, style: FormatStyle) -> str:
    if not isinstance(entry, Vector):
        return deparse(spell(entry))
    return ", ".join(format_values(_flatten(entry), style._replace(na_encode=True)))


def _flatten(value: Value) -> Vector:
    if not isinstance(value, Vector):
        return as_vector(None) if value is None else character(deparse(spell(value)))
    if value.kind != "list":
        return value.with_only()
    return end_to_end([_flatten(entry) for entry in value.data])
