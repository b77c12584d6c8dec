"""Lays finished strings out as R's console does: in numbered lines, under names or in a table."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from rlike.session import current_session

Justify: TypeAlias = Literal["left", "right", "centre", "none"]

_ROW_INDENT = 2


def text_width(text: str) -> int:
    """The columns that a text takes in a terminal."""
    return len(text) if text.isascii() else sum(map(_character_width, text))


def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def align(texts: Sequence[str], justify: Justify = "left", width: int = 0) -> list[str]:
    """The texts padded with spaces to one width, which is at least `width`."""
    if justify == "none" or not len(texts):
        return list(texts)
    if justify != "centre" and "".join(texts).isascii():
        width = max(width, max(map(len, texts)))
        if justify == "right":
            return [text.rjust(width) for text in texts]
        return [text.ljust(width) for text in texts]
    widths = [text_width(text) for text in texts]
    width = max(width, max(widths))
    halves_before = {"left": 0, "centre": 1, "right": 2}[justify]
    padded = []
    for text, taken in zip(texts, widths, strict=True):
        before = (width - taken) * halves_before // 2
        padded.append(" " * before + text + " " * (width - taken - before))
    return padded


def render_numbered(texts: Sequence[str], gap: int = 1, width: int | None = None) -> str:
    """Texts of one width in lines that each start with a position, such as `[1]`."""
    label_width = len(str(len(texts))) + 2
    room = (width or current_session().options.width) - label_width
    per_line = max(1, room // max(1, text_width(texts[0]) + gap))
    space = " " * gap
    return "".join(
        f"{f'[{start + 1}]':>{label_width}}{space}{space.join(texts[start : start + per_line])}\n"
        for start in range(0, len(texts), per_line)
    )


def render_named(
    texts: Sequence[str], names: Sequence[str], gap: int = 1, width: int | None = None
) -> str:
    """Texts under their names, as R prints a named vector."""
    count = len(texts)
    cells = align([*names, *texts], "right")
    room = width or current_session().options.width
    per_line = max(1, room // max(1, text_width(cells[0]) + gap))
    space = " " * gap
    return "".join(
        f"{space.join(row[start : start + per_line])}{space}\n"
        for start in range(0, count, per_line)
        for row in (cells[:count], cells[count:])
    )


def render_table(
    columns: Sequence[Sequence[str]],
    row_labels: Sequence[str],
    column_labels: Sequence[str],
    right: bool = True,
    gap: int = 1,
    width: int | None = None,
    titles: tuple[str | None, str | None] = (None, None),
) -> str:
    """Columns of text as R prints a matrix, in as many blocks as the console's width needs.

    `titles` name the rows and the columns as a whole, as in a two-way table.
    """
    stub = _stub(row_labels, titles[0])
    stub_width = text_width(stub[0])
    if titles[0]:  # R pads a title by its bytes.
        stub[0] = titles[0] + " " * (stub_width - len(titles[0].encode()))
    aligned = [
        align([label, *column], "right" if right else "left")
        for label, column in zip(column_labels, columns, strict=True)
    ]
    heading = "" if titles[1] is None else f"{' ' * stub_width}{titles[1]}\n"
    room = (width or current_session().options.width) - stub_width
    return "".join(
        heading + "\n".join(map((" " * gap).join, zip(stub, *block, strict=True))) + "\n"
        for block in _blocks(aligned, gap, room)
    )


def _stub(row_labels: Sequence[str], title: str | None) -> list[str]:
    """The first column of a table. Under a title the labels are indented."""
    if title is None:
        return align(["", *row_labels])
    widest = max(map(text_width, row_labels), default=0)
    indent = " " * max(_ROW_INDENT, text_width(title) - widest)
    return align([title, *(indent + label for label in row_labels)], width=len(indent))


def _blocks(columns: list[list[str]], gap: int, room: int) -> Iterator[list[list[str]]]:
    block: list[list[str]] = []
    used = 0
    for column in columns:
        needed = text_width(column[0]) + gap
        if block and used + needed >= room:
            yield block
            block, used = [], 0
        block.append(column)
        used += needed
    yield block
