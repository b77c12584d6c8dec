"""Reading a file as lines or as one run of values."""

from __future__ import annotations

from itertools import islice

import numpy as np

from rlike.base.files.dialect import Dialect
from rlike.base.files.fields import declared_fields
from rlike.base.files.sources import source_text
from rlike.errors import RlikeError, UnsupportedError
from rlike.language import r_function
from rlike.numerics.arrays import Objects
from rlike.session import current_session
from rlike.values import Value, Vector, character, double, object_array

_NUMBERS = double([])


@r_function("readLines")
def _read_lines(con: Value, n: int = -1, *, warn: bool = True, encoding: str = "") -> Vector:
    """`warn` is for R's remark on a last line with no line end, which rlike never makes."""
    text = source_text(con, None, encoding)
    lines = text.removesuffix("\n").split("\n") if text else []
    return character(lines if n < 0 else lines[:n])


@r_function("scan")
def _scan(
    file: Value = None,
    what: Vector = _NUMBERS,
    nmax: int = -1,
    n: int = -1,
    sep: str = "",
    quote: str = "'\"",
    dec: str = ".",
    skip: int = 0,
    nlines: int = 0,
    na_strings: list[str] | None = None,
    *,
    strip_white: bool = False,
    quiet: bool = False,
    comment_char: str = "",
    file_encoding: str = "",
    text: Value = None,
) -> Vector:
    if file is None and text is None:
        raise UnsupportedError("scan() from the keyboard is not supported; pass text = or a file")
    lines = source_text(file, text, file_encoding).split("\n")[skip:]
    fields = _fields(lines[: nlines or None], Dialect(sep, quote, dec, comment_char))
    models = list(what.data) if what.kind == "list" else [what]
    limit = nmax * len(models) if nmax > 0 else n if n > 0 else None
    values = object_array(islice(map(str.strip, fields) if strip_white else fields, limit))
    if not models or len(values) % len(models):
        raise RlikeError(f"{len(values)} items do not make whole records of {len(models)}")
    columns = [
        model and _like(model, values[start :: len(models)], na_strings or ["NA"], dec)
        for start, model in enumerate(models)
    ]
    if not quiet:
        count, unit = len(values) // len(models), "record" if what.kind == "list" else "item"
        current_session().note(f"Read {count} {unit}{'s' * (count != 1)}\n")
    return Vector("list", object_array(columns), what.attrs) if what.kind == "list" else columns[0]


def _fields(lines: list[str], dialect: Dialect) -> list[str]:
    if dialect.sep == "\n":
        return list(filter(None, lines))
    rows = dialect.rows(dialect.plain("\n".join(lines)))
    return [field for row in rows for field in row.fields]


def _like(model: Vector, fields: Objects, na_strings: list[str], dec: str) -> Vector:
    return declared_fields(fields, model.kind, na_strings, dec, "item")


@r_function("count.fields", package="utils")
def _count_fields(
    file: Value, sep: str = "", quote: str = "\"'", skip: int = 0, *, comment_char: str = "#"
) -> Vector:
    dialect = Dialect(sep, quote, ".", comment_char)
    rows = dialect.rows(dialect.plain(source_text(file)))
    return Vector("integer", np.array([len(row.fields) for row in rows if row.line > skip], float))
