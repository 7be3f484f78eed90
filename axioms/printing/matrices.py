"""A term with indices, as one that is only printed: in matrix notation wherever it has one.

The result has variables for its symbols, and these operations beside the scalar ones.

| Operation | Arguments | Value |
|---|---|---|
| at | An array and its places | |
| over | The body, its index, the limits, and any guards | Its kind, and if it spans an axis |
| every | A comparison, then each index with its last value if no axis shows that | |
| matmul, inner | Two arrays | |
| transpose, column | An array | |
| trace, determinant, logdet, inv, eigvalsh, svdvals | A matrix | |
| norm | An array, and its order unless that is the value | "", "fro", "nuc" or "inf" |
| along | An array | The reduction, and its axis |
| ones, eye | A length | |
| items | The entries of a vector, or the rows of a matrix | |

On paper only linear operations apply to arrays, and a vector is a column. In NumPy every function
applies entry by entry.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from axioms.kernel import arrays
from axioms.kernel.signs import ZERO
from axioms.kernel.terms import (
    BINDERS,
    HALF,
    MINUS_ONE,
    NOUGHT,
    ONE,
    Term,
    instantiate,
    node,
    num,
    tidy,
    var,
    walk,
)
from axioms.printing.indices import balanced, guarded, indices_in, spans
from axioms.printing.parts import call, factors_of, product, sides_of, split_sign

Indices = tuple[Term, ...]
_KINDS = {"sum": "sum", "prod": "prod", "sup": "max", "table": "table"}
_OF_A_MATRIX = {
    "det": "determinant",
    "inverse": "inv",
    "eigenvalues": "eigvalsh",
    "singular_values": "svdvals",
}
_SPECTRA = ("eigenvalues", "singular_values")
_TWO = num(2)


def _transposed(matrix: Term) -> Term:
    return matrix.args[0] if matrix.op == "transpose" else node("transpose", (matrix,))


def _upright(matrix: Term) -> Term:
    return matrix.args[0] if matrix.op == "transpose" else matrix


def _times(left: Term, right: Term) -> Term:
    return node("matmul", (left, right))


def _having(factors: Sequence[Term], *indices: Term) -> list[Term]:
    return [t for t in factors if t.symbols.issuperset(indices)]


def _without(factors: Sequence[Term], *indices: Term) -> list[Term]:
    return [t for t in factors if t.symbols.isdisjoint(indices)]


class Notation:
    """No index takes one of the `names`, nor that of an index that a term stands "within"."""

    def __init__(self, names: Collection[str], *, numpy: bool) -> None:
        self._names, self._numpy = set(names), numpy
        self._symbols: frozenset[Term] = frozenset()
        self._scope: Indices = ()  # The indices of the binders around the term in hand.
        self._scalars: dict[tuple[Term, Indices], Term] = {}
        self._arrays: dict[tuple[Term, Indices, Indices], Term | None] = {}

    def __call__(self, term: Term) -> Term:
        self._scope = tuple(indices_in(term))
        self._names |= term.names - {index.value.name for index in self._scope}
        self._symbols |= term.symbols
        term = term.args[0] if term.op == "within" else term
        if term.op == "and":
            return node("and", tuple(map(self, term.args)))
        return self._every(term, outermost=True) if term.op == "every" else self._scalar(term)

    def _opened(self, binder: Term) -> tuple[Term, Term]:
        """A new index, which stays in scope until the caller returns, and the body at it."""
        taken = self._names.union(index.value.name for index in self._scope)
        index = arrays.index(arrays.new_name(taken, "ijklprs"), binder.args[0])
        self._scope += (index,)
        return index, instantiate(binder.args[1], index, simplify=False)

    def _scalar(self, term: Term) -> Term:
        """A number, or an array that is one term, as the argument of det is."""
        if not term.indexed:
            return term
        if (key := (term, self._scope)) not in self._scalars:
            self._scalars[key] = self._shown(term)
            self._scope = key[1]
        return self._scalars[key]

    def _shown(self, term: Term) -> Term:
        if term.op == "size":
            return self._size(term)
        if term.op in ("index", "array", "map"):
            return var(term.value.name)
        if term.op == "every":
            return self._every(term)
        if whole := self._entry_of_product(term) or self._named(term):
            return whole
        if term.op in BINDERS:
            return self._binder(term, _KINDS[term.op])
        if (
            term.op == "entry"
            and term.args[0].op in _SPECTRA
            and self._numpy
            and not indices_in(term.args[1])
        ):
            return self._in_spectrum(*term.args)
        if term.op == "entry":
            return node("at", (self._scalar(term.args[0]), *map(self._whole, term.args[1:])))
        args = tuple(map(self._scalar, term.args))
        if term.op == "list":
            return node("items", args)
        if term.op == "if" and arrays.is_whole(term.args[0]):
            args = (self._whole(balanced(term.args[0])), *args[1:])
        return self._rewritten(term, args) or node(term.op, args, term.value)

    def _in_spectrum(self, spectrum: Term, place: Term) -> Term:
        """Read back, eigvalsh(X)[1] would be NumPy's second eigenvalue."""
        whole, at = self._scalar(spectrum), self._whole(place)
        if tidy(place) in (ONE, *arrays.shape(spectrum)):
            return node("along", (whole,), ("min" if tidy(place) is ONE else "max", None))
        index = var(arrays.new_name(self._names.union(i.value.name for i in self._scope)))
        return node("over", (node("at", (whole, index)), index, at, at), ("sum", False))

    def _whole(self, term: Term) -> Term:
        """A place or a length, in which a size goes by its name."""
        if term.op == "size":
            return var(term.value.name)
        if term.op in ("add", "mul"):
            args = sorted(term.args, key=lambda t: term.op == "add" and split_sign(t)[0])
            return node(term.op, tuple(map(self._whole, args)))
        if term.op == "chain":
            return node("chain", tuple(map(self._whole, term.args)), term.value)
        return self._scalar(term)

    def _size(self, size: Term) -> Term:
        """NumPy text has no sizes but the lengths of its arrays."""
        for array in sorted(self._symbols, key=lambda s: (len(s.args), s.value.name)):
            if self._numpy and array.op == "array" and size in (array.args[0], array.args[-1]):
                name = var(array.value.name)
                return call("len", name if size is array.args[0] else _transposed(name))
        return var(size.value.name)

    def _rewritten(self, term: Term, args: Sequence[Term]) -> Term | None:
        """The operations that have a name of their own, given the arguments in print."""
        match term.op, args:
            case "singular_values", [matrix] if self._numpy:
                return node("pow", (node("eigvalsh", (_times(_transposed(matrix), matrix),)), HALF))
            case name, _ if name in _OF_A_MATRIX:
                return node(_OF_A_MATRIX[name], tuple(args))
            case "log", [inner] if inner.op == "determinant":
                return node("logdet", inner.args)
            case "log", [inner] if inner.op == "along" and inner.value[0] == "sum":
                if inner.args[0].op == "exp":
                    return node("along", inner.args[0].args, ("logsumexp", inner.value[1]))
            case "mul", [sign, top] if sign is MINUS_ONE and top.op == "along":
                (negative, inner), (kind, axis) = split_sign(top.args[0]), top.value
                return (
                    node("along", (inner,), ("min", axis)) if negative and kind == "max" else None
                )
            case "pow", [base, exponent] if exponent in (HALF, -HALF):
                total = term.args[0]
                root = _root(base, matrix=total.op == "sum" and total.args[1].op == "sum")
                return root if exponent is HALF else root and node("pow", (root, MINUS_ONE))
            case "mul", [total, share] if total.op == "along" and total.value == ("sum", None):
                count = term.args[0].args[0] if term.args[0].op == "sum" else None
                if count and share.op == "pow" and term.args[1].args == (count, MINUS_ONE):
                    nested = term.args[0].args[1].op == "sum"
                    return None if nested else node("along", total.args, ("mean", None))
        return None

    def _entry_of_product(self, term: Term) -> Term | None:
        """(Ax − b)ᵢ."""
        indices = tuple(indices_in(term))
        if term.op not in ("sum", "add") or term.axes or len(indices) not in (1, 2):
            return None
        has_product = any(sub.op == "sum" and indices_in(sub) for sub in walk(term))
        whole = has_product and not self._numpy and self._array(term, indices)
        if whole and whole.op == "transpose":
            whole, indices = whole.args[0], indices[::-1]
        return node("at", (whole, *map(self._scalar, indices))) if whole else None

    def _named(self, term: Term) -> Term | None:
        """A minimum, or a binder that is an operation on arrays."""
        if term.op == "least":  # Of the terms of this maximum.
            return self._reduced(term.args[0], "min") or self._binder(term.args[0], "min")
        negated = term.op == "mul" and term.args[:-1] == (MINUS_ONE,)
        if negated and (top := term.args[1]).op == "sup" and split_sign(top.args[1])[0]:
            terms = node("sup", (top.args[0], split_sign(top.args[1])[1]))
            return self._named(node("least", (terms,)))
        return self._reduced(term, _KINDS[term.op]) if term.op in BINDERS else None

    def _reduced(self, binder: Term, kind: str) -> Term | None:
        scope = self._scope
        i, body = self._opened(binder)
        found = None
        if body.op == binder.op and kind != "min":
            j, inner = self._opened(body)
            found = self._over_matrix(kind, inner, i, j)
        if not found and not body.axes:
            found = self._over_vector(kind, body, i)
        self._scope = scope
        return found

    def _over_vector(self, kind: str, body: Term, i: Term) -> Term | None:
        if kind == "table":
            return self._array(body, (i,))
        if body.op == "entry" and body.args[1:] == (i,) and spans(body, i):
            spectrum = body.args[0]
            if spectrum.op == "singular_values" and kind in ("sum", "max"):
                matrix = self._scalar(spectrum.args[0])
                return node("norm", (matrix,), "nuc") if kind == "sum" else _norm(matrix, _TWO)
            if spectrum.op == "eigenvalues" and kind in ("max", "min") and not self._numpy:
                return node("at", (self._scalar(spectrum), node("label", (), kind)))
        size = body.op == "abs" and kind in ("sum", "max") and self._array(body.args[0], (i,))
        if size:
            return _norm(size, ONE) if kind == "sum" else node("norm", (size,), "inf")
        if kind == "sum" and (known := self._quadratic(body, i)):
            return known
        whole = self._array(body, (i,))
        if kind == "sum" and whole and whole.value == "diag":
            return node("trace", whole.args)
        return node("along", (whole,), (kind, None)) if whole and self._numpy else None

    def _quadratic(self, body: Term, i: Term) -> Term | None:
        """‖u‖² or uᵀv."""
        if body.op == "pow" and body.args[1] is _TWO and not self._numpy:
            vector = self._array(body.args[0], (i,))
            return vector and node("pow", (_norm(vector, _TWO), _TWO))
        factors = body.args if body.op == "mul" else ()
        if len(vectors := _having(factors, i)) != 2 or any(t.op == "pow" for t in vectors):
            return None
        left, right = (self._array(t, (i,)) for t in vectors)
        if not left or not right:
            return None
        if not self._numpy:
            # (Aᵀx)ᵀy is xᵀAy.
            rows = left.op == "matmul" and self._turned(left.args[0], vectors[0])
            left = _times(_transposed(left.args[1]), rows) if rows else _transposed(left)
        return product([*map(self._scalar, _without(factors, i)), _times(left, right)])

    def _turned(self, matrix: Term, source: Term) -> Term | None:
        """The transpose of a matrix in the source, if that is no longer than the matrix."""
        if matrix.op == "inv" and self._turned(matrix.args[0], source) is matrix.args[0]:
            return matrix
        symmetric = {var(s.value.name) for s in source.symbols if s.value.structure}
        return (
            matrix if matrix in symmetric else matrix.args[0] if matrix.op == "transpose" else None
        )

    def _over_matrix(self, kind: str, body: Term, i: Term, j: Term) -> Term | None:
        if kind == "table":
            return None if body.axes else self._array(body, (i, j))
        factors = body.args if body.op == "mul" and kind == "sum" else ()
        if (
            len(matrices := _having(factors, i, j))
            == 2
            == len(factors) - len(_without(factors, i, j))
        ):
            left, right = self._array(matrices[0], (i, j)), self._array(matrices[1], (j, i))
            scales = [self._scalar(t) for t in _without(factors, i, j)]
            if left and right and right.op != "transpose" and matrices[1].op in ("entry", "sum"):
                return product([*scales, node("trace", (_times(left, right),))])
            if left and not self._numpy and (right := self._array(matrices[1], (i, j))):
                return product([*scales, node("inner", (left, right))])
        if self._numpy:
            whole = self._array(body, (i, j))
            return whole and node("along", (whole,), (kind, None))
        if kind == "sum" and body.op == "pow" and body.args[1] is _TWO:
            whole = self._array(body.args[0], (i, j))
            return whole and node("pow", (node("norm", (_upright(whole),), "fro"), _TWO))
        if (outer := _without(factors, j)) and (inner := _having(factors, j)):
            row = arrays.bind("sum", j, product(inner), simplify=False)
            return self._quadratic(product([*outer, row]), i)
        return None

    def _binder(self, binder: Term, kind: str) -> Term:
        scope = self._scope
        index, body = self._opened(binder)
        low, high, guards, inner = guarded(binder.op, index, body, keep=self._numpy)
        parts = (self._scalar(inner), *map(self._whole, (index, low, high, *guards)))
        self._scope = scope
        full = low is ONE and high is binder.args[0] and spans(inner, index)
        return node("over", parts, (kind, full))

    def _every(self, claim: Term, *, outermost: bool = False) -> Term:
        """That a maximum is below 0, as a comparison of every entry."""
        scope, (body,), relation = self._scope, claim.args, claim.value
        while body.op == "sup":
            body = self._opened(body)[1]
        indices = self._scope[len(scope) :]
        sides = sides_of(body if sides_of(body)[1] is not NOUGHT else balanced(body))
        if sides[0].symbols.isdisjoint(indices):
            sides, relation = sides[::-1], relation.replace("<", ">")
        if (outermost if self._numpy else relation == "==") and not indices[2:]:
            wholes = [self._part(side, indices) for side in sides]
            if wholes[0] and wholes[1] and body.symbols.issuperset(indices):
                self._scope = scope
                return node("chain", (wholes[0], wholes[1]), (relation,))
        chain = node("chain", tuple(map(self._scalar, sides)), (relation,))
        self._scope = scope
        if self._numpy:
            top = claim.args[0]
            links = [node("chain", (top, NOUGHT), (claim.value.replace("==", "<="),))]
            if claim.value == "==":
                links.append(node("chain", (_opposite(top), NOUGHT), ("<=",)))
            return self._scalar(node("and", tuple(links)) if links[1:] else links[0])
        ranges = (
            self._whole(i)
            if spans(body, i)
            else node("chain", (self._whole(i), self._whole(i.args[0])), ("<=",))
            for i in indices
        )
        return node("every", (chain, *ranges))

    def _array(self, term: Term, indices: Indices) -> Term | None:
        """The array whose entry at these indices is the term, which has them all."""
        if not term.symbols.issuperset(indices) or indices[2:]:
            return None
        if (key := (term, indices, self._scope)) not in self._arrays:
            self._arrays[key] = self._lifted(term, indices)
            self._scope = key[2]
        return self._arrays[key]

    def _part(self, term: Term, indices: Indices) -> Term | None:
        """The same for an operand, which may lack some of them."""
        own = tuple(i for i in indices if i in term.symbols)
        if own == indices:
            return self._array(term, indices)
        if self._numpy:
            whole = self._array(term, own) if own else self._scalar(term)
            return whole and (_column(whole) if own == indices[:1] else whole)
        if term is NOUGHT or own or indices[1:]:
            return term if term is NOUGHT else None
        return product([self._scalar(term), node("ones", (self._whole(indices[0].args[0]),))])

    def _lifted(self, term: Term, indices: Indices) -> Term | None:
        if term.op == "entry":
            return self._entries(term, indices)
        if term.op in BINDERS:
            return self._along(term, indices)
        if term.op == "if" and len(indices) == 2 and (diagonal := self._diagonal(term, *indices)):
            return diagonal
        if term.op == "mul" and not self._numpy:
            return self._scaled(term, indices)
        if term.op in ("index", "det", "if", "list", "least") or not (
            self._numpy or term.op == "add"
        ):
            return None
        parts = [self._part(arg, indices) for arg in term.args]
        args = tuple(part for part in parts if part)
        if len(args) < len(parts):
            return None
        if term.op == "max" or term.value == "min":
            return _entrywise(f"{term.value or term.op}imum", args)
        return self._rewritten(term, args) or node(term.op, args, term.value)

    def _entries(self, term: Term, indices: Indices) -> Term | None:
        array, places = term.args[0], term.args[1:]
        if set(places) != set(indices) or not array.symbols.isdisjoint(indices):
            return None
        if (
            array.op == "map"
            or places[2:]
            or not all(spans(term, i, everywhere=True) for i in indices)
        ):
            return None
        whole = self._scalar(array)
        if len(places) > len(indices):
            return call("diag", whole)
        symmetric = array.op == "array" and array.value.structure
        return whole if places == indices or symmetric else _transposed(whole)

    def _diagonal(self, term: Term, i: Term, j: Term) -> Term | None:
        guard, then, otherwise = term.args
        on_it = tidy(guard) in (i - j, j - i) and term.value == ZERO and i.args == j.args
        own = tuple(each for each in (i, j) if each in then.symbols)
        if not on_it or otherwise is not NOUGHT or own[1:]:
            return None
        if not own:
            return product([self._scalar(then), node("eye", (self._scalar(i.args[0]),))])
        vector = self._array(then, own)
        return vector and call("diag", vector)

    def _scaled(self, term: Term, indices: Indices) -> Term | None:
        """On paper: numbers times one array, or times a column and a row."""
        moving = [t for t in term.args if not t.symbols.isdisjoint(indices)]
        if len(moving) == 1:
            whole = self._array(moving[0], indices)
            args = (whole if t is moving[0] else self._scalar(t) for t in term.args)
            return whole and node("mul", tuple(t for t in args if t))
        if len(moving) != 2 or len(indices) != 2 or _having(moving, *indices):
            return None
        column, row = (self._array(product(_having(moving, i)), (i,)) for i in indices)
        scales = map(self._scalar, _without(term.args, *indices))
        return column and row and product([*scales, _times(column, _transposed(row))])

    def _along(self, binder: Term, indices: Indices) -> Term | None:
        """A product of matrices, or in NumPy any reduction of a matrix along an axis."""
        k, body = self._opened(binder)
        factors = list(body.args) if body.op == "mul" and binder.op == "sum" else []
        if not _having(factors, k)[1:] or _having(factors, k)[2:]:
            factors = factors_of(body) * (binder.op == "sum")
        fixed, running = _without(factors, k, *indices), _having(factors, k)
        i, j = indices[0], indices[-1]
        second = _having(running, j) if indices[1:] else _without(running, i)
        first = [t for t in running if t not in second]
        if (
            first
            and second
            and len(fixed) + len(running) == len(factors)
            and not _having(second, i)
        ):
            right = self._array(product(second), (k, j) if indices[1:] else (k,))
            row = self._numpy and not indices[1:] and running[0] is second[0]
            left = self._array(product(first), (k, i) if row else (i, k))
            if left and right:
                whole = _times(right, left) if row else _times(left, right)
                return product([*map(self._scalar, fixed), whole])
        if not self._numpy or indices[1:] or binder.op == "table":
            return None
        found = [self._array(body, order) for order in ((i, k), (k, i))]
        if not found[0] or not found[1]:
            return None
        turns = [sum(sub.op in ("transpose", "column") for sub in walk(t)) for t in found if t]
        axis = int(turns[0] <= turns[1])
        return node("along", (found[0] if axis else found[1],), (_KINDS[binder.op], axis))


def _column(vector: Term) -> Term:
    """A sign or a division stays outside."""
    if vector.op == "mul" and vector.args[:-1] == (MINUS_ONE,):
        return node("mul", (MINUS_ONE, _column(vector.args[1])))
    if vector.op == "pow" and vector.args[1] is MINUS_ONE:
        return node("pow", (_column(vector.args[0]), MINUS_ONE))
    return node("column", (vector,))


def _norm(array: Term, order: Term) -> Term:
    return node("norm", (array, order), "")


def _root(base: Term, *, matrix: bool) -> Term | None:
    """The norm whose square this is."""
    if base.op == "pow" and base.args[0].op == "norm" and base.args[1] is _TWO:
        return base.args[0]
    if base.op == "along" and base.value[0] == "sum" and base.args[0].op == "pow":
        array, exponent = base.args[0].args
        if exponent is _TWO and matrix and base.value[1] is None:
            return node("norm", (array,), "fro")
        return node("along", (array,), ("norm", base.value[1])) if exponent is _TWO else None
    return None


def _entrywise(name: str, args: Sequence[Term]) -> Term:
    return call(name, args[0], _entrywise(name, args[1:])) if args[1:] else args[0]


def _opposite(top: Term) -> Term:
    """The maximum of minus the body."""
    body = top.args[1]
    return node(
        "sup",
        (top.args[0], _opposite(body) if body.op == "sup" else node("mul", (MINUS_ONE, body))),
    )
