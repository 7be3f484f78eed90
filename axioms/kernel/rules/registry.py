"""The table of rules, and what they share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, get_type_hints

from axioms.errors import InvalidCertificate
from axioms.kernel.arrays import index, new_name
from axioms.kernel.goals import Defined, Goal, Has, Not, Sign
from axioms.kernel.intervals import INFINITY, MINUS_INFINITY, Interval
from axioms.kernel.regions import Fact, Region
from axioms.kernel.signs import NONNEGATIVE, POSITIVE, ZERO
from axioms.kernel.terms import Term, num, walk

ARB, POLYNOMIALS, Z3 = "Arb intervals", "FLINT polynomials", "Z3"


@dataclass(frozen=True)
class Rule:
    apply: Callable[..., list[Goal]]
    goal: Any  # The kinds of goal that it applies to.
    arguments: tuple[Any, ...]  # The types of what a certificate supplies.
    trusts: tuple[str, ...]  # What it relies on besides exact rationals.
    arrays: bool  # Whether it holds on a region with sizes, indices and arrays too.


RULES: dict[str, Rule] = {}
_Function = TypeVar("_Function", bound=Callable[..., list[Goal]])


def rule(name: str, *trusts: str, arrays: bool = False) -> Callable[[_Function], _Function]:
    """Enter a rule under the name that certificates know it by."""

    def register(function: _Function) -> _Function:
        goal, *arguments, _ = get_type_hints(function).values()
        assert name not in RULES, name
        RULES[name] = Rule(function, goal, tuple(arguments), trusts, arrays)
        return function

    return register


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise InvalidCertificate(otherwise)


def about(goal: Has | Not, *names: str) -> None:
    require(goal.name in names, f"This rule is about {names[0]}, not {goal.name}.")


def fresh(region: Region, *names: str) -> None:
    """The check that comes with every variable that a certificate brings in."""
    require(region.names.isdisjoint(names), "A new variable is not new.")
    require(not any(name.endswith("()") for name in names), "A new variable names a function.")


def defined(term: Term, region: Region, smooth: frozenset[str] = frozenset()) -> Defined:
    """The obligation that comes with every term that a certificate brings in."""
    region.require_declared(term, term.axes)
    parts = walk(term) if region.symbols else ()
    variables = {sub.value for sub in parts if sub.op == "var"} <= region.box.keys()
    require(variables and term.names <= region.names, "A term has a name that the statement lacks.")
    return Defined(term, region, smooth)


def opened(region: Region, length: Term) -> tuple[Region, Term]:
    """A new index into an axis, and the region that declares it. The length must be ≥ 1 there."""
    place = index(new_name(region.names), length)
    return region.extended(symbols=[place]), place


def chosen_facts(region: Region, kept: tuple[int, ...]) -> list[Fact]:
    require(all(0 <= number < len(region.facts) for number in kept), "There is no such fact.")
    return [region.facts[number] for number in kept]


def inside(term: Term, interval: Interval, region: Region) -> list[Sign]:
    """Goals that keep a term's values in an interval."""
    goals = []
    if interval.low is not MINUS_INFINITY:
        goals.append(
            Sign(term - interval.low, region, POSITIVE if interval.low_open else NONNEGATIVE)
        )
    if interval.high is not INFINITY:
        above = POSITIVE if interval.high_open else NONNEGATIVE
        goals.append(Sign(num(interval.high) - term, region, above))
    return goals


def side_of(goal: Sign) -> int:
    """1 or −1, so that the goal asks for that multiple of its term to be ≥ 0, or > 0."""
    require(len(goal.signs - ZERO) == 1, "The sign has no side.")
    return 1 if 1 in goal.signs else -1
