"""Residuals and samples against their expected distribution: `qqPlot`, `halfnorm`, a histogram."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rlike.diagnostics.deletions import kept_design, linear
from rlike.errors import RlikeError, warn
from rlike.graphics.additions import filled, rectangles
from rlike.graphics.charts.densities import density
from rlike.graphics.charts.histograms import count_cells
from rlike.graphics.charts.quantile_plots import known_in_order, ppoints, quartile_line
from rlike.graphics.coordinates import formula_variables, is_formula, named, rows_by_group
from rlike.graphics.marks import DASHED, PALE_BLUE, VERMILION, Key, Legend, Lines, Pen, Rug
from rlike.graphics.page import Panel
from rlike.graphics.results import Plotted, invisibly
from rlike.graphics.style import Style
from rlike.language import Promise, as_formula, call_function, one_of, r_function, written
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.random.stream import current_stream
from rlike.plots.cases import Cases
from rlike.plots.identification import Identified, Labelling, identified, settings_of
from rlike.plots.model_checks import half_normal_quantile
from rlike.plots.panels import CAR_PARS, FIT, add_points, blank, draw_each, line_pen, straight_line
from rlike.syntax import deparse
from rlike.values import Data, RowNames, double, row_names_of, to_floats, to_r

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Line = Literal["quartiles", "robust", "none"]

_MOST_DRAWS = 20_000_000
_PARAMETERS = "df df1 df2 ncp mean sd rate shape scale shape1 shape2 meanlog sdlog min max location"


def simulated_envelope(cases: Cases, reps: int, level: float) -> Floats:
    """Pointwise limits for sorted studentized residuals, from `reps` normal responses.

    This is Atkinson's (1985) envelope. It does not depend on the coefficients or on sigma, so the
    responses are R's draws themselves.
    """
    fit = cases.fit
    basis = kept_design(fit).take(cases.rows).times(fit.solution.inverse_factor)
    if fit.working_weights is not None:
        basis *= np.sqrt(fit.working_weights[cases.rows, None])
    errors = current_stream().normals(len(basis) * reps).reshape(reps, -1)
    errors -= errors @ basis @ basis.T
    usable = ~np.isnan(cases.studentized)
    scaled = errors[:, usable] / np.sqrt(1 - cases.hat[usable])
    variances = ((errors**2).sum(axis=1, keepdims=True) - scaled**2) / (fit.residual_df - 1)
    ordered = np.sort(scaled / np.sqrt(variances))
    return np.quantile(ordered, [(1 - level) / 2, (1 + level) / 2], axis=0)


def _level(envelope: Data) -> float | None:
    if to_r(envelope).kind == "double":
        return float(to_floats(envelope)[0])
    given = settings_of(envelope, "envelope", "level style")
    style = Style({}, **given or {})
    return (
        None if given is None or style.word("style", "") == "none" else style.number("level", 0.95)
    )


def _sample(x: Data, data: Data, subset: Promise | Data) -> tuple[Floats, RowNames, str]:
    if not is_formula(x):
        variable = named("x", x)
        return variable.numbers, row_names_of(x), variable.name
    _, (variable, *others), _, names = formula_variables(x, data, subset, Style({}))
    if others:
        raise RlikeError("qqPlot() takes one variable, as in ~ x or x ~ group")
    known = np.flatnonzero(~np.isnan(variable.numbers))
    return variable.numbers[known], names.take(known), variable.name


def _among_all_rows(cases: Cases, rows: Ints) -> Ints:
    """Positions among the cases as positions in the data, where rows with NAs count too."""
    omitted = cases.fit.frame.omitted
    if omitted is None:
        return cases.rows[rows]
    return np.delete(np.arange(len(omitted.all_row_names)), omitted.positions)[cases.rows[rows]]


@r_function("qqPlot", "qqp", package="car")
def qq_plot(
    x: Data,
    distribution: str | None = None,
    *,
    line: Line | None = None,
    simulate: bool = True,
    envelope: Data = True,
    reps: int = 100,
    id: Data = True,
    data: Data = None,
    subset: Promise | Data = None,
    ax: Axes | None = None,
    **pars: Data,
) -> Identified | Plotted:
    """Plot a linear model's studentized residuals against t, or a sample against `distribution`.

    The band holds each point with 95% probability; for a model it is simulated. Parameters such
    as `df` go to the distribution. Returns the row numbers of the two most extreme points.
    """
    if is_formula(x) and len(as_formula(x).call.operands) == 2:
        options = {"line": line, "envelope": envelope, "id": id, **pars}
        return _by_group(x, data, subset, distribution, options.pop("layout", None), options)
    style = Style(pars, f"{CAR_PARS} {_PARAMETERS}", lacking="groups")
    cases = Cases(x) if isinstance(x, LinearFit) else None
    if cases:
        comparison = _of_residuals(cases, deparse(written("x", x)), distribution or "t")
    else:
        given = {name: style.value(name) for name in _PARAMETERS.split() if name in style.given}
        comparison = _Comparison(*_sample(x, data, subset), distribution or "norm", given)
    line = line or ("robust" if cases else "quartiles")
    level, limits = _level(envelope), None
    if level and cases and simulate and len(cases.rows) * reps > _MOST_DRAWS:
        warn("there are too many cases to simulate; the envelope is that of 'simulate = FALSE'")
    elif level and cases and simulate:
        limits = simulated_envelope(cases, max(reps, 1), level)
    xlab = f"{comparison.family} {'Quantiles' if cases else 'quantiles'}"
    panel = blank(comparison.theory, comparison.y, style, xlab, comparison.label, ax=ax)
    comparison.draw(panel, line, level, limits, style)
    labelling, order = Labelling.of(id, comparison.names, "y"), comparison.order
    rows = order[labelling.on(order).label(panel, comparison.theory, comparison.y)]
    rows = np.sort(rows) if cases else rows
    positions = _among_all_rows(cases, rows) if cases else rows
    return identified(positions, labelling.names.take(rows), panel.page)


def _by_group(
    formula: Data,
    data: Data,
    subset: Promise | Data,
    distribution: str | None,
    layout: Data,
    options: dict[str, Any],
) -> Plotted:
    response, by, _, names = formula_variables(formula, data, subset, Style({}))
    assert response is not None
    groups, title = rows_by_group(by, len(names)), ":".join(each.name for each in by)
    limits = np.array([np.nanmin(response.numbers), np.nanmax(response.numbers)])

    def draw(level: str) -> None:
        sample = double(response.numbers[groups[level]], names.take(groups[level]))
        labels: dict[str, Any] = {
            "main": f"{title} = {level}",
            "ylab": response.name,
            "ylim": limits,
        }
        qq_plot(sample, distribution, **labels | options)

    return invisibly(Plotted(draw_each(list(groups), draw, layout)[1], None))


def _of_residuals(cases: Cases, name: str, distribution: str) -> _Comparison:
    if cases.is_glm:
        raise RlikeError("QQ plot for studentized residuals not available for glm")
    family = one_of("distribution", distribution, Literal["t", "norm"])
    parameters = {"df": cases.fit.residual_df - 1} if family == "t" else {}
    label = f"Studentized Residuals({name})"
    return _Comparison(cases.studentized, cases.names, label, family, parameters)


@dataclass(frozen=True)
class _Comparison:
    """Values, and the distribution whose functions R names `q` and `d` plus `family`."""

    values: Floats
    names: RowNames
    label: str
    family: str
    parameters: dict[str, Data]

    @cached_property
    def order(self) -> Ints:
        return known_in_order(self.values)

    @cached_property
    def y(self) -> Floats:
        return self.values[self.order]

    def apply(self, prefix: str, values: Floats) -> Floats:
        return to_floats(call_function(prefix + self.family, values, **self.parameters))

    @cached_property
    def theory(self) -> Floats:
        return self.apply("q", ppoints(len(self.y)))

    def draw(
        self, panel: Panel, line: Line, level: float | None, limits: Floats | None, style: Style
    ) -> None:
        if line == "robust":
            intercept, slope = straight_line(self.theory, self.y, robust=True)
        else:
            intercept, slope = quartile_line(self.y, lambda p: self.apply("q", p))
        if level and limits is None and line != "none":
            p = ppoints(len(self.y))
            errors = slope / self.apply("d", self.theory) * np.sqrt(p * (1 - p) / len(p))
            reach = half_normal_quantile(np.array(level)) * errors
            limits = intercept + slope * self.theory + np.array([-reach, reach])
        if limits is not None:
            panel.band(self.theory, limits[0], limits[1], line_pen(style).colour)
        if line != "none":
            panel.rule(intercept, slope, line_pen(style))
        add_points(panel, self.theory, self.y, style)


@r_function("halfnorm", package="faraway", invisible=True)
def halfnorm(
    x: Data, nlab: int = 2, labs: Data = None, *, ax: Axes | None = None, **pars: Data
) -> Panel:
    """Plot sorted absolute values against half-normal quantiles, and label the `nlab` largest."""
    sizes, style = np.abs(to_floats(x)), Style(pars).over(grid=False)
    order = known_in_order(sizes)
    theory = half_normal_quantile((2 * np.arange(1, len(order) + 1) - 1) / (2 * len(order) + 1))
    panel = blank(theory, np.r_[0, sizes], style, "Half-normal quantiles", "Sorted Data", ax=ax)
    labelling = Labelling.of({"n": nlab, "labels": labs}, RowNames(range(1, len(sizes) + 1)), sizes)
    labelling.on(order).label(add_points(panel, theory, sizes[order], style), theory, sizes[order])
    return panel


@r_function("residualHistogram", package="rlike", invisible=True)
def residual_histogram(
    model: LinearFit, breaks: Data = 10, *, ax: Axes | None = None, **pars: Data
) -> Panel:
    """Draw a histogram of studentized residuals under a normal curve and a kernel density."""
    values, style = (
        Cases(linear(model, "residual_histogram")).studentized,
        Style(pars, "border"),
    )
    values = values[np.isfinite(values)]
    cells, kernel = count_cells(values, "residuals", breaks), density(values)
    spread = values.std(ddof=1)
    normal = np.exp(-0.5 * ((kernel.x - values.mean()) / spread) ** 2) / (
        spread * np.sqrt(2 * np.pi)
    )
    words = "Studentized residual", "Density", "Distribution of Errors"
    heights = np.r_[0, cells.density, normal, kernel.y]
    panel = blank(np.r_[cells.breaks, kernel.x], heights, style.over(grid=False), *words, ax)
    bars = rectangles(cells.breaks[:-1], 0 * cells.density, cells.breaks[1:], cells.density)
    dashed = Pen(VERMILION, DASHED, 1.6)
    keys = [Key("Normal curve", FIT), Key("Kernel density", dashed)]
    return panel.add(
        filled(bars, style, PALE_BLUE, "#FFFFFF"),
        Rug(values),
        Lines(kernel.x, normal, FIT),
        Lines(kernel.x, kernel.y, dashed),
        Legend(keys, framed=False),
    )
