"""From a formula and data to a design: terms, the model frame, then a recipe for the columns."""

from rlike.formulas import polynomials, splines
from rlike.formulas.contrast_matrices import (
    contr_helmert,
    contr_poly,
    contr_sas,
    contr_sdif,
    contr_sum,
    contr_treatment,
)
from rlike.formulas.factor_contrasts import contrasts
from rlike.formulas.frame_functions import model_frame, model_matrix, model_response
from rlike.formulas.terms_functions import formula, reformulate, terms
from rlike.formulas.terms_functions import to_formula as as_formula

__all__ = [
    "as_formula",
    "contr_helmert",
    "contr_poly",
    "contr_sas",
    "contr_sdif",
    "contr_sum",
    "contr_treatment",
    "contrasts",
    "formula",
    "model_frame",
    "model_matrix",
    "model_response",
    "reformulate",
    "terms",
]
