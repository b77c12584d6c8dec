"""Theil-Sen regression, on vectors as Wilcox has it and as a fit from a formula."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from rlike.display import NamedVector, UnnamedInR, call_text, render_named
from rlike.display.coefficients import summary_digits
from rlike.errors import RlikeError, UnsupportedError
from rlike.formulas.design import build_design
from rlike.formulas.frame import ModelFrame
from rlike.formulas.recipe import Recipe
from rlike.language import Formula, Promise, call_function, r_method
from rlike.models.calls import specify
from rlike.models.fit import Components
from rlike.models.linear import in_order
from rlike.models.prediction import Cases
from rlike.numerics.arrays import NA, Floats, Ints
from rlike.numerics.decimals import format_numbers
from rlike.numerics.design import Design
from rlike.numerics.least_squares import Triangle
from rlike.numerics.robust.correlations import explanatory_power
from rlike.numerics.robust.theil_sen import grouped_theil_sen, theil_sen
from rlike.robust.arguments import require_range
from rlike.robust.fits import LineFit, single_response
from rlike.robust.outliers import flagged_by_projection
from rlike.robust.results import Illustrated
from rlike.robust.sample import Sample
from rlike.values import Data, r_list, record


@record
class TheilSen(Illustrated):
    """A line or plane, and a robust measure of how much of the response's variation it explains."""

    sample: Sample
    n: int
    coef: NamedVector
    residuals: UnnamedInR
    explanatory_power: float

    r_components: ClassVar[tuple[str, ...]] = (
        *("n", "n.keep", "coef", "residuals", "Strength.Assoc", "Explanatory.Power"),
    )

    @property
    def n_keep(self) -> int:
        return self.sample.n

    @property
    def strength_assoc(self) -> float:
        return math.sqrt(self.explanatory_power)


def theil_sen_of(sample: Sample, xout: bool, iter: int, hd: bool, opt: bool) -> TheilSen:
    require_range("iter", iter, 0)
    kept = sample.require("tsreg", max(2, len(sample.names)), 2)
    if xout:
        kept = sample.where(~flagged_by_projection(sample.predictors))
    kept.predictors.require_variation("tsreg")
    coefficients, residuals = theil_sen(kept.x, kept.y, int(iter), hd, opt)
    return TheilSen(
        kept,
        sample.n,
        UnnamedInR.of(coefficients, ["(Intercept)", *kept.names[:-1]]),
        UnnamedInR.of(residuals, kept.rows),
        explanatory_power(kept.y - residuals, kept.y),
    )


@record
class TheilSenFit(LineFit):
    """A Theil-Sen fit of a formula. Aliased coefficients are NA, the same ones as in `lm`."""

    r_class: ClassVar[tuple[str, ...]] = ("tsreg",)
    components: ClassVar[Components] = in_order(
        "coefficients residuals fitted.values Strength.Assoc Explanatory.Power assign na.action "
        "offset contrasts xlevels call terms model",
        {
            **LineFit.components,
            "Strength.Assoc": lambda fit: fit.strength_assoc,
            "Explanatory.Power": lambda fit: fit.explanatory_power,
        },
    )

    @cached_property
    def explanatory_power(self) -> float:
        return explanatory_power(self.raw_fitted, self.frame.numeric_response())

    @property
    def strength_assoc(self) -> float:
        return math.sqrt(self.explanatory_power)

    def groups(self) -> dict[str, Ints]:
        """The rows of each combination of levels; without factors, all of them under no name."""
        if not self.recipe.factors:
            return {"": np.arange(self.frame.n_rows)}
        factors = r_list(self.frame.named[factor.name] for factor in self.recipe.factors)
        crossed = call_function("interaction", factors, sep=":", drop=True)
        codes = crossed.codes
        return {level: np.flatnonzero(codes == at) for at, level in enumerate(crossed.levels)}

    def printed(self, digits: int | None = None) -> str:
        texts = format_numbers(self.estimates, summary_digits(digits))
        coefficients = render_named(texts, self.recipe.names, gap=2)
        return f"\nCall:\n{call_text(self.call)}\n\nCoefficients:\n{coefficients}\n"


@r_method("tsreg", on=(Formula, str))
def tsreg(
    formula: Formula | str,
    data: Data = None,
    xout: bool = False,
    iter: int = 5,
    hd: bool = False,
    opt: bool = False,
    subset: Promise | Data = None,
    na_action: Data = None,
    contrasts: Data = None,
) -> TheilSenFit:
    """`tsreg` of a formula. With `xout`, the outlying rows get residuals but have no say."""
    origin, frame = specify(tsreg, locals())
    require_range("iter", iter, 0)
    design, recipe = build_design(frame, contrasts)
    y, used = single_response("tsreg", frame), design
    if () not in design.products:
        raise UnsupportedError("tsreg needs an intercept, or a factor in its place")
    if design.codings and (hd or opt):
        raise UnsupportedError("'HD' and 'OPT' are not supported in a model with factors")
    if xout and design.variables:
        rows = np.flatnonzero(~flagged_by_projection(_numeric_predictors(frame, design, recipe)))
        used, y = design.take(rows), y[rows]
    kept = Triangle.of(used, y).solve().kept
    estimates = np.full(design.n_columns, NA)
    estimates[kept] = _estimates(used.select(kept), y, int(iter), hd, opt)
    for j in kept[np.isnan(estimates[kept])]:
        raise RlikeError(
            f"tsreg cannot estimate '{recipe.names[j]}': slopes come from pairs in the same group, "
            "and there are groups within which it does not vary"
        )
    return TheilSenFit(origin, frame, design, recipe, frozenset(), estimates)


def _numeric_predictors(frame: ModelFrame, design: Design, recipe: Recipe) -> Sample:
    names = tuple(name + suffix for name, suffixes in recipe.numerics for suffix in suffixes)
    return Sample(np.array(design.variables).T, names, frame.row_names, np.arange(frame.n_rows))


def _estimates(design: Design, y: Floats, sweeps: int, hd: bool, opt: bool) -> Floats:
    if design.codings or design.n_columns == 1:
        return grouped_theil_sen(design, y, sweeps)
    return theil_sen(design.dense()[:, 1:], y, sweeps, hd, opt)[0]


@r_method("predict", on=TheilSenFit)
def _predict(object: TheilSenFit, newdata: Data = None, na_action: Data = "na.pass") -> Any:
    cases = Cases.of(object, newdata, na_action)
    return cases.labelled(object.predictions(cases.design, cases.offset))
