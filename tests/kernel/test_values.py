"""What the kernel computes about a term agrees with the term's value at a point."""

import math
from contextlib import contextmanager
from fractions import Fraction
from itertools import product

import pytest
import sympy
from flint import fmpq
from hypothesis import assume, given, reject
from hypothesis import strategies as st

from axioms.atoms.symbolic import symbol, to_sympy
from axioms.errors import InvalidCertificate
from axioms.kernel import smt
from axioms.kernel.algebra import Algebra
from axioms.kernel.balls import Expansion
from axioms.kernel.calculus import derivative, determinant, limit
from axioms.kernel.checker import subgoals
from axioms.kernel.clock import TooLarge
from axioms.kernel.functions.elementary import ELEMENTARY
from axioms.kernel.goals import Defined
from axioms.kernel.regions import Region
from axioms.kernel.signs import RELATIONS
from axioms.kernel.terms import (
    BRANCHES,
    node,
    num,
    resolve,
    sides,
    substitute,
    tidy,
    var,
    walk,
)
from axioms.syntax.ranges import parse_interval
from axioms.syntax.scalars import parse

from . import oracle
from .oracle import NoValue, Unclear, contains, fraction, mp, real, sign, value
from .strategies import NUMBERS, examples, places, relations, smooth_terms, special_terms, terms


@contextmanager
def skipping(*errors):
    try:
        yield
    except errors:
        reject()


def known(term, at):
    with skipping(NoValue):
        return value(term, at)


def agrees(term, at, expected):
    """Whether the term has that value. Being undefined there is an error."""
    with skipping(Unclear):
        found = value(term, at)
    return mp.almosteq(real(found), real(expected), 1e-30, 1e-30)


def cut(region, fact, signs, at):
    """The part of the region, with the point in it, on one side of a fact."""
    with skipping(NoValue):
        holds = sign(value(fact, at)) in signs
    return region.assume(fact, signs if holds else frozenset({-1, 0, 1}) - signs)


@examples(600)
@given(terms() | special_terms, places(), st.sampled_from([64, 256]))
def test_an_enclosure_holds_the_value(term, place, bits):
    region, at = place
    for sub in walk(term):
        enclosure = region.enclose(sub, bits)
        assert not enclosure.is_empty  # Z3 would read an empty one as an empty region.
        try:
            number = value(sub, at)
            assert contains(enclosure, number)
            assert sign(number) in region.signs(sub, bits)
        except NoValue:
            continue


SMALL = [
    parse_interval(f"{left}{low}, {high}{right}")
    for low, high in [("-oo", 0), (-1, 0), (0, 1), (0, "oo"), (-1, 2), (1, 2), (-2, -1), (-2, 1)]
    for left, right in product("[(", "])")
] + [parse_interval("[0, 0]"), parse_interval("(-oo, oo)")]


@pytest.mark.parametrize(
    "formula", ["x*w", "x + w", "Max(x, w)", "Piecewise((x, w > 0), (w, True))"]
)
def test_an_operation_on_two_intervals_keeps_every_end_that_is_attained(formula):
    term = parse(formula, "xw").written
    members = {i: [n for n in map(Fraction, range(-2, 3)) if contains(i, n)] for i in SMALL}
    for first, second in product(members, repeat=2):
        enclosure = Region({"x": first, "w": second}).enclose(term)
        for x, w in product(members[first], members[second]):
            assert contains(enclosure, value(term, {"x": x, "w": w})), (first, second)


@pytest.mark.parametrize("base", ["x", "abs(x)", "-2*x", "x*(x + 1)"])
def test_a_power_of_a_power_keeps_its_value_at_a_negative_base(base):
    exponents, at = ["2", "3", "-1", "-2", "4", "1/2", "3/2", "-1/3"], {"x": Fraction(-3)}
    region = Region({"x": parse_interval("[-4, 4]")})
    for inner, outer in product(exponents, repeat=2):
        formula = parse(f"(({base})**({inner}))**({outer})", "x")
        try:
            expected = value(formula.written, at)
        except NoValue:
            continue
        algebra = Algebra(region)
        top, bottom = map(algebra.expansion, algebra.of(formula.written))
        assert agrees(formula.term, at, expected) and agrees(top / bottom, at, expected)


@examples(200)
@given(terms(), places(), st.data())
def test_a_fact_keeps_the_points_where_it_holds(term, place, data):
    region, at = place
    for _ in range(2):
        region = cut(region, data.draw(st.sampled_from(walk(term))), data.draw(relations), at)
    assert all(contains(region.box[name], at[name]) for name in at)
    assert contains(region.enclose(term), known(term, at))


@examples(200)
@given(smooth_terms | special_terms, places(bounded=True), st.sampled_from([1, 2]))
def test_a_finite_mean_value_form_holds_the_value(term, place, order):
    region, at = place
    form = Expansion({var(name): region.box[name] for name in "wx"}).form(term, order)
    assume(form.is_finite())
    with skipping(Unclear):
        number = real(value(term, at))
    middle, radius = (mp.ldexp(*map(int, part.man_exp())) for part in (form.mid(), form.rad()))
    assert abs(number - middle) <= radius + oracle.NOISE


@examples(300)
@given(terms() | special_terms, places())
def test_simplifying_and_substituting_keep_the_value(term, place):
    _, at = place
    expected, x = known(term, at), fmpq(*at["x"].as_integer_ratio())
    assert agrees(tidy(term), at, expected)
    assert agrees(substitute(term, {"x": x}), at, expected)
    assert agrees(term * term - term / 2, at, real(expected) ** 2 - real(expected) / 2)


@examples(200)
@given(terms(("add", "mul", "power", "log", *BRANCHES)), places(), relations, st.data())
def test_taking_a_branch_keeps_the_value(term, place, signs, data):
    region, at = place
    guards = [sides(sub)[0] for sub in walk(term) if sub.op in BRANCHES]
    assume(guards)
    guard, expected = data.draw(st.sampled_from(guards)), known(term, at)
    with skipping(NoValue):
        signs = signs if sign(value(guard, at)) in signs else frozenset({-1, 0, 1}) - signs
    assert agrees(resolve(term, guard, signs), at, expected)
    assert contains(cut(region, term, signs, at).case(guard, signs).enclose(term), expected)


@examples(400)
@given(
    terms() | special_terms | terms(("add", "mul", "power", "power", "exp", "log", "abs"), 9),
    places(),
)
def test_the_normal_form_keeps_the_value(term, place):
    region, at = place
    expected, algebra = known(term, at), Algebra(region)
    with skipping(TooLarge):
        top, bottom = map(algebra.expansion, algebra.of(term))
    assert agrees(node("mul", (top, node("pow", (bottom, num(-1))))), at, expected)


@pytest.mark.parametrize("quarters", range(-5, 6))
def test_the_normal_form_turns_an_angle_by_multiples_of_pi(quarters):
    algebra, at = Algebra(Region({"x": parse_interval("[0, 1]")})), {"x": Fraction(1, 3)}
    term = parse(f"sin(x + {quarters}*pi/2) + 3*cos({quarters}*pi/3 - x)", "x").term
    assert agrees(algebra.expansion(algebra.of(term).top), at, value(term, at))


@examples(150)
@given(terms(most=5), terms(most=3), relations, places())
def test_z3_never_rules_out_a_point_that_exists(term, fact, signs, place):
    region, at = place
    number = known(term, at)
    if isinstance(number, Fraction):
        term, number = term - fmpq(*number.as_integer_ratio()), Fraction(0)
    with skipping(Unclear):
        found = RELATIONS[("<", "==", ">")[sign(number) + 1]]
    assert smt.solve(term, found, cut(region, fact, signs, at), work=50_000)[0] != "unsat"


@examples(300)
@given(terms() | special_terms, places(), st.sampled_from([frozenset(), frozenset("x")]))
def test_a_point_where_a_term_is_undefined_or_rough_breaks_a_condition(term, place, smooth):
    region, at = place
    goal = Defined(term, region, smooth)
    with skipping(InvalidCertificate):
        needs = subgoals(goal, ("domains",))
    try:
        met = [
            sign(value(need.term, at)) in need.signs
            for need in needs
            if all(contains(need.region.box[name], at[name]) for name in at)
            and all(sign(value(fact, at)) in signs for fact, signs in need.region.facts)
        ]
    except NoValue:
        return  # An inner condition is broken, or one is too close to call.
    if all(met):
        with skipping(Unclear):
            value(term, at)
        assert not smooth or not any(
            sub.op in BRANCHES and sub.names & smooth for sub in walk(term)
        )


@examples(100)
@given(terms(("add", "mul", "power", "pow", *ELEMENTARY), 4), places(), st.sampled_from("xxw"))
def test_a_derivative_agrees_with_sympy(term, place, name):
    region, at = place
    assume(name in term.names and all(abs(known(sub, at)) < 1000 for sub in walk(term)))
    assume(not oracle.fails_at(Defined(term, region, frozenset("xw")), at))
    slope = to_sympy(term).diff(symbol(name))
    expected = slope.subs({symbol(n): sympy.Rational(v) for n, v in at.items()}).evalf(50)
    assume(expected.is_Number and expected.is_finite)
    assert agrees(derivative(term, name), at, mp.mpf(str(expected)))


@examples(20)
@given(st.lists(NUMBERS, min_size=16, max_size=16), st.sets(st.integers(0, 3), min_size=1))
def test_a_minor_agrees_with_sympy(entries, rows):
    rows = sorted(rows)
    matrix = tuple(tuple(map(num, entries[i : i + 4])) for i in range(0, 16, 4))
    expected = sympy.Matrix(4, 4, [fraction(entry) for entry in entries])[rows, rows].det()
    assert fraction(determinant(matrix, tuple(rows)).value) == expected


def at_infinity(term, x):
    """The term in mpmath's extended reals, where an indeterminate form is no number."""
    args = [at_infinity(arg, x) for arg in term.args]
    if not term.names:
        return real(known(term, {}))
    if term.op == "var":
        return x if term.value == "x" else mp.mpf(3)
    assume(all(isinstance(arg, mp.mpf) for arg in args))  # Else the term itself is undefined.
    assume(all(mp.isinf(arg) or not abs(arg) > 1e6 for arg in args))
    if term.op in ("add", "mul", "max"):
        return {"add": sum, "mul": math.prod, "max": max}[term.op](args)
    special = {"pow": mp.power, "abs": abs, "xlogx": lambda u: u * mp.log(u) if u else u}
    return (special.get(term.op) or getattr(mp, term.op))(*args)


@examples(200)
@given(
    terms(("add", "mul", "power", "exp", "erf", "atan", "tanh", "abs", "max", *ELEMENTARY), 5),
    st.sampled_from([-1, 1]),
)
def test_a_limit_is_the_value_at_infinity(term, direction):
    assume("x" in term.names)
    known(term, {"x": Fraction(direction * 20), "w": Fraction(3)})
    with skipping(InvalidCertificate):
        found = known(
            limit(term, "x", direction, Region({"w": parse_interval("[2, 4]")})), {"w": Fraction(3)}
        )
    expected = at_infinity(term, direction * mp.inf)
    assume(isinstance(expected, mp.mpf))
    assert mp.almosteq(real(found), expected, 1e-30, 1e-30)


@pytest.mark.parametrize(
    "inner", ["x**3", "x**2", "-2*x", "-w*x", "x*(1 - x)", "sinh(x)", "cosh(x)", "1/x + w", "x + w"]
)
@pytest.mark.parametrize("direction", [-1, 1])
def test_a_limit_is_near_the_value_far_out(inner, direction):
    term, w = parse(f"atan({inner})", "xw").term, {"w": Fraction(3)}
    found = limit(term, "x", direction, Region({"w": parse_interval("[2, 4]")}))
    far = value(term, {"x": Fraction(60 * direction), **w})
    assert abs(real(value(found, w)) - far) < 0.02


@pytest.mark.parametrize(
    "formula",
    ["x*exp(-x)", "tanh(x - x**2)", "sin(x)", "(1 + 1/x)**x", "tanh(w*x)", "x", "exp(-x)**(1/x)"],
)
def test_a_limit_that_continuity_does_not_give_is_refused(formula):
    with pytest.raises(InvalidCertificate):
        limit(parse(formula, "xw").term, "x", 1, Region({"w": parse_interval("[0, 1]")}))
