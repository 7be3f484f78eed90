from fractions import Fraction

import pytest
import sympy

from axioms import InputError, Objective
from axioms.catalog import model
from axioms.search import counterexample


def values(loss, find):
    """The loss at the points found, by SymPy and so apart from the search's own arithmetic."""
    x, w = loss.variables
    expr = loss.expr.subs(
        {s: find.parameters[s.name] for s in loss.expr.free_symbols if s.name in find.parameters}
    )
    return [sympy.N(expr.subs({x: a, w: b}), 100) for a, b in find.points]


def test_a_tilted_spammer_is_shown_at_the_simplest_points():
    find = counterexample(model("theorem3").objective, "axiom2")
    assert find.points == ((0, 0), (1, 0))
    assert (find.property, find.strength) == ("axiom2", "confirmed")
    assert "L(1, 0) < L(0, 0), by 3" in str(find)


@pytest.mark.parametrize(
    "formula",
    [
        "log(1 + exp(-w*(2*x - 1)))",
        "w*(1 - 2*x) + 10**6*w**2",
        "(1 - x)**2 + w**2 + (2 + 1/10**20)*(1 - x)*w",
        "x**2 + 49*w**2 + (14 + 1/10**6)*x*w",
        "Piecewise((-1, w <= 0), (x**2 + w**2, True))",
    ],
)
def test_a_chord_that_is_found_lies_below_the_graph(formula):
    loss = Objective(formula)
    find = counterexample(loss, "convex")
    start, middle, end = find.points
    axis = 0 if start[0] != end[0] else 1
    t = (middle[axis] - start[axis]) / (end[axis] - start[axis])
    assert 0 < t < 1
    assert middle == tuple(a + t * (b - a) for a, b in zip(start, end, strict=True))
    assert all(0 <= c <= 1 for point in find.points for c in point)
    first, between, last = values(loss, find)
    assert between > (1 - t) * first + t * last


def test_hypothesis_finds_and_shrinks_what_the_simple_points_miss():
    loss = Objective("-x + 3*Max(0, 1/20 - Abs(x - 1/3))")
    assert counterexample(loss, "p1", examples=1) is None
    find = counterexample(loss, "p1")
    (left, w), (right, same_w) = find.points
    assert left < right and w == same_w == 0
    assert max(left.denominator, right.denominator) <= 100
    assert values(loss, find)[0] < values(loss, find)[1]


@pytest.mark.parametrize(
    ("formula", "x", "sign"),
    [("Max(0, 1 - 4*w*(2*x - 1))", 1, 0), ("w*(1 - 2*x) + 3*w**2", 1, 1), ("-w", 0, -1)],
)
def test_p2_fails_where_the_loss_does_not_move_strictly_with_w(formula, x, sign):
    loss = Objective(formula)
    find = counterexample(loss, "p2")
    (x1, w1), (x2, w2) = find.points
    assert x1 == x2 == x and 0 <= w1 < w2 < 1
    assert sympy.sign(values(loss, find)[1] - values(loss, find)[0]) == sign


@pytest.mark.parametrize("slope", ["1/10", "1/10**9"])
def test_p2_fails_where_the_threshold_would_have_to_fall(slope):
    loss = Objective(f"w*(3/4 - x) - w**2*{slope}")
    find = counterexample(loss, "p2")
    (high, w1), (_, w2), (low, w3), (_, w4) = find.points
    a, b, c, d = values(loss, find)
    assert low < high and w1 < w2 <= w3 < w4 < 1
    assert b >= a and d <= c


@pytest.mark.parametrize(
    ("formula", "corner"),
    [
        ("-w", 0),
        ("w", 1),
        ("Max(0, w - x)**2", 0),
        ("w*(x - w**3)*(1 - 2*x)", 0),
        ("w*(1 - 2*x) - 2*w*exp(-10**7*x)", 0),
    ],
)
def test_axiom_1_fails_down_a_ladder_and_is_called_evidence(formula, corner):
    find = counterexample(Objective(formula), "axiom1")
    x, w = find.points[-1]
    assert len(find.points) >= 3
    assert 0 < abs(x - corner) < Fraction(1, 10**64) and 0 < w < Fraction(1, 10**64)
    assert find.strength == "evidence"
    assert "evidence, not proof" in str(find)


@pytest.mark.parametrize(
    ("formula", "name"),
    [
        ("w*(1 - 2*x) + 10**30*w**2", "axiom1"),
        ("1 + (1 - 2*x)*(sinh(w) - w)", "axiom1"),
        ("log(exp(x) + 1) - log(2*cosh(x/2)) - x/2 + w", "axiom2"),
        ("10**18*(sin(x)**2 + cos(x)**2) - w*x", "p1"),
        ("10**18*(sin(x)**2 + cos(x)**2) + (w - 2*x + 1)**2", "convex"),
        ("Max(-w - x - 1, w - 5*x + 1)", "p2"),
        ("w*(1 - 2*x)", "p2"),
        ("w*(1 - 2*x) + w**2/2", "p2"),
    ],
)
def test_neither_rounding_nor_a_small_epsilon_yields_a_find(formula, name):
    assert counterexample(Objective(formula), name, examples=40) is None


def test_a_violation_far_below_float_precision_is_found():
    find = counterexample(Objective("w + (pi - 3.14159265358979323846)*x"), "p3")
    assert find.property == "p3"
    assert "by 2.643e-21" in str(find)


def test_a_change_that_may_be_a_tie_is_not_called_strict():
    find = counterexample(Objective("w*Abs(log(6) - log(2) - log(3))"), "p2")
    assert "L(1, 1/2) ≥ L(1, 0)" in str(find)


def test_an_open_end_is_never_evaluated():
    loss = Objective("Piecewise((-x, w < 1), (x, True))", "[0, 1)")
    assert counterexample(loss, "p1", examples=60) is None
    assert counterexample(Objective(loss.formula), "p1").points == ((0, 1), (1, 1))


def test_an_unbounded_ability_is_searched_far_out():
    find = counterexample(Objective("x*(w - 100)", "[0, oo)"), "p1")
    assert find.points[0][1] > 100


@pytest.mark.parametrize(
    ("interval", "formula", "fits"),
    [
        ("(0, oo)", "x*(n - 5)", lambda n: n > 5),
        ("(-oo, 0)", "x*(-n - 5)", lambda n: n < -5),
        ("(-oo, oo)", "x*(-n - 2)", lambda n: n < -2),
        ("[1, 3]", "x*(n - 2.9)", lambda n: 2.9 < n <= 3),
    ],
)
def test_parameters_are_searched_over_their_ranges(interval, formula, fits):
    find = counterexample(Objective(formula, parameters={"n": interval}), "p1")
    assert fits(find.parameters["n"])
    assert str(find).startswith("Take n = ")


def test_parameters_stay_inside_their_ranges():
    loss = Objective("Piecewise((-x, (n > 0) & (n < 1)), (x, True))", parameters={"n": "(0, 1)"})
    assert counterexample(loss, "p1", examples=60) is None


@pytest.mark.parametrize("name", ["Axiom 2", "AXIOM_2", " axiom-2 "])
def test_a_property_may_be_typed_as_in_the_paper(name):
    assert counterexample(Objective("x"), name).property == "axiom2"


@pytest.mark.parametrize(
    ("loss", "name", "options", "message"),
    [
        (Objective("x"), "p4", {}, "Choose from axiom1"),
        (Objective("x"), None, {}, "Unknown property"),
        (Objective("x"), "p1", {"seed": 0.5}, "seed must be a whole number"),
        (Objective("x"), "p1", {"examples": 0}, "from 1 to 100,000"),
        (Objective("x"), "p1", {"ability": "[0, 2]"}, "its own ability"),
        ("x + w", "p1", {}, "Wrap a formula"),
        (sympy.Symbol("x"), "p1", {}, "Wrap a formula"),
        (max, "p1", {"ability": "[1, 2]"}, "must begin at"),
    ],
)
def test_bad_input_is_refused_with_its_cause(loss, name, options, message):
    with pytest.raises(InputError, match=message):
        counterexample(loss, name, **options)
