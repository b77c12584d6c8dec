"""Three views of heights over a grid: in perspective, as level curves and as coloured cells."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from rlike.errors import RlikeError
from rlike.graphics.additions import filled, recycled
from rlike.graphics.axes import start_plot
from rlike.graphics.charts.curves import Coordinates
from rlike.graphics.colours import channels, hexadecimal
from rlike.graphics.coordinates import named
from rlike.graphics.device import current_panel
from rlike.graphics.marks import GREY, Cells, Contours, Font, Pen, Segments, Texts
from rlike.graphics.page import Panel, Scale
from rlike.graphics.results import Plotted
from rlike.graphics.style import Style
from rlike.language import r_function
from rlike.numerics.arrays import Floats
from rlike.numerics.round_numbers import round_numbers
from rlike.values import Data, to_floats, to_vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LOW_TO_HIGH = ("#FFFFD9", "#C7E9B4", "#7FCDBB", "#41B6C4", "#1D91C0", "#225EA8", "#0C2C84")
PERSPECTIVE = "theta phi r d scale expand zlim zlab border box ticktype nticks"


def _grid(x: Data, y: Data, z: Data) -> tuple[Floats, Floats, Floats]:
    """The grid lines and heights, given apart, as a list, or as a matrix alone."""
    if z is None:
        first = to_vector(x)
        x, y, z = map(first.get, "xyz") if first.kind == "list" else (None, None, first)
    heights = to_vector(z).array
    if heights.ndim != 2 or heights.dtype == object or min(heights.shape) < 2:
        raise RlikeError("'z' must be a numeric matrix of at least two rows and columns")
    across, up = (
        np.linspace(0, 1, count) if given is None else to_floats(given)
        for given, count in zip((x, y), heights.shape, strict=True)
    )
    if (len(across), len(up)) != heights.shape:
        raise RlikeError("dimensions of 'x', 'y' and 'z' do not match")
    if not ((np.diff(across) > 0).all() and (np.diff(up) > 0).all()):
        raise RlikeError("increasing 'x' and 'y' values expected")
    return across, up, heights


def _shades(fractions: Floats) -> list[str]:
    stops = channels(np.array(_LOW_TO_HIGH))[:, :3].T / 255
    known = np.linspace(0, 1, len(_LOW_TO_HIGH))
    return hexadecimal(np.column_stack([np.interp(fractions, known, stop) for stop in stops]))


def _rotation(degrees: float, first: int, second: int) -> Floats:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix = np.eye(4)
    matrix[np.ix_([first, second], [first, second])] = [[cos, sin], [-sin, cos]]
    return matrix


def _view(limits: Floats, style: Style) -> Floats:
    """R's viewing matrix: centre, scale, turn by `theta` and `phi`, step back, and project."""
    halves, distance = np.ptp(limits, axis=1) / 2, style.number("d", 1)
    halves = halves if style.flag("scale", True) else np.full(3, halves.max())
    centring, eye = np.eye(4), np.eye(4)
    centring[3, :3] = -limits.mean(axis=1)
    eye[3, 2] = -style.number("r", np.sqrt(3)) - distance
    eye[:, 3] -= eye[:, 2] / distance
    scaling = np.diag(np.r_[[1, 1, style.number("expand", 1)] / halves, 1])
    turns = _rotation(-90, 1, 2) @ _rotation(-style.number("theta", 0), 2, 0)
    return centring @ scaling @ turns @ _rotation(style.number("phi", 15), 1, 2) @ eye


def _project(points: Floats, view: Floats) -> Floats:
    """Points, with x, y and z in their last dimension, as across, up and distance."""
    seen = points @ view[:3] + view[3]
    return np.concatenate([seen[..., :2] / seen[..., 3:], seen[..., 3:]], axis=-1)


def draw_surface(
    x: Floats,
    y: Floats,
    z: Floats,
    style: Style,
    xlab: str = "x",
    ylab: str = "y",
    zlab: str = "z",
    ax: Axes | None = None,
) -> Plotted:
    """Draw the heights `z[i, j]` at `x[i]`, `y[j]` in perspective; the value is the view."""
    style = style.over(theta=35, phi=25, expand=0.7, ticktype="detailed", lwd=0.3)
    spans = (
        style.numbers(n + "lim", 0) if style.vector(n + "lim") else v
        for n, v in zip("xyz", (x, y, z), strict=True)
    )
    limits = np.array([Scale.covering(span, padded=False)[:2] for span in spans])
    view = _view(limits, style)
    corners = _project(np.array(list(product(*limits))), view)
    bare = style.without("xlab", "ylab", "xlim", "ylim", "axes").over(axes=False, asp=1)
    panel = start_plot(corners[:, 0], corners[:, 1], bare, ax=ax)
    if style.flag("box", True):
        _add_box(panel, corners)
    nodes = _project(np.dstack([*np.meshgrid(x, y, indexing="ij"), z]), view)
    facets = _facets(nodes)
    middles = _facets(z[..., None]).mean(axis=(1, 2))
    shades = _shades(np.nan_to_num(Scale(*limits[2]).fraction(middles)))
    fills = np.resize(style.over(col=shades).colours("col", ""), len(facets))
    order = np.argsort(-facets[..., 2].mean(axis=1))[: np.isfinite(middles).sum()]
    own = style.without("col").over(col=fills[order])
    panel.add(filled(facets[order, :, :2], own, border="#00000070"))
    if style.flag("box", True) and style.flag("axes", True):
        for axis, (name, default) in enumerate((("xlab", xlab), ("ylab", ylab), ("zlab", zlab))):
            _add_axis(panel, axis, limits, view, style.title(name, default) or "", style)
    return Plotted(panel.page, view)


def _facets(nodes: Floats) -> Floats:
    """The four corners of each cell of a grid, the first dimension varying fastest."""
    corners = nodes[:-1, :-1], nodes[1:, :-1], nodes[1:, 1:], nodes[:-1, 1:]
    return np.stack(corners, axis=2).swapaxes(0, 1).reshape(-1, 4, nodes.shape[-1])


def _add_box(panel: Panel, corners: Floats) -> None:
    """The edges of the bounding box, but for the three that would cross in front."""
    nearest = corners[:, 2].argmin()
    edges = [(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]
    start, end = corners[np.transpose([edge for edge in edges if nearest not in edge])]
    panel.add(Segments(start[:, 0], start[:, 1], end[:, 0], end[:, 1], Pen(GREY, width=0.7)))


def _add_axis(
    panel: Panel, axis: int, limits: Floats, view: Floats, name: str, style: Style
) -> None:
    """Label the lowest edge that runs along x or y, or the leftmost upright one."""
    middles = np.array(list(product(*limits)))
    middles[:, axis] = limits[axis].mean()
    seen = _project(middles, view)
    edge = int(seen[:, 0 if axis == 2 else 1].argmin())
    ends = np.tile(middles[edge], (2, 1))
    ends[:, axis] = limits[axis]
    along = np.diff(_project(ends, view)[:, :2], axis=0)[0]
    outward = np.array([along[1], -along[0]]) / max(np.hypot(*along), 1e-12)
    outward *= -np.sign(outward[0 if axis == 2 else 1]) or 1
    detailed = style.word("ticktype", "").startswith("d")
    if detailed:
        ticks = round_numbers(limits[axis, 0], limits[axis, 1], int(style.number("nticks", 5)))
        ticks = ticks[(ticks >= limits[axis, 0]) & (ticks <= limits[axis, 1])]
        places = np.tile(middles[edge], (len(ticks), 1))
        places[:, axis] = ticks
        across, up, _ = _project(places, view).T
        labels, anchor = [f"{tick:g}" for tick in ticks], tuple(0.5 - outward / 2)
        panel.add(
            Texts(across, up, labels, Font(size=0.8), anchor, tuple(0.4 * outward), clipped=False)
        )
    lean = 0 if axis == 2 else 90  # The upright axis always reads from the bottom.
    degrees = (np.degrees(np.arctan2(along[1], along[0])) + lean) % 180 - lean
    offset = tuple(outward * (3.2 if detailed else 1.1))
    panel.add(
        Texts(
            seen[[edge], 0], seen[[edge], 1], [name], offset=offset, degrees=degrees, clipped=False
        )
    )


@r_function("persp", package="graphics", invisible=True)
def persp(
    x: Data = None, y: Data = None, z: Data = None, *, ax: Axes | None = None, **pars: Data
) -> Plotted:
    """Draw a surface, seen from `theta` degrees round and `phi` degrees up.

    The result's `value` is the viewing matrix that R's `trans3d` takes.
    """
    style = Style(pars, also=PERSPECTIVE)
    xlab, ylab, zlab = [
        name if v is None or z is None else named(name, v).name
        for name, v in zip("xyz", (x, y, z), strict=True)
    ]
    return draw_surface(
        *_grid(x, y, z),
        style.over(theta=0, phi=15, expand=1, ticktype="simple"),
        xlab,
        ylab,
        zlab,
        ax,
    )


@r_function("trans3d", package="grDevices")
def _trans3d(x: Data, y: Data, z: Data, pmat: Floats) -> Coordinates:
    across, up, _ = _project(np.column_stack(recycled(x, y, z)), pmat).T
    return Coordinates(across, up)


@r_function("contour", package="graphics", invisible=True)
def contour(
    x: Data = None,
    y: Data = None,
    z: Data = None,
    nlevels: int = 10,
    levels: Data = None,
    *,
    drawlabels: bool = True,
    add: bool = False,
    ax: Axes | None = None,
    **pars: Data,
) -> Panel:
    """Draw the level curves of the matrix `z`, whose rows lie at `x` and columns at `y`."""
    (across, up, heights), style = _grid(x, y, z), Style(pars)
    at = (
        round_numbers(*Scale.covering(heights, padded=False)[:2], nlevels)
        if levels is None
        else np.unique(to_floats(levels))
    )
    panel = current_panel(ax) if add else start_plot(across, up, style, ax=ax)
    return panel.add(Contours(across, up, heights, at, style.pen(), drawlabels))


def _cell_edges(middles: Floats) -> Floats:
    halves = np.diff(middles) / 2
    return np.r_[middles[0] - halves[0], middles[:-1] + halves, middles[-1] + halves[-1]]


@r_function("image", package="graphics", invisible=True)
def image(
    x: Data = None,
    y: Data = None,
    z: Data = None,
    *,
    add: bool = False,
    ax: Axes | None = None,
    **pars: Data,
) -> Panel:
    """Colour a cell for each entry of the matrix `z`, by the colours `col` from low to high."""
    across, up, heights = _grid(x, y, z)
    style = Style(pars, "zlim", lacking="breaks").over(
        xaxs="i", yaxs="i", col=_shades(np.linspace(0, 1, 24))
    )
    colours = style.colours("col", "")
    span = Scale.covering(
        style.numbers("zlim", 0) if style.vector("zlim") else heights, padded=False
    )
    fractions = span.fraction(heights)
    shade = np.where(
        (fractions < 0) | (fractions > 1), np.nan, np.floor(fractions * (len(colours) - 1e-7))
    )
    xlab, ylab = [
        None if v is None or z is None else named(name, v).name for name, v in (("x", x), ("y", y))
    ]
    across, up = _cell_edges(across), _cell_edges(up)
    panel = current_panel(ax) if add else start_plot(across, up, style, xlab, ylab, ax=ax)
    return panel.add(Cells(across, up, shade, colours.tolist()))
