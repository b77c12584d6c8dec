"""A fit to a Dask frame is the fit in memory, which the transcripts hold against R."""

import inspect
import os
import pickle
import subprocess
import sys
import warnings
from itertools import pairwise
from pathlib import Path

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import rlike
from rlike import RlikeError, RlikeWarning, UnsupportedError, lm
from rlike.models.linear import LinearFit
from rlike.partitioned.quantiles import exact_quantiles

ENDS = [0, 70, 70, 71, 150, 160, 170, 200, 230, 260, 300]


def make_rows():
    rng = np.random.default_rng(7)
    rows = pd.DataFrame(rng.normal(size=(300, 3)), columns=["x", "z", "noise"])
    rows["g"] = rng.choice(["b", "C", "d"], 300)
    rows.loc[280:290, "g"] = "a"  # The reference level is in the last partition alone.
    rows["k"] = np.repeat([10, 2, 100_000], 100)
    rows["o"] = pd.Categorical(
        rng.choice(["lo", "mid", "hi"], 300), ["lo", "mid", "no", "hi"], True
    )
    rows["children"] = rng.choice(["0", "1", "2", "3+"], 300)
    rows["w"] = rng.uniform(0.5, 2, 300)
    rows["w0"] = rows.w.mask(rows.index.isin(range(158, 170)), 0)
    rows["gaps"] = rows.z.mask(rows.index.isin([3, 70, *range(150, 160), *range(280, 291)]))
    rows["y"] = 1 + rows.x + rows.z / 2 + (rows.g == "b") + rng.normal(size=300)
    rows.index += 1000
    return rows


ROWS = make_rows()


def from_parts(parts):
    return dd.from_map(
        lambda at: parts[at], range(len(parts)), meta=parts[0][:0], enforce_metadata=False
    )


def split(rows, ends=ENDS):
    """Partitions of which one is empty and one has a single row."""
    parts = [rows.iloc[start:end] for start, end in pairwise(ends)]
    return from_parts(parts)


@pytest.fixture(autouse=True)
def in_this_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def on_cluster(client, in_this_thread):
    with dask.config.set(scheduler=client):
        yield client


def both(formula, rows=ROWS, **options):
    return [lm(formula, data, **options) for data in (split(rows), rows)]


def assert_same(got, expected):
    got = got.compute() if dask.is_dask_collection(got) else got
    assert list(got.index) == list(expected.index)
    np.testing.assert_allclose(got.to_numpy(float), expected.to_numpy(float), 1e-8, 1e-10)


def assert_same_fit(fit, expected):
    assert_same(fit.coef(), expected.coef())
    assert str(fit.summary()) == str(expected.summary())
    assert fit.aic() == pytest.approx(expected.aic())


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ x + z", {}),
        ("y ~ 1", {}),
        ("y ~ 0 + g * x + o", {"weights": "1 / w"}),
        ("y ~ g + gaps", {"weights": "w0", "subset": "x > -1"}),
        ("y ~ x + offset(z)", {"offset": "w", "subset": "gaps < 1 & g %in% c('b', 'd')"}),
        ("y ~ factor(k) + relevel(factor(g), 'd')", {}),
        ("y ~ as.numeric(factor(g)) + factor(k, labels = c('p', 'q', 'r'))", {}),
        ("y ~ as.factor(o) + I(x > 0) + ifelse(z > 0, 'up', 'down')", {}),
        ("y ~ g + x + I(2 * x)", {"contrasts": {"g": "contr.sum"}}),
        (
            "scale(y) ~ poly(x, 3) + scale(gaps, FALSE) + poly(w, 2, raw = TRUE)",
            {"subset": "z < 1"},
        ),
        ("y ~ ns(x, 4) + splines::bs(gaps, df = 5) + ns(w, knots = 1)", {}),
        ("y ~ children", {}),
        ("y ~ cut(x, c(-9, 0, 1, 9)) + log(w, 2)", {}),
    ],
)
def test_the_fit_is_the_fit_in_memory(formula, options):
    fit, expected = both(formula, **options)
    assert_same_fit(fit, expected)
    assert_same(fit.residuals(), expected.residuals())
    new = ROWS.dropna().query("g in ['b', 'd']" if "subset" in options else "w > 0")
    assert_same(fit.predict(new), expected.predict(new))
    assert_same(fit.predict(split(new, [0, 5, 5, 300])), expected.predict(new))


def test_on_a_cluster(on_cluster):
    fit, expected = both("y ~ g * x + poly(z, 2) + gaps", weights="w", subset="k > 2 | x > 0")
    assert_same_fit(fit, expected)
    assert_same(fit.rstudent(), expected.rstudent())
    new = ROWS.query("g != 'a'")
    assert_same(fit.predict(split(new)), expected.predict(new))
    assert_same_fit(*both("y ~ g + x"))


def test_a_worker_that_dies_mid_fit_changes_nothing(on_cluster, tmp_path):
    marker, home = tmp_path / "died", os.getpid()

    def die_once(rows):
        if 1200 in rows.index and os.getpid() != home and not marker.exists():
            marker.touch()
            os._exit(1)
        return rows

    data = split(ROWS).map_partitions(die_once, meta=ROWS.iloc[:0])
    assert_same(lm("y ~ x + z", data).coef(), lm("y ~ x + z", ROWS).coef())
    assert marker.exists()


@pytest.mark.parametrize("na_action", ["na.omit", "na.exclude"])
@pytest.mark.parametrize(
    "verb",
    "fitted residuals predict hatvalues rstandard rstudent cooks_distance dffits covratio "  # noqa: SIM905
    "dfbeta dfbetas".split(),
)
def test_results_for_each_row_are_lazy(verb, na_action):
    fit, expected = both("y ~ g + x + gaps", weights="w0", na_action=na_action)
    result = getattr(rlike, verb)(fit)
    assert dask.is_dask_collection(result)
    assert_same(result, getattr(expected, verb)())


def test_a_lazy_result_joins_its_frame():
    data = dd.from_pandas(ROWS, 4)
    joined = data.assign(e=lm("y ~ gaps", data).residuals())
    assert_same(joined.e, ROWS.assign(e=lm("y ~ gaps", ROWS).residuals()).e)


def test_a_row_whose_condition_is_missing_keeps_its_label():
    fit, expected = both("y ~ x", subset="gaps > 0", na_action="na.exclude")
    labels = ROWS.index[~(ROWS.gaps <= 0)]
    assert_same(fit.residuals(), pd.Series(expected.residuals().to_numpy(), labels))


def test_predictions_with_errors_and_intervals():
    fit, expected = both("y ~ g + x")
    for new, in_memory in ((None, None), (split(ROWS), ROWS)):
        got = fit.predict(new, se_fit=True, interval="confidence")
        wanted = expected.predict(in_memory, se_fit=True, interval="confidence")
        assert_same(got.fit, wanted.fit)
        assert_same(got.se_fit, wanted.se_fit)
    with pytest.warns(RlikeWarning, match="future") as given:
        fit.predict(interval="prediction").compute()
    assert len(given) == 1
    with pytest.raises(RlikeError, match="new level"):
        lm("y ~ factor(k)", split(ROWS)).predict(split(ROWS.assign(k=3))).compute()


def counted(reads):
    class Reader:
        def __call__(self, number):
            reads.append(number)
            return ROWS.iloc[150 * number : 150 * (number + 1)]

        def __dask_tokenize__(self):
            return id(reads)

    return dd.from_map(Reader(), [0, 1], meta=ROWS.iloc[:0])


@pytest.mark.parametrize(
    ("formula", "passes"), [("y ~ x + z + noise", 1), ("y ~ g + x + gaps + noise", 2)]
)
def test_the_triangle_serves_with_no_further_pass(formula, passes):
    reads = []
    fit, expected = (lm(formula, data) for data in (counted(reads), ROWS))
    for verb in (rlike.anova, rlike.confint, rlike.vcov, rlike.drop1, rlike.vif):
        assert str(verb(fit)) == str(verb(expected))
    assert_same(fit.step(trace=0).coef(), expected.step(trace=0).coef())
    assert fit.summary().r_squared == pytest.approx(expected.summary().r_squared)
    assert dask.is_dask_collection(fit.residuals())
    assert len(reads) == 2 * passes


@pytest.mark.parametrize(
    ("formula", "scope"),
    [("y ~ 1", "~ g * x + poly(z, 2) + noise"), ("y ~ (g + x + gaps + noise)^2", None)],
)
def test_step_takes_the_same_path(formula, scope, capsys):
    chosen = [(fit.step(scope), capsys.readouterr().out) for fit in both(formula)]
    assert chosen[0][1] == chosen[1][1]
    assert_same_fit(chosen[0][0], chosen[1][0])
    assert_same(chosen[0][0].fitted(), chosen[1][0].fitted())


def test_step_notices_that_the_rows_change():
    rows = ROWS.assign(noise=ROWS.noise.mask(ROWS.index == 1001))
    with pytest.raises(RlikeError, match="number of rows in use has changed"):
        lm("y ~ x + noise", split(rows)).step(trace=0)


def test_update_anova_and_pickle():
    data = dd.from_pandas(ROWS, 3)
    fit, expected = lm("y ~ x", data), lm("y ~ x", ROWS)
    data["x"] = 0.0
    tables = [each.anova(each.update(". ~ . + g")) for each in (fit, expected)]
    assert str(tables[0]) == str(tables[1])
    assert_same(pickle.loads(pickle.dumps(fit)).fitted(), expected.fitted())


def test_parquet_files_that_differ_in_categories_and_types(tmp_path):
    rows = ROWS.assign(k=ROWS.k.astype("Int64").mask(ROWS.index == 1001))
    for number, part in enumerate((rows[:150], rows[150:])):
        part.astype({"g": "category"}).to_parquet(tmp_path / f"{number}.parquet")
    lazy = dd.read_parquet(tmp_path)
    formula = "y ~ g + factor(k) + as.integer(g):x + o"
    assert_same_fit(*(lm(formula, data) for data in (lazy, lazy.compute())))


def test_integers_in_one_partition_and_floats_in_another():
    parts = [ROWS[:150].astype({"k": float}), ROWS[150:]]
    data = from_parts(parts)
    assert_same(lm("y ~ factor(k)", data).coef(), lm("y ~ factor(k)", pd.concat(parts)).coef())


def test_the_callers_constants_go_to_the_workers():
    centre, knots = 0.3, [-0.5, 0.5]  # noqa: F841
    formula = "y ~ I((z - centre)^2) + ns(x, knots = knots)"
    assert_same(lm(formula, split(ROWS)).coef(), lm(formula, ROWS).coef())


@pytest.mark.parametrize(
    ("formula", "options", "named"),
    [
        ("y ~ I(x - mean(x))", {}, r"mean\(\)"),
        ("y ~ rank(x)", {}, r"rank\(\)"),
        ("y ~ cut(x, 3)", {}, r"cut\(x, 3\)"),
        ("y ~ I(scale(x)^2)", {}, r"scale\(\)"),
        ("y ~ poly(x, z, degree = 2)", {}, r"poly\(\)"),
        ("y ~ I(x %in% z)", {}, "%in%"),
        ("y ~ outside", {}, "outside"),
        ("y ~ I(x * c(1, 2))", {}, r"c\(1, 2\)"),
        ("y ~ sqrt(x)", {}, r"sqrt\(\)"),
        ("y ~ ifelse(TRUE, x, z)", {}, "ifelse"),
        ("y ~ paste(g, collapse = '')", {}, "collapse"),
        ("cbind(y, z) ~ x", {}, r"cbind\(\)"),
        ("y ~ x", {"subset": "1:20"}, "1:20"),
        ("y ~ x", {"subset": "k"}, "subset"),
        ("y ~ x", {"subset": rlike.c(1, 2, 3)}, "subset"),
        ("y ~ x", {"weights": np.ones(300)}, "weights"),
        ("y ~ x", {"weights": "w / sum(w)"}, r"sum\(\)"),
        ("y ~ when", {}, "when"),
    ],
)
def test_what_is_not_row_by_row_is_refused_by_name(formula, options, named):
    def sqrt(x):
        return x - x.mean()

    outside = np.arange(300.0)  # noqa: F841
    hours = pd.to_timedelta(np.where(ROWS.index < 1070, 24, 1) * np.arange(300), "h")
    with pytest.raises(UnsupportedError, match=named):
        lm(formula, split(ROWS.assign(when=pd.Timestamp("2020-01-01") + hours)), **options)


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("y ~ nosie", {}, "did you mean 'noise'"),
        ("y ~ x", {"subset": "x > 99"}, "0 .non-NA. cases"),
        ("y ~ g", {"subset": "x > 99"}, "0 .non-NA. cases"),
        ("y ~ x", {"weights": "0 * w"}, "every weight is zero"),
        ("y ~ x", {"weights": "x"}, "negative weights.*partition 0"),
        ("y ~ log(w0)", {}, "row 1158 is -Inf"),
        ("y ~ gaps", {"na_action": "na.fail"}, "'gaps' is NA in row 1003"),
        ("y ~ poly(gaps, 2)", {}, "missing"),
        ("y ~ poly(k, 3)", {}, "unique points"),
        ("g ~ x", {}, "must be numeric"),
        ("y ~ x + I(-x)", {"singular_ok": False}, "singular"),
    ],
)
def test_bad_data_has_a_clear_error(formula, options, message):
    with pytest.raises(RlikeError, match=message):
        lm(formula, split(ROWS), **options)


def test_a_workers_warning_is_given_once():
    with pytest.warns(RlikeWarning, match="NaNs produced") as given:
        lm("y ~ g + log(x)", split(ROWS))
    assert len(given) == 1


def test_other_models_refuse_dask():
    with pytest.raises(UnsupportedError, match="only lm"):
        rlike.glm("y ~ x", data=split(ROWS))


@pytest.mark.parametrize("options", [{}, {"weights": "w", "subset": "gaps < 2"}])
def test_every_verb_agrees_or_is_refused_by_name(options):
    fit, expected = both("y ~ x + z + g", **options)
    verbs = [name for name, _ in inspect.getmembers(rlike.LinearModel, inspect.isfunction)]
    for name in set(verbs) - {*dir(LinearFit), "sumary"}:
        with warnings.catch_warnings(action="ignore"):
            try:
                got = getattr(fit, name)()
            except UnsupportedError as error:
                assert name in str(error)
                continue
            except (TypeError, RlikeError) as error:  # It needs another argument.
                with pytest.raises(type(error)):
                    getattr(expected, name)()
                continue
            if type(got) is float:
                assert got == pytest.approx(getattr(expected, name)()), name
            elif not dask.is_dask_collection(got) and name not in ("terms", "formula"):
                assert str(got) == str(getattr(expected, name)()), name


@pytest.mark.parametrize("decimals", [0, 9])
def test_quantiles_are_exact(decimals):
    values = np.random.default_rng(1).standard_cauchy(30_001).round(decimals)
    values[:9000].sort()
    data = split(pd.DataFrame({"v": values}), [0, 4000, 9000, 9000, 9003, 30_001])
    probs = np.linspace(0, 1, 12)
    got = exact_quantiles(data, lambda rows: rows.v.to_numpy(), probs)
    np.testing.assert_allclose(got, np.quantile(values, probs), 1e-12)


def test_dask_is_not_imported_without_a_dask_frame():
    code = "import sys, rlike; rlike.lm('y ~ 1', {'y': [1, 2]}); assert 'dask' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(rlike.__file__).parents[1])
