"""Inequalities, chains of them, and identities."""

from __future__ import annotations

from dataclasses import dataclass

from axioms.kernel.goals import Goal, Sign, closed
from axioms.kernel.logic import Proposition, any_of, somewhere
from axioms.kernel.regions import Fact
from axioms.kernel.rules.registry import defined
from axioms.kernel.signs import ANY
from axioms.kernel.statements.function import Function, facts_of
from axioms.kernel.statements.statement import Statement
from axioms.kernel.terms import tidy


@dataclass(frozen=True)
class Holds(Statement):
    """The function's formula is a condition, such as exp(u) ≥ 1 + u, and holds on its domain."""

    function: Function

    @property
    def parts(self) -> list[Fact]:
        """Each comparison as written, as the signs of its left side minus its right."""
        return facts_of(self.function.formula.written)

    @property
    def name(self) -> str:
        return "holds"

    def premises(self) -> list[Goal]:
        region = self.function.region
        return [*self.function.domain(), *(defined(written, region) for written, _ in self.parts)]

    def claims(self) -> list[Goal]:
        return [Sign(tidy(written), self.function.region, signs) for written, signs in self.parts]

    def failure(self, given: tuple[str, ...] = ()) -> Proposition:
        region = self.function.region
        return any_of(somewhere(tidy(t), ANY - signs, region, given) for t, signs in self.parts)

    def denial(self) -> Goal:
        return closed(self.failure(), self.function.region)
