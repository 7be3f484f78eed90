"""The kernel's terms in SymPy, which is the face that users see, and is never trusted.

SymPy cannot be interrupted, and computes as it builds. So a part on which it might not return
promptly is built unevaluated.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import sympy
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.functions.elementary.piecewise import ExprCondPair

from axioms.atoms import FORMS
from axioms.errors import FormulaError
from axioms.kernel import arrays
from axioms.kernel.clock import tick
from axioms.kernel.functions.gamma import GAMMAS
from axioms.kernel.signs import SYMBOLS
from axioms.kernel.terms import BINDERS, BRANCHES, UNDEFINED, Term, instantiate, node, tidy, walk

Expression = Any  # A SymPy expression.
_MODEST_DEPTH, _MODEST_BRANCHES, _MODEST_BITS, _MODEST_NUMBER = 24, 12, 100_000, 1000
_MOST_PARTS = 50_000


class Maximum(ExprWithLimits):  # type: ignore[misc]
    """The largest of the terms that a `Sum` of the same arguments would add."""

    def _latex(self, printer: Any) -> str:
        index, low, high = map(printer._print, self.limits[0])
        return (
            rf"\max_{{{low} \le {index} \le {high}}} \left({printer._print(self.function)}\right)"
        )


def symbol(name: str) -> Expression:
    return sympy.Symbol(name, real=True)


OPERATIONS: dict[str, Callable[..., Expression]] = {
    "add": sympy.Add,
    "mul": sympy.Mul,
    "pow": sympy.Pow,
    "pi": lambda: sympy.pi,
    "abs": sympy.Abs,
    "max": sympy.Max,
    "eigenvalues": sympy.Function("eigenvalue"),
    "singular_values": sympy.Function("singular_value"),
    **{name: partial(forms.sympy, sympy) for name, forms in FORMS.items()},
}
_BINDERS = {"sum": sympy.Sum, "prod": sympy.Product, "sup": Maximum}


def to_sympy(term: Term) -> Expression:
    """An array's entries are those of an `IndexedBase`, counted from 1, and a whole vector or
    matrix is a `FunctionMatrix`. The kth least eigenvalue of M is eigenvalue(M, k)."""
    costs = _costs(term)
    if costs[term].parts > _MOST_PARTS:
        raise FormulaError(f"Written out for SymPy, the formula has over {_MOST_PARTS:,} parts.")
    if term.axes:
        return _matrix(term)
    made: dict[Term, Expression] = {}
    for sub in walk(term, lambda sub: not (sub.axes or sub.op in BINDERS)):
        tick()
        if sub.op in _BINDERS:
            index = arrays.index(arrays.new_name(term.names), sub.args[0])
            body = to_sympy(instantiate(sub.args[1], index, simplify=False))
            made[sub] = _BINDERS[sub.op](body, (to_sympy(index), 1, to_sympy(sub.args[0])))
        elif not sub.axes:
            args = [made.get(arg) for arg in sub.args]
            made[sub] = _operation(sub, args, costs[sub].is_modest)
    return made[term]


def _operation(term: Term, args: list[Expression], evaluate: bool) -> Expression:
    match term.op:
        case "num":
            return sympy.Rational(int(term.value.p), int(term.value.q))
        case "var":
            return symbol(term.value)
        case "size" | "index":
            return sympy.Symbol(term.value.name, integer=True, positive=True)
        case "call":
            return sympy.Function(term.value, real=True)(*args)
        case "entry":
            return _entry(term.args[0], args[1:])
        case "det":
            return sympy.Determinant(_matrix(term.args[0]))
        case "if" if evaluate:
            offset, rest = args[0].as_coeff_Add()
            condition = sympy.Rel(rest, -offset, SYMBOLS[term.value])
            return sympy.Piecewise((args[1], condition), (args[2], True))
        case "if":  # A pair's own constructor multiplies out the branches in its condition.
            condition = sympy.Rel(args[0], 0, SYMBOLS[term.value], evaluate=False)
            pairs = (args[1], condition), (args[2], sympy.true)
            pieces = (sympy.Basic.__new__(ExprCondPair, *pair) for pair in pairs)
            return sympy.Basic.__new__(sympy.Piecewise, *pieces)
    if term is UNDEFINED:
        return sympy.nan
    if evaluate:
        return OPERATIONS[term.op](*args)
    stand_ins = [sympy.Dummy(real=True) for _ in args]
    return _filled(OPERATIONS[term.op](*stand_ins), dict(zip(stand_ins, args, strict=True)))


def _filled(form: Expression, values: dict[Expression, Expression]) -> Expression:
    """As `xreplace`, but no constructor sees the values."""
    if not form.args:
        return values.get(form, form)
    args = [_filled(arg, values) for arg in form.args]
    if isinstance(form, ExprCondPair | sympy.Piecewise):
        return sympy.Basic.__new__(form.func, *args)
    return form.func(*args, evaluate=False)


def _entry(array: Term, places: list[Expression]) -> Expression:
    if array.op in ("array", "map"):
        sort = "integer" if array.op == "map" else "real"
        return sympy.IndexedBase(array.value.name, **{sort: True})[tuple(places)]
    if array.op in ("eigenvalues", "singular_values"):
        return OPERATIONS[array.op](_matrix(array.args[0]), *places)
    matrix = sympy.Inverse(_matrix(array.args[0])) if array.op == "inverse" else _matrix(array)
    row, column, *_ = (place - 1 for place in (*places, 1))
    return sympy.matrices.expressions.matexpr.MatrixElement(matrix, row, column)


def _matrix(array: Term) -> Expression:
    """A vector is a column."""
    if array.axes > 2:
        raise FormulaError("SymPy has no matrix with more than two axes.")
    if array.op == "list":
        rows = (
            to_sympy(item).as_explicit() if item.axes else [to_sympy(item)] for item in array.args
        )
        return sympy.ImmutableMatrix(list(map(list, rows)))
    lengths, body = arrays.shape(array), array
    row = arrays.new_name(array.names)
    names = row, arrays.new_name({*array.names, row})
    indices = list(map(arrays.index, names, lengths))
    while body.op == "table":
        body = instantiate(body.args[1], indices.pop(0), simplify=False)
    entry = to_sympy(node("entry", (body, *indices)) if indices else body)
    from_one = [sympy.Symbol(name, integer=True, positive=True) for name in names]
    from_zero = tuple(sympy.Dummy(name, integer=True) for name in names)
    entry = entry.subs({old: new + 1 for old, new in zip(from_one, from_zero, strict=True)})
    rows, columns, *_ = *map(to_sympy, lengths), 1
    return sympy.FunctionMatrix(rows, columns, sympy.Lambda(from_zero, entry))


def gradient(expression: Expression, names: Iterable[str]) -> Expression:
    return sympy.Matrix([expression.diff(symbol(name)) for name in names])


def hessian(expression: Expression, names: Sequence[str]) -> Expression:
    return gradient(expression, names).jacobian([symbol(name) for name in names])


def is_modest(term: Term, size: int = 400) -> bool:
    """Whether SymPy will differentiate and print this promptly."""
    cost = _costs(term)[term]
    return cost.is_modest and cost.parts <= size


class _Cost(NamedTuple):
    """Of a term written out: its parts, its depth, its branches, and the bits in its numbers."""

    parts: int
    depth: int
    branches: int
    bits: float

    @property
    def is_modest(self) -> bool:
        small = self.depth <= _MODEST_DEPTH and self.branches <= _MODEST_BRANCHES
        return small and self.bits <= _MODEST_BITS


def _costs(term: Term) -> dict[Term, _Cost]:
    costs: dict[Term, _Cost] = {}
    for sub in walk(term):
        below = [costs[arg] for arg in sub.args]
        bits = sum(cost.bits for cost in below)
        if sub.op == "num":
            bits = max(sub.value.height_bits() - 1, 0)
        elif bits > _MODEST_BITS or _hides_a_huge_number(sub):
            bits = 2 * _MODEST_BITS
        elif sub.op == "pow" and (exponent := tidy(sub.args[1])).op == "num":
            bits = below[0].bits * max(1, int(abs(exponent.value).ceil()))
        costs[sub] = _Cost(
            1 + sum(cost.parts for cost in below),
            1 + max((cost.depth for cost in below), default=0),
            (sub.op in BRANCHES) + sum(cost.branches for cost in below),
            bits,
        )
    return costs


def _hides_a_huge_number(term: Term) -> bool:
    """Whether SymPy may take an exp or a power apart and meet a number such as 2 to the billion,
    compute a large factorial, or look for the sign of a tower such as exp(exp(exp(9)))."""
    if term.op not in ("exp", "pow") and (term.op not in GAMMAS or term.names):
        return False
    inside = walk(tidy(term.args[-1]))
    if not term.names and any(sub.op == "exp" for sub in inside):
        return True
    based = term.op != "exp" or any(sub.op == "log" for sub in inside)
    return based and any(sub.op == "num" and abs(sub.value) > _MODEST_NUMBER for sub in inside)
