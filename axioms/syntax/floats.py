"""Python's numbers and arrays as nodes. A float is exact as it was written."""

from __future__ import annotations

import math
import numbers
import re
from fractions import Fraction
from typing import Any

from flint import fmpq

from axioms.errors import FormulaError
from axioms.syntax import tree
from axioms.syntax.tree import MOST_DIGITS, Data, Node

_TYPED_DIGITS, _SMALL_DENOMINATOR, _TYPED_PLACES = 14, 10_000, 9
_MOST_SPARSE = 5_000_000
_NAMED = {math.pi: tree.PI, math.e: tree.E, math.tau: tree.number(2) * tree.PI, math.inf: tree.INF}


def lift(given: Any) -> Node:
    """A node, a number, an array, or a list of such."""
    given = getattr(given, "node", given)
    if isinstance(given, Node):
        return given
    if isinstance(given, list | tuple):
        return Node("stack", tuple([lift(item) for item in given]))
    if isinstance(given, bool) or type(given).__name__ in ("bool", "bool_"):  # NumPy's too.
        return tree.TRUE if given else tree.FALSE
    if isinstance(given, numbers.Rational):
        if max(abs(int(given.numerator)), int(given.denominator)) > 10**MOST_DIGITS:
            raise FormulaError(f"A number is too long. The limit is {MOST_DIGITS:,} digits.")
        return tree.number(fmpq(int(given.numerator), int(given.denominator)))
    if isinstance(given, numbers.Real):
        return exact(given)
    if hasattr(given, "__array__") or hasattr(given, "toarray"):
        return _array(given)
    raise FormulaError(f"A formula needs a real number where it has {given!r:.60}.")


def exact(number: Any) -> Node:
    """The shortest decimal that reads back as the float: 0.1 is 1/10.

    One that fills all its digits was computed and not typed. It is read as π, e or a simple
    fraction if it is within a few roundings of one.
    """
    if math.isnan(number):
        raise FormulaError("A formula has the number nan. Its numbers must be finite.")
    if abs(number) in _NAMED:
        return _NAMED[number] if number > 0 else -_NAMED[-number]
    written = Fraction(str(number))
    if len(re.sub(r"e.*|[-.]", "", str(number)).strip("0")) <= _TYPED_DIGITS:
        return lift(written)
    simple = written.limit_denominator(_SMALL_DENOMINATOR)
    is_near = simple.denominator > 1 and abs(simple - written) <= 4 * math.ulp(number)
    return Node("rounded", (lift(simple if is_near else written),))


def _array(given: Any) -> Node:
    import numpy as np

    name = getattr(given, "known_as", "")
    if hasattr(given, "nnz") and math.prod(given.shape) > _MOST_SPARSE:
        raise FormulaError(f"A sparse matrix may have {_MOST_SPARSE:,} entries, counting zeros.")
    for method in ("toarray", "detach", "cpu"):  # Of a sparse matrix, and of a tensor.
        given = getattr(given, method)() if hasattr(given, method) else given
    if isinstance(given, np.matrix) or np.ma.is_masked(given):
        raise FormulaError("Give a plain array, and no np.matrix or masked one.")
    array = np.asarray(given)
    if not array.ndim or array.dtype == object:
        return lift(array.tolist())
    if array.dtype.kind not in "biuf" or not array.size or not np.isfinite(array).all():
        raise FormulaError(f"The array {name or 'in the formula'} must hold finite real numbers.")
    return Node("data", (), Data(array.copy(), name, hasattr(given, "iloc")))


def entries(array: Any) -> tuple[list[fmpq], bool]:
    """An array's entries, row by row, and whether some float among them was computed.

    That one is the binary fraction that it holds, and one of a few places is that decimal.
    """
    import numpy as np

    flat = array.ravel()
    if flat.dtype.kind != "f":
        return [fmpq(int(x) if isinstance(x, bool) else x) for x in flat.tolist()], False
    scale = 10 ** (_TYPED_PLACES if flat.dtype.itemsize > 4 else 3)
    with np.errstate(over="ignore"):
        scaled = np.rint(flat.astype(float) * scale)
        typed = (np.abs(scaled) < 10**_TYPED_DIGITS) & ((scaled / scale).astype(flat.dtype) == flat)
    values = [
        fmpq(int(whole), scale) if is_typed else fmpq(*x.as_integer_ratio())
        for x, whole, is_typed in zip(flat.tolist(), scaled.tolist(), typed.tolist(), strict=True)
    ]
    return values, not (typed | (flat == np.rint(flat))).all()
