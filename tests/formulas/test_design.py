import itertools

import formulaic
import numpy as np
import pandas as pd
import pytest

from rlike import RlikeError, model_matrix
from rlike.formulas import recipe
from rlike.formulas.design import build_design
from rlike.formulas.frame import build_frame
from rlike.language import as_formula


def table(rng, n, sizes=(2, 3, 4)):
    factors = {
        name: pd.Categorical(rng.permutation(n) % size)
        for name, size in zip("abc", sizes, strict=True)
    }
    return pd.DataFrame({**factors, "x": rng.normal(size=n), "z": rng.normal(size=n)})


def closed_under_margins(rng):
    """Terms that formulaic codes as R does, since every margin is present."""
    tops = [rng.permutation(list("abcxz"))[: rng.integers(1, 4)] for _ in range(3)]
    terms = {
        tuple(sorted(part))
        for top in tops
        for k in (1, 2, 3)
        for part in itertools.combinations(top, k)
    }
    return [":".join(term) for term in sorted(terms, key=lambda term: (len(term), term))]


@pytest.fixture(params=["every cell", "cells that occur"])
def cells(request, monkeypatch):
    recipe.recipe_for.cache_clear()
    if request.param == "cells that occur":
        monkeypatch.setattr(recipe, "_MOST_CELL_ENTRIES", 0)


@pytest.mark.parametrize("seed", range(12))
def test_expanded_cells_equal_formulaic_on_all_rows(seed, cells):
    rng = np.random.default_rng(seed)
    data, terms = table(rng, 10), closed_under_margins(rng)
    contrast = ["contr.treatment", "contr.sum"][seed % 2]
    text = " + ".join(terms)
    wrapped = "".join(f"C({letter}, {contrast})" if letter in "abc" else letter for letter in text)
    expected = formulaic.Formula(wrapped, _ordering="none").get_model_matrix(data)
    frame = build_frame(as_formula(f"~ {text}"), data)
    design, _ = build_design(frame, {name: contrast for name in "abc" if name in text})
    # The two order an interaction's columns alike only if its variables are in the same order.
    assert sorted(design.dense().T.round(12).tolist()) == sorted(
        expected.to_numpy().T.round(12).tolist()
    )


def test_many_levelled_factors_are_coded_apart():
    data = table(np.random.default_rng(1), 400, sizes=(100, 90, 2))
    design, _ = build_design(build_frame(as_formula("~ a + b + c * x"), data))
    assert len(design.codings) == 3
    np.testing.assert_array_equal(design.dense(), formulaic.model_matrix("a + b + c * x", data))


def test_a_repeated_formula_reuses_its_recipe():
    first, second = (table(np.random.default_rng(seed), 24) for seed in (1, 2))
    recipes = [
        build_design(build_frame(as_formula("z ~ a * x"), each))[1] for each in (first, second)
    ]
    assert recipes[0] is recipes[1]


def test_other_levels_get_another_recipe():
    for levels in (["p", "q"], ["q", "p"]):
        data = {"g": pd.Categorical(["p", "q"], levels)}
        assert list(model_matrix("~ g", data).columns) == ["(Intercept)", f"g{levels[1]}"]


def test_two_thousand_terms():
    data = pd.DataFrame(np.arange(6000.0).reshape(3, 2000)).add_prefix("x")
    np.testing.assert_array_equal(model_matrix("~ 0 + " + " + ".join(data.columns), data), data)


def test_too_many_terms_are_refused():
    data = pd.DataFrame(np.zeros((3, 61))).add_prefix("x")
    with pytest.raises(RlikeError, match="limit of 20,000 terms"):
        model_matrix("x0 ~ .^30", data)


@pytest.mark.parametrize("formula", ["~ id", "~ a * b"])
def test_too_many_columns_are_refused(formula):
    rows = np.arange(10_100)
    data = {
        "id": pd.Categorical(rows),
        "a": pd.Categorical(rows % 101),
        "b": pd.Categorical(rows % 100),
    }
    with pytest.raises(RlikeError, match="limit of 10,000 columns"):
        model_matrix(formula, data)


def test_text_sorts_as_in_english():
    words = ["b", "B", "a b", "ab", "é", "9", "10", "_z", "a", "__x"]
    names = model_matrix("~ 0 + factor(s)", {"s": words}).columns.str.removeprefix("factor(s)")
    assert list(names) == ["__x", "_z", "10", "9", "a", "a b", "ab", "b", "B", "é"]
