"""Equality at one point inside a box: convexity near it, and enclosures elsewhere."""

from __future__ import annotations

import numpy as np
from flint import fmpq

from axioms.kernel.calculus import derivative
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import Interval, meet
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import side_of
from axioms.prover.guesses.numeric import Samples, estimate, width
from axioms.prover.signs.bisection import cover
from axioms.prover.state import Point, Proof, Search, Stuck

_FUEL = 3000  # Once such a minimum is found, nothing else is likelier to work.


def _seems_definite(goal: Sign, box: dict[str, Interval]) -> bool:
    """Whether the Hessian seems definite, with room to spare, all over a box."""
    term, columns = goal.term * side_of(goal), Samples(Region(box), goal.term).columns
    rows = [[estimate(derivative(derivative(term, a), b), columns)[0] for a in box] for b in box]
    if not np.isfinite(rows).all():
        return False
    least = np.linalg.eigvalsh(np.transpose(rows, (2, 0, 1)))[:, 0]
    return bool(least.min() > max(1e-9, least.max() / 4))


def _around(search: Search, goal: Sign, place: Point, core: dict[str, Interval]) -> Proof:
    for name, interval in core.items():
        for upper in (False, True):
            if goal.region.box[name].interior.has(at := interval[upper]):
                halves = search.apply(goal, *(step := ("split", name, at)))
                near, far = halves[not upper], halves[upper]
                assert isinstance(near, Sign) and isinstance(far, Sign)
                inner, outer = _around(search, near, place, core), cover(search, far, roomy=True)
                return [step, *inner, *outer] if upper else [step, *outer, *inner]
    return search.by(goal, "tangent_plane", tuple(place[name] for name in core))


def from_minimum(search: Search, goal: Sign) -> Proof:
    region, names = goal.region, sorted(goal.term.names)
    samples = Samples(region.whole, goal.term)
    zeros = np.flatnonzero(samples.values(goal.term) == 0)
    if not 0 < zeros.size <= 3 ** len(names):
        raise Stuck(goal)
    (place, *_) = samples.simplest_with(goal.term, frozenset({0}))
    slopes = (derivative(goal.term, name) for name in names)
    columns = {name: np.array([float(place[name])]) for name in names}
    if not all(abs(estimate(slope, columns)[0, 0]) < 1e-12 for slope in slopes):
        raise Stuck(goal)
    for share in (1, *(fmpq(1, 2**k) for k in range(3, 9))):
        reaches = {name: width(region.box[name]) * share for name in names}
        core = {
            n: meet(region.box[n], Interval(place[n] - r, place[n] + r)) for n, r in reaches.items()
        }
        if _seems_definite(goal, core):
            with search.granting(_FUEL * 4**search.effort):
                return _around(search, goal, place, core)
    raise Stuck(goal)
