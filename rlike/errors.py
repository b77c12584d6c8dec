"""The errors and warnings that rlike gives, and the source positions they point at."""

from __future__ import annotations

import difflib
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import NamedTuple

PACKAGE_FOLDER = os.path.dirname(__file__) + os.sep
_EXCERPT_REACH = 70


class Source(NamedTuple):
    """R code, with the file it came from and the line of that file on which it starts."""

    text: str
    file: str | None = None
    first_line: int = 1


class Span(NamedTuple):
    """The characters `start:end` of a source."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.first_line + self.source.text.count("\n", 0, self.start)

    def excerpt(self) -> str:
        """The line on which the span starts, with carets under the span."""
        text = self.source.text
        left = max(text.rfind("\n", 0, self.start) + 1, self.start - _EXCERPT_REACH)
        line = text[left : self.start + _EXCERPT_REACH].partition("\n")[0].replace("\t", " ")
        column = self.start - left
        carets = "^" * max(1, min(self.end - left, len(line)) - column)
        return f"  {line}\n  {' ' * column}{carets}"


class RlikeError(Exception):
    """The root of every error that rlike raises."""

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.span = span

    def __str__(self) -> str:
        if self.span is None:
            return self.message
        file = self.span.source.file
        place = f"{file}:{self.span.line}: " if file else ""
        return f"{place}{self.message}\n{self.span.excerpt()}"


class ParseError(RlikeError):
    """Text that is not R."""


class IncompleteInputError(ParseError):
    """Text that stops in the middle of an expression; more lines could complete it."""


class UnsupportedError(RlikeError):
    """Something that R can do and rlike cannot."""


class ArgumentError(UnsupportedError, TypeError):
    """A call from Python whose arguments do not match the function's parameters."""


class RlikeWarning(UserWarning):
    """A result that is doubtful, in the cases where R warns."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """The end of a message that offers the nearest known name, or "" if none is near."""
    by_lower_case = {candidate.lower(): candidate for candidate in known if candidate != name}
    lower, letters = name.lower(), sorted(name.lower())
    # Swapped letters are the commonest slip, and one that difflib scores badly in short names.
    nearest = [each for each in by_lower_case if each[:1] == lower[:1] and sorted(each) == letters]
    nearest = nearest or difflib.get_close_matches(lower, by_lower_case, n=1, cutoff=0.7)
    nearest = nearest or [each for each in by_lower_case if lower and each[:-1] == lower]
    return f"; did you mean '{by_lower_case[nearest[0]]}'?" if nearest else ""


_warning_handler: ContextVar[Callable[[str], None] | None] = ContextVar("warnings", default=None)


def warn(message: str) -> None:
    """Give a warning: to the innermost `handling_warnings`, or else as an `RlikeWarning`."""
    if handler := _warning_handler.get():
        handler(message)
    else:
        warnings.warn(message, RlikeWarning, stacklevel=users_frame()[1])


@contextmanager
def handling_warnings(handler: Callable[[str], None]) -> Iterator[None]:
    """Send this thread's warnings to `handler`. One that it gives itself goes further out."""
    outer = _warning_handler.get()

    def handle(message: str) -> None:
        token = _warning_handler.set(outer)
        try:
            handler(message)
        finally:
            _warning_handler.reset(token)

    token = _warning_handler.set(handle)
    try:
        yield
    finally:
        _warning_handler.reset(token)


def users_frame() -> tuple[FrameType, int]:
    """The nearest Python frame outside rlike, and its level if this function's caller is 1."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and frame.f_code.co_filename.startswith(PACKAGE_FOLDER):
        frame, level = frame.f_back, level + 1
    return frame, level
