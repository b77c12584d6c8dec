"""Where other libraries differ from R. The expected values were recorded from R."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import rlike
from rlike import RlikeError, data, lm
from rlike.script.transcripts import differences, read_transcript


@pytest.fixture
def stopping():
    return lm("dist ~ speed", data("cars"))


def test_a_row_of_leverage_one_has_no_scaled_residual():
    fit = lm("mpg ~ factor(carb)", data("mtcars"))
    assert fit.hatvalues()["Ferrari Dino"] == 1
    for measure in (fit.rstandard(), fit.rstudent(), fit.cooks_distance(), fit.dffits()):
        assert list(measure.index[measure.isna()]) == ["Ferrari Dino", "Maserati Bora"]
    assert np.isnan(fit.press())
    with pytest.raises(RlikeError, match="Ferrari Dino"):
        fit.hccm()


def test_leverage_one_is_recognised_in_a_badly_scaled_design():
    rows = pd.DataFrame({"x": 1e5 + np.arange(9.0), "alone": [0] * 8 + [1], "y": np.arange(9) ** 2})
    assert lm("y ~ x + I(x + alone)", rows).rstandard().isna().tolist() == [False] * 8 + [True]


def test_rows_of_zero_weight_vanish():
    rows = {"x": [1, 2, 3, 4, 5, 6], "y": [1, 3, 2, 5, 4, 8], "w": [1, 2, 0, 1, 2, 1]}
    fit = lm("y ~ x", rows, weights="w")
    assert len(fit.residuals()) == 6
    assert [len(each) for each in (fit.hatvalues(), fit.rstandard(), fit.cooks_distance())] == [
        5
    ] * 3


def test_excluded_rows_have_na_residuals_but_zero_influence():
    fit = lm("Ozone ~ Wind", data("airquality"), na_action="na.exclude")
    assert np.isnan([fit.rstandard()[5], fit.cooks_distance()[5]]).all()
    assert [fit.hatvalues()[5], *fit.dfbeta().loc[5]] == [0, 0, 0]


def test_vif_is_per_term_and_refuses_aliases():
    mtcars = data("mtcars")
    table = lm("mpg ~ wt + factor(cyl)", mtcars).vif()
    assert table["GVIF"].tolist() == approx([2.580, 2.580], abs=5e-4)
    assert table["Df"].tolist() == [1, 2]
    with pytest.raises(RlikeError, match="aliased"):
        lm("mpg ~ wt + I(2 * wt) + hp", mtcars).vif()


@pytest.mark.parametrize(
    ("coding", "squares"), [("contr.treatment", 155.92), ("contr.sum", 532.88)]
)
def test_type_three_follows_the_contrasts_and_type_two_does_not(coding, squares):
    fit = lm("mpg ~ wt * factor(am)", data("mtcars"), contrasts={"factor(am)": coding})
    assert fit.car_anova(type=3).loc["wt", "Sum Sq"] == approx(squares, abs=5e-3)
    assert fit.car_anova().loc["wt", "Sum Sq"] == approx(442.58, abs=5e-3)


def test_only_bptest_is_studentized(stopping):
    assert stopping.ncv_test().chi_square == approx(4.650, abs=5e-4)
    assert stopping.bptest().statistic == approx(3.215, abs=5e-4)


def test_hccm_defaults_to_hc3(stopping):
    assert np.sqrt(np.diag(stopping.hccm())) == approx([5.932, 0.4275], rel=1e-4)


def test_the_largest_residual_is_shown_even_if_it_is_no_outlier(stopping):
    found = stopping.outlier_test()
    assert found.bonf_p.to_dict() == approx({49: 0.12853}, abs=5e-6)
    assert not found.signif
    assert found.out_id.empty


def test_durbin_watson_p_values_are_simulated(stopping):
    rlike.set_seed(1)
    assert stopping.durbin_watson_test().p != stopping.durbin_watson_test().p
    assert stopping.durbin_watson_test(simulate=False).p is None


def test_levene_centres_on_medians():
    table = rlike.levene_test("weight ~ group", data("PlantGrowth"))
    assert table.loc["group", "F value"] == approx(1.1192, abs=5e-5)


def test_the_effort_lecture_replays(outside, tmp_path):
    (tmp_path / "iclbt.csv").write_bytes((outside / "iclbt.csv").read_bytes())
    text = (outside / "effort-lecture.Rout").read_text(encoding="utf-8")
    exchanges = read_transcript(text, strict=True)
    assert len(exchanges) > 20
    assert [str(each) for each in differences(exchanges, strict=True)] == []
