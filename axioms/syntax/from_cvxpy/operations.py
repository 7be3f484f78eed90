"""CVXPY's arithmetic, its reductions, and the atoms of entries that `axioms.atoms` lacks."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np
from flint import fmpq

from axioms.errors import FormulaError
from axioms.syntax import tree
from axioms.syntax.from_cvxpy.shapes import ALL, at, picked, reshaped, squeezed, table, unflattened
from axioms.syntax.tree import NEWAXIS, Node, apply, compare, number

_MOST_ARRANGEMENTS = 5000


def _exactly(reader: Any, given: Any) -> Node:
    if isinstance(given, Fraction):
        return number(fmpq(int(given.numerator), int(given.denominator)))
    node: Node = reader.constant(given)
    return node


def _power(reader: Any, atom: Any, base: Node) -> Node:
    if not reader.is_fixed(atom.p):
        if not atom.args[0].is_nonneg():
            raise FormulaError(
                f"The domain of CVXPY's power depends on {atom.p.name()}. Give that a value, or "
                "declare the base nonneg."
            )
        return base ** reader.read(atom.p)
    p = float(atom.p.value)
    if p and not (p >= 1 and math.log2(p).is_integer()):  # So it is in a solver, even for 2.0.
        reader.require(atom.args[0], ">" if p < 0 else ">=")
    return Node("reciprocal", (base,)) if p == -1 else base ** reader.constant(p)


def _huber(reader: Any, atom: Any, x: Node, scale: Node | None = None) -> Node:
    if scale is None:
        return apply("twice_huber", x, reader.read(atom.M))
    return scale * _huber(reader, atom, x / scale)


def _product(reader: Any, atom: Any, a: Node, b: Node) -> Node:
    if not all(arg.ndim for arg in atom.args):
        return a * b
    if max(arg.ndim for arg in atom.args) > 2:
        raise FormulaError("A product of arrays with more than two axes cannot be read.")
    if all(getattr(arg, "order", "") == "F" and arg.ndim == 1 for arg in atom.args):  # As in vdot.
        first, second = (arg.args[0] for arg in atom.args)
        if first.shape == second.shape != ():
            return Node("inner", (reader.read(first), reader.read(second)))
    return a @ b


def _kronecker(_: Any, atom: Any, a: Node, b: Node) -> Node:
    products = at(a, ALL, NEWAXIS, ALL, NEWAXIS) * at(b, NEWAXIS, ALL, NEWAXIS, ALL)
    (m, n), (p, q) = (arg.shape for arg in atom.args)
    return reshaped(products, (m, p, n, q), atom.shape, "C")


def _convolved(_: Any, atom: Any, *both: Node) -> Node:
    a, b = (reshaped(u, arg.shape, (arg.size,)) for u, arg in zip(both, atom.args, strict=True))
    products, shape = at(a, ALL, NEWAXIS) * b, tuple(arg.size for arg in atom.args)
    sums = table(
        (atom.size,), lambda i: picked(products, shape, lambda j, k: compare(j + k, "==", i))
    )
    return reshaped(sums, (atom.size,), atom.shape)


def _reduced(kind: str, reader: Any, atom: Any, of: Callable[[Node], Node] = lambda u: u) -> Node:
    """Of a function of each entry, along the atom's axes, and in the atom's shape."""
    arg, axis = atom.args[0], getattr(atom, "axis", None)
    arg = unflattened(arg) if axis is None else arg
    terms = of(reader.read(arg))
    if not arg.shape:
        return reshaped(terms, (), atom.shape)
    axes = range(arg.ndim) if axis is None else np.atleast_1d(axis) % arg.ndim
    left = tuple(length for k, length in enumerate(arg.shape) if k not in axes)
    return reshaped(tree.reduce(kind, terms, axis), left, atom.shape)


def _reducing(kind: str, of: str = "") -> Callable[..., Node]:
    return lambda reader, atom, _: _reduced(kind, reader, atom, lambda u: apply(of, u) if of else u)


def _rows(atom: Any, array: Node, of_row: Callable[[Node], Node]) -> Node:
    """A function of vectors, applied along the atom's axis, or to all entries column by column."""
    shape, axis = atom.args[0].shape, getattr(atom, "axis", None)
    if axis is None:
        return reshaped(of_row(reshaped(array, shape, (math.prod(shape),))), (), atom.shape)
    if not isinstance(axis, int):
        raise FormulaError(f"{type(atom).__name__} is read along one axis, or all.")
    axis %= len(shape)
    left = shape[:axis] + shape[axis + 1 :]
    values = table(left, lambda *i: of_row(at(array, *i[:axis], ALL, *i[axis:])))
    return reshaped(values, left, atom.shape)


def _accumulating(kind: str) -> Callable[..., Node]:
    def accumulated(_: Any, atom: Any, array: Node) -> Node:
        if not atom.shape:
            return array
        if atom.axis is None:
            array = reshaped(array, atom.args[0].shape, atom.shape, "C")
        axis, j = (atom.axis or 0) % atom.ndim, tree.name("j'")

        def entry(*i: Node) -> Node:
            term = at(array, *i[:axis], j, *i[axis + 1 :])
            if kind != "max":
                return tree.binder(kind, j.value, term, number(0), i[axis])
            term = Node("piecewise", (term, compare(j, "<=", i[axis]), at(array, *i), tree.TRUE))
            return tree.binder(kind, j.value, term, number(0), number(atom.shape[axis] - 1))

        return table(atom.shape, entry)

    return accumulated


def _p_norm(reader: Any, atom: Any, _: Node) -> Node:
    if atom.p < 1:
        reader.require(atom.args[0], ">" if atom.p < 0 else ">=")
    p, signed = _exactly(reader, atom.p), atom.p < 1 or atom.p == 2
    powers = _reduced("sum", reader, atom, lambda u: (u if signed else apply("abs", u)) ** p)
    return powers ** (number(1 / p.value) if p.op == "number" else p**-1)


def _geometric_mean(reader: Any, atom: Any, array: Node) -> Node:
    kept = np.flatnonzero(getattr(atom, "_keep", atom.w))
    if len(kept) * atom.size == atom.args[0].size:
        reader.require(atom.args[0], ">=")
        if len(set(atom.w)) == 1:
            return _reduced("prod", reader, atom) ** number(fmpq(1, len(kept)))
    else:
        for k in kept:
            entries = _rows(atom, array, lambda row, k=k: at(row, number(int(k))))  # type: ignore[misc]
            reader.assume(compare(entries, ">=", 0))
    weights = [(number(int(k)), _exactly(reader, w)) for k, w in zip(kept, atom.w, strict=True)]
    return _rows(atom, array, lambda row: Node("mul", tuple(at(row, k) ** w for k, w in weights)))


def _squares_over(reader: Any, atom: Any, _: Node, divisor: Node) -> Node:
    squares, below = _reduced("sum", reader, atom, lambda u: u**2), atom.args[1]
    is_one = reader.is_fixed(below) and below.value == 1
    return squares if is_one else squares / squeezed(divisor, below.shape)


def _arrangements(counts: Sequence[tuple[float, int]], free: Sequence[int]) -> Iterator[Any]:
    """Each way to give the free places these values, each as many times as its count."""
    if not counts:
        yield {}
        return
    (value, count), *others = counts
    for places in combinations(free, count):
        for rest in _arrangements(others, sorted(set(free).difference(places))):
            yield dict.fromkeys(places, value) | rest


def sorted_product(reader: Any, vector: Node, weights: Sequence[float]) -> Node:
    """The product of both vectors in ascending order: the largest under any rearrangement."""
    counts, n = list(Counter(weights).items()), len(weights)
    ways = math.factorial(n) // math.prod(math.factorial(count) for _, count in counts)
    if ways > _MOST_ARRANGEMENTS:
        raise FormulaError(
            "A sum of sorted entries is read as the largest over all their orders, and at most "
            f"{_MOST_ARRANGEMENTS:,} of those may differ."
        )
    rows = [[way[k] for k in range(n)] for way in _arrangements(counts, range(n))]
    return tree.reduce("max", reader.constant(np.array(rows)) @ vector)


def sum_of_largest(reader: Any, vector: Node, length: int, k: float) -> Node:
    if k == 1 or k >= length:
        return tree.reduce("max" if k == 1 else "sum", vector)
    part = float(Fraction(str(float(k))) % 1)  # 2.1 − 2 is not 0.1 in floats.
    return sorted_product(reader, vector, [1.0] * int(k) + [part] + [0.0] * (length - int(k) - 1))


def _sum_largest(reader: Any, atom: Any, array: Node) -> Node:
    length = atom.args[0].size // atom.size
    return _rows(atom, array, lambda row: sum_of_largest(reader, row, length, atom.k))


def _dotsort(reader: Any, atom: Any, array: Node, _: Node) -> Node:
    x, w = atom.args
    if not reader.is_fixed(w):
        raise FormulaError("Give dotsort constant weights.")
    weights = [*np.ravel(w.value), *[0.0] * (x.size - w.size)]
    return _rows(atom, array, lambda row: sorted_product(reader, row, weights))


def _perspective(reader: Any, atom: Any, scale: Node, *variables: Node) -> Node:
    scale = squeezed(scale, atom.args[0].shape)
    scaled = [(leaf, x / scale) for leaf, x in zip(atom.args[1:], variables, strict=True)]
    value = squeezed(reader.read_with(atom.f, scaled), atom.f.shape)
    return reshaped(scale * value, (), atom.shape)


def _distance_ratio(_: Any, __: Any, x: Node, a: Node, b: Node) -> Node:
    return Node("norm", (x - a,), tree.Along("")) / Node("norm", (x - b,), tree.Along(""))


# By the name of the atom's class. Each is given the reader, the atom and its arguments' trees,
# which for the first table broadcast together.
ENTRYWISE: dict[str, Callable[..., Node]] = {
    "addexpression": lambda _, __, *terms: Node("add", terms),
    "negexpression": lambda _, __, u: -u,
    "multiply": lambda _, __, a, b: a * b,
    "divexpression": lambda _, __, a, b: a / b,
    "imag": lambda _, __, u: u * 0,
    "one_minus_pos": lambda _, __, u: number(1) - u,
    "sign": lambda _, __, u: Node(
        "piecewise", (number(1), compare(u, ">", 0), number(-1), tree.TRUE)
    ),
    "power": _power,
    **dict.fromkeys(["huber", "huberatom", "huberperspectiveatom"], _huber),
}
OPERATIONS: dict[str, Callable[..., Node]] = {
    **{kind: _reducing(kind) for kind in ("sum", "prod", "max", "min")},
    **{f"cum{kind}": _accumulating(kind) for kind in ("sum", "prod", "max")},
    **dict.fromkeys(["conv", "convolve"], _convolved),
    **dict.fromkeys(["geo_mean", "geomean"], _geometric_mean),
    **dict.fromkeys(["perspective", "perspectiveatom"], _perspective),
    "mulexpression": _product,
    "kron": _kronecker,
    "norm1": _reducing("sum", "abs"),
    "norm_inf": _reducing("max", "abs"),
    "pnorm": _p_norm,
    "log_sum_exp": lambda *given: apply("log", _reducing("sum", "exp")(*given)),
    "quad_over_lin": _squares_over,
    "sum_largest": _sum_largest,
    "dotsort": _dotsort,
    "dist_ratio": _distance_ratio,
    "gmatmul": lambda reader, atom, x: apply("exp", reader.read(atom.A) @ apply("log", x)),
}
# For each argument that an atom restricts: its place, a relation and a bound.
DOMAINS: dict[str, Sequence[tuple[int, str, int]]] = {
    **dict.fromkeys(["entr", "xexp"], ((0, ">=", 0),)),
    **dict.fromkeys(["rel_entr", "kl_div"], ((0, ">=", 0), (1, ">", 0))),
    **dict.fromkeys(["log", "gmatmul", "perspective", "perspectiveatom"], ((0, ">", 0),)),
    **dict.fromkeys(["quad_over_lin", "huberperspectiveatom"], ((1, ">", 0),)),
    "log1p": [(0, ">", -1)],
    "atanh": [(0, ">", -1), (0, "<", 1)],
}
