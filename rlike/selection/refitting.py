"""Fitting other formulas to the data of one model, with as few passes over them as can be."""

from __future__ import annotations

from dataclasses import replace
from functools import singledispatch
from typing import NamedTuple

import numpy as np

from rlike.errors import RlikeError
from rlike.formulas.design import build_design
from rlike.formulas.frame import ModelFrame, build_frame
from rlike.formulas.recipe import Recipe
from rlike.formulas.terms import Terms
from rlike.language import Environment
from rlike.models.fit import refuse_object
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit, reduce_frame
from rlike.numerics.design import Design
from rlike.numerics.least_squares import Triangle
from rlike.values import Data


def selectable(model: Data, verb: str) -> LinearFit:
    """The model, if it is one whose terms can be compared by their likelihood."""
    # These two keep a negative binomial's theta as it is; in MASS the others estimate it afresh.
    kinds = ("lm", "aov", "glm", *["negbin"] * (verb in ("drop1", "add1")))
    if not isinstance(model, LinearFit) or model.r_class[0] not in kinds:
        refuse_object(verb, model)
    return model


def least_squares_fit(model: Data, verb: str) -> LinearFit:
    fit = selectable(model, verb)
    if isinstance(fit, GeneralizedFit):
        raise RlikeError(f"'{verb}' needs a least-squares fit, from lm(), and not a glm")
    return fit


class Designed(NamedTuple):
    frame: ModelFrame
    design: Design
    recipe: Recipe


class Refitter:
    """Keeps the widest frame and the widest triangle it has made, to take later models from.

    A script's `data` argument is evaluated again only for new variables, in the first of `homes`
    that can.
    """

    def __init__(self, fit: LinearFit, *homes: Environment) -> None:
        self.fit = fit
        self.homes = homes
        self._widest = fit.frame
        self._reduced = fit.frame, fit.recipe, fit.triangle

    def designed(self, terms: Terms) -> Designed:
        """The design of other terms. It may have other rows, if variables have missing values."""
        widest = self._widest
        if widest.omitted is None and set(terms.expansion.variable_names) <= set(widest.names):
            frame = widest.with_terms(terms)
        else:
            frame = self._widest = build_frame(
                terms, **self.fit.origin.frame_arguments(*self.homes)
            )
        contrasts = {
            name: each for name, each in self.fit.recipe.contrasts.items() if name in frame.named
        }
        return Designed(frame, *build_design(frame, contrasts))

    def triangle(self, designed: Designed) -> Triangle:
        """The least-squares triangle of a design."""
        frame, recipe, triangle = self._reduced
        places = {key: at for at, key in enumerate(recipe.keys)}
        columns = [places.get(key, -1) for key in designed.recipe.keys]
        if -1 not in columns and _has_same_rows(frame, designed.frame):
            return triangle.select(columns)
        triangle = reduce_frame(designed.frame, designed.design, designed.frame.numeric_response())
        self._reduced = designed.frame, designed.recipe, triangle
        return triangle

    def refit(self, designed: Designed) -> LinearFit:
        """The same kind of model on another design. It keeps the first one's call."""
        if isinstance(self.fit, GeneralizedFit):
            return self.fit.refit(*designed)
        triangle = self.triangle(designed)
        return replace(
            self.fit, **designed._asdict(), triangle=triangle, solution=triangle.solve(self.fit.tol)
        )


@singledispatch
def refitter_for(fit: LinearFit, *homes: Environment) -> Refitter:
    """The refitter for a kind of fit. One whose rows are not in memory registers its own."""
    return Refitter(fit, *homes)


def _has_same_rows(one: ModelFrame, other: ModelFrame) -> bool:
    if one.source_rows is None or other.source_rows is None:
        return one.source_rows is other.source_rows
    return np.array_equal(one.source_rows, other.source_rows)
