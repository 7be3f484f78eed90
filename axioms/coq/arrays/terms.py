"""Terms with arrays in Coq's notation, and changes to them that leave the rest printed alike."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from axioms.atoms.written import minus, times
from axioms.coq.notation import _ATOM, _CALL, Notation
from axioms.coq.terms import Declined, call, compared, constant, rebuilt
from axioms.kernel.intervals import Infinity, Interval
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, Signs
from axioms.kernel.sums import monomials
from axioms.kernel.terms import (
    INDEXED,
    NOUGHT,
    ONE,
    Term,
    coefficient,
    instantiate,
    node,
    num,
    tidy,
    walk,
)

FOLDS = {"sum": "sum", "prod": "product", "sup": "largest"}
OPERATIONS = {"sum": "Rplus", "prod": "Rmult", "sup": "Rmax"}
STRUCTURES = {"symmetric": "symmetric", "psd": "semidefinite", "pd": "definite"}
_OURS = ("nat", "INR", "vector", "matrix", "each", *FOLDS.values(), *STRUCTURES.values())


def ends(interval: Interval) -> list[tuple[Signs, Term]]:
    """A range, as comparisons with numbers."""
    low, high, low_open, high_open = interval
    if interval.is_point:
        return [(ZERO, num(low))]
    both = (
        (POSITIVE if low_open else NONNEGATIVE, low),
        (NEGATIVE if high_open else NONPOSITIVE, high),
    )
    return [(signs, num(end)) for signs, end in both if not isinstance(end, Infinity)]


def is_entrywise(term: Term, signs: Signs) -> bool:
    """A condition on every entry is held as one on a maximum."""
    return term.op == "sup" and signs in (NEGATIVE, NONPOSITIVE)


def body_at(binder: Term, place: Term) -> Term:
    return instantiate(binder.args[1], place, simplify=False)


def without_tables(term: Term) -> Term:
    """An entry of a table is the table's body there."""

    def change(sub: Term, args: tuple[Term, ...]) -> Term:
        while sub.op == "entry" and args[0].op == "table" and args[1:]:
            args = (body_at(args[0], args[1]), *args[2:])
        return args[0] if sub.op == "entry" and not args[1:] else node(sub.op, args, sub.value)

    return rebuilt(term, change)


def refilled(term: Term, args: Iterable[Term]) -> Term:
    """The operation on other arguments. The notation would read a number or a difference in some
    places as part of the operation."""
    new = [
        constant(arg.value) if arg.op == "num" and arg is not old else arg
        for arg, old in zip(args, term.args, strict=True)
    ]
    if term.op == "if" and not compared(term.args[0]):
        new[0] = minus(new[0], NOUGHT)
    if term.op == "pow" and new[1].op == "num" and term.args[1].op != "num":
        return call("exp", times(new[1], call("log", new[0])))
    return node(term.op, tuple(new), term.value)


def swapped(term: Term, values: Mapping[Term, Term], *, deep: bool = False) -> Term:
    """With values for some subterms. Only if `deep` does it look inside sums and entries."""
    new: dict[Term, Term] = {}
    for sub in walk(term, lambda sub: sub not in values and (deep or sub.op not in INDEXED)):
        args = tuple(new.get(arg, arg) for arg in sub.args)
        kept = args == sub.args or (sub.op in INDEXED and not deep)
        new[sub] = values.get(sub) or (sub if kept else refilled(sub, args))
    return new[term]


class ArrayNotation(Notation):
    def __init__(self, names: Iterable[str], taken: Iterable[str] = ()) -> None:
        super().__init__(names, (*taken, *_OURS))
        self._indices: list[str] = []

    @contextmanager
    def binding(self) -> Iterator[str]:
        """A name for the index of a binder around what is printed in the block."""
        letters = (letter + "'" * primes for primes in range(100) for letter in "ijkl")
        self._indices.append(next(n for n in letters if n not in (*self.taken, *self._indices)))
        try:
            yield self._indices[-1]
        finally:
            self._indices.pop()

    def function(self, binder: Term) -> str:
        with self.binding() as name:
            return f"(fun {name} => {self.term(binder.args[1])})"

    def whole(self, term: Term) -> str:
        """A length or a place, as a natural number. It subtracts last, so nothing is cut off."""
        if term.op == "bound":
            return self._indices[-1 - term.value]
        if term.op in ("size", "index"):
            return self.names[term.value.name]
        if term.op == "entry":
            return f"({self.names[term.args[0].value.name]} {self.whole(term.args[1])})"
        sides: dict[bool, list[str]] = {False: [], True: []}
        for scale, rest in map(coefficient, monomials(tidy(term))):
            factors = () if rest is ONE else rest.args if rest.op == "mul" else (rest,)
            if any(factor.op not in INDEXED for factor in factors):
                raise Declined("A length or a place has a power.")
            number = [str(abs(scale))] * (abs(scale) != 1 or not factors)
            sides[scale < 0].append(" * ".join([*number, *sorted(map(self.whole, factors))]))
        added = " + ".join(sorted(sides[False], key=lambda text: (text.isdigit(), text))) or "0"
        text = " - ".join([added, *sorted(sides[True], key=lambda text: (text.isdigit(), text))])
        return f"({text})%nat" if " " in text else f"{text}%nat" if text.isdigit() else text

    def _printed(self, term: Term) -> tuple[str, int]:
        if term.op in FOLDS:
            return f"{FOLDS[term.op]} {self.whole(term.args[0])} {self.function(term)}", _CALL
        if term.op == "entry" and term.args[0].op == "array":
            array, *places = term.args
            return " ".join([self.names[array.value.name], *map(self.whole, places)]), _CALL
        if term.op in ("size", "index", "bound") or (term.op, term.axes) == ("entry", 0):
            if term.op == "entry" and term.args[0].op != "map":
                raise Declined(f"The Coq library does not define {term.args[0].op}.")
            return f"INR {self.whole(term)}", _CALL
        if term.op == "var":
            return self.names[term.value], _CALL if " " in self.names[term.value] else _ATOM
        if term.op == "call":
            raise Declined("The formula has both arrays and an unknown function.")
        return super()._printed(term)

    def condition(self, term: Term, signs: Signs) -> str:
        if is_entrywise(term, signs):
            length = self.whole(term.args[0])
            with self.binding() as name:
                return f"each {length} (fun {name} => {self.condition(term.args[1], signs)})"
        left, right = compared(term) or (term, NOUGHT)
        return self.comparison(left, signs, right)

    def within(self, text: str, interval: Interval) -> str:
        """That a number is in its range, as the library's `ranged` has it."""
        signs = {POSITIVE: "{1} < {0}", NONNEGATIVE: "{1} <= {0}", ZERO: "{0} = {1}"}
        signs |= {NEGATIVE: "{0} < {1}", NONPOSITIVE: "{0} <= {1}"}
        for side, level in ends(interval):
            text = signs[side].format(text, self.term(level))
        return text
