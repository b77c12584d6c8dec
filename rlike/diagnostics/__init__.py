"""Regression diagnostics: influence, collinearity, tests of a model's terms and assumptions."""

from rlike.diagnostics.influence_table import InfluenceMeasures, influence_measures
from rlike.diagnostics.outliers import OutlierTest, outlier_test
from rlike.diagnostics.row_measures import (
    Influence,
    cooks_distance,
    covratio,
    dfbeta,
    dfbetas,
    dffits,
    hat,
    hatvalues,
    influence,
    lm_influence,
    loo_fitted,
    press,
    rstandard,
    rstudent,
    stdres,
    studres,
)

__all__ = [
    "Influence",
    "InfluenceMeasures",
    "OutlierTest",
    "cooks_distance",
    "covratio",
    "dfbeta",
    "dfbetas",
    "dffits",
    "hat",
    "hatvalues",
    "influence",
    "influence_measures",
    "lm_influence",
    "loo_fitted",
    "outlier_test",
    "press",
    "rstandard",
    "rstudent",
    "stdres",
    "studres",
]
