"""What a proof calls the term of a goal: f, −∂L/∂x, det H."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Self

from flint import fmpq

from axioms.kernel.signs import Signs, flipped
from axioms.kernel.terms import Term, node, num
from axioms.printing.numbers import raised


@dataclass(frozen=True)
class Name:
    """It stands for `scale` times the goal's term, or with `negated` for minus that. So the goal
    that −f is convex reads "f is concave".

    `letter` is one symbol if it `is_function`, and otherwise any mathematics, such as "log f". It
    is empty, and the name false, for a term that goes by its formula. `by` are the variables of
    its derivatives, which have primes if it is `single`.
    """

    letter: str
    is_function: bool = False
    single: bool = False
    negated: bool = False
    by: tuple[str, ...] = ()
    told: Term | None = None  # The goal's term, if the reader has seen its formula.
    piece: bool = False  # Whether a case has chosen a branch of that formula.
    spelled: bool = False  # Whether the reader can write the formula down unaided.
    rewritten: bool = False  # Whether that formula has variables that the function has not.
    scale: fmpq = field(default_factory=lambda: fmpq(1))

    def __str__(self) -> str:
        order = len(self.by)
        if self.single or not order:
            return self.letter + (" ′″‴"[order].strip() if order < 4 else f"⁽{raised(order)}⁾")
        below = (f"∂{name}{raised(k) * (k > 1)}" for name, k in Counter(self.by).items())
        return f"∂{raised(order) * (order > 1)}{self.letter}/{''.join(below)}"

    def __bool__(self) -> bool:
        return bool(self.letter)

    def __neg__(self) -> Self:
        return replace(self, negated=not self.negated, told=self.told and -self.told)

    @property
    def nameless(self) -> Name:
        """For a part of the term, which is turned the same way."""
        return self.labelled("")

    def labelled(self, label: str) -> Name:
        """For something that is linear in the term, such as a value or a difference."""
        return Name(label, negated=self.negated, scale=self.scale)

    def derived(self, *variables: str) -> Self:
        return replace(self, by=(*self.by, *variables), told=None, piece=False, spelled=False)

    def in_entries(self) -> Self:
        """For the same function of several numbers, whose derivatives therefore have no primes."""
        return replace(self, single=False, told=None)

    def restricted(self, told: Term | None = None) -> Name:
        """For its values in other variables, or on a curve. Their derivatives are not its own."""
        return Name(
            str(self), negated=self.negated, told=told, scale=self.scale, rewritten=bool(self)
        )

    def telling(self, term: Term | None) -> Self:
        return replace(self, told=term)

    def over(self, ratio: fmpq) -> Self:
        """The same name, for a goal whose term is `ratio` times this one's."""
        return replace(self, negated=self.negated != (ratio < 0), scale=self.scale / abs(ratio))

    def value(self, term: Term) -> Term:
        """What the name stands for, given the goal's term. A product keeps its factors."""
        factor = -self.scale if self.negated else self.scale
        if factor == 1:
            return term
        return node("mul", (num(factor), *term.args)) if term.op == "mul" else term * factor

    def signs(self, signs: Signs) -> Signs:
        return flipped(signs) if self.negated else signs

    def either(self, plain: str, opposite: str) -> str:
        return opposite if self.negated else plain

    @property
    def signed(self) -> str:
        """The goal's term itself, but for its scale."""
        return self.either(str(self), f"−{self}" if self.is_function else f"−({self})")


NAMELESS = Name("")
