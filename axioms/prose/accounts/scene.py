"""What an explanation is about, and the parts of its witness, in the user's names."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from axioms.kernel.calculus import second_derivatives
from axioms.kernel.regions import Region
from axioms.kernel.signs import ZERO
from axioms.kernel.statements import Function, NeverConvex, Roles, Satisfies, Statement
from axioms.kernel.terms import NOUGHT, Term, apply, node, replace, tidy, walk
from axioms.printing import numbers
from axioms.printing.parts import length
from axioms.prose.names import Name
from axioms.prose.pen import Pen
from axioms.prose.places import Place, at
from axioms.prose.terms.forms import alternatives
from axioms.prose.terms.idiom import as_fraction
from axioms.prose.wordings.regularity import is_smooth
from axioms.prover import forms

LONGEST = 160  # A longer formula is in the witness, not in the text.
_MOST_DIFFERENTIATED, _MOST_KEPT = 400, 4000  # In characters.


class Value(NamedTuple):
    """A constant of which a witness gives the digits, unless it is rational."""

    constant: Term


@dataclass(frozen=True)
class Account:
    """`text` is written as a wording is. The witness holds terms, values and places."""

    text: str
    witness: Mapping[str, Any] = field(default_factory=dict)


def given(**parts: Term | None) -> dict[str, Term]:
    return {name: part for name, part in parts.items() if part is not None}


@dataclass(frozen=True)
class Scene:
    """`function` is the one that the goals are about, and `roles` lead back to the user's names.

    `option` says which of the ways to fail a refutation chose.
    """

    pen: Pen
    statement: Statement
    function: Function
    roles: Roles | None
    option: int = 0

    @classmethod
    def of(cls, pen: Pen, statement: Statement, function: Function) -> Scene:
        if isinstance(statement, Satisfies | NeverConvex):
            fitting = statement.roles.fit(function)
            return cls(pen, statement, statement.loss, statement.roles if fitting else None)
        return cls(pen, statement, function, None)

    @property
    def name(self) -> Name:
        """That of the function itself."""
        name = self.pen.name_of(self.function.formula.term)
        return -name if name.negated else name

    def back(self, term: Term) -> Term:
        return self.roles.back(term) if self.roles else term

    def exact(self, place: Place) -> dict[str, Term]:
        """In the user's names and values, and in the order in which people list them."""
        order = [name for name in self.function.variables if name in place]
        ordered = {name: self.back(place[name]) for name in (*order, *place)}
        return self.roles.point(ordered) if self.roles else ordered

    def digits(self, constant: Term, count: int) -> str:
        """A value that is exact if it is simple, and otherwise cut to so many digits."""
        if constant.op == "num" and numbers.is_simple(constant.value):
            return self.pen(constant)
        found = None if constant.names or constant.indexed else numbers.expansion(constant, count)
        return found or self.pen(NOUGHT if forms.cancels(constant) else constant)

    def value(self, term: Term, place: Place) -> str:
        """ "L(0, 1/2) = 0.6931471…"."""
        return f"${self.name}({self.pen.point(place)}) = {self.digits(at(term, place), 7)}$"

    def points(self, term: Term, places: list[dict[str, Term]]) -> dict[str, Any]:
        values = tuple(Value(at(term, place)) for place in places)
        return {"points": tuple(map(self.exact, places)), "values": values}

    def neat(self, term: Term, region: Region | None = None) -> Term | None:
        """The term or its factored form, whichever is shorter, as it is inside the domain."""
        if length(term) > _MOST_KEPT:
            return None
        region = region or self.function.region
        inside = region.interior(self.function.box.keys() & region.box.keys())
        return _unguarded(min(alternatives(term, inside), key=length))

    def equals(self, term: Term | None) -> str:
        """ " = 2x", unless the formula is too long."""
        short = term is not None and length(term) <= LONGEST
        return f" = {self.pen(as_fraction(term))}" if term and short else ""

    def kept(self, **parts: Term | None) -> dict[str, Term]:
        return {name: self.back(tidy(part)) for name, part in given(**parts).items()}

    def curvature(self, term: Term, region: Region, moving: frozenset[str]) -> Account:
        """The Hessian and its determinant, if they are small enough."""
        term = region.pin(term)
        flat = any(signs == ZERO for _, signs in region.facts)
        if term.indexed or term.branching or flat or not moving <= region.box.keys():
            return Account("")
        names = [n for n in self.function.variables if n in moving and not region.box[n].is_point]
        if len(names) not in (1, 2) or length(term) > _MOST_DIFFERENTIATED:
            return Account("")
        matrix = second_derivatives(term, names)
        rows = [tuple(filter(None, (self.neat(t, region) for t in row))) for row in matrix]
        if any(len(row) < len(names) for row in rows):
            return Account("")
        hessian = node("list", tuple(node("list", row) for row in rows))
        where = "" if is_smooth(term, region, moving) else " inside the domain"
        if len(names) > 1 and moving != self.function.moving:
            where = f" in $({', '.join(map(self.pen.variable, names))})${where}"
        if len(names) == 1:
            determinant: Term | None = rows[0][0]
            second = self.name.derived(*map(self.pen.variable, names * 2))
            text = f"\n${second}{self.equals(determinant)}${where}." * bool(
                self.equals(determinant)
            )
        else:
            determinant = self.neat(matrix[0][0] * matrix[1][1] - matrix[0][1] ** 2, region)
            text = f"\nthe Hessian{where} is ${self.pen(hessian)}$." * (length(hessian) < LONGEST)
            if determinant and length(determinant) <= LONGEST:
                text += f"\nthe Hessian's determinant is ${self.pen(determinant)}$."
        return Account(text, self.kept(hessian=hessian, determinant=determinant))


def _unguarded(term: Term) -> Term:
    """With u·log u for xlogx(u), whose case at 0 would hide what the formula is elsewhere."""
    guarded = [sub for sub in walk(term) if sub.op == "xlogx"]
    return replace(term, {sub: sub.args[0] * apply("log", sub.args[0]) for sub in guarded})
