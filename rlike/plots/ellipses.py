"""Ellipses for a pair of coefficients and for a cloud of points."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import scipy

from rlike.diagnostics.deletions import linear
from rlike.diagnostics.estimates import Estimates
from rlike.display import Matrix
from rlike.errors import RlikeError
from rlike.graphics.coordinates import is_formula, named, pair, rows_by_group
from rlike.graphics.device import current_panel
from rlike.graphics.marks import Lines, Pen, Points
from rlike.graphics.page import Panel
from rlike.graphics.results import Plotted
from rlike.graphics.style import Style
from rlike.language import r_function
from rlike.models.choosing import chosen_positions
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import Floats
from rlike.plots.conditions import conditioned_variables
from rlike.plots.identification import settings_of
from rlike.plots.panels import FIT, add_points, blank, group_style
from rlike.values import Data, to_floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SEGMENTS = 51
_ROBUST_DF, _MOST_STEPS = 5, 25


def _outlines(
    centre: Floats, shape: Floats, levels: Data, df: float, dfn: float = 2
) -> dict[str, Floats]:
    """The ellipse of each level, by the F distribution on `dfn` and `df` degrees of freedom."""
    if (
        not ((to_floats(levels) > 0) & (to_floats(levels) < 1)).all()
        or not np.linalg.det(shape) > 0
    ):
        raise RlikeError("an ellipse needs levels between 0 and 1, and two variables that vary")
    turns = np.linspace(0, 2 * np.pi, _SEGMENTS + 1)
    # R's points start along the variable of greater variance.
    order = slice(None, None, -1 if shape[1, 1] > shape[0, 0] else 1)
    root = np.linalg.cholesky(shape[order, order]).T[:, order]
    unit = np.column_stack([np.cos(turns), np.sin(turns)]) @ root
    radii = np.sqrt(dfn * scipy.special.fdtri(dfn, df, to_floats(levels)))
    return {
        f"{level:g}": centre + r * unit for level, r in zip(to_floats(levels), radii, strict=True)
    }


def _draw(panel: Panel, centre: Floats, outlines: dict[str, Floats], style: Style) -> Plotted:
    pen = style.pen(FIT)
    panel.add(*(Lines(outline[:, 0], outline[:, 1], pen) for outline in outlines.values()))
    panel.add(Points(centre[:1], centre[1:], pen.colour, 19, 1.3))
    tables = {level: Matrix.of(outline, None, ["x", "y"]) for level, outline in outlines.items()}
    return Plotted(panel.page, tables if len(tables) > 1 else next(iter(tables.values())))


@r_function("confidenceEllipse", package="car", invisible=True, lacks="L")
def confidence_ellipse(
    model: LinearFit,
    which_coef: Data = None,
    *,
    vcov: Data = None,
    levels: Data = 0.95,
    scheffe: bool = False,
    dfn: float | None = None,
    add: bool = False,
    ax: Axes | None = None,
    **pars: Data,
) -> Plotted:
    """Draw the joint confidence region of two coefficients: by default the first two slopes."""
    fit, style = linear(model, "confidenceEllipse"), Style(pars, "grid", "l L")
    names, first = fit.kept_names, int(fit.frame.terms.intercept and fit.solution.rank > 2)
    chosen = (
        [first, first + 1]
        if which_coef is None
        else chosen_positions(which_coef, names, "coefficient")
    )
    if len(chosen) != 2 or max(chosen) >= len(names):
        raise RlikeError("a confidence ellipse needs two coefficients")
    centre = fit.estimates[fit.solution.kept][chosen]
    shape = Estimates.of(fit, vcov).covariance[np.ix_(chosen, chosen)]
    dfn = dfn or (fit.solution.rank - fit.frame.terms.intercept if scheffe else 2)
    outlines = _outlines(centre, shape, levels, fit.residual_df, dfn)
    x, y = np.vstack(list(outlines.values())).T
    xlab, ylab = (f"{names[each]} coefficient" for each in chosen)
    panel = current_panel(ax) if add else blank(x, y, style, xlab, ylab, ax=ax)
    return _draw(panel, centre, outlines, style)


def add_data_ellipses(
    panel: Panel, x: Floats, y: Floats, pen: Pen, option: Data, robust: bool
) -> None:
    """Add what car's `ellipse` option asks for, made on the scales of the axes."""
    given = settings_of(False if option is None else option, "ellipse", "levels robust")
    if given is None:
        return
    levels, robust = given.get("levels", (0.5, 0.95)), Style({}, **given).flag("robust", robust)
    points = np.column_stack([panel.x.linear(x), panel.y.linear(y)])
    points = points[np.isfinite(points).all(axis=1)]
    for outline in _outlines(*_spread(points, None, robust), levels, len(points) - 1).values():
        panel.add(Lines(panel.x.restored(outline[:, 0]), panel.y.restored(outline[:, 1]), pen))


def _spread(points: Floats, weights: Floats | None, robust: bool) -> tuple[Floats, Floats]:
    """The centre and covariances; if `robust`, those of a t distribution, as by `cov.trob`."""
    if len(points) < 3:
        raise RlikeError(f"an ellipse needs three complete points, and there are {len(points)}")
    weights = np.ones(len(points)) if weights is None else weights
    centre = np.average(points, axis=0, weights=weights)
    if not robust:
        return centre, np.cov(points.T, aweights=weights)
    shares = weights * (1 + 2 / _ROBUST_DF)
    for _ in range(_MOST_STEPS):
        deviations, before = points - centre, shares
        inverse = np.linalg.pinv(deviations.T * shares @ deviations / shares.sum())
        distances = (deviations @ inverse * deviations).sum(axis=1)
        shares = weights * (_ROBUST_DF + 2) / (_ROBUST_DF + distances)
        centre = np.average(points, axis=0, weights=shares)
        if (np.abs(shares - before) < 0.01).all():
            break
    return centre, deviations.T * shares @ deviations / weights.sum()


@r_function("dataEllipse", package="car", invisible=True)
def data_ellipse(
    x: Data,
    y: Data = None,
    groups: Data = None,
    *,
    data: Data = None,
    weights: Data = None,
    levels: Data = (0.5, 0.95),
    plot_points: bool = True,
    add: bool | None = None,
    robust: bool = False,
    ax: Axes | None = None,
    **pars: Data,
) -> Plotted:
    """Plot points with the ellipses that would hold these shares of a normal population."""
    style, by = Style(pars, "grid", "id=FALSE"), [] if groups is None else [named("groups", groups)]
    if is_formula(x):
        (up, across, *others), by, _ = conditioned_variables(
            x, y if data is None else data, None, by
        )
        if others:
            raise RlikeError("dataEllipse() needs one response and one predictor")
    else:
        across, up = pair(x, y)
    points = np.column_stack([across.numbers, up.numbers])
    is_finite = np.isfinite(across.numbers + up.numbers)
    members = {name: rows[is_finite[rows]] for name, rows in rows_by_group(by, len(points)).items()}
    found = {}
    for name, rows in members.items():
        own = None if weights is None else to_floats(weights)[rows]
        centre, shape = _spread(points[rows], own, robust)
        found[name] = centre, _outlines(centre, shape, levels, len(rows) - 1)
    edges = [outline for _, outlines in found.values() for outline in outlines.values()]
    wide, tall = np.vstack([points[is_finite], *edges]).T
    is_added = not plot_points if add is None else add
    panel = current_panel(ax) if is_added else blank(wide, tall, style, across.name, up.name, ax=ax)
    values = {}
    for index, (name, rows) in enumerate(members.items()):
        own_style = group_style(style, index) if by else style
        if plot_points:
            add_points(panel, points[rows, 0], points[rows, 1], own_style)
        values[name] = _draw(panel, *found[name], own_style).value
    return Plotted(panel.page, values if by else values[""])
