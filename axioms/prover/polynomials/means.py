"""Sums of roots, by Jensen's inequality with weights. That is Hölder's, or Cauchy and Schwarz's."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations_with_replacement, islice, permutations, product
from typing import NamedTuple

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from axioms.kernel.clock import tick
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import with_signs
from axioms.kernel.rules.registry import side_of
from axioms.kernel.signs import NONNEGATIVE, POSITIVE
from axioms.kernel.terms import (
    ONE,
    Term,
    add,
    mul,
    substitute,
    var,
    walk,
)
from axioms.prover import forms
from axioms.prover.guesses.numeric import Floats
from axioms.prover.polynomials.scatter import Scatter, scatter
from axioms.prover.state import Attempt, Proof, Search

Then = Callable[[Sign], Proof]
Whole = NDArray[np.intp]
Moves = dict[str, Term]
_MOST_FACTORS, _MOST_FORMS = 4, 700


class Radical(NamedTuple):
    """factor·radicand^(1/k), for the k of its sum."""

    factor: Term
    radicand: Term


def _radical(term: Term, k: int) -> Radical:
    parts = forms.powers(term)
    return Radical(
        mul(*(base**n for base, n in parts if n.q == 1 or not base.names)),
        mul(*(base ** (n * k) for base, n in parts if n.q != 1 and base.names)),
    )


def _degree(term: Term) -> int:
    return math.lcm(*(int(n.q) for base, n in forms.powers(term) if base.names))


def renamings(names: frozenset[str]) -> Iterator[Moves]:
    """The rotations of the variables, and then their other permutations."""
    order = sorted(names)
    rotations = [tuple(order[i:] + order[:i]) for i in range(len(order))]
    for images in dict.fromkeys([*rotations, *islice(permutations(order), 120)]):
        yield dict(zip(order, map(var, images), strict=True))


def _forms(names: frozenset[str], fixing: list[Moves]) -> Iterator[tuple[list[Term], Whole]]:
    """Sums of monomials that these renamings keep, with small whole coefficients for them."""
    yield [ONE], np.ones((1, 1), int)
    variables = list(map(var, sorted(names)))
    for degree, extra in ((1, []), (1, [ONE]), (2, [])):
        plain = [mul(*choice) for choice in combinations_with_replacement(variables, degree)]
        orbits = (add(*{substitute(m, moves) for moves in fixing}) for m in plain)
        basis = [*dict.fromkeys(orbits), *extra]
        if (count := min(13, int(_MOST_FORMS ** (1 / len(basis))))) > 1:
            rows = [row for row in product(range(count), repeat=len(basis)) if math.gcd(*row) == 1]
            yield basis, np.array([row for row in rows if not extra or row[-1]])


class _Sum:
    """Radicals that are added to the rest, or with `sign` −1 taken from it.

    Any t > 0 writes c·v^(1/k) as (c/t)·(v·tᵏ)^(1/k): a weight times a function of a point. Jensen's
    inequality loses little if the points are nearly equal, so the search is for such a t.
    """

    def __init__(self, goal: Sign, addends: list[Term], sign: int, points: Scatter) -> None:
        self.goal, self.sign, self.points = goal, sign, points
        self.k = math.lcm(*map(_degree, addends))
        self.radicals = [_radical(addend * sign, self.k) for addend in addends]
        self.rest = goal.term * side_of(goal) - add(*addends)
        moves, first = list(renamings(goal.term.names)), addends[0]
        images = [substitute(first, each) for each in moves]
        self.fixing = [each for each, image in zip(moves, images, strict=True) if image is first]
        self.moves = [moves[images.index(addend)] for addend in addends if addend in images]

    def _values(self, term: Term) -> Floats:
        """One row for each radical."""
        return np.array([self.points.values(substitute(term, moves)) for moves in self.moves])

    def _passing(self, choices: int, ts: Callable[[Whole, slice], Floats]) -> Whole:
        """Which choices of t keep the claim true at all the points. Most fail at the first few."""
        k, sign, values = self.k, self.sign, self.points.values
        factors = np.array([values(radical.factor) for radical in self.radicals])
        radicands = np.array([values(radical.radicand) for radical in self.radicals])
        rest, left, start = values(self.rest), np.arange(choices), 0
        while left.size and start < self.points.size:
            tick()
            part = slice(start, start := 2 * start + 4)
            with np.errstate(all="ignore"):
                t = ts(left, part)
                weights = factors[:, part] / t
                at = (radicands[:, part] * t**k) ** -sign
                total = weights.sum(axis=1)
                bound = total * ((weights * at).sum(axis=1) / total) ** (-sign / k)
                left = left[~(rest[part] + sign * bound < -1e-10 * bound).any(axis=1)]
        return left

    def _allows(self, ts: list[Term]) -> bool:
        rows = np.array([self.points.values(t) for t in ts])[None]
        return bool(self._passing(1, lambda _, part: rows[:, :, part]).size)

    def _simplest(self, bases: list[Term], basis: list[Term], rows: Whole) -> Iterator[Term]:
        """The first radical's t, as powers of its own factors and of one form."""
        exponents = np.array(list(product((0, 1, -1), repeat=len(bases))), int)
        products = np.ones((len(exponents), len(self.moves), self.points.size))
        for base, column in zip(bases, exponents.T, strict=True):
            products *= self._values(base) ** column[:, None, None]
        columns = np.array([self._values(part) for part in basis])
        which, form, power = np.indices((len(exponents), len(rows), 2)).reshape(3, -1)

        def ts(left: Whole, part: slice) -> Floats:
            sums = np.tensordot(rows, columns[:, :, part], 1)
            both = np.array([1 / sums, sums])
            return products[which[left], :, part] * both[power[left], form[left]]

        left = self._passing(len(which), ts)
        sizes = abs(exponents) @ np.array([len(walk(base)) for base in bases]) / 4
        costs = sizes[which[left]] + np.log1p(rows[form[left]]).sum(axis=1)
        for choice in left[np.argsort(costs, kind="stable")][:2]:
            total = add(*(t * int(c) for t, c in zip(basis, rows[form[choice]], strict=True)))
            powers = (t ** int(n) for t, n in zip(bases, exponents[which[choice]], strict=True))
            yield mul(total ** (1 if power[choice] else -1), *powers)

    def multipliers(self) -> Iterator[tuple[Term, ...]]:
        """Each choice of a t for every radical that the points allow, the simplest first."""
        if len(self.moves) < len(self.radicals):
            plain = [ONE] * len(self.radicals), [each.factor for each in self.radicals]
            yield from map(tuple, filter(self._allows, plain))
            return
        own = dict.fromkeys(base for part in self.radicals[0] for base, _ in forms.powers(part))
        bases = [t for t in own if t.names and self.goal.region.signs(t) == POSITIVE]
        for basis, rows in _forms(self.goal.term.names, self.fixing):
            for t in self._simplest(bases[:_MOST_FACTORS], basis, rows):
                yield tuple(substitute(t, moves) for moves in self.moves)

    def step(self, ts: tuple[Term, ...]) -> tuple[object, ...]:
        k, sign, (name,) = self.k, self.sign, forms.fresh(self.goal.region)
        weights = tuple(each.factor / t for each, t in zip(self.radicals, ts, strict=True))
        points = tuple(
            (each.radicand * t**k) ** -sign for each, t in zip(self.radicals, ts, strict=True)
        )
        outer, total = var(name) ** fmpq(-sign, k) * sign, add(*weights)
        mean = add(*(weight * at for weight, at in zip(weights, points, strict=True))) / total
        rest = self.rest + total * substitute(outer, {name: mean})
        interval = with_signs(POSITIVE if sign > 0 else NONNEGATIVE)
        return "weighted_jensen", outer, name, interval, weights, points, rest


def attempts(search: Search, goal: Sign, then: Then) -> Iterator[Attempt]:
    points = scatter(goal.region, goal.term.names)
    addends = [t for t in forms.addends(goal.term * side_of(goal)) if _degree(t) > 1]
    for sign in (-1, 1) if points.size > 20 else ():
        alike = [addend for addend in addends if points.signs(addend) == {sign}]
        if len(alike) > 1:
            search.burn(20, goal)
            radicals = _Sum(goal, alike, sign, points)
            for ts in islice(radicals.multipliers(), 5):
                yield partial(search.by, goal, *radicals.step(ts), last=then)
