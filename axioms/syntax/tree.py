"""The untyped syntax tree that every reader builds.

A reader is a function `read(given, context: Context) -> Reading`. It says what was written, cancels
nothing and infers no shape. Nodes are compared by identity: a reader that shares one pays for it
once. Operations on arrays mean what they do in NumPy, but only a number, a missing axis or an axis
made by `newaxis` or `keepdims` broadcasts. `axioms.syntax.library` derives further functions.

| op | args | value | Meaning |
|---|---|---|---|
| name | | str | A variable, a size, or the index of a binder around it |
| number | | fmpq | |
| constant | | "pi", "e", "inf", "true", "false" | inf is only the order of a norm. |
| data | | `Data` | An array with known entries |
| add, mul | u, v, … | `PAPER` or None | By entry. On paper a matrix is added only to one. |
| term | its names | `Term` | One of the kernel's, in numbers alone |
| negative, reciprocal | u | | a − b is add(a, negative(b)), and a/b likewise. |
| power | u, v | `PAPER` or None | On paper a matrix's is a product, or an inverse. |
| bars | u | | The absolute value on paper, which a matrix lacks |
| entrywise | u | | u, as the argument of exp or log on paper: a matrix is refused. |
| rounded | u | | u, which came from a float that was computed
| overwritten | u, parts | | u, after += on its parts: refused if they are arrays. |
| apply | u, … | str | A function of numbers, by its name in `axioms.atoms` |
| call | u, … | str | An uninterpreted function of numbers |
| compare | u, v, … | ("<", "==", …) | A chain. As a claim or a condition: for every entry. |
| and, or, not | conditions | | They are tested from the left. |
| all | condition | | That it holds of every entry |
| piecewise | u, if, v, if, … | | The first piece that applies. With none it has no value. |
| matmul | u, v | None or "dot" | NumPy's @, or its dot, which also scales |
| juxtapose | u, v, … | | A product on paper: by a number, or of matrices, rows and columns |
| inner | u, v | | The sum of the entries' products, for one shape |
| transpose | u | `PAPER` or None | On paper a vector becomes a row. NumPy's .T leaves it. |
| reduce | u | `Along` | Its kind is sum, prod, max, min or mean. |
| norm | u [, order] | `Along` | Its kind is "" (as in NumPy), fro, nuc, entries or `PAPER`. |
| length | u | int or None | The length of that axis, or the number of entries |
| trace, det, inverse | matrix | | |
| eigenvalues | matrix | | Ascending, of a symmetric matrix |
| singular_values | matrix | | Descending, as many as the shorter axis has |
| diag | u | | The diagonal of a matrix, or the diagonal matrix of a vector |
| eye | [length] | | With no length, its use gives it one. So too for ones. |
| ones | lengths | | With none, a vector |
| like | u, v | | The number u in the shape of v |
| scalar, at_least_1d | u | | u, which must be a number; u, or the list of it if it is one |
| stack | u, … | | The list [u, …], whose items have one shape |
| concatenate | u, … | int | Along that axis |
| reshape | u | (ints, "C" or "F") | One of the lengths may be −1. |
| index | u, places | 0, 1 or None | u[places], counted from the value. None: from 1 unless the |
| | | | problem has a place 0. A place may be an array of labels. |
| slice | start, stop, step | | A place, as in Python. A part that is left out is `NOTHING`. |
| newaxis | | | A place |
| subscript | name, places | str | x_1 or x_i: an entry or a row, counted as for None, where x is |
| | | | an array or a place is bound. Otherwise the name in the value. |
| binder | body, low, high, guard | (kind, index) | Its kind is sum, prod, max, min or table. |

A binder's limits are included. Both are `NOTHING` if the index runs over the axes that it indexes,
and the guard, as in j ≠ i, may be `NOTHING` too. A table is the array of the body's values. An
index that nothing binds, in a claim or a condition, means "for every". A norm of the kind `PAPER`
with no order is ‖u‖, which for a matrix has two readings and is refused.
"""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn

from flint import fmpq

from axioms.errors import FormulaError
from axioms.kernel.clock import tick
from axioms.kernel.intervals import Interval

MOST_CHARACTERS, MOST_DEPTH, MOST_EXPONENT, MOST_DIGITS = 10_000, 100, 1000, 1000
PAPER = "paper"


class Span(NamedTuple):
    """A part of a text."""

    text: str
    start: int
    end: int

    def __str__(self) -> str:
        return " ".join(self.text[self.start : self.end].split())


@dataclass(frozen=True, eq=False, slots=True, repr=False)
class Node:
    op: str
    args: tuple[Node, ...] = ()
    value: Any = None
    span: Span | None = None

    def at(self, span: Span | None) -> Node:
        return Node(self.op, self.args, self.value, span)

    def __add__(self, other: Node | int) -> Node:
        return Node("add", (self, _node(other)))

    def __sub__(self, other: Node | int) -> Node:
        return self + -_node(other)

    def __mul__(self, other: Node | int) -> Node:
        return Node("mul", (self, _node(other)))

    def __truediv__(self, other: Node | int) -> Node:
        return self * Node("reciprocal", (_node(other),))

    def __pow__(self, other: Node | int) -> Node:
        return Node("power", (self, _node(other)))

    def __matmul__(self, other: Node) -> Node:
        return Node("matmul", (self, other))

    def __neg__(self) -> Node:
        return Node("negative", (self,))

    def __repr__(self) -> str:
        if self.op in ("name", "number", "constant"):
            return str(self.value)
        label = "" if self.value is None else f"[{self.value}]"
        return f"{self.op}{label}({', '.join(map(repr, self.args))})"


class Along(NamedTuple):
    """A reduction's kind, and its axis or axes. None is all of them.

    The axis is `doubtful` in np.max(u, 0), which is a common slip for np.maximum(u, 0).
    """

    kind: str
    axis: int | tuple[int, ...] | None = None
    keepdims: bool = False
    doubtful: bool = False


@dataclass(frozen=True, eq=False)
class Data:
    """A NumPy array of floats or integers, or of `fmpq` objects, and its name if it has one.

    It is `labelled` if it came from pandas.
    """

    array: Any
    name: str = ""
    labelled: bool = False


@dataclass(frozen=True)
class Declared:
    """What a notation itself says of a name.

    `shape` has, for each axis, a number, the name of a size, or None for any length: () is a
    number. Without one, `likely` may give the number of axes that its font suggests. `range` is
    each entry's. The caller's range is cut down to it or, if it is `assumed`, must lie inside it.
    `structure` is "", "symmetric", "psd" or "pd". A `parameter` stays fixed unless the box has it.
    """

    shape: tuple[int | str | None, ...] | None = None
    likely: int | None = None
    range: Interval | None = None
    assumed: bool = False
    structure: str = ""
    parameter: bool = False
    owner: Any = None  # What tells a library's symbol from another of its name.


@dataclass(frozen=True)
class Reading:
    """A formula or a claim, with the conditions that its notation puts on the domain.

    `wrt` are the names that move, if the notation says so, and `arguments` are those of a heading
    such as "f(x, y) =". Code counts entries `from_zero`.
    """

    tree: Node
    conditions: tuple[Node, ...] = ()
    declared: Mapping[str, Declared] = field(default_factory=dict)
    wrt: tuple[str, ...] = ()
    from_zero: bool = False
    arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Context:
    """What a reader is told: whether a `claim` is wanted, and the `names` that the caller gave.

    Each name has its number of axes if its key shows them, as "A[i,j]" does, and otherwise None.
    A claim that is a `condition` is assumed, and so may declare things.
    """

    names: Mapping[str, int | None] = field(default_factory=dict)
    claim: bool = False
    condition: bool = False
    functions: tuple[str, ...] = ()  # Uninterpreted ones, which only plain text has.


class Range(NamedTuple):
    """An interval as it was written. An infinite end is `INF` or its negative."""

    low: Node
    high: Node
    low_open: bool
    high_open: bool


NOTHING, NEWAXIS = Node("nothing"), Node("newaxis")
PI, E, INF, TRUE, FALSE = (Node("constant", (), c) for c in ("pi", "e", "inf", "true", "false"))


def name(text: str, span: Span | None = None) -> Node:
    return Node("name", (), text, span)


def number(value: int | fmpq, span: Span | None = None) -> Node:
    return Node("number", (), fmpq(value), span)


def _node(value: Node | int) -> Node:
    return value if isinstance(value, Node) else number(value)


def infinity(node: Node) -> int:
    """1 for ∞, −1 for −∞, and otherwise 0."""
    return (
        -infinity(node.args[0])
        if node.op == "negative"
        else int((node.op, node.value) == ("constant", "inf"))
    )


def apply(function: str, *args: Node) -> Node:
    return Node("apply", args, function)


def compare(left: Node | int, relation: str, right: Node | int) -> Node:
    return Node("compare", (_node(left), _node(right)), (relation,))


def reduce(kind: str, array: Node, axis: Any = None, keepdims: bool = False) -> Node:
    return Node("reduce", (array,), Along(kind, axis, keepdims))


def binder(
    kind: str,
    index: str,
    body: Node,
    low: Node = NOTHING,
    high: Node = NOTHING,
    guard: Node = NOTHING,
) -> Node:
    return Node("binder", (body, low, high, guard), (kind, index))


@lru_cache(maxsize=8)  # Every pass over a question asks for the same few.
def nodes(*roots: Node) -> Sequence[Node]:
    """Each distinct node once, arguments first and from the left."""
    return new_nodes(roots, ())


def new_nodes(roots: Sequence[Node], known: Container[Node]) -> list[Node]:
    order: dict[Node, None] = {}
    stack = [(NOTHING, iter(roots))]
    while stack:
        for arg in stack[-1][1]:
            if arg not in order and arg not in known:
                if arg.args:
                    tick()
                    stack.append((arg, iter(arg.args)))
                    break
                order[arg] = None
        else:
            top = stack.pop()[0]
            if stack:
                order[top] = None
    return list(order)


def pointed(problem: str, span: Span | None, advice: str) -> str:
    """A message that shows the input, marks the place and gives the next step."""
    if span is None:
        return f"{problem} {advice}".strip()
    text, start, end = span
    first = max(0, min(start - 20, len(text) - 68))
    shown = "".join(c if c.isprintable() else " " for c in text[first : first + 68])
    before, after = "..." * (first > 0), "..." * (first + 68 < len(text))
    marks = " " * (len(before) + start - first) + "^" * max(1, min(end, first + 68) - start)
    return f"{problem}\n    {before}{shown}{after}\n    {marks}\n{advice}"


def refuse(problem: str, span: Span | None, advice: str = "") -> NoReturn:
    raise FormulaError(pointed(problem, span, advice)) from None
