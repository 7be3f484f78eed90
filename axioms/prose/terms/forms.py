"""Equal forms of a term in which its sign shows. The kernel's own algebra finds them."""

from contextlib import suppress
from functools import lru_cache

from flint import fmpq

from axioms.kernel.algebra import Algebra, factors
from axioms.kernel.clock import TooLarge
from axioms.kernel.intervals import REALS
from axioms.kernel.regions import Region
from axioms.kernel.signs import NONNEGATIVE, NONPOSITIVE
from axioms.kernel.terms import (
    NOUGHT,
    ONE,
    Term,
    add,
    base_and_exponent,
    coefficient,
    first_guard,
    is_integer,
    node,
    num,
    resolve,
    tidy,
    walk,
)
from axioms.printing.parts import addends_of, factors_of, length, product
from axioms.prover import forms

_MOST_NODES = 260  # A larger term has no form that is short enough to print.


def expanded(term: Term) -> Term:
    """A small polynomial multiplied out, and anything else as it is."""
    polynomial = all(
        sub.op in ("num", "var", "add", "mul")
        or (sub.op == "pow" and is_integer(sub.args[1]) and 0 < sub.args[1].value < 5)
        for sub in walk(term)
    )
    with suppress(TooLarge):
        if polynomial and term.op != "var" and length(term) < 80:
            return forms.expanded(term, Region(dict.fromkeys(term.names, REALS)))
    return term


def _looks_negative(term: Term) -> bool:
    """Whether more is taken away than added, or as much and the constant is what is added."""
    signs = [1 if coefficient(addend)[0] > 0 else -1 for addend in term.args]
    return sum(signs) < 0 or (sum(signs) == 0 and term.args[-1].op == "num" and signs[-1] > 0)


def oriented(term: Term, region: Region) -> Term:
    """The term with each sum among its factors turned to be ≥ 0, and the minus signs in front."""
    if not term.names <= region.box.keys():
        return term
    if term.op == "add":
        addends = tuple(oriented(addend, region) for addend in term.args)
        return term if addends == term.args else node("add", addends)
    scale, powers = ONE.value, dict[Term, fmpq]()
    for base, k in map(base_and_exponent, factors_of(term)):
        if base.op == "num" and k.q == 1 and abs(k) < 9 and base is not NOUGHT:
            scale *= base.value ** int(k.p)
            continue
        if base.op == "add" and k.q == 1:
            signs = region.signs(base)
            if not signs <= NONNEGATIVE and (signs <= NONPOSITIVE or _looks_negative(base)):
                base, scale = -base, scale * (-1) ** int(k.p % 2)
        powers[base] = k + powers.get(base, 0)
    parts = [t if k == 1 else node("pow", (t, num(k))) for t, k in powers.items() if k]
    return NOUGHT if NOUGHT in parts else product([num(scale), *parts])


def _irreducible(term: Term, region: Region) -> Term:
    algebra = Algebra(region)
    top, bottom = algebra.of(term)
    if top.is_zero():
        return NOUGHT
    (above, upper), (below, lower) = factors(top), factors(bottom)
    parts = [*upper, *((factor, -k) for factor, k in lower)]
    return forms.product([(num(above / below), 1), *((algebra.term(p), k) for p, k in parts)])


def _decided(term: Term, region: Region) -> Term:
    """The term with the branches taken that are the same all over the region."""
    while (guard := first_guard(term)) and (signs := region.signs(guard)):
        if term is (term := resolve(term, guard, signs)):
            break
    return term


def weights(term: Term) -> set[Term]:
    """Numbers such as 1.388, which a common denominator would turn into long coefficients."""
    return {t for t in walk(term) if t.op == "num" and min(abs(t.value.p), t.value.q) > 16}


def _is_light(form: Term, term: Term) -> bool:
    sums = (t for t in walk(form) if t.op == "add" and t not in walk(term))
    return all(len(each.args) <= 2 or not weights(each) for each in sums)


def _around_weights(term: Term, region: Region) -> Term:
    """The term with each part between its weights in its shortest form."""
    if not weights(term):
        return min(alternatives(term, region), key=length)
    if term.op in ("mul", "pow"):
        return node(term.op, tuple(_around_weights(t, region) if t.names else t for t in term.args))
    if term.op != "add":
        return term
    groups: dict[fmpq, list[Term]] = {fmpq(1): []}
    parts = []
    for addend in term.args:
        scale, rest = coefficient(addend)
        if weights(rest) or not rest.names:
            parts.append(_around_weights(addend, region) if rest.names else addend)
        else:
            weight = next((c for c in groups if not weights(num(scale / c))), abs(scale))
            groups.setdefault(weight, []).append(addend / weight)
    for weight, group in groups.items():
        if not weights(total := add(*group)) and total is not NOUGHT:
            total = _around_weights(total, region)
        parts += addends_of(product([num(weight), total])) if total is not NOUGHT else ()
    return node("add", tuple(parts)) if len(parts) > 1 else parts[0] if parts else NOUGHT


@lru_cache(maxsize=256)
def alternatives(term: Term, region: Region) -> tuple[Term, ...]:
    """The term as it is, and factored."""
    found = [term := _decided(term, region)]
    if term.names and not term.branching and len(walk(term)) <= _MOST_NODES and length(term) < 2400:
        with suppress(TooLarge, ArithmeticError):
            found.append(_irreducible(tidy(term), region))
            if region.facts or any(sub.op in ("exp", "xlogx") for sub in walk(term)):
                found.append(forms.product(forms.factored(term, region)))
            if weights(term):
                # A factored form is of use only where it leaves the numbers as they were.
                kept = (form for form in found[1:] if _is_light(form, term))
                found = [term, _around_weights(term, region), *kept]
    return tuple(dict.fromkeys(oriented(form, region) for form in found))
