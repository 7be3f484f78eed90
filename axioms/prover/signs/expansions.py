"""Signs near an end of a variable's range, by expansions with remainders.

Each function is replaced by the first terms of its series, and a new bounded variable for the last
coefficient. What cancels then cancels exactly, and the largest term that is left gives the sign.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from flint import fmpq

from axioms.kernel.calculus import derivative
from axioms.kernel.checker import Step
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import Interval, hull, point, with_signs
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import inside
from axioms.kernel.rules.tight import expansion
from axioms.kernel.signs import NEGATIVE, POSITIVE, ZERO, Signs
from axioms.kernel.terms import NOUGHT, ONE, PI, Term, add, apply, replace, var, walk
from axioms.prover import forms
from axioms.prover.guesses.numeric import ball_at, centre, middle
from axioms.prover.signs.bisection import cover, with_lemmas
from axioms.prover.signs.growth import End, Leading, Unclear
from axioms.prover.signs.substitution import short_range
from axioms.prover.state import Proof, Search, Stuck

_ORDERS = (2, 3, 4, 6, 8, 11)
_MOST_STEPS, _MOST_HALVINGS = 24, 48
Bounder = Callable[[Search, Sign], Proof]
# For z > 0, f(∞) − f(z) is weight(z)·Σ cₖ/z²ᵏ⁺¹, and the remainder is less than the next term.
_TAILS: dict[str, tuple[Callable[[Term], Term], Callable[[int], fmpq]]] = {
    "atan": (lambda z: ONE, lambda k: fmpq((-1) ** k, 2 * k + 1)),
    "erf": (
        lambda z: apply("exp", -(z**2)) / PI ** fmpq(1, 2),
        lambda k: fmpq(math.prod(range(1, 2 * k, 2)), (-2) ** k),
    ),
}


@dataclass(frozen=True)
class Eventually:
    """Within `reach` of an end, the steps turn a term into scale·rest, and the rest has `sign`."""

    end: End
    term: Term  # In the distance from the end.
    reach: fmpq
    sign: Signs
    steps: tuple[Step, ...]
    rest: Term
    bounders: Mapping[Step, Bounder]  # For a step that names a subterm, how to bound that.

    def prove(self, search: Search, goal: Sign, at: Term | None = None) -> Proof:
        """The goal's variable stays within reach of the end, or is fixed `at` one such distance."""
        end = self.end
        span = Interval(fmpq(0), self.reach, True)
        change = ("generalise", self.term, end.name, at or end.distance, span)
        return self._follow(search, goal, (change, *self.steps))

    def _follow(self, search: Search, goal: Sign, steps: tuple[Step, ...]) -> Proof:
        if not steps:
            return with_lemmas(search, goal, (self.rest,), (self.sign,))
        if steps[0] in self.bounders:
            *_, named, bounds = steps[0]
            for need in inside(named, bounds, goal.region):
                if not need.region.signs(need.term) <= need.signs:
                    search.remember(need, self.bounders[steps[0]](search, need))
        return search.by(goal, *steps[0], last=lambda g: self._follow(search, g, steps[1:]))


def _for_every_z(remainder: Term, z: Term, inner: Term, search: Search, need: Sign) -> Proof:
    """A tail's remainder is bounded for every z > 0, which is easier to see than for z(t)."""
    here = replace(remainder, {z: inner})
    side = 1 if (need.term - here).op == "num" else -1
    outer = need.term + (remainder - here) * side
    return search.by(need, "generalise", outer, z.value, inner, with_signs(POSITIVE))


def _at_reach(name: str, search: Search, need: Sign) -> Proof:
    return search.by(need, "face", name, True, False)


class _Plan:
    """The steps that expand every atom to one order, on ever shorter ranges as they require."""

    def __init__(self, search: Search, goal: Sign, end: End, order: int) -> None:
        self.search, self.end, self.order = search, end, order
        region = Region({**goal.region.box, end.name: Interval(fmpq(0), end.reach, True)})
        self.goal = goal.on(region, end.in_distance(goal.term))
        self.steps: list[Step] = []
        self.bounders: dict[Step, Bounder] = {}
        self._left_alone: set[Term] = set()

    def leading(self) -> Leading:
        while atom := next(filter(self._is_open, walk(self.goal.term)), None):
            self._expand(atom)
        return self.end.leading(self.goal.term)

    def finish(self) -> Eventually:
        end, start = self.end, self.goal.term
        leading = self.leading()
        has_limit = leading.limit.names <= self.goal.region.box.keys()
        if has_limit and len(self.goal.region.signs(leading.limit)) > 1 and end.sign(leading.limit):
            raise Unclear
        scales = {v: g for g, v in end.contested.items() if v.value in leading.rest.names}
        slopes = [end.spelled(end.leading(derivative(g, end.name)).rest) for g in scales.values()]
        for _ in range(_MOST_HALVINGS):
            region = self.goal.region
            there = region.within(end.name, point(self._reach))
            tops = {v: short_range(end.scale(growth), there).high for v, growth in scales.items()}
            box = {v.value: Interval(fmpq(0), top, True) for v, top in tops.items()}
            sign = Region(region.box | box).signs(leading.rest)
            if sign in (POSITIVE, NEGATIVE) and all(region.signs(s) == POSITIVE for s in slopes):
                rest = self._factor(
                    leading, {v: (end.scale(g), box[v.value]) for v, g in scales.items()}
                )
                return Eventually(
                    end, start, self._reach, sign, tuple(self.steps), rest, self.bounders
                )
            if not end.sign(leading.limit) and self._reach < end.reach / 8:
                break
            self._halve()
        raise Unclear

    def _factor(self, leading: Leading, scales: dict[Term, tuple[Term, Interval]]) -> Term:
        """Draw out the largest scale. Each contested one rises with t, and is named and bounded."""
        values = {v: scale for v, (scale, _) in scales.items()}

        def product() -> Term:
            rest = replace(leading.rest, values)
            return forms.product([(self.end.scale(leading.growth), 1), (rest, 1)])

        self._take("rewrite", self.goal.term, product())
        for v, (scale, bounds) in scales.items():
            (name,) = forms.fresh(self.goal.region)
            values[v] = var(name)
            self._take("generalise", product(), name, scale, bounds)
            self.bounders[self.steps[-1]] = partial(_at_reach, self.end.name)
        return replace(leading.rest, values)

    @property
    def _reach(self) -> fmpq:
        return fmpq(self.goal.region.box[self.end.name].high)

    def _halve(self) -> None:
        shorter = Interval(fmpq(0), self._reach / (2 if self._reach > fmpq(1, 256) else 8))
        self.goal = self.goal.on(self.goal.region.within(self.end.name, shorter))

    def _take(self, *step: Any) -> None:
        if len(self.steps) > _MOST_STEPS:
            raise Unclear
        self.search.burn(len(walk(self.goal.term)) / 100, self.goal)
        self.steps.append(step)
        self.goal = self.search.apply(self.goal, *step)[-1]  # type: ignore[assignment]

    def _is_open(self, term: Term) -> bool:
        end = self.end
        if end.name not in term.names or not forms.is_atom(term):
            return False
        return term not in self._left_alone and term not in end.spellings and not end.is_scale(term)

    def _expand(self, atom: Term) -> None:
        settled, new = self.end.is_settled(atom), self.end.reduced(atom)
        if new is not atom:
            self._take("rewrite", atom, new)
        if settled and self._is_open(new):
            argument = self.end.leading(new.args[0])
            if argument.trend > 0 and new.op in _TAILS:
                self._tail(new, self.end.sign(argument.limit))
            elif argument.trend <= 0 and argument.limit.names <= self.end.place.keys():
                self._taylor(new, NOUGHT if argument.trend else argument.limit)
            else:
                self._left_alone.add(new)

    def _taylor(self, atom: Term, at: Term) -> None:
        (name,) = forms.fresh(self.goal.region)
        order = math.ceil(self.order / max(1, self.end.order(atom.args[0] - at)))
        outer, last, _ = expansion(atom, at, order, name)
        for _ in range(_MOST_HALVINGS // 4):
            region = self.goal.region
            span = hull(short_range(atom.args[0], region), short_range(at, region))
            line = Region({**region.box, name: span})
            bounds = short_range(last, line)
            if span.is_bounded and bounds.is_bounded and forms.is_smooth(outer, line, name):
                self._take("taylor", atom, at, order, span, name, bounds)
                self.end.place[name] = middle(bounds)
                return
            self._halve()
        raise Unclear

    def _tail(self, atom: Term, side: int) -> None:
        (weight, coefficient), count = _TAILS[atom.op], self.order // 2
        inner, top = atom.args[0] * side, FUNCTIONS[atom.op].limits[1]
        for _ in range(_MOST_HALVINGS):
            if self.goal.region.signs(inner) != POSITIVE:
                self._halve()
        assert isinstance(top, Term)
        (name,) = forms.fresh(self.goal.region)
        z, last = var(name), coefficient(count)
        series = add(*(z ** (-2 * k - 1) * coefficient(k) for k in range(count)))
        remainder = ((top - apply(atom.op, z)) / weight(z) - series) * z ** (2 * count + 1)
        known = replace(series, {z: inner}) + z * inner ** (-2 * count - 1)
        outer = replace(self.goal.term, {atom: (top - weight(inner) * known) * side})
        bounds = Interval(min(last, fmpq(0)), max(last, fmpq(0)))
        self._take("generalise", outer, name, replace(remainder, {z: inner}), bounds)
        self.bounders[self.steps[-1]] = partial(_for_every_z, remainder, z, inner)
        self.end.place[name] = middle(bounds)


def eventually(search: Search, goal: Sign, name: str, upper: bool) -> Eventually:
    """The sign that the term keeps near one end, found at the lowest order that shows it."""
    for order in _ORDERS:
        with suppress(Unclear):
            return _Plan(search, goal, End(goal.region, name, upper), order).finish()
    raise Stuck(goal)


def limit_at(search: Search, term: Term, region: Region, name: str, upper: bool) -> Term:
    """A guess at the term's finite limit at one end, in closed form."""
    goal = Sign(term, region, POSITIVE)
    for order in _ORDERS[:4]:
        with suppress(Unclear):
            leading = _Plan(search, goal, End(region, name, upper), order).leading()
            if leading.trend < 0:
                return NOUGHT
            if not leading.trend and leading.limit.names <= region.box.keys():
                return leading.limit
    raise Stuck(goal)


def by_expansions(search: Search, goal: Sign, name: str, ends: tuple[bool, ...]) -> Proof:
    """Expand at each of these ends of a variable's range, and cover what lies between."""
    if not ends:
        return cover(search, goal, roomy=True)
    upper, interval = ends[0], goal.region.box[name]
    found = eventually(search, goal, name, upper)
    at = found.end.at(found.reach)
    if not found.sign <= goal.signs:
        raise Stuck(goal, centre(goal.region) | {name: at}, false=True)
    step = ("split", name, at)
    halves: list[Any] = search.apply(goal, *step)
    near, far = halves[upper], halves[not upper]
    local = partial(found.prove, search)
    if interval[2 + upper]:
        proof = local(near)
    else:
        parts = (ZERO, NEGATIVE if upper else POSITIVE)
        proof = search.by(near, "cases", var(name) - interval[upper], parts, last=local)
    rest = by_expansions(search, far, name, ends[1:])
    return [step, *rest, *proof] if upper else [step, *proof, *rest]


def hard_ends(goal: Sign, name: str) -> tuple[bool, ...]:
    """The ends that enclosures cannot reach: infinite ones, singular ones, and those at a zero."""
    place = centre(goal.region)

    def is_hard(end: Any) -> bool:
        value = ball_at(goal.term, place | {name: end}) if isinstance(end, fmpq) else 0
        return not (value > 0 or value < 0)

    return tuple(upper for upper in (False, True) if is_hard(goal.region.box[name][upper]))
