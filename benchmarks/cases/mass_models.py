"""MASS's models for counts, for classes and for contaminated data."""

import numpy as np

from benchmarks.case import Case, regression_table


def table(rng, n):
    d = regression_table(rng, n, 4)
    counts = rng.negative_binomial(2, 2 / (2 + np.exp(1 + d["x1"] / 2)))
    classes = np.digitize(d["x1"] + rng.normal(size=n), [-0.6, 0.6])
    return {"d": d.assign(k=counts.astype(float), g=classes.astype(float))}


CASES = [
    Case(name, table, r, answer=answer, large=large, setup="library(MASS)", tolerance=1e-6)
    for name, r, answer, large in [
        ("glm.nb", "glm.nb(k ~ x1 + x2 + x3, d)", "c(coef(result), result$theta)", 100_000),
        ("lda", "lda(g ~ x1 + x2 + x3, d)", "result$svd", 200_000),
        ("qda", "qda(g ~ x1 + x2 + x3, d)", "c(result$means)", 200_000),
        ("lqs", "set.seed(1); lqs(y ~ x1 + x2 + x3, d)", "coef(result)", 3_000),
    ]
]
