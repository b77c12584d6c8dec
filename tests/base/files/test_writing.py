from pathlib import Path

import pandas as pd
import pytest

from rlike import RlikeError, data, read_csv, write_csv
from rlike.base.atomic_files import replacing


def test_a_frame_comes_back_as_it_was_written():
    write_csv(data("swiss"), Path("swiss.csv"))
    pd.testing.assert_frame_equal(read_csv("swiss.csv", row_names=1), data("swiss"))


def test_a_failed_write_leaves_the_old_file_and_nothing_else():
    Path("kept.csv").write_text("good")
    with pytest.raises(KeyboardInterrupt), replacing("kept.csv") as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    with pytest.raises(RlikeError, match=r"cannot write 'kept\.csv'"):
        write_csv(pd.DataFrame({"name": ["Łukasz"]}), "kept.csv", file_encoding="latin1")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("kept.csv", "good")]


def test_a_missing_folder_is_named():
    with pytest.raises(RlikeError, match=r"cannot write 'nowhere/out\.csv'"):
        write_csv(data("cars"), "nowhere/out.csv")
