import pytest

from rlike import RlikeError, RlikeWarning, lm, read_csv, read_csv2
from rlike.base.files.stray_words import check_not_spoilt_numbers
from rlike.base.frames.factors import as_factor
from rlike.values import character

NUMBERS = [str(number / 4) for number in range(20)]


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        (character([*NUMBERS, "about 3"]), 'row 21 holds "about 3"'),
        (as_factor(character([None, "?", *NUMBERS])), r'row 2 holds "\?"'),
        (character(["0", "1", "n/a", "1", "n/a"]), 'row 3 holds "n/a"'),
        (character([f"${number}" for number in NUMBERS]), r'row 1 holds "\$0.0".*gsub'),
    ],
)
def test_the_stray_cell_is_named(column, cell):
    with pytest.raises(RlikeError, match=f"'x' looks like numbers, but {cell}"):
        check_not_spoilt_numbers("x", column)


@pytest.mark.parametrize(
    "texts",
    [NUMBERS, ["a", "b", "?"], ["0", "1", "2", "3+"] * 3, ["control", "1", "2"], ["1", "a", "b"]],
)
def test_a_fair_factor_passes(texts):
    assert check_not_spoilt_numbers("x", character(texts)) is None


def test_a_model_stops_unless_the_factor_is_asked_for():
    d = read_csv(text="y,x\n" + "".join(f"{n % 7},{x}\n" for n, x in enumerate([*NUMBERS, "?"])))
    with pytest.raises(RlikeError, match=r'row 21 holds "\?"'):
        lm("y ~ x", d)
    assert len(lm("y ~ factor(x)", d).coef()) == 21


@pytest.mark.parametrize("mark", [".", " ", "\u00a0", "'"])
def test_thousands_marks_beside_decimal_commas_stop_a_model(mark):
    rows = [f"{row},5;{row}{mark}{row}07" for row in range(1, 10)]
    table = read_csv2(text="\n".join(["y;x", *rows]))
    with pytest.raises(RlikeError, match=f"'x' .* numbers.*1{mark}107"):
        lm("y ~ x", table)


def test_levels_that_differ_only_in_padding_are_pointed_out():
    with pytest.warns(RlikeWarning, match='both " a" and "a"'):
        lm("y ~ g", {"y": [1, 2, 4, 3], "g": ["a", " a", "b", "b"]})
