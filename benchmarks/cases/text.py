import numpy as np
import pandas as pd

from benchmarks.case import Case


def records(rng, n):
    d = pd.DataFrame(
        {
            "x": rng.normal(size=n),
            "y": np.where(rng.random(n) < 0.05, np.nan, rng.exponential(size=n).round(3)),
            "k": rng.integers(1, 100_000, n),
            "g": pd.Categorical(rng.choice(list("abcde"), n)),
        }
    )
    return {"d": d}


def case(name, code, answer="nchar(result)", target=1, **more):
    """The target for work on text, which is not statistics, is R's own speed."""
    return Case(name, records, code, answer=answer, target=target, **{"large": 200_000, **more})


LABELS = 'labels <- paste0(d$g, "-", d$k)'

CASES = [
    case("summary of a vector", "summary(d$y)", "as.numeric(result)", target=2),
    case("summary of a data frame", "summary(d)", "nchar(result[1:5, ])", target=2),
    case("str", "capture.output(str(d))", large=None),
    case("print a vector", "capture.output(print(d$x))", large=20_000),
    case("print a data frame", "capture.output(print(d))", large=10_000),
    case(
        "print summary(lm)",
        "capture.output(print(s))",
        setup="s <- summary(lm(y ~ x + g, d))",
        large=None,
        small_target=2,
    ),
    case("format", "format(d$x)"),
    case("formatC", 'formatC(d$x, digits = 2, format = "f")'),
    case("sprintf", 'sprintf("%d: %.2f", d$k, d$x)'),
    case("paste", "paste(d$g, d$k)"),
    case("gsub", 'gsub("[0-4]", "", labels)', setup=LABELS),
    case("grepl", 'grepl("12$", labels)', "as.numeric(result)", setup=LABELS),
]
