"""`drop1` and `add1`, and MASS's `dropterm` and `addterm`: a model beside its neighbours."""

from __future__ import annotations

import numpy as np

from rlike.display import AnovaTable
from rlike.language import calling_environment, r_function
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import Ints
from rlike.numerics.decimals import format_numbers
from rlike.selection.comparison import Columns, Criterion, Test, compare, with_mass_names
from rlike.selection.neighbours import Neighbours, larger_models, smaller_models
from rlike.selection.refitting import refitter_for, selectable
from rlike.selection.scopes import to_add, to_drop
from rlike.syntax import deparse_lines
from rlike.values import Data


@r_function("drop1", package="stats")
def drop1(
    object: Data,
    scope: Data = None,
    scale: float = 0,
    test: Test = "none",
    k: float = 2,
    trace: bool = False,
) -> AnovaTable:
    """The fit without each term in turn.

    scope: the terms to try, as a formula or as labels; by default, all that are not margins.
    scale: the variance, if it is known; the criterion is then Mallows' Cp.
    k: the criterion's penalty for a coefficient: 2 for AIC, log(n) for BIC.
    trace: as in R, it has no effect on these models.
    """
    fit = selectable(object, "drop1")
    models = _smaller(fit, scope, test)
    return _table(fit, models, compare(fit, models, Criterion(scale, k), test), scale)


@r_function("add1", package="stats")
def add1(
    object: Data,
    scope: Data = None,
    scale: float = 0,
    test: Test = "none",
    k: float = 2,
    trace: bool = False,
) -> AnovaTable:
    """The fit with each term of `scope` in turn, such as "~ . + x". See `drop1` for the rest."""
    fit = selectable(object, "add1")
    models = _larger(fit, scope, test)
    return _table(fit, models, compare(fit, models, Criterion(scale, k), test), scale)


@r_function("dropterm", package="MASS")
def dropterm(
    object: Data,
    scope: Data = None,
    scale: float = 0,
    test: Test = "none",
    k: float = 2,
    sorted: bool = False,
    trace: bool = False,
) -> AnovaTable:
    """`drop1` with MASS's headings, and its rows in order of the criterion if `sorted`."""
    fit = selectable(object, "dropterm")
    return _mass_table(fit, _smaller(fit, scope, test), Criterion(scale, k), test, sorted)


@r_function("addterm", package="MASS")
def addterm(
    object: Data,
    scope: Data = None,
    scale: float = 0,
    test: Test = "none",
    k: float = 2,
    sorted: bool = False,
    trace: bool = False,
) -> AnovaTable:
    """`add1` with MASS's headings, and its rows in order of the criterion if `sorted`."""
    fit = selectable(object, "addterm")
    return _mass_table(fit, _larger(fit, scope, test), Criterion(scale, k), test, sorted)


def _smaller(fit: LinearFit, scope: Data, test: Test) -> Neighbours:
    return smaller_models(fit, to_drop(fit.frame.terms, scope), test == "Rao")


def _larger(fit: LinearFit, scope: Data, test: Test) -> Neighbours:
    refitter = refitter_for(fit, fit.frame.terms.env, calling_environment())
    return larger_models(fit, to_add(fit.frame.terms, scope), test == "Rao", refitter)


def _mass_table(
    fit: LinearFit, models: Neighbours, criterion: Criterion, test: Test, is_sorted: bool
) -> AnovaTable:
    columns = with_mass_names(compare(fit, models, criterion, test))
    order = np.argsort(columns.get(criterion.name(fit), models.deviances), kind="stable")
    return _table(fit, models, columns, criterion.scale, order if is_sorted else slice(None))


def _table(
    fit: LinearFit,
    models: Neighbours,
    columns: Columns,
    scale: float,
    order: Ints | slice = slice(None),
) -> AnovaTable:
    title = f"Single term {'additions' if models.is_adding else 'deletions'}"
    heading = [title, "\nModel:", *deparse_lines(fit.frame.terms.call)]
    if scale > 0:
        heading.append(f"\nscale:  {format_numbers([scale])[0]} \n")
    labels = np.array(["<none>", *models.labels], dtype=object)[order]
    return AnovaTable.of({name: column[order] for name, column in columns.items()}, labels, heading)
