"""The sign of a term on a region: which rule to try, and in what order."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from axioms.kernel.goals import About, Sign
from axioms.kernel.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Signs,
)
from axioms.kernel.terms import (
    Term,
    first_guard,
    resolve,
    walk,
)
from axioms.prover import forms
from axioms.prover.facts import without_equation, without_idle_facts, without_variable
from axioms.prover.guesses.numeric import PRECISIONS, Samples, nearby
from axioms.prover.polynomials.tactics import as_a_claim
from axioms.prover.signs import jensen, special, tight
from axioms.prover.signs.anchors import from_extremes, from_zeros
from axioms.prover.signs.bisection import (
    constant,
    cover,
    is_tight,
    refuse_at,
    with_lemmas,
)
from axioms.prover.signs.conditions import by_bounds, by_definition
from axioms.prover.signs.faces import has_side
from axioms.prover.signs.factoring import (
    by_clearing,
    by_completing_squares,
    by_factors,
    by_inverse,
    by_parts,
)
from axioms.prover.signs.minima import from_minimum
from axioms.prover.signs.polynomials import by_classical_bounds, by_tangent_bounds, by_z3
from axioms.prover.signs.substitution import (
    by_new_variable,
    on_level_set,
)
from axioms.prover.signs.tight import Tries
from axioms.prover.state import Attempt, Proof, Search, Stuck


def prove_sign(search: Search, goal: Sign) -> Proof:
    term, region = goal.term, goal.region
    if region.signs(term) <= goal.signs:
        return [("enclose", 64)]
    if not term.names and (not region.facts or Samples(region, term).inside.any()):
        return constant(search, goal)
    if goal.signs == ZERO:
        try:
            return search.by(goal, "identity")
        except Stuck:
            pass
    search.burn(1 + len(walk(term)) / 40, goal)
    samples = Samples(region, term)
    _refuse_by_samples(goal, samples)
    near = None
    for share, attempt in _attempts(search, goal, samples):
        try:
            return search.first(goal, [attempt], share)
        except Stuck as stuck:
            if stuck.false and stuck.goal == goal:
                raise
            if stuck.near and stuck.near.keys() == region.box.keys():
                near = stuck.near
                for place in nearby(region, near) if stuck.false else ():
                    is_far = any(abs(value) > 8 for value in place.values())
                    refuse_at(goal, place, PRECISIONS[: 4 if is_far else 2])
    raise Stuck(goal, near)


def _refuse_by_samples(goal: Sign, samples: Samples) -> None:
    values = samples.values(goal.term)
    for place in samples.simplest_with(goal.term, ANY - goal.signs):
        refuse_at(goal, place)
    if (sizes := np.where(np.abs(values) > 0, np.abs(values), np.inf)).min() < 1e-4:
        # A claim that only just holds at the last sample may fail nearer to an open end.
        closest = samples.indices[:, sizes.argmin()]
        if (edge := samples.at_open_ends(closest)) != samples.place(closest):
            refuse_at(goal, edge)


def _attempts(search: Search, goal: Sign, samples: Samples) -> Tries:
    term, region = goal.term, goal.region
    terms = [term, *(fact for fact, _ in region.facts)]
    algebraic = all(map(forms.is_algebraic, terms))
    if guard := next(filter(None, map(first_guard, terms)), None):
        if algebraic and len(walk(term)) > 60:
            yield 0.3, partial(by_z3, search, goal)
        yield 1, partial(by_cases, search, goal, guard)
    elif goal.signs == NONZERO and len(seen := samples.signs(term) - {0}) == 1:
        yield 1, partial(with_lemmas, search, goal, (term,), (seen,))
    elif goal.signs == ZERO:
        yield from _for_identity(search, goal, algebraic)
    else:
        if region.facts:
            yield 0.9, partial(by_definition, search, goal)
        if search.at_top and len(term.names) > 1 and has_side(goal):
            yield from ((0.8, attempt) for attempt in jensen.attempts(search, goal))
        if not algebraic:
            yield from _with_plainer_facts(search, goal, samples)
        yield 0.9, partial(by_completing_squares, search, goal)
        yield 0.6, partial(by_parts, search, goal, samples)
        yield 0.6, partial(by_inverse, search, goal)
        yield from _for_inequality(search, goal, samples, algebraic)


def _is_factorable(search: Search, goal: Sign) -> bool:
    is_new = goal.term not in search.irreducible or goal.region.facts
    return bool(goal.term.names and is_new)


def _for_identity(search: Search, goal: Sign, algebraic: bool) -> Tries:
    term, region = goal.term, goal.region
    for power in walk(term):
        # The normal form opens a power with a symbolic exponent only where its base is positive.
        if power.op == "pow" and power.args[1].names and region.signs(power.args[0]) == NONNEGATIVE:
            yield 0.9, partial(search.by, goal, "cases", power.args[0], (ZERO, POSITIVE))
            break
    if _is_factorable(search, goal):
        yield 0.7, partial(by_factors, search, goal, 1)
    yield from ((0.8, attempt) for attempt in special.attempts(search, goal))
    if algebraic:
        yield 0.7, partial(by_z3, search, goal, 4)
    else:
        yield 0.5, partial(on_level_set, search, goal)
        if len(walk(term)) < 40:
            yield 0.2, partial(by_z3, search, goal)
        yield 0.5, partial(by_new_variable, search, goal)
    if len(walk(term)) < 80:
        yield 1, partial(with_lemmas, search, goal, (term, term), (NONNEGATIVE, NONPOSITIVE))


def _with_plainer_facts(search: Search, goal: Sign, samples: Samples) -> Tries:
    yield 0.9, partial(without_equation, search, goal)
    is_bounded = all(goal.region.box[name].is_bounded for name in goal.term.names)
    if goal.region.facts and search.at_top and not is_bounded:
        yield 0.7, partial(by_bounds, search, goal)
    if any(fact.names - goal.term.names for fact, _ in goal.region.facts):
        yield 0.9, partial(without_variable, search, goal)
        yield 0.9, partial(without_idle_facts, search, goal, goal.term.names)
    for fact, signs in goal.region.facts:
        if signs == NONZERO and samples.signs(fact) == NONZERO:
            yield 0.9, partial(search.by, goal, "cases", fact, (NEGATIVE, POSITIVE))
            break


def _for_inequality(search: Search, goal: Sign, samples: Samples, algebraic: bool) -> Tries:
    """Boxes if the claim has room to spare. If not, Z3 where it is algebraic, and else calculus."""
    term, region = goal.term, goal.region
    bounded = all(region.box[name].is_bounded for name in term.names)
    roomy = bounded and not is_tight(samples.values(term)) and not tight.is_0_on_a_wall(goal)
    factorable = _is_factorable(search, goal)
    if roomy:
        yield min(0.5, 12 / (search.fuel + 1)), partial(cover, search, goal, roomy=True)
        roomy = not tight.is_singular(goal) and (algebraic or not tight.dips_to_0(goal, samples))
    if algebraic and search.at_top and len(term.names) > 1 and has_side(goal):
        yield 1, partial(as_a_claim, search, goal)
    is_smooth = not algebraic and not search.depth and len(term.names) > 1 and has_side(goal)
    if is_smooth and bounded and not roomy and 0 in goal.signs and len(term.names) < 4:
        yield 0.7, partial(from_minimum, search, goal)
    if is_smooth and not bounded and search.at_top:
        yield 0.2, partial(by_tangent_bounds, search, goal)
    if not roomy and has_side(goal) and all(signs != ZERO for _, signs in region.facts):
        yield 0.95, partial(by_clearing, search, goal, samples)
    if factorable:
        yield 0.4 if roomy else 0.85, partial(by_factors, search, goal, 0.8 if roomy else 1)
    yield from ((0.8, attempt) for attempt in special.attempts(search, goal))
    if region.facts and not algebraic:
        yield 0.5, partial(on_level_set, search, goal)
    calculus = not algebraic and not roomy and has_side(goal) and bool(samples.inside.any())
    if calculus:
        yield from tight.from_equality(search, goal, samples)
    yield from _by_algebra(search, goal, samples, algebraic=algebraic, roomy=roomy)
    if calculus:
        yield from ((0.85, attempt) for attempt in from_extremes(search, goal, samples))
    # Boxes seldom close a claim that is tight far out, or that is a derivative's.
    boxes_first = bounded and not search.depth
    if calculus and not boxes_first:
        yield from tight.in_fewer_variables(search, goal, samples)
    yield 0.9 if roomy else 0.5, partial(cover, search, goal, roomy=roomy)
    if calculus and boxes_first:
        yield from tight.in_fewer_variables(search, goal, samples)
    if factorable and not roomy:
        yield 0.8, partial(by_factors, search, goal, 100)
    if region.facts and not samples.inside.any():
        yield 0.8, partial(search.first, goal, _by_contradiction(search, goal))
    if not algebraic and search.effort and not roomy:
        yield 1, partial(by_classical_bounds, search, goal)


def _by_algebra(
    search: Search, goal: Sign, samples: Samples, *, algebraic: bool, roomy: bool
) -> Tries:
    terms = [goal.term, *(fact for fact, _ in goal.region.facts)]
    has_atoms = any(sub.names and forms.is_atom(sub) for term in terms for sub in walk(term))
    if algebraic and not roomy:
        yield 0.7, partial(by_z3, search, goal, 4)
        if has_side(goal) and has_atoms:  # Roots are hard for Z3.
            yield from ((0.7, attempt) for attempt in from_zeros(search, goal, samples))
    elif len(walk(goal.term)) < 40 and (algebraic or not roomy or not has_atoms):
        yield 0.2, partial(by_z3, search, goal)
    if not algebraic:
        yield 0.5, partial(by_new_variable, search, goal)


def by_cases(search: Search, goal: About, guard: Term, *, apart: bool = False) -> Proof:
    """Split on a guard, which joins a side that takes the same branches unless it is kept apart."""
    terms = [goal.term, *(fact for fact, _ in goal.region.facts)]

    def branches(signs: Signs) -> list[Term]:
        return [resolve(term, guard, signs) for term in terms]

    parts = [NEGATIVE, ZERO, POSITIVE]
    if not apart:
        below, above = (
            side | ZERO if branches(side | ZERO) == branches(side) else side
            for side in (NEGATIVE, POSITIVE)
        )
        parts = [below, above] if 0 in below | above else parts
    possible = goal.region.signs(guard)
    whole = [part for part in parts if possible <= part]
    return search.by(goal, "cases", guard, tuple(whole[:1] or (p for p in parts if p & possible)))


def _by_contradiction(search: Search, goal: Sign) -> Iterator[Attempt]:
    """No sample meets the facts: perhaps one of them is false on the whole box."""
    box = goal.region.whole
    for fact, signs in goal.region.facts:
        if Samples(box, fact).signs(fact) - {0} <= ANY - signs:

            def attempt(fact: Term = fact, signs: Signs = ANY - signs) -> Proof:
                opposite = Sign(fact, goal.region, signs)
                search.remember(opposite, search.by(opposite, "forget", ()))
                return with_lemmas(search, goal, (fact,), (signs,))

            yield attempt
