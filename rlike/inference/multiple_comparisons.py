"""Adjusted p-values, and tests of every pair of groups."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, Literal, TypeAlias, get_args

import numpy as np

from rlike.base.distributions.elementwise import entry_for_entry
from rlike.base.vectors.operands import numeric_operand
from rlike.display import Matrix, format_pvalues, render_table
from rlike.errors import RlikeError
from rlike.inference.means import mean_contrast
from rlike.inference.rank_tests import wilcox_test
from rlike.inference.samples import Groups, Samples, data_label, grouped, numbers_in
from rlike.inference.tails import Alternative, t_p_value
from rlike.language import one_of, r_constant, r_function
from rlike.numerics.arrays import NA, Floats, without_na
from rlike.numerics.ranking import stable_order
from rlike.session import current_session
from rlike.values import Data, Record, Vector, attrs_named, character, record, to_r

Adjustment: TypeAlias = Literal[
    "holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none"
]
r_constant("p.adjust.methods", character(get_args(Adjustment)), "stats")


@r_function("p.adjust", package="stats")
def p_adjust(p: Data, method: Adjustment = "holm", n: int | None = None) -> Any:
    """The p-values adjusted for there being `n` of them. NA is passed over and not counted."""
    vector = numeric_operand(p, "p.adjust")
    count = len(without_na(vector.data))
    n = count if n is None else n
    if n < count:
        raise RlikeError(f"'n' must be at least the number of p-values, {count}, not {n}")
    adjusted = vector.data.copy()
    if n > 1 and count and method != "none":
        order = stable_order(adjusted)[:count]
        adjusted[order] = np.minimum(1, _adjust_sorted(adjusted[order], method, n))
    return entry_for_entry(Vector("double", adjusted, attrs_named(vector, "names")), p)


def _adjust_sorted(p: Floats, method: Adjustment, n: int) -> Floats:
    ranks = np.arange(1, len(p) + 1)
    match method:
        case "bonferroni":
            return n * p
        case "holm":
            return np.maximum.accumulate((n + 1 - ranks) * p)
        case "hommel":
            return _hommel(np.append(p, np.ones(n - len(p))))[: len(p)]
        case "hochberg":
            factors = n + 1.0 - ranks
        case "BY":
            factors = (1 / np.arange(1, n + 1)).sum() * n / ranks
        case _:
            factors = n / ranks
    return np.minimum.accumulate((factors * p)[::-1])[::-1]


def _hommel(p: Floats) -> Floats:
    """Each p-value's worst Simes test, joined with the largest others (Wright, 1992)."""
    adjusted = p
    for size in range(2, len(p) + 1):
        of_the_largest = (size * p[1 - size :] / np.arange(2, size + 1)).min()
        adjusted = np.maximum(adjusted, np.minimum(size * np.minimum(p, p[-size]), of_the_largest))
    return adjusted


@record
class PairwiseTests(Record):
    """The adjusted p-value of each pair of groups, in the lower triangle of a table."""

    method: str
    data_name: str
    p_value: Matrix
    p_adjust_method: str

    r_class: ClassVar[tuple[str, ...]] = ("pairwise.htest",)

    def printed(self, digits: int | None = None) -> str:
        """R's text for the table."""
        matrix = to_r(self.p_value)
        digits = digits or max(1, current_session().options.digits - 5)
        texts = format_pvalues(matrix.data, digits, na="-")
        rows, columns = (labels.tolist() for labels in matrix.dimnames)
        cells = [texts[start : start + len(rows)] for start in range(0, len(texts), len(rows))]
        return (
            f"\n\tPairwise comparisons using {self.method} \n\ndata:  {self.data_name} \n\n"
            f"{render_table(cells, rows, columns, right=False)}\n"
            f"P value adjustment method: {self.p_adjust_method} \n"
        )

    def __str__(self) -> str:
        return self.printed()


@r_function("pairwise.t.test", package="stats")
def pairwise_t_test(
    x: Data,
    g: Data,
    p_adjust_method: Adjustment = "holm",
    pool_sd: bool | None = None,
    paired: bool = False,
    alternative: Alternative = "two.sided",
    *,
    var_equal: bool = False,
) -> PairwiseTests:
    """A t test of each pair of groups, by default with the deviation pooled over all of them."""
    if paired and pool_sd:
        raise RlikeError("pooling of SD is incompatible with paired tests")
    groups = _groups(x, g, paired)
    if paired or pool_sd is False:
        samples = groups.split()

        def separate(i: int, j: int) -> float:
            contrast = mean_contrast(Samples(samples[i], samples[j], "", paired), var_equal)
            return t_p_value(contrast.estimate / contrast.stderr, contrast.df, alternative)

        method = "paired t tests" if paired else "t tests with non-pooled SD"
        return PairwiseTests(method, groups.label, *_each_pair(separate, groups, p_adjust_method))
    sizes, means, squares = groups.moments()
    df = (sizes - 1).sum()

    def pooled(i: int, j: int) -> float:
        with np.errstate(divide="ignore", invalid="ignore"):
            stderr = np.sqrt(squares.sum() / df * (1 / sizes[i] + 1 / sizes[j]))
            return t_p_value((means[i] - means[j]) / stderr, df, alternative)

    method = "t tests with pooled SD"
    return PairwiseTests(method, groups.label, *_each_pair(pooled, groups, p_adjust_method))


@r_function("pairwise.wilcox.test", package="stats")
def pairwise_wilcox_test(
    x: Data,
    g: Data,
    p_adjust_method: Adjustment = "holm",
    paired: bool = False,
    *,
    alternative: Alternative = "two.sided",
    exact: bool | None = None,
    correct: bool = True,
) -> PairwiseTests:
    """A Wilcoxon test of each pair of groups."""
    groups = _groups(x, g, paired)
    samples = groups.split()
    methods = []

    def compare(i: int, j: int) -> float:
        test = wilcox_test(samples[i], samples[j], alternative, 0, paired, exact, correct)
        methods.append(test.method)
        return test.p_value

    table = _each_pair(compare, groups, p_adjust_method)
    return PairwiseTests(methods[0], groups.label, *table)


def _groups(x: Data, g: Data, paired: bool) -> Groups:
    values, label = numbers_in(x, "x"), data_label(x=x, g=g)
    if not paired:
        return grouped(values, g, label)
    # A missing value must keep its place, or the later ones would meet the wrong partners.
    places = grouped(np.arange(len(values), dtype=float), g, label)
    return places._replace(values=values[places.values.astype(np.intp)])


def _each_pair(
    compare: Callable[[int, int], float], groups: Groups, method: Adjustment
) -> tuple[Matrix, str]:
    method = one_of("p.adjust.method", method, Adjustment)
    table = np.full((len(groups.levels) - 1,) * 2, NA)
    rows, columns = np.tril_indices(len(table))
    table[rows, columns] = p_adjust(
        np.array(list(map(compare, (rows + 1).tolist(), columns.tolist()))), method
    )
    return Matrix.of(table, groups.levels[1:], groups.levels[:-1]), method
