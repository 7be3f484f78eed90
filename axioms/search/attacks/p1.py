"""P1: two points at which L rises with x."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from hypothesis import strategies as st

from axioms.kernel.signs import POSITIVE
from axioms.search.attacks.attack import Attack, Case, Violation, changed
from axioms.search.coordinates import HALF, LANDMARKS, ONE, ZERO, spans, tenth, units
from axioms.search.losses import Loss


def _rise(xs: tuple[Fraction, Fraction], w: Fraction, loss: Loss) -> Violation | None:
    start, end = ((x, loss.w(w)) for x in xs)
    gap = loss.change(start, end)
    if gap.signs != POSITIVE:
        return None
    return Violation((start, end), ("The loss rises with x:", changed(start, end, gap)))


def _probes(digits: int) -> Iterator[Case]:
    pairs = [(ZERO, ONE), (ZERO, HALF), (HALF, ONE)]
    for step in map(tenth, (1, 3, digits)):
        pairs += [(ZERO, step), (1 - step, ONE)]
    return (partial(_rise, xs, w) for xs in pairs for w in LANDMARKS)


def _cases(digits: int) -> st.SearchStrategy[Case]:
    return st.builds(partial, st.just(_rise), spans(digits), units(digits))


ATTACK = Attack(_probes, _cases)
