"""The quantified goals of statements, with their variables on one region to search."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from axioms.kernel.checker import Step
from axioms.kernel.goals import Goal, Not, Sequent
from axioms.kernel.logic import And, Compare, Domain, Exists, ForAll, Shaped
from axioms.kernel.regions import Region
from axioms.kernel.rules.moduli import MODULUS, slack
from axioms.kernel.signs import Signs
from axioms.kernel.terms import NOUGHT, ONE, Term, add, num, substitute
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
    """A property with some modulus."""
    match goal:
        case Sequent(Exists(bound, And((Shaped(term, _, domain), *more))), context) if (
            MODULUS in bound.variables
        ):
            region, name = domain.within(context), "smooth" if more else "strongly-convex"
            term = region.pin(substitute(term, {MODULUS: 0}))
            return OfShape(goal, term, region, frozenset(domain.variables), name)
        case Sequent(Exists(bound, ForAll(both, Compare(gap, _))), context) if (
            MODULUS in bound.variables
        ):
            if slope := as_lipschitz(gap, region := both.within(context)):
                return OfShape(goal, slope.term, region, frozenset(slope.other), "lipschitz")
    return None


class Lipschitz(NamedTuple):
    """f(x) − f(x′) ≤ m·‖x − x′‖, with the `other` point's coordinates by the names of x."""

    term: Term
    other: dict[str, Term]
    modulus: Term


def as_lipschitz(gap: Term, region: Region) -> Lipschitz | None:
    """The parts of a term that is the slack in that inequality."""
    variables = Domain.of(region, region.names).variables
    other = {name: variables[f"{name}′"] for name in variables if f"{name}′" in variables}
    if not other:
        return None
    place = {variables[name]: copy for name, copy in other.items()}
    if any(x.op != copy.op or x.args != copy.args for x, copy in place.items()):
        return None
    copies = {f"{name}′" for name in other}
    term = -add(*(t for t in (gap.args if gap.op == "add" else ()) if not t.names & copies))
    modulus = (gap - slack(term, place, NOUGHT)) / slack(NOUGHT, place, ONE)
    fits = not modulus.names & {*other, *copies} and slack(term, place, modulus) is gap
    return Lipschitz(term, other, modulus) if fits else None


def witness_at(goal: Sequent, place: Point) -> Step:
    assert isinstance(goal.proposition, Exists)
    return "witness", tuple(num(place[name]) for name in goal.proposition.domain.variables)


def chosen(goal: Sequent, coordinates: tuple[Term, ...]) -> dict[str, Term]:
    """A witness's coordinates by name."""
    assert isinstance(goal.proposition, Exists)
    return dict(zip(goal.proposition.domain.variables, coordinates, strict=True))
