"""Shah and Zhou's properties of a loss L(x, w)."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from axioms.errors import InputError, InvalidCertificate
from axioms.kernel.goals import Convex, Goal, Has, Not, closed
from axioms.kernel.intervals import with_signs
from axioms.kernel.logic import lacks
from axioms.kernel.regions import Region
from axioms.kernel.signs import NONNEGATIVE
from axioms.kernel.statements.function import Function
from axioms.kernel.statements.roles import Roles
from axioms.kernel.statements.statement import Statement

PROPERTIES = ("axiom1", "axiom2", "p1", "p2", "p3", "convex")
_MOVING = frozenset("xw")


class _OfObjective(Statement):
    """`function` is in the model's own names, and on its slice. The goals are about `loss`."""

    function: Function
    roles: Roles

    @cached_property
    def loss(self) -> Function:
        return self.roles.loss(self.function) if self.has_roles else self.function

    @property
    def has_roles(self) -> bool:
        if self.roles.fit(self.function):
            return self.roles != Roles() or not self.function.is_objective
        if self.roles != Roles():
            raise InputError("The roles do not fit the function's box.")
        return False

    def premises(self) -> list[Goal]:
        return [*self.loss.defined()]


@dataclass(frozen=True)
class Satisfies(_OfObjective):
    """The function is defined on its box and has the property. Only "convex" needs no objective.

    Convexity speaks of every ability. The axioms and P1 to P3 speak, as in the paper, of those
    from the spammer's upward.
    """

    function: Function
    wanted: str
    roles: Roles = field(default_factory=Roles)

    def __post_init__(self) -> None:
        if self.wanted not in PROPERTIES:
            raise InputError(
                f"Unknown property {self.wanted!r:.60}. Choose from {', '.join(PROPERTIES)}."
            )
        if not self.function.is_plain or (
            self.wanted != "convex" and not self.roles.fit(self.function)
        ):
            raise InputError(f"{self.wanted} needs an answer in [0, 1], an ability, and no cuts.")

    @property
    def name(self) -> str:
        return self.wanted

    @property
    def obstacle(self) -> str | None:
        """Why the property cannot be asked of this range of abilities, if it cannot."""
        if self.wanted == "convex":
            return None
        name, abilities = self.roles.ability, self.loss.box["w"]
        spammer, typed = f"{name} = {self.roles.spammer}", self.function.box[name]
        if self.wanted != "p1" and not abilities.has(0):
            return f"It speaks of the spammer, {spammer}, whom the range {typed} leaves out."
        if self._goal_name != "axiom2" and not abilities.high > 0:
            return f"It speaks of abilities above the spammer's {spammer}, and {typed} has none."
        return None

    def claims(self) -> list[Goal]:
        if self.wanted == "convex":
            return [Convex(self.loss.formula.term, self.loss.region, frozenset(self.loss.box))]
        return [Has(self.loss.formula.term, self._upper_half(), self._goal_name)]

    def denial(self) -> Goal:
        term, region = self.loss.formula.term, self.loss.region
        if self.wanted == "convex":
            return closed(lacks(term, "convex", region, frozenset(self.loss.box)), region)
        return closed(lacks(term, self._goal_name, self._upper_half(), _MOVING), region)

    def _upper_half(self) -> Region:
        if self.obstacle:
            raise InvalidCertificate(self.obstacle)
        return self.loss.region.within("w", with_signs(NONNEGATIVE))

    @property
    def _goal_name(self) -> str:
        return "axiom2" if self.wanted == "p3" else self.wanted


@dataclass(frozen=True)
class NeverConvex(_OfObjective):
    """The function is defined on its box, and is not convex for any value of its parameters."""

    function: Function
    roles: Roles = field(default_factory=Roles)

    def __post_init__(self) -> None:
        if not self.function.is_plain:
            raise InputError("never-convex needs a function of numbers, and no cuts.")

    @property
    def name(self) -> str:
        return "never-convex"

    def claims(self) -> list[Goal]:
        term, region = self.loss.formula.term, self.loss.region
        return [Not(term, region.whole, frozenset(self.loss.box), "convex", region.facts)]
