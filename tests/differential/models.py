"""Random models on awkward data: NAs, ties, weights, empty cells and extreme scales."""

import re

TERMS = """x | z | t | a | b | o | l | s | a * b | a:b | x * a | x:a | x:z | a / x
    | x %in% b | (x + z + b)^2 | x * o | m
    | log(abs(z) + 1) | I(x^2) | I(2 * x) | poly(t, 2) | scale(x) | factor(t) | cut(t, 2)
    | I(x > median(x)) | splines::ns(x, 2) | splines::bs(x, 4) | C(a, contr.sum) | offset(t / 10)
    | poly(x, z, degree = 2) | cbind(x, z) | relevel(b, "2") | l:s | l * x | sqrt(m) | a:o:z
    | poly(z, 3, raw = TRUE) | interaction(b, l) | as.numeric(o) | ifelse(l, z, 0) | s / b"""
ARGUMENTS = """weights = w | weights = t | subset = t > 1 | subset = -c(2, 5) | subset = a != "p"
    | na.action = na.exclude | offset = t / 5 | subset = !is.na(m)"""
CONTRASTS = "'contr.sum', 'contr.poly' | 'contr.helmert', 'contr.poly' | 'contr.SAS', 'contr.sum'"
VERBS = """fit | summary(fit) | summary(fit) | anova(fit) | confint(fit) | vcov(fit) | drop1(fit)
    | head(resid(fit)) | head(fitted(fit)) | c(AIC(fit), BIC(fit), deviance(fit), nobs(fit))
    | logLik(fit) | extractAIC(fit) | head(model.matrix(fit), 3) | predict(fit, d[1:3, ])
    | predict(fit, d[4:5, ], se.fit = TRUE) | head(predict(fit, type = "terms"), 3) | step(fit)
    | head(hatvalues(fit)) | head(rstandard(fit)) | head(rstudent(fit)) | head(cooks.distance(fit))
    | head(dffits(fit)) | head(dfbetas(fit), 3) | head(covratio(fit)) | update(fit, . ~ . + t)
    | add1(fit, ~ . + o + t) | anova(update(fit, . ~ . + o), fit) | car::vif(fit) | car::Anova(fit)
    | car::Anova(fit, type = 3) | car::outlierTest(fit) | alias(fit) | formula(fit)
    | lmtest::coeftest(fit, sandwich::vcovHC(fit)) | as.data.frame(broom::tidy(fit))
    | predict(fit, new) | predict(fit, new, type = "terms", se.fit = TRUE) | dummy.coef(fit)
    | head(resid(fit, "partial"), 3) | head(resid(fit, "pearson")) | head(model.frame(fit), 3)
    | summary(fit, correlation = TRUE) | step(fit, ~ . + o + z, k = 3) | head(effects(fit))
    | MASS::stepAIC(fit, ~ .^2, trace = 0)$anova | MASS::dropterm(fit) | sigma(fit)
    | head(dfbeta(fit), 3) | lapply(lm.influence(fit), head, 3) | head(MASS::studres(fit))
    | as.data.frame(broom::glance(fit)) | faraway::sumary(fit) | lmtest::lrtest(fit)
    | lmtest::waldtest(fit) | car::linearHypothesis(fit, names(coef(fit))[1]) | fit$xlevels
    | sandwich::vcovHC(fit, "HC1") | car::compareCoefs(fit, update(fit, . ~ . + z))
    | head(weights(fit)) | fit$contrasts | fit$qr$pivot | summary(fit)$df
    | head(simulate(fit, 1, 1))"""
LINEAR_VERBS = """predict(fit, d[1:3, ], interval = "prediction") | drop1(fit, test = "F")
    | predict(fit, d[2:3, ], interval = "confidence", level = 0.9) | car::ncvTest(fit)
    | lmtest::bptest(fit) | summary(aov(formula(fit), d)) | summary(influence.measures(fit))
    | lmtest::dwtest(fit) | car::hccm(fit) | add1(fit, ~ . + z + s, test = "F") | labels(fit)
    | predict(fit, new, interval = "prediction", weights = 2) | summary(fit)$fstatistic
    | lmtest::resettest(fit) | lmtest::bgtest(fit) | head(rstandard(fit, type = "predictive"))
    | MASS::boxcox(update(fit, m ~ .), -1:1, plotit = FALSE) | logLik(fit, REML = TRUE)"""
GLM_VERBS = """anova(fit, test = "Chisq") | drop1(fit, test = "LRT") | drop1(fit, test = "Rao")
    | predict(fit, new, type = "response", se.fit = TRUE) | head(resid(fit, "working")) | fit$iter
    | confint.default(fit) | head(rstandard(fit, type = "pearson")) | summary(fit, dispersion = 2)
    | car::Anova(fit, test.statistic = "Wald") | car::Anova(fit, test.statistic = "F")
    | add1(fit, ~ . + z, test = "Chisq") | anova(fit, test = "F") | fit$null.deviance"""
MULTIPLE_VERBS = """fit | summary(fit) | anova(fit) | anova(fit, test = "Wilks") | vcov(fit)
    | confint(fit) | head(resid(fit), 3) | predict(fit, new) | deviance(fit) | sigma(fit)
    | anova(update(fit, . ~ . + o), fit) | summary(aov(formula(fit), d)) | head(hatvalues(fit))
    | head(rstandard(fit), 3) | summary(manova(formula(fit), d))"""
AOV_TERMS = "a | b | o | s | a * b | a * s | o / b | factor(t) | (a + b + s)^2 | factor(l)"
AOV_VERBS = """fit | summary(fit) | TukeyHSD(fit) | TukeyHSD(fit, ordered = TRUE, conf.level = 0.9)
    | model.tables(fit) | model.tables(fit, "means") | coef(fit) | summary.lm(fit) | anova(fit)
    | drop1(fit, ~ ., test = "F") | confint(fit) | dummy.coef(fit) | car::Anova(fit) | vcov(fit)
    | model.tables(fit, se = TRUE) | summary(fit, intercept = TRUE) | predict(fit, new)"""
SMOOTH_TERMS = "x | z | log(z + 3) | m"
ROBUST_VERBS = "fit | summary(fit) | predict(fit, new) | head(resid(fit)) | head(fitted(fit))"
FITTERS = {
    "MASS::rlm": "maxit = 50 | psi = MASS::psi.bisquare | weights = t | scale.est = 'Huber'",
    "loess": "span = 0.9 | degree = 1 | family = 'symmetric' | weights = t | surface = 'direct'",
}
FAMILIES = """hit ~ binomial | hit ~ binomial('probit') | hit ~ binomial('cloglog') | y ~ gaussian
    | cbind(counts, 12 - counts) ~ binomial | cbind(counts, 12 - counts) ~ quasibinomial
    | counts ~ poisson | counts ~ quasipoisson | counts + 1 ~ Gamma('log') | counts + 1 ~ Gamma
    | counts + 1 ~ inverse.gaussian('log') | counts ~ poisson('sqrt')
    | counts + 1 ~ gaussian('log')"""
TESTS = """t.test(U, V, SIDE) | t.test(U ~ G, d, var.equal = TRUE) | t.test(U, mu = 1, LEVEL)
    | t.test(U, V, paired = TRUE, SIDE) | wilcox.test(U ~ G, d, SIDE) | wilcox.test(U, mu = 1)
    | wilcox.test(U, V, paired = TRUE) | wilcox.test(U, V, conf.int = TRUE, LEVEL)
    | var.test(U, V, SIDE, LEVEL) | bartlett.test(U ~ F, d) | fligner.test(U ~ F, d)
    | kruskal.test(U ~ F, d) | oneway.test(U ~ F, d) | shapiro.test(U) | ks.test(U, V, SIDE)
    | ks.test(U, "pnorm", 1, 2) | cor.test(U, V, SIDE, LEVEL) | cor.test(U, V, method = "k", SIDE)
    | cor.test(U, V, method = "s", SIDE) | chisq.test(F, G) | chisq.test(table(F))
    | fisher.test(table(d$b, d$l), SIDE, LEVEL) | fisher.test(F, G) | mcnemar.test(d$b, d$l)
    | prop.test(table(F, G)) | binom.test(sum(d$l), nrow(d), 0.4, SIDE) | car::leveneTest(U, F)
    | pairwise.t.test(U, F, ADJUST) | pairwise.wilcox.test(U, F, ADJUST) | p.adjust(d$m / 9, ADJUST)
    | cor(cbind(U, V, d$m), use = "pairwise", method = "spearman") | lowess(d$z, d$x, 0.5)$y
    | summary(leaps::regsubsets(y ~ x + z + t + m + l + o, d, SEARCH))[c("outmat", "cp", "bic")]
    | MASS::lm.ridge(y ~ x + z + t, d, lambda = c(0, 2))"""
SLOTS = {
    "U": "d$x | d$z | d$y | d$m | d$t",
    "V": "d$counts | rev(d$z) | rev(d$m)",
    "F": "d$a | d$o | factor(d$s)",
    "G": "d$b | d$l",
    "SIDE": "alternative = 'two.sided' | alternative = 'less' | alternative = 'g'",
    "LEVEL": "conf.level = 0.9 | conf.level = 0.99",
    "ADJUST": "'holm' | 'BH' | 'hommel' | 'bonferroni' | 'BY'",
    "SEARCH": "nbest = 2 | method = 'forward' | method = 'backward' | nvmax = 3, force.in = 2",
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
        "d$hit <- as.numeric(d$z + rlogis(nrow(d)) * 3 > 1.5)",
        "for (v in c('x', 'y', 'z', 'm', 'w', 'counts', 'hit')) d[[v]] <- d[[v]] * nudge",
        "new <- transform(d[c(4, 2, 7), ], x = x / 2, z = z * 0.9, a = as.character(a))",
    ]


def fitting(rng, function, response, terms, extra=(), arguments=ARGUMENTS):
    """Lines that fit a model of a few of the terms, with a few of the arguments."""
    terms = rng.sample(options_in(terms), rng.randint(1, 2 if function == "loess" else 3))
    terms += ["0"] * (rng.random() < 0.15 and function != "loess")
    chosen = rng.sample(options_in(arguments), rng.choice([0, 0, 1, 2]))
    distinct = {each.split()[0]: each for each in chosen}.values()
    inside = ", ".join([f"{response} ~ {' + '.join(terms)}", "data = d", *distinct, *extra])
    coding = f"options(contrasts = c({rng.choice(options_in(CONTRASTS))}))"
    return [coding] * (rng.random() < 0.2) + [f"rm(fit); fit <- {function}({inside})"]


def linear(rng):
    return fitting(rng, "lm", "y", TERMS), f"{VERBS} | {LINEAR_VERBS}"


def generalized(rng):
    response, family = rng.choice(options_in(FAMILIES)).split(" ~ ")
    return fitting(rng, "glm", response, TERMS, [f"family = {family}"]), f"{VERBS} | {GLM_VERBS}"


def multiple(rng):
    return fitting(rng, "lm", "cbind(y, counts)", TERMS), MULTIPLE_VERBS


def designed(rng):
    return fitting(rng, "aov", "y", AOV_TERMS), AOV_VERBS


def robust(rng):
    function, arguments = rng.choice(list(FITTERS.items()))
    return fitting(rng, function, "y", SMOOTH_TERMS, arguments=arguments), ROBUST_VERBS


def tests(rng):
    slot = re.compile(rf"\b({'|'.join(SLOTS)})\b")
    return [], slot.sub(lambda match: rng.choice(options_in(SLOTS[match[1]])), TESTS)


def script(rng):
    """Lines that fit a model, and statements that print."""
    kinds = {linear: 7, generalized: 5, multiple: 1, designed: 2, robust: 2, tests: 3}
    setup, statements = rng.choices(list(kinds), list(kinds.values()))[0](rng)
    statements = options_in(statements)
    return [*data(rng), *setup], rng.sample(statements, min(8, len(statements)))
