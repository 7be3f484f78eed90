"""Strong convexity and smoothness: a modulus that works, or why none does."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from flint import fmpq

from axioms.kernel.regions import Region
from axioms.kernel.terms import Term, num
from axioms.prover.guesses.numeric import simplest
from axioms.prover.guesses.spectra import extreme
from axioms.prover.state import Attempt, Proof, Search
from axioms.prover.witnesses.quantified import OfShape


def modulus_guess(name: str, term: Term, region: Region, moving: frozenset[str]) -> fmpq | None:
    """The best modulus as floats see it, made simple where a simple number is very near."""
    if name == "smooth":
        best = extreme(lambda spectra: abs(spectra).max(axis=1), term, region, moving)[0]
    else:
        best = -extreme(lambda spectra: -spectra[:, 0], term, region, moving)[0]
    if not math.isfinite(best):
        return None
    exact = fmpq(*max(best, 0.0).as_integer_ratio())
    return simplest(exact * fmpq(99_999, 100_000), exact * fmpq(100_001, 100_000))


def prove_some_modulus(search: Search, goal: OfShape) -> Proof:
    """Leave room: the best modulus is the hardest to prove."""

    def attempts() -> Iterator[Attempt]:
        guess = modulus_guess(goal.name, goal.term, goal.region, goal.moving)
        if guess is None or (goal.name == "smooth" and not guess):
            guess = fmpq(1, 2)
        if guess:
            low, high = (2, 4) if goal.name == "smooth" else (fmpq(1, 4), fmpq(1, 2))
            yield partial(
                search.by, goal.goal, "witness", (num(simplest(guess * low, guess * high)),)
            )

    return search.first(goal.goal, attempts(), share=1)
