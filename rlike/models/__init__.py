"""Fitted models and their verbs: the records of `lm` and `glm`, and what is read from them."""

from rlike.models import matrix_fits, multivariate_tests
from rlike.models.accessors import (
    case_names,
    coef,
    deviance,
    df_residual,
    effects,
    fitted,
    get_call,
    nobs,
    residuals,
    variable_names,
    weighted_residuals,
    weights,
)
from rlike.models.analysis_of_variance import anova
from rlike.models.discriminants import lda, qda
from rlike.models.generalized import (
    analysis_of_deviance,
    doses,
    profiles,
)
from rlike.models.generalized.families import (
    binomial,
    gamma,
    gaussian,
    inverse_gaussian,
    negative_binomial,
    poisson,
    quasi,
    quasibinomial,
    quasipoisson,
)
from rlike.models.generalized.fit import family
from rlike.models.generalized.fitting import glm_control
from rlike.models.generalized.prediction import predict_glm
from rlike.models.generalized.summaries import summary_glm
from rlike.models.level_effects import dummy_coef
from rlike.models.likelihood import aic, bic, extract_aic, log_lik
from rlike.models.prediction import predict, predict_lm
from rlike.models.simulation import simulate
from rlike.models.summaries import summary_lm
from rlike.models.uncertainty import confint, confint_default, sigma, vcov
from rlike.models.updating import update

coefficients, resid = coef, residuals

__all__ = [
    "aic",
    "anova",
    "bic",
    "binomial",
    "case_names",
    "coef",
    "coefficients",
    "confint",
    "confint_default",
    "deviance",
    "df_residual",
    "dummy_coef",
    "effects",
    "extract_aic",
    "family",
    "fitted",
    "gamma",
    "gaussian",
    "get_call",
    "glm_control",
    "inverse_gaussian",
    "lda",
    "log_lik",
    "negative_binomial",
    "nobs",
    "poisson",
    "predict",
    "predict_glm",
    "predict_lm",
    "qda",
    "quasi",
    "quasibinomial",
    "quasipoisson",
    "resid",
    "residuals",
    "sigma",
    "simulate",
    "summary_glm",
    "summary_lm",
    "update",
    "variable_names",
    "vcov",
    "weighted_residuals",
    "weights",
]
