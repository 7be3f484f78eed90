"""Signs on a region with fewer facts: equations solved, and needless variables left out."""

from __future__ import annotations

from functools import partial
from itertools import product
from typing import Any

from axioms.kernel.calculus import derivative
from axioms.kernel.goals import Sign
from axioms.kernel.regions import Fact, Region
from axioms.kernel.rules.registry import inside
from axioms.kernel.signs import (
    NEGATIVE,
    NONNEGATIVE,
    POSITIVE,
    ZERO,
    Signs,
)
from axioms.kernel.terms import (
    Term,
    primitive,
    replace,
    var,
)
from axioms.prover import forms
from axioms.prover.guesses.numeric import Samples
from axioms.prover.state import Proof, Search, Stuck


def without_equation(search: Search, goal: Sign) -> Proof:
    """Solve an affine equation for one variable. Its range and facts become facts on the others."""
    region = goal.region
    equations = [fact for fact, signs in region.facts if signs == ZERO]
    solved = [
        (var(name), -offset / slope)
        for fact in equations
        for name, slope, offset in forms.solutions(fact)
        if slope.op == "num"
    ]
    if not solved:
        raise Stuck(goal)
    old, value = solved[-1]
    facts = [(need.term, need.signs) for need in inside(old, region.box[old.value], region.whole)]
    facts += [(fact, signs) for fact, signs in region.facts if old.value in fact.names]

    def carry(goal: Any, facts: list[Fact]) -> Proof:
        if not facts:
            return search.by(
                goal, "rewrite", old, value, last=partial(_keeping, search, new=[], gone=old.value)
            )
        (fact, signs), new = facts[0], replace(facts[0][0], {old: value})
        if goal.region.whole.signs(new) <= signs:
            return carry(goal, facts[1:])
        need = Sign(new, goal.region, signs)
        search.remember(need, search.by(need, "rewrite", need.term, fact))
        return search.by(goal, "cases", new, (signs,), last=lambda g: carry(g, facts[1:]))

    return carry(goal, facts)


def without_idle_facts(search: Search, goal: Sign, spared: frozenset[str] = frozenset()) -> Proof:
    """Forget the facts that the samples say the sign does not need, but for those in `spared`."""
    facts = goal.region.facts
    kept = list(range(len(facts)))
    for index in sorted(kept, key=lambda index: -len(facts[index][0].names)):
        if spared and facts[index][0].names <= spared:
            continue
        samples = Samples(
            Region(goal.region.box, [facts[i] for i in kept if i != index]), goal.term
        )
        holds = samples.signs(goal.term) <= goal.signs | ZERO and samples.are_real(goal.term)
        if holds and samples.signs(goal.term):
            kept.remove(index)
    if len(kept) == len(goal.region.facts):
        raise Stuck(goal)
    return search.by(goal, "forget", tuple(kept))


def without_variable(search: Search, goal: Sign) -> Proof:
    """Leave out a variable that only affine facts have. What they say of the others is that each
    lower bound on it lies below each upper bound (Fourier and Motzkin)."""
    region = goal.region
    name = min(frozenset().union(*(fact.names for fact, _ in region.facts)) - goal.term.names)
    ends = [(need.term, need.signs) for need in inside(var(name), region.box[name], region.whole)]
    bounds: dict[Signs, list[tuple[Term, bool]]] = {POSITIVE: [], NEGATIVE: []}
    for fact, signs in (*ends, *(fact for fact in region.facts if name in fact[0].names)):
        roots = forms.roots(fact, name) if len(signs - ZERO) == 1 else []
        slope = region.whole.signs(derivative(fact, name) * max(signs - ZERO)) if roots else ZERO
        if slope not in bounds:
            raise Stuck(goal)
        bounds[slope].append((roots[0], 0 not in signs))
    gaps: dict[Term, Signs] = {}
    for (low, is_open), (high, strict) in product(bounds[POSITIVE], bounds[NEGATIVE]):
        gap = (high - low) / abs(primitive(high - low)[0])
        gaps[gap] = gaps.get(gap, NONNEGATIVE) & (POSITIVE if is_open or strict else NONNEGATIVE)
    new = [(gap, signs) for gap, signs in gaps.items() if not region.whole.signs(gap) <= signs]
    return _keeping(search, goal, new, name)


def _keeping(search: Search, goal: Any, new: list[Fact], gone: str) -> Proof:
    """Prove and assume the new facts, and forget those about a variable."""
    if new:
        last = partial(_keeping, search, new=new[1:], gone=gone)
        return search.by(goal, "cases", new[0][0], (new[0][1],), last=last)
    kept = (index for index, (fact, _) in enumerate(goal.region.facts) if gone not in fact.names)
    return search.by(goal, "forget", tuple(kept))
