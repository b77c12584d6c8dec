"""Running R code: files, the console, transcripts, and `r()` from Python."""

from rlike.script.embedding import r

__all__ = ["r"]
