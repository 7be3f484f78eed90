"""The Hessian in one array of fixed size, in floats. Among many entries, chance would not find the
direction in which a term curves least, or most."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from flint import fmpq

from axioms.atoms.floats import Floats, evaluate
from axioms.kernel.arrays import shape
from axioms.kernel.terms import Term, num
from axioms.prover.arrays.samples import Values
from axioms.prover.guesses.numeric import simplest

_FEWEST_ENTRIES, _MOST_ENTRIES, _STEP, _BATCH = 4, 128, 1e-2, 256


def _hessian(term: Term, point: Values, name: str) -> Floats | None:
    """From second differences. Only its lower triangle is filled."""
    centre = point[name]
    if not _FEWEST_ENTRIES <= centre.size <= _MOST_ENTRIES:
        return None
    unit, (i, j) = np.eye(centre.size) * _STEP, np.triu_indices(centre.size)
    steps = np.vstack([unit[:1] * 0, unit, unit[i] + unit[j]]).reshape(-1, *centre.shape)
    batches = np.array_split(steps, 1 + len(steps) // _BATCH)
    values = np.concatenate([evaluate(term, {**point, name: centre + s}, len(s)) for s in batches])
    here, single, double = np.split(values, [1, 1 + centre.size])
    hessian = np.zeros_like(unit)
    hessian[j, i] = (double - single[i] - single[j] + here) / _STEP**2
    return hessian if np.isfinite(hessian).all() else None


def of_fixed_size(term: Term) -> list[Term]:
    """The unknown arrays with no structure whose lengths are numbers."""
    arrays = (s for s in term.symbols if s.op == "array" and s.symbols == {s})
    return [s for s in arrays if not s.value.values and not s.value.structure]


def least_curved(term: Term, point: Values, name: str) -> Floats | None:
    """An eigenvector of the Hessian's least eigenvalue, whose largest entry is 1."""
    if (hessian := _hessian(term, point, name)) is None:
        return None
    direction: Floats = np.linalg.eigh(hessian)[1][:, 0].reshape(point[name].shape)
    return direction / float(direction.flat[np.argmax(abs(direction))])


def moduli(name: str, term: Term) -> Iterator[Term]:
    """For a function of one such array and of data: a modulus with room to spare at the origin."""
    known = {symbol.value.name for symbol in term.symbols if symbol.value.values}
    for array in of_fixed_size(term) if known and len(term.names - known) == 1 else ():
        origin = {array.value.name: np.zeros([int(length.value) for length in shape(array)])}
        if (hessian := _hessian(term, origin, array.value.name)) is not None:
            spectrum = np.linalg.eigvalsh(hessian)
            guess = 2 * abs(spectrum).max() if name == "smooth" else spectrum[0] / 4
            if guess > 0 and name != "lipschitz":
                low = fmpq(*float(guess).as_integer_ratio())
                yield num(simplest(low, 2 * low))
