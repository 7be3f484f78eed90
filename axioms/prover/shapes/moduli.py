"""Strong convexity, smoothness and Lipschitz continuity: a modulus that works."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from flint import fmpq

from axioms.kernel.goals import Sign
from axioms.kernel.regions import Region
from axioms.kernel.terms import Term, num, walk
from axioms.prover.guesses.numeric import Floats, estimate, simplest
from axioms.prover.guesses.places import Columns, cloud, highest
from axioms.prover.guesses.spectra import extreme
from axioms.prover.state import Attempt, Proof, Search
from axioms.prover.witnesses.quantified import OfShape, as_lipschitz


def modulus_guess(name: str, term: Term, region: Region, moving: frozenset[str]) -> fmpq | None:
    """The best modulus as floats see it, made simple where a simple number is very near."""
    if name == "lipschitz":
        best = _steepest(term, region, moving)
    elif name == "smooth":
        best = extreme(lambda spectra: abs(spectra).max(axis=1), term, region, moving)[0]
    else:
        best = -extreme(lambda spectra: -spectra[:, 0], term, region, moving)[0]
    if not math.isfinite(best):
        return None
    exact = fmpq(*max(best, 0.0).as_integer_ratio())
    return simplest(exact * fmpq(99_999, 100_000), exact * fmpq(100_001, 100_000))


def _steepest(term: Term, region: Region, moving: frozenset[str]) -> float:
    """The longest gradient, from difference quotients, since the term may have kinks."""

    def slopes(columns: Columns) -> Floats:
        squares = np.zeros(len(next(iter(columns.values()))))
        for name in moving & term.names:
            step = 1e-7 * (1 + abs(columns[name]))
            ends = (estimate(term, {**columns, name: columns[name] + d})[0] for d in (step, 0))
            squares += ((next(ends) - next(ends)) / step) ** 2
        return np.sqrt(squares)

    with np.errstate(all="ignore"):
        return highest(slopes, region, cloud(region, term))[0] if moving & term.names else 0.0


def by_slopes(search: Search, goal: Sign) -> Iterator[Attempt]:
    """The mean value inequality, if the goal says that a smooth function is Lipschitz."""
    found = as_lipschitz(goal.term, goal.region)
    if found and not found.term.branching and all(t.op != "sup" for t in walk(found.term)):
        other = tuple(found.other.values())
        yield partial(
            search.by, goal, "lipschitz", found.term, tuple(found.other), other, found.modulus
        )


def prove_some_modulus(search: Search, goal: OfShape) -> Proof:
    """Leave room: the best modulus is the hardest to prove."""

    def attempts() -> Iterator[Attempt]:
        guess = modulus_guess(goal.name, goal.term, goal.region, goal.moving)
        if guess is None or (goal.name != "strongly-convex" and not guess):
            guess = fmpq(1, 2)
        if guess:
            low, high = (fmpq(1, 4), fmpq(1, 2)) if goal.name == "strongly-convex" else (2, 4)
            yield partial(
                search.by, goal.goal, "witness", (num(simplest(guess * low, guess * high)),)
            )

    return search.first(goal.goal, attempts(), share=1)
