"""Witnesses against each property: guessed on a grid or where a proof failed, then checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, product

import numpy as np
from flint import fmpq

from axioms.kernel.checker import Step
from axioms.kernel.goals import Sequent
from axioms.kernel.regions import Region
from axioms.kernel.terms import Term, node, num, substitute, var
from axioms.prover import forms
from axioms.prover.guesses.numeric import (
    Samples,
    axis,
    centre,
    contains,
    ladder,
    nearby,
)
from axioms.prover.guesses.places import Solved, inner_point, inward, scattered
from axioms.prover.state import Point, Proof, Search
from axioms.prover.witnesses import chords
from axioms.prover.witnesses.losses import FINDERS, change_of
from axioms.prover.witnesses.quantified import OfShape, witness_at

Witness = tuple[Point, Step]  # The values of the parameters, and the rule that refutes.
_0, _HALF, _1 = fmpq(0), fmpq(1, 2), fmpq(1)


def refute(search: Search, goal: OfShape, hints: Sequence[Point], through: str = "") -> Proof:
    """With no hints, look over a grid. With hints, look closely around them. `through` is a weaker
    property of a loss, whose failure is sought instead."""
    witnesses: Iterator[Witness]
    if goal.name in FINDERS:
        witnesses = (
            (place, step)
            for place, hint in _instances(goal, hints)
            for step in islice(FINDERS[through or goal.name](*_pinned(goal, place), hint), 6)
        )
    elif goal.name in ("strongly-convex", "smooth"):
        witnesses = _without_modulus(goal, hints)
    else:
        witnesses = _shapes(goal, hints)
    attempts = (partial(by_witness, search, goal, *witness) for witness in witnesses)
    return search.first(goal.goal, attempts, share=0.5)


def by_witness(search: Search, goal: OfShape, place: Point, step: Step) -> Proof:
    steps = [witness_at(goal.goal, place)] if isinstance(goal.goal, Sequent) else []
    if goal.name == "strongly-convex" and step[0] == "chord":
        steps.append(("no_modulus", *forms.fresh(goal.region), 0))
    if goal.name == "p2" and step[0] == "curve":
        steps.append(("proposition_2",))
    return search.chain(goal.goal, [*steps, step])


def _instances(goal: OfShape, hints: Sequence[Point]) -> Iterator[tuple[Point, Point | None]]:
    """Values for the parameters: those of each hint, or else a few simple and extreme ones."""
    for hint in hints:
        yield from ((place, hint) for place in islice(nearby(goal.region, hint), 2, None, 3))
        yield next(nearby(goal.region, hint)), hint
    if not hints:
        yield (place := inner_point(goal.region) or centre(goal.region)), None
        for name in sorted(goal.term.names - goal.moving):
            values = axis(goal.region.box[name])[0]
            for value in (*values[3:-3:4], values[0], values[-1]):
                yield place | {name: value}, None


def _pinned(goal: OfShape, place: Point) -> tuple[Term, Region]:
    region = Region({name: goal.region.box[name] for name in goal.moving})
    return substitute(goal.term, {n: v for n, v in place.items() if n not in goal.moving}), region


def _without_modulus(goal: OfShape, hints: Sequence[Point]) -> Iterator[Witness]:
    """A chord that is not below the graph defeats every modulus of strong convexity at once."""
    if goal.name == "strongly-convex":
        yield from _shapes(replace(goal, name="strictly-convex"), hints)
    places = list(islice(_instances(goal, hints), 2 if hints else None))
    places = places[:2] + places[2:][-2:] if goal.term.names - goal.moving else places[:1]
    for (place, _), side in product(places, range(1 + (goal.name == "smooth"))):
        yield place, ("no_modulus", *forms.fresh(goal.region), side)


def _shapes(goal: OfShape, hints: Sequence[Point]) -> Iterator[Witness]:
    """Chords and drops. They are sought with the region's equations solved, and then lifted."""
    solved = Solved.of(goal.region, goal.moving)
    term, region, moving = solved.term(goal.term), solved.region, solved.moving(goal.moving)

    def coordinates(place: Point) -> tuple[Term, ...]:
        terms = (dict(solved.values).get(name, var(name)) for name in sorted(goal.moving))
        return tuple(substitute(term, place) for term in terms)

    if goal.name == "increasing":
        for place, name, step in islice(_drops(goal.term, goal.region, goal.moving, hints), 4):
            yield place, ("drop", coordinates(place), name, num(step))
        return
    quasi = goal.name == "quasiconvex"
    wanted = (0, 1) if goal.name == "strictly-convex" else (1,)
    for group in _chords(goal.name, term, region, moving, hints):
        for chord in islice(
            (c for c in group if chords.height(term, region, c, quasi) in wanted), 2
        ):
            yield chord[0], ("chord", *map(coordinates, chord), _HALF)


def _chords(
    name: str, term: Term, region: Region, moving: frozenset[str], hints: Sequence[Point]
) -> Iterator[Iterator[chords.Chord]]:
    """Candidates, in groups of like ones."""
    if name == "quasiconvex":
        yield chords.on_grid(term, region, moving, quasi=True)
        # The level sets may bend the wrong way far from where a proof failed.
        for hint in chain(hints, islice(scattered(region, term), 16 * bool(hints))):
            yield chords.over_a_ridge(term, region, moving, hint)
        return
    yield from (chords.near(term, region, moving, hint) for hint in hints)
    if not hints:
        yield chords.on_grid(term, region, moving)
    elif term.names & moving:
        yield chords.least_convex(term, region, moving)
    if name == "strictly-convex":
        for place in filter(None, [*(inward(region, h, _0) for h in hints), inner_point(region)]):
            yield chords.level(term, region, moving, place)


def _drops(
    term: Term, region: Region, moving: frozenset[str], hints: Sequence[Point]
) -> Iterator[tuple[Point, str, fmpq]]:
    """Points from which the term falls as one variable grows by a step."""
    trials: list[tuple[Point, str, fmpq]] = []
    for name in sorted(term.names & moving):
        for step in (fmpq(1), fmpq(1, 8), fmpq(1, 1000)) if not hints else ():
            change = substitute(term, {name: var(name) + step}) - term
            samples = Samples(region, node("add", (change, term)))
            falling = samples.indices[:, samples.values(change) < 0]
            for index in np.argsort(samples.complexity(falling), kind="stable")[:8]:
                trials.append((samples.place(falling[:, index]), name, step))
        for hint, size in product(hints, ladder(16)):
            for place in (inward(region, hint, _0), inward(region, hint, size)):
                step = size * max(1, abs(place[name]).floor()) / 4
                trials += [(place, name, step), (place | {name: place[name] - step}, name, step)]
    for place, name, step in trials:
        later = place | {name: place[name] + step}
        if (
            contains(region, place)
            and contains(region, later)
            and change_of(term, place, later) == -1
        ):
            yield place, name, step
