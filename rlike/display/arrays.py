"""Prints the data of vectors, matrices and arrays, leaving their other attributes aside."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlike.display.cells import spell_entries, spell_texts
from rlike.display.layout import Justify, align, render_named, render_numbered, render_table
from rlike.display.style import PrintStyle, omission
from rlike.values import Vector


def render_data(vector: Vector, style: PrintStyle) -> str:
    shape = vector.dim or ()
    if len(shape) > 2:
        return _render_slices(vector, style)
    if shape == (0, 0):
        return "<0 x 0 matrix>\n"
    if len(shape) == 2:
        rows, columns = _part_shown(shape[0], shape[1], style.limit)
        omitted = omission(rows=shape[0] - rows, columns=shape[1] - columns)
        return _render_matrix(vector, vector.array, rows, columns, style) + omitted
    if "dimnames" in vector.attrs and len(vector):
        title = _titles(vector)[0]
        text = _render_flat(vector, vector.attrs["dimnames"].data[0], style)
        return text if title is None else f"{title}\n{text}"
    return _render_flat(vector, vector.attrs.get("names"), style)


def entries_shown(count: int, style: PrintStyle) -> int:
    return count if count <= style.limit + 1 else style.limit


def first_labels(labels: Vector, count: int) -> list[str]:
    """Only those that are shown are spelt, since row names may be a lazy million."""
    if count < len(labels):
        labels = labels.pick(np.arange(count), {})
    return spell_texts(labels.data.tolist())


def _render_flat(vector: Vector, names: Vector | None, style: PrintStyle) -> str:
    if not len(vector):
        kind = "numeric" if vector.kind == "double" else vector.kind
        return f"{'named ' if names else ''}{kind}(0)\n"
    count = entries_shown(len(vector), style)
    texts = spell_entries(vector.kind, vector.data[: max(count, 1)], style)
    omitted = omission(entries=len(vector) - count) if count < len(vector) else ""
    if names:
        labels = first_labels(names, len(texts))
        return render_named(texts, labels, style.print_gap, style.width) + omitted
    if vector.kind != "double":
        texts = align(texts, "right" if vector.kind != "character" or style.right else "left")
    return render_numbered(texts, style.print_gap, style.width) + omitted


def _titles(vector: Vector) -> Sequence[str | None]:
    names = vector.attrs["dimnames"].names if "dimnames" in vector.attrs else None
    return [None] * len(vector.attrs["dim"]) if names is None else names.tolist()


def _labels(vector: Vector) -> Sequence[Vector | None]:
    if "dimnames" in vector.attrs:
        return vector.attrs["dimnames"].data
    return [None] * len(vector.attrs["dim"])


def _part_shown(rows: int, columns: int, limit: int) -> tuple[int, int]:
    if rows * columns <= limit:
        return rows, columns
    return max(1, limit // columns), min(columns, limit)


def row_and_column_labels(vector: Vector, rows: int, columns: int) -> tuple[list[str], list[str]]:
    """The labels of the first rows and columns: their names, or else such as `[1,]`."""
    row_names, column_names, *_ = _labels(vector)
    width = len(str(vector.n_rows + 1)) + 3
    return (
        first_labels(row_names, rows)
        if row_names
        else [f"[{i + 1},]".rjust(width) for i in range(rows)],
        first_labels(column_names, columns)
        if column_names
        else [f"[,{j + 1}]" for j in range(columns)],
    )


def _render_matrix(
    vector: Vector, matrix: NDArray[Any], rows: int, columns: int, style: PrintStyle
) -> str:
    """The first rows and columns of `matrix`, which is all of the vector or one slice of it."""
    right = bool(style.right) or vector.kind not in ("character", "list")
    side: Justify = "right" if right else "left"
    cells = [spell_entries(vector.kind, matrix[:, j], style) for j in range(columns)]
    if rows < len(matrix):
        cells = [align(column, side)[:rows] for column in cells]
    row_labels, column_labels = row_and_column_labels(vector, rows, columns)
    if vector.kind == "character" and right and not _labels(vector)[1]:
        # R leaves these labels on the left even when the strings are on the right.
        pairs = zip(column_labels, cells, strict=True)
        column_labels = [align([label, *column])[0] for label, column in pairs]
    row_title, column_title, *_ = _titles(vector)
    if not rows and not _labels(vector)[0] and row_title is None:
        row_title, column_title = "    ", None
    titles = row_title, column_title
    return render_table(
        cells, row_labels, column_labels, right, style.print_gap, style.width, titles
    )


def _render_slices(vector: Vector, style: PrintStyle) -> str:
    rows, columns, *outer = vector.dim or ()
    count = math.prod(outer)
    if not count:
        shape = " x ".join(map(str, vector.dim or ()))
        row_labels, column_labels = row_and_column_labels(vector, rows, columns)
        header, *stub = align(["", *row_labels])
        lines = [f"<{shape} array of {vector.kind}>", " ".join([header, *column_labels]), *stub]
        return "\n".join(lines) + "\n\n"
    parts: list[str] = []
    remaining = style.limit
    while len(parts) < count and remaining > 0:
        position = np.unravel_index(len(parts), tuple(outer), "F")
        shown = _part_shown(rows, columns, remaining)
        data = vector.data[len(parts) * rows * columns :][: rows * columns]
        matrix = _render_matrix(vector, data.reshape((rows, columns), order="F"), *shown, style)
        parts.append(f", , {_slice_label(vector, position)}\n\n{matrix}\n")
        remaining -= rows * columns
    return "".join(parts) + omission(slices=count - len(parts)).replace("\n", " \n")


def _slice_label(vector: Vector, position: Sequence[Any]) -> str:
    parts = []
    for at, names, title in zip(position, _labels(vector)[2:], _titles(vector)[2:], strict=True):
        if names is None:
            parts.append(str(at + 1))
        else:
            label = "NA" if names.data[at] is None else names.data[at]
            parts.append(label if title is None else f"{title} = {label}")
    return ", ".join(parts)
