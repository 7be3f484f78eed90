"""The shape that all attacks share."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from hypothesis.strategies import SearchStrategy

from axioms.search.coordinates import Point
from axioms.search.finds import comparison, value_at
from axioms.search.losses import Gap, Loss


class Violation(NamedTuple):
    points: tuple[Point, ...]
    lines: tuple[str, ...]


Case = Callable[[Loss], Violation | None]


class Attack(NamedTuple):
    """Cases to try first, simplest first, and a strategy for more, given the finest decimal place.

    A case takes its abilities as numbers in [0, 1], and places them in the loss's range.
    """

    probes: Callable[[int], Iterable[Case]]
    cases: Callable[[int], SearchStrategy[Case]]


def changed(start: Point, end: Point, gap: Gap) -> str:
    if len(gap.signs) == 2:  # Intervals could not tell a tie from a strict inequality.
        return f"  {value_at(end)} {'≥' if 1 in gap.signs else '≤'} {value_at(start)}"
    return comparison(value_at(end), value_at(start), gap.size)
