"""R's functions that print, format and work on text."""

from rlike.base.text import (  # noqa: F401
    abbreviation,
    dates,
    formats,
    kable,
    matches,
    output,
    patterns,
    printing,
    sprintf,
    strings,
    symbols,
)

__all__: list[str] = []
