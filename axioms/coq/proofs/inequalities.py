"""The moves of an algebraic proof of an inequality."""

from __future__ import annotations

from functools import reduce

from flint import fmpq

from axioms.atoms.written import minus, opposite, plus, times
from axioms.coq.proofs.polynomials import absurd
from axioms.coq.proofs.regions import convex_region, include
from axioms.coq.proofs.signs import (
    Guides,
    keep_in,
    positive_side,
    require,
    shown,
    sign_guides,
    widened,
    within,
)
from axioms.coq.proofs.task import Context, Task, follows
from axioms.coq.script import DIRECTIONS, Variable, direction, moves
from axioms.coq.terms import (
    Declined,
    Fact,
    bounds,
    constant,
    derivative,
    lowered,
    needs,
    placed,
    put,
    raised,
)
from axioms.kernel.algebra import Algebra, Polynomial
from axioms.kernel.checker import Derivation
from axioms.kernel.cones import Cone, normal_forms
from axioms.kernel.goals import Convex, ConvexRegion, Sign
from axioms.kernel.intervals import REALS, Interval
from axioms.kernel.rules import moduli
from axioms.kernel.rules.arrays.segments import with_directions
from axioms.kernel.rules.polynomials import Cuts
from axioms.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO
from axioms.kernel.terms import NOUGHT, ONE, Term, num, tidy, var


def _vanishing(task: Task, guide: Derivation) -> list[Term]:
    """The term that a guide shows to be 0, unless it cancels by itself."""
    return [] if guide.rule in ("identity", "enclose") else [shown(task, guide)]


def evident_as(task: Task, term: Term) -> None:
    task.become(term)
    if not task.enclosed():
        raise Declined("The proof has a step that is too sharp for the Coq library.")


@follows("decomposition")
def decomposition(task: Task, guides: Guides, *_: object) -> None:
    identity, *others = sign_guides(guides)
    positive_side(task)
    multiplier, *addends = (shown(task, guide) for guide in others)
    evident_as(task, times(plus(*addends, *_vanishing(task, identity)), raised(multiplier, -1)))


@follows("powers")
def powers(task: Task, guides: Guides, left: Term, right: Term, exponent: int) -> None:
    identity, *larger, last = sign_guides(guides)
    left, right = placed(left), placed(right)
    for guide in larger:
        shown(task, guide)
    task.script.apply("same", minus(left, right))
    task.sign(minus(task.term, minus(left, right)), ZERO, identity)
    task.script.apply("powers", exponent - 1, checks=1)
    task.sign(minus(raised(left, exponent), raised(right, exponent)), task.signs, last)


@follows("symmetry")
def symmetry(task: Task, guides: Guides, names: tuple[str, ...], cyclic: bool) -> None:
    """The claim is shown for one order, and then the variables are sorted by comparisons."""
    assert isinstance(guides[-1].goal, Sign)
    ordered, name = within(task, guides[-1].goal.region), f"Ordered{len(task.script.lines)}"
    task.script.write("assert ({} : Sign {} {} {}).", name, task.signs, ordered.facts, task.term)
    task.alike(on=ordered).prove(guides[-1])

    def insert(case: Task, done: list[str], rest: list[str], at: int = 0) -> None:
        """`done` is in falling order or, for rotations, holds the least so far."""
        if rest and at < len(done):
            gap = minus(var(rest[0]), var(done[at]))
            case.script.apply("either", gap, NONNEGATIVE, NOUGHT.value, checks=1)
            above = done if cyclic else [*done[:at], rest[0], *done[at:]]
            insert(case.assumed(Fact(gap, NONNEGATIVE)), above, rest[1:])
            insert(case.assumed(Fact(gap, NEGATIVE)), done, rest, at + 1)
        elif rest:
            insert(case, [*([] if cyclic else done), rest[0]], rest[1:])
        else:
            start = names.index(done[-1]) + 1
            order = [*names[start:], *names[:start]] if cyclic else done
            values = dict(zip(names, map(var, order), strict=True))
            require(case, ordered.facts, values)
            case.become(put(case.term, values))
            case.script.write(f"refine (instances {{}} _ _ _ _ _ {name}). checked.", moves(values))

    insert(task, [], list(names))


@follows("substitution")
def substitution(
    task: Task,
    guides: Guides,
    olds: tuple[str, ...],
    values: tuple[Term, ...],
    names: tuple[str, ...],
    inners: tuple[Term, ...],
    ranges: tuple[Interval, ...],
    kept: tuple[int, ...],
) -> None:
    """The new variables come in with their equations, and those then replace the old ones."""
    forth = dict(zip(olds, map(placed, values), strict=True))
    back, reasons = dict(zip(names, map(placed, inners), strict=True)), sign_guides(guides)
    for inner, interval in zip(back.values(), ranges, strict=True):
        keep_in(task, inner, interval, reasons)
    equations = [Fact(minus(var(old), value), ZERO) for old, value in forth.items()]
    for equation in equations:
        task.have(Fact(put(equation.term, back), ZERO), next(reasons))
    assert isinstance(task.guide.goal, Sign) and isinstance(guides[-1].goal, Sign)
    known = within(task, task.guide.goal.region)
    require(task, known.facts, {})
    box = {**known.box, **dict(zip(names, ranges, strict=True))}
    wider = task.alike(on=Context(task.script, box, [*known.assumed, *equations], [], known.listed))
    task.script.apply("instances", moves(back), wider.context.facts, task.term, checks=1)
    old = [*known.assumed, *(fact for name in olds for fact in bounds(name, box[name]))]
    task.script.apply("solved", moves(forth), old, checks=1)
    wider.context.assumed = [*known.assumed]
    wider = wider.assumed(*(Fact(put(term, forth), signs, level) for term, signs, level in old))
    wider.adopt(guides[-1].goal.region)
    require(wider, (left := within(task, guides[-1].goal.region)).facts, {})
    task.script.apply("widen", left.facts, checks=1)
    task.alike(put(task.term, forth), on=left).prove(guides[-1])


def _form(p: Polynomial, coordinates: list[Term]) -> Term:
    """A form with these terms for its variables."""
    addends = []
    for exponents, c in p.terms():
        factors = (raised(u, int(k)) for u, k in zip(coordinates, exponents, strict=True) if k)
        addends.append(times(constant(c), *factors))
    return plus(*addends)


@follows("coefficients")
def coefficients(
    task: Task, guides: Guides, axes: tuple[Term, ...], conditions: tuple[Term, ...], cuts: Cuts
) -> None:
    goal = task.guide.goal
    assert isinstance(goal, Sign)
    claims, algebra = (goal.term, *conditions), Algebra(goal.region)
    whole, rest = Cone.of(claims, axes, goal.region), iter(cuts)
    assert whole
    bottoms = [ratio.bottom for ratio in normal_forms(algebra, (*claims, *axes))]
    wanted = [goal.signs, *(ANY - goal.region.signs(each) for each in conditions)]
    task.have_all(Fact(placed(each), goal.region.signs(each)) for each in (*axes, *conditions))

    def cut(case: Task, cone: Cone, coordinates: list[Term]) -> None:
        match next(rest):
            case (i, j, p, q):
                gap = minus(coordinates[i], times(num(fmpq(p, q)), coordinates[j]))
                case.script.apply("either", gap, POSITIVE, NOUGHT.value, checks=1)
                sides = (POSITIVE, i, gap), (NONPOSITIVE, j, times(num(fmpq(q, p)), opposite(gap)))
                for half, (signs, k, new) in zip(cone.halves(i, j, fmpq(p, q)), sides, strict=True):
                    moved = [*coordinates[:k], new, *coordinates[k + 1 :]]
                    cut(case.assumed(Fact(gap, signs)), half, moved)
            case (k,):
                top, odd = (_form(p, coordinates) for p in cone.quotients[k])
                if not bottoms[k].is_constant():
                    divisor = lowered(algebra.term(bottoms[k]))
                    side = POSITIVE if cone.quotients[k][1].leading_coefficient() > 0 else NEGATIVE
                    case.have(Fact(odd := divisor, side))
                claim = lowered(claims[k])
                if k:
                    case.script.apply("have_sign", claim, wanted[k])
                leaf = case.sub(Sign, claim, wanted[k])
                leaf.become(times(top, raised(odd, -1)))
                _off_the_faces(leaf, coordinates)
                if k:
                    case.script.apply("vacuous")
                    case.script.apply("enclosure", [], checks=1)

    cut(task, whole, list(map(placed, axes)))


def _off_the_faces(task: Task, coordinates: list[Term]) -> None:
    """For a strict sign some coordinates must be positive, and not all of them can be 0."""
    if task.enclosed():
        return
    unsure = [u for u in coordinates if task.context.region.signs(u) == NONNEGATIVE]
    if not unsure:
        absurd(task, most_degree=1)
        return
    task.script.apply("either", unsure[0], POSITIVE, NOUGHT.value, checks=1)
    for signs in (POSITIVE, NONPOSITIVE):
        _off_the_faces(task.assumed(Fact(unsure[0], signs)), unsure[1:])


@follows("lipschitz")
def lipschitz(
    task: Task,
    guides: Guides,
    function: Term,
    names: tuple[str, ...],
    other: tuple[Term, ...],
    m: Term,
) -> None:
    assert isinstance(task.guide.goal, Sign) and isinstance(guides[-2].goal, Sign)
    region, moving, f, m = task.guide.goal.region, frozenset(names), placed(function), placed(m)
    place = dict(zip(sorted(names), map(placed, other), strict=True))
    task.have(Fact(m, NONNEGATIVE), guides[-3])
    box = within(task, region)
    for values in ({}, place):
        require(task, box.facts, values)

    def squares(terms: list[Term]) -> Term:
        return reduce(lambda total, term: plus(raised(term, 2), total), reversed(terms), NOUGHT)

    distance = raised(squares([minus(var(name), at) for name, at in place.items()]), fmpq(1, 2))
    slack = minus(times(m, distance), minus(f, put(f, place)))
    task.script.apply("have_sign", slack, NONNEGATIVE)
    arguments = DIRECTIONS, moves(place), m, box.facts, f, list(map(Variable, place))
    task.script.apply("lipschitz", *arguments, checks=1)
    convex_region(box, moving, next((g for g in guides if isinstance(g.goal, ConvexRegion)), None))
    include(box, needs(f, names, smooth=True))
    # The kernel has other names for the directions.
    speeds = {name: var(direction(name)) for name in place}
    theirs = with_directions(region, moving)[1]
    renamed = {theirs[var(name)].value: speed for name, speed in speeds.items()}
    room = minus(times(raised(m, 2), squares([*speeds.values()])), raised(derivative(f, speeds), 2))
    box.box.update((speed.value, REALS) for speed in speeds.values())
    wider, known = within(task, guides[-2].goal.region), placed(guides[-2].goal.term)
    (slopes := task.sub(Sign, room, NONNEGATIVE, on=box)).become(put(known, renamed))
    require(slopes, wider.facts, renamed)
    task.script.apply("instances", moves(renamed), wider.facts, known, checks=1)
    task.sub(Sign, known, NONNEGATIVE, on=wider).prove(guides[-2])
    task.context.note(Fact(slack, NONNEGATIVE), task.context.shown)
    plain = placed(moduli.slack(function, dict(zip(theirs, other, strict=True)), tidy(m)))
    task.script.apply("have_sign", plain, NONNEGATIVE)
    evident_as(task.sub(Sign, plain, NONNEGATIVE), slack)
    task.assumed(Fact(plain, NONNEGATIVE)).prove(guides[-1])


@follows("tangent")
def tangent(
    task: Task,
    guides: Guides,
    bowl: Term,
    names: tuple[str, ...],
    at: tuple[Term, ...],
    piece: Term,
    walls: tuple[Term, ...],
) -> None:
    box, moving = within(task, task.guide.goal.region), frozenset(names)
    bowl, piece, near = placed(bowl), placed(piece), [Fact(placed(w), POSITIVE) for w in walls]
    place = dict(zip(sorted(names), map(placed, at), strict=True))
    speeds = {name: var(direction(name)) for name in place}
    values = place | {speeds[name].value: minus(var(name), p) for name, p in place.items()}
    gap = minus(bowl, put(plus(piece, derivative(piece, speeds)), values))
    require(task, box.facts, {})
    point = [*near, *box.facts, *needs(piece, names, smooth=True)]
    for guide in sign_guides(guides[:-2]):
        shown(task, guide)
    require(task, point, place)
    assert isinstance(guides[-1].goal, Sign)
    task.script.apply(
        "by_sum", rest := placed(guides[-1].goal.term), NONNEGATIVE, task.signs, checks=1
    )
    arguments = list(map(Variable, place)), moves(values), [fact.term for fact in near], box.facts
    task.script.apply("tangent", DIRECTIONS, *arguments, bowl, piece, checks=1)
    task.script.apply("included", checks=1)
    convex_region(box, moving, next((g for g in guides if isinstance(g.goal, ConvexRegion)), None))
    convex = next(guide for guide in guides if isinstance(guide.goal, Convex))
    task.sub(Convex, bowl, moving, bool(box.assumed), on=box).prove(convex)
    task.sub(Sign, minus(bowl, piece), ZERO, on=box).assumed(*near).prove(guides[-2])
    task.equal(minus(task.term, rest), gap)
    task.sign(rest, task.signs, guides[-1])


@follows("weighted_jensen")
def weighted_jensen(
    task: Task,
    guides: Guides,
    outer: Term,
    name: str,
    interval: Interval,
    weights: tuple[Term, ...],
    points: tuple[Term, ...],
    rest: Term,
) -> None:
    outer, reasons = lowered(outer), sign_guides(guides)
    pairs = list(zip(map(placed, weights), map(placed, points), strict=True))
    for weight, at in pairs:
        task.have(Fact(weight, NONNEGATIVE), next(reasons))
        keep_in(task, at, interval, reasons)

    def weighted(values: list[Term]) -> Term:
        whole = NOUGHT
        for (weight, _), value in reversed(list(zip(pairs, values, strict=True))):
            whole = plus(times(weight, value), whole)
        return whole

    task.have(Fact(total := weighted([ONE] * len(pairs)), POSITIVE), next(reasons))
    mean = times(weighted([at for _, at in pairs]), raised(total, -1))
    values = weighted([put(outer, {name: at}) for _, at in pairs])
    gap, line = minus(values, times(total, put(outer, {name: mean}))), widened(task, name, interval)
    positive_side(task)
    task.script.apply("have_sign", gap, NONNEGATIVE)
    task.script.apply("jensen", Variable(name), outer, line.facts, pairs, checks=1)
    task.sub(Convex, outer, frozenset({name}), on=line).prove(guides[1])
    task.context.note(Fact(gap, NONNEGATIVE), task.context.shown)
    evident_as(task, plus(gap, *_vanishing(task, next(reasons)), shown(task, next(reasons))))
