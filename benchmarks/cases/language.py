from benchmarks.case import Case, regression_table


def vectors(rng, n):
    return {"x": rng.normal(size=n), "y": rng.normal(size=n), "n": n}


def table(rng, n):
    return {"d": regression_table(rng, n, 5)}


CASES = [
    Case("arithmetic", vectors, "x * y + x^2 / 3", small=None, target=1),
    Case("comparison and logic", vectors, "x > 0 & y < x", small=None, target=1),
    Case("selection by a mask", vectors, "x[y > 0]", small=None, target=1),
    Case("replacement by a mask", vectors, "z <- x; z[y > 0] <- 0; z", small=None, target=1),
    Case("rows of a data frame", table, "d[d$x1 > 0, ]", answer="result$y", target=1),
    Case(
        "a scalar loop",
        vectors,
        "z <- numeric(n); for (i in 1:n) z[i] <- x[i] * 2 + y[i]; z",
        small=None,
        large=20_000,
        target=1,
    ),
]
