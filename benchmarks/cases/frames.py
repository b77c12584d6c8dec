import atexit
import os
import tempfile

import numpy as np
import pandas as pd

from benchmarks.case import Case


def survey(rng, n):
    d = pd.DataFrame(
        {
            "x": rng.normal(size=n),
            "y": np.where(rng.random(n) < 0.05, np.nan, rng.normal(size=n).round(3)),
            "k": rng.integers(1, 21, n),
            "g": rng.choice(list("abcde"), n),
        }
    )
    return {"d": d}


def with_file(rng, n):
    handle, path = tempfile.mkstemp(suffix=".csv")
    os.close(handle)
    atexit.register(os.remove, path)
    variables = survey(rng, n)
    variables["d"].to_csv(path, index=False)
    return variables | {"path": path}


def case(name, code, answer="as.numeric(result)", data=survey, large=500_000):
    """These are not statistics, so the target is R's own speed."""
    return Case(name, data, code, answer=answer, large=large, target=1)


CASES = [
    case("read.csv", "read.csv(path)", "result$x", with_file, 1_000_000),
    case("write.csv", "write.csv(d, path)", "read.csv(path)$x", with_file, 100_000),
    case("data.frame", "data.frame(a = d$x, b = d$g, c = 1)", "result$a"),
    case("factor", "factor(d$k)"),
    case("cut", "cut(d$x, 10)"),
    case("table", "table(d$k, d$g)"),
    case("xtabs", "xtabs(x ~ k + g, d)"),
    case("tapply", "tapply(d$x, d$k, mean)"),
    case("aggregate", "aggregate(x ~ k + g, d, mean)", "result$x"),
    case("split", "split(d, d$g)", "result[[1]]$x"),
    case("subset", "subset(d, x > 0)", "result$x"),
    case("na.omit", "na.omit(d)", "result$x"),
    case("rbind", "rbind(d, d)", "result$x"),
    case("merge", "merge(d, data.frame(k = 1:20, w = 20:1))", "result$x"),
]
