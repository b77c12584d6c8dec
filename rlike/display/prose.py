"""Running text: wrapped paragraphs, filled lines and calls."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rlike.display.layout import text_width
from rlike.session import current_session
from rlike.syntax import Node, deparse_lines

_PARAGRAPH_BREAK = re.compile(r"\n[ \t\n]*\n")
_WORD = re.compile(r"([^ \t\n]+)([ \t\n]*)")
_SENTENCE_END = re.compile(r"[.?!][)\"']?$")


def call_text(call: Node) -> str:
    """A call as R prints it, broken into lines, with no line break at the end."""
    return "\n".join(deparse_lines(call))


def wrap_text(
    text: str, width: float | None = None, indent: int = 0, exdent: int = 0, prefix: str = ""
) -> list[str]:
    """R's `strwrap`: lines narrower than `width`, with an empty line between paragraphs."""
    width = 0.9 * current_session().options.width if width is None else width
    lines: list[str] = []
    for paragraph in _PARAGRAPH_BREAK.split(text):
        lines += [*_wrap_paragraph(paragraph, width - text_width(prefix), indent, exdent), ""]
    return [prefix + line for line in lines[:-1]]


def _wrap_paragraph(paragraph: str, width: float, indent: int, exdent: int) -> Iterator[str]:
    line = gap = ""
    for word, space in _WORD.findall(paragraph):
        if not line:
            line = " " * indent + word
        elif text_width(line + gap + word) + 1 > width:
            yield line
            line = " " * exdent + word
        else:
            line += gap + word
        # Two spaces survive only after the end of a sentence.
        gap = "  " if len(space) > 1 and _SENTENCE_END.search(word) else " "
    yield line
