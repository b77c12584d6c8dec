"""A line that tells someone at a terminal how a long search is going."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rlike.session import current_session

_PATIENCE = 1.0
_INTERVAL = 0.1
_CLEAR_LINE = "\r\x1b[K"


@contextmanager
def progress(task: str) -> Iterator[Callable[[str], None]]:
    """A function that shows its text in place, once the task is slow. The line is then erased."""
    session = current_session()
    is_watched = (session.err or sys.stderr).isatty()
    due, shown = time.monotonic() + _PATIENCE, False

    def report(text: str) -> None:
        nonlocal due, shown
        if is_watched and time.monotonic() >= due:
            due, shown = time.monotonic() + _INTERVAL, True
            # The cursor goes back to the start, so that other output overwrites the line.
            session.note(f"{_CLEAR_LINE}{task}: {text}\r")

    try:
        yield report
    finally:
        if shown:
            session.note(_CLEAR_LINE)
