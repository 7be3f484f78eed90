"""Readable rational numbers in [0, 1], and their places in any other interval."""

from fractions import Fraction

from hypothesis import strategies as st

from axioms.kernel.intervals import End, Infinity, Interval

Point = tuple[Fraction, Fraction]  # (x, w)
ZERO, HALF, ONE = Fraction(0), Fraction(1, 2), Fraction(1)
LANDMARKS = (ZERO, ONE, HALF)


def tenth(power: int) -> Fraction:
    return Fraction(1, 10**power)


def fraction(end: End) -> Fraction:
    return Fraction(int(end.p), int(end.q))


def clamp(value: Fraction, low: Fraction = ZERO, high: Fraction = ONE) -> Fraction:
    return min(max(value, low), high)


def _moved(draw: st.DrawFn, unit: Fraction, digits: int) -> Fraction:
    places = draw(st.integers(1, digits))
    near, step = round(unit, places), draw(st.integers(-9, 9)) * tenth(places)
    return near + step if 0 <= near + step <= 1 else clamp(near - step)


@st.composite
def units(draw: st.DrawFn, digits: int) -> Fraction:
    """A simple fraction in [0, 1], or a decimal that agrees with one to all but its last places.

    Edges, corners and branch boundaries lie at simple fractions, and thin violations lie beside
    them.
    """
    denominator = draw(st.integers(1, 16))
    unit = Fraction(draw(st.integers(0, denominator)), denominator)
    return _moved(draw, unit, digits) if draw(st.booleans()) else unit


@st.composite
def spans(draw: st.DrawFn, digits: int) -> tuple[Fraction, Fraction]:
    """Two numbers in [0, 1], in order, that are either unrelated or close."""
    first = draw(units(digits))
    second = _moved(draw, first, digits) if draw(st.booleans()) else draw(units(digits))
    return min(first, second), max(first, second)


def place(unit: Fraction, interval: Interval) -> Fraction:
    """The point of the interval that a number in [0, 1] stands for. An open end moves inward."""
    if unit == 0 and interval.low_open:
        unit = tenth(1)
    elif unit == 1 and interval.high_open:
        unit = 1 - tenth(1)
    if interval.is_bounded:
        return fraction(interval.low) + unit * fraction(interval.high - interval.low)
    if not isinstance(interval.low, Infinity):
        return fraction(interval.low) + unit / (1 - unit)
    if not isinstance(interval.high, Infinity):
        return fraction(interval.high) - (1 - unit) / unit
    return 1 / (1 - unit) - 1 / unit
