"""Convexity: a point of the graph above a chord, which breaks Jensen's inequality."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations, product

from hypothesis import strategies as st

from axioms.kernel.signs import POSITIVE
from axioms.search.attacks.attack import Attack, Case, Violation
from axioms.search.coordinates import HALF, LANDMARKS, ONE, ZERO, Point, clamp, tenth, units
from axioms.search.finds import comparison, number, value_at
from axioms.search.losses import Gap, Loss


def _between(start: Point, end: Point, weight: Fraction) -> Point:
    return start[0] + weight * (end[0] - start[0]), start[1] + weight * (end[1] - start[1])


def _height(loss: Loss, start: Point, end: Point, weight: Fraction = HALF) -> Gap:
    """How far the graph lies above the chord."""
    return loss.gap((1, _between(start, end, weight)), (weight - 1, start), (-weight, end))


def _jensen(loss: Loss, start: Point, end: Point, weight: Fraction = HALF) -> Violation | None:
    gap = _height(loss, start, end, weight)
    if gap.signs != POSITIVE:
        return None
    middle = _between(start, end, weight)
    if weight == HALF:
        chord = f"({value_at(start)} + {value_at(end)})/2"
    else:
        chord = f"(1 - t)·{value_at(start)} + t·{value_at(end)} at t = {number(weight)}"
    lines = ("The graph lies above a chord:", comparison(value_at(middle), chord, gap.size))
    return Violation((start, middle, end), lines)


def _chord(start: Point, end: Point, weight: Fraction, loss: Loss) -> Violation | None:
    return _jensen(loss, (start[0], loss.w(start[1])), (end[0], loss.w(end[1])), weight)


def _theorem_1(epsilon: Fraction, loss: Loss) -> Violation | None:
    """The chord of Theorem 1's proof. It is broken whenever both axioms hold with this ε."""
    return _jensen(loss, (ZERO, ZERO), (1 - epsilon / 2, loss.small * epsilon / 2), epsilon)


def _saddle(near: Point, digits: int, loss: Loss) -> Violation | None:
    """A short chord in the direction that curves least, which second differences estimate.

    Just past the edge of convexity the bad directions are too few to meet by chance.
    """
    step = tenth(digits)
    x, u = clamp(near[0], step, 1 - step), clamp(near[1], step, 1 - 2 * step)
    w = loss.w(u)
    rise = w - loss.w(u - step)

    def ends(across: Fraction, up: Fraction) -> tuple[Point, Point]:
        return (x - across * step, w - up * rise), (x + across * step, w + up * rise)

    directions = [(ONE, ZERO), (ZERO, ONE), (ONE, ONE), (ONE, -ONE)]
    xx, ww, rising, falling = (-_height(loss, *ends(*d)).size for d in directions)
    xw = (rising - falling) / 4
    if xw * xw > xx * ww and max(xx, ww) >= abs(xw):
        slopes = [(-xw / max(xx, ww)).limit_denominator(10**k) for k in (1, 2, 4, 12)]
        directions += [(slope, ONE) if xx > ww else (ONE, slope) for slope in slopes]
    return next(filter(None, (_jensen(loss, *ends(*d)) for d in directions)), None)


def _probes(digits: int) -> Iterator[Case]:
    grid = list(product(LANDMARKS, LANDMARKS))
    for start, end in combinations(grid, 2):
        yield partial(_chord, start, end, HALF)
    for power in (1, 2, 3, 6, digits):
        yield partial(_theorem_1, tenth(power))
    for near in grid:
        yield partial(_saddle, near, 1)
    quarters = [Fraction(n, 4) for n in range(5)]
    for near in product(quarters, quarters):
        yield partial(_saddle, near, 3)


def _cases(digits: int) -> st.SearchStrategy[Case]:
    points = st.tuples(units(digits), units(digits))
    weights = st.sampled_from([HALF, tenth(1), tenth(3)])
    return st.one_of(
        st.builds(partial, st.just(_chord), points, points, weights),
        st.builds(partial, st.just(_saddle), points, st.integers(1, 2 * digits // 3)),
    )


ATTACK = Attack(_probes, _cases)
