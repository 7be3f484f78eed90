"""Other ways to write a term with sums. Each is a suggestion, which `identity` confirms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product

from axioms.kernel.arrays import at, bind, index, new_name
from axioms.kernel.calculus import derivative
from axioms.kernel.regions import Region
from axioms.kernel.rules.arrays.reduction import atoms_of, in_variables, variables_for
from axioms.kernel.sums import monomials
from axioms.kernel.terms import (
    NOUGHT,
    ONE,
    Term,
    add,
    apply,
    base_and_exponent,
    mul,
    node,
    replace,
    substitute,
    var,
    walk,
)
from axioms.prover import forms

Weights = dict[Term, Term]  # By sum.


class Plain:
    """A term as a scalar function of its atoms, each of which has a variable."""

    def __init__(self, term: Term, region: Region) -> None:
        self.variables = variables_for(atoms_of(term), region.names)
        self.term = in_variables(term, self.variables)
        self._atoms = {v.value: atom for atom, v in self.variables.items()}

    def back(self, term: Term) -> Term:
        return substitute(term, self._atoms)

    def slope(self, atom: Term) -> Term | None:
        """The derivative, unless the term branches on the atom."""
        rate = slope(self.term, self.variables[atom].value)
        return rate and self.back(rate)

    def solved(self, atom: Term, value: Term) -> Term | None:
        found = solved(self.term, self.variables[atom].value, value)
        return found and self.back(found)


def put(term: Term, values: Mapping[Term, Term]) -> Term:
    """The term with other terms for some of its atoms. The insides of the others stay."""
    return in_variables(term, {atom: values.get(atom, atom) for atom in atoms_of(term)})


def sums_by_length(*terms: Term) -> dict[Term, list[Term]]:
    found: dict[Term, list[Term]] = {}
    for atom in atoms_of(*terms):
        if atom.op == "sum":
            found.setdefault(atom.args[0], []).append(atom)
    return found


def table(total: Term) -> Term:
    """The terms of a sum."""
    return node("table", total.args)


def ones(length: Term) -> Term:
    return node("table", (length, ONE))


def slope(term: Term, name: str) -> Term | None:
    kinks = (sub for sub in walk(term) if sub.op in ("abs", "max", "if", "call"))
    return None if any(name in kink.names for kink in kinks) else derivative(term, name)


def solved(term: Term, name: str, value: Term) -> Term | None:
    """What the variable is where term = value, taking the roots that are not negative."""
    while term is not var(name):
        holding = [arg for arg in term.args if name in arg.names]
        if len(holding) != 1:
            lines = (line for line in forms.solutions(term - value) if line[0] == name)
            return next((-offset / rate for _, rate, offset in lines), None)
        others = [arg for arg in term.args if arg is not holding[0]]
        match term.op:
            case "add":
                value -= add(*others)
            case "mul":
                value /= mul(*others)
            case "pow" if holding[0] is term.args[0]:
                value **= ONE / term.args[1]
            case "exp":
                value = apply("log", value)
            case "log":
                value = apply("exp", value)
            case "abs":
                pass
            case _:
                return None
        term = holding[0]
    return value


def cancelled(term: Term) -> Term:
    """The term with log(exp(u)), exp(log(u)) and the pth root of uᵖ as u."""
    pairs = (
        t
        for t in walk(term)
        if t.args
        and not t.loose
        and (
            {t.op, t.args[0].op} == {"exp", "log"}
            or (t.op == t.args[0].op == "pow" and t.args[1] * t.args[0].args[1] is ONE)
        )
    )
    return replace(term, {t: t.args[0].args[0] for t in pairs})


def linear_in(term: Term, sums: Iterable[Term], region: Region) -> Weights:
    """The coefficients of as many of the sums as the term is linear in together, first ones
    first."""
    plain, weights = Plain(term, region), Weights()
    for total in sums:
        weight = plain.slope(total)
        if weight is not None and {total, *weights}.isdisjoint(atoms_of(weight)):
            weights[total] = weight
    return weights


def tangent(term: Term, sums: Iterable[Term], region: Region) -> Weights:
    """The term's slope in each of the sums in which it has one."""
    plain = Plain(term, region)
    slopes = ((total, plain.slope(total)) for total in sums if total in plain.variables)
    return {total: weight for total, weight in slopes if weight is not None}


def combined(weights: Weights) -> Term:
    return add(*(weight * total for total, weight in weights.items()))


def each_of(weights: Weights, place: Term, rest: Term = NOUGHT) -> Term:
    """The term at one place of the weighted sums, with an equal share of the rest."""
    return add(*(w * at(total, place) for total, w in weights.items()), rest / place.args[0])


def summands(term: Term, place: Term) -> Iterator[Term]:
    """Terms whose sum over the index is the term. Each of its monomials opens one of its sums over
    that axis, however deep in a nest that stands, or else is shared out equally."""
    options = ([*_opened(m, place)] or [m / place.args[0]] for m in monomials(term))
    return (add(*choice) for choice in islice(product(*options), 16))


def _opened(monomial: Term, place: Term) -> Iterator[Term]:
    for factor in monomial.args if monomial.op == "mul" else (monomial,):
        total, power = base_and_exponent(factor)
        if total.op != "sum" or power <= 0:
            continue
        if total.args[0] is place.args[0]:
            yield monomial / total * at(total, place)
        inner = index(new_name(monomial.names | place.names), total.args[0])
        options = [[*_opened(part, place)] for part in monomials(at(total, inner))]
        for choice in islice(product(*options), 2):
            yield monomial / total * bind("sum", inner, add(*choice))


def exchanged(whole: Term, place: Term) -> Iterator[Term]:
    """A sum's term at an index: its outer one's, or that of the sum just inside it."""
    inner = index(new_name(whole.names | place.names), whole.args[0])
    if whole.args[0] is place.args[0]:
        yield at(whole, place)
    if (body := at(whole, inner)).op == "sum" and body.args[0] is place.args[0]:
        yield bind("sum", inner, at(body, place))


def inside_bars(term: Term) -> Term:
    """The term with Σ|a|·|b| for each |Σab|, which is no larger."""

    def bars(part: Term) -> Term:
        if part.op == "sum":
            return node("sum", (part.args[0], bars(part.args[1])))
        return mul(*map(bars, part.args)) if part.op == "mul" else apply("abs", part)

    return replace(
        term, {t: bars(t.args[0]) for t in walk(term) if t.op == "abs" and t.args[0].op == "sum"}
    )


def lengths_in(term: Term) -> list[Term]:
    """The lengths of the term's sums, at any depth, outer ones first."""
    return list(dict.fromkeys(sub.args[0] for sub in reversed(walk(term)) if sub.op == "sum"))
