"""Ellipses for a pair of coefficients and for a cloud of points."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rlike.diagnostics.deletions import linear
from rlike.display import Matrix
from rlike.errors import RlikeError
from rlike.graphics.coordinates import pair
from rlike.graphics.device import current_panel
from rlike.graphics.marks import Lines, Points
from rlike.graphics.page import Panel
from rlike.graphics.results import Plotted
from rlike.graphics.style import Style
from rlike.language import r_function
from rlike.models.linear import LinearFit
from rlike.models.term_effects import positions_of
from rlike.numerics.arrays import Floats
from rlike.plots.panels import FIT, add_points, blank
from rlike.values import Data, to_floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SEGMENTS = 51


def _outlines(centre: Floats, shape: Floats, levels: Data, df: float) -> dict[str, Floats]:
    """The ellipse of each level, by the F distribution on 2 and `df` degrees of freedom."""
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
    tails = np.log1p(-to_floats(levels))
    radii = np.sqrt(-2 * tails if np.isinf(df) else df * np.expm1(-2 * tails / df))
    return {
        f"{level:g}": centre + r * unit for level, r in zip(to_floats(levels), radii, strict=True)
    }


def _draw(panel: Panel, centre: Floats, outlines: dict[str, Floats], style: Style) -> Plotted:
    pen = style.pen(FIT)
    panel.add(*(Lines(outline[:, 0], outline[:, 1], pen) for outline in outlines.values()))
    panel.add(Points(centre[:1], centre[1:], pen.colour, 19, 1.3))
    tables = {level: Matrix.of(outline, None, ["x", "y"]) for level, outline in outlines.items()}
    return Plotted(panel.page, tables if len(tables) > 1 else next(iter(tables.values())))


@r_function("confidenceEllipse", package="car", invisible=True)
def confidence_ellipse(
    model: LinearFit,
    which_coef: Data = None,
    *,
    levels: Data = 0.95,
    add: bool = False,
    ax: Axes | None = None,
    **pars: Data,
) -> Plotted:
    """Draw the joint confidence region of two coefficients: by default the first two slopes."""
    fit, style = linear(model, "confidenceEllipse"), Style(pars, "grid", "scheffe dfn l vcov_")
    names, first = fit.kept_names, int(fit.frame.terms.intercept and fit.solution.rank > 2)
    chosen = (
        [first, first + 1] if which_coef is None else positions_of(which_coef, names, "coefficient")
    )
    if len(chosen) != 2 or max(chosen) >= len(names):
        raise RlikeError("a confidence ellipse needs two coefficients")
    centre = fit.estimates[fit.solution.kept][chosen]
    shape = fit.dispersion * fit.solution.unscaled_covariance[np.ix_(chosen, chosen)]
    outlines = _outlines(centre, shape, levels, fit.test_df)
    x, y = np.vstack(list(outlines.values())).T
    xlab, ylab = (f"{names[each]} coefficient" for each in chosen)
    panel = current_panel(ax) if add else blank(x, y, style, xlab, ylab, ax=ax)
    return _draw(panel, centre, outlines, style)


@r_function("dataEllipse", package="car", invisible=True)
def data_ellipse(
    x: Data,
    y: Data = None,
    *,
    levels: Data = (0.5, 0.95),
    add: bool = False,
    ax: Axes | None = None,
    **pars: Data,
) -> Plotted:
    """Plot points with the ellipses that would hold these shares of a normal population."""
    (across, up), style = pair(x, y), Style(pars, "grid", "groups robust=FALSE weights id=FALSE")
    points = np.column_stack([across.numbers, up.numbers])
    points = points[np.isfinite(points).all(axis=1)]
    centre = points.mean(axis=0)
    outlines = _outlines(centre, np.cov(points.T), levels, len(points) - 1)
    if add:
        return _draw(current_panel(ax), centre, outlines, style)
    wide, tall = np.vstack([points, *outlines.values()]).T
    panel = blank(wide, tall, style, across.name, up.name, ax=ax)
    return _draw(add_points(panel, points[:, 0], points[:, 1], style), centre, outlines, style)
