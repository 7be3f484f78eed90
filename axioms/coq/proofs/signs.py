"""The rules for signs, and those that apply to every kind of goal."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from axioms.atoms.written import minus, opposite, times
from axioms.coq.proofs.identities import by_signs_of, cases, first_guard, take_branches
from axioms.coq.proofs.task import Context, Task, follows
from axioms.coq.script import Variable
from axioms.coq.terms import (
    Declined,
    Fact,
    call,
    is_arithmetic,
    lowered,
    placed,
    put,
    rebuilt,
    replaced,
)
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import Rising, Sign
from axioms.kernel.intervals import Infinity, Interval
from axioms.kernel.regions import Region
from axioms.kernel.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    ZERO,
    Signs,
    flipped,
)
from axioms.kernel.terms import HALF, NOUGHT, Term, node, num, var

Guides = list[Derivation]


@follows("enclose")
def enclose(task: Task, guides: Guides, bits: int) -> None:
    """Where the kernel's enclosure knows more than Coq's, the prover is asked for another way."""
    if task.enclosed(bits):
        return
    take_branches(task)
    if guard := first_guard(task.term):
        by_signs_of(task, guard)
    else:
        task.last_resort()


@follows("cases")
def by_cases(task: Task, guides: Guides, guard: Term, parts: tuple[Signs, ...]) -> None:
    if (covered := frozenset().union(*parts)) != ANY:
        task.have(Fact(lowered(guard), covered), guides[1])
    cases(task, lowered(guard), parts, [*guides[-len(parts) :]])


@follows("lemmas")
def lemmas(task: Task, guides: Guides, terms: tuple[Term, ...], signs: tuple[Signs, ...]) -> None:
    for term, known, guide in zip(terms, signs, guides[1::2], strict=False):
        task.have(Fact(lowered(term), known), guide)
    task.prove(guides[-1])


@follows("rewrite")
def rewrite(task: Task, guides: Guides, old: Term, new: Term) -> None:
    old, new = lowered(old), placed(new)
    task.script.apply(*(("same", new) if old is task.term else ("replace", old, new)))
    task.sign(minus(old, new), ZERO, guides[-2])
    task.term = replaced(task.term, {old: new})
    task.prove(guides[-1])


@follows("empty")
def empty(task: Task, guides: Guides) -> None:
    task.script.apply("vacuous")
    task.sign(NOUGHT, POSITIVE, guides[0])


@follows("forget", "closed_form")
def forget(task: Task, guides: Guides, *_: object) -> None:
    """Facts that the guide does without do no harm, and a closed form is Coq's definition."""
    task.prove(guides[-1])


@follows("split")
def split(task: Task, guides: Guides, name: str, at: fmpq) -> None:
    steps = [step for guide in guides for step in guide]
    if any(step.rule == "mean_value" for step in steps) and all(map(_is_strict, steps)):
        subdivide(task, guides)
        return
    task.script.apply("either", var(name), NONPOSITIVE, at, checks=1)
    for signs, guide in zip((NONPOSITIVE, POSITIVE), guides, strict=True):
        task.assumed(Fact(var(name), signs, num(at))).prove(guide)


def closed(interval: Interval) -> Interval:
    return Interval(interval.low, interval.high)


def _is_strict(step: Derivation) -> bool:
    """Whether the step leaves room to spare on its closed box, whatever the facts."""
    if step.rule != "enclose":
        return step.rule in ("split", "mean_value")
    assert isinstance(step.goal, Sign)
    box, term = step.goal.region.box, step.goal.term
    if not all(box[name].is_bounded for name in term.names):
        return False
    return (
        Region({name: closed(box[name]) for name in term.names}).signs(term)
        <= step.goal.signs - ZERO
    )


@follows("mean_value")
def subdivide(task: Task, guides: Guides, *_: object) -> None:
    """The Interval library subdivides for itself."""

    def plain(sub: Term, args: tuple[Term, ...]) -> Term:
        if sub.op in ("erf", "asin", "lambertw", "max", "if"):
            raise Declined(f"The proof subdivides a box, and Interval cannot enclose {sub.op}.")
        if sub.op == "pow" and not is_arithmetic(sub) and args[1] is not HALF:
            return call("exp", times(args[1], call("log", args[0])))
        return node(sub.op, args, sub.value)

    task.become(rebuilt(task.term, plain))
    names, box = sorted(task.term.names), task.context.box
    if len(task.signs - ZERO) != 1 or not all(box[name].is_bounded for name in names):
        raise Declined("The proof subdivides a box in a way that Interval cannot follow.")
    ranges = [
        [Fact(var(n), NONNEGATIVE, num(box[n].low)), Fact(var(n), NONPOSITIVE, num(box[n].high))]
        for n in names
    ]
    task.script.libraries.add("Subdivision")
    task.script.apply("on_box", ranges, task.signs - ZERO, checks=1)
    options = ["i_bisect (at_box {})" for _ in names] + ["i_autodiff (at_box {})"][: len(names)]
    variables = [Variable(name) for name in (*names, *names[:1])]
    joined = ", ".join([*options, "i_depth 60"])
    task.script.write("clear; intros at_box; plainly.")
    tactic = f"first [interval with ({joined}) | interval with ({joined}, i_prec 100)]."
    task.script.write(tactic, *variables, *variables)


def positive_side(task: Task) -> None:
    """Turn a goal that a term is below 0 into one that its opposite is above."""
    if task.signs <= NONPOSITIVE:
        task.script.apply("flipped")
        task.term = opposite(task.term)
        task.goal = Sign(NOUGHT, Region({}), flipped(task.signs))


def within(task: Task, region: Region) -> Context:
    """A guide's region, as a context for a goal that Coq states on just that."""
    facts = [Fact(lowered(term), signs) for term, signs in region.facts]
    return Context(task.script, dict(region.box), facts, listed=set(facts))


def require(task: Task, facts: list[Fact], values: dict[str, Term]) -> None:
    """See that the facts are evident to Coq, with these values put in."""
    for term, signs, level in facts:
        there = Fact(put(term, values), signs, level)
        gap = there.term if level is NOUGHT else minus(there.term, level)
        if not task.evident(gap, signs):
            task.have(there)


def from_end(
    task: Task, name: str, at: Term, upper: bool, rising: Derivation, end: Derivation
) -> None:
    """The sign of a term from its sign where a variable is `at`, and from its rising since."""
    assert isinstance(rising.goal, Rising) and isinstance(end.goal, Sign)
    positive_side(task)
    term, path, strict = task.term, within(task, rising.goal.region), rising.goal.strict
    path.box = {**task.context.box, name: path.box[name]}
    away = strict and not end.goal.signs <= task.signs
    gap = opposite(minus(var(name), at)) if upper else minus(var(name), at)
    for values in ({}, {name: at}):
        require(task, path.facts, values)
    there, rise = put(term, {name: at}), POSITIVE if away else NONNEGATIVE
    task.script.apply("by_sum", there, rise, end.goal.signs, checks=1)
    task.script.apply("face", not upper, Variable(name), at, path.facts, strict, away, checks=1)
    task.sign(gap, rise)
    task.sub(Rising, opposite(term) if upper else term, frozenset({name}), strict, on=path).prove(
        rising
    )
    task.sign(there, end.goal.signs, end)


@follows("anchor")
def anchor(task: Task, guides: Guides, name: str, at: Term, upper: bool, *_: object) -> None:
    from_end(task, name, placed(at), upper, guides[-1], guides[-2])


def sign_guides(guides: Guides) -> Iterator[Derivation]:
    return (guide for guide in guides if isinstance(guide.goal, Sign))


def shown(task: Task, guide: Derivation) -> Term:
    """Add what a guide shows as a fact, and return its term."""
    assert isinstance(guide.goal, Sign)
    task.have(Fact(term := placed(guide.goal.term), guide.goal.signs), guide)
    return term


def keep_in(task: Task, term: Term, interval: Interval, guides: Iterator[Derivation]) -> None:
    """Add the facts that a term stays in an interval. Each finite end takes one guide."""
    ends = zip(interval[:2], interval[2:], (POSITIVE, NEGATIVE), strict=True)
    for end, is_open, side in (each for each in ends if not isinstance(each[0], Infinity)):
        guide, fact = next(guides), Fact(term, side if is_open else side | ZERO, num(end))
        if not task.evident(minus(term, fact.level), fact.signs):
            task.script.apply("have", *fact)
            gap = task.sub(Sign, minus(term, fact.level), fact.signs)
            positive_side(gap)
            gap.prove(guide)
            task.context.note(fact)


def composed(
    task: Task, guides: Guides, outer: Term, parts: dict[str, tuple[Term, Interval]]
) -> None:
    """Make the goal's term outer(inners), and show that each inner term stays in its range."""
    rest = sign_guides(guides)
    for inner, interval in parts.values():
        keep_in(task, inner, interval, rest)
    whole = put(outer, {name: inner for name, (inner, _) in parts.items()})
    if whole is not task.term:
        task.script.apply("same", whole)
        task.sign(minus(task.term, whole), ZERO, next(rest))
        task.term = whole


def widened(task: Task, name: str, interval: Interval) -> Context:
    """The box alone, with a new variable."""
    return Context(task.script, {**task.context.box, name: interval})


@follows("generalise")
def generalise(
    task: Task, guides: Guides, outer: Term, name: str, inner: Term, interval: Interval
) -> None:
    outer, inner = lowered(outer), placed(inner)
    composed(task, guides, outer, {name: (inner, interval)})
    box = widened(task, name, interval)
    task.script.apply("instance", Variable(name), inner, box.facts, outer, checks=1)
    task.alike(outer, on=box).prove(guides[-1])
