"""The classical inequalities between sums, wherever the summands of a goal fit one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, permutations

import numpy as np
from flint import fmpq

from axioms.kernel.arrays import at, bind, total
from axioms.kernel.checker import Step
from axioms.kernel.goals import Sign
from axioms.kernel.regions import Region
from axioms.kernel.rules.arrays.binders import norm, power_sum
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.rules.registry import opened
from axioms.kernel.signs import NONNEGATIVE, POSITIVE, ZERO
from axioms.kernel.terms import INDEXED, NOUGHT, ONE, Term, apply, entry, num, replace, var, walk
from axioms.prover import forms as scalar_forms
from axioms.prover.arrays import facts, forms
from axioms.prover.arrays.samples import batches, seems, seems_convex, signs_seen
from axioms.prover.guesses.numeric import simplest
from axioms.prover.state import Search

_MOST_JENSENS = 12
Lemmas = Sequence[Step]  # Steps that each add a fact.


def _spoken_of(goal: Sign) -> dict[Term, list[Term]]:
    """The tables of the sums that the term or the facts have, by their length."""
    found = forms.sums_by_length(goal.term, *(fact for fact, _ in goal.region.facts))
    return {length: [forms.table(whole) for whole in sums] for length, sums in found.items()}


def _triples(goal: Sign) -> Iterator[tuple[Lemmas, Region, Term, list[Term]]]:
    """Three summands at a new index, of which the first two are ≥ 0 and may be 1. A nest of sums
    is also tried with another index outermost. So is the goal's linear part as one sum.
    The lemmas equate those with the goal's own."""
    wholes = [a for a in atoms_of(goal.term, *(f for f, _ in goal.region.facts)) if a.op == "sum"]
    for length in forms.sums_by_length(*wholes):
        inner, place = opened(goal.region, length)
        terms: dict[Term, Term] = {ONE: length}
        for whole in wholes:
            terms |= dict.fromkeys(forms.exchanged(whole, place), whole)
        weights = forms.linear_in(goal.term, forms.sums_by_length(goal.term).get(length, []), inner)
        if len(weights) > 1 and not any(weight.indexed for weight in weights.values()):
            terms[forms.each_of(weights, place)] = forms.combined(weights)
        squares = [term for term in terms if inner.signs(term) <= NONNEGATIVE]
        for a, b in combinations(squares, 2):
            for c in (term for term in terms if len({terms[a], terms[b], terms[term]}) == 3):
                gaps = (total(bind("table", place, t)) - terms[t] for t in (a, b, c))
                same = [("lemmas", (gap,), (ZERO,)) for gap in gaps if gap is not NOUGHT]
                yield same, inner, place, [a, b, c]


def cauchy_schwarz(goal: Sign) -> Iterator[Lemmas]:
    """C² ≤ AB for sums with c² ≤ ab term by term, perhaps after a is scaled."""
    for same, inner, place, (a, b, c) in _triples(goal):
        scale = _constant_ratio(a * b, c**2, inner) or fmpq(1)
        if seems(a * b / scale - c**2, inner, NONNEGATIVE):
            first, *tables = (bind("table", place, term) for term in (a, a / scale, b, c))
            gap = total(tables[0]) - total(first) / scale
            scaled = [("lemmas", (gap,), (ZERO,))] * (gap is not NOUGHT)
            yield [*same, *scaled, ("cauchy_schwarz", *tables)]


def hoelder(goal: Sign) -> Iterator[Lemmas]:
    """Hölder's inequality, where a summand is a pth power."""
    for same, inner, place, (a, b, c) in _triples(goal):
        for first, second in ((a, b), (b, a)):
            if (
                first.op == "pow"
                and first.args[1] is not num(2)
                and inner.signs(first.args[1] - 1) == POSITIVE
            ):
                share = ONE / first.args[1]
                if seems(
                    first**share * second ** (ONE - share) - apply("abs", c), inner, NONNEGATIVE
                ):
                    tables = (bind("table", place, term) for term in (first, second, c))
                    yield [*same, ("hoelder", *tables, share), *_exponents(goal, share)]


def _exponents(goal: Sign, share: Term) -> Iterator[Step]:
    """Spell the claim's second exponent as the inequality does."""
    for power in walk(goal.term, lambda sub: sub.op not in INDEXED):
        gap = power.args[1] + share - 1 if power.op == "pow" else NOUGHT
        if gap.names and signs_seen(gap, goal.region) == ZERO:
            yield "rewrite", power, power.args[0] ** (ONE - share)


def minkowski(goal: Sign) -> Iterator[Lemmas]:
    """‖u + v‖ ≤ ‖u‖ + ‖v‖, where the claim has the first norm and still seems to hold with that
    bound in its place."""
    term, region = goal.term, goal.region
    for whole in (atom for atom in atoms_of(term) if atom.op == "sum"):
        inner, body, places = region, whole, list[Term]()
        while body.op == "sum":
            inner, place = opened(inner, body.args[0])
            body, places = at(body, place), [*places, place]
        base, p = body.args if body.op == "pow" else (body, ONE)
        is_even = p.op == "num" and p.value.q == 1 and p.value.p % 2 == 0
        if base.op == "abs" or is_even or inner.signs(base) <= NONNEGATIVE:
            base = base.args[0] if base.op == "abs" else base
            for part in _parts(base, places, term) if region.signs(p - 1) <= NONNEGATIVE else ():
                u, v = (_table(each, places) for each in (part, base - part))
                bound, own = norm(u, p) + norm(v, p), power_sum(_table(base, places), p)
                rest = forms.cancelled(forms.put(term, {whole: bound**p}))
                is_plain = part in base.args or set(atoms_of(rest)) < set(atoms_of(term))
                stronger = (seems(t, region, goal.signs | ZERO) for t in (rest, term - rest))
                if is_plain and all(stronger):
                    same = [("lemmas", (own - whole,), (ZERO,))] * (own is not whole)
                    yield [*same, ("lemmas", (rest,), (goal.signs,)), ("minkowski", u, v, p)]


def _parts(base: Term, places: list[Term], term: Term) -> list[Term]:
    """Each addend, and what stands in each other norm of the term."""
    addends = list(base.args) if base.op == "add" else []
    others = []
    for body in atoms_of(term):
        for place in places:
            body = at(body, place) if body.op == "sum" and body.args[:1] == place.args else NOUGHT
        body = body.args[0] if body.op == "pow" else body
        others.append(body.args[0] if body.op == "abs" else body)
    others = [other for other in others if other not in (base, NOUGHT)]
    return addends[: 1 if len(addends) == 2 else 4] + [t * s for t in others for s in (1, -1)]


def _table(body: Term, places: list[Term]) -> Term:
    for place in reversed(places):
        body = bind("table", place, body)
    return body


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


def jensen(search: Search, goal: Sign) -> Iterator[Lemmas]:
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


def terms_below_sums(goal: Sign) -> Iterator[Lemmas]:
    """A sum of terms ≥ 0 is at least each one that the claim speaks of."""
    steps: list[Step] = []
    for length, tables in _spoken_of(goal).items():
        inner, each = opened(goal.region, length)
        for table in (t for t in tables if seems(entry(t, each), inner, NONNEGATIVE)):
            steps += [("one_term", total(table), k) for k in facts.places_for(table, goal.term)]
    yield from ([step] for step in steps[:4])
    if len(steps) > 1:
        yield steps[:4]
