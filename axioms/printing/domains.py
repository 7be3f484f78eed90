"""A function's ranges with their exact ends, and the conditions that remain beside them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from axioms.kernel.intervals import REALS, Infinity, Interval
from axioms.kernel.regions import Fact, Region
from axioms.kernel.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO
from axioms.kernel.statements import Function
from axioms.kernel.terms import MINUS_ONE, Term, node, num, tidy, var
from axioms.printing.conditions import comparison, conjunction, conjuncts, logic
from axioms.printing.folding import folded
from axioms.printing.parts import fraction, sides_of, swapped

_STRUCTURES = {"symmetric": "symmetric", "psd": "positive semidefinite", "pd": "positive definite"}
_INFINITY = node("infinity")


class End(NamedTuple):
    """`at` is None at infinity. The kernel knows an irrational end as the fact `cut`."""

    at: Term | None
    open: bool
    cut: Fact | None = None


Range = tuple[End, End]


def range_of(interval: Interval) -> Range:
    low, high = (None if isinstance(end, Infinity) else num(end) for end in interval[:2])
    return End(low, interval.low_open), End(high, interval.high_open)


def member(name: str, ends: Range, *, decimals: bool = False) -> Term:
    """ "x ∈ [0, 1]"."""
    return node("in", (var(name), _interval(ends, decimals)))


def _interval(ends: Range, decimals: bool = False) -> Term:
    low, high = ends
    args = (low.at or node("mul", (MINUS_ONE, _INFINITY)), high.at or _INFINITY)
    return node(
        "interval",
        args if decimals else tuple(map(fraction, args)),
        "[("[low.open] + "])"[high.open],
    )


def declared(symbol: Term) -> tuple[Term, str]:
    """ "A ∈ ℝᵐˣⁿ" and its like, and words such as "positive definite" for what that leaves out."""
    known, name = symbol.value, var(symbol.value.name)
    lengths = [swapped(n, {s: var(s.value.name) for s in n.symbols}) for n in symbol.args]
    words = _STRUCTURES.get(known.structure, "")
    if symbol.op == "size":
        return member(known.name, range_of(known.range)), ""
    if symbol.op != "array":
        among = node("places", (lengths.pop(),))
    elif known.values or known.range == REALS:
        among, words = node("reals"), "the given data" if known.values else words
    else:
        among = _interval(range_of(known.range))
    return node("in", (name, node("shaped", (among, *lengths)) if lengths else among)), words


@dataclass(frozen=True)
class Domain:
    """`ranges` are those of the variables and the parameters. Every term is ready to print."""

    ranges: dict[str, Range]
    conditions: tuple[Term, ...]


def _narrowed(ranges: dict[str, Range], cut: Fact) -> dict[str, Range]:
    """The range that a cut such as x ≥ 1/e gives, if that is all that is left of the interval."""
    (variable, at), signs = sides_of(cut[0]), cut[1]
    one_sided = signs != ZERO and (signs <= NONNEGATIVE or signs <= NONPOSITIVE)
    if variable.op != "var" or at.names or tidy(at).op == "num" or not one_sided:
        return {}
    ends, upper = list(ranges[variable.value]), signs <= NONPOSITIVE
    old = ends[upper]
    if old.cut or not old.at or not Region({}).signs(tidy(at) - old.at) <= signs - ZERO:
        return {}
    ends[upper] = End(folded(at), 0 not in signs, cut)
    return {variable.value: (ends[0], ends[1])}


def domain(function: Function) -> Domain:
    ranges = {n: range_of(i) for n, i in {**function.box, **function.parameters}.items()}
    cuts = list(function.cuts)
    while cuts and (narrowed := _narrowed(ranges, cuts[0])):
        ranges, cuts = ranges | narrowed, cuts[1:]
    parts = (
        logic(folded(term))
        if signs == POSITIVE and term.op == "if"
        else comparison((folded(term), signs))
        for term, signs in cuts
    )
    return Domain(ranges, conjuncts(conjunction(parts)))
