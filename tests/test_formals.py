"""Each of R's arguments is honoured, in R's place and with R's default, or refused by name."""

import json
import math

from rlike import RlikeError
from rlike.language.matching import DOTS
from rlike.values import python_name
from tests.record_formals import RECORD, bound_functions

FORMALS = json.loads(RECORD.read_text(encoding="utf-8"))
EXEMPT = {
    # These match their `...` against the printer of the value.
    *["base::print", "base::print.default", "base::print.data.frame"],
    # These find their options among their `...`, as they must when `rbind` passes them on.
    *["base::rbind.data.frame"],
    # This has the default of R's methods for matrices and frames, the only ones that use it.
    *["utils::tail"],
    # These do the same whatever they are given.
    *[
        "base::url",
        "utils::?",
        "utils::install.packages",
        "graphics::identify",
        "graphics::locator",
    ],
    # These take their arguments in the order of R's formula method.
    *["graphics::stripchart", "car::scatterplotMatrix", "leaps::regsubsets", "MASS::rlm"],
    *["MASS::lda", "MASS::qda", "MASS::lqs", "graphics::mosaicplot"],
    *["car::powerTransform", "car::boxTidwell", "car::symbox"],
    # These take them in the order of R's method for lm.
    *["car::Anova", "car::linearHypothesis", "car::deltaMethod"],
    # These pass their `...` on, or read it themselves.
    *["[.tbl_df", "influence.lm"],
    # This refuses every call.
    *["summary.Anova.mlm"],
}
BOUND = [
    (key, each.signature, FORMALS[key])
    for key, each, *_ in bound_functions()
    if key in FORMALS and key not in EXEMPT
]


def target_of(signature, name=None, position=0):
    """The parameter that an argument would go to, or None if it would be refused."""
    try:
        target = signature.targets([(None, None)] * position + [(name, None)])[-1]
    except RlikeError:
        return None
    # A function that takes **keywords checks their names itself.
    is_taken = target != DOTS or signature.dots or (signature.star and not name)
    return target if is_taken else None


def is_spelling_of(parameter, formal):
    return parameter.lower() in (
        formal.lower(),
        python_name(formal),
        python_name(formal.rstrip(".")),
    )


def test_the_record_covers_the_library():
    assert len(BOUND) > 500


def test_no_argument_is_taken_for_another_by_position():
    wrong = []
    for key, signature, formals in BOUND:
        for position, formal in enumerate(formals):
            target = target_of(signature, position=position)
            if formal == DOTS or target is None:
                break
            if position and not is_spelling_of(target, formal):
                wrong.append(f"{key}: argument {position + 1} is {formal}, not {target}")
                break
    assert not wrong, "\n".join(wrong)


def test_no_argument_is_taken_for_another_by_name():
    wrong = []
    for key, signature, formals in BOUND:
        for formal in formals.keys() - {DOTS}:
            target = target_of(signature, formal)
            if target and not is_spelling_of(target, formal):
                wrong.append(f"{key}: {formal} goes to {target}")
    assert not wrong, "\n".join(wrong)


def test_defaults_are_rs():
    wrong = []
    for key, signature, formals in BOUND:
        for formal, default in formals.items():
            ours = getattr(signature.python.get(python_name(formal)), "default", None)
            if (
                default is not None
                and isinstance(ours, str | int | float)
                and ours not in (default, "", math.inf)
            ):
                wrong.append(f"{key}: {formal} is {default!r}, not {ours!r}")
    assert not wrong, "\n".join(wrong)
