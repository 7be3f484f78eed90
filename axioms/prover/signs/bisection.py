"""Signs by cutting the box: enclosures where a claim has room, faces where it is tight."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
from flint import arb, fmpq

from axioms.kernel.balls import Ball, Expansion
from axioms.kernel.calculus import derivative
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import BITS
from axioms.kernel.signs import ANY, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO, Signs
from axioms.kernel.terms import ONE, Term, num, substitute, var, walk
from axioms.prover import forms
from axioms.prover.guesses.numeric import (
    PRECISIONS,
    Samples,
    centre,
    contains,
    landmarks,
    middle,
    signs_at,
    simplest,
    to_float,
    width,
)
from axioms.prover.guesses.places import inner_point
from axioms.prover.signs.angles import by_special_values
from axioms.prover.signs.faces import from_any_face, has_side
from axioms.prover.state import Attempt, Point, Proof, Search, Stuck

_MOST_CUTS, _FARTHEST = 70, 10**60


def refuse_at(goal: Sign, place: Point, precisions: Iterable[int] = PRECISIONS[:2]) -> None:
    """Give the goal up if it is false at this point."""
    signs = signs_at(goal.term, place, precisions)
    if len(signs) > 1 and 0 not in goal.signs and forms.cancels(substitute(goal.term, place)):
        signs = ZERO
    if not signs & goal.signs and contains(goal.region, place):
        raise Stuck(goal, place, false=True)


def constant(search: Search, goal: Sign) -> Proof:
    """A term with no variables: raise the precision, and try cancelling before it gets dear."""
    special = partial(by_special_values, search, goal)
    for bits in PRECISIONS:
        signs = goal.region.signs(goal.term, bits)
        if signs <= goal.signs:
            return [("enclose", bits)]
        if not signs & goal.signs:
            break
        if bits == PRECISIONS[1] and 0 in goal.signs:
            try:
                return search.first(goal, (partial(search.by, goal, "identity"), special), 1)
            except Stuck:
                continue
    place = inner_point(goal.region) if goal.region.facts else centre(goal.region)
    raise Stuck(goal, place, false=not signs & goal.signs and place is not None)


def is_tight(values: np.ndarray) -> bool:
    """Whether sampled values come so near 0 that enclosures alone will not do."""
    sizes = np.sort(np.abs(values[np.isfinite(values)]))
    return not sizes.size or bool(sizes[0] <= 1e-4 * sizes[sizes.size // 2])


class _Box:
    """A goal on one box, with what Arb's balls say about it."""

    def __init__(self, goal: Sign) -> None:
        self.goal = goal
        self.terms = [t for t in (goal.term, *(f for f, _ in goal.region.facts)) if t.names]
        box = {name: goal.region.box[name] for t in self.terms for name in sorted(t.names)}
        self.widths = {name: to_float(width(i)) for name, i in box.items()}
        self._bounded = {var(name): i for name, i in box.items() if i.is_bounded}
        self._expansions: dict[frozenset[str], Expansion] = {}

    def form(self, term: Term, order: int, names: frozenset[str] | None = None) -> Ball:
        expansion = self.expansion(names or term.names)
        return expansion.form(term, order) if expansion and not term.branching else arb("nan")

    def expansion(self, names: frozenset[str]) -> Expansion | None:
        if names not in self._expansions:
            box = {v: i for v, i in self._bounded.items() if v.value in names}
            if len(box) < len(names):
                return None
            self._expansions[names] = Expansion(dict(sorted(box.items(), key=lambda p: p[0].value)))
        return self._expansions[names]

    def slope(self, term: Term, name: str) -> Ball:
        return arb("nan") if term.branching else self.form(derivative(term, name), 0, term.names)

    def by_mean_value(self, order: int) -> Proof | None:
        if _has(self.form(self.goal.term, order), self.goal.signs):
            return [("mean_value", order)]
        for fact, signs in self.goal.region.facts:
            if _has(self.form(fact, order), ANY - signs):
                lemma = ("lemmas", (fact,), (ANY - signs,))
                return [lemma, ("evident",), ("mean_value", order), ("enclose", BITS)]
        return None

    def by_multiplier(self, search: Search) -> Proof | None:
        """Where a condition's edge crosses the box, take away the multiple of it that leaves the
        term flat across that edge (Lagrange)."""
        goal, names = self.goal, frozenset(self.widths)
        expansion = self.expansion(names)
        if not expansion or not has_side(goal) or any(term.branching for term in self.terms):
            return None

        def gradient(term: Term) -> np.ndarray:
            slopes = (expansion.at_centre(derivative(term, name)) for name in self.widths)
            return np.array([float(slope.mid()) for slope in slopes]) * list(self.widths.values())

        term = goal.term * (1 if 1 in goal.signs else -1)
        for fact, signs in goal.region.facts:
            if signs == NONZERO or not fact.names or _has(self.form(fact, 1), NONZERO):
                continue
            normal = gradient(fact)
            with np.errstate(all="ignore"):
                ratio = gradient(term) @ normal / (normal @ normal)
            if not math.isfinite(ratio) or not ratio or (-1 if ratio > 0 else 1) in signs:
                continue
            exact = fmpq(*float(ratio).as_integer_ratio())
            weight = simplest(exact - abs(exact) / 10**6, exact + abs(exact) / 10**6)
            addends = term - fact * weight, forms.product([(num(weight), 1), (fact, 1)])
            rest = Sign(addends[0], goal.region, POSITIVE | (goal.signs & ZERO))
            if rest.term.names and self.form(rest.term, 2) > 0:
                search.remember(rest, [("mean_value", 2)])
                return search.by(goal, "decomposition", ONE, addends)
        return None

    def margin(self) -> float:
        """How far the value at the centre is on the right side of 0."""
        expansion = self.expansion(self.goal.term.names)
        value = float(expansion.at_centre(self.goal.term).mid()) if expansion else math.nan
        return 0.0 if math.isnan(value) else value if 1 in self.goal.signs else -value

    def cut(self) -> tuple[str, fmpq]:
        """Cut where the terms vary most, at a landmark if there is one inside."""
        region, widths = self.goal.region, self.widths
        if not widths:
            raise Stuck(self.goal)
        scores = dict.fromkeys(widths, 0.0)
        for term in self.terms:
            spreads = {n: float(abs(self.slope(term, n)).upper()) * widths[n] for n in term.names}
            total = math.fsum(spreads.values())
            for name, spread in spreads.items():
                scores[name] += spread / total if 0 < total < math.inf else 0.0
        widest = max(widths.values())
        if widest == math.inf:
            far = (name for name in widths if widths[name] == math.inf)
            name = min(far, key=lambda n: abs(middle(region.box[n])))
        else:
            # A slope that is always the steepest must not keep the other sides long for ever.
            name = max(widths, key=lambda n: (widths[n] * 1e4 >= widest, scores[n], widths[n]))
        interval = region.box[name].interior
        marks = [at for at in landmarks(self.goal.term, name) if interval.has(at)]
        return name, marks[len(marks) // 2] if marks else middle(interval)


def _has(ball: Ball, signs: Signs) -> bool:
    return (ball > 0 and 1 in signs) or (ball < 0 and -1 in signs)


def cover(search: Search, goal: Sign, *, roomy: bool = False) -> Proof:
    """Prove a sign box by box, the most doubtful half first. `roomy` says that it is not tight."""
    return _cover(search, _Box(goal), 0, roomy)


def _cover(search: Search, box: _Box, cuts: int, roomy: bool) -> Proof:
    goal = box.goal
    term, region = goal.term, goal.region
    if proof := search.known(goal):
        return proof
    if not box.terms:
        return constant(search, goal)
    size = len(walk(term))
    search.burn(0.3 + size / 200, goal, place := centre(region))
    proof = box.by_mean_value(1)
    if not proof and cuts > 3 and size < 400 and len(box.widths) < 4:
        proof = box.by_mean_value(2)
    if not proof and cuts > 3 and region.facts and size < 400 and len(box.widths) > 1:
        proof = box.by_multiplier(search)
    # With room to spare, balls alone will close the box, and much sooner.
    plain = (
        roomy
        and cuts % 8 < 7
        and not region.facts
        and box.form(term, 0).is_finite()
        and box.margin() > 0
    )
    if not proof and not plain:
        search.burn(1 + size / 40, goal, place)
        if region.signs(term) <= goal.signs:
            return [("enclose", BITS)]
        refuse_at(goal, place)
        samples = Samples(region, term) if cuts < 9 or cuts % 3 == 0 else None
        roomy = roomy if samples is None else not is_tight(samples.values(term))
        try:
            proof = search.first(goal, _to_faces(search, box, samples, roomy), share=0.3)
        except Stuck as stuck:
            if stuck.false and stuck.near and stuck.near.keys() == region.box.keys():
                refuse_at(goal, stuck.near)
    if not proof:
        if cuts > _MOST_CUTS or any(abs(value) > _FARTHEST for value in place.values()):
            raise Stuck(goal, place)
        step = ("split", *box.cut())
        halves = [_Box(half) for half in search.apply(goal, *step) if isinstance(half, Sign)]
        order = sorted(halves, key=_Box.margin if plain else _certainty)
        proofs = {half: _cover(search, half, cuts + 1, roomy) for half in order}
        proof = [step, *proofs[halves[0]], *proofs[halves[1]]]
    return search.remember(goal, proof)


def _certainty(box: _Box) -> float:
    enclosure = box.goal.region.enclose(box.goal.term)
    if enclosure is None:
        return math.inf
    return to_float(enclosure.low if 1 in box.goal.signs else -enclosure.high)


def _to_faces(search: Search, box: _Box, samples: Samples | None, roomy: bool) -> Iterator[Attempt]:
    goal = box.goal
    term, region = goal.term, goal.region
    if term.branching or not (goal.signs <= NONNEGATIVE or goal.signs <= NONPOSITIVE):
        return
    if region.facts:
        if samples and Samples(region.whole, term).signs(term) <= goal.signs | {0}:
            yield partial(search.by, goal, "forget", ())
        return
    side = 1 if 1 in goal.signs else -1
    for name in sorted(term.names):
        signs = region.signs(derivative(term, name) * side)
        upper = signs <= NONPOSITIVE
        if (upper or signs <= NONNEGATIVE) and not region.box[name][2 + upper]:
            yield partial(search.by, goal, "face", name, upper, False)
            return
    if samples is None or search.depth >= 4 + search.effort + 2 * (len(term.names) == 1):
        return
    if not roomy or math.inf in box.widths.values():
        yield from from_any_face(search, goal, samples)


def with_lemmas(
    search: Search, goal: Sign, terms: tuple[Term, ...], signs: tuple[frozenset[int], ...]
) -> Proof:
    """Prove the lemmas, and then the goal by enclosure."""
    return search.by(goal, "lemmas", terms, signs, last=lambda g: search.by(g, "enclose", 64))
