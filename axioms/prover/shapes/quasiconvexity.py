"""Proofs of quasi-convexity: from convexity, by a monotone outer function, or by level sets."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from flint import fmpq

from axioms.kernel.calculus import derivative, is_affine
from axioms.kernel.goals import Quasiconvex
from axioms.kernel.intervals import Interval
from axioms.kernel.regions import Region
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO
from axioms.kernel.terms import (
    MINUS_ONE,
    ONE,
    Term,
    first_guard,
    replace,
    substitute,
    var,
    walk,
)
from axioms.prover import forms
from axioms.prover.guesses.numeric import Samples, estimate, signs_at, simplest
from axioms.prover.guesses.places import cloud, equation, highest
from axioms.prover.shapes.regularity import easy_guards
from axioms.prover.signs.substitution import in_terms_of, range_of
from axioms.prover.state import Attempt, Proof, Search
from axioms.prover.witnesses.chords import looks_convex


def prove_quasiconvex(search: Search, goal: Quasiconvex) -> Proof:
    if is_affine(goal.term, goal.moving):
        return [("from_convex",), ("affine",)]
    search.burn(1, goal)
    return search.first(goal, _attempts(search, goal), share=0.7)


def _looks_quasiconvex(goal: Quasiconvex, term: Term) -> bool:
    return looks_convex(term, goal.region, goal.moving, quasi=True)


def _attempts(search: Search, goal: Quasiconvex) -> Iterator[Attempt]:
    term, region = goal.term, goal.region
    if found := equation(region, goal.moving):
        yield partial(search.by, goal, "eliminate", *found)
        return
    if looks_convex(term, region, goal.moving):
        yield partial(search.by, goal, "from_convex")
    if term.op == "max" and all(_looks_quasiconvex(goal, arg) for arg in term.args):
        yield partial(search.by, goal, "larger")
    yield from easy_guards(search, goal)
    if len(goal.moving) == 1:
        for left, right in _turns(goal):
            yield partial(search.by, goal, "valley", left, right)
    yield from _outer_functions(search, goal)
    has_level = any(name.startswith("#") for name in term.names - goal.moving)
    if len(goal.moving) > 1 and not has_level:
        (name,) = forms.fresh(region)
        for levels in _levels(term, region):
            yield partial(search.by, goal, "sublevel", name, levels)


def _levels(term: Term, region: Region) -> Iterator[Interval]:
    """The term's enclosure, and then that cut to the highest value seen."""
    yield (levels := range_of(term, region))
    top = highest(lambda columns: estimate(term, columns)[0], region, cloud(region, term))[0]
    if abs(top) < 1e6:
        near = fmpq(*top.as_integer_ratio())
        if (high := simplest(near - fmpq(1, 10**9), near + fmpq(1, 1000))) < levels.high:
            yield levels._replace(high=high, high_open=False)


def _outer_functions(search: Search, goal: Quasiconvex) -> Iterator[Attempt]:
    """h(u) for each u through which alone the term moves, the innermost first."""
    term, region, (name,) = goal.term, goal.region, forms.fresh(goal.region)
    needed = term.names & goal.moving
    for inner in [
        t
        for t in walk(term)[:-1]
        if (t.names >= needed and t.op != "var")
        or (t.op == "var" and {t.value} == needed != goal.moving)
    ][:6]:
        outer: Term | None = replace(term, {inner: var(name)})
        if outer and outer.names & goal.moving and is_affine(inner, goal.moving):
            outer = in_terms_of(term, inner, name, region)
        if outer is None or outer.names & goal.moving:
            continue
        interval = range_of(inner, region)
        box = Region({**region.box, name: interval})
        slope_signs = _slopes(outer, box, name) - ZERO
        if len(slope_signs) == 1 and _looks_quasiconvex(goal, inner * min(slope_signs)):
            yield partial(
                search.by, goal, "monotone_of", outer, name, inner, interval, min(slope_signs)
            )
        elif is_affine(inner, goal.moving) and len(goal.moving) > 1:
            yield partial(search.by, goal, "monotone_of", outer, name, inner, interval, 0)


def _slopes(term: Term, region: Region, name: str) -> frozenset[int]:
    """The signs that the term's changes along a variable are seen to have."""
    if term.branching:
        step = substitute(term, {name: var(name) + fmpq(1, 10**7)}) - term
        return Samples(region.interior([name]), step).signs(step)
    slope = derivative(term, name)
    return Samples(region, slope).signs(slope)


def _turns(goal: Quasiconvex) -> Iterator[tuple[Term, Term]]:
    """Terms that rise through 0 where the function stops falling, and where it starts rising."""
    term, region, (name,) = goal.term, goal.region, goal.moving
    seen = _slopes(term, region, name)
    for signs, always in ((NONNEGATIVE, ONE), (NONPOSITIVE, MINUS_ONE)):
        if seen <= signs:
            yield always, always
            return
    guards = [guard for sub in walk(term) if (guard := first_guard(sub))]
    levels = guards + forms.arguments(term)
    if not term.branching:
        levels = [
            factor for factor, k in forms.factored(derivative(term, name), region) if k > 0
        ] + levels
    bracket = _lowest(term, region, name) if term.names == goal.moving else None
    if (
        bracket
        and not term.branching
        and 0 in signs_at(derivative(term, name), {name: (at := simplest(*bracket))})
    ):
        levels.insert(0, var(name) - at)
    elif bracket and term.branching:
        levels.append(var(name) - simplest(*bracket))
    for level in dict.fromkeys(level for level in levels if name in level.names):
        if (slope_signs := _slopes(level, region, name) - ZERO) in (POSITIVE, NEGATIVE):
            guard = level * min(slope_signs)
            below, above = (region.assume(guard, side) for side in (NEGATIVE, POSITIVE))
            if 1 not in _slopes(term, below, name) and -1 not in _slopes(term, above, name):
                yield guard, guard
    if bracket:
        yield var(name) - bracket[0], var(name) - bracket[1]


def _lowest(term: Term, region: Region, name: str) -> tuple[fmpq, fmpq] | None:
    """Simple numbers close by on either side of the lowest value that floats find."""
    grid = Samples(region, term)
    points, values = grid.axes[0], estimate(term, grid.columns)[0]
    if not np.isfinite(values[grid.inside]).any():
        return None
    index = int(np.nanargmin(np.where(grid.inside, values, np.nan)))
    low, high = points[max(index - 1, 0)], points[min(index + 1, len(points) - 1)]
    for _ in range(2):
        points = [low + (high - low) * k / 32 for k in range(33)]
        values = estimate(term, {name: np.array([float(at) for at in points])})[0]
        index = int(np.argmin(np.nan_to_num(values, nan=np.inf)))
        low, high = points[max(index - 1, 0)], points[min(index + 1, 32)]
    reach = high - low
    return simplest(low - 4 * reach, low - reach), simplest(high + reach, high + 4 * reach)
