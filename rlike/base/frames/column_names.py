"""R's repair of names, which makes every column usable in a formula."""

from __future__ import annotations

import re
from collections.abc import Iterable

from rlike.language import r_function
from rlike.syntax import is_syntactic
from rlike.values import Value, Vector, as_strings, character, make_unique

_GOOD_START = re.compile(r"[^\W\d_]|\.(?!\d)")
_NOT_ALLOWED = re.compile(r"[^\w.]")


def syntactic_name(name: str | None) -> str:
    if name is None:
        return "NA."
    if is_syntactic(name):
        return name
    repaired = _NOT_ALLOWED.sub(".", name if _GOOD_START.match(name) else "X" + name)
    return repaired if is_syntactic(repaired) else repaired + "."


def checked_names(names: Iterable[str | None]) -> list[str]:
    """Syntactic and distinct names. In a clash, one that needed no repair keeps its spelling."""
    given = list(names)
    repaired = [syntactic_name(name) for name in given]
    order = sorted(range(len(given)), key=lambda at: repaired[at] != given[at])
    for position, name in zip(order, make_unique(repaired[at] for at in order), strict=True):
        repaired[position] = name
    return repaired


@r_function("make.names")
def _make_names(names: Value, unique: bool = False) -> Vector:
    texts = as_strings(names)
    return character(checked_names(texts) if unique else map(syntactic_name, texts))
