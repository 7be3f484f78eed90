"""Difference substitution: order the variables, and write each as the next plus a gap ≥ 0."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, permutations

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_poly

from axioms.kernel.algebra import Algebra, Polynomial
from axioms.kernel.cones import Cone
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import with_signs
from axioms.kernel.rules.registry import side_of
from axioms.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, Signs, flipped
from axioms.kernel.terms import ONE, Term, primitive, substitute, var
from axioms.prover import forms
from axioms.prover.polynomials.constraints import New, changed
from axioms.prover.polynomials.system import Known, System
from axioms.prover.state import Proof, Search, Stuck

_DEEPEST, _MOST_FREE = 48, 4
Cut = tuple[int, int, fmpq]
Corners = list[list[fmpq]]  # Of a cone, in the first coordinates. The largest entry of each is 1.


def keeps(goal: Sign, moves: dict[str, Term]) -> bool:
    """Whether a permutation of the variables keeps the region and the term."""
    region = goal.region
    if any(region.box[name] != region.box[new.value] for name, new in moves.items()):
        return False

    def monic(term: Term, signs: Signs) -> tuple[Term, Signs]:
        scale, rest = primitive(term)
        return rest, signs if scale > 0 else flipped(signs)

    facts = {monic(*fact) for fact in region.facts}
    if any(monic(substitute(fact, moves), signs) not in facts for fact, signs in region.facts):
        return False
    return Algebra(region).of(substitute(goal.term, moves) - goal.term).top.is_zero()


def symmetry_of(goal: Sign) -> tuple[tuple[str, ...], bool] | None:
    """The most variables in which the goal is symmetric or, failing all of them, cyclic."""
    names, classes = sorted(goal.term.names), list[list[str]]()
    for name in names:
        same = (c for c in classes if keeps(goal, {name: var(c[0]), c[0]: var(name)}))
        if (found := next(same, None)) is None:
            classes.append(found := [])
        found.append(name)
    if len(classes) > 1 and len(names) > 2:
        rotation = dict(zip(names, map(var, [*names[1:], names[0]]), strict=True))
        if keeps(goal, rotation):
            return tuple(names), True
    largest = max(classes, key=len, default=[])
    return (tuple(largest), False) if len(largest) > 1 else None


def by_ordering(search: Search, goal: Sign, then: Callable[[Sign], Proof]) -> Proof:
    found = symmetry_of(goal)
    return search.by(goal, "symmetry", *found, last=then) if found else then(goal)


def _simplex(system: System) -> tuple[list[Known], list[Known]]:
    """Independent affine bounds that hem the region in closely, and the bounds that they leave."""
    one = system.ring.constant(1)
    units = [p.monoms()[0] for p in (*system.ring.gens(), one)]
    bounds = [Known(one, ONE, True), *system.ends, *system.conditions]
    affine = [bound for bound in bounds if bound.polynomial.total_degree() <= 1]

    def matrix(bounds: list[Known]) -> fmpq_mat:
        return fmpq_mat([[bound.polynomial[unit] for unit in units] for bound in bounds])

    chosen: list[Known] = []
    for bound in affine:
        chosen += [bound] * (matrix([*chosen, bound]).rank() > len(chosen))
    if len(chosen) < len(units):
        return chosen, []
    for _ in affine:
        rows = list(zip(affine, (matrix(affine) * matrix(chosen).inv()).tolist(), strict=True))
        # A bound that has one positive weight implies the coordinate that has it.
        cutting = [(bound, row) for bound, row in rows if min(row) < 0]
        better = [(bound, row) for bound, row in cutting if sum(w > 0 for w in row) == 1]
        if not better:
            break
        bound, row = better[-1]
        chosen[row.index(max(row))] = bound
    others = [bound for bound in bounds if bound.polynomial.total_degree() > 1]
    return chosen, [*(bound for bound, _ in cutting), *others]


def _corner(p: Polynomial, index: int) -> fmpq:
    powers = [0] * len(p.degrees())
    powers[index] = max(0, p.total_degree())
    return p[tuple(powers)]


def _zero_on(p: Polynomial, i: int, j: int) -> fmpq | None:
    """A simple ratio uᵢ/uⱼ at which a form is 0 on the edge between two corners."""
    degree, powers, coefficients = int(p.total_degree()), [0] * len(p.degrees()), []
    for k in range(degree + 1):
        powers[i], powers[j] = k, degree - k
        coefficients.append(p[tuple(powers)])
    if not coefficients or min(coefficients) >= 0 or max(coefficients) <= 0:
        return None
    roots = (root for root, _ in fmpq_poly(coefficients).roots() if root > 0)
    return next((root for root in roots if root.height_bits() < 40), None)


def _steepest(p: Polynomial, sign: int) -> tuple[int, int] | None:
    """The edge along which the coefficients in Bernstein's basis bend most, at the lowest one."""
    values = {}
    shift = max(0, max(map(fmpq.height_bits, p.coeffs()), default=0) - 500)
    for powers, c in p.terms():
        own = tuple(map(int, powers))
        values[own] = sign * float(c / 2**shift) * math.prod(map(math.factorial, own))
    lowest = min(values, key=values.__getitem__, default=None)
    if lowest is None or values[lowest] >= 0:
        return None

    def curvature(edge: tuple[int, int]) -> float:
        steps = ([(k == i) - (k == j) for k in range(len(lowest))] for i, j in permutations(edge))
        return sum(values.get(tuple(map(int.__add__, lowest, step)), 0) for step in steps)

    edges = combinations([i for i, k in enumerate(lowest) if k], 2)
    return max(edges, key=curvature, default=None)


class _Subdivision:
    """Cuts a cone until the coefficients settle each part."""

    def __init__(self, search: Search, goal: Sign, conditions: list[Known]) -> None:
        self.search, self.goal = search, goal
        self.allowed = [ANY - goal.signs, *(goal.region.signs(c.term) for c in conditions)]
        # Cuts never settle equality along a curved condition, so with conditions give up sooner.
        self.deepest = _DEEPEST // 3 * (1 + search.effort) if conditions else _DEEPEST
        self.sides = [side_of(goal), *[1] * len(conditions)]

    def cuts(self, cone: Cone, corners: Corners, depth: int = 0) -> Iterator[tuple[int, ...]]:
        self.search.burn(0.3 + sum(len(top) for top, _ in cone.quotients) / 150, self.goal)
        for index, signs in enumerate(self.allowed):
            if cone.excludes(index, signs):
                yield (index,)
                return
        if depth > self.deepest:
            raise Stuck(self.goal)
        i, j, ratio = self._cut(cone, corners)
        yield i, j, int(ratio.p), int(ratio.q)
        for half, (kept, moved) in zip(cone.halves(i, j, ratio), ((i, j), (j, i)), strict=True):
            between = [x * ratio + y for x, y in zip(corners[i], corners[j], strict=True)]
            scale = 1 if kept == i else ratio
            inner = [*corners[:moved], [x / scale for x in between], *corners[moved + 1 :]]
            yield from self.cuts(half, inner, depth + 1)

    def _cut(self, cone: Cone, corners: Corners) -> Cut:
        top, bottom = cone.quotients[0]
        places = range(len(corners))
        signs = [
            [_corner(p, i) * _corner(q, i) * sign for i in places]
            for (p, q), sign in zip(cone.quotients, self.sides, strict=True)
        ]
        sizes = [max(corner) for corner in corners]
        shapes = np.array([[float(x / s) for x in c] for c, s in zip(corners, sizes, strict=True)])
        used = [i for i in places if any(p.degrees()[i] > 0 for q in cone.quotients for p in q)]
        edges = sorted(combinations(used, 2), key=lambda e: -np.ptp(shapes[list(e)], axis=0).sum())
        failing = [i for i in places if signs[0][i] < 0]
        if not edges or any(all(row[i] > 0 for row in signs[1:]) for i in failing):
            raise Stuck(self.goal)
        for (p, _), row in zip(cone.quotients[1:], signs[1:], strict=True):
            crossing = [(i, j) for i, j in permutations(used, 2) if row[i] < 0 < row[j]]
            if crossing and p.total_degree() == 1:
                i, j = crossing[0]
                # The half beyond the bound must not touch it, unless the bound is strict.
                return i, j, -_corner(p, j) / _corner(p, i)
        for i, j in edges:
            if (ratio := _zero_on(top, i, j)) is not None:
                return i, j, ratio
        sign = 1 if sum(bottom.coeffs()) > 0 else -1
        edge = None if failing else _steepest(top, sign * self.sides[0]) or _steepest(bottom, sign)
        if edge is None and len(signs) == 1:
            raise Stuck(self.goal)
        i, j = edge or edges[0]
        return i, j, sizes[j] / sizes[i]


def by_coefficients(search: Search, goal: Sign, system: System | None = None) -> Proof:
    """An atom that has no bound is first split at 0."""
    if goal.region.signs(goal.term) <= goal.signs:
        return [("enclose", 64)]
    system = system or System(goal)
    chosen, others = _simplex(system)
    if missing := len(system.atoms) + 1 - len(chosen):
        free = [atom for atom in system.atoms if goal.region.signs(atom) == ANY]
        if not free or missing > _MOST_FREE:
            raise Stuck(goal)
        step = ("cases", free[-1], (NEGATIVE, NONNEGATIVE))
        for half in search.apply(goal, *step)[-2:]:
            assert isinstance(half, Sign)
            search.remember(half, search.known(half) or by_coefficients(search, half))
        return search.by(goal, *step)
    coordinates = tuple(bound.term for bound in chosen)
    conditions = tuple(bound.term for bound in others)
    if (cone := Cone.of((goal.term, *conditions), coordinates, goal.region)) is None:
        raise Stuck(goal)
    corners = [[fmpq(int(i == j)) for j in range(len(chosen))] for i in range(len(chosen))]
    cuts = tuple(_Subdivision(search, goal, others).cuts(cone, corners))
    return search.by(goal, "coefficients", coordinates, conditions, cuts)


def by_differences(search: Search, system: System) -> Proof:
    goal = system.goal

    def then(ordered: Sign) -> Proof:
        return by_coefficients(search, ordered, system if ordered is goal else None)

    return by_ordering(search, goal, then)


def in_differences(search: Search, goal: Sign, then: Callable[[Sign], Proof]) -> Proof:
    """Order the variables, and make new ones of the gaps, for a proof that needs squares too."""
    if not (found := symmetry_of(goal)):
        raise Stuck(goal)
    names, cyclic = found
    values, new = {names[-1]: var(names[-1])}, {}
    fresh = forms.fresh(goal.region, len(names) - 1)
    for index, gap in reversed(list(enumerate(fresh))):
        below = names[-1 if cyclic else index + 1]
        values[names[index]] = values[below] + var(gap)
        new[gap] = New(var(names[index]) - var(below), with_signs(NONNEGATIVE))
    del values[names[-1]]
    last = partial(changed, search, values=values, new=new, then=then)
    return search.by(goal, "symmetry", *found, last=last)
