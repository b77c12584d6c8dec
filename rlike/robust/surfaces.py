"""What fits of a smooth surface share: numeric predictors, and new points to predict at."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np

from rlike.display import Matrix, NamedVector, UnnamedInR, as_result
from rlike.errors import RlikeError
from rlike.formulas.design import recode
from rlike.formulas.frame import ModelFrame
from rlike.language import r_method
from rlike.models.fit import Components
from rlike.numerics.arrays import Floats
from rlike.robust.fits import RobustModel, single_response
from rlike.robust.sample import Sample, numeric_columns
from rlike.values import Data, Vector, record, row_names_of, to_r


@record
class SurfaceFit(RobustModel):
    """A response smoothed on numeric predictors."""

    variables: list[str]
    sample: Sample

    components: ClassVar[Components] = {
        **RobustModel.components,
        "n": lambda fit: fit.sample.n,
        "fitted": lambda fit: UnnamedInR.of(fit.raw_fitted.copy(), fit.frame.row_names),
        "residuals": lambda fit: fit.per_row(fit.sample.y - fit.raw_fitted),
        "x": lambda fit: Matrix.of(fit.sample.x.copy(), fit.sample.rows, fit.sample.names[:-1]),
        "y": lambda fit: fit.per_row(fit.sample.y.copy()),
    }

    @property
    def raw_fitted(self) -> Floats:
        raise NotImplementedError

    def at(self, points: Floats) -> Floats:
        """The surface at each row of `points`."""
        raise NotImplementedError


@r_method("fitted", on=SurfaceFit)
def fitted_surface(object: SurfaceFit) -> UnnamedInR:
    return UnnamedInR.from_r(to_r(object.padded(object.raw_fitted.copy())))


def surface_sample(
    method: str, frame: ModelFrame, variables: list[str], most: int | None = None
) -> Sample:
    """The variables of a frame, which must be one response and up to `most` numeric predictors."""
    single_response(method, frame)
    sample = Sample.of_frame(frame, variables)
    count = len(sample.names) - 1
    if not 1 <= count <= (most or count):
        wanted = f"1 to {most} predictors" if most else "at least one predictor"
        raise RlikeError(f"{method} takes {wanted}, not {count}")
    return sample


class NewPoints(NamedTuple):
    """Where to predict. `attrs` are those of the result in R, or None if it has the labels."""

    points: Floats
    labels: Vector
    attrs: Mapping[str, Vector] | None

    @classmethod
    def of(cls, fit: SurfaceFit, newdata: Data, na_action: Data = "na.pass") -> NewPoints:
        """`newdata` holds the formula's variables, or else is a matrix of the predictors."""
        given, count = to_r(newdata), fit.sample.x.shape[1]
        if isinstance(given, Vector) and given.is_numeric:
            points = given.array.reshape(given.n_rows, -1) if len(given) else np.empty((0, count))
            if points.shape[1] != count:
                raise RlikeError(f"'newdata' must have {count} columns, one for each predictor")
            is_named = not {"names", "dimnames"}.isdisjoint(given.attrs)
            return cls(points, row_names_of(newdata), None if is_named else {})
        frame = recode(fit.frame, fit.recipe, newdata, na_action)[0]
        columns = [
            column
            for name in fit.variables
            for _, column in numeric_columns(frame.named[name], name)
        ]
        points, grid = np.array(columns).T, given.attrs.get("out.attrs")
        if grid is not None and grid.get("dim").data.prod() == len(points):
            shape = {"dim": grid.get("dim").with_only(), "dimnames": grid.get("dimnames")}
            return cls(points, frame.row_names, shape)
        # R's model frame forgets that its rows have names when, and only when, there are two.
        is_unnamed = len(points) == 2 and frame.row_names.automatic
        return cls(points, frame.row_names, {} if is_unnamed else None)

    def labelled(self, values: Floats) -> Any:
        if self.attrs:
            return as_result(Vector("double", values, dict(self.attrs)))
        return (NamedVector if self.attrs is None else UnnamedInR).of(values, self.labels)
