"""Weighted sums of a loss's values: rigorous for a formula, in floats for a Python function."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq

from axioms.errors import DomainError, InputError
from axioms.kernel.intervals import Interval
from axioms.kernel.regions import Region
from axioms.kernel.signs import ANY, NEGATIVE, POSITIVE, Signs
from axioms.kernel.terms import Term, add, substitute
from axioms.search.coordinates import HALF, LANDMARKS, ZERO, Point, fraction, place
from axioms.search.finds import number

Weighted = tuple[Fraction | int, Point]
FLOAT_REACH = 20  # Floats overflow, so an unbounded ability is searched only this far.
_MOST_BITS = 8192
_RESOLVED = Fraction(1, 10_000)


class Gap(NamedTuple):
    """An estimate of a weighted sum of values, and every sign that the true sum may have."""

    size: Fraction
    signs: Signs


class Loss(ABC):
    """L(x, w) at rational points. `digits` is the finest decimal place worth searching."""

    ability: Interval
    digits: int
    rigorous: bool

    @abstractmethod
    def gap(self, *values: Weighted) -> Gap:
        """The sum of weight·L(point)."""

    def change(self, start: Point, end: Point) -> Gap:
        return self.gap((1, end), (-1, start))

    def w(self, unit: Fraction) -> Fraction:
        return place(unit, self.ability)

    @property
    def small(self) -> Fraction:
        """min(1, W), which scales the neighbourhood of w = 0."""
        return fraction(min(fmpq(1), self.ability.high))


def rational(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


class FormulaLoss(Loss):
    """A term in x and w, in exact arithmetic where it is rational and in intervals elsewhere."""

    digits = 12
    rigorous = True

    def __init__(self, term: Term, ability: Interval) -> None:
        self.ability = ability
        self._term = term
        self._values: dict[Point, Term] = {}
        self._region = Region({})

    def _value(self, point: Point) -> Term:
        if point not in self._values:
            x, w = map(rational, point)
            self._values[point] = substitute(self._term, {"x": x, "w": w})
        return self._values[point]

    def gap(self, *values: Weighted) -> Gap:
        total = add(*(self._value(point) * rational(weight) for weight, point in values))
        # Close points cancel about as many bits as they are long.
        longest = max(c.denominator.bit_length() for _, point in values for c in point)
        bits = 128 << (longest // 32).bit_length()
        while True:
            enclosure = self._region.enclose(total, bits)
            if enclosure is None or not enclosure.is_bounded:
                return Gap(ZERO, ANY)  # An overflow, or a point where the formula has no value.
            if len(enclosure.signs) == 1 or bits * 4 > _MOST_BITS:
                return Gap(fraction(enclosure.low + enclosure.high) / 2, enclosure.signs)
            bits *= 4


class FloatLoss(Loss):
    """A Python function of two floats. A sum has a sign only if it is far above rounding error."""

    digits = 6
    rigorous = False

    def __init__(self, function: Callable[[float, float], Any], ability: Interval) -> None:
        self.ability = ability if ability.is_bounded else Interval(fmpq(0), fmpq(FLOAT_REACH))
        self._function = function
        self._top = fraction(ability.high) if ability.is_bounded else None
        self._values: dict[Point, Fraction] = {}
        self._epsilon = 2.0**-52
        usual = [(x, self.w(u)) for u in (HALF, ZERO) for x in reversed(LANDMARKS)]
        self._scale = max(abs(self._value(point)) for point in usual)
        for point in usual:
            if abs(self._call(point) - self._value(point)) > self._tolerance(self._scale):
                raise InputError(
                    f"The function gave two different values at {_at(point)}. Its noise would "
                    "pass for a counterexample: fix its seed."
                )

    def _call(self, point: Point) -> Fraction:
        try:
            result = self._function(float(point[0]), float(point[1]))
        except Exception as error:
            raise self._undefined(f"raised {type(error).__name__} ({error})", point) from error
        try:
            # float() alone would read text, and drop the imaginary part of a NumPy number.
            value = math.nan if isinstance(result, complex) else float(result + 0)
        except (TypeError, ValueError, OverflowError):
            value = math.nan
        if not math.isfinite(value):
            raise self._undefined(f"returned {result!r:.60}", point)
        if getattr(result, "itemsize", 8) < 8:
            self._epsilon = max(self._epsilon, 2.0**-23 if result.itemsize == 4 else 2.0**-10)
        return Fraction(value)

    def _undefined(self, what: str, point: Point) -> DomainError:
        advice = "It must take x and w as floats, and return one finite real number."
        if point[1] == self._top:
            advice += f' To leave that end open, pass ability="[0, {self._top})".'
        return DomainError(f"The function {what} at {_at(point)}. {advice}")

    def _value(self, point: Point) -> Fraction:
        if point not in self._values:
            self._values[point] = self._call(point)
        return self._values[point]

    def _tolerance(self, scale: Fraction) -> Fraction:
        # The second part covers a small result that is the difference of numbers near 1.
        return Fraction(math.sqrt(self._epsilon)) * scale + Fraction(100 * self._epsilon)

    def gap(self, *values: Weighted) -> Gap:
        size = sum((weight * self._value(point) for weight, point in values), ZERO)
        scale = max(self._scale, *(abs(self._value(point)) for _, point in values))
        if abs(size) <= self._tolerance(scale):
            return Gap(size, ANY)
        return Gap(size, POSITIVE if size > 0 else NEGATIVE)

    def change(self, start: Point, end: Point) -> Gap:
        """Floats absorb small changes and saturate at large w. So equal values count as a tie only
        across a long step from w = 0, in a loss small enough for floats to resolve."""
        gap = super().change(start, end)
        long_step = not start[1] and end[1] >= self.small / 2
        if not gap.size and long_step and self._tolerance(self._scale) < _RESOLVED:
            return Gap(ZERO, frozenset({0}))
        return gap


def _at(point: Point) -> str:
    return f"x = {number(point[0])}, w = {number(point[1])}"
