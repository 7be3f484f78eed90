"""Broadcasting, and the atoms that only select or move entries."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import cvxpy as cp
import numpy as np

from axioms.syntax import tree
from axioms.syntax.tree import NOTHING, Data, Node, compare, number

Shape = tuple[int, ...]
ALL = Node("slice", (NOTHING,) * 3)


def at(array: Node, *places: Node) -> Node:
    """array[places], counted from 0."""
    return array if all(place is ALL for place in places) else Node("index", (array, *places), 0)


def table(shape: Shape, entry: Callable[..., Node]) -> Node:
    """The array of entry(i, j, …). Its arguments have no free index, so none can be captured."""
    names = [f"{axis}'" for axis in range(len(shape))]
    body = entry(*map(tree.name, names))
    for name, length in reversed(list(zip(names, shape, strict=True))):
        body = tree.binder("table", name, body, number(0), number(length - 1))
    return body


def picked(array: Node, shape: Shape, chosen: Callable[..., Node]) -> Node:
    """The sum of the entries whose places meet a condition."""
    names = [f"{axis}''" for axis in range(len(shape))]
    places = list(map(tree.name, names))
    total, guard = at(array, *places), chosen(*places)
    for name, length in reversed(list(zip(names, shape, strict=True))):
        total, guard = (
            tree.binder("sum", name, total, number(0), number(length - 1), guard),
            NOTHING,
        )
    return total


def reshaped(array: Node, old: Shape, new: Shape, order: str = "F") -> Node:
    def flat(places: Sequence[Node], shape: Shape) -> Node:
        strides = (
            math.prod(shape[:k] if order == "F" else shape[k + 1 :]) for k in range(len(shape))
        )
        steps = zip(places, strides, shape, strict=True)
        return Node("add", tuple(i * n if n > 1 else i for i, n, length in steps if length > 1))

    def entry(*places: Node) -> Node:
        if moves:
            return picked(array, old, lambda *own: compare(flat(own, old), "==", flat(places, new)))
        return at(squeezed(array, old), *(i for i, n in zip(places, new, strict=True) if n > 1))

    moves = [n for n in old if n > 1] != [n for n in new if n > 1]
    return array if old == new else table(new, entry)


def unflattened(expression: Any) -> Any:
    """An array with the same entries, in some order. CVXPY flattens a matrix to take its norm."""
    while type(expression).__name__ == "reshape":
        expression = expression.args[0]
    return expression


def squeezed(array: Node, shape: Shape) -> Node:
    return at(array, *(number(0) if length == 1 else ALL for length in shape))


def unbroadcast(expression: Any) -> Any:
    while type(expression).__name__ in ("Promote", "broadcast_to"):
        expression = expression.args[0]
    return expression


def without_zeros(expression: Any) -> Any:
    """X for X − 0, which is how CVXPY keeps X >> 0."""
    if type(expression).__name__ == "AddExpression":
        kept = [arg for arg in expression.args if not _is_zero(arg)]
        if len(kept) == 1 and kept[0].shape == expression.shape:
            return kept[0]
    return expression


def _is_zero(expression: Any) -> bool:
    while type(expression := unbroadcast(expression)).__name__ == "NegExpression":
        expression = expression.args[0]
    return isinstance(expression, cp.Constant) and bool(expression.is_zero())


def gathered(array: Node, shape: Shape, flat_places: Any) -> Node:
    """The entries at these places, which count row by row."""
    places = np.unravel_index(np.asarray(flat_places).astype(int), shape)
    return at(array, *(Node("data", (), Data(p)) if p.ndim else number(int(p)) for p in places))


def _selected(_: Any, atom: Any, array: Node) -> Node:
    """An atom that picks entries. What it makes of their places says which."""
    (arg,) = atom.args
    picked = atom.numeric([np.arange(arg.size).reshape(arg.shape)])
    return gathered(array, arg.shape, np.reshape(picked, atom.shape))


def _sliced(reader: Any, atom: Any, array: Node) -> Node:
    key = atom.get_data()[1]
    key = key if isinstance(key, tuple) else (key,)
    if not all(isinstance(place, slice | int | np.integer) for place in key):
        return _selected(reader, atom, array)
    places = []
    for place, length in zip(key, atom.args[0].shape, strict=False):
        chosen = range(length)[place]
        if isinstance(chosen, int):
            places.append(number(chosen))
        elif chosen == range(length):
            places.append(ALL)
        else:
            stop = NOTHING if chosen.stop < 0 else number(chosen.stop)
            step = NOTHING if chosen.step == 1 else number(chosen.step)
            places.append(Node("slice", (number(chosen.start), stop, step)))
    return at(array, *places)


def _broadcast(_: Any, atom: Any, array: Node) -> Node:
    ones = Node("ones", tuple(map(number, atom.shape))) if atom.shape else number(1)
    return ones * array


def _transposed(_: Any, atom: Any, array: Node) -> Node:
    axes = [axis % atom.ndim for axis in atom.axes or range(atom.ndim)[::-1]]
    if atom.ndim <= 2:
        return array if axes == sorted(axes) else Node("transpose", (array,))
    return table(atom.shape, lambda *i: at(array, *(i[axes.index(k)] for k in range(atom.ndim))))


def _joined(atom: Any, arrays: Sequence[Node], axis: int | None, least_axes: int = 1) -> Node:
    parts = []
    for arg, array in zip(atom.args, arrays, strict=True):
        shape = (arg.size,) if axis is None else (1,) * (least_axes - arg.ndim) + arg.shape
        parts.append(reshaped(array, arg.shape, shape, "C"))
    return Node("concatenate", tuple(parts), (axis or 0) % atom.ndim)


def _side_by_side(_: Any, atom: Any, *arrays: Node) -> Node:
    if not any(arg.ndim for arg in atom.args):
        return Node("stack", arrays)
    return _joined(atom, arrays, int(atom.ndim > 1))


def _on_top(_: Any, atom: Any, *arrays: Node) -> Node:
    if all(arg.ndim == 1 for arg in atom.args):
        return Node("stack", arrays)
    return _joined(atom, arrays, 0, 2)


def _diagonal_matrix(_: Any, atom: Any, vector: Node) -> Node:
    vector = reshaped(vector, atom.args[0].shape, (atom.args[0].size,))
    if not atom.k:
        return Node("diag", (vector,))

    def entry(i: Node, j: Node) -> Node:
        first, on_it = i if atom.k > 0 else j, compare(j - i, "==", int(atom.k))
        return picked(
            vector, (atom.args[0].size,), lambda k: Node("and", (on_it, compare(k, "==", first)))
        )

    return table(atom.shape, entry)


def _diagonal(reader: Any, atom: Any, matrix: Node) -> Node:
    return _selected(reader, atom, matrix) if atom.k else Node("diag", (matrix,))


def _unchanged(_: Any, __: Any, array: Node) -> Node:
    return array


_WRAPS = "psd nsd symmetric hermitian skew_symmetric nonneg nonpos"
# By the name of the atom's class. Each is given the reader, the atom and its arguments' trees.
MOVES: dict[str, Callable[..., Node]] = {
    # A wrap only tells CVXPY's rules what to assume.
    **{f"{wrap}_wrap": _unchanged for wrap in _WRAPS.split()},
    **dict.fromkeys(["real", "conj"], _unchanged),
    **dict.fromkeys(["promote", "broadcast_to"], _broadcast),
    **dict.fromkeys(["special_index", "upper_tri"], _selected),
    "index": _sliced,
    "transpose": _transposed,
    "reshape": lambda _, atom, u: reshaped(u, atom.args[0].shape, atom.shape, atom.order),
    "hstack": _side_by_side,
    "vstack": _on_top,
    "concatenate": lambda _, atom, *arrays: _joined(atom, arrays, atom.axis),
    "diag_vec": _diagonal_matrix,
    "diag_mat": _diagonal,
}
