"""Rules for rising along one variable."""

from axioms.kernel.calculus import derivative
from axioms.kernel.goals import Continuous, Goal, Rising, Sign, Slope
from axioms.kernel.rules.registry import defined, require, rule
from axioms.kernel.rules.regularity import closed_sides
from axioms.kernel.signs import NONNEGATIVE, POSITIVE, ZERO
from axioms.kernel.terms import Term, resolve


@rule("slope")
def slope(goal: Rising) -> list[Goal]:
    """A continuous function whose upper right Dini derivative is ≥ 0 outside a countable set never
    falls. If it is > 0 there, the function is constant on no interval, so it strictly rises."""
    signs = POSITIVE if goal.strict else NONNEGATIVE
    return [
        Continuous(goal.term, goal.region, goal.moving),
        Slope(goal.term, goal.region.interior(goal.moving), goal.variable, signs),
    ]


@rule("differentiate")
def differentiate(goal: Slope) -> list[Goal]:
    """A smooth term's difference quotients tend to its derivative, and only countably many points
    of a set of reals are isolated from the right."""
    return [
        defined(goal.term, goal.region, frozenset({goal.variable})),
        Sign(derivative(goal.term, goal.variable), goal.region, goal.signs),
    ]


@rule("countable_level")
def countable_level(goal: Slope, level: Term) -> list[Goal]:
    """If a strictly rising term is 0 all over the region, each line meets that at most once."""
    if goal.region.box[goal.variable].is_point:
        return []
    box = goal.region.whole
    rises = Rising(level, box, frozenset({goal.variable}), strict=True)
    return [defined(level, box), rises, Sign(level, goal.region, ZERO)]


@rule("jump")
def jump(goal: Rising, guard: Term, falling: bool) -> list[Goal]:
    """A segment crosses the boundary of a strictly monotone guard once at most. The term rises
    along it if the pieces do, up to the guard's zeros, and it steps up, if at all, onto the guard's
    zeros and off them."""
    require(guard.names & goal.moving, "The guard does not move.")
    goals, pieces = closed_sides(goal, guard)
    goals.append(Rising(-guard if falling else guard, goal.region, goal.moving, strict=True))
    on_guard = resolve(goal.term, guard, ZERO)
    for side, piece, region in pieces:
        step = piece - on_guard if (side == POSITIVE) != falling else on_guard - piece
        goals += [goal.on(region, piece), Sign(step, region.assume(guard, ZERO), NONNEGATIVE)]
    return goals
