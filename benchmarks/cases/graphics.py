"""The numbers behind figures, and whole figures written to a PNG file."""

import io

import numpy as np

import rlike
from benchmarks.case import Case, regression_table


def sample(rng, n):
    return {"x": rng.standard_t(5, n)}


def table(rng, n):
    return {"d": regression_table(rng, n, 2)}


def as_png(code):
    return f"png(tempfile(), 720, 570, res = 110); {code}; invisible(dev.off()); 0"


def matplotlib_scatter(d):
    from matplotlib.figure import Figure

    figure = Figure((6.6, 5.2), 110)
    figure.subplots().plot(d["x1"], d["y"], "o", fillstyle="none")
    figure.savefig(io.BytesIO(), format="png")


def numpy_histogram(x):
    np.histogram(x, "sturges")


def statsmodels_density(x):
    from statsmodels.nonparametric.kde import KDEUnivariate

    KDEUnivariate(x).fit(gridsize=512)


def matplotlib_box(x):
    from matplotlib.cbook import boxplot_stats

    boxplot_stats(x)


CASES = [
    Case(
        "plot to PNG",
        table,
        as_png("plot(y ~ x1, d)"),
        peers={"matplotlib": matplotlib_scatter},
        small=None,
        large=400_000,
    ),
    Case(
        "plot(fit) to PNG",
        table,
        as_png("par(mfrow = c(2, 2)); plot(fit)"),
        setup="fit <- lm(y ~ ., d)",
        small=None,
        large=60_000,
    ),
    Case(
        "hist",
        sample,
        "hist(x, plot = FALSE)",
        lambda x: rlike.hist(x, plot=False),
        "result$counts",
        peers={"NumPy": numpy_histogram},
    ),
    Case(
        "density",
        sample,
        "density(x)",
        rlike.density,
        "result$y",
        peers={"statsmodels": statsmodels_density},
    ),
    Case(
        "boxplot.stats",
        sample,
        "boxplot.stats(x)",
        rlike.boxplot_stats,
        "result$stats",
        peers={"matplotlib": matplotlib_box},
    ),
    Case("qqnorm", sample, "qqnorm(x, plot.it = FALSE)", answer="result$x"),
    Case(
        "residualPlots' tests",
        table,
        "residualPlots(fit, plot = FALSE)",
        setup="library(car); fit <- lm(y ~ ., d)",
        large=100_000,
    ),
]
