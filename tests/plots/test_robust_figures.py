import numpy as np
import pytest
from matplotlib.figure import Figure

import rlike
from rlike.graphics.marks import Legend, Lines, PointLabels, Points, Polygons


@pytest.fixture
def cars():
    return rlike.data("mtcars")


def test_relplot_draws_both_ellipses_and_names_the_outliers():
    animals = np.log(rlike.data("Animals", package="MASS"))
    found = rlike.relplot("brain ~ body", animals)
    for line, ellipse in zip(found.panel.marks_of(Lines), (found.inner, found.outer), strict=True):
        assert np.column_stack([line.x, line.y])[:-1] == pytest.approx(ellipse)
    assert "Brachiosaurus" in found.out_id
    assert found.panel.marks_of(PointLabels)[0].labels == found.out_id.tolist()
    assert found.figure.axes[0].get_xlabel() == "body"


@pytest.mark.parametrize("rule", [rlike.outmgv, rlike.outpro, rlike.scor, rlike.scor_mgv])
def test_outlier_rules_mark_what_they_flag_on_the_callers_axes(cars, rule):
    ax = Figure().add_subplot()
    found = rule(cars[["hp", "mpg"]], ax=ax)
    everything, flagged = found.panel.marks_of(Points)
    assert everything.x.tolist() == cars.hp.tolist()
    assert flagged.y.tolist() == cars.mpg[found.out_id].tolist()
    assert found.figure is ax.figure


def test_no_figure_is_made_unless_asked_for(cars):
    with pytest.raises(rlike.RlikeError, match="plotit=True"):
        _ = rlike.outmgv(cars.hp, cars.mpg, plotit=False).figure


def test_curves_are_the_estimates(cars):
    line = rlike.tsreg(cars.wt, cars.mpg, plotit=True)
    (drawn,) = line.panel.marks_of(Lines)
    assert drawn.y == pytest.approx(line.coef["(Intercept)"] + line.coef.iloc[1] * drawn.x)
    (drawn,) = rlike.lplot(cars.wt, cars.mpg).panel.marks_of(Lines)
    smooth = rlike.lowess(cars.wt, cars.mpg)
    assert drawn.y == pytest.approx(np.interp(drawn.x, smooth.x, smooth.y))
    (drawn,) = rlike.kerreg(cars.wt, cars.mpg).page.panels[0].marks_of(Lines)
    values = rlike.kerreg(cars.wt, cars.mpg, pyhat=True, pts=drawn.x)
    assert drawn.y == pytest.approx(values.to_numpy(), nan_ok=True)
    (drawn,) = rlike.scatter_smooth(cars.wt, cars.mpg).marks_of(Lines)
    assert drawn.y == pytest.approx(rlike.loess_smooth(cars.wt, cars.mpg).y)


def test_a_fit_with_a_factor_has_a_line_for_each_group(cars):
    fit = rlike.tsreg("mpg ~ wt + factor(cyl)", cars)
    panel = fit.plot()
    assert [key.label for key in panel.marks_of(Legend)[0].keys] == ["4", "6", "8"]
    for line, cyl in zip(panel.marks_of(Lines), (4, 6, 8), strict=True):
        expected = fit.predict({"wt": line.x, "cyl": np.full(len(line.x), cyl)})
        assert line.y == pytest.approx(expected.to_numpy())


def test_an_m_estimate_has_the_diagnostic_plots_on_its_own_scale(cars):
    fit = rlike.rlm("mpg ~ wt", cars)
    first, last = (panel.marks_of(Points)[0] for panel in fit.plot(which=[1, 5]).panels)
    assert first.y == pytest.approx(fit.residuals().to_numpy())
    assert last.x == pytest.approx(fit.leverages)
    assert last.y == pytest.approx(first.y / fit.s / np.sqrt(1 - last.x))


def test_two_predictors_give_a_surface(cars):
    from_lplot = rlike.lplot("mpg ~ wt + hp", cars).panel.marks_of(Polygons)[-1]
    from_fit = rlike.loess("mpg ~ wt + hp", cars).plot().marks_of(Polygons)[-1]
    assert len(from_fit.outlines) > 100
    assert from_lplot.outlines == pytest.approx(from_fit.outlines)
