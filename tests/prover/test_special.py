"""Statements with special functions in them, from the formula to every use of it."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import special

import axioms
from axioms import DomainError, Objective
from axioms.crowd.fitting.floating import in_floats
from axioms.search import counterexample
from axioms.syntax.scalars import parse

CORPUS = Path(__file__).parents[2] / "benchmarks" / "corpus" / "special.jsonl"
ROWS = {row["id"]: row for row in map(json.loads, CORPUS.read_text().splitlines())}
# One for each way of proving, and false neighbours of those.
CHOSEN = """
    beta-log-partition beta-overweighted gamma-natural-parameters gamma-partition-shifted
    stirling-remainder stirling-remainder-tilted digamma-above-shifted-log
    digamma-above-overshifted-log exp-digamma gautschi digamma-recurrence gamma-between-poles
    gamma-rises gamma-rises-too-soon lambert-below-log lambert-conjugate lambert-of-square
    squared-acos squared-asin asin-below-chord asinh-above-log atanh-as-logarithm
"""


@pytest.mark.parametrize("name", CHOSEN.split())
def test_a_statement_is_decided_and_its_proof_is_checked_and_printed(name):
    row = ROWS[name]
    if row["property"] == "holds":
        verdict = axioms.prove(row["formula"], row["box"], timeout=60)
    else:
        verdict = axioms.decide(row["formula"], row["property"], row["box"], timeout=60)
    assert verdict.status == ("proved" if row["holds"] else "refuted")
    assert [*axioms.check_certificate(verdict.certificate).statuses.values()] == [verdict.status]
    assert verdict.proof().rstrip().endswith("∎")


@pytest.mark.parametrize(
    ("part", "interval", "place"),
    [
        ("gamma(x)", "[0, 1]", "x = 0"),
        ("gammaln(x)", "(-3/2, 0)", "x = -1"),
        ("trigamma(7*x + 1/3)", "[-1/10, 1/10]", "x = -1/21"),
        ("digamma(x**2 - 2)", "[11/10, 19/10]", "x ≈ 1.41421356"),
        ("loggamma(x)", "(-1, 0)", "x = -1/2"),
        ("atanh(x)", "[0, 1]", "x = 1"),
        ("LambertW(x)", "[-1/2, 1]", "x = -1/2"),
    ],
)
def test_a_pole_or_a_point_beyond_the_domain_is_pointed_at(part, interval, place):
    with pytest.raises(DomainError) as raised:
        axioms.convex(f"1 + {part}", {"x": interval}, timeout=60)
    problem, _, marks, *_ = str(raised.value).splitlines()
    assert problem == f"{part} is undefined at {place}."
    assert marks == " " * 8 + "^" * len(part)


def test_search_confirms_a_counterexample_with_special_functions():
    loss = Objective("LambertW(w)*(1 - 2*x) + loggamma(1 + w)*asin(x)", "[0, oo)")
    assert "Confirmed in exact or interval" in " ".join(str(counterexample(loss, "convex")).split())


def test_fit_and_the_plots_get_real_values_and_slopes_at_w_0_and_far_out():
    x, w = np.array([0.25, 0.5]), np.array([0.0, 1000.0])
    _, with_slopes = in_floats(parse("LambertW(w) + log(gamma(1 + w)) + asin(x)", "xw").term)
    loss, in_x, in_w = with_slopes(x, w)
    lambert = special.lambertw(w).real
    assert loss == pytest.approx(lambert + special.gammaln(1 + w) + np.arcsin(x))
    assert in_x == pytest.approx((1 - x**2) ** -0.5)
    assert in_w == pytest.approx(1 / (w + np.exp(lambert)) + special.digamma(1 + w))
