"""The sign of a term on a region: which rule to try, and in what order."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from flint import fmpq

from axioms.kernel import smt
from axioms.kernel.algebra import Algebra
from axioms.kernel.goals import About, Sign
from axioms.kernel.intervals import (
    INFINITY,
    MINUS_INFINITY,
    REALS,
    Interval,
    meet,
    plus,
    point,
    with_signs,
)
from axioms.kernel.regions import Region
from axioms.kernel.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Signs,
    flipped,
)
from axioms.kernel.terms import (
    NOUGHT,
    ONE,
    Term,
    apply,
    base_and_exponent,
    coefficient,
    mul,
    first_seam,
    num,
    replace,
    resolve,
    var,
    walk,
)
from axioms.prover import forms
from axioms.prover.bisection import constant, cover, is_tight, refuse_at, with_lemmas
from axioms.prover.numeric import Samples, nearby
from axioms.prover.search import Attempt, Proof, Search, Stuck

_ODD = ("erf", "atan", "tanh", "sinh")
# Classical bounds on f(u), as terms that are ≥ 0. Each is proved where it is used.
_BOUNDS: dict[str, Callable[[Term, Term], list[Term]]] = {
    "exp": lambda u, f: [f - 1 - u, ONE - f * (ONE - u), f - 1 - u - u**2 / 2 - u**3 / 6],
    "log": lambda u, f: [u - 1 - f, u * f - u + 1],
    "atan": lambda u, f: [u * (u - f), u * (f * (u**2 + 1) - u)],
    "tanh": lambda u, f: [u * (u - f), u * f],
    "erf": lambda u, f: [u * f],
    "sinh": lambda u, f: [u * (f - u)],
    "cosh": lambda u, f: [f - 1 - u**2 / 2],
    "sin": lambda u, f: [u**2 - f**2],
    "cos": lambda u, f: [f - 1 + u**2 / 2],
}


def prove_sign(search: Search, goal: Sign) -> Proof:
    term, region = goal.term, goal.region
    if region.signs(term) <= goal.signs:
        return [("enclose", 64)]
    if not term.names and not region.facts:
        return constant(search, goal)
    if goal.signs == ZERO:
        try:
            return search.by(goal, "identity")
        except Stuck:
            pass
    search.burn(1 + len(walk(term)) / 40, goal)
    samples = Samples(region, term)
    values = samples.values(term)
    _refuse_by_samples(goal, samples, values)
    near = None
    for share, attempt in _attempts(search, goal, samples, values):
        try:
            return search.first(goal, [attempt], share)
        except Stuck as stuck:
            if stuck.false and stuck.goal == goal:
                raise
            if stuck.near and stuck.near.keys() == region.box.keys():
                near = stuck.near
                for place in nearby(region, near) if stuck.false else ():
                    refuse_at(goal, place)
    raise Stuck(goal, near)


def _refuse_by_samples(goal: Sign, samples: Samples, values: np.ndarray) -> None:
    wrong = np.isin(np.sign(values), list(ANY - goal.signs))
    if wrong.any():
        rank = samples.complexity(samples.indices) + 1000 * (values == 0)
        for index in np.flatnonzero(wrong)[np.argsort(rank[wrong], kind="stable")][:3]:
            refuse_at(goal, samples.place(samples.indices[:, index]))


def _attempts(
    search: Search, goal: Sign, samples: Samples, values: np.ndarray
) -> Iterator[tuple[float, Attempt]]:
    """What to try, each with its share of the fuel."""
    term, region = goal.term, goal.region
    terms = [term, *(fact for fact, _ in region.facts)]
    algebraic = all(map(forms.is_algebraic, terms))
    if seam := next(filter(None, map(first_seam, terms)), None):
        if algebraic and len(walk(term)) > 60:
            yield 0.3, partial(by_z3, search, goal)
        yield 1, partial(by_cases, search, goal, seam)
        return
    if goal.signs == NONZERO and len(seen := samples.signs(term) - {0}) == 1:
        yield 1, partial(with_lemmas, search, goal, (term,), (seen,))
        return
    if goal.signs != ZERO:
        yield 0.6, partial(_by_parts, search, goal, samples)
        yield 0.6, partial(_by_inverse, search, goal)
    bounded = all(region.box[name].is_bounded for name in term.names)
    roomy = goal.signs != ZERO and bounded and not is_tight(values)
    factorable = bool(term.names) and (term not in search.irreducible or bool(region.facts))
    if roomy:
        yield min(0.5, 12 / (search.fuel + 1)), partial(cover, search, goal, roomy=True)
    if factorable:
        yield 0.4 if roomy else 0.7, partial(_by_factors, search, goal, 0.8 if roomy else 1)
    if region.facts and not algebraic:
        yield 0.5, partial(_on_level_set, search, goal)
    if algebraic and not roomy:
        yield 0.7, partial(by_z3, search, goal, 4)
    elif len(walk(term)) < 40 and (algebraic or not roomy):
        yield 0.2, partial(by_z3, search, goal)
    if not algebraic:
        yield 0.5, partial(_by_new_variable, search, goal)
    if goal.signs == ZERO:
        yield 1, partial(with_lemmas, search, goal, (term, term), (NONNEGATIVE, NONPOSITIVE))
        return
    yield 0.9 if roomy else 0.5, partial(cover, search, goal, roomy=roomy)
    if factorable and not roomy:
        yield 0.8, partial(_by_factors, search, goal, 100)
    if region.facts and not samples.inside.any():
        yield 0.8, partial(search.first, goal, _by_contradiction(search, goal))
    if not algebraic and search.effort and not roomy:
        yield 1, partial(_by_classical_bounds, search, goal)


def by_cases(search: Search, goal: About, seam: Term, *, apart: bool = False) -> Proof:
    """Split on a seam, which joins a side that takes the same branches unless it is kept apart."""
    terms = [goal.term, *(fact for fact, _ in goal.region.facts)]

    def branches(signs: Signs) -> list[Term]:
        return [resolve(term, seam, signs) for term in terms]

    parts = [NEGATIVE, ZERO, POSITIVE]
    if not apart:
        below, above = (
            side | ZERO if branches(side | ZERO) == branches(side) else side
            for side in (NEGATIVE, POSITIVE)
        )
        parts = [below, above] if 0 in below | above else parts
    possible = goal.region.signs(seam)
    whole = [part for part in parts if possible <= part]
    return search.by(goal, "cases", seam, tuple(whole[:1] or (p for p in parts if p & possible)))


def by_z3(search: Search, goal: Sign, patience: int = 1) -> Proof:
    """Z3 answers at once or hardly ever, so it gets little time."""
    start, seconds = time.monotonic(), patience * 0.03 * 3**search.effort
    answer, model = smt.solve(goal.term, ANY - goal.signs, goal.region, seconds)
    if answer == "unsat":
        return [("polynomial",)]
    search.starved |= answer == "unknown"
    search.burn(300 * (time.monotonic() - start) if answer == "unknown" else 4, goal)
    if answer == "sat":
        place = next(nearby(goal.region, model))
        refuse_at(goal, place)
        if forms.is_algebraic(goal.term):
            raise Stuck(goal, place)  # The model may be irrational, and still shows where to look.
    raise Stuck(goal)


def _by_parts(search: Search, goal: Sign, samples: Samples) -> Proof:
    """The sign of a product, a power, an odd function or a sum, from the signs of its parts."""
    term, region = goal.term, goal.region
    if term.op == "add":
        return _by_addends(search, goal, samples)
    lemmas: dict[Term, Signs] = {}
    unsettled = []
    for factor in term.args if term.op == "mul" else (term,):
        known = region.signs(factor)
        if len(known - {0}) < 2 and (0 not in known or 0 in goal.signs):
            continue
        base = base_and_exponent(factor)[0]
        while base.op in _ODD:
            base = base.args[0]
        if base is term:
            raise Stuck(goal)
        seen = samples.signs(base) - {0}
        if len(seen) == 1:
            lemmas[base] = seen | (goal.signs & ZERO)
        else:
            unsettled.append((base, seen))
    if unsettled:
        base, seen = min(unsettled, key=lambda pair: len(walk(pair[0])))
        if seen:
            parts = (NEGATIVE, POSITIVE) if 0 not in goal.signs else (NONPOSITIVE, NONNEGATIVE)
            return search.by(goal, "cases", base, parts)
        options = (side | (goal.signs & ZERO) for side in (POSITIVE, NEGATIVE))
        return search.first(goal, (partial(search.by, goal, "cases", base, (s,)) for s in options))
    return with_lemmas(search, goal, tuple(lemmas), tuple(lemmas.values()))


def _by_inverse(search: Search, goal: Sign) -> Proof:
    """c·(exp(u) − 1) has the sign of c·u, and a sum of logarithms that of a product less 1."""
    addends = [coefficient(t) for t in (goal.term.args if goal.term.op == "add" else (goal.term,))]
    (scale, first), (offset, last) = addends[0], addends[-1]
    if len(addends) == 2 and first.op == "exp" and last is ONE and offset == -scale:
        return with_lemmas(
            search, goal, first.args, (goal.signs if scale > 0 else flipped(goal.signs),)
        )
    multiples = [c / abs(scale) for c, _ in addends]
    if (
        goal.signs == NONZERO
        or any(t.op != "log" for _, t in addends)
        or any(c.height_bits() > 3 for c in multiples)
    ):
        raise Stuck(goal)
    inner = mul(*(t.args[0] ** c for c, (_, t) in zip(multiples, addends, strict=True)))
    (name,) = forms.fresh(goal.region)
    side = meet(plus(with_signs(goal.signs), point(fmpq(1))), with_signs(POSITIVE))
    return search.by(goal, "generalise", apply("log", var(name)) * abs(scale), name, inner, side)


def _by_addends(search: Search, goal: Sign, samples: Samples) -> Proof:
    weak = goal.signs | ZERO
    if weak == ANY or not samples.inside.any():
        raise Stuck(goal)
    seen = {}
    for addend in goal.term.args:
        seen[addend] = samples.signs(addend)
        if not seen[addend] <= weak:
            raise Stuck(goal)
    lemmas = dict.fromkeys(seen, weak)
    if 0 not in goal.signs:
        lemmas[min(seen, key=lambda addend: (0 in seen[addend], len(walk(addend))))] = goal.signs
    return with_lemmas(search, goal, tuple(lemmas), tuple(lemmas.values()))


def _by_factors(search: Search, goal: Sign, growth: float) -> Proof:
    parts = forms.factored(goal.term, goal.region)
    if parts == [(NOUGHT, 1)] and 0 in goal.signs:
        return [("identity",)]
    new = forms.product(parts)
    largest = max((len(walk(f)) for f, _ in parts if {-1, 1} <= goal.region.signs(f)), default=0)
    search.irreducible.update([new, *(factor for factor, _ in parts)])
    search.burn(largest / 20, goal)
    # Expanding tends to loosen the enclosures. It pays where it sets a vanishing factor apart.
    splits = sum(k > 0 and 0 in goal.region.whole.signs(f) for f, k in parts) > 1 or (
        any(k > 0 and f.op == "var" for f, k in parts) and len(parts) > 2
    )
    allowed = growth * (4 if splits and growth >= 1 else 1)
    if new is goal.term or largest > allowed * len(walk(goal.term)):
        raise Stuck(goal)

    def finish(rewritten: Sign) -> Proof:
        if goal.signs == ZERO or rewritten.region.signs(new) <= goal.signs:
            return search.by(rewritten, "enclose", 64)
        if new.op not in ("mul", "pow"):
            return search.prove(rewritten)
        return _by_parts(search, rewritten, Samples(goal.region, goal.term))

    return search.by(goal, "rewrite", goal.term, new, last=finish)


def _on_level_set(search: Search, goal: Sign) -> Proof:
    """Use a fact u = 0 to make a function's argument a number, or to remove a variable."""

    def attempts() -> Iterator[Attempt]:
        algebra = Algebra(goal.region)
        for fact in (fact for fact, signs in goal.region.facts if signs == ZERO):
            level = algebra.of(fact).top
            for argument in forms.arguments(goal.term) if not level.is_zero() else ():
                top, bottom = (p % level for p in algebra.of(argument))
                if not bottom.is_zero():
                    ratio = top.leading_coefficient() / bottom.leading_coefficient()
                    if top == bottom * ratio:
                        yield partial(search.by, goal, "rewrite", argument, num(ratio))
            for name, slope, offset in forms.solutions(fact):
                if name in goal.term.names and not any(
                    name > other and slope.op == "num" for other, _, _ in forms.solutions(fact)
                ):
                    yield partial(search.by, goal, "rewrite", var(name), -offset / slope)
                    break

    return search.first(goal, attempts())


def short_range(term: Term, region: Region) -> Interval:
    """The term's enclosure, with long ends rounded outward."""
    low, high, low_open, high_open = enclosure = region.enclose(term) or REALS
    if low is not MINUS_INFINITY and low.height_bits() > 40:
        low, low_open = fmpq((low * 1024).floor(), 1024), True
    if high is not INFINITY and high.height_bits() > 40:
        high, high_open = fmpq((high * 1024).ceil(), 1024), True
    return enclosure._replace(low=low, high=high, low_open=low_open, high_open=high_open)


def in_terms_of(term: Term, inner: Term, name: str, region: Region) -> Term | None:
    """The term with a new variable for `inner`, in place of one of the old variables."""
    wider = Region({**region.box, name: short_range(inner, region)})
    direct = replace(term, {inner: var(name)})
    if len(direct.names) < len(term.names):
        return direct
    for old, slope, offset in forms.solutions(inner):
        return forms.expanded(replace(direct, {var(old): (var(name) - offset) / slope}), wider)
    return None


def _by_new_variable(search: Search, goal: Sign) -> Proof:
    """A term in u = w(2x − 1) alone is a problem in one variable. A fact on u becomes a side."""
    term, region = goal.term, goal.region
    (name,) = forms.fresh(region)
    facts = [fact for fact, _ in region.facts if fact.names & term.names]
    inners = [u for u in facts + forms.arguments(term) if len(u.names) > 1][:3]

    def attempt(inner: Term) -> Proof:
        search.burn(len(walk(term)) / 20, goal)
        outer = in_terms_of(term, inner, name, region)
        if outer is None or (len(outer.names) >= len(term.names) and inner not in facts):
            raise Stuck(goal)
        return search.by(goal, "generalise", outer, name, inner, short_range(inner, region))

    return search.first(goal, (partial(attempt, inner) for inner in inners))


def _by_contradiction(search: Search, goal: Sign) -> Iterator[Attempt]:
    """No sample meets the facts: perhaps one of them is false on the whole box."""
    box = goal.region.whole
    for fact, signs in goal.region.facts:
        if Samples(box, fact).signs(fact) - {0} <= ANY - signs:

            def attempt(fact: Term = fact, signs: Signs = ANY - signs) -> Proof:
                opposite = Sign(fact, goal.region, signs)
                search.remember(opposite, search.by(opposite, "widen"))
                return with_lemmas(search, goal, (fact,), (signs,))

            yield attempt


def _by_classical_bounds(search: Search, goal: Sign) -> Proof:
    """Z3 again, knowing such bounds as exp(u) ≥ 1 + u. They reach where a box is unbounded."""
    atoms = [sub for sub in walk(goal.term) if sub.op in _BOUNDS and sub.names]
    bounds = tuple(bound for atom in atoms for bound in _BOUNDS[atom.op](atom.args[0], atom))
    if not 0 < len(atoms) <= 3 or search.depth > 1 or goal.term in bounds:
        raise Stuck(goal)
    step = ("lemmas", bounds, (NONNEGATIVE,) * len(bounds))
    informed: Sign = search.apply(goal, *step)[-1]  # type: ignore[assignment]
    proof = by_z3(search, informed, 2)
    search.depth += 2
    try:
        return search.by(goal, *step, last=lambda _: proof)
    finally:
        search.depth -= 2
