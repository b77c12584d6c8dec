"""`rlike run`: a file from top to bottom, as Rscript runs it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from rlike.graphics.device import close_devices, log_pages, save_under_new_name
from rlike.script.documents import Chunk, chunks_to_run, read_document
from rlike.script.toplevel import fresh_session, report, run_entry
from rlike.session import current_session


def run_file(
    path: Path,
    echo: bool = False,
    keep_going: bool = False,
    encoding: str = "utf-8",
    arguments: Sequence[str] = (),
) -> bool:
    """Run a script in a session of its own, and say whether it ran without an error."""
    chunks = chunks_to_run(read_document(path, encoding))
    figures = Path.cwd() / path.stem
    with fresh_session(arguments):
        log_pages()
        try:
            return _run_chunks(chunks, figures, echo, keep_going)
        finally:
            close_devices()
            _save_finished_figures(figures)


def _run_chunks(chunks: Iterable[Chunk], figures: Path, echo: bool, keep_going: bool) -> bool:
    succeeded = True
    for chunk in chunks:
        errors_are_expected = chunk.flag("error", default=False)
        for entry in chunk.entries():
            if echo:
                current_session().write(entry.with_prompts)
            error = run_entry(entry)
            _save_finished_figures(figures)
            if error:
                report(error)
                succeeded &= errors_are_expected
            if not (succeeded or keep_going):
                return False
    if echo:
        current_session().write("> \n")
    return succeeded


def _save_finished_figures(stem: Path) -> None:
    for page in log_pages().take_finished():
        current_session().note(f"Figure saved as {save_under_new_name(page, stem).name}\n")
