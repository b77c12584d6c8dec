"""Smoothers, robust regression, and Wilcox's methods, which no R package has."""

import numpy as np
import pandas as pd

import rlike
from benchmarks.case import Case, regression_table


def curve(rng, n):
    x = rng.normal(size=n)
    y = np.sin(x) + rng.standard_t(3, n)
    return {"x": x, "y": y}


def table(predictors):
    return lambda rng, n: {"d": regression_table(rng, n, predictors)}


def groups(rng, n):
    g = pd.Categorical(rng.choice(list("abc"), n))
    return {"d": pd.DataFrame(curve(rng, n) | {"g": g})}


def statsmodels_lowess(x, y):
    from statsmodels.nonparametric.smoothers_lowess import lowess

    lowess(y, x, delta=0.01 * np.ptp(x))


def statsmodels_rlm(d):
    from statsmodels.formula.api import rlm

    rlm("y ~ x1 + x2 + x3 + x4 + x5", d).fit()


def scipy_theil_sen(x, y):
    from scipy.stats import theilslopes

    return theilslopes(y, x).slope


def wilcox(name, code, python, large, field, **more):
    return Case(name, curve, code, python, f"result${field}", large=large, in_r=False, **more)


CASES = [
    Case(
        "lowess",
        curve,
        "lowess(x, y)",
        lambda x, y: rlike.lowess(x, y),
        "result$y",
        large=100_000,
        target=1,
        peers={"statsmodels": statsmodels_lowess},
    ),
    Case(
        "loess",
        table(1),
        "loess(y ~ x1, d)",
        lambda d: rlike.loess("y ~ x1", d),
        "c(fitted(result), result$s)",
        large=20_000,
    ),
    Case(
        "loess, approximate trace",
        table(1),
        'loess(y ~ x1, d, trace.hat = "approximate")',
        lambda d: rlike.loess("y ~ x1", d, trace_hat="approximate"),
        "c(fitted(result), result$s)",
        small=None,
        large=100_000,
        target=1,
    ),
    Case(
        "loess, two predictors",
        table(2),
        "loess(y ~ x1 + x2, d)",
        lambda d: rlike.loess("y ~ x1 + x2", d),
        "c(fitted(result), result$s)",
        large=10_000,
    ),
    Case(
        "predict.loess with standard errors",
        table(1),
        "predict(fit, d, se = TRUE)",
        lambda d, fit: fit.predict(d, se=True),
        "result$se.fit",
        large=3_000,
        setup="fit <- loess(y ~ x1, d)",
        python_setup=lambda d: {"fit": rlike.loess("y ~ x1", d)},
    ),
    Case(
        "loess.smooth",
        curve,
        "loess.smooth(x, y)",
        lambda x, y: rlike.loess_smooth(x, y),
        "result$y",
        large=100_000,
        target=1,
    ),
    Case(
        "summary(rlm)",
        table(5),
        "summary(rlm(y ~ ., d))",
        lambda d: rlike.rlm("y ~ .", d).summary(),
        "coef(result)",
        setup="library(MASS)",
        peers={"statsmodels": statsmodels_rlm},
        large=200_000,
    ),
    Case(
        "rlm, MM",
        table(2),
        'set.seed(1); rlm(y ~ ., d, method = "MM")',
        None,
        "coef(result)",
        large=50_000,
        setup="library(MASS)",
    ),
    wilcox(
        "tsreg",
        "tsreg(x, y)",
        lambda x, y: rlike.tsreg(x, y),
        10_000,
        "coef[2]",
        target=10,
        peers={"scipy": scipy_theil_sen},
    ),
    wilcox("tsreg, 1M", "tsreg(x, y)", lambda x, y: rlike.tsreg(x, y), 10**6, "coef", small=None),
    Case(
        "tsreg with groups",
        groups,
        "tsreg(y ~ g * x, d)",
        lambda d: rlike.tsreg("y ~ g * x", d),
        "coef(result)",
        large=100_000,
        in_r=False,
    ),
    wilcox("wincor", "wincor(x, y)", lambda x, y: rlike.wincor(x, y), 10**6, "cor"),
    wilcox("pbcor", "pbcor(x, y)", lambda x, y: rlike.pbcor(x, y), 10**6, "cor"),
    wilcox("pcor", "pcor(x, y)", lambda x, y: rlike.pcor(x, y), 10**6, "cor"),
    wilcox("spear", "spear(x, y)", lambda x, y: rlike.spear(x, y), 10**6, "cor"),
    wilcox("corb", "corb(x, y)", lambda x, y: rlike.corb(x, y), 2_000, "cor.ci"),
    wilcox("scor", "scor(x, y)", lambda x, y: rlike.scor(x, y), 1_000, "cor"),
    wilcox("scor_mgv", "scor_mgv(x, y)", lambda x, y: rlike.scor_mgv(x, y), 5_000, "cor"),
    wilcox("outmgv", "outmgv(x, y)", lambda x, y: rlike.outmgv(x, y), 200, "n.out"),
    wilcox("outpro", "outpro(cbind(x, y))", None, 5_000, "n.out"),
    wilcox("outbox", "outbox(y)", lambda x, y: rlike.outbox(y), 10**6, "cu"),
    wilcox("relplot", "relplot(x, y)", lambda x, y: rlike.relplot(x, y), 200_000, "mrho"),
    wilcox("lplot", "lplot(x, y)", lambda x, y: rlike.lplot(x, y), 100_000, "Strength.Assoc"),
    Case(
        "kerreg",
        curve,
        "kerreg(x, y, pyhat = TRUE)",
        lambda x, y: rlike.kerreg(x, y, pyhat=True),
        large=100_000,
        in_r=False,
    ),
]
