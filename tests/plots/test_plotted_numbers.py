"""Each panel holds the points, curves and labels that R draws; record_figures.R recorded R's."""

import json
from pathlib import Path

import numpy as np
import pytest

from rlike.graphics.device import log_pages
from rlike.graphics.marks import Lines, PointLabels, Points, Polygons, Segments
from rlike.language import evaluate, global_environment
from rlike.syntax import parse

RECORDED = json.loads(Path(__file__).with_name("figures.json").read_text())


def panels_drawn_by(code):
    log = log_pages()
    for statement in parse("\n".join([*RECORDED["setup"], code])):
        evaluate(statement, global_environment())
    return [panel for page in log.changed() for panel in page.panels]


def close(ours, theirs):
    return np.allclose(ours, theirs, rtol=1e-4, atol=2e-3 * np.ptp(theirs))


def passes_through(panel, curve, x, y):
    inside = (x >= curve.x.min() - 1e-5) & (x <= curve.x.max() + 1e-5)
    across, up = panel.x.linear, panel.y.linear
    heights = np.interp(across(x[inside]), across(curve.x), up(curve.y))
    return inside.mean() > 0.9 and close(heights, up(y[inside]))


def is_line(panel, curve, intercept, slope):
    return np.allclose(panel.y.linear(curve.y), intercept + slope * panel.x.linear(curve.x), 1e-5)


def check_points(panel, theirs):
    clouds = [(mark.x, mark.y) for mark in panel.marks_of(Points)]
    clouds += [(mark.x1, mark.y1) for mark in panel.marks_of(Segments)]
    for cloud in theirs.get("points", []):
        x, y = np.array(cloud["x"]), np.array(cloud["y"])
        # Every point of R's has one of ours on top of it.
        gaps = (
            np.abs(x[:, None] - a) / np.ptp(x) + np.abs(y[:, None] - b) / np.ptp(y)
            for a, b in clouds
        )
        assert min(gap.min(axis=1).max() for gap in gaps) < 1e-5


def check_curves(panel, theirs):
    curves = panel.marks_of(Lines)
    for curve in theirs.get("curves", []):
        x, y = np.array(curve["x"], float), np.array(curve["y"], float)
        shown = (y >= panel.y.low) & (y <= panel.y.high)
        assert not shown.any() or any(
            passes_through(panel, ours, x[shown], y[shown]) for ours in curves
        )
    for intercept, slope in theirs.get("lines", []):
        assert any(is_line(panel, ours, intercept, slope) for ours in curves)
    for band in theirs.get("bands", []):
        (outline,) = panel.marks_of(Polygons)[0].outlines
        assert np.allclose(np.sort(outline[:, 1]), np.sort(band["y"]), rtol=1e-5)


@pytest.mark.filterwarnings("ignore::rlike.RlikeWarning")
@pytest.mark.parametrize("code", RECORDED["figures"])
def test_figure_says_what_r_does(code):
    for panel, theirs in zip(panels_drawn_by(code), RECORDED["figures"][code], strict=True):
        check_points(panel, theirs)
        check_curves(panel, theirs)
        ours = {label for mark in panel.marks_of(PointLabels) for label in mark.labels}
        labels = {label for labels in theirs.get("labels", []) for label in labels}
        assert ours == labels - {"Cook's distance", "Data", "Model"}
