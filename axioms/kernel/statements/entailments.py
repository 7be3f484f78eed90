"""What follows from assumptions about unknown functions, such as Theorem 1."""

from __future__ import annotations

from dataclasses import dataclass, field

from axioms.kernel.goals import Follows, Goal, Hypothesis
from axioms.kernel.intervals import REALS
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import defined, require
from axioms.kernel.signs import POSITIVE
from axioms.kernel.statements.statement import Statement
from axioms.kernel.terms import NOUGHT, ONE, Term, branch, tidy


@dataclass(frozen=True)
class Assumption:
    """For all real `variables`: where the condition `given` holds, so does the condition `says`.

    `at` lists the values at which a proof uses it. They are a hint to the prover, and `name` is
    what a printed proof calls it. Neither is part of the statement.
    """

    says: Term
    given: Term = ONE
    variables: tuple[str, ...] = ()
    at: tuple[tuple[Term, ...], ...] = field(default=((),), compare=False)
    name: str = field(default="", compare=False)


@dataclass(frozen=True)
class Entails(Statement):
    """For all real `constants` and all real `functions`, the assumptions imply the conclusion.

    The default conclusion says that they contradict each other. It can be proved, not refuted.
    """

    constants: tuple[str, ...]
    functions: tuple[str, ...]
    assumptions: tuple[Assumption, ...]
    conclusion: Term = NOUGHT

    def __post_init__(self) -> None:
        bound = (name for each in self.assumptions for name in each.variables)
        names = (*self.constants, *self.functions, *bound)
        require(all(name.isidentifier() for name in names), "A name is no identifier.")

    @property
    def name(self) -> str:
        return "entails"

    def _everywhere(self, bound: tuple[str, ...] = ()) -> Region:
        names = [*self.constants, *(f"{f}()" for f in self.functions), *bound]
        return Region(dict.fromkeys(names, REALS))

    def premises(self) -> list[Goal]:
        parts = [(term, a.variables) for a in self.assumptions for term in (a.given, a.says)]
        return [defined(t, self._everywhere(bound)) for t, bound in (*parts, (self.conclusion, ()))]

    def claims(self) -> list[Goal]:
        hypotheses = tuple(
            Hypothesis(a.variables, branch(tidy(a.given), POSITIVE, tidy(a.says), ONE))
            for a in self.assumptions
        )
        return [Follows(tidy(self.conclusion), self._everywhere(), hypotheses)]
