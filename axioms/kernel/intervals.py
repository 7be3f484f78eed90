"""Interval arithmetic with exact rational ends, each open or closed.

Arb supplies only bounds on function values at the ends. Its own balls are not used as intervals:
the ball around [0, 1] dips below zero. Every operation encloses the values at those arguments for
which it is defined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from axioms.kernel.signs import Signs

BITS = 64
_lock = RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Arb's precision is one setting for the whole process, so threads take turns."""
    with _lock:
        before, ctx.prec = ctx.prec, bits
        try:
            yield
        finally:
            ctx.prec = before


class Infinity:
    """±∞ as the end of an interval. Times 0 it is 0, as the values inside are finite."""

    def __init__(self, sign: int) -> None:
        self.sign = sign

    def __lt__(self, other: object) -> bool:
        return self.sign < 0 and other is not self

    def __gt__(self, other: object) -> bool:
        return self.sign > 0 and other is not self

    def __le__(self, other: object) -> bool:
        return not self > other

    def __ge__(self, other: object) -> bool:
        return not self < other

    def __neg__(self) -> Infinity:
        return MINUS_INFINITY if self.sign > 0 else INFINITY

    def __add__(self, other: object) -> Infinity:
        return self

    def __mul__(self, other: End) -> End:
        return self if other > 0 else -self if other < 0 else other

    def __reduce__(self) -> str:
        return "INFINITY" if self.sign > 0 else "MINUS_INFINITY"

    def __float__(self) -> float:
        return self.sign * float("inf")

    def __repr__(self) -> str:
        return "oo" if self.sign > 0 else "-oo"

    __radd__, __rmul__ = __add__, __mul__


End = Any  # An fmpq or an Infinity.
INFINITY, MINUS_INFINITY = Infinity(1), Infinity(-1)
_0, _1 = fmpq(0), fmpq(1)
_MAGNITUDE_BITS = 8192  # Ends beyond 2 to plus or minus this are moved outward.
_HUGE = fmpq(2) ** _MAGNITUDE_BITS
_SATURATED = 5000  # exp of this is below _HUGE.


class Interval(NamedTuple):
    low: End
    high: End
    low_open: bool = False
    high_open: bool = False

    def __hash__(self) -> int:
        """Integers are far quicker to hash than rationals."""
        ends = [end for end in self[:2] if not isinstance(end, Infinity)]
        return hash(tuple([(int(end.numerator), int(end.denominator)) for end in ends]))

    def __str__(self) -> str:
        return f"{'[('[self.low_open]}{self.low}, {self.high}{'])'[self.high_open]}"

    @property
    def is_empty(self) -> bool:
        return self.low > self.high or (self.low == self.high and (self.low_open or self.high_open))

    @property
    def is_point(self) -> bool:
        return self.low == self.high and not self.low_open and not self.high_open

    @property
    def is_bounded(self) -> bool:
        return self.low is not MINUS_INFINITY and self.high is not INFINITY

    @property
    def signs(self) -> Signs:
        return frozenset([-1] * (self.low < _0) + [0] * self.has(_0) + [1] * (self.high > _0))

    @property
    def interior(self) -> Interval:
        """The interval without its ends. A single point stays as it is."""
        return self if self.is_point else Interval(self.low, self.high, True, True)

    def has(self, value: fmpq) -> bool:
        above = self.low < value if self.low_open else self.low <= value
        return above and (self.high > value if self.high_open else self.high >= value)


REALS = Interval(MINUS_INFINITY, INFINITY, True, True)
POSITIVES = Interval(_0, INFINITY, True, True)
NONNEGATIVES = Interval(_0, INFINITY, False, True)


def point(value: fmpq) -> Interval:
    return Interval(value, value)


def with_signs(signs: Signs) -> Interval:
    """The least interval that holds every number with one of these signs."""
    low, high = MINUS_INFINITY if -1 in signs else _0, INFINITY if 1 in signs else _0
    return Interval(low, high, -1 in signs or 0 not in signs, 1 in signs or 0 not in signs)


def meet(a: Interval, b: Interval) -> Interval:
    low, low_open = max((a.low, a.low_open), (b.low, b.low_open))
    high, high_closed = min((a.high, not a.high_open), (b.high, not b.high_open))
    return Interval(low, high, low_open, not high_closed)


def hull(a: Interval, b: Interval) -> Interval:
    low, low_open = min((a.low, a.low_open), (b.low, b.low_open))
    high, high_closed = max((a.high, not a.high_open), (b.high, not b.high_open))
    return Interval(low, high, low_open, not high_closed)


def negative(a: Interval) -> Interval:
    return Interval(-a.high, -a.low, a.high_open, a.low_open)


def plus(a: Interval, b: Interval) -> Interval:
    return Interval(a[0] + b[0], a[1] + b[1], a[2] or b[2], a[3] or b[3])


def times(a: Interval, b: Interval) -> Interval:
    def corner(i: int, j: int) -> tuple[End, bool]:
        # An end is attained if both its factors are, or if it is 0 and either interval has 0.
        end = a[i] * b[j]
        return end, (a[i + 2] or b[j + 2]) and (bool(end) or not (a.has(_0) or b.has(_0)))

    if a[0] >= _0:
        low, high = corner(b[0] < _0, 0), corner(b[1] > _0, 1)
    elif a[1] <= _0:
        low, high = corner(b[1] <= _0, 1), corner(b[0] >= _0, 0)
    elif b[0] >= _0 or b[1] <= _0:
        return times(b, a)
    else:
        low = min(corner(0, 1), corner(1, 0))
        high = max(corner(0, 0), corner(1, 1), key=lambda end: (end[0], not end[1]))
    return Interval(low[0], high[0], low[1], high[1])


def absolute(a: Interval) -> Interval:
    return (
        a if a.low >= 0 else meet(hull(a, negative(a)), NONNEGATIVES) if a.high > 0 else negative(a)
    )


def larger(a: Interval, b: Interval) -> Interval:
    low, whole = meet(a, b), hull(a, b)
    return Interval(low.low, whole.high, low.low_open, whole.high_open)


def reciprocal(a: Interval) -> Interval:
    if a.low < 0:
        return negative(reciprocal(negative(a))) if a.high <= 0 else REALS
    if not a.high:
        return REALS
    low = _0 if a.high is INFINITY else 1 / a.high
    return Interval(low, 1 / a.low if a.low else INFINITY, a.high_open, a.low_open or not a.low)


def bound(ball: arb, direction: int) -> End:
    """A rational at or beyond one end of a ball: below it for −1, above it for +1."""
    if not ball.is_finite():
        return INFINITY * direction
    end = ball.upper() if direction > 0 else ball.lower()
    mantissa, exponent = end.man_exp()
    size, sign = exponent + mantissa.bit_length(), 1 if mantissa > 0 else -1
    if size > _MAGNITUDE_BITS + 1:
        return (INFINITY if sign == direction else _HUGE) * sign
    if size < -_MAGNITUDE_BITS:
        return sign / _HUGE if sign == direction else _0
    return mantissa * fmpq(2) ** int(exponent)


def between(low: End, high: End, a: Interval) -> Interval:
    """Bounds on the images of the ends of `a` under a strictly increasing map."""
    return Interval(low, high, a.low_open or low is MINUS_INFINITY, a.high_open or high is INFINITY)


def shortened(a: Interval) -> Interval:
    """Round long ends outward, so that numbers stay about as long as the precision."""
    longest = 8 * ctx.prec
    low, high = a[0], a[1]
    if low is not MINUS_INFINITY and low.height_bits() > longest:
        low = bound(arb(low), -1)
    if high is not INFINITY and high.height_bits() > longest:
        high = bound(arb(high), 1)
    if low is a[0] and high is a[1]:
        return a
    return meet(between(low, high, a), with_signs(a.signs))


def increasing(f: Callable[[arb], arb], a: Interval, domain: Interval, image: Interval) -> Interval:
    """Enclose a strictly increasing map from `domain` into `image`."""
    a = meet(a, domain)
    if a.is_empty:
        return image
    low = image.low if a.low == domain.low else bound(f(arb(a.low)), -1)
    high = image.high if a.high == domain.high else bound(f(arb(a.high)), 1)
    return meet(between(low, high, a), image)


def saturating(f: Callable[[arb], arb], a: Interval, image: Interval) -> Interval:
    """The same on all reals, with far ends moved outward to where Arb's answer is of use."""
    if a.low > _SATURATED or a.high < -_SATURATED:
        a = hull(a, point(fmpq(_SATURATED if a.low > 0 else -_SATURATED)))
    return increasing(f, a, REALS, image)


def exp(a: Interval) -> Interval:
    return saturating(arb.exp, a, POSITIVES)


def log(a: Interval) -> Interval:
    return increasing(arb.log, a, POSITIVES, REALS)


def pi() -> Interval:
    return Interval(bound(arb.pi(), -1), bound(arb.pi(), 1))


def rational_power(a: Interval, n: fmpq) -> Interval:
    if n < 0:
        return reciprocal(rational_power(a, -n))
    if not n:
        return point(_1)
    if n.q == 1 and n.p % 2 == 0:
        a = absolute(a)
    if n.q == 1 and n.p <= 16:
        low, high = (end if isinstance(end, Infinity) else end ** int(n.p) for end in a[:2])
        return Interval(low, high, a.low_open, a.high_open)
    if n.q == 1 and a.low < 0:
        below = negative(rational_power(meet(negative(a), NONNEGATIVES), n))
        return hull(below, rational_power(meet(a, NONNEGATIVES), n)) if a.high > 0 else below
    if not a.high:
        return point(_0)
    result = increasing(lambda u: u ** arb(n), a, NONNEGATIVES, NONNEGATIVES)
    return meet(result, POSITIVES) if a.low > 0 else result


def real_power(base: Interval, exponent: Interval) -> Interval:
    """base^exponent for base > 0, and 0 for base = 0 < exponent."""
    if not base.high:
        return point(_0)
    result = exp(times(exponent, log(base)))
    return hull(result, point(_0)) if base.has(_0) else result


def at_ends(f: Callable[[arb], arb], a: Interval) -> Interval:
    """Enclose a function that is strictly monotone on `a`, in either direction."""

    def at(end: fmpq, is_open: bool) -> Interval:
        value = f(arb(end))
        return Interval(bound(value, -1), bound(value, 1), is_open, is_open)

    return hull(at(a.low, a.low_open), at(a.high, a.high_open))
