"""What the catalog holds of a model."""

from dataclasses import dataclass
from functools import cached_property

import sympy

from axioms.atoms.symbolic import Expression, symbol
from axioms.catalog.sources import Source
from axioms.errors import InputError
from axioms.verifier.objective import Objective

x, w = symbol("x"), symbol("w")
HALF = sympy.S.Half
OPEN_END = "w = 1 is left out: log(0) is undefined."


@dataclass(frozen=True)
class Model:
    """A published loss: the model in full, and the substitution that gives its slice L(x, w).

    `losses[a]` is the full loss when the worker answers a. `departures` says where we differ from
    the source, or choose what it leaves open.
    """

    name: str
    source: Source
    losses: tuple[Expression, Expression]
    substitution: tuple[tuple[Expression, Expression], ...] = ()
    ability: str = "[0, 1]"
    departures: tuple[str, ...] = ()

    def loss(self, answer: int = 1) -> Expression:
        """The slice, as a SymPy expression in x and w, when the worker answers 0 or 1."""
        if answer not in (0, 1):
            raise InputError(f"An answer is 0 or 1, not {answer!r}.")
        sliced = self.losses[answer].subs(self.substitution, simultaneous=True)
        return sliced.replace(sympy.exp, lambda exponent: sympy.exp(sympy.expand(exponent)))

    @cached_property
    def objective(self) -> Objective:
        return Objective(self.loss(1), self.ability)
