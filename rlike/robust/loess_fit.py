"""`loess`: local polynomial regression on one to four predictors."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np

from rlike import models
from rlike.base.overview import summary
from rlike.display import NamedVector, call_text
from rlike.display.coefficients import summary_digits
from rlike.errors import RlikeError, did_you_mean, warn
from rlike.formulas.design import build_design
from rlike.language import Formula, Promise, one_of, r_function
from rlike.models.calls import specify
from rlike.models.fit import Components
from rlike.models.linear import check_weights, in_order, left_out
from rlike.models.summary_text import rounded_text
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import number_text, round_decimals
from rlike.numerics.smoothing.local_polynomials import LocalModel
from rlike.numerics.smoothing.loess import MOST_PREDICTORS, LoessSettings, LoessSurface, fit_loess
from rlike.robust.arguments import require_positive, require_range
from rlike.robust.results import ListResult
from rlike.robust.smoothers import Family, require_local_model
from rlike.robust.surfaces import SurfaceFit, surface_sample
from rlike.values import Data, character, python_name, record, to_python, to_r, to_vector

Surface: TypeAlias = Literal["interpolate", "direct"]
Statistics: TypeAlias = Literal["approximate", "exact", "none"]
TraceHat: TypeAlias = Literal["exact", "approximate"]


@record
class LoessControl(ListResult):
    settings: LoessSettings

    r_components: ClassVar[tuple[str, ...]] = (
        *("surface", "statistics", "trace.hat", "cell", "iterations", "iterTrace"),
    )

    def component(self, name: str) -> Any:
        value = (self.settings._asdict() | {"iter_trace": False})[python_name(name)]
        return float(value) if name == "iterations" else value


@record
class LoessFit(SurfaceFit):
    """A loess surface. `enp` is its equivalent number of parameters and `s` the residual scale."""

    surface: LoessSurface
    settings: LoessSettings
    family_name: Family
    normalize: bool

    r_class: ClassVar[tuple[str, ...]] = ("loess",)
    components: ClassVar[Components] = in_order(
        "n fitted residuals enp s one.delta two.delta trace.hat divisor robust pars call terms "
        "xnames x y weights model na.action",
        {
            **SurfaceFit.components,
            "enp": lambda fit: fit.enp,
            "s": lambda fit: fit.s,
            "one.delta": lambda fit: fit.surface.one_delta,
            "two.delta": lambda fit: fit.surface.two_delta,
            "trace.hat": lambda fit: fit.surface.trace,
            "divisor": lambda fit: fit.for_each_predictor(fit.surface.divisor),
            "robust": lambda fit: fit.surface.robustness,
            "pars": lambda fit: fit.pars,
            "xnames": lambda fit: character(fit.sample.names[:-1], fit.sample.names[:-1]),
            "weights": lambda fit: fit.surface.weights.copy(),
        },
    )

    summary = summary
    anova = models.anova

    def absent_components(self) -> set[str]:
        return super().absent_components() - {"weights"}

    @property
    def raw_fitted(self) -> Floats:
        return self.surface.fitted

    def at(self, points: Floats) -> Floats:
        return self.surface.at(points)

    @property
    def s(self) -> float:
        return self.surface.scale

    @property
    def enp(self) -> float:
        return self.surface.one_delta + 2 * self.surface.trace - self.sample.n

    @property
    def test_df(self) -> float:
        """The degrees of freedom of `s`."""
        surface = self.surface
        return surface.one_delta**2 / surface.two_delta if surface.two_delta else math.nan

    @property
    def pars(self) -> dict[str, Any]:
        """The settings of the fit, under R's names."""
        model, settings = self.surface.smoother.model, self.settings
        return {
            "span": float(model.span),
            "degree": model.degree,
            "normalize": self.normalize,
            "parametric": model.parametric,
            "drop.square": model.drop_square,
            "surface": settings.surface,
            "cell": float(settings.cell),
            "family": self.family_name,
            "trace.hat": settings.trace_hat,
            "iterations": settings.iterations,
        }

    def for_each_predictor(self, values: Floats) -> Any:
        is_scaled = self.normalize and len(values) > 1
        return NamedVector.of(values.copy(), self.sample.names[:-1]) if is_scaled else values.copy()

    def printed(self, digits: int | None = None) -> str:
        scale = "Standard Error" if self.family_name == "gaussian" else "Scale Estimate"
        return (
            f"Call:\n{call_text(self.call)}\n\n"
            f"Number of Observations: {self.sample.n} \n"
            f"Equivalent Number of Parameters: {two_decimals(self.enp)} \n"
            f"Residual {scale}: {rounded_text(self.s, summary_digits(digits))} \n"
        )


def two_decimals(value: float) -> str:
    return number_text(round_decimals(np.array([value]), 2)[0], 7)


@r_function("loess.control", package="stats")
def loess_control(
    surface: Surface = "interpolate",
    statistics: Statistics = "approximate",
    trace_hat: TraceHat = "exact",
    cell: float = 0.2,
    iterations: int = 4,
) -> LoessControl:
    """How `loess` computes. A "direct" surface fits at every point, and can extrapolate."""
    require_positive("cell", cell)
    require_range("iterations", iterations, 1)
    return LoessControl(
        LoessSettings(
            surface,
            statistics,
            trace_hat,
            cell,
            int(iterations),
        )
    )


@r_function("loess", package="stats")
def loess(
    formula: Formula | str,
    data: Data = None,
    weights: Promise | Data = None,
    subset: Promise | Data = None,
    na_action: Data = None,
    model: bool = False,
    span: float | None = None,
    enp_target: float | None = None,
    degree: int = 2,
    parametric: Data = False,
    drop_square: Data = False,
    normalize: bool = True,
    family: Family = "gaussian",
    method: Literal["loess"] = "loess",
    control: Data = None,
    *,
    surface: Surface = "interpolate",
    statistics: Statistics = "approximate",
    trace_hat: TraceHat = "exact",
    cell: float = 0.2,
    iterations: int = 4,
) -> LoessFit:
    """Fit a polynomial of `degree` around each point, to the nearest share `span` of the data.

    `span` is 0.75 unless `enp_target` asks for about that many parameters. The "symmetric" family
    resists outliers. The arguments after `control` are `loess_control`'s, and apply without it.
    """
    origin, frame = specify(loess, locals())
    variables = list(frame.predictors)  # As in R, even one that `-` takes out of the terms.
    sample = surface_sample("loess", frame, variables, MOST_PREDICTORS)
    check_weights(frame)
    sample.predictors.require_variation("loess")
    local = _local_model(sample.names[:-1], span, enp_target, degree, parametric, drop_square)
    if control is None:
        control = loess_control(surface, statistics, trace_hat, cell, iterations)
    settings, family = _settings(control), one_of("family", family, Family)
    if family == "gaussian":
        settings = settings._replace(iterations=1)
    one_of("method", method, Literal["loess"])
    if settings.iterations > 1 and len(sample.y) * local.span < local.n_terms + 2 - 1e-5:
        raise RlikeError(
            f'span {local.span:g} is too small for family = "symmetric": the local fits pass '
            "through their points, so the robustness weights would come from rounding errors"
        )
    return LoessFit(
        origin.in_written_order(LoessSettings._fields),
        frame,
        *build_design(frame),
        left_out(model=model),
        variables,
        sample,
        fit_loess(sample.x, sample.y, local, settings, frame.weights, normalize),
        settings,
        family,
        normalize,
    )


def _settings(control: Data) -> LoessSettings:
    listed = to_python(to_r(control))
    given = {python_name(name): listed[name] for name in listed} if type(listed) is dict else {}
    if given.pop("iter_trace", False) or set(given) != set(LoessSettings._fields):
        raise RlikeError("'control' must come from loess.control()")
    return loess_control(**given).settings


def _local_model(
    names: tuple[str, ...],
    span: float | None,
    enp_target: float | None,
    degree: int,
    parametric: Data,
    drop_square: Data,
) -> LocalModel:
    require_local_model(0.75 if span is None else span, degree)
    flags = _chosen("parametric", parametric, names), _chosen("drop.square", drop_square, names)
    local = LocalModel(span or 0.75, int(degree), *flags)
    if all(local.parametric):
        raise RlikeError("specified parametric for all predictors")
    if any(local.drop_square) and (degree != 2 or len(names) == 1):
        raise RlikeError("'drop.square' needs degree 2 and more than one predictor")
    if enp_target is None:
        return local
    if span is not None:
        warn("both 'span' and 'enp.target' specified: 'span' will be used")
        return local
    require_positive("enp.target", enp_target)
    return replace(local, span=1.2 * local.n_terms / enp_target)


def _chosen(argument: str, choice: Data, names: tuple[str, ...]) -> tuple[bool, ...]:
    """A flag for each predictor, from flags, names or numbers."""
    vector = to_vector(choice)
    if vector.kind == "logical" and len(vector) in (1, len(names)):
        return tuple(np.resize(vector.data == 1, len(names)).tolist())
    known = names if vector.kind == "character" else range(1, len(names) + 1)
    for each in vector.data:
        if vector.kind == "logical" or each not in known:
            hint = did_you_mean(str(each), names)
            raise RlikeError(f"'{argument}' must pick from the predictors {', '.join(names)}{hint}")
    return tuple(each in vector.data for each in known)
