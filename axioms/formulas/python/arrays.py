"""Arrays of pieces: those of a known shape, and the vector x[i] of any length."""

import math
import re
from collections.abc import Callable, Collection, Sequence
from functools import partial, wraps
from itertools import count, takewhile
from typing import Any

import numpy as np

from axioms.errors import FormulaError
from axioms.formulas import pieces
from axioms.formulas.pieces import Piece, call, value
from axioms.formulas.vocabulary import RESERVED, constant

Meaning = Callable[..., Any]
Namer = Callable[[str], Any]
MOST_ENTRIES = 2000
_PAIRWISE = "For two values, write np.maximum, np.minimum or np.add."


def check_size(size: int) -> None:
    if size > MOST_ENTRIES:
        raise FormulaError(f"An array is too large. The limit is {MOST_ENTRIES:,} entries.")


def array(given: Any) -> Any:
    entries = np.asarray(given, dtype=object)
    check_size(entries.size)
    return entries


def entrywise(scalar: Meaning) -> Meaning:
    """The function of pieces, applied to each entry of arrays that broadcast."""

    @wraps(scalar)
    def apply(*arguments: Any, **options: Any) -> Any:
        def one(*entries: Any) -> Any:
            return scalar(*map(pieces.lift, entries), **options)

        return np.frompyfunc(one, len(arguments), 1)(*map(array, arguments))

    return apply


def extreme(function: str) -> Meaning:
    """np.max or np.min. NumPy takes the 0 of np.max(x, 0) for an axis, though few mean that."""

    def apply(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
        if axis is not None and not array(a).ndim:
            raise FormulaError(f"The second argument is an axis. {_PAIRWISE}")
        return along(partial(pieces.extreme, function), a, axis, keepdims)

    return apply


def along(reduction: Meaning, given: Any, axis: Any = None, keepdims: bool = False) -> Any:
    """A function of a list of pieces, applied to all the entries or along one axis."""
    entries = array(given)
    if isinstance(axis, Piece) and re.fullmatch(r"-?\d", axis.text):
        axis = int(axis.text)
    if isinstance(axis, Piece | float):
        raise FormulaError(f"The second argument is an axis. {_PAIRWISE}")
    if axis is None or not entries.ndim:
        result = reduction([value(entry) for entry in entries.flat])
    else:
        result = np.apply_along_axis(lambda row: array(along(reduction, row)), axis, entries)[()]
    if keepdims:
        return np.expand_dims(array(result), tuple(range(entries.ndim)) if axis is None else axis)
    return result


def _is_open(entries: Sequence[Piece]) -> bool:
    return len(entries) == 1 and entries[0].vector


def total(entries: Sequence[Piece]) -> Piece:
    return pieces.summed(entries[0]) if _is_open(entries) else pieces.total(entries)


def mean(entries: Sequence[Piece]) -> Piece:
    return total(entries) / (Piece("n") if _is_open(entries) else len(entries))


def variance(entries: Sequence[Piece]) -> Piece:
    return mean([entry**2 for entry in entries]) - mean(entries) ** 2


def product(entries: Sequence[Piece]) -> Piece:
    if _is_open(entries):
        raise FormulaError("A product of any length cannot be written. Use exp of a sum of logs.")
    return pieces.product(entries)


def log_sum_exp(entries: Sequence[Piece]) -> Piece:
    return call("log", total([call("exp", entry) for entry in entries]))


def norm(entries: Sequence[Piece], order: Any = 2) -> Piece:
    if isinstance(order, float) and order == math.inf:
        return pieces.extreme("Max", map(abs, entries))
    power = value(order)
    if power.text == "0":
        raise FormulaError("The norm of order 0 counts entries. Write the count with np.where.")
    if power.text == "1":
        return total([abs(entry) for entry in entries])
    if power.text == "2":
        return call("sqrt", total([entry**2 for entry in entries]))
    return total([abs(entry) ** power for entry in entries]) ** (1 / power)


def read_with_names(read: Callable[[Namer], Any], names: Collection[str]) -> str:
    """The text that `read` makes, given what each name stands for.

    A name with no range is a number, unless the formula sums over it. Then it is a vector.
    """
    free: dict[str, None] = {}

    def named(name: str, summed: bool = False) -> Any:
        if name in names or constant(name) or name.lower() in RESERVED:
            return Piece(name)
        for pattern in ("{}_{}", "{}{}"):
            spelled = (pattern.format(name, place) for place in count())
            if entries := list(map(Piece, takewhile(names.__contains__, spelled))):
                return array(entries)
        if f"{name}[i]" not in names:
            free[name] = None
        return Piece(f"{name}[i]", vector=True) if summed or name not in free else Piece(name)

    text = scalar(read(named)).text
    if free and "Sum(" not in text:
        vectors = array(read(partial(named, summed=True))).flat[0]
        if "Sum(" in getattr(vectors, "text", ""):
            if vectors.vector:
                raise FormulaError(
                    f"The formula sums over a vector, but which of {', '.join(free)} are vectors? "
                    'Give each a range, under a name such as "x[i]" if it is one.'
                )
            return vectors.text
    return text


def scalar(result: Any) -> Piece:
    """The one number that a formula comes to, or the condition that all its entries hold."""
    entries = array(result)
    if entries.size > 1 and all(pieces.lift(entry).is_condition for entry in entries.flat):
        entries = array(pieces.joined("&", entries.flat))
    if entries.size != 1:
        raise FormulaError(f"The formula has {entries.size} values, and not one. Sum them.")
    if (piece := pieces.lift(entries.flat[0])).vector:
        raise FormulaError(f"The formula, {piece.text:.60}, is a vector. Sum it with np.sum.")
    return piece
