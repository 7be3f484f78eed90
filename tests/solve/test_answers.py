"""Answers agree with brute force, their certificates say them whole, and wrong claims fail."""

import json
import math
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import sympy
from click.testing import CliRunner

import axioms
from axioms import InputError, InvalidCertificate, testing
from axioms.cli import main
from axioms.kernel.checker import check
from axioms.kernel.terms import ONE, node

LINE, POSITIVE = "(-oo, oo)", "(0, oo)"
CORPUS = Path(__file__).parents[2] / "benchmarks" / "corpus" / "answers.jsonl"
ROWS = {row["id"]: row for row in map(json.loads, CORPUS.read_text().splitlines())}
QUICK = "burg squared-hinge pinball interval two-kinks inventory saddle sine-plus-square"
QUICK += " drifting-sine cosine-bound above-exp annulus"
QUICK += " euclidean exponentials lasso hyperplane least-norm outside-ball"
GRID = np.linspace(-12, 12, 48_001)
CONVEX = {
    "Max(0, 1 - x)": lambda x: np.maximum(0, 1 - x),
    "abs(x - 1) + x**2/4": lambda x: abs(x - 1) + x**2 / 4,
    "Max(x, x**2)": lambda x: np.maximum(x, x**2),
    "exp(x)": np.exp,
}


def numbers(value):
    return np.array(json.loads(json.dumps(value).replace('oo"', 'inf"')), dtype=float)


@pytest.mark.parametrize("name", QUICK.split())
def test_a_corpus_answer_is_right_and_its_certificate_checks(name):
    row = ROWS[name]
    asked = [row["formula"], *([row["property"]] if "property" in row else []), row["box"]]
    options = {key: row[key] for key in ("where", "parameters") if key in row}
    answer = getattr(axioms, row["question"])(*asked, **options, timeout=60)
    checked = axioms.check_certificate(json.loads(json.dumps(answer.certificate)))
    assert list(checked.statuses.values()) == [answer.status]
    assert answer.proof().endswith("∎")
    for values, expected in row["checks"]:
        got = answer.status == "proved" if row["question"] == "convex_set" else answer(**values)
        assert np.array(got, dtype=float) == pytest.approx(numbers(expected), nan_ok=True, abs=1e-8)


@pytest.mark.parametrize("formula", CONVEX)
def test_a_conjugate_a_prox_and_subgradients_agree_with_a_grid(formula):
    conjugate, prox, slopes = (
        ask(formula, timeout=60) for ask in (axioms.conjugate, axioms.prox, axioms.subdifferential)
    )
    heights, generator = CONVEX[formula](GRID), np.random.default_rng(0)
    for u, t in generator.uniform((-2, 0.1), (2, 2), (12, 2)):
        gains = u * GRID - heights
        if gains.argmax() in (0, GRID.size - 1):
            assert conjugate(y=u) == math.inf
        else:
            assert conjugate(y=u) == pytest.approx(gains.max(), abs=1e-3)
        nearest = prox(v=u, t=t)
        assert nearest == pytest.approx(
            GRID[(heights + (GRID - u) ** 2 / 2 / t).argmin()], abs=1e-3
        )
        low, high = slopes(x=nearest)
        assert low - 1e-9 <= (u - nearest) / t <= high + 1e-9


VECTOR = {"x[i]": LINE}


@pytest.mark.parametrize(
    ("formula", "f"),
    [("norm(x)", np.linalg.norm), ("sum(maximum(0, 1 - x))", lambda x: np.maximum(0, 1 - x).sum())],
)
def test_no_random_point_beats_the_prox_of_a_vector(formula, f):
    prox, generator = axioms.prox(formula, VECTOR, timeout=60), np.random.default_rng(0)
    for v in generator.normal(size=(10, 3)):
        nearest = prox(v=v, t=1.5)
        others = nearest + generator.normal(size=(50, 3)) / 20
        least, *costs = (f(x) + ((x - v) ** 2).sum() / 3 for x in (nearest, *others))
        assert least <= min(costs)


def test_a_quadratic_form_and_a_maximum_have_their_conjugates():
    form = axioms.conjugate("x@P@x/2", VECTOR, parameters={"P[i,j]": "pd"}, timeout=60)
    assert form(y=[1, 2], P=[[2, 1], [1, 3]]) == pytest.approx(0.7)
    with pytest.raises(InputError, match="this value of P"):
        form(y=[1, 2], P=[[1, 2], [2, 1]])
    largest = axioms.conjugate("max(x)", VECTOR, timeout=60)
    assert [largest(y=y) for y in ([0.1, 0.2, 0.7], [2, -1], [1, 1])] == [0, math.inf, math.inf]
    assert all(answer.proof().endswith("∎") for answer in (form, largest))


def test_a_wrong_prox_of_a_vector_is_refuted_at_the_least_size_that_shows_it():
    shrunk = "sign(v)*maximum(abs(v) - t, 0)"
    assert axioms.prox("norm(x, 1)", VECTOR, claim=shrunk, timeout=60).status == "proved"
    wrong = axioms.prox("norm(x)", VECTOR, claim=shrunk, timeout=60)
    assert (wrong.status, wrong.witness["points"][0]["n"]) == ("refuted", 2)


def test_a_minimum_tells_attained_from_approached_from_unbounded():
    attained, approached = axioms.minimum("x*log(x)", {"x": POSITIVE}), axioms.minimum("exp(x)")
    assert (attained.expr, attained.point) == (-1 / sympy.E, {"x": 1 / sympy.E})
    assert (approached(), approached.point) == (0, None)
    assert "not attained" in approached.statement
    assert (axioms.minimum("x")(), axioms.maximum("x")()) == (-math.inf, math.inf)


def test_a_bracket_is_tight_and_holds_the_value_at_its_point():
    answer = axioms.minimum("x**4 - 3*x**2 + x")
    x = answer.point["x"]
    assert answer.low <= x**4 - 3 * x**2 + x <= answer.high <= answer.low + 1e-8 * abs(answer.low)


def test_a_point_follows_the_cases_of_its_parameter():
    point = axioms.minimum("(x - a)**2", {"x": "[0, 1]"}, parameters={"a": LINE}).point["x"]
    (a,) = point.free_symbols
    assert [point.subs(a, sympy.Rational(k, 2)) for k in (-1, 1, 3)] == [0, sympy.S.Half, 1]


def test_a_range_has_exact_ends_and_may_be_in_two_parameters():
    answer = axioms.when("exp(x) >= c*x", "holds", parameters={"c": LINE})
    assert answer.expr.as_set() == sympy.Interval(0, sympy.E)
    both = axioms.when("x**2 + a*x + b >= 0", "holds", parameters={"a": LINE, "b": LINE})
    assert [both(a=2, b=b) for b in (0.9, 1)] == [False, True]


def test_a_boundary_is_met_as_it_is_typed():
    answer = axioms.conjugate("Max(q*x, (q - 1)*x)", parameters={"q": "(0, 1)"})
    assert (answer(y=-0.3, q=0.7), answer(y=-0.3000001, q=0.7)) == (0, math.inf)


def test_a_name_that_is_taken_is_not_used():
    assert set(axioms.prox("t*v**2", wrt="v", parameters={"t": POSITIVE}).variables) == {*"stu"}


CLAIMS = [
    (axioms.prox, "abs(x)", "sign(v)*Max(abs(v) - t, 0)", "Max(v - t, 0)"),
    (axioms.prox, "x**2", "v/(1 + 2*t)", "v/(1 + t)"),
    (axioms.conjugate, "abs(x)", "0 if abs(y) <= 1 else oo", "0 if abs(y) < 1 else oo"),
    (axioms.conjugate, "x**2", "y**2/4", "y**2/4 + 1"),
    (axioms.conjugate, "2*x", "0 if y == 2 else oo", "0"),
    (axioms.minimum, "x**2 - x", "-1/4", 0),
    (axioms.maximum, "-exp(x)", 0, "oo"),
    (axioms.subdifferential, "abs(x)", ("-1 if x <= 0 else 1", "-1 if x < 0 else 1"), "sign(x)"),
]


@pytest.mark.parametrize(("ask", "formula", "right", "wrong"), CLAIMS)
def test_a_right_claim_is_proved_and_a_wrong_one_refuted(ask, formula, right, wrong):
    verdicts = [ask(formula, claim=claim, timeout=60) for claim in (right, wrong)]
    assert [verdict.status for verdict in verdicts] == ["proved", "refuted"]
    assert all(verdict.proof().endswith("∎") for verdict in verdicts)
    assert "points" in verdicts[1].witness
    proof, refutation = (verdict._outcome.checked for verdict in verdicts)
    for statement, evidence in ((refutation.statement, proof), (proof.statement, refutation)):
        with pytest.raises(InvalidCertificate):
            check(statement, evidence.holds, evidence.steps)


def test_a_claimed_range_must_be_the_whole_range():
    def status(claim):
        return axioms.when(
            "x**p", "convex", {"x": POSITIVE}, parameters={"p": LINE}, claim=claim
        ).status

    assert [status("p <= 0 or p >= 1"), status("p >= 1")] == ["proved", "refuted"]


def test_evidence_for_an_infimum_does_not_make_it_attained():
    checked = axioms.minimum("exp(x)")._outcome.checked
    with pytest.raises(InvalidCertificate):
        check(replace(checked.statement, attained=True), True, checked.steps)


def test_an_answer_that_has_no_value_somewhere_is_not_checked():
    checked = axioms.conjugate("x**2")._outcome.checked
    (y,) = (t for t in checked.statement.given.variables.values())
    hidden = node("mul", (checked.statement.value, y, node("pow", (y, -ONE))))
    with pytest.raises(InvalidCertificate):
        check(replace(checked.statement, value=hidden), True, checked.steps)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: axioms.prox("x**3"), "not convex"),
        (lambda: axioms.prox("x**2", {"x": POSITIVE}), "Close that end"),
        (lambda: axioms.conjugate("x + z"), "one variable"),
        (lambda: axioms.conjugate("exp(x)", claim="y*log(y) - y"), "no value at y = "),
        (lambda: axioms.conjugate("x**2", claim="x**2/4"), "Unknown name x"),
        (lambda: axioms.when("x**2", "convex"), "no parameter"),
        (lambda: axioms.prox("x**2")(v=1), "needs a value for t"),
        (lambda: axioms.prox("x**2")(v=1, t=0), "this value of t"),
        (lambda: axioms.prox("x**2")(v=1, t=1, y=2), "has no y"),
        (lambda: axioms.prox("x**2")(v="a", t=1), "finite number"),
        (lambda: axioms.minimum("exp(x)", timeout=1e-6)(), "unknown"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_an_assertion_fails_with_the_witness():
    testing.assert_prox("x**2", "v/(1 + 2*t)")
    with pytest.raises(AssertionError, match="subgradient inequality fails at"):
        testing.assert_prox("x**2", "v/(1 + t)")


@pytest.mark.parametrize("ask", [axioms.minimum, axioms.conjugate, axioms.subdifferential])
def test_an_answer_is_copied_typeset_and_drawn(ask):
    answer = pickle.loads(pickle.dumps(ask("abs(x - 1)")))
    assert "<img" in answer._repr_html_()
    assert r"\begin" in answer.proof("latex") or "$" in answer.proof("latex")


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_a_command_prints_json_and_check_prints_the_whole_answer(tmp_path):
    saved = tmp_path / "c.json"
    found = json.loads(
        run("conjugate", "abs(x)", "--at", "y=3", "--json", "--certificate", saved).stdout
    )
    assert (found["status"], found["value"]) == ("proved", "oo")
    assert "y <= 1" in run("check", saved).stdout
    assert "refuted" in run("convex-set", "x*y >= 1").stdout
    assert "refuted" in run("prox", "abs(x)", "--claim", "v").stdout


@pytest.mark.parametrize("command", [("minimum", "exp(x)"), ("least-weight", "x*w", "x**2 + w**2")])
def test_a_command_with_no_evidence_to_save_fails_and_says_that_the_file_is_older(
    command, tmp_path
):
    (saved := tmp_path / "c.json").write_text("older")
    result = run(*command, "--timeout", "0.0001", "--certificate", saved)
    assert (result.exit_code, saved.read_text()) == (1, "older")
    assert "older one" in result.stderr


def test_a_determinant_that_is_zero_leaves_no_gap_in_a_range():
    box = dict.fromkeys("xy", "(0, oo)")
    answer = axioms.when("x**a*y**(1 - a)", "concave", box, parameters={"a": "(-oo, oo)"})
    assert [answer(a=a) for a in (-0.1, 0, 0.6, 1, 1.1)] == [False, True, True, True, False]
