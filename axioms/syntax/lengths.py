"""The lengths of axes, which are tied only by use.

Until they are `settled`, lengths and places are scalar terms in unknowns. A size that the formula
names is the variable of that name, and any other unknown has a name that begins with #.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import count
from typing import NamedTuple

from flint import fmpq

from axioms.errors import InputError
from axioms.kernel import arrays
from axioms.kernel.intervals import INFINITY, Interval, meet
from axioms.kernel.terms import NOUGHT, ONE, Term, num, substitute, var
from axioms.syntax.tree import Span, refuse


class Reach(NamedTuple):
    """The first and last places at which an axis is read, counted from 1."""

    axis: Term
    first: Term
    last: Term
    span: Span | None


def slope(term: Term, name: str) -> Term:
    return substitute(term, {name: 1}) - substitute(term, {name: 0})


def _is_anonymous(name: str) -> bool:
    return name.startswith("#")


class Lengths:
    def __init__(self) -> None:
        self.reaches: list[Reach] = []
        self.traversed: list[Term] = []  # Those on all of whose entries a value depends.
        self.sizes: dict[str, Term] = {}
        self._needs: list[tuple[Term, Span | None]] = []
        self._solved: dict[str, Term] = {}
        self._unknowns: list[str] = []
        self._numbers = count()

    def fresh(self) -> Term:
        return self.named(f"#{next(self._numbers)}")

    def named(self, name: str) -> Term:
        self._unknowns += [name] * (name not in self._unknowns)
        return var(name)

    def resolved(self, term: Term) -> Term:
        return substitute(term, self._solved)

    def final(self, term: Term) -> Term:
        """The term in the kernel's sizes."""
        return substitute(self.resolved(term), self.sizes)

    def solve(self, name: str, value: Term) -> None:
        self._solved = {n: substitute(t, {name: value}) for n, t in self._solved.items()}
        self._solved[name] = value

    def need(self, length: Term, span: Span | None) -> None:
        """The length must be at least 1."""
        self._needs.append((length, span))

    def tie(self, first: Term, second: Term) -> bool:
        """Make two lengths equal, unless they differ or that would equate sizes that have names."""
        gap = self.resolved(first - second)
        names = [name for name in reversed(self._unknowns) if name in gap.names]
        options = []
        for name in filter(_is_anonymous, names) if len(names) > 1 else names:
            if (scale := slope(gap, name)).op == "num" and scale is not NOUGHT:
                value = var(name) - gap / scale
                if name not in value.names and arrays.is_whole(_at_one(value, generic=True)):
                    options.append((name, value))
        if options:  # n − 1 rather than m + 1.
            self.solve(*min(options, key=lambda option: _at_one(option[1]).value > 1))
        return bool(options) or gap is NOUGHT

    def shown(self, *shapes: tuple[Term, ...]) -> list[str]:
        """Each shape as NumPy prints it, with letters for the unknowns."""
        resolved = [[self.resolved(length) for length in shape] for shape in shapes]
        letters: dict[str, Term] = {}
        for name in self._unknowns:
            if _is_anonymous(name) and any(name in t.names for s in resolved for t in s):
                taken = [*self._unknowns, *(letter.value for letter in letters.values())]
                letters[name] = var(arrays.new_name(taken, "nmdk"))
        texts = [[_text(substitute(length, letters)) for length in shape] for shape in resolved]
        return [f"({', '.join(parts)}{',' * (len(parts) == 1)})" for parts in texts]

    def reach(self) -> None:
        """An axis ends at the last place that is read, unless that is a number."""
        lasts: dict[tuple[Term, frozenset[str]], Reach] = {}
        for reach in self.reaches:
            first, last = self.resolved(reach.first), self.resolved(reach.last)
            if first.op == "num" and first.value < 1:
                advice = "Change the index, or the limits of its sum."
                refuse("This reaches before the first entry.", reach.span, advice)
            key = self.resolved(reach.axis), last.names
            gap = last - lasts[key].last if key in lasts else ONE
            if last.names and (gap.op != "num" or gap.value > 0):
                lasts[key] = reach._replace(last=last)
        for reach in lasts.values():
            spare = self.resolved(reach.axis - reach.last)
            if not (spare.op == "num" and spare.value >= 0) and not self.tie(spare, NOUGHT):
                axis, end = (s[1:-2] for s in self.shown((reach.axis,), (reach.last,)))
                problem = f"This axis has {axis} entries elsewhere, and {end} here."
                refuse(problem, reach.span, "Give the sums over one axis the same upper end.")
        for reach in self.reaches:
            if not self.resolved(reach.last).names:
                self.need(reach.axis - reach.last + 1, reach.span)

    def fix_untraversed(self) -> None:
        """An axis of which only x[1] and x[3] are read has three entries."""
        ends: dict[str, fmpq] = {}
        for reach in self.reaches:
            axis, last = self.resolved(reach.axis), self.resolved(reach.last)
            if axis.op == "var" and _is_anonymous(axis.value) and last.op == "num":
                ends[axis.value] = max(last.value, ends.get(axis.value, last.value))
        for name, end in ends.items():
            if not any(name in self.resolved(length).names for length in self.traversed):
                self.solve(name, num(end))

    def settle(self, ranges: Mapping[str, Interval], taken: Collection[str]) -> None:
        """Give each unknown that is left a name, and the least value that its uses allow."""
        least = dict.fromkeys((n for n in self._unknowns if n not in self._solved), fmpq(1))
        for length, span in self._needs:
            length = self.resolved(length)
            scales = {name: slope(length, name) for name in length.names}
            rising = all(s.op != "num" or s.value > 0 for s in scales.values())
            if rising and _at_one(length).value >= 1:
                continue
            if not rising or len(scales) != 1 or slope(length, min(scales)).op != "num":
                refuse("This reaches past the last entry.", span, "Change the index or the shape.")
            ((name, scale),) = scales.items()
            start = 1 + ((1 - _at_one(length).value) / scale.value).ceil()
            least[name] = max(least[name], fmpq(start))
        for name in ranges.keys() & self._solved.keys():
            if not ranges[name].has(self._solved[name].value):
                raise InputError(f"The data make {name} = {self._solved[name]}, outside its range.")
        for name, start in least.items():
            whole = Interval(start, INFINITY, False, True)
            whole = _whole_numbers(meet(whole, ranges.get(name, whole)))
            if whole.is_empty:
                raise InputError(f"The range of {name} has no whole number from {start} on.")
            used = [*taken, *self._unknowns, *(size.value.name for size in self.sizes.values())]
            shown = arrays.new_name(used, "nmdp") if _is_anonymous(name) else name
            self.sizes[name] = arrays.size(shown, whole)


def _whole_numbers(interval: Interval) -> Interval:
    low, high, low_open, high_open = interval
    low = fmpq(low.floor() + 1 if low_open else low.ceil())
    if high is INFINITY:
        return Interval(low, high, False, True)
    return Interval(low, fmpq(high.ceil() - 1 if high_open else high.floor()))


def _at_one(term: Term, *, generic: bool = False) -> Term:
    """The term with each unknown at 1 or, if `generic`, as a size."""
    return substitute(term, {name: arrays.size(name) if generic else ONE for name in term.names})


def _text(length: Term) -> str:
    if length.op in ("add", "mul"):
        return (
            {"add": " + ", "mul": "*"}[length.op].join(map(_text, length.args)).replace("+ -", "- ")
        )
    return repr(length)
