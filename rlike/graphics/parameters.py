"""`par` and `layout`: the settings of the current device, and the division of its pages."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from rlike.display import as_result
from rlike.errors import RlikeError, warn
from rlike.graphics.axes import scale_for
from rlike.graphics.colours import as_colours, colour_name
from rlike.graphics.device import Device, Layout, current_device, current_panel, new_panel
from rlike.graphics.marks import CLEAR, Frame, Texts
from rlike.graphics.page import Panel, Region, Scale
from rlike.graphics.results import invisibly
from rlike.graphics.style import SUPPORTED, Style
from rlike.language import r_function
from rlike.numerics.arrays import NA, Floats
from rlike.values import Data, Vector, as_floats, as_strings, python_name, r_list, to_floats, to_r

_MOST_PANELS = 400
_DEFAULTS: dict[str, Any] = {
    "xlog": False,
    "ylog": False,
    "adj": 0.5,
    "ann": True,
    "ask": False,
    "bg": "transparent",
    "bty": "o",
    "cex": 1.0,
    "cex.axis": 1.0,
    "cex.lab": 1.0,
    "cex.main": 1.2,
    "cex.sub": 1.0,
    **dict.fromkeys(["col", "col.axis", "col.lab", "col.main", "col.sub"], "black"),
    "family": "",
    "fg": "black",
    "fig": [0.0, 1, 0, 1],
    "font": 1,
    "font.axis": 1,
    "font.lab": 1,
    "font.main": 2,
    "font.sub": 1,
    "lab": [5, 5, 7],
    "las": 0,
    "lend": "round",
    "lheight": 1.0,
    "ljoin": "round",
    "lty": "solid",
    "lwd": 1.0,
    "mai": [1.02, 0.82, 0.82, 0.42],
    "mar": [5.1, 4.1, 4.1, 2.1],
    "mex": 1.0,
    "mfcol": [1, 1],
    "mfrow": [1, 1],
    "mgp": [3.0, 1, 0],
    "new": False,
    "oma": [0.0] * 4,
    "omi": [0.0] * 4,
    "pch": 1,
    "ps": 12,
    "pty": "m",
    "srt": 0.0,
    "tck": np.array([NA]),
    "tcl": -0.5,
    "usr": [0.0, 1, 0, 1],
    "xaxs": "r",
    "xaxt": "s",
    "xpd": False,
    "yaxs": "r",
    "yaxt": "s",
}
_SPELLINGS = {python_name(name): name for name in _DEFAULTS}


def _setting(name: str, device: Device) -> Vector | None:
    live: dict[str, Any] = dict.fromkeys(
        ["mfrow", "mfcol"], (device.layout.rows, device.layout.columns)
    )
    live |= {"new": device.overlay, "bg": colour_name(device.background or CLEAR)}
    if panel := device.panel:
        live |= {"xlog": panel.x.log, "ylog": panel.y.log, "usr": _ends(panel)}
    key = python_name(name)
    return to_r(live.get(name, device.settings.get(key, _DEFAULTS.get(_SPELLINGS.get(key, "")))))


def _ends(panel: Panel) -> Floats:
    return np.r_[panel.x.linear(panel.x[:2]), panel.y.linear(panel.y[:2])]


def _numbers(value: Vector, name: str, count: int) -> Floats:
    numbers = as_floats(value)
    if len(numbers) != count or not np.isfinite(numbers).all():
        raise RlikeError(f"graphical parameter '{name}' must be {count} finite numbers")
    return numbers


def _set_grid(device: Device, value: Vector, name: str) -> None:
    rows, columns = map(int, _numbers(value, name, 2))
    if min(rows, columns) < 1 or rows * columns > _MOST_PANELS:
        raise RlikeError(f"'{name}' must give between 1 and {_MOST_PANELS} panels")
    device.arrange(Layout.grid(rows, columns, by_row=name == "mfrow"))


def _set_region(device: Device, value: Vector, name: str) -> None:
    region = Region(*_numbers(value, name, 4))
    if not (0 <= region.left < region.right <= 1 and 0 <= region.bottom < region.top <= 1):
        raise RlikeError("'fig' must be c(left, right, bottom, top), each between 0 and 1")
    device.arrange(Layout(regions=[region]))
    device.settings["fig"] = value


def _set_coordinates(device: Device, value: Vector, name: str) -> None:
    ends = _numbers(value, name, 4)
    if (panel := device.panel) and not np.array_equal(ends, _ends(panel)):
        x, y = (Scale.between(low, high, padded=False) for low, high in ends.reshape(2, 2))
        device.panel = panel.page.add_panel(x, y, panel.region, flush=panel.flush)


def _set_overlay(device: Device, value: Vector, name: str) -> None:
    device.overlay = bool(_numbers(value, name, 1)[0]) and device.page is not None


def _set_background(device: Device, value: Vector, name: str) -> None:
    colour = str(as_colours(value)[0])
    device.background = None if colour == "none" else colour


_SETTERS: dict[str, Callable[[Device, Vector, str], None]] = {
    "mfrow": _set_grid,
    "mfcol": _set_grid,
    "fig": _set_region,
    "usr": _set_coordinates,
    "new": _set_overlay,
    "bg": _set_background,
}


def _set(name: str, value: Vector, device: Device) -> None:
    key = python_name(name)
    default = to_r(_DEFAULTS.get(_SPELLINGS.get(key, "")))
    if key in _SETTERS:
        _SETTERS[key](device, value, key)
    elif default is None:
        warn(f"'{name}' is not a graphical parameter that rlike supports")
    elif as_strings(value).tolist() == as_strings(default).tolist():
        device.settings.pop(key, None)
    elif key in SUPPORTED or key == "pty":
        device.settings[key] = value
    elif key not in ("xlog", "ylog"):
        warn(f"graphical parameter '{name}' is not supported; figures are drawn without it")


@r_function("par", package="graphics")
def par(*which: Data, no_readonly: bool = False, **settings: Data) -> Data:
    """Set graphical parameters, as in `par(mfrow=(2, 2))`, or look them up by name.

    Setting returns the old values, which `par(old)` restores. Margins fit the labels by
    themselves, so `mar` and its kin are remembered but not needed.
    """
    device, names = current_device(), []
    for item in filter(None, map(to_r, which)):
        if item.kind == "list" and item.names is not None:
            settings |= dict(zip(item.names, item.data, strict=True))
        else:
            names += as_strings(item).tolist()
    asked = [*names, *settings] or list(_DEFAULTS)
    old = [_setting(name, device) for name in asked]
    for name, value in settings.items():
        if value is not None:
            _set(name, to_r(value), device)
    if len(names) == 1 and not settings:
        return as_result(old[0])
    result = as_result(r_list(old, [_SPELLINGS.get(name, name) for name in asked]))
    return invisibly(result) if settings else result


@r_function("layout", package="graphics", invisible=True)
def layout(mat: Data, widths: Data = None, heights: Data = None, respect: bool = False) -> int:
    """Divide the page as the matrix says: plot k takes the cells that hold k."""
    matrix = to_r(mat)
    cells = as_floats(matrix).reshape(matrix.n_rows, -1, order="F")
    count = len(np.unique(cells[cells != 0]))
    if not count or not np.isin(cells, np.arange(count + 1)).all():
        raise RlikeError("the layout matrix must hold each number from 1 to its largest")
    down, across = _edges(heights, cells.shape[0]), _edges(widths, cells.shape[1])
    regions = [
        Region(across[j.min()], across[j.max() + 1], 1 - down[i.max() + 1], 1 - down[i.min()])
        for i, j in (np.nonzero(cells == number) for number in range(1, count + 1))
    ]
    if respect:
        warn("'respect' is not supported; the panels fill the page")
    current_device().arrange(Layout(len(down) - 1, len(across) - 1, regions))
    return count


def _edges(sizes: Data, count: int) -> Floats:
    given = to_floats(sizes)[:count]
    if not (given > 0).all():
        raise RlikeError("layout widths and heights must be positive numbers")
    ends = np.cumsum(np.r_[0, given, np.ones(count - len(given))])
    return ends / ends[-1]


@r_function("plot.new", "frame", package="graphics", invisible=True)
def _plot_new() -> Panel:
    return new_panel(Scale.between(0, 1), Scale.between(0, 1))


@r_function("plot.window", package="graphics", invisible=True)
def _plot_window(xlim: Floats, ylim: Floats, log: str = "", **pars: Data) -> None:
    style, device, old = Style(pars, log=log), current_device(), current_panel()
    x, y = scale_for("x", xlim, style.over(xlim=xlim)), scale_for("y", ylim, style.over(ylim=ylim))
    device.panel = old.page.add_panel(x, y, old.region, aspect=style.number("asp", 0) or None)


@r_function("layout.show", package="graphics", invisible=True)
def _show_layout(n: int = 1) -> None:
    for number in range(1, n + 1):
        panel = new_panel(Scale.between(-1, 1), Scale.between(-1, 1), None)
        panel.add(Frame(), Texts(np.zeros(1), np.zeros(1), [str(number)]))
