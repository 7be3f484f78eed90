"""Strong convexity and smoothness, whose definitions have a modulus m."""

from collections.abc import Iterable
from dataclasses import replace

from flint import fmpq

from axioms.kernel.arrays import squared_norm
from axioms.kernel.goals import Goal, Not
from axioms.kernel.intervals import INFINITY, Interval, with_signs
from axioms.kernel.logic import And, Domain, Exists, Proposition, Shaped
from axioms.kernel.rules.registry import about, fresh, require, rule
from axioms.kernel.signs import POSITIVE
from axioms.kernel.terms import Term, add, var

MODULUS = "#m"


def with_modulus(name: str, term: Term, variables: Iterable[Term], m: Term) -> list[Term]:
    """The terms that are convex when f is "strongly-convex", or "smooth", with the modulus m."""
    bowl = add(*map(squared_norm, variables)) * m / 2
    return [term - bowl] if name == "strongly-convex" else [bowl + term, bowl - term]


def some_modulus(name: str, term: Term, domain: Domain) -> Proposition:
    """There is a modulus above 0. It may depend on the parameters."""
    terms = with_modulus(name, term, domain.variables.values(), var(MODULUS))
    convex = And(tuple(Shaped(each, "convex", domain) for each in terms))
    return Exists(Domain(((MODULUS, with_signs(POSITIVE)),)), convex)


@rule("no_modulus", arrays=True)
def no_modulus(goal: Not, name: str, index: int) -> list[Goal]:
    """A modulus that works for smoothness still works when raised, and one for strong convexity
    when lowered. So none works if, for every k ≥ 1, the modulus k or 1/k fails.

    `name` spells k, and `index` chooses among the terms that would have to be convex.
    """
    about(goal, "strongly-convex", "smooth")
    fresh(goal.region.extended(symbols=goal.arrays), name)
    m = var(name) ** (1 if goal.name == "smooth" else -1)
    terms = with_modulus(goal.name, goal.term, goal.domain.variables.values(), m)
    require(0 <= index < len(terms), "There is no such term.")
    region = goal.region.extended({name: Interval(fmpq(1), INFINITY, False, True)})
    return [replace(goal, term=terms[index], region=region, name="convex")]
