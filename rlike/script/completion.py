"""What the console offers on Tab: components after `$`, columns in a formula, and any name."""

from __future__ import annotations

import re
from collections.abc import Iterable

from rlike.errors import RlikeError
from rlike.language import component, global_environment
from rlike.syntax import is_syntactic, quote_name
from rlike.values import Opaque, Value, Vector, collation_key, has_kind, name_list

_WORD_AT_END = re.compile(r"(?:(?P<holder>[\w.]+(?:\$[\w.]+)*)\$)?(?P<word>[\w.]*)$")
_DATA_ARGUMENT = re.compile(r"\bdata\s*=\s*([\w.]+)")


def completions(before: str, after: str = "") -> tuple[str, list[str]]:
    """The word before the cursor, and the names that it could become."""
    match = _WORD_AT_END.search(before.rpartition("\n")[2])
    assert match
    word = match["word"]
    if match["holder"]:
        names = _names_in(match["holder"])
    else:
        columns = _formula_columns(before + after) if "~" in before + after else []
        names = columns + (sorted(_visible_names(), key=collation_key) if word else [])
    return word, [quote_name(name) for name in dict.fromkeys(names) if name.startswith(word)]


def _visible_names() -> Iterable[str]:
    names = (name for env in global_environment().chain() for name in env.component_names())
    return filter(is_syntactic, names)


def _formula_columns(line: str) -> list[str]:
    """The columns of the line's `data`, or until that is typed, of every frame in the workspace."""
    env = global_environment()
    own = [name for name, v in env.variables.items() if isinstance(v, Vector) and v.is_frame]
    return [name for frame in _DATA_ARGUMENT.findall(line) or own for name in _names_in(frame)]


def _names_in(path: str) -> list[str]:
    first, *members = path.split("$")
    try:
        value: Value = global_environment().lookup(first)
        for member in members:
            value = component(value, member)
    except RlikeError:
        return []
    if isinstance(value, Opaque):
        return list(value.component_names())
    return list(filter(None, name_list(value))) if has_kind(value, "list") else []
