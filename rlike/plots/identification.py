"""Which points get a label: car's `id` argument and `showLabels`."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from rlike.display import NamedVector
from rlike.errors import RlikeError, UnsupportedError, warn
from rlike.graphics.coordinates import pair
from rlike.graphics.device import current_panel
from rlike.graphics.labels import as_labels
from rlike.graphics.marks import INK, Font, PointLabels
from rlike.graphics.page import Page, Panel
from rlike.graphics.results import Plotted, Printed, invisibly, with_page
from rlike.graphics.style import Style, is_cosmetic
from rlike.language import r_function
from rlike.numerics.arrays import Floats, Ints
from rlike.values import (
    Data,
    RowNames,
    Vector,
    as_strings,
    integer,
    row_names_of,
    to_r,
    to_vector,
)


def settings_of(option: Data, name: str, known: str) -> dict[str, Data] | None:
    """One of car's options, which are FALSE (None), TRUE (no changes) or a list of changes."""
    value = to_vector(option)
    if value.kind == "logical" and len(value) == 1:
        return {} if value.data[0] == 1 else None
    if len(value) and value.names is None:
        raise RlikeError(f"'{name}' must be TRUE, FALSE or a named list")
    given = dict(zip(() if value.names is None else value.names, value.data, strict=True))
    for key in sorted(given.keys() - set(known.split())):
        if not (
            is_cosmetic(key) or key in ("col", "lty", "lwd", "cex", "alpha", "inset", "columns")
        ):
            raise UnsupportedError(f"'{key}' is not supported in '{name}'")
        warn(f"'{key}' is not supported in '{name}'; the figure is drawn without it")
    return {key: to_r(item) for key, item in given.items() if key in known.split()}


def largest(values: Floats, count: int) -> Ints:
    """The positions of the largest values, largest first, and among equals earliest first."""
    known = np.flatnonzero(~np.isnan(values))
    if 0 < count < len(known):
        known = known[values[known] >= np.partition(values[known], -count)[-count]]
    return known[np.argsort(-values[known], kind="stable")[: max(count, 0)]]


@dataclass(frozen=True)
class Labelling:
    """How to single out points: the `count` most extreme by each of `methods`."""

    names: RowNames
    methods: tuple[Data, ...] = ()
    count: int = 2
    font: Font = PointLabels.font

    @classmethod
    def of(cls, id: Data, names: RowNames, *methods: Data) -> Labelling:
        """Read an `id` argument; `methods` are the figure's own."""
        given = settings_of(id, "id", "method n cex col location labels")
        if given is None:
            return cls(names)
        if (method := given.get("method")) is not None:
            methods = tuple(method.data) if method.kind == "list" else (method,)
        if given.get("labels") is not None:
            labels = np.array(as_labels(given["labels"]), dtype=object)
            if len(labels) != len(names):
                raise RlikeError(f"there are {len(names)} points but {len(labels)} labels")
            names = RowNames(labels, callers_index=names.index, distinct=False)
        style = Style({}, **given)
        font = Font(style.colour("col", INK), 0.85 * style.number("cex", 1))
        return cls(names, methods, int(np.fmin(style.numbers("n", 2)[0], len(names))), font)

    def on(self, rows: Ints) -> Labelling:
        """The same labelling for some of the points, or for all in another order."""

        def picked(method: Data) -> Data:
            scores = to_r(method)
            return (
                scores.data[rows]
                if scores.is_numeric and len(scores) == len(self.names)
                else method
            )

        return replace(self, names=self.names.take(rows), methods=tuple(map(picked, self.methods)))

    def choose(self, x: Floats, y: Floats) -> Ints:
        found = [self._by(to_r(method), x, y) for method in self.methods]
        return np.array(list(dict.fromkeys(row for rows in found for row in rows)), dtype=np.intp)

    def _by(self, method: Vector, x: Floats, y: Floats) -> Ints:
        if method.is_numeric and len(method) == len(x):
            return largest(np.where(np.isnan(x + y), np.nan, method.data), self.count)
        if method.is_numeric:
            return method.data[(method.data >= 1) & (method.data <= len(x))].astype(np.intp) - 1
        if len(method) == 1 and method.data[0] in ("x", "y", "r", "mahal", "identify", "none"):
            return largest(_extremeness(method.data[0], x, y), self.count)
        rows = np.flatnonzero(np.isin(self.names.data, as_strings(method)))
        if not len(rows):
            raise RlikeError(f"'{method.data[0]}' is neither a method of labelling nor a row name")
        return rows

    def label(self, panel: Panel, x: Floats, y: Floats) -> Ints:
        """Label the chosen points, and give their positions."""
        return self.label_rows(panel, x, y, self.choose(panel.x.linear(x), panel.y.linear(y)))

    def label_rows(self, panel: Panel, x: Floats, y: Floats, rows: Ints) -> Ints:
        if len(rows):
            panel.add(PointLabels(x[rows], y[rows], self.names.take(rows).data.tolist(), self.font))
        return rows


def _extremeness(method: str, x: Floats, y: Floats) -> Floats:
    points = np.column_stack([x, y])
    shown = np.isfinite(x + y)
    if method in ("identify", "none") or shown.sum() < 2:
        return np.full(len(x), np.nan)
    centred = np.where(shown[:, None], points - points[shown].mean(axis=0), np.nan)
    if method == "mahal":
        centred /= np.maximum(centred[shown].std(axis=0), 1e-300)
        return (centred @ np.linalg.pinv(np.cov(centred[shown].T)) * centred).sum(axis=1)
    return np.abs({"x": centred[:, 0], "y": centred[:, 1], "r": np.where(shown, y, np.nan)}[method])


class Identified(Printed, NamedVector):
    """The labelled points: R's row numbers, indexed by the caller's labels. It has a `figure`."""

    def __r_value__(self) -> Vector:
        numbers = super().__r_value__()
        return (
            numbers.with_only()
            if np.array_equal(numbers.attrs["names"].data, as_strings(numbers))
            else numbers
        )


def identified(positions: Ints, names: RowNames, page: Page) -> Identified | Plotted:
    """R's value for the points at `positions`: nothing, invisibly, if there are none."""
    if not len(positions):
        return invisibly(Plotted(page, None))
    return with_page(Identified.from_r(integer(positions + 1, names)), page)


@r_function("showLabels", package="car")
def show_labels(
    x: Data,
    y: Data,
    labels: Data = None,
    method: Data = "identify",
    n: int | None = None,
    cex: float = 1,
    col: Data = None,
    location: str = "lr",
) -> Identified | Plotted:
    """Label the `n` most extreme points of the current plot by "x", "y", "r" or "mahal"."""
    (across, up), panel = (each.numbers for each in pair(x, y)), current_panel()
    given = {
        "labels": labels,
        "method": method,
        "n": len(across) if n is None else n,
        "cex": cex,
        "col": col,
    }
    labelling = Labelling.of(given, row_names_of(across))
    labelling.label(panel, across, up)
    # car reports a point once for each method that picks it.
    each = (replace(labelling, methods=(one,)) for one in labelling.methods)
    rows = np.concatenate([one.choose(panel.x.linear(across), panel.y.linear(up)) for one in each])
    names = labelling.names.take(rows)
    repeated = RowNames(labelling.names.data[rows], callers_index=names.index, distinct=False)
    return identified(rows, repeated, panel.page)
