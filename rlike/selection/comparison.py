"""The columns of a table that compares a model with its neighbours: criteria and tests."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import scipy

from rlike.errors import RlikeError, warn
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.likelihood import extract_aic, log_lik
from rlike.models.linear import LinearFit
from rlike.numerics.arrays import NA, Floats
from rlike.selection.criteria import small_sample_penalty
from rlike.selection.neighbours import Neighbours

Test: TypeAlias = Literal["none", "Chisq", "F", "LRT", "Rao"]
Columns: TypeAlias = dict[str, Floats]

_PERFECT_FIT = 1e-10
_MASS_NAMES = {"F value": "F Value", "Pr(>F)": "Pr(F)", "Pr(>Chi)": "Pr(Chi)"}


class Criterion(NamedTuple):
    """AIC with a penalty of `k` a coefficient; Cp if `scale` gives the variance; or else AICc."""

    scale: float = 0
    k: float = 2
    is_corrected: bool = False

    def name(self, fit: LinearFit) -> str:
        if self.is_corrected:
            return "AICc"
        return "Cp" if self.scale > 0 and not isinstance(fit, GeneralizedFit) else "AIC"

    def of(self, fit: LinearFit) -> float:
        value = extract_aic(fit, self.scale, self.k)[1]
        return float(value + self.correction(fit, fit.solution.rank))

    def correction(self, fit: LinearFit, ranks: Floats | float) -> Floats | float:
        if not self.is_corrected:
            return 0.0
        has_variance = not isinstance(fit, GeneralizedFit) or log_lik(fit).df > fit.solution.rank
        return small_sample_penalty(ranks + has_variance, fit.n_observations)


def compare(fit: LinearFit, models: Neighbours, criterion: Criterion, test: Test) -> Columns:
    """A row for the model itself, and then one for each neighbour."""
    sign = -1 if models.is_adding else 1
    dfs, changes = (
        sign * (models.ranks[0] - models.ranks) + 0.0,
        sign * (models.deviances - models.deviances[0]) + 0.0,
    )
    dfs[0] = changes[0] = NA
    with np.errstate(all="ignore"):
        misfits = _misfits(fit, models, criterion.scale)
        values = misfits + criterion.k * models.ranks
        if isinstance(fit, GeneralizedFit):
            columns = {"Df": dfs, "Deviance": models.deviances}
            values += extract_aic(fit, k=criterion.k)[1] - values[0]
        else:
            _warn_if_perfect(fit)
            columns = {"Df": dfs, "Sum of Sq": changes, "RSS": models.deviances}
        if not np.isnan(values).all():
            columns[criterion.name(fit)] = values + criterion.correction(fit, models.ranks)
        if test == "F":
            return columns | _f_test(fit, models, dfs, changes)
        if test == "none":
            return columns
        return columns | _chi_square_test(
            fit, models, dfs, sign * (misfits - misfits[0]), criterion.scale, test
        )


def with_mass_names(columns: Columns) -> Columns:
    """MASS heads the same tests a little differently."""
    kept = {"F value"} if "Deviance" in columns else set()
    return {
        name if name in kept else _MASS_NAMES.get(name, name): column
        for name, column in columns.items()
    }


def _dispersion(fit: LinearFit, scale: float) -> float:
    return scale if scale > 0 else fit.dispersion


def _misfits(fit: LinearFit, models: Neighbours, scale: float) -> Floats:
    """Minus twice each log-likelihood, less a constant."""
    count = models.n_rows
    if isinstance(fit, GeneralizedFit) and fit.model_family.family != "gaussian":
        return models.deviances / _dispersion(fit, scale)
    return (
        models.deviances / scale - count if scale > 0 else count * np.log(models.deviances / count)
    )


def _warn_if_perfect(fit: LinearFit) -> None:
    if fit.residual_deviance < _PERFECT_FIT * np.square(fit.solution.effects).sum():
        warn("attempting model selection on an essentially perfect fit is nonsense")


def _f_test(fit: LinearFit, models: Neighbours, dfs: Floats, changes: Floats) -> Columns:
    if isinstance(fit, GeneralizedFit) and fit.model_family.family in ("binomial", "poisson"):
        warn(f"F test assumes 'quasi{fit.model_family.family}' family")
    # Each pair of models is judged against the variance of its larger one.
    residual_dfs = fit.residual_df - dfs * models.is_adding
    variances = (models.deviances if models.is_adding else models.deviances[0]) / residual_dfs
    ratios = np.where(dfs > 0, np.maximum(changes, 0) / dfs / variances, NA)
    return {
        "F value": ratios,
        "Pr(>F)": np.where(dfs > 0, scipy.special.fdtrc(dfs, residual_dfs, ratios), NA),
    }


def _chi_square_test(
    fit: LinearFit, models: Neighbours, dfs: Floats, statistics: Floats, scale: float, test: Test
) -> Columns:
    is_generalized = isinstance(fit, GeneralizedFit)
    if test == "Rao" and not is_generalized:
        raise RlikeError('test = "Rao" is for glm fits; use "F" or "Chisq"')
    dispersion = _dispersion(fit, scale)
    names = ("LRT", "scaled dev.")
    if test == "Rao":
        names, statistics = ("Rao score", "scaled Rao sc."), models.scores / dispersion
    statistics = np.where(np.isnan(dfs), NA, np.maximum(statistics, 0))
    p_values = {"Pr(>Chi)": np.where(dfs > 0, scipy.special.chdtrc(dfs, statistics), NA)}
    return {names[dispersion != 1]: statistics} | p_values if is_generalized else p_values
