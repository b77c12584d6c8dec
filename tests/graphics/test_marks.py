"""What the base functions put on a panel."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rlike
from rlike import RlikeError, RlikeWarning, UnsupportedError, abline, legend, plot
from rlike.graphics.device import current_panel
from rlike.graphics.marks import Axis, Legend, Lines, Points, Polygons, Segments, Texts, Title


def drawn(code):
    rlike.r(code)
    return current_panel()


def titles(panel):
    return {title.role: title.text for title in panel.marks_of(Title)}


def test_a_formula_takes_parameters_from_its_data_and_subset():
    panel = drawn(
        "plot(mpg ~ log(wt), mtcars, subset = hp > 240, col = gear, pch = 'x', sub = 's')"
    )
    (points,) = panel.marks_of(Points)
    assert_allclose(points.y, [14.3, 13.3, 15.8, 15.0])
    assert_array_equal(points.colour, ["#61D04F", "#61D04F", "#28E2E5", "#28E2E5"])
    assert points.symbol == ord("x")
    assert titles(panel) == {"xlab": "log(wt)", "ylab": "mpg", "sub": "s"}


def test_a_fit_from_python_draws_its_line():
    cars = rlike.data("cars")
    plot("dist ~ speed", cars)
    (line,) = abline(rlike.lm("dist ~ speed", cars), lty="dotted").marks_of(Lines)
    assert_allclose(line.y, -17.579095 + 3.932409 * line.x, rtol=1e-5)
    assert line.pen.dash == (1, 3)


def test_series_lend_their_names_to_the_axes():
    table = pd.DataFrame({"height": [1.0, 2], "weight": [3.0, 4]})
    panel = plot(table["height"], table["weight"])
    assert titles(panel) == {"xlab": "table$height", "ylab": "table$weight"}


def test_a_line_on_log_axes_is_in_logarithms():
    plot([1, 100], [1, 100], log="xy")
    (line,) = abline(1, 2).marks_of(Lines)
    assert_allclose(line.y, 10 * line.x**2)


def test_steps_and_spikes():
    (steps,) = plot([1, 2, 3], [5, 6, 4], "s").marks_of(Lines)
    assert (steps.x.tolist(), steps.y.tolist()) == ([1, 2, 2, 3, 3], [5, 5, 6, 6, 4])
    (spikes,) = plot([5, 6], type="h").marks_of(Segments)
    assert (spikes.y0.tolist(), spikes.y1.tolist()) == ([0, 0], [5, 6])


def test_histogram_bars_are_densities_when_asked():
    (bars,) = drawn("hist(c(1, 2, 2, 5), c(0, 2, 6), prob = TRUE)").marks_of(Polygons)
    assert_allclose(bars.outlines.max(axis=1), [[2, 0.375], [6, 0.0625]])


def test_a_factor_gives_boxes_with_its_outliers():
    panel = drawn("plot(weight ~ group, PlantGrowth)")
    assert panel.marks_of(Axis)[0].labels == ["ctrl", "trt1", "trt2"]
    (outliers,) = panel.marks_of(Points)
    assert (outliers.x.tolist(), outliers.y.tolist()) == ([2], [6.03])


def test_stacked_bars():
    (bars,) = drawn("barplot(matrix(1:4, 2))").marks_of(Polygons)
    assert_allclose(bars.outlines[:, 1:3, 1], [[0, 1], [1, 3], [0, 3], [3, 7]])


def test_interaction_plot_joins_cell_means():
    panel = drawn("with(warpbreaks, interaction.plot(tension, wool, breaks))")
    assert_allclose(panel.marks_of(Lines)[0].y, [44.55556, 24, 24.55556], rtol=1e-6)
    assert [key.label for key in panel.marks_of(Legend)[0].keys] == ["A", "B"]


def test_a_panel_function_draws_in_its_own_cell():
    code = """pairs(trees, upper.panel = function(x, y) {
        par(usr = c(0, 1, 0, 1))
        text(0.5, 0.5, round(cor(x, y), 2))
    })"""
    panels = drawn(code).page.panels
    labels = [text.labels[0] for panel in panels for text in panel.marks_of(Texts)]
    assert labels == ["Girth", "0.52", "0.97", "Height", "0.6", "Volume"]


def test_coplot_ranges_are_rs():
    panels = drawn("coplot(mpg ~ wt | hp, mtcars, number = 3)").page.panels
    assert [len(panel.marks_of(Points)[0].x) for panel in panels] == [17, 17, 17]


def test_legend_entries_recycle():
    plot([1, 2])
    panel = legend("topl", ["a", "b", "c"], col=["red", "blue"], lty=[1, None, 2], pch=[None, 2])
    (box,) = panel.marks_of(Legend)
    assert box.place == "topleft"
    assert [(key.colour, key.pen.dash, key.symbol) for key in box.keys] == [
        ("#FF0000", (), None),
        ("#0000FF", None, 2),
        ("#FF0000", (4, 4), None),
    ]


def test_panel_first_goes_under_the_points():
    panel = drawn("plot(1:3, panel.first = abline(h = 2))")
    assert [type(mark) for mark in panel.marks[-2:]] == [Segments, Points]


def test_a_cosmetic_parameter_warns_and_another_is_refused():
    with pytest.warns(RlikeWarning, match="'family' is not supported"):
        plot([1, 2], family="serif")
    with pytest.raises(UnsupportedError, match="did you mean 'col'"):
        plot([1, 2], color="red")
    with pytest.raises(UnsupportedError, match="'fuzz'"):
        rlike.r("hist(1:3, fuzz = 0)")
    with pytest.warns(RlikeWarning, match='"colour" is not a graphical parameter'):
        rlike.r("plot(1:3, colour = 2)")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("plot(1:3, 1:2)", "lengths differ"),
        ("plot(c(NA, NaN))", "no finite values"),
        ("plot(1:3, c('a', 'b', 'c'))", "use factor"),
        ("plot(1:3, col = 'bleu')", "did you mean 'blue'"),
        ("plot(1:3, type = 'z')", "invalid plot type"),
        ("plot(1:3, xlim = 1)", "two finite numbers"),
        ("plot(1:3, type = 'l', lty = 'dashes')", "invalid line type"),
        ("hist(letters)", "must be numeric"),
        ("hist(1:9, breaks = 1:3)", "do not span"),
        ("density(c(1, NA))", "missing values"),
        ("density(precip, bw = 'ucv')", "'ucv' is not supported"),
        ("curve(y + 1)", "containing 'x'"),
    ],
)
def test_bad_input_is_named(code, message):
    with pytest.raises(RlikeError, match=message):
        rlike.r(code)


def test_values_that_a_log_axis_cannot_show_are_counted():
    with pytest.warns(RlikeWarning, match="2 y values <= 0"):
        panel = plot(np.array([-1, 0, 1, 10]), log="y")
    assert panel.y.low > 0


def test_dates_and_times_are_written_on_their_axis():
    days = plot(pd.date_range("2020-01-01", periods=30), range(30)).marks_of(Axis)[0]
    assert pd.to_datetime(days.at, unit="D").strftime("%Y-%m-%d").tolist() == days.labels
    hours = plot(pd.date_range("2020-01-01", periods=4, freq="h"), range(4)).marks_of(Axis)[0]
    assert hours.labels[-1] == "2020-01-01\n03:00"
