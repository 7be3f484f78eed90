"""Moduli of a function of a linear map: its own modulus, times the square of the map's norm."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from flint import fmpq

from axioms.kernel.arrays import at, bind, squared_norm
from axioms.kernel.calculus import is_affine
from axioms.kernel.checker import Step
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import Convex, Sign
from axioms.kernel.logic import Domain
from axioms.kernel.matrices import extreme
from axioms.kernel.regions import Region
from axioms.kernel.rules.arrays.reduction import atoms_of, freed
from axioms.kernel.rules.arrays.segments import directional
from axioms.kernel.rules.moduli import slack, with_modulus
from axioms.kernel.rules.registry import opened
from axioms.kernel.signs import NONNEGATIVE, POSITIVE
from axioms.kernel.sums import monomials, normal
from axioms.kernel.terms import HALF, NOUGHT, ONE, Term, add, entry, mul, node, replace
from axioms.prover import forms as scalar_forms
from axioms.prover.arrays import curvature, forms
from axioms.prover.arrays.rewriting import by_rule
from axioms.prover.arrays.samples import ordered, seems, seems_convex
from axioms.prover.shapes.moduli import modulus_guess
from axioms.prover.state import Attempt, Proof, Search
from axioms.prover.witnesses.quantified import OfShape, as_lipschitz

_SIMPLE = [fmpq(2) ** k for k in range(-3, 8)]


def _images(
    term: Term, region: Region, moving: frozenset[str], around: tuple[Term, ...] = ()
) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each entry of a linear map of the moving arrays, such as (Ax)ᵢ, with its indices."""
    for atom in atoms_of(term):
        if atom.op in ("sum", "sup") and atom.names & moving:
            if is_affine(atom, moving):
                yield atom, tuple(k for k in around if k in atom.symbols)
            else:
                inner, k = opened(region, atom.args[0])
                yield from _images(at(atom, k), inner, moving, (*around, k))


def _squares(term: Term, indices: tuple[Term, ...]) -> Term:
    term = term**2
    for k in reversed(indices):
        term = bind("sum", k, term)
    return term


def _apart_from(weight: Term, names: frozenset[str]) -> Iterator[Term]:
    """What multiplies the norm of a map, in each monomial that has it."""
    for monomial in monomials(weight):
        factors = monomial.args if monomial.op == "mul" else (monomial,)
        if monomial.names & names:
            yield mul(*(factor for factor in factors if not factor.names & names))


def _data_of(image: Term, moving: frozenset[str]) -> frozenset[str]:
    return frozenset(array.value.name for array in ordered(image.symbols, "array")) - moving


def _own_moduli(name: str, part: Term, region: Region, moving: frozenset[str]) -> Iterator[Term]:
    """For a multiple of a sum of one scalar function, that multiple of the function's modulus."""
    weight = ONE
    while (nonaffine := [a for a in atoms_of(part) if not is_affine(a, moving)]) and nonaffine[
        0
    ].op == "sum":
        if len(weights := forms.linear_in(part, nonaffine[:1], region)) != len(nonaffine):
            return
        region, k = opened(region, nonaffine[0].args[0])
        weight, part = weight * weights[nonaffine[0]], at(nonaffine[0], k)
    if not nonaffine:
        plain, box, variables = freed(part, region, ())
        own = frozenset(v.value for atom, v in variables.items() if atom.names & moving)
        if len(own) == 1 and (guess := modulus_guess(name, plain, box, own)):
            yield from (weight * guess * sign for sign in (1, -1))


def through_the_image(search: Search, goal: Convex) -> Iterator[Attempt]:
    """m‖x‖² − g(Ax) is (m‖x‖² − c‖Ax‖²) + (c‖Ax‖² − g(Ax)). The first is about A alone, and the
    second is about g alone."""
    term, region, moving = goal.term, goal.region, goal.moving
    variables = Domain.of(region, moving).variables.values()
    bowls = [s for s in map(squared_norm, variables) if s in atoms_of(term)]
    weights = forms.linear_in(term, bowls, region)
    for image, indices in dict.fromkeys(_images(term, region, moving)) if weights else ():
        names = _data_of(image, moving)
        parts = [t for t in scalar_forms.addends(term) if not set(bowls) & set(atoms_of(t))]
        loss = add(*(part for part in parts if part.names & names))
        squares = _squares(directional(image, {x: x for x in variables}), indices)
        options = [c for weight in weights.values() for c in _apart_from(weight, names)]
        options += [m / 2 for m in _own_moduli("smooth", loss, region, moving)]
        for c in dict.fromkeys(options):
            first, second = term - loss - c * squares, c * squares + loss
            if second is not NOUGHT and all(
                seems_convex(t, region, moving) for t in (first, second)
            ):
                parts_ = node("add", (first, second))
                yield partial(
                    search.by,
                    goal,
                    "rewrite",
                    term,
                    parts_,
                    last=partial(by_rule, search, "combine"),
                )
                return


def through_a_norm(goal: Sign) -> Iterator[list[Step]]:
    """g(Ax) − g(Ax′) ≤ c‖Ax − Ax′‖ ≤ m‖x − x′‖."""
    region = goal.region
    if not (found := as_lipschitz(goal.term, region)):
        return
    variables, moving = Domain.of(region, found.other).variables, frozenset(found.other)
    other = {variables[name]: copy for name, copy in found.other.items()}
    for image, indices in dict.fromkeys(_images(found.term, region, moving)):
        length = _squares(image - replace(image, other), indices) ** HALF
        for c in _apart_from(found.modulus, _data_of(image, moving)):
            own = c * length + slack(found.term, other, NOUGHT)
            if all(seems(t, region, NONNEGATIVE) for t in (own, goal.term - own)):
                parts = own, goal.term - own
                yield [
                    ("lemmas", parts, (NONNEGATIVE,) * 2),
                    ("rewrite", goal.term, node("add", parts)),
                ]


def prove_some_modulus(search: Search, goal: OfShape) -> Proof:
    """The least of some simple formulas in the parameters that looks large enough or, for strong
    convexity, one that looks small enough."""
    term, region, moving = goal.term, goal.region, goal.moving
    variables = Domain.of(region, moving).variables

    def works(m: Term) -> bool:
        if goal.name == "lipschitz":
            other = Domain.of(region, [f"{name}′" for name in moving]).variables.values()
            return seems(
                slack(term, dict(zip(variables.values(), other, strict=True)), m),
                region,
                NONNEGATIVE,
            )
        terms = with_modulus(goal.name, term, variables.values(), m)
        return all(seems_convex(each, region, moving) for each in terms)

    def attempts() -> Iterator[Attempt]:
        for modulus in curvature.moduli(goal.name, term):
            yield partial(search.by, goal.goal, "witness", (modulus,))
        small = goal.name == "strongly-convex"
        for scale in dict.fromkeys(_small(goal) if small else _large(goal)):
            fitting = [c for c in (_SIMPLE[::-1] if small else _SIMPLE) if works(scale * c)][:3]
            for c in fitting[::2] if region.signs(scale) == POSITIVE else ():
                yield partial(search.by, goal.goal, "witness", (scale * c,))

    return search.first(goal.goal, attempts())


def _scales(goal: OfShape) -> list[Term]:
    """The weights of the function's addends, and small powers of its scalar parameters."""
    weights = [
        mul(*(f for f in (part.args if part.op == "mul" else ()) if not f.names & goal.moving))
        for part in scalar_forms.addends(goal.term)
    ]
    fixed = Domain.of(goal.region, goal.term.names - goal.moving).variables.values()
    powers = [x**k for x in fixed if x.op == "var" for k in (1, 2, -1, -2)]
    return [t for t in weights + powers if t.names and goal.region.signs(t) == POSITIVE]


def _small(goal: OfShape) -> Iterator[Term]:
    """1, the weights of the squares in the function, and the least eigenvalue of its matrices."""
    yield from (ONE, *_scales(goal))
    with suppress(TooLarge):
        plain = normal(goal.term)
        bowls = map(squared_norm, Domain.of(goal.region, goal.moving).variables.values())
        squares = [normal(bowl) for bowl in bowls if normal(bowl) in atoms_of(plain)]
        yield from forms.linear_in(plain, squares, goal.region).values()
    for array in ordered(goal.term.symbols, "array"):
        if array.value.structure == "pd" and array.value.name not in goal.moving:
            yield entry(node("eigenvalues", (array,)), ONE)


def _is_any_matrix(array: Term) -> bool:
    return array.axes == 2 and not array.value.values


def _large(goal: OfShape) -> Iterator[Term]:
    """1, and what grows with the sizes and with the norms of the parameters."""
    fixed = Domain.of(goal.region, goal.term.names - goal.moving).variables.values()
    sizes = mul(*(x for x in fixed if x.op == "size"))
    data = [s for s in ordered(goal.term.symbols, "array") if s.value.name not in goal.moving]
    matrices = add(ONE, *(squared_norm(array) for array in data if array.axes > 1))
    numbers = mul(*(x**2 + 1 for x in fixed if x.op == "var"))
    everything = add(ONE, *map(squared_norm, data))
    degree = 1 if goal.name == "lipschitz" else 2
    spectra = (node("singular_values", (array,)) for array in data if _is_any_matrix(array))
    yield from (extreme(spectrum, 1) ** degree + numbers for spectrum in spectra)
    yield from (ONE, *(scales := _scales(goal)), sizes, matrices, everything, matrices * numbers)
    yield from (everything * numbers * sizes, everything * numbers * sizes * add(ONE, *scales))
