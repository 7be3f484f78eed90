"""Which names are numbers, vectors and matrices, where no declaration says.

A sort is a number of axes, or `ROW`. Each node's sort is a function of its arguments', so this is a
constraint problem. Conventions, such as that what is summed is an array, are tried in turn, and one
that contradicts those before it is dropped. A misfit is left for `elaboration`, which shows it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from copy import copy
from functools import lru_cache
from itertools import pairwise, product
from typing import Any

from axioms.kernel.clock import tick
from axioms.syntax.tree import PAPER, Node, nodes

ROW = -1
Sorts = frozenset[int]
Axes = dict[str, int]
NUMBER, VECTOR, MATRIX = (frozenset([axes]) for axes in range(3))
_ANY = frozenset(range(ROW, 5))
_ARRAY = _ANY - NUMBER
ENTRYWISE = frozenset(
    {"add", "mul", "negative", "reciprocal", "power", "apply", "call", "piecewise", "like"}
    | {"compare", "and", "or", "not", "bars", "entrywise", "rounded", "overwritten"}
)
_SCALAR = ENTRYWISE | {
    "name",
    "term",
    "number",
    "constant",
    "juxtapose",
    "nothing",
    "bound",
    "binder",
}
_OF_A_MATRIX = {"trace": 0, "det": 0, "inverse": 2, "eigenvalues": 1, "singular_values": 1}
_SIDE_BY_SIDE = {(2, 2): 2, (2, 1): 1, (ROW, 2): ROW, (ROW, 1): 0, (1, ROW): 2}


def _sort(op: str, detail: Any, *args: int) -> int | None:
    """The sort of an operation's value, or None if it does not take these."""
    axes = [abs(sort) for sort in args]
    match op:
        case "entrywise":
            return max(args, key=abs) if ROW not in args or set(args) <= {0, ROW} else None
        case "same":
            return args[0] if args[0] == args[1] else None
        case "juxtapose":
            return sum(args) if 0 in args else _SIDE_BY_SIDE.get((args[0], args[1]))
        case "matmul":
            if detail and 0 in axes:
                return sum(axes)
            return sum(axes) - 2 if set(axes) <= {1, 2} else None
        case "transpose":
            return -args[0] if detail == PAPER and axes[0] == 1 else args[0]
        case "reduce" | "norm":
            if detail.axis is None:
                return axes[0] if detail.keepdims else 0
            named = detail.axis if isinstance(detail.axis, tuple) else (detail.axis,)
            fits = all(-axes[0] <= axis < axes[0] for axis in named)
            return axes[0] - len(named) * (not detail.keepdims) if fits else None
        case "length":
            return 0 if detail is None or -axes[0] <= detail < axes[0] else None
        case "at_least_1d":
            return args[0] or 1
        case "diag":
            return {1: 2, 2: 1}.get(axes[0])
        case "index":
            used, kept = detail
            return axes[0] - used + kept + max(axes[1:], default=0) if axes[0] >= used else None
        case "plus":
            return axes[0] + 1 if detail else args[0]
        case "fixed":
            return int(detail)
    return _OF_A_MATRIX[op] if args[0] == 2 else None


@lru_cache(maxsize=4096)
def _supported(op: str, detail: Any, result: Sorts, *args: Sorts) -> tuple[Sorts, ...]:
    rows = [(s, *row) for row in product(*args) if (s := _sort(op, detail, *row)) in result]
    return tuple(frozenset(column) for column in zip(*rows, strict=True))


def _key(node: Node) -> Hashable:
    return node.value if node.op == "name" else node


class _Constraints:
    """The sorts that each node and each name may still have, kept arc consistent."""

    def __init__(self, order: Sequence[Node]) -> None:
        self.sorts: dict[Hashable, Sorts] = {}
        self.rules: list[tuple[str, Any, tuple[Hashable, ...]]] = []
        self.watching: dict[Hashable, list[int]] = defaultdict(list)
        self.needs: list[tuple[Hashable, Sorts]] = []
        for node in order:
            self._describe(node, [_key(arg) for arg in node.args])

    def _rule(self, op: str, detail: Any, *args: Hashable, result: Hashable = None) -> Hashable:
        result = result or len(self.rules) + 1
        self.sorts.setdefault(result, _ANY)
        for key in (result, *args):
            self.watching[key].append(len(self.rules))
        self.rules.append((op, detail, (result, *args)))
        return result

    def _folded(self, op: str, args: Sequence[Hashable]) -> Hashable:
        result = args[0]
        for arg in args[1:]:
            result = self._rule(op, None, result, arg)
        return result

    def _describe(self, node: Node, args: list[Hashable]) -> None:
        args = args[:1] if node.op == "overwritten" else args
        op, detail, numbers = node.op, node.value, args[1:]
        if op == "name":
            self.sorts[detail] = _ANY - {ROW}
            return
        if args and (op in ENTRYWISE or op in ("juxtapose", "stack", "concatenate")):
            numbers = []
            kind = "entrywise" if op in ENTRYWISE else op if op == "juxtapose" else "same"
            op, detail, args = "plus", op == "stack", [self._folded(kind, args)]
        elif op == "index":
            kinds = [place.op for place in node.args[1:]]
            new = kinds.count("newaxis")
            detail, numbers = (len(kinds) - new, new + kinds.count("slice")), []
            args = [args[0], self._folded("entrywise", args[1:])]
        elif op == "binder":
            op, detail, args = "plus", detail[0] == "table", args[:1]
        elif op == "inner":
            op, detail, args, numbers = "fixed", 0, [self._folded("same", args)], []
        elif op == "matmul":
            numbers = []
        elif op in ("transpose", "reduce", "norm", "length", "diag", "at_least_1d", *_OF_A_MATRIX):
            if op == "norm" and detail.kind in ("fro", "nuc") and detail.axis is None:
                self.needs.append((args[0], MATRIX))
            args = args[:1]
        else:
            numbers = numbers if op in ("all", "reshape") else args
            op, detail, args = "fixed", _axes_of(node), []
        self._rule(op, detail, *args, result=node)
        self.needs += [(key, NUMBER) for key in numbers]

    def prefer(self, key: Hashable, sorts: Sorts) -> bool:
        """Narrow a node's or a name's sorts, unless that contradicts what is known."""
        if key not in self.sorts or self.sorts[key] <= sorts:
            return key in self.sorts
        return self.spread({key: self.sorts[key] & sorts}, set(self.watching[key]))

    def spread(self, changed: dict[Hashable, Sorts], waiting: set[int]) -> bool:
        while waiting:
            tick()
            op, detail, keys = self.rules[waiting.pop()]
            before = [changed.get(key, self.sorts[key]) for key in keys]
            if not (after := _supported(op, detail, *before)):
                return False
            for key, old, new in zip(keys, before, after, strict=True):
                if old != new:
                    changed[key] = changed.get(key, old) & new
                    waiting.update(self.watching[key])
        if not all(changed.values()):
            return False
        self.sorts.update(changed)
        return True

    def copy(self) -> _Constraints:
        other = copy(self)
        other.sorts = dict(self.sorts)
        return other

    def chosen(self, names: Sequence[str], *, most: bool = False) -> Axes:
        """Give each name in turn as few axes as it can have, or as many."""
        for name in names:
            any(self.prefer(name, frozenset([s])) for s in sorted(self.sorts[name], reverse=most))
        return {name: min(self.sorts[name]) for name in names}


def _axes_of(node: Node) -> int:
    match node.op:
        case "data":
            return int(node.value.array.ndim)
        case "ones":
            return len(node.args) or 1
        case "reshape":
            return len(node.value[0])
    return 2 if node.op == "eye" else 0


def _bare(node: Node) -> Node:
    while node.op in ("transpose", "negative") or (node.op, node.value) == ("power", PAPER):
        node = node.args[0]
    return node


def _is_capital(node: Node) -> bool:
    return node.op == "name" and node.value[0].isupper()


def _is_member(node: Node) -> bool:
    """Whether it is one of a family with a capital for its name, as A_i is."""
    places = [part.op for part in node.args[1:]]
    return node.op == "index" and places == ["bound"] and _is_capital(node.args[0])


def operands(node: Node) -> list[Node]:
    """What an entrywise expression is made of."""
    found, stack = {node: None}, [node]
    while stack:
        if (top := stack.pop()).op in ENTRYWISE or top.op == "juxtapose":
            stack += [arg for arg in top.args if arg not in found]
            found.update(dict.fromkeys(top.args))
    return list(found)


def _coefficients(product: Node) -> list[Node]:
    """The factors but the last that is no divisor and no numeral, as t and s are in t·Y/s."""
    factors = [u for u in product.args if u.op not in ("reciprocal", "number")]
    return [u for u in product.args if [u] != factors[-1:]]


def _written_as_matrices(order: Sequence[Node], known: _Constraints) -> set[Node]:
    """X − t·Y and X @ W − Y are written as matrices are, and Y − X @ w is not."""
    found: set[Node] = set()
    for node in order:
        sorts, parts = known.sorts[_key(node)], [*node.args]
        if node.op in ("mul", "juxtapose"):
            parts = [part for part in parts if part not in _coefficients(node)]
        is_made = node.op in ENTRYWISE or node.op in ("juxtapose", "matmul", "transpose")
        arrays = [part for part in parts if known.sorts[_key(part)] != NUMBER]
        looks = _is_capital(node) or (is_made and found.issuperset(arrays))
        if sorts == MATRIX or (looks and sorts >= MATRIX):
            found.add(node)
    return found


def _added_matrices(order: Sequence[Node], known: _Constraints) -> Iterator[tuple[Hashable, Sorts]]:
    """On paper only a matrix is added to a matrix."""
    for node in order[::-1]:
        is_sum = (node.op, node.value) == ("add", PAPER)
        if is_sum and any(known.sorts[_key(part)] == MATRIX for part in (node, *node.args)):
            yield from ((_key(term), MATRIX) for term in node.args)


def _side_by_side(left: Node, right: Node, known: _Constraints) -> Iterator[tuple[Hashable, Sorts]]:
    """A capital beside an array is a matrix, but for the sample X_i of w_i·X_i."""
    for own, other in ((_bare(left), right), (_bare(right), left)):
        is_member = _is_member(own) and (other is right or own.args[0].value not in "XYZ")
        if (_is_capital(own) or is_member) and known.sorts[_key(other)] != NUMBER:
            yield _key(own), MATRIX
    if known.sorts[_key(left)] == MATRIX:
        yield _key(right), _ARRAY


def _conventions(
    order: Sequence[Node], roots: Sequence[Node], known: _Constraints
) -> Iterator[tuple[Hashable, Sorts]]:
    for node in order:
        if node.op == "matmul" or (node.op == "norm" and node.value.axis is None):
            beside = map(_bare, node.args[: 2 if node.op == "matmul" else 1])
            yield from ((arg.value, MATRIX) for arg in beside if _is_capital(arg))
            yield from ((_key(arg), _ARRAY) for arg in node.args if node.op == "matmul")
    for node in order:
        if node.op in ("reduce", "norm", "transpose", "length", "inner") or (
            node.op == "all" and not node.args[1:]
        ):
            yield _key(node.args[0]), _ARRAY
    yield from ((_key(root), NUMBER) for root in roots)
    for node in order:  # On paper a divisor is a number, and the v of uvᵀ is a vector.
        if node.op == "juxtapose":
            yield from ((factor, NUMBER) for factor in node.args if factor.op == "reciprocal")
        if (node.op, node.value) == ("transpose", PAPER) and not _is_capital(node.args[0]):
            yield from ((name.value, VECTOR) for name in node.args if name.op == "name")
    yield from _added_matrices(order, known)
    for node in order:
        if node.op in ("reduce", "norm") and node.value.axis is not None:
            yield from ((arg.value, MATRIX) for arg in node.args[:1] if _is_capital(arg))
        if node.op == "index" and any(place.op == "binder" for place in node.args[1:]):
            yield from ((_key(place), VECTOR) for place in node.args[1:])
        for pair in pairwise(node.args) if node.op == "juxtapose" else ():
            yield from _side_by_side(*pair, known)
    yield from _added_matrices(order, known)
    matrices = _written_as_matrices(order, known)
    for node in order:
        if node.op in ("norm", "transpose", "inner", "diag", *_OF_A_MATRIX):
            args = node.args[: 1 + (node.op == "inner")]
            if not all(u in matrices or (node.op == "inner" and _is_member(u)) for u in args):
                continue
            names = [n for arg in args for n in operands(arg) if n.op == "name"]
            yield from ((name.value, MATRIX) for name in names if _is_capital(name))
            if node.op in _OF_A_MATRIX and any(map(_is_capital, names)):  # As in det(A + t*B).
                yield from ((name.value, NUMBER) for name in names)


def readings(
    roots: Sequence[Node],
    declared: Mapping[str, int],
    likely: Mapping[str, int],
    numbers: Collection[str],
    fits: Callable[[Axes], bool],
) -> list[Axes]:
    """The number of axes of each name: the most general choice that `fits`, then the narrowest.

    In sum(x - b), b may be a vector or a number. `numbers` are that unless they must be arrays.
    """
    order = list(nodes(*roots))
    names = list(dict.fromkeys(node.value for node in order if node.op == "name"))
    given = {name: declared.get(name, 0) for name in names}
    scalar = all(node.op in _SCALAR for node in order) and not any(given.values()) and not likely
    if scalar or declared.keys() >= set(names):
        return [given]
    known = _Constraints(order)
    known.sorts.update((name, frozenset([declared[name]])) for name in names if name in declared)
    for rule in range(len(known.rules)):
        if not known.spread({}, {rule}):
            return [known.chosen(names)]
    for key, sorts in (*known.needs, *((n, frozenset([axes])) for n, axes in likely.items())):
        known.prefer(key, sorts)
    for key, sorts in _conventions(order, roots, known):
        known.prefer(key, sorts)
    for name in numbers:
        known.prefer(name, NUMBER)
    for node in (node for node in order[::-1] if (node.op, node.value) == ("add", PAPER)):
        for term in node.args if not known.sorts[node] & NUMBER else ():
            if any(part.op == "index" for part in nodes(term)):  # The x_i of ‖x_i − y‖ is a row.
                known.prefer(_key(term), _ARRAY)
    for node in (node for node in order if node.op in ("at_least_1d", "reshape")):
        known.prefer(_key(node.args[0]), _ARRAY)
    least = known.copy()
    narrowest = least.chosen(names)
    # A name may now gain axes only where it would otherwise be broadcast.
    outer = (n for n in order if n.op not in ENTRYWISE and n.op not in ("juxtapose", "binder"))
    scales = (u for n in order if n.op == "juxtapose" for u in _coefficients(n))  # The α of αx.
    for node in (*roots, *(arg for n in outer for arg in n.args), *scales):
        known.prefer(_key(node), least.sorts[_key(node)])
    free = [name for name in names if len(known.sorts[name]) > 1]
    general = narrowest | known.copy().chosen(free[::-1], most=True)
    if free and not fits(general):
        general = narrowest
        for name in free[::-1]:
            wider = general | {name: max(known.sorts[name])}
            general = wider if fits(wider) else general
    found = [general]
    for last in free:
        narrow = narrowest | known.copy().chosen([*(n for n in free if n != last), last])
        if narrow not in found and all(narrow[n] <= general[n] for n in free):
            found.append(narrow)
    return found
