"""`rlike check`: replays a console transcript and finds where the output differs."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from rlike.script.entries import entries_of, is_incomplete
from rlike.script.toplevel import recorded_session

_PLAIN_MARKS = str.maketrans("‘’“”−–∼˜ˆ∗\u00a0", "''\"\"--~~^* ")  # noqa: RUF001
_ONE_QUOTE = str.maketrans('`"', "''")
_PROMPT = re.compile(r"\s*>( |$|(?=[A-Za-z#(]))")
_CONTINUATION = re.compile(r"\s*\+ ?")
# R writes these to standard error, so a pasted transcript has them and a recorded one does not.
_DIAGNOSTIC = re.compile(r"\s*(Warning( messages?:| in |:)|Error( in |:)|In addition:)")
_PACKAGE_CHATTER = re.compile(r"\s*(library|require|attach|install\.packages)\(")


@dataclass
class Exchange:
    """What was typed at one prompt, and the lines that R answered."""

    line: int
    code: str
    answer: list[str]


@dataclass
class Difference:
    exchange: Exchange
    ours: list[str]

    def __str__(self) -> str:
        prompted = "> " + self.exchange.code.replace("\n", "\n+ ")
        lines = difflib.unified_diff(self.exchange.answer, self.ours, n=1, lineterm="")
        changes = (line for line in list(lines)[2:] if not line.startswith("@@"))
        return "\n".join([f"line {self.exchange.line}: {prompted}", *changes])


def read_transcript(text: str, strict: bool = False) -> list[Exchange]:
    """The exchanges of a transcript. Text before its first prompt is passed over."""
    exchanges: list[Exchange] = []
    lines = (text if strict else text.translate(_PLAIN_MARKS)).removesuffix("\n").split("\n")
    for number, line in enumerate(lines, start=1):
        last = exchanges[-1] if exchanges else None
        more = _CONTINUATION.match(line)
        if line.startswith("> ") if strict else _PROMPT.match(line):
            exchanges.append(Exchange(number, line.partition(">")[2].removeprefix(" "), []))
        elif last and not last.answer and (more or not strict) and is_incomplete(last.code):
            last.code += "\n" + line[more.end() if more else 0 :]
        elif last:
            last.answer.append(line)
    return exchanges


def differences(exchanges: list[Exchange], strict: bool = False) -> Iterator[Difference]:
    """Replay in a session of its own. Unless `strict`, spacing and quote marks may differ."""
    with recorded_session() as recorder:
        for exchange in exchanges:
            outcomes = [recorder.run(entry) for entry in entries_of(exchange.code)]
            if recorder.has_quit:
                return
            output = "".join(outcome.output for outcome in outcomes)
            ours = output.removesuffix("\n").split("\n") if output else []
            errors = [f"Error: {outcome.error.message}" for outcome in outcomes if outcome.error]
            if strict:
                agrees = not errors and ours == exchange.answer
            else:
                agrees = _roughly_agrees(exchange, ours, bool(errors))
            if not agrees:
                yield Difference(exchange, ours + errors)


def _roughly_agrees(exchange: Exchange, ours: list[str], failed: bool) -> bool:
    if failed != any(line.lstrip().startswith(("Error in", "Error:")) for line in exchange.answer):
        return False
    if _PACKAGE_CHATTER.match(exchange.code):
        return True
    answer = takewhile(lambda line: not _DIAGNOSTIC.match(line), exchange.answer)
    return _words("\n".join(answer)) == _words("\n".join(ours))


def _words(text: str) -> list[str]:
    plain = text.translate(_PLAIN_MARKS).translate(_ONE_QUOTE)
    return re.findall(r"[\w.]+|\S", plain)
