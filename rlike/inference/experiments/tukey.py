"""Tukey's honest significant differences."""

from __future__ import annotations

from itertools import product
from typing import Any, ClassVar

import numpy as np

from rlike.display import Matrix, render
from rlike.errors import RlikeError, warn
from rlike.inference.experiments.factor_terms import FactorTerm, estimable_terms
from rlike.inference.experiments.variance_analysis import AovFit
from rlike.inference.tails import tail_areas
from rlike.language import r_function
from rlike.numerics.arrays import NA
from rlike.numerics.decimals import number_text, round_decimals
from rlike.numerics.distributions.studentized_range import StudentizedRange
from rlike.session import current_session
from rlike.syntax import Call, deparse
from rlike.values import Data, Record, Vector, named_list, record, to_r


@record
class TukeyComparisons(Record):
    """A table for each term, reached as `result["term"]`: diff, lwr, upr and "p adj"."""

    tables: dict[str, Matrix]
    orig_call: Call
    conf_level: float
    ordered: bool

    r_class: ClassVar[tuple[str, ...]] = ("TukeyHSD", "multicomp")

    def __getitem__(self, term: str) -> Matrix:
        return self.tables[term]

    def component_names(self) -> tuple[str, ...]:
        return tuple(self.tables)

    def component(self, name: str) -> Matrix:
        return self.tables[name]

    def attributes(self) -> dict[str, Any]:
        return {"orig.call": self.orig_call, "conf.level": self.conf_level, "ordered": self.ordered}

    def printed(self, digits: int | None = None) -> str:
        """R's text for the tables."""
        digits = digits or current_session().options.digits
        tables = {term: _with_rounded_p(to_r(table), digits) for term, table in self.tables.items()}
        return (
            "  Tukey multiple comparisons of means\n"
            f"    {number_text(100 * self.conf_level, 7)}% family-wise confidence level\n"
            + "    factor levels have been ordered\n" * self.ordered
            + f"\nFit: {deparse(self.orig_call)}\n\n{render(named_list(tables), digits=digits)}"
        )

    def __str__(self) -> str:
        return self.printed()


def _with_rounded_p(table: Vector, digits: int) -> Vector:
    others, p_values = np.split(table.data, [-table.n_rows])
    return Vector("double", np.append(others, round_decimals(p_values, digits)), table.attrs)


@r_function("TukeyHSD", package="stats")
def tukey_hsd(
    x: Data, which: list[str] | str | None = None, ordered: bool = False, conf_level: float = 0.95
) -> TukeyComparisons:
    """Simultaneous intervals for all differences among the means of an `aov`'s factor terms.

    If `ordered`, the levels are first sorted by their means, so that no difference is negative.
    """
    if not isinstance(x, AovFit):
        raise RlikeError("TukeyHSD() needs a model of one response from aov(); try aov(fit)")
    tail_areas("two.sided", conf_level)
    terms = estimable_terms(x, [which] if isinstance(which, str) else which, "TukeyHSD")
    if not (factors := [term for term in terms if term.is_categorical]):
        raise RlikeError("no factors in the fitted model; make the groups a factor with factor()")
    for term in terms:
        if not term.is_categorical:
            warn(f"non-factors ignored: {term.label}")
    tables = {term.label: _differences(term, ordered, conf_level) for term in factors}
    return TukeyComparisons(tables, x.call, conf_level, ordered)


@np.errstate(divide="ignore", invalid="ignore")
def _differences(term: FactorTerm, ordered: bool, conf_level: float) -> Matrix:
    means = term.means()
    names = [":".join(reversed(cell)) for cell in product(*reversed(term.levels.values()))]
    order = means.argsort(kind="stable") if ordered else np.arange(len(means))
    earlier, later = (order[places] for places in np.triu_indices(len(means), 1))
    differences = means[later] - means[earlier]
    # A difference of mere rounding error would turn its whole column to scientific notation.
    differences[np.abs(differences) < 1e-14 * np.abs(means[later])] = 0
    units = np.sqrt(term.fit.dispersion / 2 * (1 / term.sizes[later] + 1 / term.sizes[earlier]))
    law = StudentizedRange(*np.array([[len(means)], [term.fit.residual_df], [1]], float))
    reach = law.quantile(np.array([conf_level]), True) * units
    p_values = law.tail(np.abs(differences) / units, False)
    table = np.column_stack([differences, differences - reach, differences + reach, p_values])
    table[np.isnan(differences)] = NA
    pairs = [f"{names[j]}-{names[i]}" for i, j in zip(earlier, later, strict=True)]
    return Matrix.of(table, pairs, ["diff", "lwr", "upr", "p adj"])
