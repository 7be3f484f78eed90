"""Random points of a region with arrays, at a few small sizes. They guide, and prove nothing."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from flint import fmpq
from numpy.random import Generator

from axioms.atoms.floats import Evaluator, Floats, to_float
from axioms.kernel.arrays import shape
from axioms.kernel.calculus import is_affine
from axioms.kernel.intervals import Interval
from axioms.kernel.regions import Region
from axioms.kernel.signs import ZERO, Signs
from axioms.kernel.terms import Term, base_and_exponent, walk

Values = dict[str, Any]
_POINTS, _FEWEST_POINTS, _ENTRIES = 96, 6, 400_000  # The last bounds the points times the entries.
_NOISE = 1e-8


def ordered(symbols: frozenset[Term], *kinds: str) -> list[Term]:
    return sorted((s for s in symbols if s.op in kinds), key=lambda symbol: symbol.value.name)


def size_near(size: Term, wanted: int) -> int:
    """The value of a size that is nearest to the wanted one."""
    low, high, low_open, high_open = size.value.range
    least = int(low.floor()) + 1 if low_open else int(low.ceil())
    most = (
        math.inf if not isinstance(high, fmpq) else high.ceil() - 1 if high_open else high.floor()
    )
    return int(max(least, min(wanted, most)))


def numbers(interval: Interval, lengths: tuple[int, ...], generator: Generator) -> Floats:
    """Values in an interval. Each point, along the first axis, has a scale of its own."""
    low, high = (np.clip(to_float(end), -1e9, 1e9) for end in interval[:2])
    if high - low < 20:
        skew = generator.choice([0.3, 1, 1, 3], lengths[:1] + (1,) * len(lengths[1:]))
        return low + (high - low) * np.clip(generator.random(lengths) ** skew, 1e-3, 1 - 1e-3)
    scale = generator.choice([0.1, 0.5, 1, 1, 2, 5], lengths[:1] + (1,) * len(lengths[1:]))
    drawn = generator.standard_normal(lengths) * scale
    if low < -10 and high > 10:
        return np.clip(drawn, low + 1, high - 1)
    far = np.minimum(abs(drawn) + 0.02 * scale, 19)
    return low + far if abs(low) <= abs(high) else high - far


def structured(matrices: Floats, structure: str) -> Floats:
    if structure == "symmetric":
        return (matrices + np.swapaxes(matrices, -1, -2)) / 2
    gram = matrices @ np.swapaxes(matrices, -1, -2)
    return gram + np.eye(gram.shape[-1]) * (np.trace(gram, 0, -1, -2) / 30)[..., None, None]


class _Wary(Evaluator):
    """A logarithm or a reciprocal of a sum that has lost most of its digits has no value. An
    unknown function is taken to be some curved one."""

    def _computed(self, term: Term, around: tuple[int, ...]) -> Any:
        if term.op == "call":
            return np.sin(sum(k * self._value(arg, around) for k, arg in enumerate(term.args, 1)))
        value, (base, exponent) = super()._computed(term, around), base_and_exponent(term)
        inner = term.args[0] if term.op == "log" else base if exponent < 0 else None
        if inner is None or inner.op != "add":
            return value
        parts = sum(abs(self._value(arg, around)) for arg in inner.args)
        return np.where(abs(self._value(inner, around)) < 1e-5 * parts, np.nan, value)


class Points:
    """A batch of points of a region's ranges, at given sizes. `inside` marks those that meet its
    facts."""

    def __init__(self, region: Region, values: Values, count: int) -> None:
        self.region, self.values, self.count = region, values, count
        self._evaluator = _Wary(values, count)
        self.inside = np.ones(count, dtype=bool)
        for fact, signs in region.facts:
            self.inside &= np.isin(self.signs(fact), list(signs))

    @classmethod
    def drawn(
        cls, region: Region, sizes: Mapping[str, int], generator: Generator, most: int = _POINTS
    ) -> Points:
        measure = Evaluator(sizes)
        axes = {
            symbol: tuple(max(1, int(measure(n))) for n in symbol.args)
            for symbol in ordered(region.symbols, "array", "index", "map")
        }
        entries = sum(math.prod(lengths) for lengths in axes.values())
        count = int(np.clip(_ENTRIES // (entries + 1), _FEWEST_POINTS, most))
        values: Values = {n: numbers(i, (count,), generator) for n, i in region.box.items()}
        for symbol, lengths in axes.items():
            known = symbol.value
            if symbol.op != "array":
                values[known.name] = generator.integers(1, lengths[-1] + 1, (count, *lengths[:-1]))
            elif not known.values:
                drawn = numbers(known.range, (count, *lengths), generator)
                values[known.name] = (
                    structured(drawn, known.structure) if known.structure else drawn
                )
        return cls(region, onto_equations(region, {**sizes, **values}, count), count)

    def __call__(self, term: Term) -> Floats:
        return self._evaluator(term)

    def scale(self, term: Term) -> Floats:
        """The size of what may cancel in the term."""
        parts = walk(term, lambda sub: sub.op == "add")
        return sum((abs(self(part)) for part in parts), np.array(1e-2))

    def signs(self, term: Term) -> Floats:
        """The sign at each point: 0 where rounding may explain it, and NaN where there is none."""
        with np.errstate(all="ignore"):
            values = np.where(np.isfinite(self(term)), self(term), np.nan)
            return np.where(abs(values) < _NOISE * self.scale(term), 0, np.sign(values))

    def toward(self, other: Points, moving: frozenset[str], part: float) -> Points:
        """The points after their moving variables have gone a part of the way to other ones."""
        names = moving & self.values.keys()
        moved = {n: self.values[n] * (1 - part) + other.values[n] * part for n in names}
        return Points(self.region, {**self.values, **moved}, self.count)


def onto_equations(region: Region, values: Values, count: int) -> Values:
    """Scale one array for each equation, such as Σx = 1, until that holds."""
    free = [s for s in ordered(region.symbols, "array") if s.value.name in values]
    for fact, signs in region.facts:
        if signs != ZERO or any(symbol.op == "index" for symbol in fact.symbols):
            continue
        if (array := next((s for s in free if s in fact.symbols), None)) is None:
            continue
        free.remove(array)
        name, axes = array.value.name, (-1, *[1] * len(shape(array)))
        with np.errstate(all="ignore"):
            for _ in range(2 if is_affine(fact, frozenset({name})) else 12):
                here = _Wary(values, count)(fact)
                there = _Wary({**values, name: values[name] * 1.001}, count)(fact)
                factor = 1 - 0.001 * here / (there - here)
                values[name] = values[name] * np.where(factor > 0, factor, np.nan).reshape(axes)
        low, high = map(to_float, array.value.range[:2])
        values[name] = np.where(
            (low <= values[name]) & (values[name] <= high), values[name], np.nan
        )
    return values


@lru_cache(maxsize=64)
def batches(region: Region, seed: int = 0) -> tuple[Points, ...]:
    """One batch at the least sizes, and two at which they are small and differ."""
    sizes, generator = ordered(region.symbols, "size"), np.random.default_rng(seed)
    choices = (
        {size.value.name: size_near(size, base + k % 2 * step) for k, size in enumerate(sizes)}
        for base, step in ((1, 0), (3, -1), (4, 1))
    )
    distinct = {tuple(choice.values()): choice for choice in choices}
    return tuple(Points.drawn(region, choice, generator) for choice in distinct.values())


def signs_seen(term: Term, region: Region) -> Signs:
    found = np.concatenate([points.signs(term)[points.inside] for points in batches(region)])
    return frozenset(int(sign) for sign in np.unique(found[~np.isnan(found)]))


def seems(term: Term, region: Region, signs: Signs) -> bool:
    """Whether no sample has a sign that rounding cannot explain and that is not among these."""
    return signs_seen(term, region) - ZERO <= signs


@lru_cache(maxsize=64)
def _segments(region: Region, moving: frozenset[str]) -> list[tuple[Points, Points, Points]]:
    return [
        (start, start.toward(end, moving, part / 2), start.toward(end, moving, part))
        for start, end in zip(batches(region), batches(region, 1), strict=True)
        for part in (1, 1 / 8)
    ]


def _gaps(term: Term, region: Region, moving: frozenset[str], quasi: bool) -> Iterator[Floats]:
    for start, middle, end in _segments(region, moving):
        with np.errstate(all="ignore"):
            chord = np.maximum(start(term), end(term)) if quasi else (start(term) + end(term)) / 2
            gap = middle(term) - chord - _NOISE * (start.scale(term) + end.scale(term))
        yield gap[start.inside & middle.inside & end.inside & np.isfinite(gap)]


def seems_convex(term: Term, region: Region, moving: frozenset[str], quasi: bool = False) -> bool:
    if is_affine(term, moving):
        return True
    return not any((gap > 0).any() for gap in _gaps(term, region, moving, quasi))
