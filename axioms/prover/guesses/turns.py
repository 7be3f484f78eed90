"""Where a function of one variable seems to turn from convex to concave, or to change its piece."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

import numpy as np
from flint import fmpq

from axioms.kernel.calculus import derivative
from axioms.kernel.regions import Region
from axioms.kernel.rules.convexity import cells
from axioms.kernel.terms import Term, substitute
from axioms.prover.guesses.numeric import (
    axis,
    centre,
    denoised,
    estimate,
    landmarks,
    signs_at,
    simplest,
)

_MOST = 16


def turns(term: Term, region: Region, name: str) -> list[tuple[fmpq, fmpq]]:
    """Short numbers below and above each such place, in order. Those nearest to 0 are kept."""
    term = substitute(term, {n: value for n, value in centre(region).items() if n != name})
    coarse = axis(region.box[name].interior, landmarks(term, name))[0]
    grid = [a + (b - a) * k / 40 for a, b in pairwise(coarse) for k in range(40)]
    levels: dict[Term, None] = {}
    for cell in cells(term):
        levels |= dict.fromkeys(guard for guard, _ in cell.path)
        levels[derivative(derivative(cell.piece, name), name)] = None
    found = [(level, *gap) for level in levels for gap in _crossings(level, name, grid)]
    found.sort(key=lambda crossing: abs(crossing[1]))
    return sorted({_narrowed(name, *crossing) for crossing in found[:_MOST]})


def _crossings(level: Term, name: str, grid: list[fmpq]) -> Iterator[tuple[fmpq, fmpq]]:
    """Floats suggest them and intervals confirm them, since far out the floats underflow."""
    guesses = np.sign(denoised(estimate(level, {name: np.array(grid, float)})))
    signed = [(at, sign) for at, sign in zip(grid, guesses, strict=True) if abs(sign) == 1]
    for (low, before), (high, after) in pairwise(signed):
        if before != after and all(
            signs_at(level, {name: at}) == {sign} for at, sign in ((low, before), (high, after))
        ):
            yield low, high


def _narrowed(name: str, level: Term, low: fmpq, high: fmpq) -> tuple[fmpq, fmpq]:
    """The zero itself if it is a simple number, and otherwise four digits below and above it."""
    before = signs_at(level, {name: low})
    for _ in range(40):
        between = (low + high) / 2
        low, high = (
            (between, high) if signs_at(level, {name: between}) == before else (low, between)
        )
    simple = simplest(low - fmpq(1, 10**8), low + fmpq(1, 10**8))
    if simple.q <= 100 and 0 in signs_at(level, {name: simple}):
        return simple, simple
    step = fmpq(10) ** (Decimal(float(low)).adjusted() - 3)
    return (low / step - fmpq(1, 20)).floor() * step, (low / step + fmpq(1, 20)).ceil() * step
