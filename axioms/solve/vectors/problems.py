"""A term to minimise over an array, and what is found about it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

from axioms.kernel.arrays import bind, shape
from axioms.kernel.calculus import derivative
from axioms.kernel.goals import Goal, Sequent, Sign
from axioms.kernel.logic import Compare, Domain, Exists, Or
from axioms.kernel.regions import Region
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.rules.registry import opened
from axioms.kernel.signs import POSITIVE, ZERO
from axioms.kernel.statements.answers import ALONG, INFINITE
from axioms.kernel.terms import NOUGHT, Term, add, entry, node, sides, substitute, var, walk
from axioms.prover.arrays import facts, forms
from axioms.prover.arrays.samples import signs_seen
from axioms.prover.forms import addends
from axioms.prover.state import Attempt, Proof, Search, Stuck
from axioms.solve.tactics import with_step


@dataclass(frozen=True)
class Problem:
    """The infimum of f + `tilt` over the array x in the domain, for all values in the context."""

    f: Term
    tilt: Term
    x: Term
    domain: Domain
    context: Region
    side: int = 1  # It is −1 if the answer is minus the infimum.

    @property
    def term(self) -> Term:
        return self.f + self.tilt

    @cached_property
    def _opened(self) -> tuple[Region, tuple[Term, ...]]:
        region, places = self.domain.within(self.context), tuple[Term, ...]()
        for length in shape(self.x):
            region, place = opened(region, length)
            places += (place,)
        return region, places

    @property
    def region(self) -> Region:
        """The context and the domain, with an index into each axis."""
        return self._opened[0]

    @property
    def places(self) -> tuple[Term, ...]:
        return self._opened[1]

    @property
    def entry(self) -> Term:
        return entry(self.x, *self.places)

    def over(self, op: str, body: Term) -> Term:
        """The sum, the maximum or the table of a term, as the places run over the array."""
        for place in reversed(self.places):
            is_same = op == "sum" and place not in body.symbols
            body = body * place.args[0] if is_same else bind(op, place, body)
        return body

    def moving(self, term: Term) -> list[Term]:
        return [atom for atom in atoms_of(term) if self.x in atom.symbols]

    def by_entry(self, term: Term) -> tuple[Term, Term] | None:
        """(g, c), if the term is c plus the sum of g, which has no other entry of x."""
        each, rest = term, NOUGHT
        for place in self.places:
            sums = [t for t in self.moving(each) if t.op == "sum" and t.args[0] is place.args[0]]
            weights = forms.linear_in(each, sums, self.region)
            fixed = forms.put(each, dict.fromkeys(weights, NOUGHT))
            if self.moving(add(fixed, *weights.values())):
                return None
            each = forms.each_of(weights, place, NOUGHT if each is term else fixed)
            rest = fixed if place is self.places[0] else rest
        return (each, rest) if set(self.moving(each)) <= {self.entry} else None

    def as_quadratic(self, each: Term) -> tuple[Term, Term, Term] | None:
        """(q, w, c), if a summand is q·x²/2 + w·x + c in the entry x."""
        plain = forms.Plain(each, self.region)
        if self.entry not in plain.variables:
            return NOUGHT, NOUGHT, each
        name = plain.variables[self.entry].value
        if (slope := forms.slope(plain.term, name)) is None:
            return None
        if name in (second := derivative(slope, name)).names:
            return None
        q, w, c = (plain.back(substitute(t, {name: 0})) for t in (second, slope, plain.term))
        return q, w, c


class Ray(NamedTuple):
    """At s times the `direction`, an array, the term is at most `start` − s·`rate`."""

    direction: Term
    rate: Term
    start: Term = NOUGHT


Tactic = Callable[[Search, Any], Proof]


@dataclass(frozen=True)
class Solution:
    """An infimum, whose cases may be −∞, with the tactics that its goals need.

    `point` attains it where it is finite, if there is one. `sign` is tried first on a `Sign`, and
    `otherwise` on a goal that asks for a point.
    """

    problem: Problem
    value: Term
    point: Term | None
    sign: Tactic | None = None
    rays: Sequence[Ray] = ()
    otherwise: Tactic | None = None
    count: Term | None = None  # A sum that must be known to be positive, for the point to exist.

    def prove(self, search: Search, goal: Goal) -> Proof:
        attempts: Iterator[Attempt] | list[Attempt]
        if isinstance(goal, Sequent):
            attempts = self._reaching(search, goal)
        elif isinstance(goal, Sign) and goal.region.signs(goal.term) - goal.signs:
            tactics = (self._outer_cases, self.sign, Search.prove, by_one_entry)
            attempts = [partial(tactic, search, goal) for tactic in tactics if tactic]
        else:
            return search.prove(goal)
        return search.known(goal) or search.remember(goal, search.first(goal, attempts, 0.9))

    def _outer_cases(self, search: Search, goal: Sign) -> Proof:
        """A user's formula may choose between whole arrays, which no sum can be drawn out of."""
        for part in walk(goal.term):
            if (
                part.op == "if"
                and part.loose
                and not part.args[0].loose
                and not part.args[0].symbols & {self.problem.x, *self.problem.places}
            ):
                guard, options = sides(part)
                step = ("cases", guard, tuple(signs for signs, _ in options))
                return with_step(search, goal, step, partial(self.prove, search))
        raise Stuck(goal)

    def _reaching(self, search: Search, goal: Sequent) -> Iterator[Attempt]:
        claim, each = goal.proposition, partial(self.prove, search)
        if isinstance(claim, Or):
            yield partial(with_step, search, goal, ("choose", int(self.point is None)), each)
            return
        assert isinstance(claim, Exists) and isinstance(claim.body, Compare)
        if self.count and goal.region.signs(self.count) != POSITIVE:
            yield partial(with_step, search, goal, ("cases", self.count, (POSITIVE,)), each)
            return
        if 0 in claim.body.signs and self.point:
            yield partial(with_step, search, goal, ("witness", (self.point,)), each)
            return
        s = var(ALONG)
        bound = add(
            *(t for t in addends(claim.body.term) if any(n.startswith("#") for n in t.names))
        )
        for direction, rate, start in self.rays:
            if signs_seen(rate, goal.region) - ZERO == {1}:
                path = self.problem.over("table", entry(direction, *self.problem.places) * s)
                step = ("approach", ALONG, (path,), s, rate - (start + bound) / s)
                yield partial(with_step, search, goal, step, each)
        if self.otherwise:
            yield partial(self.otherwise, search, goal)


def by_one_entry(search: Search, goal: Sign) -> Proof:
    """The entry that attains a maximum, of the term or of the last fact, counts in a sum."""
    parts = (*walk(goal.term), *(atoms_of(goal.region.facts[-1][0]) if goal.region.facts else ()))
    largest, sums = [t for t in parts if t.op == "sup" and not t.loose], atoms_of(goal.term)
    if not largest or len(sums) != 1 or sums[0].op != "sum":
        raise Stuck(goal)
    proof, known = facts.after(search, goal, [("attained", largest[0])])
    (place,) = known.region.symbols - goal.region.symbols
    more, known = facts.after(search, known, [("one_term", sums[0], place)])
    return proof + more + search.by(known, "abstract", facts.relevant(known))


def unless(guards: Sequence[tuple[Term, frozenset[int]]], value: Term) -> Term:
    """−∞ where one of the guards has its signs, and otherwise the value."""
    for guard, signs in reversed(guards):
        value = node("if", (guard, -INFINITE, value), signs)
    return value
