"""A file's rows as columns, by pandas' reader.

R's rules for types are applied to text fields (see fields.py). Making a Python string of each of
a million numbers is most of the cost of that, so a column that starts with numbers is left to
pandas' own conversion, and is read again as text only if something else turns up in it.
"""

from __future__ import annotations

import csv
import io
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from rlike.base.files.dialect import Dialect, unclosed_quote_error
from rlike.base.files.fields import convert_fields, fits_integer
from rlike.errors import RlikeError
from rlike.numerics.arrays import NA, Objects
from rlike.values import Vector, object_array

_SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class Cells:
    """The rows below the header. `text` has blank lines in place of all that came before."""

    text: str
    dialect: Dialect
    width: int
    max_rows: int | None
    na_strings: Collection[str]
    strip_white: bool = False
    keep_blank_lines: bool = False

    def columns(self, as_text: Collection[int]) -> list[Vector | Objects]:
        """Each column as its text fields, or as numbers if it is all numbers and not `as_text`."""
        fields = self._as_text(_SAMPLE_ROWS if self.max_rows is None else self.max_rows)
        if self.max_rows is not None or len(fields[0]) < _SAMPLE_ROWS:
            return list(fields)
        numeric = [
            position
            for position, sample in enumerate(fields)
            if position not in as_text and self._starts_with_numbers(sample)
        ]
        table = self._read(
            dtype={at: object for at in range(self.width) if at not in numeric},
            na_values={at: ["", *self.na_strings] for at in numeric},
            dtype_backend="numpy_nullable",
        )
        columns = [
            _numbers(table[at]) if at in numeric else self._fields(table[at]) for at in table
        ]
        if any(column is None for column in columns):
            return list(self._as_text(None))
        return [column for column in columns if column is not None]

    def _starts_with_numbers(self, sample: Objects) -> bool:
        # pandas would take "-9.0" for the missing-value mark "-9"; R compares the text.
        if any(character.isdigit() for mark in self.na_strings for character in mark):
            return False
        kind = convert_fields(sample, self.na_strings, self.dialect.dec).kind
        return kind in ("integer", "double")

    def _as_text(self, max_rows: int | None) -> list[Objects]:
        table = self._read(dtype=object, na_filter=False, nrows=max_rows)
        return [self._fields(table[position]) for position in range(self.width)]

    def _fields(self, column: pd.Series) -> Objects:
        fields = column.to_numpy(dtype=object, na_value="")
        return object_array(map(str.strip, fields)) if self.strip_white else fields

    def _read(self, **options: Any) -> pd.DataFrame:
        dialect = self.dialect
        try:
            return pd.read_csv(
                io.BytesIO(self.text.lstrip("\n").encode()),
                sep=dialect.sep or r"\s+",
                quotechar=dialect.quote_mark or '"',
                quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
                decimal=dialect.dec,
                names=range(self.width),
                keep_default_na=False,
                skip_blank_lines=not self.keep_blank_lines,
                skipinitialspace=self.strip_white,
                low_memory=False,
                **options,
            )
        except pd.errors.ParserError as error:
            self.require_width(allow_short=True)
            if "EOF inside string" not in str(error):
                raise RlikeError(f"cannot read the file: {error}") from None
            raise unclosed_quote_error(max(row.line for row in dialect.rows(self.text))) from None

    def require_width(self, allow_short: bool) -> None:
        """Stop at the first line that has the wrong number of fields."""
        for line, fields in islice(self.dialect.rows(self.text), self.max_rows):
            if len(fields) > self.width or (len(fields) < self.width and not allow_short):
                fix = "pass fill = TRUE" if len(fields) < self.width else "quote text that has one"
                raise RlikeError(
                    f"line {line} did not have {self.width} elements but {len(fields)}; "
                    f"check the separator, or {fix}"
                )


def _numbers(column: pd.Series) -> Vector | None:
    if column.dtype.kind not in "if":
        return None
    values = column.to_numpy(dtype=np.float64, na_value=NA)
    is_integer = column.dtype.kind == "i" and fits_integer(values)
    return Vector("integer" if is_integer else "double", values)
