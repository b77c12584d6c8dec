"""MASS's `dose.p`: the dose at which a binomial model predicts a given probability."""

from __future__ import annotations

import numpy as np

from rlike.display import FormatStyle, PrintStyle, format_values, printer, render
from rlike.errors import RlikeError
from rlike.language import call_function, component, r_function
from rlike.models.generalized.fit import GeneralizedFit
from rlike.values import Vector, character, double, make_matrix

_FIRST_TWO, _HALF = double([1, 2]), double(0.5)


@r_function("dose.p", package="MASS")
def _effective_doses(obj: GeneralizedFit, cf: Vector = _FIRST_TWO, p: Vector = _HALF) -> Vector:
    if len(cf) != 2 or not np.isin(cf.data, np.arange(len(obj.estimates)) + 1).all():
        raise RlikeError("'cf' must be the positions of the intercept and of the slope")
    chosen = cf.data.astype(np.intp) - 1
    intercept, slope = obj.estimates[chosen]
    links = call_function(component(component(obj, "family"), "linkfun"), p).data
    doses = (links - intercept) / slope
    gradients = np.column_stack([np.ones(len(doses)), doses]) / slope
    covariance = call_function("vcov", obj).array[np.ix_(chosen, chosen)]
    errors = np.sqrt((gradients @ covariance * gradients).sum(axis=1, keepdims=True))
    names = [f"p = {text}:" for text in format_values(p, FormatStyle())]
    extras = {"SE": make_matrix(errors, names), "p": p, "class": character("glm.dose")}
    return double(doses, names).with_attrs(extras)


@printer("glm.dose")
def _render_doses(doses: Vector, style: PrintStyle) -> str:
    table = np.column_stack([doses.data, doses.attrs["SE"].data])
    return render(make_matrix(table, doses.names, ["Dose", "SE"]), digits=style.digits)
