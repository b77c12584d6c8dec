"""What a stepwise search prints as it goes, and the tables that it leaves on its result."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from rlike.display import AnovaTable, call_text, render
from rlike.errors import RlikeError
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import NA
from rlike.numerics.decimals import format_numbers, round_decimals
from rlike.selection.comparison import Columns
from rlike.syntax import deparse_lines
from rlike.values import (
    Vector,
    as_kind,
    character,
    common_kind,
    double,
    make_frame,
    make_matrix,
    to_vector,
)


class Visit(NamedTuple):
    """A model that the search reached, by a change such as "- x", and its criterion."""

    change: str
    fit: LinearFit
    value: float


class Moves(NamedTuple):
    labels: list[str]
    columns: Columns


def visit_text(visit: Visit, criterion: str) -> str:
    value = format_numbers(round_decimals(np.array([visit.value]), 2))[0]
    opening = "\nStep:  " if visit.change else "Start:  "
    return f"{opening}{criterion}={value}\n{call_text(visit.fit.frame.terms.call)}\n\n"


def moves_text(moves: Moves) -> str:
    return render(AnovaTable.of(moves.columns, moves.labels))


def path_table(visits: Sequence[Visit], final: LinearFit, criterion: str, is_mass: bool) -> Vector:
    """R's `$anova`: a row for the first model and one for each step."""
    fits = [visit.fit for visit in visits]
    deviances = np.array([fit.residual_deviance for fit in fits])
    # R takes rows of zero weight off the degrees of freedom twice here.
    dfs = np.array([fit.residual_df - fit.frame.n_rows + fit.n_observations for fit in fits], float)
    columns = {
        "Step": character(visit.change for visit in visits),
        "Df": double([NA, *np.diff(dfs)]),
        "Deviance": double([NA, *np.abs(np.diff(deviances) * (np.diff(dfs) != 0))]),
        "Resid. Df": double(dfs),
        "Resid. Dev": double(deviances),
        criterion: double([visit.value for visit in visits]),
    }
    if is_mass:
        columns["Df"] = double(np.abs(columns["Df"].data))
    heading = [
        "Stepwise Model Path \nAnalysis of Deviance Table",
        *("\nInitial Model:", *deparse_lines(fits[0].frame.terms.call)),
        *("\nFinal Model:", *deparse_lines(final.frame.terms.call)),
        "\n",
    ]
    classes = character(["Anova"] * is_mass + ["data.frame"])
    return make_frame(columns.values(), columns).with_attrs(
        {"class": classes, "heading": character(heading)}
    )


def kept_table(visits: Sequence[Visit], keep: Callable[[Any, float], Any]) -> Vector:
    """R's `$keep`: what `keep` makes of each model, side by side."""
    results = [to_vector(keep(visit.fit, visit.value)) for visit in visits]
    if len(set(map(len, results))) > 1:
        raise RlikeError("'keep' must give as many values for every model")
    kind = common_kind(result.kind for result in results)
    cells = np.column_stack([as_kind(result, kind).data for result in results])
    return make_matrix(cells, results[0].attrs.get("names"), kind=kind)
