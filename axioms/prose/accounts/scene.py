"""What an explanation is about, and the kernel's terms as SymPy objects in the user's names."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import sympy
from flint import fmpq

from axioms.atoms.symbolic import Expression, is_modest, to_sympy
from axioms.kernel.calculus import second_derivatives
from axioms.kernel.clock import TooLarge
from axioms.kernel.regions import Region
from axioms.kernel.signs import ZERO
from axioms.kernel.statements import (
    Function,
    Holds,
    NeverConvex,
    Roles,
    Satisfies,
    Shape,
    Statement,
)
from axioms.kernel.terms import Term, apply, num, replace, substitute, tidy, walk
from axioms.printing import numbers
from axioms.prose.vocabulary import Place
from axioms.prose.wordings.regularity import is_smooth
from axioms.prover import forms

LONGEST = 160  # A longer formula is in the witness, not in the text.
_MOST_BITS = 10_000  # Python refuses to print a whole number that is not much longer.


@dataclass(frozen=True)
class Account:
    text: str
    witness: Mapping[str, Any] = field(default_factory=dict)


def number(constant: Term) -> Expression:
    """Exact if it is a rational that can be printed, and otherwise to 15 digits."""
    if constant.op == "num" and constant.value.height_bits() <= _MOST_BITS:
        return to_sympy(constant)
    found = numbers.enclosure(constant, 17)
    if found is None:
        return sympy.Integer(0) if forms.cancels(constant) else sympy.nan
    return (sympy.Integer(int(found.low.p)) * sympy.Float(1, 20) / int(found.low.q)).evalf(15)


def digits(value: Expression, count: int) -> str:
    if value is sympy.nan:
        return "a number too far from 1 to show"
    fits = not value or 1e-300 < abs(value) < 1e300
    return f"{float(value):.{count}g}" if fits else str(value.evalf(count))


def rational(value: fmpq) -> str:
    """As a fraction, or as a decimal if that is shorter."""
    decimal = f"{float(value):.12g}" if value.height_bits() < 900 else ""
    exact = decimal and sympy.Rational(decimal) == to_sympy(num(value))
    return decimal if exact and len(decimal) < len(str(value)) else str(value)


def _is_printable(expression: Expression) -> bool:
    return all(
        max(abs(n.p), n.q).bit_length() <= _MOST_BITS for n in expression.atoms(sympy.Rational)
    )


def equals(expression: Expression | None) -> str:
    return f" = {expression}" if expression is not None and len(str(expression)) <= LONGEST else ""


def given(**parts: Expression | None) -> dict[str, Expression]:
    return {name: part for name, part in parts.items() if part is not None}


@dataclass(frozen=True)
class Scene:
    """`function` is the one that the goals are about, and `roles` lead back to the user's names.

    `option` says which of the ways to fail a refutation chose.
    """

    statement: Statement
    function: Function
    roles: Roles | None
    option: int = 0

    @classmethod
    def of(cls, statement: Statement) -> Scene | None:
        if isinstance(statement, Satisfies | NeverConvex):
            fitting = statement.roles.fit(statement.function)
            return cls(statement, statement.loss, statement.roles if fitting else None)
        return (
            cls(statement, statement.function, None)
            if isinstance(statement, Shape | Holds)
            else None
        )

    @property
    def letter(self) -> str:
        return "L" if self.roles or self.function.is_objective else "f"

    @property
    def names(self) -> tuple[str, str, str]:
        """What the paper calls x and w, and the spammer's ability."""
        roles = self.roles or Roles()
        return roles.answer, roles.ability, str(roles.spammer)

    def back(self, term: Term) -> Term:
        return self.roles.back(term) if self.roles else term

    def point(self, place: Place) -> dict[str, Term]:
        """In the user's names and values, and in the order in which people list them."""
        order = [name for name in self.function.variables if name in place]
        ordered = {name: place[name] for name in (*order, *place)}
        return self.roles.point(ordered) if self.roles else ordered

    def exact(self, place: Place) -> dict[str, Expression]:
        moved = {name: self.back(at) for name, at in place.items()}
        return {name: to_sympy(at) for name, at in self.point(moved).items()}

    def assignments(self, place: Place) -> str:
        return ", ".join(f"{name} = {value}" for name, value in self.exact(place).items())

    def value(self, term: Term, place: Place) -> str:
        """ "L(0, 1/2) ≈ 0.6931472"."""
        coordinates = ", ".join(map(str, self.exact(place).values()))
        return f"{self.letter}({coordinates}) {valued(substitute(term, place))}"

    def points(self, term: Term, places: list[dict[str, Term]]) -> dict[str, Any]:
        values = tuple(number(substitute(term, place)) for place in places)
        return {"points": tuple(map(self.exact, places)), "values": values}

    def neat(self, term: Term, region: Region | None = None) -> Expression | None:
        """The term or its factored form, whichever is shorter, as it is inside the domain."""
        if not is_modest(term):
            return None
        candidates = [term]
        if not term.branching:
            with suppress(TooLarge, ArithmeticError):
                inside = (region or self.function.region).interior(self.function.box)
                candidates.append(tidy(forms.product(forms.factored(term, inside))))
        found = [to_sympy(self.back(_unguarded(t))) for t in candidates if is_modest(t)]
        shorter = min(filter(_is_printable, found), key=_length, default=None)
        if shorter is None or _length(shorter) > 2 * LONGEST:
            return shorter
        return min(filter(_is_printable, (shorter, sympy.factor_terms(shorter))), key=_length)

    def curvature(self, term: Term, region: Region, moving: frozenset[str]) -> Account:
        """The Hessian and its determinant, if they are small enough."""
        term = region.pin(term)
        names = [n for n in self.function.variables if n in moving and not region.box[n].is_point]
        flat = any(signs == ZERO for _, signs in region.facts)
        if term.branching or flat or len(names) not in (1, 2) or not is_modest(term, size=120):
            return Account("")
        matrix = second_derivatives(term, names)
        rows = [[self.neat(entry, region) for entry in row] for row in matrix]
        if any(entry is None for row in rows for entry in row):
            return Account("")
        hessian, determinant = sympy.Matrix(rows), rows[0][0]
        where = "" if is_smooth(term, region, moving) else " inside the domain"
        if len(names) == 1:
            text = f"\n{self.letter}''{equals(determinant)}{where}." * bool(equals(determinant))
        else:
            determinant = self.neat(matrix[0][0] * matrix[1][1] - matrix[0][1] ** 2, region)
            text = f"\nThe Hessian{where} is {rows}." * (len(str(rows)) < LONGEST)
            text += f"\nThe Hessian's determinant is {determinant}." * bool(equals(determinant))
        return Account(text, given(hessian=hessian, determinant=determinant))


def valued(constant: Term) -> str:
    value = number(constant)
    return f"= {value}" if value.is_Rational and len(str(value)) < 16 else f"≈ {digits(value, 7)}"


def _unguarded(term: Term) -> Term:
    """With u·log u for xlogx(u), whose case at 0 would hide what the formula is elsewhere."""
    guarded = [sub for sub in walk(term) if sub.op == "xlogx"]
    return replace(term, {sub: sub.args[0] * apply("log", sub.args[0]) for sub in guarded})


def _length(expression: Expression) -> int:
    return len(str(expression))
