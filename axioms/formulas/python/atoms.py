"""CVXPY expressions and constraints, written out entry by entry with their atoms' domains.

Where CVXPY gives an atom an infinite value on the edge of its domain, as log has at 0, that edge is
left out, since a formula must be finite.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from itertools import combinations, islice
from typing import Any

import cvxpy as cp
import numpy as np
from cvxpy.atoms.affine.affine_atom import AffAtom

from axioms.errors import FormulaError
from axioms.formulas import pieces
from axioms.formulas.parser import MOST_DEPTH
from axioms.formulas.pieces import Piece, call, compare, lift
from axioms.formulas.python import arrays, libraries
from axioms.formulas.python.arrays import along, array, entrywise
from axioms.formulas.python.libraries import FUNCTIONS
from axioms.formulas.spelling import MOST_CHARACTERS
from axioms.formulas.translation import REALS, Translation

_SIGNS = {"nonneg": (0, ">="), "pos": (0, ">"), "nonpos": (0, "<="), "neg": (0, "<")}
_RELATIONS = {"Inequality": "<=", "Equality": "==", "NonNeg": ">=", "NonPos": "<=", "Zero": "=="}


def entry_names(given: Any) -> list[str]:
    """The names of a variable, a parameter, or some of its entries: x, or x_0, x_1 and so on."""
    if isinstance(given, cp.Variable | cp.Parameter):
        return list(dict.fromkeys(_names(given).flat))
    names = [entry.text for entry in _Reader(()).read(given, 0).flat]
    if not all(name.isidentifier() for name in names):
        raise FormulaError(f"{given!s:.60} cannot have a range. Put a condition on it in `where`.")
    return names


def _names(leaf: Any) -> Any:
    arrays.check_size(leaf.size)
    names = np.empty(leaf.shape, dtype=object)
    for place in np.ndindex(leaf.shape):
        index = sorted(place) if leaf.attributes["symmetric"] else place
        names[place] = "_".join([leaf.name(), *map(str, index)])
    return names


def read_cvxpy(given: Any, names: Collection[str]) -> Translation:
    """An expression or a comparison. A minimisation is its objective, on the feasible set."""
    reader = _Reader(names)
    if isinstance(given, cp.Problem):
        for constraint in given.constraints:
            reader.conditions.update(
                (part.text, None) for part in array(reader.whole(constraint)).flat
            )
        given = given.objective
    text = arrays.scalar(reader.whole(given.expr if isinstance(given, cp.Minimize) else given)).text
    return Translation(text, tuple(reader.conditions), reader.ranges, reader.parameters)


class _Reader:
    def __init__(self, names: Collection[str]) -> None:
        self.names = names
        self.conditions: dict[str, None] = {}
        self.ranges: dict[str, str] = {}
        self.parameters: dict[str, str] = {}
        self._owners: dict[str, int] = {}
        self._read: dict[int, Any] = {}

    def whole(self, given: Any) -> Any:
        if isinstance(given, cp.Expression):
            return self.read(given, 0)
        if relation := _RELATIONS.get(type(given).__name__):
            left, right, *_ = *(self.read(side, 0) for side in given.args), 0
            return entrywise(lambda a, b: compare([a, b], [relation]))(left, right)
        raise FormulaError(
            "Give a CVXPY expression, a comparison or a minimisation, not a "
            f"{type(given).__name__}. Of any other problem, give objective.expr, with the "
            "constraints as `where`."
        )

    def read(self, node: Any, depth: int) -> Any:
        """The node's value, as an array of pieces of its shape."""
        if depth > 2 * MOST_DEPTH:  # CVXPY spends a level on broadcasting a number.
            raise FormulaError(
                f"The formula is nested too deeply. The limit is {MOST_DEPTH} levels."
            )
        arrays.check_size(node.size)
        if id(node) not in self._read:
            if isinstance(node, cp.Constant):
                entries = _constant(node.value)
            elif isinstance(node, cp.Variable | cp.Parameter):
                entries = self._leaf(node)
            else:
                entries = self._atom(node, [self.read(part, depth + 1) for part in node.args])
            self._read[id(node)] = array(entries).reshape(node.shape)
        return self._read[id(node)]

    def _leaf(self, leaf: Any) -> Any:
        names, fixed = _names(leaf), isinstance(leaf, cp.Parameter)
        if fixed and leaf.value is not None and not any(n in self.names for n in names.flat):
            return _constant(leaf.value)
        for attribute, setting in leaf.attributes.items():
            if attribute not in (*_SIGNS, "bounds", "symmetric") and setting is not False:
                raise FormulaError(
                    f"{leaf.name()} is declared {attribute}. A variable may have a sign or bounds, "
                    "or be symmetric."
                )
        for name in names.flat:
            if self._owners.setdefault(name, leaf.id) != leaf.id:
                raise FormulaError(f"Two CVXPY variables are named {name}. Rename one.")
            if not name.isidentifier():
                raise FormulaError(f"{name!r:.60} cannot name a variable. Choose another name.")
            if name not in self.names:
                (self.parameters if fixed else self.ranges)[name] = REALS
        entries = np.frompyfunc(Piece, 1, 1)(names)
        limits = [limit for attribute, limit in _SIGNS.items() if leaf.attributes[attribute]]
        for bound, symbol in (*limits, *zip(leaf.bounds or (), (">=", "<="), strict=False)):
            self._require(entries, symbol, self.read(bound, 0) if hasattr(bound, "args") else bound)
        return entries

    def _require(self, entries: Any, symbol: str, bounds: Any = 0) -> None:
        for entry, bound in np.broadcast(array(entries), array(bounds)):
            if not (isinstance(bound, float) and math.isinf(bound)):
                self.conditions[compare([entry, bound], [symbol]).text] = None

    def _atom(self, atom: Any, arguments: list[Any]) -> Any:
        kinds = [kind.__name__.lower() for kind in type(atom).__mro__]
        kind = next((kind for kind in kinds if kind in _ATOMS), None)
        if kind is None and not isinstance(atom, AffAtom):
            raise FormulaError(
                f"CVXPY's {type(atom).__name__} cannot be written out. Write it with scalar atoms."
            )
        data = [self.read(getattr(atom, name), 0) for name in _DATA.get(kind, ())]
        for index, symbol, bound in _domain(kind, atom):
            if not (symbol == ">=" and atom.args[index].is_nonneg()):
                self._require(arguments[index], symbol, bound)
        return (_ATOMS[kind] if kind else _linear)(atom, *arguments, *data)


def _constant(numbers: Any) -> Any:
    return entrywise(lift)(numbers.toarray() if hasattr(numbers, "toarray") else numbers)


def _domain(kind: str | None, atom: Any) -> Sequence[tuple[int, str, int]]:
    """For each restricted argument: its position, a relation and a bound."""
    if kind in ("power", "pnorm"):
        if len(atom.domain) == len(atom.args[0].domain):
            return []
        return [(0, ">" if getattr(atom.p, "value", atom.p) < 0 else ">=", 0)]
    return _DOMAINS.get(kind, [])


def _combination(weights: Sequence[Piece], entries: Sequence[Piece]) -> Piece:
    """Σ weight·entry. A factor of 0 may drop its term, since the conditions keep the domain."""
    pairs = [
        sorted(pair, key=_is_unit, reverse=True) for pair in zip(weights, entries, strict=True)
    ]
    return pieces.total(
        b if a.text == "1" else -b if a.text == "-1" else a * b
        for a, b in pairs
        if "0" not in (a.text, b.text)
    )


def _is_unit(piece: Piece) -> bool:
    return piece.text in ("1", "-1")


def _matrix_product(_: Any, a: Any, b: Any) -> Any:
    if not (a.ndim and b.ndim):
        return FUNCTIONS["multiply"](a, b)
    if max(a.ndim, b.ndim) > 2:
        raise FormulaError("A product of arrays with more than two axes cannot be written out.")
    rows, columns = np.atleast_2d(a), np.atleast_2d(b.T)
    return [[_combination(row, column) for column in columns] for row in rows]


def _linear(atom: Any, *arguments: Any) -> Any:
    """An atom that selects, moves or adds entries. Its values at unit vectors say which."""
    terms: list[tuple[list[Piece], list[Piece]]] = [([], []) for _ in range(atom.size)]
    for position, argument in enumerate(arguments):
        for place in np.ndindex(argument.shape):
            unit = [np.zeros(other.shape) for other in arguments]
            unit[position][place] = 1
            image = atom.numeric(unit)
            image = np.ravel(image.toarray() if hasattr(image, "toarray") else image)
            for index in np.flatnonzero(image):
                terms[index][0].append(lift(image[index]))
                terms[index][1].append(argument[place])
    return [_combination(weights, entries) for weights, entries in terms]


def _power(_: Any, base: Any, exponent: Any) -> Any:
    special = {"1/2": FUNCTIONS["sqrt"], "0.5": FUNCTIONS["sqrt"], "-1": FUNCTIONS["reciprocal"]}
    return special.get(exponent[()].text, lambda x: FUNCTIONS["power"](x, exponent))(base)


def _geometric_mean(atom: Any, x: Any) -> Piece:
    if getattr(atom, "axis", None) is not None or x.size != len(atom.w):
        raise FormulaError("Give geo_mean one vector, with no weight of 0.")
    return pieces.product(e**w for e, w in zip(x.ravel(order="F"), atom.w, strict=True))


def _p_norm(atom: Any, row: Sequence[Piece]) -> Piece:
    if atom.p >= 1:
        return arrays.norm(row, atom.original_p)
    return pieces.total(x**atom.original_p for x in row) ** (1 / lift(atom.original_p))


def _sum_largest(atom: Any, row: Sequence[Piece]) -> Piece:
    if atom.k != int(atom.k):
        raise FormulaError("Give sum_largest a whole number of entries.")
    choices = islice(combinations(row, min(int(atom.k), len(row))), MOST_CHARACTERS)
    return pieces.extreme("Max", map(pieces.total, choices))


def _plain(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda _, *arguments: function(*arguments)


def _reducing(reduction: Callable[[Any, Sequence[Piece]], Piece]) -> Callable[..., Any]:
    return lambda atom, x: along(lambda row: reduction(atom, row), x, getattr(atom, "axis", None))


_SAME = "abs exp log log1p entr rel_entr kl_div sin cos tan sinh tanh asinh atanh atan multiply"
# By the name of the atom's class, in small letters. Releases of CVXPY differ in the capitals.
_ATOMS: dict[str, Callable[..., Any]] = {
    **{name: _plain(FUNCTIONS[name]) for name in _SAME.split()},
    **dict.fromkeys(["huber", "huberatom"], _plain(entrywise(libraries.huber))),
    **dict.fromkeys(["geo_mean", "geomean"], _geometric_mean),
    **dict.fromkeys(["conv", "convolve"], _plain(lambda a, b: np.convolve(a.ravel(), b.ravel()))),
    "addexpression": _plain(entrywise(lambda *terms: pieces.total(terms))),
    "negexpression": _plain(FUNCTIONS["negative"]),
    "divexpression": _plain(FUNCTIONS["divide"]),
    "mulexpression": _matrix_product,
    "kron": _plain(np.kron),
    "cumprod": lambda atom, x: np.cumprod(x, axis=atom.axis),
    "power": _power,
    "logistic": _plain(FUNCTIONS["softplus"]),
    "normcdf": _plain(FUNCTIONS["ndtr"]),
    "xexp": _plain(entrywise(lambda x: x * call("exp", x))),
    "maximum": _plain(entrywise(lambda *terms: call("Max", *terms))),
    "minimum": _plain(entrywise(lambda *terms: call("Min", *terms))),
    "max": _reducing(lambda _, row: pieces.extreme("Max", row)),
    "min": _reducing(lambda _, row: pieces.extreme("Min", row)),
    "prod": _reducing(lambda _, row: pieces.product(row)),
    "norm1": _reducing(lambda _, row: arrays.norm(row, 1)),
    "norm_inf": _reducing(lambda _, row: arrays.norm(row, math.inf)),
    "pnorm": _reducing(_p_norm),
    "log_sum_exp": _reducing(lambda _, row: arrays.log_sum_exp(row)),
    "sum_largest": _reducing(_sum_largest),
    "quad_over_lin": lambda atom, x, y: _over(
        _reducing(lambda _, row: pieces.total(x**2 for x in row))(atom, x), y.flat[0]
    ),
    "quadform": lambda atom, x, p: _combination(
        x.ravel(), array(_matrix_product(atom, p, x.ravel())).ravel()
    ),
}
_DATA: dict[str | None, tuple[str, ...]] = {"power": ("p",), "huber": ("M",), "huberatom": ("M",)}
_DOMAINS: dict[str | None, Sequence[tuple[int, str, int]]] = {
    **dict.fromkeys(["entr", "xexp", "geo_mean", "geomean"], ((0, ">=", 0),)),
    **dict.fromkeys(["rel_entr", "kl_div"], ((0, ">=", 0), (1, ">", 0))),
    "log": [(0, ">", 0)],
    "log1p": [(0, ">", -1)],
    "atanh": [(0, ">", -1), (0, "<", 1)],
    "quad_over_lin": [(1, ">", 0)],
}


def _over(top: Any, bottom: Piece) -> Any:
    return top if bottom.text == "1" else FUNCTIONS["divide"](top, bottom)
