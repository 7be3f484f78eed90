"""A function of numbers whose coefficients are sums and entries of arrays that do not move."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from axioms.kernel.goals import Goal, Sequent, Sign
from axioms.kernel.logic import Or
from axioms.kernel.rules.arrays.reduction import atoms_of, freed, in_variables
from axioms.kernel.statements.answers import Extremum, is_infinite
from axioms.kernel.sums import normal
from axioms.kernel.terms import Term, substitute
from axioms.prover.arrays import facts
from axioms.prover.state import Proof, Search
from axioms.solve.cases import Case, Unsolved, Values, explore
from axioms.solve.guesses import Guess, context_of
from axioms.solve.tactics import Tactics, exactly, with_step


@dataclass(frozen=True)
class _Prover:
    tactics: Tactics  # In the sums themselves.
    point: tuple[Term, ...]

    def prove(self, search: Search, goal: Goal) -> Proof:
        if isinstance(goal, Sequent):
            step = ("choose", 0) if isinstance(goal.proposition, Or) else ("witness", self.point)
            return with_step(search, goal, step, partial(self.prove, search))
        if not isinstance(goal, Sign) or not goal.term.indexed:
            return search.prove(goal)
        proof, plain = facts.after(search, goal, [("rewrite", goal.term, normal(goal.term))])
        kept = tuple(range(len(plain.region.facts)))
        variables = freed(plain.term, plain.region, kept)[2]
        last = exactly
        if (
            goal.term.names & self.tactics.moving
            and set(atoms_of(self.tactics.f)) <= variables.keys()
        ):
            last = replace(self.tactics, f=in_variables(self.tactics.f, variables)).prove
        return proof + search.by(plain, "abstract", kept, last=partial(last, search))


def guess(question: Extremum) -> Iterator[Guess]:
    side, domain = -1 if question.largest else 1, question.domain
    f, context = normal(question.function.formula.term * side), context_of(question)
    moved = (atom.names & question.function.moving for atom in atoms_of(f))
    if any(moved) or any(term.indexed for term, _ in domain.conditions):
        raise Unsolved("The variable cannot be drawn out of its sums.")
    plain, box, variables = freed(f, context, tuple(range(len(context.facts))))
    tactics = Tactics(plain, domain)

    def lowest(case: Case) -> Values:
        if not (found := tactics.optimum(case)).attained or is_infinite(found.value):
            raise Unsolved("No point was found at which the minimum is attained.")
        return found.value * side, *(found.place[name] for name in domain.variables)

    back = {variable.value: atom for atom, variable in variables.items()}
    value, *point = (substitute(term, back) for term in explore(lowest, box))
    prover = _Prover(Tactics(f, domain), tuple(point))
    yield Guess(replace(question, low=value, high=value, attained=True), prover)
