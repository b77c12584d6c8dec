"""Reading and writing files, and the data sets that ship with rlike."""

from rlike.base.files import lines, paths, serialized
from rlike.base.files.datasets import data
from rlike.base.files.reading import read_csv, read_csv2, read_delim, read_delim2, read_table
from rlike.base.files.serialized import read_rds
from rlike.base.files.writing import write_csv, write_csv2, write_table

__all__ = [
    "data",
    "read_csv",
    "read_csv2",
    "read_delim",
    "read_delim2",
    "read_rds",
    "read_table",
    "write_csv",
    "write_csv2",
    "write_table",
]
