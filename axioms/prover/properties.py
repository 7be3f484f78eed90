"""Proofs of Shah and Zhou's properties: finding the ε of Axiom 1 and the g of P2."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from flint import fmpq

from axioms.errors import InputError, InvalidCertificate
from axioms.kernel.calculus import derivative
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import Has
from axioms.kernel.intervals import INFINITY
from axioms.kernel.regions import Region
from axioms.kernel.rules.convexity import cells
from axioms.kernel.rules.properties import gain
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, POSITIVE
from axioms.kernel.terms import (
    BRANCHES,
    HALF,
    NOUGHT,
    Term,
    add,
    branch,
    first_guard,
    resolve,
    sides,
    tidy,
    var,
    walk,
)
from axioms.prover import forms
from axioms.prover.guesses.numeric import (
    PRECISIONS,
    Samples,
    centre,
    ladder,
    signs_at,
    simplest,
    value_at,
    width,
)
from axioms.prover.state import Attempt, Point, Proof, Search


def prove_property(search: Search, goal: Has) -> Proof:
    if goal.name in ("p1", "axiom2"):
        return search.by(goal, "falls_in_x" if goal.name == "p1" else "flat_at_zero")
    attempts = _epsilons(search, goal) if goal.name == "axiom1" else _thresholds(search, goal)
    return search.first(goal, attempts)


def _epsilons(search: Search, goal: Has) -> Iterator[Attempt]:
    difference, place = gain(goal.term), centre(goal.region)

    def plausible(size: fmpq) -> bool:
        near, far = size / 1000, size * fmpq(99, 100)
        return all(
            sign in signs_at(difference, place | {"x": x, "w": w}, PRECISIONS[:3])
            for distance, w in ((far, far), (near, far), (far, near))
            for x, sign in ((distance, 1), (1 - distance, -1))
        )

    sizes = [size for size in ladder(16) if size <= goal.region.box["w"].high]
    start = next((i for i, size in enumerate(sizes) if plausible(size)), len(sizes))
    for size in sizes[start : start + 2 + search.effort]:
        yield partial(search.by, goal, "epsilon", size)
    yield partial(search.by, goal, "corners")
    yield partial(search.by, goal, "proposition_2")


def _thresholds(search: Search, goal: Has) -> Iterator[Attempt]:
    # What does not depend on w has no bearing on P2.
    addends = goal.term.args if goal.term.op == "add" else (goal.term,)
    loss = add(*(addend for addend in addends if "w" in addend.names))
    inner = goal.region.interior({"x", "w"})
    if g := _explicit(loss, inner):
        yield partial(search.by, goal, "threshold", g)
    pieces, guards = _pieces(loss, inner)
    levels = [derivative(piece, "w") for piece in pieces] + guards + [-guard for guard in guards]
    for level in levels[:6]:
        if {"x"} <= level.names and not level.branching:
            yield partial(search.by, goal, "turning", level)
    if 0 < len(pieces) <= 8:
        top = goal.region.box["w"].high
        room = (var("w") + 1) ** -2 if top is INFINITY else (-var("w") / top + 1) ** 2
        for gap in (HALF**10, room / 1000):
            yield partial(search.by, goal, "crossing", _slope_by_pieces(loss), -gap + 1)


def _slope_by_pieces(loss: Term) -> Term:
    if guard := first_guard(loss):
        above, below = (_slope_by_pieces(resolve(loss, guard, s)) for s in (POSITIVE, NEGATIVE))
        return branch(guard, POSITIVE, above, below)
    return derivative(loss, "w")


def _pieces(loss: Term, region: Region) -> tuple[list[Term], list[Term]]:
    """The pieces of a loss that some sample lies in, and its guards."""
    try:
        found = cells(loss)
    except InvalidCertificate:
        return [], []
    met = [c for c in found if not c.path or Samples(region.assuming(c.path), NOUGHT).inside.any()]
    guards = dict.fromkeys(guard for cell in met for guard, _ in cell.path)
    return list(dict.fromkeys(cell.piece for cell in met)), list(guards)


def _explicit(loss: Term, region: Region) -> Term | None:
    """A g at which the loss turns for a few values of w, in pieces if the loss is so in w."""
    for g in _candidates(loss, region):
        if _turns_at(loss, g, region):
            return g
    for top in walk(loss):
        guard = sides(top)[0] if top.op in BRANCHES else NOUGHT
        if "w" in guard.names and "x" not in guard.names and not guard.branching:
            halves = [
                (resolve(loss, guard, s), region.assume(guard, s)) for s in (POSITIVE, NEGATIVE)
            ]
            found = [_explicit(*half) for half in halves if half[1].enclose(NOUGHT)]
            if not found or found[0] is None or found[-1] is None:
                return None
            return branch(guard, NONNEGATIVE, found[0], found[-1])
    return None


def _candidates(loss: Term, region: Region) -> Iterator[Term]:
    yield HALF
    pieces, levels = _pieces(loss, region)
    for piece in pieces[:8]:
        try:
            levels += [f for f, k in forms.factored(derivative(piece, "w"), region) if k > 0]
        except TooLarge:
            continue
    exponents = [sub.args[0] for sub in walk(loss) if sub.op == "exp"][:4]
    levels += forms.arguments(loss) + [a - b for a, b in combinations(exponents, 2)]
    for level in dict.fromkeys(levels):
        if any(name == "x" for name, _, _ in forms.solutions(level)) and (g := _solved(level)):
            yield g
    yield from _fitted_line(pieces, region)


def _fitted_line(pieces: list[Term], region: Region) -> Iterator[Term]:
    """The line through two points where ∂L/∂w is 0, should the zero not show in any factor."""
    interval = region.box["w"]
    ws = [interval.low + min(width(interval), fmpq(1)) * fmpq(k, 5) for k in (1, 3)]
    for piece in pieces[:2]:
        slope, roots = derivative(piece, "w"), []
        for w in ws:
            low, high = fmpq(1, 4), fmpq(1)
            for _ in range(44):
                x = (low + high) / 2
                rises = (value_at(slope, centre(region) | {"x": x, "w": w}, 64) or 0) > 0
                low, high = (x, high) if rises else (low, x)
            roots.append(low)
        steepness = (roots[1] - roots[0]) / (ws[1] - ws[0])
        margin = fmpq(1, 10**10)
        a, b = (simplest(v - margin, v + margin) for v in (steepness, roots[0] - steepness * ws[0]))
        if max(a.q, b.q) < 2000:
            yield var("w") * a + b


def _solved(level: Term) -> Term | None:
    """The x at which a term that is linear in x vanishes, as SymPy solves it."""
    import sympy

    from axioms.atoms.symbolic import is_modest, symbol, to_sympy
    from axioms.syntax.from_sympy import to_term

    if not is_modest(level):
        return None
    unknown, root = sympy.solve_linear(to_sympy(level), symbols=[symbol("x")])
    try:
        return tidy(to_term(root)) if unknown == symbol("x") else None
    except InputError:
        return None


def _turns_at(loss: Term, g: Term, region: Region) -> bool:
    interval, place = region.box["w"], centre(region)
    span = min(width(interval), fmpq(3))

    def rises(point: Point) -> bool | None:
        later = point | {"w": point["w"] + span / 10**24}
        before, after = value_at(loss, point, 512), value_at(loss, later, 512)
        return None if before is None or after is None else after > before

    for fraction in (fmpq(1, 7), fmpq(8, 13), fmpq(16, 17)):
        place["w"] = interval.low + span * fraction
        x, margin = value_at(g, place), fmpq(1, 10**9)
        if x is None or not fmpq(1, 2) - margin <= x < 1:
            return False
        if [rises(place | {"x": x + side * margin}) for side in (-1, 1)] != [True, False]:
            return False
    return True
