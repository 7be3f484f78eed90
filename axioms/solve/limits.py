"""What a term does far along a path."""

from __future__ import annotations

from typing import NamedTuple

from flint import fmpq

from axioms.kernel.algebra import Algebra, Ratio
from axioms.kernel.arrays import COUNTING
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import Defined
from axioms.kernel.intervals import REALS
from axioms.kernel.rules.regularity import conditions
from axioms.kernel.statements.answers import ALONG, INFINITE, is_infinite
from axioms.kernel.terms import NOUGHT, Term, apply, rebuilt, substitute, var, walk
from axioms.prover.guesses.numeric import value_at
from axioms.prover.rounds import new_search
from axioms.prover.signs.expansions import limit_at
from axioms.prover.signs.growth import End, Unclear
from axioms.prover.state import Stuck
from axioms.solve.cases import Case, Unsolved
from axioms.solve.simplifying import rationalised, simplified


class Growth(NamedTuple):
    """term = scale·form, where the form tends to `limit`, and the scale to 0, 1 or ∞ as `trend`
    is −1, 0 or 1."""

    scale: Term
    form: Term
    limit: Term
    trend: int


def growth(case: Case, term: Term) -> Growth:
    """If the limit is 0, the largest parts cancel, and the rest is not known."""
    found = _growth(case, term)
    if found.trend > 0 and case.vanishes(found.limit):
        algebra = Algebra(case.region.extended({ALONG: COUNTING}))
        top, bottom = algebra.of(case(term))
        below, above = rationalised(algebra, Ratio(bottom, top))
        if above != top:  # A difference of roots is a quotient with no cancellation.
            return _growth(case, algebra.expansion(above) / algebra.expansion(below))
    return found


def _growth(case: Case, term: Term) -> Growth:
    end = End(case.region.extended({ALONG: COUNTING}), ALONG, True)
    end.place |= case.place()
    try:
        found = end.leading(end.in_distance(case(term)))
        scale, form = (_far(t, end.t) for t in (end.scale(found.growth), end.spelled(found.rest)))
    except (Unclear, TooLarge):
        raise Unsolved("A limit was not found.") from None
    if not found.limit.names <= case.region.box.keys():
        raise Unsolved("A limit was not found.")
    return Growth(scale, form, found.limit, found.trend)


def _far(term: Term, small: Term) -> Term:
    """With 1/s for the small variable, in a form whose limit the kernel sees."""
    s, new = var(ALONG), dict[Term, Term]()
    for sub in walk(term):
        if sub.args[:1] == (small,) and sub.op == "log":
            new[sub] = -apply("log", s)
        elif sub.args[:1] == (small,) and sub.op == "pow":
            exponent = sub.args[1]
            new[sub] = (
                s**-exponent if exponent.op == "num" else apply("exp", -exponent * apply("log", s))
            )
        else:
            new[sub] = s**-1 if sub is small else rebuilt(sub, [new[arg] for arg in sub.args])
    return new[term]


def limit_along(case: Case, term: Term) -> Term:
    if ALONG not in (term := case(term)).names:
        return term
    found = growth(case, term)
    if found.trend <= 0:
        return NOUGHT if found.trend else simplified(case, found.limit)
    if side := case.sign(found.limit):
        return INFINITE * side
    try:  # The largest parts cancel.
        region = case.region.extended({ALONG: COUNTING})
        return simplified(case, limit_at(new_search(), term, region, ALONG, True))
    except (Stuck, TooLarge):
        near, far = (value_at(term, case.place() | {ALONG: fmpq(10) ** k}) for k in (20, 40))
        if near is not None and far is not None and abs(far - near) > 1:
            return INFINITE if far > near else -INFINITE
        raise Unsolved("A limit was not found.") from None


def has_value(case: Case, term: Term, name: str, at: Term, *, smooth: bool = False) -> bool:
    """Whether a term without branches is defined, or smooth, at one value of a variable."""
    if is_infinite(term):
        return True
    region = case.region.whole.extended({name: REALS})
    needs = conditions(Defined(term, region, frozenset({name} if smooth else ())))
    symbolic = (
        t.args[0] for t in walk(term) if t.op == "pow" and t.args[1].names and name in t.names
    )
    return all(
        case.has(substitute(need.term, {name: at}), need.signs)
        for _, need in needs
        if not need.region.facts and need.region.box == region.box
    ) and all(case.sign(substitute(base, {name: at})) for base in symbolic)


def limit(case: Case, term: Term, name: str, end: Term, side: int) -> Term:
    """The limit, which may be infinite, as a variable rises (1) or falls (−1) to an end."""
    if name not in term.names:
        return term
    if is_infinite(end):
        return limit_along(case, substitute(term, {name: var(ALONG) * side}))
    if has_value(case, term, name, end):
        return substitute(term, {name: end})
    return limit_along(case, substitute(term, {name: end - var(ALONG) ** -1 * side}))
