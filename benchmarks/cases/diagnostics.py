"""Diagnostics of a model that has been fitted already.

A fit keeps its leverages, so the cases that need them include the fit in the time.
"""

from functools import partial

import numpy as np

from benchmarks.case import Case, regression_table

PACKAGES = "suppressMessages({library(car); library(lmtest); library(sandwich); library(broom)})"
FITTED = f"{PACKAGES}; fit <- lm(y ~ ., d)"
TEST = "c(result$statistic, result$p.value)"


def table(rng, n, count):
    return {"d": regression_table(rng, n, count if n > 1000 else 4)}


def positive(rng, n):
    d = regression_table(rng, n, 4)
    groups = rng.integers(5, size=n).astype(str)
    return {"d": d.assign(y=np.exp(d["y"] / 4), x1=np.exp(d["x1"] / 2) + 1, g=groups)}


def of_fit(name, r, answer="result", target=2, count=30, **options):
    data, options = (
        partial(table, count=count),
        {"large": 200_000 if target > 2 else 30_000, **options},
    )
    return Case(name, data, r, answer=answer, target=target, setup=FITTED, **options)


def with_fit(name, r, answer="result", **options):
    return of_fit(name, f"fit <- lm(y ~ ., d); {r}", answer, **options)


CASES = [
    with_fit(
        "hatvalues, rstudent and cooks.distance",
        "list(hatvalues(fit), rstudent(fit), cooks.distance(fit))",
        "sapply(result, head)",
        target=5,
        count=20,
        large=1_000_000,
    ),
    with_fit(
        "rstandard, dffits and covratio",
        "cbind(rstandard(fit), dffits(fit), covratio(fit))",
        "head(result)",
    ),
    with_fit("dfbetas", "dfbetas(fit)", "head(result)"),
    with_fit("influence.measures", "influence.measures(fit)", "head(result$infmat)"),
    with_fit("outlierTest", "outlierTest(fit)", "result$rstudent"),
    with_fit("hccm", "hccm(fit)", "diag(result)"),
    with_fit("coeftest with vcovHC", "coeftest(fit, vcovHC)", "result[, 2]"),
    with_fit("augment", "augment(fit)", "head(result$.cooksd)"),
    of_fit("vif", "vif(fit)", target=10),
    of_fit("Anova", "Anova(fit)", "result[[1]]", target=10),
    of_fit("linearHypothesis", 'linearHypothesis(fit, c("x1 = x2", "x3"))', "result$F[2]"),
    of_fit("deltaMethod", 'deltaMethod(fit, "x1 / x2")', "result$SE"),
    of_fit("waldtest", "waldtest(fit, 1)", "result$F[2]"),
    of_fit("lrtest", "lrtest(fit, 1)", "result$Chisq[2]"),
    of_fit("vcovCL", "vcovCL(fit, round(d$x1 * 5))", "diag(result)"),
    of_fit("tidy and glance", "list(tidy(fit), glance(fit))", "result[[1]]$statistic"),
    of_fit("ncvTest", "ncvTest(fit)", "result$ChiSquare"),
    of_fit("bptest", "bptest(fit)", TEST),
    of_fit("gqtest", "gqtest(fit)", TEST),
    of_fit("dwtest", "dwtest(fit)", TEST),
    of_fit("bgtest", "bgtest(fit)", TEST),
    of_fit("raintest", "raintest(fit)", TEST),
    of_fit("NeweyWest", "NeweyWest(fit)", "diag(result)"),
    of_fit("Boot", "set.seed(1); Boot(fit, R = 50)", "result$t[1, ]", large=5_000),
    of_fit("resettest", "resettest(fit)", TEST),
    of_fit("durbinWatsonTest", "set.seed(1); durbinWatsonTest(fit)", "result$p", large=2_000),
    *(
        Case(name, positive, r, answer=answer, large=30_000, setup=PACKAGES, tolerance=1e-4)
        for name, r, answer in [
            ("leveneTest", "leveneTest(y ~ g, d)", "result[1, 2]"),
            ("powerTransform", "powerTransform(cbind(y, x1) ~ x2, d)", "result$lambda"),
            ("boxTidwell", "boxTidwell(y ~ x1, ~ x2, d)", "result$result[, 1]"),
        ]
    ),
]
