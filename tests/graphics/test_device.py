import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest
from matplotlib.figure import Figure
from PIL import Image

import rlike
from rlike import RlikeError, abline, dev_off, hist, layout, par, pdf, plot, png, svg, title
from rlike.graphics.device import close_devices, log_pages, save_under_new_name
from rlike.graphics.page import Region
from rlike.graphics.window import Window


def test_plots_fill_a_grid_and_then_start_a_page():
    par(mfcol=(2, 2))
    panels = [plot([1, 2]) for _ in range(5)]
    assert panels[1].region == Region(0, 0.5, 0, 0.5)
    assert [panel.page is panels[0].page for panel in panels] == [True] * 4 + [False]


def test_old_parameters_can_be_restored():
    old = par(mfrow=(1, 2), pch=19)
    assert list(par("mfrow")) == [1, 2]
    par(old)
    assert (list(par("mfrow")), par("pch")) == ([1, 1], 1)


def test_layout_joins_cells():
    layout(rlike.r("matrix(c(1, 1, 2, 3), 2)"), widths=[3, 1])
    assert plot([1]).region == Region(0, 0.75, 0, 1)


def test_new_draws_over_the_last_panel():
    first = plot([1, 2])
    par(new=True)
    second = plot([10, 20])
    assert second.page is first.page
    assert second.ax.get_position().bounds == pytest.approx(first.ax.get_position().bounds)


def test_log_reports_each_change_once_and_finished_pages():
    log = log_pages()
    first = plot([1, 2]).page
    assert (log.changed(), log.changed(), log.take_finished()) == ([first], [], [])
    abline(h=1)
    second = plot([3]).page
    assert (log.changed(), log.take_finished()) == ([first, second], [first])
    close_devices()
    assert log.take_finished() == [second]


def test_saving_never_overwrites():
    Path("run-1.png").write_text("mine")
    assert save_under_new_name(plot([1, 2]).page, Path("run")) == Path("run-2.png")
    assert Path("run-1.png").read_text() == "mine"


def test_png_numbers_its_pages_and_has_the_size_asked_for():
    png("page%02d.png", 3, 2, units="in", res=50)
    plot([1, 2])
    hist([1, 2, 2])
    dev_off()
    assert [Image.open(f"page0{n}.png").size for n in (1, 2)] == [(150, 100)] * 2


def test_pdf_holds_every_page():
    pdf("all.pdf")
    plot([1, 2])
    plot([2, 1])
    dev_off()
    assert b"/Count 2" in Path("all.pdf").read_bytes()


def test_a_device_with_no_plot_leaves_an_old_file_alone():
    Path("kept.svg").write_text("mine")
    svg("kept.svg")
    dev_off()
    assert Path("kept.svg").read_text() == "mine"


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: abline(h=1), "plot.new has not been called"),
        (dev_off, "null device"),
        (lambda: png("no/such/folder.png"), "folder does not exist"),
        (lambda: png("big.png", 1e6, 1e6), "pixels"),
        (lambda: par(mfrow=(1000, 1000)), "panels"),
        (lambda: plot([1], ax=[1]), "one matplotlib Axes"),
        (lambda: hist([1, 2], plot=False).figure, "nothing was drawn"),
    ],
)
def test_misuse_is_named(action, message):
    with pytest.raises(RlikeError, match=message):
        action()


def test_a_held_figure_gets_later_marks_and_keeps_its_owners_changes():
    panel = plot([1, 2])
    figure = panel.figure
    panel.ax.set_xlabel("mine")
    abline(0, 1)
    title("later")
    (ax,) = figure.axes
    assert (len(ax.lines), ax.get_title(), ax.get_xlabel()) == (1, "later", "mine")


def test_drawing_on_the_callers_axes():
    figure = Figure()
    left, right = figure.subplots(1, 2)
    place, settings = left.get_position().bounds, dict(matplotlib.rcParams)
    result = plot([1, 2], [3, 4], ax=left)
    abline(2, 1)
    abline(0, 1, ax=right)
    assert result.figure is figure
    assert (len(left.collections), len(left.lines), len(right.lines)) == (1, 1, 1)
    assert (left.get_position().bounds, dict(matplotlib.rcParams)) == (place, settings)


def test_jupyter_gets_an_image():
    assert hist([1, 2, 2])._repr_png_().startswith(b"\x89PNG")


def test_without_a_display_there_is_no_window(monkeypatch):
    monkeypatch.setitem(matplotlib.rcParams, "backend", "agg")
    assert not Window().show(plot([1, 2]).page)


def test_imports_are_lean_and_a_file_left_open_is_written_at_exit(tmp_path):
    code = (
        "import sys, rlike; panel = rlike.plot([1, 2]); assert 'matplotlib' not in sys.modules;"
        "panel.png(); assert 'matplotlib.pyplot' not in sys.modules;"
        "rlike.pdf(sys.argv[1]); rlike.plot([1, 2])"
    )
    command = [sys.executable, "-c", code, tmp_path / "open.pdf"]
    subprocess.run(command, cwd=Path(rlike.__file__).parents[1], check=True)
    assert b"/Count 1" in Path("open.pdf").read_bytes()


def test_a_copy_goes_to_a_file_and_the_screen_stays_current():
    rlike.r("plot(1:3); dev.print(png, 'copy.png', 90, 80); dev.copy2pdf(file = 'copy.pdf')")
    assert Image.open("copy.png").size == (90, 80)
    assert b"/Count 1" in Path("copy.pdf").read_bytes()
    assert abline(h=2).page.inches == (6.6, 5.2)
