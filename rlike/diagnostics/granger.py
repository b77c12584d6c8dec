"""Granger's test: whether the past of one series helps to predict another."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.diagnostics.hypotheses import waldtest
from rlike.display import AnovaTable
from rlike.errors import RlikeError, UnsupportedError
from rlike.formulas.frame import build_frame
from rlike.language import Formula, as_formula, call_function, r_function, written
from rlike.numerics.arrays import Floats
from rlike.syntax import deparse
from rlike.values import Data, character, double, make_matrix, named_list, to_floats, to_r


@r_function("grangertest", package="lmtest")
def _granger_test(
    x: Data, y: Data = None, order: int = 1, *, data: Data = None, test: Literal["F", "Chisq"] = "F"
) -> AnovaTable:
    if isinstance(x, Formula):
        frame = build_frame(x, y if data is None else data, na_action="na.pass")
        if len(frame.names) != 2:
            raise RlikeError("'grangertest' needs a formula of two series, such as y ~ x")
        (effect, cause), (y, x) = frame.names, frame.columns
    elif y is None:
        raise UnsupportedError("grangertest() of a matrix is not supported; give 'x' and 'y'")
    else:
        cause, effect = deparse(written("x", x)), deparse(written("y", y))
    if len({str(to_floats(to_r(each).attrs.get("tsp", double([])))) for each in (x, y)}) > 1:
        raise UnsupportedError("grangertest() needs series that cover the same times")
    lagged = _lagged(to_floats(x), to_floats(y), order)
    fit = call_function("lm", as_formula("now ~ own + other"), data=lagged)
    table = to_r(waldtest(fit, "other", test=test))
    alone = f"{effect} ~ Lags({effect}, 1:{order})"
    models = f"Model 1: {alone} + Lags({cause}, 1:{order})\nModel 2: {alone}"
    heading = character(["Granger causality test\n", models])
    return AnovaTable.from_r(table.with_attrs({"heading": heading}))


def _lagged(cause: Floats, effect: Floats, order: int) -> Data:
    if len(cause) != len(effect) or not 0 < 3 * order < len(effect) - 1:
        raise RlikeError(
            "'grangertest' needs a positive 'order' and two series of one length, "
            "above 3 * order + 1"
        )
    if np.isnan(cause + effect).any():
        raise UnsupportedError("grangertest() does not support series with missing values")
    own, other = (
        make_matrix(np.lib.stride_tricks.sliding_window_view(each[:-1], order))
        for each in (effect, cause)
    )
    return named_list({"now": double(effect[order:]), "own": own, "other": other})
