"""The infimum of a term without parameters, sought in floats and then made exact."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Any

import numpy as np
from flint import fmpq

from axioms.kernel.calculus import derivative
from axioms.kernel.clock import tick
from axioms.kernel.intervals import Infinity, Interval
from axioms.kernel.regions import Region
from axioms.kernel.signs import ZERO
from axioms.kernel.statements.answers import ALONG, INFINITE
from axioms.kernel.terms import Term, num, substitute, var
from axioms.prover.guesses.numeric import (
    Floats,
    contains,
    estimate,
    middle,
    simplest,
    to_float,
    value_at,
)
from axioms.prover.guesses.places import Solved, clipped, cloud, highest, inner_point, within
from axioms.prover.state import Point
from axioms.solve.cases import Case, Unsolved
from axioms.solve.limits import limit_along
from axioms.solve.lines import Piece
from axioms.solve.numbers import as_float, recognised
from axioms.solve.optima import FAR, Optimum
from axioms.solve.simplifying import simplified

_STARTS, _MOST_PATHS = 5, 1100


class Descent:
    """`value` is the least that was seen, at `floats`. Affine equations are solved first."""

    def __init__(self, term: Term, region: Region) -> None:
        self._solved = Solved.of(region, frozenset(region.box))
        self._whole, self._case = region, Case(Region({}))
        self.term, self.region = self._solved.term(term), self._solved.region
        self._names = [name for name in self.region.box if name not in dict(self._solved.values)]
        self.value, self.floats = math.inf, dict[str, float]()
        for start in self._starts():
            for place in (start, self._polished(start)):
                if (value := self._at(place)) < self.value:
                    self.value, self.floats = value, place

    def _at(self, place: dict[str, float]) -> float:
        """The value, or +∞ well outside the region."""
        columns = {name: np.array([at]) for name, at in place.items()}
        for fact, signs in self.region.facts:
            gap = float(estimate(fact, columns)[0, 0])
            if not (abs(gap) < 1e-11 or np.sign(gap) in signs):
                return math.inf
        value = float(estimate(self.term, columns)[0, 0])
        return math.inf if math.isnan(value) else value

    def _starts(self) -> Iterator[dict[str, float]]:
        loose = self.region.with_facts(fact for fact in self.region.facts if fact[1] != ZERO)
        columns, generator = cloud(loose, self.term), np.random.default_rng(0)
        if not (count := len(next(iter(columns.values()), []))):
            return
        chosen = generator.integers(count, size=3000)
        steps = {
            n: c[chosen] + generator.standard_normal(3000) * (0.1 + abs(c[chosen])) / 4
            for n, c in columns.items()
        }
        columns = {
            name: np.append(columns[name], more) for name, more in clipped(loose, steps).items()
        }

        def height(at: dict[str, Floats]) -> Floats:
            misses = sum(abs(estimate(t, at)[0]) for t, signs in self.region.facts if signs == ZERO)
            return np.asarray(estimate(self.term, at)[0] + 100 * misses)

        with np.errstate(all="ignore"):
            values = np.where(within(loose, columns), height(columns), np.nan)
            for _ in range(_STARTS):
                if np.isnan(values).all():
                    return
                start = {name: float(c[np.nanargmin(values)]) for name, c in columns.items()}
                yield start
                near = [
                    abs(c - start[n]) < 0.15 * (0.5 + abs(start[n])) for n, c in columns.items()
                ]
                values = np.where(np.all(near, axis=0), np.nan, values)
        yield highest(lambda at: -height(at), loose, columns)[1]

    def _polished(self, start: dict[str, float]) -> dict[str, float]:
        from scipy.optimize import minimize

        names = self._names

        def function(term: Term, side: int = 1) -> Any:
            def value(x: Floats) -> float:
                tick()
                return side * float(estimate(term, dict(zip(names, x[:, None], strict=True)))[0, 0])

            return value

        slopes = [] if self.term.branching else [function(derivative(self.term, n)) for n in names]
        ends = [clipped(self.region, {n: np.array([-np.inf, np.inf])})[n] for n in names]
        constraints = [
            {
                "type": "eq" if signs == ZERO else "ineq",
                "fun": function(fact, max(signs - ZERO or {1})),
            }
            for fact, signs in self.region.facts
            if len(signs - ZERO) < 2
        ]
        options: dict[str, Any] = {
            "method": "Nelder-Mead",
            "options": {"xatol": 1e-11, "fatol": 1e-13},
        }
        if slopes or constraints:
            options = {"method": "SLSQP", "constraints": constraints, "options": {"ftol": 1e-15}}
            options["jac"] = (
                (lambda x: np.array([slope(x) for slope in slopes])) if slopes else None
            )
        with warnings.catch_warnings(), suppress(ValueError):
            warnings.simplefilter("ignore")
            found = minimize(function(self.term), [start[n] for n in names], bounds=ends, **options)
            return start | dict(zip(names, map(float, found.x), strict=True))
        return start

    def _lifted(self, place: dict[str, Term]) -> dict[str, Term]:
        values = dict(self._solved.values)
        return {name: substitute(values.get(name, var(name)), place) for name in self._whole.box}

    def is_lowest(self, value: Term) -> bool:
        """Whether nothing lower than this was seen."""
        return value is -INFINITE or (
            value is not INFINITE and as_float(value) <= self.value + 1e-9 * max(1, abs(self.value))
        )

    def exact(self) -> Optimum | None:
        """The lowest point, if its coordinates are recognised."""
        for tolerance in (1e-3, 2e-7) if self.floats else ():
            options = (islice(recognised(self.floats[n], tolerance), 2) for n in self._names)
            for coordinates in islice(product(*options), 8):
                place = dict(zip(self._names, coordinates, strict=True))
                needs = [(substitute(t, place), signs) for t, signs in self.region.facts]
                inside = all(
                    self.region.box[n].has(value_at(t, {}) or fmpq(0)) for n, t in place.items()
                )
                if inside and all(self._case.signs(t) <= signs for t, signs in needs):
                    value = substitute(self._case.resolved(self.term, place), place)
                    if as_float(value) <= self.value + 1e-10 * max(1, abs(self.value)):
                        return Optimum(simplified(self._case, value), self._lifted(place))
        return None

    def far(self) -> Optimum | None:
        """The least limit along paths on which each variable stays, or runs to an open end."""
        options = [self._paths(name, self.region.box[name]) for name in self._names]
        lengths = {ALONG: np.array([2.0, 30, 1e3, 1e5])}
        falling: list[tuple[float, int, dict[str, Term]]] = []
        for coordinates in islice(product(*options), _MOST_PATHS):
            place = dict(zip(self._names, coordinates, strict=True))
            columns = {name: estimate(t, lengths)[0] for name, t in place.items()}
            values = estimate(self.term, columns)[0]
            falls = (values[2] < values[1] or values[1] < values[0]) and not values[3] > values[
                2
            ] + 1e-9
            if falls and within(self.region, columns).all():
                falling.append((np.nanmin(values), len(falling), place))
        found = []
        for _, _, place in sorted(falling)[:4]:
            with suppress(Unsolved):
                value = limit_along(
                    self._case, self._case.resolved(substitute(self.term, place), FAR)
                )
                if self.is_lowest(value):
                    found.append(Optimum(value, self._lifted(place), attained=False))
        return min(
            found,
            key=lambda o: -math.inf if o.value is -INFINITE else as_float(o.value),
            default=None,
        )

    def _paths(self, name: str, interval: Interval) -> list[Term]:
        low, high = (INFINITE * e.sign if isinstance(e, Infinity) else num(e) for e in interval[:2])
        stays = [
            *islice(recognised(self.floats.get(name, math.nan), 1e-3), 1),
            num(middle(interval)),
        ]
        paths = [Piece(low, high, low).path(side) for side in (-1, 1) if interval[2 + (side > 0)]]
        if len(self._names) == 2:
            squares = (substitute(path, {ALONG: var(ALONG) ** 2}) for path in paths)
            paths += [
                *squares,
                *(
                    var(ALONG) ** -1 * side
                    for side in (1, -1)
                    if interval.has(fmpq(side)) and interval.has(fmpq(0))
                ),
            ]
        return list(dict.fromkeys([*(t for t in stays if interval.has(t.value)), *paths]))

    def bracket(self) -> tuple[Term, Optimum] | None:
        """A lower bound within 10⁻⁸, and a rational point with an upper bound on its value."""
        inner = inner_point(self.region)
        if inner is None or not math.isfinite(self.value):
            return None
        grid = fmpq(10) ** (math.floor(math.log10(max(1, abs(self.value)))) - 9)
        for slack, pull in product((7, 10, 14), (0, fmpq(1, 10**11), fmpq(1, 10**9))):
            place: Point = dict(inner)
            for name in self._names:
                at = fmpq(*self.floats[name].as_integer_ratio())
                at += (inner[name] - at) * pull
                place[name] = simplest(at - fmpq(1, 10**slack), at + fmpq(1, 10**slack))
            value = value_at(self.term, place) if contains(self.region, place) else None
            if value is not None and to_float(value) < self.value + 2 * to_float(grid):
                high = (value / grid + fmpq(1, 1000)).ceil() * grid
                return num(high - 9 * grid), Optimum(
                    num(high), self._lifted({n: num(v) for n, v in place.items()})
                )
        return None
