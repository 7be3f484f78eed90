"""What is wrong with a domain of arrays, as far as a short hunt shows."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np

from axioms.atoms.floats import Floats
from axioms.kernel.goals import Sign
from axioms.kernel.regions import Region
from axioms.kernel.signs import ANY, POSITIVE
from axioms.kernel.terms import ONE
from axioms.prover.arrays.hunting import Exact, Target, hunt, with_sign
from axioms.prover.arrays.samples import Points, batches, ordered


def has_point(region: Region) -> bool:
    """A domain may be empty at small sizes, as when entries below 1/3 are to add up to 1."""
    if any(points.inside.any() for points in batches(region)):
        return True

    def score(points: Points, _: Points) -> Floats:
        misses = (
            np.where(np.isin(points.signs(fact), list(signs)), 0, abs(points(fact)) + 1e-3)
            for fact, signs in region.facts
        )
        return -sum(misses, np.zeros(points.count))

    return any(hunt(with_sign(ONE, POSITIVE, region), 0)) or any(
        hunt(Target(region, frozenset(), score, tight=True), 2)
    )


def failing(need: Sign) -> Exact | None:
    found = hunt(with_sign(need.term, ANY - need.signs, need.region), 1)
    return next((point for point, _ in found), None)


def leaving(region: Region, moving: frozenset[str]) -> tuple[Exact, Exact] | None:
    """Two points of the region whose midpoint is not in it."""

    def score(start: Points, end: Points) -> Floats:
        return (start.inside & end.inside & ~start.toward(end, moving, 0.5).inside).astype(float)

    return next(hunt(Target(region, moving, score), 0), None)


def in_words(point: Exact, region: Region, names: Collection[str]) -> str:
    """As in "x = [1, -1/2], i = 2". The arrays show their own sizes."""

    def spelled(value: Any) -> str:
        if not np.ndim(value):
            return str(value)
        return f"[{', '.join([*map(spelled, value[:6]), *['...'] * (len(value) > 6)])}]"

    arrays = (a for a in ordered(region.symbols, "array") if a.value.name in names)
    shown = {length.value.name for a in arrays for length in a.args if length.op == "size"}
    return ", ".join(
        f"{n} = {spelled(point[n])}" for n in sorted(point) if n in names and n not in shown
    )
