"""Axiom 2, which is P3: two values of L(x, 0)."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from hypothesis import strategies as st

from axioms.kernel.signs import NONZERO
from axioms.search.attacks.attack import Attack, Case, Violation, changed
from axioms.search.coordinates import HALF, ONE, ZERO, units
from axioms.search.losses import Loss


def _tilt(x: Fraction, loss: Loss) -> Violation | None:
    start, end = (ZERO, ZERO), (x, ZERO)
    gap = loss.change(start, end)
    if not gap.signs <= NONZERO:
        return None
    return Violation((start, end), ("A spammer's loss depends on x:", changed(start, end, gap)))


def _probes(digits: int) -> Iterator[Case]:
    return (partial(_tilt, x) for x in (ONE, HALF, Fraction(1, 3), Fraction(3, 4)))


def _cases(digits: int) -> st.SearchStrategy[Case]:
    return st.builds(partial, st.just(_tilt), units(digits))


ATTACK = Attack(_probes, _cases)
