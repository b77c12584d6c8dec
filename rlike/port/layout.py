"""Lays out Python as its usual formatters do: long lines broken at brackets, and blank lines."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

WIDTH = 88
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*|lambda [^:]*:|.""")


def _depths(line: str) -> Iterator[tuple[int, str, int]]:
    """Each bracket or other character outside strings, with its position and how deep it lies."""
    depth = 0
    for match in _TOKEN.finditer(line):
        depth -= match[0] in ")]}"
        yield match.start(), match[0], depth
        depth += match[0] in "([{"


def wrapped(line: str) -> list[str]:
    code = line.lstrip()
    margin = line[: len(line) - len(code)]
    if len(line) <= WIDTH or "\n" in line or code.startswith("#"):
        return [line]
    tokens = list(_depths(line))
    if tokens[-1][1].startswith("#"):
        at, comment, _ = tokens[-1]
        return [line] if "noqa" in comment else [margin + comment, *wrapped(line[:at].rstrip())]
    openers = [at for at, each, depth in tokens if each in "([{" and not depth]
    closers = [at for at, each, depth in tokens if each in ")]}" and not depth]
    pairs = [pair for pair in zip(openers, closers, strict=True) if pair[1] - pair[0] > 1]
    if not pairs:
        return [line]
    start, end = max(pairs, key=lambda pair: pair[1] - pair[0])
    commas = [at for at, each, depth in tokens if each == "," and depth == 1 and start < at < end]
    inner = [f"{margin}    {line[start + 1 : end]}"]
    if commas and len(inner[0]) > WIDTH:
        cuts = zip([start, *commas], [*commas, end], strict=True)
        inner = [f"{margin}    {line[a + 1 : b].strip()}," for a, b in cuts]
    return [
        line[: start + 1],
        *(part for each in inner for part in wrapped(each)),
        margin + line[end:],
    ]


def spaced(lines: list[str]) -> list[str]:
    """At most one blank line in a row, but two around a function at the top level."""
    result: list[str] = []
    in_function = False
    for line in lines:
        is_top = line[:1] not in ("", " ")
        if is_top and (in_function or line.startswith("def ")):
            comments: list[str] = []
            while not in_function and result and result[-1].startswith("#"):
                comments.insert(0, result.pop())
            while result and not result[-1]:
                result.pop()
            result += ["", ""] * bool(result) + comments
        in_function = line.startswith("def ") if is_top else in_function
        if line or (result and result[-1] and not result[-1].endswith(":")):
            result.append(line)
    return result


def with_unread_locals_marked(source: str) -> str:
    """Tell linters of the local variables that only a formula reads, or that R never read."""
    lines = source.split("\n")
    functions = (each for each in ast.walk(ast.parse(source)) if isinstance(each, ast.FunctionDef))
    for number in {number for function in functions for number in _unread_assignments(function)}:
        lines[number - 1] += "  # noqa: F841"
    return "\n".join(lines)


def _unread_assignments(function: ast.FunctionDef) -> list[int]:
    parts = list(ast.walk(function))
    names = [each for each in parts if isinstance(each, ast.Name)]
    used = {each.id for each in names if isinstance(each.ctx, ast.Load)}
    used.update(*(each.names for each in parts if isinstance(each, ast.Global | ast.Nonlocal)))
    targets = (each.targets[0] for each in parts if isinstance(each, ast.Assign))
    return [each.lineno for each in targets if isinstance(each, ast.Name) and each.id not in used]
