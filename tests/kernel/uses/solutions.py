"""The rules that solve for an array: entry by entry, or by an inverse."""

from itertools import product

import numpy as np

from axioms.atoms.floats import evaluate, to_float
from axioms.kernel import goals
from axioms.kernel.arrays import array, over
from axioms.kernel.intervals import REALS
from axioms.kernel.logic import Compare, Domain, Exists
from axioms.kernel.matrices import inner
from axioms.kernel.matrices import product as times
from axioms.kernel.regions import Region
from axioms.kernel.signs import NEGATIVE, POSITIVE
from axioms.kernel.terms import ONE, node, num

from .. import arrays_oracle, oracle
from .arrays import A, exp, log, n, p, sign, table, total, u, x, y

STEPS = (-9, -2, -1, -0.25, 0, 0.25, 1, 2, 9)


def is_false(goal):
    """A goal that asks for a point is false if, at one entry, some context has none on a grid."""
    if not isinstance(goal, goals.Sequent):
        return (arrays_oracle if goal.region.symbols else oracle).is_false(goal)
    claim = goal.proposition
    whole = claim.domain.within(goal.region)
    ranges = {**whole.box, **{s.value.name: s.value.range for s in whole.symbols if s.axes}}
    grids = {name: [v for v in STEPS if _has(interval, v)] for name, interval in ranges.items()}
    bound = list(claim.domain.variables)
    fixed = [name for name in ranges if name not in bound]

    def holds(values):
        at = {k: v if k in whole.box else np.array([v]) for k, v in values.items()} | {"n": 1}
        wanted = (*claim.domain.conditions, (claim.body.term, claim.body.signs))
        return all(np.sign(evaluate(term, at)) in signs for term, signs in wanted)

    return not all(
        any(
            holds(dict(zip(fixed + bound, outer + own, strict=True)))
            for own in product(*map(grids.get, bound))
        )
        for outer in product(*map(grids.get, fixed))
    )


def _has(interval, value):
    low, high = map(to_float, interval[:2])
    return low < value < high or (value == low and not interval.low_open)


def some(term, moving=x, signs=NEGATIVE, conditions=()):
    context = Region({}, (), (term.symbols | {n}) - {moving})
    return goals.Sequent(Exists(Domain((), conditions, (moving,)), Compare(term, signs)), context)


P = array("P", [n, n], REALS, "pd")
SQUARES = inner(y, y)


def through(matrix):
    return inner(y, times(matrix, times(node("inverse", (matrix,)), y)))


USES = {
    "entrywise": [
        (
            some(total(lambda a, b: (a - b) ** 2 - 1, x, y)),
            "u",
            table(lambda b: (u - b) ** 2 - 1, y),
        ),
        (
            some(total(lambda _: ONE)),
            "u",
            table(lambda _: u - over("sup", [n], lambda _: u) + 1),
        ),
        (some(total(exp)), "u", table(lambda _: exp(u), y)),
        (some(total(exp) + total(lambda b: b**2, y)), "u", table(lambda _: u, y)),
        (some(total(lambda a, b: a + b**2, p, y), p), "u", table(lambda b: u + b**2, y)),
        (some(total(lambda a: -exp(a)), signs=POSITIVE), "u", table(lambda _: -exp(u))),
        (
            some(total(lambda a, b: a + b**2, x, y), conditions=((total(), POSITIVE),)),
            "u",
            table(lambda b: u + b**2, y),
        ),
        (some(total(lambda a, b: exp(a) + b**2, x, y)), "u", table(lambda _: log(-exp(u)), y)),
    ],
    "cancel_inverse": [
        (sign(through(P) - SQUARES, "=="), P, y, y),
        (sign(through(P) - SQUARES * num(2), "=="), P, y, y),
        (sign(SQUARES - 1, ">=", A), A, y, A),
    ],
}
