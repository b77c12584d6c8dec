"""`read.table` and its kin."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any, ParamSpec

import pandas as pd

from rlike.base.files.cells import Cells
from rlike.base.files.dialect import Dialect, Row, title_lines, with_evident_separator
from rlike.base.files.fields import convert_fields, declared_fields
from rlike.base.files.sources import source_text
from rlike.base.frames.column_names import checked_names
from rlike.base.frames.columns import column_positions
from rlike.base.frames.construction import FROM_THE_COLUMNS, with_row_names
from rlike.base.frames.factors import as_factor
from rlike.base.vectors.python_results import returning_pandas
from rlike.errors import RlikeError, warn
from rlike.language import r_function
from rlike.session import current_session
from rlike.values import (
    Data,
    Vector,
    as_strings,
    make_frame,
    python_name,
    to_r,
    to_vector,
)

Parameters = ParamSpec("Parameters")
_ROWS_THAT_SET_THE_WIDTH = 5


def _read_table(
    file: Data = None,
    header: bool | None = None,
    sep: str = "",
    quote: str | None = "\"'",
    dec: str = ".",
    *,
    row_names: Data = FROM_THE_COLUMNS,
    col_names: Data = None,
    as_is: Data = None,
    na_strings: Data = "NA",
    col_classes: Data = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    fill: bool = False,
    strip_white: bool = False,
    blank_lines_skip: bool = True,
    comment_char: str = "#",
    strings_as_factors: bool = False,
    file_encoding: str = "",
    encoding: str = "",
    text: Data = None,
) -> Vector:
    """Read a table from a file, or from `text`, with R's rules for names, types and NA.

    Python gets a DataFrame indexed from 1, or by its row names. `row_names` and `as_is` take
    column names or R's column numbers, and `col_classes` a list or a dict of R's class names.
    """
    dialect = Dialect(sep, quote or "", dec, comment_char)
    content = _blanking_lines(source_text(file, text, file_encoding or encoding), skip)
    content, dialect = _tidied(dialect.plain(content), dialect, blank_lines_skip)
    head = dialect.head(content)
    given_names = None if col_names is None else as_strings(to_r(col_names)).tolist()
    names, has_row_names, header_lines = _column_names(head, dialect, header, given_names)
    if check_names:
        names[has_row_names:] = checked_names(names[has_row_names:])
    cells = Cells(
        _blanking_lines(content, header_lines),
        dialect,
        width=len(names),
        max_rows=nrows if nrows > 0 else None,
        na_strings=set(as_strings(to_r(na_strings))) - {None},
        strip_white=strip_white,
        keep_blank_lines=not blank_lines_skip,
    )
    classes = _column_classes(names, to_vector(col_classes))
    if has_row_names:
        classes[0] = "character"
    frame = _typed_frame(cells, names, classes, fill or not blank_lines_skip)
    frame = _with_factors(frame, classes, to_r(not strings_as_factors if as_is is None else as_is))
    if row_names is FROM_THE_COLUMNS:
        row_names = 1 if has_row_names else None
    return frame if row_names is None else with_row_names(frame, to_r(row_names))


def _blanking_lines(text: str, count: int) -> str:
    """The text with its first lines emptied, so that the others keep their numbers."""
    if count <= 0:
        return text
    *skipped, rest = text.split("\n", count)
    return "\n" * count + rest if len(skipped) == count else ""


def _tidied(text: str, dialect: Dialect, skip_blanks: bool) -> tuple[str, Dialect]:
    dialect = with_evident_separator(dialect, text)
    text, count = dialect.without_empty_rows(text) if skip_blanks else (text, 0)
    if count:
        current_session().note(f"Note: skipped {count} empty row{'s' * (count > 1)}.\n")
    return text, dialect


def _column_names(
    head: list[Row], dialect: Dialect, header: bool | None, given: list[str] | None
) -> tuple[list[str], bool, int]:
    """The names, whether the first column holds row names, and the lines that the header takes."""
    if not head and not given:
        raise RlikeError("no lines available in input")
    width = max((len(row.fields) for row in head[:_ROWS_THAT_SET_THE_WIDTH]), default=0)
    is_one_short = bool(head) and len(head[0].fields) == width - 1
    if not head or not (is_one_short if header is None else header):
        names = given or [f"V{number}" for number in range(1, width + 1)]
        if len(names) < width:
            raise RlikeError(f"more columns ({width}) than column names ({len(names)})")
        return names, False, 0
    names, has_row_names = _header_names(head, width, dialect, given)
    header_end = head[0].line + sum(field.count("\n") for field in head[0].fields)
    return ["row.names"] * has_row_names + names, has_row_names, header_end


def _header_names(
    head: list[Row], width: int, dialect: Dialect, given: list[str] | None
) -> tuple[list[str], bool]:
    """The names of a table that has a header, and whether its rows start with their own names."""
    if lines := title_lines(head):
        raise RlikeError(
            f"line {head[0].line} looks like a title, and line {lines + 1} like the header; "
            f"pass skip = {lines}"
        )
    names = given or [field.strip() for field in head[0].fields]
    if len(names) != len(head[0].fields):
        warn("header and 'col.names' are of different lengths")
    if len(names) + (len(head[0].fields) == width - 1) < width:
        line = next(row.line for row in head if len(row.fields) == width)
        raise RlikeError(
            f"more columns than column names: line {line} has {width} fields for {len(names)} "
            "names; check 'sep', or pass 'skip' if the header is further down"
        )
    has_row_names = len(names) < width
    if has_row_names and dialect.sep:
        has_row_names = _has_row_names(head[1:], width)
    return names, has_row_names


def _has_row_names(rows: list[Row], width: int) -> bool:
    """R takes any extra field for a row name, which shifts every column if it is a stray one."""
    for line, fields in rows[: _ROWS_THAT_SET_THE_WIDTH - 1]:
        if len(fields) < width:
            longer = next(row.line for row in rows if len(row.fields) == width)
            raise RlikeError(
                f"line {longer} has one more field than the header and line {line}; "
                "quote any text that holds the separator"
            )
    if all(not row.fields[-1].strip() for row in rows):
        raise RlikeError(
            "the rows end with a separator that the header lacks; add one to the header"
        )
    return True


def _column_classes(names: list[str], given: Vector) -> list[str | None]:
    classes = as_strings(given).tolist() or [None]
    if given.names is None:
        return [classes[position % len(classes)] for position in range(len(names))]
    if not set(given.names) <= set(names):
        warn("not all columns named in 'colClasses' exist")
    by_name = dict(zip(given.names, classes, strict=True))
    return [by_name.get(name) for name in names]


def _typed_frame(
    cells: Cells, names: list[str], classes: Sequence[str | None], fill: bool
) -> Vector:
    fields = cells.columns(as_text={at for at, r_class in enumerate(classes) if r_class})
    last = fields[-1]
    if not fill and (last.is_na() if isinstance(last, Vector) else last == "").any():
        cells.require_width(allow_short=False)
    marks, dec = cells.na_strings, cells.dialect.dec
    kept = [position for position, r_class in enumerate(classes) if r_class != "NULL"]

    def typed(position: int) -> Vector:
        column, r_class = fields[position], classes[position]
        if isinstance(column, Vector):
            return column
        if r_class is None:
            return convert_fields(column, marks, dec)
        return declared_fields(column, r_class, marks, dec, f"in column '{names[position]}', row")

    return make_frame(map(typed, kept), [names[position] for position in kept], len(last))


def _with_factors(frame: Vector, classes: Sequence[str | None], as_is: Vector) -> Vector:
    """Text becomes factors, except in the `as_is` columns and those of a declared class."""
    declared = [r_class for r_class in classes if r_class != "NULL"]
    left = set(column_positions(frame, as_is))
    columns = [
        as_factor(column)
        if column.kind == "character" and not (at in left or declared[at])
        else column
        for at, column in enumerate(frame.data)
    ]
    return make_frame(columns, frame.attrs["names"], frame.row_names)


def _reader(
    function: Callable[Parameters, Vector], r_name: str, **defaults: Any
) -> Callable[Parameters, pd.DataFrame]:
    """The reader under one of its names, which differ only in their defaults."""
    parameters = inspect.signature(function).parameters.values()
    values = {each.name: defaults.get(each.name, each.default) for each in parameters}
    variant = FunctionType(function.__code__, globals(), python_name(r_name))
    variant.__kwdefaults__ = {name: values.pop(name) for name in function.__kwdefaults__ or ()}
    variant.__defaults__ = tuple(values.values())
    variant.__annotations__, variant.__qualname__ = function.__annotations__, variant.__name__
    return returning_pandas(r_function(r_name, package="utils")(variant))


_SPREADSHEET: dict[str, Any] = {"header": True, "quote": '"', "fill": True, "comment_char": ""}

read_table = _reader(_read_table, "read.table")
"""Read columns separated by white space, by R's rules for names, types and NA."""
read_csv = _reader(_read_table, "read.csv", sep=",", **_SPREADSHEET)
"""Read a comma-separated file with a header, by R's rules for names, types and NA."""
read_csv2 = _reader(_read_table, "read.csv2", sep=";", dec=",", **_SPREADSHEET)
"""As `read_csv`, for semicolons and decimal commas."""
read_delim = _reader(_read_table, "read.delim", sep="\t", **_SPREADSHEET)
"""As `read_csv`, for tabs."""
read_delim2 = _reader(_read_table, "read.delim2", sep="\t", dec=",", **_SPREADSHEET)
"""As `read_csv`, for tabs and decimal commas."""
