"""from_r.RData was saved by R 4.5.3 after:

d <- data.frame(i = 1:3, s = as.character(c(1e5, 1/3, NA)), f = factor(c("u", NA, "é")))[c(3, 1), ]
text <- as.character(c(1e5, 0.5, NA)); f <- function(x) x
"""

from pathlib import Path

import pytest

from rlike import RlikeError, RlikeWarning
from rlike.language import Environment, call_function, global_environment
from rlike.values import character, to_python

WORKSPACE = Path(__file__).with_name("from_r.RData")


def call(name, path, **arguments):
    return call_function(global_environment().lookup(name), character(str(path)), **arguments)


def test_data_are_loaded_and_code_is_not():
    loaded = Environment()
    with pytest.warns(RlikeWarning, match="'f' was not loaded"):
        call("load", WORKSPACE, envir=loaded)
    assert loaded.component_names() == ("d", "text")
    assert loaded.lookup("text").data.tolist() == ["1e+05", "0.5", None]
    assert to_python(loaded.lookup("d")).to_csv(lineterminator=" ") == ",i,s,f 3,3,,é 1,1,1e+05,u "


def test_the_wrong_kind_of_file_is_named():
    with pytest.raises(RlikeError, match=r"read it with load\(\)"):
        call("readRDS", WORKSPACE)
    Path("cut.RData").write_bytes(WORKSPACE.read_bytes()[:60])
    with pytest.raises(RlikeError, match="damaged"):
        call("load", "cut.RData")
