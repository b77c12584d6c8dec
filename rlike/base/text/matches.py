"""Where patterns match, and the text at those places."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import TypeAlias

import numpy as np

from rlike.base.text.entries import map_strings, recycled
from rlike.base.text.patterns import pattern_argument
from rlike.base.text.regex import find_all
from rlike.errors import RlikeError
from rlike.language import r_function
from rlike.numerics.arrays import NA
from rlike.values import (
    Value,
    Vector,
    as_kind,
    as_strings,
    character,
    integer,
    logical,
    make_matrix,
    r_list,
)

_Match: TypeAlias = re.Match[str] | None

_UNKNOWN = integer(NA).with_attrs({"match.length": integer(NA)})


@r_function("regexpr")
def regexpr(
    pattern: Value, text: Value, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Vector:
    """Where the first match in each string starts, with its `match.length`."""
    compiled = pattern_argument(pattern, ignore_case, perl, fixed)
    texts = as_strings(text).tolist()
    matches = [None if each is None else compiled.search(each) for each in texts]
    spans = [
        (NA, NA) if pair[0] is None else _span(pair[1]) for pair in zip(texts, matches, strict=True)
    ]
    positions = _positions(spans, "".join(filter(None, texts)))
    return _with_captures(positions, compiled, matches) if perl else positions


@r_function("gregexpr")
def gregexpr(
    pattern: Value, text: Value, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Vector:
    """As `regexpr`, for every match in each string."""
    compiled = pattern_argument(pattern, ignore_case, perl, fixed)

    def locate(each: str) -> Vector:
        matches: Sequence[_Match] = list(find_all(compiled, each)) or [None]
        positions = _positions(list(map(_span, matches)), each)
        return _with_captures(positions, compiled, matches) if perl else positions

    return _by_string(locate, text)


@r_function("regexec")
def regexec(
    pattern: Value, text: Value, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Vector:
    """As `regexpr`, for the first match in each string and for each of its groups."""
    compiled = pattern_argument(pattern, ignore_case, perl, fixed)

    def locate(each: str) -> Vector:
        match = compiled.search(each)
        groups = range(compiled.groups + 1 if match else 1)
        return _positions([_span(match, group) for group in groups], each)

    return _by_string(locate, text)


def _by_string(locate: Callable[[str], Vector], text: Value) -> Vector:
    return map_strings(locate, text, "list", _UNKNOWN).with_only()


def _span(match: _Match, group: int = 0) -> tuple[float, float]:
    """A start, counting from 1, and a length."""
    if match is None:
        return -1, -1
    start, end = match.span(group)
    return start + 1, end - start


def _positions(spans: list[tuple[float, float]], searched: str) -> Vector:
    starts, lengths = np.array(spans, float).reshape(-1, 2).T
    units = {"index.type": character("chars"), "useBytes": logical(searched.isascii())}
    return integer(starts).with_attrs({"match.length": integer(lengths), **units})


def _with_captures(
    positions: Vector, pattern: re.Pattern[str], matches: Sequence[_Match]
) -> Vector:
    if not pattern.groups or not matches:
        return positions
    groups = range(1, pattern.groups + 1)
    named = {group: name for name, group in pattern.groupindex.items()}
    names = [named.get(group, "") for group in groups]
    spans = np.array([[_span(match, group) for group in groups] for match in matches], int)
    return positions.with_attrs(
        {
            "capture.start": make_matrix(spans[:, :, 0], None, names),
            "capture.length": make_matrix(spans[:, :, 1], None, names),
            "capture.names": character(names),
        }
    )


@r_function("regmatches")
def regmatches(x: Vector, m: Vector) -> Vector:
    """The matches that `regexpr`, `gregexpr` or `regexec` found."""
    cuts = zip(as_strings(x), _cuts_by_string(x, m), strict=True)
    found = [[text[cut] for cut in each] for text, each in cuts]
    if m.kind == "list":
        return r_list(map(character, found), x.names)
    names = None if x.names is None else x.names[m.data > 0]
    return character((each[0] for each in found if each), names)


@r_function("regmatches<-")
def replace_matches(x: Vector, m: Vector, *, value: Vector) -> Vector:
    """The strings with those matches replaced."""
    texts, cuts = as_strings(x).tolist(), _cuts_by_string(x, m)
    rows = [row for row, each in enumerate(cuts) if each or m.kind == "list"]
    news = [as_strings(entry).tolist() for entry in as_kind(value, "list").data]
    if rows and not (news and all(news)):
        raise RlikeError("the replacement for regmatches() is empty")
    for row, new in zip(rows, recycled(news, len(rows)), strict=True):
        for cut, piece in reversed([*zip(cuts[row], cycle(new))]):
            texts[row] = texts[row][: cut.start] + piece + texts[row][cut.stop :]
    return character(texts, x.names)


def _cuts_by_string(x: Vector, m: Vector) -> list[list[slice]]:
    if len(x) != len(m):
        raise RlikeError("'x' and 'm' must have the same length")
    if m.kind == "list":
        return [[cut for cut in _cuts(positions) if cut] for positions in m.data]
    return [[cut] if cut else [] for cut in _cuts(m)]


def _cuts(positions: Vector) -> list[slice | None]:
    if "match.length" not in positions.attrs:
        raise RlikeError("'m' must come from regexpr(), gregexpr() or regexec()")
    spans = zip(positions.data, positions.attrs["match.length"].data, strict=True)
    return [slice(int(at) - 1, int(at + length) - 1) if at >= 0 else None for at, length in spans]
