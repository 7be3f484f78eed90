"""Terms with sizes, indices and arrays.

A *symbol* is a free size, index or array, and its node carries its declaration. Indices count from
1. An axis has a *length*: a polynomial in sizes with whole coefficients, such as n, 3 or n − 1.

| Operation | Arguments | Value |
|---|---|---|
| size | | A whole number in its range, which starts from 1 or later |
| index | A length | A whole number from 1 to that length |
| array | A length for each axis | An array with entries in its range, and with its structure |
| map | Two lengths | A vector of the first length, whose entries index an axis of the second |
| entry | An array, and a place for each axis | Defined where each place is whole and in its axis |
| sum, prod, sup | A length and a body | The sum, product or maximum. The length must be ≥ 1. |
| table | A length and a body | The vector of the body's values, or the matrix of these rows |
| list | Numbers, or vectors of one length | The vector, or the matrix with these rows |
| det, inverse | A square matrix | The inverse is defined where the determinant is not 0. |
| eigenvalues | A symmetric matrix | Its eigenvalues, ascending |
| singular_values | A matrix A | The roots of the eigenvalues of AᵀA: one for each column |

A body names its binder's index by depth (`terms.bound`), so it can capture no name. A sum over
part of an axis, which may be empty, is the sum over all of it of a body that is 0 elsewhere.
"""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import count
from uuid import uuid4

from flint import fmpq, fmpq_mat

from axioms.errors import InvalidCertificate
from axioms.kernel.clock import tick
from axioms.kernel.intervals import INFINITY, REALS, Interval, hull, meet, times, with_signs
from axioms.kernel.signs import NONNEGATIVE, POSITIVE
from axioms.kernel.terms import (
    Term,
    bound,
    entry,
    instantiate,
    is_integer,
    node,
    num,
    under_binders,
    walk,
)

COUNTING = Interval(fmpq(1), INFINITY, False, True)
STRUCTURES = ("", "symmetric", "psd", "pd")  # Each implies those before it.
_SPECTRA = {"psd": with_signs(NONNEGATIVE), "pd": with_signs(POSITIVE)}


@dataclass(frozen=True, eq=False)
class Declaration:
    """What is known of a symbol. An array of data also has its `values`, row by row."""

    name: str
    range: Interval = REALS
    structure: str = ""
    values: tuple[fmpq, ...] = ()

    @cached_property
    def _label(self) -> str:
        digest = hashlib.sha256(repr(self.values).encode()).hexdigest() if self.values else ""
        return repr((self.name, str(self.range), self.structure, digest))

    def __str__(self) -> str:
        return self._label


def size(name: str, range: Interval = COUNTING) -> Term:
    _require(range.low >= 1 and not range.is_empty, "A size is at least 1.")
    return node("size", (), Declaration(name, range))


def index(name: str, length: Term) -> Term:
    return node("index", _lengths([length]), Declaration(name))


def index_map(name: str, length: Term, target: Term) -> Term:
    return node("map", _lengths([length, target]), Declaration(name))


def array(name: str, axes: Sequence[Term], range: Interval = REALS, structure: str = "") -> Term:
    _require(axes and not range.is_empty, "An array has an axis, and a range that is not empty.")
    _require(structure in STRUCTURES, "There is no such structure.")
    _require(not structure or tuple(axes) == (axes[0],) * 2, "Only a square matrix is symmetric.")
    return node("array", _lengths(axes), Declaration(name, range, structure))


def data(name: str, lengths: Sequence[int], values: Sequence[fmpq], structure: str = "") -> Term:
    """An array with known entries. Its range is computed, and its structure confirmed, exactly."""
    _require(min(lengths, default=0) > 0 and math.prod(lengths) == len(values), "Entries lack.")
    declared = array(name, [num(n) for n in lengths], Interval(min(values), max(values)), structure)
    if structure:
        found = structure_of(fmpq_mat(*lengths, values))
        _require(has_structure(found, structure), f"The matrix {name} is not {structure}.")
    known = Declaration(name, declared.value.range, structure, tuple(values))
    return node("array", declared.args, known)


def has_structure(structure: str, wanted: str) -> bool:
    return STRUCTURES.index(structure) >= STRUCTURES.index(wanted)


def structure_of(matrix: fmpq_mat) -> str:
    """The eigenvalues of a symmetric M are real, so none is negative exactly when det(tI + M) has
    no negative coefficient."""
    if matrix != matrix.transpose():
        return ""
    tick()
    coefficients = (-matrix).charpoly().coeffs()
    return "symmetric" if min(coefficients) < 0 else "pd" if coefficients[0] else "psd"


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise InvalidCertificate(otherwise)


def _lengths(lengths: Iterable[Term]) -> tuple[Term, ...]:
    lengths = tuple(lengths)
    parts = (sub for length in lengths for sub in walk(length))
    whole = all(sub.op in ("size", "add", "mul") or is_integer(sub) for sub in parts)
    _require(whole, "A length is no polynomial in sizes.")
    return lengths


def is_whole(term: Term) -> bool:
    """Whether the term is, as written, a whole number."""
    if term.op in ("add", "mul"):
        return all(map(is_whole, term.args))
    is_mapped = term.op == "entry" and term.args[0].op == "map"
    return is_mapped or term.op in ("size", "index", "bound") or is_integer(term)


def shape(term: Term) -> tuple[Term, ...]:
    """The length of each axis."""
    match term.op:
        case "array":
            return term.args
        case "map":
            return term.args[:1]
        case "table":
            return (term.args[0], *shape(term.args[1]))
        case "list":
            (inner, *others) = {shape(item) for item in term.args}
            _require(not others, "The rows of a list differ in length.")
            return (num(len(term.args)), *inner)
        case "inverse":
            return shape(term.args[0])
        case "eigenvalues" | "singular_values":
            return shape(term.args[0])[1:]
    return ()


def new_name(taken: Iterable[str], letters: str = "ijkl") -> str:
    used = set(taken)
    names = (f"{letter}{k or ''}" for k in count() for letter in letters)
    return next(name for name in names if name not in used)


def bind(op: str, free: Term, body: Term, *, simplify: bool = True) -> Term:
    """The sum, product, maximum or table of a term, as a free index in it runs over its axis."""

    def change(sub: Term, depth: int) -> Term | None:
        return bound(depth) if sub is free else None if free in sub.symbols else sub

    _require(not body.loose, "The body has a stray index.")
    return node(op, (free.args[0], under_binders(body, change, simplify=simplify)))


def over(
    op: str, lengths: Sequence[Term], body: Callable[..., Term], *, simplify: bool = True
) -> Term:
    """Nested binders of `body(i, j, …)`. Its indices have names that nothing else can have."""
    indices = [index(uuid4().hex, length) for length in lengths]
    term = body(*indices)
    for free in reversed(indices):
        term = bind(op, free, term, simplify=simplify)
    return term


def at(binder: Term, place: Term) -> Term:
    """The body of a binder at one place."""
    return instantiate(binder.args[1], place)


def total(table: Term) -> Term:
    """The sum of the entries of a table of one axis."""
    length, body = table.args
    return node("sum", table.args) if body.loose else length * body


def mixed(first: Term, a: fmpq, second: Term, b: fmpq) -> Term:
    """a·first + b·second, for numbers or arrays."""
    return over("table", shape(first), lambda *at: entry(first, *at) * a + entry(second, *at) * b)


def squared_norm(term: Term) -> Term:
    """The square of a number, or the sum of the squares of an array's entries."""
    return over("sum", shape(term), lambda *places: entry(term, *places) ** 2)


def enclosure(term: Term, args: list[Interval]) -> Interval:
    """An interval that holds the value or, for an array, each entry."""
    known = term.args[0].value.structure if term.args and term.args[0].op == "array" else ""
    match term.op:
        case "size" | "array":
            return term.value.range
        case "index" | "map":
            last = max(args[-1].high, fmpq(1))
            return Interval(fmpq(1), last, False, last is INFINITY)
        case "bound":
            return COUNTING
        case "entry" if known in _SPECTRA and term.args[1] is term.args[2]:
            diagonal = meet(args[0], _SPECTRA[known])
            return args[0] if diagonal.is_empty else diagonal
        case "entry":
            return args[0]
        case "list":
            return reduce(hull, args)
        case "table" | "sup":
            return args[1]
        case "sum":  # The mean of the terms lies in their interval.
            lengths = meet(args[0], COUNTING)
            return REALS if lengths.is_empty else times(lengths, args[1])
        case "prod" if args[1].low >= 0:
            return with_signs(args[1].signs)
        case "det" | "eigenvalues":
            return _SPECTRA.get(known, REALS)
        case "singular_values":
            return _SPECTRA["psd"]
    return REALS
