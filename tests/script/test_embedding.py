from math import log  # noqa: F401  It must not hide R's.

import numpy as np
import pandas as pd
import pytest

from rlike import RlikeError, r


def test_reads_the_callers_variables_and_leaves_them_alone():
    frame = pd.DataFrame({"x": [1.0, 2.0, np.nan]})
    assert r("frame$x[1] <- 5; mean(frame$x, na.rm = TRUE)") == 3.5
    assert frame["x"][0] == 1


def test_returns_pandas_or_plain_values():
    assert type(r("head(cars)")) is pd.DataFrame
    assert r("colMeans(cars)")["speed"] == pytest.approx(15.4)
    assert r("list(a = 1L, b = 'x', c = TRUE, d = NULL)") == {
        "a": 1,
        "b": "x",
        "c": True,
        "d": None,
    }
    assert r("log(c(1, 1))").tolist() == [0, 0]
    assert r("lm(dist ~ speed, cars)").nobs() == 50


def test_assignments_last_and_functions_see_later_ones():
    r("k <- 2; times_k <- function(x) x * k")
    r("k <- 3")
    assert r("times_k(x)", x=2) == 6


def test_calls_the_callers_functions():
    def doubled(values):
        return values * 2

    assert r("sum(doubled(1:3))") == 12


@pytest.mark.parametrize(
    "code",
    [
        "np$load",
        "`__builtins__`",
        "`__import__`('os')",
        "exec('1')",
        "system('ls')",
        "lm$`__class__`",
    ],
)
def test_python_is_out_of_reach(code):
    with pytest.raises(RlikeError):
        r(code)
