"""Between one column for each group and one column of values beside their groups."""

from __future__ import annotations

import numpy as np

from rlike.base.frames.columns import entries_of
from rlike.base.frames.construction import build_frame
from rlike.base.frames.factors import code_as_factor
from rlike.base.frames.formula_variables import formula_variables
from rlike.base.frames.grouping import split
from rlike.base.frames.verbs import selected_columns
from rlike.errors import RlikeError, warn
from rlike.language import Formula, Promise, as_formula, extract, r_function
from rlike.syntax import Symbol, call
from rlike.values import Vector, as_kind, as_vector, character, end_to_end, make_frame


@r_function("stack", package="utils")
def _stack(x: Vector, *, select: Promise | None = None) -> Vector:
    if select is not None:
        x = extract(x, [selected_columns(x, select)])
    if x.names is None:
        raise RlikeError("stack() needs a data frame or a list with names")
    parts = [(part.name, as_vector(part.value)) for part in entries_of(as_kind(x, "list"))]
    plain = [(name, each) for name, each in parts if not each.classes and each.kind != "list"]
    if not plain:
        raise RlikeError("no vector columns were selected")
    if len(plain) < len(parts):
        warn("non-vector columns will be ignored")
    names = character(name for name, _ in plain)
    owners = np.repeat(np.arange(len(plain)), [len(each) for _, each in plain])
    groups = code_as_factor(names, character(dict.fromkeys(names.data))).take(owners)
    return make_frame([end_to_end([each for _, each in plain]), groups], ["values", "ind"])


@r_function("unstack", package="utils")
def _unstack(x: Vector, form: Formula | None = None) -> Vector:
    form = form or as_formula(call("~", *(Symbol(part.name) for part in entries_of(x)[:2])))
    variables = formula_variables(form, x)
    if len(variables.left) != 1 or len(variables.right) != 1:
        raise RlikeError("'form' must be a two-sided formula, as in values ~ ind")
    pieces = split(as_vector(variables.left[0].value), variables.right[0].value)
    return build_frame(entries_of(pieces)) if len(set(map(len, pieces.data))) == 1 else pieces
