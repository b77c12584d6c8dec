"""MASS's `fractions`: numbers that print as ratios."""

from __future__ import annotations

import math

from rlike.base.vectors.operands import numeric_operand
from rlike.display import PrintStyle, printer, render
from rlike.language import r_function, r_method
from rlike.numerics.decimals import number_text
from rlike.values import Vector, character, double, shape_attrs

_CYCLES, _LARGEST_TERM = 10, 2000


def _ratio_text(number: float) -> str | None:
    """The continued fraction of a number, up to the first term that is very large."""
    if not math.isfinite(number):
        return None if math.isnan(number) else number_text(number, 1)
    whole = math.floor(number)
    (top, bottom), before, rest = (whole, 1), (1, 0), number - whole
    for _ in range(_CYCLES):
        if rest <= 1 / _LARGEST_TERM:
            break
        term, rest = math.floor(1 / rest), 1 / rest % 1
        (top, bottom), before = (term * top + before[0], term * bottom + before[1]), (top, bottom)
    return str(top) if bottom == 1 else f"{top}/{bottom}"


@r_function("fractions", "as.fractions", package="MASS")
def fractions(x: Vector) -> Vector:
    numbers = double(numeric_operand(x, "fractions").data).with_attrs(shape_attrs(x))
    classes = ["fractions", "matrix", "array"] if x.dim else ["fractions"]
    return numbers.with_attrs({"class": character(classes)})


@r_method("as.character", on="fractions")
def _ratios(x: Vector) -> Vector:
    return character(map(_ratio_text, x.data.tolist())).with_attrs(shape_attrs(x))


@printer("fractions")
def _render_fractions(x: Vector, style: PrintStyle) -> str:
    ratios = _ratios(x)
    width = max((len(text or "") for text in ratios.data), default=0)
    padded = character((text or "NA").rjust(width) for text in ratios.data)
    return render(padded.with_attrs(ratios.attrs), quote=False)
