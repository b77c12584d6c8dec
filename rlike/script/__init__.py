"""Running R code: files, the console, transcripts, and `r()` from Python."""

from rlike.script import documents
from rlike.script.embedding import r
from rlike.script.namespace import R
from rlike.script.notebook import load_ipython_extension

__all__ = ["R", "load_ipython_extension", "r"]
