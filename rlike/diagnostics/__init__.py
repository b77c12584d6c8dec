"""Regression diagnostics: influence, collinearity, tests of a model's terms and assumptions."""

from rlike.diagnostics import granger, short_summaries
from rlike.diagnostics.augmenting import augment
from rlike.diagnostics.coefficient_tables import coefci, coeftest, compare_coefs, sumary
from rlike.diagnostics.collinearity import Aliases, alias, vif
from rlike.diagnostics.hypotheses import linear_hypothesis, lrtest, waldtest
from rlike.diagnostics.influence_table import InfluenceMeasures, influence_measures
from rlike.diagnostics.model_bootstrap import boot_model
from rlike.diagnostics.nonlinear_functions import delta_method
from rlike.diagnostics.outliers import OutlierTest, outlier_test
from rlike.diagnostics.power_estimates import PowerTransform, power_transform
from rlike.diagnostics.powers import basic_power, bc_power, ilogit, logit, yj_power
from rlike.diagnostics.predictor_powers import PredictorPowers, box_tidwell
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
from rlike.diagnostics.sandwiches import hccm, newey_west, vcov_cl, vcov_hc
from rlike.diagnostics.serial_tests import (
    DurbinWatsonTest,
    bgtest,
    durbin_watson_test,
    dwtest,
    raintest,
    resettest,
)
from rlike.diagnostics.term_tests import car_anova
from rlike.diagnostics.tidying import glance, tidy
from rlike.diagnostics.variance_tests import ScoreTest, bptest, gqtest, levene_test, ncv_test

__all__ = [
    "Aliases",
    "DurbinWatsonTest",
    "Influence",
    "InfluenceMeasures",
    "OutlierTest",
    "PowerTransform",
    "PredictorPowers",
    "ScoreTest",
    "alias",
    "augment",
    "basic_power",
    "bc_power",
    "bgtest",
    "boot_model",
    "box_tidwell",
    "bptest",
    "car_anova",
    "coefci",
    "coeftest",
    "compare_coefs",
    "cooks_distance",
    "covratio",
    "delta_method",
    "dfbeta",
    "dfbetas",
    "dffits",
    "durbin_watson_test",
    "dwtest",
    "glance",
    "gqtest",
    "hat",
    "hatvalues",
    "hccm",
    "ilogit",
    "influence",
    "influence_measures",
    "levene_test",
    "linear_hypothesis",
    "lm_influence",
    "logit",
    "loo_fitted",
    "lrtest",
    "ncv_test",
    "newey_west",
    "outlier_test",
    "power_transform",
    "press",
    "raintest",
    "resettest",
    "rstandard",
    "rstudent",
    "stdres",
    "studres",
    "sumary",
    "tidy",
    "vcov_cl",
    "vcov_hc",
    "vif",
    "waldtest",
    "yj_power",
]
