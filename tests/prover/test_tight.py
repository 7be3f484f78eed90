"""Claims with no room to spare, each beside a false twin that its proof must not cover."""

from fractions import Fraction

import pytest

import axioms
from axioms.errors import InvalidCertificate
from axioms.kernel.checker import check
from axioms.kernel.statements import Shape
from axioms.prover.outcomes import settle
from axioms.prover.rounds import new_search
from axioms.syntax.statements import read_claim, read_function

LINE, POSITIVE, UNIT = "(-oo, oo)", "(0, oo)", "(0, 1)"
KL = "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))"
COINS, SIMPLEX = {"p": UNIT, "q": UNIT}, dict.fromkeys("xyz", UNIT)
SECONDS = 120


def twins(claim, true, false):
    return claim.replace("C", f"({true})"), claim.replace("C", f"({false})")


def assert_only_the_first_holds(true, false):
    proved = settle(true, SECONDS, new_search())
    assert proved.status == "proved"
    with pytest.raises(InvalidCertificate):
        check(false, True, proved.checked.steps)
    assert settle(false, SECONDS, new_search()).status == "refuted"


@pytest.mark.parametrize(
    ("claim", "true", "false", "box", "where"),
    [
        (f"{KL} >= C*(p - q)**2", 2, 2.001, COINS, ()),
        (f"{KL} >= C*(p - q)**2/q", 0.5, 0.501, COINS, ("p <= q",)),
        ("log(1 - p + p*exp(t)) - p*t <= C*t**2", 0.125, 0.1249, {"p": "[0, 1]", "t": LINE}, ()),
        ("x*y <= exp(x) + y*log(y) - C*y", 1, 1.0001, {"x": LINE, "y": POSITIVE}, ()),
        ("sinh(x)/x <= exp(C*x**2)", "1/6", 0.1666, {"x": POSITIVE}, ()),
        ("(1 + 1/x)**(x + C) > E", 0.5, 0.499, {"x": POSITIVE}, ()),
        ("x**2*exp(-x) + log(1 + exp(-x)) > C/exp(x)", 0.9, 1000, {"x": "[1, oo)"}, ()),
        ("sin(x) >= C*x/pi", 2, 2.0001, {"x": "[0, pi/2]"}, ()),
        ("atan(x) + atan(1/x) == C", "pi/2", 1.5708, {"x": POSITIVE}, ()),
        ("(x - y)/log(x/y) < C*(x + y)", 0.5, 0.4999, {"x": POSITIVE, "y": POSITIVE}, ("y < x",)),
        ("x*log(x) + y*log(y) + z*log(z) >= -C", "log(3)", 1.0986, SIMPLEX, ("x + y + z == 1",)),
    ],
)
def test_a_tight_inequality_is_proved_and_its_twin_refuted(claim, true, false, box, where):
    assert_only_the_first_holds(
        *(read_claim(t, box, where=where) for t in twins(claim, true, false))
    )


@pytest.mark.parametrize(
    ("formula", "true", "false", "box", "where"),
    [
        ("C*x**2 + log(Phi(x - 1))", 0.5, 0.499, {"x": LINE}, ()),
        ("exp(x)*(exp(exp(-x)) - C)", 1, 1.001, {"x": LINE}, ()),
        ("(x - C)*sign(x)", 0, 0.001, {"x": LINE}, ()),
        ("Piecewise((C, Eq(x, 0)), ((2**x - 1)/x, True))", "log(2)", 0.6931, {"x": "[-1, 1]"}, ()),
        ("(x**2 + y**2)**(3/2)/t**C", 2, 2.01, {"x": LINE, "y": LINE, "t": POSITIVE}, ()),
        ("-cos(C*sqrt(x**2 + y**2))", 1.5, 1.6, {"x": LINE, "y": LINE}, ("x**2 + y**2 <= 1",)),
    ],
)
def test_a_barely_convex_function_is_proved_and_its_twin_refuted(formula, true, false, box, where):
    functions = (read_function(text, box, {}, where) for text in twins(formula, true, false))
    assert_only_the_first_holds(*(Shape(function, "convex") for function in functions))


def test_a_slope_with_a_removable_singularity_at_an_end_is_signed():
    formula = "(exp(x**2) - 1)/x"
    assert axioms.decide(formula, "increasing", {"x": UNIT}, timeout=SECONDS).status == "proved"


def test_a_witness_may_be_irrational():
    outcome = settle(read_claim("x*log(x) > -1/E", {"x": POSITIVE}), SECONDS, new_search())
    assert outcome.status == "refuted"
    assert outcome.step("witness")[0][0].op != "num"


def test_a_witness_may_lie_beyond_every_enclosure():
    claim = read_claim("erfc(x/sqrt(2))/2 >= exp(-x**2/2)/1000", {"x": "[0, oo)"})
    outcome = settle(claim, SECONDS, new_search())
    assert outcome.status == "refuted"
    assert outcome.step("witness")[0][0].value > 398


def test_a_witness_meets_an_affine_equation_exactly():
    claim = read_claim("x*y*z <= 0.037", SIMPLEX, where=("x + y + z == 1",))
    (coordinates,) = settle(claim, SECONDS, new_search()).step("witness")
    x, y, z = (Fraction(str(value)) for value in coordinates)
    assert x + y + z == 1
    assert x * y * z > Fraction(37, 1000)
