"""Linear equations in the coefficients, such as `2 wt - hp = 1`, to and from rows of numbers.

This is not R's syntax: a coefficient's name may hold any character, as `factor(cyl)6` and
`I(x - 1)` do, and a multiplication sign may be left out. So names are matched first, the longest
of them before the rest, with no regard to spaces.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from rlike.errors import RlikeError, did_you_mean
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import number_text

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_TERM_END = r"(?=[-+=]|$)"


def _squeezed(text: str) -> str:
    return "".join(text.split())


def read_equation(text: str, names: Sequence[str]) -> tuple[Floats, float]:
    """The multiplier of each coefficient on the left, and the constant on the right."""
    places = {_squeezed(name): at for at, name in enumerate(names)}
    any_name = "|".join(map(re.escape, sorted(places, key=len, reverse=True)))
    term = re.compile(rf"(=?)([-+]*)(?:(?:({_NUMBER})\*?)??({any_name})|({_NUMBER})){_TERM_END}")
    rest, side, row = _squeezed(text), 1, np.zeros(len(names) + 1)
    while rest:
        found = term.match(rest)
        if found is None or (found[1] and side < 0):
            hint = did_you_mean(re.split(r"[-+=]", rest.lstrip("-+="))[0], names)
            raise RlikeError(
                f'the hypothesis "{text}" is not well formed: '
                f"it has a bad coefficient name at '{rest}'{hint}"
            )
        equals, signs, multiplier, name, constant = found.groups()
        side = -1 if equals else side
        size = side * (-1) ** signs.count("-") * float(multiplier or constant or 1)
        row[places[name] if name else -1] += size
        rest = rest[found.end() :]
    return row[:-1], 0.0 - row[-1]


def write_equation(row: Floats, constant: float, names: Sequence[str]) -> str:
    """The equation as car spaces it."""
    terms = [
        (" - " if size < 0 else "  + ")
        + ("" if abs(size) == 1 else f"{number_text(abs(size))} ")
        + name
        for size, name in zip(row.tolist(), names, strict=True)
        if size
    ]
    right = "- " * bool(constant < 0) + number_text(abs(constant))
    return f"{''.join(terms).removeprefix('  + ').lstrip()} = {right}"
