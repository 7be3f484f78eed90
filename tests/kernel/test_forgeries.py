"""False statements that come close to being confirmed, each beside a true one that must be."""

import pytest
from flint import fmpq

import axioms
from axioms.errors import FormulaError, InvalidCertificate
from axioms.kernel.checker import close, subgoals
from axioms.kernel.goals import Sign
from axioms.kernel.signs import NONNEGATIVE, POSITIVE
from axioms.kernel.terms import var
from axioms.syntax.statements import read_claim, read_function

from .builders import region, sign, term
from .uses.shapes import convex, convex_region

STRANGER = var("stranger")


@pytest.mark.parametrize("x", ["(-oo, oo)", "(-oo, 0)", "(-1, 0)", "(-2, oo)", "(-2/5, 0)"])
def test_lambert_w_attains_its_least_value_however_the_range_begins(x):
    domain, steps = region(("x + exp(-1)", ">="), x=x), [("enclose", 64)]
    close([Sign(term("lambertw(x) + 1"), domain, NONNEGATIVE)], steps)
    with pytest.raises(InvalidCertificate):
        close([Sign(term("lambertw(x) + 1"), domain, POSITIVE)], steps)


@pytest.mark.parametrize("start", ["exp(x) =", "x =", "𝑥 =", "pi ="])
def test_an_equation_at_the_start_of_a_condition_is_not_dropped_as_a_name(start):
    box = {"x": "[0, 1]"}
    assert len(read_claim("f(x) = x**2 >= 0", box).parts) == 1
    assert len(read_claim(f"{start} x**2 >= 0", box).parts) == 2
    with pytest.raises(FormulaError, match="ambiguous"):
        read_function("x", box, {}, ["Gamma(x) := x**2 >= 0"])


def test_a_parameter_at_the_end_of_a_range_is_not_taken_for_a_constant():
    assert read_function("x", {"x": "[1e-3, E]"}, {"e": "[0, 1]"}).cuts
    with pytest.raises(FormulaError, match="constant or the variable"):
        read_function("x", {"x": "[0, e]"}, {"e": "[0, 1]"})


def test_a_refuted_modulus_does_not_pass_for_a_refuted_property(tmp_path):
    path = tmp_path / "bowl.json"
    axioms.decide("x**2", "strongly-convex", {"x": "[0, 1]"}, modulus=5).save(path)
    confirmed = axioms.check_certificate(path)
    assert confirmed.statuses == {"strongly-convex": "refuted"}
    assert confirmed.subject == "x**2 on x in [0, 1]; strongly-convex with modulus 5"


STRANGERS = {
    "convex_cut": (convex_region("x**3 >= 0"), 0, STRANGER, NONNEGATIVE),
    "eliminate": (convex("x**2"), "x", STRANGER),
    "tends": (sign("exp(-x)", ">", x="[0, oo)"), "x", True, True, fmpq(1), var("x") * STRANGER),
}


@pytest.mark.parametrize("rule", STRANGERS)
def test_a_name_that_the_statement_lacks_is_refused_before_it_is_looked_up(rule):
    goal, *arguments = STRANGERS[rule]
    with pytest.raises(InvalidCertificate, match="a name that the statement lacks"):
        subgoals(goal, (rule, *arguments))
