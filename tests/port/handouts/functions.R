# Cross-validation
rmse <- function(actual, predicted) sqrt(mean((actual - predicted)^2))

# k-fold error of a polynomial
cv.poly <- function(data, degree, k = 5) {
  folds <- sample(rep(1:k, length.out = nrow(data)))
  errs <- c()
  for (i in 1:k) {
    train <- data[folds != i, ]
    test <- data[folds == i, ]
    m <- lm(dist ~ poly(speed, degree), data = train)
    errs <- c(errs, rmse(test$dist, predict(m, newdata = test)))
  }
  return(mean(errs))
}
set.seed(1)
cv <- sapply(1:4, function(d) cv.poly(cars, d))
names(cv) <- paste0("deg", 1:4)
cv
best <- which.min(cv)
if (best == 1) {
  cat("A line will do\n")
} else if (best == 2) {
  cat("Quadratic\n")
} else cat("Degree", best, "\n")
describe <- function(x, digits = 2, ...) {
  if (!is.numeric(x)) stop("not numeric")
  out <- list(mean = round(mean(x, ...), digits), n = length(x))
  out
}
describe(cars$speed)$mean
describe(airquality$Ozone, na.rm = TRUE)
lambda <- 1; steps <- 0
while (lambda > 1e-3) { lambda <- lambda / 2; steps <- steps + 1 }
print(paste("steps:", steps))
