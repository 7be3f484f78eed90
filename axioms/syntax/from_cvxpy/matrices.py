"""CVXPY's atoms of matrices."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import fmpq

from axioms.syntax import tree
from axioms.syntax.from_cvxpy.shapes import at, reshaped
from axioms.syntax.tree import Along, Node, apply, number


def transposed(matrix: Node) -> Node:
    return Node("transpose", (matrix,))


def _eigenvalues(matrix: Node) -> Node:
    return Node("eigenvalues", (matrix,))


def largest_eigenvalue(matrix: Node) -> Node:
    return tree.reduce("max", _eigenvalues(matrix))


def least_eigenvalue(matrix: Node) -> Node:
    return tree.reduce("min", _eigenvalues(matrix))


def _inverse(matrix: Node) -> Node:
    return Node("inverse", (matrix,))


def _of_symmetric(form: Callable[[Node], Node], eigenvalues: str = "") -> Callable[..., Node]:
    """An atom of a symmetric matrix, whose eigenvalues may have to be > 0 or >= 0."""

    def atom_of(reader: Any, atom: Any, matrix: Node) -> Node:
        reader.require_symmetric(atom.args[0])
        if eigenvalues:
            reader.require_definite(atom.args[0], eigenvalues)
        return form(matrix)

    return atom_of


def _largest_eigenvalues(reader: Any, atom: Any, matrix: Node) -> Node:
    reader.require_symmetric(atom.args[0])
    side, eigenvalues = atom.args[0].shape[0], _eigenvalues(matrix)
    count = fmpq(*Fraction(str(float(atom.k))).as_integer_ratio())
    weights = [min(fmpq(1), count - k) for k in range(int(count.ceil()))]
    cells = (at(eigenvalues, number(side - 1 - k)) for k in range(side))
    return reduce(operator.add, (c * number(w) for c, w in zip(cells, weights, strict=False)))


def _log_det(reader: Any, atom: Any, _: Node) -> Node:
    reader.require_definite(atom.args[0], ">")
    return apply("log", Node("det", (reader.symmetric_part(atom.args[0]),)))


def _quadratic_form(_: Any, atom: Any, x: Node, matrix: Node) -> Node:
    x = reshaped(x, atom.args[0].shape, (atom.args[0].size,))
    return reshaped(x @ matrix @ x, (), atom.shape)


def _matrix_fraction(reader: Any, atom: Any, x: Node, matrix: Node) -> Node:
    reader.require_symmetric(atom.args[1])  # As CVXPY's solvers do, though its `domain` does not.
    reader.require_definite(atom.args[1], ">")
    if atom.args[0].ndim == 1:
        return x @ _inverse(matrix) @ x
    return Node("trace", (transposed(x) @ _inverse(matrix) @ x,))


def _norm(kind: str, *order: Node) -> Callable[..., Node]:
    return lambda _, __, matrix: Node("norm", (matrix, *order), Along(kind))


# By the name of the atom's class. Each is given the reader, the atom and its arguments' trees.
ATOMS: dict[str, Callable[..., Node]] = {
    "trace": lambda _, __, matrix: Node("trace", (matrix,)),
    "quadform": _quadratic_form,
    "matrixfrac": _matrix_fraction,
    "log_det": _log_det,
    "sigma_max": _norm("", number(2)),
    "normnuc": _norm("nuc"),
    "lambda_max": _of_symmetric(largest_eigenvalue),
    "lambda_sum_largest": _largest_eigenvalues,
    "tr_inv": _of_symmetric(lambda m: Node("trace", (_inverse(m),)), ">"),
    "condition_number": _of_symmetric(lambda m: largest_eigenvalue(m) / least_eigenvalue(m), ">"),
    "von_neumann_entr": _of_symmetric(
        lambda m: tree.reduce("sum", apply("entr", _eigenvalues(m))), ">="
    ),
    "eye_minus_inv": lambda _, atom, m: _inverse(Node("eye", (number(atom.shape[0]),)) - m),
}
