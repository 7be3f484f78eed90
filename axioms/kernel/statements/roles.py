"""A model in its own names, and the substitution that makes it Shah and Zhou's L(x, w)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from flint import fmpq

from axioms.errors import InputError
from axioms.kernel import intervals
from axioms.kernel.statements.function import Formula, Function
from axioms.kernel.terms import Term, node, num, substitute, var, walk

_Value = TypeVar("_Value", Term, fmpq)


@dataclass(frozen=True)
class Roles:
    """The model's own names. The goals speak of x = answer and w = ability − spammer.

    `slice` gives each further variable of the model as a formula in these two and the parameters.
    With a slice, `model` is the formula in all its variables.
    """

    answer: str = "x"
    ability: str = "w"
    spammer: fmpq = field(default_factory=fmpq)
    slice: Mapping[str, Term] = field(default_factory=dict)
    model: Term | None = None

    def __post_init__(self) -> None:
        if self.answer == self.ability:
            raise InputError(f"{self.answer} cannot be both the answer and the ability.")

    def fit(self, function: Function) -> bool:
        """Whether the function is the model on its slice, of an answer in [0, 1] and an ability,
        on a whole box."""
        if self.slice or self.model:
            taken = self.slice.keys() & {*function.box, *function.parameters}
            if (
                taken
                or not self.model
                or put(self.model, self.slice) is not function.formula.written
            ):
                return False
        named = function.box.keys() == {self.answer, self.ability}
        return named and str(function.box[self.answer]) == "[0, 1]" and function.is_plain

    @property
    def renaming(self) -> dict[str, str]:
        """From the model's names to the goals'. A parameter x or w takes a name that fell free."""
        own = (self.answer, self.ability)
        displaced, freed = (
            (n for n in "xw" if n not in own),
            (n for n in own if n not in ("x", "w")),
        )
        return {**dict(zip(displaced, freed, strict=True)), self.answer: "x", self.ability: "w"}

    def loss(self, function: Function) -> Function:
        """L(x, w) on the whole range of abilities, for a function that the roles fit."""
        names = self.renaming
        values = {own: var(name) for own, name in names.items()}
        abilities = function.box[self.ability]
        if self.spammer:
            values[self.ability] = node("add", (var("w"), num(self.spammer)))
            abilities = intervals.plus(abilities, intervals.point(-self.spammer))
        box = {"w": abilities, "x": function.box[self.answer]}
        parameters = {names.get(name, name): i for name, i in function.parameters.items()}
        return Function(
            Formula(put(function.formula.written, values)), box, dict(sorted(parameters.items()))
        )

    def back(self, term: Term) -> Term:
        """A term of the goals, in the model's names."""
        values = {name: var(own) for own, name in self.renaming.items()}
        return substitute(term, {**values, "w": var(self.ability) - self.spammer})

    def point(self, place: Mapping[str, _Value]) -> dict[str, _Value]:
        """A point of the goals, or some of its coordinates, in the model's names."""
        own = {name: own for own, name in self.renaming.items()}
        return {own.get(n, n): at + self.spammer if n == "w" else at for n, at in place.items()}


def put(term: Term, values: Mapping[str, Term]) -> Term:
    """Substitute all at once. Nothing cancels, so the term keeps its domain."""
    written: dict[Term, Term] = {}
    for sub in walk(term):
        same = node(sub.op, tuple(written[arg] for arg in sub.args), sub.value)
        written[sub] = values.get(sub.value, sub) if sub.op == "var" else same
    return written[term]
