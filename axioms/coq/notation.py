"""Formulas in Coq's ordinary notation for real numbers, as a theorem states them.

What is printed here must unfold to the value of the lowered term, or Coq rejects the proof.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from axioms.coq.terms import DEFINED, UNARY, Declined, Fact, compared, need, negated, rebuilt
from axioms.kernel.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Signs,
)
from axioms.kernel.terms import HALF, MINUS_ONE, NOUGHT, Term, is_integer, node, tidy, walk

SYMBOLS = {
    NEGATIVE: "<",
    NONPOSITIVE: "<=",
    ZERO: "=",
    NONZERO: "<>",
    NONNEGATIVE: ">=",
    POSITIVE: ">",
}
_TESTS = {
    NEGATIVE: "Rlt_dec",
    NONPOSITIVE: "Rle_dec",
    ZERO: "Req_EM_T",
    NONZERO: "Req_EM_T",
    NONNEGATIVE: "Rge_dec",
    POSITIVE: "Rgt_dec",
}
_KEYWORDS = """_ as at by cofix else end exists exists2 fix for forall fun if in is let match mod
nosimpl of return then using where with Axiom CoFixpoint Definition Fixpoint Hypothesis IF Parameter
Prop SProp Set Theorem Type Variable"""
_OURS = "R PI True False Rmax Rpower power sqrt Axiom1 Axiom2 P1 P2"
RESERVED = frozenset(
    (
        *_KEYWORDS.split(),
        *_OURS.split(),
        *_TESTS.values(),
        *DEFINED,
        *(f.name for f in UNARY.values()),
    )
)
# How tightly each form binds: a lower level goes inside a higher one without brackets.
_ATOM, _CALL, _POWER, _UNARY, _PRODUCT, _SUM, _IF = range(7)


def ascii_name(name: str) -> str:
    """α becomes alpha, and any other character that Coq might not read its code."""

    def spelled(letter: re.Match[str]) -> str:
        greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter[0], ""))
        if not greek:
            return f"u{ord(letter[0]):x}"
        word = greek[2].replace("LAMDA", "LAMBDA")
        return word.lower() if greek[1] == "SMALL" else word.title()

    return re.sub(r"[^A-Za-z0-9_]", spelled, name)


def comment(text: str) -> str:
    """Text that can neither end a comment, nor open one or a string in it."""
    return re.sub(r"\((?=\*)|\*(?=\))", r"\g<0> ", text).replace('"', "'")


def as_typed(written: Term) -> Term:
    """A written formula without the parser's reminder that a fraction in an exponent is defined."""

    def change(sub: Term, args: tuple[Term, ...]) -> Term:
        if sub.op == "add" and len(args) == 2 and args[0].op == "pow" and args[1].op == "mul":
            zero, exponent, *more = args[1].args
            plain = all(t.op in ("num", "add", "mul", "pow") for t in walk(exponent))
            if zero is NOUGHT and not more and plain and tidy(exponent) is args[0].args[1]:
                return args[0]
        return node(sub.op, args, sub.value)

    return rebuilt(written, change)


class Condition(NamedTuple):
    """Where the guards hold, so must the fact."""

    guards: tuple[Fact, ...]
    fact: Fact


def conditions(term: Term, guards: tuple[Fact, ...] = ()) -> Iterator[Condition]:
    """What must hold for each divisor, logarithm and root of a formula to be defined."""
    for sub in walk(term, lambda sub: sub.op != "if"):
        if sub.op == "if":
            guard, then, otherwise = sub.args
            yield from conditions(guard, guards)
            yield from conditions(then, (*guards, Fact(guard, sub.value)))
            yield from conditions(otherwise, (*guards, Fact(guard, ANY - sub.value)))
        elif sub.op in ("acos", "acosh", "atanh"):
            # Those of the formula that defines it, on a stand-in for the argument.
            yield from (Condition(guards, c.fact) for c in conditions(DEFINED[sub.op](sub.args[0])))
        elif sub.op == "pow" and (
            sub.args[1].op != "num" or (sub.args[1].value < 0 and not is_integer(sub.args[1]))
        ):
            yield Condition(guards, Fact(sub.args[0], POSITIVE))
        elif (fact := need(sub)) and not (fact.term.op == "num" and fact.term.value > 0):
            yield Condition(guards, fact)


class Notation:
    """Prints terms, with a name for Coq in place of each of the user's."""

    def __init__(self, names: Iterable[str], taken: Iterable[str] = ()) -> None:
        self.taken = {*RESERVED, *taken}
        self.names: dict[str, str] = {}
        # Names that need no change keep theirs, so they go first.
        for name in sorted(names, key=lambda name: ascii_name(name) != name):
            self.names[name] = self.fresh(name)

    def fresh(self, name: str) -> str:
        """A name of its own, with as many primes as that takes."""
        name = ascii_name(name)
        while name in self.taken:
            name += "'"
        self.taken.add(name)
        return name

    def term(self, term: Term, level: int = _IF) -> str:
        text, own = self._printed(term)
        return text if own <= level else f"({text})"

    def argument(self, term: Term) -> str:
        return self.term(term, _ATOM)

    def comparison(self, left: Term, signs: Signs, right: Term) -> str:
        return f"{self.term(left, _SUM)} {SYMBOLS[signs]} {self.term(right, _SUM)}"

    def fact(self, fact: Fact) -> str:
        """As the library's `printed` has it."""
        term, signs, level = fact
        if term.op == "var" and signs in (POSITIVE, NONNEGATIVE):
            return self.comparison(level, NEGATIVE if signs == POSITIVE else NONPOSITIVE, term)
        left, right = (level is NOUGHT and compared(term)) or (term, level)
        return self.comparison(left, signs, right)

    def _applied(self, function: str, *args: Term) -> tuple[str, int]:
        return " ".join([function, *map(self.argument, args)]), _CALL

    def _printed(self, term: Term) -> tuple[str, int]:
        args = term.args
        match term.op:
            case "num":
                whole = _UNARY if term.value < 0 else _ATOM
                return str(term.value).replace("/", " / "), whole if term.value.q == 1 else _PRODUCT
            case "var":
                return self.names[term.value], _ATOM
            case "pi":
                return "PI", _ATOM
            case "call":
                return self._applied(self.names[term.value], *args)
            case "max":
                return self._applied("Rmax", *args)
            case "mul" if inner := negated(term):
                # Coq would read "- 0" as the numeral 0.
                return "- (0)" if inner is NOUGHT else f"- {self.term(inner, _POWER)}", _UNARY
            case "add":
                rest = (
                    f" - {self.term(inner, _PRODUCT)}"
                    if (inner := negated(arg))
                    else f" + {self.term(arg, _PRODUCT)}"
                    for arg in args[1:]
                )
                return self.term(args[0], _SUM) + "".join(rest), _SUM
            case "mul":
                rest = (
                    f" / {self.term(arg.args[0], _POWER)}"
                    if arg.op == "pow" and arg.args[1] is MINUS_ONE
                    else f" * {self.term(arg, _POWER)}"
                    for arg in args[1:]
                )
                return self.term(args[0], _PRODUCT) + "".join(rest), _PRODUCT
            case "pow":
                return self._power(*args)
            case "if":
                sides = compared(args[0]) or (args[0], NOUGHT)
                then, otherwise = args[:0:-1] if term.value == NONZERO else args[1:]
                test = self._applied(_TESTS[term.value], *sides)[0]
                return f"if {test} then {self.term(then, _SUM)} else {self.term(otherwise)}", _IF
        if term.op not in (*UNARY, *DEFINED):
            raise Declined(f"The Coq library does not define {term.op}.")
        return self._applied(UNARY[term.op].name if term.op in UNARY else term.op, *args)

    def _power(self, base: Term, exponent: Term) -> tuple[str, int]:
        if exponent.op != "num":
            return self._applied("Rpower", base, exponent)
        n = exponent.value
        if n == -1:
            return f"/ {self.term(base, _POWER)}", _UNARY
        if n < 0 and n.q == 1:
            return f"(/ {self.term(base, _POWER)}) ^ {-n}", _POWER
        if n < 0:
            return f"/ {self._power(base, -exponent)[0]}", _UNARY
        if n.q == 1:
            return f"{self.term(base, _CALL)} ^ {n}", _POWER
        return (
            self._applied("sqrt", base)
            if exponent is HALF
            else self._applied("power", base, exponent)
        )
