"""Linear algebra on terms of any shape, and the exact eigenvalues of a matrix of numbers."""

from __future__ import annotations

from flint import fmpq_mat

from axioms.errors import InvalidCertificate
from axioms.kernel.arrays import over, shape
from axioms.kernel.clock import tick
from axioms.kernel.intervals import Interval, bound, point, precision
from axioms.kernel.signs import ZERO
from axioms.kernel.terms import NOUGHT, ONE, Term, add, branch, entry

SPECTRA = ("eigenvalues", "singular_values")
_BITS = 192


def _fit(first: tuple[Term, ...], second: tuple[Term, ...]) -> tuple[Term, ...]:
    if first != second:
        raise InvalidCertificate("The shapes differ.")
    return first


def unit(length: Term) -> Term:
    return over("table", [length] * 2, lambda i, j: branch(i - j, ZERO, ONE, NOUGHT))


def transposed(matrix: Term) -> Term:
    return over("table", shape(matrix)[::-1], lambda *at: entry(matrix, *at[::-1]))


def mixture(*parts: tuple[Term, Term | int]) -> Term:
    """The sum of arrays of one shape, each times its weight."""
    (lengths, *_) = (_fit(shape(parts[0][0]), shape(part)) for part, _ in parts)
    return over("table", lengths, lambda *at: add(*(entry(p, *at) * w for p, w in parts)))


def inner(first: Term, second: Term) -> Term:
    lengths = _fit(shape(first), shape(second))
    return over("sum", lengths, lambda *at: entry(first, *at) * entry(second, *at))


def product(matrix: Term, operand: Term) -> Term:
    """A matrix times a vector or a matrix."""
    if matrix.axes != 2:
        raise InvalidCertificate("This is no matrix.")
    (rows, *middle), columns = shape(matrix), shape(operand)
    axis = _fit(tuple(middle), columns[:1])

    def cell(i: Term, *at: Term) -> Term:
        return over("sum", axis, lambda k: entry(matrix, i, k) * entry(operand, k, *at))

    return over("table", (rows, *columns[1:]), cell)


def trace(matrix: Term) -> Term:
    return over("sum", shape(matrix)[:1], lambda i: entry(matrix, i, i))


def extreme(vector: Term, side: int) -> Term:
    """The largest entry (side 1), or the least (side −1)."""
    return over("sup", shape(vector), lambda k: entry(vector, k) * side) * side


def spectrum(matrix: fmpq_mat) -> list[Interval]:
    """The eigenvalues of a symmetric matrix, ascending: rational ones exactly, and the others in
    intervals. The ends are sorted apart, so that the order is right even where two overlap."""
    tick()
    found = []
    for factor, times in matrix.charpoly().factor()[1]:
        tick()
        if factor.degree() == 1:
            found += [point(-factor[0] / factor[1])] * times
            continue
        with precision(_BITS):
            roots = (root.real for root, _ in factor.complex_roots())
            found += [Interval(bound(root, -1), bound(root, 1)) for root in roots] * times
    lows, highs = sorted(each.low for each in found), sorted(each.high for each in found)
    return list(map(Interval, lows, highs))
