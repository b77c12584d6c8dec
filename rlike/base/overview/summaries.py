"""The `summary` generic, and the summaries of single vectors."""

from __future__ import annotations

from typing import Any

import numpy as np

from rlike.base.vectors.quantiles import quantiles_of
from rlike.display import NamedVector, PrintStyle, align, as_result, printer, render_named
from rlike.display.cells import spell_texts
from rlike.display.coefficients import summary_digits
from rlike.display.formatting import FormatStyle, format_values
from rlike.display.printing import render_value, without_class
from rlike.errors import RlikeError
from rlike.language import r_function, r_method
from rlike.numerics.decimals import signif, zap_small
from rlike.numerics.sums import mean_of
from rlike.values import (
    Data,
    Value,
    Vector,
    as_strings,
    as_vector,
    character,
    class_of,
    double,
    encode,
    integer,
    length_of,
    make_matrix,
    object_array,
    shape_attrs,
    to_r,
    type_of,
)

MISSING = "NA's"

_SIX = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
_QUARTILES = np.array([0, 0.25, 0.5, 0.75, 1])
OUTLINE = ("Length", "Class", "Mode")
_MODES = {"integer": "numeric", "double": "numeric", "symbol": "name", "language": "call"}
_MODES |= {"closure": "function", "builtin": "function"}
_SUMMARY = {"class": character(["summaryDefault", "table"])}
_EXTRA_DIGITS_KEPT = 4


@r_function("summary", generic=True)
@r_function("summary.default")
def summary(
    object: Data,
    *,
    digits: int | None = None,
    quantile_type: int = 7,
    maxsum: int = 100,
    na_rm: bool = True,
) -> Any:
    """A summary of a fitted model, a vector, a factor or a data frame, which prints as in R.

    `maxsum` concerns factors alone and `digits` numbers alone. As in R, missing values are
    counted apart whatever `na_rm` says.

    >>> summary([1, 2, 4, 8])
       Min. 1st Qu.  Median    Mean 3rd Qu.    Max.
       1.00    1.75    3.00    3.75    5.00    8.00
    >>> float(summary([1, 2, 4, 8])["Median"])
    3.0
    """
    return as_result(summarise(to_r(object), digits, quantile_type))


def summarise(value: Value, digits: int | None = None, quantile_type: int = 7) -> Vector:
    """The summary of anything that is not a factor and has no rows and columns."""
    if isinstance(value, Vector) and value.kind == "logical":
        counts = {"FALSE": value.data == 0, "TRUE": value.data == 1, MISSING: value.is_na()}
        found = {name: str(flags.sum()) for name, flags in counts.items() if flags.any()}
        result = character(["logical", *found.values()], ["Mode", *found])
    elif isinstance(value, Vector) and value.is_numeric:
        return _summarise_numbers(value, digits, quantile_type)
    elif type_of(value) == "list" and length_of(value):
        entries = as_vector(value)
        outlines = np.array([_outline(entry, "-none-") for entry in entries.data], object)
        outlines[:, 0] = align(outlines[:, 0].tolist(), "right")
        result = make_matrix(outlines, entries.names, OUTLINE)
    else:
        result = character(_outline(value, class_of(value)[0]), OUTLINE)
    return result.with_attrs(_SUMMARY)


def _outline(value: Value, classless: str) -> list[str]:
    classes = value.classes if isinstance(value, Vector) else getattr(value, "r_class", ())
    name = classes[0] if classes and classes != ("function",) else classless
    return [str(length_of(value)), name, _MODES.get(type_of(value), type_of(value))]


def _summarise_numbers(vector: Vector, digits: int | None, quantile_type: int) -> Vector:
    if not 1 <= quantile_type <= 9:
        raise RlikeError(f"'quantile.type' must be from 1 to 9, not {quantile_type}")
    missing = vector.is_na()
    count = int(missing.sum())
    known = vector.raw[~missing] if count else vector.raw
    quartiles = quantiles_of(known, _QUARTILES, quantile_type)
    six = np.insert(quartiles, 3, mean_of(known) if len(known) else np.nan)
    if {"Date", "POSIXct", "difftime"} & set(vector.classes):
        kept = vector.element_attrs() | {"class": character(["summaryDefault", *vector.classes])}
        return double(six, _SIX).with_attrs(kept, NAs=integer(count) if count else None)
    six = six if digits is None else signif(six, digits)
    result = double([*six, count], [*_SIX, MISSING]) if count else double(six, _SIX)
    return result.with_attrs(_SUMMARY)


@r_function("summary.factor")
@r_method("summary", on="factor")
def summarise_factor(
    object: Data, maxsum: int = 100, *, digits: int | None = None, na_rm: bool = True
) -> NamedVector:
    """The count of each level. Beyond `maxsum` entries, the rarest levels are pooled."""
    factor = to_r(object)
    codes, distinct = encode(factor)
    missing, *counts = np.bincount(codes.astype(np.intp) + 1, minlength=len(distinct) + 1).tolist()
    labels = as_strings(distinct).tolist()
    room = maxsum - bool(missing)
    if len(labels) > room:
        commonest = sorted(range(len(labels)), key=lambda at: -counts[at])[: max(room - 1, 0)]
        labels = [*(labels[at] for at in commonest), "(Other)"]
        counts = [
            *(counts[at] for at in commonest),
            sum(counts) - sum(counts[at] for at in commonest),
        ]
    if missing:
        labels, counts = [*labels, MISSING], [*counts, missing]
    return NamedVector.from_r(integer(counts, labels))


@r_method("format", on="summaryDefault")
def format_summary(x: Vector, digits: int | None = None) -> Vector:
    """The six numbers in one style, without their rounding noise, and then the count of NAs."""
    if x.kind == "character":
        return Vector("character", object_array(align(x.data.tolist())), shape_attrs(x))
    digits = summary_digits(digits)
    names = x.attrs["names"].data.tolist()
    numbers, missing = x.data.copy(), x.attrs.get("NAs")
    if "table" in x.classes:
        finite = np.isfinite(numbers)
        numbers[finite] = zap_small(numbers[finite], digits + _EXTRA_DIGITS_KEPT)
    if names[-1:] == [MISSING]:
        numbers, names, missing = numbers[:-1], names[:-1], integer(x.data[-1])
    texts = format_values(Vector("double", numbers, x.element_attrs()), FormatStyle(digits))
    if missing is None:
        return character(texts, names)
    return character([*texts, f"{missing.data[0]:.0f}"], [*names, MISSING])


@printer("summaryDefault")
def _render_summary(x: Vector, style: PrintStyle) -> str:
    if x.kind == "character":
        return render_value(without_class(x, "summaryDefault"), style)
    if "names" not in x.attrs:
        rounded = style._replace(digits=summary_digits(style.digits))
        return render_value(without_class(x, "summaryDefault"), rounded)
    if "difftime" in x.classes:
        numbers = x.with_attrs({"class": _SUMMARY["class"]})
        return f"Time differences in {x.attrs['units'].data[0]}\n{_render_summary(numbers, style)}"
    texts = format_summary(x, style.digits)
    if "table" not in x.classes:
        return render_value(texts, style)
    cells = texts.data if MISSING in x.attrs["names"].data else np.where(x.is_na(), "", texts.data)
    return render_named(cells.tolist(), spell_texts(texts.attrs["names"].data), style.print_gap)
