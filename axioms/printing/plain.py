"""A term as one would type it, exactly as it is built. Read back, the text has the same value."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from flint import fmpq

from axioms.atoms import FORMS
from axioms.kernel.terms import HALF, MINUS_ONE, ONE, Term, walk
from axioms.printing import numbers
from axioms.printing.conditions import TRUE, pieces
from axioms.printing.matrices import Notation
from axioms.printing.parts import rivals_of, shared, split_sign

# How tightly an operation binds, as in Python.
_OR, _AND, _CHAIN, _SUM, _PRODUCT, _POWER, _ATOM = range(7)
_BINDERS = {"sum": "Sum", "prod": "Product", "max": "Max", "min": "Min"}
_ORDERS = {"fro": "'fro'", "nuc": "'nuc'", "inf": "inf"}


class Code(NamedTuple):
    text: str
    level: int = _ATOM


def _number(value: fmpq) -> Code:
    digits, scale = numbers.significand(value) or ("", 0)
    if value.q == 1 and scale < 7:
        return Code(str(value), _PRODUCT if value < 0 else _ATOM)
    # A float's digits, or a decimal that was typed, are shorter than their fraction.
    if not digits or len(digits) > len(str(value.q)) + 1 + 20 * (value.q % 5 == 0 or value.q == 1):
        return Code(str(value), _PRODUCT)
    point = len(digits) + scale
    if point >= -4 and scale < 0:
        padded = digits.rjust(1 - scale, "0")
        text = f"{padded[:scale]}.{padded[scale:]}"
    else:
        text = f"{digits[0]}{'.' * bool(digits[1:])}{digits[1:]}e{point - 1}"
    return Code(f"-{text}", _PRODUCT) if value < 0 else Code(text)


def _is_reciprocal(term: Term) -> bool:
    return term.op == "pow" and term.args[1] is MINUS_ONE


class Plain:
    """`names` are all those of the statement, none of which a constant may look like."""

    def __init__(self, names: Collection[str] = ()) -> None:
        self._euler = "e" not in map(str.lower, names)
        self._names, self._notation = names, Notation(names, numpy=True)
        self._known: dict[Term, Code] = {}
        self._column = "[:, None]"

    def __call__(self, term: Term, level: int = _OR) -> str:
        """In brackets, if it binds less tightly than `level`."""
        if term not in self._known:
            term = shared(self._notation(term) if term.indexed else term, self._names)
            if any(
                sub.op == "at" for sub in walk(term)
            ):  # Beside a slice, they would count from 0.
                self._column = ".reshape(-1, 1)"
        for sub in walk(term, lambda sub: sub not in self._known):
            if sub not in self._known:
                self._known[sub] = self._print(sub)
        code = self._known[term]
        return code.text if code.level >= level else f"({code.text})"

    def _print(self, term: Term) -> Code:
        match term.op, term.args:
            case "num", _:
                return _number(term.value)
            case "var" | "pi", _:
                return Code(term.value or "pi")
            case "add", [first, *others]:
                signed = ((" + ", " - ")[n] + self(t, _PRODUCT) for n, t in map(split_sign, others))
                return Code(self(first, _SUM) + "".join(signed), _SUM)
            case "mul", _:
                return self._product(term)
            case "pow", [base, exponent]:
                if exponent is HALF:
                    return Code(f"sqrt({self(base)})")
                if exponent is MINUS_ONE:
                    return Code(f"1/{self(base, _POWER)}", _PRODUCT)
                return Code(f"{self(base, _ATOM)}**{self(exponent, _ATOM)}", _POWER)
            case "exp", [argument] if argument is ONE and self._euler:
                return Code("E")
            case "if", _:
                rows = (f"({self(value)}, {self(test)})" for value, test in pieces(term))
                return Code(f"Piecewise({', '.join(rows)})")
            case "chain", [first, *others]:
                links = (f" {sign} {self(t)}" for sign, t in zip(term.value, others, strict=True))
                return Code(self(first) + "".join(links), _CHAIN)
            case "and" | "or", []:
                return Code(str(term is TRUE))
            case "and" | "or", parts:
                text = f" {term.op} ".join(self(part, _CHAIN) for part in parts)
                return Code(text, _AND if term.op == "and" else _OR)
            case "where", [whole, *named]:
                meanings = ", ".join(f"{self(t.args[0])} = {self(t.args[1])}" for t in named)
                return Code(f"{self(whole)} (where {meanings})", _OR)
            case "implies", [premise, conclusion]:
                return Code(f"not ({self(premise)}) or {self(conclusion, _CHAIN)}", _OR)
        return self._of_arrays(term) or self._of_sets(term) or self._call(term)

    def _of_arrays(self, term: Term) -> Code | None:
        match term.op, term.args:
            case "at", [array, *places]:
                return Code(f"{self(array, _ATOM)}[{', '.join(map(self, places))}]")
            case "over", [body, index, low, high] if term.value[0] == "table":
                return Code(
                    f"[{self(body)} for {self(index)} in range({self(low)}, {self(high)} + 1)]"
                )
            case "over", [body, *limits]:
                return Code(
                    f"{_BINDERS[term.value[0]]}({self(body)}, ({', '.join(map(self, limits))}))"
                )
            case "matmul", [left, right]:
                return Code(
                    f"{self(left, _PRODUCT if left.op == term.op else _ATOM)}@{self(right, _ATOM)}",
                    _PRODUCT,
                )
            case "transpose" | "column", [array]:
                return Code(self(array, _ATOM) + (".T" if term.op == "transpose" else self._column))
            case "items", items:
                return Code(f"[{', '.join(map(self, items))}]")
            case "determinant", [matrix]:
                return Code(f"det({self(matrix)})")
            case "norm", [array]:
                return Code(f"norm({self(array)}, {_ORDERS[term.value]})")
            case "along", [array]:
                kind, axis = term.value
                return Code(f"{kind}({self(array)}{f', axis={axis}' * (axis is not None)})")
        return None

    def _of_sets(self, term: Term) -> Code | None:
        match term.op, list(map(self, term.args)):
            case "in", [member, among]:
                return Code(f"{member} in {among}", _CHAIN)
            case "infinity" | "reals", _:
                return Code("oo" if term.op == "infinity" else "R")
            case "interval", [low, high]:
                return Code(f"{term.value[0]}{low}, {high}{term.value[1]}")
            case "places", [length]:
                return Code(f"{{1, ..., {length}}}")
            case "shaped", [among, *_]:
                shape = " x ".join(self(length, _PRODUCT) for length in term.args[1:])
                return Code(f"{among}^({shape})" if term.args[2:] else f"{among}^{shape}")
        return None

    def _call(self, term: Term) -> Code:
        inner = ", ".join(map(self, rivals_of(term) if term.op == "max" else term.args))
        name = term.value or term.op
        return Code(FORMS[name].text % inner if name in FORMS else f"{name}({inner})")

    def _product(self, term: Term) -> Code:
        negative, size = split_sign(term)
        if size is not term:
            return Code("-" * negative + self(size, _PRODUCT), _PRODUCT)
        first, *others = term.args
        rest = (
            f"/{self(t.args[0], _POWER)}" if _is_reciprocal(t) else f"*{self(t, _POWER)}"
            for t in others
        )
        level = _POWER if first.op == "matmul" and not _is_reciprocal(others[0]) else _PRODUCT
        return Code(self(first, level) + "".join(rest), _PRODUCT)
