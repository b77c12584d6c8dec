"""The Python that particular statements become."""

from pathlib import Path

import pytest

from rlike.port import port
from rlike.port.layout import WIDTH
from rlike.port.trial import rehearsed_session, run_as_file

PREAMBLE = "d <- data.frame(x = c(1.5, 4, 2), y = c(2, 9, 4.5)); v <- c(3, 1, 2)\n"


@pytest.mark.parametrize(
    ("code", "python"),
    [
        ("v[1]", "show(v[0])"),
        ("v[-1]", "show(R(v)[-1])"),
        ("d$x[2]", 'show(R(d["x"])[2])'),
        ("mean(d$x)", 'show(d["x"].mean(skipna=False))'),
        ("sum(d$x, na.rm = TRUE)", 'show(d["x"].sum())'),
        ("e <- subset(d, x > 1)", 'e = d[d["x"] > 1]'),
        ("e <- d[d$x > 1, ]", 'e = R(d)[R(d["x"]) > 1, :]'),
        ("d$z <- log(d$x) / d$y", 'd["z"] = np.log(d["x"]) / d["y"]'),
        ("e <- subset(d, x > 1, select = c(y))", 'e = d.loc[d["x"] > 1, ["y"]]'),
        ("e <- transform(d, z = x - y)", 'e = d.assign(z=d["x"] - d["y"])'),
        ("with(d, cor(x, y))", 'show(cor(d["x"], d["y"]))'),
        ("f <- function() v; w <- f(); v[1] <- 0; w", "return deepcopy(v)"),
        ("1; q(status = 2); 3", "raise SystemExit(2)"),
        ("f <- lm(y ~ x, d); resid(f) / hatvalues(f)", "show(resid(f) / hatvalues(f))"),
        ("f <- lm(y ~ x, d); coef(f)[2] * v", "show(coef(f).iloc[1] * v)"),
        ("c(a = 1, b = 2) - c(b = 3, a = 5)", "c(a=1, b=2) - c(b=3, a=5).to_numpy()"),
        ("f <- lm(y ~ x, d); f$res / f$fitted.values", "show(resid(f) / fitted(f))"),
        ("f <- glm(y ~ x, Gamma, d); f$residuals", "show(R(f).residuals)"),
        ("f <- lm(y ~ x, d, na.action = na.exclude); f$residuals", "show(R(f).residuals)"),
        ("w <- 1:10", "w = np.arange(1, 11)"),
        ("library(faraway); vif(d)", 'show(R["faraway::vif"](d))'),
        ("y <- 1; plot(x ~ y, d, cex = y)", 'plot("x ~ y", d, cex=d["y"])'),
        ("f <- lm(y ~ x, d)\nd <- subset(d, x > 0)\nupdate(f)", 'R.lm(formula("y ~ x"), d)'),
        ("base::set.seed(1); stats::sd(v) * 2", "\nset_seed(1)\nshow(sd(v) * 2)"),
        ("w <- c(v, v) + v", "w = R(c(v, v)) + v"),
        ("w <- -2^2 + (v - 1)^2", "w = -2**2 + (v - 1) ** 2"),
        ("w <- v; w[1] <- 0", "w = v.copy()\nw[0] = 0"),
        ("f <- lm(y ~ (x + 1), d)", 'f = lm("y ~ (x + 1)", d)'),
        ("f <- update(lm(y ~ x, d), subset = -c(1, 3))", "subset=-c(1, 3))"),
        ("t.test(d$x, alt = 'g', conf = 0.9)", 'alternative="greater", conf_level=0.9)'),
        ("for (i in 1:3) v[i] <- i", "for i in range(1, 4):\n    v[i - 1] = i"),
        ("n <- nrow(d); for (i in 1:n) print(i)", "for i in R.through(1, n):\n    show(i)"),
        ("k <- 0; f <- function() k <<- k + 1; f(); k", "def f():\n    global k\n    k = k + 1"),
        ("a.b <- 1; a_b <- 2; lambda <- a.b - a_b", "lambda_ = a_b_ - a_b"),
        ("c <- 2; c(c, 1)", "show(rlike.c(c, 1))"),
        ("my.d <- d; lm(y ~ x, my.d)", 'R.spell(my_d="my.d")'),
        ("# Why\nw <- 1  # How\n\nz <- '#'", '# Why\nw = 1  # How\n\nz = "#"'),
    ],
)
def test_wording(code, python, ported):
    result = ported(PREAMBLE + code)
    assert python in result.script
    assert not result.left_as_r


def test_a_statement_left_as_r_shares_variables_both_ways(ported):
    result = ported("k <- 2\nx <- local({ y <- k; y * 3 })\nx + 1")
    assert [line for line, _ in result.left_as_r] == [2]
    assert '# Left as R: Python has no faithful form of `local` here.\nr("x <- ' in result.script
    assert result.output == "[1] 7\n"


def test_a_function_left_as_r_sees_later_values(ported):
    result = ported("k <- 2\nf <- function(x) if (missing(x)) k else x\nf()\nk <- 3\nf()")
    assert result.output == "[1] 2\n[1] 3\n"
    assert [line for line, _ in result.left_as_r] == [2]


def test_the_trial_finds_a_fault_inside_a_function(ported):
    result = ported("k <- 1\nf <- function() { k <- k + 1; k }\nf()\nk")
    assert result.left_as_r == [(2, "its Python did not give the same result")]


def test_a_function_does_not_change_its_callers_data(ported):
    code = "f <- function(d) { d$speed <- 0; d }\ne <- cars\nsum(f(e)$speed)\nsum(e$speed)"
    assert ported(code).output == "[1] 0\n[1] 770\n"


def test_a_function_does_not_change_a_global_variable(ported):
    code = "v <- c(1, 2)\nf <- function() { v[1] <- 0; v }\nw <- f()\nv"
    assert ported(code).output == "[1] 1 2\n"


def test_an_assignment_that_may_not_run_is_not_moved(ported):
    assert len(ported("k <- 1\nz <- k > 0 && (k <- 2) > 0").left_as_r) == 1


def test_a_function_of_several_lines_is_defined_once(ported):
    result = ported("length(sapply(1:2, function(i) { j <- i; j }))")
    assert result.script.count("def ") == 1


def test_a_method_stays_where_r_dispatches_to_it(ported):
    result = ported("coef.htest <- function(object) object$parameter\ncoef(t.test(1:4))")
    assert result.output.split() == ["df", "3"]
    assert [line for line, _ in result.left_as_r] == [1]


def test_predict_takes_a_variable_that_newdata_lacks_as_r_does(ported):
    code = "x <- c(1, 2, 4); y <- 2 * x\nfit <- lm(y ~ x)\npredict(fit, data.frame(z = 1))"
    assert ported(code).output == "1 2 3 \n2 4 8 \n"


def test_text_stays_text(ported):
    code = r"""# coding: rot13
`x"); import os; ("` <- 'a\'"\\\n{b}'
cat(`x"); import os; ("`)
local(cat("'''\"\"\"",
  "\\"))
"""
    assert ported(code).output == "a'\"\\\n{b}'''\"\"\" \\"


def test_the_program_goes_on_after_an_unsupported_figure():
    Path("script.R").write_text("ggplot(cars) + geom_point()\nnrow(cars)")
    result = port(Path("script.R"))
    assert "ggplot" in result.problems[0]
    with rehearsed_session() as session:
        run_as_file(result.script)
        assert session.out.getvalue() == "[1] 50\n"
        assert "ggplot" in session.err.getvalue()


def test_long_prose_is_folded():
    Path("lab.Rmd").write_text("word " * 60 + "\n```{r}\n1\n```\n")
    script = port(Path("lab.Rmd")).script
    assert script.count("word") == 60
    assert max(map(len, script.splitlines())) <= WIDTH
