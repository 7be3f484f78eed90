"""The kernel's terms as the library's `term`, and the library's operations on them.

Nothing here simplifies. Each function mirrors one in the library, so that the writer of a proof
knows what Coq's goal is.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from flint import fmpq

from axioms.atoms import FORMS
from axioms.atoms.record import Coq
from axioms.atoms.written import minus, opposite, plus, times
from axioms.kernel.intervals import Infinity, Interval
from axioms.kernel.signs import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Signs,
)
from axioms.kernel.terms import MINUS_ONE, NOUGHT, ONE, Term, node, num, var, walk

TWO = num(2)
RELATIONS = {
    NEGATIVE: "LT",
    NONPOSITIVE: "LE",
    ZERO: "EQ",
    NONZERO: "NE",
    NONNEGATIVE: "GE",
    POSITIVE: "GT",
}


class Declined(Exception):
    """No proof can be written that Coq is expected to accept. The message says why."""


class Fact(NamedTuple):
    """term − level has one of these signs."""

    term: Term
    signs: Signs
    level: Term = NOUGHT


def raised(base: Term, exponent: int | fmpq) -> Term:
    """A negative root is written as the inverse of a positive one."""
    if exponent < 0 and fmpq(exponent).q != 1:
        return raised(raised(base, -exponent), -1)
    return node("pow", (base, num(exponent)))


def call(function: str, argument: Term) -> Term:
    return node(function, (argument,))


def negated(term: Term) -> Term | None:
    """u, if the term is written as −u."""
    is_opposite = term.op == "mul" and len(term.args) == 2 and term.args[0] is MINUS_ONE
    return term.args[1] if is_opposite else None


def compared(guard: Term) -> tuple[Term, Term] | None:
    """a and b, if the term is written as a − b."""
    second = negated(guard.args[1]) if guard.op == "add" and len(guard.args) == 2 else None
    return (guard.args[0], second) if second else None


def is_arithmetic(term: Term) -> bool:
    """Whether the term's own operation is one that a quotient of polynomials can express."""
    return term.op in ("num", "add", "mul") or (term.op == "pow" and term.args[1].value.q == 1)


def bounds(name: str, interval: Interval) -> list[Fact]:
    low, high, low_open, high_open = interval
    if interval.is_point:
        return [Fact(var(name), ZERO, num(low))]
    ends = (
        (low, POSITIVE if low_open else NONNEGATIVE),
        (high, NEGATIVE if high_open else NONPOSITIVE),
    )
    return [Fact(var(name), signs, num(q)) for q, signs in ends if not isinstance(q, Infinity)]


def inner_point(interval: Interval) -> fmpq:
    low, high = interval[:2]
    if isinstance(low, fmpq):
        return (low + high) / 2 if isinstance(high, fmpq) else low + 1
    return high - 1 if isinstance(high, fmpq) else fmpq(0)


# The functions that the library's terms have, and those that Coq defines by a formula in them.
_IN_COQ = {name: forms.coq for name, forms in FORMS.items() if forms.coq}
UNARY = {name: form for name, form in _IN_COQ.items() if form.constructor}
UNARY["abs"] = Coq("Rabs", lambda u: NOUGHT, "Abs")
_EDGES: dict[str, Callable[[Term], Term]] = {  # What is ≥ 0 on a function's domain.
    "asin": lambda u: minus(ONE, raised(u, 2)),
    "lambertw": lambda u: plus(u, call("exp", MINUS_ONE)),
}
DEFINED = {name: form.formula for name, form in _IN_COQ.items() if not form.constructor}


def rebuilt(term: Term, change: Callable[[Term, tuple[Term, ...]], Term]) -> Term:
    """Apply `change` to each subterm and its changed arguments, from the leaves up."""
    new: dict[Term, Term] = {}
    for sub in walk(term):
        new[sub] = change(sub, tuple(new[arg] for arg in sub.args))
    return new[term]


def lowered(term: Term) -> Term:
    """The same formula in the library's few operations."""

    def lower(sub: Term, args: tuple[Term, ...]) -> Term:
        if sub.op in DEFINED:
            return DEFINED[sub.op](*args)
        if sub.op == "pow" and args[1].op == "num":
            return raised(args[0], args[1].value)
        if sub.op == "pow":
            return call("exp", times(args[1], call("log", args[0])))
        if sub.op == "if" and not compared(args[0]):
            args = (minus(args[0], NOUGHT), *args[1:])
        if sub.op not in (*UNARY, "num", "var", "pi", "add", "mul", "max", "if"):
            raise Declined(f"The Coq library does not define {sub.op}.")
        return node(sub.op, args, sub.value)

    return rebuilt(term, lower)


def constant(value: int | fmpq) -> Term:
    """A number that can stand anywhere. As a first factor, −1 itself would read as a minus sign."""
    return opposite(ONE) if value == -1 else num(value)


def placed(term: Term) -> Term:
    """A kernel's term, lowered so that it can be put in another's place."""
    return constant(term.value) if term.op == "num" else lowered(term)


def replaced(term: Term, replacements: Mapping[Term, Term]) -> Term:
    return rebuilt(term, lambda sub, args: replacements.get(sub) or node(sub.op, args, sub.value))


def put(term: Term, values: Mapping[str, Term]) -> Term:
    return replaced(term, {var(name): value for name, value in values.items()})


def derivative(term: Term, speeds: Mapping[str, Term]) -> Term:
    """The derivative along a path on which each of these variables moves at its speed."""
    slopes: dict[Term, Term] = {}
    for sub in walk(term):
        moving = [i for i, arg in enumerate(sub.args) if arg.names & speeds.keys()]
        args = sub.args
        if not moving:
            slopes[sub] = speeds.get(sub.value, NOUGHT) if sub.op == "var" else NOUGHT
        elif sub.op == "add":
            slopes[sub] = plus(*(slopes[args[i]] for i in moving))
        elif sub.op == "mul":
            slopes[sub] = plus(*(times(*args[:i], slopes[args[i]], *args[i + 1 :]) for i in moving))
        elif sub.op == "pow":
            n = args[1].value
            less = [raised(args[0], n - 1)] if n.q == 1 else [sub, raised(args[0], -1)]
            slopes[sub] = times(args[1], *less, slopes[args[0]]) if n else NOUGHT
        elif sub.op in UNARY and sub.op != "abs":
            slopes[sub] = times(UNARY[sub.op].formula(args[0]), slopes[args[0]])
        else:
            raise Declined("The proof differentiates across a branch.")
    return slopes[term]


def need(term: Term, *, smooth: bool = False) -> Fact | None:
    """What a lowered term's own operation asks of its argument, to be defined or smooth."""
    if term.op == "pow" and is_arithmetic(term):
        return Fact(term.args[0], NONZERO) if term.args[1].value < 0 else None
    if term.op in ("log", "pow", "xlogx"):
        return Fact(term.args[0], POSITIVE if smooth or term.op == "log" else NONNEGATIVE)
    if term.op in _EDGES:
        return Fact(_EDGES[term.op](term.args[0]), POSITIVE if smooth else NONNEGATIVE)
    return None


def needs(term: Term, moving: Iterable[str], *, smooth: bool) -> list[Fact]:
    """The needs of the operations that move, from the inside out. It stops at a Piecewise."""
    subterms = (sub for sub in walk(term, lambda sub: sub.op != "if") if sub.names & set(moving))
    return [fact for sub in subterms if (fact := need(sub, smooth=smooth))]
