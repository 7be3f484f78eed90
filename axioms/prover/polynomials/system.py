"""A goal about a sign as polynomials: a target to be ≥ 0, bounds that are ≥ 0, and equations."""

from __future__ import annotations

import math
from functools import cached_property
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from axioms.kernel.algebra import GENERATORS, Algebra, Polynomial, factors
from axioms.kernel.cones import normal_forms
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import REALS, with_signs
from axioms.kernel.rules.registry import inside, side_of
from axioms.kernel.signs import NONZERO, ZERO
from axioms.kernel.terms import NOUGHT, ONE, Term, add, mul, node, num
from axioms.prover import forms
from axioms.prover.polynomials.scatter import scatter
from axioms.prover.signs.substitution import short_range


class Known(NamedTuple):
    """A polynomial, and a term for it whose enclosure shows its sign."""

    polynomial: Polynomial
    term: Term
    strict: bool = False


def content(p: Polynomial) -> fmpq:
    """The positive number by which to divide for whole coefficients with no common factor."""
    coefficients = p.coeffs()
    return fmpq(
        math.gcd(*(int(c.p) for c in coefficients)) or 1,
        math.lcm(*(int(c.q) for c in coefficients)),
    )


def is_homogeneous(p: Polynomial) -> bool:
    return len(set(map(sum, p.monoms()))) < 2


def relevant_facts(goal: Sign) -> list[tuple[Term, frozenset[int]]]:
    """Those that are linked to the goal's variables, directly or by others."""
    facts = [(t, s) for t, s in goal.region.facts if not t.branching and s != NONZERO]
    names = goal.term.names
    for _ in facts:
        names = names.union(*(fact.names for fact, _ in facts if fact.names & names))
    return [(fact, signs) for fact, signs in facts if fact.names & names or not names]


class System:
    """The polynomials are in the goal's atoms, such as x, √x and exp(x)."""

    def __init__(self, goal: Sign) -> None:
        self.goal, self.strict = goal, 0 not in goal.signs
        self.algebra = algebra = Algebra(goal.region)
        self._facts = relevant_facts(goal)
        terms = [goal.term * side_of(goal), *(fact for fact, _ in self._facts)]
        self.ratio, *self._ratios = normal_forms(algebra, terms)
        used = {i for r in (self.ratio, *self._ratios) for p in r for i in self.atoms_of(p)}
        for index in sorted(algebra.roots):
            used |= self.atoms_of(algebra.roots[index][0]) if index in used else set()
        self._indices = sorted(used, key=lambda i: (algebra.atoms[i].op != "var", -i))
        self._indices.sort(key=lambda i: str(algebra.atoms[i].value or "~"))
        self.atoms = [algebra.atoms[i] for i in self._indices]
        self.ring = fmpq_mpoly_ctx.get(("x", max(1, len(used))), "deglex")

    def atoms_of(self, p: Polynomial) -> set[int]:
        degrees = p.degrees()
        return {i for i in self.algebra.atoms if degrees[i] > 0}

    @cached_property
    def roots(self) -> list[int]:
        """The roots in the goal's numerator, by their places in the kernel's ring."""
        return sorted(self.atoms_of(self.ratio.top) & self.algebra.roots.keys())

    def own(self, p: Polynomial) -> Polynomial:
        """A polynomial of the kernel's large ring, in this small one."""
        rows = ((tuple(powers[i] for i in self._indices) or (0,), c) for powers, c in p.terms())
        return self.ring.from_dict(dict(rows))

    def polynomial(self, term: Term) -> Polynomial | None:
        top, bottom = self.algebra.of(term)
        is_ours = bottom.is_one() and self.atoms_of(top) <= set(self._indices)
        return self.own(top) if is_ours else None

    def term(self, p: Polynomial) -> Term:
        return add(
            *(
                mul(num(c), *(atom ** int(k) for atom, k in zip(self.atoms, powers, strict=False)))
                for powers, c in p.terms()
            )
        )

    def _cleared(self, top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Term]:
        """A positive multiplier that makes a quotient a polynomial, after that polynomial."""
        if bottom.is_one():
            return self.own(top), ONE
        region, (scale, found), parts = self.goal.region, factors(bottom), []
        for factor, k in found:
            size = content(factor)
            factor, scale = factor / size, scale * size**k
            term = self.algebra.term(factor)
            if len(signs := region.signs(term) - ZERO) > 1 and k % 2:
                signs = scatter(region, term.names).signs(term)
            if signs == {-1}:
                term, scale = -term, scale * (-1) ** k
            elif signs != {1} and k % 2:
                top, k = top * factor, k + 1
            parts.append((term, k))
        return self.own(top / scale), forms.product(parts)

    @cached_property
    def cleared(self) -> tuple[Polynomial, Term]:
        """The target, and the multiplier that makes it of the term or of minus the term."""
        return self._cleared(*self.ratio)

    def _fact(self, index: int) -> Known:
        fact, signs = self._facts[index]
        p, multiplier = self._cleared(*self._ratios[index])
        scale = (-1 if -1 in signs else 1) / content(p)
        if scale != 1:
            fact = fact * scale if fact.op == "add" else node("mul", (num(scale), fact))
        return Known(p * scale, forms.product([(fact, 1), (multiplier, 1)]), 0 not in signs)

    @cached_property
    def ends(self) -> list[Known]:
        """What the enclosures say of each atom."""
        found, region = [], self.goal.region
        for atom, generator in zip(self.atoms, self.ring.gens(), strict=False):
            interval = region.box[atom.value] if atom.op == "var" else short_range(atom, region)
            if any(isinstance(end, fmpq) and end.height_bits() > 400 for end in interval[:2]):
                interval = with_signs(interval.signs) if len(interval.signs) < 3 else REALS
            ends = [generator - e for e in interval[:1] if isinstance(e, fmpq)]
            ends += [e - generator for e in interval[1:2] if isinstance(e, fmpq)]
            needs = inside(atom, interval, region)
            found += [Known(p, n.term, 0 not in n.signs) for p, n in zip(ends, needs, strict=True)]
        return found

    @cached_property
    def conditions(self) -> list[Known]:
        return [self._fact(i) for i, (_, signs) in enumerate(self._facts) if signs != ZERO]

    @cached_property
    def is_scaled(self) -> bool:
        """Whether a condition that fixes the variables' scale seems to matter to the claim."""
        if all(is_homogeneous(known.polynomial) for known in (*self.equations, *self.conditions)):
            return False
        goal = self.goal
        return not scatter(goal.region.whole, goal.term.names).signs(goal.term) <= goal.signs

    @cached_property
    def equations(self) -> list[Known]:
        return [self._fact(i) for i, (_, signs) in enumerate(self._facts) if signs == ZERO]

    @cached_property
    def relations(self) -> list[Known]:
        """Such as (√x)² − x. The kernel's normal form knows them, and so their terms are 0."""
        roots = ((i, *root) for i, root in self.algebra.roots.items() if i in self._indices)
        return [Known(self.own(GENERATORS[i] ** k - base), NOUGHT) for i, base, k in roots]
