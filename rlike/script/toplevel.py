"""What R's top level does with an entry: evaluate it, print it, and report what went wrong."""

from __future__ import annotations

import io
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from rlike.base.programming.process import Quit, ScriptArguments
from rlike.base.programming.sourcing import evaluate_and_print
from rlike.errors import RlikeError, handling_warnings
from rlike.graphics.device import close_devices
from rlike.language import Environment, global_environment
from rlike.language.closures import MAX_CALL_DEPTH
from rlike.script.entries import Entry
from rlike.session import Session, current_session, using_session
from rlike.syntax import Node

_PYTHON_FRAMES_A_CALL = 16
_MOST_WARNINGS = 10


class Outcome(NamedTuple):
    """What an entry wrote to standard output and to standard error, and how it failed."""

    output: str
    notes: str
    error: RlikeError | None


@contextmanager
def fresh_session(arguments: Sequence[str] = ()) -> Iterator[Session]:
    """A session of its own, as a new R process would be."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_CALL_DEPTH * _PYTHON_FRAMES_A_CALL))
    with using_session(Session()) as session:
        session.state(ScriptArguments).extend(arguments)
        try:
            yield session
        finally:
            close_devices()


def run_entry(entry: Entry, env: Environment | None = None) -> RlikeError | None:
    """Run an entry's statements until one fails, and return that failure."""
    try:
        for statement in entry.statements:
            _run_statement(statement, env or global_environment())
    except RlikeError as error:
        return error
    return entry.error


class Recorder:
    """Runs entries in the current session, and hands back what each wrote."""

    def __init__(self) -> None:
        session = current_session()
        session.out = self._out = io.StringIO()
        session.err = self._err = io.StringIO()
        self.has_quit = False

    def run(self, entry: Entry) -> Outcome:
        error = None
        try:
            error = run_entry(entry)
        except Quit:
            self.has_quit = True
        return Outcome(_drained(self._out), _drained(self._err), error)


def _drained(stream: io.StringIO) -> str:
    text = stream.getvalue()
    stream.seek(0)
    stream.truncate()
    return text


@contextmanager
def recorded_session(arguments: Sequence[str] = ()) -> Iterator[Recorder]:
    with fresh_session(arguments):
        yield Recorder()


def report(error: RlikeError) -> None:
    current_session().note(f"Error: {error}\n")


def _run_statement(statement: Node, env: Environment) -> None:
    session = current_session()
    warnings: Counter[str] = Counter()

    def collect(message: str) -> None:
        if session.options.warn >= 2:
            raise RlikeError(f"(converted from warning) {message}")
        if session.options.warn >= 0:
            warnings[message] += 1

    try:
        with handling_warnings(collect):
            evaluate_and_print(statement, env)
    except RlikeError as error:
        error.span = error.span or statement.span
        raise
    finally:
        if warnings:
            session.note(_warning_text(warnings, statement))


def _warning_text(warnings: Counter[str], statement: Node) -> str:
    span = statement.span
    place = f"{span.source.file}:{span.line}: " if span and span.source.file else ""
    lines = [
        f"Warning: {place}{message}{f' ({count} times)' * (count > 1)}\n"
        for message, count in warnings.items()
    ]
    more = len(lines) - _MOST_WARNINGS
    return "".join(lines[:_MOST_WARNINGS]) + f"... and {more} other warnings\n" * (more > 0)
