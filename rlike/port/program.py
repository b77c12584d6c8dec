"""Joins the chosen wordings, the author's comments and the imports into a script or a notebook."""

from __future__ import annotations

import ast
import json
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import rlike
from rlike.port.code import string
from rlike.port.comments import as_comment, gaps_around, lines_between, with_comment
from rlike.port.layout import WIDTH, spaced, with_unread_locals_marked, wrapped
from rlike.port.wordings import Wording
from rlike.syntax import Node


@dataclass
class Section:
    """Prose, or a chunk of code with those of its statements that were run."""

    text: str
    is_code: bool = False
    statements: list[Node] = field(default_factory=list)
    draws: bool = False


def header(wordings: Iterable[Wording], names: dict[str, str], draws: bool = False) -> list[str]:
    """The imports and declarations that these wordings need. `names` are Python's for R's."""
    wordings = list(wordings)
    spoken = {name for each in wordings for name in each.spoken}
    renamed = [f"{new}={string(old)}" for old, new in names.items() if old != new and old in spoken]
    setup = [f"R.spell({', '.join(renamed)})"] * bool(renamed) + ["R.keep_figures()"] * draws
    source = "\n".join([*setup, *(line for each in wordings for line in each.lines)])
    used = {each.id for each in ast.walk(ast.parse(source)) if isinstance(each, ast.Name)}
    used -= set(names.values())
    public = sorted(
        (name for name in used if hasattr(rlike, name)), key=lambda name: (name != "R", name)
    )
    imports = ["from copy import deepcopy", ""] * ("deepcopy" in used)
    imports += ["import numpy as np"] * ("np" in used) + ["import rlike"] * ("rlike" in used)
    if public:
        line = f"from rlike import {', '.join(public)}"
        broken = ["from rlike import (", *(f"    {name}," for name in public), ")"]
        imports += [line] if len(line) <= WIDTH else broken
    return [*imports, "", *setup, ""]


def section_lines(section: Section, chosen: dict[Node, Wording]) -> list[str]:
    if not section.is_code:
        prose = section.text.strip("\n").splitlines()
        return [as_comment(f"# {part}") for line in prose for part in _folded(line)]
    nodes, text = section.statements, section.text
    gaps = gaps_around(nodes, text, 0, len(text))
    lines = lines_between("\n" + gaps[0])[1]
    for node, gap in zip(nodes, gaps[1:], strict=True):
        comment, between = lines_between(gap)
        lines += with_comment(chosen[node].lines, comment) + between
    return lines


def _folded(line: str) -> list[str]:
    room = WIDTH - len("# ")
    return textwrap.wrap(line, room, break_long_words=False, break_on_hyphens=False) or [""]


def _laid_out(lines: list[str]) -> str:
    text = "\n".join(part for line in spaced(lines) for part in wrapped(line)).strip("\n")
    return with_unread_locals_marked(text)


def script(title: str, head: list[str], bodies: list[list[str]], stem: str | None) -> str:
    lines = [f'"""{string(title)[1:-1]}"""', "", *head]
    for body in bodies:
        lines += [*body, ""]
    return _laid_out(lines + ([f"R.save_figures({string(stem)})"] if stem else [])) + "\n"


def notebook(title: str, head: list[str], sections: list[Section], bodies: list[list[str]]) -> str:
    cells = [("code", _laid_out([as_comment(f"# {title}"), *head]))]
    for section, body in zip(sections, bodies, strict=True):
        if section.is_code:
            cells.append(("code", _quiet(_laid_out(body + ["R.show_figures()"] * section.draws))))
        else:
            cells.append(("markdown", section.text.strip("\n")))
    content = [_cell(f"cell-{at}", kind, text) for at, (kind, text) in enumerate(cells) if text]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    book = {
        "cells": content,
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(book, indent=1, ensure_ascii=False) + "\n"


def _quiet(cell: str) -> str:
    """A notebook shows a cell's last value, unless a semicolon follows it."""
    last = ast.parse(cell).body[-1:]
    if not (last and isinstance(last[0], ast.Expr)):
        return cell
    if ast.unparse(last[0]).startswith(("show(", "R.show_figures(", "R.cat(")):
        return cell
    lines, row = cell.encode().split(b"\n"), (last[0].end_lineno or 0) - 1
    lines[row] = lines[row][: last[0].end_col_offset] + b";" + lines[row][last[0].end_col_offset :]
    return b"\n".join(lines).decode()


def _cell(name: str, kind: str, text: str) -> dict[str, Any]:
    cell = {"id": name, "cell_type": kind, "metadata": {}, "source": text.splitlines(keepends=True)}
    return cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})
