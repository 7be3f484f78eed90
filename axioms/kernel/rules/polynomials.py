"""The moves of an algebraic proof of an inequality, each of which a reader can redo."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from flint import fmpq

from axioms.errors import InvalidCertificate
from axioms.kernel.calculus import derivative
from axioms.kernel.cones import Cone
from axioms.kernel.goals import Convex, Goal, Sign
from axioms.kernel.intervals import Interval
from axioms.kernel.regions import Fact, Region
from axioms.kernel.rules.registry import (
    ARB,
    POLYNOMIALS,
    defined,
    fresh,
    inside,
    require,
    rule,
    side_of,
)
from axioms.kernel.signs import ANY, NONNEGATIVE, POSITIVE, ZERO
from axioms.kernel.terms import Term, add, substitute, under_binders, var

_MOST_POWER = 64
# (i, j, p, q) cuts a cone where uᵢ = p/q·uⱼ, and its halves follow. (k,) closes one by claim k.
Cuts = tuple[tuple[int, ...], ...]


def _upward(goal: Sign, term: Term) -> Sign:
    return Sign(term, goal.region, POSITIVE | (goal.signs & ZERO))


@rule("decomposition")
def decomposition(goal: Sign, multiplier: Term, addends: tuple[Term, ...]) -> list[Goal]:
    """If a positive multiple of the term is a sum of terms ≥ 0, the term is ≥ 0. It is > 0 if the
    first addend is. Weighted squares, times the region's facts, are such addends."""
    require(addends, "There are no addends.")
    region = goal.region
    return [
        *(defined(term, region) for term in (multiplier, *addends)),
        Sign(multiplier * goal.term * side_of(goal) - add(*addends), region, ZERO),
        Sign(multiplier, region, POSITIVE),
        _upward(goal, addends[0]),
        *(Sign(addend, region, NONNEGATIVE) for addend in addends[1:]),
    ]


@rule("powers")
def powers(goal: Sign, left: Term, right: Term, exponent: int) -> list[Goal]:
    """An odd power keeps the order of two numbers. An even one shows that of their absolute
    values, which is enough if the one that is to be the larger is ≥ 0."""
    require(2 <= exponent <= _MOST_POWER, "The exponent is out of range.")
    region = goal.region
    larger = [t for t, sign in ((left, -1), (right, 1)) if sign not in goal.signs]
    return [
        *(defined(term, region) for term in (left, right)),
        Sign(goal.term - (left - right), region, ZERO),
        *(Sign(term, region, NONNEGATIVE) for term in larger if exponent % 2 == 0),
        goal.on(region, left**exponent - right**exponent),
    ]


def _renamed(term: Term, moves: Mapping[str, Term]) -> Term:
    """Unsimplified, so that it has a value only where the term has."""
    images = {var(name): image for name, image in moves.items()}
    return under_binders(term, lambda sub, _: images.get(sub), simplify=False)


@rule("symmetry")
def symmetry(goal: Sign, names: tuple[str, ...], cyclic: bool) -> list[Goal]:
    """A permutation of the variables that keeps the region and the term keeps the claim. Rotations
    bring the least variable to the end, and with one exchange they bring about every order."""
    region = goal.region
    require(2 <= len(set(names) & region.box.keys()) == len(names), "These are not its variables.")
    require(all(region.box[n] == region.box[names[0]] for n in names), "The ranges differ.")
    rotation, exchange = (*names[1:], names[0]), (names[1], names[0], *names[2:])
    goals: list[Goal] = []
    for order in dict.fromkeys([rotation] if cyclic else [rotation, exchange]):
        moves = dict(zip(names, map(var, order), strict=True))
        for fact, signs in region.facts:
            goals.append(defined(_renamed(fact, moves), region))
            if (moved := substitute(fact, moves), signs) not in region.facts:
                goals.append(Sign(moved, region, signs))
        if (moved := substitute(goal.term, moves)) is not goal.term:
            goals += [defined(moved, region), Sign(goal.term - moved, region, ZERO)]
    pairs = [(name, names[-1]) for name in names[:-1]] if cyclic else pairwise(names)
    return [*goals, goal.on(region.assuming((var(a) - var(b), NONNEGATIVE) for a, b in pairs))]


def conditions_after(region: Region, values: Mapping[str, Term]) -> list[Fact]:
    """The facts; and then, with these values put in, the facts and the ends of the ranges."""
    ends = (end for old in values for end in inside(var(old), region.box[old], region.whole))
    before = [*region.facts, *((end.term, end.signs) for end in ends)]
    return [*region.facts, *((substitute(term, values), signs) for term, signs in before)]


@rule("substitution")
def substitution(
    goal: Sign,
    olds: tuple[str, ...],
    values: tuple[Term, ...],
    names: tuple[str, ...],
    inners: tuple[Term, ...],
    ranges: tuple[Interval, ...],
    kept: tuple[int, ...],
) -> list[Goal]:
    """Give each new variable the value of its inner term. If each old variable then equals its
    value, that may stand for it in the claim and in the conditions, of which some are kept."""
    region = goal.region
    require(len(set(olds) & region.box.keys()) == len(olds) == len(values), "Values do not match.")
    require(len(set(names)) == len(names) == len(inners) == len(ranges), "The parts do not match.")
    require(not any(interval.is_empty for interval in ranges), "A range is empty.")
    fresh(region, *names)
    forth, back = dict(zip(olds, values, strict=True)), dict(zip(names, inners, strict=True))
    conditions = conditions_after(region, forth)
    require(all(0 <= index < len(conditions) for index in kept), "There is no such condition.")
    wider = Region({**region.box, **dict(zip(names, ranges, strict=True))}, region.facts)
    goals: list[Goal] = [defined(value, wider) for value in values]
    for inner, interval in zip(inners, ranges, strict=True):
        goals += [defined(inner, region), *inside(inner, interval, region)]
    goals += [Sign(var(old) - substitute(forth[old], back), region, ZERO) for old in olds]
    term, new = substitute(goal.term, forth), wider.whole.assuming(conditions[i] for i in kept)
    return [*goals, defined(term, new), goal.on(new, term)]


def closed_cones(
    goal: Sign, coordinates: tuple[Term, ...], conditions: tuple[Term, ...], cuts: Cuts
) -> Iterator[tuple[Cone, int]]:
    """Each cone that the cuts leave, and what settles it: 0 for the goal, or a condition from 1."""
    whole = Cone.of((goal.term, *conditions), coordinates, goal.region)
    if whole is None:
        raise InvalidCertificate("These are no coordinates.")
    allowed = [ANY - goal.signs, *map(goal.region.signs, conditions)]
    cones, places = [whole], range(len(coordinates))
    for cut in cuts:
        require(cones, "No cone is left for a cut.")
        cone = cones.pop()
        match cut:
            case (i, j, p, q) if i != j and i in places and j in places and p > 0 and q > 0:
                cones += reversed(list(cone.halves(i, j, fmpq(p, q))))
            case (k,) if 0 <= k < len(allowed) and cone.excludes(k, allowed[k]):
                yield cone, k
            case _:
                raise InvalidCertificate("The coefficients do not show the sign.")
    require(not cones, "A cone is left open.")


@rule("coefficients", ARB, POLYNOMIALS)
def coefficients(
    goal: Sign, coordinates: tuple[Term, ...], conditions: tuple[Term, ...], cuts: Cuts
) -> list[Goal]:
    """A polynomial in terms ≥ 0 whose coefficients have one sign has that sign. Of two such terms
    one is the larger, so their difference can take its place. In each case that the cuts leave,
    the claim holds, or some condition has a sign that it cannot have on the region."""
    goals: list[Goal] = [defined(term, goal.region) for term in (*coordinates, *conditions)]
    for _ in closed_cones(goal, coordinates, conditions, cuts):
        pass
    return goals


@rule("weighted_jensen")
def weighted_jensen(
    goal: Sign,
    outer: Term,
    name: str,
    interval: Interval,
    weights: tuple[Term, ...],
    points: tuple[Term, ...],
    rest: Term,
) -> list[Goal]:
    """For h convex on an interval that holds the points uᵢ, and weights wᵢ ≥ 0 with a sum W > 0,
    Σ wᵢ·h(uᵢ) ≥ W·h(Σ wᵢ·uᵢ/W). The term is the difference of the two sides, plus a rest."""
    region = goal.region
    require(len(weights) == len(points) > 0 and not interval.is_empty, "The parts do not match.")
    fresh(region, name)
    line, total = Region({**region.box, name: interval}), add(*weights)
    goals: list[Goal] = [defined(outer, line), Convex(outer, line, frozenset({name}))]
    for weight, at in zip(weights, points, strict=True):
        goals += [defined(weight, region), Sign(weight, region, NONNEGATIVE)]
        goals += [defined(at, region), *inside(at, interval, region)]
    pairs = list(zip(weights, points, strict=True))
    mean = add(*(weight * at for weight, at in pairs)) / total
    values = add(*(weight * substitute(outer, {name: at}) for weight, at in pairs))
    gap = values - total * substitute(outer, {name: mean})
    return [
        *goals,
        Sign(total, region, POSITIVE),
        defined(rest, region),
        Sign(goal.term * side_of(goal) - gap - rest, region, ZERO),
        _upward(goal, rest),
    ]


@rule("tangent_plane")
def tangent_plane(goal: Sign, at: tuple[fmpq, ...]) -> list[Goal]:
    """A smooth convex function on a box lies above its tangent plane at any point of the box."""
    term, box, names = goal.term * side_of(goal), goal.region.whole, goal.term.names
    require(len(at) == len(names), "The point has other coordinates.")
    place = dict(zip(sorted(names), at, strict=True))
    smooth = defined(term, box, names)
    require(all(n in box.box and box.box[n].has(place[n]) for n in names), "The point is outside.")
    slopes = (substitute(derivative(term, n), place) * (var(n) - place[n]) for n in place)
    return [smooth, Convex(term, box, names), _upward(goal, add(substitute(term, place), *slopes))]
