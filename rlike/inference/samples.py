"""The data of a test, whether given as vectors, as a list of groups or as a formula."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rlike.errors import RlikeError
from rlike.formulas.frame import ModelFrame, build_frame
from rlike.language import Formula, Promise, as_formula, r_function, written
from rlike.numerics.arrays import Floats, Ints, has_na
from rlike.syntax import deparse
from rlike.values import Data, Vector, as_strings, character, class_of, encode, make_matrix, to_r

Subset: TypeAlias = Promise | Data


class FormulaOptions(NamedTuple):
    """The arguments that only a test's formula method has."""

    formula: Data
    data: Data
    subset: Subset
    na_action: Data

    def frame(self, first: Data, second: Data) -> ModelFrame | None:
        """The model frame if the test was given a formula, with the data named or second."""
        if self.formula is not None:
            first, second = self.formula, first
        if not isinstance(first, Formula | str):
            if self.subset is not None:
                raise RlikeError("'subset' applies only to a formula")
            return None
        data = second if self.data is None else self.data
        return build_frame(as_formula(first), data, self.subset, na_action=self.na_action)


def numbers_in(value: Data, name: str) -> Floats:
    """The numbers of a vector, a matrix or a data frame, NA included."""
    vector = to_r(value)
    if isinstance(vector, Vector) and vector.is_frame and len(vector) == 1:
        vector = vector.item(0)
    if vector is None:
        raise RlikeError(f"'{name}' is missing or NULL; is a column name misspelt?")
    if not isinstance(vector, Vector) or not vector.is_numeric:
        raise RlikeError(f"'{name}' must be a numeric vector, not {class_of(vector)[0]}")
    return vector.raw


def data_label(**arguments: Data) -> str:
    """The `data:` line for these arguments, as the caller wrote them."""
    given = (written(name, value) for name, value in arguments.items() if value is not None)
    return " and ".join(map(deparse, given))


def complete_pairs(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    if len(x) != len(y):
        raise RlikeError(f"'x' and 'y' must have the same length, not {len(x)} and {len(y)}")
    if not has_na(x) and not has_na(y):
        return x, y
    complete = ~(np.isnan(x) | np.isnan(y))
    return x[complete], y[complete]


class Samples(NamedTuple):
    """One sample or two. `levels` names them if a factor told them apart."""

    x: Floats
    y: Floats | None
    label: str
    paired: bool = False
    levels: Sequence[str] = ()


def one_or_two_samples(x: Data, y: Data, options: FormulaOptions, paired: bool = False) -> Samples:
    """The samples in `x` and `y`, or in `y ~ group`, `y ~ 1` or `Pair(x, y) ~ 1`."""
    frame = options.frame(x, y)
    if frame is None:
        if paired and y is None:
            raise RlikeError("'y' is missing for a paired test")
        second = None if y is None else numbers_in(y, "y")
        return Samples(numbers_in(x, "x"), second, data_label(x=x, y=y), paired)
    if paired:
        raise RlikeError("cannot use 'paired' with a formula; write Pair(x, y) ~ 1")
    if not frame.predictors:
        response, name = frame.numeric_response(), frame.names[0]
        if "Pair" in frame.columns[0].classes:
            first, second = frame.columns[0].array.T
            return Samples(first, second, name, paired=True)
        return Samples(response.ravel(), None, name)
    groups = _groups_in_frame(frame)
    if len(groups.levels) != 2:
        raise RlikeError(
            f"the grouping factor must have exactly 2 levels, not {len(groups.levels)}"
        )
    first, second = (groups.values[groups.codes == code] for code in (0, 1))
    return Samples(first, second, groups.label, levels=groups.levels)


@r_function("Pair", package="stats")
def _pair(x: Floats, y: Floats) -> Vector:
    if len(x) != len(y):
        raise RlikeError(f"'x' and 'y' must have the same length, not {len(x)} and {len(y)}")
    pairs = make_matrix(np.column_stack([x, y]), None, ["x", "y"])
    return pairs.with_attrs({"class": character("Pair")})


class Groups(NamedTuple):
    """Values without NA, each with the number of its level: one of two or more, none empty."""

    values: Floats
    codes: Ints
    levels: Sequence[str]
    label: str

    def sums(self, values: Floats | None = None) -> Floats:
        """The sum of `values` in each group, or the size of each."""
        return np.bincount(self.codes, values).astype(float, copy=False)

    def moments(self) -> tuple[Floats, Floats, Floats]:
        """The size, mean and sum of squared deviations of each group."""
        sizes = self.sums()
        means = self.sums(self.values) / sizes
        return sizes, means, self.sums((self.values - means[self.codes]) ** 2)

    def score_statistic(self, scores: Floats) -> float:
        """The scores' sum of squares between groups over their variance: about chi-squared."""
        centred = scores - scores.mean()
        between, total = self.sums(centred) ** 2 @ (1 / self.sums()), centred @ centred
        return between / total * (len(scores) - 1) if np.ptp(scores) else np.nan

    def split(self) -> list[Floats]:
        order = np.argsort(self.codes.astype(np.min_scalar_type(len(self.levels))), kind="stable")
        return np.split(self.values[order], np.cumsum(self.sums()[:-1], dtype=np.intp))


def several_groups(x: Data, g: Data, options: FormulaOptions) -> Groups:
    """The groups in `x` by `g`, in a list or a data frame, or in `y ~ group`."""
    if (frame := options.frame(x, g)) is not None:
        return _groups_in_frame(frame)
    if isinstance(x, list | tuple) and g is None:
        return _listed_groups(x, data_label(x=x))
    if isinstance(vector := to_r(x), Vector) and vector.kind == "list":
        return _listed_groups(vector.data.tolist(), data_label(x=x))
    return grouped(numbers_in(vector, "x"), g, data_label(x=x, g=g))


def _groups_in_frame(frame: ModelFrame) -> Groups:
    if len(frame.names) != 2 or (response := frame.numeric_response()).ndim != 1:
        raise RlikeError("the formula must be of the form response ~ group", frame.terms.call.span)
    return grouped(response, frame.columns[1], " by ".join(frame.names))


def _listed_groups(entries: Sequence[Any], label: str) -> Groups:
    samples = [numbers_in(entry, "x") for entry in entries]
    numbers = np.arange(1, len(samples) + 1).repeat([len(sample) for sample in samples])
    groups = grouped(np.concatenate([np.empty(0), *samples]), numbers, label)
    if len(groups.levels) < len(samples):
        raise RlikeError("all groups must contain data")
    return groups


def grouped(values: Floats, group: Data, label: str) -> Groups:
    """The values that are not NA and whose group is not."""
    factor = to_r(group)
    if not isinstance(factor, Vector) or factor.kind == "list" or len(factor) != len(values):
        raise RlikeError(
            f"'g' must be a vector that gives a group for each of {len(values)} values"
        )
    codes, levels = encode(factor)
    complete = (codes >= 0) & ~np.isnan(values)
    if not complete.all():
        values, codes = values[complete], codes[complete]
    codes = codes.astype(np.intp, copy=False)
    used = np.bincount(codes, minlength=len(levels)) > 0
    if np.count_nonzero(used) < 2:
        raise RlikeError("all observations are in the same group; a test needs at least 2 levels")
    codes = codes if used.all() else (np.cumsum(used) - 1)[codes]
    return Groups(values, codes, as_strings(levels)[used].tolist(), label)
