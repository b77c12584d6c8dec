"""The k-d tree on whose vertices loess fits, and the blending that fills in its cells.

The method is Cleveland and Grosse's (1991). A blended value is linear in the values and slopes at
a few vertices, so it is held as weights on those: the same weights give fits, the trace of the
smoother and standard errors.
"""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.ranking import stable_order

_MARGIN = 0.005
_LEAST_CAPACITY = 200


class Blend(NamedTuple):
    """Point `i` takes `weights[i, c]` of the value and slopes at vertex `vertices[i, c]`."""

    vertices: Ints
    weights: Floats

    def of(self, at_vertices: Floats) -> Floats:
        return np.einsum("ick,ick->i", at_vertices[self.vertices], self.weights)

    def matrix(self, n_vertices: int) -> Floats:
        """The weights with a column for each value and slope of each vertex."""
        dense = np.zeros((len(self.vertices), n_vertices, self.weights.shape[2]))
        np.add.at(dense, (np.arange(len(dense))[:, None], self.vertices), self.weights)
        return dense.reshape(len(dense), -1)


@dataclass(frozen=True)
class CellTree:
    """Cell `c` is cut on `axes[c]` at `cuts[c]` into cells `low_children[c]` and the next.

    A leaf is its own low child, with an infinite cut. Bit `k` of a corner's number says whether it
    is at the cell's upper end on axis `k`.
    """

    vertices: Floats
    corners: Ints
    axes: Ints
    cuts: Floats
    low_children: Ints
    is_full: bool

    def blend(self, points: Floats) -> Blend:
        """The blending weights for points inside the root cell."""
        corners = self.corners[self._leaves(points)]
        low, high = self.vertices[corners[:, 0]], self.vertices[corners[:, -1]]
        levels, slopes = hermite_weights(points, low, high)
        tensor = _tensor_weights(levels, slopes)
        if points.shape[1] != 2:
            return Blend(corners, tensor)
        edges = [
            self._edge_blend(points, axis, bound[:, 1 - axis], levels[side], slopes[side])
            for axis in (0, 1)
            for side, bound in enumerate((low, high))
        ]
        vertices, weights = zip(Blend(corners, -tensor), *edges, strict=True)
        return Blend(np.concatenate(vertices, axis=1), np.concatenate(weights, axis=1))

    def _leaves(self, points: Floats) -> Ints:
        rows = np.arange(len(points))
        cells: Ints = np.zeros(len(points), np.intp)
        while True:
            deeper = self.low_children[cells] + (points[rows, self.axes[cells]] > self.cuts[cells])
            if (deeper == cells).all():
                return cells
            cells = deeper

    def _edge_blend(
        self, points: Floats, axis: int, edge: Floats, level: Floats, slope: Floats
    ) -> Blend:
        """One edge's share in two dimensions, where the corners of finer neighbours count too."""
        across = 1 - axis
        keys = self.vertices[:, across] + 1j * self.vertices[:, axis]
        order = np.argsort(keys)
        after = np.searchsorted(keys[order], edge + 1j * points[:, axis])
        ends = order[np.array([after - 1, after])]
        levels, slopes = hermite_weights(points[:, axis], *self.vertices[ends, axis])
        weights = np.empty((3, 2, len(points)))
        weights[0] = levels * level[:, across]
        weights[1 + axis] = slopes * level[:, across]
        weights[1 + across] = levels * slope[:, across]
        return Blend(ends.T, weights.T)


def hermite_weights(at: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """The cubic's weights on the values at the two ends, and on the slopes there."""
    width = high - low
    u = (at - low) / width
    v = 1 - u
    levels = np.array([v * v * (1 + 2 * u), u * u * (3 - 2 * u)])
    return levels, np.array([v, -u]) * (u * v * width)


def _tensor_weights(levels: Floats, slopes: Floats) -> Floats:
    _, n, d = levels.shape
    weights = np.ones((d + 1, 1, n))
    for axis in range(d):
        factors = np.array([(slopes if k == axis else levels)[:, :, axis] for k in range(-1, d)])
        weights = (factors[:, :, None] * weights[:, None]).reshape(d + 1, 2 ** (axis + 1), n)
    return weights.T


def build_cells(x: Floats, most_points: int, cut_axes: Ints) -> CellTree:
    """Halve cells, on their widest of `cut_axes`, until none has more than `most_points`."""
    low, high = x.min(axis=0), x.max(axis=0)
    margin = _MARGIN * np.maximum(high - low, 1e-10 * np.maximum(-low, high) + 1e-30)
    box = list(zip((low - margin).tolist(), (high + margin).tolist(), strict=True))
    numbers: dict[tuple[float, ...], int] = {}
    corners = [_number_corners(box, numbers)]
    splits: list[tuple[int, float, int]] = []
    waiting = deque([(np.ascontiguousarray(x.T[cut_axes]), box)])
    capacity, is_full = max(_LEAST_CAPACITY, len(x)), False
    while waiting:
        points, box = waiting.popleft()
        splits.append((0, np.inf, len(splits)))
        is_full |= len(corners) + 2 > capacity or len(numbers) + 2 ** (len(box) - 1) > capacity
        if is_full or points.shape[1] <= most_points:
            continue
        widest = int((points.max(axis=1) - points.min(axis=1)).argmax())
        points = points.take(stable_order(points[widest]), axis=1)
        axis, rank = int(cut_axes[widest]), _cut_rank(points[widest])
        cut = float(points[widest, rank])
        if cut in box[axis]:
            continue
        splits[-1] = (axis, cut, len(corners))
        halves = (box[axis][0], cut), (cut, box[axis][1])
        for part, ends in zip((points[:, : rank + 1], points[:, rank + 1 :]), halves, strict=True):
            half = [*box[:axis], ends, *box[axis + 1 :]]
            corners.append(_number_corners(half, numbers))
            waiting.append((part, half))
    axes, cuts, children = map(np.array, zip(*splits, strict=True))
    return CellTree(np.array(list(numbers)), np.array(corners), axes, cuts, children, is_full)


def _number_corners(
    box: list[tuple[float, float]], numbers: dict[tuple[float, ...], int]
) -> list[int]:
    corners: list[tuple[float, ...]] = [()]
    for ends in box:
        corners = [(*corner, end) for end in ends for corner in corners]
    return [numbers.setdefault(corner, len(numbers)) for corner in corners]


def _cut_rank(ordered: Floats) -> int:
    """The rank nearest the middle whose value differs from the next, or else the middle."""
    middle = (len(ordered) - 1) // 2
    above = int(ordered.searchsorted(ordered[middle], "right")) - 1
    below = int(ordered.searchsorted(ordered[middle])) - 1
    nearest = above if above - middle <= middle - below else below
    return nearest if 0 <= nearest < len(ordered) - 1 else middle
