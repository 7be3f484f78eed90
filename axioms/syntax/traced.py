"""The values on which a Python function is called. They write down what is done to them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from functools import partial
from typing import Any, NamedTuple, NoReturn

import numpy as np

from axioms.errors import FormulaError
from axioms.syntax import dialects, library, sorts
from axioms.syntax.floats import lift
from axioms.syntax.library import FUNCTIONS, VIEW, Meaning
from axioms.syntax.scopes import resolved
from axioms.syntax.symbols import Symbols
from axioms.syntax.tree import Context, Node, nodes, reduce

USE = "It may use arithmetic, np.where, and functions of NumPy, SciPy, math, PyTorch and JAX."


class Session(NamedTuple):
    """What a trace knows: the names, whose conventions a method follows, what += has hit, and the
    `words` that named methods and their arguments."""

    context: Context
    flavour: str
    overwritten: dict[Node, list[Node]]  # The parts of each array that were changed.
    words: set[str]

    def shape(self, node: Node) -> list[int | None]:
        """What is asked for its shape is an array, if it can be."""
        root, declared = resolved(node), {n: k for n, k in self.context.names.items() if k}
        axes = sorts.readings([reduce("sum", root)], declared, {}, (), lambda _: True)[0]
        state = Symbols(axes, {}, (), 0).state
        lengths = map(state.lengths.resolved, state.value(root).shape)
        return [None if length.names else int(length.value) for length in lengths]


SESSION: ContextVar[Session] = ContextVar("session")


def traced(result: Any) -> Any:
    if isinstance(result, tuple):
        parts = map(traced, result)
        return type(result)(*parts) if hasattr(result, "_fields") else tuple(parts)
    return Traced(result) if isinstance(result, Node) else result


def tracing(meaning: Meaning) -> Meaning:
    return lambda *given, **options: traced(library.applied(meaning, given, options))


def holds_traced(given: Any) -> bool:
    if isinstance(given, np.ndarray):
        return given.dtype == object
    return (
        any(map(holds_traced, given))
        if isinstance(given, list | tuple)
        else isinstance(given, Traced)
    )


def _refuse_pandas(parts: Iterable[Node], reason: str, axes: int = 1) -> None:
    if any(u.op == "data" and u.value.labelled and u.value.array.ndim >= axes for u in parts):
        raise FormulaError(f"The data come from pandas. {reason} Give them with .to_numpy().")


def _operator(name: str, *, reflected: bool = False) -> Any:
    """A chain such as a + b + c, which a loop may make long, is one level deep."""

    def method(*operands: Any) -> Traced:
        parts = [lift(operand) for operand in operands[:: -1 if reflected else 1]]
        node = FUNCTIONS[name](*parts)
        if name != "matmul":
            _refuse_pandas(parts, "A DataFrame is summed by columns.", axes=2)
        if node.op in ("add", "mul") and node.args[0].op == node.op:
            node = Node(node.op, (*node.args[0].args, *node.args[1:]))
        return Traced(node)

    return method


def _both(name: str) -> tuple[Any, Any]:
    return _operator(name), _operator(name, reflected=True)


def _storage(node: Node) -> Node:
    """The array of which this may be a view."""
    while node.op in ("transpose", "reshape", "index") or (node.op, node.value) == ("mul", VIEW):
        if any(place.op in ("data", "stack") for place in node.args[1:]):  # Labels make a copy.
            break
        node = node.args[0]
    return node


def _in_place(name: str) -> Any:
    """+= changes an array under all its names, and a number under none. So the old value may be
    used again only if it turns out to be a number."""

    def method(self: Traced, other: Any) -> Traced:
        result = _operator(name)(self, other)
        SESSION.get().overwritten.setdefault(_storage(self._node), []).append(self._node)
        return result

    return method


class Traced:
    """A value of the function that is being traced."""

    __pandas_priority__ = __array_priority__ = 5000
    __add__, __radd__ = _both("add")
    __sub__, __rsub__ = _both("subtract")
    __mul__, __rmul__ = _both("multiply")
    __truediv__, __rtruediv__ = _both("divide")
    __pow__, __rpow__ = _both("power")
    __matmul__, __rmatmul__ = _both("matmul")
    __and__, __rand__ = _both("logical_and")
    __or__, __ror__ = _both("logical_or")
    __lt__, __gt__ = _both("less")[0], _both("greater")[0]
    __le__, __ge__ = _both("less_equal")[0], _both("greater_equal")[0]
    __eq__, __ne__ = _both("equal")[0], _both("not_equal")[0]
    __neg__, __pos__, __abs__, __invert__ = map(
        _operator, ("negative", "positive", "abs", "invert")
    )
    __iadd__, __isub__, __imul__ = map(_in_place, ("add", "subtract", "multiply"))
    __itruediv__, __ipow__, __imatmul__ = map(_in_place, ("divide", "power", "matmul"))
    __hash__ = object.__hash__

    def __init__(self, node: Node) -> None:
        self._node = node

    @property
    def node(self) -> Node:
        changed = SESSION.get().overwritten.get(_storage(self._node))
        return Node("overwritten", (self._node, *changed)) if changed else self._node

    def __array_ufunc__(self, ufunc: Any, method: str, *given: Any, **options: Any) -> Any:
        """NumPy and SciPy hand their functions of traced values to this."""
        if options.pop("out", None) is not None:
            raise FormulaError("An array is changed in place. Write r = r + u, and not r += u.")
        if method != "__call__" or ufunc.__name__ not in FUNCTIONS:
            raise FormulaError(f"The function {ufunc.__name__} cannot be traced.\n{USE}")
        return tracing(FUNCTIONS[ufunc.__name__])(*given, **options)

    def __array_function__(self, function: Any, _: Any, given: Any, options: Any) -> Any:
        if function.__name__ not in FUNCTIONS:
            raise FormulaError(f"The function {function.__name__} cannot be traced.\n{USE}")
        return tracing(FUNCTIONS[function.__name__])(*given, **options)

    def __getattr__(self, name: str) -> Any:
        if name in library.PROPERTIES and not (name == "size" and SESSION.get().flavour == "torch"):
            return traced(library.PROPERTIES[name](self))
        if meaning := dialects.method(name, SESSION.get().flavour):
            return partial(self._call, name, meaning)
        raise AttributeError(f"an array's {name} cannot be read")

    def _call(self, name: str, meaning: Meaning, /, *given: Any, **options: Any) -> Any:
        SESSION.get().words.update([name, *options])
        if name in ("var", "std") and "ddof" not in options:
            _refuse_pandas(nodes(self.node), f"Its {name} has another ddof than NumPy's.")
        return tracing(meaning)(self, *given, **options)

    @property
    def shape(self) -> tuple[Any, ...]:
        """Each length as a number where that is known by now."""
        lengths = enumerate(SESSION.get().shape(self.node))
        return tuple(traced(FUNCTIONS["size"](self, k)) if n is None else n for k, n in lengths)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def __getitem__(self, places: Any) -> Any:
        return traced(library.entries(self, places, 0))

    def __iter__(self) -> Iterator[Any]:
        if not self.shape or not isinstance(count := self.shape[0], int):
            raise FormulaError(
                "The function takes apart a vector of unknown length. Use np.sum and slices, or "
                "give ranges to x_0, x_1 and so on."
            )
        return (self[k] for k in range(count))

    def __bool__(self) -> NoReturn:
        raise FormulaError(
            "The function tests a variable with if, and, or or a chain of comparisons, and a trace "
            "would follow only one branch.\nWrite np.where(condition, a, b), with & and |."
        )

    def __float__(self, *_: Any, **__: Any) -> NoReturn:
        raise FormulaError(
            "The function needs a float or an array of floats where it has a variable.\n"
            f"{USE} For A.dot(w), or a DataFrame A, write np.asarray(A) @ w."
        )

    __array__ = __float__

    def __index__(self) -> NoReturn:
        raise FormulaError(
            "The function counts up to a variable or an unknown length. Use np.sum and slices, or "
            "give ranges to x_0, x_1 and so on."
        )


class Known(np.ndarray[Any, Any]):
    """An array that the function finds under a name. NumPy's own `dot` would not tell us."""

    known_as = ""

    def dot(self, other: Any) -> Any:  # type: ignore[override]
        return np.dot(self, other)


class Sparse:
    """One of SciPy's sparse matrices. Its `*` has two meanings, so it offers only products."""

    def __init__(self, dense: Known) -> None:
        self._dense, self.shape = dense, dense.shape
        self.dot = dense.dot

    def __matmul__(self, other: Any) -> Any:
        return self._dense @ (other.toarray() if isinstance(other, Sparse) else other)

    def toarray(self) -> Known:
        return self._dense

    @property
    def T(self) -> Sparse:
        return Sparse(self._dense.T)
