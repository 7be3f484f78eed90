"""What is printed from a term alone reads back to that term's value, and states the whole claim."""

import subprocess
import sys

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import axioms
from axioms import printing
from axioms.kernel.intervals import point
from axioms.kernel.regions import Region
from axioms.kernel.terms import num, tidy
from axioms.syntax.scalars import parse

LEAVES = st.sampled_from(["x", "y", "2", "0.25", "1e-9", "3e20", "1/3", "pi", "E", "-1"])
TWO = ["({} + {})", "({} - {})", "{}*{}", "{}/({})", "({})*({})", "min({}, {})", "max({}, -{})"]
TWO += ["abs({})**({})", "Piecewise(({}, x < 1/3 or y > 0.3), ({}, x > 0 and y != 1))"]
ONE = ["-{}", "-({})", "({})**2", "({})**-1", "abs({})**(2/3)", "exp(-{})", "sigmoid({})"]
ONE += ["Phi({})", "tan({})", "sign({})", "loggamma({})", "lgamma({})", "1/(1 + exp(-({})))"]
FORMULAS = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds(str.format, st.sampled_from(TWO), inner, inner)
        | st.builds(str.format, st.sampled_from(ONE), inner)
    ),
    max_leaves=6,
)
COMPARISONS = st.sampled_from(["x < y", "0 < x <= 1/3", "y == 1/4", "x != y", "2*x >= y", "False"])
CONDITIONS = st.recursive(
    COMPARISONS,
    lambda inner: st.builds(
        str.format, st.sampled_from(["({} and {})", "({} or {})", "(not {} or {})"]), inner, inner
    ),
    max_leaves=5,
)
PLACES = [
    Region({"x": point(fmpq(x, 12)), "y": point(fmpq(y, 12))}) for x in (-1, 3, 5) for y in (3, 7)
]
quickly = settings(max_examples=100, derandomize=True, deadline=None)


@quickly
@given(FORMULAS)
def test_a_formula_reads_back_to_the_same_term(typed):
    try:
        formula = parse(typed, "xy")
    except axioms.FormulaError:  # An exponent past the limit.
        return
    for term in (formula.written, formula.term):
        again = parse(printing.formula(term), "xy").term
        for place in PLACES[1:3]:
            a, b = place.enclose(again), place.enclose(formula.term)
            assert a.low <= b.high and b.low <= a.high, printing.formula(term)


@quickly
@given(CONDITIONS)
def test_a_condition_reads_back_to_the_same_truth(typed):
    written = parse(typed, "xy", claim=True).written
    again = parse(printing.condition(written), "xy", claim=True).term
    assert [p.enclose(again) for p in PLACES] == [p.enclose(tidy(written)) for p in PLACES]


@pytest.mark.parametrize(
    "typed",
    [
        "-(1 - x)**2*log(x)",
        "x - (y - 1)/2 + 1.388*x**(1/3)",
        "-log(9/10*sigmoid(x) + 1/10*sigmoid(-x))",
        "min(x, y, 1) + tan(tan(x))*Phi(y) + 1/(1 + exp(-x))",
        "Piecewise((x**2, 0 <= x < 1), (E*x, True))",
        "loggamma(x) - gammaln(y)",
    ],
)
def test_a_formula_comes_back_as_it_was_typed(typed):
    assert printing.formula(parse(typed, "xy").written) == typed


def test_a_number_is_exact():
    values = [fmpq(1, 3), fmpq(-1, 8), fmpq(1, 2**60), fmpq(10) ** 30, fmpq(123, 10**12)]
    assert [parse(printing.formula(num(v)), ()).term.value for v in values] == values


def test_a_claim_names_its_modulus_its_own_ends_and_its_conditions():
    verdict = axioms.decide(
        "a*x**2 + y**2",
        "strongly-convex",
        {"x": "[1/E, oo)", "y": "(0, pi/2)"},
        parameters={"a": "[1, 2]"},
        where="0 <= x - y <= 3",
        modulus=3,
    )
    assert verdict.statement == (
        "strongly-convex with modulus 3 of a*x**2 + y**2 on x in [1/E, oo), y in (0, pi/2), "
        "with a in [1, 2], where 0 <= x - y <= 3"
    )


def test_names_that_would_look_alike_are_spelled_out():
    alone, both = (parse(t, ["lam", "lambda"]).written for t in ("lam", "lam - lambda"))
    assert printing.mathematics(alone).latex == r"\lambda"
    assert printing.mathematics(both).latex == r"\mathit{lam} - \mathit{lambda}"


def test_printing_loads_neither_sympy_nor_numpy():
    code = "import sys, axioms.printing; sys.exit(bool({'sympy', 'numpy'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
