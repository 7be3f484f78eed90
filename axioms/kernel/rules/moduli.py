"""Strong convexity, smoothness and Lipschitz continuity, whose definitions have a modulus m."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from flint import fmpq

from axioms.kernel.arrays import over, shape, squared_norm
from axioms.kernel.goals import ConvexRegion, Goal, Not, Sign
from axioms.kernel.intervals import INFINITY, Interval, with_signs
from axioms.kernel.logic import And, Compare, Domain, Exists, ForAll, Proposition, Shaped
from axioms.kernel.rules.arrays.segments import directional, with_directions
from axioms.kernel.rules.registry import about, defined, fresh, require, rule
from axioms.kernel.rules.witnesses import located
from axioms.kernel.signs import NONNEGATIVE, POSITIVE
from axioms.kernel.terms import HALF, Term, add, entry, node, var
from axioms.kernel.terms import replace as put_for

MODULUS = "#m"


def with_modulus(name: str, term: Term, variables: Iterable[Term], m: Term) -> list[Term]:
    """The terms that are convex when f is "strongly-convex", or "smooth", with the modulus m."""
    bowl = add(*map(squared_norm, variables)) * m / 2
    return [term - bowl] if name == "strongly-convex" else [bowl + term, bowl - term]


def slack(term: Term, other: Mapping[Term, Term], m: Term) -> Term:
    """m·‖x − x′‖ − (f(x) − f(x′)), for the `other` point x′."""
    gaps = (
        over("table", shape(x), lambda *at, x=x: entry(x, *at) - entry(other[x], *at))
        for x in other
    )
    return m * add(*map(squared_norm, gaps)) ** HALF - term + put_for(term, other)


def has_modulus(name: str, term: Term, domain: Domain, m: Term) -> Proposition:
    """For "lipschitz", one side of |f(x) − f(x′)| is enough: x and x′ may change places."""
    variables = domain.variables
    if name != "lipschitz":
        terms = with_modulus(name, term, variables.values(), m)
        return And(tuple(Shaped(each, "convex", domain) for each in terms))
    other = {
        x: node("array", x.args, replace(x.value, name=f"{name}′")) if x.axes else var(f"{name}′")
        for name, x in variables.items()
    }
    both = Domain(
        (*domain.ranges, *((f"{name}′", interval) for name, interval in domain.ranges)),
        (*domain.conditions, *((put_for(t, other), signs) for t, signs in domain.conditions)),
        (*domain.symbols, *(other[symbol] for symbol in domain.symbols)),
    )
    return ForAll(both, Compare(slack(term, other, m), NONNEGATIVE))


def some_modulus(name: str, term: Term, domain: Domain) -> Proposition:
    """There is a modulus above 0. It may depend on the parameters."""
    positive = Domain(((MODULUS, with_signs(POSITIVE)),))
    return Exists(positive, has_modulus(name, term, domain, var(MODULUS)))


@rule("lipschitz", "the mean value inequality", arrays=True)
def lipschitz(
    goal: Sign, function: Term, names: tuple[str, ...], other: tuple[Term, ...], m: Term
) -> list[Goal]:
    """If the region is convex as these names move, and on it the function is smooth with slopes at
    most m, then f(x) − f(x′) ≤ m·‖x − x′‖ for the `other` point x′ of the region."""
    region, moving = goal.region, frozenset(names)
    domain = Domain.of(region, moving, (fact for fact in region.facts if fact[0].names & moving))
    require(domain.variables.keys() == moving and not m.names & moving, "The wrong names move.")
    goals, place = located(domain, region, other)
    goals += [ConvexRegion(region, moving)] * bool(domain.conditions)
    goals += [defined(function, region, moving), defined(m, region), Sign(m, region, NONNEGATIVE)]
    wider, directions = with_directions(region, moving)
    room = (
        m**2 * add(*map(squared_norm, directions.values())) - directional(function, directions) ** 2
    )
    known = region.assume(slack(function, place, m), NONNEGATIVE)
    return [*goals, Sign(room, wider, NONNEGATIVE), goal.on(known)]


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
