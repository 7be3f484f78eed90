"""Every rule, used honestly and forged. A row is a goal, then the step's arguments.

A forgery's goal is false, and all of the rule's demands but one are met. So the rule must refuse
it, or leave a subgoal that the oracle finds false. The rows are in `uses/`, a module for each
topic. A module whose goals the oracle does not know brings its own `is_false`.
"""

from importlib import import_module
from pathlib import Path
from typing import get_args, get_origin

import pytest
from flint import fmpq

from axioms.errors import InvalidCertificate
from axioms.kernel.checker import subgoals
from axioms.kernel.intervals import Interval
from axioms.kernel.rules import RULES
from axioms.kernel.signs import RELATIONS, Signs
from axioms.kernel.terms import Term
from axioms.syntax.ranges import parse_interval

from . import oracle
from .builders import convex, sign, term

TOPICS = [
    import_module(f"{__package__}.uses.{path.stem}")
    for path in sorted(Path(__file__).with_name("uses").glob("*.py"))
]
USES = [
    pytest.param(topic, name, row, index > 0, id=f"{name}-{topic.__name__.split('.')[-1]}-{index}")
    for topic in TOPICS
    for name, rows in topic.USES.items()
    for index, row in enumerate(rows)
]


def typed(value, kind):
    if get_origin(kind) is tuple:
        return tuple(typed(item, get_args(kind)[0]) for item in value)
    readers = {Term: term, fmpq: fmpq, Interval: parse_interval, Signs: RELATIONS.get}
    return readers[kind](value) if kind in readers and isinstance(value, str) else value


def applied(name, row):
    goal, *arguments = row
    kinds = RULES[name].arguments
    return subgoals(goal, (name, *(typed(*pair) for pair in zip(arguments, kinds, strict=True))))


def test_every_rule_has_an_honest_use_and_a_forgery():
    covered = {name for topic in TOPICS for name, rows in topic.USES.items() if len(rows) > 1}
    assert covered == set(RULES)


@pytest.mark.parametrize(("topic", "name", "row", "forged"), USES)
def test_only_a_forged_step_is_refused_or_leaves_a_false_subgoal(topic, name, row, forged):
    is_false = getattr(topic, "is_false", oracle.is_false)
    assert is_false(row[0]) == forged
    try:
        refused = any(map(is_false, applied(name, row)))
    except InvalidCertificate:
        refused = True
    assert refused == forged


def test_a_term_must_be_defined_on_the_box_that_it_is_widened_to():
    goal = sign("sqrt(x)", ">=", where=("x**3", ">"))
    assert any(map(oracle.is_false, subgoals(goal, ("forget", ()))))


def test_a_rule_is_refused_on_another_kind_of_goal():
    with pytest.raises(InvalidCertificate, match="does not apply"):
        subgoals(convex("-abs(x)"), ("split", "x", fmpq(0)))


@pytest.mark.parametrize(
    ("name", "place"), [("stirling", 3), ("taylor", 5), ("sublevel", 1), ("no_modulus", 1)]
)
@pytest.mark.parametrize(("new", "cause"), [("x", "is not new"), ("f()", "names a function")])
def test_a_new_variable_takes_no_name_that_is_in_use(name, place, new, cause):
    honest = next(topic.USES[name][0] for topic in TOPICS if name in topic.USES)
    with pytest.raises(InvalidCertificate, match=cause):
        applied(name, (*honest[:place], new, *honest[place + 1 :]))
