"""Searching, replacing and splitting by pattern."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice

import numpy as np

from rlike.base.text.entries import map_strings, recycled
from rlike.base.text.regex import compile_pattern, replacer
from rlike.errors import RlikeError, warn
from rlike.language import r_function
from rlike.values import Value, Vector, as_strings, character, integer, r_list

_METACHARACTERS = frozenset(".^$*+?()[]{}|\\")


def _first(value: Value, argument: str) -> str:
    texts = as_strings(value)
    if not len(texts) or texts[0] is None:
        raise RlikeError(f"invalid '{argument}' argument: it is empty or NA")
    if len(texts) > 1:
        warn(f"argument '{argument}' has length > 1 and only the first element will be used")
    return texts[0]


def pattern_argument(pattern: Value, ignore_case: bool, perl: bool, fixed: bool) -> re.Pattern[str]:
    if fixed and ignore_case:
        warn("argument 'ignore.case = TRUE' will be ignored")
    return compile_pattern(_first(pattern, "pattern"), ignore_case, perl, fixed)


@r_function("grepl")
def grepl(
    pattern: Value, x: Value, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Vector:
    """Which strings match."""
    search = pattern_argument(pattern, ignore_case, perl, fixed).search
    return map_strings(lambda text: search(text) is not None, x, "logical", False).with_only()


@r_function("grep")
def grep(
    pattern: Value,
    x: Value,
    ignore_case: bool = False,
    perl: bool = False,
    value: bool = False,
    fixed: bool = False,
    *,
    invert: bool = False,
) -> Vector:
    """The positions of the strings that match, or those strings themselves if `value`."""
    search = pattern_argument(pattern, ignore_case, perl, fixed).search
    chosen = map_strings(lambda text: (search(text) is None) == invert, x, "logical", invert)
    positions = np.flatnonzero(chosen.data)
    if not value:
        return integer(positions + 1)
    return Vector("character", as_strings(x), chosen.attrs).take(positions)


@r_function("sub")
def sub(
    pattern: Value,
    replacement: Value,
    x: Value,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
) -> Vector:
    """The strings with their first match replaced."""
    return _replace(
        pattern_argument(pattern, ignore_case, perl, fixed), replacement, x, perl, fixed, 1
    )


@r_function("gsub")
def gsub(
    pattern: Value,
    replacement: Value,
    x: Value,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
) -> Vector:
    """The strings with every match replaced."""
    return _replace(
        pattern_argument(pattern, ignore_case, perl, fixed), replacement, x, perl, fixed, None
    )


def _replace(
    pattern: re.Pattern[str],
    replacement: Value,
    x: Value,
    perl: bool,
    fixed: bool,
    most: int | None,
) -> Vector:
    keeps_shape = isinstance(x, Vector) and x.kind == "character"
    x = x if keeps_shape else character(as_strings(x))
    if as_strings(replacement).tolist() == [None]:
        return map_strings(lambda text: None if pattern.search(text) else text, x)
    new = _first(replacement, "replacement")
    is_literal = fixed or "\\" not in new
    expand = (lambda _: new) if is_literal else replacer(new, perl)
    if pattern.search("") is None:
        template = new.replace("\\", r"\\") if is_literal else expand
        return map_strings(partial(pattern.sub, template, count=most or 0), x)
    return map_strings(lambda text: _spliced(text, islice(pattern.finditer(text), most), expand), x)


def _spliced(
    text: str, matches: Iterable[re.Match[str]], expand: Callable[[re.Match[str]], str]
) -> str:
    """The text with its matches replaced, except an empty one that touches the one before."""
    result, done = "", None
    for match in matches:
        if match.end() != done:
            result += text[done : match.start()] + expand(match)
            done = match.end()
    return result + text[done:]


@r_function("strsplit")
def strsplit(x: Vector, split: Value, fixed: bool = False, perl: bool = False) -> Vector:
    """The pieces of each string between matches of `split`."""
    if x.kind != "character":
        raise RlikeError("non-character argument to strsplit(); use as.character()")
    separators = recycled(as_strings(split).tolist() or [""], len(x))
    pieces = (
        character([text] if None in (text, separator) else _split(text, separator, fixed, perl))
        for text, separator in zip(x.data.tolist(), separators, strict=True)
    )
    return r_list(pieces, x.names)


def _split(text: str, separator: str, fixed: bool, perl: bool) -> list[str]:
    if not separator:
        return list(text)
    if fixed or _METACHARACTERS.isdisjoint(separator):
        pieces = text.split(separator)
        return pieces if pieces[-1] else pieces[:-1]
    pattern, pieces = compile_pattern(separator, perl=perl), []
    while text and (match := pattern.search(text)):
        # R searches what is left afresh, and an empty match splits off one character.
        pieces.append(text[: match.start()] if match.end() else text[0])
        text = text[match.end() or 1 :]
    return [*pieces, text] if text else pieces
