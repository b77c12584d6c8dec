"""Cross-validation: how well a model predicts rows that it was not fitted to."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any, ClassVar

import numpy as np

from rlike.base.distributions.saved_seeds import SavedSeed
from rlike.display import render
from rlike.errors import RlikeError, warn
from rlike.language import matched_call, r_function, subset_rows, written
from rlike.models.linear import LinearFit
from rlike.models.prediction import predict
from rlike.numerics.arrays import Floats, Ints
from rlike.numerics.decimals import format_numbers
from rlike.numerics.least_squares import Triangle
from rlike.numerics.random.sampling import sample_positions
from rlike.numerics.random.stream import current_stream
from rlike.selection.progress import progress
from rlike.selection.refitting import least_squares_fit, selectable
from rlike.syntax import Call, call
from rlike.values import Data, Record, Vector, as_vector, record, to_floats, to_r

_FULL_LEVERAGE = 1 - 1e-10


@record
class CrossValidation(Record):
    """R-squared as fitted and as cross-validated, with each row's held-out prediction and fold."""

    k: int
    r_squared: float
    cv_r_squared: float
    mse: float
    cv_fit: Any
    fold: Any

    r_class: ClassVar[tuple[str, ...]] = ("cross.validation",)
    r_components: ClassVar[tuple[str, ...]] = (
        "k",
        "r.squared",
        "cv.r.squared",
        "change",
        "mse",
        "cv.fit",
        "fold",
    )

    @property
    def change(self) -> float:
        """The shrinkage of R-squared."""
        return self.r_squared - self.cv_r_squared

    def __str__(self) -> str:
        lines = {
            "Original R-square": self.r_squared,
            f"{self.k} Fold Cross-Validated R-square": self.cv_r_squared,
            "Change": self.change,
        }
        return "".join(f"{name} = {format_numbers([value])[0]} \n" for name, value in lines.items())


@r_function("cross.validate", "shrinkage", package="rlike")
def cross_validate(fit: Data, k: int = 10) -> CrossValidation:
    """Predict each of `k` random folds from the others, and see how far R-squared shrinks.

    Both values of R-squared are squared correlations with the response, weighted if the fit is.
    The folds come from R's random stream, so `set_seed` fixes them.
    """
    model = least_squares_fit(fit, "cross_validate")
    count, y, weights = model.frame.n_rows, model.response, model.frame.weights
    if not 2 <= k <= count:
        raise RlikeError(f"'k' must be from 2 to the number of rows, {count}, but is {k}")
    folds = np.arange(count)
    if k < count:
        # Equal runs of a random order, the last taking what is left over.
        folds[sample_positions(current_stream(), count, count)] = np.minimum(
            folds // (count // k), k - 1
        )
    predicted = _by_leverage(model) if k == count else _by_folds(model, folds, k)
    return CrossValidation(
        k,
        _squared_correlation(y, model.raw_fitted, weights),
        _squared_correlation(y, predicted, weights),
        float(np.average(np.square(y - predicted), weights=weights)),
        model.padded(predicted),
        model.padded(folds.astype(float) + 1),
    )


def _by_leverage(fit: LinearFit) -> Floats:
    if fit.leverages.max() > _FULL_LEVERAGE:
        raise _unpredictable(f"row {fit.frame.row_names.data[fit.leverages.argmax()]}")
    return fit.response - fit.raw_residuals / (1 - fit.leverages)


def _by_folds(fit: LinearFit, folds: Ints, k: int) -> Floats:
    """Reduce each fold to a triangle once; the fit without a fold merges those of the others."""
    y, weights = fit.working_response, fit.frame.weights
    members = np.split(
        np.argsort(folds.astype(np.min_scalar_type(k)), kind="stable"),
        np.bincount(folds).cumsum()[:-1],
    )
    designs = [fit.design.take(rows) for rows in members]
    triangles = [
        Triangle.of(design, y[rows], None if weights is None else weights[rows])
        for design, rows in zip(designs, members, strict=True)
    ]
    predicted = fit.response - y
    for fold, others in enumerate(_all_but_each(triangles)):
        solution = others.solve(fit.tol)
        if solution.rank < fit.solution.rank:
            lost = np.flatnonzero(solution.aliased & ~fit.solution.aliased)[0]
            raise _unpredictable(f"fold {fold + 1}", f"'{fit.recipe.names[lost]}'")
        predicted[members[fold]] += solution.predict(designs[fold])
    return predicted


def _all_but_each(triangles: Sequence[Triangle]) -> Iterator[Triangle]:
    nothing = Triangle(np.zeros_like(triangles[0].matrix), triangles[0].n_columns)
    before = accumulate(triangles[:-1], Triangle.merge, initial=nothing)
    after = list(accumulate(triangles[:0:-1], Triangle.merge, initial=nothing))
    return map(Triangle.merge, before, reversed(after))


def _unpredictable(part: str, coefficient: str = "a coefficient") -> RlikeError:
    return RlikeError(
        f"{part} cannot be predicted: without it {coefficient} cannot be estimated; "
        "merge rare levels, or drop that term"
    )


def _squared_correlation(y: Floats, predicted: Floats, weights: Floats | None) -> float:
    covariances = np.cov(y, predicted, aweights=weights)
    product = covariances[0, 0] * covariances[1, 1]
    return float(covariances[0, 1] ** 2 / product) if product else 0.0


@record
class PredictionError(Record):
    """`delta` is the mean cost over `k` folds, and the same adjusted for not leaving out one."""

    call: Call
    k: float
    delta: Floats
    seed: SavedSeed

    r_components: ClassVar[tuple[str, ...]] = ("call", "K", "delta", "seed")

    def __str__(self) -> str:
        return render(as_vector(self))


@r_function("cv.glm", package="boot")
def cv_glm(
    data: Data, glmfit: Data, cost: Callable[[Any, Any], Any] | None = None, k: float | None = None
) -> PredictionError:
    """The cross-validated cost of a model's predictions, with boot's folds.

    cost: a function of responses and predictions; by default their mean squared difference.
    k: the number of folds; by default each row is one.
    """
    fit, table = selectable(glmfit, "cv.glm"), to_r(data)
    count, y = fit.frame.n_rows, fit.response
    if not isinstance(table, Vector) or not table.is_frame or table.n_rows != count:
        raise RlikeError(
            f"'data' must be a data frame of the {count} rows that were fitted; "
            "drop those with NA first"
        )
    n_folds = _fold_count(count if k is None else k, count)
    seed = SavedSeed()
    folds = sample_positions(current_stream(), n_folds * -(-count // n_folds), count) % n_folds

    def cost_of(observed: Floats, predicted: Floats) -> float:
        if cost is None:
            return float(np.square(observed - predicted).mean())
        return float(to_floats(cost(observed, predicted))[0])

    estimate, correction = 0.0, cost_of(y, fit.raw_fitted)
    with progress("cv.glm") as report:
        for fold in np.unique(folds).tolist():
            report(f"fold {fold + 1} of {n_folds}")
            held = folds == fold
            refitted = fit.origin.again({"data": subset_rows(table, np.flatnonzero(~held))})
            predicted = to_floats(predict(refitted, table, type="response"))
            estimate += held.mean() * cost_of(y[held], predicted[held])
            correction -= held.mean() * cost_of(y, predicted)
    code = matched_call(cv_glm) or call("cv_glm", written("data", data), written("glmfit", glmfit))
    return PredictionError(code, float(n_folds), np.array([estimate, estimate + correction]), seed)


def _fold_count(wanted: float, count: int) -> int:
    """The nearest number of folds that are of nearly equal size."""
    if not 1 < wanted <= count:
        raise RlikeError(f"'K' outside allowable range: it must be from 2 to {count}")
    possible = np.round(count / np.arange(1, count // 2 + 1))
    chosen = int(possible[np.abs(possible - round(wanted)).argmin()])
    if chosen != wanted:
        warn(f"'K' has been set to {chosen:f}")
    return chosen
