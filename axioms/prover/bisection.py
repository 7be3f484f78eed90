"""Signs by cutting the box: enclosures where a claim has room, a move to a face where it is tight."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from axioms.kernel.calculus import derivative
from axioms.kernel.goals import Defined, Sign
from axioms.kernel.intervals import REALS, Interval
from axioms.kernel.regions import Region
from axioms.kernel.rules.regularity import conditions
from axioms.kernel.rules.sign import mean_value_form
from axioms.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from axioms.kernel.terms import Term, substitute, walk
from axioms.prover import forms
from axioms.prover.numeric import (
    PRECISIONS,
    Samples,
    centre,
    contains,
    landmarks,
    middle,
    signs_at,
    to_float,
)
from axioms.prover.search import Attempt, Point, Proof, Search, Stuck

_MOST_CUTS = 70


def refuse_at(goal: Sign, place: Point) -> None:
    """Give the goal up if it is false at this point."""
    if not signs_at(goal.term, place) & goal.signs and contains(goal.region, place):
        raise Stuck(goal, place, false=True)


def constant(search: Search, goal: Sign) -> Proof:
    """A term with no variables: raise the precision, and try cancelling before it gets dear."""
    for bits in PRECISIONS:
        signs = goal.region.signs(goal.term, bits)
        if signs <= goal.signs:
            return [("enclose", bits)]
        if not signs & goal.signs:
            break
        if bits == PRECISIONS[1] and 0 in goal.signs:
            try:
                return search.by(goal, "identity")
            except Stuck:
                continue
    place = centre(goal.region)
    raise Stuck(goal, place, false=not signs & goal.signs and contains(goal.region, place))


def is_tight(values: np.ndarray) -> bool:
    """Whether sampled values come so near 0 that enclosures alone will not do."""
    sizes = np.abs(values[np.isfinite(values)])
    return not sizes.size or bool(sizes.min() <= 1e-4 * np.median(sizes))


def _is_smooth(term: Term, region: Region) -> bool:
    needs = (need for _, need in conditions(Defined(term, region, term.names)))
    return not term.branching and all(n.region.signs(n.term) <= n.signs for n in needs)


def _by_mean_value(search: Search, goal: Sign) -> Proof | None:
    term, box = goal.term, goal.region.whole
    if term.branching or not all(box.box[name].is_bounded for name in term.names):
        return None
    if not _is_smooth(term, box) or not mean_value_form(term, box).signs <= goal.signs:
        return None
    widened = [("widen",), ("evident",)] if goal.region.facts else []
    return [*widened, ("mean_value",), ("evident",)]


def _by_emptiness(search: Search, goal: Sign) -> Proof | None:
    for fact, signs in goal.region.facts:
        if proof := _by_mean_value(search, Sign(fact, goal.region, ANY - signs)):
            lemma = ("lemmas", (fact,), (ANY - signs,))
            return [lemma, ("evident",), *proof, ("enclose", 64)]
    return None


def cover(search: Search, goal: Sign, cuts: int = 0) -> Proof:
    """Prove a sign box by box, the most doubtful half first."""
    term, region = goal.term, goal.region
    if proof := search.known(goal):
        return proof
    if region.signs(term) <= goal.signs:
        return [("enclose", 64)]
    if not term.names and not region.facts:
        return constant(search, goal)
    place = centre(region)
    search.burn(1 + len(walk(term)) / 40, goal, place)
    proof = _by_mean_value(search, goal) or _by_emptiness(search, goal)
    if proof is None:
        refuse_at(goal, place)
        try:
            proof = search.first(goal, _to_faces(search, goal, cuts), share=0.3)
        except Stuck as stuck:
            if stuck.false and stuck.near and stuck.near.keys() == region.box.keys():
                refuse_at(goal, stuck.near)
    if proof is None:
        if cuts > _MOST_CUTS:
            raise Stuck(goal, place)
        step = ("split", *_cut(goal))
        halves: list[Sign] = search.apply(goal, *step)  # type: ignore[assignment]
        order = sorted(halves, key=_doubt, reverse=True)
        proofs = {half: cover(search, half, cuts + 1) for half in order}
        proof = [step, *proofs[halves[0]], *proofs[halves[1]]]
    return search.remember(goal, proof)


def _doubt(goal: Sign) -> float:
    enclosure = goal.region.enclose(goal.term)
    if enclosure is None:
        return -np.inf
    return to_float(-enclosure.low if 1 in goal.signs else enclosure.high)


def _width(interval: Interval | None) -> float:
    return to_float(interval.high + -interval.low) if interval else 0.0


def _cut(goal: Sign) -> tuple[str, object]:
    """Cut where the term varies most, at a landmark if there is one well inside."""
    region = goal.region
    terms = [t for t in (goal.term, *(fact for fact, _ in region.facts)) if t.names]
    if not terms:
        raise Stuck(goal)
    widths = {name: _width(region.box[name]) for t in terms for name in sorted(t.names)}
    scores = dict.fromkeys(widths, 0.0)
    for term in terms:
        spreads = {}
        for name in term.names:
            slope = (
                REALS if term.branching else region.whole.enclose(derivative(term, name)) or REALS
            )
            spreads[name] = to_float(max(-slope.low, slope.high)) * widths[name]
        total = sum(spreads.values())
        for name, spread in spreads.items():
            scores[name] += spread / total if 0 < total < np.inf else 0.0
    widest = max(widths.values())
    # A slope that is always the steepest must not keep the other sides long for ever.
    name = max(widths, key=lambda n: (widths[n] * 1e4 >= widest, scores[n], widths[n]))
    if widest == np.inf:
        name = min(
            (n for n in widths if widths[n] == np.inf), key=lambda n: abs(middle(region.box[n]))
        )
    interval = region.box[name].interior
    marks = sorted(at for n, at in landmarks(goal.term) if n == name and interval.has(at))
    return name, marks[len(marks) // 2] if marks else middle(interval)


def _to_faces(search: Search, goal: Sign, cuts: int) -> Iterator[Attempt]:
    term, region = goal.term, goal.region
    if term.branching or not (goal.signs <= NONNEGATIVE or goal.signs <= NONPOSITIVE):
        return
    if region.facts:
        if cuts % 2 == 0 and Samples(region.whole, term).signs(term) <= goal.signs | {0}:
            yield partial(search.by, goal, "widen")
        return
    side = 1 if 1 in goal.signs else -1
    slopes = {name: derivative(term, name) * side for name in sorted(term.names)}
    for name, slope in slopes.items():
        signs = region.signs(slope)
        upper = signs <= NONPOSITIVE
        if (upper or signs <= NONNEGATIVE) and not region.box[name][2 + upper]:
            yield partial(search.by, goal, "face", name, upper, False)
            return
    if search.depth >= 3 + search.effort + 2 * (len(slopes) == 1) or (cuts > 8 and cuts % 3):
        return
    samples = Samples(region, term)
    values = samples.values(term)
    if not is_tight(values) and all(region.box[name].is_bounded for name in slopes):
        return
    yield from _deep_faces(search, goal, samples)
    if len(slopes) == 1:
        yield partial(_isolating, search, goal, samples)


def _deep_faces(search: Search, goal: Sign, samples: Samples) -> Iterator[Attempt]:
    """Faces toward which the samples say that the term moves to 0, shortest derivative first."""
    side = 1 if 1 in goal.signs else -1
    slopes = {name: derivative(goal.term, name) * side for name in sorted(goal.term.names)}
    for name in sorted(slopes, key=lambda name: len(walk(slopes[name]))):
        seen = samples.signs(slopes[name]) - {0}
        if len(seen) < 2:
            upper = seen == NEGATIVE
            interval = goal.region.box[name]
            strictly = 0 not in goal.signs and bool(interval[2 + upper])
            if strictly and interval.is_bounded:
                end = substitute(goal.term, {name: interval[upper]})
                strictly = 0 in samples.signs(end)
            yield partial(_deeper, search, goal, name, upper, strictly)


def _deeper(search: Search, goal: Sign, *face: object) -> Proof:
    step = ("face", *face)
    needed, away, at_end = search.apply(goal, *step)
    first, last = search.prove(needed), search.prove(at_end)
    search.depth += 1
    try:
        return [step, *first, *search.prove(away), *last]
    finally:
        search.depth -= 1


def _isolating(search: Search, goal: Sign, samples: Samples) -> Proof:
    """A·F + B has the sign of A times that of F + B/A, whose derivative is free of F."""

    def attempt(weight: Term, rest: Term, sign: frozenset[int]) -> Proof:
        signs = goal.signs if sign == POSITIVE else frozenset(-s for s in goal.signs)
        inner = Sign(rest, goal.region, signs)
        search.prove(Sign(weight, goal.region, sign))
        search.remember(inner, search.first(inner, _deep_faces(search, inner, samples), share=1))
        lemma = partial(with_lemmas, search, terms=(weight, rest), signs=(sign, signs))
        return search.by(
            goal, "rewrite", goal.term, forms.product([(weight, 1), (rest, 1)]), last=lemma
        )

    options = (
        partial(attempt, weight, rest, sign)
        for weight, rest in forms.isolations(goal.term, goal.region)
        if (sign := samples.signs(weight) - {0}) in (POSITIVE, NEGATIVE)
    )
    return search.first(goal, options, share=1)


def with_lemmas(
    search: Search, goal: Sign, terms: tuple[Term, ...], signs: tuple[frozenset[int], ...]
) -> Proof:
    """Prove the lemmas, and then the goal by enclosure."""
    return search.by(goal, "lemmas", terms, signs, last=lambda g: search.by(g, "enclose", 64))
