"""Small exact arrays at which something holds. They are sought in floats, at growing sizes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product
from typing import Any

import numpy as np
from flint import fmpq
from numpy.random import Generator

from axioms.atoms.floats import Floats, to_float
from axioms.kernel.clock import tick
from axioms.kernel.intervals import Interval
from axioms.kernel.regions import Region
from axioms.kernel.signs import POSITIVE, ZERO, Signs
from axioms.kernel.terms import ONE, Term
from axioms.prover.arrays.curvature import least_curved, of_fixed_size
from axioms.prover.arrays.samples import Points, Values, onto_equations, ordered, size_near

Exact = dict[str, Any]  # Each name's value: a number, or a NumPy array of fractions.
_SIMPLE = [0, 1, -1, 2, -2, 0.5, -0.5, 3, -3, 0.25, 0.75, 4, 10, -10, 0.125]
_CHORDS = (1, -1, 0.1, -0.1, 0.01, 10, 1000)
_FAR = (4, 6, 12, 32, 101, 200)
_MARGIN, _POINTS = 1e-7, 256


@dataclass(frozen=True)
class Target:
    """Two points of a region that differ only in what is `moving`. Their `score` is positive where
    they are what is sought or, if it is `tight`, about 0 or more."""

    region: Region
    moving: frozenset[str]
    score: Callable[[Points, Points], Floats]
    tight: bool = False
    nowhere_affine: Term | None = None  # A term that curves down, or least, between what is sought.


def with_sign(term: Term, signs: Signs, region: Region) -> Target:
    def score(points: Points, _: Points) -> Floats:
        value = points(term) / points.scale(term)
        sides = [value * side for side in signs - ZERO] or [-abs(value)]
        return np.where(points.inside, np.max(sides, axis=0), np.nan)

    return Target(region, frozenset(), score, 0 in signs)


def hunt(target: Target, effort: int) -> Iterator[tuple[Exact, Exact]]:
    """Simple pairs, from the least sizes up. After a leap in size, it looks back for the least."""
    generator, failed = np.random.default_rng(effort), 0
    symbols = ordered(target.region.symbols, "size")

    def at(sizes: dict[str, int]) -> list[tuple[Exact, Exact]]:
        return list(islice(_Hunt(target, sizes, generator).found(effort), 2))

    for sizes in _sizes(symbols, effort):
        found, top = at(sizes), max(sizes.values(), default=0)
        while found and top - failed > 1:
            middle = (top + failed) // 2
            fewer = {s.value.name: size_near(s, min(sizes[s.value.name], middle)) for s in symbols}
            if fewer != sizes and (better := at(fewer)):
                found, sizes, top = better, fewer, middle
            else:
                failed = middle
        yield from found
        failed = max(top, failed)


@lru_cache(maxsize=64)
def _simple_points(region: Region) -> Points:
    sizes = {s.value.name: size_near(s, 1) for s in ordered(region.symbols, "size")}
    hunter = _Hunt(with_sign(ONE, POSITIVE, region), sizes, np.random.default_rng(0))
    pairs = hunter.drawn(simple=True)
    points = Points(region, pairs.start, pairs.count)
    points.inside &= np.isfinite(hunter.scores(pairs))
    return points


def vanishes(term: Term, region: Region) -> bool:
    """Whether the term is 0 at some simple point, which random ones would never show."""
    points = _simple_points(region)
    return bool((points(term)[points.inside] == 0).any())


def _sizes(sizes: list[Term], effort: int) -> Iterator[dict[str, int]]:
    """Mixtures of small sizes, the least first, and then large ones. A glance takes only a few."""
    options = [sorted({size_near(s, size_near(s, 1) + k) for k in range(3)}) for s in sizes]
    choices = sorted(islice(product(*options), 243), key=lambda c: (max(c, default=0), sum(c)))
    if not effort:
        evenly = [tuple(each[min(k, len(each) - 1)] for each in options) for k in (1, 2)]
        choices = choices[: 1 + len(sizes)] + evenly
    choices = choices[:20] + choices[-1:]
    for far in _FAR[: 3 * effort]:
        choices += [tuple(size_near(size, far) for size in sizes)] * (far < 20)
        for chosen in sizes:
            choices.append(tuple(size_near(size, far if size is chosen else 1) for size in sizes))
    names = [size.value.name for size in sizes]
    return (dict(zip(names, choice, strict=True)) for choice in dict.fromkeys(choices))


@dataclass(frozen=True)
class _Pairs:
    start: Values
    end: Values
    count: int


class _Hunt:
    """A search at fixed sizes."""

    def __init__(self, target: Target, sizes: Mapping[str, int], generator: Generator) -> None:
        self.target, self.sizes, self.generator = target, dict(sizes), generator
        arrays = [s.value for s in ordered(target.region.symbols, "array") if not s.value.values]
        self.ranges = {**target.region.box, **{array.name: array.range for array in arrays}}
        self.structures = {array.name: array.structure for array in arrays if array.structure}

    def found(self, effort: int) -> Iterator[tuple[Exact, Exact]]:
        for pairs in self._tried(effort):
            hits = self._rows(pairs, np.flatnonzero(self._is_found(self.scores(pairs))))
            weights = np.zeros(hits.count)
            for values, name in product((hits.start, hits.end), self.ranges):
                weights += abs(values[name]).sum(axis=tuple(range(1, values[name].ndim)))
            for row in np.argsort(weights, kind="stable")[:2]:
                yield from islice(self._rounded(self._rows(hits, np.array([row]))), 1)

    def _tried(self, effort: int) -> Iterator[_Pairs]:
        for number in range(1 + effort):
            yield (simple := self.drawn(simple=True))
            yield from () if number else self._least_curved(simple)
            yield self._climbed(self.drawn(simple=False), 8 * effort)

    def _least_curved(self, pairs: _Pairs) -> Iterator[_Pairs]:
        """Chords of several lengths from the simplest point."""
        term = self.target.nowhere_affine or ONE
        for name in sorted(self.target.moving & {a.value.name for a in of_fixed_size(term)}):
            row = np.argmin(abs(pairs.start[name]).reshape(pairs.count, -1).sum(axis=1))
            start = self._rows(pairs, np.full(len(_CHORDS), row)).start
            if (way := least_curved(term, self._only(start), name)) is not None:
                end = start[name] + np.multiply.outer(_CHORDS, way)
                yield _Pairs(start, {**start, name: end}, len(_CHORDS))

    def _is_found(self, score: Any) -> Any:
        return score > (-1e-13 if self.target.tight else _MARGIN)

    def scores(self, pairs: _Pairs) -> Floats:
        tick()
        region, fits = self.target.region, np.ones(pairs.count, dtype=bool)
        start = end = Points(region, pairs.start, pairs.count)
        if self.target.moving:
            end = Points(region, pairs.end, pairs.count)
        with np.errstate(all="ignore"):
            found = self.target.score(start, end)
        for values, (name, interval) in product((pairs.start, pairs.end), self.ranges.items()):
            fits &= _within(values[name], interval).reshape(pairs.count, -1).all(axis=1)
            if (structure := self.structures.get(name)) in ("psd", "pd"):
                least = np.linalg.eigvalsh(np.nan_to_num(values[name]))[:, 0]
                fits &= least > (1e-9 if structure == "pd" else -1e-12)
        return np.where(fits & np.isfinite(found), found, -np.inf)

    def _rows(self, pairs: _Pairs, rows: Any) -> _Pairs:
        start, end = (
            {name: value if name in self.sizes else value[rows] for name, value in values.items()}
            for values in (pairs.start, pairs.end)
        )
        return _Pairs(start, end, len(rows))

    def _changed(self, pairs: _Pairs, change: Callable[[str, Floats], Floats]) -> _Pairs:
        """With each value changed, the equations restored, and the parameters shared again."""
        start, end = (
            onto_equations(
                self.target.region,
                {**values, **{name: change(name, values[name]) for name in self.ranges}},
                pairs.count,
            )
            for values in (pairs.start, pairs.end)
        )
        return _Pairs(start, {**start, **{n: end[n] for n in self.target.moving}}, pairs.count)

    def drawn(self, *, simple: bool) -> _Pairs:
        region, moving = self.target.region, self.target.moving
        start, end = (Points.drawn(region, self.sizes, self.generator, _POINTS) for _ in range(2))
        if simple:
            return self._changed(_Pairs(start.values, end.values, start.count), self._simple)
        part = self.generator.choice([1, 0.25, 0.03], start.count)  # Short chords see curvature.
        steps = {name: end.values[name] - start.values[name] for name in moving}
        near = {n: start.values[n] + step * _along(part, step) for n, step in steps.items()}
        return _Pairs(start.values, {**start.values, **near}, start.count)

    def _simple(self, name: str, like: Floats) -> Floats:
        """Entries from a few simple numbers. Many arrays have only one or two different ones."""
        numbers, generator = _simple_numbers(self.ranges[name]), self.generator
        weights, count = 0.7 ** np.arange(len(numbers)), len(like)

        def draw(shape: tuple[int, ...]) -> Any:
            return generator.choice(numbers, shape, p=weights / weights.sum())

        def sometimes(chance: float, special: Any, otherwise: Any) -> Any:
            return np.where(_along(generator.random(count) < chance, like), special, otherwise)

        values = draw(like.shape)
        if like.ndim == 1:
            return values
        ranks = np.arange(like[0].size).reshape(like.shape[1:]) / like[0].size
        first = ranks < _along(generator.choice([0, 1e-9, 0.5], count), like)
        blocks = np.where(first, *(_along(draw((count,)), like) for _ in range(2)))
        values = sometimes(0.3 if like[0].size < 10 else 0.8, blocks, values)
        if structure := self.structures.get(name):
            identity = np.eye(like.shape[-1])
            values = np.triu(values) + np.swapaxes(np.triu(values, 1), -1, -2)
            values = sometimes(0.4, draw(like.shape) * identity, values)
            if structure != "symmetric":
                values = values @ values + identity * (structure == "pd")
        return values

    def _climbed(self, pairs: _Pairs, strides: int) -> _Pairs:
        """The best few of many points, after each has taken random steps uphill."""
        for stride in range(strides):
            scores, brood = self.scores(pairs), max(2, pairs.count // 4)
            if self._is_found(scores.max()) or not np.isfinite(scores.max()):
                break
            pairs = self._rows(pairs, np.repeat(np.argsort(-scores)[:4], brood))
            sizes = 10.0 ** -self.generator.uniform(0, 1 + stride / 4, pairs.count)
            sizes[::brood] = 0
            pairs = self._changed(pairs, lambda name, at, by=sizes: self._nudged(name, at, by))  # type: ignore[misc]
        return pairs

    def _nudged(self, name: str, values: Floats, sizes: Floats) -> Floats:
        step = self.generator.standard_normal(values.shape) * _along(sizes, values)
        if name in self.structures:
            step = (step + np.swapaxes(step, -1, -2)) / 2
        low, high = map(to_float, self.ranges[name][:2])
        room = np.minimum(1 + abs(values), 2 * np.minimum(values - low, high - values) + 1e-3)
        return np.clip(values + step * room, low, high)

    def _rounded(self, pair: _Pairs) -> Iterator[tuple[Exact, Exact]]:
        for denominator in (1, 2, 4, 10, 100, 1000, 10**6):
            start, end = (
                {n: _exact(v, denominator) if n in self.ranges else v for n, v in values.items()}
                for values in (pair.start, pair.end)
            )
            near = ({**v, **{n: v[n].astype(float) for n in self.ranges}} for v in (start, end))
            if self._is_found(self.scores(_Pairs(next(near), next(near), 1))[0]):
                yield self._only(start), self._only(end)

    def _only(self, values: Values) -> Exact:
        return {name: value if name in self.sizes else value[0] for name, value in values.items()}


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


def _exact(values: Floats, denominator: int) -> Any:
    return np.vectorize(lambda v: Fraction(v).limit_denominator(denominator), [object])(values)
