"""The data sets that ship with rlike. docs/data.md describes their format."""

from __future__ import annotations

import json
import zipfile
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from rlike.base.frames.columns import written_names
from rlike.errors import RlikeError, did_you_mean, warn
from rlike.language import Dots, Environment, as_formula, checked, global_environment, r_function
from rlike.language.library import BASE, DataSets
from rlike.numerics.arrays import NA
from rlike.session import current_session
from rlike.values import (
    Value,
    Vector,
    as_strings,
    character,
    make_frame,
    named_list,
    object_array,
    to_python,
)

_FOLDER = Path(__file__).parents[2] / "datasets"
DATA_PACKAGES = ("datasets", "carData", "MASS", "faraway", "ISLR", "boot", "lmtest", "sandwich")
_HOLDS_THE_DATA_OF = {"car": "carData"}


@cache
def _topics(package: str) -> dict[str, str]:
    """The topic of each object in a package. `data(state)` loads all that have that topic."""
    if package not in DATA_PACKAGES:
        return {}
    with zipfile.ZipFile(_FOLDER / package / "data.zip") as archive:
        paths = [member.removesuffix(".json").split("/") for member in archive.namelist()]
    return {name: topic for topic, name in paths}


def dataset_names(package: str) -> Collection[str]:
    return _topics(package).keys()


@cache
def load_dataset(package: str, name: str) -> Value:
    with zipfile.ZipFile(_FOLDER / package / "data.zip") as archive:
        return _decoded(json.loads(archive.read(f"{_topics(package)[name]}/{name}.json")))


def _decoded(entry: dict[str, Any] | None) -> Any:
    if entry is None:
        return None
    kind = entry["type"]
    if kind == "formula":
        return as_formula(entry["text"], BASE)
    values = entry["values"]
    attrs = {name: _decoded(attr) for name, attr in entry.get("attributes", {}).items()}
    if kind not in ("list", "character"):
        return Vector(kind, np.array([NA if x is None else x for x in values], float), attrs)
    vector = Vector(kind, object_array(map(_decoded, values) if kind == "list" else values), attrs)
    return with_proper_row_names(vector) if "data.frame" in vector.classes else vector


def with_proper_row_names(frame: Vector) -> Vector:
    """A decoded data frame, with its row names (absent if automatic) as `RowNames`."""
    rows = make_frame(frame.data, [], frame.attrs.get("row.names")).row_names
    return frame.with_attrs({"row.names": rows})


DataSets.names = dataset_names
DataSets.load = load_dataset


def _find(topic: str, packages: Collection[str]) -> dict[str, Value]:
    """The objects of a topic, or the one of that name, in the first package that has any."""
    for package in packages:
        topics = _topics(package)
        if names := [name for name in topics if topic in (name, topics[name])]:
            return {name: load_dataset(package, name) for name in names}
    return {}


def _not_found(topic: str, packages: Collection[str]) -> str:
    homes = [package for package in DATA_PACKAGES if topic in _topics(package).values()]
    if homes:
        return f"data set '{topic}' not found; it is in package '{homes[0]}'"
    if strangers := [package for package in packages if package not in DATA_PACKAGES]:
        return f"data set '{topic}' not found; rlike has no data of package '{strangers[0]}'"
    known = (name for package in packages for name in _topics(package))
    return f"data set '{topic}' not found{did_you_mean(topic, known)}"


@checked
def data(name: str, package: str | None = None) -> Any:
    """One of R's data sets, such as `data("mtcars")`, as a DataFrame, a Series or an array.

    Without `package`, the first of datasets, carData, MASS, faraway, ISLR, boot, lmtest and
    sandwich to have it is used. A topic of several objects, such as "state", gives a dict of them.
    """
    packages = [_HOLDS_THE_DATA_OF.get(package, package)] if package else DATA_PACKAGES
    found = _find(name, packages)
    if not found:
        raise RlikeError(_not_found(name, packages))
    return to_python(found[name] if name in found else named_list(found))


@r_function("data", package="utils", invisible=True, lacks="lib.loc verbose overwrite")
def _data(
    dots: Dots,
    list: Value = None,
    package: Value = None,
    envir: Environment | None = None,
) -> Vector:
    topics = [*written_names(dots), *as_strings(list)]
    named = [_HOLDS_THE_DATA_OF.get(name, name) for name in as_strings(package)]
    packages = named or _attached_packages()
    if not topics:
        listings = (f"Data sets in {each}: {', '.join(_topics(each))}\n" for each in packages)
        current_session().note("".join(listings))
    for topic in topics:
        found = _find(topic, packages)
        if not found:
            warn(_not_found(topic, packages))
        for name, value in found.items():
            (envir or global_environment()).assign(name, value)
    return character(topics)


def _attached_packages() -> list[str]:
    names = (env.name.partition("package:")[2] for env in global_environment().chain())
    return [package for package in (*names, "datasets") if package in DATA_PACKAGES]
