"""R's rules for the type of a column of text fields."""

from __future__ import annotations

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from rlike.base.frames.factors import as_factor, code_as_factor
from rlike.errors import RlikeError, UnsupportedError
from rlike.language import r_function
from rlike.numerics.arrays import NA, Floats, Objects
from rlike.values import Kind, Vector, as_kind, as_strings, character, double, object_array
from rlike.values.coercion import MAX_INTEGER

_PATTERNS: dict[Kind, re.Pattern[str]] = {
    "logical": re.compile(r"T|F|TRUE|FALSE"),
    "integer": re.compile(r"\s*[-+]?[0-9]+"),
    "double": re.compile(
        r"\s*[-+]?((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|inf|infinity|nan|0x[0-9a-f]+)\s*",
        re.IGNORECASE,
    ),
}
_DECLARED_KINDS: dict[str, Kind] = {
    "logical": "logical",
    "integer": "integer",
    "numeric": "double",
    "double": "double",
}
_EXCHANGE_MARKS = str.maketrans(",.", ".,")


def convert_fields(fields: Objects, na_strings: Collection[str], dec: str = ".") -> Vector:
    """The fields as logical, integer or double, whichever first holds them all, or else as text.

    A blank field is missing, except in text.
    """
    codes, distinct = _distinct_fields(fields, na_strings)
    texts = _as_numerals(distinct, dec)
    filled = list(filter(None, texts))
    for kind, pattern in _PATTERNS.items():
        if all(map(pattern.fullmatch, filled)):
            values = _parse(texts, kind)
            if kind != "integer" or fits_integer(values):
                return Vector(kind, np.append(values, NA)[codes])
    return character(object_array([*distinct, None])[codes])


def fits_integer(values: Floats) -> bool:
    return not (np.abs(values) > MAX_INTEGER).any()


def _distinct_fields(
    fields: Objects, na_strings: Collection[str]
) -> tuple[np.ndarray, list[str | None]]:
    codes, distinct = pd.factorize(fields)
    return codes, [None if text in na_strings else text for text in distinct.tolist()]


def _as_numerals(texts: list[str | None], dec: str) -> list[str | None]:
    """The texts with a point for the decimal mark, and None for those that are blank."""
    filled = [None if not text or text.isspace() else text for text in texts]
    return filled if dec == "." else [text and text.translate(_EXCHANGE_MARKS) for text in filled]


def _parse(texts: list[str | None], kind: Kind) -> Floats:
    if kind != "logical":
        try:
            return np.array([NA if text is None else float(text) for text in texts])
        except ValueError:
            pass  # A hexadecimal number, which only R's slower conversion reads.
    return as_kind(character(texts), kind).data


def declared_fields(
    fields: Objects, r_class: str, na_strings: Collection[str], dec: str, place: str
) -> Vector:
    """The fields as the class that the user declared. `place` names them in an error."""
    codes, distinct = _distinct_fields(fields, na_strings)
    if r_class in ("character", "factor", "ordered"):
        text = character(object_array([*distinct, None])[codes])
        return text if r_class == "character" else code_as_factor(text, ordered=r_class != "factor")
    texts = _as_numerals([text and text.strip() for text in distinct], dec)
    if r_class == "Date":
        values = _days(texts)
    elif r_class in _DECLARED_KINDS:
        kind = _DECLARED_KINDS[r_class]
        valid = [text and (kind == "logical" or _PATTERNS[kind].fullmatch(text)) for text in texts]
        values = _parse([text if ok else None for text, ok in zip(texts, valid, strict=True)], kind)
    else:
        raise UnsupportedError(f'reading a column of class "{r_class}" is not supported')
    for code in np.flatnonzero(np.isnan(values)):
        if texts[code] not in (None, "NaN"):
            row = (codes == code).argmax() + 1
            raise RlikeError(f'{place} {row} is "{distinct[code]}", which is not {r_class}')
    if r_class == "Date":
        return double(values[codes]).with_attrs({"class": character("Date")})
    return Vector(_DECLARED_KINDS[r_class], values[codes])


def _days(texts: list[str | None]) -> Floats:
    dates = pd.to_datetime(texts, format="ISO8601", errors="coerce")
    return np.where(dates.isna(), NA, (dates - pd.Timestamp(0)).days)


@r_function("type.convert", package="utils")
def _type_convert(
    x: Vector, na_strings: list[str] | None = None, as_is: bool = True, dec: str = "."
) -> Vector:
    if x.kind == "list":
        parts = (_type_convert(part, na_strings, as_is, dec) for part in x.data)
        return Vector("list", object_array(parts), x.attrs)
    result = convert_fields(as_strings(x), na_strings or ["NA"], dec)
    if result.kind == "character" and not as_is:
        return as_factor(result)
    return result if x.is_factor else result.with_only(x.attrs)
