"""The progress bar that simulations draw on the console."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from rlike.errors import RlikeError, UnsupportedError
from rlike.language import r_function, r_method
from rlike.session import current_session
from rlike.values import Opaque

_PLAIN, _FRAMED = 1, 3
_FRAME_WIDTH = 10


@dataclass(eq=False, repr=False)
class ProgressBar(Opaque):
    """It changes in place, as R's does. `shown` is its length and percentage when last drawn."""

    r_class: ClassVar[tuple[str, ...]] = ("txtProgressBar",)
    low: float
    high: float
    char: str
    width: int
    is_framed: bool
    value: float
    shown: tuple[int, int] = (0, -1)


@r_function("txtProgressBar", package="utils")
def _progress_bar(
    min: float = 0,
    max: float = 1,
    initial: float = 0,
    char: str = "=",
    width: int | None = None,
    *,
    style: int = _PLAIN,
) -> ProgressBar:
    if style not in (_PLAIN, _FRAMED):
        raise UnsupportedError(f"a progress bar of style {style} is not supported; use 1 or 3")
    if not (min < max and char):
        raise RlikeError("a progress bar needs 'max' > 'min', and a 'char' to draw with")
    room = current_session().options.width - _FRAME_WIDTH * (style == _FRAMED)
    bar = ProgressBar(min, max, char, width or room // len(char), style == _FRAMED, initial)
    advance(bar, initial)
    return bar


@r_function("setTxtProgressBar", package="utils", invisible=True)
def advance(pb: ProgressBar, value: float) -> float:
    """Move the bar, and return where it was."""
    share, before = (value - pb.low) / (pb.high - pb.low), pb.value
    if not 0 <= share <= 1:
        return before
    length, percent = round(pb.width * share), round(100 * share)
    if not pb.is_framed:
        current_session().write(pb.char * (length - pb.shown[0]))
    elif (length, percent) != pb.shown:
        room = pb.width * len(pb.char)
        current_session().write(f"\r  |{'':{room + 6}}\r  |{pb.char * length:{room}}| {percent:3}%")
    pb.value, pb.shown = value, (length, percent)
    return before


@r_method("close", on=ProgressBar, invisible=True)
def _close(con: ProgressBar) -> None:
    current_session().write("\n")
