# Writes simulated_projects.csv: made-up projects with the columns of the second lecture's table.

set.seed(1985)
co <- rep(1:3, c(10, 11, 12))
loc <- round(exp(rnorm(33, 9, 0.85)))
dur <- round(exp(-0.3 + 0.3 * log(loc) + rnorm(33, 0, 0.35)), 1)
effort <- round(exp(-5 + 0.7 * log(loc) + 0.6 * log(dur) + c(0, 1.1, 0.2)[co] + rnorm(33, 0, 0.55)), 1)
company <- paste0("simulated_", LETTERS[co])
projects <- data.frame(project = 1:33, effort, loc, dur, co, company)
write.csv(projects, "simulated_projects.csv", row.names = FALSE, quote = FALSE)
