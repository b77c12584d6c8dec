"""The second lecture: Barbara Kitchenham's "Correlation and Regression", slide by slide.

    python examples/effort.py [projects.csv]

Without a file it uses a SIMULATED table, so the numbers are not those of the slides. The real one
is in B. A. Kitchenham and N. R. Taylor, "Software project development cost estimation", Journal of
Systems and Software 5 (1985). The columns are effort (person-months), loc (lines of code), dur
(months) and co (company 1, 2 or 3). Figures are saved in the folder effort-figures.
"""

import sys
from pathlib import Path

import numpy as np

import rlike as rl
from rlike import c, lm, show

path = Path(sys.argv[1] if sys.argv[1:] else Path(__file__).with_name("simulated_projects.csv"))
print("Data:", path.name)
iclbt = rl.read_csv(path)
figures = {}

# Pearson's correlation on the small data set, then without point A (row 7) or point B (row 6).
icl = iclbt.head(10)
figures["small"] = rl.plot("effort ~ loc", data=icl, main="Small data set")
rl.text(icl.loc[[7, 6], "loc"], icl.loc[[7, 6], "effort"], ["A", "B"], pos=2)
samples = [icl, icl.drop(7), icl.drop(6)]
for sample in samples:
    show(rl.cor_test("~ loc + effort", data=sample))

# Fisher's z and its interval.
show(rl.fisher_z_test(rl.cor(icl["loc"], icl["effort"]), len(icl)))

# Spearman's rho and Kendall's tau.
for method in ["spearman", "kendall"]:
    for sample in samples:
        show(rl.cor_test("~ loc + effort", data=sample, method=method))

# Outliers in two dimensions.
figures["relplot"] = rl.relplot("effort ~ loc", data=icl)
show(figures["relplot"])
figures["mgv"] = rl.outmgv("effort ~ loc", data=icl)
show(figures["mgv"])

# Robust correlations. The slides' interval was drawn with the sampler of R before 3.6.
show(rl.wincor("effort ~ loc", data=icl))
show(rl.pbcor("effort ~ loc", data=icl))
rl.set_seed(1, sample_kind="Rounding")
show(rl.corb("effort ~ loc", data=icl, corfun=rl.pbcor, nboot=599))
rl.set_seed(1, sample_kind="Rejection")
show(rl.scor_mgv("effort ~ loc", data=icl))

# Both outlier methods on the full data set.
figures["relplot-full"] = rl.relplot("effort ~ loc", data=iclbt)
show(figures["relplot-full"])
figures["mgv-full"] = rl.outmgv("effort ~ loc", data=iclbt)
show(figures["mgv-full"])

# For standardized normal variables, the slope is the correlation.
for rho in [0.6, 0.9]:
    x = rl.rnorm(200)
    y = rho * x + np.sqrt(1 - rho**2) * rl.rnorm(200)
    figures[f"normal-{rho}"] = rl.plot(x, y, main=f"rho = {rho}")
    rl.abline(lm("y ~ x"))

# Least squares by hand: the coefficients and the diagonal of the hat matrix.
X = np.column_stack([np.ones(len(iclbt)), iclbt["loc"]])
solver = np.linalg.inv(X.T @ X) @ X.T
show(solver @ iclbt["effort"])
show(np.diag(X @ solver)[:6])

# The same from lm, with its three kinds of residual and the leave-one-out fitted values.
simple = lm("effort ~ loc", data=iclbt)
show(simple)
by_row = rl.data_frame(
    hat=simple.hatvalues(),
    residual=simple.residuals(),
    standardized=simple.rstandard(),
    studentized=simple.rstudent(),
    left_out=simple.loo_fitted(),
)
show(by_row.head(6))
show(simple.outlier_test())

# The least-squares line, the Theil-Sen line, and the fit on the log scale.
figures["lines"] = rl.plot("effort ~ loc", data=iclbt)
rl.abline(simple)
rl.abline(rl.tsreg("effort ~ loc", iclbt), lty=2)
rl.legend("topleft", ["Least squares", "Theil-Sen"], lty=[1, 2])
figures["logs"] = rl.plot("log(effort) ~ log(loc)", data=iclbt)
rl.abline(lm("log(effort) ~ log(loc)", data=iclbt))

# The slides make the factor by recycling 1, 2, 3 down the rows, which scrambles the companies.
# Their diagnostics come from that copy, and so do these. The right way is factor(iclbt["co"]).
scrambled = iclbt.assign(co=rl.factor(np.resize([1, 2, 3], len(iclbt))))
iclbt["co"] = rl.factor(iclbt["co"])
fit = lm("log(effort) ~ log(loc) + log(dur) + co", data=scrambled)
show(fit.summary())

# Diagnostics.
figures["qq"] = rl.qq_plot(fit)
figures["residuals"] = rl.residual_histogram(fit)
figures["components"] = rl.cr_plots(fit)
show(fit.ncv_test())
figures["spread-level"] = rl.spread_level_plot(fit)
show(figures["spread-level"])
show(fit.vif())

# Outliers, leverage and influence.
figures["cook"] = rl.plot(fit, which=4)
show(fit.outlier_test())
figures["added-variables"] = rl.av_plots(fit)
figures["influence"] = rl.influence_plot(fit)
show(figures["influence"])
reduced = fit.update(subset=-c(7, 16))
show(reduced.summary())
figures["influence-reduced"] = rl.influence_plot(reduced)
show(figures["influence-reduced"])

# Dummy variables, with the true companies: parallel lines, then interactions.
figures["companies"] = rl.fitted_lines(lm("log(effort) ~ co + log(loc)", data=iclbt))
full = lm("log(effort) ~ co * (log(dur) + log(loc))", data=iclbt)
show(full.summary())

# Removing variables: stepwise, and all possible regressions.
chosen = full.step()
show(c(AIC=chosen.aic(), AICc=chosen.aicc()))
show(rl.summary(rl.regsubsets("log(effort) ~ log(loc) + log(dur) + co", data=iclbt)))

# Cross-validation and relative importance.
rl.set_seed(1)
show(chosen.cross_validate())
show(lm("log(effort) ~ log(loc) + log(dur)", data=iclbt).relweights())

# Lowess for one predictor, and for two.
for predictor in ["loc", "dur"]:
    figures[f"lowess-{predictor}"] = rl.plot(f"effort ~ {predictor}", data=iclbt)
    rl.lines(rl.lowess(iclbt[predictor], iclbt["effort"]))
figures["surface"] = rl.lplot("log(effort) ~ log(loc) + log(dur)", data=iclbt)
show(figures["surface"])

# Kernel regression, and Theil-Sen with two predictors.
figures["kernel"] = rl.plot(rl.kerreg("effort ~ loc", iclbt))
show(rl.tsreg("effort ~ loc + dur", iclbt).coef())

folder = Path("effort-figures")
folder.mkdir(exist_ok=True)
for name, figure in figures.items():
    figure.save(folder / f"{name}.png")
