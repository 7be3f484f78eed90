"""Changes of variables that use up a constraint or a root."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from flint import fmpq

from axioms.kernel.algebra import Algebra
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import INFINITY, Interval, meet, plus, point, with_signs
from axioms.kernel.regions import Region
from axioms.kernel.rules.polynomials import conditions_after
from axioms.kernel.signs import NONNEGATIVE, POSITIVE, ZERO, flipped
from axioms.kernel.terms import ONE, Term, mul, num, substitute, var
from axioms.prover import forms
from axioms.prover.polynomials.scatter import scatter
from axioms.prover.polynomials.system import System, relevant_facts
from axioms.prover.signs.substitution import short_range
from axioms.prover.state import Attempt, Proof, Search, Stuck

Then = Callable[[Sign], Proof]


class New(NamedTuple):
    """A new variable: what it stands for, and its range."""

    inner: Term
    interval: Interval


def changed(
    search: Search,
    goal: Sign,
    values: Mapping[str, Term],
    new: Mapping[str, New],
    then: Then,
    used: Term | None = None,
    *,
    keeping: bool = False,
) -> Proof:
    """Put in values for variables. The `used` fact is dropped, unless `keeping` it as it was."""
    region, count = goal.region, len(goal.region.facts)
    box = Region({**region.box, **{name: each.interval for name, each in new.items()}})
    spent = [i for i, (fact, _) in enumerate(region.facts) if fact is used]
    kept = spent if keeping else []
    for index, (term, signs) in list(enumerate(conditions_after(region, values)))[count:]:
        if index - count not in spent and not box.signs(term) <= signs:
            kept = [*kept, index]
    inners, ranges = (tuple(each[i] for each in new.values()) for i in (0, 1))
    step = (tuple(values), tuple(values.values()), tuple(new), inners, ranges, tuple(kept))
    return search.by(goal, "substitution", *step, last=then)


def by_new_roots(search: Search, system: System, then: Then) -> Proof:
    """Write x = u², where the goal or a condition has √x."""
    goal, algebra, degrees = system.goal, system.algebra, dict[str, int]()
    for base, degree in list(algebra.roots.values()):
        if (term := algebra.term(base)).op == "var" and term ** fmpq(1, degree) in system.atoms:
            degrees[term.value] = degree
    if not degrees:
        raise Stuck(goal)
    values, new = {}, {}
    for old, name in zip(sorted(degrees), forms.fresh(goal.region, len(degrees)), strict=True):
        root = var(old) ** fmpq(1, degrees[old])
        values[old], new[name] = (
            var(name) ** degrees[old],
            New(root, short_range(root, goal.region)),
        )
    return changed(search, goal, values, new, then)


def _exact_root(value: fmpq, degree: int) -> Term:
    root = fmpq(value.p.root(degree), value.q.root(degree))
    return num(root) if root**degree == value else num(value) ** fmpq(1, degree)


def homogenisations(search: Search, goal: Sign, then: Then) -> Iterator[Attempt]:
    """A constraint g = h between forms of two degrees says that some root of h/g is 1. With each
    variable multiplied by that, the claim no longer depends on their scale.

    Under an inequality instead, the scale is one more variable, on one side of 1.
    """
    region = goal.region
    for fact, signs in sorted(relevant_facts(goal), key=lambda each: each[1] != ZERO):
        system = System(Sign(fact, region.whole, NONNEGATIVE))
        if any(atom.op != "var" for atom in system.atoms) or len(system.atoms) < 2:
            continue
        p, parts = system.cleared[0], dict[int, dict[tuple[int, ...], fmpq]]()
        for powers, c in p.terms():
            parts.setdefault(int(sum(powers)), {})[powers] = c
        if len(parts) != 2 or _is_unscaled(goal, fact):
            continue
        high, low = (system.ring.from_dict(parts[k]) for k in sorted(parts, reverse=True))
        if high.leading_coefficient() < 0:
            high, low, signs = -high, -low, flipped(signs)
        sides = system.term(high), system.term(-low)
        is_positive = min(*high.coeffs(), *(-low).coeffs()) > 0
        is_cone = all(region.box[name][:2] == (0, INFINITY) for name in fact.names)
        degree = max(parts) - min(parts)
        is_signed = all(region.box[name].signs <= NONNEGATIVE for name in fact.names)
        if (
            (is_signed or degree == 1)
            if signs == ZERO
            else is_positive and is_cone and goal.term.names <= fact.names
        ):
            is_product = len(high) == 1 and low.is_constant() and degree == len(fact.names) > 2
            for turn in (0, 1, -1) if is_product else (0,):
                yield partial(_scaled, search, goal, fact, signs, *sides, degree, turn, then)
            return


def _is_unscaled(goal: Sign, fact: Term) -> bool:
    """Whether the goal is the same when the fact's variables are doubled, so that it is done."""
    doubled = substitute(goal.term, {name: var(name) * 2 for name in fact.names})
    points = scatter(goal.region.whole, goal.term.names)
    return bool(np.allclose(points.values(doubled), points.values(goal.term), equal_nan=True))


def _scaled(
    search: Search,
    goal: Sign,
    fact: Term,
    signs: frozenset[int],
    high: Term,
    low: Term,
    degree: int,
    turn: int,
    then: Then,
) -> Proof:
    """A product abc is fixed by a = x²/(yz) and so on or, with a `turn`, by a = x/y or x/z."""
    region, names = goal.region, sorted(fact.names)
    *fresh, scale = forms.fresh(region, len(names) + 1)
    new: dict[str, New] = {}
    is_open = all(region.box[name].signs == POSITIVE for name in names)
    ratio = low / high
    if (size := ratio * mul(*map(var, names))).op == "num" and size.value > 0 and len(names) > 2:
        if not is_open:
            return by_opening(search, goal, then)
        # With roots of the variables as new ones, the root of their product is a product.
        new = {
            name: New(var(old) ** fmpq(1, degree), with_signs(POSITIVE))
            for name, old in zip(fresh, names, strict=True)
        }
        unit = _exact_root(size.value, degree) / mul(*map(var, fresh))
        values = {old: var(n) ** degree * unit for n, old in zip(fresh, names, strict=True)}
        if turn:
            order, mean = (
                names[::turn],
                (high / low) ** fmpq(1, degree) * _exact_root(size.value, degree),
            )
            for index, (name, old) in enumerate(zip(fresh, order, strict=True)):
                inner = mul(*(var(other) / mean for other in order[index:])) if index else ONE
                new[name] = New(inner, with_signs(POSITIVE))
                following = var(fresh[(index + 1) % degree])
                values[old] = var(name) / following * _exact_root(size.value, degree)
    else:
        values = {name: var(name) * ratio ** fmpq(1, degree) for name in names}
    if signs != ZERO:
        if not is_open:
            return by_opening(search, goal, then)
        span = meet(plus(with_signs(signs), point(fmpq(1))), with_signs(POSITIVE))
        new[scale] = New((high / low) ** fmpq(1, degree), span)
        values = {old: value * var(scale) for old, value in values.items()}
    return changed(search, goal, values, new, then, fact, keeping=not is_open)


def by_opening(search: Search, goal: Sign, then: Then) -> Proof:
    """Take the case that a variable is 0 apart, so that one may divide by it."""
    closed = [n for n in sorted(goal.term.names) if goal.region.box[n].signs == NONNEGATIVE]
    if not closed:
        raise Stuck(goal)
    proof: Proof = []
    edges = []
    for name in closed:
        step = ("cases", var(name), (ZERO, POSITIVE))
        *needs, edge, inner = search.apply(goal, *step)
        assert isinstance(inner, Sign)
        edges.append((step, needs, edge))
        goal = inner
    inside = then(goal)
    for step, needs, edge in edges:
        proof += [step, *(s for need in (*needs, edge) for s in search.prove(need))]
    return proof + inside


class Solution(NamedTuple):
    """An equation as slope·nameᵈᵉᵍʳᵉᵉ = level."""

    name: str
    degree: int
    slope: Term
    level: Term

    @property
    def value(self) -> Term:
        return (self.level / self.slope) ** fmpq(1, self.degree)


def solutions(fact: Term, region: Region) -> list[Solution]:
    """For each variable that has one power in the fact's numerator, the simplest first."""
    algebra, found = Algebra(region.whole), []
    top = algebra.of(fact).top
    for index, atom in list(algebra.atoms.items()):
        powers = {int(each[index]) for each in top.monoms()} - {0}
        others = (other for other in algebra.atoms.values() if other is not atom)
        if atom.op == "var" and len(powers) == 1 and all(atom.value not in t.names for t in others):
            offset = top.subs({index: 0})
            slope = algebra.term((top - offset).subs({index: 1}))
            found.append(Solution(atom.value, powers.pop(), slope, -algebra.term(offset)))
    found.sort(key=lambda each: each.name, reverse=True)
    return sorted(found, key=lambda each: (each.degree > 1, len(each.slope.names)))


def eliminations(search: Search, goal: Sign, then: Then) -> Iterator[Attempt]:
    """Solve an equation for one variable."""
    region = goal.region
    usable = (
        (fact, each)
        for fact, signs in relevant_facts(goal)
        for each in (solutions(fact, region) if signs == ZERO else ())
        if each.degree == 1 or region.box[each.name].signs <= NONNEGATIVE
        if len(scatter(region, each.slope.names).signs(each.slope)) == 1
    )
    for fact, each in islice(usable, 2):
        yield partial(changed, search, goal, {each.name: each.value}, {}, then, fact)
