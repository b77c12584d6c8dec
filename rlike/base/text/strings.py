"""Joining, measuring, cutting and changing strings."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Literal

import numpy as np

from rlike.base.text.entries import common_length, map_strings, recycled, spelt_strings
from rlike.base.text.regex import compile_pattern
from rlike.display.cells import spell_texts
from rlike.display.formatting import shorten
from rlike.display.layout import Justify, align, text_width
from rlike.display.prose import wrap_text
from rlike.errors import RlikeError
from rlike.language import Dots, r_function
from rlike.numerics.arrays import NA, Floats
from rlike.values import (
    Value,
    Vector,
    as_strings,
    character,
    check_length,
    integer,
    logical,
    make_unique,
    r_list,
    shape_attrs,
)

_WHITESPACE = "[ \t\r\n]"
_THE_END = np.array([1e6])


@r_function("paste")
def paste(
    dots: Dots, sep: str = " ", collapse: str | None = None, recycle0: bool = False
) -> Vector:
    """The arguments joined entry by entry, and then into one string if `collapse` is given."""
    columns = [spelt_strings(value) for value in dots.values]
    count = 0 if recycle0 and not all(columns) else max(map(len, columns), default=0)
    rows = zip(*(recycled(column or [""], count) for column in columns), strict=True)
    texts = columns[0] if len(columns) == 1 else list(map(sep.join, rows))
    return character(texts if collapse is None else collapse.join(texts))


@r_function("paste0")
def paste0(dots: Dots, collapse: str | None = None, recycle0: bool = False) -> Vector:
    """`paste` with nothing between the arguments."""
    return paste(dots, "", collapse, recycle0)


@r_function("toString")
def to_string(x: Value, width: int | None = None) -> str:
    """The entries as one string, cut to `width`."""
    text = ", ".join(spelt_strings(x))
    return shorten(text, width) if width else text


@r_function("nchar")
def nchar(
    x: Value,
    type: Literal["chars", "bytes", "width"] = "chars",
    allow_na: bool = False,
    keep_na: bool | None = None,
) -> Vector:
    """The length of each string."""
    if isinstance(x, Vector) and x.is_factor:
        raise RlikeError("nchar() requires a character vector; use as.character() on a factor")
    measures = {"chars": len, "bytes": lambda text: len(text.encode()), "width": text_width}
    keeps_na = type != "width" if keep_na is None else keep_na
    return map_strings(measures[type], x, "integer", NA if keeps_na else len("NA"))


@r_function("nzchar")
def nzchar(x: Value, keep_na: bool = False) -> Vector:
    """Which strings are not empty."""
    return map_strings(bool, x, "logical", NA if keep_na else True)


@r_function("substr")
def substr(x: Value, start: Floats, stop: Floats) -> Vector:
    """The characters from `start` to `stop` of each string."""
    texts = as_strings(x).tolist()
    cuts = _cuts(start, stop, len(texts))
    parts = [
        None if text is None or cut is None else text[cut]
        for text, cut in zip(texts, cuts, strict=True)
    ]
    return character(parts).with_only(shape_attrs(x))


@r_function("substring")
def substring(text: Value, first: Floats, last: Floats = _THE_END) -> Vector:
    """`substr`, with the text recycled to the length of the positions."""
    texts = as_strings(text).tolist()
    count = common_length(texts, first.tolist(), last.tolist())
    return substr(text if count == len(texts) else character(recycled(texts, count)), first, last)


@r_function("substr<-")
def replace_substr(x: Value, start: Floats, stop: Floats, value: Value) -> Vector:
    """Each string with characters from `start` overwritten. No string changes its length."""
    texts = as_strings(x).tolist()
    news = recycled(as_strings(value).tolist(), len(texts))
    if len(news) < len(texts):
        raise RlikeError("the replacement for substr() is empty")

    def overwrite(text: str | None, cut: slice | None, new: str | None) -> str | None:
        if text is None or cut is None or new is None:
            return None
        new = new[: len(text[cut])]
        return text[: cut.start] + new + text[cut.start + len(new) :]

    changed = map(overwrite, texts, _cuts(start, stop, len(texts)), news)
    return character(changed).with_only(shape_attrs(x))


@r_function("substring<-")
def replace_substring(
    text: Value, first: Floats, last: Floats = _THE_END, *, value: Value
) -> Vector:
    """`substr<-`, to the end of each string unless `last` is given."""
    return replace_substr(text, first, last, value)


def _cuts(start: Floats, stop: Floats, count: int) -> list[slice | None]:
    if count and not (len(start) and len(stop)):
        raise RlikeError("invalid substring arguments: a position is empty")
    distinct = 1 if len(start) == len(stop) == 1 else count
    ends = (recycled(side.tolist(), distinct) for side in (start, stop))
    cuts = [
        slice(max(int(first), 1) - 1, max(int(last), 0)) if math.isfinite(first + last) else None
        for first, last in zip(*ends, strict=True)
    ]
    return list(recycled(cuts, count))


@r_function("strtrim")
def strtrim(x: Value, width: Floats) -> Vector:
    """The first `width` characters of each string."""
    return substr(x, np.ones(1), width)


@r_function("toupper")
def toupper(x: Value) -> Vector:
    """The strings in upper case."""
    return map_strings(_upper, x)


def _upper(text: str) -> str:
    """Python would spell ß as SS, which R leaves alone."""
    return "ß".join(map(str.upper, text.split("ß"))) if "ß" in text else text.upper()


@r_function("tolower")
def tolower(x: Value) -> Vector:
    """The strings in lower case."""
    return map_strings(str.lower, x)


@r_function("casefold")
def casefold(x: Value, upper: bool = False) -> Vector:
    """`tolower`, or `toupper` if `upper`."""
    return toupper(x) if upper else tolower(x)


@r_function("chartr")
def chartr(old: str, new: str, x: Value) -> Vector:
    """The strings with each character of `old` changed to its counterpart in `new`."""
    old, new = (re.sub("(.)-(.)", _character_range, side) for side in (old, new))
    if len(old) > len(new):
        raise RlikeError("'old' is longer than 'new'")
    table = str.maketrans(old, new[: len(old)])
    return map_strings(lambda text: text.translate(table), x)


def _character_range(ends: re.Match[str]) -> str:
    return "".join(map(chr, range(ord(ends[1]), ord(ends[2]) + 1)))


@r_function("trimws")
def trimws(
    x: Value, which: Literal["both", "left", "right"] = "both", whitespace: str = _WHITESPACE
) -> Vector:
    """The strings without white space at their ends."""
    if whitespace == _WHITESPACE:
        strip = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}[which]
        return map_strings(lambda text: strip(text, _WHITESPACE[1:-1]), x)
    ends = {"left": f"^{whitespace}+", "right": f"{whitespace}+\\Z"}
    pattern = compile_pattern(ends.get(which) or "|".join(ends.values()), perl=True)
    return map_strings(lambda text: pattern.sub("", text), x)


@r_function("startsWith")
def starts_with(x: Vector, prefix: Vector) -> Vector:
    """Which strings start with the prefix."""
    return _test_pairs(str.startswith, x, prefix)


@r_function("endsWith")
def ends_with(x: Vector, suffix: Vector) -> Vector:
    """Which strings end with the suffix."""
    return _test_pairs(str.endswith, x, suffix)


def _test_pairs(test: Callable[[str, str], bool], first: Vector, second: Vector) -> Vector:
    if first.kind != "character" or second.kind != "character":
        raise RlikeError("non-character object(s); use as.character()")
    sides = first.data.tolist(), second.data.tolist()
    count = common_length(*sides)
    texts, ends = (recycled(side, count) for side in sides)
    if any(None in side for side in sides):
        return logical(
            [NA if None in pair else test(*pair) for pair in zip(texts, ends, strict=True)]
        )
    return logical(np.fromiter(map(test, texts, ends), bool, count))


@r_function("strrep")
def strrep(x: Value, times: Floats) -> Vector:
    """Each string repeated."""
    if (times < 0).any():
        raise RlikeError("invalid 'times' value: it is negative")
    texts, counts = as_strings(x).tolist(), times.tolist()
    length = common_length(texts, counts)
    repeated = character(
        None if text is None or math.isnan(count) else text * check_length(count)
        for text, count in zip(recycled(texts, length), recycled(counts, length), strict=True)
    )
    return repeated.with_only(shape_attrs(x)) if length == len(texts) else repeated


@r_function("strwrap")
def strwrap(
    x: Value,
    width: float | None = None,
    indent: int = 0,
    exdent: int = 0,
    prefix: str = "",
    simplify: bool = True,
    initial: str | None = None,
) -> Vector:
    """Paragraphs broken into lines."""
    blocks = [wrap_text(text, width, indent, exdent, prefix) for text in spelt_strings(x)]
    if blocks and initial is not None:
        blocks[0][0] = initial + blocks[0][0].removeprefix(prefix)
    if simplify:
        return character(line for block in blocks for line in block)
    return r_list(map(character, blocks))


@r_function("sQuote")
def single_quote(x: Value, q: bool = True) -> Vector:
    """The strings between single quotation marks, curly ones if `q`."""
    return _quoted(x, "‘’" if q else "''")


@r_function("dQuote")
def double_quote(x: Value, q: bool = True) -> Vector:
    """The strings between double quotation marks, curly ones if `q`."""
    return _quoted(x, "“”" if q else '""')


def _quoted(x: Value, marks: str) -> Vector:
    return character(marks[0] + text + marks[1] for text in spelt_strings(x))


@r_function("encodeString")
def encode_string(
    x: Value, width: int = 0, quote: str = "", *, justify: Justify = "left"
) -> Vector:
    """The strings with the escapes that `print` shows."""
    texts = spell_texts(as_strings(x).tolist(), quote, "NA" if quote else "<NA>")
    padded = [align([text], justify, width)[0] for text in texts]
    return character(padded).with_only(shape_attrs(x))


@r_function("utf8ToInt")
def code_points(x: str) -> Vector:
    """The Unicode number of each character."""
    return integer([ord(each) for each in x])


@r_function("intToUtf8")
def from_code_points(x: list[int], multiple: bool = False) -> Vector:
    """The characters with these Unicode numbers, as one string unless `multiple`."""
    characters = [chr(code) if code else "" for code in x]
    return character(characters if multiple else "".join(characters))


@r_function("make.unique")
def make_unique_names(names: Value, sep: str = ".") -> Vector:
    """The names with their repeats numbered."""
    return character(make_unique(spelt_strings(names), sep))
