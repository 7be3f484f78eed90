"""From a function of a matrix to a function of its eigenvalues or singular values."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial, reduce
from itertools import pairwise, permutations, takewhile
from itertools import product as choices

from flint import fmpq

from axioms.errors import InvalidCertificate
from axioms.kernel import matrices
from axioms.kernel.arrays import array, index, new_name, shape
from axioms.kernel.calculus import is_affine
from axioms.kernel.checker import Step
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import About, Along, Convex, NowhereAffine, Sign
from axioms.kernel.intervals import NONNEGATIVES, POSITIVES, REALS
from axioms.kernel.matrices import SPECTRA
from axioms.kernel.rules.arrays.matrices import applied, is_symmetric
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.sums import normal
from axioms.kernel.terms import (
    HALF,
    NOUGHT,
    OF_A_MATRIX,
    ONE,
    Term,
    add,
    base_and_exponent,
    coefficient,
    entry,
    is_integer,
    node,
    num,
    rebuilt,
    replace,
    var,
    walk,
)
from axioms.prover import forms as scalar_forms
from axioms.prover.arrays import definite
from axioms.prover.arrays.contractions import expanded, factors_of, nodes, pairings, same, summed
from axioms.prover.arrays.definite import declared, promising, structure_seen
from axioms.prover.arrays.samples import ordered
from axioms.prover.state import Attempt, Proof, Search, Stuck

_Ends = tuple[fmpq, Term, int, int]  # A weight, the sum of so many entries, their count and side.
_RANGES = {"pd": POSITIVES, "psd": NONNEGATIVES}


def _at_size_one(term: Term, matrix: Term, value: Term) -> Term:
    """What a product of matrices and vectors is where the matrix is a number and the vectors are 1.
    If it is a function of that matrix, this is the function."""
    if term is matrix:
        return value
    if not term.indexed or term.op == "size":
        return term
    args = (_at_size_one(arg, matrix, value) for arg in term.args)
    match term.op:
        case "sum" | "table":
            return _at_size_one(term.args[1], matrix, value)
        case "if":
            return _at_size_one(term.args[1], matrix, value)
        case "entry":
            return next(args)
        case "inverse":
            return next(args) ** -1
        case "array" if term.axes == 1:
            return ONE
        case "add" | "mul" | "pow":
            return rebuilt(term, list(args))
    raise InvalidCertificate("This is no function of the matrix.")


def _as_function(part: Term, spectrum: Term, name: str) -> tuple[Term, list[Term]] | None:
    """g, and no vectors or two, if the part is a function of g(M) that `diagonalise` knows."""
    (base,), t = spectrum.args, var(name)
    is_singular = spectrum.op == "singular_values"
    matrix = matrices.product(matrices.transposed(base), base) if is_singular else base
    vectors = [s for s in ordered(part.symbols - base.symbols, "array") if s.axes == 1]
    if len(vectors) > 2 or (vectors and part.op != "sum") or part is spectrum:
        return None
    with suppress(InvalidCertificate, TooLarge):
        source = part if part.op == "sum" else part.args[0]
        found, pair = (
            _at_size_one(source, base, t**HALF if is_singular else t),
            vectors[:1] + vectors[-1:],
        )
        uncancelled = permutations((found, t, t**-1)) if nodes(source, "inverse") else ()
        for function in (found, *(node("mul", factors) for factors in uncancelled)):
            value = applied(function, name, matrix)
            if pair:
                value = matrices.inner(pair[0], matrices.product(value, pair[1]))
            elif part.op == "sum":
                value = matrices.trace(value)
            if (pair or name in function.names) and same(source, value):
                return function, pair
    return None


def diagonalised(goal: About, spectrum: Term) -> Step | None:
    """The step that writes as much of the term as it can through the spectrum."""
    (name,) = scalar_forms.fresh(goal.region)
    facts = [fact for fact, _ in goal.region.facts if isinstance(goal, Sign)]
    sums = [atom for atom in atoms_of(goal.term, *facts) if atom.op == "sum"]
    found = {}
    for part in (*nodes(goal.term, "det", *SPECTRA), *sums):
        if part.axes and not is_symmetric(goal.term, part):
            continue
        if (known := _as_function(part, spectrum, name)) and (
            isinstance(goal, Sign) or not known[1]
        ):
            found[part] = known
    if not any(name in g.names and part in walk(goal.term) for part, (g, _) in found.items()):
        return None
    vectors = list(dict.fromkeys(v for _, pair in found.values() for v in pair))
    functions = tuple(function for function, _ in found.values())
    pairs = tuple(tuple(map(vectors.index, pair)) for _, pair in found.values())
    return "diagonalise", spectrum, name, tuple(vectors), tuple(found), functions, pairs


def candidates(goal: About) -> list[Term]:
    """The spectra of the term's own matrices, those that it speaks of first."""
    found = [part for part in nodes(goal.term, *SPECTRA) if part.args[0].op == "array"]
    found.sort(key=lambda spectrum: spectrum.op != "eigenvalues")
    functions = nodes(goal.term, *OF_A_MATRIX)
    for matrix in (s for s in ordered(goal.term.symbols, "array") if s.axes == 2):
        if declared(matrix):
            found.insert(0, node("eigenvalues", (matrix,)))
        elif any(matrix in part.symbols for part in functions):
            found.append(node("singular_values", (matrix,)))
    return list(dict.fromkeys(found))


def plain_ends(search: Search, goal: About) -> Iterator[Attempt]:
    """The first and the last of a spectrum are its least and its largest."""
    for atom in nodes(goal.term, "entry"):
        if atom.args[0].op in SPECTRA and atom.args[1] in (ONE, *shape(atom.args[0])):
            side = 1 if atom.args[1] in shape(atom.args[0]) else -1
            yield partial(search.by, goal, "rewrite", atom, matrices.extreme(atom.args[0], side))
            return


def _symbol(search: Search, goal: About, spectrum: Term) -> Term:
    """A new vector with the range of a spectrum."""
    structure = "psd"
    if spectrum.op == "eigenvalues":
        structure = definite.structure_shown(search, spectrum.args[0], goal.region)
    return array(new_name(goal.region.names, "dse"), shape(spectrum), _RANGES.get(structure, REALS))


def _davis(search: Search, goal: About, spectrum: Term) -> Proof:
    step = "davis", spectrum, _symbol(search, goal, spectrum)
    return search.first(goal, promising(search, goal, [step]), share=1)


def _through_spectrum(search: Search, goal: Along, step: Step) -> Proof:
    return search.by(goal, *step, last=lambda left: _davis(search, left, step[1]))


def for_shape(search: Search, goal: Along) -> Iterator[Attempt]:
    """Convexity, strict convexity or quasi-convexity."""
    term, moving = goal.term, goal.moving
    if isinstance(goal, Convex):
        yield from _by_ky_fan(search, goal)
        if term.op == "add" and _is_quadratic_in_data(term):
            yield partial(search.by, goal, "second_derivative")
    yield from plain_ends(search, goal)
    for spectrum in (s for s in candidates(goal) if s.args[0].value.name in moving):
        step = diagonalised(goal, spectrum)
        if step and (
            any(part.op != "sum" for part in step[4])
            or nodes(term, *SPECTRA)
            or any(base_and_exponent(function)[1] not in (1, 2) for function in step[5])
        ):
            yield partial(_through_spectrum, search, goal, step)
    for spectrum in nodes(term, *SPECTRA):
        is_moved = spectrum.names & moving and is_affine(spectrum.args[0], moving)
        if is_moved and is_symmetric(term, spectrum):
            yield partial(_davis, search, goal, spectrum)
    if not isinstance(goal, NowhereAffine):
        yield from definite.named_arguments(search, goal, "det", "inverse")
    if isinstance(goal, Convex):
        yield from (partial(_as_norm, search, goal, *found) for found in _under_roots(goal))


def _is_quadratic_in_data(term: Term) -> bool:
    plain = ("num", "add", "mul", "sum", "entry", "array", "bound")
    is_polynomial = all(
        t.op in plain or (t.op == "pow" and t.args[1] is num(2)) for t in walk(term)
    )
    return is_polynomial and any(s.axes == 2 and s.value.values for s in term.symbols)


def _by_ky_fan(search: Search, goal: Convex) -> Iterator[Attempt]:
    """Sums of the largest or the least few of a spectrum."""
    weights = {cell: w for w, cell in map(coefficient, scalar_forms.addends(goal.term))}
    for spectrum in (s for s in nodes(goal.term, *SPECTRA) if not is_symmetric(goal.term, s)):
        for cell, weight in weights.items():
            if len(weights) == 1 and cell.op == "sum" and abs(weight) == 1:
                yield partial(search.by, goal, "ky_fan", spectrum, cell.args[0], int(weight))
        if sum(cell.op == "entry" and cell.args[0] is spectrum for cell in weights) > 1:
            parts = [*_ends(spectrum, weights, 1), *_ends(spectrum, weights, -1)]
            yield partial(_as_sums_of_ends, search, goal, spectrum, parts)


def _ends(spectrum: Term, weights: dict[Term, fmpq], side: int) -> Iterator[_Ends]:
    """Summation by parts, from one end of the spectrum."""
    places = (shape(spectrum)[0] - k if side == 1 else ONE + k for k in range(len(weights)))
    cells = (entry(spectrum, place) for place in places)
    ends = list(takewhile(lambda cell: weights.get(cell, 0) * side > 0, cells))
    sizes = [abs(weights[cell]) for cell in ends]
    for count, (size, after) in enumerate(pairwise([*sizes, fmpq(0)]), start=1):
        if size != after:
            yield size - after, add(*ends[:count]) * side, count, side


def _as_sums_of_ends(search: Search, goal: Convex, spectrum: Term, parts: list[_Ends]) -> Proof:
    for _, ends, count, side in parts:
        each = goal.on(goal.region, ends)
        search.remember(each, search.by(each, "ky_fan", spectrum, num(count), side))
    if proof := search.known(goal):
        return proof
    rest = goal.term - add(*(ends * drop for drop, ends, _, _ in parts))
    if not parts or spectrum in walk(rest):
        raise Stuck(goal)
    form = node("add", (*(node("mul", (num(drop), ends)) for drop, ends, _, _ in parts), rest))
    return search.chain(goal, [("rewrite", goal.term, form), ("combine",)])


def _under_roots(goal: Convex) -> Iterator[tuple[Term, Term]]:
    """Fixed semidefinite matrices in what stands under a fractional power, each with that."""
    for power in nodes(goal.term, "pow"):
        inner, exponent = power.args
        if inner.names & goal.moving and not is_integer(exponent):
            for matrix in nodes(inner, "inverse", "array"):
                is_fixed = matrix.axes == 2 and not matrix.names & goal.moving
                if is_fixed and structure_seen(matrix, goal.region) in _RANGES:
                    yield matrix, inner
                    return


def _as_norm(search: Search, goal: Convex, matrix: Term, inner: Term) -> Proof:
    """xᵀPx is ‖Bx‖² if P = BᵀB."""

    def squares(left: Convex) -> Proof:
        (root,) = left.region.symbols - goal.region.symbols
        old = replace(inner, {matrix: matrices.product(matrices.transposed(root), root)})
        new = add(*(_squared(addend, matrix, root) for addend in scalar_forms.addends(inner)))
        if not same(old, new):
            raise Stuck(goal)
        return search.by(left, "rewrite", old, new)

    return search.by(goal, "gram", matrix, last=squares)


def _squared(addend: Term, matrix: Term, root: Term) -> Term:
    for pairing in pairings(addend):
        if pairing.matrix is matrix and (sides := pairing.sides()):
            u, v, others, rest = sides
            images = (matrices.product(root, vector) for vector in (u, v))
            return summed(others, [matrices.inner(*images), *rest])
    return addend


def in_an_eigenbasis(search: Search, goal: Sign) -> Iterator[Attempt]:
    for spectrum in candidates(goal):
        if step := diagonalised(goal, spectrum):
            yield from promising(search, goal, [step])
        with suppress(TooLarge, Stuck):
            if (plain := normal(goal.term)) is not goal.term:
                new = diagonalised(goal.on(goal.region, plain), spectrum)
                if new and (not step or len(new[4]) > len(step[4])):
                    yield from promising(search, goal, [("rewrite", goal.term, plain), new])


def _addends(matrix: Term) -> dict[Term, Term]:
    """The arrays of which a matrix is a weighted sum, with their weights."""
    names = matrix.names
    i = index(new_name(names), shape(matrix)[0])
    j = index(new_name(names | i.names), shape(matrix)[1])
    found: dict[Term, Term] = {}
    for monomial in expanded(entry(matrix, i, j)):
        cells = [factor for factor in factors_of(monomial) if not factor.symbols.isdisjoint((i, j))]
        if len(cells) != 1 or cells[0].op != "entry" or cells[0].args[0].axes != 2:
            return {}
        found[cells[0].args[0]] = found.get(cells[0].args[0], NOUGHT) + monomial / cells[0]
    return found


def by_majorisation(search: Search, goal: Sign) -> Iterator[Attempt]:
    """Compare the spectrum of a sum with the sum of the spectra, or eigenvalues with a diagonal."""
    for part in nodes(goal.term, "det", *SPECTRA):
        (matrix,) = part.args
        parts = _addends(matrix) if matrix.op == "table" else {}
        diagonal = (c for c in walk(goal.term) if c.op == "entry" and c.args[0] is matrix)
        if parts or (declared(matrix) and any(c.args[1] is c.args[2] for c in diagonal)):
            spectrum = node("eigenvalues", part.args) if part.op == "det" else part
            yield partial(_majorised, search, goal, spectrum, parts)


def _majorised(search: Search, goal: Sign, spectrum: Term, parts: dict[Term, Term]) -> Proof:
    steps: list[Step] = []
    for part in nodes(goal.term, "det"):
        (name,) = scalar_forms.fresh(goal.region)
        own = node("eigenvalues", part.args)
        steps.append(("diagonalise", own, name, (), (part,), (var(name),), ((),)))
    symbol = _symbol(search, goal, spectrum)
    steps.append(("majorised", spectrum, symbol, tuple(parts), tuple(parts.values())))
    return search.first(goal, promising(search, goal, steps), share=1)


def factored_determinants(search: Search, goal: About) -> Iterator[Attempt]:
    for part in nodes(goal.term, "det"):
        (matrix,) = part.args
        cells = [c.args[0] for c in walk(matrix) if c.op == "entry" and c.args[0].axes == 2]
        if not 1 < len(cells) < 4 or {shape(cell) for cell in cells} != {shape(matrix)}:
            continue
        for order in dict.fromkeys(permutations(cells)):
            for factors in choices(*((each, matrices.transposed(each)) for each in order)):
                if same(matrix, reduce(matrices.product, factors)):
                    yield partial(search.by, goal, "det_product", part, factors)
                    return
