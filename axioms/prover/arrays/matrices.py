"""The order in which the theory of matrices is tried on a sign."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import Sign
from axioms.kernel.signs import ZERO
from axioms.kernel.terms import OF_A_MATRIX, Term
from axioms.prover.arrays import definite, quadratics, spectra
from axioms.prover.arrays.contractions import nodes
from axioms.prover.arrays.definite import declared
from axioms.prover.arrays.samples import ordered
from axioms.prover.state import Attempt, Proof, Search


def is_numeric(term: Term) -> bool:
    """Whether it has functions of matrices, and no arrays but data."""
    return all(s.value.values for s in term.symbols) and bool(nodes(term, *OF_A_MATRIX))


def computed(search: Search, goal: Sign) -> Proof:
    """Such a term is a number, or a function of numbers."""
    kept = tuple(k for k, (fact, _) in enumerate(goal.region.facts) if not fact.indexed)
    steps = [("forget", kept)] * (len(kept) < len(goal.region.facts))
    return search.chain(goal, [*steps, ("written_out",)])


def for_sign(search: Search, goal: Sign, conclude: quadratics.Conclusion) -> Iterator[Attempt]:
    """`conclude` proves a goal from its facts, by the inequalities between sums."""
    term, has_side = goal.term, len(goal.signs - ZERO) == 1
    arrays, functions = ordered(term.symbols, "array"), nodes(term, *OF_A_MATRIX)
    with suppress(TooLarge):
        if has_side:
            if any(array.axes == 2 for array in arrays):
                yield from quadratics.as_squares(search, goal)
            if not any(declared(array) in ("psd", "pd") for array in arrays) or term.op == "add":
                yield from quadratics.with_data(search, goal)
        spoken = any(nodes(fact, "eigenvalues") for fact, _ in goal.region.facts)
        if not (functions or spoken or any(map(declared, arrays))):
            return
        yield from spectra.plain_ends(search, goal)
        yield from definite.named_arguments(search, goal)
        if has_side:
            yield from quadratics.without_factors(search, goal)
            yield from quadratics.by_inverse_order(search, goal)
        yield from definite.named_inverses(search, goal)
        if has_side:
            yield from quadratics.by_rayleigh(search, goal)
            yield from quadratics.by_trace_inequality(search, goal, conclude)
            yield from quadratics.by_operator_norm(search, goal, conclude)
        yield from spectra.in_an_eigenbasis(search, goal)
        yield from spectra.factored_determinants(search, goal)
        if has_side:
            yield from spectra.by_majorisation(search, goal)
            yield from quadratics.by_eigenvector(search, goal)
