"""The three runs: observe the script, try its wordings, and check the program."""

from __future__ import annotations

import io
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rlike.errors import RlikeError
from rlike.graphics.device import log_pages
from rlike.port import program
from rlike.port.agreement import ROUNDING
from rlike.port.observation import Observer, Step
from rlike.port.program import Section
from rlike.port.trial import Trial, rehearsed_session, run_as_file
from rlike.port.wordings import Wording, Wordsmith
from rlike.script.documents import Chunk, read_document
from rlike.syntax import Node, parse


@dataclass
class Port:
    """A script in Python.

    `left_as_r` holds the line and the reason of each statement that stayed R. `problems` say why
    the result is unchecked; if there are none, it printed `output`, exactly as the script did.
    """

    script: str
    notebook: str
    statements: int
    left_as_r: list[tuple[int, str]]
    problems: list[str]
    output: str


def port(path: Path, encoding: str = "utf-8") -> Port:
    """Port an .R, .Rmd or .qmd file. Its paths start from the current folder, as when it is run."""
    document = read_document(path, encoding)
    unreadable = [each for part in document if isinstance(part, Chunk) for each in _set_aside(part)]
    sections, steps, wordsmith = _observe(document)
    wordings = [wordsmith.wordings(step) for step in steps]
    failures = unreadable + [f"line {s.line}: {s.error.message}" for s in steps if s.error]
    draft = partial(_tried, path, sections, wordsmith.variables.python_names, failures)
    trial = Trial(steps, wordings, ROUNDING)
    result = draft(trial)
    if result.problems and not failures:
        # Something that the trial let pass, such as a last digit, may have reached the text.
        strict = draft(Trial(steps, trial.plainer_wordings(), tolerance=0))
        return result if strict.problems else strict
    return result


def _tried(
    path: Path, sections: list[Section], names: dict[str, str], failures: list[str], trial: Trial
) -> Port:
    steps, wordings = trial.steps, trial.wordings
    trial.run(program.header((each for some in wordings for each in some), names), names)
    chosen = [some[at] for some, at in zip(wordings, trial.chosen, strict=True)]
    by_node = {step.node: wording for step, wording in zip(steps, chosen, strict=True)}
    draws = any(section.draws for section in sections)
    head, stem = program.header(chosen, names, draws), path.stem if draws else None
    bodies = [program.section_lines(section, by_node) for section in sections]
    title = f"Ported from {path.name}."
    problems = failures or _differences(program.script(title, head, bodies, stem), steps)
    title += " UNCHECKED: it may not do what the R script does." * bool(problems)
    return Port(
        program.script(title, head, bodies, stem),
        program.notebook(title, head, sections, bodies),
        len(steps),
        _left_as_r(steps, chosen),
        problems,
        "".join(step.output for step in steps),
    )


def _left_as_r(steps: list[Step], chosen: list[Wording]) -> list[tuple[int, str]]:
    pairs = zip(steps, chosen, strict=True)
    return [(step.line, wording.reason) for step, wording in pairs if wording.reason]


def _observe(document: list[str | Chunk]) -> tuple[list[Section], list[Step], Wordsmith]:
    parsed = {at: _statements(part) for at, part in enumerate(document) if isinstance(part, Chunk)}
    sections, steps = [], []
    with rehearsed_session():
        observer, pages = Observer(node for some in parsed.values() for node in some), log_pages()
        for at, part in enumerate(document):
            if not isinstance(part, Chunk):
                sections.append(Section(part))
            elif not part.flag("eval"):
                sections.append(Section(f"Not run:\n\n```r\n{part.code}```"))
            else:
                ran = [observer.run(node) for node in parsed[at]]
                steps += ran
                sections.append(Section(part.code, True, parsed[at], bool(pages.changed())))
    return sections, steps, Wordsmith(steps, observer.observations)


def _set_aside(chunk: Chunk) -> list[str]:
    """Turn the lines that are not R into comments, and say what is wrong with each."""
    lines, problems = chunk.code.split("\n"), []
    for entry in chunk.entries():
        if entry.error:
            start = entry.first_line - chunk.first_line
            lines[start : start + len(entry.lines)] = [f"# Not R: {each}" for each in entry.lines]
            problems.append(f"line {entry.first_line}: {entry.error.message}")
    if not (problems and chunk.flag("eval")):
        return []
    chunk.code = "\n".join(lines)
    return problems


def _statements(chunk: Chunk) -> list[Node]:
    return parse(chunk.code, chunk.file, chunk.first_line) if chunk.flag("eval") else []


def _differences(source: str, steps: list[Step]) -> list[str]:
    """Run the program as a file, and say where it first departs from the script."""
    failure = ""
    with rehearsed_session() as session:
        out = session.out
        assert isinstance(out, io.StringIO)
        try:
            with suppress(SystemExit):
                run_as_file(source)
        except Exception as problem:  # Whatever stops the program, the user must hear of it.
            message = problem.message if isinstance(problem, RlikeError) else repr(problem)
            failure = f"the Python program stopped: {message}"
    text, at = out.getvalue(), 0
    for step in steps:
        if not text.startswith(step.output, at):
            return [f"line {step.line}: {failure or 'the Python program printed other text'}"]
        at += len(step.output)
    return [failure or "the Python program printed more text"] if failure or text[at:] else []
