## Sampling distribution of the slope
set.seed(42)
n <- 30; B <- 40
beta.0 <- 2; beta.1 <- 0.5; sigma <- 1.5
x <- seq(0, 10, length = n)
slopes <- numeric(B)
covered <- rep(NA, B)
est <- matrix(0, nrow = B, ncol = 2)
for (b in 1:B) {
  # new errors each time
  y <- beta.0 + beta.1 * x + rnorm(n, 0, sigma)
  fit <- lm(y ~ x)
  slopes[b] <- coef(fit)[2]
  est[b, ] <- coef(fit)
  ci <- confint(fit)[2, ]
  covered[b] <- ci[1] < beta.1 & beta.1 < ci[2]
}
mean(slopes); sd(slopes)
sigma / sqrt(sum((x - mean(x))^2))
mean(covered)
colMeans(est)
hist(slopes, prob = TRUE, breaks = 20, main = "", xlab = expression(hat(beta)[1]))
curve(dnorm(x, beta.1, sd(slopes)), add = TRUE, col = "darkorange")
t.stats <- replicate(40, {
  z <- rnorm(10)
  mean(z) / (sd(z) / sqrt(10))
})
quantile(t.stats, c(.025, .975))
