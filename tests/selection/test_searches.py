import io
import itertools
import pickle

import numpy as np
import pytest

import rlike
from rlike import RlikeError, RlikeWarning, glm, lm, regsubsets
from rlike.selection import progress, subset_search
from rlike.session import Session, using_session


@pytest.fixture
def mtcars():
    return rlike.data("mtcars")


def best_by_trying_all(x, y, size, count):
    def rss(columns):
        design = np.column_stack([np.ones(len(y)), x[:, columns]])
        _, squares, rank, _ = np.linalg.lstsq(design, y, rcond=1e-9)
        return squares[0] if rank > size else np.inf

    sums = sorted(map(rss, itertools.combinations(range(x.shape[1]), size)))
    return [each for each in sums[:count] if each < np.inf]


@pytest.mark.parametrize(("seed", "nbest"), [(0, 1), (1, 1), (2, 3), (3, 12)])
@pytest.mark.parametrize("stack_entries", [subset_search._STACK_ENTRIES, 50])
def test_branch_and_bound_misses_nothing(seed, nbest, stack_entries, monkeypatch):
    monkeypatch.setattr(subset_search, "_STACK_ENTRIES", stack_entries)
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(20, 9)) + 2 * rng.normal(size=(20, 1))
    y = x[:, 7] - x[:, 8] + rng.normal(size=20)
    expected = [rss for size in range(1, 10) for rss in best_by_trying_all(x, y, size, nbest)]
    np.testing.assert_allclose(regsubsets(x, y, nbest=nbest, nvmax=9).summary().rss, expected)


def test_a_dependent_column_can_still_be_the_best():
    rng = np.random.default_rng(4)
    x = rng.normal(size=(30, 6))
    x[:, 3] = x[:, 0] + x[:, 1]
    y = x[:, 3] + rng.normal(size=30) / 10
    with pytest.warns(RlikeWarning, match="1 linear dependencies"):
        found = regsubsets(x, y)
    assert list(found.coef(1).index) == ["(Intercept)", "d"]
    np.testing.assert_allclose(
        found.summary().rss, [best_by_trying_all(x, y, k, 1)[0] for k in range(1, 6)]
    )


def test_sequential_replacement_is_refused(mtcars):
    with pytest.raises(RlikeError, match="seqrep"):
        regsubsets("mpg ~ .", mtcars, method="seqrep")


def test_a_stepped_fit_is_an_ordinary_fit(mtcars, capsys):
    chosen = lm("mpg ~ wt + drat", mtcars, subset="carb < 8").step(
        "~ . + factor(cyl) + qsec", trace=0
    )
    direct = lm(chosen.formula(), mtcars, subset="carb < 8")
    assert capsys.readouterr().out == ""
    assert str(chosen.summary()) == str(direct.summary())
    assert pickle.loads(pickle.dumps(chosen)).step_path().equals(chosen.step_path())
    assert list(chosen.update(subset=None).coef().index) == list(direct.coef().index)


def test_step_refits_when_a_drop_recodes_another_term(mtcars):
    chosen = lm("drat ~ 0 + factor(vs) + factor(gear)", mtcars).step(k=1000, steps=1, trace=0)
    assert chosen.deviance() == pytest.approx(lm(chosen.formula(), mtcars).deviance())


def test_step_stops_when_the_rows_change():
    fit = lm("Ozone ~ Wind + Temp", rlike.data("airquality"))
    with (
        pytest.warns(RlikeWarning, match="111/116"),
        pytest.raises(RlikeError, match="from 116 to 111"),
    ):
        fit.step("~ . + Solar.R", trace=0)


def test_aicc(mtcars):
    # From R's AIC and logLik.
    assert lm("mpg ~ wt + hp + drat", mtcars).aicc() == pytest.approx(159.038781856)
    assert glm("am ~ wt", "binomial", mtcars).aicc() == pytest.approx(23.5898779109)
    assert lm("mpg ~ wt", mtcars[:4]).aicc() == np.inf


def test_step_by_aicc(mtcars):
    start = lm("mpg ~ wt + hp + qsec + am", mtcars)
    path = start.step(criterion="AICc", trace=0).step_path()
    assert list(path["Step"]) == ["", "- hp"]
    assert path["AICc"].diff().iloc[1] == pytest.approx(156.427063177 - 157.687368601)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda fit: fit.drop1("wtt"), "the model has no 'wtt'; did you mean 'wt'"),
        (lambda fit: fit.add1("~ ."), "no terms in scope"),
        (lambda fit: fit.add1("~ qsec"), r"start the scope with ~ \. \+"),
        (lambda fit: fit.step({"lower": "~ am"}, trace=0), "lower scope has term ‘am’"),
        (lambda fit: fit.step({"uper": "~ am"}), "not 'uper'"),
        (lambda fit: fit.step(criterion="AICc", k=3), "AICc has its own penalty"),
        (lambda fit: fit.step_path(), "not a result of step"),
        (lambda fit: fit.drop1(test="Rao"), "is for glm fits"),
    ],
)
def test_mistakes(mtcars, attempt, message):
    with pytest.raises(RlikeError, match=message):
        attempt(lm("mpg ~ wt + hp", mtcars))


class Terminal(io.StringIO):
    def isatty(self):
        return True


class ImpatientUser(Terminal):
    def write(self, text):
        super().write(text)
        if "settled" in text:
            raise KeyboardInterrupt


@pytest.mark.parametrize(("stream", "is_shown"), [(Terminal, True), (io.StringIO, False)])
def test_progress_shows_only_on_a_terminal(mtcars, monkeypatch, stream, is_shown):
    monkeypatch.setattr(progress, "_PATIENCE", 0)
    with using_session(Session(err=stream())) as session:
        regsubsets("mpg ~ .", mtcars)
    assert ("of the subsets settled" in session.err.getvalue()) == is_shown


def test_an_interrupt_ends_the_search_and_erases_its_line(mtcars, monkeypatch):
    monkeypatch.setattr(progress, "_PATIENCE", 0)
    with using_session(Session(err=ImpatientUser())) as session, pytest.raises(KeyboardInterrupt):
        regsubsets("mpg ~ .", mtcars)
    assert session.err.getvalue().endswith("\r\x1b[K")
