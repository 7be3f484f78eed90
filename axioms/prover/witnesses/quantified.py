"""The quantified goals of statements, with their variables on one region to search."""

from __future__ import annotations

from dataclasses import dataclass

from axioms.kernel.checker import Step
from axioms.kernel.goals import Goal, Not, Sequent
from axioms.kernel.logic import And, Compare, Exists, Shaped
from axioms.kernel.regions import Region
from axioms.kernel.rules.moduli import MODULUS
from axioms.kernel.signs import Signs
from axioms.kernel.terms import Term, num, substitute
from axioms.prover.state import Point


@dataclass(frozen=True)
class Somewhere:
    """The goal says that the term has one of these signs at some point of the region."""

    goal: Sequent
    term: Term
    region: Region
    signs: Signs


@dataclass(frozen=True)
class OfShape:
    """The goal is about this property of the term, on the region as some variables move."""

    goal: Sequent | Not
    term: Term
    region: Region
    moving: frozenset[str]
    name: str


def as_somewhere(goal: Goal) -> Somewhere | None:
    match goal:
        case Sequent(Exists(domain, Compare(term, signs)), context) if not context.box:
            region = domain.within(context)
            return Somewhere(goal, region.pin(term), region, signs)
    return None


def as_failure(goal: Goal) -> OfShape | None:
    """A property that is to fail: for some value of the parameters or, in a `Not`, for each."""
    match goal:
        case Not(term, region, moving, name, conditions, arrays):
            region = region.extended(symbols=arrays).assuming(conditions)
            return OfShape(goal, term, region, moving, name)
        case Sequent(Exists(parameters, Shaped(term, name, domain, False)), context):
            region = domain.within(parameters.within(context))
            return OfShape(goal, region.pin(term), region, frozenset(domain.variables), name)
    return None


def as_modulus(goal: Goal) -> OfShape | None:
    """Strong convexity or smoothness with some modulus."""
    match goal:
        case Sequent(Exists(bound, And((Shaped(term, _, domain), *more))), context) if (
            MODULUS in bound.variables
        ):
            region, name = domain.within(context), "smooth" if more else "strongly-convex"
            term = region.pin(substitute(term, {MODULUS: 0}))
            return OfShape(goal, term, region, frozenset(domain.variables), name)
    return None


def witness_at(goal: Sequent, place: Point) -> Step:
    assert isinstance(goal.proposition, Exists)
    return "witness", tuple(num(place[name]) for name in goal.proposition.domain.variables)


def chosen(goal: Sequent, coordinates: tuple[Term, ...]) -> dict[str, Term]:
    """A witness's coordinates by name."""
    assert isinstance(goal.proposition, Exists)
    return dict(zip(goal.proposition.domain.variables, coordinates, strict=True))
