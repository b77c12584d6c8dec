"""The lesser functions around a model. Those that do the same kind of thing share a case."""

import pandas as pd

from benchmarks.case import Case, regression_table

FITS = """
library(splines); library(MASS); library(car); library(lmtest); library(sandwich)
fit <- lm(y ~ x1 + x2 * g, d, weights = w); smaller <- lm(y ~ x1, d, weights = w)
x <- cbind(1, d$x1, d$x2)
"""
LOGISTIC = "library(MASS); fit <- glm(y > 0 ~ x1 + g, binomial, d)"
FAMILIES = "binomial poisson gaussian Gamma inverse.gaussian quasi quasibinomial quasipoisson"
CONTRASTS = "contr.treatment contr.sum contr.helmert contr.SAS contr.poly contr.sdif"


def table(rng, n):
    g = pd.Categorical(rng.permutation(n) % 3)
    return {"d": regression_table(rng, n, 3).assign(g=g, w=rng.uniform(0.5, 2, n))}


def case(name, code=None, answer="result", large=100_000, setup=FITS, **options):
    """Without `code`, the name is the code."""
    name, code = (name, code) if code else (name.partition("(")[0], name)
    return Case(name, table, code, answer=answer, large=large, setup=setup, **options)


def each_of(functions, arguments):
    return f"list({', '.join(f'{name}({arguments})' for name in functions.split())})"


def together(functions, arguments, answer="lengths(result)", large=None, **options):
    name = functions.replace(" ", ", ")
    return case(name, each_of(functions, arguments), answer, large, **options)


def refitted(functions):
    """A fit keeps its leverages, so the fit is in the time."""
    code = f"fit <- lm(y ~ x1 + x2 * g, d); {each_of(functions, 'fit')}"
    return code, "head(unlist(result, use.names = FALSE))"


CASES = [
    case("contrast matrices", each_of(CONTRASTS, "5"), large=None),
    case("glm families", each_of(FAMILIES, ""), "length(result)", None),
    case("C and contrasts", "contrasts(C(d$g, contr.sum))", large=None),
    case("I and offset", "lm(y ~ I(x1^2) + offset(x2), d)", "coef(result)"),
    case("terms(y ~ x1 * g + x2)", answer="attr(result, 'order')", large=None),
    case("reformulate(c('x1', 'g'), 'y')", answer="length(result)", large=None),
    case("update.formula(y ~ x1 + g, . ~ . - g + x2)", answer="length(result)", large=None),
    case(
        "drop.terms and delete.response",
        "delete.response(drop.terms(terms(fit), 1, keep.response = TRUE))",
        "attr(result, 'order')",
        None,
    ),
    case(
        "add.scope and drop.scope",
        "c(add.scope(terms(smaller), terms(fit)), drop.scope(terms(fit)))",
        "nchar(result)",
        None,
    ),
    case("get_all_vars(y ~ log(w) + g, d)", answer="result$w"),
    together("model.response model.weights model.offset", "fit$model"),
    case("model.extract(fit$model, 'weights')", large=None),
    together("case.names variable.names labels getCall na.action weights df.residual", "fit"),
    together("glm.control loess.control", "", "length(result)"),
    case("polym(d$x1, d$x2, degree = 2)", answer="result[1:9, ]"),
    case("splineDesign(-9:9, d$x1)", answer="result[1:9, ]"),
    case("lm.wfit(x, d$y, d$w)", answer="result$coefficients"),
    case("ls.print(lsfit(x[, -1], d$y))", answer="result$coef.table"),
    case("hat(x[, -1])"),
    case("weighted.residuals(fit)"),
    case("simulate(fit, 5)"),
    case("summary.lm(fit)", answer="coef(result)"),
    case("residuals.lm(fit, 'pearson')"),
    case("predict.lm(fit, d, se.fit = TRUE)", answer="result$se.fit"),
    together("confint.lm confint.default Confint coefci", "fit", "result"),
    case("summary.aov(aov(y ~ x1 + g, d))", answer="result[[1]]$`Sum Sq`"),
    case("replications(~ g, d)"),
    case("alias(lm(y ~ x1 + I(2 * x1), d))", answer="as.numeric(result$Complete)"),
    case("summary.glm(fit)", answer="coef(result)", setup=LOGISTIC),
    case("predict.glm(fit, d)", setup=LOGISTIC),
    case("residuals.glm(fit, 'pearson')", setup=LOGISTIC),
    case("family(fit)", answer="nchar(result$link)", large=None, setup=LOGISTIC),
    case("dose.p(fit)", large=None, setup=LOGISTIC),
    case("predict.loess", "predict(fit, d)", large=5_000, setup="fit <- loess(y ~ x1, d)"),
    case("lm.influence and influence", *refitted("lm.influence influence")),
    case("dfbeta", *refitted("dfbeta")),
    case("stdres and studres", *refitted("stdres studres")),
    case("PRESS and loo.fitted", *refitted("PRESS loo.fitted"), in_r=False),
    case("sandwich and vcovHC", *refitted("sandwich vcovHC"), large=50_000),
    case("dropterm(fit)", answer="result$AIC"),
    case("addterm(smaller, ~ . + x2 + g)", answer="result$AIC"),
    case("compareCoefs(fit, smaller)", large=None),
    case("matchCoefs(fit, 'g')", answer="nchar(result)", large=None),
    case("faraway::sumary(fit)", answer="0"),
    case(
        "select(ridge)",
        answer="0",
        large=None,
        setup=f"{FITS}ridge <- lm.ridge(y ~ ., d, lambda = 0:9)",
    ),
    case(
        "faraway::maxadjr(found)",
        large=None,
        setup="found <- leaps::leaps(d[2:4], d$y, method = 'adjr2')",
    ),
    case(
        "testTransform(found, 1)",
        answer="result$LRT",
        setup=f"{FITS}found <- powerTransform(w ~ x1, d)",
        large=20_000,
        tolerance=1e-4,
    ),
    together("bcPower yjPower basicPower", "d$w, 0.3", "result", 100_000),
    together("contr.Treatment contr.Sum contr.Helmert", "5", "result"),
    case("summary.manova(manova(cbind(y, x3) ~ x1 + g, d))", answer="result$stats[1:2, ]"),
    case("Manova(lm(cbind(y, x3) ~ x1 + g, d))", answer="result$SSPE"),
    together("S brief", "fit", "0"),
    case("sigmaHat(fit)", large=None),
    case("whichNames(c('3', '7'), d)", large=None),
    case("encomptest(y ~ x1, y ~ x2, data = d)", answer="result$F"),
    case("boot::glm.diag(glm(y > 0 ~ x1, binomial, d))", answer="result$cook"),
    case("boot::inv.logit(d$y)"),
    case("make.link('probit')$linkinv(d$x1)"),
    case("negative.binomial(2)$variance(d$w)", large=None),
    case("ksmooth(d$x1, d$y, 'normal')", answer="result$y", large=5_000),
    together("lmsreg ltsreg", "y ~ x1, d", "sapply(result, coef)", 1_000),
    case("logit and ilogit", "logit(faraway::ilogit(d$y))"),
    together("psi.huber psi.hampel psi.bisquare", "d$y", "result", 100_000),
]
