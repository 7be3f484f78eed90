"""What the functions of NumPy, SciPy and `math` are in the tree.

Each takes nodes, or what `lift` makes one of. An argument that is not listed here is refused.
Functions of numbers alone are in `axioms.atoms`.
"""

from __future__ import annotations

import inspect
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from itertools import count
from typing import Any, NamedTuple

from axioms.atoms import PYTHON
from axioms.atoms.record import Atom
from axioms.errors import FormulaError
from axioms.syntax import tree
from axioms.syntax.floats import lift
from axioms.syntax.tree import INF, NEWAXIS, NOTHING, PI, TRUE, Along, Node, apply, binder, compare

Meaning = Callable[..., Any]
CONSTANTS = {"pi": PI, "e": tree.E, "tau": tree.number(2) * PI, "inf": INF, "newaxis": None}
_KEYWORDS = {"dim": "axis", "keepdim": "keepdims", "correction": "ddof", "p": "ord"}
_ONE, _ZERO, _ALL = tree.number(1), tree.number(0), slice(None)
VIEW = "view"  # Marks a product of one factor that may share that factor's memory.
fresh_indices = (f"#{k}" for k in count())


def _integer(given: Any) -> Any:
    """None, a whole number, or a tuple of them."""
    if given is None or isinstance(given, tuple | list):
        return given and tuple(map(_integer, given))
    node = lift(given)
    if node.op == "negative":
        return -_integer(node.args[0])
    if node.op != "number" or node.value.q != 1:
        raise FormulaError(
            "This argument is an axis, a length or an order: give a whole number. An index comes "
            "with its ends, as in Sum(x[i], (i, 1, n))."
        )
    return int(node.value)


def entries(array: Any, places: Any, origin: int | None = None) -> Any:
    """array[places]."""
    if isinstance(array, tuple):
        return array[_integer(places)]

    def place(given: Any) -> Node:
        if isinstance(given, slice):
            parts = (given.start, given.stop, given.step)
            return Node("slice", tuple(NOTHING if p is None else lift(p) for p in parts))
        if getattr(getattr(given, "dtype", None), "kind", "") == "b" and given.ndim == 1:
            given = given.nonzero()[0]
        return NEWAXIS if given is None else lift(given)

    listed = places if isinstance(places, tuple) else (places,)
    return Node("index", (lift(array), *map(place, listed)), origin)


def _of(op: str, value: Any = None) -> Meaning:
    return lambda a: Node(op, (lift(a),), value)


def _between(op: Any, value: Any = None) -> Meaning:
    if callable(op):
        return lambda a, b: op(lift(a), lift(b))
    return lambda a, b: Node(op, (lift(a), lift(b)), value)


def _atom(atom: Atom) -> Meaning:
    def meaning(*args: Any) -> Node:
        if len(args) not in (atom.arity if len(atom.arity) < 3 else [2]):
            raise FormulaError(f"The function does not take {len(args)} arguments.")
        return apply(atom.name, *map(lift, args))

    return meaning


def _reducing(kind: str) -> Meaning:
    def meaning(a: Any, second: Any = None, /, *, axis: Any = None, keepdims: Any = False) -> Node:
        doubtful = kind in ("max", "min") and second is not None
        along = Along(kind, _integer(axis if second is None else second), bool(keepdims), doubtful)
        return Node("reduce", (lift(a),), along)

    return meaning


_sum, _mean, _exp, _log = (
    _reducing("sum"),
    _reducing("mean"),
    *(_atom(PYTHON[f]) for f in ("exp", "log")),
)


def _log_sum_exp(a: Any, axis: Any = None, b: Any = None, keepdims: Any = False) -> Any:
    return _log(_sum(_exp(a) if b is None else lift(b) * _exp(a), axis, keepdims=keepdims))


def _softmax(x: Any, axis: Any = None) -> Any:
    return _exp(x) / _sum(_exp(x), axis, keepdims=axis is not None)


def _log_softmax(x: Any, axis: Any = None) -> Any:
    return lift(x) - _log_sum_exp(x, axis, keepdims=axis is not None)


def _size(a: Any, axis: Any = None) -> Node:
    return Node("length", (lift(a),), _integer(axis))


def _variance(a: Any, axis: Any = None, *, ddof: Any = 0, keepdims: Any = False) -> Any:
    squares = (lift(a) - _mean(a, axis, keepdims=axis is not None)) ** 2
    if not _integer(ddof):
        return _mean(squares, axis, keepdims=keepdims)
    return _sum(squares, axis, keepdims=keepdims) / (_size(a, axis) - _integer(ddof))


def _average(a: Any, axis: Any = None, weights: Any = None) -> Any:
    if weights is not None and axis is not None:
        raise FormulaError("Write a weighted average along an axis with sum.")
    return (
        _mean(a, axis)
        if weights is None
        else Node("inner", (lift(weights), lift(a))) / _sum(weights)
    )


def _norm(x: Any, ord: Any = None, axis: Any = None, keepdims: Any = False) -> Node:
    word = ord if isinstance(ord, str) else ord.value if getattr(ord, "op", "") == "name" else ""
    if isinstance(ord, str) and ord not in ("fro", "nuc", "inf"):
        raise FormulaError(f"There is no norm {ord!r}. The names are 'fro' and 'nuc'.")
    kind = word if word in ("fro", "nuc") else ""
    order = () if kind or ord is None else (INF if word == "inf" else lift(ord),)
    return Node("norm", (lift(x), *order), Along(kind, _integer(axis), bool(keepdims)))


def _vector_norm(x: Any, ord: Any = 2, axis: Any = None, keepdims: Any = False) -> Node:
    """It treats a matrix as the vector of its entries."""
    if isinstance(ord, str):
        return _norm(x, None if ord == "fro" else ord, axis, keepdims)
    return Node("norm", (lift(x), lift(ord)), Along("entries", _integer(axis), bool(keepdims)))


def _where(condition: Any, x: Any, y: Any) -> Node:
    return _select([condition], [x], y)


def _select(condlist: Any, choicelist: Any, default: Any = 0) -> Node:
    pieces = (*zip(choicelist, map(_condition, condlist), strict=True), (default, TRUE))
    return Node("piecewise", tuple(lift(part) for piece in pieces for part in piece))


def _condition(given: Any) -> Node:
    return compare(node, "!=", 0) if (node := lift(given)).op == "data" else node


def _by_masks(x: Any, condlist: Any, funclist: Any) -> Node:
    """np.piecewise, in which the last condition that holds applies."""
    conditions = condlist if isinstance(condlist, list | tuple) else [condlist]
    values = [f(x) if callable(f) else f for f in funclist]
    if len(values) - len(conditions) not in (0, 1):
        raise FormulaError("np.piecewise takes a value for each condition, and at most one more.")
    return _select(conditions[::-1], values[: len(conditions)][::-1], [*values, 0][len(conditions)])


def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    for name, bound in (("max", min), ("max", a_min), ("min", max), ("min", a_max)):
        if bound is not None and tree.infinity(lift(bound)) != (1 if name == "min" else -1):
            a = apply(name, lift(a), lift(bound))
    return a


def _converted(a: Any, dtype: Any = None, *, copy: bool = False) -> Node:
    if dtype is not None and "float" not in str(dtype).lower():
        raise FormulaError("A formula's numbers are real. Leave out the type, or give float.")
    if dtype is None and not copy:
        return lift(a)
    return Node("mul", (lift(a),), None if copy else VIEW)


def _along(axis: Any, place: Any) -> tuple[Any, ...]:
    return (*[_ALL] * _integer(axis), place)


def _diff(a: Any, n: Any = 1, axis: Any = -1) -> Any:
    if _integer(n) == 0:
        return a
    if _integer(axis) == -1:
        return _of("transpose")(_diff(_of("transpose")(a), n, 0))
    if not 0 < _integer(n) < 9 or _integer(axis) < 0:
        raise FormulaError("Give diff an order up to 8, and an axis from -1 on.")
    later, earlier = (entries(a, _along(axis, s)) for s in (slice(1, None), slice(None, -1)))
    return _diff(later - earlier, _integer(n) - 1, axis)


def _cumsum(a: Any, axis: Any = None) -> Node:
    if _integer(axis):
        raise FormulaError("cumsum is read along the first axis.")
    a = _reshape(a, -1) if axis is None else lift(a)
    i, j = next(fresh_indices), next(fresh_indices)
    guard = compare(tree.name(j), "<=", tree.name(i))
    running = binder("sum", j, entries(a, tree.name(j), 1), _ONE, _size(a, 0), guard)
    return binder("table", i, running, _ONE, _size(a, 0))


def _einsum(subscripts: Any, *operands: Any) -> Node:
    found = isinstance(subscripts, str) and re.fullmatch(
        r"([a-zA-Z,]*)(->([a-zA-Z]*))?", subscripts.replace(" ", "")
    )
    if not found or found[1].count(",") + 1 != len(operands):
        raise FormulaError("einsum takes letters for each operand, as in 'ij,j->i'.")
    letters = {letter: tree.name(next(fresh_indices)) for letter in found[1].replace(",", "")}
    kept = found[3] if found[2] else sorted(k for k in letters if found[1].count(k) == 1)
    factors = (
        Node("scalar", (entries(operand, tuple(letters[k] for k in own)),))
        if own
        else lift(operand)
        for own, operand in zip(found[1].split(","), operands, strict=True)
    )
    body = Node("mul", tuple(factors))
    for k in [*(k for k in reversed(letters) if k not in kept), *reversed(kept)]:
        body = binder("table" if k in kept else "sum", letters[k].value, body)
    return body


def _reshape(a: Any, *shape: Any, order: str = "C") -> Node:
    lengths = _integer(
        shape[0] if len(shape) == 1 and isinstance(shape[0], tuple | list) else shape
    )
    if order not in ("C", "F") or not lengths or min(lengths) < -1 or 0 in lengths:
        raise FormulaError("This is not a shape.")
    return Node("reshape", (lift(a),), (lengths, order))


def _concatenate(arrays: Any, axis: Any = 0) -> Node:
    if not len(arrays):
        raise FormulaError("There is nothing to join.")
    return Node("concatenate", tuple(map(lift, arrays)), _integer(axis))


def _side_by_side(*arrays: Any) -> Node:
    """Numbers and vectors, as one vector."""
    return _concatenate([Node("at_least_1d", (lift(a),)) for a in arrays], -1)


def _ones(shape: Any, dtype: Any = None) -> Node:
    return Node("ones", tuple(map(lift, shape if isinstance(shape, tuple | list) else [shape])))


def _like(value: Node, a: Any, dtype: Any = None) -> Node:
    return Node("like", (value, lift(a)))


def _arange(start: Any, stop: Any = None) -> Node:
    index, (low, high) = next(fresh_indices), (0, start) if stop is None else (start, stop)
    return binder("table", index, tree.name(index), lift(low), lift(high) - 1)


def _polyval(p: Any, x: Any) -> Node:
    """By Horner's rule, from the highest power down."""
    return reduce(lambda total, each: total * lift(x) + lift(each), p[1:], _like(lift(p[0]), x))


def _svd(a: Any, compute_uv: Any = True, full_matrices: Any = True) -> Node:
    if compute_uv:
        raise FormulaError("Only the singular values are read. Write svd(A, compute_uv=False).")
    return Node("singular_values", (lift(a),))


class _SignedLog(NamedTuple):
    sign: Node
    logabsdet: Node


def _slogdet(a: Any) -> _SignedLog:
    return _SignedLog(apply("sign", _of("det")(a)), _log(apply("abs", _of("det")(a))))


def _dot(a: Any, b: Any) -> Node:
    return Node("matmul", (lift(a), lift(b)), "dot")


def _solve(a: Any, b: Any) -> Node:
    return Node("inverse", (lift(a),)) @ lift(b)


def _named(names: str, meaning: Meaning) -> dict[str, Meaning]:
    return dict.fromkeys(names.split(), meaning)


_RELATIONS = {
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
    "equal": "==",
    "not_equal": "!=",
}
FUNCTIONS: dict[str, Meaning] = {
    **{name: _atom(atom) for name, atom in PYTHON.items()},
    **{name: _between("compare", (relation,)) for name, relation in _RELATIONS.items()},
    **{
        name: _reducing(name.removeprefix("a"))
        for name in ["sum", "mean", "prod", "max", "min", "amax", "amin"]
    },
    **_named("power pow float_power", _between("power")),
    **_named("divide true_divide div", _between(operator.truediv)),
    **_named("subtract sub", _between(operator.sub)),
    **_named("multiply mul", _between("mul")),
    **_named("negative neg", _of("negative")),
    **_named("logical_and bitwise_and", _between("and")),
    **_named("logical_or bitwise_or", _between("or")),
    **_named("logical_not invert", _of("not")),
    **_named("positive copy clone item", _of("mul")),
    **_named("real float64 float float32 double", _of("mul", VIEW)),
    **_named("asarray asanyarray atleast_1d as_tensor", _converted),
    **_named("astype tensor", lambda a, dtype=None: _converted(a, dtype, copy=True)),
    **_named("matmul mm mv", _between("matmul")),
    **_named("trace tr", _of("trace")),
    **_named("inv inverse", _of("inverse")),
    "transpose": _of("transpose"),
    **_named("eye identity", lambda n: Node("eye", (lift(n),))),
    **_named("ravel flatten", lambda a: _reshape(a, -1)),
    **_named("concatenate cat concat", _concatenate),
    **_named("clip clamp", _clip),
    **_named("size numel", _size),
    **_named("logsumexp", _log_sum_exp),
    "array": lambda a, dtype=None: _converted(a, dtype, copy=hasattr(a, "node")),
    "add": _between("add"),
    "log": lambda x, base=None: _log(x) if base is None else _log(x) / _log(base),
    "where": _where,
    "select": _select,
    "piecewise": _by_masks,
    "all": _of("all"),
    "any": lambda a: _of("not")(_of("all")(_of("not")(a))),
    "fsum": lambda terms: _sum(
        terms if hasattr(terms, "node") or isinstance(terms, Node) else list(terms)
    ),
    "average": _average,
    "var": _variance,
    "std": lambda a, axis=None, **options: apply("sqrt", applied(_variance, [a, axis], options)),
    "ptp": lambda a, axis=None: _reducing("max")(a, axis=axis) - _reducing("min")(a, axis=axis),
    "softmax": _softmax,
    "log_softmax": _log_softmax,
    "norm": _norm,
    "vector_norm": _vector_norm,
    "matrix_norm": lambda a, ord="fro": _norm(a, ord, (0, 1)),
    "len": lambda a: _size(a, 0),
    "dot": _dot,
    "vdot": _between("inner"),
    "inner": lambda a, b: _dot(a, _of("transpose")(b)),
    "outer": lambda a, b: entries(_reshape(a, -1), (_ALL, None)) * _reshape(b, -1),
    "einsum": _einsum,
    "diag": _of("diag"),
    "diagonal": lambda a: _einsum("ii->i", a),
    "det": _of("det"),
    "logdet": lambda a: _log(_of("det")(a)),
    "slogdet": _slogdet,
    "solve": _solve,
    "matrix_power": lambda a, n: Node("power", (lift(a), lift(n)), tree.PAPER),
    "eigvalsh": _of("eigenvalues"),
    "svd": _svd,
    "svdvals": _of("singular_values"),
    "diff": _diff,
    "cumsum": _cumsum,
    "reshape": _reshape,
    "stack": lambda arrays: lift(arrays),
    "hstack": lambda arrays: _side_by_side(*arrays),
    "append": lambda a, b: _concatenate([_reshape(a, -1), _reshape(b, -1)]),
    "ones": _ones,
    "zeros": lambda shape, dtype=None: _like(_ZERO, _ones(shape)),
    "ones_like": partial(_like, _ONE),
    "zeros_like": partial(_like, _ZERO),
    "arange": _arange,
    "polyval": _polyval,
}
PROPERTIES: dict[str, Meaning] = {
    **_named("T mT", _of("transpose")),
    "real": _of("mul", VIEW),
    "size": _size,
    "logabsdet": lambda pair: pair[1],
}


def applied(meaning: Meaning, arguments: Sequence[Any], options: Mapping[str, Any]) -> Any:
    """Call a meaning, and refuse arguments that it does not take."""
    options = {_KEYWORDS.get(name, name): value for name, value in options.items()}
    try:
        inspect.signature(meaning).bind(*arguments, **options)
        return meaning(*arguments, **options)
    except FormulaError:
        raise
    except (TypeError, ValueError, LookupError) as error:
        raise FormulaError(f"The function cannot be read with these arguments: {error}.") from None
