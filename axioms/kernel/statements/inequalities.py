"""Inequalities, chains of them, and identities."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from axioms.kernel.goals import Defined, Goal, Sign, closed
from axioms.kernel.logic import any_of, somewhere
from axioms.kernel.regions import Fact
from axioms.kernel.signs import ANY, POSITIVE
from axioms.kernel.statements.function import Function, comparisons
from axioms.kernel.statements.statement import Json, Statement
from axioms.kernel.terms import tidy


@dataclass(frozen=True)
class Holds(Statement):
    """A comparison such as "exp(u) >= 1 + u", a chain, or an identity with ==, on a domain."""

    claim: str
    box: Mapping[str, str]
    parameters: Mapping[str, str] = field(default_factory=dict)
    where: tuple[str, ...] = ()

    @cached_property
    def function(self) -> Function:
        """The claim on its domain, as the term that is 1 where it holds and 0 elsewhere."""
        return Function.read(self.claim, self.box, self.parameters, self.where, claim=True)

    @cached_property
    def parts(self) -> list[Fact]:
        """Each comparison as written, as the signs of its left side minus its right."""
        written = self.function.formula.written
        return comparisons(written) or [(written, POSITIVE)]

    @property
    def name(self) -> str:
        return "holds"

    @property
    def subject(self) -> str:
        return str(self.function)

    def header(self) -> dict[str, Any]:
        return self.function.to_json()

    @classmethod
    def read(cls, header: Json, name: str, options: Json) -> Self | None:
        if name != "holds":
            return None
        given = Function.from_json(header, claim=True).to_json()
        box, parameters = given.get("box", {}), given.get("parameters", {})
        return cls(given["formula"], box, parameters, tuple(given.get("where", ())))

    def premises(self) -> list[Goal]:
        region = self.function.region
        return [*self.function.domain(), *(Defined(written, region) for written, _ in self.parts)]

    def claims(self) -> list[Goal]:
        return [Sign(tidy(written), self.function.region, signs) for written, signs in self.parts]

    def denial(self) -> Goal:
        region = self.function.region
        failures = (somewhere(tidy(t), ANY - signs, region) for t, signs in self.parts)
        return closed(any_of(failures), region)

    def __str__(self) -> str:
        return self.subject
