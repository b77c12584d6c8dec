"""Each mistake gets an error that names its cause."""

import pandas as pd
import pytest

from rlike import RlikeError, RlikeWarning, binomial, c, coef, gamma, glm, lm, poisson, predict

D = pd.DataFrame(
    {
        "size": [0.0, 1, 2, 3, 4, 5],
        "cost": [1.0, 3, 2, 5, 4, 8],
        "site": list("aabbcc"),
        "firm": ["only"] * 6,
    }
)


def fit():
    return lm("cost ~ size + site", D)


MISTAKES = {
    r"\^": lambda: lm("cost ~ size +* site", D),
    "did you mean 'size'": lambda: lm("cost ~ sise", D),
    r"'log\(size\)': row 1 is -Inf": lambda: lm("cost ~ log(size)", D),
    r"'log\(size\)': row 1": lambda: glm("cost ~ log(size)", poisson, D),
    "'firm' has only 'only'": lambda: lm("cost ~ firm", D),
    "'site' must be numeric": lambda: lm("site ~ cost", D),
    "needs a response": lambda: lm("~ cost", D),
    "variable lengths differ": lambda: lm("cost ~ size", D, weights=[1, 2]),
    "leaves no rows": lambda: lm("cost ~ size", D, subset="size > 9"),
    "7": lambda: lm("cost ~ size", D, subset=c(1, 2, 7)),
    "negative weights not allowed: row 1 has -1": lambda: lm("cost ~ size", D, weights="size - 1"),
    "every weight is zero": lambda: lm("cost ~ size", D, weights="0 * size"),
    r"singular fit encountered: 'I\(-size\)'": lambda: lm(
        "cost ~ size + I(-size)", D, singular_ok=False
    ),
    "method 'svd'": lambda: lm("cost ~ size", D, method="svd"),
    "'tol' must": lambda: lm("cost ~ size", D, tol=-1),
    "site.*new level": lambda: fit().predict({"size": [1], "site": ["z"]}),
    "lacks the predictor 'site'": lambda: fit().predict({"size": [1]}),
    "'interval' must be one of": lambda: fit().predict(interval="credible"),
    "'weights' has 2 values": lambda: fit().predict(D, interval="prediction", weights=[1, 2]),
    "'level' must be between 0 and 1": lambda: fit().confint(level=95),
    "no coefficient 'sise'; did you mean 'size'": lambda: fit().confint("sise"),
    "number from 1 to 4": lambda: fit().confint(0),
    "'type' must be one of": lambda: fit().residuals("studentized"),
    "compares models of one kind": lambda: fit().anova("Chisq"),
    "no argument 'wieghts'; did you mean 'weights'": lambda: fit().update(wieghts="size"),
    "no applicable method for 'predict'": lambda: predict(D),
    "no applicable method for 'coef'": lambda: coef(3),
    "cost runs from 1 to 8": lambda: glm("cost ~ size", binomial, D),
    "negative values not allowed": lambda: glm("-cost ~ size", poisson, D),
    "non-positive values not allowed": lambda: glm("size ~ cost", gamma, D),
    "valid starting values": lambda: glm("size ~ cost", "gaussian('log')", D),
    "'start' has 1 values": lambda: glm("cost ~ size", poisson, D, start=[1]),
    "link 'logist'": lambda: binomial("logist"),
    "did you mean 'poisson'": lambda: glm("cost ~ size", "poison", D),
    "'family' must be a family": lambda: glm("cost ~ size", D),
    "not steps": lambda: glm("cost ~ size", poisson, D, control={"steps": 3}),
}

DOUBTS = {
    "essentially perfect fit": lambda: lm("I(2 * size) ~ size", D).summary(),
    "non-integer #successes": lambda: glm("cost / 9 ~ size", binomial, D),
    "did not converge": lambda: glm("cost ~ size", poisson, D, maxit=1),
    "numerically 0 or 1": lambda: glm("size > 2 ~ size", binomial, D, maxit=50),
    "same number of observations": lambda: fit().aic(fit().update(subset=[-1])),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_mistake(message):
    with pytest.raises(RlikeError, match=message):
        MISTAKES[message]()


@pytest.mark.parametrize("message", DOUBTS)
def test_doubtful_result(message):
    with pytest.warns(RlikeWarning, match=message):
        DOUBTS[message]()
