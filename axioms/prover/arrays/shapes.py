"""The other shapes of a term with sums: strict convexity, quasi-convexity and monotonicity, and
the convexity of a region."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from flint import fmpq

from axioms.kernel.arrays import bind
from axioms.kernel.calculus import is_affine
from axioms.kernel.goals import ConvexRegion, NowhereAffine, Quasiconvex, Rising
from axioms.kernel.regions import Region
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.rules.registry import opened
from axioms.kernel.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE
from axioms.kernel.terms import INDEXED, NOUGHT, Term, add, replace, var, walk
from axioms.prover import forms as scalar_forms
from axioms.prover.arrays import facts, forms, rewriting, spectra
from axioms.prover.arrays.convexity import direction, not_affine
from axioms.prover.arrays.samples import seems, seems_convex
from axioms.prover.state import Attempt, Proof, Search


def prove_nowhere_affine(search: Search, goal: NowhereAffine) -> Proof:
    term, region = goal.term, goal.region

    def attempts() -> Iterator[Attempt]:
        if term.op == "sum" or not any(
            symbol.value.name in goal.moving for symbol in region.symbols
        ):
            yield partial(search.by, goal, "separable")
        if term.op == "add":
            addends = [t for t in term.args if not is_affine(t, goal.moving)]
            alone = [
                [t for t in addends if t.names & goal.moving == {n}] for n in sorted(goal.moving)
            ]
            options: list[tuple[Term, ...]] = [(t,) for t in addends if t.names >= goal.moving]
            if all(alone) and alone[1:]:
                options.insert(0, tuple(min(ts, key=lambda t: len(walk(t))) for ts in alone))
            for chosen in sorted(options, key=lambda ts: len(walk(add(*ts)))):
                if seems_convex(term - add(*chosen), region, goal.moving):
                    yield partial(search.by, goal, "strict_sum", chosen)
        if (whole := _nested(term, region)) is not term:
            yield partial(
                search.by,
                goal,
                "rewrite",
                term,
                whole,
                last=partial(rewriting.by_rule, search, "separable"),
            )
        yield from spectra.for_shape(search, goal)
        yield partial(search.by, goal, "second_derivative")
        yield from rewriting.last_resorts(search, goal)

    search.burn(1, goal)
    return search.first(goal, attempts(), share=0.7)


def _nested(term: Term, region: Region) -> Term:
    """A term that is linear in sums over one axis as one sum, and so its summand in turn."""
    for length, sums in forms.sums_by_length(term).items():
        if weights := forms.linear_in(term, sums, region):
            inner, place = opened(region, length)
            each = forms.each_of(weights, place, forms.put(term, dict.fromkeys(weights, NOUGHT)))
            return bind("sum", place, _nested(each, inner))
    return term


def prove_quasiconvex(search: Search, goal: Quasiconvex) -> Proof:
    term, region, moving = goal.term, goal.region, goal.moving
    (name,) = scalar_forms.fresh(region)

    def attempts() -> Iterator[Attempt]:
        if seems_convex(term, region, moving):
            yield partial(search.by, goal, "from_convex")
        if term.op in ("max", "sup"):
            yield partial(search.by, goal, "larger" if term.op == "max" else "termwise")
        yield from rewriting.preparations(search, goal)
        yield from spectra.for_shape(search, goal)
        if not not_affine(goal):
            yield partial(as_scalar, search, goal)
        for inner in walk(term, lambda sub: sub.op not in INDEXED)[:-1]:
            outer = replace(term, {inner: var(name)})
            if inner.names & moving and not outer.names & moving and outer is not -var(name):
                interval = facts.range_of(search, inner, region)
                sign = direction(outer, name, region.whole.extended({name: interval}))
                if sign and seems_convex(inner * sign, region, moving, quasi=True):
                    yield partial(
                        search.by, goal, "monotone_of", outer, name, inner, interval, sign
                    )
        if not any(other.startswith("#") for other in term.names):
            levels = facts.range_of(search, term, region)
            for top in (fmpq(1), fmpq(0)):
                if levels.high > top and seems(term - top, region, NONPOSITIVE):
                    levels = levels._replace(high=top, high_open=False)
            yield partial(search.by, goal, "sublevel", name, levels)
        yield from rewriting.last_resorts(search, goal)

    if is_affine(term, moving):
        return [("from_convex",), ("affine",)]
    search.burn(1, goal)
    return search.first(goal, attempts(), share=0.7)


def as_scalar(search: Search, goal: Quasiconvex | Rising) -> Proof:
    proof, known = facts.informed(search, goal)
    return proof + facts.as_scalar(search, known)


def prove_convex_region(search: Search, goal: ConvexRegion) -> Proof:
    """The last fact that moves is a level set: as it stands, or with its two sides rearranged."""
    region = goal.region
    number = max(k for k, (fact, _) in enumerate(region.facts) if fact.names & goal.moving)
    fact, signs = region.facts[number]
    rest = region.with_facts(region.facts[:number] + region.facts[number + 1 :])

    def attempts() -> Iterator[Attempt]:
        for level in dict.fromkeys(_levels(fact, rest)):
            sides = (level * side for side in (1, -1) if side not in signs)
            if all(seems_convex(side, rest, goal.moving, quasi=True) for side in sides):
                is_new = level is not fact or not any(n.startswith("#") for n in fact.names)
                if is_new or all(
                    seems_convex(level * s, rest, goal.moving) for s in (1, -1) if s not in signs
                ):
                    yield partial(search.by, goal, "convex_cut", number, level, signs)

    return search.first(goal, attempts(), share=0.7)


def _levels(fact: Term, region: Region) -> Iterator[Term]:
    """Terms that may have the fact's sign: itself, its numerator, and that with each of its two
    sides squared or under a root."""
    yield fact
    plain = forms.Plain(fact, region)
    divisors = (
        t
        for t in walk(plain.term)
        if t.op == "pow" and t.args[1].op == "num" and t.args[1].value < 0
    )
    cleared = fact
    for divisor in map(plain.back, divisors):
        for positive in (d for d in (divisor, -divisor) if seems(d, region, POSITIVE)):
            cleared = add(*(addend / positive for addend in scalar_forms.addends(cleared)))
    yield cleared
    more = add(*(t for t in scalar_forms.addends(cleared) if seems(t, region, NONNEGATIVE)))
    if more is not NOUGHT and more is not cleared and seems(more - cleared, region, NONNEGATIVE):
        for power in (fmpq(2), fmpq(1, 2)):
            yield more**power - (more - cleared) ** power


def prove_rising(search: Search, goal: Rising) -> Proof:
    term, region = goal.term, goal.region
    atoms = [atom for atom in atoms_of(term) if atom.names & goal.moving]
    if term.op in ("sum", "sup"):
        return search.by(goal, "termwise")
    if not atoms:
        return as_scalar(search, goal)
    inners = atoms + [var(name) for name in sorted(goal.moving & region.box.keys())]
    names = scalar_forms.fresh(region, len(inners))
    outer = replace(
        forms.put(term, dict(zip(atoms, map(var, names), strict=False))),
        dict(zip(inners[len(atoms) :], map(var, names[len(atoms) :]), strict=True)),
    )
    ranges = tuple(facts.range_of(search, inner, region) for inner in inners)
    box = region.whole.extended(dict(zip(names, ranges, strict=True)))
    directions = tuple(direction(outer, name, box) or 1 for name in names)
    return search.by(goal, "chain", outer, names, tuple(inners), ranges, directions)
