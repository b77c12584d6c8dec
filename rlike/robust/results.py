"""What Wilcox's functions return: records in Python, and his plain lists in scripts."""

from __future__ import annotations

from dataclasses import Field, fields
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rlike.display import render
from rlike.errors import RlikeError
from rlike.graphics.page import Page, Panel
from rlike.graphics.results import Printed
from rlike.numerics.arrays import Bools
from rlike.robust.sample import Sample
from rlike.values import Vector, integer, named_list, python_name, record, to_r


class ListResult:
    """A record that a script gets as a plain list, whose `$p.value` is the field `p_value`.

    The list has the record's fields, unless `r_components` names others.
    """

    r_components: ClassVar[tuple[str, ...]] = ()
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def component(self, name: str) -> Any:
        return getattr(self, python_name(name))

    def __r_value__(self) -> Vector:
        own = (field.name.replace("_", ".") for field in fields(self))
        return named_list({name: to_r(self.component(name)) for name in self.r_components or own})

    def __repr__(self) -> str:
        return render(self).rstrip("\n")


class Illustrated(ListResult, Printed):
    """A result that carries its figure, if one was drawn."""

    panel: Panel | None = None

    @property
    def page(self) -> Page:  # type: ignore[override]
        if self.panel is None:
            raise RlikeError("this result has no figure: it takes plotit=True and a plane of data")
        return self.panel.page

    def drawn_on(self, panel: Panel | None) -> None:
        object.__setattr__(self, "panel", panel)

    def _repr_png_(self) -> bytes | None:
        return self.panel._repr_png_() if self.panel else None


@record
class Flagging(Illustrated):
    """A result that calls some rows outliers.

    `out_id` and `keep` are labels of the caller's index. In a script they are row numbers.
    """

    sample: Sample
    flagged: Bools

    @property
    def n(self) -> int:
        return self.sample.n

    @property
    def n_out(self) -> int:
        return int(np.count_nonzero(self.flagged))

    @property
    def out_id(self) -> pd.Index:
        return self.sample.rows.index[self.flagged]

    @property
    def keep(self) -> pd.Index:
        return self.sample.rows.index[~self.flagged]

    def component(self, name: str) -> Any:
        if name in ("out.id", "keep"):
            return integer(self.sample.positions[self.flagged == (name == "out.id")] + 1)
        return super().component(name)
