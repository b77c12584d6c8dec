"""What a benchmark is."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Case:
    """One piece of work, spelt for each contestant.

    `data(rng, n)` makes the variables by name. They are given to `python` and to Python peers as
    keyword arguments, and are defined in R, and in rlike's R, before `r` runs.
    """

    name: str
    data: Callable[[np.random.Generator, int], dict[str, Any]]
    r: str
    """R code that rlike runs as a script, and that R runs as a peer."""
    python: Callable[..., Any] | None = None
    answer: str = "result"
    """R code that takes the numbers to be compared from `result`. It is not timed."""
    small: int | None = 50
    large: int | None = 1_000_000
    target: float = 2
    """The least ratio to the fastest peer on the large input."""
    small_target: float = 1
    """The least ratio to R on the small input."""
    peers: dict[str, Callable[..., Any] | str] = field(default_factory=dict)
    """Other peers: R code or a Python function. Each gives the answer's numbers, or nothing."""
    setup: str = ""
    """R code that is not timed, such as `library(car); fit <- lm(y ~ ., d)`."""
    python_setup: Callable[..., dict[str, Any]] | None = None
    """Makes more variables for `python` and Python peers, such as a fit. It is not timed."""
    in_r: bool = True
    """False where R has no such function."""
    tolerance: float = 1e-7


def regression_table(rng, n, predictors):
    """Columns x1, x2, ... of independent normals, and a response y that depends on half of them."""
    columns = {f"x{j + 1}": rng.normal(size=n) for j in range(predictors)}
    signal = sum(list(columns.values())[: (predictors + 1) // 2])
    return pd.DataFrame({"y": signal + rng.normal(size=n), **columns})
