"""The inverse circular, hyperbolic and error functions, and Lambert's W, which inverts t·exp(t)."""

from flint import arb, fmpq

from axioms.kernel.functions.record import NO_BALL, Need, Primitive, Table, everywhere
from axioms.kernel.intervals import (
    INFINITY,
    NONNEGATIVES,
    REALS,
    Interval,
    increasing,
    meet,
    negative,
    pi,
)
from axioms.kernel.signs import NONNEGATIVE, POSITIVE, Signs
from axioms.kernel.terms import HALF, MINUS_ONE, NOUGHT, ONE, PI, Term, apply, node

_0, _1 = fmpq(0), fmpq(1)
_UNIT = Interval(-_1, _1)
_BRANCH_POINT = -node("exp", (MINUS_ONE,))


def _within_one(u: Term, signs: Signs) -> list[Need]:
    return [Need(u + 1, signs), Need(ONE - u, signs)]


def _asin(a: Interval) -> Interval:
    half_pi = pi().high / 2
    return increasing(arb.asin, a, _UNIT, Interval(-half_pi, half_pi))


def _acos(a: Interval) -> Interval:
    return negative(increasing(lambda u: -u.acos(), a, _UNIT, Interval(-pi().high, _0)))


def _lambertw(a: Interval) -> Interval:
    """Below the branch point Arb has no value, so that the bound there is the image's. The lower
    end is made finite first: an open end at −∞ would pass for one at which −1 is not attained."""
    from_minus_one = Interval(-_1, INFINITY, False, True)
    return increasing(arb.lambertw, meet(a, from_minus_one), REALS, from_minus_one)


INVERSES: Table = {
    "asin": Primitive(
        domain=lambda u: _within_one(u, NONNEGATIVE),
        smooth=lambda u: _within_one(u, POSITIVE),
        exact={NOUGHT: NOUGHT, HALF: PI / 6, -HALF: -PI / 6, ONE: PI / 2, MINUS_ONE: -PI / 2}.get,
        odd=True,
        derivative=lambda u, f: (ONE - u**2) ** -HALF,
        enclosure=_asin,
        ball=lambda u: u.asin() if abs(u) < 1 else NO_BALL,
        limits=(None, None),
    ),
    "acos": Primitive(
        domain=lambda u: _within_one(u, NONNEGATIVE),
        smooth=lambda u: _within_one(u, POSITIVE),
        exact={NOUGHT: PI / 2, HALF: PI / 3, -HALF: PI * 2 / 3, ONE: NOUGHT, MINUS_ONE: PI}.get,
        odd=False,
        derivative=lambda u, f: -((ONE - u**2) ** -HALF),
        enclosure=_acos,
        ball=lambda u: u.acos() if abs(u) < 1 else NO_BALL,
        limits=(None, None),
    ),
    "asinh": Primitive(
        domain=everywhere,
        smooth=everywhere,
        exact={NOUGHT: NOUGHT}.get,
        odd=True,
        derivative=lambda u, f: (u**2 + 1) ** -HALF,
        enclosure=lambda a: increasing(arb.asinh, a, REALS, REALS),
        ball=arb.asinh,
        limits=(-1, 1),
    ),
    "acosh": Primitive(
        domain=lambda u: [Need(u - 1, NONNEGATIVE)],
        smooth=lambda u: [Need(u - 1, POSITIVE)],
        exact={ONE: NOUGHT}.get,
        odd=False,
        derivative=lambda u, f: (u**2 - 1) ** -HALF,
        enclosure=lambda a: increasing(
            arb.acosh, a, Interval(_1, INFINITY, False, True), NONNEGATIVES
        ),
        ball=lambda u: u.acosh() if u > 1 else NO_BALL,
        limits=(None, 1),
    ),
    "atanh": Primitive(
        domain=lambda u: _within_one(u, POSITIVE),
        smooth=lambda u: _within_one(u, POSITIVE),
        exact={NOUGHT: NOUGHT}.get,
        odd=True,
        derivative=lambda u, f: (ONE - u**2) ** -1,
        enclosure=lambda a: increasing(arb.atanh, a, _UNIT.interior, REALS),
        ball=arb.atanh,
        limits=(None, None),
    ),
    "erfinv": Primitive(
        domain=lambda u: _within_one(u, POSITIVE),
        smooth=lambda u: _within_one(u, POSITIVE),
        exact={NOUGHT: NOUGHT}.get,
        odd=True,
        derivative=lambda u, f: apply("exp", f**2) * PI**HALF / 2,
        enclosure=lambda a: increasing(arb.erfinv, a, _UNIT.interior, REALS),
        ball=lambda u: u.erfinv() if abs(u) < 1 else NO_BALL,
        limits=(None, None),
    ),
    "lambertw": Primitive(
        domain=lambda u: [Need(u - _BRANCH_POINT, NONNEGATIVE)],
        smooth=lambda u: [Need(u - _BRANCH_POINT, POSITIVE)],
        exact={NOUGHT: NOUGHT, _BRANCH_POINT: MINUS_ONE, node("exp", (ONE,)): ONE}.get,
        odd=False,
        derivative=lambda u, f: apply("exp", -f) / (f + 1),
        enclosure=_lambertw,
        ball=lambda u: u.lambertw() if u > -arb(-1).exp() else NO_BALL,
        limits=(None, 1),
    ),
}
