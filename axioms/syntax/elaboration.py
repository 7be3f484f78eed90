"""From a tree whose names have their sorts to the kernel's terms, as written.

One pass gives each node a `Value`: its shape, with lengths tied by use, and a function from places
to the term of that entry. The functions are called only once the lengths are settled.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NoReturn

from axioms.atoms.written import largest, least, opposite, plus, times, where
from axioms.kernel import arrays
from axioms.kernel.clock import TooLarge, tick
from axioms.kernel.regions import Region
from axioms.kernel.terms import NOUGHT, ONE, Term, base_and_exponent, node, num, rebuilt, walk
from axioms.syntax.lengths import Lengths
from axioms.syntax.tree import MOST_DIGITS, MOST_EXPONENT, Node, Span, new_nodes, refuse

Shape = tuple[Term, ...]
Entries = Callable[..., Term]
Test = Callable[[Term, Term], Term]  # From what to be where a condition holds, and elsewhere.
MOST_WRITTEN = 20_000  # Terms of sums that are written out.
_LARGEST = 10**MOST_DIGITS
_WRITTEN_OUT: dict[str, Entries] = {"sum": plus, "prod": times, "max": largest, "min": least}
NEUTRAL = {"sum": NOUGHT, "prod": ONE}


@dataclass(eq=False)
class Value:
    """`at` gives an entry, from a place for each axis. A condition also has a `test` for each.

    A whole number that can be a place or a length has its term in the unknowns as `whole`. `array`
    gives the kernel's term for all the entries, where it has one.
    """

    shape: Shape
    at: Entries
    row: bool = False
    test: Callable[..., Test] | None = None
    whole: Term | None = None
    array: Callable[[], Term | None] = lambda: None


# From the state, a node and its arguments' values, to its value or to a tree that means the same.
Rule = Callable[..., Value | Node]
RULES: dict[str, Rule] = {}


def rule(*ops: str) -> Callable[[Rule], Rule]:
    def register(meaning: Rule) -> Rule:
        RULES.update(dict.fromkeys(ops, meaning))
        return meaning

    return register


@dataclass
class Elaboration:
    """`leaf` gives a name or data its value. Arrays count from `origin` unless they show theirs."""

    leaf: Callable[[Node], Value]
    origin: int
    lengths: Lengths = field(default_factory=Lengths)
    longest_written: float = 1  # A sum over a fixed axis up to this length is written out.
    spectral: bool = False  # Eigenvalues or singular values, which need their matrix whole.
    spans: dict[Term, Span] = field(default_factory=dict)
    limits: dict[str, tuple[Term, Term]] = field(default_factory=dict)  # Of each bound index.
    maps: dict[str, Term] = field(default_factory=dict)  # The length of the axis that each indexes.
    current: dict[Node, Term] = field(default_factory=dict)  # The open indices' values.
    _values: dict[Node, Value] = field(default_factory=dict)
    _indices: dict[Node, tuple[Node, ...]] = field(default_factory=dict)
    _simple: dict[Term, Term] = field(default_factory=dict)
    _depth: int = 0
    _written: int = 0

    def value(self, root: Node, span: Span | None = None) -> Value:
        for each in new_nodes([root], self._values):
            placed = each if each.span else each.at(span)
            args = [self._values[arg] for arg in each.args]
            inner = dict.fromkeys(i for arg in each.args for i in self._indices[arg])
            for closed in each.args[1:] if each.op in ("binder", "all") else ():
                inner.pop(closed, None)
            self._indices[each] = indices = (*inner, *[each] * (each.op == "bound"))
            if each.op in ("name", "data"):
                found: Value | Node = self.leaf(placed)
            else:
                found = RULES[each.op](self, each if each.op == "bound" else placed, *args)
            if isinstance(found, Node):
                self._values[each] = self.value(found, placed.span)
            else:
                found.at = partial(self._entry, found.at, {}, indices, placed.span)
                self._values[each] = found
        return self._values[root]

    def _entry(
        self,
        at: Entries,
        known: dict[tuple[Term, ...], Term],
        indices: Sequence[Node],
        span: Span | None,
        *places: Term,
    ) -> Term:
        key = (*places, *(self.current[index] for index in indices))
        if key not in known:
            known[key] = at(*places)
            self.simple(known[key], span)
        return known[key]

    def simple(self, term: Term, span: Span | None = None) -> Term:
        """Simplify bottom up, refusing a power or a number before it can grow any further.

        What a name such as tan expands to stands where that name does.
        """
        for sub in () if term in self._simple else walk(term, lambda t: t not in self._simple):
            if sub not in self._simple:
                try:
                    simple = rebuilt(sub, [self._simple[arg] for arg in sub.args])
                except TooLarge:
                    simple = num(_LARGEST + 1)
                self._simple[sub] = simple
                for part in (simple, *simple.args):
                    _refuse_large(part, span)
                if span:
                    self.spans.setdefault(sub, span)
        return self._simple[term]

    def misfit(self, at: Node, problem: str, *values: Value, advice: str = "") -> NoReturn:
        shapes = self.lengths.shown(*(value.shape for value in values))
        named = [
            ("a row " * v.row + s if v.shape else "a number")
            for v, s in zip(values, shapes, strict=True)
        ]
        advice = advice or 'A key such as "x[i]" or "A[i,j]" declares a vector or a matrix.'
        refuse(f"{problem}: {' and '.join(named)}.", at.span, advice)

    def tie(self, at: Node, first: Term, second: Term, *values: Value) -> None:
        if not self.lengths.tie(first, second):
            advice = "Look for a missing transpose, or a wrong axis."
            self.misfit(at, "The shapes do not fit", *values, advice=advice)

    def broadcast(self, at: Node, values: Sequence[Value]) -> tuple[Shape, Callable[..., Shape]]:
        """The common shape, and a function from a value and common places to its own places."""
        rows = {value.row for value in values if value.shape}
        if len(rows) > 1:
            self.misfit(at, "The shapes do not fit", *(value for value in values if value.shape))
        shape = [ONE] * max(len(value.shape) for value in values)
        for value in values:
            for axis, length in enumerate(value.shape, -len(value.shape)):
                if shape[axis] is ONE:
                    shape[axis] = length
                elif length is not ONE:
                    self.tie(at, shape[axis], length, *(v for v in values if v.shape))

        def own(value: Value, places: Shape) -> Shape:
            last = places[len(places) - len(value.shape) :]
            return tuple(ONE if n is ONE else p for n, p in zip(value.shape, last, strict=True))

        return tuple(shape), own

    def traverse(self, kind: str, lengths: Collection[Term], span: Span | None) -> None:
        self.lengths.traversed += lengths
        for length in lengths if kind not in NEUTRAL else ():
            self.lengths.need(length, span)

    def fold(self, kind: str, lengths: Sequence[Term], body: Entries) -> Term:
        """The sum, prod, max, min or table of `body` over axes of these lengths."""
        if not lengths:
            return body()
        length = self.lengths.final(lengths[0])

        def inner(place: Term) -> Term:
            return self.fold(kind, lengths[1:], partial(body, place))

        count = int(length.value) if length.op == "num" and kind != "table" else math.inf
        if count == math.inf or count > self.longest_written:
            term = self._bound(kind, length, inner)
            if term.symbols or count == math.inf:
                return term
        return self.written_out(kind, range(1, int(count) + 1), inner)

    def written_out(self, kind: str, places: range, body: Entries) -> Term:
        self._written += max(0, places.stop - places.start)
        if self._written > MOST_WRITTEN:
            refuse("The sums have too many terms.", None, f"The limit is {MOST_WRITTEN:,}.")
        return _WRITTEN_OUT[kind](*[body(num(place)) for place in places])

    def _bound(self, kind: str, length: Term, body: Entries) -> Term:
        """A sum of n − 1 terms, which may be none, runs to n and has a guard."""
        tick()
        span = Region({}, (), length.symbols).enclose(length)
        shift = length.args[-1] if length.op == "add" and length.args[-1].op == "num" else NOUGHT
        guarded = kind in NEUTRAL and span is not None and span.low < 1
        index = arrays.index(f"#{self._depth}", length - shift if guarded else length)
        self._depth += 1
        term = body(index)
        self._depth -= 1
        term = where(length - index, ">=", term, NEUTRAL[kind]) if guarded else term
        if kind == "min":
            return opposite(arrays.bind("sup", index, opposite(term), simplify=False))
        return arrays.bind("sup" if kind == "max" else kind, index, term, simplify=False)

    def whole_array(self, value: Value) -> Term:
        return value.array() or self.fold("table", value.shape, value.at)

    def with_indices(self, values: Mapping[Node, Term], body: Callable[[], Term]) -> Term:
        before, self.current = self.current, {**self.current, **values}
        term, self.current = body(), before
        return term


def chosen(place: Term, options: Sequence[Callable[[], Term]]) -> Term:
    """The option at a place, counted from 1. Past the ends, it is under a guard that fails."""
    if place.op == "num":
        return options[min(max(int(place.value), 1), len(options)) - 1]()
    term = options[-1]()
    for k in reversed(range(1, len(options))):
        term = where(place - k, "==", options[k - 1](), term)
    return term


def entry_of(array: Term, *places: Term) -> Term:
    return node("entry", (array, *places))


def _refuse_large(term: Term, span: Span | None) -> None:
    if term.op not in ("num", "pow") or (term.op == "num" and term.value.height_bits() < 64):
        return
    base, exponent = base_and_exponent(term)
    if abs(exponent) > MOST_EXPONENT:
        refuse("The exponent is too large.", span, f"The limit is {MOST_EXPONENT:,}.")
    if base.op == "num":
        bits = (base.value.height_bits() - 1) * abs(exponent)
        if max(abs(base.value.p), base.value.q) > _LARGEST or bits > _LARGEST.bit_length():
            refuse("The number is too long.", span, f"The limit is {MOST_DIGITS:,} digits.")
