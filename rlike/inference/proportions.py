"""Tests of proportions."""

from __future__ import annotations

import math

import numpy as np
import scipy

from rlike.errors import RlikeError
from rlike.inference.contingency import check_expected_counts, no_likelier_mass
from rlike.inference.htest import HTest, Interval, Named, named
from rlike.inference.samples import data_label, numbers_in
from rlike.inference.tails import Alternative, choose_tail, normal_p_value, tail_areas
from rlike.language import one_of, r_function
from rlike.numerics.arrays import Floats
from rlike.numerics.distributions.discrete import Binomial
from rlike.numerics.distributions.distribution import is_whole
from rlike.values import Data, check_length, rows_to_r


@r_function("binom.test", package="stats")
def binom_test(
    x: Data,
    n: float | None = None,
    p: float = 0.5,
    alternative: Alternative = "two.sided",
    conf_level: float = 0.95,
) -> HTest:
    """The exact test of `x` successes in `n` trials; `x` may be the successes and the failures."""
    counts = numbers_in(x, "x")
    if len(counts) != 2 and (len(counts) != 1 or n is None):
        raise RlikeError(
            "give the successes 'x' and the trials 'n', or both outcomes' counts as 'x'"
        )
    both = np.append(counts, n - counts[0]) if n is not None and len(counts) == 1 else counts
    if not (is_whole(both) & (both >= 0)).all() or not both.any():
        raise RlikeError("'x' must be a whole number from 0 to 'n', and 'n' a positive one")
    if not 0 <= p <= 1:
        raise RlikeError(f"'p' must be a single number between 0 and 1, not {p}")
    successes, failures = np.rint(both)
    trials = successes + failures
    below, above = tail_areas(alternative, conf_level)
    lower = scipy.special.betaincinv(successes, failures + 1, below) if successes else 0
    upper = scipy.special.betainccinv(successes + 1, failures, above) if failures else 1
    return HTest(
        "Exact binomial test",
        data_label(x=x, n=n if len(counts) == 1 else None),
        _binomial_p_value(int(successes), int(trials), p, alternative),
        statistic=named({"number of successes": successes}),
        parameter=named({"number of trials": trials}),
        conf_int=Interval((lower, upper), conf_level),
        estimate=named({"probability of success": successes / trials}),
        null_value=named({"probability of success": p}),
        alternative=alternative,
    )


def _binomial_p_value(successes: int, trials: int, p: float, alternative: Alternative) -> float:
    law = Binomial(trials, p)
    if alternative == "two.sided":
        # Further than this from the mean, every mass underflows.
        reach = 40 * math.sqrt(trials * p * (1 - p)) + 1000
        least, most = max(0, math.floor(trials * p - reach)), min(trials, trials * p + reach)
        check_length(most - least)
        masses = np.exp(
            law.log_mass(np.append(successes, np.arange(least, math.floor(most) + 1.0)))
        )
        return no_likelier_mass(masses[1:], masses[0])
    lower, upper = law.tail(np.array(successes), True), law.tail(np.array(successes - 1), False)
    return choose_tail(alternative, float(lower), float(upper))


@r_function("prop.test", package="stats")
def prop_test(
    x: Data,
    n: Data = None,
    p: Data = None,
    alternative: Alternative = "two.sided",
    conf_level: float = 0.95,
    correct: bool = True,
) -> HTest:
    """Whether proportions equal `p`, or each other. `x` may have columns for both outcomes."""
    alternative = one_of("alternative", alternative, Alternative)
    successes, trials, label = _successes_and_trials(x, n)
    k, shares = len(trials), successes / trials
    given = _null_chances(p, k)
    if given is not None:
        text = "0.5" if p is None else data_label(p=p)
        label += f", null {'probability' if k == 1 else 'probabilities'} {text}"
    has_direction = k == 1 or (k == 2 and given is None)
    alternative = alternative if has_direction else "two.sided"
    chances = np.full(k, successes.sum() / trials.sum()) if given is None else given
    excess = successes - trials * chances
    correction = 0.5 * (correct and k <= 2)
    if has_direction:
        correction = min(correction, abs(excess[0]))
    check_expected_counts(np.append(trials * chances, trials * (1 - chances)))
    with np.errstate(invalid="ignore"):
        statistic = ((np.abs(excess) - correction) ** 2 / (trials * chances * (1 - chances))).sum()
    df = k - (given is None)
    p_value = float(scipy.special.chdtrc(df, statistic))
    if alternative != "two.sided":
        p_value = normal_p_value(np.sign(excess[0]) * math.sqrt(statistic), alternative)
    limits = _score_limits if k == 1 else _difference_limits
    critical = -scipy.special.ndtri(tail_areas(alternative, conf_level))
    kind = "test for equality of proportions" if given is None else "test for given proportions"
    return HTest(
        f"{k}-sample {'proportions test' if k == 1 else kind} "
        f"{'with' if correction else 'without'} continuity correction",
        label,
        p_value,
        statistic=named({"X-squared": statistic}),
        parameter=named({"df": df}),
        conf_int=Interval(limits(shares, trials, correction, *critical), conf_level)
        if has_direction
        else None,
        estimate=_proportions(shares),
        null_value=None if given is None else _proportions(given),
        alternative=alternative,
    )


def _successes_and_trials(x: Data, n: Data) -> tuple[Floats, Floats, str]:
    table = rows_to_r(x)
    successes, shape = numbers_in(table, "x"), table.dim
    if shape and (len(shape) == 2 or n is None):
        if shape[-1] != 2:
            raise RlikeError("a table 'x' must have two columns: successes and failures")
        successes, failures = successes.reshape(2, -1)
        trials, label = successes + failures, data_label(x=x)
    else:
        trials, label = numbers_in(n, "n"), f"{data_label(x=x)} out of {data_label(n=n)}"
    if len(trials) != len(successes) or not len(trials):
        raise RlikeError("'x' and 'n' must have the same length")
    if not ((trials > 0) & (successes >= 0) & (successes <= trials)).all():
        raise RlikeError("each 'n' must be positive, and each 'x' from 0 to its 'n'")
    return successes, trials, label


def _null_chances(p: Data, count: int) -> Floats | None:
    if p is None:
        return np.array([0.5]) if count == 1 else None
    chances = numbers_in(p, "p")
    if len(chances) != count or not ((chances > 0) & (chances < 1)).all():
        raise RlikeError("'p' must give a probability strictly between 0 and 1 for each of 'x'")
    return chances


def _proportions(values: Floats) -> Named:
    if len(values) == 1:
        return named({"p": values[0]})
    return named({f"prop {place}": value for place, value in enumerate(values, 1)})


def _score_limits(
    shares: Floats, trials: Floats, correction: float, z_below: float, z_above: float
) -> tuple[float, float]:
    """Wilson's interval for one proportion."""
    n = trials[0]

    def lower_limit(share: float, z: float) -> float:
        share -= correction / n
        if share <= 0 or z == math.inf:
            return 0.0
        pull = z * z / (2 * n)
        return (share + pull - z * math.sqrt((share * (1 - share) + pull / 2) / n)) / (1 + 2 * pull)

    return lower_limit(shares[0], z_below), 1 - lower_limit(1 - shares[0], z_above)


def _difference_limits(
    shares: Floats, trials: Floats, correction: float, z_below: float, z_above: float
) -> tuple[float, float]:
    difference, slack = shares[0] - shares[1], correction * (1 / trials).sum()
    stderr = math.sqrt((shares * (1 - shares) / trials).sum())
    below, above = (z if z == math.inf else z * stderr + slack for z in (z_below, z_above))
    return max(difference - below, -1), min(difference + above, 1)
