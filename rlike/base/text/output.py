"""Writing text, to the console or a file, and diverting the console."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from typing import ClassVar, TextIO, cast

from rlike.base.atomic_files import write_text
from rlike.base.text.entries import spelt_strings
from rlike.errors import RlikeError, warn
from rlike.language import Dots, Invisible, call_function, find_function, r_function
from rlike.language.evaluator import evaluate_visibly
from rlike.numerics.decimals import number_text
from rlike.session import current_session
from rlike.syntax import Symbol
from rlike.values import Opaque, Value, Vector, as_vector, character, type_of


@dataclass(repr=False)
class Connection(Opaque):
    """Standard output or standard error."""

    r_type: ClassVar[str] = "integer"
    r_class: ClassVar[tuple[str, ...]] = ("terminal", "connection")
    is_error: bool


@r_function("stdout")
def stdout() -> Connection:
    """The console, or wherever `sink` has diverted it."""
    return Connection(is_error=False)


@r_function("stderr")
def stderr() -> Connection:
    """Standard error."""
    return Connection(is_error=True)


def write_to(
    destination: str | Connection, text: str, append: bool = False, encoding: str = "utf-8"
) -> None:
    """Write to a connection or a file. The file "" is the console."""
    if isinstance(destination, Connection) and destination.is_error:
        current_session().note(text)
    elif isinstance(destination, Connection) or not destination:
        current_session().write(text)
    else:
        write_text(destination, text, encoding, append)


@r_function("cat", invisible=True)
def cat(
    dots: Dots,
    file: str | Connection = "",
    sep: Sequence[str] = (" ",),
    fill: bool | int = False,
    labels: list[str] | None = None,
    append: bool = False,
) -> None:
    """Write the entries of the arguments one after another, without quotes or positions."""
    if not sep:
        raise RlikeError("invalid 'sep' specification: it is empty")
    pieces: list[str] = []
    for position, value in enumerate(dots.values):
        if value is not None or not position:
            pieces += _pieces(value, position) or [""]
    if fill:
        width = current_session().options.width if fill is True else fill
        text = _filled(pieces, sep, width, labels or [])
    else:
        text = _joined(pieces, sep) + "\n" * any("\n" in each for each in sep)
    write_to(file, text, append)


def _pieces(value: Value, position: int) -> list[str]:
    if isinstance(value, Symbol):
        return [value.name]
    if not (value is None or isinstance(value, Vector) or type_of(value) == "list"):
        raise _unprintable(value, position)
    vector = as_vector(value)
    if vector.kind == "double":
        digits = current_session().options.digits
        return [number_text(number, digits) for number in vector.data.tolist()]
    if vector.kind != "list":
        return spelt_strings(vector.with_only() if vector.attrs else vector)
    for entry in vector.data:
        is_single = isinstance(entry, Vector) and entry.kind != "list" and len(entry) == 1
        if not (is_single or isinstance(entry, Symbol)):
            raise _unprintable(vector, position)
    return [_pieces(entry, position)[0] for entry in vector.data]


def _unprintable(value: Value, position: int) -> RlikeError:
    kind = type_of(value)
    return RlikeError(f"argument {position + 1} (type '{kind}') cannot be handled by 'cat'")


def _joined(pieces: list[str], separators: Sequence[str]) -> str:
    if len(separators) == 1:
        return separators[0].join(pieces)
    return "".join(map(str.__add__, pieces[:-1], cycle(separators))) + "".join(pieces[-1:])


def _filled(pieces: list[str], separators: Sequence[str], width: int, labels: list[str]) -> str:
    """The pieces in lines of at most `width`, each led by the next label."""
    leads = cycle([f"{label} " for label in labels] or [""])
    lines: list[str] = []
    for position, (piece, separator) in enumerate(zip(pieces, cycle(separators)), 1):
        if not lines or len((lines[-1] + piece + separator).encode()) > width:
            lines.append(next(leads))
        lines[-1] += piece + separator * (position < len(pieces))
    return "\n".join(lines) + "\n"


@r_function("writeLines", invisible=True)
def write_lines(text: Vector, con: str | Connection = "", sep: str = "\n") -> None:
    """Write each string as a line."""
    if text.kind != "character":
        raise RlikeError("writeLines() can only write character objects; use as.character()")
    write_to(con, "".join(line + sep for line in spelt_strings(text)))


@r_function("message", "packageStartupMessage", invisible=True, lacks="domain")
def message(dots: Dots, append_lf: bool = True) -> None:
    """Write the arguments, run together, to standard error."""
    text = "".join(piece for value in dots.values for piece in spelt_strings(value))
    current_session().note(text + "\n" * append_lf)


class _Diversion(io.TextIOBase):
    """Appends at each write, so that a script that never ends its `sink` loses nothing."""

    def __init__(self, path: Path, copy: TextIO | None) -> None:
        self.path = path
        self.copy = copy

    def write(self, text: str) -> int:
        write_text(self.path, text, append=True)
        return self.copy.write(text) if self.copy else len(text)


@dataclass
class _Sinks:
    """The destinations that `sink` has set aside, innermost last."""

    waiting: list[TextIO | None] = field(default_factory=list)


@r_function("sink", invisible=True)
def sink(file: str | None = None, append: bool = False, *, split: bool = False) -> None:
    """Divert the console to a file. Without a file, end the latest diversion."""
    session = current_session()
    waiting = session.state(_Sinks).waiting
    if file is not None:
        write_to(file, "", append)
        waiting.append(session.out)
        copy = (session.out or sys.stdout) if split else None
        session.out = cast(TextIO, _Diversion(Path(file).expanduser().absolute(), copy))
    elif waiting:
        session.out = waiting.pop()
    else:
        warn("no sink to remove")


@contextmanager
def capturing() -> Iterator[io.StringIO]:
    """Collect what is written to the console."""
    session = current_session()
    outer, session.out = session.out, (collected := io.StringIO())
    try:
        yield collected
    finally:
        session.out = outer


@r_function("capture.output", package="utils", lacks="type split")
def capture_output(dots: Dots, file: str | None = None, append: bool = False) -> Vector | Invisible:
    """The lines that the expressions print, or else nothing after writing them to `file`."""
    with capturing() as output:
        for promise in dots.promises:
            value = evaluate_visibly(promise.node, promise.env)
            if not isinstance(value, Invisible):
                call_function(find_function("print", promise.env), value)
    text = output.getvalue()
    if file is None:
        return character(text.removesuffix("\n").split("\n") if text else [])
    write_to(file, text, append)
    return Invisible(None)
