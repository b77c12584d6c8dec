"""Runs seeded random R code in real R and in rlike, and shows where they differ.

    python -m tests.differential models --cases 500 --seed 7

A case is one printing statement. Where both fail, they agree. Differences in rounding noise
(see noise.py), refusals by name and statements that fail in R alone are counted apart.
"""

import argparse
import random
import re
import sys
from bisect import bisect_left
from collections import Counter

from rlike.script.transcripts import read_transcript
from tests.differential import expressions, models
from tests.differential.noise import NUDGES, is_noise
from tests.record import differences_from_r, run_r

FAMILIES = {"expressions": expressions.script, "models": models.script}
REFUSAL = re.compile(
    r"Error: .*(not support|singular fit|too small for|rlike (has no|cannot|does not))"
)
DIFFER = "differ (- R, + rlike)"
RESET = (
    "options(digits = 7, scipen = 0, width = 80, show.signif.stars = TRUE,"
    " contrasts = c('contr.treatment', 'contr.poly'))"
)


def printing_options(rng):
    choices = [
        "digits = 3",
        "digits = 10",
        "scipen = 5",
        "scipen = -2",
        "width = 50",
        "width = 120",
    ]
    return f"options({rng.choice([*choices, 'show.signif.stars = FALSE'])})"


def run_nudged(lines, nudge):
    return run_r("\n".join([f"nudge <- {nudge}", *lines, ""]), keep_going=True).stdout


def compare(family, seed, count):
    """The number of cases run, and each difference with its kind and the code that set it up."""
    rng, lines, setups, cases = random.Random(seed), [], [], 0
    while cases < count:
        setup, statements = family(rng)
        setup += [printing_options(rng)] * (rng.random() < 0.3)
        lines += [RESET, *setup, *statements]
        setups.append(setup)
        cases += len(statements)
    transcript = run_nudged(lines, "1")
    exchanges = read_transcript(transcript, strict=True)
    places = {each.line: at for at, each in enumerate(exchanges)}
    reruns = [read_transcript(run_nudged(lines, each), strict=True) for each in NUDGES]
    starts = [each.line for each in exchanges if each.code == RESET]
    found = []
    for each in differences_from_r(transcript)[0]:
        line = each.exchange.line
        kind = kind_of(each, [rerun[places[line]].answer for rerun in reruns])
        found.append((kind, setups[bisect_left(starts, line) - 1], each))
    return cases, found


def kind_of(difference, nudged):
    if difference.exchange.answer[-1:] == ["Error"]:
        return "fail in R alone"
    if difference.ours and REFUSAL.match(difference.ours[-1]):
        return "are refused"
    return "are noise" if is_noise(difference.ours, difference.exchange.answer, nudged) else DIFFER


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.differential", description=__doc__)
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--all", action="store_true", help="also show what is counted apart")
    options = parser.parse_args()
    cases, found = compare(FAMILIES[options.family], options.seed, options.cases)
    for kind, setup, each in found:
        if kind == DIFFER or options.all:
            print(f"# {kind}", *setup, each, sep="\n", end="\n\n")
    counts = Counter({DIFFER: 0})
    counts.update(kind for kind, _, _ in found)
    print(f"{cases} cases:", ", ".join(f"{count} {kind}" for kind, count in counts.items()))
    return bool(counts[DIFFER])


sys.exit(main())
