import numpy as np
import pandas as pd
import pytest

import rlike
from rlike import RlikeError, RlikeWarning, UnsupportedError
from rlike.numerics.random import sampling
from rlike.numerics.random.exponential import exponential, exponentials
from rlike.numerics.random.stream import RandomStream, current_stream, private_stream


@pytest.mark.parametrize(
    ("draw", "from_r"),
    [
        (rlike.runif, [0.2655087, 0.3721239, 0.5728534]),
        (rlike.rnorm, [-0.6264538, 0.1836433, -0.8356286]),
        (rlike.rexp, [0.7551818, 1.1816428, 0.1457067]),
    ],
)
def test_python_gets_the_draws_of_r(draw, from_r):
    rlike.set_seed(1)
    assert draw(3) == pytest.approx(from_r, abs=1e-7)


def test_sample_takes_python_values():
    rlike.set_seed(1)
    assert rlike.sample(10).tolist() == [9, 4, 7, 1, 2, 5, 3, 10, 6, 8]
    rlike.set_seed(1)
    assert rlike.sample(list("abcdefghij"), 3).tolist() == ["i", "d", "g"]


def test_python_and_r_code_share_one_stream():
    rlike.set_seed(5)
    both = rlike.rnorm(4)
    rlike.set_seed(5)
    assert [*rlike.rnorm(2), *rlike.r("rnorm(2)")] == both.tolist()


@pytest.mark.parametrize("kind", ["Rejection", "Rounding"])
@pytest.mark.parametrize(("n", "size"), [(400, 400), (1025, 1025), (33_000, 900), (10**6, 500)])
def test_dealing_at_once_is_dealing_in_turn(kind, n, size):
    for seed in range(5):
        one, other = RandomStream(seed, kind), RandomStream(seed, kind)
        dealt = sampling.sample_positions(one, n, size)
        assert dealt.tolist() == sampling._deal_in_turn(other, n, size).tolist()
        assert one.uniform() == other.uniform()


def test_many_exponentials_are_single_ones_in_turn():
    one, other = RandomStream(3), RandomStream(3)
    assert exponentials(one, 20_000).tolist() == [exponential(other) for _ in range(20_000)]
    assert one.uniform() == other.uniform()


def test_a_private_stream_leaves_the_callers_alone():
    with pytest.warns(RlikeWarning, match="Rounding"):
        rlike.set_seed(1, sample_kind="Rounding")
    with private_stream(2) as stream:
        assert stream is current_stream()
        assert stream.sample_kind == "Rounding"
        assert rlike.runif(1)[0] == pytest.approx(0.1848823, abs=1e-7)
    assert rlike.runif(1)[0] == pytest.approx(0.2655087, abs=1e-7)


def test_distribution_functions_keep_the_shape_of_their_argument():
    assert rlike.qnorm(0.975) == pytest.approx(1.959964)
    assert rlike.pt(np.zeros((2, 3)), 5).tolist() == [[0.5] * 3] * 2
    assert rlike.pnorm(pd.Series({"a": 0.0, "b": 1.0}))["a"] == 0.5


def test_impossible_parameters_warn():
    with pytest.warns(RlikeWarning, match="NaNs produced"):
        assert np.isnan(rlike.pchisq(1, -1))
    with pytest.warns(RlikeWarning, match="NAs produced"):
        assert np.isnan(rlike.rpois(2, -1)).all()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: rlike.sample(3, 5), RlikeError, "sample of 5 from a population of 3"),
        (lambda: rlike.sample(3, prob=[1, 1]), RlikeError, "number of probabilities"),
        (lambda: rlike.sample(3, prob=[1, 0, 1]), RlikeError, "too few positive"),
        (lambda: rlike.rnorm(-1), RlikeError, "invalid 'n'"),
        (lambda: rlike.rnorm(1e12), RlikeError, "beyond the limit"),
        (lambda: rlike.pnorm("a"), RlikeError, "needs numbers"),
        (lambda: rlike.set_seed(2**40), RlikeError, "seed"),
        (lambda: rlike.set_seed(1, "L'Ecuyer-CMRG"), UnsupportedError, "L'Ecuyer"),
        (lambda: rlike.pbeta(0.5, 1, 2, ncp=1), UnsupportedError, "ncp"),
        (lambda: rlike.mvrnorm(2, [0, 0], np.array([[1, 2], [2, 1]])), RlikeError, "definite"),
    ],
)
def test_mistakes_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
