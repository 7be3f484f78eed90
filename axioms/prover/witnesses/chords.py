"""Witnesses against convexity: two rational points, and a point above the chord between them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from axioms.kernel.calculus import derivative, is_affine, second_derivatives
from axioms.kernel.regions import Region
from axioms.kernel.terms import Term, first_guard, resolve
from axioms.prover.guesses.numeric import (
    Floats,
    Samples,
    approaching,
    axis,
    contains,
    denoised,
    estimate,
    grid_indices,
    ladder,
    signs_at,
    simplest,
    to_float,
    value_at,
)
from axioms.prover.guesses.places import inward, rounded, within
from axioms.prover.guesses.spectra import extreme, hessians
from axioms.prover.state import Point

Chord = tuple[Point, Point]  # The weight is 1/2.
Indices = NDArray[np.intp]


@lru_cache(maxsize=64)
def _pairs(shape: tuple[int, ...], moves: tuple[bool, ...]) -> tuple[Indices, Indices]:
    generator, indices = np.random.default_rng(0), grid_indices(shape)
    first = np.tile(indices, 2 if indices.shape[1] > 100 else 8)
    reach = generator.choice([1, 2, 4, 12], first.shape[1])
    second = first + generator.integers(-reach, reach + 1, first.shape)
    for row, length in enumerate(shape):
        second[row] = second[row].clip(0, length - 1) if moves[row] else first[row]
    return first, second


@lru_cache(maxsize=16)  # The search for a witness and that for a proof both look at a term.
def sampled_gaps(
    term: Term, region: Region, moving: frozenset[str], part: float, quasi: bool
) -> tuple[Samples, Indices, Indices, Floats]:
    """Pairs of grid points, near and far, and how far the graph is above the middle of the chord
    that goes from the first a `part` of the way to the second. With `quasi`, how far it is above
    the higher end."""
    samples = Samples(region, term)
    moves = tuple(name in moving for name in samples.names)
    first, second = _pairs(tuple(map(len, samples.axes)), moves)
    columns = {}
    for row, name in enumerate(samples.names):
        grid = samples.floats[row]
        start, end = grid[first[row]], grid[second[row]]
        end = (1 - part) * start + part * end if part < 1 else end
        columns[name] = np.concatenate([start, end, start / 2 + end / 2])
    if not columns:
        return samples, first, second, np.zeros(0)
    values = estimate(term, columns).reshape(2, 3, -1)
    start, end, between = values.swapaxes(0, 1)
    with np.errstate(all="ignore"):
        noise = (abs(values[0]) + 1e15 * abs(values[0] - values[1])).sum(axis=0)
        gaps = denoised(between - (np.maximum(start, end) if quasi else (start + end) / 2), noise)
    if region.facts:
        gaps[~within(region, columns).reshape(3, -1).all(axis=0)] = np.nan
    return samples, first, second, gaps


def looks_convex(term: Term, region: Region, moving: frozenset[str], quasi: bool = False) -> bool:
    if is_affine(term, moving):
        return True
    gaps = (sampled_gaps(term, region, frozenset(moving), part, quasi)[-1] for part in (1, 1 / 32))
    return not any((gap > 0).any() for gap in gaps)


def on_grid(
    term: Term, region: Region, moving: frozenset[str], quasi: bool = False
) -> Iterator[Chord]:
    samples, first, second, gaps = sampled_gaps(term, region, frozenset(moving), 1, quasi)
    broken = np.flatnonzero(gaps > 0)
    if not broken.size:
        return
    cost = samples.complexity(first[:, broken]) + samples.complexity(second[:, broken])
    for index in broken[np.argsort(cost, kind="stable")][:4]:
        yield samples.place(first[:, index]), samples.place(second[:, index])


def near(term: Term, region: Region, moving: frozenset[str], hint: Point) -> Iterator[Chord]:
    """Ever shorter chords by a point where a proof failed: along a direction of negative curvature,
    and, for a kink or a jump, along the axes and diagonals."""
    names = sorted(term.names & moving)
    plain = axes_and_diagonals(names)
    reach = max(
        [fmpq(1), *(abs(hint[n]) for n in names if n in hint and not region.box[n].is_bounded)]
    )
    start = approaching(region, hint, fmpq(0))
    for size in ladder(16):
        place = inward(region, hint, size)
        if not contains(region, place):
            continue
        for direction in _negative_curvature(term, place, names):
            for step in (size * reach / 2, size / 2, size / 20, size**2 / 20):
                yield _moved(place, direction, -step), _moved(place, direction, step)
        for direction in plain[:9] if term.branching else ():
            for origin, back, forth in (
                (place, -1, 1),
                (place, -1, 2),
                (start, 0, 1),
                (start, -1, 0),
            ):
                yield (
                    _moved(origin, direction, back * size / 4),
                    _moved(origin, direction, forth * size / 4),
                )


def height(term: Term, region: Region, chord: Chord, quasi: bool = False) -> int | None:
    """1 if the middle of the graph is above a chord, or its ends, as far as 512 bits show, 0 if it
    is level, and −1 if below. None if the chord is not in the region."""
    first, second = chord
    if not all(contains(region, end) for end in chord):
        return None
    between = {name: (first[name] + second[name]) / 2 for name in first}
    start, end, value = (value_at(term, place, 512) for place in (first, second, between))
    if start is None or end is None or value is None:
        return None
    gap = value - (max(start, end) if quasi else (start + end) / 2)
    return 0 if abs(gap) * 2**451 <= abs(start) + abs(end) else 1 if gap > 0 else -1


def least_convex(term: Term, region: Region, moving: frozenset[str]) -> Iterator[Chord]:
    """Chords where floats find the Hessian furthest from semidefinite."""

    def badness(spectra: Floats) -> Floats:
        return -spectra[:, 0] / (abs(spectra).max(axis=1) + 1e-3)

    worst, floats = extreme(badness, term, region, term.names & moving)
    for hint in rounded(region, floats) if worst > 1e-7 else ():
        if contains(region, hint) and any(
            _negative_curvature(term, hint, sorted(term.names & moving))
        ):
            yield from near(term, region, moving, hint)
            return


def level(term: Term, region: Region, moving: frozenset[str], hint: Point) -> Iterator[Chord]:
    """Chords that may lie on the graph: along axes, diagonals, rays and the flattest direction."""
    names = sorted(name for name in moving if not region.box[name].is_point)
    if not names:
        return
    directions = [*axes_and_diagonals(names)[:40], dict.fromkeys(names, fmpq(1))]
    directions.append({name: hint[name] for name in names})
    (matrix,) = hessians(term, names, {n: np.array([to_float(v)]) for n, v in hint.items()})
    if np.isfinite(matrix).all():
        flattest = np.linalg.eigh(matrix)[1][:, 0]
        scaled = (fmpq(round(v * 10**12), 10**12) for v in flattest / abs(flattest).max())
        simple = (simplest(v - fmpq(1, 10**7), v + fmpq(1, 10**7)) for v in scaled)
        directions.append(dict(zip(names, simple, strict=True)))
    for step in (fmpq(1), fmpq(-1), fmpq(1, 8), fmpq(-1, 8), fmpq(1, 1000), fmpq(-1, 1000)):
        yield from ((hint, _moved(hint, d, step)) for d in directions if any(d.values()))


def over_a_ridge(
    term: Term, region: Region, moving: frozenset[str], hint: Point
) -> Iterator[Chord]:
    """Chords through a point whose middle may be above both ends: along the level set where that
    bends the wrong way, and across a peak that is found by climbing along an axis."""
    names, place = sorted(term.names & moving), inward(region, hint, fmpq(1, 1000))
    for direction in _negative_curvature(term, place, names, level=True):
        for step in ladder(12):
            yield _moved(place, direction, -step), _moved(place, direction, step)
    for name in names:
        line = sorted({place[name] + s * size for size in ladder(12) for s in (1, -1, 3, -3)})
        line = sorted({*line, *axis(region.box[name])[0], place[name]})
        points = [p for at in line if contains(region, p := place | {name: at})]
        known = [(p, value) for p in points if (value := value_at(term, p)) is not None]
        for (left, a), (peak, b), (right, c) in zip(known, known[1:], known[2:], strict=False):
            if a < b >= c:
                for reach in sorted({peak[name] - left[name], right[name] - peak[name]}):
                    yield peak | {name: peak[name] - reach}, peak | {name: peak[name] + reach}


def axes_and_diagonals(names: list[str]) -> list[Point]:
    axes = [{name: fmpq(1)} for name in names]
    return axes + [{a: fmpq(1), b: fmpq(s)} for a, b in combinations(names, 2) for s in (1, -1)]


def _moved(place: Point, direction: Point, step: fmpq) -> Point:
    return place | {name: place[name] + step * slope for name, slope in direction.items()}


def _negative_curvature(
    term: Term, place: Point, names: list[str], level: bool = False
) -> Iterator[Point]:
    """A simple rational d with dᵀHd < 0 at a point, by elimination in high precision.

    With `level` it is also very nearly at right angles to the gradient.
    """
    while guard := first_guard(term):
        term = resolve(term, guard, frozenset({max(signs_at(guard, place), default=1)}))
    entries = {
        (a, b): value_at(entry, place)
        for a, row in zip(names, second_derivatives(term, names), strict=True)
        for b, entry in zip(names, row, strict=True)
    }
    if any(entry is None for entry in entries.values()):
        return

    def form(u: Point, v: Point) -> fmpq:
        return sum((entries[a, b] * u[a] * v[b] for a in u for b in v), fmpq(0))

    basis = [{name: fmpq(name == axis) for name in names} for axis in names]
    if level:
        slopes = {name: value_at(derivative(term, name), place) or fmpq(0) for name in names}
        if any(slopes.values()):
            steepest = max(names, key=lambda name: abs(slopes[name]))
            others = [(u, n) for u, n in zip(basis, names, strict=True) if n != steepest]
            basis = [u | {steepest: -slopes[name] / slopes[steepest]} for u, name in others]
    while basis and form(top := max(basis, key=lambda u: form(u, u)), top) > 0:
        if any(form(u, u) < 0 for u in basis):
            break
        basis = [_moved(u, top, -form(u, top) / form(top, top)) for u in basis if u is not top]
    basis += [_moved(u, v, fmpq(s)) for u, v in combinations(basis, 2) for s in (1, -1)]
    for exact in sorted((u for u in basis if form(u, u) < 0), key=lambda u: form(u, u))[:1]:
        exact = {name: value / max(map(abs, exact.values())) for name, value in exact.items()}
        for slack in ladder(16)[7 * level :]:
            simple = {name: simplest(v - slack, v + slack) for name, v in exact.items()}
            if 2 * form(simple, simple) < form(exact, exact):
                yield simple
                return
