"""Which algebra to try on an inequality, and in what order. Shorter proofs come first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from axioms.kernel.algebra import Polynomial
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import Sign
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO
from axioms.kernel.terms import first_guard, resolve
from axioms.prover import forms
from axioms.prover.polynomials import (
    constraints,
    differences,
    gram,
    means,
    roots,
    squares,
    tangents,
)
from axioms.prover.polynomials.scatter import scatter, with_edges
from axioms.prover.polynomials.system import System, is_homogeneous
from axioms.prover.signs.bisection import with_lemmas
from axioms.prover.signs.factoring import by_factors
from axioms.prover.state import Attempt, Proof, Search, Stuck

Tries = Iterator[tuple[float, Attempt]]  # Each with its share of the fuel.
_SHORT = 45  # Symbols in an identity that is taken without a look for another proof.
_FEW, _MANY = 500, 3000  # Addends in a linear program.
_CLAIM_FUEL, _MOST_CHANGES = 4000, 8


def by_algebra(search: Search, goal: Sign, changes: int = 0, *, thorough: bool = True) -> Proof:
    """`changes` counts the steps that led here. Large programs are solved only if `thorough`."""
    if goal.region.signs(goal.term) <= goal.signs:
        return [("enclose", 64)]
    terms = (goal.term, *(fact for fact, _ in goal.region.facts))
    for guard in filter(None, map(first_guard, terms)):  # Such as that of √(u²) = |u|.
        for known in (
            each for each in (NONNEGATIVE, NONPOSITIVE) if goal.region.signs(guard) <= each
        ):
            if all(resolve(term, guard, known) is term for term in terms):
                break
            again = partial(by_algebra, search, changes=changes, thorough=thorough)
            return search.by(goal, "cases", guard, (known,), last=again)
    if goal.term.branching or changes > _MOST_CHANGES:
        raise Stuck(goal)
    for fact, signs in goal.region.facts if 0 not in goal.signs else ():
        if signs == NONZERO and {-1, 1} <= goal.region.signs(fact) and fact.names & goal.term.names:
            return search.by(goal, "cases", fact, (NEGATIVE, POSITIVE))
    if goal.signs == NONZERO:
        sides = ((goal.term,), (POSITIVE,)), ((goal.term,), (NEGATIVE,))
        return search.first(goal, (partial(with_lemmas, search, goal, *each) for each in sides))
    if goal.signs == ZERO:
        both = (goal.term, goal.term), (NONNEGATIVE, NONPOSITIVE)
        attempts = [
            partial(roots.by_equal_powers, search, goal),
            partial(with_lemmas, search, goal, *both),
        ]
        return search.first(goal, attempts)
    system = System(goal)
    if system.ratio.top.is_zero() and 0 in goal.signs:
        return [("identity",)]
    search.burn(1 + len(system.ratio.top) / 100, goal)
    for share, attempt in _attempts(search, system, changes, thorough):
        with suppress(Stuck):
            return search.first(goal, [attempt], share)
    raise Stuck(goal)


def as_a_claim(search: Search, goal: Sign) -> Proof:
    """The statement's own inequality gets fuel of its own, since little else would prove it."""
    for part in with_edges(goal.region):
        if not scatter(part, goal.term.names).signs(goal.term) <= goal.signs:
            raise Stuck(goal)
    with search.granting(_CLAIM_FUEL * 3.0**search.effort):
        passes = (partial(by_algebra, search, goal, thorough=each) for each in (False, True))
        return search.first(goal, passes, 0.7)


def _attempts(search: Search, system: System, changes: int, thorough: bool) -> Tries:
    goal, then = system.goal, partial(by_algebra, search, changes=changes + 1, thorough=thorough)
    identity = None
    with suppress(TooLarge):
        identity = squares.short_identity(search, system, 0, _FEW)
    if identity and identity.length <= _SHORT:
        yield 1, partial(squares.by_identity, search, system, identity)
    if changes and not system.roots and _has_square(system.cleared[0]):
        yield 0.5, partial(by_factors, search, goal, 100)
    if system.roots:
        yield from ((0.7, each) for each in _without_roots(search, system, changes, then))
    if system.equations and system.relations and not system.roots:
        yield 0.7, partial(constraints.by_new_roots, search, system, then)
    if system.conditions and system.relations and not system.roots:
        yield 0.5, partial(roots.by_powers_of_conditions, search, system, then)
    if system.conditions and system.relations:
        yield 0.3, partial(squares.by_contradiction, search, goal, _FEW)
    if is_scaled := system.is_scaled:
        yield from ((0.6, each) for each in constraints.homogenisations(search, goal, then))
    if not system.relations and not (is_scaled and system.equations):
        yield 0.6, partial(differences.by_differences, search, system)
    if not system.roots and not changes:
        yield from ((0.5, each) for each in tangents.attempts(search, goal, then))
    if identity:
        yield 1, partial(squares.by_identity, search, system, identity)
    if system.equations and (is_scaled or not is_homogeneous(system.cleared[0])):
        yield from ((0.5, each) for each in constraints.eliminations(search, goal, then))
    if system.relations and not system.equations:
        yield 0.2, partial(differences.by_coefficients, search, goal, system)
    if thorough:
        yield from _programs(search, system)
    if thorough and not system.roots and not changes > 3:

        def last(gaps: Sign) -> Proof:
            return search.first(gaps, (each for _, each in _programs(search, System(gaps))))

        yield 0.9, partial(differences.in_differences, search, goal, last)


def _has_square(p: Polynomial) -> bool:
    """Such a factor puts equality on a whole surface, which no subdivision isolates."""
    return len(p) < _FEW and any(
        k > 1 and len(factor) > 1 for factor, k in p.factor_squarefree()[1]
    )


def _programs(search: Search, system: System) -> Tries:
    def by_program(extra: int) -> Proof:
        identity = squares.short_identity(search, system, extra, _MANY)
        return squares.by_identity(search, system, identity)

    def by_gram(extra: int) -> Proof:
        return squares.by_identity(search, system, gram.long_identity(search, system, extra))

    yield from ((0.5, partial(by_program, extra)) for extra in (0, 1))
    yield 0.5, partial(squares.by_contradiction, search, system.goal, _FEW)
    yield 0.5, partial(by_program, 2)
    yield from ((0.9, partial(by_gram, extra)) for extra in (0, 1, 2))


def _without_roots(
    search: Search, system: System, changes: int, then: roots.Then
) -> Iterator[Attempt]:
    goal, few = system.goal, False
    with suppress(Stuck):
        few = len(roots.groups(system)) <= 2
    bases = (system.algebra.term(system.algebra.roots[i][0]) for i in system.roots)
    plain = all(base.op in ("var", "num") for base in bases)
    if plain and (changes or not few):
        yield partial(constraints.by_new_roots, search, system, then)
    if few:
        yield partial(roots.by_powers, search, system, then)
    if plain and few and not changes:
        yield partial(constraints.by_new_roots, search, system, then)
    if not few and forms.is_algebraic(goal.term):
        yield from tangents.attempts(search, goal, then)
        is_hopeful = False
        for attempt in means.attempts(search, goal, then):
            is_hopeful = True
            yield attempt
        if is_hopeful:
            yield partial(constraints.by_opening, search, goal, then)
    if not few:
        yield partial(roots.by_powers, search, system, then)
    if not few and not plain:
        yield partial(constraints.by_new_roots, search, system, then)
