"""Exact numbers that a float may stand for."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from flint import fmpq

from axioms.kernel.terms import HALF, ONE, PI, Term, apply, num, walk
from axioms.prover.guesses.numeric import estimate

_TWO = num(2)
_CONSTANTS = (
    *(PI, PI**-1, PI**2, PI**-2, (PI * 2) ** -HALF, PI**-HALF),
    *(apply("log", _TWO) ** k for k in (1, -1)),
    *(apply("exp", num(fmpq(k, 2))) for k in (2, -2, 1, -1, 4, -4, 3, -3)),
    *(apply("exp", -HALF) * c for c in (_TWO**HALF, (PI * 2) ** -HALF)),
)  # fmt: skip


def as_float(term: Term) -> float:
    return float(estimate(term, {})[0, 0])


def _rational(value: float, tolerance: float, most: int) -> Term | None:
    if not math.isfinite(value):
        return None
    near = Fraction(value).limit_denominator(most)
    is_near = (
        abs(near - value) <= tolerance * max(1, abs(value)) and abs(near.numerator) < 50 * most**2
    )
    return num(fmpq(near.numerator, near.denominator)) if is_near else None


def recognised(value: float, tolerance: float) -> Iterator[Term]:
    """Closed forms within a relative tolerance, plainest first. A looser one allows fewer."""

    def bits(term: Term) -> int:
        return sum(
            t.value.p.bit_length() + t.value.q.bit_length() if t.op == "num" else 1
            for t in walk(term)
        )

    return iter(sorted(_forms(value, tolerance), key=bits))


def _forms(value: float, tolerance: float) -> Iterator[Term]:
    most = int(0.1 / math.sqrt(tolerance)) + 2
    if not math.isfinite(value):
        return
    if exact := _rational(value, tolerance, min(most, 2000)):
        yield exact
    if abs(value) < 100 * tolerance or abs(value) > 1e6 or tolerance > 1e-5:
        return
    side, size, few = ONE * (1 if value > 0 else -1), abs(value), min(most // 4, 30)
    for k in (2, 3):
        if power := _rational(size**k, tolerance * min(1, size**k), min(most, 1000)):
            yield side * power ** fmpq(1, k)
    for constant in _CONSTANTS:
        if multiple := _rational(value / as_float(constant), tolerance * min(1, size), few):
            yield multiple * constant
    if exponent := _rational(math.log(size), tolerance, few):
        yield side * apply("exp", exponent)
    if size < 8 and (argument := _rational(math.exp(size), tolerance, few)):
        yield side * apply("log", argument)
    for shift in (fmpq(k, 2) for k in (1, -1, 2, -2, 3, -3, 4, -4, 6, -6, 8, -8, 10, -10)):
        if square := _rational((rest := value - float(shift)) ** 2, tolerance, 4):
            yield square**HALF * (1 if rest > 0 else -1) + shift
    if 1 / math.e < size < 3 and (exponent := _rational(math.log(size) * math.e, tolerance, 3)):
        yield side * apply("exp", exponent / apply("exp", ONE))
