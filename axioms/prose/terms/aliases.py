"""The user's functions, such as Phi and min, folded back into the terms that a proof derives."""

from __future__ import annotations

from collections.abc import Container

from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.terms import (
    NOUGHT,
    ONE,
    Term,
    add,
    apply,
    coefficient,
    mul,
    node,
    replace,
    substitute,
    tidy,
    walk,
)
from axioms.printing.folding import DEFINITIONS, U, least
from axioms.printing.parts import addends_of, call, factors_of, length, rivals_of

_MEANINGS = {name: tidy(term) for name, term in DEFINITIONS.items()} | {
    "xlogx": U * apply("log", U),
    "gammaln": node("log", (node("abs", (node("gamma", (U,)),)),)),
}
_KNOWN_TO_ALL = ("tan", "cot", "loggamma")


def _is_odd_of_minus(term: Term) -> bool:
    return FUNCTIONS[term.op].odd and coefficient(term.args[0])[0] < 0


def _distributed(term: Term) -> Term:
    """A sum with one bracket multiplied out in each addend, so that a·(2Φ − 1) + a becomes 2aΦ."""
    parts = []
    for factors in map(factors_of, addends_of(term)):
        sums = (t for t in factors if t.op == "add" and any(a.op == "call" for a in walk(t)))
        inner = next(sums, ONE)
        parts += [mul(part, *(t for t in factors if t is not inner)) for part in addends_of(inner)]
    return add(*parts) if term.op == "add" else term


def _folded(term: Term, name: str, pattern: Term) -> Term:
    """The term with the function in place of its definition, wherever that is no longer."""
    anchor = next((t for t in walk(pattern) if t.op in FUNCTIONS and t.names), None)
    if anchor is None or anchor is pattern or "u" in (scale := anchor.args[0] / U).names:
        return term
    offset = replace(pattern, {anchor: NOUGHT}) if pattern.op == "add" else U
    for atom in [t for t in reversed(walk(term)) if t.op == anchor.op]:
        own = call(name, argument := atom.args[0] / scale)
        if offset.names:
            folded = replace(term, {substitute(pattern, {"u": argument}): own})
        else:  # As Φ is (1 + erf)/2, so erf is 2Φ − 1.
            folded = replace(term, {atom: (own - offset) * anchor / (pattern - offset)})
        term = min(folded, _distributed(folded), term, key=length)
    return term


class Aliases:
    """`said` has the names of the functions that the user called."""

    def __init__(self) -> None:
        self.said: set[str] = set()

    def learn(self, typed: Term) -> None:
        self.said |= {sub.value if sub.op == "call" else sub.op for sub in walk(typed)}

    def glossary(self) -> dict[str, Term]:
        """What the user's functions stand for, in u, unless everyone knows."""
        return {n: t for n, t in _MEANINGS.items() if n in self.said and n not in _KNOWN_TO_ALL}

    def restored(self, term: Term, typed: Container[Term]) -> Term:
        """Any simplified term in the user's functions. What is `typed` has its form already."""
        swaps = {}
        for sub in walk(term):
            if sub.op == "xlogx" and "xlogx" not in self.said:
                swaps[sub] = sub.args[0] * apply("log", sub.args[0])
            elif sub.op == "max" and "min" in self.said:
                taken = all(coefficient(addends_of(t)[0])[0] < 0 for t in rivals_of(sub))
                if -sub in typed or (taken and sub not in typed):
                    swaps[sub] = -least([-t for t in rivals_of(sub)])
            elif sub.op in FUNCTIONS and sub not in typed and _is_odd_of_minus(sub):
                swaps[sub] = -apply(sub.op, -sub.args[0])
        term = replace(term, swaps) if swaps and term not in typed else term
        for name in DEFINITIONS if term not in typed else ():
            term = _folded(term, name, _MEANINGS[name]) if name in self.said else term
        return term
