"""A running R process that takes data from Python and times code on it."""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from rlike.syntax import quote_text
from rlike.values import RowNames, as_strings, to_r

_TIMER = """
.time <- function(code, budget) {
  run <- eval(call("function", NULL, code), globalenv())
  clock <- function(count) {
    start <- Sys.time()
    for (i in seq_len(count)) .result <<- run()
    as.numeric(Sys.time() - start, units = "secs") / count
  }
  set.seed(1)
  before <- proc.time()
  best <- clock(1)
  result <<- .result
  if (best < 3 * budget) best <- min(best, clock(1))
  count <- max(1, floor(0.01 / max(best, 1e-6)))
  for (round in seq_len(min(5, floor(budget / (count * best))))) best <- min(best, clock(count))
  spent <- proc.time() - before
  c(best, abs(spent[[1]] + spent[[2]] - spent[[3]]) > 0.05 * spent[[3]] + 0.003)
}
pdf(NULL)
"""
_END = "<<end>>"


class RFailure(Exception):
    pass


class RealR:
    def __init__(self, threads):
        self.folder = tempfile.TemporaryDirectory()
        self.process = subprocess.Popen(
            [os.environ.get("RLIKE_R", "R"), "--no-echo", "--no-save"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": str(threads), "LC_ALL": "C.UTF-8"},
            encoding="utf-8",
        )
        self.files = 0
        self.run(f"{_TIMER}\nfixest::setFixest_nthreads({threads}); NULL")

    def close(self):
        self.process.communicate("q()\n")
        self.folder.cleanup()

    def run(self, code):
        """The numbers that some code gives, if it gives numbers."""
        script, numbers = self._new_file(), self._new_file()
        script.write_text(code, encoding="utf-8")
        self.process.stdin.write(
            f"sink(nullfile()); .outcome <- try({{ .x <- source('{script}')$value; "
            f"writeBin(if (is.numeric(.x) || is.logical(.x)) as.double(.x) else 0[0], '{numbers}') "
            f"}}, silent = TRUE); sink(); cat(.outcome, '\\n{_END}\\n', sep = '')\n"
        )
        self.process.stdin.flush()
        lines = []
        while (line := self.process.stdout.readline()) and line.strip() != _END:
            lines.append(line)
        if complaint := "".join(lines).strip():
            raise RFailure(complaint)
        return np.fromfile(numbers)

    def define(self, variables):
        for path in Path(self.folder.name).iterdir():
            path.unlink()
        lines = (f"{name} <- {self._reader(to_r(value))}" for name, value in variables.items())
        self.run("rm(list = ls(), .result)\n" + "\n".join(lines) + "\nNULL")

    def seconds(self, code, budget):
        """The best time, and whether processor and clock time differed, as they do with threads."""
        return self.run(f".time(quote({{ {code} }}), {budget})")

    def answer(self, answer):
        """Some numbers from the result of the code that was timed last."""
        return self.run(f"as.numeric(unlist({{ {answer} }}))")

    def _new_file(self):
        self.files += 1
        return Path(self.folder.name, str(self.files))

    def _reader(self, value):
        """R code that reads the value back from files."""
        if isinstance(value, RowNames) and value.automatic:
            return f"c(NA, -{len(value)}L)"
        path = self._new_file()
        if value.kind == "list":
            code = f"list({', '.join(map(self._reader, value.data))})"
        elif value.kind == "character":
            path.write_text("".join(f"{text or 'NA'}\n" for text in as_strings(value)))
            code = f"scan('{path}', '', sep = '\\n', quiet = TRUE)"
        else:
            value.data.tofile(path)
            code = f"as.{value.kind}(readBin('{path}', 'double', {len(value)}))"
        attrs = (f", {quote_text(k)} = {self._reader(v)}" for k, v in value.attrs.items())
        return f"structure({code}{''.join(attrs)})"
