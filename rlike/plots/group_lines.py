"""The data under a model's fitted curves, one for each group, with their bands."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from rlike.diagnostics.deletions import linear
from rlike.errors import RlikeError, did_you_mean
from rlike.graphics.coordinates import Variable, group_codes, rows_by_group
from rlike.graphics.legends import legend_key
from rlike.graphics.marks import Legend, Lines
from rlike.graphics.page import Panel
from rlike.graphics.style import Style
from rlike.language import data_environment, evaluate, r_function
from rlike.models import prediction
from rlike.models.distributions import half_width
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import Floats, Ints
from rlike.plots.panels import add_points, blank, group_style
from rlike.plots.terms import is_categorical, on_fitted_rows
from rlike.syntax import Call, Node, Symbol, all_vars, parse_expression
from rlike.values import Data, Vector, double, length_of, make_frame, to_floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes


Interval = Literal["confidence", "prediction", "none"]

_GRID_POINTS = 100


def _predictors(fit: LinearFit) -> dict[str, Variable]:
    """The data's own variables on the right of the formula, but not constants such as a degree."""
    terms = fit.frame.terms
    names = dict.fromkeys(name for node in terms.variables[1:] for name in all_vars(node))
    if any(isinstance(node, Call) and node.name == "$" for node in terms.variables[1:]):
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


@dataclass(frozen=True)
class _Curves:
    """Along a curve the variable `moving` changes, between curves `by`, and the rest are `held`."""

    variables: dict[str, Variable]
    held: dict[str, Vector]
    across: Node
    moving: str
    by: str | None

    @classmethod
    def of(cls, fit: LinearFit, x: str | None, by: str | None) -> _Curves:
        variables, factors = _predictors(fit), _grouping_names(fit)
        across, moving = _horizontal(fit, x, [name for name in variables if name not in factors])
        if by is not None and by not in variables:
            raise RlikeError(f"'{by}' is not a variable of the model{did_you_mean(by, variables)}")
        held = {name: _typical(each, name in factors) for name, each in variables.items()}
        return cls(variables, held, across, moving, by or next(iter(factors), None))

    def groups(self) -> dict[str, Ints]:
        by = [self.variables[self.by]] if self.by else []
        return rows_by_group(by, len(self.variables[self.moving].values))

    def grid(self, rows: Ints) -> Vector:
        """New data that span one group's rows."""
        held = self.held | ({self.by: self.variables[self.by].values.take(rows)} if self.by else {})
        firsts = np.zeros(_GRID_POINTS, np.intp)
        columns = {name: each.pick(firsts, each.element_attrs()) for name, each in held.items()}
        values = self.variables[self.moving].numbers[rows]
        columns[self.moving] = double(np.linspace(values.min(), values.max(), _GRID_POINTS))
        return make_frame(columns.values(), columns)


def _limits(fit: LinearFit, grid: Vector, interval: Interval, level: float) -> Floats:
    """The fitted means on a grid and the two ends of their intervals, in three rows."""
    cases = prediction.Cases.of(fit, grid)
    variances = fit.dispersion * (fit.solution.variances(cases.design) + (interval == "prediction"))
    reach = half_width(level, fit.test_df) * np.sqrt(variances)
    limits = cases.linear_predictors(fit) + np.outer([0, -1, 1], reach)
    if isinstance(fit, GeneralizedFit):
        return np.array([to_floats(fit.model_family.linkinv(row)) for row in limits])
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
    fit, style = linear(model, "fitted_lines"), Style(pars, "grid")
    if interval == "prediction" and isinstance(fit, GeneralizedFit):
        raise RlikeError("a generalized linear model has no prediction intervals")
    curves = _Curves.of(fit, x, by)
    data, groups = on_fitted_rows(fit, curves.across), curves.groups()
    grids = [curves.grid(rows) for rows in groups.values()]
    limits = [
        _limits(fit, grid, interval, level)[: 1 if interval == "none" else 3] for grid in grids
    ]
    heights = np.r_[fit.response, np.ravel(limits)]
    panel = blank(data.numbers, heights, style, data.name, fit.response_label, ax=ax)
    styles = [group_style(style, index) for index in range(len(groups))]
    for rows, grid, (mean, *ends), own in zip(groups.values(), grids, limits, styles, strict=True):
        at = to_floats(evaluate(curves.across, data_environment(grid, fit.frame.terms.env)))
        if ends:
            panel.band(at, ends[0], ends[1], own.pen().colour)
        add_points(panel, data.numbers[rows], fit.response[rows], own)
        panel.add(Lines(at, mean, own.pen()))
    keys = [legend_key(name, own, 0) for name, own in zip(groups, styles, strict=True)]
    return panel.add(Legend(keys, "beside", curves.by, framed=False)) if curves.by else panel
