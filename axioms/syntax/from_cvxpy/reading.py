"""The walk over a CVXPY expression: its leaves, its constraints, and the domain that it gathers.

Some of CVXPY's own methods, such as `domain` and `name`, visit a shared part once for each path to
it. None of those is called on an expression.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import cvxpy as cp
import numpy as np

from axioms.atoms import CVXPY
from axioms.errors import FormulaError
from axioms.kernel.clock import tick
from axioms.kernel.intervals import REALS, meet, plus, point, with_signs
from axioms.kernel.signs import RELATIONS, flipped
from axioms.syntax import floats, tree
from axioms.syntax.from_cvxpy import matrices, shapes
from axioms.syntax.from_cvxpy.operations import DOMAINS, ENTRYWISE, OPERATIONS
from axioms.syntax.ranges import name_of
from axioms.syntax.tree import (
    MOST_DEPTH,
    Context,
    Data,
    Declared,
    Node,
    Reading,
    apply,
    compare,
    number,
)

_MOST_DATA = 10**7
_SIGNS = {"nonneg": ">=", "pos": ">", "nonpos": "<=", "neg": "<"}
_STRUCTURES = {"symmetric": "symmetric", "NSD": "symmetric", "PSD": "psd"}
_RELATIONS = {"Inequality": "<=", "Equality": "==", "NonNeg": ">=", "NonPos": "<=", "Zero": "=="}


def read(given: Any, context: Context) -> Reading:
    """A problem that minimises is its objective, on the feasible set."""
    reader = Reader(context)
    if isinstance(given, cp.Problem):
        for constraint in given.constraints:
            reader.impose(constraint)
        given = given.objective
    if isinstance(given, cp.Minimize):
        given = given.args[0]
    if isinstance(given, cp.Expression):
        root = reader.read(given)
        root = root if given.size > 1 else shapes.squeezed(root, given.shape)
    elif context.condition:
        reader.impose(given)
        root = tree.TRUE
    else:
        root = reader.constraint(given)
    return Reading(root, tuple(reader.conditions), reader.declared, from_zero=True)


def _parts(root: Any) -> Iterator[Any]:
    """Each distinct part once, arguments first."""
    depths: dict[int, int] = {}
    stack = [root]
    while stack:
        tick()
        if id(top := stack.pop()) in depths:
            continue
        args = [arg for arg in top.args if isinstance(arg, cp.Expression)]
        if waiting := [arg for arg in args if id(arg) not in depths]:
            stack += [top, *reversed(waiting)]
            continue
        depths[id(top)] = 1 + max((depths[id(arg)] for arg in args), default=0)
        if depths[id(top)] > MOST_DEPTH:
            raise FormulaError(
                f"The formula is nested too deeply. The limit is {MOST_DEPTH} levels."
            )
        yield top


def _dense(numbers: Any) -> Any:
    if math.prod(np.shape(numbers)) > _MOST_DATA:
        raise FormulaError(f"A constant is too large. The limit is {_MOST_DATA:,} entries.")
    return np.asarray(numbers.toarray() if hasattr(numbers, "toarray") else numbers)


class Reader:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.conditions: list[Node] = []
        self.declared: dict[str, Declared] = {}
        self._done: dict[int, tuple[Node, Any]] = {}  # Each part is kept, and so its identity.

    def read(self, expression: Any) -> Node:
        """A tree of exactly the expression's shape."""
        for part in () if id(expression) in self._done else _parts(expression):
            if id(part) not in self._done:
                self._done[id(part)] = self._translated(part), part
        return self._done[id(expression)][0]

    def read_with(self, expression: Any, values: list[tuple[Any, Node]]) -> Node:
        """The same, with these trees in place of some variables."""
        outer, self._done = self._done, {id(leaf): (node, leaf) for leaf, node in values}
        node, self._done = self.read(expression), outer
        return node

    def operands(self, shape: tuple[int, ...], *parts: Any) -> list[Node]:
        """Trees that broadcast together to the shape. A number stays one where it can."""
        bare = list(map(shapes.unbroadcast, parts))
        if np.broadcast_shapes(*(part.shape for part in bare)) != shape:
            bare[0] = parts[0]
        return list(map(self.read, bare))

    def constant(self, given: Any, name: str = "") -> Node:
        numbers = _dense(given)
        if np.iscomplexobj(numbers) or not np.isfinite(numbers := numbers.astype(float)).all():
            raise FormulaError("A constant is not real and finite.")
        return (
            Node("data", (), Data(numbers, name)) if numbers.ndim else floats.exact(float(numbers))
        )

    def is_fixed(self, leaf: Any) -> bool:
        """Whether it is a constant, or a parameter that stands for its value."""
        if isinstance(leaf, cp.Parameter):
            entries = re.compile(rf"{re.escape(name_of(leaf))}(_\d+)*")
            return leaf.value is not None and not any(map(entries.fullmatch, self.context.names))
        return isinstance(leaf, cp.Constant)

    def _translated(self, part: Any) -> Node:
        if not part.size:
            raise FormulaError("A part of the expression has no entries.")
        if self.is_fixed(part):
            return self.constant(
                part.value, name_of(part) if isinstance(part, cp.Parameter) else ""
            )
        if isinstance(part, cp.Variable | cp.Parameter):
            return self._leaf(part)
        # A class of the user's may be anything. Releases of CVXPY differ in the capitals.
        own = type(part).__module__.startswith("cvxpy.")
        kind = type(part).__name__.lower().removesuffix("approx") if own else ""
        for place, relation, bound in DOMAINS.get(kind, ()):
            self.require(part.args[place], relation, bound)
        if kind in ENTRYWISE:
            return ENTRYWISE[kind](self, part, *self.operands(part.shape, *part.args))
        if kind in CVXPY:
            return apply(CVXPY[kind].name, *self.operands(part.shape, *part.args))
        if kind == "indicator":
            for constraint in part.args:
                self.impose(constraint)
            return number(0)
        for table in (OPERATIONS, shapes.MOVES, matrices.ATOMS):
            if kind in table:
                return table[kind](self, part, *map(self.read, part.args))
        raise FormulaError(
            f"CVXPY's {type(part).__name__} cannot be read. Write it with other atoms."
        )

    def _leaf(self, leaf: Any) -> Node:
        name = name_of(leaf)
        if name in self.declared and self.declared[name].owner != leaf.id:
            raise FormulaError(f"Two CVXPY variables are named {name}. Rename one.")
        node, range, structure = tree.name(name), REALS, ""
        for attribute, setting in leaf.attributes.items():
            if setting is False or setting is None or attribute == "bounds":
                continue
            if attribute in _SIGNS:
                range = meet(range, with_signs(RELATIONS[_SIGNS[attribute]]))
            elif attribute in _STRUCTURES and leaf.ndim == 2:
                structure = _STRUCTURES[attribute]
            else:
                raise FormulaError(
                    f"{name} is declared {attribute}. A variable may have a sign or bounds, or be "
                    "symmetric or semidefinite."
                )
        is_parameter = isinstance(leaf, cp.Parameter)
        known = None if range == REALS else range
        declared = Declared(
            leaf.shape, range=known, structure=structure, parameter=is_parameter, owner=leaf.id
        )
        self.declared.setdefault(name, declared)
        if leaf.attributes["NSD"]:
            self.assume(compare(matrices.largest_eigenvalue(node), "<=", 0))
        for relation, bound in zip((">=", "<="), leaf.bounds or (), strict=False):
            self._bound(node, leaf.shape, relation, bound)
        return node

    def _bound(self, node: Node, shape: tuple[int, ...], relation: str, bound: Any) -> None:
        if isinstance(bound, cp.Expression):
            self.assume(compare(node, relation, self.read(bound)))
            return
        limits = np.broadcast_to(_dense(bound), shape)
        if (finite := np.isfinite(limits)).any():
            same = np.ptp(limits[finite]) == 0
            if not finite.all():
                node, limits = shapes.gathered(node, shape, np.flatnonzero(finite)), limits[finite]
            limit = self.constant(limits.flat[0] if same else limits)
            self.assume(compare(node, relation, limit))

    def assume(self, condition: Node) -> None:
        """Cut the domain. A number that bounds a variable narrows its range."""
        name, bound = condition.args
        signs = RELATIONS[condition.value[0]]
        if bound.op == "name":
            name, bound, signs = bound, name, flipped(signs)
        if (name.op, bound.op) == ("name", "number"):
            declared = self.declared[name.value]
            range = meet(declared.range or REALS, plus(with_signs(signs), point(bound.value)))
            if not (range.is_empty or range.is_point):
                self.declared[name.value] = replace(declared, range=range)
                return
        self.conditions.append(condition)

    def require(self, part: Any, relation: str, bound: int = 0) -> None:
        """Cut the domain to where each entry stands in this relation to the bound."""
        part = shapes.unbroadcast(part)
        if self.is_fixed(part) or (part.is_nonneg() and relation[0] == ">" and bound < 0):
            return  # The formula's own domain says whether a constant is allowed.
        if not (relation == ">=" and part.is_nonneg()):
            self.assume(compare(self.read(part), relation, bound))

    def require_symmetric(self, matrix: Any) -> None:
        if not self.looks_symmetric(matrix):
            node = self.read(matrix)
            self.assume(compare(node, "==", matrices.transposed(node)))

    def symmetric_part(self, matrix: Any) -> Node:
        node = self.read(matrix)
        if matrix.ndim != 2:
            raise FormulaError("An atom of matrices is read for one matrix at a time.")
        return node if self.looks_symmetric(matrix) else (node + matrices.transposed(node)) / 2

    def require_definite(self, matrix: Any, relation: str) -> None:
        """Cut the domain to where the eigenvalues of the symmetric part are > 0, or >= 0."""
        node = self.symmetric_part(matrix := shapes.without_zeros(matrix))
        if node.op == "name" and (declared := self.declared[node.value]).structure:
            if declared.structure != "pd":
                structure = "pd" if relation == ">" else "psd"
                self.declared[node.value] = replace(declared, structure=structure)
        elif not self.is_fixed(matrix):
            self.assume(compare(matrices.least_eigenvalue(node), relation, 0))

    def looks_symmetric(self, matrix: Any) -> bool:
        """Whether it is at one random point. The kernel asks for a proof where that matters."""
        values: dict[int, Any] = {}
        draw = np.random.default_rng(0).uniform
        for part in _parts(matrix):
            if self.is_fixed(part):
                value = _dense(part.value)
            elif isinstance(part, cp.Variable | cp.Parameter):
                value = draw(-1, 1, part.shape)
                value = value + value.T if any(map(part.attributes.get, _STRUCTURES)) else value
            elif isinstance(part, cp.atoms.affine.affine_atom.AffAtom):
                with np.errstate(all="ignore"):
                    value = _dense(part.numeric([values[id(arg)] for arg in part.args]))
            else:
                value = draw(-1, 1, part.shape)
            values[id(part)] = np.reshape(value, part.shape)
        value = values[id(matrix)]
        return bool(np.abs(value - value.T).max() <= 1e-14 * np.abs(value).max())

    def impose(self, constraint: Any) -> None:
        if type(constraint).__name__ == "PSD":
            self.require_definite(constraint.args[0], ">=")
        else:
            self.assume(self.constraint(constraint))

    def constraint(self, given: Any) -> Node:
        kind, args = type(given).__name__, getattr(given, "args", [])
        if kind in _RELATIONS:
            shape = np.broadcast_shapes(*(shapes.unbroadcast(side).shape for side in args))
            left, right, *_ = *self.operands(shape, *args), 0
            return compare(left, _RELATIONS[kind], right)
        if kind == "PSD":
            matrix = self.symmetric_part(shapes.without_zeros(args[0]))
            return compare(matrices.least_eigenvalue(matrix), ">=", 0)
        if kind == "SOC":
            squares = self.read(args[1]) ** 2
            squares = tree.reduce("sum", squares, given.axis if args[0].size > 1 else None)
            bound = shapes.squeezed(self.read(args[0]), args[0].shape)
            return compare(apply("sqrt", squares), "<=", bound)
        raise FormulaError(
            f"CVXPY's {kind} cannot be read. Give an expression, a comparison or a minimisation. "
            "Of any other problem, give objective.expr, with the constraints as `where`."
        )
