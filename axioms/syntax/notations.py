"""Which notation a formula is in. Each reader is imported when it is first needed."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from numbers import Real
from typing import Any

from axioms.errors import FormulaError, InputError
from axioms.kernel.terms import Term
from axioms.syntax.floats import lift
from axioms.syntax.tree import MOST_CHARACTERS, MOST_DEPTH, Context, Node, Reading, name

# What is left of \alpha, \beta, \frac, \right, \theta and their like in a string that is not raw.
_UNESCAPED = re.compile(
    r"[\a\b]|\f(?=rac|orall)|\r(?=(ight|ho|vert)\b)|\v(?=ar[a-z]{3}|ert\b)"
    r"|\t(?=(heta|au|imes|ilde|anh?|op)(\b|_)|frac|ext\{)"
)


def is_from(library: str, given: Any) -> bool:
    return any(str(kind.__module__).partition(".")[0] == library for kind in type(given).__mro__)


def is_latex(given: str) -> bool:
    """With no * anywhere, x^TAx has a transpose, and (u)_+ a positive part."""
    has_script = "*" not in given and re.search(r"\^T[A-Za-z(]|[)\]]_\+", given)
    return bool(has_script or re.search(r"[\\$]|[_^]\{", given)) and len(given) <= MOST_CHARACTERS


@contextmanager
def refusing_depth() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        message = f"The formula is nested too deeply. The limit is {MOST_DEPTH} levels."
        raise FormulaError(message) from None


def read_value(given: Any, context: Context) -> Reading:
    """A formula, or one of Python's numbers."""
    is_number = isinstance(given, Real) and not isinstance(given, bool)
    return Reading(lift(given)) if is_number else read(given, context)


@refusing_depth()
def read(given: Any, context: Context) -> Reading:
    if isinstance(given, Reading):
        return given
    if isinstance(given, Term):
        return Reading(Node("term", tuple(map(name, sorted(given.names))), given))
    if isinstance(given, str) and (escape := _UNESCAPED.search(given)):
        letter = "abfrtv"["\a\b\f\r\t\v".index(escape[0])]
        raise FormulaError(
            f"Python has read \\{letter} in this formula as a control character. Write LaTeX in a "
            'raw string, as in r"\\frac{1}{x}".'
        )
    if reader := load_reader(given):
        return reader(given, context)
    raise InputError(
        "A formula is text, LaTeX, a Python function, or a SymPy or CVXPY expression, not "
        f"{given!r:.60}."
    )


def load_reader(given: Any) -> Callable[[Any, Context], Reading] | None:
    if isinstance(given, str):
        module = "latex" if is_latex(given) else "text"
    else:
        libraries = (f"from_{name}" for name in ("cvxpy", "sympy") if is_from(name, given))
        module = next(libraries, "tracing" if callable(given) else "")
    return import_module(f"axioms.syntax.{module}").read if module else None
