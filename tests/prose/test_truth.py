"""Printed proofs, read as a referee would: each symbol is defined once, and each relation holds."""

import re
import runpy
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import axioms
from axioms.prose.layout import Maths
from axioms.prose.proofs import passage

review = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "referee.py")["review"]
POSITIVE = {"x": "(0, oo)"}


def flat(verdict):
    return " ".join(verdict.proof().split())


def faults(verdict, old="", new=""):
    """With one misprint, if it is given."""

    def misprinted(span):
        if not isinstance(span, Maths):
            return span
        return replace(
            span, printed=replace(span.printed, text=span.printed.text.replace(old, new))
        )

    each = passage(verdict._outcome)
    proof = [
        replace(line, cells=tuple(tuple(map(misprinted, cell)) for cell in line.cells))
        for line in each.proof
    ]
    return review(each.claim, proof, verdict._outcome.statement).faults


def test_the_saved_proofs_have_no_false_or_undefined_step(golden):
    counts = Counter()
    for title, (outcome, each) in golden.items():
        if outcome.checked and hasattr(outcome.statement, "function"):
            found = review(each.claim, each.proof, outcome.statement)
            assert not found.faults, title
            counts += found.counts
    assert counts["checked"] > max(400, 4 * counts["unchecked"])


def test_an_irrational_end_is_the_users_own():
    verdict = axioms.decide("x*log(x)", "increasing", {"x": "[1/E, oo)"})
    assert "Proof. For x > 1/e, f′ = log(x) + 1." in flat(verdict)
    assert not faults(verdict)
    assert "f′ ≥ 0 is false" in faults(verdict, "x > 1/e", "x > 47/128")[0]
    assert "1024" not in flat(axioms.convex("tan(x)", {"x": "[0, pi/2)"}))


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("2/y ≥", "3/y ≥", "is false"),
        ("det H = 0", "det H = 1", "is false"),
        ("2x²/y³", "2u²/y³", "u is not defined"),
    ],
)
def test_the_referee_notices_a_misprint(old, new, fault):
    verdict = axioms.convex("x**2/y", {"y": "(0, oo)"})
    assert not faults(verdict)
    assert fault in faults(verdict, old, new)[0]


def test_a_sum_that_is_taken_away_keeps_its_brackets():
    assert "f − (x² + y²) is constant" in flat(axioms.decide("x**2 + y**2", "strongly-convex"))


def test_a_bound_on_a_special_function_is_credited_to_interval_arithmetic():
    proof = flat(axioms.prove("gamma(x) <= 1", {"x": "[1, 2]"}))
    assert "1 − gamma(x) ≥ 0, by interval arithmetic" in proof


def test_a_monotone_function_does_not_fall_and_then_rise():
    assert axioms.decide("x**3", "quasiconvex").explanation == "By monotonicity."
    valley = axioms.decide("(sigmoid(x) - 3/10)**2", "quasiconvex")
    assert "falling and then rising" in valley.explanation


@pytest.mark.parametrize(
    ("claim", "box", "where"),
    [
        ("log(1 - p + p*exp(-t)) <= -p*t + p*t**2/2", {"p": "[0, 1]", "t": "[0, oo)"}, ()),
        ("(b - a)/b < log(b/a) < (b - a)/a", {"a": "(0, oo)", "b": "(0, oo)"}, "a < b"),
        ("x*log(x) + y*log(y) >= -log(2)", {"x": "(0, 1)", "y": "(0, 1)"}, "x + y == 1"),
    ],
    ids=["a table beside cases", "a chain", "a substitution"],
)
def test_these_kinds_of_argument_have_no_fault(claim, box, where):
    verdict = axioms.prove(claim, box, where=where)
    assert verdict.status == "proved" and not faults(verdict)


def test_a_remainder_that_is_varied_makes_another_function():
    verdict = axioms.prove("digamma(x + 1/2) >= log(x)", POSITIVE)
    assert "as a function of x and θ" in flat(verdict) and "∂h/∂θ" not in flat(verdict)
    assert not faults(verdict)


@pytest.mark.parametrize(
    ("formula", "modulus", "reason"),
    [
        ("sin(x)", 1, "With the modulus 1, by the mean value inequality."),
        ("2*x", 1, "over a distance of"),
        ("x**3", None, "Every modulus m > 0 fails from x = "),
    ],
)
def test_a_lipschitz_claim_is_about_two_points(formula, modulus, reason):
    verdict = axioms.decide(formula, "lipschitz", modulus=modulus)
    assert reason in verdict.explanation
    assert re.search(r"f\(x\) − f\(x′\) ≤ (m·)?\|x − x′\| at any two points", flat(verdict))
    assert "convex" not in flat(verdict) and not faults(verdict)
