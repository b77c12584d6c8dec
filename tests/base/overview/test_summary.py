import numpy as np
import pandas as pd

from rlike import summary


def test_a_series_gives_six_numbers_and_its_missing_count():
    result = summary(pd.Series([1, 2, np.nan, 4, 8]))
    assert result.tolist() == [1, 1.75, 3, 3.75, 5, 8, 1]
    assert repr(result).splitlines()[1].split() == [
        "1.00",
        "1.75",
        "3.00",
        "3.75",
        "5.00",
        "8.00",
        "1",
    ]


def test_a_categorical_gives_counts():
    result = summary(pd.Categorical(["u", "v", "u", None], ["v", "u", "w"]))
    assert result.to_dict() == {"v": 1, "u": 2, "w": 0, "NA's": 1}


def test_a_frame_prints_the_same_after_pandas_has_used_it():
    result = summary(pd.DataFrame({"x": [1.0, 3.0], "s": ["a", "b"]}))
    text = repr(result)
    assert text.splitlines()[1] == " Min.   :1.0   Length:2          "
    assert result.shape == (6, 2)
    assert repr(result) == text
