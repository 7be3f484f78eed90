"""The sine and cosine of multiples of π/6 and π/4, which the normal form does not know."""

from __future__ import annotations

from flint import fmpq

from axioms.kernel.goals import Sign
from axioms.kernel.intervals import Interval
from axioms.kernel.signs import POSITIVE, ZERO
from axioms.kernel.terms import PI, Term, apply, coefficient, num, var, walk
from axioms.prover import forms
from axioms.prover.state import Proof, Search, Stuck


def _square_of_cosine(turns: fmpq, z: Term) -> tuple[fmpq, Term]:
    """cos²z at z = turns·π, and what it exceeds that by at any z, in a form that is plainly 0."""
    if turns.q == 4:
        return fmpq(1, 2), apply("cos", z * 2) / 2
    if turns.q == 3:
        return fmpq(1, 4), apply("sin", z * 3) / apply("sin", z) / 4
    return fmpq(3, 4), apply("cos", z * 3) / apply("cos", z) / 4


def by_special_values(search: Search, goal: Sign) -> Proof:
    """Put in the value of one, such as √3/2 for sin(π/3), from a formula for multiple angles."""
    region, (name,) = goal.region, forms.fresh(goal.region)
    for atom in (sub for sub in walk(goal.term) if sub.op in ("sin", "cos") and not sub.names):
        turns, unit = coefficient(atom.args[0])
        if unit is not PI or turns.q not in (3, 4, 6):
            continue
        square, excess = _square_of_cosine(turns, var(name))
        square, excess = (square, excess) if atom.op == "cos" else (1 - square, -excess)
        sign = 1 if region.signs(atom) == POSITIVE else -1
        value = num(square) ** fmpq(1, 2) * sign
        middle = turns * fmpq(355, 113)
        near = Interval(middle - fmpq(1, 8), middle + fmpq(1, 8))
        general = apply(atom.op, var(name)) ** 2 - square - excess
        step = ("generalise", general, name, atom.args[0], near)
        sides = (atom, value) if sign > 0 else (-value, -atom)
        same = Sign(atom - value, region, ZERO)
        search.remember(same, search.chain(same, [("powers", *sides, 2), step]))
        return search.by(goal, "rewrite", atom, value)
    raise Stuck(goal)
