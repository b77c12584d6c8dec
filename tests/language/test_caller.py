import pytest

from rlike import RlikeError, cor_test, data, lm


def test_a_column_is_labelled_by_its_frame_and_a_derived_one_is_not():
    cars = data("cars")
    test = cor_test(cars["speed"], cars["dist"])
    assert "data:  cars$speed and cars$dist" in str(test)
    fit = lm("dist ~ speed", cars, weights=1 / cars["speed"])
    assert repr(fit.call) == "lm(formula = dist ~ speed, data = cars, weights = weights)"


@pytest.mark.parametrize(
    ("formula", "hint"),
    [("mpg ~ dsip", "did you mean 'disp'"), ("mpg ~ np.log(wt)", r"write log\(\)")],
)
def test_a_slip_gets_the_likely_fix(formula, hint):
    with pytest.raises(RlikeError, match=hint):
        lm(formula, data("mtcars"))


def test_a_callers_integer_cannot_overflow():
    cars, factor = data("cars").astype(int), 2**30  # noqa: F841
    assert lm("dist ~ I(speed * factor)", cars).nobs() == 50
