"""Terms as written: nothing cancels, so that every part's domain is still checked."""

from collections.abc import Callable

from flint import fmpq

from axioms.kernel.signs import RELATIONS
from axioms.kernel.terms import HALF, MINUS_ONE, NOUGHT, ONE, Term, node, num

TWO = num(2)


def plus(*terms: Term) -> Term:
    return node("add", terms) if terms[1:] else terms[0] if terms else NOUGHT


def times(*terms: Term) -> Term:
    return node("mul", terms) if terms[1:] else terms[0] if terms else ONE


def opposite(term: Term) -> Term:
    return times(MINUS_ONE, term)


def minus(first: Term, second: Term) -> Term:
    return plus(first, opposite(second))


def raised(base: Term, exponent: Term | int | fmpq) -> Term:
    return node("pow", (base, exponent if isinstance(exponent, Term) else num(exponent)))


def quotient(top: Term, bottom: Term) -> Term:
    return times(top, raised(bottom, -1))


def sqrt(term: Term) -> Term:
    return raised(term, HALF)


def largest(*terms: Term) -> Term:
    half = len(terms) // 2
    return node("max", (largest(*terms[:half]), largest(*terms[half:]))) if half else terms[0]


def least(*terms: Term) -> Term:
    return opposite(largest(*map(opposite, terms)))


def where(guard: Term, relation: str, then: Term, otherwise: Term) -> Term:
    """`then` where the guard stands in this relation to 0."""
    return node("if", (guard, then, otherwise), RELATIONS[relation])


def only_where(needed: Term, relation: str, term: Term) -> Term:
    """The term, made undefined unless `needed` is > 0 or >= 0."""
    if needed.op == "num" and needed.value > 0:
        return term
    return plus(term, times(NOUGHT, {">": log, ">=": sqrt}[relation](needed)))


def applying(function: str) -> Callable[[Term], Term]:
    return lambda u: node(function, (u,))


exp, log, absolute = applying("exp"), applying("log"), applying("abs")
