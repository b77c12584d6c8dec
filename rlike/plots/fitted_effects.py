"""What a fit says about each predictor: `termplot`, and fitted lines by group."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rlike.errors import RlikeError, did_you_mean, warn
from rlike.graphics.additions import floats
from rlike.graphics.coordinates import Variable, group_codes
from rlike.graphics.legends import legend_key
from rlike.graphics.marks import Legend, Lines, Pen, Rug, Segments
from rlike.graphics.page import Panel, sparse
from rlike.graphics.results import Plotted
from rlike.graphics.scatter_matrices import smooth_line
from rlike.graphics.style import Style
from rlike.language import data_environment, evaluate, one_of, r_function
from rlike.models import prediction
from rlike.models.distributions import half_width
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit
from rlike.models.term_effects import term_effects
from rlike.numerics.arrays import Floats
from rlike.plots.cases import linear_fit
from rlike.plots.panels import FIT, SMOOTH, add_points, blank, draw_each, group_style, shared_page
from rlike.plots.terms import is_categorical, on_fitted_rows, term_variable
from rlike.syntax import Node, Symbol, all_vars, parse_expression
from rlike.values import Data, Vector, double, length_of, make_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Interval = Literal["confidence", "prediction", "none"]

_GRID_POINTS = 100


def _carrier(fit: LinearFit, term: int) -> Variable:
    """What a term is plotted against: the `x` of `log(x)` or `poly(x, 2)`, or a factor itself."""
    variable, terms = term_variable(fit, term), fit.frame.terms
    assert variable is not None
    node = terms.variables[terms.terms[term][0]]
    if is_categorical(variable) or getattr(node, "name", "") in ("$", "[", "[["):
        return variable
    return on_fitted_rows(fit, Symbol(next(iter(all_vars(node)))))


def _add_effect(
    panel: Panel, x: Floats, effect: Floats, reach: Floats, by_level: bool, pen: Pen
) -> None:
    at, first = np.unique(x, return_index=True)
    effect, reach = effect[first], reach[first]
    if not by_level:
        if reach.any():
            panel.band(at, effect - reach, effect + reach, pen.colour)
        across, up = sparse(at, effect)
        panel.add(Lines(across, up, pen))
        return
    for place, height, half in zip(at, effect, reach, strict=True):
        if half:
            ends = np.ones(2)
            panel.band(
                place + np.array([-0.35, 0.35]),
                ends * (height - half),
                ends * (height + half),
                pen.colour,
            )
    panel.add(Segments(at - 0.35, effect, at + 0.35, effect, pen))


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
    fit = linear_fit(model, "termplot")
    style = Style(pars, "col_term col_res xlabs ylabs", lacking="plot transform_x data")
    effects, labels = (
        term_effects(fit, fit.design, terms, with_variances=se),
        fit.frame.terms.labels,
    )
    shown = [k for k, label in enumerate(effects.labels) if term_variable(fit, labels.index(label))]
    if len(shown) < len(effects.labels):
        warn("'model' appears to involve interactions, which are not plotted")
    if ax is not None and len(shown) > 1:
        raise RlikeError("'ax' holds one panel, so choose one with 'terms'")
    variances = (
        0 * effects.values if effects.unscaled_variances is None else effects.unscaled_variances
    )
    reaches, residuals = 2 * np.sqrt(fit.dispersion * variances), fit.raw_residuals[:, None]
    heights = [effects.values + shift for shift in (-reaches, reaches, residuals * partial_resid)]
    is_free = style.word("ylim", "") == "free"
    style = style.without("ylim") if style.word("ylim", "") in ("free", "common") else style

    def draw(k: int) -> None:
        carrier = _carrier(fit, labels.index(effects.labels[k]))
        x, span, ticks = carrier.numbers if not is_categorical(carrier) else None, None, None
        if x is None:
            codes, names = group_codes([carrier])
            x, span, ticks = codes + 1.0, [0.5, len(names) + 0.5], (range(1, len(names) + 1), names)
        up = [part[:, [k] if is_free else shown] for part in heights]
        words = (
            style.word("xlabs", carrier.name, k),
            style.word("ylabs", f"Partial for {effects.labels[k]}", k),
        )
        panel = blank(x if span is None else span, up, style, *words, None, ax, ticks)
        if partial_resid:
            add_points(
                panel, x, heights[2][:, k], style.over(col=style.colour("col_res", "#8C8C8C"))
            )
        pen = Pen(style.colour("col_term", FIT.colour), width=FIT.width)
        _add_effect(panel, x, effects.values[:, k], reaches[:, k], ticks is not None, pen)
        if partial_resid and smooth and ticks is None:
            panel.add(smooth_line(x, heights[2][:, k], SMOOTH))
        if rug:
            panel.add(Rug(x))

    return Plotted(draw_each(shown, draw, shared_page())[1], len(shown))


def _predictors(fit: LinearFit) -> dict[str, Variable]:
    """The data's own variables on the right of the formula, but not constants such as a degree."""
    terms = fit.frame.terms
    names = dict.fromkeys(name for node in terms.variables[1:] for name in all_vars(node))
    if any(getattr(node, "name", "") == "$" for node in terms.variables[1:]):
        raise RlikeError("fitted lines need a model with plain variable names; use 'data ='")
    constants = [
        name
        for name in names
        if name not in (fit.frame.data_names or ())
        and length_of(terms.env.lookup(name)) < fit.frame.n_rows
    ]
    return {name: on_fitted_rows(fit, Symbol(name)) for name in names if name not in constants}


def _grouping_names(fit: LinearFit) -> list[str]:
    """The variables that enter the model as factors, as `g` does in `factor(g)`."""
    pairs = zip(fit.frame.terms.variables[1:], fit.frame.predictors.items(), strict=True)
    return [
        name for node, pair in pairs if is_categorical(Variable(*pair)) for name in all_vars(node)
    ]


def _typical(variable: Variable, is_factor: bool) -> Vector:
    if not is_factor:
        return double(variable.numbers.mean())
    codes = group_codes([variable])[0]
    return variable.values.take(np.flatnonzero(codes == np.bincount(codes).argmax())[:1])


def _limits(fit: LinearFit, grid: Vector, interval: Interval, level: float) -> Floats:
    """The fitted means on a grid and the two ends of their intervals, in three rows."""
    cases = prediction.Cases.of(fit, grid)
    variances = fit.dispersion * (fit.solution.variances(cases.design) + (interval == "prediction"))
    reach = half_width(level, fit.test_df) * np.sqrt(variances)
    limits = cases.linear_predictors(fit) + np.outer([0, -1, 1], reach)
    if isinstance(fit, GeneralizedFit):
        return np.array([floats(fit.model_family.linkinv(row)) for row in limits])
    return limits


@r_function("fittedLines", package="rlike", invisible=True)
def fitted_lines(
    model: LinearFit,
    x: str | None = None,
    by: str | None = None,
    interval: Interval = "confidence",
    level: float = 0.95,
    *,
    ax: Axes | None = None,
    **pars: Data,
) -> Panel:
    """Plot the data and the fitted curve against `x`, with a line and band for each level of `by`.

    `x` is a variable or code in one, such as "log(loc)"; the defaults are the model's first numeric
    term and its first factor. Other variables are held at their mean or commonest level.
    """
    fit, style, interval = (
        linear_fit(model, "fitted_lines"),
        Style(pars, "grid"),
        one_of("interval", interval, Interval),
    )
    if interval == "prediction" and isinstance(fit, GeneralizedFit):
        raise RlikeError("a generalized linear model has no prediction intervals")
    variables, factors = _predictors(fit), _grouping_names(fit)
    across, moving = _horizontal(fit, x, [name for name in variables if name not in factors])
    by = by or next(iter(factors), None)
    if by is not None and by not in variables:
        raise RlikeError(f"'{by}' is not a variable of the model{did_you_mean(by, variables)}")
    codes, levels = (
        group_codes([variables[by]]) if by else (np.zeros(fit.frame.n_rows, np.intp), [""])
    )
    held = {name: _typical(each, name in factors) for name, each in variables.items()}
    curves = []
    for rows in (np.flatnonzero(codes == code) for code in np.unique(codes)):
        own = held | ({by: variables[by].values.take(rows[:1])} if by else {})
        columns = {
            name: one.pick(np.zeros(_GRID_POINTS, np.intp), one.element_attrs())
            for name, one in own.items()
        }
        values = variables[moving].numbers[rows]
        columns[moving] = double(np.linspace(values.min(), values.max(), _GRID_POINTS))
        grid = make_frame(columns.values(), columns)
        at = floats(evaluate(across, data_environment(grid, fit.frame.terms.env)))
        curves.append((levels[codes[rows[0]]], rows, at, _limits(fit, grid, interval, level)))
    data = on_fitted_rows(fit, across)
    heights = [
        fit.response,
        *(limits[: 1 if interval == "none" else 3].ravel() for *_, limits in curves),
    ]
    panel = blank(
        data.numbers, np.concatenate(heights), style, data.name, fit.response_label, ax=ax
    )
    keys = []
    for index, (name, rows, at, (mean, lower, upper)) in enumerate(curves):
        own_style = group_style(style, index)
        if interval != "none":
            panel.band(at, lower, upper, own_style.pen().colour)
        add_points(panel, data.numbers[rows], fit.response[rows], own_style).add(
            Lines(at, mean, own_style.pen())
        )
        keys.append(legend_key(name, own_style, 0))
    return panel.add(Legend(keys, "beside", by, framed=False)) if by else panel


def _horizontal(fit: LinearFit, code: str | None, numeric: list[str]) -> tuple[Node, str]:
    """The code to plot along, and the one variable that moves it."""
    if not numeric:
        raise RlikeError("fitted lines need a model with a numeric predictor")
    pairs = zip(fit.frame.terms.variables[1:], fit.frame.predictors.values(), strict=True)
    simple = (
        node for node, column in pairs if [*all_vars(node)] == numeric[:1] and column.dim is None
    )
    node = next(simple, Symbol(numeric[0])) if code is None else parse_expression(code)
    names = list(all_vars(node))
    if len(names) != 1 or names[0] not in numeric:
        raise RlikeError(f"'x' must use one numeric variable of the model: {', '.join(numeric)}")
    return node, names[0]
