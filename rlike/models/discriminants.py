"""MASS's `lda` and `qda`: classification by normal models with a common covariance, or their own.

The discriminants are found as in Ripley (1996, chapter 3): sphere the variables within the groups,
and take the principal axes of the group means. Their signs are those that LAPACK's SVD gives.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import cycle
from typing import Any, ClassVar, NamedTuple

import numpy as np
import scipy

from rlike.display import Matrix, NamedVector, call_text, render
from rlike.errors import RlikeError, warn
from rlike.formulas.design import build_design, recode
from rlike.formulas.frame import ModelFrame
from rlike.formulas.recipe import Recipe
from rlike.language import Formula, Promise, call_function, r_function, r_method
from rlike.models.calls import ModelCall, specify
from rlike.models.fit import Components, Fit
from rlike.models.linear import in_order
from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.decimals import round_decimals
from rlike.numerics.design import Design
from rlike.syntax import Argument, Call, Symbol
from rlike.values import (
    Data,
    character,
    double,
    integer,
    make_factor,
    record,
    to_floats,
    to_python,
    to_r,
)

_TOLERANCE = 1e-4


class Groups(NamedTuple):
    """The classes, with each one's size, prior probability and mean."""

    levels: list[str]
    counts: Ints
    prior: Floats
    means: Floats


@record
class Discriminants(Fit):
    """`spherings` make the variables uncorrelated within a group: one for all, or one for each."""

    recipe: Recipe
    x: Floats
    groups: Groups
    spherings: list[Floats]
    svd: Floats | None

    components: ClassVar[Components] = in_order(
        "prior counts means scaling lev svd N call terms na.action",
        {
            **Fit.components,
            "prior": lambda fit: NamedVector.of(fit.groups.prior, fit.groups.levels),
            "counts": lambda fit: integer(fit.groups.counts, fit.groups.levels),
            "means": lambda fit: Matrix.of(fit.groups.means, fit.groups.levels, fit.variables),
            "scaling": lambda fit: Matrix.of(fit.spherings[0], fit.variables, fit.axes),
            "lev": lambda fit: character(fit.groups.levels),
            "svd": lambda fit: fit.svd,
            "N": lambda fit: fit.frame.n_rows,
        },
    )

    @property
    def variables(self) -> tuple[str, ...]:
        return self.recipe.names[self.frame.terms.intercept :]

    @property
    def axes(self) -> list[str]:
        return [f"LD{number + 1}" for number in range(self.spherings[0].shape[1])]

    def places(self, x: Floats) -> Floats:
        """Rows of predictors on the linear discriminants."""
        return (x - self.groups.prior @ self.groups.means) @ self.spherings[0]

    def __str__(self) -> str:
        parts = {"Prior probabilities of groups": "prior", "Group means": "means"}
        if self.svd is not None:
            parts["Coefficients of linear discriminants"] = "scaling"
        texts = [f"{title}:\n{render(to_r(self.component(name)))}" for title, name in parts.items()]
        if self.svd is not None and len(self.svd) > 1:
            shares = round_decimals(self.svd**2 / (self.svd @ self.svd), 4)
            texts.append(f"Proportion of trace:\n{render(double(shares, self.axes))}")
        return "\n".join([f"Call:\n{call_text(self.call)}\n", *texts])


class LinearDiscriminants(Discriminants):
    """What `lda` returns."""

    r_class: ClassVar[tuple[str, ...]] = ("lda",)


class QuadraticDiscriminants(Discriminants):
    """What `qda` returns."""

    r_class: ClassVar[tuple[str, ...]] = ("qda",)

    def absent_components(self) -> set[str]:
        return super().absent_components() | {"scaling", "svd"}


@r_function("lda", package="MASS")
def lda(
    formula: Formula | str,
    data: Data = None,
    *,
    prior: Data = None,
    subset: Promise | Data = None,
    na_action: Data = None,
) -> LinearDiscriminants:
    """Linear discriminant analysis. By default the `prior` is the classes' shares of the rows."""
    origin, frame = specify(lda, locals())
    recipe, x, codes, groups = _grouped(frame, prior)
    sphering = _sphering(x - groups.means[codes], len(x) - len(groups.levels))
    weights = np.sqrt(len(x) * groups.prior / (len(groups.levels) - 1))
    between = weights[:, None] * (groups.means - groups.prior @ groups.means) @ sphering
    _, sizes, axes = np.linalg.svd(between, full_matrices=False)
    if not (kept := sizes > _TOLERANCE * sizes[0]).any():
        raise RlikeError("group means are numerically identical")
    parts = recipe, x, groups, [sphering @ axes[kept].T], sizes[kept]
    return LinearDiscriminants(_with_unnamed_formula(origin), frame, *parts)


@r_function("qda", package="MASS")
def qda(
    formula: Formula | str,
    data: Data = None,
    *,
    prior: Data = None,
    subset: Promise | Data = None,
    na_action: Data = None,
) -> QuadraticDiscriminants:
    """Quadratic discriminant analysis: as `lda`, but each class has its own covariances."""
    origin, frame = specify(qda, locals())
    recipe, x, codes, groups = _grouped(frame, prior)
    if groups.counts.min() <= x.shape[1]:
        raise RlikeError("some group is too small for 'qda'")
    spherings = [
        _sphering(x[codes == at] - mean, groups.counts[at] - 1)
        for at, mean in enumerate(groups.means)
    ]
    if any(each.shape[1] < x.shape[1] for each in spherings):
        raise RlikeError("rank deficiency in a group")
    return QuadraticDiscriminants(
        _with_unnamed_formula(origin), frame, recipe, x, groups, spherings, None
    )


def _with_unnamed_formula(origin: ModelCall) -> ModelCall:
    first, *rest = origin.node.args
    return replace(
        origin, node=Call(Symbol(origin.function.__name__), [Argument(None, first.value), *rest])
    )


def _predictors(design: Design, intercept: bool) -> Floats:
    return design.dense()[:, intercept:]


def _grouped(frame: ModelFrame, prior: Data) -> tuple[Recipe, Floats, Ints, Groups]:
    frame.refuse_non_finite()
    design, recipe = build_design(frame)
    x, classes = _predictors(design, frame.terms.intercept), call_function("factor", frame.response)
    counts = np.bincount(classes.codes)
    if len(counts) < 2 or not x.shape[1]:
        raise RlikeError("discriminant analysis needs two classes or more, and a predictor")
    shares = counts / len(x) if prior is None else to_floats(prior)
    if len(shares) != len(counts) or not shares.min() > 0 or round(shares.sum(), 5) != 1:
        raise RlikeError(f"'prior' must be {len(counts)} positive numbers that sum to 1")
    means = np.array([x[classes.codes == at].mean(axis=0) for at in range(len(counts))])
    return recipe, x, classes.codes, Groups(list(classes.levels), counts, shares, means)


def _sphering(deviations: Floats, df: int) -> Floats:
    spreads = deviations.std(axis=0, ddof=1)
    for at in np.flatnonzero(~(spreads >= _TOLERANCE)):
        raise RlikeError(f"variable {at + 1} appears to be constant within groups")
    _, sizes, axes = np.linalg.svd(deviations / spreads / np.sqrt(df), full_matrices=False)
    if not (kept := sizes > _TOLERANCE).all():
        warn("variables are collinear")
    return axes[kept].T / sizes[kept] / spreads[:, None]


@r_method("predict", on=Discriminants)
def _predict(object: Discriminants, newdata: Data = None) -> dict[str, Any]:
    x, rows, groups = object.x, object.frame.row_names, object.groups
    if newdata is not None:
        frame, design = recode(object.frame, object.recipe, newdata)
        x, rows = _predictors(design, object.frame.terms.intercept), frame.row_names
    scores = np.tile(np.log(groups.prior), (len(x), 1))
    for at, (mean, sphering) in enumerate(zip(groups.means, cycle(object.spherings))):
        scores[:, at] -= np.square((x - mean) @ sphering).sum(axis=1) / 2
        if object.svd is None:
            scores[:, at] += np.linalg.slogdet(sphering).logabsdet
    codes = np.where(np.isnan(scores).any(axis=1), -1, scores.argmax(axis=1))
    result: dict[str, Any] = {
        "class": to_python(make_factor(codes, groups.levels)),
        "posterior": Matrix.of(scipy.special.softmax(scores, axis=1), rows, groups.levels),
    }
    if object.svd is not None:
        result["x"] = Matrix.of(object.places(x), rows, object.axes)
    return result


@r_method("coef", on=LinearDiscriminants)
def _coef(object: LinearDiscriminants) -> Any:
    return object.component("scaling")
