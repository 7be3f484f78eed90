"""Two ways to be rid of a sum's shape: a normal form for any length, and writing it out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import permutations, product

from flint import fmpq, fmpq_mat

from axioms.errors import InvalidCertificate
from axioms.kernel import matrices
from axioms.kernel.arrays import at, bind, index, new_name, shape
from axioms.kernel.calculus import Matrix, determinant
from axioms.kernel.clock import TooLarge, tick
from axioms.kernel.intervals import Interval
from axioms.kernel.signs import ZERO
from axioms.kernel.terms import (
    BINDERS,
    HALF,
    NOUGHT,
    ONE,
    SYMBOL_KINDS,
    Term,
    add,
    apply,
    base_and_exponent,
    branch,
    entry,
    instantiate,
    is_integer,
    maximum,
    mul,
    node,
    num,
    primitive,
    rebuilt,
    replace,
    var,
)

_MOST_MONOMIALS, _MOST_POWER, _MOST_TIES = 2000, 6, 24
_MOST_WRITTEN, _MOST_ROWS, _MOST_NUMERIC = 2_000_000, 10, 128


@lru_cache(maxsize=4096)
def normal(term: Term) -> Term:
    """A term with the same value, in which each sum is a nest of sums of one product.

    It uses that sums are linear, that they may be exchanged, and that Σᵢ [i = j]·aᵢ = aⱼ. No sum is
    empty, so a factor that is drawn out of one is defined.
    """
    if not term.indexed or term.op in SYMBOL_KINDS:
        return term
    if term.op not in BINDERS:
        args = [normal(arg) for arg in term.args]
        if term.op not in ("add", "mul", "entry"):
            args = [arg if arg.axes else add(*monomials(arg)) for arg in args]
        return _settled(rebuilt(term, args))
    k = index(new_name(term.names), term.args[0])
    body = normal(at(term, k))
    if term.op == "sum":
        return add(*(_summed([k], monomial) for monomial in monomials(body)))
    return _whole_array(bind(term.op, k, body if body.axes else add(*monomials(body))))


def _settled(term: Term) -> Term:
    """One form for the ends of a spectrum, which ascends, for det A = det Aᵀ, and for the entry of
    a diagonal matrix."""
    if term.op == "entry" and term.args[0].op in matrices.SPECTRA and not term.loose:
        sides = {ONE: -1, shape(term.args[0])[0]: 1}
        if term.args[1] in sides:
            return matrices.extreme(term.args[0], sides[term.args[1]])
    if term.op == "det":
        both = term.args[0], normal(matrices.transposed(term.args[0]))
        return node("det", (min(both, key=lambda each: (each.op == "table", each.rank)),))
    if term.op == "if" and term.value == ZERO and term.args[2] is NOUGHT:
        guard, then = primitive(term.args[0])[1], term.args[1]
        for i, j in permutations([k for k in guard.symbols if k.op == "index"], 2):
            if guard is i - j:
                return branch(guard, ZERO, normal(replace(then, {j: i})), NOUGHT)
    return term


def monomials(term: Term) -> list[Term]:
    """Terms that add up to it, with its products and small powers multiplied out."""
    tick()
    base, power = base_and_exponent(term)
    if term.op == "add":
        return [monomial for arg in term.args for monomial in monomials(arg)]
    if term.op != "mul" and not (base.op == "add" and power in range(2, _MOST_POWER + 1)):
        return [term]
    found = [ONE]
    for parts in map(monomials, term.args if term.op == "mul" else [base] * int(power)):
        if len(found) * len(parts) > _MOST_MONOMIALS:
            raise TooLarge
        total = add(*(mul(a, b) for a in found for b in parts))
        found = list(total.args) if total.op == "add" else [total]
    return found


def _summed(indices: list[Term], monomial: Term) -> Term:
    """The normal form of the sum of a product over these indices."""
    factors = monomial.args if monomial.op == "mul" else (monomial,)
    inside = [factor for factor in factors if not factor.symbols.isdisjoint(indices)]
    taken = monomial.names.union(*(k.names for k in indices))
    for factor in inside:
        base, power = base_and_exponent(factor)
        rest = mul(*(other for other in factors if other is not factor))
        if base.op == "sum" and power in range(1, _MOST_POWER + 1):
            k = index(new_name(taken), base.args[0])
            return _summed([*indices, k], mul(rest, base ** (power - 1), at(base, k)))
        if diagonal := _diagonal(factor, indices):
            term = replace(mul(rest, factor.args[1]), dict([diagonal]))
            for k in indices:
                term = term if k is diagonal[0] else bind("sum", k, term)
            return normal(term)
    used = [k for k in indices if k in monomial.symbols]
    outside = [factor for factor in factors if factor not in inside]
    idle = [k.args[0] for k in indices if k not in used]
    return mul(*outside, *idle, _nested(used, mul(*inside)))


def _nested(indices: list[Term], body: Term) -> Term:
    """The sums in an order that does not depend on their indices' names. Each next one is chosen
    by how the nest looks with all other indices alike, and ties are followed up."""
    nests, alike = [body], {k: index("#", k.args[0]) for k in indices}
    for left in reversed(range(len(indices))):
        wider = {bind("sum", k, nest) for nest in nests for k in indices if k in nest.symbols}
        looks = {nest: (replace(nest, alike) if left else nest).rank for nest in wider}
        best = (nest for nest in wider if looks[nest] == min(looks.values()))
        nests = sorted(best, key=lambda nest: nest.rank)[:_MOST_TIES]
    return nests[0]


def _diagonal(factor: Term, indices: list[Term]) -> tuple[Term, Term] | None:
    """(k, p) if the factor is 0 unless the index k is p, which is a place on k's axis."""
    if factor.op != "if" or factor.value != ZERO or factor.args[2] is not NOUGHT:
        return None
    for k, side in product(indices, (1, -1)):
        place = k - factor.args[0] * side
        is_index = place.op == "index" and place.args == k.args and place is not k
        if is_index or place in (ONE, k.args[0]):
            return k, place
    return None


def _whole_array(table: Term) -> Term:
    """The table of all the entries of an array is that array."""
    cell, indices = table, list[Term]()
    while cell.op == "table":
        indices.append(index(new_name(cell.names.union(*(k.names for k in indices))), cell.args[0]))
        cell = at(cell, indices[-1])
    whole = cell.args[0] if cell.op == "entry" else NOUGHT
    fits = whole.axes and shape(whole) == shape(table) and whole.symbols.isdisjoint(indices)
    return whole if fits and entry(whole, *indices) is cell else table


Entries = Mapping[tuple[int, ...], Term]


class WrittenOut:
    """Terms whose lengths are all numbers, as plain scalar terms in the given arrays' entries.
    An irrational eigenvalue becomes a variable, if there are `irrationals` to take its range."""

    def __init__(
        self, entries: Mapping[Term, Entries], irrationals: dict[str, Interval] | None = None
    ) -> None:
        self._entries = entries
        self._lengths: dict[Term, list[int]] = {}
        self._done: dict[tuple[Term, tuple[int, ...]], Term] = {}
        self._computed: dict[tuple[Term, tuple[int, ...]], Entries] = {}
        self._products: dict[tuple[Term, tuple[int, ...]], fmpq_mat | None] = {}
        self._irrationals = irrationals

    def __call__(self, term: Term, places: tuple[int, ...] = ()) -> Term:
        """`places` are the values of the bound indices, from the innermost."""
        if not term.indexed:
            return term
        key = term, places[: term.loose]
        if key not in self._done:
            tick()
            if len(self._done) > _MOST_WRITTEN:
                raise TooLarge
            self._done[key] = self._written(*key)
        return self._done[key]

    def _written(self, term: Term, places: tuple[int, ...]) -> Term:
        args = term.args
        match term.op:
            case "bound":
                return num(places[term.value])
            case "sum" if term.loose and (found := self._with_data(term, places)):
                return found
            case "sum" | "prod" | "sup":
                terms = [self(args[1], (k, *places)) for k in axis(args[0])]
                if term.op == "sup":
                    return _largest(*terms)
                return add(*terms) if term.op == "sum" else mul(*terms)
            case "entry":
                where = tuple(_whole(self(place, places)) for place in args[1:])
                return self.entry(args[0], where, places)
            case "det":
                return _determinant(self.matrix(args[0], places))
            case "size" | "index":
                if term not in self._entries:
                    raise InvalidCertificate("A size or an index has no value.")
                return self._entries[term][()]
            case "if" if (guard := self(args[0], places)).op == "num":
                taken = (guard.value > 0) - (guard.value < 0) in term.value
                return self(args[1 if taken else 2], places)
        return rebuilt(term, [self(arg, places) for arg in args])

    def entry(self, array: Term, where: tuple[int, ...], places: tuple[int, ...] = ()) -> Term:
        if array not in self._lengths:
            self._lengths[array] = [len(axis(length)) for length in shape(array)]
        lengths = self._lengths[array]
        if not all(1 <= k <= n for k, n in zip(where, lengths, strict=True)):
            raise InvalidCertificate("An entry is outside its array.")
        if array.op == "table":
            body, inner = array.args[1], (where[0], *places)
            return self.entry(body, where[1:], inner) if body.axes else self(body, inner)
        if array.op == "list":
            item = array.args[where[0] - 1]
            return self.entry(item, where[1:], places) if item.axes else self(item, places)
        if array in self._entries:
            return self._entries[array][where]
        if array.op == "array" and array.value.values:
            offset = 0
            for k, n in zip(where, lengths, strict=True):
                offset = offset * n + k - 1
            return num(array.value.values[offset])
        if array.op in SYMBOL_KINDS:
            raise InvalidCertificate("An array has no entries.")
        key = array, places[: array.loose]
        if key not in self._computed:
            self._computed[key] = self._of_matrix(*key)
        return self._computed[key][where]

    def matrix(self, array: Term, places: tuple[int, ...] = ()) -> Matrix:
        rows, columns = map(axis, shape(array))
        if len(columns) > _MOST_NUMERIC:
            raise TooLarge
        return tuple(tuple(self.entry(array, (i, j), places) for j in columns) for i in rows)

    def _of_matrix(self, array: Term, places: tuple[int, ...]) -> Entries:
        """The entries of an inverse or a spectrum."""
        if array.op == "singular_values":
            (whole,) = array.args
            for place in places:
                whole = instantiate(whole, num(place))
            gram = node("eigenvalues", (matrices.product(matrices.transposed(whole), whole),))
            return {k: square**HALF for k, square in self._of_matrix(gram, ()).items()}
        matrix = self.matrix(array.args[0], places)
        rows, numbers = range(len(matrix)), _numbers(matrix)
        if array.op == "inverse":
            exact = numbers.inv() if numbers is not None and numbers.det() else None
            return {
                (i + 1, j + 1): _inverse(matrix, i, j) if exact is None else num(exact[i, j])
                for i, j in product(rows, rows)
            }
        if len(matrix) <= 2 or numbers is None:
            return {(k + 1,): value for k, value in enumerate(_eigenvalues(matrix))}
        if numbers != numbers.transpose():
            raise InvalidCertificate("The matrix is not symmetric.")
        return {(k + 1,): self._within(each) for k, each in enumerate(matrices.spectrum(numbers))}

    def _within(self, interval: Interval) -> Term:
        if isinstance(interval.low, fmpq) and interval.is_point:
            return num(interval.low)
        if self._irrationals is None:
            raise TooLarge
        self._irrationals[name := f"λ[{len(self._irrationals) + 1}]#"] = interval
        return var(name)

    def _with_data(self, total: Term, places: tuple[int, ...]) -> Term | None:
        """Σₖ Aₚₖuₖ for a matrix of data and numbers uₖ, which is computed for every p at once."""
        (length, body), found = total.args, None
        for k, factor in enumerate(body.args if body.op == "mul" else ()):
            rest = mul(*body.args[:k], *body.args[k + 1 :])
            if not (rows := _rows(factor, length)) or rows[1] in _depths(rest):
                continue
            other = _rows(rest, length)
            key = total, () if other else tuple(places[d - 1] for d in _depths(rest) if d)
            if key not in self._products:
                cells = ([self(rest, (k, *places))] for k in axis(length))
                right = other[0].transpose() if other else _numbers(list(cells))
                self._products[key] = None if right is None else rows[0] * right
            i, j = places[rows[1] - 1] - 1, places[other[1] - 1] - 1 if other else 0
            if (
                (found := self._products[key]) is not None
                and i < found.nrows()
                and j < found.ncols()
            ):
                return num(found[i, j])
            break
        return None


@lru_cache(maxsize=256)
def _depths(term: Term) -> tuple[int, ...]:
    """How far out the binders stand whose indices the term has."""
    if not term.loose or term.op == "bound":
        return (term.value,) * bool(term.loose)
    inner = (d - (term.op in BINDERS) for arg in term.args for d in _depths(arg))
    return tuple(sorted({depth for depth in inner if depth >= 0}))


@lru_cache(maxsize=8)
def _rows(cell: Term, length: Term) -> tuple[fmpq_mat, int] | None:
    """For an entry of data at the innermost index and at an outer one: the matrix with a row for
    each value of the outer one, and the depth of that."""
    if cell.op != "entry" or [arg.op for arg in cell.args] != ["array", "bound", "bound"]:
        return None
    data, *depths = cell.args[0], cell.args[1].value, cell.args[2].value
    if not data.value.values or depths.count(0) != 1 or data.args[depths.index(0)] is not length:
        return None
    matrix = fmpq_mat(*(int(n.value) for n in data.args), data.value.values)
    return matrix if depths[0] else matrix.transpose(), max(depths)


def _numbers(rows: Sequence[Sequence[Term]]) -> fmpq_mat | None:
    plain = all(cell.op == "num" for row in rows for cell in row)
    return fmpq_mat([[cell.value for cell in row] for row in rows]) if plain else None


def _determinant(matrix: Matrix) -> Term:
    if matrix and (numbers := _numbers(matrix)) is not None:
        return num(numbers.det())
    if len(matrix) > _MOST_ROWS:
        raise TooLarge
    return determinant(matrix, tuple(range(len(matrix))))


def axis(length: Term) -> range:
    """The places on an axis whose length is a number."""
    places = range(1, _whole(replace(length, {}, simplify=True)) + 1)
    if not places or places.stop > _MOST_WRITTEN:
        raise InvalidCertificate("An axis is empty, or too long.")
    return places


def _whole(term: Term) -> int:
    if not is_integer(term):
        raise InvalidCertificate("A length or a place is no whole number.")
    return int(term.value.p)


def _largest(*terms: Term) -> Term:
    half = len(terms) // 2
    return maximum(_largest(*terms[:half]), _largest(*terms[half:])) if half else terms[0]


def _inverse(matrix: Matrix, i: int, j: int) -> Term:
    """By Cramer's rule."""
    rest = tuple(row[:i] + row[i + 1 :] for k, row in enumerate(matrix) if k != j)
    return _determinant(rest) * (-1) ** (i + j) / _determinant(matrix)


def _eigenvalues(matrix: Matrix) -> Sequence[Term]:
    if len(matrix) > 2:
        raise TooLarge
    if len(matrix) == 1:
        return matrix[0]
    (a, b), (_, c) = matrix
    gap = apply("abs", a - c) if b is NOUGHT else ((a - c) ** 2 + b**2 * 4) ** HALF
    return [(a + c - gap) / 2, (a + c + gap) / 2]
