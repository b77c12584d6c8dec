# The first lecture: correlation and regression for two variables.
# Ten communities, with their accidents (hundreds), licensed vehicles (thousands) and police.

accidents <- c(1, 4, 5, 4, 3, 4, 2, 1, 4, 2)
vehicles <- c(4, 10, 15, 12, 8, 16, 5, 7, 9, 10)
police <- c(20, 6, 2, 8, 9, 8, 12, 15, 10, 10)
community <- data.frame(label = letters[1:10], accidents, vehicles, police)
community

# The correlation is the mean product of z-scores, taken with divisor N.
z <- function(x) (x - mean(x)) / sqrt(mean((x - mean(x))^2))
r <- mean(z(accidents) * z(vehicles))
r
cor(accidents, vehicles)

# The share of variance that the line explains.
r^2

# The least-squares line in raw scores.
slope <- r * sd(vehicles) / sd(accidents)
c(intercept = mean(vehicles) - slope * mean(accidents), slope = slope)

# The variance and standard error of estimate. summary() divides by N - 2 instead.
variance <- mean((vehicles - mean(vehicles))^2) * (1 - r^2)
round(c(variance = variance, error = sqrt(variance)), 3)

# Rescaling leaves r alone, apart from its sign.
cor(100 * accidents, 3 - vehicles)

# Spearman's correlation is Pearson's on the ranks.
cor(rank(accidents), rank(vehicles))

# The same line from lm.
model <- lm(vehicles ~ accidents, data = community)
plot(vehicles ~ accidents, data = community)
abline(model)
coef(model)
summary(model)

# Two correlations with a third variable bound the correlation between the first two.
r_xw <- cor(accidents, police)
r_yw <- cor(vehicles, police)
room <- sqrt((1 - r_xw^2) * (1 - r_yw^2))
c(lower = r_xw * r_yw - room, upper = r_xw * r_yw + room)

# The partial correlation, holding police constant.
(r - r_xw * r_yw) / room
