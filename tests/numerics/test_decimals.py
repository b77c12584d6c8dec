import numpy as np
import pytest

from rlike.numerics.arrays import NA, is_plain_nan
from rlike.numerics.decimals import format_numbers, number_text, round_decimals, signif


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (100000.0, "1e+05"),
        (100001.0, "100001"),
        (0.0001, "1e-04"),
        (0.00012, "0.00012"),
        (0.1 + 0.2, "0.3"),
        (1 / 3, "0.333333333333333"),
        (-0.0, "0"),
        (NA, "NA"),
        (np.nan, "NaN"),
        (-np.inf, "-Inf"),
    ],
)
def test_one_number_is_spelt_as_in_r(value, text):
    assert number_text(value) == text


@pytest.mark.parametrize("digits", [1, 3, 7, 15, 17, 22])
def test_many_numbers_get_the_style_that_a_few_of_the_same_do(digits):
    generator = np.random.default_rng(digits)
    awkward = [0.15, 2.5, 9996, 99999.5, 1e5, 1e-310, 1e300, 0, -1, NA, np.nan, np.inf]
    for _ in range(150):
        scale = 10.0 ** generator.integers(-9, 12)
        rounded = generator.normal(size=3).round(generator.integers(0, 17)) * scale
        few = np.array([*rounded, *generator.choice(awkward, generator.integers(0, 3))])
        assert format_numbers(np.tile(few, 40), digits) == format_numbers(few, digits) * 40


def test_round_goes_to_the_nearer_double_as_in_r():
    assert round_decimals(np.array([0.15, 0.25, 0.35, -0.15]), 1).tolist() == [0.1, 0.2, 0.3, -0.1]
    assert round_decimals(np.array([1250.0, 1350.0]), -2).tolist() == [1200, 1400]


@pytest.mark.parametrize("rounding", [round_decimals, signif])
def test_rounding_leaves_special_values_alone(rounding):
    rounded = rounding(np.array([NA, np.nan, np.inf, 0]), 2)
    assert is_plain_nan(rounded).tolist() == [False, True, False, False]
    assert rounded[2:].tolist() == [np.inf, 0]
