"""Which matrices are symmetric or definite, and new arrays to stand for them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from axioms.kernel import matrices
from axioms.kernel.arrays import array, has_structure, new_name, shape, squared_norm
from axioms.kernel.calculus import is_affine
from axioms.kernel.checker import Step
from axioms.kernel.goals import About, Along, Quasiconvex, Sign
from axioms.kernel.intervals import REALS
from axioms.kernel.regions import Region
from axioms.kernel.rules.arrays.matrices import structured
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.terms import NOUGHT, OF_A_MATRIX, Term, replace
from axioms.prover.arrays import facts
from axioms.prover.arrays.contractions import nodes, same
from axioms.prover.arrays.samples import Points, batches, ordered, seems, seems_convex
from axioms.prover.state import Attempt, Proof, Search, Stuck

_NOISE = 1e-9


def declared(matrix: Term) -> str:
    return str(matrix.value.structure) if matrix.op == "array" else ""


def _seen(matrix: Term, points: Points) -> str:
    """The most that the points allow."""
    with np.errstate(all="ignore"):
        values = points(matrix)[points.inside]
    values = values[np.isfinite(values).all(axis=(1, 2))]
    noise = _NOISE * abs(values).max(axis=(1, 2), initial=0)
    if (abs(values - values.swapaxes(1, 2)).max(axis=(1, 2), initial=0) > noise).any():
        return ""
    least = np.linalg.eigvalsh(values)[:, 0]
    return "symmetric" if (least < -noise).any() else "psd" if (least <= noise).any() else "pd"


def structure_seen(matrix: Term, region: Region) -> str:
    """Random points are seldom singular, so it also looks where all that can be 0 is 0."""
    if matrix.op == "array" and not any(matrix in fact.symbols for fact, _ in region.facts):
        return declared(matrix)
    if len(set(shape(matrix))) != 1:
        return ""
    *_, last = found = batches(region)
    ranges = {s.value.name: s.value.range for s in ordered(region.symbols, "array")} | region.box
    kept = {s.value.name for s in region.symbols if s.value.structure == "pd"}
    zeros = {n: v * 0 for n, v in last.values.items() if n in ranges.keys() - kept}
    zeros = {name: value for name, value in zeros.items() if 0 in ranges[name].signs}
    seen = [_seen(matrix, p) for p in (*found, Points(region, last.values | zeros, last.count))]
    return next(each for each in ("", "symmetric", "psd", "pd") if each in seen)


def structure_shown(search: Search, matrix: Term, region: Region) -> str:
    seen = structure_seen(matrix.args[0] if matrix.op == "inverse" else matrix, region)
    for structure in (s for s in ("pd", "psd", "symmetric") if has_structure(seen, s)):
        if all(facts.shown(search, need) for need in structured(matrix, structure, region)):
            return structure
    return ""


def promising(search: Search, goal: About, steps: Sequence[Step]) -> Iterator[Attempt]:
    """The steps in a row, if the samples bear out the goal that they leave."""
    left = goal
    with suppress(Stuck):
        for step in steps:
            *_, left = search.apply(left, *step)  # type: ignore[assignment]
        if _seems_true(left):
            yield partial(search.chain, goal, steps)


def _seems_true(goal: About) -> bool:
    if isinstance(goal, Sign):
        return seems(goal.term, goal.region, goal.signs)
    assert isinstance(goal, Along)
    return seems_convex(goal.term, goal.region, goal.moving, isinstance(goal, Quasiconvex))


def _symbols(search: Search, goal: About, values: Sequence[Term]) -> dict[Term, Term]:
    """A new array for each of the matrices, with the structure that can be shown."""
    found: dict[Term, Term] = {}
    for value in values:
        name = new_name(goal.region.names.union(*(s.names for s in found.values())), "YWZV")
        found[value] = array(name, shape(value), REALS, structure_shown(search, value, goal.region))
    return found


def _generalised(
    search: Search, goal: About, symbols: Mapping[Term, Term], put: Mapping[Term, Term]
) -> Proof:
    step = "of_arrays", replace(goal.term, put), tuple(symbols.values()), tuple(symbols)
    return search.first(goal, promising(search, goal, [step]), share=1)


def _sums_of(matrix: Term, goal: About) -> Iterator[Term]:
    """Its squared norm, its trace and its forms: sums in which a term no longer shows it whole."""
    yield squared_norm(matrix)
    if len(set(shape(matrix))) == 1:
        yield from map(matrices.trace, (matrix, matrices.product(matrix, matrix)))
        vectors = (x for x in ordered(goal.term.symbols, "array") if x.args == shape(matrix)[1:])
        yield from (matrices.inner(x, matrices.product(matrix, x)) for x in vectors)


def _named(search: Search, goal: About, values: Sequence[Term]) -> Proof:
    symbols = _symbols(search, goal, values)
    put = dict(symbols)
    sums = [atom for atom in atoms_of(goal.term) if atom.op == "sum"]
    for value, symbol in ((v, s) for v, s in symbols.items() if v.op == "table"):
        for old, new in zip(_sums_of(value, goal), _sums_of(symbol, goal), strict=True):
            put |= {atom: new for atom in sums if atom.symbols == old.symbols and same(atom, old)}
    return _generalised(search, goal, symbols, put)


def named_arguments(search: Search, goal: About, *kinds: str) -> Iterator[Attempt]:
    """Forget how the matrices are made whose determinants, inverses or spectra the term has."""
    moving = goal.moving if isinstance(goal, Along) else frozenset()
    found = (part.args[0] for part in nodes(goal.term, *kinds or OF_A_MATRIX))
    values = [m for m in dict.fromkeys(found) if m.op != "array" and is_affine(m, moving)]
    if values:
        yield partial(_named, search, goal, values)


def named_inverses(search: Search, goal: About) -> Iterator[Attempt]:
    """Keep of each inverse only that it is symmetric or definite and, of two, which is larger."""
    moving = goal.moving if isinstance(goal, Along) else frozenset()
    inverses = [part for part in nodes(goal.term, "inverse") if not part.names & moving]
    inverses = [part for part in inverses if structure_seen(part.args[0], goal.region)]
    if inverses:
        yield partial(_named, search, goal, inverses)
    if len(inverses) == 2 and len({shape(part) for part in inverses}) == 1:
        for less, more in (inverses, inverses[::-1]):
            gap = matrices.mixture((more, 1), (less, -1))
            is_own = same(goal.term, _form_of(gap, goal)) if isinstance(goal, Sign) else False
            if not is_own and structure_seen(gap, goal.region) in ("psd", "pd"):
                yield partial(_ordered, search, goal, less, more, gap)


def _form_of(matrix: Term, goal: About) -> Term:
    vectors = (s for s in goal.term.symbols - matrix.symbols if shape(s) == shape(matrix)[1:])
    z = next(vectors, None)
    return matrices.inner(z, matrices.product(matrix, z)) if z else NOUGHT


def _ordered(search: Search, goal: About, less: Term, more: Term, gap: Term) -> Proof:
    symbols = _symbols(search, goal, [less, gap])
    whole = matrices.mixture(*((symbol, 1) for symbol in symbols.values()))
    return _generalised(search, goal, symbols, {less: symbols[less], more: whole})
