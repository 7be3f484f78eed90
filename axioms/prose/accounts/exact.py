"""A witness as SymPy objects. Nothing else in an explanation or a proof needs SymPy."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import sympy

from axioms.atoms.symbolic import Expression, is_modest, to_sympy
from axioms.errors import FormulaError
from axioms.kernel.terms import Term
from axioms.printing import numbers
from axioms.prose.accounts.scene import Value
from axioms.prose.places import entries, items
from axioms.prover import forms

_MOST_BITS = 10_000  # Python refuses to print a whole number that is not much longer.
_MOST_FACTORED = 320  # In characters.


class Point(dict[str, Expression]):
    """Coordinates by name, such as "x[1]" or "A[1,2]". An array's own name gives its `Matrix`."""

    def __init__(self, place: Mapping[str, Term]) -> None:
        self._arrays = {name: term for name, term in place.items() if term.axes}
        for name, term in place.items():
            for where, value in entries(term).items() if term.axes else [((), term)]:
                self[name + f"[{','.join(map(str, where))}]" * bool(where)] = to_sympy(value)

    def __missing__(self, name: str) -> Expression:
        return _formula(self._arrays[name])


def _number(constant: Term) -> Expression:
    """Exact if it is a rational that can be printed, and otherwise to 15 digits."""
    if constant.op == "num" and constant.value.height_bits() <= _MOST_BITS:
        return to_sympy(constant)
    found = numbers.enclosure(constant, 17)
    if found is None:
        return sympy.Integer(0) if forms.cancels(constant) else sympy.nan
    return (sympy.Integer(int(found.low.p)) * sympy.Float(1, 20) / int(found.low.q)).evalf(15)


def _formula(term: Term) -> Expression:
    if term.axes:
        rows = items(term)
        return sympy.Matrix(
            [list(map(_formula, items(t))) if t.axes else _formula(t) for t in rows]
        )
    if not is_modest(term):
        raise FormulaError("The formula is too large for SymPy.")
    found = to_sympy(term)
    if any(max(abs(n.p), n.q).bit_length() > _MOST_BITS for n in found.atoms(sympy.Rational)):
        raise FormulaError("A number is too long to print.")
    if len(str(found)) > _MOST_FACTORED:
        return found
    return min((found, sympy.factor_terms(found)), key=lambda form: len(str(form)))


def _converted(part: Any) -> Any:
    if isinstance(part, Value):
        return _number(part.constant)
    if isinstance(part, tuple):
        return tuple(map(_converted, part))
    if isinstance(part, Mapping):
        return Point(part)
    return _formula(part) if isinstance(part, Term) else part


def in_sympy(witness: Mapping[str, Any]) -> dict[str, Any]:
    """A part that is too large for SymPy to handle promptly is left out."""
    found = {}
    for name, part in witness.items():
        with suppress(FormulaError):
            found[name] = _converted(part)
    return found
