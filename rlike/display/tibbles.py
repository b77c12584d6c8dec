"""Data frames of class `tbl_df`, printed as tibbles: three digits, and only what fits the width."""

from __future__ import annotations

import itertools
import math
import textwrap
from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from rlike.display.formatting import format_values
from rlike.display.layout import align, text_width
from rlike.display.style import PrintStyle, printer
from rlike.numerics.arrays import is_plain_nan
from rlike.numerics.decimals import signif
from rlike.session import current_session
from rlike.syntax import is_syntactic
from rlike.values import Vector, as_strings

_DIGITS = 3
_MOST_ROWS, _ROWS_OF_MANY = 20, 10
_WIDEST_DECIMAL, _WIDEST_LINE = 13, 10_000
_NARROWEST_TEXT, _NARROWEST_TITLE = 3, 20
_TYPES = {"double": "dbl", "integer": "int", "logical": "lgl", "character": "chr", "list": "list"}
_NO_BREAK = "\N{NO-BREAK SPACE}"


class _Column(NamedTuple):
    """`forms` are ways to write the cells, the widest first. Text can also be cut short."""

    title: str
    type: str
    forms: list[list[str]]
    is_number: bool
    may_shorten: bool = False

    @property
    def least_width(self) -> int:
        cells = _NARROWEST_TEXT if self.may_shorten else max(map(text_width, ["", *self.forms[-1]]))
        return max(min(text_width(self.title), _NARROWEST_TITLE), len(self.type), cells)

    def lines(self, room: int) -> list[str]:
        fitting = (form for form in self.forms if max(map(text_width, ["", *form])) <= room)
        form = next(fitting, self.forms[-1])
        texts = [_shortened(text, room) for text in (self.title, self.type, *form)]
        width = min(room, max(map(text_width, ["", *self.forms[0]])))
        return align(texts, "right" if self.is_number else "left", width)


def _shortened(text: str, width: int) -> str:
    if text_width(text) <= width:
        return text
    text = text[: width - 1]
    while text_width(text) >= width:
        text = text[:-1]
    return text + "…"


def _decimal_parts(value: float) -> tuple[str, str]:
    """The text before the point and the rest. Zeros at the end stay unless they are exact."""
    rounded = float(signif(np.array(value), _DIGITS))
    places = max(0, _DIGITS - 1 - math.floor(math.log10(abs(rounded)))) if value else 0
    whole, _, decimals = f"{(rounded if places else value) + 0:.{places}f}".partition(".")
    if math.isclose(value, round(value, places), rel_tol=4e-16):
        decimals = decimals.rstrip("0")
        return whole, "." * bool(decimals) + decimals
    return whole, f".{decimals}"


def _on_the_point(parts: list[tuple[str, str]]) -> list[str]:
    before = align([whole for whole, _ in parts], "right")
    return list(map(str.__add__, before, align([rest for _, rest in parts])))


def _number_forms(column: Vector) -> list[list[str]]:
    values = column.data.tolist()
    words = {
        at: "NaN" if is_nan else "NA" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
        for at, (value, is_nan) in enumerate(zip(values, is_plain_nan(column.data), strict=True))
        if not math.isfinite(value)
    }

    def written(numbers: list[float]) -> list[str]:
        return _on_the_point(
            [
                (words[at], "") if at in words else _decimal_parts(each)
                for at, each in enumerate(numbers)
            ]
        )

    decimal = written(values)
    powers = {
        at: int(f"{value:.{_DIGITS - 1}e}".partition("e")[2])
        for at, value in enumerate(values)
        if value and at not in words
    }
    if not powers:
        return [decimal]
    size = max(len(str(abs(power))) for power in powers.values())
    has_signs = min(powers.values()) < 0
    suffixes = {
        at: "e" + ("-" if power < 0 else "+" * has_signs) + f"{abs(power):{size}}"
        for at, power in powers.items()
    }
    mantissas = written(
        [value / (10.0 ** powers.get(at, 0) or value) for at, value in enumerate(values)]
    )
    scientific = align([text + suffixes.get(at, "") for at, text in enumerate(mantissas)])
    if len(decimal[0]) > _WIDEST_DECIMAL:
        return [scientific]
    return [decimal, scientific] if len(scientific[0]) < len(decimal[0]) else [decimal]


def _column(name: str, column: Vector) -> _Column:
    title = name if is_syntactic(name) else f"`{name}`"
    if column.is_factor or column.kind == "character":
        kind = "ord" if "ordered" in column.classes else "fct" if column.is_factor else "chr"
        cells = ["<NA>" if text is None else text for text in as_strings(column)]
        if kind == "chr" and any(text != text.strip() or not text for text in cells):
            cells = [text if text == "<NA>" else f'"{text}"' for text in cells]
        return _Column(title, f"<{kind}>", [cells], False, may_shorten=True)
    if column.kind in ("double", "integer") and "class" not in column.attrs:
        return _Column(title, f"<{_TYPES[column.kind]}>", _number_forms(column), True)
    kind = column.classes[0].lower() if "class" in column.attrs else _TYPES[column.kind]
    return _Column(
        title, f"<{kind}>", [[str(text).strip() for text in format_values(column)]], False
    )


@printer("tbl_df")
def _render(frame: Vector, style: PrintStyle) -> str:
    return render_tibble(frame, None, style.width)


def render_tibble(frame: Vector, rows: float | None, width: float | None) -> str:
    """The text of the first `rows`; by default of all if there are few, and otherwise of ten."""
    count = frame.n_rows
    width = int(min(width or current_session().options.width, _WIDEST_LINE))
    usual = count if count <= _MOST_ROWS else _ROWS_OF_MANY
    shown = usual if rows is None else int(min(rows, count))
    columns = [
        _column(name, column.take(np.arange(shown)))
        for name, column in zip(frame.attrs["names"].data, frame.data, strict=True)
    ]
    numbers = align(["", "", *(str(row + 1) for row in range(shown))], "right")
    blocks = [numbers, *_fitted(columns, width - len(numbers[0]))]
    lines = [f"# A tibble: {count:,} × {len(columns)}"]
    hidden = columns[len(blocks) - 1 :] if count else columns
    lines += map(" ".join, zip(*blocks, strict=True)) if count and columns else []
    return "\n".join([*lines, *_footer(count - shown, hidden, bool(count), width), ""])


def _fitted(columns: list[_Column], room: int) -> list[list[str]]:
    """As many columns as fit at their narrowest. From the left, each takes the room to spare."""
    needs = list(itertools.accumulate(column.least_width + 1 for column in columns))
    count = max(1, bisect_right(needs, room)) if columns else 0
    spare, blocks = max(0, room - needs[count - 1]) if columns else 0, []
    for column in columns[:count]:
        blocks.append(column.lines(column.least_width + spare))
        spare -= text_width(blocks[-1][0]) - column.least_width
    return blocks


def _footer(rows: int, hidden: list[_Column], has_rows: bool, width: int) -> list[str]:
    mark = "# \N{INFORMATION SOURCE} "
    lines = [f"{mark}{rows:,} more row{'s' * (rows > 1)}"] if rows else []
    if hidden:
        entries = (f"{column.title} {column.type}".replace(" ", _NO_BREAK) for column in hidden)
        noun = "more " * has_rows + "variable" + "s" * (len(hidden) > 1)
        first, *rest = textwrap.wrap(
            f"{len(hidden)} {noun}: {', '.join(entries)}", width - len(mark), break_on_hyphens=False
        )
        lines += [mark + first, *(f"#   {line}" for line in rest)]
    return [line.replace(_NO_BREAK, " ") for line in lines]
