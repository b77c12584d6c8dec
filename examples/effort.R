# The second lecture: Barbara Kitchenham's "Correlation and Regression", in the order of its slides.
#
#     rlike run examples/effort.R [projects.csv]
#
# Without a file it uses a SIMULATED table, so the numbers are not those of the slides. The real one
# is in B. A. Kitchenham and N. R. Taylor, "Software project development cost estimation", Journal
# of Systems and Software 5 (1985). The columns are effort (person-months), loc (lines of code),
# dur (months) and co (company 1, 2 or 3).

library(car)
library(leaps)

path <- c(commandArgs(trailingOnly = TRUE), "examples/simulated_projects.csv")[1]
cat("Data:", basename(path), "\n")
iclbt <- read.csv(path)

# Pearson's correlation on the small data set, then without point A (row 7) or point B (row 6).
icl <- iclbt[1:10, ]
plot(effort ~ loc, data = icl, main = "Small data set")
text(icl$loc[c(7, 6)], icl$effort[c(7, 6)], c("A", "B"), pos = 2)
cor.test(icl$loc, icl$effort)
cor.test(icl$loc[-7], icl$effort[-7])
cor.test(icl$loc[-6], icl$effort[-6])

# Fisher's z and its standard error.
c(z = atanh(cor(icl$loc, icl$effort)), se = 1 / sqrt(nrow(icl) - 3))

# Spearman's rho and Kendall's tau.
for (method in c("spearman", "kendall")) {
  print(cor.test(icl$loc, icl$effort, method = method))
  print(cor.test(icl$loc[-7], icl$effort[-7], method = method))
  print(cor.test(icl$loc[-6], icl$effort[-6], method = method))
}

# Outliers in two dimensions.
relplot(icl$loc, icl$effort, xlab = "loc", ylab = "effort")
outmgv(icl$loc, icl$effort, xlab = "loc", ylab = "effort")

# Robust correlations. The slides' interval was drawn with the sampler of R before 3.6.
wincor(icl$loc, icl$effort)
pbcor(icl$loc, icl$effort)
suppressWarnings(RNGkind(sample.kind = "Rounding"))
corb(icl$loc, icl$effort, corfun = pbcor, nboot = 599)
RNGkind(sample.kind = "Rejection")
scor_mgv(icl$loc, icl$effort)

# Both outlier methods on the full data set.
relplot(iclbt$loc, iclbt$effort, xlab = "loc", ylab = "effort")
outmgv(iclbt$loc, iclbt$effort, xlab = "loc", ylab = "effort")

# For standardized normal variables, the slope is the correlation.
set.seed(1)
par(mfrow = c(1, 2))
for (rho in c(0.6, 0.9)) {
  x <- rnorm(200)
  y <- rho * x + sqrt(1 - rho^2) * rnorm(200)
  plot(x, y, main = paste("rho =", rho))
  abline(lm(y ~ x))
}
par(mfrow = c(1, 1))

# Least squares by hand: the coefficients and the diagonal of the hat matrix.
X <- cbind(1, iclbt$loc)
solve(t(X) %*% X) %*% t(X) %*% iclbt$effort
head(diag(X %*% solve(t(X) %*% X) %*% t(X)))

# The same from lm, with its three kinds of residual and the leave-one-out fitted values.
simple <- lm(effort ~ loc, data = iclbt)
simple
h <- hatvalues(simple)
head(data.frame(
  hat = h, residual = resid(simple), standardized = rstandard(simple),
  studentized = rstudent(simple), left.out = fitted(simple) - resid(simple) * h / (1 - h)
))
outlierTest(simple)

# The least-squares line, the Theil-Sen line, and the fit on the log scale.
plot(effort ~ loc, data = iclbt)
abline(simple)
abline(tsreg(iclbt$loc, iclbt$effort)$coef, lty = 2)
legend("topleft", c("Least squares", "Theil-Sen"), lty = 1:2)
plot(log(effort) ~ log(loc), data = iclbt)
abline(lm(log(effort) ~ log(loc), data = iclbt))

# The slides make the factor by recycling 1, 2, 3 down the rows, which scrambles the companies.
# Their diagnostics come from that copy, and so do these. The right way is factor(iclbt$co).
scrambled <- iclbt
scrambled$co <- factor(rep(1:3, length.out = nrow(iclbt)))
iclbt$co <- factor(iclbt$co)
fit <- lm(log(effort) ~ log(loc) + log(dur) + co, data = scrambled)
summary(fit)

# Diagnostics.
qqPlot(fit)
residualHistogram(fit)
crPlots(fit)
ncvTest(fit)
spreadLevelPlot(fit)
vif(fit)

# Outliers, leverage and influence.
plot(fit, which = 4)
outlierTest(fit)
avPlots(fit)
influencePlot(fit)
reduced <- update(fit, subset = -c(7, 16))
summary(reduced)
influencePlot(reduced)

# Dummy variables, with the true companies: parallel lines, then interactions.
fittedLines(lm(log(effort) ~ co + log(loc), data = iclbt))
full <- lm(log(effort) ~ co * (log(dur) + log(loc)), data = iclbt)
summary(full)

# Removing variables: stepwise, and all possible regressions.
chosen <- step(full)
c(AIC = AIC(chosen), AICc = AICc(chosen))
summary(regsubsets(log(effort) ~ log(loc) + log(dur) + co, data = iclbt))$outmat

# Cross-validation and relative importance.
set.seed(1)
cross.validate(chosen)
relweights(lm(log(effort) ~ log(loc) + log(dur), data = iclbt))

# Lowess for one predictor, and for two.
plot(effort ~ loc, data = iclbt)
lines(lowess(iclbt$loc, iclbt$effort))
plot(effort ~ dur, data = iclbt)
lines(lowess(iclbt$dur, iclbt$effort))
lplot(log(iclbt[, c("loc", "dur")]), log(iclbt$effort))

# Kernel regression, and Theil-Sen with two predictors.
smooth <- kerreg(iclbt$loc, iclbt$effort, xlab = "loc", ylab = "effort")
tsreg(iclbt[, c("loc", "dur")], iclbt$effort)$coef
