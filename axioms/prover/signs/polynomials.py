"""Signs by Z3, with each transcendental function as an unknown that we know something about."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from axioms.kernel import smt
from axioms.kernel.checker import Step
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import Sign
from axioms.kernel.signs import (
    ANY,
    NONNEGATIVE,
)
from axioms.kernel.terms import (
    ONE,
    Term,
    apply,
    coefficient,
    mul,
    replace,
    walk,
)
from axioms.prover import forms
from axioms.prover.guesses.numeric import nearby
from axioms.prover.polynomials.differences import by_coefficients
from axioms.prover.polynomials.tactics import by_algebra
from axioms.prover.signs.bisection import refuse_at
from axioms.prover.state import Proof, Search, Stuck

_WORK = 25_000  # Of Z3's steps. The later ones, on long algebraic numbers, cost far more.
_FUEL = 400  # For a proof by algebra of what Z3 has found true.

# Classical bounds on f(u), as terms that are ≥ 0. Each is proved where it is used.
_BOUNDS: dict[str, Callable[[Term, Term], list[Term]]] = {
    "exp": lambda u, f: [f - 1 - u, ONE - f * (ONE - u), f - 1 - u - u**2 / 2 - u**3 / 6],
    "log": lambda u, f: [u - 1 - f, u * f - u + 1],
    "atan": lambda u, f: [u * (u - f), u * (f * (u**2 + 1) - u)],
    "tanh": lambda u, f: [u * (u - f), u * f],
    "erf": lambda u, f: [u * f],
    "sinh": lambda u, f: [u * (f - u)],
    "cosh": lambda u, f: [f - 1 - u**2 / 2],
    "sin": lambda u, f: [u**2 - f**2],
    "cos": lambda u, f: [f - 1 + u**2 / 2],
}


def by_z3(search: Search, goal: Sign, patience: int = 1) -> Proof:
    """Z3 answers at once or hardly ever, so it gets little work. Where it finds the claim true,
    its word is taken only if no proof by algebra is found."""
    work = patience * _WORK * 2**search.effort
    answer, model = smt.solve(goal.term, ANY - goal.signs, goal.region, work)
    if answer == "unsat":
        with suppress(Stuck, TooLarge, ArithmeticError), search.granting(_FUEL):
            return by_algebra(search, goal)
        return [("polynomial",)]
    if answer == "unknown" and patience > 1 and not search.at_top:
        with suppress(Stuck, TooLarge, ArithmeticError), search.allowing(search.fuel / 2):
            return by_algebra(search, goal, thorough=search.effort > 0)
    search.out_of_budget |= answer == "unknown"
    search.burn(work / 2500 if answer == "unknown" else 4, goal)
    if answer == "sat":
        place = next(nearby(goal.region, model))
        refuse_at(goal, place)
        if forms.is_algebraic(goal.term):
            raise Stuck(goal, place)  # The model may be irrational, and still shows where to look.
    raise Stuck(goal)


def by_classical_bounds(search: Search, goal: Sign) -> Proof:
    """Z3 again, knowing such bounds as exp(u) ≥ 1 + u. They reach where a box is unbounded."""
    atoms = [sub for sub in walk(goal.term) if sub.op in _BOUNDS and sub.names]
    bounds = tuple(bound for atom in atoms for bound in _BOUNDS[atom.op](atom.args[0], atom))
    if not 0 < len(atoms) <= 3 or search.depth > 1 or goal.term in bounds:
        raise Stuck(goal)
    step = ("lemmas", bounds, (NONNEGATIVE,) * len(bounds))
    informed: Sign = search.apply(goal, *step)[-1]  # type: ignore[assignment]
    proof = by_z3(search, informed, 2)
    search.depth += 2
    try:
        return search.by(goal, *step, last=lambda _: proof)
    finally:
        search.depth -= 2


def by_tangent_bounds(search: Search, goal: Sign) -> Proof:
    """The coefficients may show the sign once exp(x) is written as 1 + x plus a term ≥ 0."""
    products = {}
    for atom in (sub for sub in walk(goal.term) if forms.is_atom(sub)):
        parts = [coefficient(addend) for addend in forms.addends(atom.args[0])]
        if atom.op != "exp" or any(t.op != "var" or k.q != 1 for k, t in parts):
            raise Stuck(goal)
        products[atom] = mul(*(apply("exp", t) ** k for k, t in parts))
    new = replace(goal.term, products)
    bounds = tuple(_BOUNDS["exp"](t.args[0], t)[0] for t in walk(new) if t.op == "exp")
    steps: list[Step] = [("lemmas", bounds, (NONNEGATIVE,) * len(bounds))]
    steps[:0] = [("rewrite", goal.term, new)] * (new is not goal.term)
    informed: Any = goal
    for step in steps:
        informed = search.apply(informed, *step)[-1]
    search.remember(informed, by_coefficients(search, informed))
    return search.chain(goal, steps)
