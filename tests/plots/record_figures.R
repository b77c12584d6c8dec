# Records what R itself plots for each call below:  Rscript record_figures.R > figures.json
# For every panel it keeps the points, the curves, the straight lines and the text labels.
setup <- c(
  "library(car)",
  "jobs <- lm(prestige ~ income + education + type, Duncan[c(1:12, 22:33), ])",
  "air <- lm(Ozone ~ Wind + log(Temp), airquality[1:30, ], weights = Day)",
  "gears <- glm(am ~ wt, binomial, mtcars[1:24, ])"
)
calls <- c(
  "plot(jobs, which = 1:5)", "plot(air, which = 1:5)", "plot(gears, which = 1:5)",
  "set.seed(1); qqPlot(jobs)", "qqPlot(precip[1:20])", "avPlots(jobs)", "avPlots(air)",
  "crPlots(air, id = TRUE)", "residualPlots(air, id = TRUE, tests = FALSE)",
  "spreadLevelPlot(jobs, id = TRUE)", "leveragePlots(jobs)", "mmp(jobs, id = TRUE)",
  "faraway::halfnorm(resid(jobs))", "termplot(air, partial.resid = TRUE)",
  "qqnorm(resid(air)); qqline(resid(air))"
)

suppressMessages(eval(parse(text = setup)))
pdf(NULL)
keep <- function(kind, item) {
  last <- length(panels)
  panels[[last]][[kind]] <<- c(panels[[last]][[kind]], list(item))
}
watch <- function(name, code) {
  for (home in list(asNamespace("graphics"), asNamespace("stats"), asNamespace("car")))
    suppressMessages(trace(name, code, print = FALSE, where = home))
}
setHook("plot.new", function() panels[[length(panels) + 1]] <<- list(new = TRUE))
watch("plot.xy", quote(if (type != "n") keep(if (type == "l") "curves" else "points", xy[1:2])))
watch("text.default", quote(if (is.character(labels)) keep("labels", I(labels))))
watch("polygon", quote(keep("bands", list(x = x, y = y))))
watch("abline", quote(if (!is.null(a)) keep("lines", unname(if (is.list(a)) coef(a) else c(a, b)))))

figures <- lapply(setNames(nm = calls), function(code) {
  panels <<- list()
  capture.output(suppressWarnings(eval(parse(text = code), globalenv())))
  panels
})
cat(jsonlite::toJSON(list(setup = setup, figures = figures), digits = I(7), auto_unbox = TRUE), "\n")
