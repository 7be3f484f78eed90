"""Inequalities that algebra proves, each by the move that a person would make."""

import json
import random

import pytest

import axioms
from axioms.errors import InvalidCertificate
from axioms.kernel.checker import check

POSITIVE, CLOSED, REAL = (dict.fromkeys("abc", r) for r in ("(0, oo)", "[0, oo)", "(-oo, oo)"))
SECONDS = 120


def prove(claim, box, *where):
    names = "".join((claim, *where)).replace("sqrt", "").replace("cos", "").replace("tan", "")
    box = {name: text for name, text in box.items() if name in names}
    return axioms.prove(claim, box, where=where, timeout=SECONDS)


def rules(verdict):
    return {step[0] for step in verdict._outcome.checked.steps}


def flat(verdict):
    return " ".join(verdict.proof().split())


@pytest.mark.parametrize(
    ("claim", "true", "false", "box", "where", "rule"),
    [
        ("a**2 + b**2 + c**2 >= C*(a*b + b*c + c*a)", 1, 1.01, REAL, (), "decomposition"),
        ("a**2 + b**2 + c**2 >= C", "1/3", 0.34, REAL, ("a + b + c == 1",), "decomposition"),
        (
            "(a**2 + b**2 + c**2)**2 >= C*(a**3*b + b**3*c + c**3*a)",
            *(3, 3.01, REAL, (), "decomposition"),
        ),
        (
            "(a*b + b*c + c*a)*(1/(a + b)**2 + 1/(b + c)**2 + 1/(c + a)**2) >= C",
            *("9/4", 2.26, POSITIVE, (), "symmetry"),
        ),
        (
            "a**2*b + b**2*c + c**2*a + a*b*c <= C",
            *(4, 3.99, CLOSED, ("a + b + c == 3",), "coefficients"),
        ),
        (
            "1/(a + b + 1) + 1/(b + c + 1) + 1/(c + a + 1) <= C",
            *(1, 0.99, POSITIVE, ("a*b*c == 1",), "substitution"),
        ),
        ("a*b + b*c + c*a >= C", 3, 3.01, POSITIVE, ("a*b*c >= 1",), "substitution"),
        ("a + b <= C*sqrt(2*a**2 + 2*b**2)", 1, 0.99, REAL, (), "powers"),
        (
            "a/sqrt(a**2 + 8*b*c) + b/sqrt(b**2 + 8*c*a) + c/sqrt(c**2 + 8*a*b) >= C",
            *(1, 1.01, POSITIVE, (), "weighted_jensen"),
        ),
        (
            "a*log(a) + b*log(b) + c*log(c) >= -log(C)",
            *(3, 2.99, POSITIVE, ("a + b + c == 1",), "weighted_jensen"),
        ),
        (
            "6*(a**3 + b**3 + c**3) >= a**2 + b**2 + c**2 + C",
            *("1/3", 0.34, POSITIVE, ("a + b + c == 1",), "decomposition"),
        ),
        (
            "sqrt(a*b + c) + sqrt(b*c + a) + sqrt(c*a + b)"
            " >= C + sqrt(a*b) + sqrt(b*c) + sqrt(c*a)",
            *(1, 1.01, POSITIVE, ("a + b + c == 1",), "decomposition"),
        ),
        ("cos(pi/6) >= sqrt(C)/2", 3, 3.001, {}, (), "powers"),
        (
            "sin(a)**2 + sin(b)**2 + cos(a*b) >= C + a*b",
            *(1, 1.001, REAL, ("a**2 + b**2 <= 1",), "tangent_plane"),
        ),
        ("log(a) <= C*(b - 1)", 2, 1.9, POSITIVE, ("b**2 == a",), "substitution"),
        ("a**2 >= C", 1, 1.01, REAL, ("a <= -1 or a >= 1",), "cases"),
        ("a**2 + b**2 > C*a*b", 2, 2.01, REAL, ("a != b",), "cases"),
    ],
)
def test_a_sharp_inequality_is_proved_without_z3_and_its_twin_refuted(
    claim, true, false, box, where, rule
):
    proved, refuted = (prove(claim.replace("C", f"({c})"), box, *where) for c in (true, false))
    assert (proved.status, refuted.status) == ("proved", "refuted")
    assert rule in rules(proved) and "Z3" not in proved.trusted
    saved = axioms.check_certificate(json.loads(json.dumps(proved.certificate)))
    assert list(saved.statuses.values()) == ["proved"]
    with pytest.raises(InvalidCertificate):
        check(refuted._outcome.statement, True, proved._outcome.checked.steps)


def test_boxes_reach_a_curved_edge_on_which_the_claim_barely_holds():
    verdict = prove("sin(a) + sin(b) <= 1.29927388", REAL, "a**2 + b**2 <= 1")
    assert verdict.status == "proved"
    assert len(verdict._outcome.checked.steps) < 3000


def test_a_region_whose_only_points_are_irrational_is_not_taken_for_empty():
    box = {"a": "(0, pi/2)", "b": "(0, oo)"}
    assert prove("cos(a/b) > 0", box, "b**2 == 3").status == "proved"


def test_the_identity_is_printed():
    assert "((a − b)² + (a − c)² + (b − c)²)/2 ≥ 0" in flat(
        prove("a**2 + b**2 + c**2 >= a*b + b*c + c*a", REAL)
    )
    assert "(2a − 1)²/4 + 3/4 > 0" in flat(prove("a**2 - a + 1 > 0", REAL))


def test_schurs_inequality_orders_its_variables_once():
    proof = flat(prove("a*(a - b)*(a - c) + b*(b - a)*(b - c) + c*(c - a)*(c - b) >= 0", CLOSED))
    assert proof.count("without loss of generality") == 1
    assert "u³ + 2u²·v" in proof


def test_a_proof_that_rests_on_z3_says_so():
    verdict = prove("a**4*b**2 + a**2*b**4 + 1 >= 3*a**2*b**2", REAL)
    assert verdict.status == "proved"
    assert ("Z3" in verdict.trusted) == ("Z3" in verdict.proof())


@pytest.mark.parametrize("seed", range(6))
def test_a_hidden_sum_of_squares_is_found(seed):
    draw = random.Random(seed)
    forms = (
        " + ".join(f"({draw.randint(-3, 3)})*{m}" for m in ("a**2", "a*b", "b**2", "a", "1"))
        for _ in range(5)
    )
    squares = " + ".join(f"({form})*({form}) + ({form})" for form in forms)
    verdict = prove(f"{squares} + 3/2 >= 0", REAL)
    assert verdict.status == "proved" and "Z3" not in verdict.trusted


def test_the_time_limit_ends_a_search_by_algebra():
    shapiro = " + ".join(f"x{i}/(x{(i + 1) % 9} + x{(i + 2) % 9})" for i in range(9))
    box = {f"x{i}": "(0, oo)" for i in range(9)}
    assert "time limit of 0.3 s" in flat(axioms.prove(f"{shapiro} >= 9/2", box, timeout=0.3))
