# Matrix algebra by hand
library(faraway)
data(gala)
X <- model.matrix(~ Area + Elevation + Nearest, gala)
y <- gala$Species
XtXi <- solve(t(X) %*% X)
(beta <- XtXi %*% t(X) %*% y)
H <- X %*% XtXi %*% t(X)
e <- y - X %*% beta
n <- nrow(X); p <- ncol(X)
s2 <- sum(e^2) / (n - p)
se <- sqrt(diag(XtXi) * s2)
tval <- beta / se
cbind(Estimate = beta, se, tval, p = 2 * pt(-abs(tval), n - p))
sum(diag(H))
mod <- lm(Species ~ Area + Elevation + Nearest, data = gala)
mod$coef
summary(mod)$sigma
deviance(mod) / mod$df.residual
1 - sum(mod$residuals^2) / sum((y - mean(y))^2)
coef(mod)[2] + c(-1, 1) * qt(0.975, 26) * se[2]
gala[which.max(cooks.distance(mod)), ]
summary(lm(Species ~ Area, data = gala[-16, ]))
