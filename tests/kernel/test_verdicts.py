"""Whole proofs: samples contradict no verdict, and no edit makes evidence prove a falsehood."""

import json
from functools import cache

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

import axioms
from axioms.certificates import check_certificate
from axioms.errors import InputError, InvalidCertificate
from axioms.kernel.certificates import offered
from axioms.kernel.checker import check, subgoals
from axioms.kernel.goals import Not, Sequent
from axioms.kernel.rules import RULES
from axioms.kernel.statements import Satisfies
from axioms.output.saving import Writer
from axioms.syntax.statements import read_function

from .oracle import is_false
from .strategies import examples

_SHAPES = st.sampled_from(
    [
        *(f"{name}({{0}})" for name in ("exp", "tanh", "softplus", "abs", "atan", "erf", "cos")),
        *("{0}", "{0}", "-({0})", "({0})**2", "({0})**3", "sqrt(abs({0}))", "xlogx(abs({0}))"),
        *("{0} + {1}", "{0} + ({1})/100", "({0})*({1})", "Max({0}, {1})", "Min({0}, {1})"),
        *("log(3 + {0})", "1/(3 + {0})", "Piecewise(({0}, {2}), ({1}, True))"),
    ]
)
_CONDITIONS = st.sampled_from(["x < 1/2", "x <= 0", "w > 0", "x >= 1", "x == w", "2*x - 1 > w"])


def formulas(*leaves):
    def grown(parts):
        return st.builds(str.format, _SHAPES, parts, parts, _CONDITIONS)

    return grown(grown(st.sampled_from(leaves)) | st.sampled_from(leaves))


def assert_no_goal_is_false(certificate):
    """Replay each proof, and sample the statement and the first goals along the way."""
    for statement, status, steps in offered(certificate):
        if status != "unknown":
            stack = statement.goals(status == "proved")[::-1]
            for step in steps[:40]:
                goal = stack.pop()
                assert isinstance(goal, Not | Sequent) or not is_false(goal), (statement, goal)
                stack += subgoals(goal, step)[::-1]


@examples(25)
@given(
    formulas("w*(1 - 2*x)", "w*(1 - 2*x)", "w*(1 + w - 2*x)", "w - x", "-x", "w", "-x*w", "1"),
    st.sampled_from(["[0, 1]", "[0, 1)", "[0, 1/2]", "[0, oo)"]),
)
def test_samples_contradict_no_verdict_on_an_objective(formula, ability):
    try:
        objective = axioms.Objective(formula, ability)
    except InputError:
        reject()
    assert_no_goal_is_false(axioms.verify(objective, timeout=0.15).certificate)


_RANGES = st.sampled_from(["[0, 1]", "(0, 1)", "[-1, 1]", "(0, oo)", "(-oo, oo)", "[1/2, 1/2]"])


@examples(40)
@given(formulas("x", "w", "x - w", "x**2", "x + w - 1", "0", "1"), _RANGES, _RANGES, st.booleans())
def test_samples_contradict_no_verdict_on_convexity(formula, x, w, w_moves):
    box, parameters = ({"x": x, "w": w}, {}) if w_moves else ({"x": x}, {"w": w})
    try:
        verdict = axioms.convex(formula, box, parameters=parameters, timeout=0.15)
    except InputError:
        reject()
    assert_no_goal_is_false(verdict.certificate)


BOX = {"x": "[0, 1]", "w": "[0, 1]"}
# A property, a loss that has it, and one much like it that does not.
TWINS = [
    ("axiom1", "w*(1 - 2*x)", "w*(1 - x)"),
    ("axiom1", "w**3*(1 - 2*x)", "w**2*(w - x/100)*(1 - 2*x)"),
    ("axiom2", "softplus(w*(1 - 2*x))", "softplus(w*(1 - 2*x) + x/1000)"),
    ("p1", "exp(-w*x) + w*x**2/8", "exp(-w*x) + w*x**2/4"),
    ("p1", "Piecewise((1 - x, x < 1/2), (-x, True))", "Piecewise((1 - x, x < 1/2), (2 - x, True))"),
    ("p2", "softplus(w*(1 - 2*x))", "softplus(w*(3/4 - 2*x))"),
    ("p2", "w*(1/2 - x) + w**2/8", "w*(1/2 - x) + w**2/2"),
    ("convex", "x**2 + w**2 + 2*x*w", "x**2 + w**2 + 2.01*x*w"),
    ("convex", "exp(abs(x - w))", "exp(-abs(x - w))"),
    ("convex", "Piecewise((x - w, x > w), (0, True))", "Piecewise((w - x, x > w), (0, True))"),
]


@cache
def proof(name, formula, status):
    verdict = axioms.verify(axioms.Objective(formula), name)[name]
    assert verdict.status == status
    certificate = verdict.certificate
    return json.dumps(
        {"terms": certificate["terms"], "steps": certificate["results"][name]["steps"]}
    )


def resealed(name, formula, status, given):
    plain = Writer()
    plain.rows += given["terms"]
    statement = plain(Satisfies(read_function(formula, BOX, {}), name))
    result = {
        "status": status,
        "kind": "Satisfies",
        "statement": statement,
        "steps": given["steps"],
    }
    return {"format": 3, "terms": plain.rows, "results": {name: result}}


@pytest.mark.parametrize(("name", "has", "lacks"), TWINS)
def test_evidence_holds_for_its_own_statement_and_not_for_its_twin(name, has, lacks):
    for status, own, twin in (("proved", has, lacks), ("refuted", lacks, has)):
        given = json.loads(proof(name, own, status))
        assert check_certificate(resealed(name, own, status, given)).statuses == {name: status}
        with pytest.raises(InvalidCertificate):
            check_certificate(resealed(name, twin, status, given))
        ((statement, _, steps),) = offered(resealed(name, own, status, given))
        with pytest.raises(InvalidCertificate):
            check(statement, status != "proved", steps)
        for wrong in (steps[:-1], steps[1:], [], [*steps, steps[-1]]):
            with pytest.raises(InvalidCertificate):
                check(statement, status == "proved", wrong)


_WORDS = ["x", "w", "z", "0", "1", "-1", "1/2", "1/0", "<", ">=", "==", "[0, 1]", "(0, oo)"]
_ATOMS = st.integers(-1, 8) | st.sampled_from([*_WORDS, True, False, None, 0.5, 64, {}])
_VALUES = _ATOMS | st.lists(_ATOMS, max_size=3)
_OPERATIONS = ["num", "var", "add", "mul", "pow", "if", "log", "abs", "call"]


def edit(rows, heads, draw):
    """Drop, repeat, move or alter one row, or put in a new one."""
    action = draw(st.sampled_from(["alter", "alter", "drop", "repeat", "move", "rename", "new"]))
    if action == "new" or not rows:
        row = [draw(st.sampled_from(heads)), *draw(st.lists(_VALUES, max_size=3))]
    else:
        index = draw(st.integers(0, len(rows) - 1))
        row = rows[index]
        if action == "rename":
            row[0] = draw(st.sampled_from(heads))
        elif action == "alter":
            row[draw(st.integers(min(1, len(row) - 1), len(row) - 1))] = draw(_VALUES)
        elif action != "repeat":
            del rows[index]
    if action in ("new", "repeat", "move"):
        rows.insert(draw(st.integers(0, len(rows))), list(row))


@examples(400)
@given(st.sampled_from(TWINS), st.sampled_from(["proved", "refuted"]), st.data())
def test_no_edit_makes_evidence_establish_a_false_statement(twins, status, data):
    name, own, false = twins if status == "proved" else (twins[0], twins[2], twins[1])
    given = json.loads(proof(name, own, status))
    for part in data.draw(st.lists(st.sampled_from(["steps", "steps", "terms"]), max_size=3)):
        edit(given[part], sorted(RULES) if part == "steps" else _OPERATIONS, data.draw)
    with pytest.raises((InvalidCertificate, InputError)):
        check_certificate(resealed(name, false, status, given), timeout=2)
