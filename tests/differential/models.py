"""Random models on awkward data: NAs, ties, weights, empty cells and extreme scales."""

TERMS = """x | z | t | a | b | o | l | s | a * b | a:b | x * a | x:a | x:z | a / x
    | x %in% b | (x + z + b)^2 | x * o | m
    | log(abs(z) + 1) | I(x^2) | I(2 * x) | poly(t, 2) | scale(x) | factor(t) | cut(t, 2)
    | I(x > median(x)) | splines::ns(x, 2) | splines::bs(x, 4) | C(a, contr.sum) | offset(t / 10)"""
ARGUMENTS = """weights = w | weights = t | subset = t > 1 | subset = -c(2, 5) | subset = a != "p"
    | na.action = na.exclude | offset = t / 5"""
VERBS = """fit | summary(fit) | summary(fit) | anova(fit) | confint(fit) | vcov(fit) | drop1(fit)
    | head(resid(fit)) | head(fitted(fit)) | c(AIC(fit), BIC(fit), deviance(fit), nobs(fit))
    | logLik(fit) | extractAIC(fit) | head(model.matrix(fit), 3) | predict(fit, d[1:3, ])
    | predict(fit, d[4:5, ], se.fit = TRUE) | head(predict(fit, type = "terms"), 3) | step(fit)
    | head(hatvalues(fit)) | head(rstandard(fit)) | head(rstudent(fit)) | head(cooks.distance(fit))
    | head(dffits(fit)) | head(dfbetas(fit), 3) | head(covratio(fit)) | update(fit, . ~ . + t)
    | add1(fit, ~ . + o + t) | anova(update(fit, . ~ . + o), fit) | car::vif(fit) | car::Anova(fit)
    | car::Anova(fit, type = 3) | car::outlierTest(fit) | alias(fit) | formula(fit)
    | lmtest::coeftest(fit, sandwich::vcovHC(fit)) | as.data.frame(broom::tidy(fit))"""
LINEAR_VERBS = """predict(fit, d[1:3, ], interval = "prediction") | drop1(fit, test = "F")
    | predict(fit, d[2:3, ], interval = "confidence", level = 0.9) | car::ncvTest(fit)
    | lmtest::bptest(fit) | summary(aov(formula(fit), d)) | summary(influence.measures(fit))"""
FAMILIES = {
    "y > median(y, na.rm = TRUE)": "binomial",
    "counts": "poisson",
    "counts + 1": "Gamma('log')",
}


def options_in(text):
    return [each.strip() for each in text.split("|")]


def data(rng):
    n = rng.choice([14, 25, 40, 80])
    scale_x, scale_y = (f"1e{rng.choice([0, 0, 0, rng.randint(-8, 12)])}" for _ in range(2))
    columns = [
        f"x = rnorm({n}) * {scale_x}, z = round(runif({n}, -2, 5), 1), t = sample(5, {n}, TRUE)",
        f"a = factor(sample(c('q', 'p', 'R'), {n}, TRUE), c('q', 'p', 'R', 'unused'))",
        f"b = factor(sample(2, {n}, TRUE, c(0.8, 0.2))), o = ordered(sample(3, {n}, TRUE))",
        f"l = runif({n}) > 0.5, s = sample(c('lo', 'Hi', 'mid'), {n}, TRUE), m = rexp({n})",
        f"w = round(runif({n}) * 4) / 2, counts = rbinom({n}, 12, 0.3)",
    ]
    return [
        f"set.seed({rng.randint(1, 10**6)}); d <- data.frame({', '.join(columns)})",
        f"d$y <- (d$z + d$l + rnorm({n})) * {scale_y}; d$m[c(2, 9)] <- NA"
        + "; d$y[3] <- NA" * (rng.random() < 0.3),
    ]


def script(rng):
    """Lines that fit a model, and statements that print."""
    terms = rng.sample(options_in(TERMS), rng.randint(1, 3)) + ["0"] * (rng.random() < 0.15)
    chosen = rng.sample(options_in(ARGUMENTS), rng.choice([0, 0, 1, 2]))
    arguments = list({each.split()[0]: each for each in chosen}.values())
    function, response, verbs = "lm", "y", options_in(VERBS) + options_in(LINEAR_VERBS)
    if rng.random() < 0.2:
        response, family = rng.choice(list(FAMILIES.items()))
        function, verbs = "glm", options_in(VERBS)
        arguments.append(f"family = {family}")
    call = (
        f"{function}({', '.join([f'{response} ~ ' + ' + '.join(terms), 'data = d', *arguments])})"
    )
    return [*data(rng), f"fit <- NULL; fit <- {call}"], rng.sample(verbs, 8)
