"""What a fit says about each predictor: `termplot`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rlike.diagnostics.deletions import linear
from rlike.errors import RlikeError, warn
from rlike.graphics.charts.scatter_matrices import smooth_line
from rlike.graphics.coordinates import Variable, group_codes
from rlike.graphics.marks import GREY, Lines, Pen, Rug
from rlike.graphics.page import Panel, sparse
from rlike.graphics.results import Plotted
from rlike.graphics.style import Style
from rlike.language import r_function
from rlike.models.linear import LinearFit
from rlike.models.term_effects import term_effects
from rlike.numerics.arrays import Floats, Ints
from rlike.plots.panels import FIT, SMOOTH, add_points, blank, draw_each, shared_page
from rlike.plots.terms import is_categorical, on_fitted_rows, term_variable
from rlike.syntax import Call, Symbol, all_vars
from rlike.values import Data

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _carrier(fit: LinearFit, term: int) -> Variable | None:
    """What a term is plotted against: the `x` of `log(x)` or `poly(x, 2)`, or a factor itself."""
    variable, terms = term_variable(fit, term), fit.frame.terms
    node = terms.variables[terms.terms[term][0]]
    is_extracted = isinstance(node, Call) and node.name in ("$", "[", "[[")
    if variable is None or is_categorical(variable) or is_extracted:
        return variable
    return on_fitted_rows(fit, Symbol(next(iter(all_vars(node)))))


@dataclass(frozen=True)
class _Effect:
    """A term's share of each fitted value, with two standard errors and partial residuals."""

    label: str
    carrier: Variable
    values: Floats
    reach: Floats
    partial: Floats | None

    @property
    def span(self) -> Floats:
        partial = self.values if self.partial is None else self.partial
        return np.r_[self.values - self.reach, self.values + self.reach, partial]

    def draw(self, heights: Floats, style: Style, ax: Axes | None) -> tuple[Panel, Floats]:
        """The panel, and where each row lies along it."""
        x: Floats
        if by_level := is_categorical(self.carrier):
            codes, names = group_codes([self.carrier])
            x, ticks = codes.astype(float) + 1, (range(1, len(names) + 1), names)
            panel = blank([0.5, len(names) + 0.5], heights, style, None, None, None, ax, ticks)
        else:
            x = self.carrier.numbers
            panel = blank(x, heights, style, None, None, ax=ax)
        if self.partial is not None:
            add_points(panel, x, self.partial, style.over(col=style.colour("col_res", GREY)))
        pen = Pen(style.colour("col_term", FIT.colour), width=FIT.width)
        at, rows = np.unique(x, return_index=True)
        if by_level:
            for place, row in zip(at, rows, strict=True):
                self._add_curve(panel, place + np.array([-0.35, 0.35]), np.array([row, row]), pen)
        else:
            self._add_curve(panel, at, rows, pen)
        return panel, x

    def _add_curve(self, panel: Panel, at: Floats, rows: Ints, pen: Pen) -> None:
        at, values, reach = sparse(at, self.values[rows], self.reach[rows])
        if reach.any():
            panel.band(at, values - reach, values + reach, pen.colour)
        panel.add(Lines(at, values, pen))


def _effects(fit: LinearFit, terms: Data, se: bool, partial: bool) -> list[_Effect]:
    found, effects = term_effects(fit, fit.design, terms, with_variances=se), []
    variances = 0 * found.values if found.unscaled_variances is None else found.unscaled_variances
    for label, values, variance in zip(found.labels, found.values.T, variances.T, strict=True):
        if carrier := _carrier(fit, fit.frame.terms.labels.index(label)):
            reach = 2 * np.sqrt(fit.dispersion * variance) if se else variance
            residuals = values + fit.raw_residuals if partial else None
            effects.append(_Effect(label, carrier, values, reach, residuals))
    if len(effects) < len(found.labels):
        warn("'model' appears to involve interactions, which are not plotted")
    return effects


@r_function("termplot", package="stats", invisible=True)
def termplot(
    model: LinearFit,
    *,
    partial_resid: bool = False,
    rug: bool = False,
    terms: Data = None,
    se: bool = False,
    smooth: Callable[..., Any] | bool | None = None,
    ax: Axes | None = None,
    **pars: Data,
) -> Plotted:
    """Plot each term's centred effect against its variable, all on one vertical scale.

    `se` adds a band of two standard errors, and `smooth` a lowess curve of the partial residuals.
    """
    fit = linear(model, "termplot")
    style = Style(pars, "col_term col_res xlabs ylabs", lacking="plot transform_x=FALSE data")
    effects = _effects(fit, terms, se, partial_resid)
    if ax is not None and len(effects) > 1:
        raise RlikeError("'ax' holds one panel, so choose one with 'terms'")
    scaling = style.word("ylim", "")
    style = style.without("ylim") if scaling in ("free", "common") else style

    def draw(index: int) -> None:
        effect = effects[index]
        heights = np.concatenate(
            [each.span for each in ([effect] if scaling == "free" else effects)]
        )
        xlab = style.word("xlabs", effect.carrier.name, index)
        ylab = style.word("ylabs", f"Partial for {effect.label}", index)
        panel, x = effect.draw(heights, style.over(xlab=xlab, ylab=ylab), ax)
        if smooth and effect.partial is not None and not is_categorical(effect.carrier):
            panel.add(smooth_line(x, effect.partial, SMOOTH))
        if rug:
            panel.add(Rug(x))

    return Plotted(draw_each(range(len(effects)), draw, shared_page())[1], len(effects))
