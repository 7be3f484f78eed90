"""The theory of matrices. A *spectrum* is the vector of a matrix's eigenvalues or singular values.

Each rule that rests on a classical theorem names it, and so does every verdict that uses the rule.
"""

from dataclasses import replace as changed
from functools import reduce

from axioms.kernel.arrays import array, at, bind, has_structure, index, new_name, over, shape
from axioms.kernel.arrays import squared_norm as square
from axioms.kernel.calculus import is_affine
from axioms.kernel.goals import Convex, Goal, NowhereAffine, Quasiconvex, Rising, Sign
from axioms.kernel.matrices import (
    SPECTRA,
    extreme,
    inner,
    mixture,
    product,
    trace,
    transposed,
    unit,
)
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import defined, fresh, inside, opened, require, rule
from axioms.kernel.rules.regularity import symmetry
from axioms.kernel.signs import NONNEGATIVE, POSITIVE, ZERO
from axioms.kernel.sums import axis
from axioms.kernel.terms import (
    BINDERS,
    HALF,
    Term,
    add,
    apply,
    entry,
    instantiate,
    is_integer,
    mul,
    node,
    num,
    replace,
    substitute,
    under_binders,
    var,
    walk,
)

Shaped = Convex | NowhereAffine | Quasiconvex
Terms = tuple[Term, ...]
Pairs = tuple[tuple[int, ...], ...]
_SPECTRAL, _FAN = "the spectral theorem", "the majorisation theorems of Schur and Ky Fan"


def _new(region: Region, letters: str, *lengths: Term) -> tuple[Region, Term]:
    symbol = array(new_name(region.names, letters), lengths)
    return region.extended(symbols=[symbol]), symbol


def _cells(region: Region, whole: Term) -> tuple[Region, Term]:
    """An entry of an array, at new indices."""
    places = []
    for length in shape(whole):
        region, place = opened(region, length)
        places.append(place)
    return region, entry(whole, *places)


def _equal(first: Term, second: Term, region: Region) -> list[Goal]:
    region, gap = _cells(region, mixture((first, 1), (second, -1)))
    return [Sign(gap, region, ZERO)]


def _form(matrix: Term, region: Region, strictly: bool = False) -> Sign:
    """The goal that zᵀMz ≥ 0, or > 0, for every z ≠ 0."""
    region, z = _new(region, "zvu", shape(matrix)[1])
    region = region.assume(square(z), POSITIVE) if strictly else region
    return Sign(inner(z, product(matrix, z)), region, POSITIVE if strictly else NONNEGATIVE)


def structured(matrix: Term, structure: str, region: Region) -> list[Sign]:
    """Goals that give a defined matrix a structure. An inverse has that of its matrix."""
    while matrix.op == "inverse":
        (matrix,) = matrix.args
    if has_structure(matrix.value.structure if matrix.op == "array" else "", structure):
        return []
    require(matrix.axes == 2 and len(set(shape(matrix))) == 1, "The matrix is not square.")
    forms = [_form(matrix, region, structure == "pd")] * (structure != "symmetric")
    return [symmetry(matrix, region), *forms]


def _stands_for(symbol: Term, value: Term, region: Region) -> list[Goal]:
    """Goals that make an array one of the values of a new symbol."""
    require(symbol.op == "array" and not symbol.value.values, "This is no new array.")
    require(shape(symbol) == shape(value), "The shapes differ.")
    fresh(region, symbol.value.name)
    goals: list[Goal] = [defined(value, region)]
    each, cell = _cells(region, value)
    goals += inside(cell, symbol.value.range, each)
    return [*goals, *structured(value, symbol.value.structure, region)]


def _shape(goal: Shaped, term: Term, region: Region, moving: frozenset[str]) -> Goal:
    if isinstance(goal, Convex):
        return Convex.of(term, region, moving)
    return changed(goal, term=term, region=region, moving=moving)


@rule("of_arrays", arrays=True)
def of_arrays(goal: Sign | Shaped, outer: Term, symbols: Terms, values: Terms) -> list[Goal]:
    """What holds of h(Y, …) for all arrays Y of their kinds holds of h(M, …). If those values are
    affine, a segment of the region gives a segment of arrays."""
    names = [symbol.value.name for symbol in symbols if symbol.op == "array"]
    require(len(set(names)) == len(symbols) == len(values), "The parts do not match.")
    pairs, region = dict(zip(symbols, values, strict=True)), goal.region.extended(symbols=symbols)
    goals = [need for pair in pairs.items() for need in _stands_for(*pair, goal.region)]
    if replace(goal.term, back := dict(zip(values, symbols, strict=True))) is not outer:
        goals.append(Sign(goal.term - replace(outer, pairs), goal.region, ZERO))
    if isinstance(goal, Sign):
        region = region.with_facts((replace(fact, back), signs) for fact, signs in region.facts)
        return [*goals, defined(outer, region), goal.on(region, outer)]
    require(all(is_affine(value, goal.moving) for value in values), "An array is not affine.")
    moving = goal.moving.union(s.value.name for s in symbols if pairs[s].names & goal.moving)
    region = region.uncut(goal.moving)
    return [*goals, defined(outer, region), _shape(goal, outer, region, moving)]


@rule("gram", _SPECTRAL, arrays=True)
def gram(goal: Sign | Convex | Quasiconvex, matrix: Term) -> list[Goal]:
    """A semidefinite matrix is BᵀB for some square B."""
    require(isinstance(goal, Sign) or not matrix.names & goal.moving, "The matrix moves.")
    goals: list[Goal] = [defined(matrix, goal.region), *structured(matrix, "psd", goal.region)]
    region, root = _new(goal.region, "BCR", *shape(matrix))
    term = replace(goal.term, {matrix: product(transposed(root), root)})
    return [*goals, defined(term, region), goal.on(region, term)]


@rule("operator_norm", _SPECTRAL, arrays=True)
def operator_norm(goal: Sign, matrix: Term, operand: Term, transpose: bool) -> list[Goal]:
    """‖Av‖ ≤ ‖A‖₂‖v‖ and ‖Aᵀv‖ ≤ ‖A‖₂‖v‖, for a vector v or each column of a matrix."""
    norm = extreme(node("singular_values", (matrix,)), 1)
    image = product(transposed(matrix) if transpose else matrix, operand)
    known = goal.region.assume(norm**2 * square(operand) - square(image), NONNEGATIVE)
    return [defined(matrix, goal.region), defined(operand, goal.region), goal.on(known)]


@rule("rayleigh", _SPECTRAL, arrays=True)
def rayleigh(goal: Sign, matrix: Term, weights: Term, side: int) -> list[Goal]:
    """For a symmetric M, xᵀMx lies between ‖x‖² times its least (side −1) and its largest (side 1)
    eigenvalue, and is ≥ 0 (side 0) if M is semidefinite. In an eigenbasis ⟨M, N⟩ is
    Σλₖ·uₖᵀNuₖ, so the same holds of it with tr N, if no zᵀNz is < 0. The `weights` are x or N."""
    require(side in (-1, 0, 1), "There is no such side.")
    region, spectrum = goal.region, node("eigenvalues", (matrix,))
    goals: list[Goal] = [defined(each, region) for each in (matrix, weights)]
    goals += structured(matrix, "symmetric" if side else "psd", region)
    if weights.axes == 1:
        paired, mass = inner(weights, product(matrix, weights)), square(weights)
    else:
        paired, mass = inner(matrix, weights), trace(weights)
        goals.append(_form(weights, region))
    gap = (extreme(spectrum, side) * mass - paired) * side if side else paired
    return [*goals, goal.on(region.with_facts([*region.facts, (gap, NONNEGATIVE)]))]


@rule("bounded_by", arrays=True)
def bounded_by(goal: Sign, weight: Term, rest: Term) -> list[Goal]:
    """A term has the sign of the `rest` if a multiple of the last fact puts it further from 0."""
    require(goal.region.facts and len(goal.signs - ZERO) == 1, "There is no fact, or no side.")
    *others, (gap, signs) = goal.region.facts
    require(signs <= NONNEGATIVE, "The fact has another sign.")
    region, side = goal.region.with_facts(others), max(goal.signs - ZERO)
    goals: list[Goal] = [defined(each, region) for each in (weight, rest)]
    goals.append(Sign(goal.term - rest - weight * gap * side, goal.region, ZERO))
    return [*goals, Sign(weight, region, NONNEGATIVE), goal.on(region, rest)]


def quotient(spectrum: Term, part: Term, z: Term) -> Term:
    """The part, with the Rayleigh quotient at z in place of the spectrum's entry."""
    image, k = product(spectrum.args[0], z), index(new_name(part.names | z.names), *z.args)
    is_singular = spectrum.op == "singular_values"
    top = square(image) ** HALF if is_singular else inner(z, image)
    value = top / square(z) ** (HALF if is_singular else 1)
    if part.op == "entry" and part.args[0] is spectrum:
        return value
    require(part.op == "sup" and part.args[:1] == z.args, "This is no eigenvalue.")
    value = replace(at(part, k), {entry(spectrum, k): value})
    require(k not in value.symbols, "The maximum is of more than the spectrum.")
    return value


@rule("eigenvector", _SPECTRAL, arrays=True)
def eigenvector(goal: Sign, spectrum: Term, part: Term) -> list[Goal]:
    """An eigenvalue is zᵀMz/‖z‖², and a singular value ‖Az‖/‖z‖, for some z ≠ 0. The `part` is one
    of them, or the largest value that a function takes on them."""
    require(spectrum.op in SPECTRA, "This is no spectrum.")
    needs = [defined(each, goal.region) for each in (spectrum, part)]
    region, z = _new(goal.region, "zvu", *shape(spectrum))
    region = region.assume(square(z), POSITIVE)
    term = replace(goal.term, {part: quotient(spectrum, part, z)})
    return [*needs, defined(term, region), goal.on(region, term)]


def is_symmetric(term: Term, vector: Term) -> bool:
    """Whether the term, as written, stays the same when the vector's entries are permuted: each is
    at the index of a sum, product or maximum over its whole axis, and nothing else uses that.
    Nothing is simplified here, lest another term turn into the vector."""
    if term is vector or vector not in walk(term):
        return term is not vector
    if term.op not in BINDERS:
        return all(is_symmetric(arg, vector) for arg in term.args)
    k = index(name := new_name(term.names), term.args[0])
    body, cell = instantiate(term.args[1], k, simplify=False), entry(vector, k)
    rest = under_binders(body, lambda sub, _: var(name) if sub is cell else None, simplify=False)
    whole = term.op != "table" and k.args == shape(vector) and k not in rest.symbols
    return (rest is body or whole) and is_symmetric(rest, vector)


def applied(function: Term, name: str, matrix: Term) -> Term:
    """g(M), for a rational function g of the named variable."""
    if name not in function.names or function.op == "var":
        return matrix if name in function.names else mixture((unit(shape(matrix)[0]), function))
    parts = [applied(arg, name, matrix) for arg in function.args]
    if function.op in ("add", "mul"):
        return reduce(product, parts) if function.op == "mul" else mixture(*((p, 1) for p in parts))
    power = function.args[-1]
    require(function.op == "pow" and is_integer(power), "The function is not rational.")
    require(0 < abs(power.value) <= 8, "The power is out of range.")
    base = parts[0] if power.value > 0 else node("inverse", (parts[0],))
    return reduce(product, [base] * abs(int(power.value)))


def diagonal_forms(
    region: Region,
    spectrum: Term,
    name: str,
    vectors: Terms,
    parts: Terms,
    functions: Terms,
    pairs: Pairs,
) -> tuple[dict[Term, Term], list[Term], Region]:
    """What `diagonalise` puts for each part, the coordinates, and the region that has those."""
    power, coordinates, new = 1 if spectrum.op == "eigenvalues" else 2, [], {}
    for vector in vectors:
        require(shape(vector) == shape(spectrum), "A vector has another shape.")
        region, symbol = _new(region, "abc", *shape(spectrum))
        coordinates.append(symbol)
    each, k = opened(region, *shape(spectrum))
    fresh(each, name)
    for part, function, pair in zip(parts, functions, pairs, strict=True):
        require(len(pair) in (0, 2) and set(pair) <= set(range(len(vectors))), "A vector lacks.")
        require(part.op == "sum" or (part.op in ("det", *SPECTRA) and not pair), "No such part.")
        cell = substitute(function, {name: entry(spectrum, k) ** power})
        cell = mul(cell, *(entry(coordinates[p], k) for p in pair))
        cell = apply("abs", cell) if part.op == "singular_values" else cell
        new[part] = bind({"det": "prod", "sum": "sum"}.get(part.op, "table"), k, cell)
    return new, coordinates, region


@rule("diagonalise", _SPECTRAL, arrays=True)
def diagonalise(
    goal: Sign | Shaped,
    spectrum: Term,
    name: str,
    vectors: Terms,
    parts: Terms,
    functions: Terms,
    pairs: Pairs,
) -> list[Goal]:
    """Let M be the symmetric matrix, or AᵀA. In an orthonormal basis of its eigenvectors,
    a rational function g(M) is diagonal with entries g(λₖ). That gives each of the `parts`: the
    determinant or the trace of g(M), its spectrum in some order, or uᵀg(M)v for a pair of the
    `vectors`, whose coordinates in that basis get new names."""
    require(spectrum.op in SPECTRA and len(parts) == len(functions) == len(pairs), "Parts lack.")
    require(isinstance(goal, Sign) or not vectors, "The coordinates move.")
    old, (matrix,) = goal.region, spectrum.args
    matrix = matrix if spectrum.op == "eigenvalues" else product(transposed(matrix), matrix)
    goals: list[Goal] = [defined(each, old) for each in (spectrum, *vectors)]
    new, _, region = diagonal_forms(old, spectrum, name, vectors, parts, functions, pairs)
    for part, function, pair in zip(parts, functions, pairs, strict=True):
        require(not part.axes or is_symmetric(goal.term, part), "The order of a spectrum counts.")
        constants = (c for c in walk(function, lambda c: name in c.names) if name not in c.names)
        whole = applied(function, name, matrix)
        goals += [defined(each, old) for each in (part, whole, *constants) if each.op != "num"]
        if pair:
            goals += _equal(part, inner(vectors[pair[0]], product(whole, vectors[pair[1]])), old)
        else:
            is_trace = part.op == "sum"
            goals += (
                _equal(part, trace(whole), old) if is_trace else _equal(part.args[0], whole, old)
            )
    term, numbers = replace(goal.term, new), {p: t for p, t in new.items() if not p.axes}
    if vectors:
        region = region.with_facts((replace(fact, numbers), signs) for fact, signs in region.facts)
    return [*goals, defined(term, region), goal.on(region, term)]


def _of_spectrum(
    term: Term, spectrum: Term, symbol: Term, region: Region, base: Region
) -> tuple[list[Goal], Term, Region]:
    """Goals that make the term f(spectrum), for a symmetric f of the symbol that is defined on the
    `base` and, of singular values, rises. With them come f and its region."""
    require(spectrum.op in SPECTRA and is_symmetric(term, spectrum), "The term is not symmetric.")
    goals = _stands_for(symbol, spectrum, region)
    outer, wider = replace(term, {spectrum: symbol}), base.extended(symbols=[symbol])
    goals.append(defined(outer, wider))
    if spectrum.op == "singular_values":
        goals.append(Rising(outer, wider, frozenset({symbol.value.name}), strict=False))
    return goals, outer, wider


@rule("davis", "the theorems of Davis and Lewis on functions of a spectrum", arrays=True)
def davis(goal: Shaped, spectrum: Term, symbol: Term) -> list[Goal]:
    """The spectrum of a mixture of matrices is majorised by that mixture of their spectra,
    for singular values weakly. A symmetric quasi-convex f respects that order, if in the weak case
    it rises. So f of an affine matrix's spectrum is as convex as f.

    If f is strictly convex, it is affine only where the eigenvalues stay the same. Then so does the
    Frobenius norm, and so the matrix."""
    region, moving = goal.region, goal.moving
    goals, outer, wider = _of_spectrum(goal.term, spectrum, symbol, region, region.uncut(moving))
    (matrix,), moving = spectrum.args, moving | {symbol.value.name}
    require(is_affine(matrix, goal.moving), "The matrix is not affine.")
    if isinstance(goal, NowhereAffine):
        require(spectrum.op == "eigenvalues" and matrix.op == "array", "This is no variable.")
        moving -= {matrix.value.name} - outer.names
        goals.append(Convex(outer, wider, moving))
    return [*goals, _shape(goal, outer, wider, moving)]


def stand_in(spectrum: Term, parts: Terms, weights: Terms) -> Term:
    """The vector that `majorised` puts for the spectrum."""
    if not parts:
        return over("table", shape(spectrum), lambda i: entry(spectrum.args[0], i, i))
    return mixture(*zip((node(spectrum.op, (part,)) for part in parts), weights, strict=True))


@rule("majorised", _FAN, arrays=True)
def majorised(goal: Sign, spectrum: Term, symbol: Term, parts: Terms, weights: Terms) -> list[Goal]:
    """The spectrum of ΣwA, with w ≥ 0, is majorised by the same sum of the spectra of the `parts`
    A, and with no parts the eigenvalues majorise the diagonal. A symmetric quasi-convex function
    respects that order, as in `davis`."""
    require(len(goal.signs - ZERO) == 1 and len(parts) == len(weights), "The sign has no side.")
    require(parts or spectrum.op == "eigenvalues", "These are no eigenvalues.")
    region, side = goal.region, max(goal.signs - ZERO) * (-1 if parts else 1)
    goals, outer, wider = _of_spectrum(goal.term * side, spectrum, symbol, region, region)
    other, spectra = stand_in(spectrum, parts, weights), [node(spectrum.op, (p,)) for p in parts]
    if parts:
        goals += [defined(each, region) for each in (*spectra, *weights)]
        goals += [Sign(weight, region, NONNEGATIVE) for weight in weights]
        goals += _equal(spectrum.args[0], mixture(*zip(parts, weights, strict=True)), region)
    goals += _stands_for(symbol, other, region)
    goals.append(Quasiconvex(outer, wider, frozenset({symbol.value.name})))
    return [*goals, goal.on(region, replace(outer, {symbol: other}) * side)]


@rule("ky_fan", _FAN, arrays=True)
def ky_fan(goal: Convex, spectrum: Term, count: Term, side: int) -> list[Goal]:
    """The sum of the largest few of an affine matrix's spectrum (side 1) is convex, and that of
    its least few eigenvalues (side −1) is concave, by the majorisation in `davis`."""
    require(spectrum.op in SPECTRA[: 1 + (side == 1)] and side in (-1, 1), "There is no such side.")
    require(is_affine(spectrum.args[0], goal.moving), "The matrix is not affine.")
    (length,) = shape(spectrum)
    ends = over("sum", [count], lambda k: entry(spectrum, length + 1 - k if side == 1 else k))
    plain = add(*(at(ends, num(k)) for k in axis(count))) if count.op == "num" else ends
    return [defined(ends, goal.region), Sign(goal.term - plain * side, goal.region, ZERO)]


@rule("inverse_order", _SPECTRAL, arrays=True)
def inverse_order(goal: Sign, less: Term, more: Term, vector: Term) -> list[Goal]:
    """If 0 ≺ M ⪯ N, then xᵀN⁻¹x ≤ xᵀM⁻¹x."""
    region, gap = goal.region, mixture((more, 1), (less, -1))
    goals: list[Goal] = [defined(each, region) for each in (less, more, vector)]
    goals += [*structured(less, "pd", region), *structured(gap, "psd", region)]
    high, low = (inner(vector, product(node("inverse", (m,)), vector)) for m in (less, more))
    return [*goals, goal.on(region.assume(high - low, NONNEGATIVE))]


@rule("von_neumann", "von Neumann's trace inequality", arrays=True)
def von_neumann(goal: Sign, first: Term, second: Term) -> list[Goal]:
    """|⟨A, B⟩| ≤ Σσₖ(A)σₖ(B)."""
    bound = inner(*(node("singular_values", (matrix,)) for matrix in (first, second)))
    known = goal.region.assume(bound - apply("abs", inner(first, second)), NONNEGATIVE)
    return [defined(first, goal.region), defined(second, goal.region), goal.on(known)]


@rule("det_product", "the product rule for determinants", arrays=True)
def det_product(goal: Sign | Shaped, part: Term, factors: Terms) -> list[Goal]:
    """det(AB…) = det A·det B·…"""
    require(part.op == "det" and factors, "This is no determinant.")
    new, region = [node("det", (factor,)) for factor in factors], goal.region
    goals: list[Goal] = [defined(each, region) for each in (part, *new)]
    goals += _equal(part.args[0], reduce(product, factors), region)
    return [*goals, goal.on(region, replace(goal.term, {part: mul(*new)}))]
