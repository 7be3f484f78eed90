"""Rules for regions that facts cut: their own convexity, and that of functions on them."""

from dataclasses import replace

from axioms.kernel.calculus import is_affine, second_derivatives
from axioms.kernel.goals import (
    Continuous,
    Convex,
    ConvexRegion,
    Goal,
    NowhereAffine,
    Quasiconvex,
    Semidefinite,
    Sign,
)
from axioms.kernel.rules.convexity import second_order
from axioms.kernel.rules.registry import defined, inside, require, rule
from axioms.kernel.signs import NONNEGATIVE, NONZERO, POSITIVE, ZERO, Signs
from axioms.kernel.terms import Term, substitute, var

OnSegments = Convex | NowhereAffine | Quasiconvex


@rule("convex_cut", arrays=True)
def convex_cut(goal: ConvexRegion, index: int, level: Term, signs: Signs) -> list[Goal]:
    """A box is convex. A convex set stays so when cut to where a quasi-convex term is ≤ 0 or < 0,
    or a quasi-concave one ≥ 0 or > 0, or one that is both is 0.

    On what the other facts leave, the fact at `index` must say the same as `level` with `signs`.
    """
    region, moving = goal.region, goal.moving
    require(0 <= index < len(region.facts), "There is no such fact.")
    require(signs != NONZERO, "The signs have a gap.")
    fact, known = region.facts[index]
    rest = region.with_facts(region.facts[:index] + region.facts[index + 1 :])
    goals: list[Goal] = [ConvexRegion(rest, moving)] if rest.uncut(moving) != rest else []
    goals.append(defined(fact, rest))
    if (level, signs) != (fact, known):
        goals += [defined(level, rest), Sign(level, region, signs)]
        goals.append(Sign(fact, rest.assume(level, signs), known))
    return goals + [Quasiconvex(level * s, rest, moving) for s in (1, -1) if s not in signs]


@rule("whole_box", arrays=True)
def whole_box(goal: OnSegments) -> list[Goal]:
    """What holds on each segment of the box holds on those of the region."""
    box = goal.region.uncut(goal.moving)
    return [defined(goal.term, box), type(goal)(goal.term, box, goal.moving)]


@rule("jointly", arrays=True)
def jointly(goal: Convex, names: tuple[str, ...]) -> list[Goal]:
    """What is convex as more variables move is convex as fewer do."""
    require(set(names) <= goal.region.box.keys(), "There is no such variable.")
    return [Convex.of(goal.term, goal.region, goal.moving | set(names))]


@rule("eliminate")
def eliminate(goal: OnSegments, name: str, value: Term) -> list[Goal]:
    """If one variable is an affine function of the others all over the region, then dropping it
    maps segments to segments, one to one. Its range becomes facts about that function."""
    require(name in goal.moving and name not in value.names, "That variable cannot go.")
    require(is_affine(value, goal.moving), "The value is not affine.")
    box, moving = goal.region.whole, goal.moving - {name}
    needed = defined(value, box)
    facts = [(bound.term, bound.signs) for bound in inside(value, box.box[name], box)]
    facts += [(substitute(fact, {name: value}), signs) for fact, signs in goal.region.facts]
    term, region = substitute(goal.term, {name: value}), box.assuming(facts)
    smaller = replace(goal, term=term, region=region, moving=moving)
    return [
        needed,
        Sign(var(name) - value, goal.region, ZERO),
        defined(term, region),
        Convex.of(term, region, moving) if isinstance(goal, Convex) else smaller,
    ]


@rule("curvature")
def curvature(goal: Convex) -> list[Goal]:
    """Where a term is smooth with a semidefinite Hessian, its second derivative along any segment
    is ≥ 0. This asks nothing of the region, and so it asks for smoothness on the boundary too."""
    moving = goal.term.names & goal.moving
    hessian = second_derivatives(goal.term, sorted(moving))
    return [defined(goal.term, goal.region, moving), Semidefinite(hessian, goal.region)]


@rule("hessian_inside")
def hessian_inside(
    goal: Convex,
    walls: tuple[Term, ...],
    signs: tuple[Signs, ...],
    centre: tuple[Term, ...],
    infeasible: tuple[int, ...],
) -> list[Goal]:
    """`hessian`, on a set D that holds the region: where some concave `walls` are > 0 or ≥ 0.

    Let U be the part of D inside the box on which every wall is > 0. It is convex, and open since
    a concave function is continuous inside its domain. By concavity U holds the open segment from
    any point of D to `centre`, which lies in U, so U is dense in D. If all the signs are strict, a
    short segment toward any inner point of the box does the same, and no centre is needed.
    """
    require(len(walls) == len(signs), "Each wall needs its signs.")
    require(all(each in (POSITIVE, NONNEGATIVE) for each in signs), "A wall has other signs.")
    box, moving = goal.region.uncut(goal.moving), goal.moving
    opened = box.interior(moving)
    goals: list[Goal] = []
    for wall, known in zip(walls, signs, strict=True):
        goals += [defined(wall, box), Convex(-wall, box, moving), Sign(wall, goal.region, known)]
    if NONNEGATIVE in signs:
        require(len(centre) == len(moving), "The centre has other coordinates.")
        place = dict(zip(sorted(moving), centre, strict=True))
        for name, term in place.items():
            require(not term.names & moving, "The centre moves.")
            goals += [defined(term, box), *inside(term, opened.box[name], box)]
        goals += [Sign(substitute(wall, place), box, POSITIVE) for wall in walls]
    closed = box.assuming(zip(walls, signs, strict=True))
    inner = opened.assuming((wall, POSITIVE) for wall in walls)
    goals += [defined(goal.term, closed), Continuous(goal.term, closed, moving)]
    return goals + second_order(goal.term, inner, goal.term.names & moving, infeasible)
