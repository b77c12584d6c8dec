"""Records R's formal arguments for every function and method that rlike binds.

python -m tests.record_formals
"""

import json
from pathlib import Path

from rlike.language import Builtin
from rlike.language.binder import METHODS
from rlike.language.library import PACKAGES
from rlike.syntax import quote_text
from tests.record import run_r

RECORD = Path(__file__).with_name("formals.json")
LOOK_UP = """
packages <- c("splines", "faraway", "boot", "MASS", "leaps", "lmtest", "sandwich", "broom", "car")
for (package in packages) suppressMessages(library(package, character.only = TRUE))
show <- function(key, package, generic, classes) {
  home <- if (package %in% packages) asNamespace(package) else as.environment("package:stats")
  found <- lapply(classes, function(class) getS3method(generic, class, TRUE, home))
  plain <- if ("default" %in% classes) get0(generic, home, mode = "function")
  f <- Filter(is.function, c(found, plain))
  if (!length(f) || is.null(args(f[[1]]))) return(invisible())
  constant <- function(d) if (!missing(d) && is.atomic(d) && length(d) == 1 && !is.na(d)) d
  formals <- lapply(formals(args(f[[1]])), constant)
  json <- jsonlite::toJSON(formals, auto_unbox = TRUE, null = "null", digits = NA)
  cat("@", key, json, "\\n", sep = "\\t")
}
"""


def bound_functions():
    """Yields a key, the function, its package and generic, and the classes it stands for."""
    for package, functions in PACKAGES.items():
        for name, function in functions.items():
            if isinstance(function, Builtin) and function.name == name:
                yield f"{package}::{name}", function, package, name, _classes_taken(function)
    for generic, methods in METHODS.items():
        for on, method in methods.items():
            classes = (on,) if isinstance(on, str) else getattr(on, "r_class", ())
            if isinstance(classes, tuple) and classes:
                yield f"{generic}.{classes[0]}", method, "car", generic, classes


def _classes_taken(function):
    """A function whose first parameter is a fit or a formula stands for that method."""
    first = next(iter(function.signature.python.values()), None)
    annotation = str(first.annotation) if first else ""
    return ("lm", "default") if "Fit" in annotation else ("default",)


def main():
    calls = [
        f"try(show({', '.join(map(quote_text, (key, package, generic)))}, "
        f"c({', '.join(map(quote_text, classes))})))"
        for key, _, package, generic, classes in bound_functions()
    ]
    lines = run_r(LOOK_UP + "\n".join(calls) + "\n").stdout.split("\n")
    found = sorted(line.split("\t")[1:3] for line in lines if line.startswith("@\t"))
    entries = (f"{json.dumps(key)}: {json.dumps(json.loads(text) or {})}" for key, text in found)
    RECORD.write_text("{\n" + ",\n".join(entries) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
