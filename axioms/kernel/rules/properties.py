"""From Shah and Zhou's properties of a loss L(x, w) to signs, and from witnesses to refutations."""

from dataclasses import replace

from flint import fmpq

from axioms.kernel.calculus import derivative
from axioms.kernel.goals import Continuous, Goal, Has, Not, Rising, Sign, Slope
from axioms.kernel.intervals import Interval, point
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import about, defined, inside, require, rule
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO
from axioms.kernel.terms import Term, substitute, var

_0, _HALF, _1 = fmpq(0), fmpq(1, 2), fmpq(1)
X, W = frozenset("x"), frozenset("w")
Pair = tuple[fmpq, ...]  # (x, w₁, w₂)


def _value(goal: Not, /, **at: fmpq) -> Term:
    require(not goal.conditions, "The domain is cut.")
    require(all(goal.region.box[n].has(v) for n, v in at.items()), "A point is outside the box.")
    return substitute(goal.term, at)


def gain(loss: Term) -> Term:
    """L(x, w) − L(x, 0), whose signs near two corners Axiom 1 is about."""
    return loss - substitute(loss, {"w": 0})


def below_top(region: Region) -> Region:
    """The region with w in [0, W), where P2 speaks."""
    return region.within("w", region.box["w"]._replace(high_open=True))


@rule("falls_in_x")
def falls_in_x(goal: Has) -> list[Goal]:
    """The definition of P1."""
    about(goal, "p1")
    return [Rising(-goal.term, goal.region, X, strict=False)]


@rule("flat_at_zero")
def flat_at_zero(goal: Has) -> list[Goal]:
    """The definition of Axiom 2: L(x, 0) = L(0, 0)."""
    about(goal, "axiom2")
    spammer = substitute(goal.term, {"w": 0})
    return [Sign(spammer - substitute(spammer, {"x": 0}), goal.region, ZERO)]


@rule("epsilon")
def epsilon(goal: Has, size: fmpq) -> list[Goal]:
    """The definition of Axiom 1, at an ε for which both squares lie in the domain."""
    about(goal, "axiom1")
    require(0 < size <= 1 and size <= goal.region.box["w"].high, "ε is out of range.")
    near = Interval(_0, size, True, True)
    strip = goal.region.within("w", near)
    return [
        Sign(gain(goal.term), strip.within("x", near), POSITIVE),
        Sign(gain(goal.term), strip.within("x", Interval(1 - size, _1, True, True)), NEGATIVE),
    ]


@rule("corners")
def corners(goal: Has) -> list[Goal]:
    """Where L is smooth, ∂L/∂w keeps its strict sign at a corner on some square around it, which
    gives Axiom 1. The size of the square may depend on the parameters."""
    about(goal, "axiom1")
    goals: list[Goal] = []
    for x, signs in ((_0, POSITIVE), (_1, NEGATIVE)):
        corner = goal.region.within("x", point(x)).within("w", point(_0))
        goals += [
            defined(goal.term, corner, X | W),
            Sign(derivative(goal.term, "w"), corner, signs),
        ]
    return goals


@rule("proposition_2")
def proposition_2(goal: Has | Not) -> list[Goal]:
    """P2 implies Axiom 1, with ε = min(δ, 1 − g(δ)) for a δ in (0, min(1, W)/2)."""
    if isinstance(goal, Has):
        about(goal, "axiom1")
        return [Has(goal.term, goal.region, "p2")]
    about(goal, "p2")
    return [replace(goal, name="axiom1")]


@rule("threshold")
def threshold(goal: Has, g: Term) -> list[Goal]:
    """The definition of P2. Since g never falls, x < g(w₁) keeps the segment up to w₂ where
    x < g(w), and x > g(w₂) keeps the segment from w₁ where x > g(w)."""
    about(goal, "p2")
    require("x" not in g.names, "g depends on x.")
    region, gap = below_top(goal.region), g - var("x")
    return [
        defined(g, region),
        *inside(g, Interval(_HALF, _1, False, True), region),
        Rising(g, region, W, strict=False),
        Rising(goal.term, region.assume(gap, POSITIVE), W, strict=True),
        Rising(-goal.term, region.assume(gap, NEGATIVE), W, strict=True),
    ]


@rule("turning")
def turning(goal: Has, h: Term) -> list[Goal]:
    """P2 with the g that solves h(g(w), w) = 0, for an h with the sign of ∂L/∂w.

    h is ≥ 0 at x = 1/2, < 0 at x = 1 and falls through each of its zeros, so it has exactly one,
    g(w), in [1/2, 1). There g′ = −(∂h/∂w)/(∂h/∂x) ≥ 0. Let g(0) be the infimum of g.
    """
    about(goal, "p2")
    loss, inner = goal.term, goal.region.interior(W)
    right = inner.within("x", Interval(_HALF, _1))
    smooth = defined(h, right, X | W)
    curve = right.assume(h, ZERO)
    return [
        Continuous(loss, below_top(goal.region), W),
        smooth,
        Sign(h, inner.within("x", point(_HALF)), NONNEGATIVE),
        Sign(h, inner.within("x", point(_1)), NEGATIVE),
        Sign(derivative(h, "x"), curve, NEGATIVE),
        Sign(derivative(h, "w"), curve, NONNEGATIVE),
        Slope(loss, inner.within("x", Interval(_0, _HALF, False, True)), "w", POSITIVE),
        Slope(loss, right.assume(h, POSITIVE), "w", POSITIVE),
        Slope(loss, right.assume(h, NEGATIVE), "w", NEGATIVE),
    ]


@rule("crossing")
def crossing(goal: Has, h: Term, beyond: Term) -> list[Goal]:
    """P2 for an h with the sign of L's slope in w that may have kinks and jumps.

    Let g(w) be the infimum of the x with h(x, w) < 0, and g(0) the infimum of g. As h falls in x,
    it is positive left of g and negative right of it. As h rises in w, g never falls. It is at
    least 1/2 since h > 0 for x < 1/2, and below 1 since h < 0 at x = `beyond`.
    """
    about(goal, "p2")
    require("x" not in beyond.names, "The bound depends on x.")
    loss, inner = goal.term, goal.region.interior(W)
    needed = [defined(h, inner), defined(beyond, inner)]
    return [
        *needed,
        *inside(beyond, Interval(_0, _1, False, True), inner),
        Sign(substitute(h, {"x": beyond}), inner, NEGATIVE),
        Sign(h, inner.within("x", Interval(_0, _HALF, False, True)), POSITIVE),
        Rising(-h, inner, X, strict=True),
        Rising(h, inner, W, strict=False),
        Continuous(loss, below_top(goal.region), W),
        Slope(loss, inner.assume(h, POSITIVE), "w", POSITIVE),
        Slope(loss, inner.assume(h, NEGATIVE), "w", NEGATIVE),
    ]


@rule("rise")
def rise(goal: Not, left: fmpq, right: fmpq, w: fmpq) -> list[Goal]:
    """Two points at which L rises with x refute P1."""
    about(goal, "p1")
    require(left < right, "The points are out of order.")
    return [Sign(_value(goal, x=right, w=w) - _value(goal, x=left, w=w), goal.region, POSITIVE)]


@rule("tilt")
def tilt(goal: Not, left: fmpq, right: fmpq) -> list[Goal]:
    """Two values of L(x, 0) refute Axiom 2."""
    about(goal, "axiom2")
    return [Sign(_value(goal, x=right, w=_0) - _value(goal, x=left, w=_0), goal.region, NONZERO)]


@rule("curve")
def curve(goal: Not, corner: bool, distance: Term, height: Term, length: fmpq) -> list[Goal]:
    """A curve that runs into a corner through the open quadrant enters the square of every ε. If
    Axiom 1's inequality fails all along it, no ε works.

    The curve is w = height(t) and x = distance(t), or 1 − distance(t), for t in (0, length).
    Its parameter t is spelled x.
    """
    about(goal, "axiom1")
    require(not goal.conditions, "The domain is cut.")
    require(length > 0 and (distance.names | height.names) <= X, "This is no curve.")
    closed = Region({**goal.region.box, "x": Interval(_0, length, False, True)})
    start, along = closed.within("x", point(_0)), closed.interior(X)
    goals: list[Goal] = []
    for term, name in ((distance, "x"), (height, "w")):
        goals += [defined(term, closed), Continuous(term, closed, X), Sign(term, start, ZERO)]
        goals += inside(term, goal.region.box[name].interior, along)
    failure = substitute(gain(goal.term), {"x": -distance + 1 if corner else distance, "w": height})
    return [*goals, Sign(failure, along, NONNEGATIVE if corner else NONPOSITIVE)]


@rule("pairs")
def pairs(goal: Not, no_rise: Pair, no_fall: Pair) -> list[Goal]:
    """Pairs (x, w₁, w₂) that leave no room for g refute P2. One of the two may be left out.

    If L fails to rise from w₁ to w₂ then g(w₁) ≤ x, and if it fails to fall then g(w₂) ≥ x. That
    may break g ≥ 1/2, or g < 1, or together make g decrease.
    """
    about(goal, "p2")
    goals: list[Goal] = []
    for pair, signs in ((no_rise, NONPOSITIVE), (no_fall, NONNEGATIVE)):
        if pair:
            require(len(pair) == 3 and pair[1] < pair[2] < goal.region.box["w"].high, "Bad pair.")
            x, first, second = pair
            change = _value(goal, x=x, w=second) - _value(goal, x=x, w=first)
            goals.append(Sign(change, goal.region, signs))
    decreases = no_rise and no_fall and no_rise[0] < no_fall[0] and no_fall[2] <= no_rise[1]
    outside = (no_rise and no_rise[0] < _HALF) or (no_fall and no_fall[0] == 1)
    require(decreases or outside, "The pairs leave room for g.")
    return goals
