"""Cuts R code into what a console would take at each prompt."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from rlike.errors import IncompleteInputError, RlikeError
from rlike.syntax import Node, parse
from rlike.syntax.parser import end_of_whole_statements


@dataclass
class Entry:
    """Whole lines, with the statements that they hold or the error that they are."""

    lines: list[str]
    first_line: int
    statements: list[Node] = field(default_factory=list)
    error: RlikeError | None = None

    @property
    def with_prompts(self) -> str:
        return "> " + "\n+ ".join(self.lines) + "\n"


def entries_of(text: str, file: str | None = None, first_line: int = 1) -> Iterator[Entry]:
    """The entries of some code. As in R, a syntax error spoils only its own statement."""
    while text:
        try:
            statements = parse(text, file, first_line)
        except RlikeError as problem:
            error = problem
        else:
            yield from _grouped(text, first_line, statements)
            return
        place = error.span.start if error.span else 0
        is_incomplete = isinstance(error, IncompleteInputError)
        start = end_of_whole_statements(text[:place])
        end = len(text) if is_incomplete else text.find("\n", place) + 1 or len(text)
        yield from entries_of(text[:start], file, first_line)
        yield Entry(_lines(text[start:end]), first_line + text.count("\n", 0, start), error=error)
        text, first_line = text[end:], first_line + text.count("\n", 0, end)


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


def _grouped(text: str, first_line: int, statements: list[Node]) -> Iterator[Entry]:
    lines = _lines(text)
    starting: dict[int, list[Node]] = {}
    last_lines: dict[int, int] = {}
    position = line = start = 0
    for statement in statements:
        assert statement.span
        gap = text.count("\n", position, statement.span.start)
        start = line + gap if gap else start
        line += gap + statement.span.text.count("\n")
        position, last_lines[start] = statement.span.end, line
        starting.setdefault(start, []).append(statement)
    line = 0
    while line < len(lines):
        end = last_lines.get(line, line) + 1
        yield Entry(lines[line:end], first_line + line, starting.get(line, []))
        line = end


def is_incomplete(text: str) -> bool:
    """Whether a console would ask for another line."""
    try:
        parse(text)
    except RlikeError as error:
        return isinstance(error, IncompleteInputError)
    return False
