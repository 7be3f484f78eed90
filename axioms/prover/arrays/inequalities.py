"""Signs of terms with sums: gather facts about the sums, until a scalar goal is enough."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, combinations, islice, permutations

import numpy as np
from flint import fmpq

from axioms.kernel.algebra import Algebra
from axioms.kernel.arrays import at, bind, total
from axioms.kernel.checker import Step
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import Sign
from axioms.kernel.regions import Region
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.rules.registry import opened
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO, Signs, flipped
from axioms.kernel.sums import normal
from axioms.kernel.terms import NOUGHT, Term, entry, replace, var, walk
from axioms.prover import forms as scalar_forms
from axioms.prover.arrays import facts, forms, induction, rewriting
from axioms.prover.arrays.facts import after, as_scalar
from axioms.prover.arrays.samples import batches, seems, seems_convex, signs_seen
from axioms.prover.guesses.numeric import simplest
from axioms.prover.state import Attempt, Proof, Search, Stuck

_MOST_JENSENS = 12
Lemmas = Sequence[Step]  # Steps that each add a fact.


def prove_sign(search: Search, goal: Sign) -> Proof:
    term, region = goal.term, goal.region
    if region.signs(term) <= goal.signs:
        return [("enclose", 64)]
    if rewriting.count_of_entries(goal) == 0 and any(sub.op == "list" for sub in walk(term)):
        return search.by(goal, "written_out")  # A witness.
    if goal.signs == ZERO:
        with suppress(Stuck):
            return search.by(goal, "identity")
    search.burn(1, goal)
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
    yield partial(_from_facts, search, goal)
    with suppress(TooLarge):
        if (plain := normal(term)) is not term:
            yield partial(
                search.by, goal, "rewrite", term, plain, last=partial(_from_facts, search)
            )
    if goal.signs == ZERO and not _depth(region):
        yield partial(search.by, goal, "lemmas", (term, term), (NONNEGATIVE, flipped(NONNEGATIVE)))
    yield partial(induction.for_sign, search, goal)
    yield from rewriting.last_resorts(search, goal)


def _from_facts(search: Search, goal: Sign) -> Proof:
    proof, known = facts.informed(search, goal)
    more, known = _with_maxima(search, known)

    def attempt(lemmas: Lemmas) -> Proof:
        steps, last = after(search, known, lemmas)
        return steps + as_scalar(search, last)

    options = chain([()], _lemmas(search, known))
    return proof + more + search.first(known, (partial(attempt, o) for o in options), share=0.5)


def _lemmas(search: Search, goal: Sign) -> Iterator[Lemmas]:
    yield from _termwise(search, goal, tangents=False)
    yield from _cauchy_schwarz(goal)
    yield from _termwise(search, goal, tangents=True)
    yield from _multiples(search, goal)
    yield from _jensen(search, goal)
    yield from _terms_below_sums(goal)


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
            if tangents and (weights := forms.tangent(term, sums, region)):
                each = forms.each_of(weights, place, term - forms.combined(weights))
                options.append((term, each, signs))
            elif not tangents:
                if weights := forms.linear_in(term, sums, region):
                    rest = forms.put(term, dict.fromkeys(weights, NOUGHT))
                    options.append((term, forms.each_of(weights, place, rest), signs))
                    linear = forms.combined(weights)
                    options.append((linear, forms.each_of(weights, place), signs | ZERO))
                with suppress(TooLarge):
                    options += [(term, each, signs) for each in forms.summands(term, place)]
            for fact, each, side in options:
                is_simpler = _sums_in(each) < _sums_in(fact)
                if (
                    each not in tried
                    and (is_simpler or _depth(region) < 2)
                    and seems(each, inner, side)
                ):
                    tried.add(each)
                    with suppress(Stuck), search.allowing(search.fuel * 0.6):
                        step = added_up(search, goal, fact, side, each, place)
                    if search.known(Sign(fact, region, side)):
                        yield [step]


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


def _spoken_of(goal: Sign) -> dict[Term, list[Term]]:
    """The tables of the sums that the term or the facts have, by their length."""
    found = forms.sums_by_length(goal.term, *(fact for fact, _ in goal.region.facts))
    return {length: [forms.table(whole) for whole in sums] for length, sums in found.items()}


def _cauchy_schwarz(goal: Sign) -> Iterator[Lemmas]:
    """C² ≤ AB for sums with c² ≤ ab term by term, where n counts as a sum."""
    for length, tables in _spoken_of(goal).items():
        inner, place = opened(goal.region, length)
        terms = {table: entry(table, place) for table in (*tables, forms.ones(length))}
        squares = [t for t in terms if inner.signs(terms[t]) <= NONNEGATIVE]
        for first, second in combinations(squares, 2):
            for mixed in (table for table in terms if table not in (first, second)):
                a, b, c = terms[first], terms[second], terms[mixed]
                scale = _constant_ratio(a * b, c**2, inner)
                if scale == 1 or (scale is None and seems(a * b - c**2, inner, NONNEGATIVE)):
                    yield [("cauchy_schwarz", first, second, mixed)]
                elif scale:
                    scaled = bind("table", place, a / scale)
                    same = total(scaled) - total(first) / scale
                    yield [("lemmas", (same,), (ZERO,)), ("cauchy_schwarz", scaled, second, mixed)]


def _constant_ratio(top: Term, bottom: Term, region: Region) -> fmpq | None:
    """The ratio, if it seems to be a constant."""
    with np.errstate(all="ignore"):
        points = batches(region.whole)[-1]
        ratios = points(top) / points(bottom)
    ratios = ratios[np.isfinite(ratios) & (ratios > 0)]
    if not ratios.size or ratios.max() > 1.000001 * ratios.min():
        return None
    near = fmpq(*float(np.median(ratios)).as_integer_ratio())
    return simplest(near - near / 10**9, near + near / 10**9)


def _jensen(search: Search, goal: Sign) -> Iterator[Lemmas]:
    """Jensen's inequality, wherever one summand is a convex or concave function of others."""

    def found() -> Iterator[Lemmas]:
        for length, tables in _spoken_of(goal).items():
            inner, place = opened(goal.region, length)
            for values, *points in (c for size in (2, 3) for c in permutations(tables, size)):
                names = scalar_forms.fresh(inner, len(points))
                inners = dict(zip(names, (entry(u, place) for u in points), strict=True))
                outer = _in_terms_of(entry(values, place), inners, place, inner)
                if outer is None or total(values) not in atoms_of(goal.term):
                    continue
                ranges = tuple(facts.range_of(search, u, inner) for u in inners.values())
                box = goal.region.whole.extended(dict(zip(names, ranges, strict=True)))
                for concave in (False, True):
                    if seems_convex(-outer if concave else outer, box, frozenset(names)):
                        yield [("jensen", values, concave, outer, names, tuple(points), ranges)]

    return islice(found(), _MOST_JENSENS)


def _in_terms_of(term: Term, inners: dict[str, Term], place: Term, region: Region) -> Term | None:
    """A summand as a function of other summands, under their new names."""
    parts = [term, *inners.values()]
    for number, name in enumerate(inners, start=1):
        inner = parts[number]
        plain = forms.Plain(inner, region)
        values = ((a, plain.solved(a, var(name))) for a in plain.variables if place in a.symbols)
        change = next(({atom: value} for atom, value in values if value is not None), {})
        parts = [replace(part, {inner: var(name), **change}) for part in parts]
    outer = parts[0]
    return None if place in outer.symbols or inners.keys() - outer.names else outer


def _terms_below_sums(goal: Sign) -> Iterator[Lemmas]:
    """A sum of terms ≥ 0 is at least each one that the claim speaks of."""
    steps: list[Step] = []
    for length, tables in _spoken_of(goal).items():
        inner, each = opened(goal.region, length)
        for table in (t for t in tables if seems(entry(t, each), inner, NONNEGATIVE)):
            steps += [("one_term", total(table), k) for k in facts.places_for(table, goal.term)]
    yield from ([step] for step in steps[:4])
    if len(steps) > 1:
        yield steps[:4]
