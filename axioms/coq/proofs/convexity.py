"""The rules for convexity."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from axioms.atoms.written import minus, opposite, plus, times
from axioms.coq.proofs.hessians import second_order
from axioms.coq.proofs.identities import by_signs_of, take_branches
from axioms.coq.proofs.signs import Guides, composed, positive_side, require, widened, within
from axioms.coq.proofs.task import Context, Task, follows
from axioms.coq.script import Variable, moves
from axioms.coq.terms import Declined, Fact, bounds, constant, inner_point, lowered, placed, put
from axioms.kernel.calculus import derivative, is_affine
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import Continuous, Convex, Rising, Semidefinite, Sign
from axioms.kernel.intervals import Interval
from axioms.kernel.rules.convexity import cells
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, Signs
from axioms.kernel.terms import NOUGHT, Term, first_guard, num, resolve, substitute, tidy, var

_REACH = num(fmpq(1, 1024))


@follows("affine")
def affine(task: Task, guides: Guides) -> None:
    task.script.apply("by_affinity", checks=1)


@follows("jointly")
def jointly(task: Task, guides: Guides, names: tuple[str, ...]) -> None:
    task.script.apply("jointly", [Variable(name) for name in names])
    moving = task.moving | set(names)
    task.sub(Convex, task.term, moving, bool(task.context.assumed)).prove(guides[0])


@follows("between")
def between(task: Task, guides: Guides, name: str, low: Term, high: Term, *_: object) -> None:
    flip = task.signs <= NONPOSITIVE
    positive_side(task)
    path = within(task, guides[-1].goal.region)
    path.box = {**task.context.box, name: path.box[name]}
    ends = [placed(low), placed(high)]
    for at in ends:
        require(task, path.facts, {name: at})
    strict = task.signs == POSITIVE
    task.script.apply("concave_between", Variable(name), *ends, path.facts, strict, checks=1)
    task.sign(minus(var(name), ends[0]), NONNEGATIVE)
    task.sign(minus(ends[1], var(name)), NONNEGATIVE)
    for at, guide in zip(ends, guides[-3:-1], strict=True):
        task.sign(put(task.term, {name: at}), task.signs, None if flip else guide)
    task.sub(Convex, opposite(task.term), frozenset({name}), True, on=path).prove(guides[-1])


@follows("combine")
def combine(task: Task, guides: Guides) -> None:
    term = task.term
    if term.op == "mul":
        weight, part = (lowered(guide.goal.term) for guide in guides)  # type: ignore[union-attr]
        task.become(times(weight, part))
        task.script.apply("convex_multiple", checks=1)
        task.sign(weight, NONNEGATIVE, guides[0])
        task.alike(part).prove(guides[1])
        return
    for _ in term.args[1:]:
        task.script.apply("convex_sum" if term.op == "add" else "convex_max")
    for part, guide in zip(term.args, guides, strict=True):
        task.alike(part).prove(guide)


@follows("compose")
def compose(
    task: Task,
    guides: Guides,
    outer: Term,
    names: tuple[str, ...],
    inners: tuple[Term, ...],
    ranges: tuple[Interval, ...],
    curvature_signs: tuple[int, ...],
) -> None:
    """The inner terms are taken out one at a time."""
    outer, values = lowered(outer), dict(zip(names, map(lowered, inners), strict=True))
    own = guides[: -1 - 2 * sum(map(abs, curvature_signs))]
    inner_guides = iter(guides[len(own) :])
    parts = {name: (values[name], i) for name, i in zip(names, ranges, strict=True)}
    composed(task, own, outer, parts)
    for name, interval, curvature_sign in zip(names, ranges, curvature_signs, strict=True):
        inner, box = values.pop(name), widened(task, name, interval)
        require(task, bounds(name, interval), {name: inner})
        rest = put(outer, values)
        arguments = Variable(name), inner, box.facts, rest
        if curvature_sign:
            task.script.apply("compose", curvature_sign > 0, *arguments, checks=2)
            task.alike(inner if curvature_sign > 0 else opposite(inner)).prove(next(inner_guides))
            rising = task.sub(
                Rising,
                rest if curvature_sign > 0 else opposite(rest),
                frozenset({name}),
                False,
                on=box,
            )
            guide = next(inner_guides)
            rising.prove(None if values else guide)
        else:
            task.script.apply("compose_affine", *arguments, checks=2)
        task = task.sub(Convex, rest, task.moving | {name}, on=box)
    task.prove(guides[-1])


def _uncut(task: Task) -> None:
    """Forget the facts about what moves."""
    kept = [fact for fact in task.context.assumed if not fact.term.names & task.moving]
    task.context = Context(task.script, task.context.box, kept, listed=set(kept))
    task.script.apply("widen", task.context.facts, checks=1)


@follows("whole_box")
def whole_box(task: Task, guides: Guides) -> None:
    _uncut(task)
    task.prove(guides[1])


@follows("hessian")
def hessian(task: Task, guides: Guides, infeasible: tuple[int, ...]) -> None:
    _inside(task, guides, {}, [])


@follows("hessian_inside")
def hessian_inside(
    task: Task,
    guides: Guides,
    walls: tuple[Term, ...],
    signs: tuple[Signs, ...],
    centre: tuple[Term, ...],
    infeasible: tuple[int, ...],
) -> None:
    facts = list(map(Fact, map(lowered, walls), signs))
    for fact, guide in zip(facts, guides[2::3], strict=False):
        task.have(fact, guide)
    assert isinstance(task.guide.goal, Convex)
    place = dict(zip(sorted(task.guide.goal.moving), map(placed, centre), strict=False))
    _inside(task, guides, place, list(zip(facts, guides[1::3], strict=False)))


def _inside(
    task: Task,
    guides: Guides,
    centre: dict[str, Term],
    nowhere_affine: list[tuple[Fact, Derivation]],
) -> None:
    """Convexity from the Hessian strictly inside the box and these walls, as at the centre."""
    box, names = task.context.box, sorted(task.term.names & task.moving)
    ends = [end for name in names for end in bounds(name, box[name]) if 0 in end.signs]
    if (ends or nowhere_affine) and not centre:
        centre = {name: constant(inner_point(box[name])) for name in names}
    if not centre:
        _on_open(task, guides, names)
        return
    kept = [fact for fact in task.context.assumed if not fact.term.names & task.moving]
    whole = task.alike(on=Context(task.script, box, kept, listed=set(kept)))
    walls = [*(fact for fact, _ in nowhere_affine), *ends]
    opened = [wall._replace(signs=wall.signs - ZERO) for wall in walls]
    require(task, [*opened, *whole.context.facts], centre)
    task.script.apply("inside_walls", walls, moves(centre), whole.context.facts, checks=1)
    for fact, guide in nowhere_affine:
        task.script.apply("Forall_cons")
        whole.alike(minus(NOUGHT, fact.term)).prove(guide)
    for _ in ends:
        task.script.write("apply Forall_cons. apply by_affinity. checked.")
    task.script.apply("Forall_nil")
    continuous = next(guide for guide in guides if isinstance(guide.goal, Continuous))
    whole.sub(Continuous, task.term, task.moving).assumed(*walls).prove(continuous)
    _on_open(whole.assumed(*opened), guides, names)


def _on_open(task: Task, guides: Guides, names: list[str]) -> None:
    take_branches(task)
    pieces = [guide for guide in guides if isinstance(guide.goal, Semidefinite)]
    if task.term.branching or len(pieces) != 1:
        _glued(task)
    else:
        second_order(task, names, pieces[0])


def _supported(
    task: Task, guard: Term, reach: Term, under: Term, above: Derivation | None = None
) -> None:
    """Leave the goals on either side of a branch boundary, near which a convex term touches from
    below."""
    strip = [Fact(plus(guard, reach), NONNEGATIVE), Fact(minus(guard, reach), NONPOSITIVE)]
    task.script.apply("glue", guard, reach, under, checks=1)
    task.sub(Sign, minus(task.term, under), ZERO).assumed(Fact(guard, ZERO)).prove()
    task.sub(Sign, minus(task.term, under), NONNEGATIVE).assumed(*strip).prove(above)
    task.sub(Convex, under, task.moving, True).assumed(*strip).prove()


def _tangents(pieces: list[Term], guard: Term, moving: frozenset[str]) -> Iterator[Term]:
    """Each piece to first order in one variable, about the place where a flat guard is 0."""
    for name in sorted(guard.names & moving):
        if (rate := derivative(guard, name)).op == "num":
            at = {name: -substitute(guard, {name: 0}) / rate}
            for piece in pieces:
                with suppress(ZeroDivisionError):
                    slope = substitute(derivative(piece, name), at)
                    yield substitute(piece, at) + slope * guard / rate


@follows("glue")
def glue(task: Task, guides: Guides, name: str, at: fmpq, slope: Term, reach: fmpq) -> None:
    assert isinstance(task.guide.goal, Convex)
    guard, value = minus(var(name), num(at)), substitute(task.guide.goal.term, {name: at})
    _supported(task, guard, num(reach), plus(placed(value), times(placed(slope), guard)), guides[1])
    for side, guide in zip((NONPOSITIVE, NONNEGATIVE), guides[2:], strict=True):
        task.assumed(Fact(guard, side)).prove(guide)


def _glued(task: Task) -> None:
    """Convex on either side of a flat branch boundary, and near it above a convex piece that
    touches it."""
    take_branches(task)
    if not (own := first_guard(simple := tidy(task.term))):
        task.sub(Convex, task.term, task.moving, bool(task.context.assumed)).prove()
        return
    guard = lowered(own)
    if not guard.names & task.moving:
        by_signs_of(task, guard)
        return
    if not is_affine(guard, task.moving):
        raise Declined("The proof joins convex pieces along a curved branch boundary.")
    pieces = [cell.piece for cell in cells(simple)]
    for piece in dict.fromkeys([*pieces, *_tangents(pieces, own, task.moving)]):
        with suppress(Declined), task.attempt():
            _supported(task, guard, _REACH, placed(piece))
            break
    else:
        raise Declined("No convex piece supports the formula along a branch boundary.")
    for side in (NEGATIVE, POSITIVE):
        half = task.assumed(Fact(guard, side | ZERO))
        half.become(lowered(resolve(simple, own, side)))
        _glued(half)


@follows("curvature")
def curvature(task: Task, guides: Guides) -> None:
    second_order(task, sorted(task.term.names & task.moving), guides[1])
