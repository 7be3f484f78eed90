"""Closed forms for the zeros of a term in one variable. Some may be spurious, or not real."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress

from flint import fmpq

from axioms.kernel.algebra import GENERATORS, Algebra, Polynomial, factors
from axioms.kernel.calculus import derivative, is_affine
from axioms.kernel.clock import TooLarge, tick
from axioms.kernel.intervals import REALS
from axioms.kernel.regions import Region
from axioms.kernel.terms import HALF, NOUGHT, ONE, PI, Term, add, apply, mul, substitute, var
from axioms.prover import forms

_DEEPEST = 4
_INVERSES: dict[str, Callable[[Term], list[Term]]] = {
    "exp": lambda v: [apply("log", v)],
    "log": lambda v: [apply("exp", v)],
    "abs": lambda v: [v, -v],
    "sinh": lambda v: [apply("log", v + (v**2 + 1) ** HALF)],
    "cosh": lambda v: [apply("log", v + (v**2 - 1) ** HALF) * side for side in (1, -1)],
    "tanh": lambda v: [apply("log", (ONE + v) / (ONE - v)) / 2],
    "asinh": lambda v: [apply("sinh", v)],
    "atanh": lambda v: [apply("tanh", v)],
    "atan": lambda v: [apply("sin", v) / apply("cos", v)],
    "asin": lambda v: [apply("sin", v)],
    "sin": lambda v: [
        apply("asin", v),
        *(PI * k - apply("asin", v) for k in (1, -1)),
        PI * 2 + apply("asin", v),
    ],
    "cos": lambda v: [apply("acos", v), -apply("acos", v), PI * 2 - apply("acos", v)],
    "lambertw": lambda v: [v * apply("exp", v)],
}


def solutions(term: Term, name: str, region: Region, depth: int = 0) -> Iterator[Term]:
    """The region has the variable's range, for the signs that a normal form needs."""
    tick()
    if depth > _DEEPEST or name not in term.names or term.branching:
        return
    yield from _isolated(term, NOUGHT, name, region, _DEEPEST)
    with suppress(TooLarge):
        algebra = Algebra(region)
        algebra.of(term)
        top = algebra.of(term).top
        for factor, _ in [] if top.is_zero() else factors(top)[1]:
            yield from _of_polynomial(algebra, factor, name, depth)


def _isolated(term: Term, value: Term, name: str, region: Region, depth: int) -> Iterator[Term]:
    """Undo one operation after another, for as long as the variable is in one argument."""
    moving = [arg for arg in term.args if name in arg.names]
    fixed = [arg for arg in term.args if name not in arg.names]
    if term.op == "var":
        yield value
        return
    if len(moving) > 1:
        yield from solutions(term - value, name, region, depth + 1)
        return
    if term.op in ("add", "mul"):
        values = [value - add(*fixed) if term.op == "add" else value / mul(*fixed)]
    elif term.op == "pow" and moving[0] is term.args[0]:
        values = _roots(value, fixed[0])
    elif term.op == "pow":
        values = [apply("log", value) / apply("log", fixed[0])]
    else:
        values = _INVERSES[term.op](value) if term.op in _INVERSES else []
    for each in values:
        yield from _isolated(moving[0], each, name, region, depth)


def _square_root(value: Term) -> Term:
    """One of the two, with its squares drawn out."""
    with suppress(TooLarge):
        region = Region(dict.fromkeys(value.names, REALS))
        parts = (
            []
            if value.branching or not forms.is_algebraic(value)
            else forms.factored(value, region)
        )
        if any(t.names and k % 2 == 0 for t, k in parts):
            rest = mul(*(t**k for t, k in parts if k % 2))
            return mul(*(t ** (k // 2) for t, k in parts if k % 2 == 0)) * rest**HALF
    return value**HALF


def _roots(value: Term, exponent: Term) -> list[Term]:
    root = _square_root(value) if exponent is ONE * 2 else value ** (exponent**-1)
    if exponent.op != "num" or exponent.value.q != 1 or abs(exponent.value) == 1:
        return [root]
    return [root, -((-value) ** (exponent**-1)) if exponent.value.p % 2 else -root]


def _of_polynomial(algebra: Algebra, p: Polynomial, name: str, depth: int) -> Iterator[Term]:
    """A polynomial in the atoms of a normal form."""
    own = [i for i, atom in algebra.atoms.items() if name in atom.names and p.degrees()[i] > 0]
    groups: dict[tuple[int, ...], Polynomial] = defaultdict(lambda: p * 0)
    for powers, c in (p * math.lcm(*(int(c.q) for c in p.coeffs()))).terms():
        others = tuple(0 if i in own else k for i, k in enumerate(powers))
        groups[tuple(int(powers[i]) for i in own)] += p.context().from_dict({others: c})
    weights = {powers: algebra.expansion(c) for powers, c in groups.items()}
    atoms, region = [algebra.atoms[i] for i in own], algebra.region
    if len(own) == 1:
        for root in _radicals({powers[0]: c for powers, c in weights.items()}):
            yield from _isolated(atoms[0], root, name, region, depth)
    elif roots := [i for i in own if i in algebra.roots]:
        base, degree = algebra.roots[roots[0]]
        linear = [i for i in own if base.degrees()[i] == 1 and algebra.atoms[i].op == "var"]
        for gone in (*linear, roots[0]) if depth < _DEEPEST else ():
            rest = p.resultant(GENERATORS[roots[0]] ** degree - base, gone)
            for factor, _ in [] if rest.is_zero() else factors(rest)[1]:
                yield from _of_polynomial(algebra, factor, name, depth + 1)
    elif own:
        yield from _by_lambert(atoms, weights, name)
        if simpler := _through_logarithms(atoms, weights, region):
            yield from solutions(simpler, name, region, depth + 1)


def _radicals(weights: dict[int, Term]) -> list[Term]:
    """The roots of a polynomial of degree 3 or less in some power of its variable."""
    step = math.gcd(*weights)
    degree = max(weights) // step
    if step > 1:
        inner = _radicals({k // step: c for k, c in weights.items()})
        return [root for value in inner for root in _roots(value, ONE * step)]
    if degree > 3:
        return []
    a, b, c, d = (weights.get(degree - k, NOUGHT) for k in range(4))
    if degree == 1:
        return [-b / a]
    if degree == 2:
        return [(_square_root(b**2 - a * c * 4) * side - b) / (a * 2) for side in (1, -1)]
    p, q = c / a - (b / a) ** 2 / 3, (b / a) ** 3 * fmpq(2, 27) - b * c / a**2 / 3 + d / a
    gap = (q**2 / 4 + p**3 / 27) ** HALF  # Cardano's formula, where there is one real root.
    cubes = (((gap - q * side / 2) ** fmpq(1, 3)) * side for side in (1, -1))
    return [u - p / (u * 3) - b / (a * 3) for u in cubes]


def _through_logarithms(
    atoms: list[Term], weights: dict[tuple[int, ...], Term], region: Region
) -> Term | None:
    """An equation between two products as one of logarithms, or the other way round."""
    if len(weights) == 2:
        (first, a), (second, b) = weights.items()
        sides = [-1 if 1 not in region.signs(atom) else 1 for atom in atoms]
        logs = (
            t.args[0] if t.op == "exp" else apply("log", t * s)
            for t, s in zip(atoms, sides, strict=True)
        )
        b *= math.prod(s ** (j + k) for s, j, k in zip(sides, first, second, strict=True))
        parts = (log * (j - k) for log, j, k in zip(logs, first, second, strict=True))
        return add(*parts) - apply("log", -b / a)
    if all(atom.op == "log" for atom in atoms) and all(sum(powers) <= 1 for powers in weights):
        own = {powers.index(1): c for powers, c in weights.items() if any(powers)}
        product = mul(*(atoms[k].args[0] ** (c / own[0]) for k, c in own.items()))
        return product - apply("exp", -weights.get((0,) * len(atoms), NOUGHT) / own[0])
    return None


def _by_lambert(atoms: list[Term], weights: dict[tuple[int, ...], Term], name: str) -> list[Term]:
    """Equations in x and one exp(u) or log(u), for an affine u."""
    x = var(name)
    if len(atoms) != 2 or x not in atoms or max(map(max, weights)) > 1:
        return []
    atom, order = (atoms[1], 1) if atoms[0] is x else (atoms[0], -1)
    if atom.op not in ("exp", "log") or not is_affine(atom.args[0], frozenset({name})):
        return []
    slope, offset = derivative(atom.args[0], name), substitute(atom.args[0], {name: 0})
    c, a, b, both = (weights.get(k[::order], NOUGHT) for k in ((0, 0), (1, 0), (0, 1), (1, 1)))
    if both is not NOUGHT:
        if a is not NOUGHT or atom.op != "exp":
            return []
        w = apply("lambertw", -c * slope / both * apply("exp", slope * b / both - offset))
        return [w / slope - b / both]
    if atom.op == "exp":
        return [
            -c / a - apply("lambertw", b * slope / a * apply("exp", offset - slope * c / a)) / slope
        ]
    level = (a * offset / slope - c) / b
    w = apply("lambertw", a / (slope * b) * apply("exp", level))
    return [(apply("exp", level - w) - offset) / slope]
