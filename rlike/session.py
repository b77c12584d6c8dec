"""The state that R keeps per process: options, output, the random stream and the device."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TextIO, TypeVar

State = TypeVar("State")


@dataclass
class Options:
    """The options that change what rlike computes or prints."""

    digits: int = 7
    scipen: int = 0
    width: int = 80
    max_print: int = 99999
    show_signif_stars: bool = True
    contrasts: tuple[str, str] = ("contr.treatment", "contr.poly")
    na_action: str = "na.omit"
    warn: int = 0


@dataclass
class Session:
    """One R process's worth of state. `out` and `err` default to Python's current streams."""

    options: Options = field(default_factory=Options)
    out: TextIO | None = None
    err: TextIO | None = None
    _states: dict[type, Any] = field(default_factory=dict)

    def write(self, text: str) -> None:
        (self.out or sys.stdout).write(text)

    def note(self, text: str) -> None:
        """Write to standard error, after whatever output came before."""
        (self.out or sys.stdout).flush()
        (self.err or sys.stderr).write(text)

    def state(self, kind: type[State]) -> State:
        """This session's one instance of `kind`, such as its random stream, made on first use."""
        if kind not in self._states:
            self._states[kind] = kind()
        return self._states[kind]


_python_session = Session()
_current = ContextVar("session", default=_python_session)


def current_session() -> Session:
    return _current.get()


@contextmanager
def using_session(session: Session) -> Iterator[Session]:
    token = _current.set(session)
    try:
        yield session
    finally:
        _current.reset(token)
