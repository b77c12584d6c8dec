"""The numeric variables that a robust method works on, and the caller's rows they came from."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from rlike.errors import RlikeError, UnsupportedError
from rlike.formulas.frame import ModelFrame, build_frame
from rlike.graphics.coordinates import is_formula
from rlike.language import as_formula, written
from rlike.models.choosing import numeric_term
from rlike.models.fit import Fit
from rlike.numerics.arrays import Bools, Floats, Ints
from rlike.numerics.order_statistics import mad
from rlike.syntax import deparse
from rlike.values import Data, RowNames, Vector, as_strings, class_of, row_names_of, to_r


@dataclass(frozen=True)
class Sample:
    """Complete, finite rows. Row `i` is the caller's row `positions[i]`, counting from 0."""

    values: Floats
    names: tuple[str, ...]
    rows: RowNames
    positions: Ints
    n_missing: int = 0

    @classmethod
    def of_frame(cls, frame: ModelFrame, variables: list[str]) -> Sample:
        """Some predictors of a model frame, and then its response if it has one."""
        if frame.offset is not None:
            raise UnsupportedError("an offset is not supported here; subtract it from the response")
        frame.refuse_non_finite()
        names = [*variables, *frame.names[: frame.terms.has_response]]
        columns = [column for name in names for column in numeric_columns(frame.named[name], name)]
        return _complete_rows(columns, frame.row_names).placed_in(frame)

    def placed_in(self, frame: ModelFrame) -> Sample:
        """This sample of a frame's rows, with their positions in the frame's data."""
        positions = self.positions if frame.source_rows is None else frame.source_rows
        n_missing = 0 if frame.omitted is None else len(frame.omitted.positions)
        return replace(self, positions=positions, n_missing=n_missing)

    @property
    def n(self) -> int:
        return len(self.values)

    @property
    def x(self) -> Floats:
        """Every column but the last."""
        return self.values[:, :-1]

    @property
    def y(self) -> Floats:
        return self.values[:, -1]

    @property
    def pair(self) -> tuple[Floats, Floats]:
        """The first variable and the last."""
        return self.values[:, 0], self.y

    @property
    def axis_labels(self) -> tuple[str, str]:
        return self.names[0], self.names[-1]

    @property
    def predictors(self) -> Sample:
        return replace(self, values=self.x, names=self.names[:-1])

    def where(self, chosen: Bools) -> Sample:
        at = np.flatnonzero(chosen)
        rows, positions = self.rows.take(at), self.positions[at]
        return replace(self, values=self.values[at], rows=rows, positions=positions)

    def require(self, method: str, rows: int, fewest: int = 1, most: int | None = None) -> Sample:
        """This sample, if it has that many rows and from `fewest` to `most` variables."""
        count = len(self.names)
        if not fewest <= count <= (most or count):
            wanted = {None: f"at least {fewest}", fewest: str(most)}.get(
                most, f"{fewest} to {most}"
            )
            raise RlikeError(f"{method} takes {wanted} variable{'s' * (most != 1)}, not {count}")
        if self.n < rows:
            raise RlikeError(f"{method} needs at least {rows} complete rows, and has {self.n}")
        return self

    def lack_of_spread(self, spreads: Floats, measure: str) -> str | None:
        """Why the first variable whose spread is 0 has none, if there is one."""
        for j in np.flatnonzero(~(spreads > 0)):
            if not np.ptp(self.values[:, j]):
                return f"'{self.names[j]}' is constant"
            return f"the {measure} of '{self.names[j]}' is 0, as so many of its values are tied"
        return None

    def require_spread(self, method: str, spreads: Floats, measure: str) -> None:
        if cause := self.lack_of_spread(spreads, measure):
            raise RlikeError(f"{method} cannot be computed: {cause}")

    def require_mad(self, method: str) -> None:
        self.require_spread(method, mad(self.values.T), "MAD")

    def require_variation(self, method: str) -> None:
        self.require_spread(method, np.ptp(self.values.T, axis=1), "range")


def predictor_names(frame: ModelFrame) -> list[str]:
    """The variables that the terms use, which one that was taken out by `-` is not."""
    used = {at for term in frame.terms.terms for at in term if at >= frame.terms.has_response}
    return [frame.names[at] for at in sorted(used)]


def read_sample(x: Data, y: Data = None, data: Data = None, x_name: str = "x") -> Sample:
    """The columns of `x` and then `y`, or a formula's predictors and then its response."""
    if is_formula(x):
        frame = build_frame(as_formula(x), _formula_data(y, data), na_action="na.omit")
        return Sample.of_frame(frame, predictor_names(frame))
    if data is not None:
        raise RlikeError(f"'data' goes with a formula, such as \"y ~ x\"; '{x_name}' is not one")
    given = {x_name: x} if y is None else {x_name: x, "y": y}
    columns = [
        column
        for parameter, value in given.items()
        for column in numeric_columns(to_r(value), deparse(written(parameter, value)))
    ]
    return _complete_rows(columns, row_names_of(x))


def response_and_term(fit: Fit, term: str | None) -> Sample:
    """One numeric term of a fit and its response, on the fitted rows."""
    frame = fit.frame
    name = numeric_term(frame, None if term is None else as_strings(to_r(term))[0])
    columns = [numeric_columns(frame.named[each], each) for each in (name, frame.names[0])]
    return _complete_rows([*columns[0], *columns[1]], frame.row_names).placed_in(frame)


def _formula_data(y: Data, data: Data) -> Data:
    """The data of a formula, which may come second, in the place of `y`."""
    if y is not None and data is not None:
        raise RlikeError("a formula names its own response; leave 'y' out")
    return y if data is None else data


def numeric_columns(value: Data, name: str) -> list[tuple[str, Floats]]:
    """The named columns of a vector, matrix, data frame or list."""
    if isinstance(value, Vector) and value.kind == "list" and value.names is not None:
        parts = map(numeric_columns, value.data, value.names)
        return [column for part in parts for column in part]
    if not (isinstance(value, Vector) and value.is_numeric):
        raise RlikeError(f"'{name}' must be numeric, not of class {class_of(value)[0]}")
    if not value.is_matrix:
        return [(name, value.raw)]
    labels, columns = (value.dimnames or [None])[-1], list(value.array.T)
    if labels is not None:
        return list(zip(labels, columns, strict=True))
    if len(columns) == 1:
        return [(name, columns[0])]
    return [(f"{name}[, {number}]", column) for number, column in enumerate(columns, 1)]


def _complete_rows(columns: list[tuple[str, Floats]], rows: RowNames) -> Sample:
    if not columns:
        raise RlikeError("there are no variables")
    names, arrays = zip(*columns, strict=True)
    for name, array in columns:
        if len(array) != len(arrays[0]):
            sizes = f"'{names[0]}' has {len(arrays[0])} values and '{name}' has {len(array)}"
            raise RlikeError(f"the variables differ in length: {sizes}")
    sample = Sample(np.array(arrays).T, names, rows, np.arange(len(arrays[0])))
    if np.isfinite(sample.values).all():
        return sample
    sample = sample.where(np.all(~np.isnan(sample.values), axis=1))
    for row, column in np.argwhere(np.isinf(sample.values)):
        raise RlikeError(f"'{names[column]}' is infinite in row {sample.rows.data[row]}")
    return replace(sample, n_missing=len(arrays[0]) - sample.n)
