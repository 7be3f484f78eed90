"""Terms that are negative where a property fails, and where it turns as a parameter moves."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, compress, pairwise

import numpy as np
from flint import fmpq

from axioms.kernel.calculus import derivative, determinant, second_derivatives
from axioms.kernel.clock import tick
from axioms.kernel.goals import Convex, Goal, Quasiconvex, Rising, Sign
from axioms.kernel.intervals import point
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import inside
from axioms.kernel.signs import ANY, NEGATIVE, ZERO
from axioms.kernel.terms import (
    Term,
    add,
    apply,
    first_guard,
    maximum,
    node,
    resolve,
    substitute,
    var,
)
from axioms.prover.arrays.forms import cancelled
from axioms.prover.forms import addends
from axioms.prover.guesses.numeric import Floats, axis, denoised, estimate, to_float
from axioms.prover.guesses.places import Columns, cloud, highest, within
from axioms.prover.witnesses.chords import axes_and_diagonals
from axioms.prover.witnesses.quantified import as_lipschitz, as_modulus

_NEAR = [fmpq(k, 12) for k in range(-60, 61) if k % 3 == 0 or (k % 4 == 0 and abs(k) < 24)]
_FAR = [fmpq(10) ** k * side for k in (9, 12) for side in (1, -1)]
_MOST_POINTS, _HALVINGS = 700, 44


@dataclass(frozen=True)
class Margin:
    """`rows` are those of a minor of the Hessian, if that is what the term is."""

    term: Term
    region: Region
    rows: tuple[str, ...] = ()


def _slope(term: Term, name: str) -> Term:
    """The derivative, piece by piece."""
    if not (guard := first_guard(term)):
        return derivative(term, name)
    below, above = (_slope(resolve(term, guard, frozenset({side})), name) for side in (-1, 1))
    return node("if", (guard, below, above), NEGATIVE)


def margins(goal: Goal) -> Iterator[Margin]:
    if (some := as_modulus(goal)) and some.name == "strongly-convex":
        goal = Convex.of(some.term, some.region, some.moving)
    if isinstance(goal, Sign) and (found := as_lipschitz(goal.term, goal.region)):
        f, other, m = found
        twins = frozenset(twin.value for twin in other.values())
        box = {name: interval for name, interval in goal.region.box.items() if name not in twins}
        inner = Region(box, goal.region.uncut(twins).facts).interior(other)
        yield Margin(m**2 - add(*(_slope(f, name) ** 2 for name in other)), inner)
    elif isinstance(goal, Sign):
        yield from (Margin(goal.term * -side, goal.region) for side in (ANY - goal.signs) - ZERO)
    if isinstance(goal, Rising):
        yield Margin(_slope(goal.term, goal.variable), goal.region.interior(goal.moving))
    if not isinstance(goal, Convex | Quasiconvex):
        return
    term, names = cancelled(goal.term), sorted(goal.moving & goal.term.names)
    if isinstance(goal, Convex) and not term.branching:
        hessian, inner = second_derivatives(term, names), goal.region.interior(names)
        for rows in (r for k in range(len(names)) for r in combinations(range(len(names)), k + 1)):
            yield Margin(determinant(hessian, rows), inner, tuple(names[k] for k in rows))
        return
    if isinstance(goal, Convex) and len(names) == 1:
        yield Margin(_slope(_slope(term, names[0]), names[0]), goal.region.interior(names))
    for way in axes_and_diagonals(names)[:4]:
        for step in (fmpq(1), fmpq(1, 8), fmpq(1, 10**6)):
            region, ends = goal.region, []
            for side in (-1, 1):
                moved = {name: var(name) + step * k * side for name, k in way.items()}
                ends.append(substitute(term, moved))
                for name, at in moved.items():
                    region = region.assuming(
                        (g.term, g.signs) for g in inside(at, goal.region.box[name], region)
                    )
                region = region.assuming((substitute(t, moved), s) for t, s in goal.region.facts)
            top = (ends[0] + ends[1]) / 2 if isinstance(goal, Convex) else maximum(*ends)
            noise = add(*(apply("abs", addend) for addend in addends(term))) / 10**13
            yield Margin(top - term + noise, region)


@dataclass(frozen=True)
class Turn:
    """Near `at` the property starts or ceases to hold. It is last seen to fail at `place`."""

    at: float
    holding: fmpq  # The nearest simple value at which it seems to hold.
    place: dict[str, float]


class Sweep:
    """Where the margins are negative, as one parameter runs over its range."""

    def __init__(self, found: list[Margin], name: str, whole: Region) -> None:
        self.name, interval = name, whole.box[name]
        self.values = sorted({*axis(interval)[0], *filter(interval.has, _NEAR + _FAR)})
        self._margins = found
        regions = {margin.region: margin for margin in reversed(found)}
        clouds = ((region, self._cloud(margin)) for region, margin in regions.items())
        self._clouds = {
            region: cloud for region, cloud in clouds if len(next(iter(cloud.values())))
        }
        floats = np.array([to_float(value) for value in self.values])
        self.fails = np.zeros(len(floats), dtype=bool)
        seen = np.zeros(len(floats))
        for region, columns in self._clouds.items():
            count = len(next(iter(columns.values())))
            every = {n: np.tile(c, len(floats)) for n, c in columns.items()}
            every[name] = np.repeat(floats, count)
            self.fails |= self._negative(region, every).reshape(len(floats), count).any(axis=1)
            seen += (
                np.isfinite(estimate(regions[region].term, every)[0])
                .reshape(-1, count)
                .mean(axis=1)
            )
        # That nothing fails says little where floats overflow.
        kept = self.fails | (abs(floats) <= 8) | (seen >= 0.95 * seen.max())
        self.values, self.fails = list(compress(self.values, kept)), self.fails[kept]

    def _others(self, region: Region) -> Region:
        box = {name: interval for name, interval in region.box.items() if name != self.name}
        return Region(box or {"#": point(fmpq(0))}, region.uncut(frozenset({self.name})).facts)

    def _cloud(self, margin: Margin) -> Columns:
        columns = cloud(self._others(margin.region), substitute(margin.term, {self.name: 1}))
        kept = np.random.default_rng(0).permutation(len(next(iter(columns.values()))))[
            :_MOST_POINTS
        ]
        return {name: column[kept] for name, column in columns.items()}

    def _negative(self, region: Region, columns: Columns) -> np.ndarray:
        """At which points of a region some margin on it is negative."""
        tick()
        terms = (margin.term for margin in self._margins if margin.region == region)
        negative = np.any([denoised(estimate(term, columns)) < 0 for term in terms], axis=0)
        return np.asarray(negative & within(region, columns))

    def turns(self) -> list[Turn]:
        """In increasing order. A closer look may find a failure where the grid showed none."""
        found: dict[int, Turn] = {}
        while changes := [
            k for k, (a, b) in enumerate(pairwise(self.fails)) if a != b and k not in found
        ]:
            k = changes[0]
            bad, good = (k, k + 1) if self.fails[k] else (k + 1, k)
            found[k], fails = self._turn(self.values[bad], self.values[good])
            self.fails[good] = fails
        return [found[k] for k in sorted(found) if self.fails[k] != self.fails[k + 1]]

    def _turn(self, bad: fmpq, good: fmpq) -> tuple[Turn, bool]:
        start, span = to_float(bad), to_float(good - bad)
        best, place = 0.0, dict[str, float]()
        for region, columns in self._clouds.items():

            def reach(at: Columns, region: Region = region) -> Floats:
                """How far toward the good value each point goes on failing."""
                size = len(next(iter(at.values())))

                def fails(share: Floats) -> np.ndarray:
                    return self._negative(region, at | {self.name: start + span * share})

                low, first = np.zeros(size), fails(np.zeros(size))
                for k in range(1, _HALVINGS) if first.any() else ():
                    low += fails(low + 0.5**k) * 0.5**k
                return np.where(first, low + fails(np.ones(size)), np.nan)

            farthest, there = highest(reach, self._others(region), columns)
            columns.update({name: np.append(columns[name], at) for name, at in there.items()})
            if farthest > best:
                best, place = farthest, there
        return Turn(start + span * min(best, 1), good, place), best > 1
