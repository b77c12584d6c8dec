# Measures the constants in rlike/numerics/loess_statistics.py from the output of R's loess.
#
# Cleveland and Grosse (1991) approximate each delta by n - trace * exp(a z^b (1 - z)^c g(z)). Taking
# logarithms twice makes that linear in log(a), b, c and log(g), which is a cubic between knots.
set.seed(1)
options(warn = -1)
n <- 150
knots <- c(0, 0.1204, 0.2017, 0.2815, 0.3705, 0.4536, 0.5591, 0.7132, 0.8751, 1)

observe <- function(d, degree, span) {
  x <- matrix(runif(n * d), n)
  fit <- loess(rnorm(n) ~ x, span = span, degree = degree, surface = "direct")
  terms <- choose(d + degree, d)
  z <- (sqrt(terms / fit$trace.hat) - sqrt(terms / n)) / (1 - sqrt(terms / n))
  excess <- (n - c(fit$one.delta, fit$two.delta)) / fit$trace.hat
  data.frame(kind = paste(degree, d, 1:2), z = z, response = log(log(excess)))
}

grid <- expand.grid(d = 1:4, degree = 1:2, span = exp(seq(log(0.025), log(4), length.out = 90)))
grid <- subset(grid, span * n > choose(d + degree, d) + 2)
seen <- do.call(rbind, Map(observe, grid$d, grid$degree, grid$span))
seen <- subset(seen, z > 0.001 & z < 0.999)

cubic <- function(levels, slopes) splinefunH(knots, levels, slopes)(seen$z)
unit <- diag(length(knots))
levels <- apply(unit[, -1], 2, cubic, slopes = 0 * knots)
slopes <- apply(unit, 2, cubic, levels = 0 * knots)
fit <- lm(response ~ 0 + kind + levels + slopes + kind:log(z) + kind:log(1 - z), seen)

cat("residual standard error", sigma(fit), "\n")
part <- function(pattern) unname(coef(fit)[grepl(pattern, names(coef(fit)))])
shape <- cbind(exp(part("^kind[^:]*$")), part("log\\(z"), part("log\\(1"))
print(`rownames<-`(shape, sort(unique(seen$kind))), digits = 12)
print(cbind(knots, c(0, part("^levels")), part("^slopes")), digits = 12)
