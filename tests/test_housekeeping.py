"""Lines whose output cannot be R's, and mistakes that R reports in other words."""

import os

import pytest

import rlike


@pytest.mark.parametrize(
    "line",
    [
        'Sys.setlocale("LC_ALL", "English")',
        "citation()",
        'packageVersion("MASS")',
        "fix(women)",
        "sessionInfo()",
        "date()",
    ],
)
def test_a_script_goes_on_after(line):
    assert rlike.r(f"{line}; 1 + 1") == 2


def test_edit_gives_the_data_back():
    assert rlike.r("identical(edit(women), women)")


def test_a_script_sets_variables_for_itself_alone():
    assert rlike.r('Sys.setenv(RLIKE_TEST_WORD = "a"); Sys.getenv("RLIKE_TEST_WORD")') == "a"
    assert "RLIKE_TEST_WORD" not in os.environ


def test_a_slip_that_r_disregards_warns_in_a_script():
    with pytest.warns(rlike.RlikeWarning, match="'data' has no effect.*newdata"):
        assert rlike.r("length(predict(lm(dist ~ speed, cars), data = cars[1:2, ]))") == 50


def test_any_other_unknown_argument_is_refused():
    with pytest.raises(rlike.UnsupportedError, match="colour"):
        rlike.r("lm(dist ~ speed, cars, colour = 1)")


def test_an_unforeseen_argument_is_described():
    with pytest.raises(rlike.RlikeError, match=r"cars\$sped is NULL"):
        rlike.r("hist(cars$dist, breaks = cars$sped)")
