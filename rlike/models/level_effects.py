"""`dummy.coef`: the coefficients as one effect for each level, whatever the contrasts."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np

from rlike.display import NamedVector, render_table
from rlike.errors import UnsupportedError
from rlike.language import r_function
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import NA
from rlike.numerics.decimals import format_numbers
from rlike.values import Record, double, make_factor, record, to_r


@record
class LevelEffects(Record):
    """For each term, by its label, the effect of each combination of its factors' levels."""

    terms: dict[str, NamedVector]

    r_class: ClassVar[tuple[str, ...]] = ("dummy_coef",)

    def component_names(self) -> tuple[str, ...]:
        return tuple(self.terms)

    def component(self, name: str) -> Any:
        return self.terms[name]

    def __str__(self) -> str:
        rows: list[tuple[str, list[str]]] = []
        for label, effects in self.terms.items():
            vector = to_r(effects)
            values = format_numbers(vector.data)
            title = f"{label}:   "
            rows += (
                [(title, vector.names.tolist()), ("", values)] if values[1:] else [(title, values)]
            )
        width = max((len(cells) for _, cells in rows), default=0)
        columns = list(
            zip(*(cells + [""] * (width - len(cells)) for _, cells in rows), strict=True)
        )
        table = render_table(columns, [title for title, _ in rows], [""] * width)
        return f"Full coefficients are \n{table}"


@r_function("dummy.coef", package="stats")
def dummy_coef(object: LinearFit, use_na: bool = False) -> LevelEffects | dict[str, float]:
    """The effect of every level of every term. Aliased coefficients count as 0 unless `use_na`.

    A model without factors gives its coefficients by name.
    """
    if not object.recipe.xlevels:
        return dict(zip(object.recipe.names, object.estimates.tolist(), strict=True))
    terms, effects = object.frame.terms, {}
    if terms.intercept:
        effects["(Intercept)"] = NamedVector.of(object.estimates[:1].copy(), ["(Intercept)"])
    for number, label in enumerate(terms.labels, 1):
        effects[label] = _effects_of_term(object, number, use_na)
    return LevelEffects(effects)


def _effects_of_term(fit: LinearFit, number: int, use_na: bool) -> NamedVector:
    recipe, label = fit.recipe, fit.frame.terms.labels[number - 1]
    names = [fit.frame.names[at] for at in fit.frame.terms.terms[number - 1]]
    if any(name in names and len(suffixes) > 1 for name, suffixes in recipe.numerics):
        raise UnsupportedError(f"dummy.coef() does not support the matrix term {label}")
    if names[1:] and any(factor.is_logical and factor.name in names for factor in recipe.factors):
        raise UnsupportedError(f"dummy.coef() does not support a logical in {label}; use factor()")
    crossed = [
        factor for factor in recipe.factors if factor.name in names and not factor.is_logical
    ]
    sizes = [len(factor.levels) for factor in crossed]
    count = int(np.prod(sizes))
    grid = np.indices(sizes[::-1]).reshape(len(sizes), count)[::-1]  # The first varies fastest.
    codes = {factor.name: row for factor, row in zip(crossed, grid, strict=True)}
    columns = {name: double(np.ones(count * len(suffixes))) for name, suffixes in recipe.numerics}
    for factor in recipe.factors:
        # R takes a logical as the number 1, which is the level that its contrast is highest for.
        usual = np.full(count, factor.contrasts.array[:, 0].argmax() * factor.is_logical)
        columns[factor.name] = make_factor(codes.get(factor.name, usual), factor.levels)
    own = np.flatnonzero(recipe.assign == number)
    coding, aliased = recipe.design(columns, count).select(own).dense(), fit.solution.aliased[own]
    values = coding[:, ~aliased] @ fit.estimates[own[~aliased]]
    if use_na:
        values[coding[:, aliased].any(axis=1)] = NA
    levels = [[factor.levels[code] for code in codes[factor.name]] for factor in crossed]
    return NamedVector.of(values, [":".join(cell) for cell in zip(*levels, strict=True)] or [label])
