"""knitr's `kable`, for Markdown pipe tables."""

from __future__ import annotations

from typing import Literal

from rlike.base.frames.construction import frame_of
from rlike.base.text.entries import recycled, spelt_strings
from rlike.display.formatting import FormatStyle, format_values
from rlike.display.layout import Justify, align, text_width
from rlike.display.style import PrintStyle, printer
from rlike.errors import RlikeError
from rlike.language import r_function
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import round_decimals
from rlike.session import current_session
from rlike.values import Vector, character, double, labels_along, row_names_of

_SIDES: dict[str, Justify] = {"l": "left", "c": "centre", "r": "right"}
_NARROWEST = 3
_RULE_ENDS = {"left": ":-", "centre": "::", "right": "-:"}


@r_function("kable", package="knitr")
def kable(
    x: Vector,
    format: Literal["pipe", "markdown"] = "pipe",
    digits: Floats | None = None,
    row_names: bool | None = None,
    col_names: list[str] | None = None,
    align: list[str] | None = None,
    caption: str | None = None,
) -> Vector:
    """A matrix or data frame as the lines of a Markdown table, with numbers rounded to `digits`."""
    if "table" in x.classes and x.n_axes == 1:
        x = frame_of(x)
    names, columns = _named_columns(x)
    places = [current_session().options.digits] if digits is None else digits.tolist()
    cells = list(map(_cells, columns, recycled(places, len(columns))))
    sides = _sides(columns, "".join(align or ()))
    labels = spelt_strings(labels_along(x, 0) or row_names_of(x))
    if row_names is None:
        row_names = labels != [str(row + 1) for row in range(len(labels))]
    if row_names:
        cells, sides = [labels, *cells], ["left", *sides]
    names = names if col_names is None else col_names
    if len(names) not in (len(columns), len(cells)):
        raise RlikeError(f"'col.names' has {len(names)} names for {len(columns)} columns")
    headers = [""] * (len(cells) - len(names)) + names
    rows = zip(*map(_pipe_column, headers, cells, sides), strict=True)
    lines = [f"Table: {caption}", ""] if caption else []
    lines += [f"|{'|'.join(row)}|" for row in rows]
    return character(lines).with_attrs(
        {"format": character("pipe"), "class": character("knitr_kable")}
    )


def _named_columns(table: Vector) -> tuple[list[str], list[Vector]]:
    if table.is_frame:
        if any(len(column) != table.n_rows or column.is_frame for column in table.data):
            raise RlikeError("kable() cannot show a column that is itself a matrix or data frame")
        return spelt_strings(table.attrs["names"]), list(table.data)
    if table.n_axes < 2:
        return ["x"], [table]
    if table.array.ndim > 2:
        raise RlikeError("kable() cannot show an array of more than two dimensions")
    columns = [Vector(table.kind, column) for column in table.array.T]
    names = table.dimnames[1] if table.dimnames else None
    return [""] * len(columns) if names is None else names.tolist(), columns


def _is_number(column: Vector) -> bool:
    return column.kind in ("integer", "double") and not column.element_attrs()


def _cells(column: Vector, places: float) -> list[str]:
    if not _is_number(column):
        return [text.strip() for text in spelt_strings(column)]
    rounded = double(round_decimals(column.data, places))
    return format_values(rounded, FormatStyle(trim=True))


def _sides(columns: list[Vector], letters: str) -> list[Justify]:
    if set(letters) - set(_SIDES):
        raise RlikeError(f"'align' can hold only 'l', 'c' and 'r', not '{letters}'")
    natural = ["r" if _is_number(column) else "l" for column in columns]
    return [_SIDES[letter] for letter in recycled(letters or natural, len(columns))]


def _pipe_column(header: str, cells: list[str], side: Justify) -> list[str]:
    texts = [text.replace("|", "&#124;") for text in (header, *cells)]
    width = max(_NARROWEST, max(map(text_width, texts)) + 1 + (side == "centre"))
    first, *rest = align(texts, side, width)
    return [first, ("-" * (width - 2)).join(_RULE_ENDS[side]), *rest]


@printer("knitr_kable")
def _render_kable(lines: Vector, style: PrintStyle) -> str:
    return "\n\n" + "".join(f"{line}\n" for line in lines.data)
