"""Draw the figures of docs/figures.md:  python -m tools.make_gallery"""

import io
from pathlib import Path

from PIL import Image

import rlike

FOLDER = Path(__file__).parent.parent / "docs" / "gallery"


def figures():
    prestige = rlike.data("Prestige")
    fit = rlike.lm("prestige ~ log(income) + education + type", prestige)
    yield "diagnostics", fit.plot()
    yield "fitted-lines", fit.fitted_lines()
    yield "influence", fit.influence_plot()
    yield "quantiles", fit.qq_plot()
    yield "residual-histogram", fit.residual_histogram()
    yield "added-variables", fit.av_plots()
    yield "components", fit.cr_plots()
    yield "scatterplot", rlike.scatterplot("prestige ~ income", prestige, id=True)
    yield "matrix", rlike.scatterplot_matrix("~ prestige + income + education | type", prestige)
    x = rlike.rnorm(1_000_000)
    y = x + rlike.rt(1_000_000, 6)
    yield "million", rlike.plot(x, y)


def main():
    rlike.set_seed(1)
    for name, figure in figures():
        image = io.BytesIO()
        figure.save(image, format="png", dpi=90)
        # A palette of 128 colours makes the files a third of the size.
        small = Image.open(image).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE)
        small.save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
