"""Taking terms apart and putting them together for print, with nothing simplified."""

import dataclasses
from collections import Counter
from collections.abc import Collection, Mapping
from functools import lru_cache
from itertools import count

from axioms.kernel.terms import (
    BINDERS,
    MINUS_ONE,
    NOUGHT,
    ONE,
    SYMBOL_KINDS,
    Term,
    node,
    num,
    var,
    walk,
)

_LONGEST, _MOST_REPEATED = 30_000, 12  # In characters, and in operations.


def product(factors: list[Term]) -> Term:
    kept = tuple(factor for factor in factors if factor is not ONE)
    return node("mul", kept) if len(kept) > 1 else kept[0] if kept else ONE


def renamed(variable: Term, name: str) -> Term:
    """A variable or a symbol, under another name."""
    if variable.op == "var":
        return var(name)
    return node(variable.op, variable.args, dataclasses.replace(variable.value, name=name))


def fraction(term: Term) -> Term:
    """A simple rational as a quotient, so that it prints as 1/4 and not as 0.25."""
    if term.op != "num" or not 1 < term.value.q < 1000:
        return term
    return node("mul", (num(term.value.p), node("pow", (num(term.value.q), MINUS_ONE))))


def call(name: str, *arguments: Term) -> Term:
    """A function that is only printed."""
    return node("call", arguments, name)


def factors_of(term: Term) -> list[Term]:
    return [t for arg in term.args for t in factors_of(arg)] if term.op == "mul" else [term]


def addends_of(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "add" else (term,)


def rivals_of(maximum: Term) -> list[Term]:
    """The arguments of a maximum, however it is nested."""
    distinct = [t for t in walk(maximum, lambda t: t.op == "max") if t.op != "max"]
    return distinct if distinct[1:] else distinct * 2


def swapped(term: Term, swaps: Mapping[Term, Term]) -> Term:
    """The kernel's `replace` would simplify, and so undo the arrangement."""
    made = dict(swaps)
    for sub in walk(term) if swaps else ():
        args = tuple(made[arg] for arg in sub.args)
        made.setdefault(sub, sub if args == sub.args else node(sub.op, args, sub.value))
    return made.get(term, term)


def split_sign(term: Term) -> tuple[bool, Term]:
    """Whether the term is written with a leading minus, and what follows that."""
    if term.op == "num":
        return term.value < 0, num(abs(term.value))
    if term.op != "mul":
        return False, term
    negative, first = split_sign(term.args[0])
    rest = term.args[1:] if first is ONE else (first, *term.args[1:])
    if not negative:
        return False, term
    again, rest_ = split_sign(node("mul", rest) if len(rest) > 1 else rest[0])
    return not again, rest_


def sides_of(guard: Term) -> tuple[Term, Term]:
    """(a, b) for a term that is built as a − b, as a reader builds that of a comparison."""
    if guard.op == "add" and len(guard.args) == 2 and guard.args[1].op == "mul":
        sign, right, *more = guard.args[1].args
        if sign is MINUS_ONE and not more:
            return guard.args[0], right
    return guard, NOUGHT


@lru_cache(maxsize=1024)
def lengths(term: Term) -> Mapping[Term, int]:
    """About how many characters each subterm takes, found without printing it."""
    found: dict[Term, int] = {}
    for sub in walk(term):
        inside = sum(found[arg] for arg in sub.args)
        if sub.op == "num":
            found[sub] = 0 if sub is MINUS_ONE else min(1 + sub.value.height_bits() // 3, 20)
        elif sub.op in (*SYMBOL_KINDS, "bound", "entry", *BINDERS):
            found[sub] = inside if sub.op == "entry" else inside + 2 if sub.op in BINDERS else 1
        elif sub.op in ("add", "mul", "pow"):
            found[sub] = inside + (3 * len(sub.args) - 1 if sub.op == "add" else len(sub.args) - 1)
        else:
            found[sub] = inside + (1 if sub.op in ("var", "pi") else 20 if sub.op == "if" else 5)
    return found


def length(term: Term) -> int:
    return lengths(term)[term]


def shared(term: Term, names: Collection[str]) -> Term:
    """A term whose parts recur so often that it cannot be written out, with names for those.

    It is then a "where" of the term and of equations for the names. Any other stays as it is.
    """
    if length(term) <= _LONGEST:
        return term
    uses = Counter(arg for sub in walk(term) for arg in sub.args)
    letters = (var(f"t{k}") for k in count(1) if f"t{k}" not in {*names, *term.names})
    made: dict[Term, Term] = {}
    sizes: dict[Term, int] = {}
    equations = []
    for sub in walk(term):
        made[sub] = node(sub.op, tuple(made[arg] for arg in sub.args), sub.value)
        sizes[sub] = 1 + sum(sizes[arg] for arg in sub.args)
        if uses[sub] > 1 and sizes[sub] > _MOST_REPEATED and sub.op not in ("chain", "and", "or"):
            equations.append(node("chain", (letter := next(letters), made[sub]), ("==",)))
            made[sub], sizes[sub] = letter, 1
    return node("where", (made[term], *equations)) if equations else term
