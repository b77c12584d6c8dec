"""Printers for R's basic classes: factors, tables, dates and data frames."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from rlike.display.arrays import first_labels, render_data
from rlike.display.cells import spell_texts
from rlike.display.dates import format_dates
from rlike.display.formatting import FormatStyle, format_values
from rlike.display.layout import render_table, text_width
from rlike.display.printing import render_default
from rlike.display.style import PrintStyle, omission, printer
from rlike.session import current_session
from rlike.values import Vector, as_strings, name_list, object_array

_LEVELS_MARGIN = 15


@printer("factor")
def _render_factor(factor: Vector, style: PrintStyle) -> str:
    ordered = "ordered" in factor.classes
    if len(factor):
        labels = Vector("character", as_strings(factor), factor.attrs)
        bare = labels.with_attrs({"class": None, "levels": None})
        text = render_default(bare, style._replace(quote=bool(style.quote)))
    else:
        text = "ordered()\n" if ordered else "factor()\n"
    return text if style.max_levels == 0 else text + _levels_line(factor, ordered, style)


def _levels_line(factor: Vector, ordered: bool, style: PrintStyle) -> str:
    levels = spell_texts(factor.attrs["levels"].data.tolist(), '"' if style.quote else "")
    separator = " < " if ordered else " "
    room = (style.width or current_session().options.width) - _LEVELS_MARGIN
    ends = accumulate(text_width(level) + len(separator) for level in levels)
    shown = style.max_levels or max(1, sum(end <= room for end in ends))
    if len(levels) <= shown:
        return f"Levels: {separator.join(levels)}\n"
    kept = [*levels[: max(1, shown - 1)], "...", *(levels[-1:] if shown > 1 else [])]
    return f"{len(levels)} Levels: {separator.join(kept)}\n"


@printer("table")
def _render_counts(table: Vector, style: PrintStyle) -> str:
    if not len(table):
        return f"< table of extent {' x '.join(map(str, table.dim or (0,)))} >\n"
    formatting = FormatStyle(style.digits, justify="none")
    texts = object_array(format_values(table.with_only(), formatting))
    texts[table.is_na()] = style.na_print or ""
    if style.zero_print is not None and table.is_numeric:
        texts[table.data == 0] = style.zero_print
    right = table.is_numeric if style.right is None else style.right
    style = style._replace(quote=bool(style.quote), right=right)
    return render_data(Vector("character", texts, table.attrs), style)


@printer("Date", "POSIXct")
def _render_dates(dates: Vector, style: PrintStyle) -> str:
    if not len(dates):
        return f"{'Date' if 'Date' in dates.classes else 'POSIXct'} of length 0\n"
    texts = format_dates(dates)
    if "POSIXct" in dates.classes:
        texts = object_array(text and f"{text} UTC" for text in texts)
    labelled = Vector("character", texts).with_attrs(names=dates.attrs.get("names"))
    return render_data(labelled, style)


@printer("difftime")
def _render_time_differences(times: Vector, style: PrintStyle) -> str:
    if len(times) == 1 and "dim" not in times.attrs:
        return f"Time difference of {format_values(times, FormatStyle(style.digits))[0]}\n"
    return f"Time differences in {times.attrs['units'].data[0]}\n{render_data(times, style)}"


@printer("data.frame")
def _render_frame(frame: Vector, style: PrintStyle) -> str:
    count = frame.n_rows
    if not len(frame):
        return f"data frame with 0 columns and {count} row{'s' * (count != 1)}\n"
    if not count:
        names = render_data(frame.attrs["names"], PrintStyle(quote=False))
        return f"{names}<0 rows> (or 0-length row.names)\n"
    shown = min(count, style.limit // len(frame))
    formatting = FormatStyle(style.digits, na_encode=False)
    labels, columns = zip(*format_columns(frame, formatting, shown), strict=True)
    mark = '"' if style.quote else ""
    na = style.missing_text(bool(mark))
    table = render_table(
        [spell_texts(column, mark, na) for column in columns],
        first_labels(frame.row_names, shown) if style.row_names else [""] * shown,
        spell_texts(labels),
        style.right is not False,
        style.print_gap,
        style.width,
    )
    return table + omission(rows=count - shown)


def format_columns(frame: Vector, style: FormatStyle, rows: int) -> Iterator[tuple[str, list[str]]]:
    """The label and first rows of each column. A matrix or frame within gives several."""
    names = name_list(frame)
    for name, column in zip(names, frame.data, strict=True):
        if column.is_frame:
            inner = list(format_columns(column, style, rows))
        elif column.is_matrix:
            inner = _matrix_columns(column, style, rows)
        else:
            part = column if rows == len(column) else column.take(np.arange(rows))
            yield name, format_values(part, _for_column(column, style))
            continue
        for number, (label, texts) in enumerate(inner, 1):
            yield f"{name}.{label or number}" if len(inner) > 1 else label or name, texts


def _for_column(column: Vector, style: FormatStyle) -> FormatStyle:
    """Text is not padded, so that it lines up on the same side as numbers."""
    is_text = column.kind == "character" or column.is_factor
    return style._replace(justify="none") if is_text else style


def _matrix_columns(matrix: Vector, style: FormatStyle, rows: int) -> list[tuple[str, list[str]]]:
    part = matrix.array[:rows]
    texts = format_values(Vector(matrix.kind, part.ravel("F")), _for_column(matrix, style))
    names = matrix.dimnames[1] if matrix.dimnames else None
    return [
        ("" if names is None else names[j] or f"V{j + 1}", texts[j * rows : (j + 1) * rows])
        for j in range(part.shape[1])
    ]
