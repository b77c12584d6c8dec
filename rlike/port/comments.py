"""The author's comments and blank lines, which the parser drops."""

from __future__ import annotations

import re

from rlike.syntax import Node

_COMMENT_OR_QUOTED = re.compile(
    r"""(?P<comment>\#[^\n]*)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|%[^%\n]*%""", re.DOTALL
)
# Python would act on these: they name an encoding, an interpreter or a type.
_DIRECTIVE = re.compile(r"(?<=coding)(?=[:=])|(?<=^#)(?=!)|(?<=type)(?=:)")


def comments_in(code: str) -> list[str]:
    found = (match["comment"] for match in _COMMENT_OR_QUOTED.finditer(code))
    return [as_comment(each) for each in found if each]


def as_comment(text: str) -> str:
    return _DIRECTIVE.sub(
        " ", "".join(each if each.isprintable() else " " for each in text)
    ).rstrip()


def lines_between(gap: str) -> tuple[str, list[str]]:
    """From the text between two statements: the first one's comment, and the lines in between."""
    first, *middle = gap.split("\n")
    lines = ["".join(comments_in(line)) for line in middle]
    kept = [
        line
        for at, line in enumerate(lines)
        if line or (at < len(lines) - 1 and not middle[at].strip())
    ]
    return "".join(comments_in(first)), kept


def gaps_around(statements: list[Node], text: str, start: int, end: int) -> list[str]:
    """The text before each statement, and after the last."""
    spans = [each.span for each in statements if each.span]
    starts, ends = [*(each.start for each in spans), end], [start, *(each.end for each in spans)]
    return [text[after:before] for after, before in zip(ends, starts, strict=True)]


def with_comment(lines: list[str], comment: str) -> list[str]:
    """A comment that followed a statement goes beside it, or above one of several lines."""
    if comment and len(lines) == 1:
        return [f"{lines[0]}  {comment}"]
    return [comment, *lines] if comment else lines
