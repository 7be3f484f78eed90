"""Rules that show a term to be affine on no segment, so that if it is convex it is strictly so."""

from axioms.kernel.calculus import derivative, determinant, second_derivatives
from axioms.kernel.goals import Continuous, Convex, Goal, NowhereAffine, Sign
from axioms.kernel.intervals import REALS
from axioms.kernel.rules.registry import defined, inside, require, rule
from axioms.kernel.signs import NEGATIVE, POSITIVE, ZERO
from axioms.kernel.terms import Term, add, resolve, substitute


def free(goal: NowhereAffine) -> list[str]:
    """The moving variables whose interval is more than a point, and the moving arrays."""
    return sorted(name for name in goal.moving if not goal.region.box.get(name, REALS).is_point)


@rule("definite")
def definite(goal: NowhereAffine) -> list[Goal]:
    """If its leading minors are positive the Hessian is definite, and the second derivative along
    any segment is positive. With no variable left to move there is no segment."""
    names = free(goal)
    hessian = second_derivatives(goal.term, names)
    minors = (determinant(hessian, tuple(range(size + 1))) for size in range(len(names)))
    smooth = defined(goal.term, goal.region, frozenset(names))
    return [smooth, *(Sign(minor, goal.region, POSITIVE) for minor in minors)]


@rule("analytic")
def analytic(goal: NowhereAffine, at: Term) -> list[Goal]:
    """An analytic function on an open interval that is affine on a part of it is so on all of it.
    One point with a positive second derivative rules that out."""
    require(len(names := free(goal)) == 1, "The term is no function of one variable.")
    require(not at.names & goal.moving, "The point moves.")
    (name,) = names
    region = goal.region.uncut(goal.moving).interior(names)
    second = derivative(derivative(goal.term, name), name)
    return [
        defined(goal.term, region, frozenset(names)),
        defined(at, region),
        *inside(at, region.box[name], region),
        Sign(substitute(second, {name: at}), region, POSITIVE),
    ]


@rule("pieces")
def pieces(goal: NowhereAffine, guard: Term) -> list[Goal]:
    """A continuous guard is 0 all along a segment, or keeps a strict sign on some part of it."""
    region = goal.region
    return [
        defined(guard, region),
        Continuous(guard, region, goal.moving),
        *(
            goal.on(region.case(guard, side), resolve(goal.term, guard, side))
            for side in (NEGATIVE, ZERO, POSITIVE)
        ),
    ]


@rule("strict_sum", arrays=True)
def strict_sum(goal: NowhereAffine, addends: tuple[Term, ...]) -> list[Goal]:
    """A sum of convex functions is strictly convex if each variable is in an addend that is
    strictly convex, on the box, in the variables that it has: along a segment one of them moves."""
    box = goal.region.uncut(goal.moving)
    covered = frozenset().union(*(addend.names for addend in addends))
    require(covered >= set(free(goal)), "A variable is in no addend.")
    goals: list[Goal] = []
    for addend in addends:
        own = addend.names & goal.moving
        goals += [defined(addend, box), Convex(addend, box, own), NowhereAffine(addend, box, own)]
    return [*goals, Convex.of(goal.term - add(*addends), goal.region, goal.moving)]
