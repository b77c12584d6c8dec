"""Nothing but an RlikeError comes out of the parser, the evaluator or the transcript reader.

RLIKE_FUZZ multiplies the number of cases.
"""

import contextlib
import os
import random
import re
from pathlib import Path

from rlike import RlikeError
from rlike.language.library import PACKAGES
from rlike.script.entries import entries_of
from rlike.script.toplevel import recorded_session
from rlike.script.transcripts import differences, read_transcript
from rlike.syntax import deparse, parse

ROUNDS = int(os.environ.get("RLIKE_FUZZ", "1"))
WORDS = r"""x y 1 2L 1e5 0x1F .5 NA NULL 'a' "b\n" '\q' `c` r"(z)" ( ) [ ] [[ ]] { } , ; + - * /
    ^ ** : :: $ @ ~ ? ! = <- -> <<- == < & || |> %in% % _ ... ..1 \ # ' é ‘
    if else for in while repeat function break"""
TOKENS = [*WORDS.split(), "\n", " ", "\x00"]
VALUES = """NULL; NA; 0; -1; 2.5; 3L; Inf; TRUE; "a"; ""; NA_character_; numeric(0); 1:4
    c(2, NA, -1); c(a = 1, b = 2); letters[1:3]; factor(c("u", NA, "v")); list()
    list(a = 1, list(2)); diag(2); matrix(1:6, 2); array(1:8, c(2, 2, 2)); women[1:4, ]
    iris[0, ]; table(c(1, 1, 2)); sum; fit; function(x) x; y ~ x; weight ~ height; quote(a)
    quote(f(1)); new.env(); x; d"""
FORMS = """?[?] / ?[?, ?] / ?[[?]] / ?[[?, ?]] / ?$a / ?[, ?, drop = ?] / -? / !? / ?(?) / if (?) 1
    z <- ?; z[?] <- ?; z / z <- ?; z[[?]] <- ?; z / z <- ?; z[?, ?] <- ?; z / z <- ?; z$a <- ?; z
    z <- ?; names(z) <- ?; z / for (i in ?) i / ? + ? / ? %% ? / ? < ? / ? & ? / ? || ? / ?:?"""
# These end the session, wait, or change where later cases run or write.
LEFT_OUT = {"q", "quit", "repeat", "while", "setwd", "sink", "Sys.sleep", "options", "unlink"}


def test_parser():
    rng = random.Random(1)
    parsed = 0
    for _ in range(3000 * ROUNDS):
        text = rng.choice(["", " "]).join(rng.choices(TOKENS, k=rng.randint(1, 7)))
        lines = [line for entry in entries_of(text) for line in entry.lines]
        assert "\n".join(lines) == text.removesuffix("\n")
        with contextlib.suppress(RlikeError):
            texts = [deparse(statement) for statement in parse(text)]
            parsed += 1
            assert [deparse(again) for each in texts for again in parse(each)] == texts, text
    assert parsed > 100


def test_evaluator():
    rng = random.Random(2)
    values = [f"({value})" for line in VALUES.split("\n") for value in line.split(";")]
    names = sorted(
        f"{package}::`{name}`"
        for package in PACKAGES
        for name in PACKAGES[package].keys() - LEFT_OUT
    )
    forms = re.split(" / |\n", FORMS)
    failures = 0
    with recorded_session() as recorder:
        recorder.run(next(entries_of("x <- 1:5; d <- women; fit <- lm(weight ~ height, d)")))
        for _ in range(2000 * ROUNDS):
            call = f"{rng.choice(names)}({', '.join('?' * rng.randint(0, 3))})"
            code = re.sub(
                r"\?", lambda _: rng.choice(values), rng.choice([call, rng.choice(forms)])
            )
            failures += bool(recorder.run(next(entries_of(f"local({{ {code} }})"))).error)
    assert 0 < failures < 2000 * ROUNDS


def test_transcript_reader():
    rng = random.Random(3)
    lines = (
        (Path(__file__).parent / "transcripts/language/operators.Rout")
        .read_text("utf-8")
        .split("\n")
    )
    found = 0
    for _ in range(150 * ROUNDS):
        sample = [line[: rng.choice([3, 20, 999])] for line in rng.sample(lines, 8)]
        text = "\n".join(
            rng.choice(["", "", "> ", "+ ", rng.choice(TOKENS)]) + each for each in sample
        )
        strict = rng.random() < 0.5
        found += len([str(each) for each in differences(read_transcript(text, strict), strict)])
    assert found
