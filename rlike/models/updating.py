"""`update`: a model fitted again with another formula or other arguments."""

from __future__ import annotations

from typing import Any, TypeVar

from rlike.formulas.update import update_formula
from rlike.language import Promise, as_formula, r_function
from rlike.models.fit import Fit, refuse_object
from rlike.values import Data

Model = TypeVar("Model")


@r_function("update", package="stats", generic=True)
def update(
    object: Model, formula: Data = None, *, evaluate: bool = True, **changes: Promise | Data
) -> Model:
    """Fit a model again. In the new `formula`, a dot stands for that side of the old one.

    Any other argument of the model's function can be changed, or removed by None. With
    `evaluate=False` the result is the new call. Given a formula, this gives the new formula.
    """
    if not isinstance(object, Fit):
        refuse_object("update", object)
    return _update_fit(object, formula, evaluate, changes)


def _update_fit(fit: Fit, formula: Data, evaluate: bool, given: dict[str, Any]) -> Any:
    changes = {fit.origin.parameter(name): value for name, value in given.items()}
    if formula is not None:
        changes["formula"] = update_formula(fit.frame.terms.formula, as_formula(formula))
    return fit.origin.again(changes) if evaluate else fit.origin.changed(changes)
