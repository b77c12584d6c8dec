"""Searches for the best subsets of each size among the columns of a triangle.

The exhaustive search walks the dropping-column tree (Gatu and Kontoghiorghes, 2006). A node has
some columns fixed and an ordered list of free ones, whose triangle gives at once the sum of
squares of the fixed columns with each leading run of the free. Its j-th child fixes the first j
free columns and discards the next, so that every subset turns up in exactly one node.

No subset below a child fits better than all the child's columns together. When that is no better
than the subsets already found of any size that the child could give, the child is never made.
Putting the most useful columns first gives the children with most subsets the worst fits.

Nodes with equally many free columns are factorised as one stack, so that the time goes to LAPACK
and not to Python.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from rlike.numerics.arrays import Bools, Floats, Ints
from rlike.numerics.reduction import triangles_of

_STACK_ENTRIES = 2**18


class Leaders:
    """The best few subsets found so far of each size up to `largest`, best first."""

    def __init__(self, n_columns: int, largest: int, n_best: int) -> None:
        self.n_best = n_best
        self.largest = largest
        self.n_columns = n_columns
        self.of_size: list[dict[tuple[int, ...], float]] = [{} for _ in range(largest + 1)]
        self.to_beat = np.full(n_columns + 1, -np.inf)
        self.to_beat[1 : largest + 1] = np.inf

    def offer(self, columns: list[int], rss: float) -> None:
        size = len(columns)
        if rss < self.to_beat[size]:
            found = {tuple(sorted(columns)): rss} | self.of_size[size]
            best = sorted(found.items(), key=lambda entry: entry[1])[: self.n_best]
            self.of_size[size] = dict(best)
            if len(best) == self.n_best:
                self.to_beat[size] = best[-1][1]

    def weakest(self, smallest: Ints, largest: Ints) -> Floats:
        """The largest sum of squares that would still count, for a size in each range."""
        sizes = np.arange(len(self.to_beat))
        by_range = np.maximum.accumulate(
            np.where(sizes >= sizes[:, None], self.to_beat, -np.inf), axis=1
        )
        return by_range[smallest, largest]


class Columns(NamedTuple):
    """`matrix` is the triangle of the columns and y. One shorter than its `limit` is aliased."""

    matrix: Floats
    limits: Floats

    def sums_with_each(self, chosen: list[int]) -> Floats:
        """The sum of squares with each other column added to those chosen; inf if it cannot be."""
        rest = self.matrix
        if chosen:
            rest = np.linalg.qr(rest[:, chosen], "complete").Q[:, len(chosen) :].T @ rest
        return _sums_with_each(rest, self.limits)


def _sums_with_each(rest: Floats, limits: Floats) -> Floats:
    columns, y = rest[:, :-1], rest[:, -1]
    squares = np.einsum("ij,ij->j", columns, columns)
    is_new = squares > limits * limits
    residuals = y[:, None] - columns * (y @ columns / np.where(is_new, squares, 1))
    return np.where(is_new, np.einsum("ij,ij->j", residuals, residuals), np.inf)


def forward(columns: Columns, leaders: Leaders, start: list[int]) -> list[int]:
    """Add the best column each time. The runners-up are, as in leaps, the other candidates of each
    step and the leading runs of the independent columns `start`."""
    if leaders.n_best > 1:
        _offer_leading_runs(columns, leaders, start)
    chosen: list[int] = []
    while len(chosen) < leaders.largest:
        sums = columns.sums_with_each(chosen)
        order = np.argsort(sums, kind="stable")[: leaders.n_best].tolist()
        if np.isinf(sums[order[0]]):
            break
        for column in order:
            leaders.offer([*chosen, column], sums[column])
        chosen.append(order[0])
    return chosen


def backward(columns: Columns, leaders: Leaders, start: list[int]) -> list[int]:
    """Drop the least useful of the independent columns `start` each time. They are returned with
    the longest to survive first. The runners-up are, as in leaps, leading runs of the survivors."""
    chosen, dropped = list(start), list[int]()
    while chosen:
        triangle = triangles_of(columns.matrix[:, [*chosen, -1]])
        leaders.offer(chosen, triangle[-1, -1] ** 2)
        if leaders.n_best > 1:
            _offer_leading_runs(columns, leaders, chosen)
        dropped.append(chosen.pop(int(_costs(triangle[None])[0].argmin())))
    return dropped[::-1]


def _offer_leading_runs(columns: Columns, leaders: Leaders, order: list[int]) -> None:
    effects = triangles_of(columns.matrix[:, [*order, -1]])[:, -1]
    for size in range(1, len(order) + 1):
        leaders.offer(order[:size], float(effects[size:] @ effects[size:]))


def _costs(triangles: Floats) -> Floats:
    """What the sum of squares would gain without each column, for a stack of triangles."""
    inverses = np.linalg.inv(triangles[:, :-1, :-1])
    coefficients = np.einsum("bij,bj->bi", inverses, triangles[:, :-1, -1])
    return np.square(coefficients) / np.einsum("bij,bij->bi", inverses, inverses)


class _Nodes(NamedTuple):
    """A stack of nodes. `matrices` hold the free columns and y, less their fit on the fixed."""

    matrices: Floats
    free: Ints
    fixed: Bools
    bounds: Floats

    def take(self, which: Bools | slice) -> _Nodes:
        return _Nodes._make(part[which] for part in self)


def exhaustive(columns: Columns, leaders: Leaders, report: Callable[[str], None]) -> None:
    """Find the best subsets by branch and bound."""
    count = leaders.n_columns
    padded = np.vstack([columns.matrix, np.zeros(count + 1)])
    root = _Nodes(padded[None], np.arange(count)[None], np.zeros((1, count), bool), np.zeros(1))
    waiting: dict[int, list[_Nodes]] = defaultdict(list, {count: [root]})
    settled = 0.0
    while waiting:
        # Wide nodes go first, which makes large stacks, unless too many narrow ones are waiting.
        full = (
            width
            for width, stacks in waiting.items()
            if sum(each.matrices.size for each in stacks) > _STACK_ENTRIES
        )
        width = min(full, default=max(waiting))
        nodes = _Nodes(*map(np.concatenate, zip(*waiting.pop(width), strict=True)))
        settled += len(nodes.bounds) * 2.0 ** (width - count)
        sizes = nodes.fixed.sum(axis=1)
        nodes = nodes.take(nodes.bounds < leaders.weakest(sizes + 1, sizes + width))
        for children in _visit(nodes, columns.limits, leaders):
            child_width = children.free.shape[1]
            waiting[child_width].append(children)
            settled -= len(children.bounds) * 2.0 ** (child_width - count)
        report(f"{settled:.1%} of the subsets settled")


def _visit(nodes: _Nodes, limits: Floats, leaders: Leaders) -> Iterator[_Nodes]:
    """Offer the nodes' leading subsets, and make those of their children that could matter."""
    triangles, free, costs = _in_order_of_use(nodes, limits)
    width, n_fixed = free.shape[1], nodes.fixed.sum(axis=1, keepdims=True)
    is_independent = np.logical_and.accumulate(_is_new(triangles, limits[free]), axis=1)
    sums = np.square(triangles[:, :0:-1, -1]).cumsum(axis=1)[:, ::-1]
    sizes = n_fixed + np.arange(1, width + 1)
    rows, lasts = np.nonzero(is_independent & (sums < leaders.to_beat[sizes]))
    for at in np.argsort(sums[rows, lasts], kind="stable").tolist():
        row, last = rows[at], lasts[at]
        if sums[row, last] < leaders.to_beat[sizes[row, last]]:
            subset = np.flatnonzero(nodes.fixed[row]).tolist() + free[row, : last + 1].tolist()
            leaders.offer(subset, sums[row, last])
    bounds = (sums[:, -1:] + costs)[:, :-1]
    could_matter = bounds < leaders.weakest(sizes[:, :-1], sizes[:, -1:] - 1)
    could_matter[:, 1:] &= is_independent[:, :-2]
    for j in np.flatnonzero(could_matter.any(axis=0)).tolist():
        rows = np.flatnonzero(could_matter[:, j])
        fixed = nodes.fixed[rows]
        fixed[np.arange(len(rows))[:, None], free[rows, :j]] = True
        yield _Nodes(triangles[rows, j:, j + 1 :], free[rows, j + 1 :], fixed, bounds[rows, j])


def _in_order_of_use(nodes: _Nodes, limits: Floats) -> tuple[Floats, Ints, Floats]:
    """The triangles, the free columns and what each would cost to drop, dearest first."""
    triangles = triangles_of(nodes.matrices)
    costs = np.zeros(nodes.free.shape)  # With an aliased column, zero is all that can be promised.
    is_regular = _is_new(triangles, limits[nodes.free]).all(axis=1)
    costs[is_regular] = _costs(triangles[is_regular])
    order = np.argsort(-costs, axis=1, kind="stable")
    rows = np.arange(len(order))[:, None]
    triangles[:, :, :-1] = triangles[rows, :, order].transpose(0, 2, 1)
    return triangles_of(triangles), nodes.free[rows, order], costs[rows, order]


def _is_new(triangles: Floats, limits: Floats) -> Bools:
    return np.abs(triangles.diagonal(axis1=1, axis2=2)[:, :-1]) > limits
