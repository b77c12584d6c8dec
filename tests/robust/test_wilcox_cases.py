"""Results of Wilcox's own functions (release 45, under R 4.5), replayed as scripts call them."""

import json
from pathlib import Path

import numpy as np
import pytest

from rlike import kerreg, lplot, pbcor, relplot
from rlike.language import call_function
from rlike.numerics import order_statistics
from rlike.numerics.robust import correlations, outlier_rules, scatter
from rlike.numerics.smoothing.kernel_regression import kernel_radii
from rlike.values import python_name, to_r

pytestmark = pytest.mark.filterwarnings("ignore::rlike.RlikeWarning")

RECORDED = json.loads(Path(__file__).with_name("wilcox_cases.json").read_text())

BUILDING_BLOCKS = {
    "idealf": lambda x: order_statistics.ideal_fourths(np.sort(x)),
    "biloc": lambda x: scatter.biweight(x)[:1],
    "bivar": lambda x: scatter.biweight(x)[1:],
    "pbvar": lambda x: [correlations.bend_midvariance(x)],
    "hd": lambda x: [order_statistics.harrell_davis_median(x)],
    "rmba": lambda x: scatter.median_ball(x)[:2],
    "mgvar": lambda x, se, op: [outlier_rules.mgv_scores(x, op == 1, se)],
}
PUBLIC = {"outbox", "outmgv", "outpro", "relplot", "wincor", "pbcor", "corb", "scor", "scor_mgv"}
PUBLIC |= {"tsreg", "kerreg", "lplot"}

# The cases that differ because a fault of the original is fixed, with the fields that change.
UNDEFINED_RESAMPLES = [
    "corb community",
    "corb community sample.kind=Rounding",
    "corb community corfun=wincor nboot=200 alpha=0.1",
]
MISPAIRED_IN_THE_POWER = [
    *(f"lplot {data} cor.op=True" for data in ("community", "stackloss", "starsCYG", "iclbt")),
    "lplot stackloss pyhat=True",
    "lplot mtcars_ties cor.op=True",
    "lplot mtcars_ties pyhat=True",
    "lplot mtcars_ties pyhat=True low.span=0.5 xout=True",
    "lplot mtcars_ties pyhat=True eout=True",
    "lplot iclbt pyhat=True low.span=0.5 xout=True",
]
FITTED_IN_SORTED_ORDER = [
    f"lplot {data} pyhat=True{options}"
    for data in ("airquality_na", "icl")
    for options in ("", " low.span=0.5 xout=True", " eout=True")
]
RANK_DEFICIENT = ["kerreg stackloss x2 pyhat=True", "kerreg mtcars_ties x2 pyhat=True"]
LOST_TRAILING_ROW = ["outmgv icl_reversed"]
FIXED = {
    **{name: {"cor.ci", "p.value"} for name in UNDEFINED_RESAMPLES},
    **{name: {"Strength.Assoc", "Explanatory.power"} for name in MISPAIRED_IN_THE_POWER},
    **{name: {"yhat.values"} for name in FITTED_IN_SORTED_ORDER},
    **{name: {"value"} for name in RANK_DEFICIENT},
    **{name: {"keep"} for name in LOST_TRAILING_ROW},
}


def name_of(case):
    options = [f"{name}={value}" for name, value in case["args"].items() if name not in ("x", "y")]
    width = np.size(case["args"]["x"])
    return " ".join([case["function"], case["data"], *[f"x{width}"] * (width > 1), *options])


def numbers(value):
    return np.array(value, float, ndmin=1)


def differing_fields(case, tables):
    table, arguments = tables[case["data"]], dict(case["args"])
    names = [arguments.pop(name) for name in ("x", "y") if name in arguments]
    variables = [
        numbers(table[name] if isinstance(name, str) else [table[each] for each in name]).T
        for name in names
    ]
    complete = ~np.isnan(np.column_stack(variables)).any(axis=1)
    expected = {field: numbers(value) for field, value in case["result"].items()}
    if block := BUILDING_BLOCKS.get(case["function"]):
        found = dict(zip(expected, block(variables[0][complete], **arguments), strict=False))
        if case["function"] == "mgvar":  # The original loses the core's rows when they come last.
            found["value"] = np.trim_zeros(np.nan_to_num(found["value"]), "b")
            expected["value"] = np.nan_to_num(expected["value"])
    else:
        found = run(case["function"], variables, arguments, expected)
    for field in {"out.id", "keep"} & set(expected):
        # The original counts rows after dropping the incomplete ones.
        expected[field] = np.flatnonzero(complete)[expected[field].astype(int) - 1] + 1
    return {field for field, value in found.items() if not agree(numbers(value), expected[field])}


def run(function, variables, arguments, fields):
    call_function("RNGkind", **{"sample.kind": arguments.pop("sample.kind", "Rejection")})
    result = call_function(function, *variables, **arguments)
    if function == "kerreg":
        return {"value": result.data}
    found = dict(zip(result.names, result.data, strict=True))
    found = {
        field: np.nan if value is None else to_r(value).array for field, value in found.items()
    }
    if function == "relplot":
        for ring in ("inner", "outer"):
            found[f"{ring}.x"], found[f"{ring}.y"] = getattr(relplot(*variables), ring)[::20].T
    assert list(found) == list(fields)
    return found


def agree(found, expected):
    tolerance = 1e-8 * np.abs(np.nan_to_num(expected)).max(initial=0) + 1e-15
    return found.shape == expected.shape and np.allclose(found, expected, 0, tolerance, True)


@pytest.mark.parametrize("case", RECORDED["cases"], ids=name_of)
def test_recorded_result(case):
    assert differing_fields(case, RECORDED["data"]) == FIXED.get(name_of(case), set())


def recorded(names):
    return [case for case in RECORDED["cases"] if name_of(case) in names]


def columns(case):
    table, names = RECORDED["data"][case["data"]], case["args"]
    x = numbers([table[name] for name in np.atleast_1d(names["x"])]).T
    return x, numbers(table[names["y"]])


def smooth_of(case):
    options = {name: value for name, value in case["args"].items() if name not in ("x", "y")}
    return lplot(*columns(case), **{python_name(name): value for name, value in options.items()})


@pytest.mark.parametrize("case", recorded(MISPAIRED_IN_THE_POWER), ids=name_of)
def test_mispairing_accounts_for_the_recorded_power(case):
    found = smooth_of(case)
    sorted_y = found.sample.y[found.sample.x[:, 0].argsort(kind="stable")]
    mispaired = correlations.bend_correlation(found.smoothed, sorted_y) ** 2
    assert mispaired == pytest.approx(case["result"]["Explanatory.power"])
    assert found.explanatory_power == pytest.approx(pbcor(found.smoothed, found.sample.y).cor ** 2)


@pytest.mark.parametrize("case", recorded(FITTED_IN_SORTED_ORDER), ids=name_of)
def test_sorting_accounts_for_the_recorded_fitted_values(case):
    found = smooth_of(case)
    in_order_of_x = found.yhat_values.to_numpy()[found.sample.x[:, 0].argsort()]
    assert in_order_of_x == pytest.approx(case["result"]["yhat.values"])


@pytest.mark.parametrize("case", recorded(RANK_DEFICIENT), ids=name_of)
def test_only_rank_deficient_local_fits_change(case):
    x, y = columns(case)
    found, radii = kerreg(x, y, pyhat=True).to_numpy(), kernel_radii(x)
    changed = ~np.isclose(found, numbers(case["result"]["value"]), equal_nan=True)
    for target, value in zip(x[changed], found[changed], strict=True):
        roots = np.sqrt(np.maximum(1 - (((x - target) / radii) ** 2).sum(axis=1), 0))
        design = np.column_stack([np.ones(len(x)), x - target]) * roots[:, None]
        solution, _, rank, _ = np.linalg.lstsq(design, y * roots)
        assert rank < 3
        assert value == pytest.approx(solution[0])


def test_results_on_the_lectures_projects(outside):
    recorded = json.loads((outside / "robust-icl.json").read_text())
    cases = [case for case in recorded["cases"] if case["function"] in {*PUBLIC, *BUILDING_BLOCKS}]
    found = {name_of(case): differing_fields(case, recorded["data"]) for case in cases}
    assert found == {name: FIXED.get(name, set()) for name in found}
