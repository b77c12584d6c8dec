"""R's `match.arg` for Python callers, whose arguments do not pass through the binder."""

from __future__ import annotations

from typing import Any, TypeVar

from rlike.errors import RlikeError

Choice = TypeVar("Choice")


def one_of(parameter: str, given: Choice, choices: Any) -> Choice:
    """The member of the `Literal` type `choices` that `given` is, or alone is the start of."""
    options = choices.__args__
    if given in options:
        return given
    begun = [each for each in options if isinstance(given, str) and str(each).startswith(given)]
    if len(begun) != 1:
        raise RlikeError(
            f"'{parameter}' must be one of {', '.join(map(repr, options))}, not {given!r}"
        )
    return begun[0]
