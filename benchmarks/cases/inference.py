import numpy as np
import pandas as pd

import rlike
from benchmarks.case import Case


def samples(rng, n):
    x = rng.normal(size=n)
    y = x / np.sqrt(n) + rng.normal(size=n)
    groups = {"g": 5, "a": 2, "b": 3}
    factors = {name: pd.Categorical(rng.permutation(n) % count) for name, count in groups.items()}
    return {"x": x, "y": y, "p": rng.uniform(size=n), "d": pd.DataFrame({"y": y, **factors})}


def matrix(rng, n):
    return {"m": np.asfortranarray(rng.normal(size=(n, 20)))}


def size(rng, n):
    return {"n": n}


def stats():
    import scipy.stats

    return scipy.stats


def by_group(d):
    return [part.to_numpy() for _, part in d["y"].groupby(d["g"])]


def cross_table(d):
    return pd.crosstab(d["g"], d["b"]).to_numpy()


def by_p_value(name, r, scipy=None, **options):
    """A hypothesis test, compared by its p-value."""
    peers = {"SciPy": lambda **data: scipy(**data).pvalue} if scipy else {}
    return Case(name, samples, r, answer="result$p.value", peers=peers, **options)


TESTS = [
    by_p_value(
        "t.test", "t.test(x, y)", lambda x, y, **_: stats().ttest_ind(x, y, equal_var=False)
    ),
    by_p_value("t.test, formula", "t.test(y ~ a, d)"),
    by_p_value("cor.test", "cor.test(x, y)", lambda x, y, **_: stats().pearsonr(x, y)),
    by_p_value(
        "cor.test, Spearman",
        "cor.test(x, y, method = 'spearman', exact = FALSE)",
        lambda x, y, **_: stats().spearmanr(x, y),
    ),
    by_p_value(
        "cor.test, Kendall",
        "cor.test(x, y, method = 'kendall')",
        lambda x, y, **_: stats().kendalltau(x, y),
        large=10_000,
    ),
    by_p_value(
        "shapiro.test",
        "shapiro.test(x)",
        lambda x, **_: stats().shapiro(x),
        large=5000,
        tolerance=1e-4,
    ),
    by_p_value("t.test, paired", "t.test(Pair(x, y) ~ 1)"),
    by_p_value("Box.test", "Box.test(x, 5)"),
    by_p_value("friedman.test", "friedman.test(cbind(x, y, p))", large=5_000),
    by_p_value("var.test", "var.test(x, y)"),
    by_p_value(
        "bartlett.test", "bartlett.test(y ~ g, d)", lambda d, **_: stats().bartlett(*by_group(d))
    ),
    by_p_value(
        "fligner.test",
        "fligner.test(y ~ g, d)",
        lambda d, **_: stats().fligner(*by_group(d)),
        large=200_000,
        tolerance=1e-3,
    ),
    by_p_value(
        "oneway.test",
        "oneway.test(y ~ g, d, var.equal = TRUE)",
        lambda d, **_: stats().f_oneway(*by_group(d)),
    ),
    by_p_value(
        "kruskal.test",
        "kruskal.test(y ~ g, d)",
        lambda d, **_: stats().kruskal(*by_group(d)),
        large=200_000,
    ),
    by_p_value(
        "wilcox.test",
        "wilcox.test(x, y)",
        lambda x, y, **_: stats().mannwhitneyu(x, y),
        large=200_000,
    ),
    by_p_value(
        "ks.test, two samples",
        "ks.test(x, y)",
        lambda x, y, **_: stats().ks_2samp(x, y),
        tolerance=1e-2,
    ),
    by_p_value(
        "ks.test, one sample",
        "ks.test(x, 'pnorm')",
        lambda x, **_: stats().kstest(x, "norm"),
        tolerance=1e-2,
    ),
    by_p_value(
        "chisq.test",
        "suppressWarnings(chisq.test(d$g, d$b))",
        lambda d, **_: stats().chi2_contingency(cross_table(d)),
    ),
    by_p_value("fisher.test", "fisher.test(d$a, x > 0)"),
    by_p_value("mcnemar.test", "mcnemar.test(x > 0, y > 0)"),
    by_p_value("binom.test", "binom.test(sum(x > 0), length(x))"),
    by_p_value("prop.test", "prop.test(sum(x > 0), length(x))", large=None),
    by_p_value("pairwise.t.test", "pairwise.t.test(d$y, d$g)"),
    by_p_value("pairwise.wilcox.test", "pairwise.wilcox.test(d$y, d$g)", large=50_000),
    by_p_value("partial.cor.test", "partial.cor.test(x, y, p)", in_r=False),
    by_p_value("fisher.z.test", "fisher.z.test(c(0.2, 0.4), c(30, 50))", in_r=False, large=None),
]

CASES = [
    *TESTS,
    Case(
        "power.t.test",
        size,
        "power.t.test(n, power = 0.8)",
        answer="result$delta",
        large=None,
        tolerance=1e-4,
    ),
    Case(
        "power.anova.test", size, "power.anova.test(4, n, 1, 30)", answer="result$power", large=None
    ),
    Case("cov2cor", matrix, "cov2cor(v)", setup="v <- cov(m)", large=None),
    Case(
        "z.scores",
        samples,
        "z.scores(x)",
        in_r=False,
        peers={"SciPy": lambda x, **_: stats().zscore(x)},
    ),
    Case("fisher.z", samples, "fisher.z(p)", in_r=False),
    Case("partial.cor", samples, "partial.cor(x, y, p)", in_r=False),
    Case("cor.bounds", size, "cor.bounds(0.6, 0.7)", answer="0", in_r=False, large=None),
    Case(
        "p.adjust",
        samples,
        "p.adjust(p, 'BH')",
        peers={"SciPy": lambda p, **_: stats().false_discovery_control(p)},
    ),
    Case("cor, 20 columns", matrix, "cor(m)", peers={"NumPy": lambda m: np.corrcoef(m.T).ravel()}),
    Case(
        "cor, Kendall",
        samples,
        "cor(x, y, method = 'kendall')",
        python=lambda x, y, **_: rlike.cor(x, y, method="kendall"),
        peers={"SciPy": lambda x, y, **_: stats().kendalltau(x, y).statistic},
        small=None,
        in_r=False,
    ),
    Case("describe.line", samples, "describe.line(x, y)", answer="result$slope", in_r=False),
    Case(
        "aov",
        samples,
        "summary(aov(y ~ g * b, d))",
        answer="result[[1]]$`Sum Sq`",
        small=90,
        large=200_000,
    ),
    Case(
        "TukeyHSD",
        samples,
        "TukeyHSD(fit)",
        answer="result$g",
        setup="fit <- aov(y ~ g, d)",
        large=200_000,
    ),
    Case(
        "model.tables",
        samples,
        "model.tables(fit, 'means')",
        answer="result$tables$g",
        setup="fit <- aov(y ~ g + a, d)",
        large=200_000,
    ),
    Case(
        "boot",
        samples,
        "set.seed(1); boot(x, function(x, i) mean(x[i]), 500)",
        answer="result$t",
        setup="library(boot)",
        large=10_000,
    ),
    Case(
        "boot.ci",
        samples,
        "boot.ci(replicates, type = c('perc', 'bca'))",
        answer="result$bca",
        setup="library(boot); set.seed(1); replicates <- boot(x, function(x, i) mean(x[i]), 2000)",
        large=500,
    ),
]
