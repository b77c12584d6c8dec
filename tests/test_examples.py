"""Both lectures run whole, from R and from Python, and print the figures on their slides."""

import re
import runpy
import sys
from pathlib import Path

import pandas as pd
import pytest

from rlike.cli import main

EXAMPLES = Path(__file__).parent.parent / "examples"
FIRST_LECTURE = "0.80 0.64 2.22 4.951 2.225 2.9333 2.2222 2.488"
# As the slides print them, but for their misprints, in the order that the examples reach them.
SECOND_LECTURE = """
    1.9448 0.57   5.887 0.912   0.760 0.28
    0.25 0.41   0.059 0.67   0.64 0.18   0.22 0.33   0.045 0.56   0.61 0.17
    0.90   0.407 0.276   -0.44 0.97 0.441   0.91 6.29 3.0144   17.22 0.002533   16 21
    -3.1804 0.4895 0.7534 -0.1049 0.631 0.481   4.0551 0.044   -0.33   7 16
    -4.1907 0.7089 0.390 -0.1976 0.4219 0.5876
    -3.646 2.8032 -1.301 0.2057   -2.722 3.7120 -0.733 0.4705   0.7553 3.7311 0.202 0.8413
    1.3364 0.6680 2.000 0.0569   0.3217 0.2839 1.133 0.2683   -0.7094 0.8775 -0.808 0.4268
    -1.1025 0.8165 -1.350 0.1895   0.6292 0.4405 1.428 0.1660   0.2763 0.4095 0.675 0.5063"""


@pytest.fixture(params=["R", "py"])
def run(request, capsys, monkeypatch):
    def run(lecture, *arguments):
        command = [str(EXAMPLES / f"{lecture}.{request.param}"), *map(str, arguments)]
        if request.param == "R":
            assert main(["run", *command]) == 0
        else:
            monkeypatch.setattr(sys, "argv", command)
            runpy.run_path(command[0])
        return capsys.readouterr().out

    return run


def figures_missing_from(output, figures):
    """Those from the first that no later number of the output rounds to."""
    printed = (float(each) for each in re.findall(r"-?\d+\.?\d*(?:e[-+]\d+)?", output))
    wanted = figures.split()
    for at, figure in enumerate(wanted):
        half_a_digit = 0.5001 * 10 ** -len(figure.partition(".")[2]) if "." in figure else 0
        if not any(abs(number - float(figure)) <= half_a_digit for number in printed):
            return wanted[at:]
    return []


def test_the_first_lecture(run):
    assert figures_missing_from(run("correlation"), FIRST_LECTURE) == []
    assert len(list(Path().glob("*.png"))) == 1


def test_the_second_lecture_on_the_simulated_table(run):
    Path("examples").symlink_to(EXAMPLES)
    output = run("effort")
    assert output.startswith("Data: simulated_projects.csv")
    assert "co3:log(loc)" in output
    assert len(list(Path().glob("*.png")) + list(Path().glob("effort-figures/*.png"))) > 20


def test_the_second_lecture_on_the_real_table(run, outside):
    projects = pd.read_csv(outside / "iclbt.csv")
    projects.loc[15, "dur"] = 27.2  # The slides' figures come out only with this duration.
    projects.to_csv("projects.csv", index=False)
    assert figures_missing_from(run("effort", "projects.csv"), SECOND_LECTURE) == []


def test_the_simulated_table_is_what_its_script_makes():
    assert main(["run", str(EXAMPLES / "simulate_projects.R")]) == 0
    name = "simulated_projects.csv"
    assert Path(name).read_text() == (EXAMPLES / name).read_text()
