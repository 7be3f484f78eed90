"""That a term is affine on no segment, so that if it is convex it is strictly so."""

from __future__ import annotations

from contextlib import suppress

from flint import fmpq

from axioms.atoms.written import minus, plus
from axioms.coq.proofs.hessians import definite
from axioms.coq.proofs.identities import take_branches
from axioms.coq.proofs.signs import Guides, require, within
from axioms.coq.proofs.task import Context, Task, follows
from axioms.coq.script import Variable
from axioms.coq.terms import Declined, Fact, constant, derivative, lowered, needs, placed, put
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import About, Continuous, Convex, NowhereAffine, Rising
from axioms.kernel.intervals import REALS
from axioms.kernel.signs import NEGATIVE, POSITIVE, ZERO
from axioms.kernel.terms import ONE, Term, var


def strictly_convex(
    task: Task, convex: Derivation | None, nowhere_affine: Derivation | None
) -> None:
    """Close the goal that a term is strictly convex. A definite Hessian shows that at once."""
    if nowhere_affine and nowhere_affine.rule == "definite":
        with suppress(Declined), task.attempt():
            definite(task, sorted(task.moving))
            return
    task.script.apply("strictly")
    task.sub(Convex, task.term, task.moving, bool(task.context.assumed)).prove(convex)
    task.prove(nowhere_affine)


def _without(task: Task, name: str, value: Term, context: Context) -> Task:
    """Put a value in a variable's place, on a region that leaves the variable out."""
    task.have(Fact(minus(var(name), value), ZERO))
    task.script.apply("replace", var(name), value)
    task.script.apply("enclosure", [], checks=1)
    require(task, context.facts, {})
    term = put(task.term, {name: value})
    if not isinstance(task.goal, NowhereAffine):
        task.script.apply("widen", context.facts, checks=1)
        return task.alike(term, on=context)
    task.script.apply("eliminated", Variable(name), value, context.facts, checks=1)
    return task.sub(NowhereAffine, term, task.moving - {name}, on=context)


@follows("eliminate")
def eliminate(task: Task, guides: Guides, name: str, value: Term) -> None:
    assert isinstance(guides[-1].goal, About)
    rest, value = within(task, guides[-1].goal.region), placed(value)
    if isinstance(task.goal, NowhereAffine):
        rest.box[name] = REALS
    old = [fact for fact in task.context.facts if name in fact.term.names]
    task.have(Fact(minus(var(name), value), ZERO), guides[1])
    for term, signs, level in old:
        task.script.apply("have", there := put(term, {name: value}), signs, level)
        task.script.apply("equally", Variable(name), value, minus(term, level), checks=1)
        task.context.note(Fact(there, signs, level), task.context.shown)
    task.adopt(guides[-1].goal.region)
    _without(task, name, value, rest).prove(guides[-1])


def _free(task: Task) -> Task:
    """The goal without the variables whose range is a point."""
    for name in sorted(task.moving):
        if (interval := task.context.box[name]).is_point:
            box = {**task.context.box, name: REALS}
            kept = [fact for fact in task.context.assumed if name not in fact.term.names]
            rest = Context(task.script, box, kept, listed=set(kept))
            task = _without(task, name, constant(interval.low), rest)
    return task


@follows("definite")
def by_hessian(task: Task, guides: Guides) -> None:
    if (task := _free(task)).moving:
        task.script.apply("from_strict")
        definite(task, sorted(task.moving))
    else:
        task.script.apply("motionless")


@follows("analytic")
def analytic(task: Task, guides: Guides, at: Term) -> None:
    """The library knows nothing of analytic functions, so it is shown that the slope rises."""
    (name,) = (task := _free(task)).moving
    interval = task.context.box[name]
    for end in (end for end in interval[:2] if isinstance(end, fmpq) and interval.has(end)):
        task.script.apply("off_value", end)
    task.context.box[name] = interval.interior
    take_branches(task)
    task.have_all(needs(task.term, [name], smooth=True))
    task.script.apply("rising_slope", checks=1)
    task.sub(Rising, derivative(task.term, {name: ONE}), task.moving, True).prove()


@follows("pieces")
def pieces(task: Task, guides: Guides, guard: Term) -> None:
    task.script.apply("pieces", guard := lowered(guard))
    task.sub(Continuous, guard, task.moving).prove(guides[1])
    for signs, guide in zip((NEGATIVE, ZERO, POSITIVE), guides[2:], strict=True):
        task.assumed(Fact(guard, signs)).prove(guide)


@follows("strict_sum")
def strict_sum(task: Task, guides: Guides, addends: tuple[Term, ...]) -> None:
    assert isinstance(guides[-1].goal, Convex)
    task, parts = _free(task), []
    fixed = [fact for fact in task.context.assumed if not fact.term.names & task.moving]
    for addend in map(lowered, addends):
        box = task.context.box | dict.fromkeys(task.moving - addend.names, REALS)
        context = Context(task.script, box, fixed, listed=set(fixed))
        parts.append(task.sub(NowhereAffine, addend, addend.names & task.moving, on=context))
    whole = rest = placed(guides[-1].goal.term)
    for part in reversed(parts):
        whole = plus(part.term, whole)
    task.become(whole)
    listed = [(list(map(Variable, sorted(p.moving))), p.context.facts, p.term) for p in parts]
    task.script.apply("from_strict")
    task.script.apply("strict_sum", listed, rest, checks=1)
    for part, convex, nowhere_affine in zip(parts, guides[1::3], guides[2::3], strict=False):
        task.script.apply("Forall_cons")
        strictly_convex(part, convex, nowhere_affine)
    task.script.apply("Forall_nil")
    task.sub(Convex, rest, task.moving, bool(task.context.assumed)).prove(guides[-1])
