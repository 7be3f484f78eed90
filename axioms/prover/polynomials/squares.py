"""Signs from an identity: weighted squares times the bounds, and multiples of the equations."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, groupby
from typing import NamedTuple

from flint import fmpq

from axioms.kernel.algebra import Polynomial
from axioms.kernel.clock import TooLarge, tick
from axioms.kernel.goals import Sign
from axioms.kernel.signs import ANY, NONNEGATIVE, POSITIVE
from axioms.kernel.terms import NOUGHT, ONE, Term, add, is_integer, num, walk
from axioms.prover import forms
from axioms.prover.polynomials import programs
from axioms.prover.polynomials.system import Known, System, content, is_homogeneous
from axioms.prover.state import Proof, Search, Stuck


class Addend(NamedTuple):
    """The square of `base`, times some bounds."""

    base: Polynomial
    bounds: tuple[Known, ...] = ()

    @property
    def polynomial(self) -> Polynomial:
        return math.prod((bound.polynomial for bound in self.bounds), start=self.base**2)

    @property
    def strict(self) -> bool:
        return self.base.is_constant() and all(bound.strict for bound in self.bounds)


class Identity(NamedTuple):
    """The target as Σ weight·addend + Σ cofactor·equation, a strict addend first if it has one."""

    addends: list[tuple[fmpq, Addend]]
    multiples: list[tuple[Polynomial, Known]]

    @property
    def length(self) -> float:
        """About how many symbols it takes."""
        parts = [p for _, a in self.addends for p in (a.base, *(b.polynomial for b in a.bounds))]
        parts += [cofactor for cofactor, _ in self.multiples]
        numbers = [*(c for p in parts for c in p.coeffs()), *(w for w, _ in self.addends)]
        return sum(1 + (c.height_bits() - 1) * 0.6 for c in numbers)

    def terms(self, system: System) -> tuple[Term, ...]:
        parts: dict[tuple[Term, int], list[Term]] = {}
        for index, (weight, (base, bounds)) in enumerate(self.addends):
            size = content(base) * (1 if base.leading_coefficient() > 0 else -1)
            powers = [(t, len(list(same))) for t, same in groupby(b.term for b in bounds)]
            # A square that occurs with several products of atoms is written once.
            is_shared = len(base) > 1 and all(len(bound.polynomial) == 1 for bound in bounds)
            factor = forms.product([(num(weight * size**2), 1), *powers])
            key = system.term(base / size), -1 if is_shared else index
            parts.setdefault(key, []).append(factor)
        found = []
        for (base, _), factors in parts.items():
            factor = add(*factors) if factors[1:] else factors[0]
            inner = factor.args if factor.op == "mul" else (factor,)
            found.append(forms.product([*((t, 1) for t in inner), (base, 2)]))
        for cofactor, equation in self.multiples:
            if equation.term is not NOUGHT:
                found.append(forms.product([(system.term(cofactor), 1), (equation.term, 1)]))
        return tuple(found) or (NOUGHT,)


def monomials(system: System, degrees: Sequence[int]) -> list[Polynomial]:
    one, gens = system.ring.constant(1), system.ring.gens()
    if sum(math.comb(len(gens) + k - 1, k) for k in degrees if k >= 0) > 2000:
        raise TooLarge
    choices = (c for k in degrees if k >= 0 for c in combinations_with_replacement(gens, k))
    return [math.prod(choice, start=one) for choice in choices]


class Ansatz:
    """What an identity of some degree may be made of. A form needs only forms of its degree,
    where that is so of the conditions too."""

    def __init__(self, system: System, target: Polynomial, degree: int) -> None:
        self.system, self.target, self.degree = system, target, degree
        self.equations = [*system.equations, *system.relations]
        self.bounds = [*system.ends, *system.conditions]
        if system.equations and not target.is_constant() and is_homogeneous(target):
            is_needed = system.is_scaled or all(
                is_homogeneous(e.polynomial) for e in self.equations
            )
            self.equations = self.equations if is_needed else system.relations
        others = (known.polynomial for known in (*self.bounds, *self.equations))
        self.graded = not target.is_constant() and all(map(is_homogeneous, (target, *others)))

    def degrees(self, most: int) -> range:
        return range(most if self.graded else 0, most + 1)

    def free(self) -> list[tuple[Polynomial, Known]]:
        return [
            (monomial, equation)
            for equation in self.equations
            for monomial in monomials(
                self.system, self.degrees(self.degree - equation.polynomial.total_degree())
            )
        ]

    def products(self, most: int) -> list[tuple[int, tuple[Known, ...]]]:
        """The products of bounds, each after its degree."""
        found: list[tuple[int, tuple[Known, ...]]] = [(0, ())]
        for bound in self.bounds:
            step = max(1, int(bound.polynomial.total_degree()))
            found += [
                (degree + k * step, (*others, *[bound] * k))
                for degree, others in found
                for k in range(1, (self.degree - degree) // step + 1)
            ]
            if len(found) > most:
                raise TooLarge
        return found

    def bases(self, most: int) -> Iterator[Polynomial]:
        """Monomials, sums and differences of two, and what the goal itself suggests."""
        system = self.system
        signed = [system.goal.region.signs(atom) <= NONNEGATIVE for atom in system.atoms]
        plain = monomials(system, range(self.degree // 2 + 1))
        if len(plain) ** 2 > 8 * most:
            raise TooLarge
        free = [{i for i, s in enumerate(signed) if m.degrees()[i] and not s} for m in plain]
        yield from (m for m, own in zip(plain, free, strict=True) if own or m.is_one())
        for (p, own), (q, other) in combinations(zip(plain, free, strict=True), 2):
            is_bound = any(k and s for k, s in zip(p.gcd(q).degrees(), signed, strict=False))
            if not is_bound and (not self.graded or p.total_degree() == q.total_degree()):
                yield from (q - p, q + p) if own or other else (q - p,)
        for term in (system.goal.term, *(fact for fact, _ in system.goal.region.facts)):
            for sub in walk(term):
                is_square = sub.op == "pow" and is_integer(sub.args[1]) and sub.args[1].value > 1
                if is_square and sub.args[0].op == "add" and (p := system.polynomial(sub.args[0])):
                    yield p
        yield from completed(self.target)

    def addends(self, most: int) -> list[Addend]:
        products, found = self.products(most), []
        for base in self.bases(most):
            tick()
            wanted = self.degrees(self.degree - 2 * base.total_degree())
            found += [Addend(base, bounds) for degree, bounds in products if degree in wanted]
            if len(found) > most:
                raise TooLarge
        return found

    def solve(self, addends: list[Addend]) -> Identity | None:
        """An identity from these addends, with the weight on short ones."""
        columns, free = [addend.polynomial for addend in addends], self.free()
        multiples = [monomial * equation.polynomial for monomial, equation in free]
        costs = [1 + len(a.base) + sum(len(b.polynomial) for b in a.bounds) / 2 for a in addends]
        weights = programs.cheapest(self.target, columns, costs, multiples)

        def has_strict() -> bool:
            return any(addends[i].strict for i in weights or () if i < len(addends))

        if weights and self.system.strict and not has_strict():
            costs = [-1 if addend.strict else 1e-4 for addend in addends]
            weights = programs.cheapest(self.target, columns, costs, multiples)
        if not weights or (self.system.strict and not has_strict()):
            return None
        chosen = [(w, addends[i]) for i, w in weights.items() if i < len(addends)]
        chosen.sort(key=lambda pair: self.system.strict and not pair[1].strict)
        cofactors = [self.target * 0 for _ in self.equations]
        for index, weight in weights.items():
            if index >= len(addends):
                monomial, equation = free[index - len(addends)]
                cofactors[self.equations.index(equation)] += monomial * weight
        pairs = zip(cofactors, self.equations, strict=True)
        return Identity(chosen, [pair for pair in pairs if not pair[0].is_zero()])


def completed(quadratic: Polynomial) -> Iterator[Polynomial]:
    """The bases of the squares that come of completing them, one variable after another."""
    for index in range(len(quadratic.degrees())) if quadratic.total_degree() == 2 else ():
        slope = quadratic.derivative(index)
        if (curvature := slope.derivative(index).leading_coefficient()) > 0:
            quadratic = quadratic - slope**2 / (2 * curvature)
            yield slope / curvature


def short_identity(search: Search, system: System, extra: int, most: int) -> Identity | None:
    """By a linear program with at most so many addends, of a degree `extra` above the least."""
    target = system.cleared[0]
    ansatz = Ansatz(system, target, max(1, int(target.total_degree())) + extra)
    if ansatz.graded and extra:
        return None
    addends = ansatz.addends(most)
    search.burn(1 + len(addends) / 50, system.goal)
    return ansatz.solve(addends)


def by_identity(search: Search, system: System, identity: Identity | None) -> Proof:
    if identity is None:
        raise Stuck(system.goal)
    return search.by(system.goal, "decomposition", system.cleared[1], identity.terms(system))


def _absurd(search: Search, goal: Sign, most: int) -> Proof:
    """Show that the region is empty: a sum of its bounds' products is 0, though one is > 0."""
    if goal.region.enclose(NOUGHT) is None:
        return [("enclose", 64)]
    system = System(absurd := Sign(NOUGHT, goal.region, POSITIVE))
    one = system.ring.constant(1)
    for degree in range(1, 5):
        ansatz = Ansatz(system, one, degree)
        addends, free = ansatz.addends(most), ansatz.free()
        search.burn(1 + len(addends) / 50, goal)
        # The strict addends' weights add up to 1, which a monomial of its own keeps count of.
        mark = system.ring.gens()[0] ** (degree + 1)
        columns = [a.polynomial + mark if a.strict else a.polynomial for a in addends]
        multiples = [monomial * equation.polynomial for monomial, equation in free]
        costs = [len(a.base) + len(a.bounds) for a in addends]
        if weights := programs.cheapest(mark, columns, costs, multiples):
            chosen = [(w, addends[i]) for i, w in weights.items() if i < len(addends)]
            chosen.sort(key=lambda pair: not pair[1].strict)
            rest = [(i - len(addends), w) for i, w in weights.items() if i >= len(addends)]
            identity = Identity(chosen, [(free[i][0] * w, free[i][1]) for i, w in rest])
            step = ("decomposition", ONE, identity.terms(system))
            return [("empty",), *search.by(absurd, *step)]
    raise Stuck(goal)


def by_contradiction(search: Search, goal: Sign, most: int) -> Proof:
    """The failure of the claim is one more bound, by which the others may be multiplied."""
    if not goal.term.names:
        return _absurd(search, goal, most)
    step = ("cases", goal.term, (ANY - goal.signs, goal.signs))
    failing = search.apply(goal, *step)[-2]
    assert isinstance(failing, Sign)
    search.remember(failing, _absurd(search, failing, most))
    return search.by(goal, *step)
