"""Coq's first open goal, and the steps that every kind of goal allows.

Coq proves each goal anew. The kernel's derivation is only a guide: it says which lemma to use, and
with what. Where Coq needs a fact that the kernel did not, the prover supplies a guide for that.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from flint import fmpq

from axioms.atoms.written import minus, times
from axioms.coq.script import Script
from axioms.coq.terms import (
    Declined,
    Fact,
    bounds,
    call,
    constant,
    lowered,
    need,
    needs,
    placed,
    replaced,
)
from axioms.kernel import clock
from axioms.kernel.checker import Derivation, close
from axioms.kernel.goals import About, Along, Goal, Sign
from axioms.kernel.intervals import (
    BITS,
    INFINITY,
    MINUS_INFINITY,
    REALS,
    Interval,
    meet,
    plus,
    point,
    with_signs,
)
from axioms.kernel.regions import Region
from axioms.kernel.signs import ANY, NEGATIVE, NONZERO, POSITIVE, ZERO, Signs, flipped
from axioms.kernel.terms import NOUGHT, Term, first_guard, node, primitive, resolve, tidy, walk
from axioms.prover.rounds import Rounds, new_search

Follower = Callable[..., None]
FOLLOWERS: dict[str, Follower] = {}
_MOST_DEPTH, _MOST_BITS = 60, 512
_ERF = Interval(fmpq(-8), fmpq(8))
_ASKING = 10.0  # Seconds for the prover to find one guide.


def follows(*rules: str) -> Callable[[Follower], Follower]:
    """Enter `follower(task, guides of the subgoals, *arguments)` for rules of the kernel."""

    def enter(follower: Follower) -> Follower:
        FOLLOWERS.update(dict.fromkeys(rules, follower))
        return follower

    return enter


def unsupported(guide: Derivation) -> Declined:
    return Declined(f"The proof uses the rule {guide.rule}, which the Coq library lacks.")


def guide_for(goal: Goal) -> Derivation | None:
    with suppress(clock.OutOfTime), clock.limit(_ASKING):
        steps = Rounds(new_search()).prove(goal)
        return close([goal], steps)[0] if steps else None
    clock.tick()
    return None


@lru_cache(maxsize=64)
def _region(box: tuple[tuple[str, Interval], ...], facts: tuple[tuple[Term, Signs], ...]) -> Region:
    """The kernel takes a fact to be defined, and may find a contradiction in that alone. Coq does
    not, so then a fact counts only once others show its arguments to be in their domains."""
    if (region := Region(dict(box), facts)).enclose(NOUGHT):
        return region
    region, count = Region(dict(box)), 0
    while region.enclose(NOUGHT):
        usable = [
            (term, signs)
            for term, signs in facts
            if all(region.signs(n.term) <= n.signs for n in needs(term, term.names, smooth=False))
        ]
        if len(usable) <= count:
            break
        region, count = Region(dict(box), usable), len(usable)
    return region


@dataclass
class Context:
    """Part of what Coq's region says. `assumed` facts cut the box; `shown` ones follow from it."""

    script: Script
    box: dict[str, Interval]
    assumed: list[Fact] = field(default_factory=list)
    shown: list[Fact] = field(default_factory=list)
    listed: set[Fact] = field(default_factory=set)  # Every fact that Coq can look up.
    tried: set[Term] = field(default_factory=set)  # Terms for which the prover was asked again.

    def copy(self) -> Context:
        return Context(
            self.script, {**self.box}, [*self.assumed], [*self.shown], {*self.listed}, {*self.tried}
        )

    @property
    def region(self) -> Region:
        """The region on which the kernel's enclosures foretell Coq's."""
        return _region(tuple(self.box.items()), tuple(f[:2] for f in (*self.assumed, *self.shown)))

    def tidied(self, facts: Iterable[Fact]) -> Region:
        return Region(self.box).assuming((tidy(term), signs) for term, signs, _ in facts)

    @property
    def facts(self) -> list[Fact]:
        """The box and the assumed facts, as a region for Coq."""
        return [*(f for name, i in self.box.items() for f in bounds(name, i)), *self.assumed]

    def note(self, fact: Fact, among: list[Fact] | None = None) -> None:
        """Record a fact that Coq's region has just gained."""
        self.listed.add(fact)
        term, signs, level = fact
        if term.op == "var" and signs != NONZERO:
            narrower = meet(self.box[term.value], plus(point(level.value), with_signs(signs)))
            if not narrower.is_empty:
                self.box[term.value] = narrower
                return
        if among is not None:
            among.append(fact if level is NOUGHT else Fact(minus(term, level), signs))


class Task:
    """`goal` gives the kind of goal. Its term and region are `term` and `context`."""

    guide: Derivation  # The step that is being followed.

    def __init__(self, context: Context, goal: About, term: Term, depth: int = 0) -> None:
        if depth > _MOST_DEPTH:
            raise Declined("The proof's side conditions lead in a circle.")
        self.context, self.goal, self.term, self.depth = context, goal, term, depth
        self.script = context.script

    @classmethod
    def of(cls, context: Context, kind: type[About], term: Term, *fields: Any) -> Task:
        return cls(context.copy(), kind(NOUGHT, Region({}), *fields), term)

    def sub(self, kind: type[About], term: Term, *fields: Any, on: Context | None = None) -> Task:
        goal = kind(NOUGHT, Region({}), *fields)
        return Task((on or self.context).copy(), goal, term, self.depth + 1)

    def alike(self, term: Term | None = None, on: Context | None = None) -> Task:
        """A goal of the same kind."""
        return Task((on or self.context).copy(), self.goal, term or self.term, self.depth + 1)

    def sign(self, term: Term, signs: Signs, guide: Derivation | None = None) -> None:
        self.sub(Sign, term, signs).prove(guide)

    @property
    def signs(self) -> Signs:
        return getattr(self.goal, "signs", ANY)

    @property
    def moving(self) -> frozenset[str]:
        return self.goal.moving if isinstance(self.goal, Along) else frozenset()

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """If the block declines, the goal is as it was."""
        context, term = self.context.copy(), self.term
        try:
            with self.script.attempt():
                yield
        except Declined:
            self.context, self.term = context, term
            raise

    def prove(self, guide: Derivation | None = None) -> None:
        if isinstance(self.goal, Sign) and self.enclosed():
            return
        if guide is None and self.signs == ZERO:
            FOLLOWERS["identity"](self, [])
        else:
            self.follow(guide or self._asked())

    def settle(self, hint: Derivation | None) -> None:
        """Prove the goal by a guide that may be about another form of it, or else anew."""
        if hint:
            with suppress(Declined), self.attempt():
                self.prove(hint)
                return
        self.prove()

    def last_resort(self) -> None:
        """The guide relied on an enclosure or an identity that Coq cannot repeat as it stands."""
        guide = self._asked()
        assert isinstance(guide.goal, About)
        if guide.rule in ("enclose", "identity") and guide.goal.term in self.context.tried:
            raise Declined("The proof has a step that is too sharp for the Coq library.")
        self.context.tried.add(guide.goal.term)
        self.alike().follow(guide)

    def follow(self, guide: Derivation) -> None:
        if guide.rule not in FOLLOWERS:
            raise unsupported(guide)
        assert isinstance(guide.goal, About)
        self.adopt(guide.goal.region)
        self.become(lowered(guide.goal.term))
        self.guide = guide
        FOLLOWERS[guide.rule](self, guide.children, *guide.arguments)

    def _asked(self) -> Derivation:
        context = self.context
        for facts in (context.assumed, context.assumed + context.shown)[: 1 + bool(context.shown)]:
            goal = replace(self.goal, term=tidy(self.term), region=context.tidied(facts))
            if guide := guide_for(goal):
                return guide
        raise Declined("Coq needs a side condition that the prover did not settle.")

    def enclosed(self, bits: int = BITS) -> bool:
        """Close a goal about a sign by Coq's enclosure, if that will do."""
        if Fact(self.term, self.signs) in self.context.listed or self.evident(
            self.term, self.signs, bits
        ):
            self.script.apply("enclosure", [f"{2 * bits}%Z"] * (bits > BITS), checks=1)
            return True
        return False

    def evident(self, term: Term, signs: Signs, bits: int = BITS) -> bool:
        """Whether Coq's enclosure settles the sign, once it has the facts that this adds.

        The kernel's enclosures take it that terms are defined, and use a fact for its multiples.
        """
        region = self.context.region
        # Coq encloses xlogx as a product, which is looser than the kernel's enclosure.
        products = {
            sub: times(sub.args[0], call("log", sub.args[0]))
            for sub in walk(term)
            if sub.op == "xlogx" and region.signs(sub.args[0]) == POSITIVE
        }
        loose = term
        if products:  # What is known of a term with xlogx in it is known of that form too.
            known = [(replaced(fact, products), has) for fact, has in region.facts]
            loose, region = replaced(term, products), Region(region.box, known)
        if not region.signs(loose, bits) <= signs or self._too_fine(term, bits):
            return False
        facts = [*self.context.assumed, *self.context.shown]
        empty = self.context.region.enclose(term) is None
        with suppress(Declined), self.attempt():
            for each in [fact.term for fact in facts] if empty else [term]:
                self._inform(each)
            return True
        return False

    def _too_fine(self, term: Term, bits: int) -> bool:
        """Coq's series are slow at many bits, and know erf's tail only roughly."""
        tails = (self.context.region.enclose(s.args[0]) for s in walk(term) if s.op == "erf")
        far = any(i and i.is_bounded and meet(i, _ERF).is_empty for i in tails)
        return bits > _MOST_BITS or (far and bits > BITS)

    def _inform(self, term: Term) -> None:
        facts = [*self.context.assumed, *self.context.shown]
        outside = set(walk(term, lambda sub: sub.op != "if"))
        for sub in walk(term):
            for fact in facts if sub.op == "add" else ():
                if fact.term is not sub and fact.term.names == sub.names:
                    self._multiple(sub, fact)
            region = self.context.region
            wanted = need(sub, smooth=sub.op == "xlogx")
            if wanted and wanted.signs == NONZERO and sub.args[1].value.p % 2 == 0:
                wanted = self._one_sided(wanted.term)  # Coq encloses 1/u before it squares that.
            if not wanted or region.signs(wanted.term) <= wanted.signs:
                continue
            if sub.op != "xlogx" or region.signs(wanted.term) != ZERO:
                if sub not in outside:
                    raise Declined("A branch is not defined on the whole region.")
                self.have(wanted)

    def _one_sided(self, term: Term) -> Fact:
        for signs in (POSITIVE, NEGATIVE)[:: 1 if 1 in self.context.region.signs(term) else -1]:
            with suppress(Declined), self.attempt():
                if not self.context.region.signs(term) <= signs:
                    self.have(Fact(term, signs))
                return Fact(term, signs)
        raise Declined("A divisor changes sign.")

    def _multiple(self, term: Term, fact: Fact, wanted: Signs = ANY) -> bool:
        """If the term is a multiple of a fact's, add what that says of it."""
        (a, first), (b, second) = (primitive(self._plain(t)) for t in (term, fact.term))
        signs = fact.signs if a * b > 0 else flipped(fact.signs)
        if first is not second or not signs <= wanted:
            return False
        if Fact(term, signs) not in self.context.listed:
            self.script.apply("have_sign", term, signs)
            self.script.apply("multiple", a / b, fact.term, fact.signs, checks=1)
            pending = self.alike()
            pending.context.listed.add(Fact(term, signs))  # So that it is not sought again.
            pending.equal(term, times(constant(a / b), fact.term))
            self.context.note(Fact(term, signs), self.context.shown)
        return True

    def _plain(self, term: Term) -> Term:
        """The term as the kernel would have it here: simplified, with known branches taken."""
        region = self.context.region
        term = tidy(region.pin(tidy(term)))
        if term.branching and (guard := first_guard(term)):
            term = resolve(term, guard, region.signs(guard))
        for guard, signs, _ in self.context.assumed if term.branching else ():
            scale, guard = primitive(tidy(guard))
            term = resolve(term, guard, signs if scale > 0 else flipped(signs))
        return term

    def equal(self, first: Term, second: Term) -> None:
        """Close the goal that two terms are equal."""
        if first is second:
            self.script.apply("alike", checks=1)
        else:
            FOLLOWERS["identity"](self.sub(Sign, minus(first, second), ZERO), [])

    def become(self, term: Term) -> None:
        """Put an equal term in the goal's place."""
        if term is not self.term:
            self.script.apply("same", term)
            self.equal(self.term, term)
            self.term = term

    def have(self, fact: Fact, guide: Derivation | None = None) -> None:
        """Add a fact that follows from the region."""
        if fact in self.context.listed:
            return
        term, signs, level = fact
        gap = term if level is NOUGHT else minus(term, level)
        if self.evident(gap, signs):
            self.script.apply("know", [fact], checks=1)
            # The kernel's enclosures do not open an end for a fact with ≠, so that is recorded.
            enclosure = self.context.region.enclose(gap)
            is_news = gap is term and enclosure and not enclosure.signs <= signs
            self.context.note(fact, self.context.shown if is_news else None)
            return
        if term.op == "var" and signs != NONZERO and not guide:
            self.narrow(fact)
            if fact in self.context.listed:
                return
        self.script.apply(*(("have_sign", term, signs) if gap is term else ("have", *fact)))
        self.sign(gap, signs, guide)
        # The kernel's enclosure would take all sums that cancel for multiples of one another.
        is_news = gap is term and tidy(term) is not NOUGHT
        self.context.note(fact, self.context.shown if is_news else None)

    def knows(self, fact: Fact) -> bool:
        """Whether a sign follows at once from the region, or from a multiple of a fact."""
        term, signs, _ = fact
        return (
            fact in self.context.listed or self._restated(term, signs) or self.evident(term, signs)
        )

    def have_all(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            self.have(fact)

    def assumed(self, *facts: Fact) -> Task:
        """This goal, where Coq has just assumed the facts."""
        task = self.alike()
        for fact in facts:
            task.context.note(fact, task.context.assumed)
        task.tidy_up()
        return task

    def tidy_up(self) -> None:
        """Restate each assumed fact as the kernel would have it."""
        for term, signs, _ in self.context.assumed:
            self.adopt(
                Region(dict.fromkeys(term.names, REALS)).assume(
                    tidy(self.context.region.pin(tidy(term))), signs
                )
            )

    def adopt(self, region: Region) -> None:
        """Add those of a region's bounds and facts that only restate a fact of this one."""
        context = self.context
        for name, interval in region.box.items():
            mine = context.box.setdefault(name, REALS)
            for half in (
                Interval(interval.low, INFINITY, interval.low_open, True),
                Interval(MINUS_INFINITY, interval.high, True, interval.high_open),
            ):
                for fact in bounds(name, half) if meet(mine, half) != mine else ():
                    self.narrow(fact)
        for term, signs in region.facts:
            if term.names and Fact(lowered(term), signs) not in context.listed:
                self._restated(lowered(term), signs)

    def narrow(self, bound: Fact) -> None:
        """Add a rational bound that restates a fact, or lies beyond an irrational one."""
        gap = minus(bound.term, bound.level)
        if self._restated(gap, bound.signs):
            self.script.apply("know", [bound], checks=1)
            self.context.note(bound)
            return
        for term in (fact.term for fact in self.context.assumed if fact.term.names == gap.names):
            whole = node("add", (term, placed(rest := tidy(minus(gap, term)))))
            if not rest.names and self.context.region.signs(whole) <= bound.signs:
                self.script.apply("have", *bound)
                self.sub(Sign, gap, bound.signs).become(whole)
                self.script.apply("enclosure", [], checks=1)
                self.context.note(bound)
                return

    def _restated(self, term: Term, signs: Signs) -> bool:
        facts = [*self.context.assumed, *self.context.shown]
        return any(self._multiple(term, fact, signs) for fact in facts)
