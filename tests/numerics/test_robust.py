"""The fast routes against the definitions that they stand in for."""

import tracemalloc

import numpy as np
import pytest

from rlike.numerics.order_statistics import harrell_davis_median
from rlike.numerics.robust.outlier_rules import mgv_scores, projection_outliers
from rlike.numerics.robust.slopes import median_slope
from rlike.numerics.smoothing import lowess
from rlike.numerics.smoothing.kernel_regression import kernel_estimates, kernel_radii

SHAPES = {
    "continuous": lambda x, y: (x, y),
    "rounded": lambda x, y: (x.round(), y.round()),
    "collinear": lambda x, y: (x, 0.1 * x + 3),
    "binary": lambda x, y: (1.0 * (x > 0), 1.0 * (y > 0)),
    "far from zero": lambda x, y: (x.round(1) + 1e9, y.round(1)),
    "level": lambda x, y: (x, 0 * y),
    "tiny": lambda x, y: (x * 1e-9, y * 1e-30),
}


def points(n, seed=1):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=n)
    return x, x + rng.standard_t(2, n)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("n", "n_groups"), [(40, 1), (40, 3), (513, 1), (702, 3)])
def test_selected_slope_is_the_median_of_all_pairs(shape, n, n_groups):
    x, y = SHAPES[shape](*points(n))
    groups = np.arange(n) % n_groups
    paired = (x[:, None] < x) & (groups[:, None] == groups)
    slopes = (y - y[:, None])[paired] / (x - x[:, None])[paired]
    given = groups if n_groups > 1 else None
    assert median_slope(x, y, given) == pytest.approx(np.median(slopes), rel=1e-14, abs=0)
    smooth = median_slope(x, y, given, harrell_davis=True)
    assert smooth == pytest.approx(harrell_davis_median(slopes), rel=1e-12, abs=0)


@pytest.mark.parametrize("p", [2, 3, 6])
def test_mgv_scores_are_the_determinants_of_the_growing_core(p):
    x = np.random.default_rng(p).normal(size=(40, p)) * 10.0 ** np.arange(p)
    scores = mgv_scores(x)
    core = list(np.flatnonzero(np.isnan(scores))) + list(np.flatnonzero(scores == 0))
    while outside := sorted(set(range(len(x))) - set(core)):
        determinants = [np.linalg.det(np.cov(x[[*core, row]].T)) for row in outside]
        core.append(outside[np.argmin(determinants)])
        assert scores[core[-1]] == pytest.approx(min(determinants), rel=1e-6)


@pytest.mark.parametrize("shape", ["continuous", "rounded", "far from zero"])
def test_kernel_estimates_by_running_sums_are_the_local_fits(shape):
    y, x = SHAPES[shape](*points(1500))
    x = x[:, None]
    radii = kernel_radii(x)
    in_small_batches = [kernel_estimates(x, y, radii, part) for part in np.split(x, 10)]
    expected = pytest.approx(np.concatenate(in_small_batches), rel=1e-9, nan_ok=True)
    assert kernel_estimates(x, y, radii, x) == expected


def test_lowess_is_the_same_when_its_weights_are_too_many_to_keep(monkeypatch):
    x, y = points(500)
    kept = lowess.lowess_curve(x, y)[1]
    monkeypatch.setattr(lowess, "_MOST_KEPT_WEIGHTS", 0)
    assert lowess.lowess_curve(x, y)[1] == pytest.approx(kept)


@pytest.mark.parametrize(
    "method",
    [
        lambda both: median_slope(*both.T),
        lambda both: lowess.lowess_curve(*both.T),
        lambda both: kernel_estimates(both, both[:, 0], kernel_radii(both), both),
        projection_outliers,
        mgv_scores,
    ],
)
def test_no_method_holds_a_square_array(method):
    both = np.column_stack(points(2000))
    method(both[:50])
    tracemalloc.start()
    method(both)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * len(both) ** 2
