"""Each part of each function's record agrees with mpmath, at poles and branch points too."""

from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st

from axioms.atoms import FORMS
from axioms.kernel.calculus import derivative
from axioms.kernel.checker import subgoals
from axioms.kernel.clock import TooLarge
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.functions.gamma import LOG_GAMMAS
from axioms.kernel.goals import Defined, Sign
from axioms.kernel.intervals import INFINITY, MINUS_INFINITY, Interval, point, precision
from axioms.kernel.regions import Region
from axioms.kernel.rules.regularity import conditions
from axioms.kernel.signs import POSITIVE
from axioms.kernel.terms import Term, apply, node, num, var

from .oracle import NOISE, NoValue, Undefined, contains, mp, real, sign, value
from .strategies import examples

# Poles, branch points and turning points, or the fractions that floats have for them.
PLACES = [Fraction(n) for n in (0, 1, -1, 2, -2, -3, 7, -128, -129, 40, 3000, 0.5, -0.5, 2.5)]
PLACES += [Fraction(float(n)) for n in (-mp.exp(-1), mp.exp(-1), mp.findroot(mp.digamma, 1.5))]
GAPS = [Fraction(0), *(Fraction(1, n) for n in (1, 3, 16, 1000, 10**12, 10**17, 10**30))]
NAMES = [name for name in FUNCTIONS if name not in LOG_GAMMAS[6:-1]]
numbers = st.builds(
    lambda place, gap, side: place + gap * side,
    *map(st.sampled_from, (PLACES, GAPS, (1, -1))),
)


def exactly(number):
    return fmpq(number.numerator, number.denominator)


def of(name):
    return node(name, (var("u"),))


@st.composite
def intervals_around(draw, u):
    ends = []
    for side, far in ((-1, MINUS_INFINITY), (1, INFINITY)):
        gap = draw(st.sampled_from([*GAPS, None]))
        is_open = gap is None or (gap > 0 and draw(st.booleans()))
        ends.append((far if gap is None else exactly(u + side * gap), is_open))
    return Interval(ends[0][0], ends[1][0], ends[0][1], ends[1][1])


@pytest.mark.parametrize("name", NAMES)
@examples(20)
@given(numbers, st.sampled_from([64, 256]), st.data())
def test_an_enclosure_and_a_finite_ball_hold_the_value(name, u, bits, data):
    interval = data.draw(intervals_around(u))
    with precision(bits):
        enclosure = FUNCTIONS[name].enclosure(interval)
        ends = [arb(end) for end in interval[:2]] if interval.is_bounded else [arb("nan")] * 2
        ball = FUNCTIONS[name].ball(ends[0].union(ends[1]))
    assert not enclosure.is_empty
    with suppress(NoValue):
        number = value(of(name), {"u": u})
        assert contains(enclosure, number) and sign(number) in enclosure.signs
    if ball.is_finite():
        middle, radius = (mp.ldexp(*map(int, p.man_exp())) for p in (ball.mid(), ball.rad()))
        with suppress(NoValue):
            assert abs(real(value(of(name), {"u": u})) - middle) <= radius + NOISE
        assert meets_the_conditions(name, u, frozenset("u"))


def meets_the_conditions(name, u, smooth):
    region = Region({"u": point(exactly(u))})
    needs = (need for _, need in conditions(Defined(of(name), region, smooth)))
    return all(need.region.signs(need.term, 512) <= need.signs for need in needs)


@pytest.mark.parametrize("name", NAMES[:-2])
def test_the_conditions_hold_exactly_where_the_function_is_defined_or_smooth(name):
    for u in (
        place + gap for place in PLACES[:6] + PLACES[-3:-2] for gap in (0, -GAPS[6], GAPS[6])
    ):
        try:
            defined = value(of(name), {"u": u}) is not None
        except NoValue as error:
            defined = not isinstance(error, Undefined)
        assert meets_the_conditions(name, u, frozenset()) == defined, u
        edge = (name, u) in [("xlogx", 0), ("acosh", 1)] or (
            name in ("asin", "acos") and abs(u) == 1
        )
        assert meets_the_conditions(name, u, frozenset("u")) == (defined and not edge), u


@pytest.mark.parametrize("name", NAMES[:-1])
def test_the_derivative_is_the_one_that_mpmath_measures(name):
    checked, step = 0, Fraction(1, 10**40)
    for u in map(Fraction, ("-7/3", "-99/100", "-367/1000", "1/100", "3/4", "101/100", "30")):
        with suppress(NoValue):
            low, high = (real(value(of(name), {"u": u + h})) for h in (-step, step))
            found = real(value(derivative(of(name), "u"), {"u": u}))
            assert mp.almosteq(found, (high - low) / real(2 * step), 1e-40), u
            checked += 1
    assert checked > 1


def test_the_last_polygamma_has_no_derivative():
    with pytest.raises(TooLarge):
        derivative(of(LOG_GAMMAS[-1]), "u")


@pytest.mark.parametrize("name", NAMES)
def test_exact_values_and_oddness_are_right(name):
    e = node("exp", (num(1),))
    for u in [*(num(fmpq(k, 2)) for k in (-3, -2, -1, 0, 1, 2, 3, 4, 9, 12)), e]:
        with suppress(NoValue):
            expected = real(value(node(name, (u,)), {}))
            assert mp.almosteq(real(value(apply(name, u), {})), expected, NOISE, NOISE)
    if FUNCTIONS[name].odd:
        u = Fraction(2, 7)
        assert value(of(name), {"u": -u}) == -value(of(name), {"u": u})


def test_lamberts_function_is_minus_one_at_its_branch_point():
    assert apply("lambertw", -apply("exp", num(-1))) is num(-1)
    assert abs(mp.lambertw(-mp.exp(-1) + NOISE) + 1) < 1e-30


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("side", [-1, 1])
def test_a_limit_is_near_the_values_far_out(name, side):
    limit, form = FUNCTIONS[name].limits[side > 0], FORMS[name].mpmath
    if isinstance(limit, Term):
        assert abs(form(mp, mp.mpf(10**9 * side)) - real(value(limit, {}))) < 1e-8
    elif limit:
        assert limit * form(mp, mp.mpf(10**30 * side)) > 50
    else:
        assert name in ("sin", "cos") or not meets_the_conditions(
            name, Fraction(100 * side), frozenset()
        )


def rewritten(name, u, *step):
    """What a rule makes of the function at one point, in a variable of its own if it has one."""
    goal = Sign(of(name), Region({"u": Interval(exactly(u), exactly(u) + fmpq(1, 100))}), POSITIVE)
    return subgoals(goal, (step[0], of(name), *step[1:]))[-1].term


@pytest.mark.parametrize("name", [*LOG_GAMMAS[:4], LOG_GAMMAS[12]])
@pytest.mark.parametrize("count", [0, 1, 2, 7, 20])
def test_a_function_lies_strictly_between_two_of_stirlings_sums(name, count):
    for u in map(Fraction, ("1/2", "1", "7/3", "10", "35")):
        series = rewritten(name, u, "stirling", count, "s")
        sums = [real(value(series, {"u": u, "s": Fraction(share)})) for share in (0, 1)]
        assert min(sums) < value(of(name), {"u": u}) < max(sums)


SHIFTS, CLOSED = [("recurrence", True), ("recurrence", False)], [("closed_form",)]


@pytest.mark.parametrize(
    ("name", "places", "steps"),
    [
        *((name, "-7/3 1/5 9/2", SHIFTS) for name in ("gamma", *LOG_GAMMAS[1:5])),
        ("loggamma", "6/5 9/2", SHIFTS),
        *((name, "-9/10 0 1/3", CLOSED) for name in ("asinh", "atanh", "acos")),
        ("acosh", "1 9/2", CLOSED),
    ],
)
def test_a_recurrence_and_a_closed_form_keep_the_value(name, places, steps):
    for u, step in product(map(Fraction, places.split()), steps):
        found, expected = (real(value(t, {"u": u})) for t in (rewritten(name, u, *step), of(name)))
        assert mp.almosteq(found, expected, NOISE, NOISE)
