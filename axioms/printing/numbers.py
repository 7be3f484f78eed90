"""Numbers in print. A bound is rounded outward, and a decimal that goes on is cut, not rounded."""

import math

from flint import fmpq, fmpz

from axioms.kernel.intervals import Interval
from axioms.kernel.regions import Region
from axioms.kernel.terms import Term

_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_TEN = fmpq(10)
_PRECISIONS = (128, 512, 2048, 16_384)


def raised(whole: object) -> str:
    return str(whole).translate(_RAISED)


def is_simple(value: fmpq) -> bool:
    """Whether the exact fraction is as easy to read as a decimal."""
    return value.height_bits() <= 10 or (value.q == 1 and abs(value) < 10**6)


def magnitude(value: fmpq) -> int:
    """The n with 10ⁿ ≤ |value| < 10ⁿ⁺¹."""
    n = int((value.p.bit_length() - value.q.bit_length()) * math.log10(2)) - 2
    while _TEN ** (n + 1) <= abs(value):
        n += 1
    return n


def rounded(value: fmpq, *, up: bool, digits: int = 3) -> fmpq:
    """The nearest decimal of so many digits on one side, or the value itself if that is simple."""
    return value if is_simple(value) else _cut(value, up, digits)


def _cut(value: fmpq, up: bool, digits: int) -> fmpq:
    unit = _TEN ** (magnitude(value) + 1 - digits)
    return unit * ((value / unit).ceil() if up else (value / unit).floor())


def significand(value: fmpq) -> tuple[str, int] | None:
    """The digits d and the n with |value| = d·10ⁿ, if it is a finite decimal other than 0."""
    places = value.q.bit_length()
    scaled = abs(value) * fmpz(10) ** places
    if scaled.q != 1 or not value:
        return None
    digits = str(scaled.p)
    return digits.rstrip("0"), len(digits) - len(digits.rstrip("0")) - places


def decimal(value: fmpq, *, least: int = 0, tail: str = "") -> str:
    """A finite decimal, with at least so many digits, and with a power of ten where that helps."""
    digits, scale = significand(value) or ("0", 0)
    point = len(digits) + scale
    digits = digits.ljust(least, "0")
    sign, power = "−" * (value < 0), ""
    whole = max(7, len(digits) + 10 * (len(digits) > 2))
    if not -4 <= point <= whole or (tail and point >= len(digits)):
        point, power = 1, f"·10{raised(point - 1)}"
    head, part = digits[: max(point, 0)].ljust(point, "0"), "0" * -point + digits[max(point, 0) :]
    mantissa = f"{head or 0}{'.' * bool(part)}{part}{tail}"
    return sign + (power[1:] if power and mantissa == "1" else mantissa + power)


def bound(value: fmpq, *, up: bool, digits: int = 3) -> str:
    """A number that is at least the value if `up`, and otherwise at most the value."""
    if is_simple(value) and value.q <= 20:
        return str(value).replace("-", "−")
    return decimal(_cut(value, up, digits))


def enclosure(constant: Term, digits: int) -> Interval | None:
    """An interval around a term without variables whose ends share so many digits, if one does."""
    for bits in _PRECISIONS:
        found = Region({}).enclose(constant, bits)
        if not found or not found.is_bounded:
            continue
        if found.is_point or (found.high - found.low) * _TEN ** (digits + 3) < abs(found.low):
            return found
    return None


def expansion(constant: Term, digits: int) -> str | None:
    """The first digits of a constant, as in 0.6931…, or all of them if they end there."""
    found = enclosure(constant, digits)
    if found is None or not found.low:
        return None if found is None else "0"
    low, high = (_cut(end, end < 0, digits) for end in found[:2])
    if low != high:
        return None
    return (
        decimal(low)
        if found.is_point and low == found.low
        else decimal(low, least=digits, tail="…")
    )
