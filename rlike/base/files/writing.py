"""`write.table` and its kin."""

from __future__ import annotations

import os
from typing import Literal

import numpy as np

from rlike.base.frames.columns import entries_of
from rlike.base.frames.construction import build_frame, frame_of, matrix_as_frame
from rlike.base.text.output import Connection, write_to
from rlike.errors import RlikeError, warn
from rlike.language import r_function
from rlike.numerics.arrays import NA, Objects
from rlike.numerics.decimals import number_text
from rlike.session import current_session
from rlike.values import (
    Data,
    Value,
    Vector,
    as_strings,
    as_vector,
    character,
    object_array,
    to_r,
    to_vector,
)

Destination = str | Connection | os.PathLike[str]


@r_function("write.table", package="utils", invisible=True)
def write_table(
    x: Data,
    file: Destination = "",
    append: bool = False,
    quote: Data = True,
    sep: str = " ",
    eol: str = "\n",
    na: str = "NA",
    dec: str = ".",
    row_names: Data = True,
    col_names: Data = True,
    qmethod: Literal["escape", "double"] = "escape",
    file_encoding: str = "",
) -> None:
    """Write a table as R does, to 15 digits. With no `file` it is printed.

    The file is replaced only once it has been written in full.
    """
    frame, quoting = _flat_frame(to_r(x)), to_vector(quote)
    escape = '\\"' if qmethod == "escape" else '""'
    quote_any = quoting.kind != "logical" or quoting.data[0] == 1

    def fields(column: Vector, quoted: bool) -> Objects:
        return _fields(column, escape if quoted else None, na, dec)

    def is_quoted(number: int, column: Vector) -> bool:
        return (
            number in quoting.data
            if quoting.kind != "logical"
            else quote_any and not column.is_numeric
        )

    columns = [fields(each, is_quoted(at, each)) for at, each in enumerate(frame.data, start=1)]
    rows = _labels(to_r(row_names), frame.row_names, "row.names")
    header = _labels(to_r(col_names), frame.attrs["names"], "col.names")
    if rows is not None:
        columns.insert(0, fields(rows, quote_any))
    lines = list(map(sep.join, zip(*columns, strict=True)))
    if header is not None:
        has_corner = rows is not None and to_r(col_names).is_na().all()
        names = character([""] * bool(has_corner) + header.data.tolist())
        lines.insert(0, sep.join(fields(names, quote_any)))
        if append and file:
            warn("appending column names to file")
    destination = os.fspath(file) if isinstance(file, os.PathLike) else file
    write_to(destination, eol.join([*lines, ""]), append, file_encoding or "utf-8")


def _flat_frame(x: Value) -> Vector:
    """A frame in which a matrix column is a column for each of its own."""
    vector = as_vector(x)
    is_grid = vector.is_matrix
    frame = matrix_as_frame(vector) if is_grid else frame_of(vector)
    if any(column.kind == "list" and not column.is_frame for column in frame.data):
        raise RlikeError("a column that is a list cannot be written to a text file")
    flat = build_frame(entries_of(frame), None, check_names=False)
    return (
        flat.with_attrs({"row.names": frame.row_names})
        if any(c.dim or c.is_frame for c in frame.data)
        else frame
    )


def _labels(choice: Vector, own: Vector, argument: str) -> Vector | None:
    if len(choice) == 1 and (choice.kind == "logical" or choice.is_na()[0]):
        return None if choice.data[0] == 0 else own
    if len(choice) != len(own):
        raise RlikeError(f"invalid '{argument}' specification: {len(choice)} names for {len(own)}")
    return character(as_strings(choice))


def _fields(column: Vector, escape: str | None, na: str, dec: str) -> Objects:
    """`escape` is how to write a quotation mark inside a quoted field, or None for no quoting."""
    texts = np.where(column.is_na(), "", as_strings(column))
    if column.kind == "double" and dec != ".":
        texts = object_array([text.replace(".", dec) for text in texts])
    if escape:
        texts = object_array(['"' + text.replace('"', escape) + '"' for text in texts])
    return np.where(column.is_na(), na, texts)


@r_function("write.csv", package="utils", invisible=True)
def write_csv(
    x: Data,
    file: Destination = "",
    quote: Data = True,
    eol: str = "\n",
    na: str = "NA",
    row_names: Data = True,
    file_encoding: str = "",
) -> None:
    """Write a comma-separated file as R does, with the row names as its first column."""
    write_table(x, file, False, quote, ",", eol, na, ".", row_names, NA, "double", file_encoding)


@r_function("write.csv2", package="utils", invisible=True)
def write_csv2(
    x: Data,
    file: Destination = "",
    quote: Data = True,
    eol: str = "\n",
    na: str = "NA",
    row_names: Data = True,
    file_encoding: str = "",
) -> None:
    """As `write_csv`, with semicolons and decimal commas."""
    write_table(x, file, False, quote, ";", eol, na, ",", row_names, NA, "double", file_encoding)


@r_function("write", invisible=True)
def _write(
    x: Vector,
    file: str | Connection = "data",
    ncolumns: int | None = None,
    append: bool = False,
    sep: str = " ",
) -> None:
    count = ncolumns or (1 if x.kind == "character" else 5)
    digits = current_session().options.digits
    texts = [number_text(each, digits) for each in x.data] if x.kind == "double" else as_strings(x)
    texts = ["NA" if text is None else text for text in texts]
    lines = (sep.join(texts[start : start + count]) + "\n" for start in range(0, len(texts), count))
    write_to(file, "".join(lines), append)
