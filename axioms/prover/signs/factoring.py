"""Signs from the signs of parts: factors, addends, and what a monotone function is applied to."""

from __future__ import annotations

from functools import partial

from flint import fmpq

from axioms.kernel.algebra import Algebra
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import (
    REALS,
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
    primitive,
    replace,
    tidy,
    var,
    walk,
)
from axioms.prover import forms
from axioms.prover.guesses.numeric import Samples
from axioms.prover.signs.bisection import refuse_at, with_lemmas
from axioms.prover.state import Proof, Search, Stuck


def by_parts(search: Search, goal: Sign, samples: Samples) -> Proof:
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
        while base.op in FUNCTIONS and FUNCTIONS[base.op].odd and base.op != "sin":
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
            # The product may underflow in floats where this factor gives it the wrong sign.
            for side in seen if len(unsettled) == 1 else ():
                for place in samples.simplest_with(base, frozenset({side}))[:1]:
                    refuse_at(goal, place)
            parts = (NEGATIVE, POSITIVE) if 0 not in goal.signs else (NONPOSITIVE, NONNEGATIVE)
            return search.by(goal, "cases", base, parts)
        options = (side | (goal.signs & ZERO) for side in (POSITIVE, NEGATIVE))
        return search.first(goal, (partial(search.by, goal, "cases", base, (s,)) for s in options))
    return with_lemmas(search, goal, tuple(lemmas), tuple(lemmas.values()))


def by_inverse(search: Search, goal: Sign) -> Proof:
    """c·(exp(u) − 1) has the sign of c·u, and a sum of logarithms that of a product less 1."""
    addends = [coefficient(t) for t in (goal.term.args if goal.term.op == "add" else (goal.term,))]
    (scale, first), (offset, last) = addends[0], addends[-1]
    if len(addends) == 2 and first.op == "exp" and last is ONE and offset == -scale:
        return with_lemmas(
            search, goal, first.args, (goal.signs if scale > 0 else flipped(goal.signs),)
        )
    multiples = [c / abs(scale or 1) for c, _ in addends]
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
        if not seen[addend] <= weak or goal.region.signs(addend) == flipped(weak):
            raise Stuck(goal)
    lemmas = dict.fromkeys(seen, weak)
    if 0 not in goal.signs:
        lemmas[min(seen, key=lambda addend: (0 in seen[addend], len(walk(addend))))] = goal.signs
    return with_lemmas(search, goal, tuple(lemmas), tuple(lemmas.values()))


def by_factors(search: Search, goal: Sign, growth: float) -> Proof:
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
    rational = all(forms.is_algebraic(f) for f, _ in parts if {-1, 1} <= goal.region.signs(f))
    allowed = growth * (4 if (splits or rational) and growth >= 1 else 1)
    is_multiple = primitive(tidy(new))[1] is primitive(goal.term)[1] and goal.term.op == "add"
    if new is goal.term or is_multiple or largest > allowed * len(walk(goal.term)):
        raise Stuck(goal)

    def finish(rewritten: Sign) -> Proof:
        if goal.signs == ZERO or rewritten.region.signs(new) <= goal.signs:
            return search.by(rewritten, "enclose", 64)
        if new.op not in ("mul", "pow"):
            return search.prove(rewritten)
        return by_parts(search, rewritten, Samples(goal.region, goal.term))

    if not goal.region.facts:  # If this does not cancel at once, nothing else will show it.
        same = Sign(goal.term - new, goal.region, ZERO)
        search.remember(same, search.known(same) or search.by(same, "identity"))
    return search.by(goal, "rewrite", goal.term, new, last=finish)


def by_clearing(search: Search, goal: Sign, samples: Samples) -> Proof:
    """Multiply by the denominators that hold erf, as they are written. The normal form would
    multiply them out, and with roots of 2 and π in them it cannot always factor them again."""
    divisors = (base for base, k in map(base_and_exponent, walk(goal.term)) if k < 0 and k.q == 1)
    bases = [t for t in divisors if t.op == "add" and any(sub.op == "erf" for sub in walk(t))]
    if not bases:
        raise Stuck(goal)
    hidden = {base: var(f"?{index}") for index, base in enumerate(dict.fromkeys(bases))}
    box = {v.value: REALS for v in hidden.values()}
    algebra, shown = Algebra(Region(goal.region.box | box)), {v: t for t, v in hidden.items()}
    top, bottom = (algebra.expansion(p) for p in algebra.of(replace(goal.term, hidden)))
    if any(forms.is_atom(t) and t.names & box.keys() for t in walk(top * bottom)):
        raise Stuck(goal)
    inverse = replace(bottom**-1, shown)
    inverses = inverse.args if inverse.op == "mul" else (inverse,)
    product = forms.product([(replace(top, shown), 1), *((t, 1) for t in inverses)])
    last = partial(by_parts, search, samples=samples)
    return search.by(goal, "rewrite", goal.term, product, last=last)


def by_completing_squares(search: Search, goal: Sign) -> Proof:
    """exp of an expanded quadratic encloses badly, and hides where its peak is."""
    for exponent in (sub.args[0] for sub in walk(goal.term) if sub.op == "exp"):
        is_expanded = exponent.op == "add" and all(t.op != "add" for t in walk(exponent)[:-1])
        if is_expanded and not exponent.branching:
            completed = forms.squares(exponent, sorted(exponent.names))
            if completed and any(t.op == "add" for t in walk(completed)[:-1]):
                return search.by(goal, "rewrite", exponent, completed)
    raise Stuck(goal)
