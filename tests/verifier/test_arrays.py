"""Verdicts on vectors and matrices, against NumPy at random sizes."""

import json

import numpy as np
import pytest
from scipy.special import logsumexp

import axioms
from axioms.errors import DomainError, InputError
from axioms.search import counterexample

norm, R = np.linalg.norm, "(-oo, oo)"
DATA = {"A[i,j]": R, "b[i]": R}


def draws(seed=0, count=300):
    """A matrix, a vector for its rows, and two for its columns."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        m, n = rng.integers(1, 6, 2)
        yield rng.normal(size=(m, n)), rng.normal(size=m), *rng.normal(size=(2, n)) * 2


def checked(verdict):
    confirmed = axioms.check_certificate(json.loads(json.dumps(verdict.certificate)))
    assert list(confirmed.statuses.values()) == [verdict.status]
    return verdict.status


# Each is read as a callable, and is evaluated by NumPy itself.
OBJECTIVES = {
    "lasso": lambda A, b, x: np.sum((A @ x - b) ** 2) / 2 + norm(x, 1),
    "l1 less l2": lambda A, b, x: norm(A @ x - b, 1) - norm(x),
    "logistic": lambda A, b, x: np.mean(np.log1p(np.exp(-b * (A @ x)))),
    "soft maximum": lambda A, b, x: logsumexp(A @ x + b),
    "soft minimum": lambda A, b, x: -logsumexp(A @ x + b),
    "range": lambda A, b, x: np.max(A @ x) - np.min(A @ x + b),
    "variance": lambda A, b, x: np.var(A @ x - b),
    "norm cubed": lambda A, b, x: norm(A @ x - b) ** 3,
    "Cauchy": lambda A, b, x: np.sum(np.log(1 + (A @ x - b) ** 2)),
    "signed hinge": lambda A, b, x: b @ np.maximum(A @ x, 0),
    "total variation": lambda A, b, x: np.sum(np.abs(np.diff(x))) + b @ (A @ x),
}
BOUNDS = {
    "Cauchy-Schwarz": lambda A, b, x: b @ (A @ x) <= norm(b) * norm(A @ x),
    "Frobenius": lambda A, b, x: norm(A @ x - b) <= norm(A) * norm(x) + norm(b),
    "Hölder's ends": lambda A, b, x: b @ (A @ x) <= norm(b, 1) * norm(A @ x, np.inf),
    "both largest": lambda A, b, x: b @ (A @ x) <= norm(b, np.inf) * norm(A @ x, np.inf),
    "soft maximum": lambda A, b, x: logsumexp(A @ x + b) >= np.max(A @ x + b),
    "mean above maximum": lambda A, b, x: np.mean(A @ x + b) >= np.max(A @ x + b),
}


@pytest.mark.parametrize("name", OBJECTIVES)
def test_convexity_is_proved_just_where_numpy_finds_no_chord_against_it(name):
    f = OBJECTIVES[name]
    gaps = (2 * f(A, b, (x + y) / 2) - f(A, b, x) - f(A, b, y) for A, b, x, y in draws())
    expected = "refuted" if any(gap > 1e-9 for gap in gaps) else "proved"
    assert checked(axioms.convex(f, {"x[i]": R}, parameters=DATA, timeout=60)) == expected


@pytest.mark.parametrize("name", BOUNDS)
def test_a_bound_is_proved_just_where_numpy_finds_no_point_against_it(name):
    holds = BOUNDS[name]
    # Where a size is 1 these are tight, and rounding may go either way.
    points = [(A, b, x) for A, b, x, _ in draws() if min(A.shape) > 1]
    expected = "proved" if all(holds(*point) for point in points) else "refuted"
    assert checked(axioms.prove(holds, {"x[i]": R, **DATA}, timeout=60)) == expected


@pytest.mark.parametrize(
    ("formula", "wanted", "modulus", "status"),
    [
        ("sum(log(1 + exp(-A@x)))", "smooth", "norm(A, 'fro')**2/4", "proved"),
        ("sum(log(1 + exp(-A@x)))", "smooth", "norm(A, 'fro')**2/5", "refuted"),
        ("logsumexp(x)", "smooth", "1/2", "proved"),
        ("logsumexp(x)", "smooth", "49/100", "refuted"),
        ("sum(exp(x))", "smooth", None, "refuted"),
        ("sum((A@x)**2) + exp(t)*(x@x)", "strongly-convex", "2*exp(t)", "proved"),
        ("sum((A@x)**2) + exp(t)*(x@x)", "strongly-convex", None, "proved"),
        ("norm(x, 1)", "lipschitz", "sqrt(len(x))", "proved"),
        ("norm(x, 1)", "lipschitz", 1, "refuted"),
        ("logsumexp(x)", "lipschitz", 1, "proved"),
        ("sin(3*x)", "lipschitz", 3, "proved"),
        ("sin(3*x)", "lipschitz", 2.99, "refuted"),
        ("sqrt(x)", "lipschitz", None, "refuted"),
    ],
)
def test_a_modulus_is_decided_for_every_size(formula, wanted, modulus, status):
    assert checked(axioms.decide(formula, wanted, wrt="x", modulus=modulus, timeout=60)) == status


def test_a_refutation_goes_to_the_least_size_that_has_a_witness():
    verdict = axioms.convex("sum(x**2) - sum(x)**2/10", timeout=60)
    assert (verdict.status, verdict.witness["n"]) == ("refuted", 11)


def test_real_data_are_never_written_out():
    A, b = np.random.default_rng(0).normal(size=(300, 40)), np.ones(300)
    certificate = axioms.convex(lambda w: np.sum((A @ w - b) ** 2)).certificate
    assert certificate["results"]["convex"]["status"] == "proved"
    assert len(certificate["terms"]) < 100


def test_classify_gives_convexity_by_block():
    report = axioms.classify("sum((U@V.T - M)**2)", wrt=["U", "V"], timeout=20)
    names = ("convex", "convex in U", "convex in V")
    assert [report[name].status for name in names] == ["refuted", "proved", "proved"]


def test_the_search_hunts_over_arrays():
    found = counterexample("norm(x, 1) <= norm(x)", "holds", {"x[i]": R})
    (point,) = np.array(found.points, dtype=float)
    assert found.parameters["n"] == len(point) == 2 and norm(point, 1) > norm(point)
    assert counterexample("logsumexp(x)", "convex", {"x[i]": R}, examples=20) is None


@pytest.mark.parametrize(
    ("formula", "box", "where", "error", "cause"),
    [
        ("sum(log(x))", "[-1, 1]", (), DomainError, r"log\(x\)\)? is undefined at .*x = \[0\]"),
        ("sum(x**2)", "(0, oo)", "sum(x) <= -1", InputError, "The region is empty"),
        ("sum(x**2)", R, "norm(x) >= 1", InputError, "The region is not convex"),
    ],
)
def test_a_domain_that_is_of_no_use_is_refused(formula, box, where, error, cause):
    with pytest.raises(error, match=cause):
        axioms.convex(formula, {"x[i]": box}, where=where)


@pytest.mark.parametrize(
    ("formula", "wanted", "modulus"),
    [
        ("a*x**2", "strongly-convex", "2*a"),
        ("a*softplus(x/a)", "smooth", "1/(4*a)"),
        ("a*abs(x)", "lipschitz", "a"),
    ],
)
def test_each_value_of_a_parameter_has_a_modulus_of_its_own(formula, wanted, modulus):
    verdict = axioms.decide(formula, wanted, parameters={"a": "(0, oo)"})
    assert (checked(verdict), str(verdict.witness["modulus"])) == ("proved", modulus)


@pytest.mark.parametrize("formula", ["a*x**2", "a*sum(x**2)"])
def test_one_value_of_a_parameter_without_a_modulus_refutes(formula):
    verdict = axioms.decide(formula, "strongly-convex", parameters={"a": "[0, 1]"})
    assert (checked(verdict), verdict.witness["parameters"]["a"]) == ("refuted", 0)


def test_a_modulus_that_can_be_negative_is_refused():
    with pytest.raises(axioms.InputError, match="not negative, but lam can be"):
        axioms.decide("lam*x**2", "smooth", wrt="x", modulus="lam")


def test_a_log_sum_exp_over_some_of_the_places_is_convex():
    assert checked(axioms.convex("Sum(log(Sum(exp(s[j]), (j, i, n))), (i, 1, n))")) == "proved"


def test_the_condition_number_is_quasiconvex():
    ratio = "max(eigvalsh(X))/min(eigvalsh(X))"
    assert checked(axioms.decide(ratio, "quasiconvex", {"X": "pd"})) == "proved"


@pytest.mark.parametrize(
    ("formula", "wanted", "modulus"),
    [
        ("norm(A@x - b)", "lipschitz", "norm(A, 2)"),
        ("sum(log(1 + exp(-y*(A@x))))", "smooth", None),
    ],
)
def test_a_modulus_passes_through_a_linear_map(formula, wanted, modulus):
    ranges = {"y[i]": "[-1, 1]"} if "y" in formula else {"b[i]": R}
    verdict = axioms.decide(formula, wanted, ranges, wrt="x", modulus=modulus, timeout=60)
    assert checked(verdict) == "proved"


def test_a_slope_that_grows_with_another_variable_has_no_bound():
    assert checked(axioms.decide("x*softplus(y)", "lipschitz", {"x": "[0, 1]"})) == "refuted"


def test_a_formula_that_has_no_value_at_one_size_names_it():
    with pytest.raises(DomainError, match="undefined at n = 1"):
        axioms.prove("np.std(x, ddof=1) >= np.std(x)")
