"""Why a term is not convex for any value of its parameters."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice, product

from flint import fmpq

from axioms.kernel.calculus import determinant, second_derivatives
from axioms.kernel.checker import Step
from axioms.kernel.goals import Not
from axioms.kernel.intervals import Infinity, Interval
from axioms.kernel.terms import ONE, Term, add, num, substitute, var
from axioms.prover.guesses.numeric import (
    PRECISIONS,
    axis,
    landmarks,
    middle,
    signs_at,
    width,
)
from axioms.prover.guesses.places import inner_point
from axioms.prover.state import Proof, Search
from axioms.prover.witnesses import chords
from axioms.prover.witnesses.quantified import OfShape, as_failure


def prove_never_convex(search: Search, goal: Not) -> Proof:
    """A witness for every value of the parameters. It may slide to an edge as they grow."""
    failure = as_failure(goal)
    assert failure is not None
    attempts = (partial(search.by, goal, *step) for step in islice(_witnesses(failure), 6))
    return search.first(goal, attempts)


def _coordinates(interval: Interval, marks: tuple[fmpq, ...], small: Term) -> list[Term]:
    fixed = [*marks, interval.low, interval.high, middle(interval)]
    found = [num(v) for v in fixed if not isinstance(v, Infinity) and interval.has(v)]
    span = min(width(interval), 1)
    for end, inward in ((interval.low, 1), (interval.high, -1)):
        for scale in (small, small**2, small**4):
            far = isinstance(end, Infinity)
            found.append(-(scale**-1) * inward if far else scale * span * inward + end)
    return list(dict.fromkeys(found))


def _witnesses(goal: OfShape) -> Iterator[Step]:
    term, box, names = goal.term, goal.region.box, sorted(goal.moving)
    parameters = sorted(term.names - goal.moving)
    small = (add(*(var(name) ** 2 for name in parameters)) + 4) ** -1
    trials = [{name: (axis(box[name])[0] * 8)[i] for name in parameters} for i in (-1, 0, -8)]

    def always(sign: int, value: Term) -> bool:
        return all(signs_at(value, trial, PRECISIONS[:3]) == {sign} for trial in trials)

    marks = {name: landmarks(term, name)[:4] for name in names}
    choices = {name: _coordinates(box[name], marks[name], small) for name in names}
    start = {name: [num(at)] for name, at in (inner_point(goal.region) or {}).items()}
    places = [
        place
        for pair in islice(combinations(names, min(2, len(names))), 6 * bool(start))
        for place in product(*((choices if name in pair else start)[name] for name in names))
    ]
    places.sort(key=lambda place: sum(bool(t.names) for t in place))
    moving = [name for name in names if name in term.names]
    subsets = (
        [] if term.branching else dict.fromkeys([*((name,) for name in moving), tuple(moving)])
    )
    minors = {s: determinant(second_derivatives(term, s), tuple(range(len(s)))) for s in subsets}
    for place in places:
        values = dict(zip(names, place, strict=True))
        for subset, minor in minors.items():
            if always(-1, substitute(minor, values)):
                yield "negative_minor", place, subset
    directions = [
        [way.get(name, 0) for name in names] for way in chords.axes_and_diagonals(names)[:4]
    ]
    for place in (place for place in places if not any(t.names for t in place)):
        for direction, size in product(directions, (ONE / 8, small / 100)):
            for back, forth in ((-1, 1), (0, 2), (-2, 0)):
                first, between, second = (
                    tuple(t + size * (d * k) for t, d in zip(place, direction, strict=True))
                    for k in (back, (back + forth) // 2, forth)
                )
                ends = [substitute(t, trials[1]) for t in (*first, *second)]
                if all(box[n].has(t.value) for n, t in zip(names * 2, ends, strict=True)):
                    left, centre, right = (
                        substitute(term, dict(zip(names, p, strict=True)))
                        for p in (first, between, second)
                    )
                    if always(1, centre * 2 - left - right):
                        yield "chord", first, second, fmpq(1, 2)
