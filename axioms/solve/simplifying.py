"""The shortest of several forms of a term."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from axioms.kernel.algebra import GENERATORS, Algebra, Ratio
from axioms.kernel.clock import TooLarge
from axioms.kernel.signs import POSITIVE
from axioms.kernel.spread import Spread
from axioms.kernel.statements.answers import INFINITE
from axioms.kernel.terms import NOUGHT, Term, add, mul, rebuilt, walk
from axioms.prover import forms
from axioms.solve.cases import Case


def size(term: Term) -> int:
    """How long it is when written out."""
    sizes: dict[Term, int] = {}
    for sub in walk(term):
        own = sub.value.height_bits() // 6 if sub.op == "num" else 0
        sizes[sub] = 1 + own + sum(sizes[arg] for arg in sub.args)
    return sizes[term]


def simplified(case: Case, term: Term) -> Term:
    term = case(term)
    if INFINITE.value in term.names or term.branching:
        return term
    new: dict[Term, Term] = {}
    for sub in walk(term):
        args = [new[arg] for arg in sub.args]
        if forms.is_atom(sub):
            args = [_shortest(case, arg) for arg in args]
        is_nought = sub.op == "pow" and args[0] is NOUGHT and args[1].names
        new[sub] = NOUGHT if is_nought else rebuilt(sub, args)
    return _shortest(case, new[term])


def _shortest(case: Case, term: Term) -> Term:
    if len(walk(term)) < 3:
        return term
    options: list[Term] = []
    with suppress(TooLarge, ArithmeticError):
        options.extend(_with_powers(case, form) for form in _forms(case, term))
    shorter = sorted((form for form in options if size(form) < size(term)), key=size)
    return next((form for form in shorter if case.is_real(form)), term)


def _forms(case: Case, term: Term) -> Iterator[Term]:
    for algebra in (Algebra(case.region), Spread(case.region)):
        ratio = algebra.of(term)
        for top, bottom in (ratio, rationalised(algebra, ratio)):
            above, below = algebra.expansion(top), algebra.expansion(bottom)
            yield above / below
            yield add(*(addend / below for addend in forms.addends(above)))
            whole, rest = divmod(top, bottom)
            yield algebra.expansion(whole) + algebra.expansion(rest) / below
            if not top.is_zero():
                yield mul(*(t**k for t, k in forms.factors_of(algebra, Ratio(top, bottom))))
        if not any(atom.op == "exp" for atom in algebra.atoms.values()):
            return


def rationalised(algebra: Algebra, ratio: Ratio) -> Ratio:
    """With no square root below the line."""
    for index, (_, degree) in algebra.roots.items():
        if degree == 2 and ratio.bottom.degrees()[index] > 0:
            images = [-g if i == index else g for i, g in enumerate(GENERATORS)]
            twin = ratio.bottom.compose(*images)
            ratio = algebra.product([ratio, Ratio(twin, twin)])
    return ratio


def _with_powers(case: Case, term: Term) -> Term:
    """u**c in the place of exp(c·log u)."""
    new: dict[Term, Term] = {}
    for sub in walk(term):
        new[sub] = made = rebuilt(sub, [new[arg] for arg in sub.args])
        logs = [t for t in made.args[0].args if t.op == "log"] if made.op == "exp" else []
        if logs and made.args[0].op == "mul" and case.region.signs(logs[0].args[0]) == POSITIVE:
            new[sub] = logs[0].args[0] ** (made.args[0] / logs[0])
    return new[term]
