"""SymPy's expressions, conditions and matrices, with the meaning that SymPy gives them.

A matrix keeps only the axes whose length is not 1: a row or a column is a vector, and a matrix with
one entry is a number. No method of SymPy's is called that would visit a shared part twice.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import sympy
from flint import fmpq
from sympy.core.facts import InconsistentAssumptions

from axioms.atoms import SYMPY
from axioms.errors import FormulaError
from axioms.kernel.clock import tick
from axioms.kernel.intervals import with_signs
from axioms.kernel.signs import ANY, NONZERO
from axioms.kernel.terms import Term
from axioms.syntax import floats, tree
from axioms.syntax.ranges import name_of
from axioms.syntax.scalars import formula_of
from axioms.syntax.tree import (
    MOST_DEPTH,
    MOST_DIGITS,
    NEWAXIS,
    NOTHING,
    Context,
    Data,
    Declared,
    Node,
    Reading,
    apply,
    compare,
    number,
)

_ALL = Node("slice", (NOTHING,) * 3)
_SIGNS = {-1: "negative", 0: "zero", 1: "positive"}
_CONSTANTS = {
    "Pi": tree.PI,
    "Exp1": tree.E,
    "BooleanTrue": tree.TRUE,
    "BooleanFalse": tree.FALSE,
    "GoldenRatio": (apply("sqrt", number(5)) + 1) / 2,
    "EulerGamma": -apply("digamma", number(1)),
    "Catalan": (apply("trigamma", number(fmpq(1, 4))) - tree.PI**2) / 8,
}


def read(given: Any, context: Context) -> Reading:
    reader = _Reader()
    root = reader.read(given, {})
    declared = reader.declarations()
    arrays = {type(known.owner) for known in declared.values() if known.shape}
    from_zero = arrays == {sympy.MatrixSymbol}
    return Reading(root, tuple(reader.conditions), declared, from_zero=from_zero)


def to_term(expression: Any) -> Term:
    """An expression in numbers alone, as written. Its symbols' assumptions are left behind."""
    return formula_of(read(expression, Context()).tree).written


class _Bound(NamedTuple):
    """What a bound symbol stands for and, for an index, its first and last value in SymPy."""

    node: Node
    limits: tuple[Any, Any] | None = None


Scope = Mapping[Any, _Bound]


class _Reader:
    def __init__(self) -> None:
        self.conditions: list[Node] = []
        self._symbols: dict[str, Any] = {}
        self._shapes: dict[str, tuple[int | str | None, ...]] = {}
        self._whole: set[Any] = set()  # The symbols that are sizes or indices.
        self._done: dict[tuple[int, int], tuple[Node, Any, Scope]] = {}
        self._depth = 0

    def read(self, given: Any, scope: Scope) -> Node:
        key = id(given), id(scope)
        if key not in self._done:
            tick()
            if self._depth > MOST_DEPTH:
                raise FormulaError(
                    f"The formula is nested too deeply. The limit is {MOST_DEPTH} levels."
                )
            self._depth += 1
            # Both objects are kept, so that no other can take their identity.
            self._done[key] = self._translated(given, scope), given, scope
            self._depth -= 1
        return self._done[key][0]

    def _translated(self, given: Any, scope: Scope) -> Node:
        kind = type(given).__name__
        if isinstance(given, sympy.Symbol | sympy.Idx):
            return self._symbol(given, scope)
        if isinstance(given, sympy.Rational | sympy.Float):
            return self._number(given)
        if isinstance(given, sympy.MatrixBase):
            return self._explicit(given, scope)
        if isinstance(given, sympy.core.function.AppliedUndef):
            raise FormulaError(f"The function {kind:.60} has no definition. Write its formula.")
        if type(given).__module__.startswith("sympy."):  # A class of the user's may be anything.
            if kind in _CONSTANTS:
                return _CONSTANTS[kind]
            if kind in _STRUCTURES:
                return _STRUCTURES[kind](self, given, scope)
            if kind in _OPERATIONS:
                return _OPERATIONS[kind](given, *(self.read(arg, scope) for arg in given.args))
            if kind in SYMPY and len(given.args) in SYMPY[kind].arity:
                return apply(SYMPY[kind].name, *(self.read(arg, scope) for arg in given.args))
        if kind in ("ImaginaryUnit", "Infinity", "NegativeInfinity", "ComplexInfinity", "NaN"):
            raise FormulaError(f"The formula has {given}, but its numbers must be real and finite.")
        evaluates = isinstance(given, sympy.Derivative | sympy.Integral | sympy.Limit | sympy.Subs)
        advice = "Call .doit() on it first." if evaluates else "Write it with other functions."
        raise FormulaError(f"SymPy's {kind} cannot be read here. {advice}")

    def _number(self, given: Any) -> Node:
        if given.is_Float and given._prec <= 53 and (not given or 1e-300 < abs(given) < 1e300):
            return floats.exact(float(given))
        return number(_rational(given))

    def _named(self, symbol: Any, shape: tuple[int | str | None, ...]) -> Node:
        name = name_of(symbol)
        if self._symbols.setdefault(name, symbol) != symbol:
            raise FormulaError(f"Two different SymPy symbols are named {name}. Rename one.")
        if self._shapes.setdefault(name, shape) != shape:
            raise FormulaError(f"{name} is used with different numbers of indices.")
        return tree.name(name)

    def _symbol(self, symbol: Any, scope: Scope) -> Node:
        if symbol in scope:
            return scope[symbol].node
        if isinstance(symbol, sympy.Idx):
            if symbol.upper is not None:
                raise FormulaError(f"The index {symbol} has limits, but nothing sums over it.")
            symbol = symbol.label
        return self._named(symbol, ())

    def whole(self, given: Any, scope: Scope) -> Node:
        """A length, a limit or a place."""
        given = sympy.S(given) if isinstance(given, int) else given
        node = self.read(given, scope)
        if not given.has(sympy.Indexed):
            self._whole.update(getattr(s, "label", s) for s in given.free_symbols - scope.keys())
        return node

    def declarations(self) -> dict[str, Declared]:
        declared = {}
        for name, symbol in self._symbols.items():
            is_whole = symbol in self._whole
            facts = {} if isinstance(symbol, sympy.MatrixSymbol) else symbol.assumptions0
            signs = _signs(name, facts, is_whole)
            if is_whole:
                continue
            if signs == NONZERO:
                self.conditions.append(compare(tree.name(name), "!=", 0))
            range = None if signs >= NONZERO else with_signs(signs)
            declared[name] = Declared(self._shapes[name], range=range, assumed=True, owner=symbol)
        return declared

    def _place(self, given: Any, scope: Scope) -> Node:
        if given.is_Number and given < 0:
            raise FormulaError(f"The index {given} is negative. Count entries from 0 or from 1.")
        return self.whole(given, scope)

    def indexed(self, given: Any, scope: Scope) -> Node:
        base = self._named(given.base, (None,) * given.rank)
        return Node("index", (base, *(self._place(place, scope) for place in given.indices)))

    def piecewise(self, given: Any, scope: Scope) -> Node:
        pieces = given.args[:-1] if given.args[-1].expr is sympy.nan else given.args
        parts = (self.read(part, scope) for piece in pieces for part in piece.args)
        return Node("piecewise", tuple(parts))

    def series(self, given: Any, scope: Scope, count: int = 0) -> Node:
        """A sum or a product, less its `count` outermost indices."""
        if count == len(given.limits):
            return self.read(given.function, scope)
        kind = "sum" if isinstance(given, sympy.Sum) else "prod"
        index, low, high = given.limits[-1 - count]
        backwards = (high - low).is_Number and high < low - 1
        if backwards:  # Karr's convention, which SymPy follows.
            low, high = high + 1, low - 1
        limits = self.whole(low, scope), self.whole(high, scope)
        self._require_forwards(high - low + 1, scope)
        name = _fresh(index.name, scope)
        inner = {**scope, index: _Bound(tree.name(name), (low, high))}
        total = tree.binder(kind, name, self.series(given, inner, count + 1), *limits)
        return total if not backwards else -total if kind == "sum" else total**-1

    def _require_forwards(self, terms: Any, scope: Scope) -> None:
        """Where its limits cross by more than 1, SymPy's sum is not the empty one."""
        for index, (_, limits) in reversed(list(scope.items())):
            if limits and (slope := sympy.expand(terms).coeff(index)).is_Number and slope:
                terms = terms.subs(index, limits[bool(slope < 0)])
        grown = {s: sympy.Dummy(nonnegative=True) + 1 for s in terms.free_symbols - scope.keys()}
        if not sympy.expand(terms.subs(grown)).is_nonnegative:
            if terms.is_Number or terms.free_symbols & scope.keys():
                raise FormulaError("The limits of an inner sum or product may run backwards.")
            self.conditions.append(compare(self.read(terms, {}), ">=", 0))

    def matrix_symbol(self, given: Any, scope: Scope) -> Node:
        shape: list[int | str] = []
        for length in _kept(given, given.shape):
            if not (length.is_Integer or length.is_Symbol) or length == 0:
                raise FormulaError(f"Give {given.name} positive numbers or symbols as its shape.")
            shape.append(int(length) if length.is_Integer else self.whole(length, {}).value)
        return self._named(given, tuple(shape))

    def _explicit(self, given: Any, scope: Scope) -> Node:
        if 0 in given.shape:
            raise FormulaError("A matrix has no entries.")
        shape, entries = _kept(given, given.shape), list(given)
        if shape and all(entry.is_Rational for entry in entries):
            exact = np.array([_rational(entry) for entry in entries], dtype=object)
            return Node("data", (), Data(exact.reshape(shape)))
        parts = [self.read(entry, scope) for entry in entries]
        for n in reversed(shape):
            parts = [Node("stack", tuple(parts[k : k + n])) for k in range(0, len(parts), n)]
        return parts[0]

    def element(self, given: Any, scope: Scope) -> Node:
        matrix, *places = given.args
        kept = [self._place(place, scope) for place in _kept(matrix, places)]
        whole = self.read(matrix, scope)
        return Node("index", (whole, *kept), 0) if kept else whole

    def part(self, given: Any, scope: Scope) -> Node:
        places = []
        for ends, count in zip(given.args[1:], given.shape, strict=True):
            start, stop, step = (self.whole(end, scope) for end in ends)
            places.append(start if count == 1 else Node("slice", (start, stop, step)))
        whole, kept = self.read(given.parent, scope), _kept(given.parent, places)
        return Node("index", (whole, *kept), 0) if kept else whole

    def filled(self, given: Any, scope: Scope) -> Node:
        """The identity, or a matrix of ones or of zeros."""
        lengths = tuple(self.whole(length, scope) for length in _kept(given, given.shape))
        if lengths and given.is_Identity:
            return Node("eye", lengths[:1])
        ones = Node("ones", lengths) if lengths else number(1)
        return ones * 0 if given.is_ZeroMatrix else ones

    def applied(self, given: Any, scope: Scope) -> Node:
        (argument,) = given.function.variables
        inner = {**scope, argument: _Bound(self.read(given.expr, scope))}
        value = self.read(given.function.expr, inner)
        uses = inner[argument].node in tree.nodes(value)
        return value if uses else value + inner[argument].node * 0

    def tabulated(self, given: Any, scope: Scope) -> Node:
        axes, inner = [], dict(scope)
        for index, length in zip(given.lamda.variables, given.shape, strict=True):
            name = _fresh(index.name, inner)
            inner[index] = _Bound(number(0) if length == 1 else tree.name(name), (0, length - 1))
            axes.append((name, self.whole(length - 1, scope)))
        table = self.read(given.lamda.expr, inner)
        for name, last in reversed(_kept(given, axes)):
            table = tree.binder("table", name, table, number(0), last)
        return table

    def blocks(self, given: Any, scope: Scope) -> Node:
        def full(block: Any) -> Node:
            node, places = self.read(block, scope), [_ALL, _ALL]
            for axis in (1, 0):
                if block.shape[axis] == 1:
                    node = Node("stack", (node,))
                    node = Node("transpose", (node,)) if axis and block.shape[0] != 1 else node
            return Node("index", (node, *places), 0)

        rows = (Node("concatenate", tuple(map(full, row)), 1) for row in given.blocks.tolist())
        places = (number(0) if length == 1 else _ALL for length in given.shape)
        return Node("index", (Node("concatenate", tuple(rows), 0), *places), 0)


def _fresh(name: str, scope: Scope) -> str:
    """A name for a bound index that no free symbol, and no index around it, can have."""
    return name + "'" * (len(scope) + 1)


def _rational(given: Any) -> fmpq:
    bits = abs(given._mpf_[2]) if given.is_Float else max(abs(given.p), given.q).bit_length()
    if bits > MOST_DIGITS * 10 // 3:
        raise FormulaError(f"A number is too long. The limit is {MOST_DIGITS:,} digits.")
    exact = sympy.Rational(str(given)) if given.is_Float else given
    return fmpq(int(exact.p), int(exact.q))


def _signs(name: str, facts: Mapping[str, bool], is_whole: bool) -> frozenset[int]:
    """The signs that SymPy's assumptions allow. They must say nothing else."""
    sort = {"integer" if is_whole else "real": True}
    try:
        known = sympy.Dummy(**{**sort, **facts})
    except InconsistentAssumptions:
        known = None
    if known is not None and known.is_real:
        allowed = {s for s, fact in _SIGNS.items() if getattr(known, f"is_{fact}") is not False}
        plain = sympy.Dummy(**sort, **{_SIGNS[s]: False for s in ANY - allowed}).assumptions0
        if facts.items() <= plain.items() and (1 in allowed or not is_whole):
            return frozenset(allowed)
    if is_whole:
        raise FormulaError(
            f"{name} is a size or an index. Assume at most that it is an integer > 0."
        )
    kind = "an integer" if facts.get("integer") else "more than a real number with a sign"
    raise FormulaError(
        f"SymPy takes {name} to be {kind}, but a variable ranges over an interval of real "
        "numbers. Make the symbol without that assumption."
    )


def _kept(matrix: Any, items: Sequence[Any]) -> list[Any]:
    """Of one item for the rows and one for the columns, those of the axes that it keeps."""
    return [item for item, length in zip(items, matrix.shape, strict=True) if length != 1]


def _product(given: Any, *factors: Node) -> Node:
    pairs = list(zip(given.args, factors, strict=True))
    scalars = [node for arg, node in pairs if not arg.is_Matrix]
    (_, result), *rest = [(arg, node) for arg, node in pairs if arg.is_Matrix]
    for matrix, node in rest:
        if matrix.rows != 1:
            result = result @ node
        elif given.rows != 1 and matrix.cols != 1:
            result = Node("index", (result, _ALL, NEWAXIS), 0) * node
        else:
            result = result * node
    return Node("mul", (*scalars, result)) if scalars else result


def _power(given: Any, base: Node, exponent: Node) -> Node:
    if base is tree.E:
        return apply("exp", exponent)
    return Node("reciprocal", (base,)) if given.args[1] == -1 else base**exponent


def _matrix_power(given: Any, base: Node, exponent: Node | None = None) -> Node:
    return Node("power", (base, exponent or number(-1)), tree.PAPER)


def _of_square(op: str) -> Callable[..., Node]:
    return lambda given, matrix: matrix if given.args[0].rows == 1 else Node(op, (matrix,))


def _transposed(given: Any, matrix: Node) -> Node:
    return matrix if 1 in given.shape else Node("transpose", (matrix,))


def _relation(given: Any, left: Node, right: Node) -> Node:
    if not (given.lhs.is_Matrix and _kept(given.lhs, given.lhs.shape)):
        return compare(left, given.rel_op, right)
    equal = Node("all", (compare(left, "==", right),))
    return equal if given.rel_op == "==" else _not(equal)


def _not(condition: Node) -> Node:
    return Node("not", (condition,))


def _choice(test: Node, then: Node, otherwise: Node) -> Node:
    return Node("or", (Node("and", (test, then)), Node("and", (_not(test), otherwise))))


def _joined(op: str) -> Callable[..., Node]:
    return lambda _, *args: Node(op, args)


def _real_part(given: Any, u: Node) -> Node:
    return apply("loggamma", *u.args) if isinstance(given.args[0], sympy.loggamma) else u


_RELATIONS = "Equality Unequality LessThan StrictLessThan GreaterThan StrictGreaterThan"
# By the name of the class. These are given the expression and its arguments' trees.
_OPERATIONS: dict[str, Callable[..., Node]] = {
    **dict.fromkeys(["Add", "MatAdd"], _joined("add")),
    **dict.fromkeys(["Mul", "HadamardProduct"], _joined("mul")),
    **dict.fromkeys(["Pow", "HadamardPower"], _power),
    **dict.fromkeys(["UnevaluatedExpr", "conjugate"], lambda _, u: u),
    **dict.fromkeys(_RELATIONS.split(), _relation),
    "re": _real_part,
    "im": lambda _, u: u * 0,
    "log": lambda _, u, *base: apply("log", u) / apply("log", *base) if base else apply("log", u),
    "KroneckerDelta": lambda _, i, j: Node(
        "piecewise", (number(1), compare(i, "==", j), number(0), tree.TRUE)
    ),
    "And": _joined("and"),
    "Or": _joined("or"),
    "Not": _joined("not"),
    "Implies": lambda _, a, b: Node("or", (_not(a), b)),
    "ITE": lambda _, *three: _choice(*three),
    "Xor": lambda _, *args: functools.reduce(lambda a, b: _choice(a, _not(b), b), args),
    "Equivalent": lambda _, *args: Node("or", (Node("and", args), _not(Node("or", args)))),
    "MatMul": _product,
    **dict.fromkeys(["MatPow", "Inverse"], _matrix_power),
    **dict.fromkeys(["Transpose", "Adjoint"], _transposed),
    "Trace": _of_square("trace"),
    "Determinant": _of_square("det"),
    "DotProduct": _joined("inner"),
    "DiagMatrix": lambda given, u: u if given.rows == 1 else Node("diag", (u,)),
    "DiagonalOf": _of_square("diag"),
}
# These read their own arguments.
_STRUCTURES: dict[str, Callable[[_Reader, Any, Scope], Node]] = {
    **dict.fromkeys(["Sum", "Product"], _Reader.series),
    **dict.fromkeys(["Identity", "OneMatrix", "ZeroMatrix"], _Reader.filled),
    "Poly": lambda reader, given, scope: reader.read(given.as_expr(), scope),
    "Lambda": lambda reader, given, scope: reader.read(given.expr, scope),
    "Indexed": _Reader.indexed,
    "Piecewise": _Reader.piecewise,
    "MatrixSymbol": _Reader.matrix_symbol,
    "MatrixElement": _Reader.element,
    "MatrixSlice": _Reader.part,
    "ElementwiseApplyFunction": _Reader.applied,
    "FunctionMatrix": _Reader.tabulated,
    "BlockMatrix": _Reader.blocks,
}
