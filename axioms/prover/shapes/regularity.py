"""Being defined, continuous and monotone."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from flint import fmpq

from axioms.kernel.calculus import derivative
from axioms.kernel.goals import Along, Continuous, Defined, Rising, Sign, Slope
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, flipped
from axioms.kernel.terms import (
    BRANCHES,
    NOUGHT,
    Term,
    apply,
    branch,
    first_guard,
    resolve,
    sides,
    var,
    walk,
)
from axioms.prover import forms
from axioms.prover.guesses.numeric import Samples, signs_at
from axioms.prover.guesses.patterns import vanishing
from axioms.prover.signs.tactics import by_cases
from axioms.prover.state import Attempt, Proof, Search, Stuck

_REACH = fmpq(1, 4)


def prove_defined(search: Search, goal: Defined) -> Proof:
    try:
        return search.by(goal, "evident")
    except Stuck:
        return search.by(goal, "domains")


def _if_empty(search: Search, goal: Along | Slope) -> Iterator[Attempt]:
    if goal.region.facts and not Samples(goal.region, NOUGHT).inside.any():
        yield partial(search.by, goal, "empty")


def easy_guards(search: Search, goal: Along) -> Iterator[Attempt]:
    """Remove a guard that does not move, or that keeps one sign, before anything else is tried."""
    for top in walk(goal.term, lambda sub: sub.op != "if"):
        guard = first_guard(top) if top.op in BRANCHES else None
        if guard is None:
            continue
        if not guard.names & goal.moving:
            if top.names & goal.moving:
                yield partial(by_cases, search, goal, guard)
                return
            continue
        seen = Samples(goal.region, guard).signs(guard)
        for signs in (POSITIVE, NEGATIVE, NONNEGATIVE, NONPOSITIVE):
            if seen and seen <= signs and resolve(goal.term, guard, signs) is not goal.term:
                yield partial(search.by, goal, "cases", guard, (signs,))
                return


def prove_continuous(search: Search, goal: Continuous) -> Proof:
    term, region = goal.term, goal.region
    tops = walk(term, lambda sub: sub.op != "if")
    guards = [sides(top)[0] for top in tops if top.op == "if" and top.names & goal.moving]
    if not guards:
        return search.by(goal, "composed")
    guard = guards[0]

    def unguard(side: frozenset[int]) -> Proof:
        piece = forms.unguarded(resolve(term, guard, side), region.assume(guard, side))
        return search.by(goal, "rewrite", term, piece)

    def attempts() -> Iterator[Attempt]:
        if term.op != "if":
            yield partial(
                search.by, goal, "composed"
            )  # If not, a jump may meet a factor that is 0.
        yield from _if_empty(search, goal)
        yield from easy_guards(search, goal)
        yield partial(search.by, goal, "paste", guard)
        for side in (POSITIVE, NEGATIVE) if term.op == "if" else ():
            if any(sub.op == "log" for sub in walk(resolve(term, guard, side))):
                yield partial(unguard, side)
        yield from _squeezes(search, goal, guard)

    return search.first(goal, attempts(), share=1)


def _squeezes(search: Search, goal: Continuous, guard: Term) -> Iterator[Attempt]:
    """A piece with no value on the guard's zeros may tend to the right one, like a power of the
    guard."""
    samples = Samples(goal.region, goal.term)
    distances = abs(samples.values(guard))
    near = (distances > 0) & (distances <= 2 * float(_REACH))
    gaps = abs(samples.values(goal.term - resolve(goal.term, guard, ZERO)))[near]
    for power in (fmpq(1), fmpq(1, 2)):
        ratios = gaps / distances[near] ** float(power)
        steepest = np.nanmax(ratios, initial=0)
        if steepest <= 3 * np.nanmax(ratios[distances[near] > 1e-4], initial=0) < math.inf:
            bound = apply("abs", guard) ** power * (math.floor(2 * steepest) + 1)
            yield partial(search.by, goal, "squeeze", guard, bound, _REACH)


def prove_rising(search: Search, goal: Rising) -> Proof:
    def attempts() -> Iterator[Attempt]:
        yield from _if_empty(search, goal)
        yield partial(search.by, goal, "slope")
        tops = walk(goal.term, lambda sub: sub.op != "if")
        jumps = [t for t in tops if t.op == "if" and t.names & goal.moving]
        for top in jumps:
            try:
                search.prove(Continuous(top, goal.region, goal.moving))
            except Stuck:
                yield from _at_an_edge(search, goal, top)
                yield from _across(search, goal, first_guard(top) or NOUGHT)
                return

    return search.first(goal, attempts(), share=1)


def _at_an_edge(search: Search, goal: Rising, top: Term) -> Iterator[Attempt]:
    """Where the region has only one side of a branch boundary, the piece beyond it should not
    count."""
    guard = sides(top)[0]
    for side in (POSITIVE, NEGATIVE):
        if goal.region.signs(guard) <= side | ZERO:
            one_sided = branch(guard, side, resolve(top, guard, side), resolve(top, guard, ZERO))
            if resolve(one_sided, guard, flipped(side)) is not resolve(top, guard, flipped(side)):
                yield partial(search.by, goal, "rewrite", top, one_sided)


def _across(search: Search, goal: Rising, guard: Term) -> Iterator[Attempt]:
    if not guard.names & goal.moving:
        yield partial(by_cases, search, goal, guard)
        return
    slope = derivative(guard, goal.variable)
    seen = Samples(goal.region, slope).signs(slope)
    if len(seen) > 1 and not slope.names & goal.moving:
        yield partial(search.by, goal, "cases", slope, (NEGATIVE, ZERO, POSITIVE))
    elif len(seen - ZERO) == 1:
        yield partial(search.by, goal, "jump", guard, -1 in seen)


def prove_slope(search: Search, goal: Slope) -> Proof:
    term, region, name = goal.term, goal.region, goal.variable
    if region.box[name].is_point:
        return search.by(goal, "countable_level", NOUGHT)

    def attempts() -> Iterator[Attempt]:
        if region.enclose(NOUGHT) is None:
            yield partial(search.by, goal, "empty")
        for fact, signs in region.facts:
            if signs == ZERO and name in fact.names:
                yield from (
                    partial(search.by, goal, "countable_level", level) for level in (fact, -fact)
                )
        guards = (first_guard(t) for t in walk(term, lambda sub: sub.op != "if") if name in t.names)
        if guard := next(filter(None, guards), None):
            yield partial(by_cases, search, goal, guard)
            yield partial(by_cases, search, goal, guard, apart=True)
            return
        if 0 not in goal.signs:
            yield from _without_wall(search, goal)
        yield partial(search.by, goal, "differentiate")
        yield from _if_empty(search, goal)
        yield partial(_without_edge, search, goal)
        yield partial(_around_zeros, search, goal)

    return search.first(goal, attempts(), share=1)


def _without_wall(search: Search, goal: Slope) -> Iterator[Attempt]:
    """Set aside a wall of the region on which the derivative is 0."""
    name, facts = goal.variable, goal.region.facts
    for fact, signs in facts:
        if signs in (NONNEGATIVE, NONPOSITIVE) and (fact, signs - ZERO) not in facts:
            slope = derivative(goal.term, name)
            if vanishing(slope, goal.region, name, forms.roots(fact, name)):
                yield partial(search.by, goal, "cases", fact, (ZERO, signs - ZERO))
                return


def _without_edge(search: Search, goal: Slope) -> Proof:
    """Treat apart an edge on which the term is not smooth, as sqrt(x·w) is not in x on w = 0."""
    try:
        search.prove(Defined(goal.term, goal.region, frozenset({goal.variable})))
    except Stuck as stuck:
        for name in sorted(goal.term.names - {goal.variable}):
            interval, value = goal.region.box[name], (stuck.near or {}).get(name)
            if value is not None and value in (interval.low, interval.high):
                inward = POSITIVE if value == interval.low else NEGATIVE
                return search.by(goal, "cases", var(name) - value, (ZERO, inward))
    raise Stuck(goal)


def _around_zeros(search: Search, goal: Slope) -> Proof:
    """Set aside a curve on which the derivative vanishes or does not exist, as for (w − 1/2)³."""
    slope = derivative(goal.term, goal.variable)
    if not Samples(goal.region, slope).signs(slope) <= goal.signs | ZERO or search.depth:
        raise Stuck(goal)
    place = search.counterexample(Sign(slope, goal.region, goal.signs))
    if place and not signs_at(slope, place) & (goal.signs | ZERO):
        raise Stuck(goal)
    levels = [factor for factor, k in forms.factored(slope, goal.region) if k != 1]
    known = [fact for fact, _ in goal.region.facts]
    for level in levels + forms.arguments(goal.term):
        if goal.variable in level.names and level not in known and forms.is_algebraic(level):
            try:
                search.prove(Sign(level, goal.region, NEGATIVE | POSITIVE))
            except Stuck:
                return search.by(goal, "cases", level, (NEGATIVE, ZERO, POSITIVE))
    raise Stuck(goal)
