"""Other ways to write a term. Each is only a suggestion, which the kernel's `identity` confirms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from flint import fmpq

from axioms.kernel.algebra import GENERATORS, Algebra, Polynomial, Ratio, factors
from axioms.kernel.calculus import derivative, is_affine
from axioms.kernel.clock import TooLarge
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.goals import Defined
from axioms.kernel.regions import Region
from axioms.kernel.rules.regularity import conditions
from axioms.kernel.spread import Spread
from axioms.kernel.terms import (
    INDEXED,
    NOUGHT,
    ONE,
    Term,
    add,
    apply,
    base_and_exponent,
    is_integer,
    mul,
    node,
    num,
    rebuilt,
    replace,
    substitute,
    var,
    walk,
)


def is_algebraic(term: Term) -> bool:
    return not any(
        sub.op in (*FUNCTIONS, "pi") or (sub.op == "pow" and sub.args[1].op != "num")
        for sub in walk(term)
    )


def is_atom(term: Term) -> bool:
    """Whether the term is a function's value or a power that is no product."""
    return term.op in FUNCTIONS or (term.op == "pow" and not is_integer(term.args[1]))


def is_smooth(term: Term, region: Region, name: str) -> bool:
    """Whether enclosures alone show the term to be smooth in a variable."""
    needs = conditions(Defined(term, region, frozenset({name})))
    return all(need.region.signs(need.term) <= need.signs for _, need in needs)


def addends(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "add" else () if term is NOUGHT else (term,)


def powers(term: Term) -> list[tuple[Term, fmpq]]:
    """The base and the exponent of each factor."""
    return [base_and_exponent(t) for t in (term.args if term.op == "mul" else (term,))]


def arguments(term: Term) -> list[Term]:
    """What the term's functions and roots are applied to, inner ones first."""
    inner = (
        sub.args[1] if sub.op == "pow" and sub.args[1].names else sub.args[0]
        for sub in walk(term)
        if sub.op in FUNCTIONS
        or (sub.op == "pow" and (sub.args[1].op != "num" or sub.args[1].value.q > 1))
    )
    return [argument for argument in dict.fromkeys(inner) if argument.names]


def cancels(constant: Term) -> bool:
    """Whether a term with no variables is exactly 0, as no enclosure of cos(π/2) shows."""
    try:
        return any(form(Region({})).of(constant).top.is_zero() for form in (Algebra, Spread))
    except TooLarge:
        return False


def product(parts: list[tuple[Term, int]]) -> Term:
    """A product that keeps each factor as it is, so that a fact about one is recognised."""
    kept = [t if k == 1 else node("pow", (t, num(k))) for t, k in parts if t is not ONE]
    return node("mul", tuple(kept)) if len(kept) > 1 else kept[0] if kept else ONE


def spelled(algebra: Algebra, p: Polynomial) -> Term:
    """A term for a polynomial, with u·log u as xlogx(u) where u comes down to 0.

    That form is continuous at u = 0, and its enclosure is bounded.
    """
    guarded = []
    for index, atom in list(algebra.atoms.items()):
        if atom.op == "log" and p.degrees()[index] == 1:
            enclosure = algebra.region.enclose(atom.args[0])
            inside = algebra.of(atom.args[0])
            if enclosure and enclosure.low <= 0 and inside.bottom.is_one():
                multiple = p.derivative(index) // inside.top
                p = p - multiple * inside.top * GENERATORS[index]
                guarded.append(algebra.term(multiple) * apply("xlogx", atom.args[0]))
    return add(algebra.term(p), *guarded)


def exponent_of(monomial: Term) -> tuple[Term, Term]:
    """(u, r) with monomial = exp(u)·r."""
    pairs = powers(monomial)
    exponent = add(*(base.args[0] * k for base, k in pairs if base.op == "exp"))
    return exponent, mul(*(base**k for base, k in pairs if base.op != "exp"))


def _balanced(term: Term) -> list[Term]:
    """A sum as exp(u) times a sum with one exp to an addend, for the u that makes it shortest."""
    addends = [exponent_of(addend) for addend in term.args] if term.op == "add" else []
    shifts = list(dict.fromkeys(exponent for exponent, _ in addends))
    if not 1 < len(shifts) <= 8 or len(addends) > 40:
        return [term]
    options = (
        (shift, add(*(apply("exp", exponent - shift) * rest for exponent, rest in addends)))
        for shift in shifts
    )
    shift, rest = min(options, key=lambda option: _written_size(option[1]))
    return [apply("exp", shift), rest]


def _written_size(term: Term) -> int:
    sizes: dict[Term, int] = {}
    for sub in walk(term):
        sizes[sub] = 1 + sum(sizes[arg] for arg in sub.args)
    return sizes[term]


def _in_roots(algebra: Algebra, p: Polynomial) -> Polynomial:
    """With v written as (√v)², a factor such as √v − 1 shows."""
    images = list(GENERATORS)
    for index, (base, degree) in algebra.roots.items():
        if base in images and p.degrees()[index]:
            images[images.index(base)] = GENERATORS[index] ** degree
    return p.compose(*images) if images != list(GENERATORS) else p


def factored(term: Term, region: Region) -> list[tuple[Term, int]]:
    """The term as powers of irreducible factors, and of those of the facts that divide it."""
    algebra = Algebra(region)
    for fact, _ in region.facts:
        algebra.of(fact)
    top, bottom = algebra.of(term)
    if top.is_zero():
        return [(NOUGHT, 1)]
    parts = []
    for fact, signs in region.facts:
        above, below = algebra.of(fact)
        if not above.is_constant() and (top % above).is_zero():
            if signs == {0}:
                return [
                    (fact, 1),
                    (algebra.term(top / above * below), 1),
                    (algebra.term(bottom), -1),
                ]
            parts.append((fact, 1))
            top, bottom = algebra.product([Ratio(top / above, bottom), Ratio(below)])
    return factors_of(algebra, Ratio(top, bottom), parts)


def factors_of(
    algebra: Algebra, ratio: Ratio, known: Iterable[tuple[Term, int]] = ()
) -> list[tuple[Term, int]]:
    scale, parts = ONE, list(known)
    for polynomial, side in zip(ratio, (1, -1), strict=True):
        content, found = factors(_in_roots(algebra, polynomial))
        scale *= content**side
        for factor, k in found:
            parts += [(part, k * side) for part in _balanced(spelled(algebra, factor))]
    return [(scale, 1), *parts]


def _normal(algebra: Algebra, term: Term) -> Term:
    top, bottom = algebra.of(term)
    return algebra.expansion(top) / algebra.expansion(bottom)


def with_plain_arguments(term: Term, region: Region) -> Term:
    """The term with the algebraic arguments of its functions in normal form."""
    algebra, inner, new = Algebra(region), set(arguments(term)), dict[Term, Term]()
    for sub in walk(term):
        new[sub] = rebuilt(sub, [new[arg] for arg in sub.args])
        if sub in inner and is_algebraic(sub):
            new[sub] = _normal(algebra, new[sub])
    return new[term]


def expanded(term: Term, region: Region) -> Term:
    """The term in normal form, inside its functions too, so that what cancels is gone."""
    return _normal(Algebra(region), with_plain_arguments(term, region))


def squares(quadratic: Term, names: list[str]) -> Term | None:
    """A quadratic with rational coefficients as a sum of squares, by completing them."""
    squares, rest = [], quadratic
    for name in names:
        slope = derivative(rest, name)
        curvature = derivative(slope, name)
        if curvature.op != "num" or not is_affine(slope, frozenset(names)):
            return None
        if curvature is NOUGHT and slope is not NOUGHT:
            return None
        if curvature is not NOUGHT:
            squares.append(slope**2 / (curvature * 2))
            rest = substitute(rest, {name: -substitute(slope, {name: 0}) / curvature})
    return add(*squares, substitute(rest, dict.fromkeys(names, 0)))


def solutions(term: Term) -> Iterator[tuple[str, Term, Term]]:
    """Each (v, a, b) with term = a·v + b as written and v in neither a nor b, simple ones first."""
    if term.branching:
        return
    arrays = [sub.names for sub in walk(term) if sub.op in INDEXED] if term.indexed else []
    slopes = [(name, derivative(term, name)) for name in sorted(term.names.difference(*arrays))]
    for name, slope in sorted(slopes, key=lambda pair: len(pair[1].names)):
        if name not in slope.names and slope is not NOUGHT:
            yield name, slope, substitute(term, {name: 0})


def roots(term: Term, name: str) -> list[Term]:
    """The value of a variable at which a term that is linear in it is 0."""
    return [-offset / slope for other, slope, offset in solutions(term) if other == name]


def values_of(atom: Term, term: Term, name: str) -> list[Term]:
    """The atom's value where a term is 0, if that is linear in it and has `name` nowhere else."""
    hidden = replace(term, {atom: var("?")})
    return [] if name in hidden.names else roots(hidden, "?")


def unguarded(term: Term, region: Region) -> Term:
    """A term with 0·log 0 in it, rewritten with xlogx so that it is defined there too."""
    algebra = Algebra(region)
    top, bottom = algebra.of(term)
    return spelled(algebra, top) / algebra.term(bottom)


def fresh(region: Region, count: int = 1) -> tuple[str, ...]:
    """Names for new variables. No formula can spell them."""
    names = (f"#{i}" for i in range(len(region.box) + count))
    return tuple(name for name in names if name not in region.box)[:count]
