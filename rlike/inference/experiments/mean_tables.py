"""`model.tables`: the effects or the means in the cells of each term of an analysis of variance."""

from __future__ import annotations

from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np

from rlike.display import (
    NamedVector,
    PrintStyle,
    as_result,
    printer,
    render,
    render_named,
    render_table,
)
from rlike.errors import RlikeError, UnsupportedError
from rlike.inference.experiments.factor_terms import FactorTerm, estimable_terms, projection
from rlike.inference.experiments.variance_analysis import AovFit
from rlike.language import r_function
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import format_numbers, zap_small
from rlike.numerics.sums import mean_of
from rlike.session import current_session
from rlike.values import (
    Data,
    Record,
    Vector,
    character,
    make_matrix,
    object_array,
    r_list,
    record,
    to_r,
)

TableType: TypeAlias = Literal["effects", "means"]

_GRAND_MEAN = "Grand mean"
_DIGITS = 4


@record
class ModelTables(Record):
    """The `tables` by term. `n` has each term's replication, or its cell sizes if they differ."""

    tables: dict[str, Any]
    n: Any
    se: dict[str, float] | None
    _type: TableType
    _arrays: dict[str, tuple[Vector, Vector]]

    r_class: ClassVar[tuple[str, ...]] = ("tables_aov", "list.of")

    def component_names(self) -> tuple[str, ...]:
        return ("tables", "n", "se") if self.se else ("tables", "n")

    def component(self, name: str) -> Any:
        if name != "tables":
            return super().component(name)
        marked = {"class": character("mtable")}
        return self.tables | {
            term: pair[0].with_attrs(marked) for term, pair in self._arrays.items()
        }

    def printed(self, digits: int = _DIGITS) -> str:
        """R's text for the tables."""
        text = f"Tables of {self._type}\n"
        if _GRAND_MEAN in self.tables:
            text += f"{_GRAND_MEAN}\n" + render_named(
                format_numbers([self.tables[_GRAND_MEAN]]), [""]
            )
        for term, (table, sizes) in self._arrays.items():
            is_balanced = isinstance(self.n, NamedVector)
            body = _table_text(table, digits) if is_balanced else _with_sizes(table, sizes, digits)
            text += f"\n {term} \n{body}"
        if self.se:
            errors = format_numbers(list(self.se.values()), digits)
            cells = [
                list(pair) for pair in zip(errors, format_numbers(to_r(self.n).data), strict=True)
            ]
            title = "of effects" if self._type == "effects" else "for differences of means"
            text += f"\nStandard errors {title}\n" + render_table(
                cells, ["", "replic."], list(self.se)
            )
        return text

    def __str__(self) -> str:
        return self.printed()


@printer("mtable")
def _render_table(table: Vector, style: PrintStyle) -> str:
    return _table_text(
        table.with_attrs({"class": None}), style.digits or current_session().options.digits
    )


def _table_text(table: Vector, digits: int) -> str:
    texts = format_numbers(zap_small(table.data, digits), na="")
    return render(Vector("character", object_array(texts), table.attrs), quote=False)


def _with_sizes(table: Vector, sizes: Vector, digits: int) -> str:
    """The table with a row of cell sizes under each of its rows."""
    labels = table.attrs["dimnames"]
    if table.array.ndim == 1:
        rows = np.stack([table.data, sizes.data])
        return render(make_matrix(rows, ["", "rep"], labels.data[0]), digits=digits)
    paired = np.stack([table.array, sizes.array], axis=1).reshape(-1, *table.array.shape[1:])
    rows_names = character(name for level in labels.data[0].data for name in (level, "rep"))
    dimnames = r_list([rows_names, *labels.data[1:]], labels.names)
    return _table_text(make_matrix(paired).with_attrs(dimnames=dimnames), digits)


@r_function("model.tables", package="stats")
def model_tables(
    x: Data, type: TableType = "effects", se: bool = False, cterms: list[str] | str | None = None
) -> ModelTables:
    """The effects or the means of the factor terms of an `aov`, or of those in `cterms`.

    Standard errors are given only for a balanced design.
    """
    if not isinstance(x, AovFit):
        raise RlikeError("model.tables() needs a model of one response from aov()")
    terms = estimable_terms(x, [cterms] if isinstance(cterms, str) else cterms, "model.tables")
    for term in terms:
        if not term.is_categorical:
            raise UnsupportedError(
                f"model.tables() does not support the numeric term '{term.label}'; "
                "make it a factor, or list the others in 'cterms'"
            )
    arrays = {
        term.label: (
            _array(term, term.means() if type == "means" else term.effects()),
            _array(term, term.sizes),
        )
        for term in terms
    }
    tables = {label: as_result(table) for label, (table, _) in arrays.items()}
    if type == "means" and x.frame.terms.intercept:
        tables = {_GRAND_MEAN: mean_of(projection(x, [0])), **tables}
    if any(np.ptp(term.sizes) for term in terms):
        if se:
            current_session().note("Design is unbalanced - use se.contrast() for se's\n")
        sizes = {label: as_result(sizes) for label, (_, sizes) in arrays.items()}
        return ModelTables(tables, sizes, None, type, arrays)
    replications = np.array([term.sizes[0] for term in terms])
    errors = np.sqrt((2 if type == "means" else 1) * x.dispersion / replications)
    by_term = dict(zip(arrays, errors.tolist(), strict=True)) if se else None
    return ModelTables(tables, NamedVector.of(replications, list(arrays)), by_term, type, arrays)


def _array(term: FactorTerm, values: Floats) -> Vector:
    dimnames = r_list(map(character, term.levels.values()), term.levels)
    return make_matrix(values.reshape(term.shape, order="F")).with_attrs(dimnames=dimnames)
