"""Telling a damaged column of numbers from a real factor, before a model codes it as one.

One "n/a" makes a reader take a whole column as text. R then fits a coefficient to every distinct
number without comment, and the result looks like a model but means nothing.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from rlike.errors import RlikeError, warn
from rlike.values import Vector, as_strings, encode

_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")
_DRESSED_NUMBER = re.compile(
    r"\s*[-+(]?[$£€]\s?-?[\d,.]+\)?\s*|\s*-?[\d,.]+\s?[%€]\s*|\s*-?[\d.]+(,\d+)+(\.\d+)?\s*"
    r"|\s*-?\d{1,3}([\s'’]\d{3})+([.,]\d+)?\s*|\s*-?\d{1,3}(\.\d{3}){2,}\s*"
)
_THOUSANDS = re.compile(r"-?\d{1,3}(\.\d{3})*")
_MISSING_MARK = re.compile(r"\W*(n/?a|n\.a|nan|null|missing|#.*)?\W*", re.IGNORECASE)
_IDENTIFIER = re.compile(r"[a-z]+\d+|\d+[a-d]", re.IGNORECASE)
_MANY_NUMBERS = 8
_FEW_CELLS = 0.25
_RARE_CELLS = 0.02


def check_not_spoilt_numbers(name: str, column: Vector, row_names: Vector | None = None) -> None:
    """Stop, naming the cell, if a text or factor column is numbers spoilt by a few words.

    Call it for a variable that a model would code as a factor without being told to.
    """
    if column.kind != "character" and not column.is_factor:
        return
    codes, distinct = encode(column)
    texts = [text or "" for text in distinct.data]
    is_word = np.array([not _NUMBER.fullmatch(text) for text in texts], dtype=bool)
    if not column.is_factor and _have_thousands_points(texts):
        example = next(text for text in texts if "." in text)
        raise RlikeError(
            f"'{name}' is text, but holds numbers such as \"{example}\"; convert it with "
            "as.numeric(), after gsub() if the points mark thousands, "
            f"or write factor({name}) if it is meant to be a factor"
        )
    if not is_word.any() or not any(character.isdigit() for text in texts for character in text):
        return
    counts = np.bincount(codes[codes >= 0], minlength=len(texts))
    words = {texts[code]: counts[code] for code in np.flatnonzero(is_word & (counts > 0))}
    if not words or not _looks_spoilt(words, counts[~is_word & (counts > 0)], column.is_factor):
        return
    row = int(np.append(is_word, False)[codes].argmax())
    label = row + 1 if row_names is None else row_names.data[row]
    word = as_strings(column)[row]
    if _DRESSED_NUMBER.fullmatch(word):
        fix = 'remove the marks with gsub(), or read decimal commas with dec = ","'
    else:
        fix = f'correct the cell, or read the file with na.strings = c("NA", "{word}")'
    raise RlikeError(
        f"'{name}' looks like numbers, but row {label} holds \"{word}\", which makes it text; "
        f"{fix}, or write factor({name}) if it is meant to be a factor"
    )


def _have_thousands_points(texts: list[str]) -> bool:
    """Such as 950 and 11.609, which stay text in a file with decimal commas."""
    is_marked = len(texts) >= _MANY_NUMBERS and all(map(_THOUSANDS.fullmatch, texts))
    return is_marked and any("." in text for text in texts)


def warn_of_padded_twins(name: str, levels: Sequence[str]) -> None:
    for text in levels:
        if text and text.strip() != text and text.strip() in levels:
            warn(
                f'\'{name}\' has both "{text}" and "{text.strip()}", which count as two levels; '
                "use trimws(), or read the file with strip.white = TRUE"
            )
            return


def _looks_spoilt(words: dict[str, int], number_counts: np.ndarray, is_factor: bool) -> bool:
    if sum(bool(_IDENTIFIER.fullmatch(word)) for word in words) >= 3:
        return False  # Subjects such as 206, 207a and 207b.
    dressed = [word for word in words if _DRESSED_NUMBER.fullmatch(word)]
    unmarked = [word for word in words if word not in dressed and not _MISSING_MARK.fullmatch(word)]
    stray_cells = sum(words[word] for word in unmarked)
    if len(number_counts) + len(dressed) >= _MANY_NUMBERS:
        return stray_cells <= _FEW_CELLS * (sum(words.values()) + number_counts.sum())
    # A handful of codes with one more such as "3+" is a fair factor, and so is any declared one.
    is_rare = stray_cells <= max(len(number_counts) > 2, _RARE_CELLS * number_counts.sum())
    return not is_factor and len(number_counts) >= 2 and is_rare
