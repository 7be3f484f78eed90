"""Counterexamples to an inequality: guessed in floats or from a failed proof, then checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np

from axioms.kernel.calculus import is_affine
from axioms.kernel.clock import tick
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import point
from axioms.kernel.regions import Region
from axioms.kernel.signs import ANY, ZERO
from axioms.kernel.terms import Term, add, apply, num, substitute, var
from axioms.prover import forms
from axioms.prover.guesses.numeric import (
    Floats,
    Samples,
    centre,
    contains,
    denoised,
    estimate,
    signs_at,
    to_float,
)
from axioms.prover.guesses.places import (
    Columns,
    Solved,
    clipped,
    cloud,
    inner_point,
    rounded,
    within,
)
from axioms.prover.polynomials.constraints import solutions
from axioms.prover.polynomials.scatter import scatter, with_edges
from axioms.prover.signs.anchors import Curves
from axioms.prover.signs.expansions import eventually, hard_ends
from axioms.prover.state import Attempt, Point, Proof, Search, Stuck
from axioms.prover.witnesses.quantified import Somewhere, witness_at

_SCATTER, _WALKERS, _BROOD, _STRIDES = 1000, 12, 25, 14


def at_a_glance(search: Search, goal: Somewhere) -> Proof:
    """What floats alone can find, before any work is spent on a proof."""
    if goal.region.signs(goal.term).isdisjoint(goal.signs):
        raise Stuck(goal.goal)
    guesses = (partial(_at, search, goal, p) for p in _guesses(goal, [], 0))
    return search.first(goal.goal, chain(guesses, _on_surfaces(search, goal, ())))


def find_point(search: Search, goal: Somewhere) -> Proof:
    def attempts() -> Iterator[Attempt]:
        try:
            search.prove(Sign(goal.term, goal.region, ANY - goal.signs))
        except Stuck as stuck:
            if stuck.false and stuck.near and stuck.near.keys() == goal.region.box.keys():
                yield partial(_at, search, goal, stuck.near)
        else:
            return
        hints = [hint for hint in search.hints if hint.keys() >= goal.region.box.keys()]
        yield from (partial(_at, search, goal, p) for p in _guesses(goal, hints, 1 + search.effort))
        yield from _on_surfaces(search, goal, (0.5, 0.1, 0.02, 0.004))
        if not goal.term.branching:
            yield from _on_curves(search, goal)
            yield from _far_out(search, goal)

    return search.first(goal.goal, attempts(), share=0.9)


def _at(search: Search, goal: Somewhere, place: Point, last: Any = None) -> Proof:
    return search.by(goal.goal, *witness_at(goal.goal, centre(goal.region) | place), last=last)


def _guesses(goal: Somewhere, hints: list[Point], effort: int) -> Iterator[Point]:
    """Simple points at which floats, and then enclosures, give the term one of the signs."""
    solved = Solved.of(goal.region, frozenset(goal.region.box))
    region, term = solved.region, solved.term(goal.term)
    places = [solved.lift(place) for place in Samples(region, term).simplest_with(term, goal.signs)]
    yield from (place for place in places if _is_witness(goal, place))
    for side in goal.signs - ZERO if term.names else ():
        for floats in islice(_descents(term * side, region, hints, effort), 3):
            places = [solved.lift(place) for place in rounded(region, floats)]
            yield from islice((place for place in places if _is_witness(goal, place)), 1)


def _is_witness(goal: Somewhere, place: Point) -> bool:
    signs = signs_at(goal.term, place)
    if len(signs) > 1 and forms.cancels(substitute(goal.term, place)):
        signs = ZERO
    return signs <= goal.signs and contains(goal.region, place)


def _descents(
    term: Term, region: Region, hints: list[Point], effort: int
) -> Iterator[dict[str, float]]:
    """Points at which the term seems positive. Walkers climb from the best of many, some on the
    term itself and some on its ratio to its parts, which shows more where those are all small."""
    generator = np.random.default_rng(effort)
    size = add(*(apply("abs", addend) for addend in forms.addends(term)))

    def scores(columns: Columns) -> Floats:
        tick()
        with np.errstate(all="ignore"):
            values = denoised(estimate(term, columns))
            rows = np.array([values, values / estimate(size, columns)[0]])
        return np.where(within(region, columns) & np.isfinite(rows) & (values != 0), rows, -np.inf)

    def around(columns: Columns, chosen: Any, scales: Floats) -> Columns:
        moved = {}
        for name, column in columns.items():
            at, (low, high) = column[chosen], map(to_float, region.box[name][:2])
            # A step is measured by the box, or by the distance from its end if that is near.
            room = np.minimum(at - low, high - at)
            far = np.minimum(high - low, 1 + abs(at))
            unit = np.where((generator.random(at.size) < 0.3) & (room < far), 4 * room, far)
            moved[name] = at + unit * scales * generator.standard_normal(at.size)
        return clipped(region, moved)

    start = cloud(region, term)
    count = len(next(iter(start.values())))
    if not count:
        return
    with np.errstate(all="ignore"):
        tight = np.flatnonzero(denoised(estimate(term, start)) == 0)
        start = {n: np.append(c, [to_float(h[n]) for h in hints[:8]]) for n, c in start.items()}
        groups = np.arange(count), tight, count + np.arange(len(hints[:8]))
        many = _SCATTER * 2**effort
        chosen = np.concatenate([generator.choice(g, many) for g in groups if g.size])
        columns = around(start, chosen, 10.0 ** -generator.exponential(1.3, chosen.size))
        rows = scores(columns)
        kinds = np.arange(_WALKERS) % 2
        best = np.argsort(-rows, axis=1)[kinds, np.arange(_WALKERS) // 2 * 7]
        for stride in range(_STRIDES * effort + 4):
            if rows.max() > 0:
                break
            scales = np.tile(10.0 ** -generator.uniform(0.5, 1.5 + stride / 4, _BROOD), _WALKERS)
            scales[::_BROOD] = 0
            columns = around(columns, np.repeat(best, _BROOD), scales)
            rows = scores(columns)
            broods = rows.reshape(2, _WALKERS, _BROOD)[kinds, np.arange(_WALKERS)]
            best = np.arange(_WALKERS) * _BROOD + broods.argmax(axis=1)
    for index in np.argsort(-rows[1])[: (rows[1] > 0).sum()]:
        yield {name: float(column[index]) for name, column in columns.items()}


def _on_surfaces(search: Search, goal: Somewhere, reaches: Sequence[float]) -> Iterator[Attempt]:
    """Where conditions are not affine: round a point, and solve each equation for one variable."""
    if len(goal.signs - ZERO) == 1 and not all(is_affine(t, t.names) for t, _ in goal.region.facts):
        for part in with_edges(goal.region):
            yield from _on_surface(search, goal, part, reaches)


def _on_surface(
    search: Search, goal: Somewhere, region: Region, reaches: Sequence[float]
) -> Iterator[Attempt]:
    term, points = goal.term * max(goal.signs - ZERO), scatter(region, frozenset(region.box))
    for reach in reaches:
        points = points if 1 in points.signs(term) else points.closer(term, reach)
    if 1 not in points.signs(term):
        return
    values = np.nan_to_num(points.values(term))
    sizes = abs(np.log(abs(np.array([*points.columns.values()])) + 1e-9)).sum(axis=0)
    for index in np.lexsort((sizes, values <= 1e-9))[0], values.argmax():
        floats = {name: float(column[index]) for name, column in points.columns.items()}
        values_of: dict[str, Term] = {}
        for fact in (fact for fact, signs in region.facts if signs == ZERO):
            for each in solutions(substitute(fact, values_of), region)[:1]:
                sign = -1 if each.degree > 1 and floats[each.name] < 0 else 1
                level = each.level * sign**each.degree
                new = {each.name: each._replace(level=level).value * sign}
                values_of = {name: substitute(t, new) for name, t in values_of.items()} | new
        for place in islice(rounded(region, floats), 6):
            at = {n: substitute(values_of.get(n, var(n)), place) for n in sorted(place)}
            if signs_at(substitute(term, at), {}) == {1}:
                yield partial(search.by, goal.goal, "witness", tuple(at.values()))


def _on_curves(search: Search, goal: Somewhere) -> Iterator[Attempt]:
    """A strict claim fails where it has equality, which may be at no rational point."""
    place = inner_point(goal.region)
    if 0 not in goal.signs or goal.signs == ZERO or place is None:
        return
    claim = Sign(goal.term, goal.region, ANY - goal.signs)
    for name in sorted(goal.term.names):
        curves = Curves(claim, name, Samples(goal.region, goal.term))
        for at in (curves.zeros or curves.turns())[:2]:
            value = substitute(at, place)
            coordinates = tuple(value if n == name else num(place[n]) for n in sorted(place))
            yield partial(search.by, goal.goal, "witness", coordinates)


def _far_out(search: Search, goal: Somewhere) -> Iterator[Attempt]:
    """Where an expansion gives the wanted sign near an end, it also proves that at one point, at
    which the values may be too large or too close for any enclosure."""
    middle = centre(goal.region)

    def attempt(line: Sign, name: str, upper: bool) -> Proof:
        found = eventually(search, line, name, upper)
        place = middle | {name: found.end.at(found.reach)}
        if not found.sign <= goal.signs or not contains(goal.region, place):
            raise Stuck(goal.goal)
        with suppress(Stuck):
            return _at(search, goal, place)
        return _at(search, goal, place, partial(found.prove, search, at=num(found.reach)))

    for name in sorted(goal.term.names):
        box = {n: i if n == name else point(middle[n]) for n, i in goal.region.box.items()}
        line = Sign(goal.term, Region(box), goal.signs)
        for upper in hard_ends(line, name) if line.term.names else ():
            yield partial(attempt, line, name, upper)
