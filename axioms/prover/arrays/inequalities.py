"""Signs of terms with sums: gather facts about the sums, until a scalar goal is enough."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, permutations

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
    BRANCHES,
    INDEXED,
    NOUGHT,
    Term,
    add,
    entry,
    node,
    replace,
    sides,
    walk,
)
from axioms.prover.arrays import classical, constants, facts, forms, induction, matrices, rewriting
from axioms.prover.arrays.classical import Lemmas
from axioms.prover.arrays.facts import after, as_scalar
from axioms.prover.arrays.samples import ordered, seems, signs_seen
from axioms.prover.signs.tactics import by_cases
from axioms.prover.state import Attempt, Proof, Search, Stuck


def prove_sign(search: Search, goal: Sign) -> Proof:
    term, region = goal.term, goal.region
    if region.signs(term) <= goal.signs:
        return [("enclose", 64)]
    if rewriting.count_of_entries(goal) == 0 and any(sub.op == "list" for sub in walk(term)):
        return search.by(goal, "written_out")  # A witness.
    if goal.signs == ZERO:
        with suppress(Stuck):
            return search.by(goal, "identity")
    search.burn(3, goal)
    if not seems(term, region, goal.signs):
        raise Stuck(goal)
    return search.first(goal, _attempts(search, goal), share=0.8)


def _attempts(search: Search, goal: Sign) -> Iterator[Attempt]:
    term, region = goal.term, goal.region
    for instance in facts.instances(region, term):
        if instance.term is term and instance.signs <= goal.signs:
            yield partial(facts.by_instance, search, goal, instance)
    if term.op in ("sum", "sup") and goal.signs != NONZERO:
        inner, place = opened(region, term.args[0])
        if seems(at(term, place), inner, goal.signs):
            yield partial(search.by, goal, "termwise")
    yield from rewriting.preparations(search, goal)
    yield from matrices.for_sign(search, goal, partial(_from_facts, search))
    yield partial(_from_facts, search, goal)
    with suppress(TooLarge):
        if (plain := normal(term)) is not term:
            yield partial(
                search.by, goal, "rewrite", term, plain, last=partial(_from_facts, search)
            )
    yield from _by_cases(search, goal)
    if goal.signs == ZERO and not _depth(region):
        yield partial(search.by, goal, "lemmas", (term, term), (NONNEGATIVE, flipped(NONNEGATIVE)))
    yield partial(induction.for_sign, search, goal)
    yield from rewriting.last_resorts(search, goal)


def _by_cases(search: Search, goal: Sign) -> Iterator[Attempt]:
    """Take apart an absolute value or a maximum of two that has a sum in it."""
    for sub in reversed(walk(goal.term, lambda sub: sub.op not in INDEXED)):
        if sub.op in BRANCHES and any(atom.op == "sum" for atom in atoms_of(sides(sub)[0])):
            yield partial(by_cases, search, goal, sides(sub)[0])
            return


def _from_facts(search: Search, goal: Sign) -> Proof:
    proof, known = facts.informed(search, goal)
    more, known = _with_maxima(search, known)

    def attempt(lemmas: Lemmas) -> Proof:
        steps, last = after(search, known, lemmas)
        is_evident = last.region.signs(last.term) <= last.signs
        return steps + (search.prove(last) if is_evident else as_scalar(search, last))

    attempts = (partial(attempt, lemmas) for lemmas in chain([()], _lemmas(search, known)))
    if more:
        attempts = chain(attempts, _by_cases(search, known))  # type: ignore[assignment]
    return proof + more + search.first(known, attempts, share=0.5)


def _lemmas(search: Search, goal: Sign) -> Iterator[Lemmas]:
    yield from constants.through_a_norm(goal)
    yield from _termwise(search, goal, tangents=False)
    yield from classical.cauchy_schwarz(goal)
    yield from classical.hoelder(goal)
    yield from _without_a_square(search, goal)
    yield from _termwise(search, goal, tangents=True)
    yield from _multiples(search, goal)
    yield from classical.jensen(search, goal)
    yield from classical.terms_below_sums(goal)
    yield from _weighted_conditions(search, goal)
    yield from _stronger(goal)


def _with_maxima(search: Search, goal: Sign) -> tuple[Proof, Sign]:
    """A maximum that the claim bounds from above is attained somewhere. Any other is at least its
    term at each place that is spoken of."""
    proof, done = Proof(), set[Term]()
    for _ in range(2):
        for whole in (a for a in atoms_of(goal.term) if a.op == "sup" and a not in done):
            if _hinders(goal, whole):
                done.add(whole)
                more, goal = after(search, goal, [("attained", whole)])
                one = whole - goal.region.facts[-1][0]
                last, goal = after(search, goal, [("rewrite", whole, one)])
                proof += more + last
    for whole in (atom for atom in atoms_of(goal.term) if atom.op == "sup"):
        for place in facts.places_for(whole, goal.term):
            with suppress(Stuck):
                more, goal = after(search, goal, [("one_term", whole, place)])
                proof += more
    return proof, goal


def _hinders(goal: Sign, atom: Term) -> bool:
    """Whether the claim gets harder as the atom grows."""
    change = forms.put(goal.term, {atom: atom + fmpq(1, 64)}) - goal.term
    seen = signs_seen(change, goal.region.whole) - ZERO
    return len(goal.signs - ZERO) == 1 and seen == flipped(goal.signs - ZERO)


def added_up(search: Search, goal: Sign, fact: Term, signs: Signs, each: Term, place: Term) -> Step:
    """The step that adds a fact whose term is the sum of `each`, which has the signs."""
    claim, whole = Sign(fact, goal.region, signs), bind("sum", place, each)
    if not search.known(claim):
        termwise = partial(rewriting.by_rule, search, "termwise")
        same = whole is fact
        proof = termwise(claim) if same else search.by(claim, "rewrite", fact, whole, last=termwise)
        search.remember(claim, proof)
    return ("lemmas", (fact,), (signs,))


def _termwise(search: Search, goal: Sign, *, tangents: bool) -> Iterator[Lemmas]:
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
                is_simpler = _sums_in(each) < _sums_in(fact)
                if (
                    each not in tried
                    and place in each.symbols
                    and (is_simpler or _depth(region) < 2)
                    and seems(each, inner, side)
                ):
                    tried.add(each)
                    with suppress(Stuck), search.allowing(search.fuel * 0.6):
                        step = added_up(search, goal, fact, side, each, place)
                    if search.known(Sign(fact, region, side)):
                        yield [step]


def _without_a_square(search: Search, goal: Sign) -> Iterator[Lemmas]:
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


def _units(region: Region, length: Term) -> Iterator[forms.Weights]:
    """Multiples of a sum that a condition makes 1, or bounds by 1. Their terms share out a rest."""
    for fact, _ in region.facts:
        sums = forms.sums_by_length(fact).get(length, [])
        if len(weights := forms.linear_in(fact, sums, region)) == 1 == len(sums):
            level = -forms.put(fact, dict.fromkeys(weights, NOUGHT))
            if 0 not in region.signs(level):
                yield {whole: weight / level for whole, weight in weights.items()}


def _weighted_conditions(search: Search, goal: Sign) -> Iterator[Lemmas]:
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


def _stronger(goal: Sign) -> Iterator[Lemmas]:
    """A claim that is easier to add up and implies this one: with one term for a maximum of sums,
    or with the bars of an absolute value inside its sum."""
    term, region = goal.term, goal.region
    for whole in (atom for atom in atoms_of(term) if atom.op == "sup" and _sums_in(atom)):
        for place in facts.places_for(whole, term):
            if seems(other := forms.put(term, {whole: at(whole, place)}), region, goal.signs):
                yield [("lemmas", (other,), (goal.signs,))]
    if (other := forms.inside_bars(term)) not in (term, NOUGHT) and seems(
        other, region, goal.signs
    ):
        yield [("lemmas", (term - other, other), (goal.signs | ZERO, goal.signs))]


def _depth(region: Region) -> int:
    return sum(symbol.op == "index" for symbol in region.symbols)


def _sums_in(term: Term) -> int:
    return sum(sub.op == "sum" for sub in walk(term))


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
            if edge is not None and not forms.linear_in(term, [whole], region):
                gap = whole - forms.cancelled(edge)
                yield (-gap if seems(-gap, region, signs) else gap), signs


def _multiples(search: Search, goal: Sign) -> Iterator[Lemmas]:
    """A sum is known through the facts' sums if it is linear in them, as a softmax's is."""
    for whole in atoms_of(goal.term):
        with suppress(TooLarge):
            if whole.op == "sum" and normal(whole) is not whole:
                yield [("lemmas", (whole - normal(whole),), (ZERO,))]
