"""The infimum of a term, in closed form, by one variable after another."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from axioms.kernel.intervals import Interval
from axioms.kernel.statements.answers import ALONG
from axioms.kernel.terms import ONE, Term, num, substitute
from axioms.solve.cases import Case, Values, explore
from axioms.solve.lines import Line
from axioms.solve.simplifying import simplified

FAR = {ALONG: num(1000)}  # Where a path has taken its last branch.


@dataclass(frozen=True)
class Optimum:
    """An infimum, and the point that attains it or else a path that approaches it."""

    value: Term
    place: Mapping[str, Term]
    attained: bool = True


def optimum(case: Case, term: Term, ranges: Sequence[tuple[str, Interval]]) -> Optimum:
    """The term is +∞ where a condition fails."""
    *others, (name, interval) = ranges
    if not others:
        found = Line(case, term, name, interval).lowest()
        return Optimum(found.value, {name: found.point}, found.attained)

    def given_the_others(inner: Case) -> Values:
        found = Line(inner, case(term), name, interval).lowest()
        return found.value, found.point, num(int(found.attained))

    value, *trees = explore(given_the_others, case.region.extended(dict(others)))
    outer = optimum(case, value, others)
    there = {other: substitute(at, FAR) for other, at in outer.place.items()}
    point, attained = (substitute(case.resolved(t, there | FAR), outer.place) for t in trees)
    if outer.attained and attained is ONE:
        return Optimum(outer.value, {**outer.place, name: simplified(case, point)})
    return Optimum(outer.value, {**outer.place, name: point}, attained=False)
