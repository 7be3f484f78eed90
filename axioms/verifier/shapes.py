"""Deciding a shape property, with what a reader would ask next: the best modulus, or concavity."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from flint import fmpq

from axioms.kernel import clock
from axioms.kernel.checker import Step, check
from axioms.kernel.statements import SHAPES, Function, Shape
from axioms.kernel.terms import num
from axioms.prover.arrays.samples import seems_convex
from axioms.prover.outcomes import Outcome, settle
from axioms.prover.shapes.moduli import modulus_guess
from axioms.prover.state import Search
from axioms.prover.witnesses.chords import looks_convex
from axioms.verifier.brackets import Bracket, on_grid

_SHARE = Fraction(19, 10_000)  # Of the upper end, so that the lower is within 0.2% either way.


def settle_shape(
    shape: Shape,
    seconds: float,
    search: Search,
    witnesses: Iterable[Step] = (),
    most_rounds: int | None = None,
) -> Outcome:
    outcome = settle(shape, seconds, search, witnesses, most_rounds)
    if outcome.status == "refuted" and shape.wanted == "convex":
        return with_concavity(outcome, shape.function, seconds, search, shape.block)
    return with_best_modulus(shape, shape, outcome, seconds, search)


def with_concavity(
    refuted: Outcome,
    function: Function,
    seconds: float,
    search: Search,
    block: tuple[str, ...] = (),
) -> Outcome:
    """A refutation of convexity, with a proof of concavity beside it if one comes quickly."""
    concave = Shape(function, "concave", block=block)
    with suppress(clock.OutOfTime):
        seems = seems_convex if function.symbols else looks_convex
        if seems(-function.formula.term, function.region, concave.moving):
            checked = settle(concave, seconds, search, most_rounds=1).checked
            if checked and checked.holds:
                return replace(refuted, beside=(checked,))
    return refuted


def with_best_modulus(
    shape: Shape, sample: Shape, some: Outcome, seconds: float, search: Search
) -> Outcome:
    """Once some modulus is proved: the proof at the best one, beside the refutation of a better.

    The guess comes from `sample`, which is the statement itself or a sum written out.
    """
    if some.status != "proved" or shape.modulus is not None or not SHAPES[shape.wanted].has_modulus:
        return some
    assert some.checked is not None
    smooth, function = shape.wanted != "strongly-convex", sample.function
    *before, chosen = some.checked.derivations
    if function.symbols or chosen.arguments[0][0].op != "num":
        return some
    if chosen.arguments[0][0].op != "num":
        return some  # It is a formula in the parameters.

    def at(modulus: Fraction) -> Outcome:
        given = replace(shape, modulus=num(fmpq(modulus.numerator, modulus.denominator)))
        return settle(given, seconds / 2, search, most_rounds=3 if sample is shape else 1)

    bracket = Bracket(at, lambda high: high * _SHARE, "proved" if smooth else "refuted")
    with suppress(clock.OutOfTime), clock.limit(3 * seconds):
        guess = modulus_guess(shape.wanted, function.formula.term, function.region, sample.moving)
        if guess == 0:
            return some  # Every modulus of an affine function's smoothness works.
        bracket.status(_fraction(chosen.arguments[0][0].value))
        for modulus in _around(_fraction(guess), smooth) if guess else ():
            if not bracket.is_tight:
                bracket.status(modulus)
        bracket.narrow()
    best, beyond = (bracket.high, bracket.low) if smooth else (bracket.low, bracket.high)
    if best is None or not (proof := bracket.outcomes[best].checked):
        return some
    # The given modulus leaves the same goals as the step that chooses it.
    premises = sum(1 for tree in proof.derivations[: len(before)] for _ in tree)
    choice = (chosen.rule, (num(fmpq(best.numerator, best.denominator)),))
    checked = check(shape, True, (*proof.steps[:premises], choice, *proof.steps[premises:]))
    refutation = None if beyond is None else bracket.outcomes[beyond].checked
    return Outcome(shape, checked, beside=(refutation,) if refutation else ())


def _around(guess: Fraction, smooth: bool) -> list[Fraction]:
    """Moduli just either side of the guess. A simple guess is likely exact, so it is tried too."""
    width = guess * _SHARE
    below = on_grid(guess - width / 3, width, math.floor)
    above = on_grid(guess + width / 3, width, math.ceil)
    exact = [guess] if guess.numerator * guess.denominator <= 2000 or guess.denominator == 1 else []
    return [below, *exact, above] if smooth else [above, *exact, below]


def _fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))
