"""The `split` of an analysis of variance: named groups of a term's contrasts."""

from __future__ import annotations

from itertools import product
from typing import TypeAlias

import numpy as np

from rlike.errors import RlikeError, did_you_mean
from rlike.formulas.recipe import Recipe
from rlike.formulas.terms import Terms
from rlike.numerics.arrays import Ints
from rlike.values import Data, as_floats, as_kind, to_vector

# For each term that is split, the design's columns in each of its parts.
Parts: TypeAlias = dict[str, dict[str, Ints]]


def term_parts(terms: Terms, recipe: Recipe, split: Data, expand: bool) -> Parts:
    """The parts that were named and, if `expand`, those they imply for interactions."""
    columns: dict[str, Ints] = {
        label: np.flatnonzero(recipe.assign == number)
        for number, label in enumerate(terms.labels, 1)
    }
    given = {label: _positions(label, parts, columns) for label, parts in _entries(split).items()}
    for label, variables in zip(terms.labels, terms.terms, strict=True):
        margins = [terms.variable_labels[variable] for variable in variables]
        if expand and label not in given and not given.keys().isdisjoint(margins):
            counts = [len(columns.get(margin, ())) for margin in margins]
            if np.prod(counts) != len(columns[label]):
                raise RlikeError(f"cannot split '{label}' by its margins; set expand.split = FALSE")
            given[label] = _crossed([given.get(margin) for margin in margins], counts)
    return {
        label: {name: columns[label][positions] for name, positions in parts.items()}
        for label, parts in given.items()
    }


def _entries(listing: Data) -> dict[str, Data]:
    vector = as_kind(to_vector(listing), "list")
    if vector.names is None:
        raise RlikeError("'split' must name its terms and their parts, as in list(a = list(L = 1))")
    return dict(zip(vector.names, vector.data, strict=True))


def _positions(label: str, parts: Data, columns: dict[str, Ints]) -> dict[str, Ints]:
    if label not in columns:
        raise RlikeError(f"'split' has an unknown term '{label}'{did_you_mean(label, columns)}")
    numbers = {name: as_floats(contrasts) for name, contrasts in _entries(parts).items()}
    if not all(np.isin(each, range(1, len(columns[label]) + 1)).all() for each in numbers.values()):
        raise RlikeError(
            f"'split' must count the contrasts of '{label}' from 1 to {len(columns[label])}"
        )
    return {name: each.astype(np.intp) - 1 for name, each in numbers.items()}


def _crossed(margins: list[dict[str, Ints] | None], counts: list[int]) -> dict[str, Ints]:
    """Each combination of the margins' parts, with the first margin running fastest."""
    choices = [
        parts or {"": np.arange(count)} for parts, count in zip(margins, counts, strict=True)
    ]
    places = np.arange(np.prod(counts)).reshape(counts, order="F")
    crossed: dict[str, Ints] = {}
    for combination in product(*(parts.items() for parts in reversed(choices))):
        names, positions = zip(*reversed(combination), strict=True)
        crossed[".".join(filter(None, names))] = places[np.ix_(*positions)].ravel()
    return crossed
