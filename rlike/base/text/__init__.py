"""R's functions that print, format and work on text."""

from rlike.base.text import (
    abbreviation,
    dates,
    formats,
    fractions,
    kable,
    matches,
    output,
    patterns,
    printing,
    progress,
    sprintf,
    strings,
    symbols,
)

__all__: list[str] = []
