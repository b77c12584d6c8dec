"""The summary of a generalised linear model."""

from __future__ import annotations

import math
from typing import ClassVar

from rlike.display import Matrix, NamedVector, call_text
from rlike.display.coefficients import summary_digits
from rlike.errors import warn
from rlike.language import r_function, r_method
from rlike.models.generalized.families import Family
from rlike.models.generalized.fit import GeneralizedFit
from rlike.models.summaries import CoefficientSummary, coefficient_tests
from rlike.models.summary_text import spread_text
from rlike.models.uncertainty import covariance_matrix
from rlike.numerics.decimals import format_integers, format_numbers
from rlike.values import Data, record


@record
class GeneralizedSummary(CoefficientSummary):
    """What `summary` says of a generalised linear model."""

    _fit: GeneralizedFit
    dispersion: float
    family: Family
    deviance: float
    aic: float
    df_residual: int
    null_deviance: float
    df_null: int
    iter: int

    r_class: ClassVar[tuple[str, ...]] = ("summary.glm",)
    r_components: ClassVar[tuple[str, ...]] = (
        *("call", "terms", "family", "deviance", "aic", "contrasts", "df.residual"),
        *("null.deviance", "df.null", "iter", "na.action", "deviance.resid", "coefficients"),
        *("aliased", "dispersion", "df", "cov.unscaled", "cov.scaled", "correlation"),
        "symbolic.cor",
    )

    @property
    def contrasts(self) -> Data:
        return self._fit.component("contrasts")

    @property
    def deviance_resid(self) -> NamedVector:
        return self._fit.padded(self._fit.deviance_residuals)

    @property
    def cov_scaled(self) -> Matrix:
        return covariance_matrix(self._fit, self.dispersion, complete=False)

    def printed(
        self,
        digits: int | None = None,
        symbolic_cor: bool | None = None,
        signif_stars: bool | None = None,
        show_residuals: bool = False,
    ) -> str:
        fit, digits = self._fit, summary_digits(digits)
        coefficients = self._coefficients_text(digits, signif_stars)
        if show_residuals:
            spread = spread_text(fit, fit.deviance_residuals, digits, gap=2)
            coefficients = f"\nDeviance Residuals: \n{spread}{coefficients}"
        deviances = format_numbers([self.null_deviance, self.deviance], max(5, digits + 1))
        dfs = format_integers([self.df_null, self.df_residual])
        return (
            f"\nCall:\n{call_text(fit.call)}\n{coefficients}\n"
            f"(Dispersion parameter for {self.family.family} family "
            f"taken to be {format_numbers([self.dispersion])[0]})\n\n"
            f"    Null deviance: {deviances[0]}  on {dfs[0]}  degrees of freedom\n"
            f"Residual deviance: {deviances[1]}  on {dfs[1]}  degrees of freedom\n"
            f"{fit.omission_note}AIC: {format_numbers([self.aic], max(4, digits + 1))[0]}\n\n"
            f"Number of Fisher Scoring iterations: {self.iter}\n"
            f"{self._correlation_text(digits, symbolic_cor)}\n"
        )

    def __str__(self) -> str:
        return self.printed()


@r_method("summary", on=GeneralizedFit)
@r_function("summary.glm", package="stats")
def summary_glm(
    object: GeneralizedFit,
    dispersion: float | None = None,
    correlation: bool = False,
    symbolic_cor: bool = False,
) -> GeneralizedSummary:
    """Wald tests of the coefficients, and the deviances. A `dispersion` is taken as known."""
    df = object.test_df if dispersion is None else math.inf
    if 0 < df < math.inf and object.n_observations < object.frame.n_rows:
        warn("observations with zero weight not used for calculating dispersion")
    dispersion = object.dispersion if dispersion is None else dispersion
    table = coefficient_tests(object, dispersion, df)
    return GeneralizedSummary(
        *(object, table, "z" if math.isinf(df) else "t", correlation, symbolic_cor),
        dispersion=dispersion,
        family=object.model_family,
        deviance=object.residual_deviance,
        aic=object.criterion,
        df_residual=object.residual_df,
        null_deviance=object.null_deviance,
        df_null=object.null_df,
        iter=object.scoring.iterations,
    )


@r_method("vcov", on=GeneralizedFit)
def _vcov(object: GeneralizedFit, complete: bool = True, dispersion: float | None = None) -> Matrix:
    return covariance_matrix(
        object, object.dispersion if dispersion is None else dispersion, complete
    )


@r_method("vcov", on=GeneralizedSummary)
def _vcov_of_summary(object: GeneralizedSummary, complete: bool = True) -> Matrix:
    return covariance_matrix(object._fit, object.dispersion, complete)
