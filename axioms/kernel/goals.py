"""What remains to be shown. Every goal but `Defined` takes for granted that its term is defined.

So a rule that brings in a term from a certificate also asks for that term to be `Defined`.
Variables that do not move are parameters: the goal is to hold for each of their values.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from axioms.errors import InvalidCertificate
from axioms.kernel.logic import (
    And,
    Compare,
    Domain,
    Exists,
    ForAll,
    Or,
    Proposition,
    Shaped,
    constants,
)
from axioms.kernel.regions import Fact, Region
from axioms.kernel.signs import Signs
from axioms.kernel.terms import Term


@dataclass(frozen=True)
class Defined:
    """The term is real and finite at each point, and analytic there in the `smooth` variables."""

    term: Term
    region: Region
    smooth: frozenset[str] = frozenset()


@dataclass(frozen=True)
class About:
    """A goal that depends only on the values that a term takes on a region."""

    term: Term
    region: Region

    def __post_init__(self) -> None:
        self.region.require_declared(self.term)
        object.__setattr__(self, "term", self.region.pin(self.term))

    def on(self, region: Region, term: Term | None = None) -> Self:
        return replace(self, region=region, term=term or self.term)


@dataclass(frozen=True)
class Sign(About):
    """The term has one of these signs at each point."""

    signs: Signs


@dataclass(frozen=True)
class Slope(About):
    """The term's slope in a variable has one of these signs, at nearly every point.

    Exactly: on each line along the variable, all but countably many points p of the region are
    approached from the right, within it, by points whose difference quotients with p converge to a
    number with one of the signs.
    """

    variable: str
    signs: Signs


@dataclass(frozen=True)
class Along(About):
    """A goal about what the term does as some variables move."""

    moving: frozenset[str]


@dataclass(frozen=True)
class Continuous(Along):
    """The term, restricted to the region, is continuous in the moving variables."""


@dataclass(frozen=True)
class Rising(Along):
    """The term never falls, or strictly rises, on each segment along the one moving variable that
    lies in the region."""

    strict: bool

    @property
    def variable(self) -> str:
        (name,) = self.moving
        return name


@dataclass(frozen=True)
class Convex(Along):
    """The term is convex on each segment of the region along which only moving variables change.

    Unless it is marked `cut`, the facts never cut those variables' intervals.
    """

    cut: bool = False

    @classmethod
    def of(cls, term: Term, region: Region, moving: frozenset[str]) -> Convex:
        """The goal on a region of which nothing more is known."""
        return cls(term, region, moving, any(fact.names & moving for fact, _ in region.facts))


@dataclass(frozen=True)
class NowhereAffine(Along):
    """The term is affine on no such segment of positive length. If convex, it is strictly so."""


@dataclass(frozen=True)
class Quasiconvex(Along):
    """On each such segment the term is at most the larger of its values at the ends."""


@dataclass(frozen=True)
class ConvexRegion:
    """For each value of the parameters, the moving variables range over a convex set."""

    region: Region
    moving: frozenset[str]


@dataclass(frozen=True)
class Sequent:
    """An "or" or an "exists" holds at each point of the region."""

    proposition: Or | Exists
    region: Region


@dataclass(frozen=True)
class Semidefinite:
    """The symmetric matrix is positive semidefinite at each point."""

    matrix: tuple[tuple[Term, ...], ...]
    region: Region


@dataclass(frozen=True)
class Has(About):
    """The loss L(x, w) has the named property: "axiom1", "axiom2", "p1" or "p2"."""

    name: str


@dataclass(frozen=True)
class Not(Along):
    """For each value of the parameters, the term lacks the named property on its domain.

    The domain is the moving variables' intervals and the moving `arrays`, cut by the `conditions`.
    It may be empty, so those are never hypotheses, as the region's facts about parameters are.
    Beside those of `Has`, the names are "convex", "strictly-convex", "quasiconvex", "increasing"
    and, for every modulus at once, "strongly-convex" and "smooth".
    """

    name: str
    conditions: tuple[Fact, ...] = ()
    arrays: tuple[Term, ...] = ()

    def __post_init__(self) -> None:
        self.region.extended(symbols=self.arrays).require_declared(self.term)
        object.__setattr__(self, "term", self.region.pin(self.term))

    @property
    def domain(self) -> Domain:
        return Domain(Domain.of(self.region, self.moving).ranges, self.conditions, self.arrays)


@dataclass(frozen=True)
class Hypothesis:
    """For all real values of the variables, `holds` is not 0."""

    variables: tuple[str, ...]
    holds: Term


@dataclass(frozen=True)
class Follows(About):
    """The term is positive under every reading of its functions that meets the hypotheses."""

    hypotheses: tuple[Hypothesis, ...]


Goal = Defined | About | Semidefinite | ConvexRegion | Sequent
# The goals that hold if they hold for each value of the parameters, and speak only of values.
Valued = Sign | Slope | Continuous | Rising | Convex | NowhereAffine | Quasiconvex

BASIC_SHAPES: dict[str, Callable[[Term, Region, frozenset[str]], list[Goal]]] = {
    "convex": lambda *about: [Convex.of(*about)],
    "strictly-convex": lambda *about: [Convex.of(*about), NowhereAffine(*about)],
    "quasiconvex": lambda *about: [Quasiconvex(*about)],
    "increasing": lambda term, region, moving: [
        Rising(term, region, frozenset({name}), strict=False) for name in sorted(moving)
    ],
}


def goals_of(proposition: Proposition, context: Region) -> list[Goal]:
    """The goals which say that a proposition holds at each point of a context."""
    match proposition:
        case Compare(term, signs):
            return [Sign(term, context, signs)]
        case And(parts):
            return [goal for part in parts for goal in goals_of(part, context)]
        case ForAll(domain, body):
            return goals_of(body, domain.within(context))
        case Shaped(_, name, _, True) if name not in BASIC_SHAPES:
            raise InvalidCertificate(f"No goal says that a term is {name}.")
        case Shaped(term, name, domain, True):
            return BASIC_SHAPES[name](term, domain.within(context), frozenset(domain.variables))
        case Shaped(term, name, domain):
            region, moving = domain.beside(context), frozenset(domain.variables)
            # Conditions that are about the moving numbers alone may narrow their intervals.
            own = Region(dict(domain.ranges))
            alone = [c for c in domain.conditions if c[0].names <= own.names and not c[0].indexed]
            own = own.assuming(alone)
            conditions = (*own.facts, *(c for c in domain.conditions if c not in alone))
            region = Region({**own.box, **region.box}, region.facts, region.symbols)
            return [Not(term, region, moving, name, conditions, domain.symbols)]
    return [Sequent(proposition, context)]


def closed(proposition: Proposition, region: Region) -> Goal:
    """The one goal of a proposition that binds all of a region's variables."""
    (goal,) = goals_of(proposition, constants(region))
    return goal
