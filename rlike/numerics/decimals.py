"""Numbers as decimal text, and decimal rounding, by R's rules.

R gives all the numbers of a vector one style. It rounds each to `digits` significant digits and
drops the trailing zeros; the number that needs the most decimals then sets them for all. Fixed
notation wins unless scientific notation is narrower by more than `scipen` characters. So 1.5 and
0.001 print as `1.500 0.001`, but 1.5 and 1e-08 as `1.5e+00 1.0e-08`.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import filterfalse
from typing import NamedTuple, TypeAlias

import numpy as np

from rlike.numerics.arrays import Floats, is_plain_nan
from rlike.session import current_session

Numbers: TypeAlias = Floats | Sequence[float]

_DOUBLE_DIGITS = 15
_LARGEST_POWER = 308
_LARGEST_EXACT_POWER = 22
_FEW = 80  # Below this many numbers a Python loop beats NumPy's overhead.


class NumberStyle(NamedTuple):
    """How a set of numbers is written. In scientific notation, `decimals` are the mantissa's."""

    width: int
    decimals: int
    scientific: bool


def format_numbers(
    values: Numbers,
    digits: int | None = None,
    *,
    nsmall: int = 0,
    scipen: int | None = None,
    na: str = "NA",
    pad: bool = True,
) -> list[str]:
    """R's `format`: the numbers in their common style, right-aligned to one width if `pad`."""
    style = common_style(values, digits, nsmall=nsmall, scipen=scipen, na=na)
    return write_numbers(values, style if pad else style._replace(width=0), na)


def format_integers(values: Numbers, *, na: str = "NA", pad: bool = True) -> list[str]:
    """Whole numbers in full, as R writes its integer type."""
    texts = write_numbers(values, NumberStyle(0, 0, False), na)
    if not pad:
        return texts
    width = max(map(len, texts), default=0)
    return [text.rjust(width) for text in texts]


def number_text(value: float, digits: int = 15) -> str:
    """One number in its own shortest style, such as `0.1`, `123456` or `1e+05`."""
    if not math.isfinite(value):
        return _special_text(value, "NA")
    text = f"{value + 0.0:.{digits}g}"
    scipen = current_session().options.scipen
    if scipen >= 0 and "e" not in text and "000" not in text:
        return text
    style = _finite_style([value], digits, 0, scipen)
    return f"{value + 0.0:.{style.decimals}{'e' if style.scientific else 'f'}}"


def common_style(
    values: Numbers,
    digits: int | None = None,
    *,
    nsmall: int = 0,
    scipen: int | None = None,
    na: str = "NA",
) -> NumberStyle:
    """The narrowest style that shows every number to `digits` significant digits."""
    options = current_session().options
    digits = options.digits if digits is None else digits
    if len(values) < _FEW:
        numbers = _listed(values)
        deciding = list(filter(math.isfinite, numbers))
        special = list(filterfalse(math.isfinite, numbers)) if len(deciding) < len(numbers) else []
    else:
        array = np.asarray(values, np.float64)
        finite = np.isfinite(array)
        deciding = _deciding_numbers(array[finite], max(digits, 1))
        special = np.unique(array[~finite].view(np.uint64)).view(np.float64).tolist()
    style = _finite_style(deciding, digits, nsmall, options.scipen if scipen is None else scipen)
    if not special:
        return style
    return style._replace(width=max(style.width, *(len(_special_text(x, na)) for x in special)))


def write_numbers(values: Numbers, style: NumberStyle, na: str = "NA") -> list[str]:
    """The numbers in a given style. Adding zero turns a negative zero into the 0 that R shows."""
    template = f"%{style.width}.{style.decimals}{'e' if style.scientific else 'f'}"
    if len(values) < _FEW:
        return [
            template % (x + 0.0) if math.isfinite(x) else _special_text(x, na).rjust(style.width)
            for x in _listed(values)
        ]
    array = np.asarray(values, np.float64)
    finite = np.isfinite(array)
    numbers = np.where(finite, array, 0.0) + 0.0
    if template.endswith(".0f") and (np.abs(numbers) < 2**53).all() and not (numbers % 1).any():
        texts = fill_template(f"%{style.width}d", numbers.astype(np.int64).tolist())
    else:
        texts = fill_template(template, numbers.tolist())
    if finite.all():
        return texts
    cells = np.array(texts, object)
    cells[np.isnan(array)] = na.rjust(style.width)
    cells[is_plain_nan(array)] = "NaN".rjust(style.width)
    cells[array == math.inf] = "Inf".rjust(style.width)
    cells[array == -math.inf] = "-Inf".rjust(style.width)
    return cells.tolist()


def fill_template(template: str, numbers: list[float]) -> list[str]:
    """`template % number` for each number, by one call."""
    return (f"{template}\n" * len(numbers) % tuple(numbers)).split("\n")[:-1]


def _listed(values: Numbers) -> Sequence[float]:
    return values.tolist() if isinstance(values, np.ndarray) else values


def _special_text(value: float, na: str) -> str:
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    return "NaN" if is_plain_nan(np.array([value]))[0] else na


def _finite_style(numbers: list[float], digits: int, nsmall: int, scipen: int) -> NumberStyle:
    if not numbers:
        return NumberStyle(0, 0, False)
    template = f"%.{max(digits, 1) - 1}e"
    decimals, figures, exponent_width = 0, 1, 4
    for number in numbers:
        mantissa, _, power = (template % abs(number)).partition("e")
        needed = len(mantissa.rstrip("0")) - 1 or 1
        if needed > figures:
            figures = needed
        if (places := needed - int(power) - 1) > decimals:
            decimals = places
        if len(power) > 3:
            exponent_width = 5
    least, greatest = min(numbers), max(numbers)
    whole_width = _whole_digits(greatest, digits) if greatest >= 0 else 0
    if least < 0:
        whole_width = max(whole_width, 1 + _whole_digits(-least, digits))
    if digits == 0:
        decimals = 0
    scientific_width = (least < 0) + figures + (figures > 1) + exponent_width
    if whole_width + decimals + (decimals > 0) > scientific_width + scipen:
        return NumberStyle(scientific_width, figures - 1, True)
    decimals = max(decimals, nsmall)
    return NumberStyle(whole_width + decimals + (decimals > 0), decimals, False)


def _whole_digits(size: float, digits: int) -> int:
    """The digits before the point. 9996 is 1e+04 to three digits, yet has four when fixed."""
    if size < 9:
        return 1
    exponent = int(f"{size:.{max(digits, 1) - 1}e}".partition("e")[2])
    if exponent > _LARGEST_EXACT_POWER:
        return exponent + 1
    return exponent + (size >= 10.0**exponent - 0.5 / 10.0 ** max(digits - exponent, 0))


def _deciding_numbers(numbers: Floats, digits: int) -> list[float]:
    """A few of many finite numbers that between them need the style that all of them need."""
    nonzero = numbers[numbers != 0]
    if not nonzero.size:
        return numbers[:1].tolist()
    sizes = np.abs(nonzero)
    exponents = np.floor(np.log10(sizes))
    with np.errstate(over="ignore", invalid="ignore"):
        scaled = sizes * 10.0 ** (digits - 1 - exponents)
        rounded = np.rint(scaled)
        # Near a tie the product's own rounding error could decide, so those numbers all stay.
        sure = (np.abs(scaled - rounded) < 0.5 - scaled * 4e-16) & (rounded < 10.0**digits)
    remaining = np.where(sure, rounded, 0).astype(np.int64)
    needed = np.zeros(len(sizes), np.int8)
    for dropped in range(min(digits, _DOUBLE_DIGITS + 1)):
        needed += remaining % 10 ** (dropped + 1) != 0
    extremes = [
        *(nonzero.argmin(), nonzero.argmax(), sizes.argmin()),
        *(needed.argmax(), np.where(sure, needed - exponents, -np.inf).argmax()),
    ]
    return [*nonzero[extremes].tolist(), *np.unique(nonzero[~sure]).tolist()]


def round_decimals(values: Floats, digits: float | Floats = 0) -> Floats:
    """R's `round`: the nearer of the two neighbours with that many decimals, else the even one."""
    if np.ndim(digits) == 0 and digits == 0:
        return np.rint(values)
    places = np.maximum(np.floor(digits + 0.5), -_LARGEST_POWER)
    with np.errstate(all="ignore"):
        sizes = np.abs(values)
        scale = 10.0**places
        scaled = sizes * scale
        below = np.floor(scaled)
        down, up = below / scale, np.ceil(scaled) / scale
        nearer_down = (up - sizes) - (sizes - down)
        is_down = (nearer_down > 0) | ((nearer_down == 0) & (np.floor(below / 2) * 2 == below))
        rounded = np.copysign(np.where(is_down, down, up), values)
        whole_digits = (np.frexp(sizes)[1] - 0.5) * math.log10(2)
        unchanged = (places + whole_digits > _DOUBLE_DIGITS) | ~np.isfinite(scaled)
        return np.where(unchanged, values + 0 * np.sign(places), rounded)


def signif(values: Floats, digits: float | Floats = 6) -> Floats:
    """R's `signif`: the numbers rounded to that many significant digits."""
    figures = np.maximum(np.floor(digits + 0.5), 1)
    with np.errstate(all="ignore"):
        shift = figures - 1 - np.floor(np.log10(np.abs(values)))
        scale = 10.0 ** np.minimum(np.abs(shift), _LARGEST_POWER)
        beyond = 10.0 ** np.maximum(shift - _LARGEST_POWER, 0)
        rounded = np.where(
            shift > 0,
            np.rint(values * scale * beyond) / scale / beyond,
            np.rint(values / scale) * scale,
        )
        unchanged = (figures > _LARGEST_EXACT_POWER) | ~np.isfinite(rounded)
        return np.where(unchanged, values + 0 * np.sign(figures), rounded)


def zap_small(values: Floats, digits: int) -> Floats:
    """R's `zapsmall`: the numbers rounded so that the largest keeps `digits` digits."""
    largest = float(np.abs(values[~np.isnan(values)]).max(initial=0))
    return round_decimals(values, max(0, digits - math.log10(largest)) if largest else digits)
