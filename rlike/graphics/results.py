"""What drawing functions return: R's value, with the figure attached for Python callers."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar, cast

from rlike.display import Table, render
from rlike.graphics.page import Drawn, Page
from rlike.language import Invisible
from rlike.language.evaluator import current_frame
from rlike.values import Data, Value, Vector, named_list, r_name, to_r

Result = TypeVar("Result")


def invisibly(result: Result) -> Result:
    """The result, marked so that a script does not print it."""
    return cast(Result, Invisible(result)) if current_frame.get() else result


class Printed(Drawn):
    """A result of which Jupyter shows both the text and the figure."""

    def _ipython_display_(self) -> None:
        from IPython.display import publish_display_data

        publish_display_data({"text/plain": repr(self)})
        if image := self._repr_png_():
            publish_display_data({"image/png": image})


@dataclass(frozen=True, eq=False, repr=False)
class Listed(Drawn):
    """A record of numbers. Scripts get a true list, which they may change and plot again."""

    r_class: ClassVar[tuple[str, ...]] = ()
    page: Page | None = field(default=None, kw_only=True)

    def __r_value__(self) -> Vector:
        names = [each.name for each in dataclasses.fields(self) if each.name != "page"]
        return named_list({r_name(name): to_r(getattr(self, name)) for name in names}, self.r_class)

    def __str__(self) -> str:
        return render(self)

    def __repr__(self) -> str:
        return str(self).rstrip("\n")


@dataclass(frozen=True, eq=False, repr=False)
class Plotted(Drawn):
    """A figure, with the `value` that R returns for it."""

    page: Page | None
    value: Data

    def __r_value__(self) -> Value:
        return to_r(self.value)

    def __repr__(self) -> str:
        return repr(self.page) if self.value is None else render(self).rstrip("\n")


class DrawnTable(Printed, Table):
    """A DataFrame that also has the `figure` whose points it describes."""


def with_page(result: Any, page: Page | None) -> Any:
    """Attach the figure to a pandas result, whose own `setattr` would take it for a column."""
    result.__dict__["page"] = page
    return result
