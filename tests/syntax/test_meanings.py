"""Roles, natural domains, closed ends and shapes with two readings, from the question's side."""

import numpy as np
import pytest

from axioms import DomainError, FormulaError, InputError, classify, convex, decide, printing, prove
from axioms.testing import assert_convex
from axioms.verifier.asking import ask, function_in


def test_wrt_makes_every_other_name_a_parameter():
    assert convex("a**2*x**2 + b*x").status == "refuted"
    assert_convex("a**2*x**2 + b*x", wrt="x")
    assert classify("y*(w + b)", wrt="w, b")["concave"].status == "proved"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"wrt": "z"}, "wrt names z"),
        ({"wrt": []}, "wrt is empty"),
        ({"wrt": "a", "parameters": {"a": "[0, 1]"}}, "both a variable and a parameter"),
        ({"wrt": "x", "modulus": "c"}, "Unknown name c"),
        ({"modulus": "a"}, "does not move"),
        ({"modulus": -1}, "above 0"),
    ],
)
def test_a_role_that_makes_no_sense_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        decide("a*x**2", "smooth", **options)


@pytest.mark.parametrize(("modulus", "status"), [("2*a", "proved"), ("3*a", "refuted")])
def test_a_modulus_may_be_a_formula_in_the_parameters(modulus, status):
    verdict = decide("a*x**2", "strongly-convex", {"a": "(0, oo)"}, wrt="x", modulus=modulus)
    assert verdict.status == status


@pytest.mark.parametrize(
    ("formula", "domain"),
    [
        ("-log(x) + 1/x", "x in (0, oo)"),
        ("sqrt(x) + asin(y/2)", "x in [0, oo), y in [-2, 2]"),
        ("logit(p) + sqrt(1 - x**2)", "p in (0, 1), x in [-1, 1]"),
        ("x**x", "x in (0, oo)"),
        ("log(x**2 - x + 1)", "x in (-oo, oo)"),
        ("Piecewise((log(x), x > 1), (0, True))", "x in (-oo, oo)"),
        ("-log(1 - x - y)", "1 - x - y > 0"),
        ("sum(p*log(p))", "p in (0, oo)^n"),
        ("-sum(log(b - A@x))", "A@x"),
        ("max(eigvalsh(X))", "symmetric"),
    ],
)
def test_with_no_range_a_formula_is_taken_where_it_has_a_value(formula, domain):
    assert domain in printing.function(function_in(ask(formula)))


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("1/x**2", {}),
        ("log(x**2 - 1)", {}),
        ("log(x)", {"box": {"x": "(-oo, oo)"}}),
        ("sqrt(x)", {"where": "x >= -1"}),
        ("logdet(X)", {}),
    ],
)
def test_a_domain_is_never_cut_against_a_range_nor_to_a_set_that_is_not_convex(formula, options):
    with pytest.raises(DomainError):
        convex(formula, **options)


@pytest.mark.parametrize(
    "formula", ["x*log(x)", "(1 - x)*log2(1 - x)", "x*log(x/y)", "-x*log(y/x)"]
)
def test_x_log_x_is_0_at_an_end_that_the_user_closed(formula):
    assert convex(formula, {"x": "[0, 1]", "y": "(0, 1]"}).status == "proved"


def test_a_condition_may_close_that_end_too():
    assert convex(r"x \log x, \quad x \ge 0").statement.endswith("x in [0, oo)")
    assert convex("sum(p*log(p))", where="p >= 0").status == "proved"


def test_a_notations_condition_must_have_a_value_too():
    with pytest.raises(DomainError):
        prove(r"x > 0 \text{ s.t. } \log x \le 1", {"x": "[-1, 1]"})


def test_only_an_inequality_may_have_a_region_in_pieces():
    assert prove("x**2 > 0", where="x != 0").status == "proved"
    assert prove("x**2 >= 1", where="x <= -1 or x >= 1").status == "proved"
    assert prove("x >= 1", where="x <= -1 or x >= 1").status == "refuted"
    for where in ("x != 0", "abs(x) >= 1"):
        with pytest.raises(InputError, match="convex"):
            convex("x**2", where=where)


def test_monotonicity_is_refused_where_nothing_can_move_alone():
    for where in ("x == y", ["x <= y", "y <= x"]):
        with pytest.raises(InputError, match="move alone"):
            decide("-x", "increasing", where=where)
    assert decide("-z", "increasing", where="x == y").status == "refuted"


def test_a_verdict_that_depends_on_a_shape_is_refused_with_the_declaration():
    with pytest.raises(FormulaError, match=r'"c\[i\]"'):
        prove("sum(c*x[:2]) == sum(c + 0*x[:2])*sum(x[:2])/2")


def test_conditions_in_a_set_have_one_order():
    conditions = {"x < 3", "y < x", "0 < y"}
    assert (
        prove("x > 0", where=conditions).certificate
        == prove("x > 0", where=sorted(conditions)).certificate
    )


def test_the_time_limit_bounds_reading(monkeypatch):
    monkeypatch.setattr("axioms.verifier.asking._LEAST_SECONDS", 0)
    with pytest.raises(FormulaError, match="time limit"):
        convex("Sum(x**2/k, (k, 1, 9999))", timeout=1e-3)


def test_a_refutation_that_rests_on_rounding_is_unknown():
    root, S = np.sqrt(2), np.array([[3.0, 1], [1, 7]])
    inverse = np.linalg.inv(S)
    for verdict in (
        convex(lambda x: 2 * x**2 - (root * x) ** 2),
        prove(lambda x: x @ inverse @ (S @ x) == x @ x),
    ):
        assert (verdict.status, "rounding" in verdict.explanation) == ("unknown", True)
    assert convex(lambda x: 1.99 * x**2 - (root * x) ** 2).status == "refuted"
    assert convex("2*x**2 - (1.4142135623730951*x)**2").status == "refuted"
