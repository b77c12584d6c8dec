"""The outlier rules and skipped correlations that draw what they find."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from rlike.errors import UnsupportedError
from rlike.graphics.axes import start_plot
from rlike.graphics.marks import (
    BLUE,
    DASHED,
    VERMILION,
    Key,
    Legend,
    Lines,
    Pen,
    PointLabels,
    Points,
    Polygons,
)
from rlike.graphics.page import Panel
from rlike.graphics.style import Style
from rlike.language import r_function
from rlike.models.choosing import term_or_y
from rlike.models.fit import Fit
from rlike.numerics.arrays import Floats
from rlike.robust.any_correlation import (
    CorrelationFunction,
    SkippedCorrelation,
    SkippedMgvCorrelation,
    skipped,
)
from rlike.robust.correlation import pcor, read_pairs
from rlike.robust.outliers import (
    Outliers,
    Relplot,
    bivariate_boxplot,
    flagged_by_mgv,
    flagged_by_projection,
    outbox,
)
from rlike.robust.results import Flagging
from rlike.robust.sample import read_sample, response_and_term
from rlike.values import Data

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Found = TypeVar("Found", bound=Flagging)

_MOST_LABELS = 20
_DISC, _CROSS = 19, 3


@r_function("relplot", "relfun", package="wrs")
def relplot(
    x: Data,
    y: Data = None,
    c: float = 36,
    epsilon: float = 1e-4,
    plotit: bool = True,
    *,
    term: str | None = None,
    data: Data = None,
    ax: Axes | None = None,
    **pars: Data,
) -> Relplot:
    """The bivariate boxplot: robust centres, variances and correlation, and the outliers.

    `x` may be a fit, whose response is then set against a numeric `term`, given second or by name.
    Points whose squared distance is `c` or more get no weight.
    """
    y = term_or_y(x, y, term)
    sample = response_and_term(x, y) if isinstance(x, Fit) else read_sample(x, y, data)
    found, style = bivariate_boxplot(sample, c, epsilon), Style(pars)
    if plotit:
        found.drawn_on(_draw_relplot(found, style, ax))
    return found


@r_function("outmgv", package="wrs")
def outmgv(
    x: Data,
    y: Data = None,
    outfun: Any = outbox,
    se: bool = True,
    op: int = 1,
    *,
    plotit: bool = True,
    data: Data = None,
    ax: Axes | None = None,
    **pars: Data,
) -> Outliers:
    """Outliers among two or more variables, by minimum generalized variance. Two are drawn.

    The centre is found by the median ball, or with `op=0` by total distance, scaled if `se`.
    """
    if getattr(outfun, "function", outfun) is not outbox:
        raise UnsupportedError("'outfun' other than outbox is not supported")
    sample = read_sample(x, y, data)
    return _shown(Outliers(sample, flagged_by_mgv(sample, se, op)), "MGV", plotit, pars, ax)


@r_function("outpro", package="wrs")
def outpro(
    m: Data,
    gval: float | None = None,
    center: Data = None,
    mm: bool = False,
    cop: int = 3,
    stand: bool = True,
    *,
    plotit: bool = True,
    data: Data = None,
    ax: Axes | None = None,
    **pars: Data,
) -> Outliers:
    """The rows that stand out along some line through the centre. Two variables are drawn.

    The limit is `gval` interquartile ranges, or with `mm` MADs, beyond the median distance.
    """
    sample = read_sample(m, data=data, x_name="m")
    flagged = flagged_by_projection(sample, gval, center, mm, cop, stand)
    return _shown(Outliers(sample, flagged), "Projection", plotit, pars, ax)


@r_function("scor", package="wrs")
def scor(
    x: Data,
    y: Data = None,
    corfun: CorrelationFunction = pcor,
    gval: float | None = None,
    mm: bool = False,
    cop: int = 3,
    stand: bool = True,
    *,
    plotit: bool = False,
    data: Data = None,
    ax: Axes | None = None,
    **pars: Data,
) -> SkippedCorrelation:
    """The skipped correlation: `corfun` of the rows that `outpro` keeps."""
    sample = read_pairs("scor", x, y, data)
    flagged = flagged_by_projection(sample, gval, None, mm, cop, stand)
    found = skipped(SkippedCorrelation, sample, flagged, corfun)
    return _shown(found, "Projection", plotit or ax is not None, pars, ax)


@r_function("scor_mgv", package="wrs")
def scor_mgv(
    x: Data,
    y: Data = None,
    *,
    plotit: bool = False,
    data: Data = None,
    ax: Axes | None = None,
    **pars: Data,
) -> SkippedCorrelation:
    """Pearson's correlation of the rows that `outmgv` keeps, with the test of `scor`."""
    sample = read_pairs("scor_mgv", x, y, data)
    found = skipped(SkippedMgvCorrelation, sample, flagged_by_mgv(sample), pcor)
    return _shown(found, "MGV", plotit or ax is not None, pars, ax)


def _shown(found: Found, rule: str, plotit: bool, pars: dict[str, Data], ax: Axes | None) -> Found:
    style = Style(pars)
    if plotit and len(found.sample.names) == 2:
        panel = start_plot(*found.sample.pair, style, *found.sample.axis_labels, ax=ax)
        found.drawn_on(_add_points(panel, found, style, f"{rule} outlier", []))
    return found


def _draw_relplot(found: Relplot, style: Style, ax: Axes | None) -> Panel:
    inner, outer = found.inner, found.outer
    x, y = np.concatenate([found.sample.values, outer]).T
    title = f"Robust correlation {found.mrho:.2f}"
    panel = start_plot(x, y, style, *found.sample.axis_labels, title, ax)
    hinge, fence = Pen(BLUE, width=1.5), Pen(BLUE, DASHED, 1.5)
    panel.add(Polygons([inner], BLUE + "26", Pen(dash=None)))
    _add_points(panel, found, style, "Outlier", [Key("Central half", hinge), Key("Fence", fence)])
    centre = Points(found.mest[:1], found.mest[1:], BLUE, _CROSS, 1.5, width=1.5)
    return panel.add(_closed(inner, hinge), _closed(outer, fence), centre)


def _closed(points: Floats, pen: Pen) -> Lines:
    x, y = np.concatenate([points, points[:1]]).T
    return Lines(x, y, pen)


def _add_points(panel: Panel, found: Flagging, style: Style, name: str, keys: list[Key]) -> Panel:
    """Draw every point, with the outliers filled in and, if they are few, named."""
    panel.add(style.points(found.sample.x[:, 0], found.sample.y))
    if found.n_out:
        outliers = found.sample.where(found.flagged)
        x, y = outliers.pair
        panel.add(Points(x, y, VERMILION, _DISC))
        keys = [*keys, Key(name, symbol=_DISC, colour=VERMILION)]
        if found.n_out <= _MOST_LABELS:
            panel.add(PointLabels(x, y, outliers.rows.data.tolist()))
    return panel.add(Legend(keys)) if keys else panel
