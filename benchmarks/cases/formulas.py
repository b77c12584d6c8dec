import pandas as pd

import rlike
from benchmarks.case import Case, regression_table


def mixed(rng, n):
    d = regression_table(rng, n, 2)
    d["a"] = pd.Categorical(rng.permutation(n) % 4)
    d["b"] = rng.choice(["no", "yes"], n)
    d.loc[::20, "x2"] = None
    return {"d": d}


def basis(code):
    return Case(
        code.partition("(")[0], mixed, code, answer="result[1:20, ]", setup="library(splines)"
    )


CASES = [
    Case(
        "model.frame",
        mixed,
        "model.frame(y ~ exp(x1) + x2 + a, d)",
        lambda d: rlike.model_frame("y ~ exp(x1) + x2 + a", d),
        "result$x2[1:20]",
    ),
    Case(
        "model.matrix",
        mixed,
        "model.matrix(y ~ a * x1 + b, d)",
        lambda d: rlike.model_matrix("y ~ a * x1 + b", d),
        "colSums(result)",
    ),
    basis("poly(d$x1, 4)"),
    basis("ns(d$x1, df = 5)"),
    basis("bs(d$x1, df = 6)"),
]
