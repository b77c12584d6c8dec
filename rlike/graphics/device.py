"""The session's graphics devices: where the next panel goes, and what becomes of each page."""

from __future__ import annotations

import atexit
import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from rlike.errors import RlikeError
from rlike.graphics.marks import Font, MarginText
from rlike.graphics.page import Page, Panel, Region, Scale
from rlike.session import current_session

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Output(Protocol):
    """The file or files that a device writes."""

    name: str

    def blank_page(self) -> Page: ...
    def write(self, page: Page) -> None: ...
    def close(self) -> None: ...


@dataclass(frozen=True)
class Layout:
    """The regions of a page, in the order that plots fill them."""

    rows: int = 1
    columns: int = 1
    regions: Sequence[Region] = (Region(),)
    size: tuple[float, float] | None = None

    @classmethod
    def grid(cls, rows: int, columns: int, by_row: bool = True) -> Layout:
        cells = list(itertools.product(range(rows), range(columns)))
        cells.sort(key=lambda cell: cell if by_row else cell[::-1])
        regions = [
            Region(j / columns, (j + 1) / columns, 1 - (i + 1) / rows, 1 - i / rows)
            for i, j in cells
        ]
        return cls(rows, columns, regions)

    @classmethod
    def for_count(cls, panels: int) -> Layout:
        """A grid that is nearly square, or for very many panels a tall one."""
        columns = panels if panels <= 3 else min(5, math.ceil(math.sqrt(panels)))
        return cls.grid(math.ceil(panels / columns), columns)

    @classmethod
    def matrix(cls, rows: int, columns: int, headroom: float = 0.0) -> Layout:
        """Cells for flush panels, with ticks only at the page's left and bottom edges.

        `headroom` is the inches to leave above each.
        """
        side = min(3.0, max(1.1, 7.2 / max(rows, columns)))
        width, height = side * columns + 0.9, (side + headroom) * rows + 0.75

        def inner(cell: Region) -> Region:
            left, right = (0.75 + (width - 0.9) * edge for edge in cell[:2])
            bottom, top = (0.6 + (height - 0.75) * edge for edge in cell[2:])
            top -= headroom + 0.1
            return Region(left / width, (right - 0.1) / width, bottom / height, top / height)

        return cls(rows, columns, [*map(inner, cls.grid(rows, columns).regions)], (width, height))

    @property
    def inches(self) -> tuple[float, float]:
        """A page size that leaves each panel room to be read."""
        shrink = max(self.rows, self.columns) ** -0.55 if self.rows < 5 else 0.45
        height = 5.2 * shrink * self.rows + 0.4 * (1 - shrink)
        return self.size or (max(6.0, 6.6 * shrink * self.columns), height)


@dataclass
class Device:
    """One of R's devices. Without an `output` it is the screen, whose pages a `PageLog` sees."""

    output: Output | None = None
    layout: Layout = Layout()
    settings: dict[str, Any] = field(default_factory=dict)
    page: Page | None = None
    panel: Panel | None = None
    next_region: int = 0
    overlay: bool = False
    background: str | None = None

    def arrange(self, layout: Layout) -> None:
        """Use this layout from now on, starting with a new page."""
        self.layout, self.next_region = layout, 0

    def new_page(self, inches: tuple[float, float]) -> Page:
        self.finish_page()
        self.page = self.output.blank_page() if self.output else Page(inches)
        self.page.background = self.background or self.page.background
        if not self.output and (log := graphics().log):
            log.begin(self.page)
        return self.page

    def finish_page(self) -> None:
        page, self.page, self.panel, self.next_region = self.page, None, None, 0
        if page and self.output:
            self.output.write(page)

    def new_panel(self, x: Scale, y: Scale, **shape: Any) -> Panel:
        regions = self.layout.regions
        if self.overlay and self.page:
            page, place = self.page, self.next_region - 1
        elif self.page and self.next_region % len(regions):
            page, place = self.page, self.next_region
        else:
            page, place = self.new_page(self.layout.inches), 0
        self.overlay, self.next_region = False, max(place, 0) + 1
        self.panel = page.add_panel(x, y, regions[max(place, 0)], **shape)
        return self.panel

    def close(self) -> None:
        atexit.unregister(self.close)
        try:
            self.finish_page()
        finally:
            if self.output:
                self.output.close()


class PageLog:
    """The pages drawn on the screen device, for a runner, console or notebook to deal with."""

    def __init__(self) -> None:
        self._pages: list[Page] = []
        self._reported: dict[Page, int] = {}

    def begin(self, page: Page) -> None:
        self._pages.append(page)

    def changed(self) -> list[Page]:
        """The pages that are new, or were added to, since the last call."""
        pages = [page for page in self._pages if self._reported.get(page, 0) != page.changes]
        self._reported = {page: page.changes for page in self._pages}
        return pages

    def take_finished(self) -> list[Page]:
        """The pages that can no longer change, which the log then forgets."""
        unfinished = [device.page for device in graphics().devices.values()]
        finished = [page for page in self._pages if page not in unfinished]
        self._pages = [page for page in self._pages if page in unfinished]
        return finished


@dataclass
class Graphics:
    """The open devices by R's numbers, which start at 2. Number 1 means that none is open."""

    devices: dict[int, Device] = field(default_factory=dict)
    current: int = 1
    log: PageLog | None = None

    def open(self, output: Output | None = None) -> Device:
        self.current = next(n for n in itertools.count(2) if n not in self.devices)
        device = self.devices[self.current] = Device(output)
        if output:
            atexit.register(device.close)  # As in R, a forgotten dev.off() loses no figure.
        return device

    def close(self, number: int) -> None:
        device = self.devices.pop(number)
        if number == self.current:
            later = [n for n in self.devices if n > number]
            self.current = min(later or self.devices, default=1)
        device.close()


def graphics() -> Graphics:
    return current_session().state(Graphics)


def current_device() -> Device:
    """The device in use, which is the screen unless a file was opened."""
    state = graphics()
    return state.devices.get(state.current) or state.open()


def close_devices() -> None:
    """Finish every page and write every open file, as R does when it quits."""
    state = graphics()
    for number in list(state.devices):
        state.close(number)


def log_pages() -> PageLog:
    """The session's log of screen pages. No page is kept until this has been called."""
    state = graphics()
    state.log = state.log or PageLog()
    return state.log


def save_under_new_name(page: Page, stem: Path) -> Path:
    """Save as the first of `stem-1.png`, `stem-2.png`, ... that does not exist yet."""
    image = page.png()
    paths = (stem.with_name(f"{stem.name}-{number}.png") for number in itertools.count(1))
    path = next(path for path in paths if not path.exists())
    try:
        with path.open("xb") as file:
            file.write(image)
    except OSError as error:
        raise RlikeError(f"cannot save the figure as '{path}': {error.strerror}") from None
    return path


def new_panel(x: Scale, y: Scale, ax: Axes | None = None, **shape: Any) -> Panel:
    """Start an empty panel in the next region of the device, or on the caller's axes."""
    device = current_device()
    if ax is None:
        return device.new_panel(x, y, **shape)
    if not hasattr(ax, "get_xlim"):
        raise RlikeError(f"'ax' must be one matplotlib Axes, not a {type(ax).__name__}")
    device.panel = Page(Layout().inches, borrowed=ax).add_panel(x, y, Region(), **shape)
    return device.panel


def current_panel(ax: Axes | None = None) -> Panel:
    """The panel that `lines`, `abline` and the like add to."""
    if ax is not None:
        x = Scale(*ax.get_xlim(), log=ax.get_xscale() == "log")
        return new_panel(x, Scale(*ax.get_ylim(), log=ax.get_yscale() == "log"), ax)
    panel = current_device().panel
    if panel is None:
        raise RlikeError("plot.new has not been called yet")
    return panel


@contextmanager
def own_layout(layout: Layout, title: str | None = None) -> Iterator[None]:
    """Draw the panels of one figure on pages of their own, then go back to the user's layout."""
    device = current_device()
    users = device.layout
    device.arrange(layout)
    try:
        yield
        if title and device.page:
            device.page.caption(MarginText(title, font=Font(size=1.2, bold=True)))
    finally:
        device.arrange(users)
