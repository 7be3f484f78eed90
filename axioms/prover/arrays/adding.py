"""Facts about sums that come from adding up an inequality between their terms."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import permutations, product

from flint import fmpq

from axioms.kernel.algebra import Algebra
from axioms.kernel.arrays import at, bind, total
from axioms.kernel.checker import Step
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import Defined, Sign
from axioms.kernel.regions import Region
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.rules.registry import opened
from axioms.kernel.rules.regularity import conditions
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO, Signs, flipped
from axioms.kernel.sums import monomials, normal
from axioms.kernel.terms import (
    NOUGHT,
    UNDEFINED,
    Term,
    add,
    entry,
    node,
    replace,
    walk,
)
from axioms.prover.arrays import facts, forms, rewriting
from axioms.prover.arrays.classical import Lemmas
from axioms.prover.arrays.samples import ordered, seems
from axioms.prover.state import Search, Stuck

_MULTIPLIERS = [fmpq(n, d) for n, d in ((1, 1), (-1, 1), (2, 1), (-2, 1), (1, 2), (-1, 2))]


def added_up(search: Search, goal: Sign, fact: Term, signs: Signs, each: Term, place: Term) -> Step:
    """The step that adds a fact whose term is the sum of `each`, which has the signs."""
    claim, whole = Sign(fact, goal.region, signs), bind("sum", place, each)
    if not search.known(claim):
        by_terms = partial(rewriting.by_rule, search, "termwise")
        same = whole is fact
        proof = by_terms(claim) if same else search.by(claim, "rewrite", fact, whole, last=by_terms)
        search.remember(claim, proof)
    return ("lemmas", (fact,), (signs,))


def termwise(search: Search, goal: Sign, *, tangents: bool) -> Iterator[Lemmas]:
    """Write the claim, or its part that is linear in some sums, as one sum, and bound each term.
    With `tangents`, each term is first given its share of a tangent plane at the sums."""
    region, tried = goal.region, set[Term]()
    for term, signs in _equivalents(goal):
        for length in forms.lengths_in(term):
            inner, place = opened(region, length)
            sums = forms.sums_by_length(term).get(length, [])
            options: list[tuple[Term, Term, Signs]] = []
            weights = (forms.tangent if tangents else forms.linear_in)(term, sums, region)
            if weights:
                part, each = forms.combined(weights), forms.each_of(weights, place)
                rest = term - part if tangents else forms.put(term, dict.fromkeys(weights, NOUGHT))
                options.append((term, each + rest / length, signs))
                for unit in _units(region, length):
                    share = rest * forms.each_of(unit, place)
                    options.append((part + rest * forms.combined(unit), each + share, signs))
                options += [(part, each, signs | ZERO)] * (not tangents)
            with suppress(TooLarge):
                options += [
                    (term, each, signs) for each in forms.summands(term, place) if not tangents
                ]
            for fact, each, side in options:
                is_simpler = sums_in(each) < sums_in(fact)
                if (
                    each not in tried
                    and place in each.symbols
                    and (is_simpler or depth(region) < 2)
                    and seems(each, inner, side)
                ):
                    tried.add(each)
                    with suppress(Stuck), search.allowing(search.fuel * 0.6):
                        step = added_up(search, goal, fact, side, each, place)
                    if search.known(Sign(fact, region, side)):
                        yield [step]


def _equivalents(goal: Sign) -> Iterator[tuple[Term, Signs]]:
    """The claim on one side of 0, the same for its numerator, and the claim solved for a sum."""
    term, region = goal.term, goal.region
    plain = forms.Plain(term, region)
    for signs in (POSITIVE, NEGATIVE) if goal.signs == NONZERO else (goal.signs,):
        yield term, signs
        with suppress(TooLarge):
            algebra = Algebra(region)
            top, bottom = algebra.of(term)
            side = region.signs(algebra.term(bottom))
            if not bottom.is_constant() and side in (POSITIVE, NEGATIVE):
                yield algebra.expansion(top), signs if side == POSITIVE else flipped(signs)
        for whole in (atom for atom in plain.variables if atom.op == "sum"):
            edge = plain.solved(whole, NOUGHT)
            if (
                edge is not None
                and UNDEFINED not in walk(edge)
                and not forms.linear_in(term, [whole], region)
            ):
                gap = whole - forms.cancelled(edge)
                yield (-gap if seems(-gap, region, signs) else gap), signs


def _units(region: Region, length: Term) -> Iterator[forms.Weights]:
    """Multiples of a sum that a condition makes 1, or bounds by 1. Their terms share out a rest."""
    for fact, _ in region.facts:
        sums = forms.sums_by_length(fact).get(length, [])
        if len(weights := forms.linear_in(fact, sums, region)) == 1 == len(sums):
            level = -forms.put(fact, dict.fromkeys(weights, NOUGHT))
            if 0 not in region.signs(level):
                yield {whole: weight / level for whole, weight in weights.items()}


def weighted_conditions(search: Search, goal: Sign) -> Iterator[Lemmas]:
    """Add up each condition on every entry, with the entries of a vector ≥ 0 as weights."""
    steps: list[Step] = []
    for vector in (a for a in ordered(goal.term.symbols, "array") if a.axes == 1):
        inner, place = opened(goal.region, vector.args[0])
        weight = entry(vector, place)
        for instance in facts.instances(inner, weight) if vector.value.range.low >= 0 else ():
            each, signs = weight * instance.term, instance.signs | ZERO
            with suppress(Stuck, TooLarge):
                steps.append(
                    added_up(search, goal, normal(bind("sum", place, each)), signs, each, place)
                )
    if steps:
        yield steps


def with_a_multiplier(search: Search, goal: Sign) -> Iterator[Lemmas]:
    """The claim less a simple multiple of a condition on sums may hold with no condition at all."""
    conditions = [(f, s) for f, s in goal.region.facts if sums_in(f) > 1]
    for term, signs in _equivalents(goal) if conditions and not depth(goal.region) else ():
        for (fact, known), c in product(conditions[:3], _MULTIPLIERS):
            rest = Sign(term - fact * c, goal.region, signs | ZERO)
            helps = (known if c > 0 else flipped(known)) <= rest.signs
            if (
                helps
                and rest.term is not NOUGHT
                and seems(rest.term, goal.region.whole, rest.signs)
            ):
                with suppress(Stuck), search.allowing(search.fuel / 2):
                    search.remember(rest, search.by(rest, "forget", ()))
                if search.known(rest):
                    yield [("lemmas", (rest.term,), (rest.signs,))]
                    return


def without_a_square(search: Search, goal: Sign) -> Iterator[Lemmas]:
    """Trade the square of a sum C = Σc for sums that add up term by term. If c² = ab, then
    C² ≤ AB by Cauchy–Schwarz, for a new sum A. And C² ≥ 2Σc² − AB, since the terms of
    AB + C² = ΣΣ((aᵢbⱼ + aⱼbᵢ)/2 + cᵢcⱼ) are ≥ 0, and those with i = j add up to 2Σc²."""
    term, region = goal.term, goal.region
    if goal.signs != NONNEGATIVE:
        return
    for length, sums in forms.sums_by_length(term).items():
        inner, k = opened(region, length)
        for mixed, second in permutations(sums, 2):
            weight = (
                forms.tangent(
                    forms.tangent(term, [mixed], region).get(mixed, NOUGHT), [mixed], region
                ).get(mixed, NOUGHT)
                / 2
            )
            b, c = at(second, k), at(mixed, k)
            a = c**2 / b
            if (
                weight is NOUGHT
                or mixed in atoms_of(weight)
                or not inner.signs(b) <= NONNEGATIVE
                or _is_quotient(a, inner)
                or not seems(a, inner, NONNEGATIVE)
            ):
                continue
            first, steps = total(bind("table", k, a)), list[Step]()
            if seems(weight, region, NONNEGATIVE):
                _, l = opened(inner, length)
                pairs = (a * at(second, l) + replace(a, {k: l}) * b) / 2 + c * at(mixed, l)
                fact = first * second + mixed**2 - bind("sum", k, c**2) * 2
                with suppress(Stuck):
                    steps = [
                        added_up(
                            search, goal, fact, NONNEGATIVE, bind("sum", l, pairs) - c**2 * 2, k
                        )
                    ]
            else:
                fact, weight = first * second - mixed**2, -weight
                steps = [("cauchy_schwarz", *(bind("table", k, t) for t in (a, b, c)))]
            rest = add(*monomials(forms.put(term - weight * fact, {})))
            if steps and seems(rest, region, NONNEGATIVE):
                both = node("add", (rest, node("mul", (weight, fact))))
                yield [
                    *steps,
                    ("lemmas", (weight, rest), (NONNEGATIVE,) * 2),
                    ("rewrite", term, both),
                ]


def _is_quotient(term: Term, region: Region) -> bool:
    return any(
        not need.region.signs(need.term) <= need.signs
        for _, need in conditions(Defined(term, region))
    )


def depth(region: Region) -> int:
    return sum(symbol.op == "index" for symbol in region.symbols)


def sums_in(term: Term) -> int:
    return sum(sub.op == "sum" for sub in walk(term))
