import json

import numpy as np
import pandas as pd
import pytest

from rlike import factor, lm, summary

NIST = "norris pontius noint1 noint2 filip longley wampler1 wampler2 wampler3 wampler4 wampler5"


@pytest.mark.parametrize("name", NIST.split())
def test_nist_problems_lose_at_most_one_digit_more_than_in_r(name, outside):
    cases = json.loads((outside / "nist.json").read_text())["cases"]
    case = next(case for case in cases if case["name"] == name)
    estimates = lm(case["formula"], case["data"], tol=case["tol"]).coef()
    np.testing.assert_allclose(estimates, case["coef"], rtol=10 ** (1 - case["r_digits"]))


def test_the_effort_model_prints_as_in_the_lecture(outside):
    iclbt = pd.read_csv(outside / "iclbt.csv")
    iclbt["co"] = factor(iclbt["co"])
    iclbt.loc[15, "dur"] = 27.2
    printed = str(summary(lm("log(effort) ~ co*(log(dur)+log(loc))", data=iclbt)))
    assert printed in (outside / "effort-lecture.Rout").read_text(encoding="utf-8")
