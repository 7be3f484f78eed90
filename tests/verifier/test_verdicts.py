import json
import re
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

import axioms
from axioms import InputError, Objective, least_weight, verify
from axioms.catalog import MODELS
from axioms.syntax.statements import read_claim
from axioms.verifier.deciding import decide_statement

x, w = sympy.symbols("x w", real=True)
ROOT = Path(__file__).parents[2]
ROWS = [
    json.loads(line)
    for path in ("tests/data/objectives.jsonl", "benchmarks/corpus/fresh.jsonl")
    for line in (ROOT / path).read_text().splitlines()
]
RIDGE = "(x**2 + w**2)/2"


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_each_corpus_verdict_is_right_explained_and_checks_again(row):
    parameters = row.get("parameters")
    if "box" in row:
        result = axioms.convex(row["formula"], row["box"], parameters=parameters, timeout=120)
        verdicts, truth = {"convex": result}, {"convex": row["convex"]}
    else:
        loss = Objective(row["formula"], row["ability"], parameters=parameters)
        verdicts = result = verify(loss, timeout=120)
        truth = row["truth"]
    confirmed = axioms.check_certificate(json.loads(json.dumps(result.certificate)))
    for name, holds in truth.items():
        expected = "proved" if holds else "refuted"
        assert verdicts[name].status == confirmed.statuses[name] == expected
        assert verdicts[name].explanation.endswith(".")


@pytest.mark.parametrize("name", MODELS)
def test_every_model_is_decided_and_mirrors_for_the_other_answer(name):
    model = MODELS[name]
    assert "unknown" not in {verdict.status for verdict in verify(model.objective).values()}
    mirrored = read_claim(
        f"{model.loss(0)} == {model.loss(1).subs(x, 1 - x)}", {"x": "[0, 1]", "w": model.ability}
    )
    assert decide_statement(mirrored).status == "proved"


def test_a_verdict_explains_itself_in_the_papers_terms():
    loss = MODELS["dawid-skene"].objective
    report = verify(loss)
    assert report["p2"].witness["g"] == (1 + w) / 2
    assert report["axiom2"].witness["value"] == sympy.log(2)
    epsilon, chord = report["axiom1"].witness["epsilon"], report["convex"].witness
    assert [(p["x"], p["w"]) for p in chord["points"]] == [
        (0, 0),
        (epsilon - epsilon**2 / 2, epsilon**2 / 2),
        (1 - epsilon / 2, epsilon / 2),
    ]
    for point, value in zip(chord["points"], chord["values"], strict=True):
        assert float(value) == pytest.approx(float(loss.expr.subs({x: point["x"], w: point["w"]})))
    assert sympy.cancel(chord["determinant"] + 4 / (1 - w**2) ** 2) == 0
    assert "Theorem 1" in report["convex"].explanation


@pytest.mark.parametrize(
    "formula", ["-xlogx(x) - xlogx(1 - x) + w*(1 - 2*x)", "-exp(x - 1000) - exp(w - 1001)"]
)
def test_a_witness_has_the_functions_own_values(formula):
    loss = Objective(formula)
    verdict = verify(loss)["convex"]
    for point, value in zip(verdict.witness["points"], verdict.witness["values"], strict=True):
        exact = loss.expr.subs({x: point["x"], w: point["w"]}).evalf(30)
        assert abs(value - exact) <= abs(exact) / 10**13
    assert verdict.witness["gap"] > 0
    assert "lies 0 above" not in verdict.explanation


def test_a_pinned_variable_has_no_row_in_the_hessian():
    verdict = axioms.convex("x**2*w", {x: "[0, 1]", w: "[3, 3]"})
    assert (verdict.status, verdict.witness["hessian"].tolist()) == ("proved", [[6]])


def test_a_verdict_is_neither_true_nor_false():
    with pytest.raises(TypeError, match="status"):
        bool(verify(Objective("x"), "p1")["p1"])


def test_a_proof_covers_every_parameter_value_and_a_refutation_names_one():
    box = {"u": "(0, oo)"}
    assert axioms.convex("u**p", box, parameters={"p": "[1, oo)"}).status == "proved"
    verdict = axioms.convex("u**p", box, parameters={"p": "[0.99, 2]"})
    assert verdict.status == "refuted"
    assert 0.99 <= verdict.witness["parameters"]["p"] < 1


def test_an_unknown_says_which_inequality_stayed_open_and_where():
    # P2 holds, but the slope in w touches 0 at π, which no rational cut can reach.
    verdict = verify(Objective("(1 - 2*x)*(w + sin(w))", "[0, 4]"), "p2", timeout=4)["p2"]
    assert verdict.status == "unknown"
    near = re.search(r"whether .*cos\(w\).* 0 for .*near w = (\d+([./]\d+)?)", verdict.explanation)
    assert Fraction(near[1]) == pytest.approx(3.14, abs=0.1)
    saved = verdict.certificate["results"]["p2"]
    assert (saved["status"], saved["steps"]) == ("unknown", [])


def test_the_time_limit_ends_a_search():
    verdict = verify(MODELS["glad"].objective, "p2", timeout=1e-6)["p2"]
    assert (verdict.status, "time limit" in verdict.explanation) == ("unknown", True)


def test_a_formula_whose_domain_stays_open_gets_no_verdict():
    # The divisor is 0 at one irrational point, and does not change sign there.
    loss = Objective("w*(1 - 2*x) + 0/(cosh(2*x**2 - 1) - 1 + (2*x**2 - 1)**4)")
    assert verify(loss, "p1", timeout=2)["p1"].status == "unknown"


@pytest.mark.parametrize(
    ("formula", "ability", "name", "status"),
    [
        ("-sqrt(x*w)", "[0, 1]", "p1", "proved"),
        ("w*cos(pi*x)", "[0, 1]", "p2", "proved"),
        ("(1 - 2*x)*(w - 1/2)**3", "[0, 1]", "p2", "proved"),
        ("(2*w - 6*x + 3)**4 + Abs(4*w - 6*x + 3) + w**2", "[0, 1)", "p2", "proved"),
        ("w*(x - 2*w**2)**2*(1 - 2*x)", "[0, 1]", "axiom1", "refuted"),
        (
            "Piecewise((w*(1-2*x), x**2 + w**2 < 1), (w*(1-2*x) - 1, True))",
            "[0, 1]",
            "p1",
            "proved",
        ),
        ("Abs((x - 1/2)*(w - 1/2)) + x**2 + w**2", "[0, 1]", "convex", "proved"),
        ("Piecewise((w/2, x == 1), (1, True))", "[0, 1]", "p1", "proved"),
        ("-erfc(30 + x)", "[0, 1]", "convex", "refuted"),
        ("Abs(x - sigmoid(w))", "[0, 2]", "p2", "proved"),
        ("exp(x + 10**999*log(2))*w", "[0, 1]", "axiom1", "refuted"),
    ],
)
def test_edges_irrational_zeros_and_curved_guards_are_decided(formula, ability, name, status):
    verdict = verify(Objective(formula, ability), name, timeout=120)[name]
    assert verdict.status == status
    assert repr(verdict).startswith(status)


def test_threads_get_the_same_verdicts():
    losses = [model.objective for model in MODELS.values()] * 2

    def statuses(loss):
        return [verdict.status for verdict in verify(loss).values()]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(statuses, losses)) == list(map(statuses, losses))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: verify("x"), "Give an Objective"),
        (lambda: verify(Objective("x"), "p4"), "Unknown property"),
        (lambda: verify(Objective("x"), timeout=0), "above 0"),
        (lambda: axioms.convex("a", dict.fromkeys("abcdefghijklm", "[0, 1]")), "limit is 12"),
        (lambda: axioms.convex("a", {"exp": "[0, 1]"}), "cannot name a variable"),
        (lambda: axioms.convex("a", {"a": "[0, 1]"}, parameters={"a": "[0, 1]"}), "both"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("formula", "regulariser", "least"),
    [
        ("W*(1 - 2*X)", RIDGE, 2),
        ("10**9*w*(1 - 2*x)", RIDGE, 2 * 10**9),
        ("-x**2 + 0.3*w**2", "5*x**2 - w**2", Fraction(1, 5)),
        ("Max(0, 1 - w*(2*x - 1))", "x**2 + w**2", 1),
        ("-x**2 - Abs(w - 1/2)", "x**2/3 + Abs(w - 1/2)", 3),
    ],
)
def test_the_least_weight_is_bracketed(formula, regulariser, least):
    result = least_weight(Objective(formula), regulariser)
    low, high = result
    assert low < least <= high <= low + Fraction(1, 1000)
    assert (result.refutation.status, result.report["convex"].status) == ("refuted", "proved")


def test_the_price_of_convexity_names_what_is_lost():
    assert least_weight(Objective("w*(1 - 2*x)"), RIDGE).breaks == ("axiom2", "p1", "p2")


def test_a_convex_loss_needs_no_weight():
    assert tuple(least_weight(MODELS["theorem3"].objective, RIDGE)) == (None, 0)


@pytest.mark.parametrize(
    ("loss", "regulariser"),
    [
        (MODELS["glad"].objective, "x**4 + w**4"),
        (MODELS["glad"].objective, "w**2"),
        (MODELS["dawid-skene"].objective, RIDGE),
        (Objective("Min(x, 1/2)"), RIDGE),
        (Objective("-w**3", "[0, oo)"), RIDGE),
    ],
)
def test_where_no_weight_works_that_is_proved(loss, regulariser):
    result = least_weight(loss, regulariser)
    assert (result.status, *result) == ("none", None, None)
    assert axioms.check_certificate(result.refutation.certificate).statuses == {
        "never-convex": "proved"
    }
