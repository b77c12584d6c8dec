from tests.differential.noise import is_noise


def test_a_word_that_r_cannot_repeat_is_noise():
    assert is_noise(["x 3e-17 2.5"], ["x 1e-16 2.5"], [["x 2e-16 2.5"]])


def test_noise_does_not_excuse_its_neighbours():
    assert not is_noise(["x 3e-17 2.6"], ["x 1e-16 2.5"], [["x 2e-16 2.5"]])


def test_small_numbers_and_spacing_count_where_r_is_steady():
    for ours, theirs in (("p-value = 2.0e-15 1.5", "p-value = 1.0e-15 1.5"), ("a  b", "a b")):
        assert not is_noise([ours], [theirs], [[theirs]])
