"""Bounds on quadratic forms, traces and norms, by the extreme eigenvalues and singular values."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, permutations, product

from axioms.kernel import matrices
from axioms.kernel.arrays import at, bind, index, new_name, over, shape, squared_norm
from axioms.kernel.checker import Step
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import Sign
from axioms.kernel.matrices import SPECTRA, extreme
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, POSITIVE, ZERO, flipped
from axioms.kernel.sums import monomials, normal
from axioms.kernel.terms import NOUGHT, ONE, Term, add, entry, mul, node, replace
from axioms.prover.arrays.contractions import (
    Pairing,
    expanded,
    factors_of,
    nodes,
    pairings,
    same,
    spread,
    squared,
)
from axioms.prover.arrays.definite import declared, promising
from axioms.prover.arrays.facts import after
from axioms.prover.arrays.samples import ordered, seems
from axioms.prover.state import Attempt, Proof, Search, Stuck

Conclusion = Callable[[Sign], Proof]
_MOST_CHOICES = 24


def _side(goal: Sign) -> int:
    return max(goal.signs - ZERO)


def _simplest(term: Term) -> Term:
    """Sums keep their form unless more cancels in the normal one."""
    options = add(*monomials(term)), add(*expanded(term))
    return min(options, key=lambda option: len(atoms_of(option)))


def _by_gap(search: Search, goal: Sign, step: Step, weight: Term) -> Iterator[Attempt]:
    """The step adds a fact, gap ≥ 0. Prove the claim of the term less weight·gap."""
    with suppress(Stuck, TooLarge):
        *needs, known = search.apply(goal, *step)
        forms_hold = all(seems(n.term, n.region, n.signs) for n in needs if isinstance(n, Sign))
        if known.region != goal.region and forms_hold and seems(weight, goal.region, NONNEGATIVE):
            rest = _simplest(goal.term - weight * known.region.facts[-1][0] * _side(goal))
            if rest is not NOUGHT or 0 in goal.signs:
                yield from promising(search, goal, [step, ("bounded_by", weight, rest)])


def as_squares(search: Search, goal: Sign) -> Iterator[Attempt]:
    """Each addend, as written or multiplied out, may be a sum of squares in another order."""
    side = _side(goal)
    for addends in (spread, expanded):
        form = add(*(squared(addend, goal.region) for addend in addends(goal.term * side))) * side
        if form is not goal.term and goal.region.signs(form) <= goal.signs:
            yield partial(search.by, goal, "rewrite", goal.term, form)


def without_factors(search: Search, goal: Sign) -> Iterator[Attempt]:
    """Factors whose sign is plain, such as the least eigenvalue of a definite matrix."""
    region, factors = goal.region, goal.term.args if goal.term.op == "mul" else ()
    plain = mul(*(f for f in factors if region.signs(f) in (POSITIVE, NEGATIVE)))
    if nodes(plain, *SPECTRA):
        signs = goal.signs if region.signs(plain) == POSITIVE else flipped(goal.signs)
        steps = [("lemmas", (goal.term / plain,), (signs,)), ("enclose", 64)]
        yield partial(search.chain, goal, steps)


def by_rayleigh(search: Search, goal: Sign) -> Iterator[Attempt]:
    """Bound the part of the term that pairs a symmetric matrix with something of one sign."""
    term, names = goal.term * _side(goal), goal.region.names
    terms = (term, *(fact for fact, _ in goal.region.facts))
    spoken = [part.args[0] for each in terms for part in nodes(each, "eigenvalues")]
    definite = [s for s in ordered(term.symbols, "array") if declared(s) in ("psd", "pd")]
    for matrix in dict.fromkeys(m for m in (*spoken, *definite) if m.symbols & term.symbols):
        sides = [0] * (matrix in definite) + [-1, 1] * (matrix in spoken)
        if declared(matrix) == "pd":  # Only its least eigenvalue gives a strict sign.
            sides.insert(len(sides) if 0 in goal.signs else 0, -1)
        for weights, scale in _paired_with(matrix, term, names):
            for side in dict.fromkeys(sides):
                is_vector, sign = weights.axes == 1, -side or 1
                given = weights if is_vector else matrices.mixture((weights, sign))
                step = "rayleigh", matrix, given, side
                yield from _by_gap(search, goal, step, scale * sign if is_vector else ONE)


def _paired_with(matrix: Term, term: Term, names: frozenset[str]) -> Iterator[tuple[Term, Term]]:
    """(x, c) for an addend c·xᵀMx, and (N, 1) for addends that add up to ⟨M, N⟩."""
    if matrix.op != "array":
        for vector in ordered(term.symbols - matrix.symbols, "array"):
            if shape(vector) == shape(matrix)[1:]:
                form = matrices.inner(vector, matrices.product(matrix, vector))
                yield from ((vector, scale) for scale in _multiples(term, form))
        return

    def of(addends: list[Term]) -> list[list[Pairing]]:
        found = ([p for p in pairings(addend, names) if p.matrix is matrix] for addend in addends)
        return [each for each in found if each]

    if len(written := of(monomials(term))) != 1:
        written = of(expanded(term))
    if len(written) == 1:
        for pairing in written[0]:
            if (found := pairing.vectors()) and same(found[0], found[1]):
                yield _whole(found[0]), found[2]
    options = [[*dict.fromkeys(map(Pairing.weights, each))] for each in of(expanded(term))]
    for choice in islice(product(*options), _MOST_CHOICES) if options else ():
        yield matrices.mixture(*((weights, 1) for weights in choice)), ONE


def _whole(vector: Term) -> Term:
    plain = normal(vector)
    return plain if plain.op == "array" else vector


def _multiples(term: Term, part: Term) -> Iterator[Term]:
    """c, if the term seems to have c·part in it."""
    for first in expanded(part)[:1]:
        ratios = (monomial / first for monomial in expanded(term))
        own = set(atoms_of(first))
        found = [r for r in ratios if own.isdisjoint(atoms_of(r))]
        if found and own:
            yield add(*found)


def with_data(search: Search, goal: Sign) -> Iterator[Attempt]:
    """A quadratic form whose coefficients are all data has the sign of its least eigenvalue."""
    term = goal.term * _side(goal)
    unknown = [symbol for symbol in term.symbols if not symbol.value.values]
    if len(unknown) != 1 or unknown[0].op != "array" or len(term.symbols) < 2:
        return
    (x,) = unknown
    if x.axes != 1 or term.names & goal.region.box.keys():
        return
    i = index(new_name(term.names), *x.args)
    j = index(new_name(term.names | i.names), *x.args)
    cells = [_coefficient(monomial, x, i, j) for monomial in expanded(term)]
    if None not in cells:
        cell = add(*filter(None, cells))
        cell = normal((cell + replace(cell, {i: j, j: i})) / 2)
        matrix = bind("table", i, bind("table", j, cell))
        least, side = extreme(node("eigenvalues", (matrix,)), -1), _side(goal)
        signs = flipped(goal.signs) if side == 1 else goal.signs
        steps: list[Step] = [
            ("rayleigh", matrix, x, -1),
            ("bounded_by", ONE, least * squared_norm(x) * side),
            ("lemmas", (-least,), (signs,)),
            ("enclose", 64),
        ]
        yield partial(search.chain, goal, steps)


def _coefficient(monomial: Term, x: Term, i: Term, j: Term) -> Term | None:
    """Qᵢⱼ, if the monomial is xᵀQx."""
    for place in (i, j):
        found = _rate(monomial, x, place)
        if found is None:
            return None
        monomial = found
    return None if x in monomial.symbols else monomial


def _rate(term: Term, x: Term, place: Term) -> Term | None:
    """A product, with one of its entries of x made that of a unit vector."""
    if term.op == "entry" and term.args[0] is x:
        return entry(matrices.unit(place.args[0]), term.args[1], place)
    if term.op == "sum":
        k = index(new_name(term.names | place.names, "pq"), term.args[0])
        body = _rate(at(term, k), x, place)
        return body and bind("sum", k, body)
    first, *others = sorted(factors_of(term), key=lambda factor: x not in factor.symbols)
    found = _rate(first, x, place) if others else None
    return found and mul(found, *others)


def _operands(matrix: Term, terms: list[Term], names: frozenset[str]) -> list[tuple[Term, bool]]:
    """What the matrix, or its transpose, is applied to. Failing that, what it might be."""
    found: list[tuple[Term, bool]] = []
    sums = [atom for atom in atoms_of(*terms) if atom.op == "sum"]
    for whole in sums:
        for pairing in (p for p in pairings(whole, names) if p.matrix is matrix):
            if vectors := pairing.vectors():
                found += [(vectors[1], False), (vectors[0], True)]
    own = ordered(matrix.symbols, "array")
    found = [(_whole(v), turn) for v, turn in found if v.symbols.isdisjoint(own)]
    arrays = [s for s in ordered(add(*terms).symbols, "array") if s not in matrix.symbols]
    arrays += [matrices.transposed(each) for each in arrays if each.axes == 2]
    for whole in sums:
        if whole.args[1].op == "pow" and whole.symbols.isdisjoint(own):
            arrays.insert(0, node("table", (whole.args[0], whole.args[1].args[0])))
    found += [(_whole(v), turn) for v in arrays for turn in (False, True)]
    return [(v, t) for v, t in dict.fromkeys(found) if shape(v)[0] is shape(matrix)[not t]]


def by_operator_norm(search: Search, goal: Sign, conclude: Conclusion) -> Iterator[Attempt]:
    """‖Av‖ ≤ ‖A‖₂‖v‖: in place of ‖A‖₂²‖v‖² if the term is linear in that, and else as a fact."""
    term, region = goal.term * _side(goal), goal.region
    norms = {extreme(part, 1): part.args[0] for part in nodes(term, "singular_values")}
    norms = {norm: matrix for norm, matrix in norms.items() if norm in atoms_of(term)}
    for norm, matrix in norms.items():
        rate = add(*(m / norm**2 for m in monomials(term) if norm not in atoms_of(m / norm**2)))
        for operand, turn in _operands(matrix, [term], region.names) if rate.symbols else ():
            for weight in _multiples(rate, squared_norm(operand)):
                yield from _by_gap(search, goal, ("operator_norm", matrix, operand, turn), weight)
    spoken = set(atoms_of(*(fact for fact, _ in region.facts)))
    outside = frozenset().union(
        *(atom.symbols for atom in atoms_of(term) if not nodes(atom, *SPECTRA))
    )
    if (
        0 < len(norms) < 4
        and spoken.isdisjoint(norms)
        and all(m.symbols <= outside for m in norms.values())
    ):
        chains = (c for order in permutations(norms.values()) for c in _chains(order, [term], goal))
        ranked = sorted(islice(chains, 40), key=lambda steps: _strangers(search, goal, steps))
        yield from (partial(with_facts, search, goal, steps, conclude) for steps in ranked[:2])


def _chains(order: tuple[Term, ...], terms: list[Term], goal: Sign) -> Iterator[list[Step]]:
    if not order:
        yield []
        return
    for operand, turn in _operands(order[0], terms, goal.region.names)[:4]:
        for rest in _chains(order[1:], [*terms, squared_norm(operand)], goal):
            yield [("operator_norm", order[0], operand, turn), *rest]


def _new_facts(search: Search, goal: Sign, steps: list[Step]) -> list[Term]:
    found = (search.apply(goal, *step)[-1].region.facts[len(goal.region.facts) :] for step in steps)
    return [fact for facts in found for fact, _ in facts]


def _strangers(search: Search, goal: Sign, steps: list[Step]) -> int:
    """How many sums occur just once in the term and the new facts, and so link nothing."""
    terms = (goal.term, *_new_facts(search, goal, steps))
    sums = [normal(atom) for term in terms for atom in atoms_of(term) if atom.op == "sum"]
    return sum(sums.count(each) == 1 for each in sums)


def with_facts(search: Search, goal: Sign, steps: list[Step], conclude: Conclusion) -> Proof:
    """Add facts, and equate the sums in them and in the term that are one in normal form."""
    first: dict[Term, Term] = {}
    sums = atoms_of(goal.term, *_new_facts(search, goal, steps))
    gaps = [atom - first.setdefault(normal(atom), atom) for atom in sums if atom.op == "sum"]
    links = tuple(gap for gap in gaps if gap is not NOUGHT)
    lemmas: list[Step] = [("lemmas", links, (ZERO,) * len(links))] * bool(links)
    proof, known = after(search, goal, [*lemmas, *steps])
    return proof + conclude(known)


def by_eigenvector(search: Search, goal: Sign) -> Iterator[Attempt]:
    """An extreme eigenvalue that works against the claim is the form's value at some vector."""
    if all(spectrum.args[0].op == "array" for spectrum in nodes(goal.term, *SPECTRA)):
        return
    for part in (atom for atom in atoms_of(goal.term) if atom.op == "sup"):
        spectra = [s for s in nodes(part, *SPECTRA) if shape(s) == part.args[:1]]
        for spectrum in spectra[:1]:
            yield from promising(search, goal, [("eigenvector", spectrum, part)])


def by_inverse_order(search: Search, goal: Sign) -> Iterator[Attempt]:
    inverses = nodes(goal.term, "inverse")
    for less, more in permutations(inverses, 2) if len(inverses) == 2 else ():
        for vector in ordered(goal.term.symbols - less.symbols - more.symbols, "array"):
            if shape(vector)[0] is shape(less)[0] and shape(less) == shape(more):
                form = matrices.inner(vector, matrices.product(less, vector))
                for weight in _multiples(goal.term * _side(goal), form):
                    step = "inverse_order", *less.args, *more.args, vector
                    yield from _by_gap(search, goal, step, weight)


def by_trace_inequality(search: Search, goal: Sign, conclude: Conclusion) -> Iterator[Attempt]:
    """⟨A, B⟩ ≤ Σσₖ(A)σₖ(B) ≤ ‖A‖₂‖B‖_*."""
    wholes = [part.args[0] for part in nodes(goal.term, "singular_values")]
    sums = [normal(atom) for atom in atoms_of(goal.term) if atom.op == "sum"]
    for first, second in islice(permutations(wholes, 2), 1):
        if shape(first) == shape(second) and normal(matrices.inner(first, second)) in sums:
            spectra = [node("singular_values", (each,)) for each in (first, second)]
            for a, b in (spectra, spectra[::-1]):
                dual = extreme(a, 1) * over("sum", shape(b), partial(entry, b))
                if set(atoms_of(dual)) <= set(atoms_of(goal.term)):
                    lemma = "lemmas", (dual - matrices.inner(a, b),), (NONNEGATIVE,)
                    steps = [("von_neumann", first, second), lemma]
                    yield partial(with_facts, search, goal, steps, conclude)
