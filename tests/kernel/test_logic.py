"""Quantifiers: what a witness must meet, and what it may never assume."""

import pytest
from flint import fmpq

from axioms.errors import InvalidCertificate
from axioms.kernel import arrays
from axioms.kernel.checker import close, subgoals
from axioms.kernel.goals import Semidefinite, Sign, closed, goals_of
from axioms.kernel.intervals import REALS, Interval
from axioms.kernel.logic import And, Compare, Domain, Exists, ForAll, Shaped, negation, somewhere
from axioms.kernel.regions import Region
from axioms.kernel.signs import NEGATIVE, POSITIVE, ZERO
from axioms.kernel.terms import HALF, NOUGHT, ONE, branch, entry, num, var
from axioms.migrate.steps import with_witnesses

X, Y, N = var("x"), var("y"), arrays.size("n")
EMPTY, UNIT = Region({}), Interval(fmpq(0), fmpq(1))


def over(name, *conditions):
    return Domain(((name, REALS),), conditions)


def test_negation_turns_each_quantifier_and_is_its_own_inverse():
    body = And((Compare(Y - X, POSITIVE), Shaped(X * Y, "convex", over("z"))))
    claim = ForAll(over("x"), Exists(over("y"), body))
    assert isinstance(negation(claim).body, ForAll)
    assert negation(negation(claim)) == claim


def test_a_witness_may_depend_on_what_is_bound_before_it_and_on_nothing_after():
    above = Compare(Y - X, POSITIVE)
    steps = [("witness", (X + 1,)), ("evident",), ("enclose", 64)]
    assert close(goals_of(ForAll(over("x"), Exists(over("y"), above)), EMPTY), steps)
    with pytest.raises(InvalidCertificate, match="name that the statement lacks"):
        close(goals_of(Exists(over("y"), ForAll(over("x"), above)), EMPTY), steps)


def test_a_binder_cannot_capture_a_variable_of_the_context():
    (goal,) = goals_of(
        ForAll(over("x"), Exists(over("y"), ForAll(over("x"), Compare(Y - X, ZERO)))), EMPTY
    )
    with pytest.raises(InvalidCertificate, match="not new"):
        subgoals(goal, ("witness", (X,)))


def test_a_condition_on_a_parameter_never_narrows_the_context_of_a_failure():
    failure = Shaped(-(X**2), "convex", over("x", (Y, POSITIVE)), holds=False)
    (goal,) = goals_of(ForAll(over("y"), failure), EMPTY)
    needs = subgoals(goal, ("chord", (NOUGHT,), (ONE,), fmpq(1, 2)))
    assert Sign(Y, goal.region, POSITIVE) in needs
    assert goal.region.box["y"] == REALS
    assert not goal.region.facts


def false_at(symbol, *coordinates):
    """Whether one of the subgoals of a witness plainly fails."""
    region = Region({}, (), symbol.symbols)
    goal = closed(somewhere(ONE, POSITIVE, region), region)
    try:
        goals = subgoals(goal, ("witness", coordinates))
    except InvalidCertificate:
        return True
    signs = (g for g in goals if isinstance(g, Sign))
    return any(g.region.signs(g.term).isdisjoint(g.signs) for g in signs)


def table(value, *lengths):
    return arrays.over("table", [num(n) for n in lengths], lambda *_: value)


@pytest.mark.parametrize(
    ("size", "vector", "refused"),
    [
        (num(2), table(HALF, 2), False),
        (num(3), table(HALF, 2), True),
        (num(2), table(num(2), 2), True),
        (num(2), HALF, True),
        (NOUGHT, table(HALF, 1), True),
        (num(fmpq(3, 2)), table(HALF, 2), True),
    ],
)
def test_a_size_and_an_array_must_be_as_declared(size, vector, refused):
    assert false_at(arrays.array("x", [N], UNIT), size, vector) == refused


@pytest.mark.parametrize(
    ("place", "refused"), [(2, False), (3, True), (0, True), (fmpq(3, 2), True)]
)
def test_an_index_must_be_whole_and_on_its_axis(place, refused):
    assert false_at(arrays.index("i", num(2)), num(place)) == refused


def test_a_definite_matrix_must_be_shown_to_be_so():
    matrix = arrays.array("P", [num(2)] * 2, structure="pd")
    identity = arrays.over("table", [num(2)] * 2, lambda i, j: branch(i - j, ZERO, ONE, NOUGHT))
    region = Region({}, (), [matrix])
    goal = closed(somewhere(entry(matrix, ONE, ONE), POSITIVE, region), region)
    assert any(isinstance(g, Semidefinite) for g in subgoals(goal, ("witness", (identity,))))
    assert not false_at(matrix, identity)
    assert false_at(matrix, table(ONE, 2, 2))


def test_data_is_no_variable_that_a_witness_could_choose():
    known = arrays.data("b", [1], [fmpq(1)])
    region = Region({}, (), [known])
    goal = closed(somewhere(entry(known, ONE), NEGATIVE, region), region)
    with pytest.raises(InvalidCertificate, match="other coordinates"):
        subgoals(goal, ("witness", (table(-ONE, 1),)))


@pytest.mark.parametrize(("value", "inside"), [(fmpq(3, 4), True), (fmpq(1, 4), False)])
def test_old_steps_become_a_witness_only_if_it_meets_the_conditions(value, inside):
    region = Region({"x": UNIT}, [(X**2 - HALF, POSITIVE)])
    goals = [closed(somewhere(X, POSITIVE, region), region)]
    old = [("instance", "x", value), ("throughout",), ("enclose", 64)]
    if inside:
        assert close(goals, with_witnesses(goals, old))[0].arguments == ((num(value),),)
    else:
        with pytest.raises(InvalidCertificate):
            with_witnesses(goals, old)
