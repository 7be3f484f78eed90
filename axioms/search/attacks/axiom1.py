"""Axiom 1: a curve into a corner, on which the inequality fails down a ladder of ε.

The axiom asks for some ε. A point refutes only those whose square holds it, so no finite set of
points refutes the axiom.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from hypothesis import strategies as st

from axioms.kernel.signs import NONNEGATIVE, NONPOSITIVE
from axioms.search.attacks.attack import Attack, Case, Violation, changed
from axioms.search.coordinates import HALF, ZERO, Point, tenth
from axioms.search.finds import number
from axioms.search.losses import Gap, Loss

LADDER = tuple(map(tenth, (1, 2, 4, 8, 16, 32, 64)))
FLOAT_LADDER = tuple(map(tenth, (1, 2, 3, 4, 6, 8, 10, 12)))
FEWEST_RUNGS = 3


class Side(NamedTuple):
    """One coordinate's distance from the corner at the rung ε: scale·ε^power, which is below ε."""

    scale: Fraction = HALF
    power: int = 1

    def at(self, epsilon: Fraction) -> Fraction:
        return self.scale * epsilon**self.power


class Rung(NamedTuple):
    epsilon: Fraction
    point: Point
    gain: Gap  # L(x, w) − L(x, 0)


def _upward(corner: int, across: Side, up: Side, loss: Loss) -> Iterator[Rung]:
    for epsilon in reversed(LADDER if loss.rigorous else FLOAT_LADDER):
        x, w = abs(corner - across.at(epsilon)), up.at(epsilon) * loss.small
        if not loss.rigorous and float(x) == 1:
            return  # Floats cannot follow this curve to the foot of the ladder.
        yield Rung(epsilon, (x, w), loss.change((x, ZERO), (x, w)))


def _failing(corner: int, across: Side, up: Side, loss: Loss) -> list[Rung]:
    """The rungs that break the inequality, from the foot of the ladder up to one that may not."""
    clear, ties = [], []
    for rung in _upward(corner, across, up, loss):
        if rung.gain.signs <= (NONNEGATIVE if corner else NONPOSITIVE):
            clear.append(rung)
        elif loss.rigorous or (rung.gain.size < 0 if corner else rung.gain.size > 0):
            return clear
        elif not rung.gain.size:
            ties.append(rung)
    if len(ties) == len(FLOAT_LADDER):  # They may be rounding, unless L is flat well beyond them.
        x = ties[-1].point[0]
        return ties if loss.change((x, ZERO), (x, loss.small / 2)).signs == {0} else []
    return clear


def _descend(corner: int, across: Side, up: Side, loss: Loss) -> Violation | None:
    rungs = _failing(corner, across, up, loss)[::-1]
    if len(rungs) < FEWEST_RUNGS:
        return None
    lines = (
        f"Near ({corner}, 0), L(x, w) fails to lie {'below' if corner else 'above'} L(x, 0), for "
        f"each ε down to {number(rungs[-1].epsilon)}:",
        *(changed((r.point[0], ZERO), r.point, r.gain) for r in (*rungs[:2], rungs[-1])),
    )
    return Violation(tuple(rung.point for rung in rungs), lines)


def _probes(digits: int) -> Iterator[Case]:
    # The second is the curve that Theorem 1's proof takes to (0, 0).
    for across, up in ((Side(), Side()), (Side(), Side(power=2)), (Side(power=4), Side())):
        for corner in (0, 1):
            yield partial(_descend, corner, across, up)


def _cases(digits: int) -> st.SearchStrategy[Case]:
    scales = st.sampled_from([Fraction(n, 100) for n in (50, 10, 90, 20, 30, 40, 60, 70, 80, 1)])
    sides = st.builds(Side, scales, st.just(1)) | st.builds(Side, scales, st.integers(1, 6))
    return st.builds(partial, st.just(_descend), st.integers(0, 1), sides, sides)


ATTACK = Attack(_probes, _cases)
