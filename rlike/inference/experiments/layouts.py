"""The replication of an experiment's terms, and Friedman's test for complete blocks."""

from __future__ import annotations

import numpy as np

from rlike.base.frames.columns import Part
from rlike.base.frames.tables import count_table
from rlike.errors import RlikeError, warn
from rlike.formulas.frame import ModelFrame, build_frame
from rlike.inference.htest import HTest, chi_squared_test
from rlike.inference.samples import data_label
from rlike.language import Formula, call_function, data_environment, evaluate, r_function
from rlike.numerics.ranking import ranking
from rlike.syntax import Call, deparse
from rlike.values import Data, Vector, as_vector, integer, named_list, to_r, to_vector


def _variables_by_term(frame: ModelFrame) -> dict[str, list[Part]]:
    terms = frame.terms
    return {
        label: [Part(terms.variable_labels[at], frame.columns[at]) for at in members]
        for label, members in zip(terms.labels, terms.terms, strict=True)
    }


@r_function("replications", package="stats")
def _replications(formula: Formula, data: Data = None) -> Vector:
    counts = {}
    for label, parts in _variables_by_term(build_frame(formula, data)).items():
        if all(as_vector(part.value).is_factor for part in parts):
            table = count_table(parts)
            counts[label] = table if np.ptp(table.data) else integer(table.data[0])
        else:
            warn(f"non-factors ignored: {label}")
    is_balanced = all(len(count) == 1 for count in counts.values())
    return call_function("unlist", named_list(counts)) if is_balanced else named_list(counts)


@r_function("friedman.test", package="stats")
def friedman_test(y: Data, groups: Data = None, blocks: Data = None, *, data: Data = None) -> HTest:
    """Friedman's rank test that treatments are alike, each being given once in each block.

    y: a matrix with a row for each block, the responses, or `response ~ groups | blocks`.
    """
    if isinstance(y, Formula):
        if y.response is None or not (isinstance(y.right, Call) and y.right.name == "|"):
            raise RlikeError("the formula must be of the form response ~ groups | blocks")
        nodes = [y.response, *y.right.operands]
        scope = data_environment(to_r(groups if data is None else data), y.env)
        table = _by_block(*(evaluate(node, scope) for node in nodes))
        return _friedman(table, " and ".join(map(deparse, nodes)))
    if groups is None or blocks is None:
        return _friedman(to_vector(y), data_label(y=y))
    label = f"{data_label(y=y)}, {data_label(groups=groups, blocks=blocks)}"
    return _friedman(_by_block(y, groups, blocks), label)


def _by_block(y: Data, groups: Data, blocks: Data) -> Vector:
    if (call_function("table", blocks, groups).data != 1).any():
        raise RlikeError("not an unreplicated complete block design")
    return call_function("tapply", y, call_function("list", blocks, groups), "sum")


def _friedman(table: Vector, label: str) -> HTest:
    if table.array.ndim != 2 or not table.is_numeric:
        raise RlikeError("give a numeric matrix, or 'groups' and 'blocks' with the responses")
    complete = table.array[~np.isnan(table.array).any(axis=1)]
    treatments = complete.shape[1]
    ranks = np.array([ranking(block).ranks for block in complete]) - (treatments + 1) / 2
    if not ranks.any():
        raise RlikeError("no complete block has responses that differ")
    statistic = (treatments - 1) * np.square(ranks.sum(axis=0)).sum() / np.square(ranks).sum()
    method = "Friedman rank sum test"
    return chi_squared_test(method, label, "Friedman chi-squared", statistic, treatments - 1)
