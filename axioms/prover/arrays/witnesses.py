"""Small exact arrays at which a claim fails. They are sought in floats, at growing sizes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice, product
from typing import Any

import numpy as np
from flint import fmpq
from numpy.random import Generator

from axioms.atoms.floats import Floats, to_float
from axioms.kernel.clock import tick
from axioms.kernel.goals import Goal, Not, Sequent
from axioms.kernel.intervals import Interval
from axioms.kernel.logic import Exists
from axioms.kernel.regions import Region
from axioms.kernel.signs import ZERO
from axioms.kernel.terms import Term, node, num
from axioms.prover import forms
from axioms.prover.arrays.facts import has_calls
from axioms.prover.arrays.samples import Points, Values, onto_equations, ordered, size_near
from axioms.prover.state import Proof, Search, Stuck
from axioms.prover.witnesses.quantified import OfShape, Somewhere, as_failure, as_somewhere

Pair = tuple[Values, Values]  # The ends of a chord, which share their parameters.
Exact = dict[str, Any]  # Rationals, and NumPy arrays of them.
_SIMPLE = [0, 1, -1, 2, -2, 0.5, -0.5, 3, -3, 0.25, 0.75, 4, 10, -10, 0.125]
_FAR = (4, 6, 12, 32, 101, 200)
_BY_CHORDS = ("convex", "strictly-convex", "strongly-convex", "quasiconvex", "increasing")
_MARGIN = 1e-7


@dataclass(frozen=True)
class Target:
    """What is sought. `score` is positive where it is found or, if `tight`, about 0 or more."""

    region: Region
    moving: frozenset[str]
    score: Callable[[Points, Points], Floats]
    tight: bool


def _above_chord(failure: OfShape) -> Target:
    term, moving = failure.term, failure.moving

    def score(start: Points, end: Points) -> Floats:
        middle, scale = start.toward(end, moving, 0.5), start.scale(term) + end.scale(term)
        if failure.name == "quasiconvex":
            gap = middle(term) - np.maximum(start(term), end(term))
        elif failure.name == "increasing":
            rises = [(end.values[n] >= start.values[n]).reshape(start.count, -1) for n in moving]
            gap = np.where(np.hstack(rises).all(axis=1), start(term) - end(term), np.nan)
        else:
            gap = middle(term) - (start(term) + end(term)) / 2
        moves = [(end.values[n] != start.values[n]).reshape(start.count, -1) for n in moving]
        usable = start.inside & middle.inside & end.inside & np.hstack(moves).any(axis=1)
        return np.where(usable, gap / scale, np.nan)

    return Target(
        failure.region, moving, score, failure.name in ("strictly-convex", "strongly-convex")
    )


def _of_sign(claim: Somewhere) -> Target:
    def score(points: Points, _: Points) -> Floats:
        value = points(claim.term) / points.scale(claim.term)
        sides = [value * side for side in claim.signs - ZERO] or [-abs(value)]
        return np.where(points.inside, np.max(sides, axis=0), np.nan)

    return Target(claim.region, frozenset(), score, 0 in claim.signs)


def _sizes(region: Region, effort: int) -> Iterator[dict[str, int]]:
    """Every mixture of small sizes, the least first. With more effort, also one that is large."""
    sizes = ordered(region.symbols, "size")
    options = [sorted({size_near(s, size_near(s, 1) + k) for k in range(3)}) for s in sizes]
    choices = sorted(
        islice(product(*options), 243), key=lambda choice: (max(choice, default=0), sum(choice))
    )
    choices = choices[:20] + choices[-1:]
    for far in _FAR[: 2 + 4 * effort]:
        choices.append(
            tuple(size_near(size, far if far < 20 or not sizes[1:] else 1) for size in sizes)
        )
        for chosen in sizes if sizes[1:] else ():
            choices.append(tuple(size_near(size, far if size is chosen else 1) for size in sizes))
    names = [size.value.name for size in sizes]
    return (dict(zip(names, choice, strict=True)) for choice in dict.fromkeys(choices))


class _Hunt:
    """A search at fixed sizes."""

    def __init__(self, target: Target, sizes: Mapping[str, int], generator: Generator) -> None:
        self.target, self.sizes, self.generator = target, dict(sizes), generator
        region = target.region
        arrays = (s for s in ordered(region.symbols, "array") if not s.value.values)
        self.arrays = {array.value.name: array.value for array in arrays}
        self.ranges = {**region.box, **{name: a.range for name, a in self.arrays.items()}}

    def scores(self, pair: Pair) -> Floats:
        tick()
        count = len(next(iter(pair[0][name] for name in self.ranges), [0]))
        start, end = (Points(self.target.region, values, count) for values in pair)
        with np.errstate(all="ignore"):
            found = self.target.score(start, end if self.target.moving else start)
        fits = np.logical_and.reduce([self._fits(values, count) for values in pair])
        return np.where(fits & np.isfinite(found), found, -np.inf)

    def _fits(self, values: Values, count: int) -> Any:
        fits = np.ones(count, dtype=bool)
        for name, interval in self.ranges.items():
            fits &= _within(values[name], interval).reshape(count, -1).all(axis=1)
            if name in self.arrays and (structure := self.arrays[name].structure) in ("psd", "pd"):
                least = np.linalg.eigvalsh(np.nan_to_num(values[name]))[:, 0]
                fits &= least > (1e-9 if structure == "pd" else -1e-12)
        return fits

    def is_found(self, score: Any) -> Any:
        return score > (-1e-13 if self.target.tight else _MARGIN)

    def drawn(self, count: int, *, simple: bool) -> Pair:
        region = self.target.region
        first, second = (
            Points.drawn(region, self.sizes, self.generator, count).values for _ in "ab"
        )
        if simple:
            first, second = (
                {**v, **{n: self._simple(n, v[n].shape) for n in self.ranges}}
                for v in (first, second)
            )
            first, second = (
                onto_equations(region, v, len(v[min(self.ranges)])) for v in (first, second)
            )
        else:  # Short chords see the curvature.
            part = self.generator.choice([1, 0.25, 0.03], len(first[min(self.ranges)]))
            second = {
                n: first[n] + (second[n] - first[n]) * _along(part, first[n]) for n in self.ranges
            }
        return first, {**first, **{name: second[name] for name in self.target.moving}}

    def _simple(self, name: str, shape: tuple[int, ...]) -> Floats:
        """Entries from a few simple numbers. Many arrays have only one or two different ones."""
        numbers, generator = _simple_numbers(self.ranges[name]), self.generator
        weights = 0.7 ** np.arange(len(numbers))
        draw: Any = partial(generator.choice, numbers, p=weights / weights.sum())
        values: Any = draw(shape)
        if not shape[1:]:
            return values
        pair: Any = draw((2, shape[0], *[1] * len(shape[1:])))
        share = _along(generator.choice([0, 1e-9, 0.5], shape[0]), values)
        ranks = np.arange(values[0].size).reshape(shape[1:]) / values[0].size
        blocks = np.where(ranks < share, pair[0], pair[1])
        values = np.where(
            _along(generator.random(shape[0]) < (0.3 if values[0].size < 10 else 0.8), values),
            blocks,
            values,
        )
        if structure := self.arrays[name].structure:
            values = np.triu(values) + np.swapaxes(np.triu(values, 1), -1, -2)
            diagonal = draw(shape) * np.eye(shape[-1])
            values = np.where(_along(generator.random(shape[0]) < 0.4, values), diagonal, values)
            if structure != "symmetric":
                values = values @ values + np.eye(shape[-1]) * (structure == "pd")
        return values

    def climbed(self, pair: Pair, strides: int) -> Pair:
        """The best few of many points, after each has taken random steps uphill."""
        scores = self.scores(pair)
        for stride in range(strides):
            if self.is_found(scores.max()) or not np.isfinite(scores.max()):
                break
            best = np.repeat(np.argsort(-scores)[:4], max(2, len(scores) // 4))
            size = 10.0 ** -self.generator.uniform(0, 1 + stride / 4, len(best))
            size[:: len(best) // 4] = 0
            first, second = (
                {**v, **{n: self._nudged(n, v[n], size) for n in self.ranges}}
                for v in _rows(pair, best, self)
            )
            first, second = (
                onto_equations(self.target.region, v, len(best)) for v in (first, second)
            )
            pair = first, {**first, **{name: second[name] for name in self.target.moving}}
            scores = self.scores(pair)
        return pair

    def _nudged(self, name: str, values: Floats, size: Floats) -> Floats:
        step = self.generator.standard_normal(values.shape) * _along(size, values)
        if name in self.arrays and self.arrays[name].structure:
            step = (step + np.swapaxes(step, -1, -2)) / 2
        low, high = map(to_float, self.ranges[name][:2])
        room = np.minimum(1 + abs(values), 2 * np.minimum(values - low, high - values) + 1e-3)
        return np.clip(values + step * room, low, high)

    def found(self, effort: int) -> Iterator[tuple[Exact, Exact]]:
        for simple in (True, False) * (1 + effort):
            pair = self.drawn(256, simple=simple)
            pair = pair if simple else self.climbed(pair, 8 * effort)
            hits = np.flatnonzero(self.is_found(self.scores(pair)))
            weight = (
                sum(
                    abs(v[n][hits]).reshape(len(hits), -1).sum(axis=1)
                    for v in pair
                    for n in self.ranges
                )
                if hits.size
                else hits
            )
            for hit in hits[np.argsort(weight, kind="stable")[:2]]:
                yield from islice(self._rounded(_rows(pair, np.array([hit]), self)), 1)

    def _rounded(self, pair: Pair) -> Iterator[tuple[Exact, Exact]]:
        for denominator in (1, 2, 4, 10, 100, 1000, 10**6):
            exact = tuple(
                {**values, **{n: _rational(values[n][0], denominator) for n in self.ranges}}
                for values in pair
            )
            near = tuple(
                {**v, **{n: np.array([v[n]], dtype=float) for n in self.ranges}} for v in exact
            )
            if self.is_found(self.scores((near[0], near[1]))[0]):
                yield exact[0], exact[1]


def _rows(pair: Pair, rows: Any, hunt: _Hunt) -> Pair:
    first, second = (
        {n: v if n in hunt.sizes else v[rows] for n, v in values.items()} for values in pair
    )
    return first, second


def _along(each: Any, values: Floats) -> Any:
    """One value for each point, shaped to meet an array of points."""
    return each.reshape(-1, *[1] * (values.ndim - 1))


def _within(values: Floats, interval: Interval) -> Any:
    low, high = map(to_float, interval[:2])
    above = values > low if interval.low_open else values >= low
    return above & (values < high if interval.high_open else values <= high)


def _simple_numbers(interval: Interval) -> Floats:
    ends = [to_float(end) for end in interval[:2] if isinstance(end, fmpq)]
    near = [end + step for end in ends for step in (0, 1, -1, 2, -2)]
    between = [ends[0] + (ends[-1] - ends[0]) * part for part in (0.5, 0.25, 0.75)] if ends else []
    numbers = np.array([*dict.fromkeys([*_SIMPLE, *near, *between])], dtype=float)
    return numbers[_within(numbers, interval)][:10]


def _rational(values: Floats, denominator: int) -> Any:
    return np.vectorize(lambda v: Fraction(v).limit_denominator(denominator), [object])(values)


def _term(value: Any) -> Term:
    if np.ndim(value):
        return node("list", tuple(map(_term, value)))
    fraction = Fraction(np.asarray(value).item())
    return num(fmpq(fraction.numerator, fraction.denominator))


def _coordinates(names: Mapping[str, Term], values: Exact) -> tuple[Term, ...]:
    return tuple(
        _term(values[name][0] if v.op in ("map", "index") else values[name])
        for name, v in names.items()
    )


def _candidates(search: Search, target: Target, effort: int) -> Iterator[tuple[Exact, Exact]]:
    """At the first sizes that have any. After a leap in size, it looks back for the least."""
    generator, failed = np.random.default_rng(effort), 0
    for sizes in _sizes(target.region, effort):
        found = list(islice(_Hunt(target, sizes, generator).found(effort), 2))
        top = max(sizes.values(), default=0)
        while found and top - failed > 1:
            middle = (top + failed) // 2
            fewer = {
                s.value.name: size_near(s, min(sizes[s.value.name], middle))
                for s in ordered(target.region.symbols, "size")
            }
            if fewer != sizes and (
                better := list(islice(_Hunt(target, fewer, generator).found(effort), 2))
            ):
                found, sizes, top = better, fewer, middle
            else:
                failed = middle
        yield from found
        failed = top if top > failed else failed


def is_about_arrays(goal: Goal) -> bool:
    """Whether the goal asks for a witness, on a region with symbols."""
    view = as_somewhere(goal) or as_failure(goal)
    return bool(view and view.region.symbols)


def witness(search: Search, goal: Goal, effort: int) -> Proof:
    if (claim := as_somewhere(goal)) and not has_calls(claim.term, claim.region):
        return _point(search, claim, effort)
    if (failure := as_failure(goal)) and failure.name in _BY_CHORDS:
        return _chord(search, failure, effort)
    raise Stuck(goal)


def _point(search: Search, claim: Somewhere, effort: int) -> Proof:
    assert isinstance(claim.goal.proposition, Exists)
    names = claim.goal.proposition.domain.variables
    points = islice(_candidates(search, _of_sign(claim), effort), 6)
    steps = (("witness", _coordinates(names, point)) for point, _ in points)
    return search.first(claim.goal, (partial(search.by, claim.goal, *step) for step in steps))


def _chord(search: Search, failure: OfShape, effort: int) -> Proof:
    pairs = islice(_candidates(search, _above_chord(failure), effort), 6)
    return search.first(failure.goal, (partial(_by_chord, search, failure.goal, *p) for p in pairs))


def _by_chord(search: Search, goal: Goal, start: Exact, end: Exact) -> Proof:
    last = partial(_by_chord, search, start=start, end=end)
    if isinstance(goal, Sequent):
        assert isinstance(goal.proposition, Exists)
        return search.by(
            goal, "witness", _coordinates(goal.proposition.domain.variables, start), last=last
        )
    assert isinstance(goal, Not)
    names = goal.domain.variables
    if goal.name == "strongly-convex":
        return search.by(goal, "no_modulus", *forms.fresh(goal.region), 0, last=last)
    if goal.name == "increasing":
        name = next(name for name in names if np.any(start[name] != end[name]))
        return search.by(
            goal, "drop", _coordinates(names, start), name, _term(end[name] - start[name])
        )
    return search.by(
        goal, "chord", _coordinates(names, start), _coordinates(names, end), fmpq(1, 2)
    )
