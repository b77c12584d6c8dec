import rlike
from benchmarks.case import Case, regression_table

FOLDS_IN_R = """
set.seed(1); n <- nrow(d); fold <- integer(n); held <- numeric(n)
fold[sample(n)] <- pmin((seq_len(n) - 1) %/% (n %/% 10), 9)
X <- model.matrix(fit)
for (f in 0:9) {
  out <- fold == f
  held[out] <- X[out, , drop = FALSE] %*% lm.fit(X[!out, ], d$y[!out])$coefficients
}
cor(d$y, held)^2
"""
WEIGHTS_IN_R = """
r <- cor(fit$model); e <- eigen(r[-1, -1])
root <- e$vectors %*% diag(sqrt(e$values)) %*% t(e$vectors)
w <- root^2 %*% solve(root, r[-1, 1])^2
100 * w / sum(w)
"""


def table(predictors):
    """A small table has a third as many predictors, as a course's would."""
    return lambda rng, n: {"d": regression_table(rng, n, predictors // (3 if n < 1000 else 1))}


def fitted(d):
    return {"fit": rlike.lm("y ~ .", d)}


def on_fit(name, code, python, answer, predictors=30, library="stats", **more):
    setup = f"library({library}); fit <- lm(y ~ ., d)"
    return Case(
        name, table(predictors), code, python, answer, setup=setup, python_setup=fitted, **more
    )


def seeded(work):
    def run(**variables):
        rlike.set_seed(1)
        return work(**variables)

    return run


CASES = [
    on_fit(
        "drop1",
        'drop1(fit, test = "F")',
        lambda d, fit: fit.drop1(test="F"),
        "result$AIC",
        large=200_000,
        target=10,
    ),
    on_fit(
        "add1",
        'add1(fit, ~ . + x1 * (x2 + x3 + x4), test = "F")',
        lambda d, fit: fit.add1("~ . + x1 * (x2 + x3 + x4)", test="F"),
        "result$AIC",
        large=200_000,
    ),
    on_fit(
        "step",
        "step(fit, trace = 0)",
        lambda d, fit: fit.step(trace=0),
        "coef(result)",
        large=20_000,
        target=100,
    ),
    on_fit(
        "step forward",
        'step(lm(y ~ 1, d), formula(fit), direction = "forward", trace = 0)',
        lambda d, fit: rlike.lm("y ~ 1", d).step(fit, direction="forward", trace=0),
        "coef(result)",
        large=5_000,
    ),
    on_fit(
        "stepAIC",
        'stepAIC(fit, direction = "both", trace = 0)',
        lambda d, fit: rlike.step_aic(fit, direction="both", trace=0),
        "coef(result)",
        library="MASS",
        large=5_000,
    ),
    on_fit(
        "aicc",
        "aicc(fit)",
        lambda d, fit: fit.aicc(),
        "result",
        large=200_000,
        in_r=False,
        peers={"R by hand": "k <- fit$rank + 1; AIC(fit) + 2 * k * (k + 1) / (nobs(fit) - k - 1)"},
    ),
    on_fit(
        "cross-validation",
        "set.seed(1); cross.validate(fit)",
        seeded(lambda d, fit: fit.cross_validate()),
        "result$cv.r.squared",
        large=200_000,
        target=10,
        in_r=False,
        peers={"R by hand": FOLDS_IN_R},
    ),
    on_fit(
        "relweights",
        "relweights(fit)",
        lambda d, fit: fit.relweights(),
        "result$Weights",
        large=200_000,
        in_r=False,
        peers={"R by hand": WEIGHTS_IN_R},
    ),
    on_fit("lmg", "lmg(fit)", lambda d, fit: fit.lmg(), "result", 15, large=200_000, in_r=False),
    Case(
        "step of a glm",
        table(12),
        "step(fit, trace = 0)",
        lambda d, fit: fit.step(trace=0),
        "coef(result)",
        setup="fit <- glm(y > 0 ~ ., binomial, d)",
        python_setup=lambda d: {"fit": rlike.glm("y > 0 ~ .", "binomial", d)},
        small=100,
        large=10_000,
    ),
    Case(
        "regsubsets",
        table(25),
        "summary(regsubsets(y ~ ., d, nvmax = 25))",
        lambda d: rlike.regsubsets("y ~ .", d, nvmax=25).summary(),
        "result$bic",
        setup="library(leaps)",
        large=100_000,
    ),
    Case(
        "leaps",
        table(15),
        "leaps(d[-1], d$y, nbest = 2)",
        lambda d: rlike.leaps(d.iloc[:, 1:], d["y"], nbest=2),
        "result$Cp",
        setup="library(leaps)",
        large=100_000,
    ),
    Case(
        "lm.ridge",
        table(30),
        "lm.ridge(y ~ ., d, lambda = 0:20)",
        lambda d: rlike.lm_ridge("y ~ .", d, lambda_=range(21)),
        "result$GCV",
        setup="library(MASS)",
        large=200_000,
    ),
    Case(
        "cv.glm",
        table(9),
        "set.seed(1); cv.glm(d, fit, K = 10)",
        seeded(lambda d, fit: rlike.cv_glm(d, fit, k=10)),
        "result$delta",
        setup="library(boot); fit <- glm(y ~ ., data = d)",
        python_setup=lambda d: {"fit": rlike.glm("y ~ .", data=d)},
        large=30_000,
    ),
]
