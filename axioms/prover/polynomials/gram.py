"""Squares of longer polynomials, from a semidefinite program."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from flint import fmpq

from axioms.kernel.algebra import Polynomial
from axioms.prover.guesses.numeric import Floats, simplest
from axioms.prover.polynomials import programs
from axioms.prover.polynomials.squares import Addend, Ansatz, Identity, monomials
from axioms.prover.polynomials.system import Known, System
from axioms.prover.state import Search

Block = tuple[tuple[Known, ...], list[Polynomial]]  # Bounds, and a basis for the squares by them.
_MOST_BASIS, _MOST_ENTRIES, _MOST_REDUCTIONS = 45, 2500, 4


def _combined(row: Floats, basis: Sequence[Polynomial], slack: float) -> Polynomial:
    ends = ([fmpq(*(x + d).as_integer_ratio()) for d in (-slack, slack)] for x in map(float, row))
    return sum((p * simplest(*pair) for p, pair in zip(basis, ends, strict=True)), basis[0] * 0)


def _echelon(rows: Floats) -> Floats:
    """The same span, with a unit column for each row. It is rational if the span is."""
    rows = rows.copy()
    for index in range(len(rows)):
        column = int(np.argmax(abs(rows[index]) > 0.999 * abs(rows[index]).max()))
        rows[index] /= rows[index, column]
        others = np.arange(len(rows)) != index
        rows[others] -= np.outer(rows[others, column], rows[index])
    return rows


def _reduced(blocks: list[Block], matrices: list[Floats]) -> list[Block] | None:
    """Where equality holds the matrices are singular, and no rounding keeps them semidefinite. So
    go on with bases of their ranges alone (facial reduction). None if they are regular."""
    spectra = [np.linalg.eigh(matrix) for matrix in matrices]
    sizes = np.sort(np.concatenate([values for values, _ in spectra]).clip(1e-10))[::-1]
    gaps = np.where(sizes[1:] < 1e-4 * sizes[0], sizes[:-1] / sizes[1:], 0)
    if not gaps.size or gaps.max() < 50 or sizes[-1] > 1e-6 * sizes[0]:
        return None
    least = sizes[gaps.argmax()]
    slack = min(5e-3, max(1e-4, 3 / math.sqrt(gaps.max())))
    found = []
    for (bounds, basis), (values, vectors) in zip(blocks, spectra, strict=True):
        if (kept := values >= least).all():
            found.append((bounds, basis))
        elif kept.any():
            rows = _echelon(vectors[:, kept].T)
            found.append((bounds, [_combined(row, basis, slack) for row in rows]))
    return found


def _addends(blocks: list[Block], matrices: list[Floats], slack: float) -> Iterator[Addend]:
    """Complete the squares in floats and round them. In those the matrix is nearly diagonal, and
    squares of their sums and differences make up for the rest."""
    for (bounds, basis), matrix in zip(blocks, matrices, strict=True):
        bases, sizes = [], []
        for _ in basis:
            pivot = int(np.argmax(np.diag(matrix)))
            if (size := matrix[pivot, pivot]) > 1e-12:
                bases.append(_combined(matrix[pivot] / size, basis, slack))
                sizes.append(size)
                matrix = matrix - np.outer(matrix[pivot], matrix[pivot]) / size
        yield from (Addend(base, bounds) for base in (*bases, *basis))
        for (p, large), (q, small) in combinations(zip(bases, sizes, strict=True), 2):
            ratio = fmpq(2) ** round(math.log2(small / large) / 2)
            yield from (Addend(p + q * ratio * sign, bounds) for sign in (1, -1))


def _blocks(ansatz: Ansatz) -> list[Block]:
    """A block for each product of different bounds: of any that are atoms, or of two."""
    blocks = []
    for count in range(min(4, ansatz.degree) + 1):
        for bounds in combinations(ansatz.bounds, count):
            left = ansatz.degree - sum(int(b.polynomial.total_degree()) for b in bounds)
            is_plain = count <= 2 or all(len(b.polynomial) == 1 for b in bounds)
            if left >= 0 and is_plain and not (ansatz.graded and left % 2):
                blocks.append((bounds, monomials(ansatz.system, ansatz.degrees(left // 2))))
    return blocks


def _pruned(block: Block, target: Polynomial) -> Block:
    """With no equations, a square's monomials have at most half the target's degrees."""
    bounds, basis = block
    most = [
        d - sum(b.polynomial.degrees()[i] for b in bounds) for i, d in enumerate(target.degrees())
    ]
    return bounds, [
        m for m in basis if all(2 * k <= d for k, d in zip(m.degrees(), most, strict=True))
    ]


def long_identity(search: Search, system: System, extra: int) -> Identity | None:
    target = system.cleared[0]
    ansatz = Ansatz(system, target, int(target.total_degree()) + extra)
    if (ansatz.graded and extra) or len(ansatz.bounds) > 12:
        return None
    blocks = _blocks(ansatz)
    if not ansatz.equations and all(len(b.polynomial) == 1 for b in ansatz.bounds):
        blocks = [pruned for block in blocks if (pruned := _pruned(block, target))[1]]
    free = [monomial * equation.polynomial for monomial, equation in ansatz.free()]
    one = system.ring.constant(1)
    for _ in range(_MOST_REDUCTIONS + 1):
        sizes = [len(basis) for _, basis in blocks]
        if not 0 < sum(n * n for n in sizes) <= 2 * _MOST_ENTRIES or max(sizes) > _MOST_BASIS:
            return None
        search.burn(10 + sum(n**2 / 10 + n**4 / 3000 for n in sizes), system.goal)
        multiplied = [(Addend(one, bounds).polynomial, basis) for bounds, basis in blocks]
        if (matrices := programs.gram_matrices(target, multiplied, free)) is None:
            return None
        if (smaller := _reduced(blocks, matrices)) is None:
            break
        blocks = smaller
    else:
        return None
    for slack in (0.1, 1e-2, 1e-4):
        addends = [Addend(one), *_addends(blocks, matrices, slack)]
        search.burn(len(addends) / 10, system.goal)
        if identity := ansatz.solve(addends):
            return identity
    return None
