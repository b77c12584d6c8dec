"""Devices that write files, and the functions that open, choose and close devices."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from rlike.base.atomic_files import replacing
from rlike.display import as_result
from rlike.errors import RlikeError, warn
from rlike.graphics.colours import as_colours
from rlike.graphics.device import close_devices, current_device, graphics
from rlike.graphics.page import Page
from rlike.language import Builtin, Function, r_function
from rlike.values import Data, Vector, integer

Units = Literal["px", "in", "cm", "mm"]
File = str | os.PathLike[str]

_PAGE_NUMBER = re.compile(r"%(0?\d{0,2})d")
_MOST_PIXELS = 2e8


@dataclass
class FileOutput:
    """Writes each page as it is finished; a PDF of several pages is written when it is closed."""

    name: str
    path: Path | None
    template: Page
    one_file: bool = False
    options: dict[str, Any] = field(default_factory=dict)
    pages: list[Page] = field(default_factory=list)
    count: int = 0

    def blank_page(self) -> Page:
        return replace(self.template, panels=[], captions=[])

    def write(self, page: Page) -> None:
        self.count += 1
        if self.one_file:
            self.pages.append(page)
        elif self.path:
            with replacing(_numbered(self.path, self.count)) as scratch:
                page.save(scratch, format=self.name.replace("postscript", "eps"), **self.options)

    def close(self) -> None:
        if self.path and self.pages:
            from matplotlib.backends.backend_pdf import PdfPages

            with replacing(_numbered(self.path, 1)) as scratch, PdfPages(scratch) as document:
                for page in self.pages:
                    document.savefig(page.figure, dpi=200)


def _numbered(path: Path, number: int) -> Path:
    return path.with_name(_PAGE_NUMBER.sub(lambda found: f"{number:{found[1]}d}", path.name))


def _open(kind: str, file: File | None, page: Page, looks: dict[str, Data], **output: Any) -> None:
    path = None if file is None else Path(file).expanduser().absolute()
    if path and (path.is_dir() or not path.parent.is_dir()):
        raise RlikeError(f"cannot open file '{file}': it is a folder, or its folder does not exist")
    width, height = (side * page.dpi for side in page.inches)
    if not (min(width, height) >= 1 and width * height <= _MOST_PIXELS):
        raise RlikeError(f"cannot make a figure of {width:.0f} by {height:.0f} pixels")
    for name in looks:
        warn(f"{kind}() does not support '{name}'; the figure is written without it")
    graphics().open(FileOutput(kind, path, page, **output))


def _blank(width: float, height: float, dpi: float, pointsize: float, bg: Data) -> Page:
    return Page((width, height), dpi, str(as_colours(bg)[0]), pointsize / 11)


def _bitmap(
    width: float, height: float, units: Units, pointsize: float, bg: Data, res: float | None
) -> Page:
    dpi = res if res and res > 0 else 72.0
    if units != "px" and dpi != res:
        raise RlikeError("'res' must be specified unless 'units = \"px\"'")
    per_inch = {"px": dpi, "in": 1, "cm": 2.54, "mm": 25.4}[units]
    return _blank(width / per_inch, height / per_inch, dpi, pointsize, bg)


@r_function("png", package="grDevices", invisible=True)
def png(
    filename: File = "Rplot%03d.png",
    width: float = 480,
    height: float = 480,
    units: Units = "px",
    pointsize: float = 12,
    bg: Data = "white",
    res: float | None = None,
    **looks: Data,
) -> None:
    """Send figures to a PNG file until `dev_off()`. A `%d` in the name numbers the pages."""
    _open("png", filename, _bitmap(width, height, units, pointsize, bg, res), looks)


@r_function("jpeg", package="grDevices", invisible=True)
def jpeg(
    filename: File = "Rplot%03d.jpeg",
    width: float = 480,
    height: float = 480,
    units: Units = "px",
    pointsize: float = 12,
    quality: int = 75,
    bg: Data = "white",
    res: float | None = None,
    **looks: Data,
) -> None:
    """Send figures to a JPEG file until `dev_off()`."""
    page = _bitmap(width, height, units, pointsize, bg, res)
    _open("jpeg", filename, page, looks, options={"pil_kwargs": {"quality": quality}})


@r_function("tiff", package="grDevices", invisible=True)
def _tiff(
    filename: str = "Rplot%03d.tiff",
    width: float = 480,
    height: float = 480,
    units: Units = "px",
    pointsize: float = 12,
    *,
    bg: Data = "white",
    res: float | None = None,
    **looks: Data,
) -> None:
    _open("tiff", filename, _bitmap(width, height, units, pointsize, bg, res), looks)


@r_function("pdf", "cairo_pdf", package="grDevices", invisible=True)
def pdf(
    file: File | None = "Rplots.pdf",
    width: float = 7,
    height: float = 7,
    onefile: bool = True,
    *,
    bg: Data = "white",
    pointsize: float = 12,
    **looks: Data,
) -> None:
    """Send figures to the pages of a PDF file until `dev_off()`. `None` discards them."""
    _open("pdf", file, _blank(width, height, 200, pointsize, bg), looks, one_file=onefile)


@r_function("svg", package="grDevices", invisible=True)
def svg(
    filename: File = "Rplot%03d.svg",
    width: float = 7,
    height: float = 7,
    pointsize: float = 12,
    *,
    bg: Data = "white",
    **looks: Data,
) -> None:
    """Send figures to an SVG file until `dev_off()`."""
    _open("svg", filename, _blank(width, height, 200, pointsize, bg), looks)


@r_function("postscript", package="grDevices", invisible=True)
def _postscript(
    file: str = "Rplots.ps", *, width: float = 7, height: float = 7, **looks: Data
) -> None:
    _open("postscript", file, _blank(width, height, 200, 12, "white"), looks)


@r_function(
    "dev.new", "x11", "X11", "windows", "quartz", "win.graph", package="grDevices", invisible=True
)
def _new_screen(width: float = 7, height: float = 7, **looks: Data) -> None:
    for name in looks:
        warn(f"a new window does not support '{name}'")
    device = graphics().open()
    device.layout = replace(device.layout, size=(width, height))


def _described(numbers: list[int]) -> Vector:
    """Devices by number and name. Under Rscript, R's screen is a PDF."""
    devices = graphics().devices
    names = [getattr(devices[n].output, "name", "pdf") if n > 1 else "null device" for n in numbers]
    return integer(numbers, names)


@r_function("dev.cur", package="grDevices")
def _current() -> Vector:
    return _described([graphics().current])


@r_function("dev.list", package="grDevices")
def _all_open() -> Vector | None:
    return _described(sorted(graphics().devices)) if graphics().devices else None


@r_function("dev.set", package="grDevices")
def _choose(which: int) -> Vector:
    if which not in graphics().devices:
        raise RlikeError(f"device {which} is not open")
    graphics().current = which
    return _current()


@r_function("dev.off", package="grDevices")
def dev_off(which: int | None = None) -> Data:
    """Finish the current device's file and go back to the device before it."""
    state = graphics()
    number = state.current if which is None else which
    if number == 1:
        raise RlikeError("cannot shut down device 1 (the null device)")
    if number in state.devices:
        state.close(number)
    return as_result(_current())


@r_function("graphics.off", package="grDevices", invisible=True)
def _close_all() -> None:
    close_devices()


@r_function("dev.copy", package="grDevices")
def _copy(device: Function, *values: Data, **named: Data) -> Vector:
    page = current_device().page
    if page is None:
        raise RlikeError("there is no figure to copy")
    device(*values, **named)
    target = current_device()
    twin = target.new_page(page.inches)
    twin.panels = [replace(panel, page=twin, marks=list(panel.marks)) for panel in page.panels]
    twin.captions, twin.changes = list(page.captions), 1
    return _current()


@r_function("dev.print", package="grDevices")
def _print(device: Function, *values: Data, **named: Data) -> Vector:
    source = graphics().current
    _copy(device, *values, **named)
    graphics().close(graphics().current)
    return _choose(source)


@r_function("dev.copy2pdf", package="grDevices")
def _copy_to_pdf(**named: Data) -> Vector:
    return _print(Builtin("pdf", pdf, "grDevices"), **named)


@r_function("devAskNewPage", package="grDevices", invisible=True)
def _ask_new_page(ask: bool | None = None) -> bool:
    """Nothing waits for a key between pages, so the old setting is always FALSE."""
    return False
