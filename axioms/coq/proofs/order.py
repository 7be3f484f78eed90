"""The rules for continuity, slopes and rising."""

from __future__ import annotations

from flint import fmpq

from axioms.atoms.written import minus, plus
from axioms.coq.proofs.signs import Guides, within
from axioms.coq.proofs.task import Task, follows
from axioms.coq.terms import Fact, derivative, lowered, needs, placed
from axioms.kernel.goals import Continuous, Rising, Sign, Slope
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO
from axioms.kernel.terms import ONE, Term, num, resolve, walk


@follows("composed")
def composed(task: Task, guides: Guides) -> None:
    tops = walk(task.term, lambda sub: sub.op != "if")
    jumps = [top for top in tops if top.op == "if" and top.names & task.moving]
    by_term = {
        lowered(guide.goal.term): guide for guide in guides if isinstance(guide.goal, Continuous)
    }
    task.have_all(needs(task.term, task.moving, smooth=False))
    task.script.apply("composed", jumps, checks=1)
    for jump in jumps:
        task.script.apply("Forall_cons")
        task.alike(jump).prove(by_term.get(jump))
    task.script.apply("Forall_nil")


@follows("paste")
def paste(task: Task, guides: Guides, guard: Term) -> None:
    task.script.apply("paste", guard := lowered(guard))
    task.alike(guard).prove(guides[1])
    for signs, guide in zip((NONPOSITIVE, NONNEGATIVE), guides[4::2], strict=True):
        task.assumed(Fact(guard, signs)).prove(guide)


@follows("squeeze")
def squeeze(task: Task, guides: Guides, guard: Term, bound: Term, reach: fmpq) -> None:
    assert isinstance(task.guide.goal, Continuous)
    continuous, (vanishes, *sides) = guides[1:6:2], guides[6:]
    there = resolve(task.guide.goal.term, guard, ZERO)
    terms = guard, bound, there = placed(guard), placed(bound), placed(there)
    task.script.apply("squeeze", *terms, reach, checks=1)
    for term, guide in zip(terms, continuous, strict=True):
        task.alike(term).prove(guide)
    task.sub(Sign, bound, ZERO).assumed(Fact(guard, ZERO)).prove(vanishes)
    task.sub(Sign, minus(task.term, there), ZERO).assumed(Fact(guard, ZERO)).prove()
    near = Fact(plus(guard, num(reach)), NONNEGATIVE), Fact(minus(guard, num(reach)), NONPOSITIVE)
    for side, (guide, *reasons) in ((NEGATIVE, sides[:3]), (POSITIVE, sides[3:])):
        task.script.write("apply Forall_cons; [split; [| split] |].")
        task.assumed(Fact(guard, side)).prove(guide)
        for gap, reason in zip(
            (minus(task.term, there), minus(there, task.term)), reasons, strict=True
        ):
            task.sub(Sign, plus(bound, gap), NONNEGATIVE).assumed(Fact(guard, side), *near).prove(
                reason
            )
    task.script.apply("Forall_nil")


@follows("slope")
def slope(task: Task, guides: Guides) -> None:
    assert isinstance(task.goal, Rising)
    name, signs = task.goal.variable, POSITIVE if task.goal.strict else NONNEGATIVE
    task.script.apply("slope")
    task.sub(Continuous, task.term, task.moving).prove(guides[0])
    inner = task.sub(Slope, task.term, name, signs)
    interval = inner.context.box[name]
    for end in (end for end in interval[:2] if isinstance(end, fmpq) and interval.has(end)):
        task.script.apply("off_point", end)
    if interval.is_point:
        task.script.apply("vacuous")
        task.script.apply("enclosure", [], checks=1)
        return
    inner.context.box[name] = interval.interior
    inner.prove(guides[1])


@follows("differentiate")
def differentiate(task: Task, guides: Guides) -> None:
    assert isinstance(task.goal, Slope)
    name = task.goal.variable
    slope = derivative(task.term, {name: ONE})
    task.have_all(needs(task.term, [name], smooth=True))
    task.script.apply("differentiate", checks=1)
    task.sub(Sign, slope, task.signs).follow(guides[1])


@follows("countable_level")
def countable_level(task: Task, guides: Guides, level: Term) -> None:
    assert isinstance(task.goal, Slope)
    name = task.goal.variable
    if not guides:
        task.script.apply("off_point", task.context.box[name].low)
        task.script.apply("vacuous")
        task.script.apply("enclosure", [], checks=1)
        return
    box = within(task, guides[1].goal.region)
    task.script.apply("countable_level", level := lowered(level), box.facts, checks=1)
    task.sub(Rising, level, frozenset({name}), True, on=box).prove(guides[1])
    task.sign(level, ZERO, guides[2])
