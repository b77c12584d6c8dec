"""Sixty formulas, with the names and the coefficients that R gives them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rlike import lm

RECORDED = json.loads(Path(__file__).with_name("awkward_formulas.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def table():
    d = pd.DataFrame(RECORDED["data"])
    for name, factor in RECORDED["factors"].items():
        d[name] = pd.Categorical(d[name], factor["levels"], factor["ordered"])
    return d


@pytest.mark.filterwarnings("ignore::rlike.RlikeWarning")
@pytest.mark.parametrize("case", RECORDED["cases"], ids=lambda case: case["formula"])
def test_formula(case, table):
    estimates = lm(case["formula"], table).coef()
    assert estimates.index.tolist() == np.atleast_1d(case["columns"]).tolist()
    np.testing.assert_allclose(estimates, np.array(case["coef"], float), rtol=1e-9, atol=1e-12)
