"""What remains to be shown. Every goal but `Defined` takes for granted that its term is defined.

So a rule that brings in a term from a certificate also asks for that term to be `Defined`.
Variables that do not move are parameters: the goal is to hold for each of their values.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Self

from axioms.kernel.regions import Region
from axioms.kernel.signs import Signs
from axioms.kernel.sums import Every, ForSome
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
class Curved(Along):
    """The term is affine on no such segment of positive length. If convex, it is strictly so."""


@dataclass(frozen=True)
class Quasiconvex(Along):
    """On each such segment the term is at most the larger of its values at the ends."""


@dataclass(frozen=True)
class SomeModulus(Along):
    """One m > 0 makes the term "strongly-convex", or "smooth", for all the parameters."""

    name: str


@dataclass(frozen=True)
class ConvexRegion:
    """For each value of the parameters, the moving variables range over a convex set."""

    region: Region
    moving: frozenset[str]


@dataclass(frozen=True)
class Either:
    """One of these goals holds."""

    options: tuple[Goal, ...]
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
class Lacks(Along):
    """The term lacks the named property for some value of the parameters or, with `always`, for
    every value in the box. Beside those of `Has`, the names are "convex", "strictly-convex",
    "quasiconvex", "increasing" and, for every modulus at once, "strongly-convex" and "smooth"."""

    name: str
    always: bool = False


@dataclass(frozen=True)
class Somewhere(About):
    """The term has one of these signs at some point of the region."""

    signs: Signs


@dataclass(frozen=True)
class Hypothesis:
    """For all real values of the variables, `holds` is not 0."""

    variables: tuple[str, ...]
    holds: Term


@dataclass(frozen=True)
class Follows(About):
    """The term is positive under every reading of its functions that meets the hypotheses."""

    hypotheses: tuple[Hypothesis, ...]


Goal = Defined | About | Semidefinite | ConvexRegion | Either | Every | ForSome
# The goals that hold if they hold for each value of the parameters, and speak only of values.
Valued = Sign | Slope | Continuous | Rising | Convex | Curved | Quasiconvex
