"""Local regression (Cleveland, Grosse and Shyu 1992), with the conventions of R's `loess`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from rlike.errors import RlikeError, warn
from rlike.numerics.arrays import NA, Floats, Ints
from rlike.numerics.order_statistics import median
from rlike.numerics.smoothing.local_polynomials import LocalModel
from rlike.numerics.smoothing.loess_cells import Blend, CellTree, build_cells
from rlike.numerics.smoothing.loess_statistics import (
    approximate_deltas,
    approximate_trace,
    exact_deltas,
)
from rlike.numerics.smoothing.lowess import robustness_weights

MOST_PREDICTORS = 4
_BLOCK_POINTS = 2**13


class LoessSettings(NamedTuple):
    """How the surface is computed. More than one of `iterations` makes the fit robust."""

    surface: Literal["interpolate", "direct"] = "interpolate"
    statistics: Literal["approximate", "exact", "none"] = "approximate"
    trace_hat: Literal["exact", "approximate"] = "exact"
    cell: float = 0.2
    iterations: int = 1

    @property
    def needs_trace(self) -> bool:
        if self.statistics != "approximate":
            return self.statistics == "exact"
        return self.trace_hat == "exact" or self.surface == "direct"


@dataclass(frozen=True)
class Smoother:
    """The linear map from responses at `x` to the surface. Without `cells` it is direct."""

    model: LocalModel
    x: Floats
    weights: Floats
    cells: CellTree | None
    own_blend: Blend | None

    def operators(self, targets: Floats) -> Iterator[tuple[slice, Floats]]:
        return self.model.operators(self.x, self.weights, targets)

    def smooth(self, y: Floats, with_trace: bool = False) -> tuple[Floats, Floats, float]:
        """The fitted values, the local fits behind them, and the trace of the map if asked for."""
        parts, trace = [], 0.0
        for rows, operator in self.operators(self.cells.vertices if self.cells else self.x):
            parts.append(operator @ y)
            trace += self._trace_share(rows, operator) if with_trace else 0.0
        local = np.concatenate(parts)
        return self.own_blend.of(local) if self.own_blend else local[:, 0], local, trace

    def _trace_share(self, rows: slice, operator: Floats) -> float:
        if self.own_blend is None:
            return float(operator[:, 0, rows].trace())
        vertices, weights = self.own_blend
        points, corners = np.nonzero((vertices >= rows.start) & (vertices < rows.stop))
        own = operator[vertices[points, corners] - rows.start, :, points]
        return float(np.vdot(own, weights[points, corners]))

    def matrix(self) -> Floats:
        """The whole map at the data, which only exact statistics need."""
        if self.cells is None or self.own_blend is None:
            return np.concatenate([operator[:, 0] for _, operator in self.operators(self.x)])
        return self.own_blend.matrix(len(self.cells.vertices)) @ self._at_vertices(self.cells)

    def variances(self, points: Floats, noise: Floats) -> Floats:
        """The surface's variance at some points, given each response's."""
        if self.cells is None:
            return np.concatenate([part[:, 0] ** 2 @ noise for _, part in self.operators(points)])
        operator = self._at_vertices(self.cells)
        covariance = (operator * noise) @ operator.T
        size = len(self.cells.vertices)
        blends = (self.cells.blend(block).matrix(size) for block in _blocks(points))
        return np.concatenate([(blend @ covariance * blend).sum(axis=1) for blend in blends])

    def _at_vertices(self, cells: CellTree) -> Floats:
        parts = [operator for _, operator in self.operators(cells.vertices)]
        return np.concatenate(parts).reshape(-1, len(self.x))


@dataclass(frozen=True)
class LoessSurface:
    """A fitted surface. Its `smoother` holds the predictors over their `divisor`."""

    smoother: Smoother
    divisor: Floats
    y: Floats
    weights: Floats
    robustness: Floats
    local_fits: Floats
    fitted: Floats
    trace: float
    one_delta: float
    two_delta: float
    scale: float

    def at(self, points: Floats) -> Floats:
        """The surface at some points: NA outside the data's box, unless the surface is direct."""
        result, usable = np.full(len(points), NA), self._usable(points)
        scaled, cells = points[usable] / self.divisor, self.smoother.cells
        if cells:
            parts = [cells.blend(block).of(self.local_fits) for block in _blocks(scaled)]
        else:
            parts = [operator[:, 0] @ self.y for _, operator in self.smoother.operators(scaled)]
        result[usable] = np.concatenate([np.empty(0), *parts])
        return result

    def standard_errors(self, points: Floats) -> Floats:
        result, usable = np.full(len(points), NA), self._usable(points)
        if len(usable):
            # Only on a direct surface do R's standard errors see the robustness weights.
            smoother = self.smoother
            if smoother.cells:
                smoother = replace(smoother, weights=self.weights)
            with np.errstate(divide="ignore", invalid="ignore"):
                variances = smoother.variances(points[usable] / self.divisor, 1 / self.weights)
            result[usable] = self.scale * np.sqrt(variances)
        return result

    def _usable(self, points: Floats) -> Ints:
        usable, x = np.isfinite(points), self.smoother.x
        if self.smoother.cells:
            scaled = points / self.divisor
            usable = (scaled >= x.min(axis=0)) & (scaled <= x.max(axis=0))
        return np.flatnonzero(usable.all(axis=1))


def fit_loess(
    x: Floats,
    y: Floats,
    model: LocalModel,
    settings: LoessSettings,
    weights: Floats | None = None,
    normalize: bool = True,
) -> LoessSurface:
    """Fit finite responses on the one to four columns of `x`."""
    weights = np.ones(len(y)) if weights is None else weights
    divisor = _trimmed_deviations(x) if normalize and x.shape[1] > 1 else np.ones(x.shape[1])
    plain = smoother = _smoother(np.asfortranarray(x / divisor), weights, model, settings)
    fitted, local_fits, trace = plain.smooth(y, settings.needs_trace)
    robustness = np.ones(len(y))
    for _ in range(settings.iterations - 1):
        sizes = np.abs(y - fitted)
        limit = 6 * median(sizes)
        robustness = robustness_weights(sizes / limit) if limit > 0 else np.ones(len(y))
        smoother = replace(plain, weights=weights * robustness)
        fitted, local_fits, _ = smoother.smooth(y)
    trace, one, two = _statistics(plain, trace, settings)
    residuals = y - fitted
    if settings.iterations > 1 and settings.statistics != "none":
        pseudovalues = fitted + _pseudo_residuals(residuals, weights, robustness)
        residuals = pseudovalues - plain.smooth(pseudovalues)[0]
    with np.errstate(divide="ignore", invalid="ignore"):
        scale = float(np.sqrt(weights @ residuals**2 / one))
    return LoessSurface(
        smoother, divisor, y, weights, robustness, local_fits, fitted, trace, one, two, scale
    )


def loess_curve(
    x: Floats,
    y: Floats,
    span: float = 2 / 3,
    degree: int = 1,
    iterations: int = 4,
    evaluation: int = 50,
) -> tuple[Floats, Floats]:
    """R's `loess.smooth` of finite data: an even grid over `x`, and the smooth on it."""
    settings = LoessSettings(statistics="none", iterations=iterations)
    surface = fit_loess(x[:, None], y, LocalModel(span, degree, (False,), (False,)), settings)
    grid = np.linspace(x.min(), x.max(), evaluation)
    return grid, surface.at(grid[:, None])


def _blocks(points: Floats) -> Iterator[Floats]:
    return (points[start : start + _BLOCK_POINTS] for start in range(0, len(points), _BLOCK_POINTS))


def _trimmed_deviations(x: Floats) -> Floats:
    trim = math.ceil(0.1 * len(x))
    if len(x) - 2 * trim < 2:
        raise RlikeError(f"loess needs at least 4 rows to scale its predictors, and has {len(x)}")
    middle = np.sort(x.T)[:, trim : len(x) - trim]
    for column in np.flatnonzero(middle[:, 0] == middle[:, -1]):
        raise RlikeError(
            f"loess cannot scale predictor {column + 1}: the middle 80% of its values are equal"
        )
    return middle.std(axis=1, ddof=1)


def _smoother(x: Floats, weights: Floats, model: LocalModel, settings: LoessSettings) -> Smoother:
    if settings.surface == "direct":
        return Smoother(model, x, weights, None, None)
    cells = build_cells(x, math.floor(len(x) * (model.span * settings.cell)), model.local_axes)
    if cells.is_full:
        warn(f"k-d tree limited to {len(cells.vertices)} vertices")
    return Smoother(model, x, weights, cells, cells.blend(x))


def _statistics(
    smoother: Smoother, trace: float, settings: LoessSettings
) -> tuple[float, float, float]:
    (n, d), model = smoother.x.shape, smoother.model
    if settings.statistics == "none":
        return 0.0, 0.0, 0.0
    if settings.statistics == "exact":
        return trace, *exact_deltas(smoother.matrix())
    if not settings.needs_trace:
        trace = approximate_trace(model.span, d, model.n_terms)
    return trace, *approximate_deltas(trace, n, d, model.n_terms)


def _pseudo_residuals(residuals: Floats, weights: Floats, robustness: Floats) -> Floats:
    """Residuals whose least-squares variance is that of the robust fit: psi over its mean slope."""
    squares = weights * residuals**2
    limit = (6 * median(np.sqrt(squares))) ** 2
    if limit == 0:
        return robustness * residuals
    return robustness * residuals / np.mean((1 - 5 * squares / limit) * np.sqrt(robustness))
