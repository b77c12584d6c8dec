"""What reaches matplotlib."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.text import Text

import rlike
from rlike import plot
from rlike.graphics.device import current_panel
from rlike.graphics.marks import PointLabels

EVERY_MARK = """
par(mfrow = c(2, 2))
plot(1:26, pch = c(0:24, 65), log = "x", sub = "s", main = "m")
arrows(2, 2, 9, 9, code = 3); rug(1:5, side = 2); grid(); box(); axis(3); axis(1, 3, "t")
mtext(c("a", "b"), side = 3:4); text(5, 5, "t", pos = 1); mtext("o", outer = TRUE)
legend(2, 20, c("a", "b"), pch = 1, lty = 1); legend("top", "c", fill = 2)
x <- 1:5; image(x, x, outer(x, x)); contour(x, x, outer(x, x), add = TRUE)
persp(x, x, outer(x, x), ticktype = "detailed")
boxplot(len ~ supp, ToothGrowth, notch = TRUE, horizontal = TRUE)
"""


def shown_texts(figure):
    figure.draw_without_rendering()
    return [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]


def overlap(texts):
    boxes = [Text.get_window_extent(text) for text in texts]
    return any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_every_kind_of_mark_is_painted_inside_the_page():
    rlike.r(EVERY_MARK)
    figure = current_panel().figure
    assert current_panel().png().startswith(b"\x89PNG")
    for ax in figure.axes:
        box = ax.get_tightbbox()
        assert figure.bbox.contains(*box.p0)
        assert figure.bbox.contains(*box.p1)


def test_text_stays_text():
    label = r"$5 <b> \nosuchcommand{ $6"
    plot([1, 2], main=label, xlab=label)
    rlike.text(1.5, 1.5, label)
    rlike.axis(3, at=1.5, labels=label)
    figure = rlike.legend("top", ["_" + label], title=label, pch="$").figure
    texts = [text for text in shown_texts(figure) if "<b>" in text.get_text()]
    assert len(texts) == 6
    assert all(text.get_text().replace(r"\$", "$").endswith(label) for text in texts)


@pytest.mark.parametrize(
    ("code", "typeset"),
    [
        ("hat(beta)[1]", r"${\hat{\beta }}_{\mathrm{1}}$"),
        ("R^2 == 0.5", r"${\mathrm{R}}^{\mathrm{2}}=\mathrm{0.5}$"),
        ('paste("a $_", sigma)', r"$\mathrm{a\ \$\_}\sigma $"),
        ("frac(sqrt(x), bar(y)) %+-% f(a, -b)", r"\frac{\sqrt{\mathrm{x}}}"),
        (r'italic("\\ ^ ~ {} % # \' [é] &") ~ d$x', r"\mathit{\backslash "),
        ('atop(sum(x, i, n), group("|", e, "|"))', r"\sum_"),
    ],
)
def test_expressions_are_typeset(code, typeset):
    rlike.r(f"plot(1, xlab = expression({code}))")
    assert any(typeset in text.get_text() for text in shown_texts(current_panel().figure))


def test_labels_of_close_points_are_moved_apart():
    x = np.linspace(0.99, 1, 6)
    panel = plot([0, 1], [0, 1]).add(PointLabels(x, x, [f"case number {n}" for n in range(6)]))
    labels = [text for text in shown_texts(panel.figure) if text.get_text().startswith("case")]
    assert len(labels) == 6
    assert not overlap(labels)


def test_long_names_on_an_axis_are_slanted_and_all_kept():
    names = [f"a rather long name {n}" for n in range(8)]
    ax = rlike.barplot(range(1, 9), names_arg=names).figure.axes[0]
    assert [(label.get_text(), label.get_rotation()) for label in ax.get_xticklabels()] == [
        (name, 40) for name in names
    ]


def test_ticks_are_written_in_full():
    ax = plot([2000.1, 2000.4], [1e5, 3e5]).ax
    assert "2000.20" in [label.get_text() for label in ax.get_xticklabels()]
    assert "200000" in [label.get_text() for label in ax.get_yticklabels()]


def test_a_crowd_is_thinned_but_keeps_its_outliers():
    x, y = np.random.default_rng(1).normal(size=(2, 200_000))
    x[:3], y[:3] = [9, -8, 0], [9, 7, -10]
    (cloud,) = plot(x, y).ax.collections
    shown = cloud.get_offsets().tolist()
    assert len(shown) < 20_000
    assert all(point in shown for point in ([9, 9], [-8, 7], [0, -10]))


def test_a_crowd_of_spikes_keeps_the_tallest():
    heights = np.random.default_rng(1).normal(size=50_000)
    drawn = np.concatenate([line.get_ydata() for line in plot(heights, type="h").ax.lines])
    assert (np.nanmin(drawn), np.nanmax(drawn)) == (heights.min(), heights.max())
    assert len(drawn) < 10_000
