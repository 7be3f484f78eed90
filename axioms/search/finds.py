"""What a search finds, and how its numbers are written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Context, Decimal
from fractions import Fraction
from typing import Literal

from axioms.search.coordinates import Point

Strength = Literal["confirmed", "evidence", "numerical"]
CAVEATS: dict[Strength, str] = {
    "confirmed": "Confirmed in exact or interval arithmetic.",
    "evidence": "Each point is confirmed. This is evidence, not proof: a smaller ε might work.",
    "numerical": "This find is only numerical: it was computed in floats, and proves nothing.",
}


@dataclass(frozen=True)
class Counterexample:
    """Points, in the order of `variables`, at which a property fails for these parameters.

    `strength` is "confirmed" if the points refute the property in exact or interval arithmetic,
    "evidence" if they are so checked but rule out only the ε of Axiom 1 that were tried, and
    "numerical" if they were computed in floats.

    Against convexity the points are one end of a chord, a point at which the graph is above it, and
    the other end. Against Axiom 1 they lie on a curve into a corner, one for each ε. Against Axiom
    2, P1 and P3 they are a pair, and against P2 one pair or two that leave no room for g.
    """

    property: str
    strength: Strength
    points: tuple[tuple[Fraction, ...], ...]
    explanation: str = field(repr=False)
    parameters: Mapping[str, Fraction] = field(default_factory=dict, hash=False)
    variables: tuple[str, ...] = field(default=("x", "w"), repr=False)

    def __str__(self) -> str:
        return self.explanation


def _decimal(value: Fraction, digits: int) -> Decimal:
    context = Context(prec=digits)
    return context.divide(value.numerator, value.denominator).normalize(context)


def _plain(value: Fraction) -> str:
    decimal = _decimal(value, 30)
    return f"{decimal:g}" if Fraction(decimal) == value else str(value)


def number(value: Fraction) -> str:
    """The exact value, as briefly as 2/3, 0.125, 5e-17 or 1 - 1e-9."""
    if value.denominator < 100:
        return str(value)
    near = value.limit_denominator(16)
    offset = f"{near} {'+' if value > near else '-'} {_plain(abs(value - near))}"
    return min(_plain(value), offset, key=len)


def roughly(value: Fraction) -> str:
    """Four digits of a value, which may be too large or too small for a float."""
    decimal = _decimal(value, 4)
    return f"{decimal:f}" if -4 < decimal.adjusted() < 4 else f"{decimal:e}"


def value_at(point: Point) -> str:
    return f"L({number(point[0])}, {number(point[1])})"


def comparison(left: str, right: str, size: Fraction) -> str:
    """The line that says how `left` compares with `right`, which it exceeds by `size`."""
    if not size:
        return f"  {left} = {right}"
    return f"  {left} {'>' if size > 0 else '<'} {right}, by {roughly(abs(size))}"
