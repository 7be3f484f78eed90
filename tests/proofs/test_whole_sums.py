"""The rows about the sum over labels need each of their hypotheses."""

from dataclasses import replace

import pytest

from axioms.verifier.deciding import decide_statement
from proofs.kos.worker_classes import ANY_MIX
from proofs.shah_zhou.minimisers import exchange
from proofs.shah_zhou.section_3 import LIFT, SLICE


def without(statement, dropped):
    """The statement without the one condition that has this name."""
    function = statement.function
    where = tuple(c for c in function.where if dropped not in c.written.names)
    assert len(where) == len(function.where) - 1
    return replace(statement, function=replace(function, where=where))


@pytest.mark.parametrize("majority", [0, 1])
def test_the_exchange_argument_needs_a_strict_majority(majority):
    assert decide_statement(exchange(majority)).status == "proved"
    assert decide_statement(exchange(majority, ">= 0")).status == "refuted"


@pytest.mark.parametrize(
    ("statement", "dropped"), [(SLICE, "y"), (SLICE, "w"), (LIFT, "u"), (LIFT, "L()")]
)
def test_section_3_needs_its_answers_its_slice_and_a_broken_chord(statement, dropped):
    assert decide_statement(without(statement, dropped), timeout=2).status != "proved"


def test_a_mix_can_be_cheaper_than_a_bound_that_some_class_beats():
    assert decide_statement(without(ANY_MIX, "c")).status == "refuted"
