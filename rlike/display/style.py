"""The arguments of R's `print`, and the table of printers by class that they are passed to."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from rlike.session import current_session
from rlike.values import Value, Vector


class PrintStyle(NamedTuple):
    """None leaves a choice to the session's options or to the kind of value."""

    digits: int | None = None
    quote: bool | None = None
    na_print: str | None = None
    print_gap: int = 1
    right: bool | None = None
    max: int | None = None
    width: int | None = None
    zero_print: str | None = None
    row_names: bool = True
    max_levels: int | None = None
    signif_stars: bool | None = None
    # Gives the text of a list's entry if a script has its own print method for it.
    script_printer: Callable[[Value], str | None] | None = None

    @property
    def limit(self) -> int:
        """The most entries to show."""
        return current_session().options.max_print if self.max is None else self.max

    def missing_text(self, is_quoted: bool) -> str:
        """How a missing string is shown, so that it cannot be taken for the string "NA"."""
        return ("NA" if is_quoted else "<NA>") if self.na_print is None else self.na_print


Printer: TypeAlias = Callable[[Vector, PrintStyle], str]

_printers: dict[str, Printer] = {}


def printer(*classes: str) -> Callable[[Printer], Printer]:
    """Register the function that prints vectors of these R classes."""

    def register(function: Printer) -> Printer:
        assert _printers.keys().isdisjoint(classes), f"{classes} has two printers"
        _printers.update(dict.fromkeys(classes, function))
        return function

    return register


def printer_for(vector: Vector) -> Printer | None:
    return next((_printers[name] for name in vector.classes if name in _printers), None)


def omission(**counts: int) -> str:
    """The line that says how much `max.print` cut off, as in `omission(rows=3, columns=1)`."""
    parts = [
        f"{count} {unit.removesuffix('s') if count == 1 and unit != 'entries' else unit}"
        for unit, count in counts.items()
        if count > 0
    ]
    if not parts:
        return ""
    return f" [ reached 'max' / getOption(\"max.print\") -- omitted {' and '.join(parts)} ]\n"
