# Weighted least squares and Box-Cox
library(MASS); library(lmtest)
d <- read.table(text = "x y
1 2.1
2 3.9
3 6.8
4 7.1
5 12.3
6 10.9
7 18.2", header = TRUE)
m1 <- lm(y ~ x, d)
bptest(m1)
w <- 1 / fitted(lm(abs(resid(m1)) ~ d$x))^2
m2 <- lm(y ~ x, data = d, weights = w)
summary(m2)$coefficients["x", "Std. Error"]
bc <- boxcox(m1, lambda = seq(-1, 1, .1), plotit = FALSE)
(lambda <- bc$x[which.max(bc$y)])
b0 <- coef(m1)[1]; b1 <- coef(m1)[2]
d$yhat <- b0 + b1 * d$x
Sxx <- sum(d$x^2) - sum(d$x)^2 / length(d$x)
d <- transform(d, res = y - yhat)
d
par(mfrow = c(2, 2)); plot(m1)
qqnorm(resid(m1)); qqline(resid(m1))
cat(sprintf("slope %.3f\n", b1))
r <- tryCatch(solve(matrix(0, 2, 2)), error = function(e) "singular")
r
