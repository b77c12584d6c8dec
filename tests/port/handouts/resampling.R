library(boot)
library(ISLR)
boot.fn <- function(data, index) coef(lm(mpg ~ horsepower, data = data, subset = index))
set.seed(1)
boot.fn(Auto, sample(392, 392, replace = T))
b <- boot(Auto, boot.fn, R = 10)
b
train <- sample(392, 196)
fit <- lm(mpg ~ horsepower, data = Auto, subset = train)
mean((Auto$mpg - predict(fit, Auto))[-train]^2)
cv.error <- rep(0, 3)
for (i in 1:3) {
  glm.fit <- glm(mpg ~ poly(horsepower, i), data = Auto)
  cv.error[i] <- cv.glm(Auto, glm.fit, K = 5)$delta[1]
}
cv.error
