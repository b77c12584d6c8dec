"""The first lecture: correlation and regression for two variables."""

from rlike import (
    abline,
    cor,
    cor_bounds,
    data_frame,
    describe_line,
    lm,
    partial_cor,
    plot,
    show,
    z_scores,
)

# Ten communities, with their accidents (hundreds), licensed vehicles (thousands) and police.
community = data_frame(
    label=list("abcdefghij"),
    accidents=[1, 4, 5, 4, 3, 4, 2, 1, 4, 2],
    vehicles=[4, 10, 15, 12, 8, 16, 5, 7, 9, 10],
    police=[20, 6, 2, 8, 9, 8, 12, 15, 10, 10],
)
show(community)
accidents, vehicles, police = community["accidents"], community["vehicles"], community["police"]

# The correlation is the mean product of z-scores, taken with divisor N.
show((z_scores(accidents) * z_scores(vehicles)).mean())
show(cor(accidents, vehicles))

# The share of variance explained, the line in raw scores, and the standard error of estimate.
show(describe_line(accidents, vehicles))

# Rescaling leaves r alone, apart from its sign.
show(cor(100 * accidents, 3 - vehicles))

# Spearman's correlation is Pearson's on the ranks.
show(cor(accidents, vehicles, method="spearman"))

# The same line from lm. Its residual standard error divides by N - 2.
model = lm("vehicles ~ accidents", data=community)
figure = plot("vehicles ~ accidents", data=community)
abline(model)
figure.save("correlation.png")
show(model.coef())
show(model.summary())

# Two correlations with a third variable bound the correlation between the first two.
show(cor_bounds(cor(accidents, police), cor(vehicles, police)))

# The partial correlation, holding police constant.
show(partial_cor(accidents, vehicles, police))
