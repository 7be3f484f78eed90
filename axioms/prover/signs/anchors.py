"""Signs that are tight along a curve v = a(others): start on it, and follow the slope in v."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
from flint import fmpq

from axioms.kernel.algebra import Algebra
from axioms.kernel.calculus import derivative, is_affine
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import Infinity
from axioms.kernel.signs import NEGATIVE, NONZERO, POSITIVE, ZERO, Signs
from axioms.kernel.terms import (
    NOUGHT,
    ONE,
    PI,
    Term,
    apply,
    coefficient,
    mul,
    num,
    primitive,
    substitute,
    var,
    walk,
)
from axioms.prover import forms
from axioms.prover.guesses.numeric import Samples, landmarks
from axioms.prover.guesses.patterns import vanishing
from axioms.prover.state import Attempt, Proof, Search, Stuck

_MOST_FACTS, _MOST_GUESSES = 4, 60


class Curves:
    """The curves along which a goal may be tight, as values of one variable."""

    def __init__(self, goal: Sign, name: str, samples: Samples) -> None:
        self.goal, self.name, self.samples = goal, name, samples
        self.slope = derivative(goal.term, name) * (1 if 1 in goal.signs else -1)
        self.slopes = np.sign(samples.values(self.slope))
        self.walls = [at for fact, _ in goal.region.facts for at in forms.roots(fact, name)]
        self._guesses = list(dict.fromkeys([*self.walls, *self._guess()]))[:_MOST_GUESSES]
        self.zeros = vanishing(goal.term, goal.region, name, self._guesses)

    def _guess(self) -> Iterator[Term]:
        goal, name = self.goal, self.name
        interval = goal.region.box[name]
        marks = (*landmarks(goal.term, name), fmpq(0), fmpq(1), fmpq(1, 2))
        yield from (num(mark) for mark in marks if interval.interior.has(mark))
        if goal.region.facts:
            ends = [num(end) for end in interval[:2] if not isinstance(end, Infinity)]
            yield from (*ends, *((wall + end) / 2 for wall in self.walls for end in ends))
        others = [var(other) for other in sorted(goal.term.names - {name})]
        fixed = [
            t for t in walk(goal.term) if name not in t.names and (forms.is_atom(t) or t is PI)
        ]
        for other in others + fixed:
            yield from (other, -other, other * 2, other * -2, other**-1)
        yield from (ONE - other for other in others)

    def turns(self) -> list[Term]:
        """Where the slope is 0."""
        guessed = vanishing(self.slope, self.goal.region, self.name, self._guesses)
        with suppress(TooLarge, ArithmeticError):
            return guessed or list(_solved(self.slope, self.goal, self.name))
        return []

    def sides(self, at: Term) -> frozenset[int]:
        return self.samples.signs(var(self.name) - at) - ZERO

    def leaves(self, at: Term) -> bool:
        """Whether the term moves away from 0 as the variable leaves the curve."""
        gaps = np.sign(self.samples.values(var(self.name) - at))
        is_curve = self.sides(at) and self.samples.are_real(at)
        return bool(is_curve and not (gaps * self.slopes < 0).any())

    def concave_between(self) -> list[Term]:
        """The nearest walls or ends below and above, if the term bends toward 0 between them."""
        box = self.goal.region.box[self.name]
        ends = [*self.walls, *(num(end) for end in box[:2] if not isinstance(end, Infinity))]
        below, above = ([at for at in ends if self.sides(at) == s] for s in (POSITIVE, NEGATIVE))
        if not below or not above or 1 in self.samples.signs(derivative(self.slope, self.name)):
            return []
        low, high = below[0], above[0]
        for at in ends:
            low = at if at in below and -1 not in self.samples.signs(at - low) else low
            high = at if at in above and 1 not in self.samples.signs(at - high) else high
        values = [substitute(self.goal.term, {self.name: at}) for at in (low, high)]
        holds = all(self.samples.signs(value) <= self.goal.signs for value in values)
        return [low, high] if holds and all(map(self.samples.are_real, values)) else []


def _solved(term: Term, goal: Sign, name: str) -> Iterator[Term]:
    """Zeros in closed form, of factors that are linear in the variable, in one invertible function
    of it, or in logarithms."""
    if len(walk(term)) > 120:
        return
    for factor, power in forms.factored(term, goal.region.whole):
        if power > 0 and name in factor.names:
            yield from forms.roots(_unwrapped(factor, goal, name), name)


def _unwrapped(factor: Term, goal: Sign, name: str) -> Term:
    """A term with the same zeros, or fewer, and with one layer of functions taken off."""
    moving = [coefficient(t) for t in forms.addends(factor) if name in t.names]
    rest = factor - sum((t * c for c, t in moving[1:]), moving[0][1] * moving[0][0])
    scale = moving[0][0]
    if all(t.op == "log" and (c / scale).height_bits() < 3 for c, t in moving):
        product = mul(*(t.args[0] ** (c / scale) for c, t in moving))
        algebra = Algebra(goal.region.whole)
        return algebra.expansion(algebra.of(product - apply("exp", -rest / scale)).top)
    if len(moving) == 2 and rest is NOUGHT and not forms.is_algebraic(factor):
        (a, first), (b, second) = moving
        factor = forms.expanded(apply("log", first / second * (-a / b)), goal.region.whole)
    atoms = [t for t in walk(factor, lambda t: not forms.is_atom(t)) if name in t.names]
    for atom in (t for t in atoms if t.op in ("exp", "log", "pow")):
        for value in forms.values_of(atom, factor, name):
            if atom.op != "pow":
                return atom.args[0] - apply("log" if atom.op == "exp" else "exp", value)
            if name not in atom.args[1].names:
                return atom.args[0] - value ** (atom.args[1] ** -1)
    return factor


def _curves(search: Search, goal: Sign, samples: Samples) -> list[Curves]:
    """Those of each variable, shortest derivative first."""
    if search.depth >= 8:
        return []
    search.burn(len(goal.term.names) * (0.5 + len(walk(goal.term)) / 60), goal)
    names = sorted(sorted(goal.term.names), key=lambda n: len(walk(derivative(goal.term, n))))
    return [Curves(goal, name, samples) for name in names]


def from_zeros(search: Search, goal: Sign, samples: Samples) -> Iterator[Attempt]:
    """Follow the slope from a curve of zeros if it keeps its sign, or else cut along the curves."""
    curves = [c for c in _curves(search, goal, samples) if c.zeros]
    usable = [(c.name, at) for c in curves for at in c.zeros if c.leaves(at)]
    yield from (partial(_from_curve, search, goal, *curve) for curve in usable[:2])
    for c in () if usable else curves:
        if ends := c.concave_between():
            yield partial(_between, search, goal, c.name, ends)
            return
    for c in () if usable or len(goal.region.facts) >= _MOST_FACTS else curves:
        for at in c.zeros + c.turns():
            if len(c.sides(at)) == 2:
                yield partial(_cut, search, goal, var(c.name) - at)
                return


def from_extremes(search: Search, goal: Sign, samples: Samples) -> Iterator[Attempt]:
    """Start where the term is nearest to 0 along a variable: on a wall, or where it turns."""
    curves = _curves(search, goal, samples)
    options = chain(
        ((c, at) for c in curves for at in c.walls), ((c, at) for c in curves for at in c.turns())
    )
    for c, at in islice(((c, at) for c, at in options if at not in c.zeros and c.leaves(at)), 2):
        yield partial(_from_curve, search, goal, c.name, at)


def from_two_ends(search: Search, goal: Sign, samples: Samples) -> Iterator[Attempt]:
    """A term that is concave in a variable is least at one of the two ends."""
    for c in _curves(search, goal, samples) if len(goal.term.names) > 1 else ():
        if not c.zeros and (ends := c.concave_between()):
            yield partial(_between, search, goal, c.name, ends)
            return


def _between(search: Search, goal: Sign, name: str, ends: list[Term]) -> Proof:
    return search.by(goal, "between", name, *ends, _kept(goal, name, ends), last=search.deeper)


def _cut(search: Search, goal: Sign, guard: Term) -> Proof:
    return search.by(goal, "cases", guard, (NEGATIVE, ZERO, POSITIVE))


def _from_curve(search: Search, goal: Sign, name: str, at: Term) -> Proof:
    region, gap = goal.region, var(name) - at
    samples = Samples(region, goal.term)
    for upper, end in enumerate(region.box[name][:2]):
        if at.op != "num" and not isinstance(end, Infinity):
            outside = {1 if upper else -1} | ({0} if region.box[name][2 + upper] else set())
            if (seen := samples.signs(at - end)) & outside:
                if len(seen) == 1:
                    raise Stuck(goal)
                return _cut(search, goal, at - end)
    sides = samples.signs(gap) - ZERO
    if len(sides) == 1:
        return _anchored(search, goal, name, at, sides == NEGATIVE)
    weak = goal.signs & ZERO
    step = (
        "cases",
        gap,
        (NEGATIVE | weak, POSITIVE | weak) if weak else (NEGATIVE, ZERO, POSITIVE),
    )
    needed, below, *on, above = search.apply(goal, *step)
    proof = [step, *search.prove(needed), *_anchored(search, below, name, at, True)]
    proof += [step for part in on for step in search.prove(part)]
    return proof + _anchored(search, above, name, at, False)


def _kept(goal: Sign, name: str, ends: list[Term]) -> tuple[int, ...]:
    """The facts that the samples say are true on these curves too, and that say anything more."""
    samples, gaps = Samples(goal.region, goal.term), [primitive(var(name) - at)[1] for at in ends]

    def lasts(fact: Term, signs: Signs) -> bool:
        is_line = signs != NONZERO and is_affine(fact, frozenset({name}))
        there = (samples.signs(substitute(fact, {name: at})) for at in ends)
        return is_line and primitive(fact)[1] not in gaps and all(s <= signs for s in there)

    facts = enumerate(goal.region.facts)
    return tuple(i for i, (fact, signs) in facts if name not in fact.names or lasts(fact, signs))


def _anchored(search: Search, goal: Any, name: str, at: Term, upper: bool) -> Proof:
    there = Samples(goal.region, goal.term).signs(substitute(goal.term, {name: at}))
    step = ("anchor", name, at, upper, 0 in there - goal.signs, _kept(goal, name, [at]))
    return search.by(goal, *step, last=search.deeper)
