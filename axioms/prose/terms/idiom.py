"""The user's own way of writing: their brackets, their order, their decimals and weights."""

from __future__ import annotations

from functools import reduce

from flint import fmpq

from axioms.kernel.terms import (
    BINDERS,
    HALF,
    MINUS_ONE,
    NOUGHT,
    ONE,
    PI,
    SYMBOL_KINDS,
    Term,
    add,
    apply,
    base_and_exponent,
    coefficient,
    instantiate,
    mul,
    node,
    num,
    primitive,
    rebuilt,
    walk,
)
from axioms.printing import numbers
from axioms.printing.folding import folds
from axioms.printing.parts import addends_of, factors_of, length, product, split_sign
from axioms.prose.terms.aliases import Aliases
from axioms.prose.terms.forms import expanded


def _is_log_of_reciprocal(term: Term) -> bool:
    inner = term.args[0] if term.op == "log" else term
    return inner is not term and inner.op == "num" and inner.value.p == 1 < inner.value.q


def _is_taken(term: Term) -> bool:
    """Whether its terms, through any sums, have as many minus signs as plus signs."""
    if term.op == "sum":
        return _is_taken(term.args[1])
    return sum(1 if coefficient(addend)[0] < 0 else -1 for addend in addends_of(term)) >= 0


def _is_minus_least(term: Term) -> bool:
    """Whether it is the maximum of minus something."""
    return term.op == "sup" and all(coefficient(t)[0] < 0 for t in addends_of(term.args[1]))


def _opposite(term: Term) -> Term:
    return node("sum", (term.args[0], _opposite(term.args[1]))) if term.op == "sum" else -term


def as_fraction(term: Term) -> Term:
    """The same term, which prints as (w + 1)/2 rather than as w/2 + 1/2."""
    return node("mul", (ONE, term))


class Idiom:
    """Rewrites the kernel's terms, for printing, in the way of the formulas that it has learnt."""

    def __init__(self) -> None:
        self.aliases = Aliases()
        self._typed: dict[Term, Term] = {}
        self._exponents: dict[Term, tuple[fmpq, Term]] = {}
        self.weights: dict[fmpq, Term] = {}
        self._decimals = False
        self._shown: dict[Term, Term] = {}
        self._binders: dict[Term, None] = {}  # As written.

    def learn(self, written: Term) -> Term:
        """Take note of a formula, and return it as it was typed."""
        typed, simple = folds(written), dict[Term, Term]()
        visible = set(walk(typed[written]))
        self.aliases.learn(typed[written])
        # A fraction is written as a quotient, so a number that is not whole was a decimal.
        self._decimals |= any(
            t.op == "num" and t.value.q > 1
            for sub in visible
            for t in sub.args[: 1 if sub.op == "pow" else None]
        )
        for sub in walk(written):
            simple[sub] = term = rebuilt(sub, [simple[arg] for arg in sub.args])
            if term.op == "num" and term.value > 0 and term.value.q > 16 and term.value.p > 16:
                self.weights[term.value] = typed[sub]
            elif term.args and typed[sub] in visible and term.names == sub.names:
                self._typed.setdefault(term, typed[sub])
            if sub.op in BINDERS and not sub.loose:
                self._binders[sub] = None
            if term.op == "exp" and term.names:
                scale, monic = primitive(expanded(term.args[0]))
                self._exponents.setdefault(monic, (scale, term.args[0]))
        self._shown.clear()
        return typed[written]

    def open(self, index: Term) -> None:
        """Learn the terms of the user's sums at this index."""
        for binder in list(self._binders):
            if binder.args[0] is index.args[0] and index not in binder.symbols:
                self.learn(instantiate(binder.args[1], index, simplify=False))

    def shown(self, term: Term) -> Term:
        """An equal term that is built as it should be printed."""
        term = self.aliases.restored(term, self._typed)
        for sub in walk(term, lambda sub: sub not in self._shown):
            self._show(sub)
        return self._shown[term]

    def _show(self, term: Term) -> Term:
        if term not in self._shown:
            self._shown[term] = self._typed.get(term) or self._arranged(term)
        return self._shown[term]

    def _arranged(self, term: Term) -> Term:
        if term.op in SYMBOL_KINDS:
            return term
        if term.op == "add":
            return self._sum(term)
        if (
            _is_log_of_reciprocal(term)
            or _is_minus_least(term)
            or term.op in ("num", "mul")
            or base_and_exponent(term)[0] is not term
        ):
            return self._product(term)
        if term.op == "exp" and term.names:
            return node("exp", (self._show(self._exponent(term.args[0])),))
        if term.op == "if":
            return node(
                "if", (self.sides(term.args[0]), *map(self._show, term.args[1:])), term.value
            )
        return node(term.op, tuple(map(self._show, term.args)), term.value)

    def sides(self, term: Term) -> Term:
        """The term as a − b, with what is added in a and what is taken away in b."""
        taken = add(*(t for t in addends_of(term) if coefficient(t)[0] < 0))
        if taken is NOUGHT and addends_of(term)[-1].op == "num":
            taken = addends_of(term)[-1]
        return node("add", (self._show(term - taken), node("mul", (MINUS_ONE, self._show(-taken)))))

    def _exponent(self, argument: Term) -> Term:
        """A multiple of an exponent that the user wrote, or else the shortest form."""
        scale, monic = primitive(plain := expanded(argument))
        if monic in self._exponents:
            return self._exponents[monic][1] * (scale / self._exponents[monic][0])
        return min(argument, plain, key=length)

    def _weight(self, value: fmpq) -> fmpq | None:
        """The user's weight of which this number is a simple multiple."""
        near = (
            c for c in self.weights if (value / c).height_bits() + 2 < min(value.height_bits(), 8)
        )
        return next(near, None)

    def _is_decimal(self, value: fmpq) -> bool:
        """Tenths are decimals to one who types decimals, and ten-thousandths to anyone."""
        digits = numbers.significand(value) if value.q % 5 == 0 else None
        return bool(digits and len(digits[0]) < 12 and (self._decimals or value.q > 1000))

    def is_decimal(self, term: Term) -> bool:
        return term.op == "num" and self._is_decimal(term.value)

    def _number(self, value: fmpq) -> list[Term]:
        if weight := self._weight(value):
            return [*self._number(value / weight), self.weights[weight]]
        for weight, typed in self.weights.items():
            if value.height_bits() > 8 and (value / weight**2).height_bits() <= 5:
                return [*self._number(value / weight**2), node("pow", (typed, num(2)))]
        if value.q == 1 or self._is_decimal(value):
            return [num(value)]
        return [num(value.p), node("pow", (num(value.q), MINUS_ONE))]

    def content(self, term: Term) -> fmpq:
        """The number > 0 that is best taken out of a sum."""
        if term.op != "add" or self._typed.get(term, ONE).op == "add":
            return fmpq(1)
        scales = [coefficient(t)[0] for t in term.args]
        for scale in scales:
            if scale and self._typed.get(term / abs(scale), ONE).op == "add":
                return abs(scale)
        content = reduce(fmpq.gcd, scales) or fmpq(1)
        awkward = any(self._is_decimal(c) or (c / content).height_bits() > 16 for c in scales)
        return fmpq(1) if awkward else content

    def _product(self, term: Term) -> Term:
        scale, exponent, parts, roots = fmpq(1), NOUGHT, [], dict[fmpq, Term]()
        for base, k in map(base_and_exponent, factors_of(term)):
            if base.op == "num" and k == 1:
                scale *= base.value
            elif _is_log_of_reciprocal(base) and k.q == 1:
                scale *= (-1) ** int(k.p % 2)
                parts.append((apply("log", base.args[0] ** -1), k))
            elif not base.names and abs(k) == HALF.value and (base.op == "num" or base is PI):
                roots[k] = roots.get(k, ONE) * base
            elif (
                base.op == "sum"
                and k == 1
                and scale < 0
                and base not in self._typed
                and _is_taken(base)
            ):
                scale = -scale
                parts.append((_opposite(base), k))
            elif _is_minus_least(base) and k.q == 1:
                scale *= (-1) ** int(k.p % 2)
                parts.append((node("least", (node("sup", (base.args[0], -base.args[1])),)), k))
            elif base.op == "exp":
                exponent += self._exponent(base.args[0]) * k
            else:
                content = self.content(base) if k.q == 1 and abs(k) <= 6 else fmpq(1)
                scale *= content ** int(k.p)
                parts.append((base / content if content != 1 else base, k))
        parts += [(base, k) for k, base in roots.items()]
        if exponent.names:
            exponent = self._exponent(exponent)
        parts += [(apply("exp", exponent), fmpq(1))] * (exponent is not NOUGHT)
        parts.sort(key=lambda part: _place_in_product(part[0]))
        powers = [
            self._show(base) if k == 1 else node("pow", (self._show(base), num(k)))
            for base, k in parts
        ]
        return product([*self._number(scale), *powers])

    def _sum(self, term: Term) -> Term:
        plain, weighted = [], dict[fmpq, list[Term]]()
        for addend in sorted(term.args, key=_place_in_sum):
            if weight := self._weight(coefficient(addend)[0]):
                weighted.setdefault(weight, []).append(addend)
            else:
                plain.append(self._show(addend))
        for weight, group in weighted.items():
            inside = self._show(add(*(mul(addend, num(1 / weight)) for addend in group)))
            plain.append(
                product([self.weights[weight], inside]) if group[1:] else self._show(group[0])
            )
        first = next((i for i, addend in enumerate(plain) if not split_sign(addend)[0]), 0)
        ordered = (plain[first], *plain[:first], *plain[first + 1 :])
        return node("add", ordered) if len(ordered) > 1 else ordered[0]


def _place_in_product(base: Term) -> tuple[object, ...]:
    kind = (
        {"var": 1, "size": 1, "entry": 1, "add": 2, "exp": 4, "sum": 5, "sup": 5}.get(base.op, 3)
        if base.names
        else 0
    )
    return kind, length(base), sorted(base.names), base.rank


def _place_in_sum(addend: Term) -> tuple[object, ...]:
    """Functions first, then powers from high to low, in the order of the alphabet."""
    parts = [base_and_exponent(t) for t in factors_of(addend) if t.names]
    powers = sorted((base.value, -k) for base, k in parts if base.op == "var")
    simple = len(powers) == len(parts)
    if addend.indexed:  # As in Ax + b.
        return False, False, False, -length(addend), sorted(addend.names), [], addend.rank
    degree = sum(k for _, k in powers) if simple else 0
    return (
        not addend.names,
        addend.op == "num",
        simple,
        degree,
        sorted(addend.names) * (not simple),
        powers,
        addend.rank,
    )
