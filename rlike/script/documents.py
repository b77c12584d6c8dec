"""Reads an R script, or an R Markdown or Quarto file, as prose and chunks of code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rlike.base.programming.sourcing import read_code
from rlike.script.entries import Entry, entries_of

_CHUNK = re.compile(
    r"^[ \t>]*(?P<fence>`{3,})[ \t]*\{[rR](?P<header>[ ,][^\n]*)?\}[ \t]*\n"
    r"(?P<code>.*?)(?:^[ \t>]*(?P=fence)`*[ \t]*$|\Z)",
    re.MULTILINE | re.DOTALL,
)
_HEADER_OPTION = re.compile(r"([\w.]+)\s*=\s*['\"]?([^,'\"]*)")
_COMMENT_OPTION = re.compile(r"^#\|\s*([\w.-]+)\s*[:=]\s*['\"]?([^,'\"\n]*)", re.MULTILINE)


@dataclass
class Chunk:
    code: str
    file: str
    first_line: int = 1
    options: dict[str, str] = field(default_factory=dict)

    def flag(self, option: str, default: bool = True) -> bool:
        """A knitr option that is true or false, such as `eval` or `echo`."""
        spelling = self.options.get(option, "").strip().lower()
        return spelling in ("t", "true") or (default and spelling not in ("f", "false"))

    def entries(self) -> Iterator[Entry]:
        return entries_of(self.code, self.file, self.first_line)


def read_document(path: Path, encoding: str = "utf-8") -> list[str | Chunk]:
    """The parts of a file in order: prose as text, and code as chunks."""
    text = read_code(path, encoding)
    if path.suffix.lower() not in (".rmd", ".qmd"):
        return [Chunk(text, str(path))]
    parts: list[str | Chunk] = []
    position = 0
    for match in _CHUNK.finditer(text):
        options = _HEADER_OPTION.findall(match["header"] or "")
        options += _COMMENT_OPTION.findall(match["code"])
        line = text.count("\n", 0, match.start("code")) + 1
        parts += [
            text[position : match.start()],
            Chunk(match["code"], str(path), line, dict(options)),
        ]
        position = match.end()
    return [*parts, text[position:]]


def chunks_to_run(document: list[str | Chunk]) -> list[Chunk]:
    return [part for part in document if isinstance(part, Chunk) and part.flag("eval")]
