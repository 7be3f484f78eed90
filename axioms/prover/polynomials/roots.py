"""Getting rid of roots: by new variables, and by raising both sides to a power."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial

from flint import fmpq

from axioms.kernel.algebra import Polynomial, Ratio
from axioms.kernel.goals import Sign
from axioms.kernel.rules.registry import side_of
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, POSITIVE, ZERO
from axioms.kernel.terms import ONE, Term, add, mul, num
from axioms.prover import forms
from axioms.prover.polynomials.scatter import scatter
from axioms.prover.polynomials.system import System
from axioms.prover.state import Attempt, Proof, Search, Stuck

Then = Callable[[Sign], Proof]
_MOST_TERMS = 1500


def _by_roots(system: System, p: Polynomial) -> dict[tuple[int, ...], Polynomial]:
    """The parts of a polynomial, by the powers of the roots in them."""
    parts: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
    for powers, c in p.terms():
        parts.setdefault(tuple(int(powers[i]) for i in system.roots), {})[powers] = c
    return {key: p.context().from_dict(part) for key, part in parts.items()}


def groups(system: System) -> dict[tuple[int, ...], Term]:
    """The term, turned to be ≥ 0, as addends that each have one product of roots.

    They are as written, if that is how the term is. Otherwise they are of its normal form.
    """
    algebra, (top, bottom), goal = system.algebra, system.ratio, system.goal
    written: dict[tuple[int, ...], list[Term]] = {}
    for addend in forms.addends(goal.term * side_of(goal)):
        above, below = algebra.of(addend)
        keys = list(_by_roots(system, above))
        if len(keys) != 1 or (not below.is_one() and system.atoms_of(below) & algebra.roots.keys()):
            break
        written.setdefault(keys[0], []).append(addend)
    else:
        return {key: add(*addends) for key, addends in written.items()}
    if len(top) > _MOST_TERMS:
        raise Stuck(goal)

    def spelled(p: Polynomial) -> Term:
        common = p.term_content()
        below = forms.factors_of(algebra, Ratio(bottom**0, bottom))
        return mul(algebra.term(common), algebra.term(p / common), *(t**k for t, k in below))

    return {key: spelled(part) for key, part in _by_roots(system, top).items()}


def _splits(system: System) -> Iterator[tuple[Term, Term, int]]:
    """Two parts of the term, and a power of both that leaves fewer roots."""
    found, degrees = groups(system), [system.algebra.roots[i][1] for i in system.roots]
    if len(found) == 2:
        (first, left), (second, right) = found.items()
        shares = (fmpq(a - b, k) for a, b, k in zip(first, second, degrees, strict=True))
        power = math.lcm(*(int(share.q) for share in shares))
        squares = (system.polynomial(left**2 - right**2) for _ in range(power > 2))
        known = [each.polynomial for each in system.conditions]
        # A condition may speak of the squares, though they still have roots.
        is_known = any(p and (p % q).is_zero() for p in squares for q in known)
        yield left, right, 2 if is_known else power
        return
    inner = {i for root in system.roots for i in system.atoms_of(system.algebra.roots[root][0])}
    seen = []
    for place, degree in enumerate(degrees):
        odd = {key for key in found if key[place] % 2}
        if degree % 2 == 0 and system.roots[place] not in inner and odd not in seen:
            seen.append(odd)
            if 0 < len(odd) < len(found):
                left = add(*(found[key] for key in odd))
                yield left, add(*(found[key] for key in found if key not in odd)), 2


def by_powers(search: Search, system: System, then: Then) -> Proof:
    """A + B ≥ 0 if A ≥ 0 and A² ≥ B². Where that asks too much, B ≥ 0 is a case of its own."""
    goal, sign = system.goal, side_of(system.goal)
    points = scatter(goal.region, goal.term.names)
    search.burn(2 + len(system.ratio.top) / 20, goal)

    def raised(large: Term, small: Term, k: int, goal: Sign) -> Proof:
        sides = (large, -small) if sign > 0 else (-small, large)
        return search.by(goal, "powers", *sides, k, last=then)

    def in_cases(large: Term, small: Term, k: int) -> Proof:
        step = ("cases", small, (NONNEGATIVE, NEGATIVE))
        easy, hard = search.apply(goal, *step)[-2:]
        assert isinstance(hard, Sign)
        search.remember(hard, raised(large, small, k, hard))
        search.remember(easy, search.by(easy, "decomposition", ONE, (large, small)))
        return search.by(goal, *step)

    plain: list[Attempt] = []
    cased: list[Attempt] = []
    for first, second, k in _splits(system):
        pairs = [(first, second), (second, first)]
        for large, small in pairs[:: -1 if points.signs(first) == NEGATIVE else 1]:
            if k % 2 or -1 not in points.signs(large):
                if k % 2 == 0 and -1 not in points.signs(small):
                    plain.append(partial(search.by, goal, "decomposition", ONE, (large, small)))
                elif k % 2 or -1 not in points.signs(large - small):
                    plain.append(partial(raised, large, small, k, goal))
                else:
                    cased.append(partial(in_cases, large, small, k))
                break
    return search.first(goal, (plain or cased)[:2], 0.8)


def by_powers_of_conditions(search: Search, system: System, then: Then) -> Proof:
    """A condition A ≥ B with both sides ≥ 0 gives Aᵏ ≥ Bᵏ, which may have no roots."""
    goal, region = system.goal, system.goal.region
    for index, (fact, signs) in enumerate(region.facts):
        if len(signs - ZERO) != 1 or fact.branching:
            continue
        own = System(Sign(fact, region, signs))
        for first, second, k in _splits(own) if own.roots and len(groups(own)) == 2 else ():
            large, small = (first, -second) if -1 not in region.signs(first) else (second, -first)
            lemma = Sign(large**k - small**k, region, POSITIVE | (signs & ZERO))
            cofactor = add(*(large**i * small ** (k - 1 - i) for i in range(k)))
            addend = forms.product([(num(side_of(own.goal)), 1), (fact, 1), (cofactor, 1)])
            search.remember(lemma, search.by(lemma, "decomposition", ONE, (addend,)))
            kept = tuple(i for i in range(len(region.facts) + 1) if i != index)
            last = partial(_forgetting, search, kept, then)
            return search.by(goal, "lemmas", (lemma.term,), (lemma.signs,), last=last)
    raise Stuck(goal)


def _forgetting(search: Search, kept: tuple[int, ...], then: Then, goal: Sign) -> Proof:
    return search.by(goal, "forget", kept, last=then)


def by_equal_powers(search: Search, goal: Sign) -> Proof:
    """An equation between two products of roots follows from one between their powers."""
    system = System(Sign(goal.term, goal.region, NONNEGATIVE))
    for left, right, k in _splits(system) if system.roots else ():
        if -1 in scatter(goal.region, goal.term.names).signs(left):
            left, right = right, left
        return search.by(goal, "powers", left, -right, k)
    raise Stuck(goal)
