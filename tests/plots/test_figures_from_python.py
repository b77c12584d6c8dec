import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import rlike
from rlike import RlikeError, UnsupportedError, glm, lm
from rlike.graphics.marks import Cells, Legend, Lines, Points, Polygons, Segments
from rlike.plots import quantile_comparisons


@pytest.fixture
def motors():
    return rlike.data("mtcars")


@pytest.fixture
def fit(motors):
    return lm("mpg ~ wt + hp", motors)


def test_labelled_cases_carry_the_callers_index():
    air = rlike.data("airquality").reset_index(drop=True)
    fit = lm("Ozone ~ Wind + Temp", air)
    extreme = fit.qq_plot(simulate=False)
    assert (str(extreme), extreme.index.tolist()) == ("[1]  62 117", [61, 116])
    assert str(extreme) == "[1]  62 117"
    table = fit.influence_plot(id={"n": 1})
    assert isinstance(table, pd.DataFrame)
    assert air.loc[table.index, "Ozone"].tolist() == [37, 168]
    assert len(table.figure.axes) == 1
    assert "117" in str(pickle.loads(pickle.dumps(table)))


def test_plot_of_a_fit_is_one_figure_and_leaves_the_layout_alone(fit):
    assert len(rlike.plot(fit).figure.axes) == 4
    assert list(rlike.par("mfrow")) == [1, 1]


@pytest.mark.parametrize(
    "draw",
    [
        lambda fit, ax: fit.plot(5, ax=ax),
        lambda fit, ax: fit.qq_plot(ax=ax),
        lambda fit, ax: fit.av_plot("wt", ax=ax),
        lambda fit, ax: fit.cr_plot("wt", ax=ax),
        lambda fit, ax: fit.residual_plot(ax=ax),
        lambda fit, ax: fit.residual_histogram(ax=ax),
        lambda fit, ax: fit.influence_plot(ax=ax),
        lambda fit, ax: fit.spread_level_plot(ax=ax),
        lambda fit, ax: fit.marginal_model_plot("qsec", ax=ax),
        lambda fit, ax: fit.inverse_response_plot(ax=ax),
        lambda fit, ax: fit.termplot(terms="hp", ax=ax),
        lambda fit, ax: fit.fitted_lines(ax=ax),
        lambda fit, ax: fit.boxcox(ax=ax),
        lambda fit, ax: fit.confidence_ellipse(ax=ax),
    ],
)
def test_a_single_panel_goes_on_the_callers_axes(fit, draw):
    ax = Figure().subplots()
    assert draw(fit, ax).figure is ax.figure
    assert ax.lines
    assert ax.get_ylabel()


def test_contours_of_the_sixth_panel_are_standardized_residuals(fit):
    (panel,) = fit.plot(6).panels
    (points,) = panel.marks_of(Points)
    slopes = [line.y[1] / line.x[1] for line in panel.marks_of(Lines) if len(line.x) == 2]
    size = np.sqrt(np.interp(points.y / points.x, [0, slopes[0] * 100], [0, 0.5**2 * 100]))
    assert_allclose(size, np.abs(fit.rstandard()))


def test_fitted_lines_are_the_predictions_of_each_group(motors):
    fit = lm("log(mpg) ~ factor(am) * log(wt) + hp", motors)
    panel = fit.fitted_lines(interval="prediction")
    assert [key.label for key in panel.marks_of(Legend)[0].keys] == ["0", "1"]
    for am, line, band in zip((0, 1), panel.marks_of(Lines), panel.marks_of(Polygons), strict=True):
        new = pd.DataFrame({"am": am, "wt": np.exp(line.x), "hp": motors["hp"].mean()})
        mean, lower, upper = fit.predict(new, interval="prediction").to_numpy().T
        assert_allclose(
            new["wt"].iloc[[0, -1]], motors["wt"][motors["am"] == am].agg(["min", "max"])
        )
        assert_allclose(line.y, mean)
        assert_allclose(band.outlines[0][:, 1], np.r_[lower, upper[::-1]])


def test_fitted_lines_of_a_glm_are_on_the_responses_scale(motors):
    fit = glm("am ~ poly(wt, 2)", "binomial", motors)
    (line,) = fit.fitted_lines().marks_of(Lines)
    assert_allclose(line.y, fit.predict({"wt": line.x}, type="response"))


def test_the_residual_histogram_and_its_curves_are_densities(fit):
    panel = fit.residual_histogram()
    bars = panel.marks_of(Polygons)[0].outlines
    assert np.ptp(bars, axis=1).prod(axis=1).sum() == pytest.approx(1)
    areas = [np.trapezoid(line.y, line.x) for line in panel.marks_of(Lines)]
    assert_allclose(areas, [1, 1], atol=0.01)


def test_the_best_subset_is_the_top_row(motors):
    (cells,) = rlike.plot(rlike.regsubsets("mpg ~ wt + hp + drat", motors)).marks_of(Cells)
    assert (~np.isnan(cells.shade[:, -1])).tolist() == [True, True, True, False]


def test_tukey_intervals():
    page = rlike.plot(rlike.tukey_hsd(rlike.aov("weight ~ group", rlike.data("PlantGrowth"))))
    _, clear, unclear = page.panels[0].marks_of(Segments)
    assert_allclose([*clear.x0, *clear.x1], [0.1737839, 1.5562161], rtol=1e-6)
    assert unclear.y0.tolist() == [3, 2]


def test_boxcox_marks_the_interval_and_the_peak():
    profile = rlike.boxcox("dist ~ speed", data=rlike.data("cars"))
    marks = profile.page.panels[0].marks_of(Segments)[-1]
    assert_allclose(marks.x0, [0.22, 0.67, 0.42], atol=0.01)


def test_a_square_that_is_already_in_the_model_has_no_test(motors):
    table = lm("mpg ~ am + wt", motors).residual_plots(plot=False).value
    assert table["Test stat"].isna().tolist() == [True, False, False]


def test_too_many_cases_to_simulate_is_said(fit, monkeypatch):
    monkeypatch.setattr(quantile_comparisons, "_MOST_DRAWS", 100)
    with pytest.warns(rlike.RlikeWarning, match="too many cases"):
        assert fit.qq_plot().page.panels[0].marks_of(Polygons)


def test_cases_of_leverage_one_are_left_out_with_a_warning(motors):
    with pytest.warns(rlike.RlikeWarning, match="leverage one:\n  30, 31"):
        page = lm("mpg ~ factor(carb)", motors).plot(range(1, 7))
    assert np.isnan(page.panels[1].marks_of(Points)[0].y).sum() == 2
    assert page.png()


@pytest.mark.parametrize(
    ("draw", "error", "message"),
    [
        (lambda fit: fit.fitted_lines(interval="wide"), RlikeError, "interval"),
        (lambda fit: fit.residual_plot(type="raw"), RlikeError, "type"),
        (lambda fit: fit.qq_plot(line="bent"), RlikeError, "line"),
        (lambda fit: fit.plot(7), RlikeError, "1:6"),
        (lambda fit: fit.plot(ax=object()), RlikeError, "one panel"),
        (lambda fit: fit.av_plot("wtt"), RlikeError, "did you mean 'wt'"),
        (lambda fit: fit.update(". ~ wt * hp").cr_plots(), RlikeError, "interactions"),
        (lambda fit: fit.update(subset="1:3").plot(), RlikeError, "degrees of freedom"),
        (lambda fit: fit.fitted_lines(by="cyl"), RlikeError, "not a variable of the model"),
        (lambda fit: fit.qq_plot(id={"labels": ["a"]}), RlikeError, "32 points but 1 labels"),
        (lambda fit: fit.av_plots(type="Wang"), UnsupportedError, "'type'"),
        (lambda fit: fit.cr_plots(smooth={"k": 3}), UnsupportedError, "'k'"),
        (lambda fit: rlike.av_plots([1, 2]), RlikeError, 'class "lm"'),
    ],
)
def test_bad_requests_are_named(fit, draw, error, message):
    with pytest.raises(error, match=message):
        draw(fit)
