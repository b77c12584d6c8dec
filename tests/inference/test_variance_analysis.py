import pickle

import pytest

import rlike
from rlike import RlikeError, UnsupportedError


@pytest.fixture
def looms():
    return rlike.data("warpbreaks")


def test_results_are_pandas_tables(looms):
    fit = rlike.aov("breaks ~ wool * tension", data=looms)
    assert fit.summary().table.loc["tension", "Pr(>F)"] == pytest.approx(0.000692620936713441)
    assert fit.tukey_hsd("tension")["tension"].loc["M-L", "p adj"] == pytest.approx(0.0228553984)
    means = fit.model_tables("means", se=True)
    assert means.tables["wool:tension"].loc["A", "L"] == pytest.approx(44.5555555555556)
    assert means.se["wool"] == pytest.approx(2.97756817025317)


def test_an_aov_stays_one_when_updated_or_pickled(looms):
    fit = rlike.aov("breaks ~ wool * tension", data=looms)
    smaller = pickle.loads(pickle.dumps(fit.update(". ~ tension")))
    assert str(smaller).startswith("Call:\n   aov(formula = breaks ~ tension, data = looms)")
    assert str(rlike.summary(smaller)) == str(smaller.summary())


def test_terms_are_split_by_a_dict(looms):
    table = rlike.aov("breaks ~ tension", looms).summary(split={"tension": {"a": 1, "b": 2}}).table
    assert table["Sum Sq"].iloc[1:3].sum() == pytest.approx(table.loc["tension", "Sum Sq"])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda d: rlike.aov("breaks ~ wool + Error(tension)", d), UnsupportedError, "strata"),
        (lambda d: rlike.tukey_hsd(rlike.lm("breaks ~ wool", d)), RlikeError, "aov"),
        (lambda d: rlike.aov("breaks ~ wool", d).tukey_hsd("wol"), RlikeError, "'wool'"),
        (lambda d: rlike.aov("breaks ~ seq(54)", d).tukey_hsd(), RlikeError, "no factors"),
        (lambda d: rlike.aov("breaks ~ seq(54)", d).model_tables(), UnsupportedError, "numeric"),
        (
            lambda d: rlike.aov("breaks ~ wool", d, weights="1:54").tukey_hsd(),
            UnsupportedError,
            "weights",
        ),
    ],
)
def test_mistakes_are_named(looms, call, error, message):
    with pytest.raises(error, match=message):
        call(looms)
