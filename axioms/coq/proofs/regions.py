"""The rules for quasi-convexity, and for the convexity of a region."""

from __future__ import annotations

from collections.abc import Sequence

from axioms.atoms.written import minus, opposite
from axioms.coq.proofs.signs import Guides, composed, require, shown, sign_guides, widened, within
from axioms.coq.proofs.task import Context, Task, follows, unsupported
from axioms.coq.script import Variable
from axioms.coq.terms import Declined, Fact, bounds, lowered
from axioms.kernel.calculus import is_affine
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import Convex, ConvexRegion, Quasiconvex, Rising, Sign
from axioms.kernel.intervals import Interval
from axioms.kernel.signs import ANY, NONNEGATIVE, NONPOSITIVE, NONZERO, ZERO, flipped
from axioms.kernel.terms import NOUGHT, Term, var


@follows("from_convex")
def from_convex(task: Task, guides: Guides) -> None:
    task.script.apply("from_convex")
    task.sub(Convex, task.term, task.moving, bool(task.context.assumed)).prove(guides[0])


@follows("larger")
def larger(task: Task, guides: Guides) -> None:
    task.script.apply("quasiconvex_max")
    for part, guide in zip(task.term.args, guides, strict=True):
        task.alike(part).prove(guide)


@follows("monotone_of")
def monotone_of(
    task: Task,
    guides: Guides,
    outer: Term,
    name: str,
    inner: Term,
    interval: Interval,
    slope_sign: int,
) -> None:
    if not slope_sign:
        raise Declined("The proof composes a quasi-convex function with an affine one.")
    outer, inner = lowered(outer), lowered(inner)
    composed(task, guides, outer, {name: (inner, interval)})
    box = widened(task, name, interval)
    box.box = {n: i for n, i in box.box.items() if n not in task.moving}
    task.script.apply(
        "monotone_of", slope_sign > 0, Variable(name), inner, box.facts, outer, checks=1
    )
    rising = outer if slope_sign > 0 else opposite(outer)
    task.sub(Rising, rising, frozenset({name}), False, on=box).prove(guides[-2])
    task.alike(inner if slope_sign > 0 else opposite(inner)).prove(guides[-1])


@follows("valley")
def valley(task: Task, guides: Guides, left: Term, right: Term) -> None:
    if left is not right:
        raise Declined("The proof has a valley with a middle part, which the Coq library lacks.")
    task.script.apply("valley", level := lowered(left))
    task.sub(Rising, level, task.moving, False).prove(guides[1])
    sides = (opposite(task.term), NONPOSITIVE), (task.term, NONNEGATIVE)
    for (term, signs), guide in zip(sides, guides[2:], strict=True):
        task.sub(Rising, term, task.moving, False).assumed(Fact(level, signs)).prove(guide)


@follows("sublevel")
def sublevel(task: Task, guides: Guides, name: str, levels: Interval) -> None:
    require(task, bounds(name, levels), {name: task.term})
    task.script.apply("sublevel", Variable(name), bounds(name, levels), checks=1)
    below = task.context.copy()
    below.box[name] = levels
    below.note(Fact(minus(task.term, var(name)), NONPOSITIVE), below.assumed)
    convex_region(below, task.moving, guides[-1], plain=False)


def include(context: Context, facts: list[Fact], guides: Sequence[Derivation] = ()) -> None:
    """Close the goal that the region meets these facts. The guides may show some of them."""
    task = Task.of(context, Sign, NOUGHT, ANY)
    task.tidy_up()
    for guide in guides:
        shown(task, guide)
    for fact in facts:
        if guides and fact.level is NOUGHT:
            task.knows(fact)
        if fact.term.op != "var" or not task.evident(minus(fact.term, fact.level), fact.signs):
            task.have(fact)
    task.script.apply("included", checks=1)


def convex_region(
    context: Context, moving: frozenset[str], guide: Derivation | None, *, plain: bool = True
) -> None:
    """Close the goal that the region is convex. If `plain`, Coq's region has only its own facts."""
    script = context.script
    flat = all(
        is_affine(term, moving) and (signs != NONZERO or not term.names & moving)
        for term, signs, _ in context.assumed
    )
    if flat and plain:
        script.apply("polyhedron", checks=1)
        return
    region = guide.goal.region if guide else context.tidied(context.assumed)
    if region.uncut(moving) == region:
        other, cut = within(Task.of(context, Sign, NOUGHT, ANY), region), None
    elif not guide or guide.rule != "convex_cut":
        raise unsupported(guide) if guide else Declined("The region is not shown to be convex.")
    else:
        index, level, signs = guide.arguments
        other = within(Task.of(context, Sign, NOUGHT, ANY), region)
        other.listed.discard(other.assumed.pop(index))
        level = lowered(level)
        cut = Fact(level, signs) if signs <= NONPOSITIVE else Fact(opposite(level), flipped(signs))
    whole = other.copy()
    if cut:
        whole.note(cut, whole.assumed)
    facts = [cut, *other.facts] if cut else other.facts
    script.apply("same_region", facts)
    # Where the cut is not the fact itself, each of the two is shown from the other.
    both_ways = list(sign_guides(guide.children)) if guide and cut else []
    include(context, facts, both_ways[:1])
    own = [*context.facts, *sorted(context.listed - set(context.facts), key=repr)]
    include(whole, own, both_ways[1:])
    if not guide or not cut or all(is_affine(f.term, moving) for f in whole.assumed):
        script.apply("polyhedron", checks=1)
        return
    if cut.signs == ZERO:
        raise Declined("The region is cut by an equation together with a curved boundary.")
    script.apply("convex_cut", 0 not in cut.signs)
    first = guide.children[0]
    convex_region(other, moving, first if isinstance(first.goal, ConvexRegion) else None)
    Task.of(other, Quasiconvex, cut.term, moving).prove(guide.children[-1])
