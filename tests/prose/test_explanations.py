"""The one-line explanations and their witnesses."""

import json

import pytest
import sympy
from click.testing import CliRunner

import axioms
from axioms import Objective
from axioms.cli import main
from axioms.prose.explanations import explain


def test_each_kind_of_verdict_has_an_explanation_and_a_witness_that_prints(golden):
    kinds = {
        (outcome.statement.name, outcome.status, outcome.checked.derivations[-1].rule): outcome
        for outcome, _ in reversed(golden.values())
    }
    for kind, outcome in kinds.items():
        account = explain(outcome)
        assert account.text.endswith(".") and "#" not in account.text + str(account.witness), kind
        assert account.witness or outcome.status == "proved", kind


@pytest.mark.parametrize(
    "arguments",
    [
        ("convex", "-(x + 1e-5)**1000", "--box", "x=[0, 1]"),
        ("prove", "(x + 1e-9)**999 < 0", "--box", "x=[0, 1]"),
        ("decide", "(x + 1e-7)**900", "decreasing", "--box", "x=[0, 1]"),
        ("verify", "(x + 1e-6)**1000*(w + 1)", "--timeout", "2"),
    ],
)
def test_a_number_too_long_for_python_to_print_is_shortened(arguments):
    result = CliRunner().invoke(main, [*arguments, "--json", "--proof"], catch_exceptions=False)
    assert "refuted" in {entry["status"] for entry in json.loads(result.stdout)["results"].values()}


def test_a_derivative_is_the_one_inside_the_domain():
    verdict = axioms.convex("xlogx(p) + xlogx(1 - p) - 2*p^2", {"p": "[0, 1]"})
    p = sympy.Symbol("p", real=True)
    assert sympy.cancel(verdict.witness["determinant"] - (1 / p + 1 / (1 - p) - 4)) == 0
    assert verdict.explanation.endswith("inside the domain.")
    slope = axioms.verify(Objective("xlogx(x)/9 - x*(1 + w)"), "p1")["p1"]
    assert not slope.witness["derivative"].has(sympy.Piecewise)
    assert slope.explanation.endswith("for 0 < x < 1.")


def test_a_witness_against_concavity_has_the_functions_own_values():
    verdict = axioms.decide("x**2", "concave")
    assert [point["x"] ** 2 for point in verdict.witness["points"]] == list(
        verdict.witness["values"]
    )
    assert verdict.witness["gap"] > 0 and "below their chord" in verdict.explanation


def test_a_failed_comparison_gives_both_its_sides():
    verdict = axioms.prove("0 <= x**2 <= x", {"x": "[0, 2]"})
    x = verdict.witness["points"][0]["x"]
    assert (verdict.witness["left"], verdict.witness["right"]) == (x**2, x)
    assert x > 1 and verdict.explanation.startswith("Comparison 2 fails")


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("log(x)", "By the sign of the second derivative."),
        ("sqrt(x*y)", "By a negative semidefinite Hessian."),
        ("Min(x, y)", "By the concavity of its parts."),
        ("Sum(log(x[i]), (i, 1, n))", "For every n, by the concavity of each term."),
    ],
)
def test_concavity_is_not_explained_by_convexity(formula, reason):
    box = {name: "(0, oo)" for name in "xy" if name in formula}
    assert axioms.decide(formula, "concave", box).explanation.splitlines()[0] == reason


def test_the_hessian_of_a_block_says_which_variables_it_is_in():
    report = axioms.classify("a*b*c", {"c": "[1, 2]"}, blocks=["a, b"], timeout=2)
    assert "The Hessian in (a, b) is [[0, " in report["convex in a, b"].explanation
