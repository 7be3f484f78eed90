"""Python functions, which are called on `Traced` values.

`math.exp` takes only floats, and `np.log(2)` would round. So a copy of the function is called,
which finds stand-ins where the original finds the libraries. The original is left as it was.
"""

from __future__ import annotations

import builtins
import dis
import inspect
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from itertools import count, product, takewhile
from numbers import Real
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from axioms.atoms import PYTHON
from axioms.errors import FormulaError, InputError
from axioms.kernel.clock import OutOfTime
from axioms.syntax import dialects, tree
from axioms.syntax.decimals import Decimal, with_decimals
from axioms.syntax.dialects import DISTRIBUTIONS, shows_tensor
from axioms.syntax.floats import lift
from axioms.syntax.library import FUNCTIONS, Meaning
from axioms.syntax.traced import SESSION, USE, Known, Session, Sparse, Traced, holds_traced, tracing

_LIBRARIES = {"numpy": "", "scipy": "", "math": "", "torch": "torch", "jax": "jax", "jaxlib": "jax"}


def read(function: Callable[..., Any], context: tree.Context) -> tree.Reading:
    """Each argument is the variable of its name. One with a default and no range keeps that."""
    session = Session(context, "torch" if _uses_torch(function) else "", {}, set())
    root = _trace(function, session)
    if not session.flavour and session.words & {"var", "std"} and shows_tensor(session.words):
        root = _trace(function, Session(context, "tensor", {}, set()))
    return tree.Reading(root, from_zero=True)


def _trace(function: Callable[..., Any], session: Session) -> tree.Node:
    token = SESSION.set(session)
    try:
        positional, keywords = _arguments(function, session.context)
        return lift(_stand_in(function)(*positional, **keywords))
    except (InputError, OutOfTime):
        raise
    except Exception as error:  # The function is the user's, and may raise anything.
        kind = type(error).__name__
        raise FormulaError(
            f"The function could not be traced: {kind}: {error!s:.200}\n{USE}"
        ) from None
    finally:
        SESSION.reset(token)


def _uses_torch(function: Any) -> bool:
    """A tensor's `var` divides by n − 1, and an array's by n."""
    with suppress(TypeError, ValueError):
        found = inspect.getclosurevars(function)
        return any(
            _home(thing) == "torch" for thing in {**found.globals, **found.nonlocals}.values()
        )
    return False


def _home(thing: Any) -> str:
    module = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", None)
    return str(module or type(thing).__module__).partition(".")[0]


def _arguments(function: Any, context: tree.Context) -> tuple[list[Any], dict[str, Any]]:
    positional, keywords, names = [], {}, context.names
    function = function.pyfunc if isinstance(function, np.vectorize) else function
    if isinstance(function, np.ufunc):  # Older NumPy gives these no signature.
        letters = ["x"] if function.nin == 1 else [f"x{i + 1}" for i in range(function.nin)]
        return [Traced(tree.name(name)) for name in letters], {}
    arguments = inspect.signature(function).parameters
    for name, argument in arguments.items():
        if argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD):
            continue
        meant = name if name in names else name.removesuffix("_")  # As in lambda_.
        if argument.default is not argument.empty and meant not in names:
            continue
        variable = Traced(_variable(meant, [n for n in names if n not in arguments or n == meant]))
        if argument.kind is argument.POSITIONAL_ONLY:
            positional.append(variable)
        else:
            keywords[name] = variable
    return positional, keywords


def _variable(name: str, keys: Collection[str]) -> tree.Node:
    """x is the list of x_0, x_1 and so on, if these have ranges and it has none."""
    for mark, first in product(("_", ""), (0, 1)):
        run = takewhile(keys.__contains__, (f"{name}{mark}{k}" for k in count(first)))
        if name not in keys and len(entries := [tree.name(key) for key in run]) > 1:
            return lift(entries)
    return tree.name(name)


def _library_function(name: str, meaning: Meaning, original: Callable[[], Any]) -> Meaning:
    """The library itself computes with known arrays. A function of a number stays exact."""

    def call(*given: Any, **options: Any) -> Any:
        exact = name in (*PYTHON, "power", "pow") and all(isinstance(x, Real) for x in given)
        if exact or name == "piecewise" or holds_traced([*given, *options.values()]):
            return tracing(meaning)(*given, **options)
        if given and inspect.isgenerator(given[0]):
            return call(list(given[0]), *given[1:], **options)
        result = original()(*given, **options)
        return result.view(Known) if type(result) is np.ndarray else result

    return call


def _stand_in(thing: Any, known_as: str = "") -> Any:
    """What the copy finds in place of a global, a default, or an attribute of a module."""
    if isinstance(thing, ModuleType):
        return _Module(thing)
    if type(thing) is float:
        return Decimal(thing)
    if type(thing) is np.ndarray:
        view = thing.view(Known)
        view.known_as = known_as
        return view
    if _home(thing) == "scipy" and hasattr(thing, "nnz") and not isinstance(thing, type):
        return Sparse(_stand_in(lift(thing).value.array, known_as))
    if isinstance(thing, np.vectorize):
        return _stand_in(thing.pyfunc)
    if isinstance(thing, partial):
        return partial(_stand_in(thing.func), *thing.args, **thing.keywords)
    if not callable(thing) or isinstance(thing, type):
        return thing
    name, home = getattr(thing, "__name__", ""), _home(thing)
    if home == "scipy" and getattr(thing, "name", "") in DISTRIBUTIONS:
        methods = DISTRIBUTIONS[thing.name].items()
        return SimpleNamespace(**{name: tracing(meaning) for name, meaning in methods})
    if home in _LIBRARIES:
        draws = "random" in str(getattr(thing, "__module__", ""))  # As np.random.gamma does.
        meaning = None if draws else dialects.find(name, _LIBRARIES[home])
        return _library_function(name, meaning, lambda: thing) if meaning else thing
    if isinstance(thing, FunctionType):  # Copied when called, since it may refer to itself.
        return lambda *given, **options: _copy(thing)(*given, **options)
    if isinstance(thing, MethodType):
        return partial(_stand_in(thing.__func__), thing.__self__)
    method = type(thing).__call__
    return partial(_stand_in(method), thing) if isinstance(method, FunctionType) else thing


class _Module:
    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        flavour, last = (
            _LIBRARIES.get(_home(self._module)),
            self._module.__name__.rpartition(".")[2],
        )
        if flavour and (meaning := dialects.find(name, flavour, last)):
            return _library_function(name, meaning, lambda: getattr(self._module, name))
        return _stand_in(getattr(self._module, name), name)


class _Globals(dict[str, Any]):
    def __init__(self, original: dict[str, Any]) -> None:
        super().__init__(__builtins__=_BUILTINS)
        self._original = original

    def __missing__(self, name: str) -> Any:
        return _stand_in(self._original[name], name)


def _builtin(name: str) -> Meaning:
    """Python's own on plain numbers, which may count a loop, and ours on traced values."""

    def apply(first: Any, *rest: Any, **options: Any) -> Any:
        several = bool(rest) and name != "sum"
        items = [first, *rest] if several else first if isinstance(first, Traced) else list(first)
        if not holds_traced([items, rest]) or options:
            return getattr(builtins, name)(items, *rest[: not several], **options)
        if isinstance(items, Traced):
            return sum(rest, tracing(FUNCTIONS[name])(items, axis=0))
        if name == "sum":
            return Traced(tree.Node("add", (*map(lift, rest), *(lift(+x) for x in items))))
        return Traced(tree.apply(name, *map(lift, items)))

    return apply


def _length(thing: Any) -> Any:
    return thing.shape[0] if isinstance(thing, Traced) else len(thing)


class _FloatType(type):
    def __instancecheck__(cls, thing: Any) -> bool:
        return isinstance(thing, float | Traced)


class _Float(metaclass=_FloatType):
    """Stands for `float`, which a traced value passes for."""

    dtype = np.dtype(float)

    def __new__(cls, x: Any) -> Any:
        return +x if isinstance(x, Traced) else float(x)


_BUILTINS = {
    **vars(builtins),
    **{name: _builtin(name) for name in ("sum", "max", "min")},
    "len": _length,
    "float": _Float,
    "__import__": lambda *given: _Module(builtins.__import__(*given)),
}


def _catches(code: CodeType) -> bool:
    """Whether the code has an `except`. The handler of a `with` or a `finally` begins otherwise."""
    steps = " ".join(step.opname for step in dis.get_instructions(code))
    inner = (part for part in code.co_consts if isinstance(part, CodeType))
    return bool(re.search("CHECK_E(XC|G)_MATCH|PUSH_EXC_INFO POP_TOP", steps)) or any(
        map(_catches, inner)
    )


def _copy(function: FunctionType) -> FunctionType:
    code = function.__code__
    if _catches(code):
        raise FormulaError(
            f"{function.__name__} has try and except, and a trace would follow only one branch.\n"
            "Write np.where(condition, a, b)."
        )
    cells = [CellType() for _ in code.co_freevars]
    for name, cell, original in zip(
        code.co_freevars, cells, function.__closure__ or (), strict=True
    ):
        with suppress(ValueError):  # A cell may still be empty.
            cell.cell_contents = _stand_in(original.cell_contents, name)
    defaults = zip(
        (function.__defaults__ or ())[::-1],
        code.co_varnames[: code.co_argcount][::-1],
        strict=False,
    )
    copy = FunctionType(
        with_decimals(code),
        _Globals(function.__globals__),
        argdefs=tuple(_stand_in(*default) for default in defaults)[::-1],
        closure=tuple(cells),
    )
    copy.__kwdefaults__ = {k: _stand_in(v, k) for k, v in (function.__kwdefaults__ or {}).items()}
    return copy
