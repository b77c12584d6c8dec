"""Runs seeded random R code in real R and in rlike, and shows where they differ.

    python -m tests.differential models --cases 500 --seed 7

A case is one printing statement. Where both fail, they agree. Differences in the last digits of
numbers, or in numbers that are tiny beside their neighbours, are rounding noise, and are counted
apart.
"""

import argparse
import math
import random
import re
import sys
from bisect import bisect_left

from tests.differential import expressions, models
from tests.record import differences_from_r, run_r

FAMILIES = {"expressions": expressions.script, "models": models.script}
NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]\d+)?")
RESET = "options(digits = 7, scipen = 0, width = 80, show.signif.stars = TRUE)"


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


def is_noise(difference):
    theirs, ours = "\n".join(difference.exchange.answer), "\n".join(difference.ours)
    if NUMBER.sub(" ", theirs).split() != NUMBER.sub(" ", ours).split():
        return False
    expected, got = ([float(each) for each in NUMBER.findall(text)] for text in (theirs, ours))
    if expected == got or len(expected) != len(got):
        return False
    floor = 1e-11 * max(map(abs, expected))
    pairs = zip(expected, got, strict=True)
    return all(math.isclose(a, b, rel_tol=1e-8, abs_tol=floor) for a, b in pairs)


def compare(family, seed, count):
    """The number of cases run, and each difference with the code that set it up."""
    rng, lines, setups, cases = random.Random(seed), [], [], 0
    while cases < count:
        setup, statements = family(rng)
        setup += [printing_options(rng)] * (rng.random() < 0.3)
        lines += [RESET, *setup, *statements]
        setups.append(setup)
        cases += len(statements)
    transcript = run_r("\n".join(lines) + "\n", keep_going=True).stdout
    starts = [at for at, line in enumerate(transcript.split("\n")) if line == f"> {RESET}"]
    found, _ = differences_from_r(transcript)
    return cases, [(setups[bisect_left(starts, each.exchange.line) - 1], each) for each in found]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.differential", description=__doc__)
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    cases, found = compare(FAMILIES[options.family], options.seed, options.cases)
    real = [(setup, each) for setup, each in found if not is_noise(each)]
    for setup, each in real:
        print(*setup, each, sep="\n", end="\n\n")
    print(
        f"{cases} cases: {len(real)} differ (- R, + rlike), {len(found) - len(real)} in noise alone"
    )
    return bool(real)


sys.exit(main())
