"""Which notation a formula is in, and its translation.

Each notation's reader is imported when it is first needed, so plain text pays for none of them.
"""

import re
from collections.abc import Collection
from typing import Any

from axioms.errors import FormulaError, InputError
from axioms.formulas.parser import MOST_DEPTH
from axioms.formulas.spelling import MOST_CHARACTERS
from axioms.formulas.translation import Translation
from axioms.formulas.vocabulary import CALLABLE

_OWN = frozenset([*CALLABLE, "sum", "and", "or", "not", "eq", "ne"])
_DOTTED = re.compile(
    r"(?<![\w.])[^\W\d]\w*\s*\.\s*[^\W\d]|\A\s*lambda\s[\w\s,]*:(?!=)"
    r"|\A\s*(def\s+\w+\(|\w+\s*=\s*lambda\s[\w\s,]*:)|\b(max|min|sum|logsumexp)\(\s*\["
)
# What is left of \alpha, \beta, \frac, \right, \theta and their like in a string that is not raw.
_UNESCAPED = re.compile(
    r"[\a\b]|\f(?=rac|orall)|\r(?=(ight|ho|vert)\b)|\v(?=ar[a-z]{3}|ert\b)"
    r"|\t(?=(heta|au|imes|ilde|anh?|op)(\b|_)|frac|ext\{)"
)
_CALLED = re.compile(r"\b(\w+)\s*\(")


def translate(formula: Any, names: Collection[str] = (), *, claim: bool = False) -> Translation:
    """A formula as text or, with `claim`, a comparison. `names` are those that have a range."""
    try:
        if isinstance(formula, str):
            return _from_text(formula, names, claim)
        if is_from("cvxpy", formula):
            from axioms.formulas.python.atoms import read_cvxpy

            return read_cvxpy(formula, names)
        if is_from("sympy", formula):
            return Translation(_from_sympy(formula, names))
        if callable(formula):
            from axioms.formulas.python.tracing import trace

            return Translation(trace(formula, names))
    except RecursionError:
        message = f"The formula is nested too deeply. The limit is {MOST_DEPTH} levels."
        raise FormulaError(message) from None
    raise InputError(
        "A formula is text, LaTeX, a Python function, or a SymPy or CVXPY expression, not "
        f"{formula!r:.60}."
    )


def is_from(library: str, given: Any) -> bool:
    return any(kind.__module__.partition(".")[0] == library for kind in type(given).__mro__)


def is_latex(text: str) -> bool:
    return bool(re.search(r"[\\$]|[_^]\{", text)) and len(text) <= MOST_CHARACTERS


def _from_text(text: str, names: Collection[str], claim: bool) -> Translation:
    if len(text) > MOST_CHARACTERS:
        return Translation(text)  # For the parser to refuse.
    if escape := _UNESCAPED.search(text):
        letter = "abfrtv"["\a\b\f\r\t\v".index(escape[0])]
        raise FormulaError(
            f"Python has read \\{letter} in this formula as a control character. Write LaTeX in a "
            'raw string, as in r"\\frac{1}{x}".'
        )
    if is_latex(text):
        from axioms.formulas.latex.reading import read_latex

        return read_latex(text, names, claim=claim)
    text = _with_equations(text) if claim else text
    foreign = {name for name in _CALLED.findall(text) if name.lower() not in _OWN}
    if (dotted := _DOTTED.search(text)) or foreign:
        from axioms.formulas.python import libraries
        from axioms.formulas.python.text import read_python

        if dotted or (foreign & libraries.FUNCTIONS.keys()).difference(names):
            return Translation(read_python(text, names, _OWN))
    return Translation(text)


def _with_equations(claim: str) -> str:
    """A lone = as ==, but for a keyword's, and for the heading of a claim: "f(x) = x**2 >= 0"."""
    heading = re.match(r"\s*(\w+)\s*\([\w\s,;]*\)\s*=(?!=)", claim)
    start = heading.end() if heading and heading[1].lower() not in _OWN else 0
    return claim[:start] + re.sub(
        r"(,\s*\w+\s*=)|(?<![<>=!:])=(?!=)", lambda m: m[1] or "==", claim[start:]
    )


def _from_sympy(formula: Any, names: Collection[str]) -> str:
    import sympy

    from axioms.atoms.symbolic import to_text

    if not isinstance(formula, sympy.Expr | sympy.logic.boolalg.Boolean):
        raise InputError(f"A formula in SymPy is an expression, not {formula!r:.60}.")
    for name in sorted(map(str, formula.atoms(sympy.Symbol))):
        # Read as text, a symbol named e would become the constant, and one named x+1 a sum.
        if name not in names and (name.lower() in ("e", "pi", "π") or not name.isidentifier()):
            raise FormulaError(f"The symbol {name} has no range. The names are {', '.join(names)}.")
    return to_text(formula)
