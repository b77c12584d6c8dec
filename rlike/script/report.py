"""`rlike run --html`: a script's code, output and figures, and an .Rmd's prose, on one page.

Everything that comes from the script is escaped, and the page may load nothing from elsewhere.
"""

from __future__ import annotations

import base64
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.r import SLexer

from rlike.base.atomic_files import write_text
from rlike.errors import RlikeError
from rlike.graphics.device import log_pages
from rlike.graphics.page import Page
from rlike.language import call_function, evaluate, global_environment
from rlike.script.documents import Chunk, read_document
from rlike.script.toplevel import Recorder, recorded_session
from rlike.session import current_session
from rlike.syntax import parse_expression
from rlike.values import as_strings, has_kind

_FRONT_MATTER = re.compile(r"\A\s*---\n(.*?)\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_TITLE = re.compile(r"^title:\s*(['\"]?)(.*?)\1\s*$", re.MULTILINE)
_INLINE_CODE = re.compile(r"(?<!`)`(?:r|\{r\}) ([^`]+)`")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


@dataclass
class _Block:
    kind: str
    text: str


def write_report(
    path: Path,
    destination: Path,
    keep_going: bool = False,
    encoding: str = "utf-8",
    arguments: Sequence[str] = (),
) -> bool:
    """Run a file and write its page, which shows any error too. Say whether there was none."""
    if destination.resolve() == path.resolve():
        raise RlikeError(f"the page would overwrite the script '{path}'")
    document = read_document(path, encoding)
    with recorded_session(arguments) as recorder:
        report = _Report(recorder, keep_going, path.name)
        report.run(document)
        page = report.html()
    for error in report.errors:
        current_session().note(f"Error: {error}\n")
    write_text(destination, page)
    return not report.errors


class _Report:
    def __init__(self, recorder: Recorder, keep_going: bool, title: str) -> None:
        self.recorder = recorder
        self.keep_going = keep_going
        self.title = title
        self.items: list[_Block | Page] = []
        self.errors: list[RlikeError] = []
        self.pages = log_pages()

    @property
    def has_stopped(self) -> bool:
        return self.recorder.has_quit or (bool(self.errors) and not self.keep_going)

    def run(self, document: list[str | Chunk]) -> None:
        for part in itertools.takewhile(lambda _: not self.has_stopped, document):
            if isinstance(part, str):
                self._add_prose(part)
            elif part.flag("eval"):
                self._add_chunk(part)
            elif part.flag("echo") and part.flag("include"):
                self.items.append(_Block("code", part.code))

    def _add_prose(self, text: str) -> None:
        if not self.items and (matter := _FRONT_MATTER.match(text)):
            title = _TITLE.search(matter[1])
            self.title, text = title[2] if title else self.title, text[matter.end() :]
        try:
            self.items.append(_Block("prose", _INLINE_CODE.sub(_inline_value, text)))
        except RlikeError as error:
            self.errors.append(error)
            self.items += [_Block("prose", text), _Block("error", f"Error: {error}")]

    def _add_chunk(self, chunk: Chunk) -> None:
        for entry in itertools.takewhile(lambda _: not self.has_stopped, chunk.entries()):
            outcome, drawn = self.recorder.run(entry), self.pages.changed()
            shown = [
                (chunk.flag("echo"), _Block("code", "\n".join(entry.lines) + "\n")),
                (chunk.shows_output, _Block("output", outcome.output)),
                (chunk.flag("warning") and chunk.flag("message"), _Block("note", outcome.notes)),
            ]
            if chunk.flag("include"):
                self.items += [block for wanted, block in shown if wanted and block.text]
                # A figure stands after the last statement that added to it.
                self.items = (
                    [item for item in self.items if item not in drawn] if drawn else self.items
                )
                self.items += drawn
            if outcome.error:
                self.items.append(_Block("error", f"Error: {outcome.error}"))
                self.errors += [outcome.error] * (not chunk.flag("error", default=False))

    def html(self) -> str:
        parts = [
            _block_html(item.kind, item.text) if isinstance(item, _Block) else _figure_html(item)
            for item in _merged(self.items)
        ]
        template = Template(files(__package__).joinpath("report.html").read_text(encoding="utf-8"))
        return template.substitute(title=escape(self.title), body="\n".join(parts))


def _merged(items: list[_Block | Page]) -> list[_Block | Page]:
    """The items, with each run of blocks of one kind as one block."""
    merged: list[_Block | Page] = []
    for item in items:
        last = merged[-1] if merged else None
        if isinstance(item, _Block) and isinstance(last, _Block) and item.kind == last.kind:
            merged[-1] = _Block(item.kind, last.text + item.text)
        else:
            merged.append(item)
    return merged


def _inline_value(match: re.Match[str]) -> str:
    value = evaluate(parse_expression(match[1]), global_environment())
    if has_kind(value, "double"):
        value = call_function("signif", value, current_session().options.digits)
    text = ", ".join(each or "NA" for each in as_strings(value))
    return _PUNCTUATION.sub(r"\\\g<0>", text)  # A value is text, not Markdown.


def _block_html(kind: str, text: str) -> str:
    if kind == "prose":
        markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
        return markdown.render(text)
    if not text.strip():
        return ""
    text = text.strip("\n")
    body = highlight(text, SLexer(), HtmlFormatter(nowrap=True)) if kind == "code" else escape(text)
    return f'<pre class="{kind}">{body}</pre>'


def _figure_html(page: Page) -> str:
    image = base64.b64encode(page.png()).decode()
    return f'<figure><img alt="Figure" src="data:image/png;base64,{image}"></figure>'
