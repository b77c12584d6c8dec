"""Applies a function to each string of a vector, as all of R's string functions do."""

from __future__ import annotations

from collections.abc import Callable, Sequence, Sized
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from rlike.numerics.arrays import NA, Objects
from rlike.numerics.decimals import format_integers, number_text
from rlike.values import Kind, Value, Vector, as_strings, object_array, shape_attrs

Entry = TypeVar("Entry")

_WORTH_DEDUPLICATING = 1_000


def map_strings(
    function: Callable[[str], Any], x: Value, kind: Kind = "character", missing: Any = None
) -> Vector:
    """The function's result for each string, in the shape of `x`, and `missing` for each NA."""
    texts = as_strings(x)
    codes = None
    if len(texts) > _WORTH_DEDUPLICATING and _repeats_much(texts):
        codes, distinct = pd.factorize(texts)
        texts = object_array([*distinct, None])
    holds_objects = kind in ("character", "list")
    missing = NA if missing is None and not holds_objects else missing
    results = [missing if text is None else function(text) for text in texts.tolist()]
    data = np.fromiter(results, object if holds_objects else float, len(results))
    return Vector(kind, data if codes is None else data[codes], shape_attrs(x))


def _repeats_much(texts: Objects) -> bool:
    sample = texts[:: len(texts) // _WORTH_DEDUPLICATING].tolist()
    return len(set(sample)) < 0.9 * len(sample)


def recycled(entries: Sequence[Entry], count: int) -> Sequence[Entry]:
    if len(entries) == count or not entries:
        return entries
    return (list(entries) * -(-count // len(entries)))[:count]


def common_length(*vectors: Sized) -> int:
    """The length to which vectors are recycled, which is 0 if any is empty."""
    lengths = [len(vector) for vector in vectors]
    return max(lengths) if min(lengths) else 0


def spelt_strings(value: Value) -> list[str]:
    """As `as.character`, with NA spelt out."""
    if type(value) is Vector and not value.attrs and value.kind in ("integer", "double"):
        if len(value) == 1 and value.kind == "double":  # The commonest case in a loop.
            return [number_text(value.data.item())]
        if value.kind == "integer":
            return format_integers(value.data, pad=False)
    texts = as_strings(value).tolist()
    return ["NA" if text is None else text for text in texts] if None in texts else texts
