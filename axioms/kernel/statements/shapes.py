"""The shape of a function: convexity in its many forms, and monotonicity."""

from __future__ import annotations

from dataclasses import dataclass

from axioms.errors import InputError
from axioms.kernel.goals import BASIC_SHAPES, ConvexRegion, Goal, Sign, closed
from axioms.kernel.logic import (
    Domain,
    ForAll,
    Proposition,
    any_of,
    for_all,
    lacks,
    negation,
    roles,
    somewhere,
)
from axioms.kernel.rules.moduli import has_modulus, some_modulus, with_modulus
from axioms.kernel.rules.registry import defined
from axioms.kernel.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE
from axioms.kernel.statements.function import Function
from axioms.kernel.statements.statement import Statement
from axioms.kernel.terms import Term, apply, tidy


@dataclass(frozen=True)
class Property:
    """f has it when `sign`·f, or with `logarithmic` `sign`·log f, has the basic shape."""

    basic: str
    sign: int = 1
    logarithmic: bool = False

    @property
    def has_modulus(self) -> bool:
        return self.basic not in BASIC_SHAPES


SHAPES = {
    "convex": Property("convex"),
    "concave": Property("convex", -1),
    "strictly-convex": Property("strictly-convex"),
    "strictly-concave": Property("strictly-convex", -1),
    "strongly-convex": Property("strongly-convex"),
    "smooth": Property("smooth"),
    "lipschitz": Property("lipschitz"),
    "increasing": Property("increasing"),
    "decreasing": Property("increasing", -1),
    "quasiconvex": Property("quasiconvex"),
    "quasiconcave": Property("quasiconvex", -1),
    "log-convex": Property("convex", 1, logarithmic=True),
    "log-concave": Property("convex", -1, logarithmic=True),
}


@dataclass(frozen=True)
class Shape(Statement):
    """The domain is convex, and on it the function is defined and has the property.

    With a `block`, only those variables move, and the rest are parameters. Without a `modulus`,
    a property that has one claims that for each value of the parameters some modulus above 0 works.
    """

    function: Function
    wanted: str
    modulus: Term | None = None
    block: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.wanted not in SHAPES:
            raise InputError(f"Unknown property {self.wanted!r:.60}.")
        if self.modulus is not None and not SHAPES[self.wanted].has_modulus:
            raise InputError(
                f"{self.wanted} has no modulus: strongly-convex, smooth and lipschitz do."
            )
        if self.modulus is not None and self.modulus.names & self.function.moving:
            raise InputError("A modulus is a formula in the parameters, and does not move.")
        if strangers := [name for name in self.block if name not in self.function.moving]:
            names = ", ".join(self.function.variables)
            raise InputError(f"{strangers[0]!r:.40} is no variable. A block is some of {names}.")

    @property
    def moving(self) -> frozenset[str]:
        return frozenset(self.block or self.function.moving)

    @property
    def name(self) -> str:
        return f"{self.wanted} in {', '.join(self.block)}" if self.block else self.wanted

    def premises(self) -> list[Goal]:
        region = self.function.region
        cut = region.uncut(self.moving) != region
        goals: list[Goal] = [*self.function.defined()]
        goals += [ConvexRegion(region, self.moving)] * cut
        if self.modulus is not None and not (self.modulus.op == "num" and self.modulus.value > 0):
            goals += [defined(self.modulus, region), Sign(tidy(self.modulus), region, NONNEGATIVE)]
        return goals

    def _reduced(self) -> tuple[str, list[Term]]:
        """A basic shape, and the terms that must all have it."""
        shape, term = SHAPES[self.wanted], self.function.formula.term
        if self.modulus is not None:
            variables = Domain.of(self.function.region, self.moving).variables.values()
            return "convex", with_modulus(shape.basic, term, variables, tidy(self.modulus))
        return shape.basic, [(apply("log", term) if shape.logarithmic else term) * shape.sign]

    def _lipschitz(self, given: tuple[str, ...] = ()) -> Proposition:
        parameters, domain = roles(self.function.region, self.moving)
        ranges = tuple(pair for pair in parameters.ranges if pair[0] not in given)
        parameters = Domain(ranges, parameters.conditions, parameters.symbols)
        about = "lipschitz", self.function.formula.term, domain
        claim = has_modulus(*about, tidy(self.modulus)) if self.modulus else some_modulus(*about)
        return for_all(parameters, claim)

    def claims(self) -> list[Goal]:
        if self.wanted == "lipschitz":
            return [closed(self._lipschitz(), self.function.region)]
        (basic, terms), region = self._reduced(), self.function.region
        if basic not in BASIC_SHAPES:
            parameters, domain = roles(region, self.moving)
            return [closed(ForAll(parameters, some_modulus(basic, terms[0], domain)), region)]
        goals = [goal for term in terms for goal in BASIC_SHAPES[basic](term, region, self.moving)]
        if SHAPES[self.wanted].logarithmic:
            goals.insert(0, Sign(self.function.formula.term, region, POSITIVE))
        return goals

    def failure(self, given: tuple[str, ...] = ()) -> Proposition:
        """log f may be taken to be defined: if it is not, the claim fails in any case."""
        if self.wanted == "lipschitz":
            return negation(self._lipschitz(given))
        (basic, terms), region = self._reduced(), self.function.region
        failures = [lacks(term, basic, region, self.moving, given) for term in terms]
        if SHAPES[self.wanted].logarithmic:
            failures.insert(0, somewhere(self.function.formula.term, NONPOSITIVE, region, given))
        return any_of(failures)

    def denial(self) -> Goal:
        return closed(self.failure(), self.function.region)
