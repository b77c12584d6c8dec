"""Random indexing and arithmetic, ported on one data set, must agree with R on another."""

import random
import re
from pathlib import Path

import pytest

from rlike.port.trial import rehearsed_session, run_as_file
from rlike.script.entries import entries_of
from rlike.script.toplevel import run_entry

PREAMBLE = """d <- read.csv("data.csv")
u <- d$x
v <- d$k
w <- setNames(d$y, paste0("r", seq_along(d$y)))
m <- cbind(d$x, d$y)
"""


def write_data(seed, rows, missing):
    draw = random.Random(seed)
    lines = ["x,y,k,g"]
    for row in range(rows):
        cells = [
            f"{draw.uniform(-5, 5):.2f}",
            f"{draw.uniform(0, 9):.2f}",
            draw.randint(0, 6),
            draw.choice("abc"),
        ]
        lines.append(",".join("NA" if row and draw.random() < missing else str(c) for c in cells))
    Path("data.csv").write_text("\n".join(lines) + "\n")


class Grammar:
    """Each method gives R code of one sort. A `column` has an entry for each row."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def fill(self, depth, leaves, *patterns):
        pattern = self.random.choice(leaves + patterns * 2 if depth else leaves)
        return re.sub(r"<(\w+)>", lambda hole: getattr(self, hole[1])(max(depth - 1, 0)), pattern)

    def operator(self, depth):
        return self.random.choice(["+", "-", "*", "/"])

    def number(self, depth):
        leaves = ("2", "3", "0.5", "nrow(d)", "length(u)", "u[2]", "w[1]", "m[1, 2]", "v[11]")
        return self.fill(
            depth,
            leaves,
            "sum(<vector>)",
            "mean(<vector>)",
            "sum(<vector>, na.rm = TRUE)",
            "mean(<column>, na.rm = TRUE)",
            "sum(<mask>)",
            "length(<vector>)",
            "(<number> <operator> 4)",
        )

    def column(self, depth):
        leaves = ("d$x", "d$k", 'd[["y"]]', "d[, 3]", "u", "v", "w", "m[, 1]", "rev(w)")
        return self.fill(
            depth,
            leaves,
            "(<column> <operator> <column>)",
            "(<column> <operator> <number>)",
            "(<number> <operator> <column>)",
            "<column>^2",
            "(<column> %% 3)",
            "(v %/% d$k)",
            "-<column>",
            "sqrt(abs(<column>))",
            "(<column> * c(1, -1))",
            "ifelse(<mask>, <column>, 0)",
            "d[order(d$y), ]$x",
        )

    def mask(self, depth):
        leaves = ("d$x > 0", "v != 2", 'd$g == "a"', 'd$g != "b"', "is.na(d$y)", "u < w")
        return self.fill(
            depth,
            leaves,
            "<column> >= <number>",
            "!(<mask>)",
            "(<mask> & <mask>)",
            "(<mask> | <mask>)",
        )

    def index(self, depth):
        leaves = ("-1", "2:4", "c(3, 1)", "-(1:2)", "9:12", "c(TRUE, FALSE)", "0:2")
        return self.fill(depth, leaves, "<mask>", "which(<mask>)")

    def vector(self, depth):
        return self.fill(
            depth,
            ("<column>",),
            "<column>",
            "(<column>)[<index>]",
            "d[<index>, ]$k",
            "(subset(d, x > 3)$y * 2)",
            "c(<number>, <vector>)",
        )

    def statement(self):
        return self.fill(
            3,
            ("<vector>", "<number>", "<mask>"),
            "a <- <vector>; a; a * 2; length(a); sum(a); a[1]",
            "a <- <mask>; !a; a & TRUE; mean(a)",
            "d[<index>, ]",
            "subset(d, <mask>)",
            'subset(d, x < 1 | g != "a" & k >= 2)',
            "a <- u; a[<mask>] <- 0; a; u",
            "a <- m; a[2, 1] <- <number>; a; m",
            "e <- d; e$z <- <column>; e; names(d)",
            "e <- d; e$k[<mask>] <- 0.5; e",
        )


def printed(run):
    with rehearsed_session() as session:
        run()
        # A pandas column has one kind of missing number, and spacing follows the spelling.
        return session.out.getvalue().replace("NaN", "NA")


def words(text):
    return re.sub(r"(?m)^ *\[\d+\]", "", text).split()


def evaluate(code):
    for entry in entries_of(code):
        assert run_entry(entry) is None


@pytest.mark.parametrize("seed", range(4))
def test_ported_code_stays_right(seed, ported):
    grammar = Grammar(seed)
    code = PREAMBLE + "\n".join(grammar.statement() for _ in range(25))
    write_data(seed, rows=12, missing=0)
    result = ported(code)
    assert not result.left_as_r
    for rows, missing in ((8, 0.2), (14, 0.1)):
        write_data(seed + rows, rows, missing)
        expected = printed(lambda: evaluate(code))
        assert "NA" in expected
        assert words(printed(lambda: run_as_file(result.script))) == words(expected)
