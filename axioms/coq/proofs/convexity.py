"""The rules for convexity."""

from __future__ import annotations

from contextlib import suppress

from flint import fmpq

from axioms.atoms.written import minus, opposite, plus, times
from axioms.coq.proofs.hessians import second_order
from axioms.coq.proofs.identities import by_signs_of, take_branches
from axioms.coq.proofs.signs import Guides, composed, positive_side, require, widened, within
from axioms.coq.proofs.task import Context, Task, follows
from axioms.coq.script import Variable
from axioms.coq.terms import Declined, Fact, bounds, inner_point, lowered, placed, put
from axioms.kernel.calculus import is_affine
from axioms.kernel.goals import Continuous, Convex, Rising, Semidefinite, Sign
from axioms.kernel.intervals import Interval
from axioms.kernel.rules.convexity import cells
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO
from axioms.kernel.terms import Term, first_seam, num, resolve, tidy, var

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
    bends: tuple[int, ...],
) -> None:
    """The inner terms are taken out one at a time."""
    outer, values = lowered(outer), dict(zip(names, map(lowered, inners), strict=True))
    own = guides[: -1 - 2 * sum(map(abs, bends))]
    bending = iter(guides[len(own) :])
    parts = {name: (values[name], i) for name, i in zip(names, ranges, strict=True)}
    composed(task, own, outer, parts)
    for name, interval, bend in zip(names, ranges, bends, strict=True):
        inner, box = values.pop(name), widened(task, name, interval)
        require(task, bounds(name, interval), {name: inner})
        rest = put(outer, values)
        arguments = Variable(name), inner, box.facts, rest
        if bend:
            task.script.apply("compose", bend > 0, *arguments, checks=2)
            task.alike(inner if bend > 0 else opposite(inner)).prove(next(bending))
            rising = task.sub(
                Rising, rest if bend > 0 else opposite(rest), frozenset({name}), False, on=box
            )
            guide = next(bending)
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
def hessian(task: Task, guides: Guides, vacant: tuple[int, ...]) -> None:
    box, names = task.context.box, sorted(task.term.names & task.moving)
    openings = [
        (Variable(name), upper, box[name][upper], inner_point(box[name]))
        for name in names
        for upper in (False, True)
        if not box[name][2 + upper]
    ]
    if openings:
        _uncut(task)
        task.script.apply("open_ends", openings, checks=1)
        task.sub(Continuous, task.term, task.moving).prove(guides[0])
        task.context.box.update((name, box[name].interior) for name in names)
    take_branches(task)
    pieces = [guide for guide in guides if isinstance(guide.goal, Semidefinite)]
    if task.term.branching or len(pieces) != 1:
        _glued(task)
    else:
        second_order(task, names, pieces[0])


def _glued(task: Task) -> None:
    """Convex on either side of a flat seam, and near it above a convex piece that touches it."""
    take_branches(task)
    if not (own := first_seam(simple := tidy(task.term))):
        task.sub(Convex, task.term, task.moving, bool(task.context.assumed)).prove()
        return
    seam = lowered(own)
    if not seam.names & task.moving:
        by_signs_of(task, seam)
        return
    if not is_affine(seam, task.moving):
        raise Declined("The proof joins convex pieces along a curved seam.")
    strip = [Fact(plus(seam, _REACH), NONNEGATIVE), Fact(minus(seam, _REACH), NONPOSITIVE)]
    for piece in dict.fromkeys(lowered(cell.piece) for cell in cells(simple)):
        with suppress(Declined), task.attempt():
            task.script.apply("glue", seam, _REACH, piece, checks=1)
            task.sub(Sign, minus(task.term, piece), ZERO).assumed(Fact(seam, ZERO)).prove()
            task.sub(Sign, minus(task.term, piece), NONNEGATIVE).assumed(*strip).prove()
            task.sub(Convex, piece, task.moving, True).assumed(*strip).prove()
            break
    else:
        raise Declined("No convex piece supports the formula along a seam.")
    for side in (NEGATIVE, POSITIVE):
        half = task.assumed(Fact(seam, side | ZERO))
        half.become(lowered(resolve(simple, own, side)))
        _glued(half)


@follows("curvature")
def curvature(task: Task, guides: Guides) -> None:
    second_order(task, sorted(task.term.names & task.moving), guides[1])
