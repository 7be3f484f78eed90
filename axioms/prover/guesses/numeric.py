"""Values of terms at points: many at once in floats, to guess, or one in intervals, to be sure."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache, reduce
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from axioms.atoms import FORMS
from axioms.atoms.floats import to_float as to_float
from axioms.kernel.balls import Ball, Expansion
from axioms.kernel.calculus import derivative, is_affine
from axioms.kernel.clock import tick
from axioms.kernel.intervals import INFINITY, MINUS_INFINITY, End, Interval, point
from axioms.kernel.regions import Region
from axioms.kernel.signs import ANY, Signs
from axioms.kernel.terms import Term, num, primitive, substitute, var, walk
from axioms.prover.state import Point

Floats = NDArray[np.float64]
_HAIR = fmpq(1, 10**7)
_NUDGES = list(1 + np.outer(np.linspace(-3e-15, 3e-15, 16), [0, 1])[:, :, None])
_COMPARISONS = {-1: np.less, 0: np.equal, 1: np.greater}
PRECISIONS = (64, 256, 2048, 8192)
_FRACTIONS = [fmpq(k, 8) for k in range(9)] + [fmpq(1, 3), fmpq(2, 3), fmpq(9, 20), fmpq(11, 20)]
_FRACTIONS += [f for n in (32, 1000, 10**6) for f in (fmpq(1, n), fmpq(n - 1, n))]
_DISTANCES = [fmpq(1, n) for n in (10**6, 1000, 16, 4, 2)]
_DISTANCES += [fmpq(n) for n in (0, 1, 2, 3, 5, 10, 30, 100, 1000, 10**4, 10**6)]


def estimate(term: Term, columns: Mapping[str, Floats]) -> Floats:
    """Two rows of values. The second has every operation nudged, to show the rounding error."""
    values: dict[Term, Any] = {}
    value: Any
    size = len(next(iter(columns.values()), [0]))
    with np.errstate(all="ignore"):
        for sub in walk(term):
            args = [values[arg] for arg in sub.args]
            match sub.op:
                case "num" | "pi":
                    value = np.float64(math.pi if sub.op == "pi" else to_float(sub.value))
                case "var":
                    value = columns[sub.value]
                case "add":
                    nudged = (a * _NUDGES[(sub.rank + 7 * i) % 16] for i, a in enumerate(args))
                    value = reduce(np.add, nudged)
                case "mul":
                    value = reduce(np.multiply, args)
                case "pow":
                    value = _power(*args)
                case "abs":
                    value = np.abs(args[0])
                case "max":
                    value = np.maximum(*args)
                case "if":
                    guard = np.broadcast_to(args[0], (2, size))[0]
                    value = np.where(has_signs(guard, sub.value), args[1], args[2])
                case _:
                    value = FORMS[sub.op].numpy(np, args[0] * _NUDGES[sub.rank % 16])
            values[sub] = value
    result: Floats = values[term]
    return result if result.shape == (2, size) else np.broadcast_to(result, (2, size))


def _power(base: Any, exponent: Any) -> Any:
    """NumPy's general power is slow, and slowest on negative bases."""
    if exponent.ndim or not 0 < abs(exponent) <= 8 or exponent % 1:
        return np.power(base, exponent)
    product = reduce(np.multiply, [base] * int(abs(exponent)))
    return product if exponent > 0 else 1 / product


def has_signs(values: Floats, signs: Signs) -> NDArray[np.bool_]:
    """Which values have one of the signs. NaN has none."""
    tests = (_COMPARISONS[sign](values, 0) for sign in signs)
    return reduce(np.logical_or, tests, np.zeros(values.shape, dtype=bool))


def denoised(rows: Floats, scale: Floats | float = 0.0) -> Floats:
    """The values of an estimate: 0 where rounding may explain them, and NaN where not finite."""
    with np.errstate(all="ignore"):
        noise = 30 * np.abs(rows[0] - rows[1]) + 1e-14 * scale
        return np.where(np.isfinite(noise), np.where(np.abs(rows[0]) > noise, rows[0], 0), np.nan)


@lru_cache(maxsize=256)
def landmarks(term: Term, name: str) -> tuple[fmpq, ...]:
    """Where a part a·v + b of the term is 0, in increasing order. Narrow features sit there."""
    parts = (primitive(sub)[1] for sub in walk(term) if sub.op == "add" and len(sub.args) == 2)
    shifts = (part.args for part in parts if part.op == "add" and part.args[0] is var(name))
    offsets = {args[1] for args in shifts if [t.op for t in args] == ["var", "num"]}
    return tuple(sorted(-offset.value for offset in offsets))


def _beside_walls(region: Region, name: str) -> Iterator[fmpq]:
    """Rationals on either side of an irrational end, such as the π of v − π ≤ 0."""
    for fact, _ in region.facts:
        if fact.names == {name} and is_affine(fact, fact.names):
            wall = value_at(-substitute(fact, {name: 0}) / derivative(fact, name), {}, 64) or fmpq(
                0
            )
            yield from (simplest(wall + k * _HAIR, wall + (k + 1) * _HAIR) for k in (-2, 1))


def width(interval: Interval) -> End:
    return interval.high + -interval.low  # An infinite end can be added, but not subtracted.


def axis(interval: Interval, marks: tuple[fmpq, ...] = ()) -> tuple[list[fmpq], Floats]:
    """Simple rationals across an interval, closer together at its ends, in increasing order."""
    return _axis(interval, *map(num, marks[:12]))  # Terms are quick to hash, and rationals slow.


@lru_cache(maxsize=256)
def _axis(interval: Interval, *marks: Term) -> tuple[list[fmpq], Floats]:
    low, high = interval.low, interval.high
    values = [mark.value for mark in marks]
    if interval.is_bounded:
        values += [low + (high - low) * f for f in _FRACTIONS]
    if not interval.is_bounded or high - low > 16:
        values += [d * sign for d in _DISTANCES for sign in (1, -1)]
        values += [low + d for d in _DISTANCES if low is not MINUS_INFINITY]
        values += [high - d for d in _DISTANCES if high is not INFINITY]
    values = sorted(filter(interval.has, [*values, fmpq(0)]))
    values = [value for i, value in enumerate(values) if not i or value != values[i - 1]]
    return values, np.array([to_float(value) for value in values]).clip(-1e300, 1e300)


class Samples:
    """A grid over the variables of a term and of the region's facts, or a random part of one."""

    def __init__(self, region: Region, term: Term) -> None:
        tick()
        self.region = region
        self.names = sorted(term.names.union(*(fact.names for fact, _ in region.facts)))
        axes = [
            axis(region.box[name], (*_beside_walls(region, name), *landmarks(term, name)))
            for name in self.names
        ]
        self.axes = [exact for exact, _ in axes]
        self.floats = [floats for _, floats in axes]
        self.indices = grid_indices(tuple(map(len, self.axes)))
        self._values: dict[Term, Floats] = {}

    @cached_property
    def columns(self) -> dict[str, Floats]:
        grids = zip(self.names, self.floats, self.indices, strict=True)
        return {name: floats[index] for name, floats, index in grids}

    @cached_property
    def inside(self) -> NDArray[np.bool_]:
        inside = np.ones(self.indices.shape[1], dtype=bool)
        for fact, signs in self.region.facts:
            inside &= has_signs(denoised(estimate(fact, self.columns)), signs)
        return inside

    def values(self, term: Term) -> Floats:
        if term not in self._values:
            values = denoised(estimate(term, self.columns))
            self._values[term] = (
                np.where(self.inside, values, np.nan) if self.region.facts else values
            )
        return self._values[term]

    def are_real(self, term: Term) -> bool:
        """Whether the term has a value at each sample, leaving aside those that may overflow."""
        is_mild = [np.abs(np.log(np.abs(c) + (c == 0))) < 4 for c in self.columns.values()]
        return bool(np.isfinite(self.values(term)[np.all([self.inside, *is_mild], axis=0)]).all())

    def signs(self, term: Term) -> Signs:
        """The signs seen, with 0 for a value that is lost in rounding."""
        values = self.values(term)
        return frozenset(sign for sign, test in _COMPARISONS.items() if test(values, 0).any())

    def place(self, indices: NDArray[np.intp]) -> Point:
        """The exact point that has these positions on the axes."""
        chosen = zip(self.names, self.axes, indices, strict=True)
        place = self._centre | {name: exact[i] for name, exact, i in chosen}
        return {name: place[name] for name in self.region.box}

    def simplest_with(self, term: Term, signs: Signs) -> list[Point]:
        """A few points at which the term seems to have one of these signs, simple ones first."""
        values = self.values(term)
        found = np.flatnonzero(has_signs(values, signs))
        if not found.size:
            return []
        rank = self.complexity(self.indices[:, found]) + 1000 * (values[found] == 0)
        return [self.place(self.indices[:, i]) for i in found[np.argsort(rank, kind="stable")][:3]]

    def at_open_ends(self, indices: NDArray[np.intp]) -> Point:
        """The same point, far nearer to each finite end that it is the last sample before."""
        place = self.place(indices)
        for name, exact, index in zip(self.names, self.axes, indices, strict=True):
            end = self.region.box[name][bool(index)]
            if index in (0, len(exact) - 1) and isinstance(end, fmpq):
                place[name] = end + (place[name] - end) / 10**10
        return place

    def complexity(self, indices: NDArray[np.intp]) -> Floats:
        """How many bits it takes to write each of several points."""
        sizes = (column[i] for column, i in zip(self._bits, indices, strict=True))
        return sum(sizes, np.zeros(indices.shape[1]))

    @cached_property
    def _bits(self) -> list[Floats]:
        return [np.array([v.p.bit_length() + v.q.bit_length() for v in vs]) for vs in self.axes]

    @cached_property
    def _centre(self) -> Point:
        return {name: middle(i) for name, i in self.region.box.items() if name not in self.names}


@lru_cache(maxsize=64)
def grid_indices(shape: tuple[int, ...]) -> NDArray[np.intp]:
    if math.prod(shape) <= 1000:
        return np.indices(shape).reshape(len(shape), math.prod(shape))
    generator = np.random.default_rng(0)
    sizes = np.array(shape)[:, None]
    corners = generator.integers(0, 2, (len(shape), 100)) * (sizes - 1)
    return np.hstack([corners, generator.integers(0, sizes, (len(shape), 700))])


def simplest(low: fmpq, high: fmpq) -> fmpq:
    """The rational with the least denominator in [low, high]."""
    if low <= 0 <= high:
        return fmpq(0)
    if high < 0:
        return -simplest(-high, -low)
    wholes = []
    while low.ceil() > high:
        wholes.append(low.floor())
        low, high = 1 / (high - wholes[-1]), 1 / (low - wholes[-1])
    return reduce(lambda tail, whole: whole + 1 / tail, reversed(wholes), fmpq(low.ceil()))


def middle(interval: Interval) -> fmpq:
    """A simple rational well inside an interval. Far from 0, the middle is that of the digits."""
    low, high = interval.low, interval.high
    if low < 0 < high and (not interval.is_bounded or 20 * min(-low, high) > high - low):
        return fmpq(0)
    if high <= 0 and low < 0:
        return -middle(Interval(-high, -low))
    if high is INFINITY:
        return fmpq(max(1, 2 * low.ceil(), low.ceil() ** 2 // 8))
    if low >= 0 and high > 64 * (low + 1):
        return fmpq(((low + 1) * high).ceil().isqrt())
    margin = (high - low) * fmpq(7, 20)
    return simplest(low + margin, high - margin)


def centre(region: Region) -> Point:
    return {name: middle(interval) for name, interval in region.box.items()}


def at(place: Point) -> Region:
    return Region({name: point(value) for name, value in place.items()})


def ball_at(term: Term, place: Point) -> Ball:
    """A rough value, however large or small, or NaN."""
    return Expansion({var(name): point(place[name]) for name in term.names}).at_centre(term)


def value_at(term: Term, place: Point, bits: int = 256) -> fmpq | None:
    """A rational right to nearly `bits` bits, unless cancellation loses thousands of them.

    None where the term is undefined or too large to hold.
    """
    region = at(place)
    enclosure = region.enclose(term, bits)
    if not (
        enclosure
        and enclosure.is_bounded
        and width(enclosure) * 2 ** (bits - 40) <= abs(enclosure.low)
    ):
        enclosure = region.enclose(term, 4096)
    if not enclosure or not enclosure.is_bounded:
        return None
    low, high = enclosure[:2]
    return fmpq(0) if low <= 0 <= high else (low + high) / 2


def signs_at(term: Term, place: Point, precisions: Iterable[int] = PRECISIONS[:2]) -> Signs:
    """The sign of a term at a point, or the signs that the highest precision leaves possible."""
    region, signs = at(place), ANY
    for bits in precisions:
        if len(signs := region.signs(term, bits)) == 1:
            break
    return signs


def contains(region: Region, place: Point) -> bool:
    in_box = all(interval.has(place[name]) for name, interval in region.box.items())
    return in_box and all(signs_at(term, place) <= signs for term, signs in region.facts)


def ladder(count: int = 14) -> list[fmpq]:
    """Ever smaller scales, from 1/2 to below 10⁻⁶⁰."""
    tens = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 40, 64)
    return [fmpq(1, 2), fmpq(1, 4), *(fmpq(1, 10**k) for k in tens)][:count]


def approaching(region: Region, hint: Point, margin: fmpq) -> Point:
    """The hint, moved to at least `margin` inside the box. Other variables take central values."""
    place = centre(region)
    for name, interval in region.box.items():
        if name in hint and not interval.is_point:
            gap = margin * min(width(interval), 2) / 2
            place[name] = min(max(hint[name], interval.low + gap), interval.high + -gap)
    return place


def nearby(region: Region, hint: Point, steps: int = 14) -> Iterator[Point]:
    """The hint if it is in the box, and otherwise points of the box that tend to it."""
    place = approaching(region, hint, fmpq(0))
    if all(interval.has(place[name]) for name, interval in region.box.items()):
        yield place
    else:
        yield from (approaching(region, hint, margin) for margin in ladder(steps)[::2])
