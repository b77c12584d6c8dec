"""`plot(fit)`: R's six diagnostic panels."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import scipy

from rlike.errors import RlikeError, warn
from rlike.graphics.axes import add_series
from rlike.graphics.charts.quantile_plots import quartile_line, scores
from rlike.graphics.charts.scatter_matrices import smooth_line
from rlike.graphics.coordinates import Variable, group_codes
from rlike.graphics.labels import as_labels
from rlike.graphics.marks import GREY, Font, Lines, MarginText, Math, Texts
from rlike.graphics.page import Page, Panel
from rlike.graphics.style import Style
from rlike.language import r_function, r_method
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import Floats
from rlike.numerics.round_numbers import round_numbers
from rlike.plots.cases import Cases
from rlike.plots.identification import Labelling, largest
from rlike.plots.panels import (
    POINT_COLOUR,
    REFERENCE,
    SMOOTH,
    add_points,
    blank,
    draw_each,
    shared_page,
)
from rlike.plots.terms import is_categorical
from rlike.syntax import deparse
from rlike.values import Data, make_factor, to_floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CAPTIONS = (
    "Residuals vs Fitted",
    "Q-Q Residuals",
    "Scale-Location",
    "Cook's distance",
    "Residuals vs Leverage",
    "Cook's dist vs Leverage",
)
_NOTE = Font(GREY, 0.8)
_MOST_LEVELS_NAMED = 24


@dataclass(frozen=True)
class _Checks:
    """One call's settings, and a method for each panel."""

    cases: Cases
    labelling: Labelling
    style: Style
    cook_levels: Floats
    ax: Axes | None

    def start(
        self, x: Floats, y: Floats, xlab: str, ylab: str, from_zero: str = "", **more: Data
    ) -> Panel:
        across, up = (np.r_[v, 0] if name in from_zero else v for name, v in (("x", x), ("y", y)))
        return blank(across, up, self.style.over(grid=False), xlab, ylab, ax=self.ax, **more)

    def finish(
        self, panel: Panel, x: Floats, y: Floats, size: Floats, smooth: bool = True
    ) -> Panel:
        add_points(panel, x, y, self.style)
        if smooth and self.style.flag("add_smooth", True):
            panel.add(smooth_line(x, y, SMOOTH, iterations=0 if self.cases.is_glm else 3))
        self.labelling.label_rows(panel, x, y, largest(size, self.labelling.count))
        return panel

    @property
    def fitted(self) -> tuple[Floats, str]:
        values = self.cases.fit.raw_predictors[self.cases.rows]
        return values, "Predicted values" if self.cases.is_glm else "Fitted values"

    @property
    def standardized_label(self) -> str:
        return "Std. Pearson resid." if self.cases.is_glm else "Standardized residuals"

    def residuals(self) -> Panel:
        (x, xlab), fit, is_glm = self.fitted, self.cases.fit, self.cases.is_glm
        y = (fit.pearson_residuals if is_glm else fit.raw_residuals)[self.cases.rows]
        panel = self.start(x, y, xlab, "Pearson Residuals" if is_glm else "Residuals")
        return self.finish(panel.across(0, REFERENCE), x, y, np.abs(y))

    def quantiles(self) -> Panel:
        y, ylab, quantile = self.cases.standardized, "Standardized residuals", scipy.special.ndtri
        if self.cases.is_glm:
            y, ylab, quantile = np.abs(y), "|Std. Deviance resid.|", half_normal_quantile
        x = scores(y, quantile)
        panel = self.start(x, y, "Theoretical Quantiles", ylab)
        if self.style.flag("qqline", True):
            panel.rule(*quartile_line(y, quantile), REFERENCE)
        return self.finish(panel, x, y, np.abs(y), smooth=False)

    def spread(self) -> Panel:
        (x, xlab), y = self.fitted, np.sqrt(np.abs(self.cases.standardized_pearson))
        words = self.standardized_label.replace(" ", r"\ ")
        panel = self.start(x, y, xlab, Math(rf"$\sqrt{{|\mathrm{{{words}}}|}}$"), "y")
        return self.finish(panel, x, y, y)

    def distances(self) -> Panel:
        x, y = np.arange(1.0, len(self.cases.rows) + 1), self.cases.cooks
        panel = self.start(x, y, "Obs. number", "Cook's distance", "y")
        add_series(panel, x, y, self.style, "h", POINT_COLOUR)
        self.labelling.label_rows(panel, x, y, largest(y, self.labelling.count))
        return panel

    def leverage(self) -> Panel:
        y = self.cases.standardized_pearson
        x = np.where(np.isnan(y), np.nan, self.cases.hat)
        if _is_constant(self.cases.hat):
            return self.levels()
        panel = self.start(x, y, "Leverage", self.standardized_label, "x").across(0, REFERENCE)
        hats = np.linspace(panel.x.high / 200, min(panel.x.high, 0.999), 200)
        for level in self.cook_levels:
            edge = np.sqrt(level * self.cases.fit.solution.rank * (1 - hats) / hats)
            for sign in (1, -1):
                label = Texts(hats[-2:-1], sign * edge[-2:-1], [f"Cook's D = {level:g}"], _NOTE)
                inward = replace(label, anchor=(1, (1 + sign) / 2), offset=(0, -0.2 * sign))
                panel.add(Lines(hats, sign * edge, REFERENCE), inward)
        return self.finish(panel, x, y, self.cases.cooks)

    def levels(self) -> Panel:
        """With equal leverages, as in a balanced design, the residuals go by cell instead."""
        predictors = [Variable(*pair) for pair in self.cases.fit.frame.predictors.items()]
        codes, names = group_codes(
            [*filter(is_categorical, predictors)][::-1] or [_everyone(self.cases)], ":"
        )
        x, y = codes[self.cases.rows].astype(float) + 1, self.cases.standardized_pearson
        ticks = (np.arange(1, len(names) + 1), names) if len(names) <= _MOST_LEVELS_NAMED else None
        span = np.array([0.5, len(names) + 0.5])
        panel = self.start(
            span, y, "Factor Level Combinations", self.standardized_label, x_ticks=ticks
        )
        return self.finish(panel.across(0, REFERENCE), x, y, np.abs(y))

    def distance_by_leverage(self) -> Panel:
        y, rank = self.cases.cooks, self.cases.fit.solution.rank
        x = self.cases.hat / np.where(np.isnan(y), np.nan, 1 - self.cases.hat)
        hats = round_numbers(0, self.cases.hat[~np.isnan(y)].max())
        ticks = hats[hats < 1] / (1 - hats[hats < 1]), [f"{hat:g}" for hat in hats[hats < 1]]
        panel = self.start(x, y, "Leverage", "Cook's distance", "xy", x_ticks=ticks)
        sizes = round_numbers(0, np.nanmax(np.abs(self.cases.standardized_pearson)))
        for size in sizes[sizes > 0]:
            slope = size**2 / rank
            end = np.array([0.98 * min(panel.x.high, panel.y.high / slope)])
            panel.rule(0, slope, REFERENCE).add(
                Texts(end, slope * end, [f"{size:g}"], _NOTE, (1, 1), (-0.6, 0))
            )
        return self.finish(panel, x, y, y)


_PANELS: tuple[Callable[[_Checks], Panel], ...] = (
    _Checks.residuals,
    _Checks.quantiles,
    _Checks.spread,
    _Checks.distances,
    _Checks.leverage,
    _Checks.distance_by_leverage,
)


def half_normal_quantile(p: Floats) -> Floats:
    return scipy.special.ndtri((1 + p) / 2)


def _is_constant(hat: Floats) -> bool:
    return bool(np.ptp(hat) < 1e-10 * hat.mean() or not hat.any())


def _everyone(cases: Cases) -> Variable:
    return Variable("", make_factor(np.zeros(cases.fit.frame.n_rows, np.intp), [""]))


@r_method("plot", on=LinearFit, invisible=True)
@r_function("plot.lm", package="stats", invisible=True)
def plot_lm(
    x: LinearFit,
    which: Data = (1, 2, 3, 5),
    caption: Data = None,
    *,
    id_n: int | None = 3,
    labels_id: Data = None,
    cook_levels: Data = (0.5, 1),
    ax: Axes | None = None,
    **pars: Data,
) -> Page:
    """Draw the diagnostic plots of a linear or generalized linear model.

    `which` chooses among 1 residuals against fitted values, 2 normal Q-Q, 3 scale-location,
    4 Cook's distances, 5 residuals against leverage and 6 Cook's distance against leverage.
    Each labels its `id_n` most extreme points.
    """
    numbers = np.unique(to_floats(which))
    if not len(numbers) or not np.isin(numbers, range(1, 7)).all():
        raise RlikeError("'which' must be in 1:6")
    if ax is not None and len(numbers) > 1:
        raise RlikeError("'ax' holds one panel, so choose one with 'which'")
    cases, style = Cases(x), Style(pars, "add_smooth qqline sub_caption cex_id", lacking="panel")
    if numbers.max() > 1 and (ones := np.flatnonzero(cases.hat == 1)).size:
        warn(f"not plotting observations with leverage one:\n  {', '.join(map(str, ones + 1))}")
    size = style.number("cex_id", 0.75) / 0.75
    labelling = Labelling.of({"n": id_n or 0, "labels": labels_id, "cex": size}, cases.names)
    captions = [*_CAPTIONS] if caption is None else [*as_labels(caption), *[""] * 6]
    if caption is None and _is_constant(cases.hat):
        captions[4] = "Residuals vs Factor Levels"

    def draw(number: int) -> None:
        main = "\n".join(filter(None, [style.title("main", None), captions[number - 1]]))
        own = style.without("main").over(main=main)
        _PANELS[number - 1](_Checks(cases, labelling, own, to_floats(cook_levels), ax))

    layout = shared_page()
    page = draw_each(numbers.astype(int).tolist(), draw, layout)[1]
    note = style.title("sub_caption", deparse(x.call).replace("formula = ", "", 1))
    if note and layout is None and ax is None and len(page.panels) == len(numbers):
        page.caption(MarginText(note if len(note) < 90 else note[:86] + " ...", 1, font=_NOTE))
    return page
