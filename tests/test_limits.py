"""Past a limit the refusal names it; well within one, big inputs work."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rlike import lm
from rlike.cli import main

WIDE = "d <- as.data.frame(matrix(1:6000, 100)); "


@pytest.mark.parametrize(
    ("code", "limit"),
    [
        ("(" * 50_000, "limit of 200"),
        ("x" + "[[1" * 50_000, "limit of 200"),
        ("-" * 50_000 + "1", "limit of recursion"),
        ("f <- function(n) f(n + 1); f(1)", "limit of 1,600"),
        ("f <- function() sapply(1, function(i) do.call(f, list())); f()", "limit of"),
        ("l <- list(); for (i in 1:50000) l <- list(l); l", "limit of recursion"),
        ("rep(1, 1e12)", "limit of 500,000,000"),
        ("1:1e12", "limit of 500,000,000"),
        ("x <- 1; x[1e12] <- 1", "limit of 500,000,000"),
        ("matrix(0, 1e6, 1e6)", "limit of 500,000,000"),
        ("rnorm(1e12)", "limit of 500,000,000"),
        ("outer(1:1e6, 1:1e6)", "limit of 500,000,000"),
        ("matrix(1)[rep(1, 1e6), rep(1, 1e6)]", "limit of 500,000,000"),
        (WIDE + "lm(V1 ~ .^30, d)", "limit"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_refusal_names_its_limit(code, limit, capsys):
    Path("big.R").write_text(code)
    assert main(["run", "big.R"]) == 1
    assert limit in capsys.readouterr().err


def test_a_script_of_20000_lines(capsys):
    Path("long.R").write_text("x <- 0\n" + "x <- x + 1\n" * 20_000 + "x" + " + 1" * 5000)
    assert main(["run", "long.R"]) == 0
    assert capsys.readouterr().out == "[1] 25000\n"


def test_a_formula_of_2000_terms():
    names = [f"x{j}" for j in range(2000)]
    data = pd.DataFrame(np.random.default_rng(1).normal(size=(30, 2001)), columns=["y", *names])
    fit = pickle.loads(pickle.dumps(lm("y ~ " + " + ".join(names), data=data)))
    assert fit.coef().notna().sum() == 30
    assert len(fit.update(". ~ . - x0").coef()) == 2000


def test_fits_in_threads_do_not_disturb_each_other():
    def slope(k):
        x = np.random.default_rng(k).normal(size=50 if k % 2 else 50_000)
        data = pd.DataFrame({"x": x, "g": np.resize(list("abc"), len(x)), "y": k * x + x**2})
        return lm(f"y ~ x + I(x^2) + g + offset({k} * x * 0)", data=data).coef()["x"]

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(slope, range(36))) == pytest.approx(range(36), abs=1e-9)
