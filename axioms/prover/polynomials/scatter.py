"""Points in floats where inequalities tend to be tight: near diagonals, ends and equations."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from functools import lru_cache

import numpy as np

from axioms.kernel.calculus import is_affine
from axioms.kernel.clock import tick
from axioms.kernel.intervals import Interval
from axioms.kernel.regions import Region
from axioms.kernel.signs import ZERO, Signs
from axioms.kernel.terms import Term
from axioms.prover.guesses.numeric import Floats, denoised, estimate, has_signs, to_float

_POINTS, _NEWTON_STEPS = 900, 25


def _spread(interval: Interval, line: Floats) -> Floats:
    """The real line, laid on an interval."""
    low, high = to_float(interval.low), to_float(interval.high)
    if interval.is_bounded:
        return low + (high - low) / (1 + np.exp(-line))
    if np.isinf(low) and np.isinf(high):
        return np.sinh(line)
    return low + np.exp(line) if np.isinf(high) else high - np.exp(line)


class Scatter:
    """Points of a region, in the variables of its facts and these others."""

    def __init__(self, region: Region, names: frozenset[str]) -> None:
        self._region = region
        self._names = sorted(names.union(*(fact.names for fact, _ in region.facts)))
        generator, shape = np.random.default_rng(0), (len(self._names), _POINTS)
        lines = generator.standard_normal(shape) * generator.choice([0.1, 0.5, 1, 2, 5], _POINTS)
        for index in range(len(lines)):
            other = lines[generator.integers(0, len(lines), _POINTS), np.arange(_POINTS)]
            beside = other + generator.standard_normal(_POINTS) * 0.1 ** generator.integers(
                1, 4, _POINTS
            )
            lines[index] = np.where(generator.random(_POINTS) < 0.3, beside, lines[index])
        self._settle(lines)

    def _settle(self, lines: Floats) -> None:
        region, inside = self._region, np.ones(_POINTS, bool)
        equations = [fact for fact, signs in region.facts if signs == ZERO and fact.names]
        with np.errstate(all="ignore"):
            if equations:
                lines, inside = self._solved(equations, lines)
            columns = self._columns(lines)
        for fact, signs in region.facts:
            if signs != ZERO:
                inside &= has_signs(estimate(fact, columns)[0], signs)
        self.columns = {name: column[inside] for name, column in columns.items()}
        self._lines, self.size = lines[:, inside], int(inside.sum())

    def closer(self, term: Term, reach: float) -> Scatter:
        """New points, around those at which the term is largest."""
        best = np.argsort(-np.nan_to_num(self.values(term), nan=-np.inf))[:6]
        noise = np.random.default_rng(0).standard_normal((len(self._names), _POINTS))
        other = copy(self)
        if best.size:
            other._settle(self._lines[:, np.resize(best, _POINTS)] + noise * reach)
        return other

    def _columns(self, lines: Floats) -> dict[str, Floats]:
        box = self._region.box
        return {n: _spread(box[n], line) for n, line in zip(self._names, lines, strict=True)}

    def _solved(self, equations: list[Term], lines: Floats) -> tuple[Floats, np.ndarray]:
        """Newton's method with short steps, and which of the points it brought to the surface."""

        def errors(lines: Floats) -> Floats:
            columns = self._columns(lines)
            return np.array([estimate(each, columns)[0] for each in equations]).T

        for _ in range(_NEWTON_STEPS):
            tick()
            error = errors(lines)
            nudges = np.eye(len(lines))[:, :, None] * 1e-7
            slopes = np.stack([(errors(lines + nudge) - error) / 1e-7 for nudge in nudges], axis=2)
            norms = np.linalg.norm(slopes, axis=2)
            slopes, error = np.nan_to_num(slopes / norms[..., None]), error / norms
            gram = slopes @ slopes.transpose(0, 2, 1) + 1e-12 * np.eye(len(equations))
            step = (slopes * np.linalg.solve(gram, error[..., None])).sum(axis=1).T
            lines = lines - step / np.maximum(1, abs(step).max(axis=0) / 1.5)
        return lines, (abs(step).max(axis=0) < 1e-11) & (abs(lines).max(axis=0) < 20)

    def values(self, term: Term) -> Floats:
        return np.broadcast_to(estimate(term, self.columns)[0], self.size)

    def signs(self, term: Term) -> Signs:
        """The signs that are seen clearly. Rounding may hide one, and 0 is never among them."""
        values = denoised(estimate(term, self.columns), 1000)
        return frozenset(side for side in (-1, 1) if (values * side > 0).any())


@lru_cache(maxsize=32)
def scatter(region: Region, names: frozenset[str]) -> Scatter:
    return Scatter(region, names)


def with_edges(region: Region) -> Iterator[Region]:
    """The region, and each curved part of its boundary, on which no scattered point would fall."""
    yield region
    for index, (fact, signs) in enumerate(region.facts):
        if len(signs) == 2 and 0 in signs and not is_affine(fact, fact.names):
            yield region.with_facts(
                [*region.facts[:index], (fact, ZERO), *region.facts[index + 1 :]]
            )
