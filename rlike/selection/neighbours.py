"""The ranks and deviances of the models that are one term away from a given one.

As in R, a term is dropped by deleting its columns, and is added by taking its columns from the
design that has every candidate at once. For least squares this is all work on a triangle.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from rlike.errors import warn
from rlike.formulas.frame import ModelFrame
from rlike.formulas.recipe import Recipe
from rlike.models.generalized.analysis_of_deviance import rao_score
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import NA, Floats, Ints
from rlike.numerics.least_squares import Triangle
from rlike.numerics.reweighting import Scoring
from rlike.selection.progress import progress
from rlike.selection.refitting import Designed, Refitter
from rlike.selection.scopes import Candidates, TermSet, changed

_Row: TypeAlias = tuple[int, float, float]


class Neighbours(NamedTuple):
    """The first entry of each array is for the model itself. `scores` are Rao's, or else NA."""

    labels: list[str]
    is_adding: bool
    n_rows: int
    ranks: Floats
    deviances: Floats
    scores: Floats


def smaller_models(fit: LinearFit, candidates: Candidates, with_scores: bool) -> Neighbours:
    groups = _columns(fit.frame, fit.recipe, candidates.values())
    everything = np.arange(fit.design.n_columns)
    rows = [(fit.solution.rank, fit.residual_deviance, NA)]
    if isinstance(fit, GeneralizedFit):
        with progress("dropping terms") as report:
            for label, group in zip(candidates, groups, strict=True):
                report(label)
                smaller = fit.score_columns(fit.design.select(np.delete(everything, group)))
                rows.append(
                    _row(
                        smaller,
                        rao_score(fit.problem, smaller, fit.design, fit.frame.terms.intercept)
                        if with_scores
                        else NA,
                    )
                )
    elif fit.solution.rank == len(everything):
        rows += [
            (len(everything) - len(group), fit.residual_deviance + rise, NA)
            for group, rise in zip(groups, _rises(fit, groups), strict=True)
        ]
    else:
        solutions = (
            fit.triangle.select(np.delete(everything, group)).solve(fit.tol) for group in groups
        )
        rows += [(each.rank, each.rss, NA) for each in solutions]
    return _neighbours(candidates, False, fit.frame.n_rows, rows)


def _rises(fit: LinearFit, groups: Sequence[Ints]) -> list[float]:
    """What the sum of squares gains without each group of columns, none of which is aliased."""
    solution = fit.solution
    alone = np.square(solution.coefficients / solution.unscaled_errors).tolist()

    def together(group: Ints) -> float:
        directions = np.linalg.qr(solution.inverse_factor[group].T).Q
        return float(np.square(solution.effects @ directions).sum())

    return [alone[group[0]] if len(group) == 1 else together(group) for group in groups]


def larger_models(
    fit: LinearFit, candidates: Candidates, with_scores: bool, refitter: Refitter
) -> Neighbours:
    model = fit.frame.terms
    widest = refitter.designed(changed(model, "+", candidates))
    frame, recipe = widest.frame, widest.recipe
    if frame.n_rows < fit.frame.n_rows:
        warn(f"using the {frame.n_rows}/{fit.frame.n_rows} rows from a combined fit")
    if renamed := [label for label in model.labels if label not in frame.terms.labels]:
        warn(f"R loses {renamed[0]} here, as the added terms reorder it; rlike keeps it")
    present = _columns(frame, recipe, model.expansion.label_sets)
    base = np.sort(np.concatenate([np.flatnonzero(recipe.assign == 0), *present]))
    is_new = [term not in model.expansion.label_sets for term in candidates.values()]
    groups = [
        group if new else group[:0]
        for group, new in zip(_columns(frame, recipe, candidates.values()), is_new, strict=True)
    ]
    if isinstance(fit, GeneralizedFit):
        rows = _scored_with_each(
            fit, widest, base, dict(zip(candidates, groups, strict=True)), with_scores
        )
    else:
        rows = _solved_with_each(refitter.triangle(widest), base, groups, fit.tol)
    return _neighbours(candidates, True, frame.n_rows, rows)


def _scored_with_each(
    fit: GeneralizedFit, widest: Designed, base: Ints, groups: dict[str, Ints], with_scores: bool
) -> list[_Row]:
    is_recoded = {widest.recipe.keys[at] for at in base} != set(fit.recipe.keys)
    if is_recoded or widest.frame.n_rows != fit.frame.n_rows:
        fit = fit.refit(widest.frame, widest.design.select(base), widest.recipe)
    rows = [_row(fit.scoring, NA)]
    with progress("adding terms") as report:
        for label, group in groups.items():
            report(label)
            design = widest.design.select(np.union1d(base, group))
            score = (
                rao_score(fit.problem, fit.scoring, design, fit.frame.terms.intercept)
                if with_scores
                else NA
            )
            rows.append(_row(fit.score_columns(design), score))
    return rows


def _solved_with_each(
    triangle: Triangle, base: Ints, groups: Sequence[Ints], tol: float
) -> list[_Row]:
    solution = triangle.select(base).solve(tol)
    base, rank = base[solution.kept], solution.rank
    # Below the base's rows are the other columns and y, with the base projected out of them.
    singles = [group[0] for group in groups if len(group) == 1]
    whole = triangle.select([*base, *singles]).matrix[:, rank:]
    columns, y = whole[rank:, :-1], whole[rank:, -1]
    lengths = np.linalg.norm(columns, axis=0)
    is_new = lengths > tol * np.linalg.norm(whole[:, :-1], axis=0)
    units = np.divide(columns, lengths, out=np.zeros_like(columns), where=is_new)
    sums = np.square(y[:, None] - units * (y @ units)).sum(axis=0)
    alone = iter(zip((rank + is_new).tolist(), sums.tolist(), strict=True))
    rows = [(rank, solution.rss, NA)]
    for group in groups:
        if len(group) == 1:
            rows.append((*next(alone), NA))
        else:
            larger = triangle.select([*base, *group]).solve(tol)
            rows.append((larger.rank, larger.rss, NA))
    return rows


def _columns(frame: ModelFrame, recipe: Recipe, terms: Iterable[TermSet]) -> list[Ints]:
    """The design's columns for each of some terms."""
    numbers = {term: at for at, term in enumerate(frame.terms.expansion.label_sets, 1)}
    starts = np.searchsorted(recipe.assign, np.arange(len(numbers) + 2)).tolist()
    return [np.arange(starts[numbers[term]], starts[numbers[term] + 1]) for term in terms]


def _row(scoring: Scoring, score: float) -> _Row:
    return scoring.solution.rank, scoring.reached.deviance, score


def _neighbours(
    candidates: Candidates, is_adding: bool, n_rows: int, rows: list[_Row]
) -> Neighbours:
    ranks, deviances, scores = np.array(rows, dtype=float).T
    deviances[ranks == ranks[0]] = deviances[0]  # The same model, but for rounding.
    return Neighbours(list(candidates), is_adding, n_rows, ranks, deviances, scores)
