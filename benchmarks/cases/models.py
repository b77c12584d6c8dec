"""Linear and generalised linear models.

rlike computes residuals only when they are wanted, so every summary here is printed as well.
"""

from functools import partial
from itertools import permutations

import numpy as np
import pandas as pd

import rlike
from benchmarks.case import Case, regression_table

EFFORT = "log(effort) ~ co * (log(dur) + log(loc))"
ESTIMATES = "coef(result)[, 1]"


def predictors(rng, n, count):
    return {"d": regression_table(rng, n, count)}


def projects(rng, n, companies):
    co = rng.permutation(np.arange(n) % companies)
    dur, loc = np.exp(rng.normal(2.5, 0.5, n)), np.exp(rng.normal(9, 1, n))
    effort = np.exp(0.1 * co + rng.normal(0, 0.4, n)) * dur**0.5 * loc**0.7
    columns = {"effort": effort, "co": pd.Categorical(co + 1), "dur": dur, "loc": loc}
    return {"d": pd.DataFrame(columns)}


def mixed(rng, n, levels=(4, 5, 6)):
    """Five numbers, weights, counts, outcomes, a column with 5% missing, and factors."""
    d = regression_table(rng, n, 5)
    for name, count in zip("abc", levels, strict=False):
        d[name] = pd.Categorical(rng.permutation(np.arange(n) % count))
    d["text"] = rng.choice(["east", "north", "south", "west"], n)
    d["w"] = rng.uniform(0.5, 2, n)
    d["gappy"] = d["x1"].mask(rng.random(n) < 0.05)
    d["count"] = rng.poisson(np.exp(0.3 * d["x1"])).astype(float)
    return {"d": d}


def collinear(rng, n):
    d = regression_table(rng, n, 20)
    d["x2"] = d["x1"] + 1e-4 * d["x2"]
    return {"d": d}


def converted(convert):
    """The mixed table, held in another kind of frame."""
    return lambda rng, n: {"d": convert(mixed(rng, n)["d"])}


def as_polars(d):
    import polars as pl

    return pl.from_pandas(d.astype(dict.fromkeys("abc", str)))


def outcomes(rng, n, count):
    d = regression_table(rng, n, count)
    return {"d": d.assign(y=(0.4 * d["y"] + rng.logistic(size=n) > 0).astype(float))}


def new_formulas(rng, n):
    """No two have the same terms, so nothing that was kept from one serves the next."""
    d = regression_table(rng, n, 16)
    for name in "abc":
        d[name] = pd.Categorical(rng.permutation(n) % 3)
    chosen = list(permutations(d.columns[1:17], 3))
    return {
        "d": d,
        "formulas": [f"y ~ {g} * ({p} + {q}) + {r}" for p, q, r in chosen for g in "abc"],
    }


def sum_of(count):
    return "y ~ " + " + ".join(f"x{j + 1}" for j in range(count))


def printed(summary):
    str(summary)
    return summary


def statsmodels_ols(d, formula):
    import statsmodels.formula.api as smf

    str(smf.ols(formula.replace("log(", "np.log("), d).fit().summary())


def statsmodels_fit(d, formula):
    import statsmodels.formula.api as smf

    smf.ols(formula, d).fit()


def statsmodels_logit(d, formula):
    import statsmodels.api as sm

    str(sm.GLM.from_formula(formula, d, family=sm.families.Binomial()).fit().summary())


def pyfixest_ols(d, formula):
    import pyfixest

    pyfixest.feols(formula, d, vcov="iid").tidy()


def polars_ols(d, formula):
    import polars as pl
    import polars_ols  # noqa: F401

    columns = map(pl.col, formula.removeprefix("y ~ ").split(" + "))
    fit = pl.col("y").least_squares.ols(*columns, add_intercept=True, mode="statistics")
    pl.from_pandas(d).select(fit)


def fit_case(name, data, formula, python_peers=(), arguments=None, **options):
    """`summary(lm())`. The `arguments` are R code, by name."""
    arguments = arguments or {}
    written = "".join(f", {key} = {code}" for key, code in arguments.items())
    one_sided = "".join(f", {key} = ~{code}" for key, code in arguments.items())
    fixest = f"fixest::feols({formula}, d, vcov = 'iid', notes = FALSE{one_sided})"
    peers = {
        peer.__name__.removesuffix("_ols"): partial(peer, formula=formula) for peer in python_peers
    }
    return Case(
        f"summary(lm()), {name}",
        data,
        f"print(summary(lm({formula}, d{written})))",
        lambda d: printed(rlike.summary(rlike.lm(formula, d, **arguments))),
        ESTIMATES,
        peers={
            "fixest": f"print(summary({fixest})); NULL",
            **peers,
        },
        **{"small": None, "large": 1_000_000 if "target" in options else 300_000, **options},
    )


def verb_case(code, python, model="lm", answer="result", **options):
    """A verb on a ready `fit`, and on the `smaller` one beside it."""
    response, family = ("count", ["poisson"]) if model == "glm" else ("y", [])
    formulas = {"fit": f"{response} ~ x1 + x2 + x3 * a", "smaller": f"{response} ~ x1"}
    setup = "; ".join(
        f"{name} <- {model}({', '.join([text, *family])}, data = d)"
        for name, text in formulas.items()
    )

    def fit_both(d):
        return {
            name: getattr(rlike, model)(text, *family, data=d) for name, text in formulas.items()
        }

    return Case(
        f"{code} of {model}",
        mixed,
        code,
        lambda d, fit, smaller: python(fit, smaller, d),
        answer,
        setup=setup,
        python_setup=fit_both,
        **{"large": 100_000, **options},
    )


def of_fit(name, model="lm", **options):
    verb = getattr(rlike, rlike.values.python_name(name))
    return verb_case(f"{name}(fit)", lambda fit, *_: verb(fit), model, **options)


ALL_PEERS = (statsmodels_ols, pyfixest_ols, polars_ols)
ANOVA = "as.matrix(result)"

CASES = [
    Case(
        "summary(lm()), repeated, not printed",
        partial(projects, companies=3),
        f"summary(lm({EFFORT}, d))",
        lambda d: rlike.summary(rlike.lm(EFFORT, d)),
        ESTIMATES,
        small=33,
        small_target=2,
        large=None,
    ),
    Case(
        "lm(), a formula seen for the first time",
        new_formulas,
        "lm(as.formula(formulas[i <<- i + 1]), d)",
        lambda d, formulas, unseen: rlike.lm(next(unseen), d),
        "length(coef(result))",
        setup="i <- 0",
        python_setup=lambda d, formulas: {"unseen": reversed(formulas)},
        peers={"statsmodels": lambda d, formulas, unseen: statsmodels_fit(d, next(unseen))},
        in_r=False,
        small=33,
        small_target=2,
        large=None,
    ),
    Case(
        "1,000 simulated fits",
        partial(predictors, count=1),
        """x <- d$x1; slopes <- numeric(1000); set.seed(1)
        for (i in 1:1000) { y <- 1 + 2 * x + rnorm(length(x)); slopes[i] <- coef(lm(y ~ x))[2] }
        slopes""",
        large=None,
    ),
    Case(
        "update in a loop",
        partial(predictors, count=10),
        'sapply(names(d)[-1], function(x) AIC(update(fit, paste(". ~ . -", x))))',
        setup="fit <- lm(y ~ ., d)",
        large=100_000,
    ),
    Case(
        "print(summary)",
        partial(projects, companies=3),
        "print(s)",
        lambda d, s: printed(s),
        ESTIMATES,
        setup=f"s <- summary(lm({EFFORT}, d))",
        python_setup=lambda d: {"s": rlike.summary(rlike.lm(EFFORT, d))},
        small=33,
        small_target=2,
        large=None,
    ),
    fit_case("20 predictors", partial(predictors, count=20), sum_of(20), ALL_PEERS, target=10),
    fit_case(
        "100 predictors",
        partial(predictors, count=100),
        sum_of(100),
        ALL_PEERS,
        large=200_000,
        target=10,
    ),
    fit_case("500 predictors", partial(predictors, count=500), sum_of(500), large=5_000),
    fit_case("3 companies", partial(projects, companies=3), EFFORT, [statsmodels_ols], target=5),
    fit_case("50 companies", partial(projects, companies=50), EFFORT, target=100),
    fit_case("nearly collinear", collinear, sum_of(20), large=200_000, tolerance=1e-6),
    fit_case("three crossed factors", mixed, "y ~ a * b * c + x1", large=50_000),
    fit_case("1,000 levels", partial(mixed, levels=[1000]), "y ~ a + x1 + x2", large=5_000),
    fit_case(
        "many combinations",
        partial(mixed, levels=[30, 40, 50]),
        "y ~ a + b + c + x1",
        large=50_000,
    ),
    fit_case("a column of text", mixed, "y ~ text * x1 + x2", small=50),
    fit_case("Python strings", converted(lambda d: d.astype({"text": object})), "y ~ text * x1"),
    fit_case(
        "Arrow columns",
        converted(lambda d: d.convert_dtypes(dtype_backend="pyarrow")),
        "y ~ text * x1 + gappy",
    ),
    fit_case("a Polars frame", converted(as_polars), "y ~ text * x1 + gappy"),
    fit_case("poly and splines", mixed, "y ~ poly(x1, 3) + splines::ns(x2, 4)", large=200_000),
    fit_case("5% missing", mixed, "y ~ gappy + x2 + x3 + a", small=50),
    fit_case("weights", mixed, sum_of(5), arguments={"weights": "w"}, small=50),
    fit_case("subset", mixed, sum_of(5), arguments={"subset": "x1 > 0"}, small=50),
    Case(
        "summary(glm()), logistic, 20 predictors",
        partial(outcomes, count=20),
        f"print(summary(glm({sum_of(20)}, binomial, d)))",
        lambda d: printed(rlike.summary(rlike.glm(sum_of(20), rlike.binomial, d))),
        ESTIMATES,
        small=200,
        target=3,
        peers={
            "fixest": f"print(summary(fixest::feglm({sum_of(20)}, d, 'binomial'))); NULL",
            "statsmodels": partial(statsmodels_logit, formula=sum_of(20)),
        },
    ),
    Case(
        "summary(glm()), Poisson with factors",
        mixed,
        "print(summary(glm(count ~ a * x1 + b, poisson, d)))",
        lambda d: printed(rlike.summary(rlike.glm("count ~ a * x1 + b", rlike.poisson, d))),
        ESTIMATES,
        peers={"fixest": "print(summary(fixest::fepois(count ~ a * x1 + b, d))); NULL"},
        large=200_000,
    ),
    Case(
        "lm() of three responses",
        mixed,
        "lm(cbind(y, x4, x5) ~ x1 + x2 + a, d)",
        answer="coef(result)",
        large=200_000,
    ),
    Case(
        "lm.fit",
        partial(predictors, count=10),
        "lm.fit(x, d$y)",
        answer="result$coefficients",
        setup="x <- as.matrix(d[-1])",
        large=200_000,
    ),
    Case(
        "lsfit and ls.diag",
        partial(predictors, count=10),
        "ls.diag(lsfit(x, d$y))",
        answer="result$cooks",
        setup="x <- as.matrix(d[-1])",
        large=200_000,
    ),
    *(
        of_fit(name)
        for name in ("vcov", "confint", "sigma", "deviance", "logLik", "AIC", "BIC", "extractAIC")
    ),
    *(of_fit(name, large=None) for name in ("coef", "fitted", "residuals", "nobs", "effects")),
    of_fit("dummy.coef", large=None),
    of_fit("anova", answer=ANOVA),
    of_fit("anova", "glm", answer=ANOVA),
    of_fit("confint", "glm", large=5_000),
    of_fit("residuals", "glm"),
    verb_case(
        "anova(smaller, fit)", lambda fit, smaller, d: rlike.anova(smaller, fit), answer=ANOVA
    ),
    verb_case(
        "update(fit, . ~ . - x2)", lambda fit, *_: fit.update(". ~ . - x2"), answer="coef(result)"
    ),
    verb_case("residuals(fit, 'partial')", lambda fit, *_: fit.residuals("partial")),
    verb_case("predict(fit, d)", lambda fit, _, d: fit.predict(d)),
    verb_case(
        "predict(fit, d, interval = 'pred')", lambda fit, _, d: fit.predict(d, interval="pred")
    ),
    verb_case("predict(fit, d, type = 'terms')", lambda fit, _, d: fit.predict(d, type="terms")),
    verb_case(
        "predict(fit, d, 'response', TRUE)",
        lambda fit, _, d: fit.predict(d, "response", True),
        "glm",
    ),
]
