"""`rlike` alone: an R console."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.eventloop.inputhook import InputHookContext
from prompt_toolkit.history import FileHistory
from prompt_toolkit.lexers import PygmentsLexer
from pygments.lexers.r import SLexer

from rlike.base.atomic_files import replacing
from rlike.errors import RlikeError
from rlike.graphics.device import log_pages, save_under_new_name
from rlike.graphics.page import Page
from rlike.graphics.window import Window
from rlike.script.completion import completions
from rlike.script.entries import entries_of, is_incomplete
from rlike.script.toplevel import fresh_session, report, run_entry
from rlike.script.transcripts import read_transcript
from rlike.session import current_session, using_session

_GREETING = "rlike: R's regression toolkit. ?name for help, Tab to complete, q() to quit.\n"
_SECONDS_BETWEEN_WINDOW_EVENTS = 0.02


class _Completer(Completer):
    def __init__(self) -> None:
        self.session = current_session()

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        with using_session(self.session):
            word, names = completions(document.text_before_cursor, document.text_after_cursor)
        return (Completion(name, -len(word)) for name in names)


class _Figures:
    """Keeps the window up to date, or with no display, a file for each page."""

    def __init__(self) -> None:
        self.window = Window()
        self.log = log_pages()
        self.files: dict[Page, Path] = {}

    def refresh(self) -> None:
        for page in self.log.changed():
            if not self.window.show(page):
                self._save(page)
        for page in self.log.take_finished():
            self.files.pop(page, None)

    def _save(self, page: Page) -> None:
        if page in self.files:
            with replacing(self.files[page]) as scratch:
                page.save(scratch)
        else:
            self.files[page] = save_under_new_name(page, Path.cwd() / "Rplot")
            current_session().note(f"Figure saved as {self.files[page].name}\n")

    def while_waiting(self, context: InputHookContext) -> None:
        while not context.input_is_ready():
            self.window.handle_events()
            time.sleep(_SECONDS_BETWEEN_WINDOW_EVENTS)


def run_console() -> None:
    """Read, evaluate and print until the input ends."""
    with fresh_session() as session, suppress(EOFError):
        figures = _Figures()
        ask = _terminal_prompt(figures) if sys.stdin.isatty() else lambda prompt: input()
        while True:
            try:
                _run(_read_statements(ask))
                figures.refresh()
            except RlikeError as error:
                report(error)
            except KeyboardInterrupt:
                session.note("\n")


def _terminal_prompt(figures: _Figures) -> Callable[[str], str]:
    current_session().note(_GREETING)
    editor: PromptSession[str] = PromptSession(
        history=FileHistory(Path.home() / ".rlike_history"),
        lexer=PygmentsLexer(SLexer),
        completer=_Completer(),
        complete_while_typing=False,
    )
    return lambda prompt: editor.prompt(prompt, inputhook=figures.while_waiting)


def _read_statements(ask: Callable[[str], str]) -> str:
    typed = ask("> ")
    while is_incomplete(code := _without_prompts(typed)):
        typed += "\n" + ask("+ ")
    return code


def _without_prompts(typed: str) -> str:
    """Lines pasted from a transcript, less their prompts and R's answers."""
    if not typed.lstrip().startswith(">"):
        return typed
    return "\n".join(exchange.code for exchange in read_transcript(typed))


def _run(code: str) -> None:
    for entry in entries_of(code):
        if error := run_entry(entry):
            raise error
    sys.stdout.flush()
