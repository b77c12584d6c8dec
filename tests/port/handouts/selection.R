library(leaps)
state <- data.frame(state.x77, row.names = state.abb)
colnames(state)[c(4, 6)] <- c("Life", "Grad")
round(cor(state[, 1:4]), 2)
pairs(state[, -8])
all <- regsubsets(Life ~ ., data = state)
rs <- summary(all)
rs$which[which.min(rs$cp), ]
plot(2:8, rs$cp, xlab = "Parameters", ylab = "Cp"); abline(0, 1)
null <- lm(Life ~ 1, data = state)
full <- lm(Life ~ ., data = state)
fwd <- step(null, scope = list(lower = null, upper = full), direction = "forward", trace = 0)
formula(fwd)
g <- update(full, . ~ . - Area)
AIC(g, full)
h <- lm.influence(g)$hat
rev(sort(h))[1:3]
h[h > 2 * mean(h)]
options(digits = 4)
shapiro.test(residuals(g))
