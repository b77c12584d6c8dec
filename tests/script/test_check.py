from pathlib import Path

import pytest

from rlike.cli import main

SLIDE = """Slide 12
> fit <- lm(dist ~ speed,
+    data = cars)
>coef(fit)
(Intercept) speed
−17.579095 3.932409
> names(cars)
[1] “speed” “dist”
> sqrt(-1)
[1] NaN
Warning message:
In sqrt(-1) : NaNs produced
> nothing
Error: object 'nothing' not found
"""  # noqa: RUF001


@pytest.fixture
def check(capsys):
    def check(text, *options):
        Path("slide.txt").write_text(text, encoding="utf-8")
        return main(["check", *options, "slide.txt"]), "".join(capsys.readouterr())

    return check


def test_spacing_quote_marks_and_diagnostics_are_tolerated(check):
    assert check(SLIDE) == (0, "5 of 5 statements agree\n")


def test_a_changed_digit_is_shown(check):
    status, shown = check(SLIDE.replace("3.932409", "3.932408"))
    assert status == 1
    assert "line 4: > coef(fit)" in shown
    assert "+ -17.579095    3.932409" in shown
    assert "4 of 5" in shown


def test_an_error_in_rlike_alone_is_a_difference(check):
    assert check("> x <- nothing\n")[0] == 1


def test_strict_tolerates_nothing(check):
    assert check("> 1:2\n[1] 1 2\n", "--strict")[0] == 0
    assert check("> 1:2\n[1] 1  2\n", "--strict")[0] == 1


def test_text_without_prompts_is_not_a_pass(check):
    status, shown = check("x <- 1\n")
    assert status == 1
    assert "no statement after a '> ' prompt" in shown
