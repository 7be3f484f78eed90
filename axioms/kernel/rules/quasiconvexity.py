"""Rules that prove quasi-convexity."""

from axioms.kernel.calculus import is_affine
from axioms.kernel.goals import Continuous, Convex, ConvexRegion, Goal, Quasiconvex, Rising
from axioms.kernel.intervals import Interval
from axioms.kernel.rules.registry import defined, fresh, inside, require, rule
from axioms.kernel.rules.sign import composition
from axioms.kernel.signs import NONNEGATIVE, NONPOSITIVE
from axioms.kernel.terms import Term, var


@rule("from_convex", arrays=True)
def from_convex(goal: Quasiconvex) -> list[Goal]:
    """A convex function is below its chord, which is below the larger end."""
    return [Convex.of(goal.term, goal.region, goal.moving)]


@rule("larger", arrays=True)
def larger(goal: Quasiconvex) -> list[Goal]:
    """The larger of two quasi-convex functions is quasi-convex."""
    require(goal.term.op == "max", "The term is no maximum.")
    return [goal.on(goal.region, arg) for arg in goal.term.args]


@rule("monotone_of", arrays=True)
def monotone_of(
    goal: Quasiconvex, outer: Term, name: str, inner: Term, interval: Interval, slope_sign: int
) -> list[Goal]:
    """h(u) is quasi-convex if u is and h rises (sign 1), if u is quasi-concave and h falls
    (sign −1), or if u is affine and h is quasi-convex (sign 0)."""
    require(not outer.names & goal.moving, "The outer function moves in another way too.")
    require(
        slope_sign in (1, -1) or (slope_sign == 0 and is_affine(inner, goal.moving)),
        "The slope's sign is wrong.",
    )
    goals, region = composition(goal, outer, (name,), (inner,), (interval,))
    if not slope_sign:
        return [*goals, Quasiconvex(outer, region, frozenset({name}))]
    rises = Rising(outer * slope_sign, region, frozenset({name}), strict=False)
    return [*goals, rises, goal.on(goal.region, inner * slope_sign)]


@rule("valley")
def valley(goal: Quasiconvex, left: Term, right: Term) -> list[Goal]:
    """A function of one variable is quasi-convex if it falls until `left` passes 0, rises once
    `right` has reached 0, and is quasi-convex in between. Those two terms never fall.

    If they are one term there is no in between. Otherwise they are continuous, so that a segment
    that leaves the middle part crosses its edge, beyond which the function is no lower.
    """
    require(len(goal.moving) == 1, "More than one variable moves.")
    region, moving = goal.region, goal.moving
    goals: list[Goal] = []
    for guard in dict.fromkeys((left, right)):
        goals += [defined(guard, region), Rising(guard, region, moving, strict=False)]
    goals.append(Rising(-goal.term, region.assume(left, NONPOSITIVE), moving, strict=False))
    goals.append(Rising(goal.term, region.assume(right, NONNEGATIVE), moving, strict=False))
    if left is not right:
        goals += [Continuous(guard, region, moving) for guard in (left, right)]
        goals.append(goal.on(region.assume(left, NONNEGATIVE).assume(right, NONPOSITIVE)))
    return goals


@rule("sublevel", arrays=True)
def sublevel(goal: Quasiconvex, name: str, levels: Interval) -> list[Goal]:
    """A function is quasi-convex if, for each t among its values, it is ≤ t on a convex set."""
    fresh(goal.region, name)
    require(not levels.is_empty and goal.term.names & goal.moving, "There is nothing to cut.")
    wider = goal.region.extended({name: levels})
    below = wider.assume(goal.term - var(name), NONPOSITIVE)
    return [*inside(goal.term, levels, goal.region), ConvexRegion(below, goal.moving)]
