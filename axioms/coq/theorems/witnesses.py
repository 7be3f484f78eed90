"""From the points of a refutation to a contradiction with the hypothesis G."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from axioms.atoms.written import minus
from axioms.coq.proofs.regions import include
from axioms.coq.proofs.task import Task
from axioms.coq.script import Script
from axioms.coq.terms import Fact, constant, inner_point, placed, put
from axioms.coq.theorems.theorem import Domain
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import Sequent, Sign
from axioms.kernel.signs import ANY, Signs
from axioms.kernel.terms import NOUGHT, Term, tidy
from axioms.prover.witnesses.quantified import chosen

Place = dict[str, Term]


def fixed_at(
    guide: Derivation, domain: Domain, renamed: Callable[[Place], Place] = dict
) -> tuple[Derivation, Place]:
    """Skip the step that chooses values. A name that it does not fix may have any."""
    place = {name: constant(inner_point(interval)) for name, interval in domain.box.items()}
    if guide.rule == "witness":
        assert isinstance(guide.goal, Sequent)
        values = renamed(chosen(guide.goal, guide.arguments[0]))
        place |= {n: constant(t.value) if t.op == "num" else placed(t) for n, t in values.items()}
        guide = guide.children[-1]
    return guide, place


def coordinates(names: Sequence[str], terms: Sequence[Term], rest: Place) -> Place:
    """A point of a guide, which lists its coordinates in alphabetical order."""
    given = (put(placed(term), rest) for term in terms)
    return {**rest, **dict(zip(sorted(names), given, strict=True))}


def conjunct(proof: str, index: int, count: int) -> str:
    """The proof of one part of a conjunction."""
    for _ in range(index):
        proof = f"(proj2 {proof})"
    return f"(proj1 {proof})" if index + 1 < count else proof


class Witness:
    """Points of `domain`. Their coordinates are terms on `context`, the region that was entered."""

    def __init__(self, script: Script, domain: Domain, given: Domain) -> None:
        self.script, self.domain, self.context = script, domain, given.context(script)

    @classmethod
    def against(cls, script: Script, domain: Domain, index: int = 0, count: int = 1) -> Witness:
        """For points that are constants. G is one part of the conjunction that is denied."""
        script.write(f"intros All. pose proof {conjunct('All', index, count)} as G. generalize I.")
        (given := Domain({})).enter(script)
        return cls(script, domain, given)

    def _sign(self, term: Term, signs: Signs) -> Task:
        (task := Task.of(self.context, Sign, term, signs)).tidy_up()
        return task

    @contextmanager
    def reopened(self) -> Iterator[Task]:
        """A goal through which the region that was entered can gain facts and variables."""
        old = len(self.script.lines)
        self.script.write("refine (scoped groups e _ H _). clear H.")
        self.script.write("rename e into e{0}. rename groups into groups{0}.", old)
        yield (task := self._sign(NOUGHT, ANY))
        self.script.write("apply unscoped. intros e groups H.")
        self.context = task.context

    def member(self, place: Place) -> None:
        """Close the goal that the point lies in the domain."""
        point = [place[name] for name in self.domain.names]
        self.script.write("refine (member {} {} groups e H _).", point, self.domain.groups)
        facts = (fact for group in self.domain.groups for fact in group)
        there = [Fact(put(term, place), signs, level) for term, signs, level in facts]
        include(self.context, there)

    def compares(self, left: Term, signs: Signs, right: Term) -> None:
        """Close the goal that two terms stand in this relation."""
        self.script.write("refine (compared_on groups {} {} {} e H _).", signs, left, right)
        self._sign(minus(left, right), signs).prove()

    def differ(self, first: Term, second: Term) -> bool:
        return tidy(minus(first, second)) is not NOUGHT

    def denies(self, left: Term, signs: Signs, right: Term, proof: str, *values: Term) -> Task:
        """`proof` shows a comparison that is false. The goal that it is false is returned, and the
        holes in `proof` come after it."""
        template = f"refine (contrary groups {{}} {{}} {{}} e H _ ({proof}))."
        self.script.write(template, signs, left, right, *values)
        return self._sign(minus(left, right), ANY - signs)

    def at_point(
        self,
        place: Place,
        left: Term,
        signs: Signs,
        right: Term,
        index: int = 0,
        count: int = 1,
        guide: Derivation | None = None,
    ) -> None:
        """G says that some comparisons, this one among them, hold all over the domain."""
        values = [place[name] for name in self.domain.names]
        proof = conjunct(f"(G{' (eval {} e)' * len(values)} _)", index, count)
        self.denies(put(left, place), signs, put(right, place), proof, *values).settle(guide)
        self.member(place)
