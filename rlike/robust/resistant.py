"""MASS's `lqs`, `ltsreg` and `lmsreg`: fits to the better half of the data."""

from __future__ import annotations

import math
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np
import scipy

from rlike.display import call_text, render_named
from rlike.display.coefficients import summary_digits
from rlike.errors import RlikeError, UnsupportedError
from rlike.formulas.design import build_design
from rlike.language import Dots, Formula, Promise, call_function, one_of, r_function, r_method
from rlike.language.forms import registered
from rlike.models.calls import specify
from rlike.models.fit import Components
from rlike.models.linear import in_order
from rlike.models.prediction import Cases
from rlike.numerics.arrays import Floats
from rlike.numerics.decimals import format_numbers
from rlike.numerics.robust.m_estimation import NORMAL_QUARTILE, Problem
from rlike.numerics.robust.resistant_starts import best_exact_fit
from rlike.robust.arguments import require_range
from rlike.robust.fits import LineFit, single_response
from rlike.values import Data, record

Method: TypeAlias = Literal["lts", "lqs", "lms"]

_MOST_SUBSETS = 5_000_000
_OUTLYING = 2.5


@record
class ResistantFit(LineFit):
    """`crit` is what was minimised. `scale` has one estimate from that, and one from inliers."""

    crit: float
    scale: Floats

    r_class: ClassVar[tuple[str, ...]] = ("lqs",)
    components: ClassVar[Components] = in_order(
        "crit coefficients fitted.values residuals scale terms call contrasts xlevels na.action "
        "model",
        {**LineFit.components, "crit": lambda fit: fit.crit, "scale": lambda fit: fit.scale},
    )

    def printed(self, digits: int | None = None) -> str:
        digits = summary_digits(digits)
        table = render_named(format_numbers(self.estimates, digits), self.recipe.names, gap=2)
        return (
            f"Call:\n{call_text(self.call)}\n\nCoefficients:\n{table}\n"
            f"Scale estimates {' '.join(format_numbers(self.scale, digits))} \n\n"
        )


@r_function("lqs", "lqs.formula", package="MASS")
def lqs(
    formula: Formula | str,
    data: Data = None,
    *,
    quantile: int | None = None,
    nsamp: Literal["best", "exact"] | int = "best",
    adjust: bool = True,
    method: Method = "lts",
    subset: Promise | Data = None,
    na_action: Data = None,
    contrasts: Data = None,
) -> ResistantFit:
    """Least trimmed squares, or the least quantile or median of squares.

    quantile: how many of the smallest squared residuals count.
    nsamp: how many exact fits to try; "best" tries all if there are under 5,000, and else samples.
    adjust: whether each fit tried gets the best intercept for its slopes.
    """
    origin, frame = specify(lqs, locals())
    design, recipe = build_design(frame, contrasts)
    if frame.offset is not None:
        raise UnsupportedError("lqs does not support an offset")
    problem, method = (
        Problem(design, single_response("lqs", frame)),
        one_of("method", method, Method),
    )
    n, p = design.n_rows, design.n_columns
    usual = {"lts": n // 2 + (p + 1) // 2, "lqs": (n + p + 1) // 2, "lms": (n + 1) // 2}[method]
    kept = usual if quantile is None or method == "lms" else quantile
    require_range("quantile", kept, max(p, 1), n)
    estimates, criterion = best_exact_fit(
        problem, kept, method == "lts", _count(nsamp, n, p), adjust and frame.terms.intercept
    )
    scale = _scales(problem.residuals(estimates), criterion, kept, p, method)
    origin = origin.named("lqs.formula").in_written_order(("quantile", "nsamp", "adjust"))
    return ResistantFit(origin, frame, design, recipe, frozenset(), estimates, criterion, scale)


def _count(nsamp: str | int, n: int, p: int) -> int | None:
    if nsamp == "best":
        return None
    count = math.comb(n, p) + 1 if isinstance(nsamp, str) else nsamp
    if not 0 < count <= _MOST_SUBSETS:
        raise RlikeError(f"'nsamp' asks for {count:,} fits; the limit is {_MOST_SUBSETS:,}")
    return count


def _scales(residuals: Floats, criterion: float, kept: int, p: int, method: Method) -> Floats:
    """Each is consistent for the standard deviation of normal errors."""
    n = len(residuals)
    edge = float(scipy.special.ndtri((n + kept) / (2 * n)))
    if method == "lts":
        density = math.exp(-edge * edge / 2) / math.sqrt(math.tau)
        first = math.sqrt(criterion / (kept - 2 * n * edge * density))
    else:
        first = math.sqrt(criterion) / (edge if method == "lqs" else NORMAL_QUARTILE)
    inliers = residuals[np.abs(residuals) <= _OUTLYING * first]
    with np.errstate(all="ignore"):
        return np.array([first, np.sqrt(inliers @ inliers / np.float64(len(inliers) - p))])


@r_function("ltsreg", package="MASS")
def _ltsreg(dots: Dots) -> Any:
    return call_function(registered("MASS", "lqs"), dots, method="lts")


@r_function("lmsreg", package="MASS")
def _lmsreg(dots: Dots) -> Any:
    return call_function(registered("MASS", "lqs"), dots, method="lms")


@r_method("predict", on=ResistantFit)
def _predict(object: ResistantFit, newdata: Data = None, na_action: Data = "na.pass") -> Any:
    cases = Cases.of(object, newdata, na_action)
    return cases.labelled(object.predictions(cases.design, None))
