"""Every route to the triangle, against NumPy on the whole matrix."""

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from rlike.numerics import reduction
from rlike.numerics.design import Coding, Design
from rlike.numerics.least_squares import Triangle


def treatment(levels):
    return np.eye(levels)[:, 1:]


def numeric(rng, n, width=12, centre=0.0):
    return Design.from_matrix(rng.normal(centre, size=(n, width)), intercept=True)


def nearly_collinear(rng, n):
    matrix = rng.normal(size=(n, 12))
    matrix[:, 1] = matrix[:, 0] + 1e-5 * matrix[:, 1]
    return Design.from_matrix(matrix, intercept=True)


def slopes_by_level(rng, n, levels=12):
    """a * x + x:z"""
    count = levels - 1
    products = ((), *[()] * count, (0,), *[(0,)] * count, (0, 1))
    columns = np.r_[1 : 1 + count, 2 + count : 2 + 2 * count]
    coding = Coding(rng.integers(levels, size=n), np.tile(treatment(levels), 2), columns)
    return Design(n, tuple(rng.normal(3, size=(2, n))), products, (coding,))


def two_factors(rng, n, levels):
    """a + b + x, with a coding for each factor."""
    count = levels - 1
    codings = tuple(
        Coding(rng.integers(levels, size=n), treatment(levels), np.arange(first, first + count))
        for first in (1, 1 + count)
    )
    return Design(n, (rng.normal(size=n),), (*[()] * (1 + 2 * count), (0,)), codings)


SHAPES = {
    "tiny": (lambda rng: slopes_by_level(rng, 60, 3), "_at_once"),
    "numbers": (lambda rng: numeric(rng, 90_000), "_by_cross_products"),
    "far from zero": (lambda rng: numeric(rng, 9_000, centre=1e3), "_by_cross_products"),
    "nearly collinear": (lambda rng: nearly_collinear(rng, 90_000), "_by_reflections"),
    "one factor": (lambda rng: slopes_by_level(rng, 20_000), "_by_cells"),
    "one factor, in parts": (lambda rng: slopes_by_level(rng, 270_000, 8), "_by_cells"),
    "two factors": (lambda rng: two_factors(rng, 20_000, 12), "_by_cells"),
    "too many cells": (lambda rng: two_factors(rng, 3_000, 40), "_by_cross_products"),
    "mostly dummies": (lambda rng: slopes_by_level(rng, 8_000, 40), "_by_cells"),
}


@pytest.fixture
def routes_taken(monkeypatch):
    """The names of the routes that gave a triangle, in the order that they finished."""
    taken = []

    def spy(name, route):
        def traced(*arguments):
            triangle = route(*arguments)
            taken.extend([name] * (triangle is not None))
            return triangle

        return traced

    for name in {route for _, route in SHAPES.values()}:
        monkeypatch.setattr(reduction, name, spy(name, getattr(reduction, name)))
    return taken


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_route_agrees_with_a_dense_decomposition(shape, is_weighted, routes_taken):
    rng = np.random.default_rng(1)
    build, route = SHAPES[shape]
    design = build(rng)
    x = design.dense()
    y = x @ rng.normal(size=design.n_columns) + rng.normal(size=design.n_rows)
    weights = rng.integers(0, 4, design.n_rows).astype(float) if is_weighted else None
    roots = np.sqrt(weights) if is_weighted else np.ones(design.n_rows)
    q, r = np.linalg.qr(x * roots[:, None])
    expected = np.linalg.solve(r, q.T @ (y * roots))

    solution = Triangle.of(design, y, weights).solve()

    assert routes_taken[-1] == route
    np.testing.assert_allclose(solution.coefficients, expected, rtol=1e-7, atol=1e-9)
    np.testing.assert_allclose(solution.predict(design), x @ expected, rtol=1e-9, atol=1e-9)
    assert solution.rss == pytest.approx(np.square((y - x @ expected) * roots).sum(), rel=1e-10)
    leverages = solution.variances(design) * roots**2
    np.testing.assert_allclose(leverages, np.square(q).sum(axis=1), rtol=1e-7, atol=1e-14)


@pytest.mark.parametrize("n", [40, 30_000])
def test_aliased_columns_are_found_from_left_to_right(n):
    rng = np.random.default_rng(2)
    a, b, c, y = rng.normal(size=(4, n))
    x = np.column_stack([a + b, np.zeros(n), a, b, c * 1e-12, 2 * c])
    solution = Triangle.of(Design.from_matrix(x), y).solve()
    assert solution.kept.tolist() == [0, 2, 4]
    reduced = Triangle.of(Design.from_matrix(x[:, [0, 2, 4]]), y).solve()
    np.testing.assert_allclose(solution.coefficients[solution.kept], reduced.coefficients)
    assert solution.rss == pytest.approx(reduced.rss)
    np.testing.assert_allclose(
        x[:, solution.kept] @ solution.dependencies, x[:, solution.aliased], atol=1e-12
    )


def test_more_columns_than_rows():
    rng = np.random.default_rng(3)
    design, y = numeric(rng, 5), rng.normal(size=5)
    solution = Triangle.of(design, y).solve()
    assert solution.kept.tolist() == [0, 1, 2, 3, 4]
    np.testing.assert_allclose(solution.predict(design), y)


def test_rounding_never_lifts_the_rank_above_the_number_of_rows():
    x = np.linspace(10, 11, 4)
    design = Design.from_matrix(x[:, None] ** np.arange(9))
    assert Triangle.of(design, np.sin(x)).solve(tol=0).kept.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("scale", [1e-170, 1e170])
def test_columns_whose_squares_do_not_fit_a_double(scale):
    x, y = np.random.default_rng(4).normal(size=(2, 40_000))
    plain, scaled = (
        Triangle.of(Design.from_matrix(x[:, None] * each, True), y).solve() for each in (1, scale)
    )
    assert scaled.coefficients[1] * scale == pytest.approx(plain.coefficients[1])


@pytest.mark.parametrize("shape", ["tiny", "numbers", "one factor"])
def test_one_infinite_value_shows_in_the_triangle(shape):
    design = SHAPES[shape][0](np.random.default_rng(5))
    design.variables[0][-1] = np.inf
    assert not Triangle.of(design, np.ones(design.n_rows)).is_finite


def test_triangles_of_separate_rows_merge():
    rng = np.random.default_rng(6)
    design, y = slopes_by_level(rng, 300), rng.normal(size=300)
    pieces = [
        Triangle.of(design.take(rows), y[rows]) for rows in (slice(5), slice(5, 5), slice(5, None))
    ]
    merged, whole = pieces[0].merge(pieces[1]).merge(pieces[2]), Triangle.of(design, y)
    np.testing.assert_allclose(merged.solve().coefficients, whole.solve().coefficients)


def test_a_smaller_model_comes_from_the_triangle():
    rng = np.random.default_rng(7)
    design, y, columns = slopes_by_level(rng, 300), rng.normal(size=300), [13, 0, 2]
    chosen = Triangle.of(design, y).select(columns).solve()
    expected, rss, *_ = np.linalg.lstsq(design.dense()[:, columns], y)
    np.testing.assert_allclose(chosen.coefficients, expected)
    np.testing.assert_array_equal(design.select(columns).dense(), design.dense()[:, columns])
    assert chosen.rss == pytest.approx(rss[0])


def test_threads_change_neither_the_result_nor_the_callers_limits():
    rng = np.random.default_rng(8)
    design, y = numeric(rng, 90_000), rng.normal(size=90_000)
    triangles = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            before = threadpool_info()
            triangles.append(Triangle.of(design, y).matrix)
            assert threadpool_info()[: len(before)] == before
    np.testing.assert_array_equal(*triangles)
