"""Deciding a shape property, with what a reader would ask next: the best modulus, or concavity."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from axioms.kernel import clock
from axioms.kernel.checker import Checked, Step, check
from axioms.kernel.intervals import with_signs
from axioms.kernel.signs import POSITIVE
from axioms.kernel.statements import SHAPES, Function, Shape
from axioms.kernel.statements.answers import When
from axioms.kernel.terms import HALF, num, var
from axioms.prover.arrays.samples import seems_convex
from axioms.prover.guesses.numeric import simplest
from axioms.prover.outcomes import Outcome, settle
from axioms.prover.state import Search
from axioms.prover.witnesses.chords import looks_convex
from axioms.solve.ranges import seen_turn
from axioms.solve.solving import FAILURES

_MODULUS = "modulus_"
_BLUR = fmpq(1, 10**7)  # Of what floats see.
_GAPS = (fmpq(1, 1500), fmpq(1, 50), fmpq(1, 4))  # Relative to the best modulus.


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
    return with_best_modulus(shape, outcome, seconds, search)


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


def with_best_modulus(shape: Shape, some: Outcome, seconds: float, search: Search) -> Outcome:
    """Once some modulus is proved: the proof at the best one, beside the refutation of a better."""
    function = shape.function
    if some.status != "proved" or shape.modulus is not None or not SHAPES[shape.wanted].has_modulus:
        return some
    if function.symbols or shape.block or _MODULUS in function.region.names:
        return some
    assert some.checked is not None
    *before, chosen = some.checked.derivations
    if chosen.arguments[0][0].op != "num":
        return some  # It is a formula in the parameters.
    unit = chosen.arguments[0][0].value  # The search is near 1 in this unit.
    parameters = {**function.parameters, _MODULUS: with_signs(POSITIVE)}
    question = When(
        replace(function, parameters=parameters),
        shape.wanted,
        (_MODULUS,),
        HALF,
        var(_MODULUS) * unit,
    )

    def first(status: str, moduli: Iterable[fmpq]) -> Checked | None:
        given = (replace(shape, modulus=num(modulus)) for modulus in moduli)
        outcomes = (settle(each, seconds / 2, search, most_rounds=3) for each in given)
        return next((outcome.checked for outcome in outcomes if outcome.status == status), None)

    safe, proof, refutation = -1 if shape.wanted == "strongly-convex" else 1, None, None
    with suppress(*FAILURES), clock.limit(3 * seconds):
        if turn := seen_turn(question, search):
            best = fmpq(*turn.as_integer_ratio()) * unit
            simple = simplest(best * (1 - _BLUR), best * (1 + _BLUR))
            exact = [simple] * (simple.p * simple.q <= 2000 or 1 in (simple.p, simple.q))
            proof = first("proved", [*exact, *(_beside(best, gap * safe) for gap in _GAPS)])
            refutation = first("refuted", (_beside(best, -gap * safe) for gap in _GAPS))
    if proof is None:
        return some
    # The given modulus leaves the same goals as the step that chooses it.
    assert isinstance(proof.statement, Shape)
    premises = sum(1 for tree in proof.derivations[: len(before)] for _ in tree)
    steps = (
        *proof.steps[:premises],
        (chosen.rule, (proof.statement.modulus,)),
        *proof.steps[premises:],
    )
    return Outcome(shape, check(shape, True, steps), beside=(refutation,) if refutation else ())


def _beside(modulus: fmpq, gap: fmpq) -> fmpq:
    """A short decimal, which is about this share more."""
    grid = fmpq(10) ** (math.floor(math.log10(abs(modulus * gap))) - 1)
    return (modulus * (1 + gap) / grid).round() * grid
