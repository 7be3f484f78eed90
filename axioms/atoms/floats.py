"""The value of any term in floating point, at one point or at many. It guides, and proves nothing.

The value of a subterm has the axes (…, #1, #0, point, own axes): one for each binder around it, one
for the points, and those of its own sort. An axis that it does not depend on has length 1 or, at
the front, is absent. So binders are NumPy's broadcasting.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import reduce
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from axioms.atoms import FORMS
from axioms.kernel.clock import tick
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.functions.record import everywhere
from axioms.kernel.terms import BINDERS, OF_A_MATRIX, Term, is_integer

Floats = NDArray[np.float64]
Lengths = tuple[int, ...]  # Those of the binders around a subterm, innermost first.

_DATA: WeakKeyDictionary[Term, Floats] = WeakKeyDictionary()
_REDUCTIONS: dict[str, Any] = {"sum": np.sum, "prod": np.prod, "sup": np.max}
_COMPARISONS = {-1: np.less, 0: np.equal, 1: np.greater}
_WORTH_CONTRACTING = 50_000  # With fewer products, planning an einsum costs more than it saves.
_ASYMMETRY = 1e-9  # What rounding may leave of it, relative to a matrix's largest entry.


def evaluate(term: Term, values: Mapping[str, Any], batch: int = 0) -> Floats:
    """The value of a term, which is NaN where it is undefined and ±∞ where it overflows.

    `values` has each variable, size, index, map and array by its name, but for data, and for sizes
    that an array's shape shows. Indices count from 1. With a `batch` of points, the result has a
    leading axis of that length, and so may any value but a size's.
    """
    return Evaluator(values, batch)(term)


def to_float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def known(data: Term) -> Floats:
    """The entries of an array of data."""
    if data not in _DATA:
        entries = np.array([to_float(value) for value in data.value.values])
        _DATA[data] = entries.reshape([int(length.value) for length in data.args])
    return _DATA[data]


class Evaluator:
    """As `evaluate`, for several terms at the same points. It computes what they share once."""

    def __init__(self, values: Mapping[str, Any], batch: int = 0) -> None:
        self.values, self.batch = dict(values), batch
        self._done: dict[tuple[Term, Lengths], Floats] = {}

    def __call__(self, term: Term) -> Floats:
        for symbol in term.symbols:
            if symbol.op == "array" and symbol.value.name in self.values:
                found = np.shape(self.values[symbol.value.name])[::-1]
                for length, count in zip(symbol.args[::-1], found, strict=False):
                    if length.op == "size":
                        self.values.setdefault(length.value.name, count)
        with np.errstate(all="ignore"):
            value = self._value(term, ())
        return np.broadcast_to(value, (self.batch, *value.shape[1:])) if self.batch else value[0]

    def _value(self, term: Term, around: Lengths) -> Floats:
        key = term, around[: term.loose]
        if key not in self._done:
            tick()
            self._done[key] = self._computed(term, around)
        return self._done[key]

    def _computed(self, term: Term, around: Lengths) -> Any:
        match term.op:
            case "num" | "pi":
                return np.array([math.pi if term.op == "pi" else to_float(term.value)])
            case "bound":
                return np.arange(1.0, around[term.value] + 1).reshape(-1, *[1] * (term.value + 1))
            case "array" if term.value.values:
                return known(term)[None]
            case "var" | "size" | "index" | "map" | "array":
                return self._given(term)
            case op if op in BINDERS:
                return self._binder(term, around)
        args = [self._value(arg, around) for arg in term.args]
        match term.op:
            case "add":
                return reduce(np.add, args)
            case "mul":
                return reduce(np.multiply, args)
            case "pow":
                return _power(args[0], args[1], term.args[1])
            case "abs":
                return np.abs(args[0])
            case "max":
                return np.maximum(args[0], args[1])
            case "if":
                holds = reduce(np.logical_or, (_COMPARISONS[s](args[0], 0) for s in term.value))
                return _unless(np.isnan(args[0]), np.where(holds, args[1], args[2]))
            case "entry":
                return _entry(args[0], args[1:])
            case "list":
                return np.stack(np.broadcast_arrays(*args), axis=-term.axes)
            case "call":
                return self.values[term.value](*args)
            case op if op in OF_A_MATRIX:
                return _of_matrix(op, args[0])
        value = FORMS[term.op].numpy(np, args[0])
        if FUNCTIONS[term.op].domain is everywhere:
            return value
        return _unless(np.isinf(value) & np.isfinite(args[0]), value)

    def _given(self, leaf: Term) -> Floats:
        name = leaf.value if leaf.op == "var" else leaf.value.name
        value = np.asarray(self.values[name], dtype=float)
        value = value if self.batch and value.ndim > leaf.axes else value[None]
        wanted = tuple(self._length(length) for length in leaf.args[: leaf.axes])
        if value.shape[1:] != wanted:
            raise ValueError(f"{name} has the shape {value.shape[1:]}, and not {wanted}.")
        return value

    def _length(self, length: Term) -> int:
        return int(self._value(length, ()).item())

    def _binder(self, binder: Term, around: Lengths) -> Any:
        count, body = self._length(binder.args[0]), binder.args[1]
        if count < 1:
            return np.full([1] * (binder.axes + 1), np.nan)
        inside = (count, *around)
        if binder.op == "sum" and body.op == "mul":
            factors = [self._value(factor, inside) for factor in _factors(body)]
            shape = np.broadcast_shapes((1, 1), *(factor.shape for factor in factors))
            if math.prod(shape) > _WORTH_CONTRACTING and shape[-2] > 1:
                return _contracted(factors, shape)
        value = self._value(body, inside)
        value = np.broadcast_to(
            value, np.broadcast_shapes(value.shape, (count, *[1] * (body.axes + 1)))
        )
        if binder.op == "table":
            return np.swapaxes(value, -2 - body.axes, -1 - body.axes)
        return _REDUCTIONS[binder.op](value, axis=-2)


def _unless(undefined: Any, value: Floats) -> Floats:
    return np.where(undefined, np.nan, value) if undefined.any() else value


def _power(base: Floats, exponent: Floats, written: Term) -> Floats:
    if not is_integer(written):
        defined = ((base > 0) & ~np.isnan(exponent)) | ((base == 0) & (exponent > 0))
        return _unless(~defined, base**exponent)
    n = int(written.value)
    if not 0 < abs(n) <= 8:  # NumPy's general power is slow, and slowest on negative bases.
        return _unless(np.isnan(base) | ((base == 0) & (n < 0)), base**exponent)
    product = reduce(np.multiply, [base] * abs(n))
    return product if n > 0 else _unless(base == 0, 1 / product)


def _factors(product: Term) -> list[Term]:
    """As written, a product may hold products."""
    return [part for arg in product.args for part in (arg.args if arg.op == "mul" else [arg])]


def _contracted(factors: list[Floats], shape: tuple[int, ...]) -> Any:
    """The sum of a product over the innermost binder, without forming all the products."""
    operands: list[Any] = []
    for factor in factors:
        lengths = enumerate(factor.shape, start=len(shape) - factor.ndim)
        operands += [factor.squeeze(), [axis for axis, length in lengths if length > 1]]
    kept = [axis for axis, length in enumerate(shape) if length > 1 and axis != len(shape) - 2]
    return np.einsum(*operands, kept, optimize=True).reshape(*shape[:-2], shape[-1])


def _entry(array: Floats, places: list[Floats]) -> Floats:
    outer, own = array.shape[: -len(places)], array.shape[-len(places) :]
    valid = [(p >= 1) & (p <= n) & (p % 1 == 0) for p, n in zip(places, own, strict=True)]
    chosen = [np.where(ok, p - 1, 0).astype(np.intp) for p, ok in zip(places, valid, strict=True)]
    value = array[(*np.indices(outer, sparse=True), *chosen)]
    return reduce(lambda value, ok: _unless(~ok, value), valid, value)


def _of_matrix(op: str, matrix: Floats) -> Floats:
    rows, columns = matrix.shape[-2:]
    undefined: Any = ~np.isfinite(matrix).all(axis=(-2, -1))
    if op != "singular_values" and rows != columns:
        matrix, undefined = matrix[..., :1, :1] * np.eye(columns), np.ones_like(undefined)
    if op == "eigenvalues":
        asymmetry = np.abs(matrix - np.swapaxes(matrix, -2, -1)).max(axis=(-2, -1))
        undefined |= asymmetry > _ASYMMETRY * np.abs(matrix).max(axis=(-2, -1))
    if op == "inverse":
        undefined |= np.linalg.slogdet(matrix)[0] == 0
    # LAPACK would fail on the whole batch for one such matrix.
    matrix = np.where(undefined[..., None, None], np.eye(*matrix.shape[-2:]), matrix)
    if op == "singular_values":
        found = np.linalg.svd(matrix, compute_uv=False)[..., ::-1]
        value = np.concatenate([np.zeros((*undefined.shape, max(columns - rows, 0))), found], -1)
    else:
        value = getattr(np.linalg, {"inverse": "inv", "eigenvalues": "eigvalsh"}.get(op, op))(
            matrix
        )
    return _unless(undefined.reshape(undefined.shape + (1,) * OF_A_MATRIX[op]), value)
