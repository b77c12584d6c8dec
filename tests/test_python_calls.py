"""What a Python caller may count on, whichever function is called."""

import copy
import inspect
import pickle
import random

import numpy as np
import pandas as pd
import polars as pl
import pytest

import rlike
from rlike import RlikeError, binomial, c, data, factor, glm, lm
from rlike.values import Vector, python_name

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::rlike.RlikeWarning")

FUNCTIONS = {
    name: value
    for name, value in vars(rlike).items()
    if inspect.isfunction(value) and name.islower()
}
MODELS = {
    "lm": lambda cars: lm("mpg ~ hp + factor(cyl)", cars, weights="wt"),
    "glm": lambda cars: glm("am ~ hp", binomial, cars),
    "rlm": lambda cars: rlike.rlm("mpg ~ hp", cars),
    "tsreg": lambda cars: rlike.tsreg("mpg ~ hp", cars),
    "loess": lambda cars: rlike.loess("mpg ~ hp", cars),
}


@pytest.fixture
def cars():
    cars = data("mtcars").set_axis(range(100, 196, 3))
    cars.loc[109, "hp"] = np.nan
    return cars


def leading_parameters(function):
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.kind < each.VAR_POSITIONAL]


def test_bad_input_gives_only_rlike_errors(cars):
    rng, x = random.Random(1), cars["wt"].to_numpy()
    values = [x, x[:7], x[:1], [], np.ones(32), np.full(32, np.nan), np.r_[np.inf, x[1:]], None]
    values += [list("ab") * 16, "zzz", "mpg ~ wt", cars, cars[:0], {"a": 1}, {1}, -1, 0, 95, np.nan]
    values += [lm("mpg ~ wt", cars)]
    refusals = 0
    for name, function in FUNCTIONS.items():
        for _ in range(0 if name == "load_ipython_extension" else 4):
            count = min(rng.randint(1, 3), len(leading_parameters(function)))
            try:
                repr(function(*rng.choices(values, k=count)))
            except RlikeError:
                refusals += 1
    assert refusals > len(FUNCTIONS)


@pytest.mark.parametrize(
    ("message", "mistake"),
    {
        "did you mean 'weights'": lambda fit: lm("y ~ x", wieghts=1),
        "needs the argument 'formula'": lambda fit: lm(),
        "'level' twice": lambda fit: fit.confint(None, 0.9, level=0.8),
        "at most 1 arguments": lambda fit: fit.sigma(2),
        "'level' must be one number": lambda fit: fit.confint(level="high"),
        "'k' must not be NaN": lambda fit: fit.aic(k=np.nan),
        "'direction' must be one of": lambda fit: fit.step(direction="up"),
        "'tol' must be one number": lambda fit: fit.update(tol=[1, 2]),
        "a level or a position": lambda fit: rlike.relevel(factor([0, 1, 2]), ref=1),
        r"cars\$wt": lambda fit: rlike.r("cars.wt", cars=data("mtcars")),
        "collect": lambda fit: lm("y ~ 1", pl.LazyFrame({"y": [1, 2]})),
    }.items(),
)
def test_a_mistake_is_named(cars, message, mistake):
    with pytest.raises(RlikeError, match=message):
        mistake(lm("mpg ~ wt", cars))


def test_the_callers_own_exception_is_not_disguised(cars):
    with pytest.raises(KeyError, match="size"):
        rlike.boot(cars, lambda rows, positions: rows["size"], R=2)


def test_other_spellings_of_an_argument(cars):
    fit, counts = lm("mpg ~ wt + hp", cars), [[5, 6], [7, 9]]
    assert fit.cor_test(term="hp").estimate == fit.cor_test("hp").estimate
    assert fit.log_lik(REML=True) == fit.log_lik(reml=True) != fit.log_lik()
    assert rlike.fisher_test(counts).estimate == rlike.fisher_test(np.array(counts)).estimate
    assert rlike.wincor(formula="mpg ~ hp", data=cars).cor == rlike.wincor(cars.hp, cars.mpg).cor


@pytest.mark.parametrize("model", MODELS)
def test_components_are_python_values_of_their_own(cars, model):
    fit = MODELS[model](cars)
    before = fit.fitted().copy(), fit.residuals().copy()
    for name in fit.component_names():
        value = getattr(fit, python_name(name))
        assert not isinstance(value, Vector), name
        if name in ("fitted.values", "linear.predictors"):
            assert value.index.equals(cars.index.drop(109))
            value.iloc[:] = 0
    for twin in (fit, copy.deepcopy(fit), pickle.loads(pickle.dumps(fit))):
        assert twin.fitted().equals(before[0])
        assert twin.residuals().equals(before[1])


def test_each_verb_of_a_linear_model_is_a_method(cars):
    fit = lm("mpg ~ wt", cars)
    verbs = [
        name for name, f in FUNCTIONS.items() if leading_parameters(f)[:1] in (["model"], ["fit"])
    ]
    assert len(verbs) > 20
    assert [name for name in verbs if not hasattr(fit, name)] == []


def test_results_for_each_entry_keep_the_index(cars):
    shares = cars["wt"] / 10
    for result in (rlike.qnorm(shares), rlike.p_adjust(shares), rlike.fisher_z(shares)):
        assert result.index.equals(cars.index)
    assert MODELS["lm"](cars).weights().equals(cars["wt"].drop(109))


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical, pl.Enum(["a", "b", "c"])])
def test_polars_text_has_treatment_contrasts(dtype):
    columns = {"y": [1, 2, 4, 3, None, 7, 5], "g": ["c", "a", "b", "c", "a", None, "a"]}
    fit = lm("y ~ g", pl.DataFrame(columns, schema_overrides={"g": dtype}))
    assert fit.coef().to_dict() == pytest.approx({"(Intercept)": 3.5, "gb": 0.5, "gc": -1.5})


def test_an_unused_column_need_not_have_an_r_type(cars):
    fit = lm("mpg ~ wt", cars.assign(wait=pd.Timedelta(days=1)))
    assert pickle.loads(pickle.dumps(fit)).update(subset=-c(1)).nobs() == 31
    with pytest.raises(RlikeError, match="column 'wait'"):
        fit.update("~ wait")


def test_options_can_be_put_back(cars):
    old = rlike.options(contrasts=("contr.sum", "contr.poly"))
    assert lm("mpg ~ factor(am)", cars).contrasts == {"factor(am)": "contr.sum"}
    rlike.options(**old)
    assert rlike.options()["contrasts"] == ("contr.treatment", "contr.poly")


def test_every_public_name_is_a_documented_function_or_class():
    assert not any(inspect.ismodule(getattr(rlike, name)) for name in rlike.__all__)
    assert [name for name in rlike.__all__ if not getattr(rlike, name).__doc__] == []
