"""Regions that facts cut: that they are convex, and the Hessian on them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from flint import fmpq

from axioms.kernel.algebra import Algebra
from axioms.kernel.calculus import is_affine
from axioms.kernel.goals import Convex, ConvexRegion, Defined, Sign
from axioms.kernel.regions import Fact, Region
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, POSITIVE, ZERO, Signs, flipped
from axioms.kernel.terms import (
    NOUGHT,
    Term,
    add,
    apply,
    base_and_exponent,
    coefficient,
    mul,
    num,
    substitute,
    var,
    walk,
)
from axioms.prover import forms
from axioms.prover.guesses.numeric import Samples
from axioms.prover.guesses.places import inner_point
from axioms.prover.state import Attempt, Proof, Search, Stuck
from axioms.prover.witnesses.chords import looks_convex


def _side(term: Term, region: Region) -> int:
    """1 or −1 if the term seems to keep that strict sign, and otherwise 0."""
    signs = region.signs(term)
    if signs not in (POSITIVE, NEGATIVE):
        signs = Samples(region, term).signs(term)
    return {POSITIVE: 1, NEGATIVE: -1}.get(signs, 0)


def _rearranged(term: Term, region: Region, moving: frozenset[str]) -> Iterator[Term]:
    """Terms that may have the same sign: solved for one part, or with both sides under a root."""
    yield term
    addends = term.args if term.op == "add" else (term,)
    parts = [var(name) for name in sorted(term.names & moving)]
    parts += [t for t in walk(term)[::-1] if t.names & moving and t.op not in ("var", "add", "mul")]
    for part in parts[:8] if not term.branching else ():
        weight = add(*(t / part for t in addends if base_and_exponent(part) in forms.powers(t)))
        if weight.names & moving and (side := _side(weight, region)):
            yield (part + (term - weight * part) / weight) * side
    more = add(*(t for t in addends if _is_positive(t, region)))
    less = more - term
    if NOUGHT in (more, less) or any(-1 in Samples(region, t).signs(t) for t in (more, less)):
        return
    degree = sum(k for base, k in forms.powers(more) if base.names & moving)
    for root in dict.fromkeys(fmpq(k) for k in (degree, 2, fmpq(1, 2)) if k > 0 and k != 1):
        yield _root(more, root, region) - _root(less, root, region)
    if _side(more, region) == _side(less, region) == 1:
        yield _logarithm(more, region) - _logarithm(less, region)


def _is_positive(addend: Term, region: Region) -> bool:
    signs = region.signs(addend) - ZERO
    return signs == POSITIVE or (signs != NEGATIVE and coefficient(addend)[0] > 0)


def _root(term: Term, degree: fmpq, region: Region) -> Term:
    factors = forms.powers(term)
    if all(k == degree and region.signs(base) <= NONNEGATIVE for base, k in factors):
        return mul(*(base for base, _ in factors))
    return term ** (1 / degree)


def _logarithm(term: Term, region: Region) -> Term:
    """log(term), taken apart as far as its factors are plainly positive."""
    factors = forms.powers(term)
    if term.op == "exp":
        return term.args[0]
    if term.op == "pow" and region.signs(term.args[0]) <= POSITIVE:
        return term.args[1] * _logarithm(term.args[0], region)
    if factors[1:] and all(region.signs(base**k) <= POSITIVE for base, k in factors):
        return add(*(_logarithm(base**k, region) for base, k in factors))
    return apply("log", term)


def expanded_logarithms(term: Term, region: Region) -> Iterator[tuple[Term, Term]]:
    """Each logarithm in the term that can be taken apart, with its parts."""
    for sub in walk(term, lambda sub: sub.op in ("add", "mul")):
        if sub.op == "log" and (apart := _logarithm(sub.args[0], region)) is not sub:
            yield sub, apart


def walls(fact: Fact, region: Region, moving: frozenset[str]) -> Iterator[Fact]:
    """Terms that look concave, and are > 0 or ≥ 0 just where an inequality holds."""
    term, signs = fact if 1 in fact[1] else (-fact[0], flipped(fact[1]))

    def spellings() -> Iterator[Term]:
        yield term
        if not term.branching:
            algebra = Algebra(region)
            top, bottom = (algebra.expansion(p) for p in algebra.of(term))
            if (side := _side(bottom, region)) and top * side is not term:
                yield top * side

    for spelling in spellings():
        for wall in _rearranged(spelling, region, moving):
            if is_affine(wall, moving) or looks_convex(-wall, region, moving):
                yield wall, signs


def prove_convex_region(search: Search, goal: ConvexRegion) -> Proof:
    """Take off one fact at a time. Affine ones go last, since the others may need them."""
    facts, moving = goal.region.facts, goal.moving
    cutting = [index for index, (fact, _) in enumerate(facts) if fact.names & moving]
    cutting.sort(key=lambda index: (is_affine(facts[index][0], moving), -index))

    def attempts() -> Iterator[Attempt]:
        for index in cutting[:2]:
            fact, signs = facts[index]
            rest = Region(goal.region.box, facts[:index] + facts[index + 1 :])
            for wall, known in walls(facts[index], rest, moving) if signs != ZERO else ():
                level = facts[index] if wall in (fact, -fact) else (wall, known)
                yield partial(search.by, goal, "convex_cut", index, *level)
            if not any(name.startswith("#") for name in fact.names):  # That would go in a circle.
                yield partial(search.by, goal, "convex_cut", index, fact, signs)

    return search.first(goal, attempts(), share=0.8)


def is_smooth(search: Search, goal: Convex) -> bool:
    """Whether the term is shown to be smooth on all the region, boundary included."""
    try:
        search.prove(Defined(goal.term, goal.region, goal.term.names & goal.moving))
    except Stuck:
        return False
    return True


def enclosing(
    search: Search, goal: Convex
) -> tuple[tuple[Term, ...], tuple[Signs, ...], tuple[Term, ...]]:
    """The walls, their signs and the centre, for `hessian_inside`."""
    box, found = goal.region.uncut(goal.moving), []
    for fact in (fact for fact in goal.region.facts if fact[0].names & goal.moving):
        for wall, signs in walls(fact, box, goal.moving):
            try:
                search.prove(Defined(wall, box))
                search.prove(Convex(-wall, box, goal.moving))
                search.prove(Sign(wall, goal.region, signs))
            except Stuck:
                continue
            found.append((wall, signs))
            break
    terms, signs_of = tuple(wall for wall, _ in found), tuple(signs for _, signs in found)
    if NONNEGATIVE not in signs_of:
        return terms, signs_of, ()
    return terms, signs_of, _centre(goal, terms)


def _centre(goal: Convex, terms: tuple[Term, ...]) -> tuple[Term, ...]:
    """A point inside. If a wall has a parameter, the point is scaled by it or shifted."""
    names, place = sorted(goal.moving), inner_point(goal.region)
    if place is None:
        raise Stuck(goal)
    fixed = tuple(num(place[name]) for name in names)
    options = [fixed]
    for name in sorted(frozenset().union(*(t.names for t in terms)) - goal.moving):
        ratio = var(name) / place[name] if place[name] else var(name)
        options += [
            tuple(t * ratio for t in fixed),
            tuple(t + var(name) - place[name] for t in fixed),
        ]
    box = goal.region.uncut(goal.moving)
    for option in options:
        at = dict(zip(names, option, strict=True))
        if all(_side(substitute(wall, at), box) == 1 for wall in terms):
            return option
    raise Stuck(goal)
