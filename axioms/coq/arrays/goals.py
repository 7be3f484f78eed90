"""Coq's goal about a term with arrays, and the rules that apply to every kind of goal."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from axioms.atoms.written import minus, opposite
from axioms.coq.arrays.equations import equal, with_hole
from axioms.coq.arrays.scalars import scalar_sign, stays
from axioms.coq.arrays.scope import Scope, Symbol, range_text
from axioms.coq.arrays.terms import body_at, ends, swapped
from axioms.coq.proofs.task import guide_for, unsupported
from axioms.coq.terms import RELATIONS, Declined, call
from axioms.kernel.arrays import bind
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import About, Convex, Quasiconvex, Rising, Sign
from axioms.kernel.intervals import Interval
from axioms.kernel.rules.registry import opened
from axioms.kernel.signs import ANY, NONPOSITIVE, ZERO, Signs
from axioms.kernel.terms import Term, tidy, var

Follower = Callable[..., None]
FOLLOWERS: dict[tuple[type[About], str], Follower] = {}
SHAPES = (Convex, Quasiconvex, Rising)


def follows(rule: str, *kinds: type[About]) -> Callable[[Follower], Follower]:
    """Enter `follower(step, *arguments)` for a rule of the kernel, on these kinds of goal."""

    def enter(follower: Follower) -> Follower:
        FOLLOWERS.update({(kind, rule): follower for kind in kinds})
        return follower

    return enter


@dataclass(frozen=True)
class Step:
    """Coq's goal says of `term` what the guide's goal says of its own."""

    scope: Scope
    term: Term
    guide: Derivation

    @property
    def goal(self) -> About:
        assert isinstance(self.guide.goal, About)
        return self.guide.goal

    @property
    def signs(self) -> Signs:
        assert isinstance(self.goal, Sign)
        return self.goal.signs

    @property
    def shape(self) -> str:
        names = {Convex: f"(chord {self.scope.weight})", Quasiconvex: "ends", Rising: "rising"}
        return names[type(self.goal)]

    def guides(self, *kinds: type[About]) -> Iterator[Derivation]:
        """Those of the subgoals of these kinds. Coq needs no term to be defined."""
        return (child for child in self.guide.children if isinstance(child.goal, kinds))

    def index(self, length: Term) -> Term:
        """The index that the rule opens."""
        return opened(self.goal.region, length)[1]

    def becomes(self, new: Term, prove: Callable[[Scope, Term, Term], None] = equal) -> Step:
        """Put an equal term in the goal's place."""
        scope = self.scope
        if scope(new) != scope(self.term):
            if isinstance(self.goal, Sign):
                scope.apply("sign_as", RELATIONS[self.signs], scope(self.term), scope(new), holes=2)
                prove(scope.copy(), self.term, new)
            else:
                scope.apply("shape_as", self.shape, scope.path(self.term), scope.path(new), holes=2)
                prove(scope.at_any_point(), self.term, new)
        return replace(self, term=new)

    def by(self, guide: Derivation) -> None:
        follow(self.scope, self.term, guide)


def follow(scope: Scope, term: Term, guide: Derivation) -> None:
    step = Step(scope.copy(), term, guide)
    if (key := (type(step.goal), guide.rule)) not in FOLLOWERS:
        raise unsupported(guide)
    if isinstance(step.goal, Rising) and step.goal.strict:
        raise Declined("The Coq library has no strict rise for a term with arrays.")
    FOLLOWERS[key](step.becomes(step.goal.term), *guide.arguments)


def asked(goal: About) -> Derivation:
    if not (guide := guide_for(goal)):
        raise Declined("Coq needs a side condition that the prover did not settle.")
    return guide


def identical(guide: Derivation) -> Callable[[Scope, Term, Term], None]:
    """What closes the goal that two terms are equal, given a guide for their difference."""

    def prove(scope: Scope, left: Term, right: Term) -> None:
        scope.apply(f"proj1 (holds_gap EQ {scope(left)} {scope(right)})")
        follow(scope, minus(left, right), guide)

    return equal if guide.rule in ("identity", "enclose") else prove


def learn(scope: Scope, term: Term, signs: Signs, proof: str, known: Term | None = None) -> None:
    """Add a fact, in the form in which the kernel has it."""
    known = known or tidy(term)
    if scope(known) != scope(term):
        given = proof
        proof, inner = scope.claim(scope.holds(known, signs))
        scope.apply("sign_as", RELATIONS[signs], scope(known), scope(term), "_", given, holes=0)
        equal(inner, known, term)
    scope.facts[known, signs] = proof


def shown(scope: Scope, guide: Derivation) -> str:
    """The proof of a guide's goal about a sign."""
    assert isinstance(guide.goal, Sign)
    proof, inner = scope.claim(scope.holds(guide.goal.term, guide.goal.signs))
    follow(inner, guide.goal.term, guide)
    return proof


def inside(scope: Scope, term: Term, interval: Interval, guides: Iterator[Derivation]) -> None:
    """Close the goal that a term is in a range. The next guides are for the range's ends."""

    def prove(inner: Scope, gap: Term, signs: Signs) -> None:
        guide, *_ = islice(guides, 1 + (signs == ZERO))
        if guide.rule == "enclose" or signs == ZERO:
            scalar_sign(inner, gap, signs)
        elif signs <= NONPOSITIVE:
            inner.apply("sign_opposite", RELATIONS[signs], inner(gap))
            follow(inner, opposite(gap), guide)
        else:
            follow(inner, gap, guide)

    stays(scope, term, interval, prove)


def named(scope: Scope, term: Term, interval: Interval, guides: Iterator[Derivation]) -> Symbol:
    """A variable that stands for a term, which is shown to stay in a range."""
    if not ends(interval):
        return Symbol(scope(term))
    proof, inner = scope.claim(f"ranged {range_text(interval)} {scope(term)}")
    inside(inner, term, interval, guides)
    return Symbol(scope(term), interval, proof)


def composition(
    step: Step, outer: Term, inners: dict[str, tuple[Term, Interval]], guides: Iterator[Derivation]
) -> Scope:
    """Make the goal's term outer(inners). In the scope returned, variables stand for those."""
    scope = step.scope
    symbols = {name: named(scope, *inner, guides) for name, inner in inners.items()}
    whole = swapped(outer, {var(name): term for name, (term, _) in inners.items()}, deep=True)
    step.becomes(whole, identical(next(guides)))
    for name, (term, _) in inners.items():
        scope = scope.having(name, symbols[name], moves=bool(term.names & step.scope.moving))
    return scope


def _replaced(step: Step, old: Term, new: Term, prove: Callable[[Scope, Term, Term], None]) -> None:
    def inside_term(scope: Scope, *_: Term) -> None:
        (around,) = with_hole(scope, old, step.term, deep=True)
        scope.apply(f"@f_equal R R (fun z => {around}) {scope(old)} {scope(new)}")
        prove(scope, old, new)

    step.becomes(swapped(step.term, {old: new}, deep=True), inside_term).by(step.guide.children[-1])


@follows("rewrite", Sign, *SHAPES)
def rewrite(step: Step, old: Term, new: Term) -> None:
    _replaced(step, old, new, identical(step.guide.children[-2]))


@follows("product", Sign, *SHAPES)
def product(step: Step, part: Term) -> None:
    index = step.index(length := part.args[0])

    def prove(scope: Scope, *_: Term) -> None:
        scope.apply("by_logarithms", scope.terms(part), scope.long(length))
        follow(scope.opened(index), body_at(part, index), step.guide.children[-2])

    logarithms = bind("sum", index, call("log", body_at(part, index)), simplify=False)
    _replaced(step, part, call("exp", logarithms), prove)


@follows("cases", Sign, *SHAPES)
def cases(step: Step, guard: Term, parts: tuple[Signs, ...]) -> None:
    scope, name = step.scope, step.scope.script.name("H")
    if len(parts) == 1:  # Only then may the guard move.
        if parts != (ANY,):
            learn(scope, guard, parts[0], shown(scope, step.guide.children[1]))
        step.by(step.guide.children[-1])
        return
    options = " \\/ ".join(f"holds {RELATIONS[part]} z 0" for part in parts)
    given, proof = "True", "I"
    if (covered := frozenset().union(*parts)) != ANY:
        given, proof = f"holds {RELATIONS[covered]} z 0", shown(scope, step.guide.children[1])
    proof = f"({scope.anywhere(proof)} First)" if scope.on_segment else proof
    lemma = f"(ltac:(clear; cbn [holds]; intros; lra) : forall z, {given} -> {options})"
    pattern = f"[{name} | " * (len(parts) - 1) + name + "]" * (len(parts) - 1)
    scope.write(f"pose proof ({lemma} {scope(guard)} {proof}) as {pattern}.")
    for part, guide in zip(parts, step.guide.children[-len(parts) :], strict=True):
        learn(inner := scope.copy(), guard, part, name)
        follow(inner, step.term, guide)
