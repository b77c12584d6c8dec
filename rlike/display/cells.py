"""The entries of a vector, or of one column of a matrix, as `print` spells them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from numpy.typing import NDArray

from rlike.display.style import PrintStyle
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import format_integers, format_numbers
from rlike.syntax import Node, Symbol, deparse, quote_text
from rlike.values import Kind, Value, Vector, length_of, spell

_LONGEST_LIST_CELL = 99


def spell_entries(kind: Kind, data: NDArray[Any], style: PrintStyle) -> list[str]:
    """The entries in their common style, not yet aligned."""
    if kind == "character":
        mark = "" if style.quote is False else '"'
        na = style.missing_text(bool(mark))
        return spell_texts(data.tolist(), mark, na)
    if kind == "list":
        return [_list_cell(entry, style) for entry in data]
    na = "NA" if style.na_print is None else style.na_print
    if kind == "logical":
        return spell_logicals(data, na)
    if kind == "integer":
        return format_integers(data, na=na, pad=False)
    return format_numbers(data, style.digits, na=na)


def spell_logicals(flags: Floats, na: str = "NA") -> list[str]:
    return ["FALSE" if flag == 0 else "TRUE" if flag == flag else na for flag in flags.tolist()]


def spell_texts(texts: Iterable[str | None], mark: str = "", na: str = "<NA>") -> list[str]:
    """Strings with R's escapes, between quotation marks if `mark` is one."""
    texts = list(texts)
    whole = "".join(filter(None, texts))
    if not whole.isprintable() or "\\" in whole or (mark and mark in whole):
        return [na if text is None else quote_text(text, mark) for text in texts]
    return [na if text is None else mark + text + mark for text in texts]


def _list_cell(entry: Value, style: PrintStyle) -> str:
    if entry is None:
        return "NULL"
    if isinstance(entry, Node):
        return "?" if isinstance(entry, Symbol) else "expression"
    if not isinstance(entry, Vector):
        if entry.r_type == "language":
            return deparse(spell(entry))
        return f"{entry.r_class[0]},{length_of(entry)}" if entry.r_type == "list" else "?"
    if len(entry) != 1 or entry.kind == "list":
        kind = "numeric" if entry.kind == "double" else entry.kind
        return f"{entry.classes[0] if entry.classes else kind},{len(entry)}"
    text = spell_entries(entry.kind, entry.data, style)[0]
    return text if len(text) <= _LONGEST_LIST_CELL else f"{text[:_LONGEST_LIST_CELL]} [truncated]"
