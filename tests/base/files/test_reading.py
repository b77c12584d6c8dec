import gzip
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rlike import RlikeError, UnsupportedError, read_csv, read_table

CLEAN = 'name,effort,n\nZoë,1.5,1\n"Al, jr",33.25,2\nBo,4,3\n'
EXPECTED = pd.DataFrame(
    {"name": ["Zoë", "Al, jr", "Bo"], "effort": [1.5, 33.25, 4], "n": [1, 2, 3]}, index=[1, 2, 3]
)


def saved(text, encoding="utf-8"):
    path = Path("data.csv")
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        "\n" + CLEAN.replace("\nBo", "\n\n  \nBo") + "\n",
        ",,\n" + CLEAN.replace("\nBo", "\n,,\nBo") + ",,\n,,",
        "name;effort;n\nZoë;1,5;1\nAl, jr;33,25;2\n;;\nBo;4;3\n",
        "name;effort;n\nZoë;1.5;1\nAl, jr;33.25;2\nBo;4;3\n",
        "name\teffort\tn\nZoë\t1.5\t1\nAl, jr\t33.25\t2\nBo\t4\t3\n",
    ],
)
def test_ways_of_saving_give_the_clean_result(text):
    pd.testing.assert_frame_equal(read_csv(saved(text)), EXPECTED)


def test_other_sources():
    Path("data.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert read_csv("data.csv.gz").equals(EXPECTED)
    assert read_csv(io.StringIO(CLEAN)).equals(EXPECTED)


def test_a_changed_reading_is_reported(capsys):
    read_csv(text="a;b\n1,5;2\n;\n")
    notes = capsys.readouterr().err
    assert "semicolons and decimal commas" in notes
    assert "1 empty row" in notes


def test_semicolons_inside_text_are_left_alone():
    assert read_csv(text="a;b,c\nx;y,1\nz;w,2").columns.tolist() == ["a.b", "c"]
    assert read_csv(text="id,codes\n" + "1,3;4\n" * 9)["codes"].tolist() == ["3;4"] * 9
    assert read_csv(text="tags\n" + "a;b\n" * 9)["tags"].tolist() == ["a;b"] * 9
    assert read_csv(text='a,b\n1,"x\n,\ny"\n,\n')["b"].tolist() == ["x\n,\ny"]


@pytest.mark.parametrize("title", ["Effort\n", "Effort,,\n", "Effort\n\n", "Made,2024\nBy,me\n"])
def test_a_title_is_met_with_the_skip_to_pass(title):
    lines = title.count("\n")
    with pytest.raises(RlikeError, match=f"skip = {lines}"):
        read_csv(saved(title + CLEAN))
    assert read_csv("data.csv", skip=lines).equals(EXPECTED)


@pytest.mark.parametrize("encoding", ["latin1", "UTF-16"])
def test_another_encoding_is_met_with_the_argument_to_pass(encoding):
    with pytest.raises(RlikeError, match="fileEncoding"):
        read_csv(saved(CLEAN, encoding))
    assert read_csv("data.csv", file_encoding=encoding).equals(EXPECTED)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no lines available"),
        ("a,b\n" + "1,2\n" * 8 + "1,2,3\n", "line 10 did not have 2 elements but 3"),
        ("a,b\n1,2\n3,4,5\n", "line 3 has one more field"),
        ("a,b\n1,2,\n3,4,\n", "end with a separator"),
        ("a,b\n1,2,3,4\n", "more columns than column names"),
        ('a,b\n1,2\n"3,4\n5,6\n', "line 3 is never closed"),
        ("a;b\n1.234;2\n", "1.234 could have a decimal or a thousands mark"),
        ("a,b\nx,1,2\nx,3,4\n", "duplicate 'row.names'"),
    ],
)
def test_a_damaged_file_names_the_cause(text, message):
    with pytest.raises(RlikeError, match=message):
        read_csv(saved(text))


def test_a_short_line_needs_fill():
    with pytest.raises(RlikeError, match=r"line 3 did not have 2 .* fill = TRUE"):
        read_table(text="1 2\n# note\n3\n")


def test_a_field_that_is_not_of_the_declared_class_is_named():
    with pytest.raises(RlikeError, match=r"column 'n', row 2 is \"2.5\""):
        read_csv(text="n\n1\n2.5", col_classes={"n": "integer"})


def test_a_missing_file_offers_the_nearest():
    saved(CLEAN)
    with pytest.raises(RlikeError, match=r"did you mean 'data\.csv'"):
        read_csv("Data.cvs")


def test_a_url_is_refused():
    with pytest.raises(UnsupportedError, match="does not open the network"):
        read_csv("https://example.invalid/data.csv")


@pytest.mark.parametrize("last", ["7", "7.0", "NA", "", "NaN", "true", "0x1F", "3000000000", "n/a"])
def test_a_long_file_has_the_types_of_a_short_one(last):
    def read(repeats):
        rows = "1,0.1,x,T\n,NA,,F\n" * repeats
        return read_csv(text=f"a,b,c,d\n{rows}{last},{last},z,{last}\n").tail(3)

    pd.testing.assert_frame_equal(read(600).reset_index(drop=True), read(1).reset_index(drop=True))


def test_a_long_file_keeps_every_digit():
    numbers = np.random.default_rng(1).normal(size=1500)
    text = "x\n" + "\n".join(map(repr, numbers.tolist()))
    np.testing.assert_allclose(read_csv(text=text)["x"], numbers, rtol=1e-15)
