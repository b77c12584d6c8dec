"""Searching, replacing and splitting by pattern."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np

from rlike.base.text.entries import map_strings, recycled
from rlike.base.text.regex import compile_pattern, find_all, replacer
from rlike.errors import RlikeError, warn
from rlike.language import r_function
from rlike.numerics.arrays import NA
from rlike.values import Value, Vector, as_strings, character, integer, logical, r_list

_METACHARACTERS = frozenset(".^$*+?()[]{}|\\")
_NO_MATCH = (-1.0, -1.0)
_MISSING = (NA, NA)


def _first(value: Value, argument: str) -> str:
    texts = as_strings(value)
    if not len(texts) or texts[0] is None:
        raise RlikeError(f"invalid '{argument}' argument: it is empty or NA")
    if len(texts) > 1:
        warn(f"argument '{argument}' has length > 1 and only the first element will be used")
    return texts[0]


def _compiled(pattern: Value, ignore_case: bool, perl: bool, fixed: bool) -> re.Pattern[str]:
    if fixed and ignore_case:
        warn("argument 'ignore.case = TRUE' will be ignored")
    return compile_pattern(_first(pattern, "pattern"), ignore_case, perl, fixed)


@r_function("grepl")
def grepl(
    pattern: Value, x: Value, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Vector:
    """Which strings match."""
    search = _compiled(pattern, ignore_case, perl, fixed).search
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
    search = _compiled(pattern, ignore_case, perl, fixed).search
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
    return _replace(_compiled(pattern, ignore_case, perl, fixed), replacement, x, perl, fixed, 1)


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
    return _replace(_compiled(pattern, ignore_case, perl, fixed), replacement, x, perl, fixed, None)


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
        return map_strings(lambda text: pattern.sub(template, text, most or 0), x)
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


@r_function("regexpr")
def regexpr(
    pattern: Value, text: Value, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Vector:
    """Where the first match in each string starts, with its `match.length`."""
    search = _compiled(pattern, ignore_case, perl, fixed).search
    texts = as_strings(text).tolist()
    spans = [_MISSING if each is None else _span(search(each)) for each in texts]
    return _positions(spans, "".join(filter(None, texts)) + _first(pattern, "pattern"))


@r_function("gregexpr")
def gregexpr(
    pattern: Value, text: Value, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Vector:
    """As `regexpr`, for every match in each string."""
    compiled = _compiled(pattern, ignore_case, perl, fixed)
    return _positions_by_string(text, lambda each: list(map(_span, find_all(compiled, each))))


@r_function("regexec")
def regexec(
    pattern: Value, text: Value, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Vector:
    """As `regexpr`, for the first match in each string and for each of its groups."""
    compiled = _compiled(pattern, ignore_case, perl, fixed)

    def spans(each: str) -> list[tuple[float, float]]:
        match = compiled.search(each)
        return [_span(match, group) for group in range(compiled.groups + 1)] if match else []

    return _positions_by_string(text, spans)


def _span(match: re.Match[str] | None, group: int = 0) -> tuple[float, float]:
    return (match.start(group) + 1, match.end(group) - match.start(group)) if match else _NO_MATCH


def _positions(spans: list[tuple[float, float]], searched: str) -> Vector:
    starts, lengths = np.array(spans, float).reshape(-1, 2).T
    units = {"index.type": character("chars"), "useBytes": logical(searched.isascii())}
    return integer(starts).with_attrs({"match.length": integer(lengths), **units})


def _positions_by_string(text: Value, spans: Callable[[str], list[tuple[float, float]]]) -> Vector:
    missing = integer(NA).with_attrs({"match.length": integer(NA)})
    found = map_strings(
        lambda each: _positions(spans(each) or [_NO_MATCH], each), text, "list", missing
    )
    return found.with_only()


@r_function("regmatches")
def regmatches(x: Vector, m: Vector) -> Vector:
    """The matches that `regexpr`, `gregexpr` or `regexec` found."""
    texts = as_strings(x)
    if len(texts) != len(m):
        raise RlikeError("'x' and 'm' must have the same length")
    if m.kind != "list":
        found = np.flatnonzero(m.data > 0)
        return character(_cut_out(texts, m), None if x.names is None else x.names[found])
    parts = (_cut_out([text] * len(at), at) for text, at in zip(texts, m.data, strict=True))
    return r_list(map(character, parts), x.names)


def _cut_out(texts: Iterable[str], positions: Vector) -> list[str]:
    if "match.length" not in positions.attrs:
        raise RlikeError("'m' must come from regexpr(), gregexpr() or regexec()")
    spans = zip(texts, positions.data, positions.attrs["match.length"].data, strict=True)
    return [text[int(at) - 1 :][: int(length)] for text, at, length in spans if at >= 0]
