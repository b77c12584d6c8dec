"""Reads an R script, or an R Markdown or Quarto file, as prose and chunks of code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rlike.base.programming.sourcing import read_code
from rlike.language import Builtin, r_constant
from rlike.script.entries import Entry, entries_of
from rlike.session import current_session
from rlike.values import Value, as_strings, named_list

_CHUNK = re.compile(
    r"^[ \t>]*(?P<fence>`{3,})[ \t]*\{[rR](?P<header>[ ,][^\n]*)?\}[ \t]*\n"
    r"(?P<code>.*?)(?:^[ \t>]*(?P=fence)`*[ \t]*$|\Z)",
    re.MULTILINE | re.DOTALL,
)
_HEADER_OPTION = re.compile(r"([\w.]+)\s*=\s*['\"]?([^,'\"]*)")
_COMMENT_OPTION = re.compile(r"^#\|\s*([\w.-]+)\s*[:=]\s*['\"]?([^,'\"\n]*)", re.MULTILINE)


class _ChunkDefaults(dict[str, str]):
    """What `knitr::opts_chunk$set` has set."""


def _set_chunk_defaults(**options: Value) -> None:
    texts = {name: "".join(map(str, as_strings(value)[:1])) for name, value in options.items()}
    current_session().state(_ChunkDefaults).update(texts)


_SETTER = Builtin("set", _set_chunk_defaults, "knitr", invisible=True)
r_constant("opts_chunk", named_list({"set": _SETTER}), "knitr")


@dataclass
class Chunk:
    code: str
    file: str
    first_line: int = 1
    options: dict[str, str] = field(default_factory=dict)

    def flag(self, option: str, default: bool = True) -> bool:
        """A knitr option that is true or false, such as `eval` or `echo`."""
        spelling = self._option(option)
        return spelling in ("t", "true") or (default and spelling not in ("f", "false"))

    @property
    def shows_output(self) -> bool:
        return self.flag("output") and self._option("results") not in ("hide", "false")

    def _option(self, name: str) -> str:
        default = current_session().state(_ChunkDefaults).get(name, "")
        return self.options.get(name, default).strip().lower()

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


def chunks_to_run(document: list[str | Chunk]) -> Iterator[Chunk]:
    """Lazily, since one chunk can change the options of those after it."""
    return (part for part in document if isinstance(part, Chunk) and part.flag("eval"))
