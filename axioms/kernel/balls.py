"""The mean-value form of a smooth term on a small box, in Arb's own balls.

Balls are many times quicker than exact intervals, and as good where the box is small. A result is
finite only if every argument stays strictly inside its operation's domain, so a finite result also
shows that the term is smooth on the box.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial, reduce
from math import prod
from operator import mul
from typing import Any

from flint import arb, fmpq

from axioms.kernel.calculus import derivative
from axioms.kernel.clock import tick
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.functions.record import NO_BALL
from axioms.kernel.intervals import BITS, Interval, precision
from axioms.kernel.terms import Term, is_integer, walk

Ball = Any  # An arb.


def _power(base: Ball, exponent: Ball) -> Ball:
    return base**exponent if base > 0 else NO_BALL


def _whole_power(base: Ball, _: Ball, n: int) -> Ball:
    if abs(n) > 8 or not n:
        return base**n
    result = reduce(mul, [base] * abs(n))
    return result if n > 0 else 1 / result


def _operation(term: Term) -> Callable[..., Ball]:
    if term.op in ("num", "pi"):
        value = arb.pi() if term.op == "pi" else arb(term.value)
        return lambda: value
    if term.op in ("add", "mul"):
        return (lambda *terms: sum(terms)) if term.op == "add" else lambda *terms: prod(terms)
    if term.op == "pow" and is_integer(term.args[1]):
        return partial(_whole_power, n=int(term.args[1].value.p))
    if term.op == "pow":
        return _power
    return FUNCTIONS[term.op].ball if term.op in FUNCTIONS else lambda *_: NO_BALL


@lru_cache(maxsize=256)
def _program(term: Term) -> list[tuple[Term, Callable[..., Ball]]]:
    return [(sub, _operation(sub)) for sub in walk(term) if sub.op != "var"]


class Expansion:
    """A bounded box, with the values met so far on it and at its centre."""

    def __init__(self, box: Mapping[Term, Interval]) -> None:
        with precision(BITS):
            self._centre = {v: arb((i.low + i.high) / 2) for v, i in box.items()}
            self._offsets = {v: arb(0, fmpq(i.high - i.low) / 2) for v, i in box.items()}
            self._whole = {v: self._centre[v] + offset for v, offset in self._offsets.items()}

    def at_centre(self, term: Term) -> Ball:
        return self._evaluate(term, self._centre)

    def form(self, term: Term, order: int) -> Ball:
        """t(c) + Σ ∂t/∂v · (v − c), with each derivative in the form of one order less."""
        plain = self._evaluate(term, self._whole)
        if not order or not plain.is_finite():
            return plain
        with precision(BITS):
            spreads = (
                self.form(derivative(term, v.value), order - 1) * offset
                for v, offset in self._offsets.items()
            )
            form = sum(spreads, self.at_centre(term))
            return plain.intersection(form) if form.is_finite() else plain

    def _evaluate(self, term: Term, known: dict[Term, Ball]) -> Ball:
        tick()
        with precision(BITS):
            for sub, operation in () if term in known else _program(term):
                if sub not in known:
                    value = operation(*[known[arg] for arg in sub.args])
                    if not value.is_finite():
                        return NO_BALL  # Arb would go on: it has 0·∞ finite, and tanh(∞).
                    known[sub] = value
        return known[term]
