"""Choosing among models: single terms, stepwise and all-subsets searches, and cross-validation."""

from rlike.selection.criteria import aicc
from rlike.selection.importance import lmg, relweights
from rlike.selection.ridge import lm_ridge, select
from rlike.selection.single_terms import add1, addterm, drop1, dropterm
from rlike.selection.stepwise import step, step_aic, step_path
from rlike.selection.subsets import leaps, regsubsets
from rlike.selection.validation import cross_validate, cv_glm

__all__ = [
    "add1",
    "addterm",
    "aicc",
    "cross_validate",
    "cv_glm",
    "drop1",
    "dropterm",
    "leaps",
    "lm_ridge",
    "lmg",
    "regsubsets",
    "relweights",
    "select",
    "step",
    "step_aic",
    "step_path",
]
