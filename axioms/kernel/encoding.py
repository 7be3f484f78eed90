"""Statements and steps from JSON. Every type is checked, so rules see only what they declare.

A term is the number of a row in one table, whose rows refer to earlier ones.
"""

import re
import reprlib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from flint import fmpq

from axioms.kernel import arrays
from axioms.kernel.checker import Step
from axioms.kernel.clock import tick
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.intervals import INFINITY, MINUS_INFINITY, Interval
from axioms.kernel.signs import RELATIONS, Signs
from axioms.kernel.terms import BINDERS, OF_A_MATRIX, Term, bound, node, num, var

_ARITIES = dict.fromkeys((*FUNCTIONS, *OF_A_MATRIX, "abs"), 1)
_ARITIES |= {"pi": 0, "pow": 2, "max": 2, **dict.fromkeys(BINDERS, 2)}
_RATIONAL = re.compile(r"-?[0-9]{1,7000}(?:/[1-9][0-9]{0,7000})?")
_INTERVAL = re.compile(rf"([\[(])({_RATIONAL.pattern}|-oo), ({_RATIONAL.pattern}|oo)([\])])")
Terms = tuple[Term, ...]


class Malformed(Exception):
    """JSON that is no part of any certificate."""


class Reader:
    def __init__(self, rows: Any) -> None:
        self._terms: list[Term] = []
        for row in self(rows, tuple[list, ...]):  # type: ignore[type-arg]
            self._terms.append(self._term(row))

    def __call__(self, value: Any, kind: Any) -> Any:
        tick()
        origin, parts = get_origin(kind), get_args(kind)
        if kind is Term and type(value) is int and 0 <= value < len(self._terms):
            return self._terms[value]
        if type(value) is kind and (kind is not str or value.isprintable()):
            return value
        if origin is UnionType and parts[1:] == (NoneType,):
            return None if value is None else self(value, parts[0])
        if origin is tuple and type(value) is list:
            return tuple(self(item, parts[0]) for item in value)
        if origin is Mapping and type(value) is dict:
            return {self(key, str): self(item, parts[1]) for key, item in value.items()}
        if is_dataclass(kind) and type(value) is dict:
            kinds, known = get_type_hints(kind), {f.name for f in fields(kind) if f.compare}
            if value.keys() <= known:
                given = {key: self(item, kinds[key]) for key, item in value.items()}
                try:
                    return kind(**given)  # type: ignore[operator]
                except TypeError:
                    pass  # A field is missing.
        if type(value) is str:
            if kind is fmpq and _RATIONAL.fullmatch(value):
                return fmpq(value)
            if kind == Signs and value in RELATIONS:
                return RELATIONS[value]
            if kind is Interval and (found := _INTERVAL.fullmatch(value)):
                ends = {"-oo": MINUS_INFINITY, "oo": INFINITY}
                low, high = (ends.get(end) or fmpq(end) for end in found.group(2, 3))
                opens = found[1] == "(" or found[2] in ends, found[4] == ")" or found[3] in ends
                return Interval(low, high, *opens)
        raise Malformed(f"{reprlib.repr(value)} is out of place")

    def _term(self, row: list[Any]) -> Term:
        match row:
            case ["num", value]:
                return num(self(value, fmpq))
            case ["var", name]:
                return var(self(name, str))
            case ["bound", depth] if 0 <= self(depth, int) < 100:
                return bound(depth)
            case ["call", name, *args] if args and self(name, str).isidentifier():
                return node("call", self(args, Terms), name)
            case ["if", signs, *args] if len(args) == 3:
                return node("if", self(args, Terms), self(signs, Signs))
            case ["add" | "mul" | "entry" as op, *args] if args[1:]:
                return node(op, self(args, Terms))
            case ["list", *args] if args:
                return node("list", self(args, Terms))
            case [str(op), *args] if _ARITIES.get(op) == len(args):
                return node(op, self(args, Terms))
            case [str(op), dict(declared), *args]:
                if symbol := _symbol(op, self(declared, arrays.Declaration), self(args, Terms)):
                    return symbol
        raise Malformed(f"{reprlib.repr(row)} is no term")

    def step(self, row: Any, signatures: Mapping[str, tuple[Any, ...]]) -> Step:
        match row:
            case [str(name), *args] if name in signatures and len(args) == len(signatures[name]):
                return (name, *map(self, args, signatures[name]))
        raise Malformed(f"{reprlib.repr(row)} is no step")


def _symbol(op: str, known: arrays.Declaration, lengths: Terms) -> Term | None:
    match op, lengths:
        case "size", ():
            return arrays.size(known.name, known.range)
        case "index", (length,):
            return arrays.index(known.name, length)
        case "map", (length, target):
            return arrays.index_map(known.name, length, target)
        case "array", _ if not known.values:
            return arrays.array(known.name, lengths, known.range, known.structure)
        case "array", _ if all(length.op == "num" and length.value.q == 1 for length in lengths):
            numbers = [int(length.value) for length in lengths]
            return arrays.data(known.name, numbers, known.values, known.structure)
    return None
