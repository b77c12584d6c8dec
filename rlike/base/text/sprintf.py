"""C-style formatting: `sprintf` and `formatC`."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from rlike.base.text.entries import common_length, recycled, spelt_strings
from rlike.display.formatting import Marks, add_marks_to_all
from rlike.display.layout import Justify, align
from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.language import Dots, r_function
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import fill_template, number_text
from rlike.values import Value, Vector, as_vector, character, check_length, shape_attrs

_CONVERSION = re.compile(r"%(?:(\d+)\$)?([-+ #0]*)(\*|\d+)?(?:\.(\*|\d*))?(.?)", re.DOTALL)
_USUAL_DIGITS = {"d": 2, "s": 0}
_WHOLE, _REAL = "dixXo", "feEgG"


class _Field(NamedTuple):
    """One conversion, such as `%-8.2f`."""

    flags: str
    width: int
    precision: int | None
    letter: str

    @property
    def template(self) -> str:
        precision = "" if self.precision is None else f".{check_length(self.precision)}"
        flags = self.flags + "-" * (self.width < 0)
        return f"%{flags}{check_length(abs(self.width)) or ''}{precision}{self.letter}"

    def write(self, numbers: Floats) -> list[str]:
        entries = numbers.tolist()
        if math.isfinite(sum(entries)):
            return self._write_finite(entries)
        texts = iter(self._write_finite([x for x in entries if math.isfinite(x)]))
        return [next(texts) if math.isfinite(x) else self._write_special(x) for x in entries]

    def _write_finite(self, numbers: list[float]) -> list[str]:
        return fill_template(
            self.template, [*map(int, numbers)] if self.letter in _WHOLE else numbers
        )

    def _write_special(self, number: float) -> str:
        text = "NA" if self.letter in _WHOLE else number_text(number)
        if number == math.inf and "+" in self.flags:
            text = "+" + text
        elif number != -math.inf and " " in self.flags and self.letter not in _WHOLE:
            text = " " + text
        return self._replace(precision=None, letter="s").template % text


class _Slot(NamedTuple):
    """A field, and which arguments give its value and, for a `*`, its width or precision."""

    field: _Field
    argument: int
    star: tuple[str, int] | None


@r_function("sprintf", "gettextf")
def sprintf(fmt: Vector, dots: Dots) -> Vector:
    """The arguments written into C-style templates, entry by entry."""
    if fmt.kind != "character":
        raise RlikeError("'fmt' is not a character vector")
    arguments = [as_vector(value) for value in dots.values]
    count = common_length(fmt, *arguments)
    if any(count % len(each) for each in (fmt, *arguments) if count):
        raise RlikeError("arguments of sprintf() cannot be recycled to the same length")
    if count and len(fmt) == 1 and fmt.data[0] is not None:
        return character(_fill(fmt.data[0], arguments, count))
    texts = np.full(count, None, object)
    for start, template in enumerate(fmt.data[:count]):
        if template is not None:
            rows = np.arange(start, count, len(fmt))
            texts[rows] = _fill(
                template, [each.take(rows % len(each)) for each in arguments], len(rows)
            )
    return Vector("character", texts)


def _fill(template: str, arguments: list[Vector], count: int) -> list[str]:
    parts, needed = _parse(template)
    if needed > len(arguments):
        raise RlikeError(f"too few arguments for the format '{template}'")
    if unused := len(arguments) - needed:
        counted = "one argument" if unused == 1 else f"{unused} arguments"
        warn(f"{counted} not used by format '{template}'")
    columns = [[part] if isinstance(part, str) else _column(part, arguments) for part in parts]
    if len(columns) == 1:
        return list(recycled(columns[0], count))
    return list(map("".join, zip(*(recycled(column, count) for column in columns), strict=True)))


@lru_cache(maxsize=256)
def _parse(template: str) -> tuple[list[str | _Slot], int]:
    """The literal texts and slots of a template, and how many arguments it needs."""
    parts: list[str | _Slot] = []
    done = following = needed = 0
    for match in _CONVERSION.finditer(template):
        number, flags, width, precision, letter = match.groups()
        parts.append(template[done : match.start()] + "%" * (letter == "%"))
        done = match.end()
        if letter == "%":
            continue
        if not letter or letter not in f"{_WHOLE}{_REAL}s":
            raise RlikeError(f"unrecognised format specification '{match[0]}'; write % as %%")
        if width == precision == "*":
            raise RlikeError(f"at most one '*' is supported in each conversion, as in '{match[0]}'")
        starred = "width" if width == "*" else "precision" if precision == "*" else ""
        star = (starred, following) if starred else None
        following += bool(star) + (number is None)
        argument = int(number or following) - 1
        places = None if precision in (None, "*") else int(precision or 0)
        field = _Field(flags, int(width) if width and width != "*" else 0, places, letter)
        parts.append(_Slot(field, argument, star))
        needed = max(needed, following, argument + 1)
    return [part for part in (*parts, template[done:]) if part] or [""], needed


def _column(slot: _Slot, arguments: list[Vector]) -> Sequence[str]:
    values = arguments[slot.argument]
    if slot.star is None:
        return _convert(slot.field, values)
    setting, sizes = slot.star[0], arguments[slot.star[1]]
    if not sizes.is_numeric or sizes.is_na().any():
        raise RlikeError("the argument for '*' in a format must be a number")
    texts = []
    for row in range(max(len(sizes), len(values))):
        change: dict[str, Any] = {setting: int(sizes.data[row % len(sizes)])}
        texts += _convert(slot.field._replace(**change), values.take(np.array([row % len(values)])))
    return texts


def _convert(field: _Field, values: Vector) -> list[str]:
    if field.letter == "s":
        template = field.template
        texts = spelt_strings(values)
        if template == "%s":
            return texts
        if "".join(texts).isascii():
            return [template % text for text in texts]
        # Widths count bytes, as in C.
        return [(template.encode() % text.encode()).decode(errors="ignore") for text in texts]
    if values.kind in ("character", "list"):
        raise RlikeError(
            f"invalid format '{field.template}'; use format %s for {values.kind} objects"
        )
    if field.letter in _WHOLE and values.kind == "double":
        known = values.data[~np.isnan(values.data)]
        if ((known != np.trunc(known)) | (np.abs(known) >= 2**31)).any():
            raise RlikeError(
                f"invalid format '{field.template}'; use format %f, %e or %g for numeric objects"
            )
    return field.write(values.data % 2**32 if field.letter in "xXo" else values.data)


@r_function("formatC")
def format_c(
    x: Value,
    digits: int | None = None,
    width: int | None = None,
    format: Literal["d", "f", "e", "E", "g", "G", "fg", "s"] | None = None,
    flag: str = "",
    *,
    big_mark: str = "",
    decimal_mark: str = ".",
    zero_print: str | None = None,
    drop0trailing: bool = False,
) -> Vector:
    """Each number on its own in a C format. "fg" is fixed notation to `digits` digits."""
    vector = as_vector(x)
    if vector.kind == "list":
        raise UnsupportedError("formatC() of a list is not supported; use unlist() or sapply()")
    if set(flag) - set("-+ #0"):
        raise RlikeError(f"'flag' of formatC() can hold only the characters '0+- #', not '{flag}'")
    letter = (
        "s" if vector.kind == "character" else format or ("g" if vector.kind == "double" else "d")
    )
    precision = _USUAL_DIGITS.get(letter, 4) if digits is None else digits
    if width is None:
        width = 0 if digits is None else digits + 1
    elif width == 0:
        width = max(precision, 0)
    if letter == "s":
        side: Justify = "left" if "-" in flag or width < 0 else "right"
        texts = [align([text], side, abs(width))[0] for text in spelt_strings(vector)]
        return character(texts).with_only(shape_attrs(x))
    field = _Field(flag, width, None if letter == "d" or precision < 0 else precision, letter)
    if letter == "fg":
        texts = [_write_significant(field, number) for number in vector.data.tolist()]
    else:
        texts = field.write(vector.data)
    marks = Marks(big_mark, decimal_mark, drop0trailing, zero_print)
    texts = add_marks_to_all(_pad_specials(texts, vector.data), marks, "individual")
    return character(texts).with_only(shape_attrs(x))


def _pad_specials(texts: list[str], numbers: Floats) -> list[str]:
    """formatC gives NA, NaN and the infinities one width between them."""
    special = np.flatnonzero(~np.isfinite(numbers))
    width = max((len(texts[position]) for position in special), default=0)
    for position in special:
        texts[position] = texts[position].rjust(width)
    return texts


def _write_significant(field: _Field, number: float) -> str:
    if number == 0:
        return "0"
    digits = 6 if field.precision is None else max(field.precision, 1)
    places = 0
    if math.isfinite(number):
        mantissa, _, exponent = f"{abs(number):.{digits - 1}e}".partition("e")
        figures = digits if "#" in field.flags else len(mantissa.rstrip("0")) - 1 or 1
        places = max(0, figures - 1 - int(exponent))
    return _Field(field.flags, field.width, places, "f").write(np.array([number]))[0]
