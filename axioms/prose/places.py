"""A witness's points, whose coordinates may be arrays, and a term's value there."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import product

from flint import fmpq

from axioms.errors import InvalidCertificate
from axioms.kernel.arrays import shape
from axioms.kernel.clock import TooLarge
from axioms.kernel.sums import WrittenOut, axis
from axioms.kernel.terms import Term, entry, node, num, replace, substitute

Place = Mapping[str, Term]


@lru_cache(maxsize=64)
def _written_out(term: Term) -> Term:
    """A number, as a term without sums, if it can be written so."""
    if term.indexed and all(symbol.value.values for symbol in term.symbols):
        with suppress(InvalidCertificate, TooLarge):
            return WrittenOut({})(term)
    return term


def placed(term: Term, place: Place) -> Term:
    """The term at a point, with its sums as they stand."""
    symbols = {s: place[s.value.name] for s in term.symbols if s.value.name in place}
    return substitute(replace(term, symbols) if symbols else term, place)


def at(term: Term, place: Place) -> Term:
    term = placed(term, place)
    return term if term.axes else _written_out(term)


def entries(array: Term) -> dict[tuple[int, ...], Term]:
    """Those of an array of fixed size, by their places."""
    places = product(*map(axis, shape(array)))
    return {place: _written_out(entry(array, *map(num, place))) for place in places}


def combined(first: Term, a: fmpq | int, second: Term, b: fmpq | int) -> Term:
    """a·first + b·second, for numbers or for arrays of one fixed size."""
    if not first.axes:
        return first * a + second * b
    pairs = zip(items(first), items(second), strict=True)
    return node("list", tuple(combined(u, a, v, b) for u, v in pairs))


def items(array: Term) -> list[Term]:
    """The entries of a vector of fixed length, or the rows of a matrix."""
    if array.op == "list":
        return list(array.args)
    found = entries(array)
    rows = [[t for place, t in found.items() if place[0] == k] for k in axis(shape(array)[0])]
    return [row[0] if array.axes == 1 else node("list", tuple(row)) for row in rows]
