"""What the kernel leaves to Z3, by a certificate that Coq can check.

Suppose the goal fails. A linear program looks for a positive combination of products of the
hypotheses that is identically 0, though one of the products is positive.
"""

from __future__ import annotations

import math
from contextlib import suppress
from itertools import combinations_with_replacement
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from axioms.atoms.written import minus, opposite, plus, times
from axioms.coq.proofs.identities import first_guard, take_branches
from axioms.coq.proofs.signs import closed, subdivide
from axioms.coq.proofs.task import Task, follows
from axioms.coq.terms import Declined, Fact, lowered, raised
from axioms.kernel.algebra import Algebra, Ratio
from axioms.kernel.checker import Derivation
from axioms.kernel.clock import tick
from axioms.kernel.goals import Sign
from axioms.kernel.regions import Region
from axioms.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO
from axioms.kernel.terms import NOUGHT, Term, num, tidy, walk
from axioms.prover.rounds import new_search
from axioms.prover.signs.bisection import cover
from axioms.prover.state import Stuck

_MOST_PRODUCTS = 4000
_GRID = 2**12  # The ends of an atom's enclosure are rounded outward to multiples of 1/_GRID.


class _Bound(NamedTuple):
    """A term that Coq's enclosure shows to be ≥ 0, or with `strict` > 0."""

    term: Term
    strict: bool
    value: Ratio


def _bounds(task: Task, algebra: Algebra) -> list[_Bound]:
    region = task.context.region
    facts = [*task.context.assumed, *task.context.shown]
    algebra.of(plus(*(fact.term for fact in facts)))
    terms = [
        t
        for fact in facts
        for s, t in ((-1, fact.term), (1, opposite(fact.term)))
        if s not in fact.signs
    ]
    for atom in map(lowered, list(algebra.atoms.values())):
        low, high, *_ = region.enclose(atom) or (None, None)
        if isinstance(low, fmpq):
            terms.append(
                minus(atom, num(low if low.q <= _GRID else fmpq((low * _GRID).floor(), _GRID)))
            )
        if isinstance(high, fmpq):
            terms.append(
                minus(num(high if high.q <= _GRID else fmpq((high * _GRID).ceil(), _GRID)), atom)
            )
        terms.append(raised(atom, 2))
    subterms = (sub for fact in facts for sub in walk(fact.term))
    terms += [sub for sub in subterms if sub.op == "pow" and sub.args[1].value == 2]
    found: dict[str, _Bound] = {}
    for term in terms:
        if not (bottom := algebra.of(term).bottom).is_constant():
            divisor = lowered(algebra.term(bottom))
            signs = region.signs(divisor)
            sides = {POSITIVE: divisor, NEGATIVE: opposite(divisor)}
            term = times(term, sides.get(signs, raised(divisor, 2)))
        value, strict = algebra.of(term), region.signs(term) <= POSITIVE
        if not value.top.is_constant() or value.top.leading_coefficient() < 0 or strict:
            key = str(value.top / abs(value.top.leading_coefficient() or 1))
            if strict or key not in found:
                found[key] = _Bound(term, strict, value)
    return list(found.values())


def _combination(columns: list[dict[object, fmpq]], strict: list[bool]) -> dict[int, fmpq] | None:
    """Exact weights ≥ 0 under which the columns cancel and the strict ones' weights sum to 1."""
    import numpy as np
    from scipy.optimize import linprog

    monomials = list(dict.fromkeys(monomial for column in columns for monomial in column))
    rows = [[column.get(monomial, 0) for column in columns] for monomial in monomials]
    rows.append([fmpq(int(each)) for each in strict])
    target = [0] * len(monomials) + [1]
    solved = linprog(
        np.ones(len(columns)), A_eq=np.array(rows, dtype=float), b_eq=target, method="highs-ds"
    )
    if not solved.success:
        return None
    used = [int(index) for index in np.flatnonzero(solved.x > 1e-11)]
    system = fmpq_mat(
        [[*(row[index] for index in used), goal] for row, goal in zip(rows, target, strict=True)]
    )
    echelon, rank = system.rref()
    weights = {}
    for row in echelon.tolist()[:rank]:
        if (pivot := next(j for j, entry in enumerate(row) if entry)) == len(used) or row[-1] < 0:
            return None
        weights[used[pivot]] = row[-1]
    return weights


def absurd(task: Task, most_degree: int = 6) -> None:
    """Close any goal on a region that has no points."""
    if task.enclosed():
        return
    algebra = Algebra(region := task.context.region)
    if any(region.enclose(fact.term) is None for fact in task.context.assumed):
        task.script.apply("enclosure", [], checks=1)
        return
    bounds = _bounds(task, algebra)
    for degree in range(1, most_degree + 1):
        if math.comb(len(bounds) + degree, degree) > _MOST_PRODUCTS:
            break
        products = [
            p for size in range(degree + 1) for p in combinations_with_replacement(bounds, size)
        ]
        columns = [dict(algebra.product(b.value for b in p).top.terms()) for p in products]
        tick()
        if weights := _combination(columns, [all(b.strict for b in p) for p in products]):
            total = plus(
                *(times(num(w), *(b.term for b in products[i])) for i, w in weights.items() if w)
            )
            task.script.apply("vacuous")
            zero = task.sub(Sign, NOUGHT, POSITIVE)
            zero.become(total)
            if zero.enclosed():
                return
            break
    raise Declined("The proof has a polynomial inequality that only Z3 settles.")


@follows("polynomial")
def polynomial(task: Task, guides: list[Derivation], *_: object) -> None:
    take_branches(task)
    if guard := first_guard(task.term):
        with suppress(Declined), task.attempt():
            absurd(task, most_degree=1)
            return
        tests = (sub.value for sub in walk(task.term) if sub.op == "if" and sub.args[0] is guard)
        signs = next(tests, NONNEGATIVE)
        task.script.apply("either", guard, signs, NOUGHT.value, checks=1)
        for side in (signs, ANY - signs):
            polynomial(task.assumed(Fact(guard, side)), [])
        return
    others = ANY - task.signs
    sides = (NEGATIVE, POSITIVE) if others == NONZERO else (others,)
    try:
        with task.attempt():
            for side in sides:
                task.script.apply("either", task.term, side, NOUGHT.value, checks=1)
                absurd(task.assumed(Fact(task.term, side)))
            task.script.apply("enclosure", [], checks=1)
    except Declined:
        if not _has_room(task):
            raise
        subdivide(task, [])


def _has_room(task: Task) -> bool:
    """Whether subdividing the closed box shows a strict sign."""
    box = {name: closed(task.context.box[name]) for name in sorted(task.term.names)}
    if task.signs == ZERO or not all(interval.is_bounded for interval in box.values()):
        return False
    try:
        cover(new_search(), Sign(tidy(task.term), Region(box), task.signs - ZERO), roomy=True)
    except Stuck:
        return False
    return True
