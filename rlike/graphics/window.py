"""A window on the screen, which the console keeps up to date."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rlike.graphics.page import Page

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Window:
    """Shows one page at a time. It never blocks, and opens again if the user closed it."""

    def __init__(self) -> None:
        self._figure: Figure | None = None
        self._resize_handler = 0

    def show(self, page: Page) -> bool:
        """Display the page as it now stands. False means that there is no display."""
        from matplotlib import pyplot

        from rlike.graphics.painting.canvas import Canvas

        figure = self._figure or pyplot.figure("rlike", page.inches, layout="none")
        if figure.canvas.required_interactive_framework is None:
            pyplot.close(figure)
            return False
        if self._figure is None:
            self._figure = figure
            figure.canvas.mpl_connect("close_event", self._forget)
            figure.show()
        figure.clear()
        figure.set_facecolor(page.background)
        canvas = Canvas(figure)
        canvas.update(page)
        figure.canvas.mpl_disconnect(self._resize_handler)
        self._resize_handler = figure.canvas.mpl_connect(
            "resize_event", lambda _event: canvas.fit_margins()
        )
        figure.canvas.draw_idle()
        self.handle_events()
        return True

    def handle_events(self) -> None:
        """Let the window redraw and answer the mouse. Call this often while waiting for input."""
        if self._figure is not None:
            self._figure.canvas.flush_events()

    def _forget(self, _event: object) -> None:
        self._figure = None
