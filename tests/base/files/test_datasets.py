import pytest

from rlike import RlikeError, data
from rlike.base.files.datasets import dataset_names, load_dataset
from rlike.base.files.stray_words import check_not_spoilt_numbers


@pytest.mark.parametrize("package", ["datasets", "MASS", "carData", "faraway", "boot", "ISLR"])
def test_every_frame_is_whole_and_fit_for_a_model(package):
    values = [load_dataset(package, name) for name in dataset_names(package)]
    frames = [value for value in values if value.is_frame]
    assert len(frames) >= 10
    for frame in frames:
        for name, column in zip(frame.names, frame.data, strict=True):
            assert column.n_rows == frame.n_rows
            check_not_spoilt_numbers(name, column)


def test_python_gets_types_levels_and_row_names():
    assert data("mtcars").loc["Valiant", "wt"] == 3.46
    assert data("cars").index.tolist() == list(range(1, 51))
    assert data("warpbreaks")["tension"].cat.categories.tolist() == ["L", "M", "H"]
    assert data("esoph")["agegp"].cat.ordered
    assert data("airquality")["Ozone"].isna().sum() == 37
    assert data("Prestige", package="car").shape == (102, 6)
    assert data("state")["state.x77"].loc["Texas", "Area"] == 262134


def test_a_change_to_the_result_does_not_reach_the_next_caller():
    cars = data("cars")
    cars.iloc[0, 0] = 99
    assert data("cars").iloc[0, 0] == 4


@pytest.mark.parametrize(
    ("name", "package", "message"),
    [
        ("mtcar", None, "did you mean 'mtcars'"),
        ("Boston", "boot", "it is in package 'MASS'"),
        ("Heights", "alr4", "no data of package 'alr4'"),
    ],
)
def test_an_unknown_name_is_explained(name, package, message):
    with pytest.raises(RlikeError, match=message):
        data(name, package)
