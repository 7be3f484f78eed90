"""Rules for claims with no room to spare: equality on a curve, to high order, or in a limit."""

from functools import reduce

from flint import fmpq

from axioms.kernel.calculus import derivative, is_affine, limit
from axioms.kernel.goals import Continuous, Convex, Goal, Rising, Sign
from axioms.kernel.intervals import INFINITY, MINUS_INFINITY, Infinity, Interval, hull, point
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import (
    chosen_facts,
    defined,
    fresh,
    inside,
    require,
    rule,
    side_of,
)
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO
from axioms.kernel.terms import NOUGHT, Term, node, replace, resolve, substitute, var

MOST_ORDER = 24


def _near(region: Region, term: Term, reach: fmpq) -> Region:
    require(reach > 0, "The reach is not positive.")
    return region.assume(term + reach, NONNEGATIVE).assume(term - reach, NONPOSITIVE)


@rule("forget", arrays=True)
def forget(goal: Sign, kept: tuple[int, ...]) -> list[Goal]:
    """What holds where some of the facts do holds where they all do."""
    region = goal.region.with_facts(chosen_facts(goal.region, kept))
    return [defined(goal.term, region), goal.on(region)]


def _path(
    goal: Sign, name: str, ends: dict[bool, Term], kept: tuple[int, ...]
) -> tuple[list[Goal], Region]:
    """A region that holds the segment from each point, along a variable, to each of these ends,
    which lie below or (True) above it. With it come the goals that make it so.

    The segment may leave the goal's region, so only the `kept` facts remain: each is affine in the
    variable and true at both ends of the segment, and so in between.
    """
    region, facts = goal.region, chosen_facts(goal.region, kept)
    require(name in region.box, "There is no such variable.")
    cuts = [(fact, signs) for fact, signs in facts if name in fact.names]
    for fact, signs in cuts:
        require(is_affine(fact, frozenset({name})) and signs != NONZERO, "A fact may fail midway.")
    numbers = (point(at.value) for at in ends.values() if at.op == "num")
    interval = reduce(hull, numbers, region.box[name])
    goals: list[Goal] = []
    path = Region({**region.box, name: interval}, facts)
    for upper, at in ends.items():
        require(name not in at.names, "An end moves with the variable.")
        gap = at - var(name) if upper else var(name) - at
        goals += [
            defined(at, region),
            *inside(at, interval, region),
            Sign(gap, region, NONNEGATIVE),
        ]
        goals += [Sign(substitute(fact, {name: at}), region, signs) for fact, signs in cuts]
        path = path.assume(gap, NONNEGATIVE)
    return [*goals, defined(goal.term, path)], path


@rule("anchor")
def anchor(
    goal: Sign, name: str, at: Term, upper: bool, strictly: bool, kept: tuple[int, ...]
) -> list[Goal]:
    """A term that moves away from 0 as a variable leaves the value `at`, which depends on the other
    variables, has the sign that it has there. The region lies below `at` if that is `upper`."""
    term, (goals, path) = goal.term * side_of(goal), _path(goal, name, {upper: at}, kept)
    if strictly:
        goals.append(Sign(var(name) - at, goal.region, NEGATIVE if upper else POSITIVE))
    signs = NONNEGATIVE if strictly or 0 in goal.signs else POSITIVE
    away = Rising(-term if upper else term, path, frozenset({name}), strictly)
    return [*goals, Sign(substitute(term, {name: at}), goal.region, signs), away]


@rule("between")
def between(goal: Sign, name: str, low: Term, high: Term, kept: tuple[int, ...]) -> list[Goal]:
    """A term that is concave in a variable is, between two values of it, at least the smaller of
    its values there. Likewise a convex term is at most the larger."""
    goals, path = _path(goal, name, {False: low, True: high}, kept)
    goals += [goal.on(goal.region, substitute(goal.term, {name: at})) for at in (low, high)]
    return [*goals, Convex.of(goal.term * -side_of(goal), path, frozenset({name}))]


@rule("tends")
def tends(
    goal: Sign, name: str, upper: bool, strictly: bool, start: fmpq, form: Term
) -> list[Goal]:
    """A term that moves away from 0 as a variable leaves an open end has the sign of its limit
    there. From `start` on it is at least as far from 0 as `form`, whose limit is plain to see."""
    region, moving = goal.region, frozenset({name})
    require(not region.facts and name in region.box, "This is no variable of a box.")
    interval = region.box[name]
    require(interval[2 + upper] and interval.has(start), "The end is closed, or the start outside.")
    side, end = side_of(goal), interval[upper]
    tail = region.assume(var(name) - start, NONNEGATIVE if upper else NONPOSITIVE)
    if isinstance(end, Infinity):
        goals: list[Goal] = [defined(form, tail)]
        value = limit(form, name, end.sign, region)
        goals.append(defined(value, region))
    else:
        closed = Region({**region.box, name: hull(point(start), point(end))})
        value = substitute(form, {name: end})
        goals = [defined(form, closed), Continuous(form, closed, moving)]
    return [
        *goals,
        Sign((goal.term - form) * side, tail, NONNEGATIVE),
        Sign(value * side, region, NONNEGATIVE if strictly or 0 in goal.signs else POSITIVE),
        Rising(goal.term * (-side if upper else side), region, moving, strictly),
    ]


def expansion(atom: Term, centre: Term, order: int, name: str) -> tuple[Term, Term, Term]:
    """For the atom f(u) and a new variable z: f(z), f⁽ⁿ⁾(z)/n!, and the Taylor polynomial of f(u)
    about the centre, with z as its last coefficient."""
    outer = coefficient = node(atom.op, (var(name), *atom.args[1:]), atom.value)
    offset, total = atom.args[0] - centre, NOUGHT
    for k in range(order):
        total += substitute(coefficient, {name: centre}) * offset**k
        coefficient = derivative(coefficient, name) / (k + 1)
    return outer, coefficient, total + var(name) * offset**order


@rule("taylor")
def taylor(
    goal: Sign, atom: Term, centre: Term, order: int, span: Interval, name: str, bounds: Interval
) -> list[Goal]:
    """f(u) is its Taylor polynomial about c, plus θ·(u − c)ⁿ with θ = f⁽ⁿ⁾(z)/n! for some z between
    c and u (Lagrange). So it is enough that the sign holds for every θ within bounds on that."""
    region = goal.region
    require(atom.args and 0 < order <= MOST_ORDER, "There is no such expansion.")
    fresh(region, name)
    require(not span.is_empty and not bounds.is_empty, "A range is empty.")
    goals: list[Goal] = [defined(atom, region), defined(centre, region)]
    outer, last, polynomial = expansion(atom, centre, order, name)
    line, wider = (Region({**region.box, name: i}, region.facts) for i in (span, bounds))
    term = replace(goal.term, {atom: polynomial})
    goals += [*inside(atom.args[0], span, region), *inside(centre, span, region)]
    goals += [defined(outer, line, frozenset({name})), *inside(last, bounds, line)]
    return [*goals, defined(term, wider), goal.on(wider, term)]


@rule("squeeze")
def squeeze(goal: Continuous, guard: Term, bound: Term, reach: fmpq) -> list[Goal]:
    """A term that is continuous off a branch boundary is so on it too if, within `reach` of the
    guard, it differs from its form there, which is continuous, by at most a continuous bound that
    is 0 on the guard's zeros."""
    region, on_guard = goal.region, resolve(goal.term, guard, ZERO)
    goals: list[Goal] = []
    for term in (guard, bound, on_guard):
        goals += [defined(term, region), goal.on(region, term)]
    goals.append(Sign(bound, region.assume(guard, ZERO), ZERO))
    for side in (NEGATIVE, POSITIVE):
        part, piece = region.assume(guard, side), resolve(goal.term, guard, side)
        near, limit = _near(part, guard, reach), resolve(bound, guard, side)
        goals.append(goal.on(part, piece))
        goals += [
            Sign(limit + gap, near, NONNEGATIVE) for gap in (piece - on_guard, on_guard - piece)
        ]
    return goals


@rule("glue")
def glue(goal: Convex, name: str, at: fmpq, slope: Term, reach: fmpq) -> list[Goal]:
    """A function of one variable that is convex up to a point and from it on is convex if, within
    `reach`, it lies above a line through that point: the chords' slopes then rise across it."""
    region = goal.region
    require(goal.term.names & goal.moving == {name}, "This is not the one variable that moves.")
    require(region.box[name].has(at), "The point is outside.")
    fixed = (slope, *(fact for fact, _ in region.facts))
    require(not any(term.names & goal.moving for term in fixed), "The slope or a fact moves.")
    line = substitute(goal.term, {name: at}) + slope * (var(name) - at)
    halves = Interval(MINUS_INFINITY, at, True), Interval(at, INFINITY, False, True)
    return [
        defined(slope, region),
        Sign(goal.term - line, _near(region, var(name) - at, reach), NONNEGATIVE),
        *(goal.on(region.within(name, half)) for half in halves),
    ]
